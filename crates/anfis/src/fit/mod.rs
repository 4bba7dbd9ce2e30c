//! Fitting. `plan.rs` is the course of every fit, and `method.rs` lists the methods.

mod automatic;
mod chiu;
mod functions;
mod given;
mod job;
mod method;
mod partition;
mod partitioned;
mod plain;
mod plan;
mod preparation;
mod score;
mod selection;
mod start;
mod style;
pub(crate) mod summary;
mod type_2;
mod weights;
mod wild;

pub use self::chiu::Chiu;
pub(crate) use self::method::{Choice, FitMethod};
pub use self::partition::Partition;
pub(crate) use self::plan::Plan;
pub(crate) use self::start::{MOST_GRID_INPUTS, default_c_means};
pub(crate) use self::weights::ClassWeights;
