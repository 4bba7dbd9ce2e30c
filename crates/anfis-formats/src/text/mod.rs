//! Rules as text that people read, edit and write, and that is a model file. `docs/rules.md` has the grammar.

mod conclusions;
mod conditions;
mod declarations;
mod phrases;
mod read;
mod tokens;
mod write;

pub use self::read::read;
pub use self::write::{Comments, wording, write};
