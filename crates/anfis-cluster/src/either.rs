//! The result of either method, for code that handles both.

use anfis_core::{AsObservations, Matrix, Observations, Result};
use anfis_fcm::FuzzyClusters;
use anfis_subtractive::SubtractiveClusters;

/// Clusters from either method.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Clusters {
    /// From subtractive clustering.
    Subtractive(SubtractiveClusters),
    /// From fuzzy c-means or one of its relatives.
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
    pub fn memberships(&self, data: &(impl AsObservations + ?Sized)) -> Result<Matrix> {
        match self {
            Self::Subtractive(clusters) => clusters.memberships(data),
            Self::CMeans(clusters) => clusters.memberships(data),
        }
    }

    /// The nearest cluster of each row.
    ///
    /// # Errors
    /// As [`memberships`](Self::memberships).
    pub fn labels(&self, data: &(impl AsObservations + ?Sized)) -> Result<Vec<usize>> {
        match self {
            Self::Subtractive(clusters) => clusters.labels(data),
            Self::CMeans(clusters) => clusters.labels(data),
        }
    }

    /// The same, but `None` for an outlier, and for a row that has nothing to compare.
    ///
    /// # Errors
    /// As [`memberships`](Self::memberships).
    pub fn assign(&self, data: &(impl AsObservations + ?Sized)) -> Result<Vec<Option<usize>>> {
        let data = data.as_observations()?;
        if let Self::CMeans(clusters) = self {
            return clusters.assign(&data);
        }
        let labeled = self.labels(&data)?.into_iter().zip(data.gaps_per_row());
        Ok(labeled.map(|(label, gaps)| (gaps < data.columns()).then_some(label)).collect())
    }

    /// The rows in the units of the centers: as they are, or standardized, or of length 1.
    pub fn compared<'a>(&self, data: &'a Observations) -> Observations<'a> {
        match self {
            Self::Subtractive(_) => data.view(),
            Self::CMeans(clusters) => clusters.profile().apply(data),
        }
    }
}

impl From<FuzzyClusters> for Clusters {
    fn from(clusters: FuzzyClusters) -> Self {
        Self::CMeans(clusters)
    }
}

impl From<SubtractiveClusters> for Clusters {
    fn from(clusters: SubtractiveClusters) -> Self {
        Self::Subtractive(clusters)
    }
}
