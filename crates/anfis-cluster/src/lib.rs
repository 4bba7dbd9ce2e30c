//! Fuzzy clustering that is fast, counts its own clusters, and says what they are. This is the one dependency
//! you need if you only cluster; it builds no linear algebra library.
//!
//! | Your groups | Method |
//! |---|---|
//! | Round | [Fuzzy c-means](#c-means-and-its-count), or [subtractive
//! clustering](#subtractive-clustering-and-kernels) |
//! | Long or flat, and of like size | [Gustafson-Kessel](#shapes) |
//! | Of any shape and size | [Gath-Geva](#shapes) |
//! | Among outliers | [A noise cluster, or possibilistic c-means](#outliers) |
//! | Patterns, whatever their level | [Standardized rows, or the cosine
//! distance](#profiles-and-missing-cells) |
//!
//! Columns are not scaled unless you ask with [`FuzzyCMeans::scale`]. The same seed gives the same bits on
//! any number of threads.
//!
//! # C-means and its count
//!
//! ```
//! use anfis_cluster::{Clusters, FuzzyCMeans, Grouping, Silent, choose_count};
//!
//! let jitter = |row: usize| (row as f64).sin();
//! let points: Vec<[f64; 2]> = (0..90).map(|row| [(row % 3 * 10) as f64 + jitter(row), jitter(7 *
//! row)]).collect(); let choice = choose_count(&FuzzyCMeans::new(2), &points, None, &Silent)?;
//! assert_eq!((choice.clusters.centers().rows(), choice.grouping), (3, Grouping::Separate));
//!
//! let label = choice.clusters.labels(&[[19.0, 0.0]])?[0];
//! let words = Clusters::from(choice.clusters).describe(&points, &["length", "tilt"])?;
//! assert_eq!(words.clusters[label].text, "length is high");
//! # Ok::<(), anfis_cluster::Error>(())
//! ```
//!
//! # Shapes
//!
//! ```
//! use anfis_cluster::{ClusterMethod, FuzzyCMeans};
//!
//! // Two long, close lines, which round clusters would cut across.
//! let lines: Vec<[f64; 2]> = (0..200).map(|row| [(row / 2) as f64, (row / 2 + row % 2 * 9) as
//! f64]).collect(); for method in [ClusterMethod::GustafsonKessel, ClusterMethod::GathGeva] { let labels =
//! FuzzyCMeans::new(2).method(method).fit(&lines)?.labels(&lines)?; assert!(labels[0] != labels[1] &&
//! labels.chunks(2).all(|pair| pair == &labels[..2])); }
//! # Ok::<(), anfis_cluster::Error>(())
//! ```
//!
//! # Outliers
//!
//! ```
//! use anfis_cluster::{ClusterMethod, FuzzyCMeans};
//!
//! let mut values: Vec<f64> = (0..60).map(|row| f64::from(row % 2 * 20) + f64::from(row).sin()).collect();
//! values.push(10.0);
//! for settings in [FuzzyCMeans::new(2).noise(), FuzzyCMeans::new(2).method(ClusterMethod::Possibilistic)] {
//!     let clusters = settings.fit(&values)?;
//!     let labels = clusters.assign(&values)?;
//!     assert!(labels[60].is_none() && labels[..60].iter().all(Option::is_some));
//!     assert!(clusters.memberships(&[10.0])?[0].iter().all(|&membership| membership < 0.1));
//! }
//! # Ok::<(), anfis_cluster::Error>(())
//! ```
//!
//! # Profiles and missing cells
//!
//! ```
//! use anfis_cluster::{FuzzyCMeans, Observations};
//!
//! // Two rows that rise and two that fall. In `Observations`, NaN is a missing cell.
//! let rows = [[1.0, 2.0, 3.0, 4.0], [100.0, f64::NAN, 300.0, 400.0], [4.0, 3.0, 2.0, 1.0], [90.0, 70.0,
//! 40.0, 10.0]]; let rows = Observations::new(rows.as_flattened(), 4)?; for settings in
//! [FuzzyCMeans::new(2).standardize_rows(), FuzzyCMeans::new(2).cosine()] { let labels =
//! settings.fit(&rows)?.labels(&rows)?; assert!(labels[0] == labels[1] && labels[1] != labels[2] && labels[2]
//! == labels[3]); }
//! # Ok::<(), anfis_cluster::Error>(())
//! ```
//!
//! # Subtractive clustering and kernels
//!
//! ```
//! use anfis_cluster::{FuzzyCMeans, Kernel, Silhouette, Subtractive};
//!
//! let points = [[0.0, 0.1], [0.1, 0.0], [0.0, 0.0], [5.0, 5.1], [5.1, 5.0], [5.0, 5.0]];
//! let peaks = Subtractive::new().radius(0.4).fit(&points)?;
//! assert_eq!(peaks.centers().rows(), 2);
//!
//! // Refine the subtractive centers with kernel c-means.
//! let settings = FuzzyCMeans::new(2).start(peaks.centers().clone()).kernel(Kernel::gaussian());
//! let clusters = settings.fit(&points)?;
//! assert!(Silhouette::of(&clusters, &points)?.is_some_and(|silhouette| silhouette.fuzzy > 0.95));
//! # Ok::<(), anfis_cluster::Error>(())
//! ```
//!
//! Features: `serde` saves and loads fitted clusters; `ndarray` and `faer` accept those matrices.

mod count;
mod describe;
mod either;
mod silhouette;
mod validity;

pub use anfis_core::{
    AsObservations, AsSamples, ColumnSummary, Error, Fault, Matrix, Observations, Observer, Progress, Result,
    Samples, Scale, Scaling, Silent, Spelling, Stop,
};
pub use anfis_fcm::{ClusterMethod, FuzzyCMeans, FuzzyClusters, MAX_CLUSTERS, Profile, far_rows};
pub use anfis_kernel::{Kernel, KernelFunction};
pub use anfis_subtractive::{Subtractive, SubtractiveClusters};
pub use count::{CountChoice, CountScore, Grouping, choose_count};
pub use describe::{ColumnWords, Description, Descriptions};
pub use either::Clusters;
pub use silhouette::Silhouette;
pub use validity::Validity;
