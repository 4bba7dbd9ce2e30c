//! Fuzzy c-means (Bezdek), its kernel forms, Gustafson-Kessel, Gath-Geva, and the forms that find outliers.
//!
//! One loop serves all. It alternates between memberships and [`Prototypes`], which own the distance.
//!
//! ```
//! use anfis_fcm::FuzzyCMeans;
//!
//! let clusters = FuzzyCMeans::new(2).fit(&[0.0, 0.1, 5.0, 5.1])?;
//! let labels = clusters.labels(&[0.2, 4.0, 6.0])?;
//! assert!(labels[0] != labels[1] && labels[1] == labels[2]);
//! # Ok::<(), anfis_core::Error>(())
//! ```

mod assignment;
mod clusters;
mod descent;
mod ellipsoids;
mod far;
mod fit;
mod method;
mod points;
mod prototypes;
mod reach;
mod rows;
#[cfg(feature = "serde")]
mod saved;
mod seeding;
mod settings;
mod starts;

pub use assignment::{Assignment, check_fuzzifier};
pub use clusters::{ClusterPasses, FuzzyClusters};
pub use far::far_rows;
pub use method::{ClusterMethod, Profile, can_compare_shapes};
pub use prototypes::{Prototypes, Sums};
pub use seeding::spread_rows;
pub use settings::{FuzzyCMeans, MAX_CLUSTERS};
