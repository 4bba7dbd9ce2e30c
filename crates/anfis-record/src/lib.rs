//! How good predictions are, and what a model remembers of its fit.

mod decisions;
pub mod metrics;
mod record;
mod refinement;
mod spread;

pub use record::{HeldOut, OtherStyle, Record, RuleSummary, RuleWords, Scoring, score_text};
pub use refinement::Refinement;
pub use spread::{Factor, Spread};
