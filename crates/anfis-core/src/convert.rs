//! Conversions between samples and the containers that users hold.

use crate::{Result, Samples};

/// Data that can be read as rows of numbers. A flat list of numbers is one column.
///
/// Row-major storage is viewed in place; anything else is copied.
pub trait AsSamples {
    /// The checked rows.
    ///
    /// # Errors
    /// As [`Samples::new`].
    fn as_samples(&self) -> Result<Samples<'_>>;
}

impl AsSamples for Samples<'_> {
    fn as_samples(&self) -> Result<Samples<'_>> {
        Ok(self.view())
    }
}

impl AsSamples for [f64] {
    fn as_samples(&self) -> Result<Samples<'_>> {
        Samples::new(self, 1)
    }
}

impl<const D: usize> AsSamples for [[f64; D]] {
    fn as_samples(&self) -> Result<Samples<'_>> {
        Samples::new(self.as_flattened(), D)
    }
}

impl AsSamples for [Vec<f64>] {
    fn as_samples(&self) -> Result<Samples<'_>> {
        Samples::from_rows(self)
    }
}

impl<T> AsSamples for Vec<T>
where
    [T]: AsSamples,
{
    fn as_samples(&self) -> Result<Samples<'_>> {
        self.as_slice().as_samples()
    }
}

impl<T, const N: usize> AsSamples for [T; N]
where
    [T]: AsSamples,
{
    fn as_samples(&self) -> Result<Samples<'_>> {
        self.as_slice().as_samples()
    }
}

impl<T: AsSamples + ?Sized> AsSamples for &T {
    fn as_samples(&self) -> Result<Samples<'_>> {
        T::as_samples(self)
    }
}

#[cfg(feature = "ndarray")]
impl<S: ndarray::Data<Elem = f64>, D: ndarray::Dimension> AsSamples for ndarray::ArrayBase<S, D> {
    fn as_samples(&self) -> Result<Samples<'_>> {
        crate::ensure!(
            matches!(self.ndim(), 1 | 2),
            Dimensions,
            "the array has {} dimensions, not 1 or 2",
            self.ndim()
        );
        let columns = self.shape().get(1).copied().unwrap_or(1);
        match self.as_slice() {
            Some(values) => Samples::new(values, columns),
            None => Samples::new(self.iter().copied().collect::<Vec<_>>(), columns),
        }
    }
}

#[cfg(feature = "faer")]
impl AsSamples for faer::MatRef<'_, f64> {
    fn as_samples(&self) -> Result<Samples<'_>> {
        copy_of_faer(*self)
    }
}

#[cfg(feature = "faer")]
impl AsSamples for faer::Mat<f64> {
    fn as_samples(&self) -> Result<Samples<'_>> {
        copy_of_faer(self.as_ref())
    }
}

#[cfg(feature = "faer")]
fn copy_of_faer(matrix: faer::MatRef<'_, f64>) -> Result<crate::Matrix> {
    let values: Vec<f64> = matrix.row_iter().flat_map(|row| row.iter().copied()).collect();
    Samples::new(values, matrix.ncols())
}

#[cfg(feature = "serde")]
impl serde::Serialize for Samples<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for crate::Matrix {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_rows(&Vec::<Vec<f64>>::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
