//! The one loop behind every iterative trainer: record, check, keep the best, stop.

use anfis_core::{Observer, Result, Stop, ensure};
use anfis_model::Network;

use crate::examples::{Rows, Units};
use crate::gram::Heartbeat;
use crate::{Epoch, History};

/// One way of improving a network.
pub(crate) trait Learner: Send {
    /// Runs an epoch and returns each output's mean loss on the rows afterwards, or `None`
    /// if nothing is left to gain, which cannot be so in the first.
    fn epoch(&mut self, network: &mut Network, rows: &Rows, heartbeat: Heartbeat)
    -> Result<Option<Vec<f64>>>;
}

pub(crate) struct Driver<'a> {
    pub training: &'a Rows,
    pub checking: Option<&'a Rows>,
    pub units: &'a Units,
    pub epochs: usize,
    /// Epochs without a better checking error after which to stop.
    pub patience: Option<usize>,
    pub observer: &'a dyn Observer,
}

impl Driver<'_> {
    /// Leaves the network at its lowest checking error, or without checking rows its lowest
    /// training error.
    pub fn run(&self, learner: &mut dyn Learner, network: &mut Network) -> Result<History> {
        let measure = self.training.measure;
        let mut history = History { measure, epochs: Vec::new(), best: 0, stop: Stop::IterationLimit };
        let (mut current, mut lowest) = (network.clone(), f64::INFINITY);
        for epoch in 0..self.epochs {
            let heartbeat = || self.observer.report("training", epoch, self.epochs);
            heartbeat()?;
            let Some(training) = learner.epoch(&mut current, self.training, &heartbeat)? else {
                history.stop = Stop::Converged;
                break;
            };
            let checking = self.checking.map(|rows| rows.errors(&current));
            let record = Epoch {
                training: self.units.overall(measure, &training),
                checking: checking.as_ref().map(|errors| self.units.overall(measure, errors)),
            };
            if !(record.training.is_finite() && record.checking.is_none_or(f64::is_finite)) {
                ensure!(
                    epoch > 0,
                    Overflow,
                    "training overflowed in its first epoch; scale the data or lower the step"
                );
                history.stop = Stop::NoImprovement;
                break;
            }
            history.epochs.push(record);
            let score: f64 = checking.unwrap_or(training).iter().sum();
            if score < lowest {
                (lowest, history.best) = (score, epoch);
                network.clone_from(&current);
            } else if self.checking.is_some()
                && self.patience.is_some_and(|patience| epoch - history.best >= patience)
            {
                history.stop = Stop::NoImprovement;
                break;
            }
        }
        Ok(history)
    }
}
