//! Kernel functions, and the squared distance `K(a,a) − 2K(a,b) + K(b,b)` that each induces.
//!
//! A [`Kernel`] is a setting. Fitting it to data gives a [`Distance`], which measures tiles of rows
//! against points and tells a clustering which way to move its centers.

mod distance;
mod induce;
mod kernel;
mod partial;
mod pull;
#[cfg(feature = "serde")]
mod saved;
mod term;

pub use distance::{Distance, least};
pub use kernel::{Kernel, KernelFunction};
pub use partial::{PartialPullSums, if_present, scale_up};
pub use pull::{Pull, PullSums};
#[cfg(feature = "serde")]
pub use saved::SavedDistance;
