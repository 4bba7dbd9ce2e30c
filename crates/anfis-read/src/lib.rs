//! Reading tables as people save them.
//!
//! A [`Reader`] guesses the layout from the start of a file, and hands out its rows in batches. A batch
//! is surveyed to learn what each column holds, and then the wanted columns are converted: those to
//! learn from, those that a model reads, or those to cluster. Notes are added to a list that the caller
//! holds, so that they outlast an error.

mod arff;
mod batch;
mod binding;
mod blocks;
mod closing;
mod converted;
mod dialect;
mod header;
mod inputs;
mod layout;
mod mat;
mod order;
mod points;
mod reader;
mod rows;
mod settings;
mod source;
mod stream;
mod subtotals;
mod training;
mod workbook;

pub use binding::{FileTable, Targets, hints};
pub use dialect::Separator;
pub use points::Points;
pub use reader::{Reader, WholeFile};
pub use settings::{Columns, Reading, Renames, Task};
pub use source::Origin;
pub use stream::Part;
