//! Tables of named columns, and the way from their cells to the numbers that a model takes:
//! categories become indicators, missing cells are filled, and a series is lagged.

mod bounds;
mod gaps;
mod labels;
mod names;
mod note;
mod schema;
mod source;
mod table;

pub use bounds::Bounds;
pub use gaps::Gaps;
pub use labels::Labels;
pub use names::{composed, find_name};
pub use note::{Note, Objection};
pub use schema::{Lags, MAX_CLASSES, MAX_INPUTS, Schema, Selection, Target};
pub use source::{Encoding, FEWEST_TO_LEARN, MAX_CATEGORIES, MISSING, Source, USUAL_MISSING_MARKS};
pub use table::{Cells, Table};
