//! Plain rules: a few short rules that add points, over words that mean the same in all of them.
//!
//! A search adds the rule that gains most, tunes all points and peaks together, and removes rules that have
//! become idle. It keeps the best draft of each size. The one that best pays for its words and conditions is
//! tuned on all rows and rounded.

mod draft;
mod equations;
mod features;
mod forward;
mod grow;
mod learn;
mod offers;
mod prior;
mod recipe;
mod round;
mod rows;
mod screen;
mod search;
mod settings;
mod translate;
mod tune;

pub use recipe::{MOST_OUTPUTS, most_rules};
pub use settings::{Direction, Plain};
