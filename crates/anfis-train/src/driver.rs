//! The one loop behind every iterative trainer: run a round, record it, keep the best, stop.

use anfis_core::{Observer, Result, Stop, ensure};

use crate::{Epoch, History, Measure};

/// Called during long work, and fails if the fit was cancelled.
pub(crate) type Heartbeat<'a> = &'a (dyn Fn() -> Result<()> + Sync);

/// A model in training, with its way of improving.
pub(crate) trait Learner {
    /// What is kept of the best round.
    type Model;

    /// Runs round number `round`, from 0. `None` means that nothing is left to gain, which cannot
    /// be so in the first.
    fn round(&mut self, round: usize, heartbeat: Heartbeat) -> Result<Option<Errors>>;

    /// A copy of the model as it is now.
    fn model(&self) -> Self::Model;
}

/// How a model did after a round.
pub(crate) struct Errors {
    /// What the history records.
    pub epoch: Epoch,
    /// What rounds are compared by. Without one, the later round is the better.
    pub score: Option<f64>,
}

pub(crate) struct Driver<'a> {
    /// The name that the observer hears.
    pub stage: &'static str,
    pub measure: Measure,
    /// The most rounds, at least 1.
    pub rounds: usize,
    /// Rounds without a better score after which to stop, unless the training error still falls briskly.
    pub patience: Option<usize>,
    pub observer: &'a dyn Observer,
}

impl Driver<'_> {
    /// The model of the best round.
    pub fn run<L: Learner>(&self, learner: &mut L) -> Result<(L::Model, History)> {
        let mut history = History::new(self.measure, Vec::new(), 0, Stop::IterationLimit);
        let mut best = learner.model();
        let mut lowest = f64::INFINITY;
        for round in 0..self.rounds {
            let heartbeat = || self.observer.report(self.stage, round, self.rounds);
            heartbeat()?;
            let Some(Errors { epoch, score }) = learner.round(round, &heartbeat)? else {
                history.stop = Stop::Converged;
                break;
            };
            if !(epoch.training.is_finite() && epoch.checking.is_none_or(f64::is_finite)) {
                ensure!(
                    round > 0,
                    Overflow,
                    "training overflowed in its first epoch; scale the data or lower the step"
                );
                history.stop = Stop::NoImprovement;
                break;
            }
            history.epochs.push(epoch);
            if score.is_none_or(|score| score < lowest) {
                lowest = score.unwrap_or(lowest);
                history.best = round;
                best = learner.model();
            } else if self.patience.is_some_and(|patience| is_stalled(&history, patience)) {
                history.stop = Stop::NoImprovement;
                break;
            }
        }
        Ok((best, history))
    }
}

/// A model that is still finding its shape can be worse on the checking rows for a while, and then much
/// better.
fn is_stalled(history: &History, patience: usize) -> bool {
    const BRISK: f64 = 0.9;
    let last = history.epochs.len() - 1;
    last - history.best >= patience
        && history.epochs[last].training >= BRISK * history.epochs[last - patience].training
}
