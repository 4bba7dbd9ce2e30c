//! What every anfis crate stands on: checked samples, scaling, splits, vector math, parallel passes
//! that give the same bits on any thread count, and progress reporting.

pub mod check;
mod convert;
mod error;
mod observer;
pub mod parallel;
pub mod random;
mod samples;
mod scaling;
pub mod simd;
pub mod split;
mod tiles;

pub use convert::AsSamples;
pub use error::{Error, Result};
pub use observer::{Observer, Progress, Silent, Stop};
pub use samples::{MAX_MAGNITUDE, Matrix, Samples};
pub use scaling::{ColumnSummary, Scale, Scaling};
pub use tiles::{Tiles, map_rows};
