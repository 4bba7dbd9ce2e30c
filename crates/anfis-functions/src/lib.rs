//! Fuzzy functions (Türkşen 2008; Celikyilmaz and Türkşen 2008): memberships as regressors.
//!
//! There are no rules. Each cluster has a linear or logistic regression on the inputs and on
//! transforms of the row's membership, and the answer is their membership-weighted mean.

mod fitted;
mod improved;
mod local;
mod neighbors;
mod settings;

pub use fitted::{FittedFunctions, Parts};
pub use improved::ImprovedClusters;
pub use local::{Form, Transform};
pub use neighbors::Neighbors;
pub use settings::FuzzyFunctions;
