//! How good predictions are, and what a model remembers of its fit.

pub mod metrics;
mod record;

pub use record::{HeldOut, Record, RuleSummary, RuleWords};
