//! What every anfis crate stands on: checked samples, scaling, splits, vector math, parallel passes
//! that give the same bits on any thread count, and progress reporting.
//!
//! This is an inner crate. Programs depend on `anfis` or `anfis-cluster`, which export the checked
//! part of it and leave out the `Unchecked…` traits, the tiles and the vector types.

pub mod check;
mod convert;
mod error;
mod fault;
mod observations;
mod observer;
pub mod parallel;
pub mod random;
mod samples;
mod scaling;
pub mod simd;
pub mod split;
mod summary;
mod tiles;

pub use check::MAX_MAGNITUDE;
pub use convert::AsSamples;
pub use error::{Error, Locate, Result};
pub use fault::{Fault, InRust, Spelling};
pub use observations::{AsObservations, Observations};
pub use observer::{Observer, Progress, Silent, Stop};
pub use samples::{Matrix, Samples, UncheckedSamples};
pub use scaling::{Scale, Scaling, UncheckedScaling};
pub use summary::ColumnSummary;
pub use tiles::{Tiles, map_rows};
