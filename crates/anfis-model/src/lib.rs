//! Inference (Jang 1993): a rule base prepared for fast evaluation.
//!
//! [`Inference`] is the whole interface for predicting and explaining. Beneath it, a [`Network`] is
//! the flat form that trainers evaluate and change. Its [`Premises`] fire rules of any kind, and its
//! [`Consequents`] are what Sugeno rules conclude.

mod consequents;
mod explain;
mod inference;
mod intervals;
mod mamdani;
mod network;
mod operator;
mod premises;
mod reduction;
mod row;
mod shares;
mod sides;
mod terms;
mod working;

pub use consequents::Consequents;
pub use explain::{Contribution, Explanation};
pub use inference::{Inference, Readout};
pub use mamdani::WEAKEST;
pub use network::Network;
pub use operator::Operator;
pub use premises::{Firing, Link, PlacedSet, Premise, Premises, with_gaussian};
pub use reduction::{End, middle_of, share_of};
pub use shares::Coverage;
pub use working::{LOWER, UPPER, Working};
