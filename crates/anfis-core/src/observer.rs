//! Progress and cancelling.

use std::ops::ControlFlow;

use crate::{Error, Result};

/// How far a fit has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The step under way, such as `"c-means"`.
    pub stage: &'static str,
    /// Units of the stage that are finished.
    pub done: usize,
    /// The most units that the stage can take, or 0 if that is unknown.
    pub total: usize,
}

/// Hears of progress and may cancel. Calls can come from any worker thread.
///
/// A closure `Fn(Progress) -> ControlFlow<()>` is an observer.
pub trait Observer: Sync {
    /// Returns `Break` to make the fit return [`Error::Cancelled`].
    fn observe(&self, progress: Progress) -> ControlFlow<()>;

    /// Reports progress from inside a fit, turning a request to stop into its error.
    fn report(&self, stage: &'static str, done: usize, total: usize) -> Result<()> {
        match self.observe(Progress { stage, done, total }) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::Cancelled),
        }
    }
}

impl<F: Fn(Progress) -> ControlFlow<()> + Sync> Observer for F {
    fn observe(&self, progress: Progress) -> ControlFlow<()> {
        self(progress)
    }
}

/// The observer that never cancels.
#[derive(Clone, Copy, Debug)]
pub struct Silent;

impl Observer for Silent {
    fn observe(&self, _: Progress) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// Why an iterative fit ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Stop {
    /// Further steps would change nothing that matters.
    Converged,
    /// Every allowed iteration ran.
    IterationLimit,
    /// The checking error stopped falling.
    NoImprovement,
}
