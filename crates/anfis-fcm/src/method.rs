//! The kinds of c-means, and what becomes of a row before it is measured.

use anfis_core::{Matrix, Observations, UncheckedSamples};

/// What a cluster is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClusterMethod {
    /// A point, with the Euclidean distance or a kernel's.
    #[default]
    CMeans,
    /// An ellipsoid of its own shape. All have the same volume.
    GustafsonKessel,
    /// An ellipsoid of its own shape, volume and share of the rows.
    GathGeva,
    /// A point, and each row's typicality of it, which owes nothing to the other clusters.
    Possibilistic,
}

impl ClusterMethod {
    /// Its name in words.
    pub fn name(self) -> &'static str {
        match self {
            Self::CMeans => "c-means",
            Self::GustafsonKessel => "Gustafson-Kessel",
            Self::GathGeva => "Gath-Geva",
            Self::Possibilistic => "possibilistic c-means",
        }
    }

    /// Whether each cluster has its own shape.
    pub fn has_shapes(self) -> bool {
        matches!(self, Self::GustafsonKessel | Self::GathGeva)
    }
}

/// What is compared of two rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// Each row gets mean 0 and deviation 1.
    pub is_standardized: bool,
    /// Each row and center gets length 1, so that a squared distance is 2 − 2 cos.
    pub is_cosine: bool,
}

impl Profile {
    /// The rows as they are compared. One that has no pattern, or no direction, has every cell missing.
    pub fn apply<'a>(self, data: &'a Observations) -> Observations<'a> {
        if self == Self::default() {
            return data.view();
        }
        let mut values = data.values().to_vec();
        values.chunks_exact_mut(data.columns()).for_each(|row| self.apply_to_row(row));
        Observations::of_cells(Matrix::computed(values, data.columns()))
    }

    fn apply_to_row(self, row: &mut [f64]) {
        let mean_of = |term: &dyn Fn(f64) -> f64| {
            let present = || row.iter().filter(|value| !value.is_nan());
            present().map(|&value| term(value)).sum::<f64>() / present().count() as f64
        };
        let mean = if self.is_standardized { mean_of(&|value| value) } else { 0.0 };
        let deviation = mean_of(&|value| (value - mean).powi(2)).sqrt();
        let is_flat = deviation <= 4.0 * f64::EPSILON * mean.abs();
        let unit = if self.is_cosine { deviation * (row.len() as f64).sqrt() } else { deviation };
        row.iter_mut().for_each(|value| *value = if is_flat { f64::NAN } else { (*value - mean) / unit });
    }
}

/// Whether there is a row for each parameter of so many shapes. With fewer, a search among shapes finds
/// chance patterns, and takes long about it.
#[doc(hidden)]
pub fn can_compare_shapes(rows: usize, columns: usize, clusters: usize) -> bool {
    rows >= clusters.saturating_mul(columns.saturating_mul(columns + 3) / 2)
}
