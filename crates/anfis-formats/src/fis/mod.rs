//! MATLAB's `.fis` text format, for Sugeno and Mamdani systems of type 1 and 2.

mod escape;
mod memberships;
mod read;
mod sections;
mod warps;
mod write;

pub use read::read;
pub use write::{Written, write};
