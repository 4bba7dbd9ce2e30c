//! How the error fell during training.

use anfis_core::Stop;

/// What a history's errors measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// RMSE over all outputs, in the user's units.
    Rmse,
    /// The mean cross-entropy of class probabilities.
    CrossEntropy,
    /// The mean of Chiu's `½(1 − μ₊ + μ₋)²`.
    Margin,
}

impl Measure {
    /// The name to show.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rmse => "RMSE",
            Self::CrossEntropy => "cross-entropy",
            Self::Margin => "margin error",
        }
    }
}

/// The errors after one epoch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Epoch {
    /// On the training rows.
    pub training: f64,
    /// On the checking rows, if there were any.
    pub checking: Option<f64>,
}

/// The course of one training run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct History {
    /// What the errors measure.
    pub measure: Measure,
    /// Every epoch that ran.
    pub epochs: Vec<Epoch>,
    /// The index of the epoch whose model was kept.
    pub best: usize,
    /// Why training ended.
    pub stop: Stop,
}

impl History {
    /// A history of these parts.
    pub fn new(measure: Measure, epochs: Vec<Epoch>, best: usize, stop: Stop) -> Self {
        Self { measure, epochs, best, stop }
    }

    /// The errors of the model that was kept, unless no epoch ran.
    pub fn best_epoch(&self) -> Option<Epoch> {
        self.epochs.get(self.best).copied()
    }
}
