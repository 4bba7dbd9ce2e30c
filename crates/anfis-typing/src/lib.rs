//! Typing columns: whether cells of text are numbers, dates, labels or missing, and what a column is
//! good for. Files and frames both come through here, so they are typed alike.

pub mod dates;
mod evidence;
mod frame;
mod labels;
pub mod number;
pub mod roles;
mod typing;

pub use evidence::{Content, Evidence, Position};
pub use frame::FrameColumn;
pub use typing::{Typing, tidy};
