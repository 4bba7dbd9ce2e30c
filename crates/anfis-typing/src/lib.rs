//! Typing columns: whether cells of text are numbers, dates, labels or missing, and what a column is
//! good for. Files and frames both come through here, so they are typed alike.

pub mod dates;
mod evidence;
mod frame;
mod labels;
mod notation;
pub mod number;
pub mod roles;
mod typing;

pub use evidence::{Content, Evidence, Position};
pub use frame::{FrameColumn, TypedFrame};
pub use notation::Surroundings;
pub use typing::{Typing, tidy};
