//! The result of either method, for code that handles both.

use anfis_core::{AsSamples, Matrix, Result};
use anfis_fcm::FuzzyClusters;
use anfis_subtractive::SubtractiveClusters;

/// Clusters from either method.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Clusters {
    /// From subtractive clustering.
    Subtractive(SubtractiveClusters),
    /// From fuzzy c-means.
    CMeans(FuzzyClusters),
}

impl Clusters {
    /// The centers, in the data's units.
    pub fn centers(&self) -> &Matrix {
        match self {
            Self::Subtractive(clusters) => clusters.centers(),
            Self::CMeans(clusters) => clusters.centers(),
        }
    }

    /// Each row's membership in each cluster.
    ///
    /// # Errors
    /// If the rows are not finite, or have another width than the fitted data.
    pub fn memberships(&self, data: &(impl AsSamples + ?Sized)) -> Result<Matrix> {
        match self {
            Self::Subtractive(clusters) => clusters.memberships(data),
            Self::CMeans(clusters) => clusters.memberships(data),
        }
    }

    /// The nearest cluster of each row.
    ///
    /// # Errors
    /// As [`memberships`](Self::memberships).
    pub fn labels(&self, data: &(impl AsSamples + ?Sized)) -> Result<Vec<usize>> {
        match self {
            Self::Subtractive(clusters) => clusters.labels(data),
            Self::CMeans(clusters) => clusters.labels(data),
        }
    }
}
