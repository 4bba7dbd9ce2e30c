//! MATLAB's `.fis` text format, for type-1 Sugeno systems.

mod escape;
mod read;
mod sections;
mod warps;
mod write;

pub use read::read;
pub use write::{Written, write};
