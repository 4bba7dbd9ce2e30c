//! Subtractive clustering (Chiu 1994) and its kernel form (Kim et al. 2005).
//!
//! Every row has a potential `Σⱼ exp(−4 D²(i, j))`. The row with the highest becomes a center, the
//! potential around it is subtracted, and this repeats until little is left.
//!
//! ```
//! use anfis_subtractive::Subtractive;
//!
//! let clusters = Subtractive::new().fit(&[0.0, 0.0, 0.0, 0.0, 0.4, 1.0])?;
//! assert_eq!(clusters.center_rows(), [0, 5]);
//! # Ok::<(), anfis_core::Error>(())
//! ```

mod clusters;
mod estimate;
mod field;
mod peaks;
mod potentials;
#[cfg(feature = "serde")]
mod saved;
mod settings;

pub use clusters::SubtractiveClusters;
pub use settings::Subtractive;
