//! Inference (Jang 1993): a rule base prepared for fast evaluation.
//!
//! [`Inference`] is the whole interface for predicting and explaining. Beneath it, a [`Network`] is
//! the flat form that trainers evaluate and change. Its [`Premises`] fire rules of any kind, and its
//! [`Consequents`] are what Sugeno rules conclude.

mod consequents;
mod explain;
mod inference;
mod network;
mod operator;
mod premises;
mod row;
mod shares;

pub use consequents::Consequents;
pub use explain::{Contribution, Explanation};
pub use inference::{Inference, Readout};
pub use network::Network;
pub use operator::Operator;
pub use premises::{Firing, Link, PlacedSet, Premise, Premises, with_gaussian};
pub use shares::Coverage;
