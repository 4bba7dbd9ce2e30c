//! Training a network epoch by epoch, for any way of improving it.

use anfis_core::Result;
use anfis_model::Network;

use crate::Epoch;
use crate::driver::{Errors, Heartbeat, Learner};
use crate::rows::Rows;
use crate::units::Units;

/// One way of improving a network.
pub(crate) trait Optimizer {
    /// Runs an epoch and returns each output's mean loss on the rows afterwards, or `None`
    /// if nothing is left to gain, which cannot be so in the first.
    fn epoch(&mut self, network: &mut Network, rows: &Rows, heartbeat: Heartbeat)
    -> Result<Option<Vec<f64>>>;
}

/// The rows that a network learns from and is checked on.
#[derive(Clone, Copy)]
pub(crate) struct Course<'a> {
    pub training: &'a Rows,
    pub checking: Option<&'a Rows>,
    pub units: &'a Units,
}

impl Course<'_> {
    /// The score is the checking error, or without checking rows the training error.
    pub fn errors(&self, network: &Network, training: Vec<f64>) -> Errors {
        let checking = self.checking.map(|rows| rows.errors(network));
        let overall = |losses: &Vec<f64>| self.units.overall(self.training.measure, losses);
        let epoch = Epoch { training: overall(&training), checking: checking.as_ref().map(overall) };
        Errors { epoch, score: Some(checking.unwrap_or(training).iter().sum()) }
    }
}

pub(crate) struct NetworkLearner<'a> {
    pub network: Network,
    pub optimizer: &'a mut dyn Optimizer,
    pub course: Course<'a>,
}

impl Learner for NetworkLearner<'_> {
    type Model = Network;

    fn round(&mut self, _: usize, heartbeat: Heartbeat) -> Result<Option<Errors>> {
        let losses = self.optimizer.epoch(&mut self.network, self.course.training, heartbeat)?;
        Ok(losses.map(|losses| self.course.errors(&self.network, losses)))
    }

    fn model(&self) -> Network {
        self.network.clone()
    }
}
