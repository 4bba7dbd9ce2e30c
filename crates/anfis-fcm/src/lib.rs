//! Fuzzy c-means (Bezdek), its kernel form (Zhang and Chen), and multiple-kernel c-means.
//!
//! All minimize `Σᵢ Σⱼ uᵢⱼᵐ dᵢⱼ²` over memberships u and [`Prototypes`], which own the distance.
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
mod points;
mod prototypes;
#[cfg(feature = "serde")]
mod saved;
mod seeding;
mod settings;

pub use assignment::{Assignment, check_fuzzifier};
pub use clusters::{ClusterPasses, FuzzyClusters};
pub use prototypes::{Prototypes, Sums};
pub use seeding::spread_rows;
pub use settings::{FuzzyCMeans, MAX_CLUSTERS};
