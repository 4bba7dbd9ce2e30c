//! The fitted clusters.

use anfis_core::simd::{Column, softmax};
use anfis_core::{
    AsObservations, Error, Matrix, Result, Scaling, UncheckedScaling, check, map_rows, vectorized,
};
use anfis_kernel::Distance;

/// The clusters that [`Subtractive`](crate::Subtractive) found, in the order it found them.
#[derive(Clone, Debug)]
pub struct SubtractiveClusters(pub(crate) Parts);

#[derive(Clone, Debug)]
pub(crate) struct Parts {
    pub centers: Matrix,
    pub center_rows: Vec<usize>,
    pub potentials: Vec<f64>,
    pub widths: Vec<f64>,
    pub radius: f64,
    pub scaling: Scaling,
    pub distance: Distance,
}

impl TryFrom<Parts> for SubtractiveClusters {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self> {
        check::positive("radius", parts.radius)?;
        check::count("center rows", parts.centers.rows(), parts.center_rows.len())?;
        check::count("potentials", parts.centers.rows(), parts.potentials.len())?;
        for columns in [parts.widths.len(), parts.scaling.columns(), parts.distance.columns()] {
            parts.centers.require_columns(columns)?;
        }
        Ok(Self(parts))
    }
}

impl SubtractiveClusters {
    /// The same clusters, found on the given rows of some larger data.
    pub(crate) fn among(mut self, rows: &[usize]) -> Self {
        self.0.center_rows.iter_mut().for_each(|row| *row = rows[*row]);
        self
    }

    /// The centers, each a row of the data.
    pub fn centers(&self) -> &Matrix {
        &self.0.centers
    }

    /// Which row of the data each center is, from 0.
    pub fn center_rows(&self) -> &[usize] {
        &self.0.center_rows
    }

    /// The potential that each center had left when it was chosen.
    pub fn potentials(&self) -> &[f64] {
        &self.0.potentials
    }

    /// For each column, the σ of a Gaussian set that matches a cluster's reach, in the data's
    /// units: `radius · range / √8`, stretched as the kernel stretches short distances.
    pub fn widths(&self) -> &[f64] {
        &self.0.widths
    }

    /// Each row's share in each cluster: `exp(−4 D²)`, normalized to sum to 1.
    ///
    /// # Errors
    /// If the rows are not finite, or have another width than the fitted data.
    pub fn memberships(&self, data: &(impl AsObservations + ?Sized)) -> Result<Matrix> {
        let Parts { scaling, distance, radius, .. } = &self.0;
        let data = data.as_observations()?;
        data.cells().require_columns(scaling.columns())?;
        let centers = &scaling.apply(self.centers());
        Ok(map_rows(data.cells(), centers.rows(), centers.rows() * (distance.cost() + 30), || {
            |tile: &mut [Column], shares: &mut [Column]| {
                scaling.apply_to_tiles(tile);
                distance.measure_observed(tile, data.has_gaps(), centers.values(), shares);
                vectorized!(simd => {
                    for share in shares.iter_mut() {
                        *share = (share.load(simd) * (-4.0 / (radius * radius))).store();
                    }
                    softmax(simd, shares);
                });
            }
        }))
    }

    /// The nearest cluster of each row.
    ///
    /// # Errors
    /// As [`memberships`](Self::memberships).
    pub fn labels(&self, data: &(impl AsObservations + ?Sized)) -> Result<Vec<usize>> {
        self.0.distance.nearest(&data.as_observations()?, &self.0.scaling, self.centers())
    }
}
