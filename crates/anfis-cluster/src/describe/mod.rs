//! Each cluster in the words of plain rules, such as "petal length is high and petal width is high".

mod sentences;
mod words;

pub use self::sentences::{Description, Descriptions};
pub use self::words::ColumnWords;
