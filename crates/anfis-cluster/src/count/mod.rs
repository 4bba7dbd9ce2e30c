//! Choosing the number of clusters. `docs/clustering.md` gives the steps.

mod chance;
mod choice;
mod sample;
mod search;
mod valleys;

pub use self::choice::{CountChoice, CountScore, Grouping};
pub use self::search::choose_count;
