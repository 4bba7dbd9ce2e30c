//! The fitted clusters.

use anfis_core::parallel::Merge;
use anfis_core::simd::{Column, TILE};
use anfis_core::{
    AsSamples, Error, Matrix, Result, Samples, Scaling, Stop, Tiles, UncheckedScaling, check, map_rows,
};
use anfis_kernel::Distance;

use crate::Assignment;
use crate::assignment::check_fuzzifier;
use crate::points::Points;
use crate::prototypes::Prototypes;

/// The clusters that [`FuzzyCMeans`](crate::FuzzyCMeans) found. Memberships are computed on request.
#[derive(Clone, Debug)]
pub struct FuzzyClusters(pub(crate) Parts);

#[derive(Clone, Debug)]
pub(crate) struct Parts {
    pub centers: Matrix,
    pub fuzzifier: f64,
    pub objective: f64,
    pub iterations: usize,
    pub stop: Stop,
    pub kernel_shares: Vec<f64>,
    pub scaling: Scaling,
    pub distance: Distance,
}

impl TryFrom<Parts> for FuzzyClusters {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self> {
        check_fuzzifier(parts.fuzzifier)?;
        anfis_core::ensure!(
            parts.objective.is_finite(),
            Overflow,
            "the distances overflow; scale the data first"
        );
        parts.centers.require_columns(parts.scaling.columns())?;
        parts.centers.require_columns(parts.distance.columns())?;
        Ok(Self(parts))
    }
}

impl FuzzyClusters {
    /// The centers, in the data's units.
    pub fn centers(&self) -> &Matrix {
        &self.0.centers
    }

    /// The fuzzifier that was used.
    pub fn fuzzifier(&self) -> f64 {
        self.0.fuzzifier
    }

    /// `Σ uᵐ d²` at these centers, in scaled units.
    pub fn objective(&self) -> f64 {
        self.0.objective
    }

    /// How many times the centers moved.
    pub fn iterations(&self) -> usize {
        self.0.iterations
    }

    /// Why the iteration ended.
    pub fn stop(&self) -> Stop {
        self.0.stop
    }

    /// Each kernel's share in a sum, learned or given. The shares add up to 1.
    pub fn kernel_shares(&self) -> &[f64] {
        &self.0.kernel_shares
    }

    /// The map from the data's units to those in which distances are measured.
    pub fn scaling(&self) -> &Scaling {
        &self.0.scaling
    }

    /// Each row's membership in each cluster. A row's memberships add up to 1.
    ///
    /// # Errors
    /// If the rows are not finite, or have another width than the fitted data.
    pub fn memberships(&self, data: &(impl AsSamples + ?Sized)) -> Result<Matrix> {
        let data = data.as_samples()?;
        data.require_columns(self.centers().columns())?;
        let prototypes = &self.prototypes();
        Ok(map_rows(&data, prototypes.count(), cost(prototypes), || {
            let mut assignment = Assignment::new(prototypes.count(), self.fuzzifier());
            move |tile: &mut [Column], memberships: &mut [Column]| {
                self.scaling().apply_to_tiles(tile);
                prototypes.measure(tile, &mut assignment.distances);
                assignment.update(&Column([1.0; TILE]));
                memberships.copy_from_slice(&assignment.memberships);
            }
        }))
    }

    /// The cluster in which each row has its highest membership.
    ///
    /// # Errors
    /// As [`memberships`](Self::memberships).
    pub fn labels(&self, data: &(impl AsSamples + ?Sized)) -> Result<Vec<usize>> {
        self.0.distance.nearest(&data.as_samples()?, self.scaling(), self.centers())
    }
}

/// Passes over fitted clusters, for the crates that measure them or make rules of them.
pub trait ClusterPasses {
    /// The prototypes, in scaled units.
    fn prototypes(&self) -> impl Prototypes;

    /// Summarizes the memberships of `data` without storing them. `add` gets a summary that began
    /// as `empty`, a tile of scaled rows, their weights, and their assignment.
    ///
    /// # Errors
    /// If the rows have another width than the fitted data, or a weight is negative.
    fn summarize<T: Merge + Clone + Sync>(
        &self,
        data: &Samples,
        weights: Option<&[f64]>,
        empty: T,
        add: impl Fn(&mut T, &[Column], &Column, &Assignment) + Sync,
    ) -> Result<T>;
}

impl ClusterPasses for FuzzyClusters {
    fn prototypes(&self) -> impl Prototypes {
        Points::new(self.scaling().apply(self.centers()).into_values(), self.0.distance.clone())
    }

    fn summarize<T: Merge + Clone + Sync>(
        &self,
        data: &Samples,
        weights: Option<&[f64]>,
        empty: T,
        add: impl Fn(&mut T, &[Column], &Column, &Assignment) + Sync,
    ) -> Result<T> {
        data.require_columns(self.centers().columns())?;
        check::row_weights(weights, data.rows())?;
        let tiles = Tiles::new(data, weights).scaled(self.scaling());
        let prototypes = self.prototypes();
        Ok(tiles.pass(3 * cost(&prototypes)).fold(|indices| {
            let mut summary = empty.clone();
            let mut assignment = Assignment::new(prototypes.count(), self.fuzzifier());
            for index in indices {
                prototypes.measure(tiles.tile(index), &mut assignment.distances);
                assignment.update(tiles.weights(index));
                add(&mut summary, tiles.tile(index), tiles.weights(index), &assignment);
            }
            summary
        }))
    }
}

/// The rough number of arithmetic operations in one row's memberships.
fn cost(prototypes: &impl Prototypes) -> usize {
    prototypes.count() * (prototypes.cost() + 12)
}
