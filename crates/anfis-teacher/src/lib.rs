//! What precise rules learn from, besides the rows themselves.
//!
//! [`warps`] picks the inputs to read on a logarithmic scale. [`Lesson::new`] fits a teacher to a small
//! table, a Gaussian process mixed with a forest, and lets it answer many made-up rows. Rules that imitate
//! those answers predict better than rules that learn from the few real rows. `recipe.rs` has every constant.

mod forest;
mod lesson;
mod process;
mod recipe;
mod standard;
mod teacher;
mod warps;

pub use lesson::Lesson;
pub use warps::warps;
