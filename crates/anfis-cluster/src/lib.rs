//! Subtractive clustering and fuzzy c-means, plain or with kernels. This is the one dependency
//! you need if you only cluster; it builds no linear algebra library.
//!
//! ```
//! use anfis_cluster::{FuzzyCMeans, Kernel, Subtractive};
//!
//! let points = [[0.0, 0.1], [0.1, 0.0], [0.0, 0.0], [5.0, 5.1], [5.1, 5.0], [5.0, 5.0]];
//! let peaks = Subtractive::new().radius(0.4).fit(&points)?;
//! assert_eq!(peaks.centers().rows(), 2);
//!
//! // Refine the subtractive centers with kernel c-means.
//! let settings = FuzzyCMeans::new(2).start(peaks.centers().clone()).kernel(Kernel::gaussian());
//! let clusters = settings.fit(&points)?;
//! assert!(clusters.memberships(&[[0.0, 0.05]])?[0].iter().any(|&membership| membership > 0.99));
//! # Ok::<(), anfis_cluster::Error>(())
//! ```
//!
//! Features: `serde` saves and loads fitted clusters; `ndarray` and `faer` accept those matrices.

mod count;
mod either;
mod validity;

pub use anfis_core::{
    AsSamples, ColumnSummary, Error, Fault, Matrix, Observer, Progress, Result, Samples, Scale, Scaling,
    Silent, Spelling, Stop,
};
pub use anfis_fcm::{FuzzyCMeans, FuzzyClusters, MAX_CLUSTERS};
pub use anfis_kernel::{Kernel, KernelFunction};
pub use anfis_subtractive::{Subtractive, SubtractiveClusters};
pub use count::{CountChoice, choose_count};
pub use either::Clusters;
pub use validity::Validity;
