//! What rules learn from, besides the rows themselves.
//!
//! [`warps`] picks the inputs to read on a logarithmic scale. A [`Teacher`] is a Gaussian process mixed with
//! a forest, fitted to a small table, which answers made-up rows. Rules that imitate those answers predict
//! better than rules that learn from the few real rows. `recipe.rs` has every constant.

mod forest;
mod made_up;
mod mix;
mod process;
mod recipe;
mod standard;
mod teacher;
mod warps;

pub use teacher::{Lesson, Teacher};
pub use warps::warps;
