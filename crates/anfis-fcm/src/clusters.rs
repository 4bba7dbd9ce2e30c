//! The fitted clusters.

use anfis_core::parallel::Merge;
use anfis_core::simd::{Column, TILE};
use anfis_core::{
    AsObservations, Error, Matrix, Observations, Result, Scaling, Stop, Tiles, UncheckedScaling, check,
    map_rows,
};
use anfis_kernel::{Distance, least};

use crate::assignment::{Assignment, Sharing, check_fuzzifier};
use crate::ellipsoids::{Ellipsoids, Volume};
use crate::method::{ClusterMethod, Profile};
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
    pub sharing: Sharing,
    /// The squared distance beyond which a row is an outlier.
    pub outlier_limit: Option<f64>,
    pub profile: Profile,
    pub shapes: Option<Ellipsoids>,
    pub far_rows: Vec<usize>,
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
        let mut sizes = Vec::from_iter(parts.outlier_limit);
        if let Sharing::Typical(own) = &parts.sharing {
            check::count("sizes (one per center)", parts.centers.rows(), own.len())?;
            sizes.extend(own);
        }
        anfis_core::ensure!(
            sizes.iter().all(|size| size.is_normal() && *size > 0.0),
            Overflow,
            "a cluster's reach is out of range"
        );
        Ok(Self(parts))
    }
}

impl FuzzyClusters {
    /// The centers, in the data's units, or in those of standardized rows or of rows of length 1.
    pub fn centers(&self) -> &Matrix {
        &self.0.centers
    }

    /// The fuzzifier that was used.
    pub fn fuzzifier(&self) -> f64 {
        self.0.fuzzifier
    }

    /// What the method minimized, in scaled units. For plain c-means it is `Σ uᵐ d²`.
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

    /// What a cluster is.
    pub fn method(&self) -> ClusterMethod {
        match (&self.0.shapes, &self.0.sharing) {
            (Some(shapes), _) if shapes.volume == Volume::Own => ClusterMethod::GathGeva,
            (Some(_), _) => ClusterMethod::GustafsonKessel,
            (None, Sharing::Typical(_)) => ClusterMethod::Possibilistic,
            (None, _) => ClusterMethod::CMeans,
        }
    }

    /// What is compared of two rows.
    pub fn profile(&self) -> Profile {
        self.0.profile
    }

    /// If clusters have shapes, each one's fuzzy covariance, in the units of the centers.
    pub fn covariances(&self) -> Option<Vec<Matrix>> {
        let shapes = self.0.shapes.as_ref()?;
        Some((0..shapes.count()).map(|cluster| shapes.covariance(cluster, self.scaling().units())).collect())
    }

    /// If the method finds outliers, the distance in scaled units beyond which a row is one.
    pub fn noise_distance(&self) -> Option<f64> {
        self.0.outlier_limit.map(f64::sqrt)
    }

    /// The [far rows](crate::far_rows) that this fit ignored, from 0. They are not saved.
    pub fn far_rows(&self) -> &[usize] {
        &self.0.far_rows
    }

    /// Each row's membership in each cluster. A row's add up to 1, less what any noise cluster takes. For the
    /// possibilistic method they are typicalities, each from 0 to 1 on its own. A row that has nothing to
    /// compare gets zeros.
    ///
    /// # Errors
    /// If the rows are not finite, or have another width than the fitted data.
    pub fn memberships(&self, data: &(impl AsObservations + ?Sized)) -> Result<Matrix> {
        let (data, count) = (data.as_observations()?, self.centers().rows());
        let memberships = self.map_assignments(&data, count, &|assignment, memberships| {
            assignment.update(&Column([1.0; TILE]));
            memberships.copy_from_slice(&assignment.memberships);
        })?;
        Ok(self.0.profile.apply(&data).zero_where_empty(memberships))
    }

    /// The nearest cluster of each row, however far it is.
    ///
    /// # Errors
    /// As [`memberships`](Self::memberships).
    pub fn labels(&self, data: &(impl AsObservations + ?Sized)) -> Result<Vec<usize>> {
        let data = data.as_observations()?;
        if self.0.shapes.is_none() {
            return self.0.distance.nearest(&self.0.profile.apply(&data), self.scaling(), self.centers());
        }
        Ok(self.nearest(&data)?.column(0).map(|label| label as usize).collect())
    }

    /// The same, but `None` for an outlier, and for a row that has nothing to compare.
    ///
    /// # Errors
    /// As [`memberships`](Self::memberships).
    pub fn assign(&self, data: &(impl AsObservations + ?Sized)) -> Result<Vec<Option<usize>>> {
        let data = data.as_observations()?;
        let compared = self.0.profile.apply(&data);
        let has_cells = compared.gaps_per_row().map(|gaps| gaps < data.columns());
        let mut labels: Vec<_> =
            self.labels(&data)?.into_iter().zip(has_cells).map(|(it, has)| has.then_some(it)).collect();
        if let Some(limit) = self.0.outlier_limit {
            for (label, distance) in labels.iter_mut().zip(self.nearest(&data)?.column(1)) {
                *label = label.filter(|_| distance <= limit);
            }
        }
        Ok(labels)
    }

    /// Each row's nearest cluster, and its squared distance.
    fn nearest(&self, data: &Observations) -> Result<Matrix> {
        self.map_assignments(data, 2, &|assignment, out| out.copy_from_slice(&least(&assignment.distances)))
    }

    /// `write` gets an assignment that holds a tile's distances.
    fn map_assignments(
        &self,
        data: &Observations,
        width: usize,
        write: &(dyn Fn(&mut Assignment, &mut [Column]) + Sync),
    ) -> Result<Matrix> {
        data.cells().require_columns(self.centers().columns())?;
        let data = self.0.profile.apply(data);
        let measure = &self.measure(data.has_gaps());
        Ok(map_rows(data.cells(), width, measure.cost(), || {
            let mut assignment = self.assignment();
            move |tile: &mut [Column], out: &mut [Column]| {
                self.scaling().apply_to_tiles(tile);
                measure.write(tile, &mut assignment.distances);
                write(&mut assignment, out);
            }
        }))
    }

    fn assignment(&self) -> Assignment {
        Assignment::new(self.centers().rows(), self.fuzzifier()).sharing(&self.0.sharing)
    }

    fn measure(&self, has_gaps: bool) -> Measure {
        match self.0.shapes.clone() {
            Some(mut shapes) => {
                // Saved clusters have these centers, and must give the same bits.
                (shapes.centers, shapes.has_gaps) =
                    (self.scaling().apply(self.centers()).into_values(), has_gaps);
                Measure::Shapes(shapes)
            }
            None => Measure::Points(self.points(has_gaps)),
        }
    }

    fn points(&self, has_gaps: bool) -> Points<'static> {
        Points {
            has_gaps,
            ..Points::new(self.scaling().apply(self.centers()).into_values(), self.0.distance.clone())
        }
    }
}

enum Measure {
    Points(Points<'static>),
    Shapes(Ellipsoids),
}

impl Measure {
    fn write(&self, tile: &[Column], distances: &mut [Column]) {
        match self {
            Self::Points(points) => points.measure(tile, distances),
            Self::Shapes(shapes) => shapes.measure(tile, distances),
        }
    }

    /// The rough number of arithmetic operations in one row's memberships.
    fn cost(&self) -> usize {
        match self {
            Self::Points(points) => points.count() * (points.cost() + 12),
            Self::Shapes(shapes) => shapes.count() * (shapes.cost() + 12),
        }
    }
}

/// Passes over fitted clusters, for the crates that measure them or make rules of them.
pub trait ClusterPasses {
    /// The centers without any shapes, in scaled units, for rows that may have missing cells.
    fn prototypes(&self, has_gaps: bool) -> impl Prototypes;

    /// Summarizes the memberships of `data` without storing them. `add` gets a summary that began
    /// as `empty`, a tile of scaled rows, their weights, and their assignment.
    ///
    /// # Errors
    /// If the rows have another width than the fitted data, or a weight is negative.
    fn summarize<T: Merge + Clone + Sync>(
        &self,
        data: &Observations,
        weights: Option<&[f64]>,
        empty: T,
        add: impl Fn(&mut T, &[Column], &Column, &Assignment) + Sync,
    ) -> Result<T>;

    /// If clusters have shapes, how well a Gaussian for each one's rows explains `data`, per row and with a
    /// charge for the parameters: the integrated completed likelihood (Biernacki and others 2000).
    ///
    /// # Errors
    /// As [`summarize`](Self::summarize).
    fn evidence(&self, data: &Observations, weights: Option<&[f64]>) -> Result<Option<f64>>;
}

impl FuzzyClusters {
    fn tiles(&self, data: &Observations, weights: Option<&[f64]>) -> Result<(Tiles, bool)> {
        data.cells().require_columns(self.centers().columns())?;
        check::row_weights(weights, data.rows())?;
        let data = self.0.profile.apply(data);
        Ok((Tiles::new(data.cells(), weights).scaled(self.scaling()), data.has_gaps()))
    }
}

impl ClusterPasses for FuzzyClusters {
    fn prototypes(&self, has_gaps: bool) -> impl Prototypes {
        self.points(has_gaps)
    }

    fn summarize<T: Merge + Clone + Sync>(
        &self,
        data: &Observations,
        weights: Option<&[f64]>,
        empty: T,
        add: impl Fn(&mut T, &[Column], &Column, &Assignment) + Sync,
    ) -> Result<T> {
        let (tiles, has_gaps) = self.tiles(data, weights)?;
        let measure = self.measure(has_gaps);
        Ok(tiles.pass(3 * measure.cost()).fold(|indices| {
            let mut summary = empty.clone();
            let mut assignment = self.assignment();
            for index in indices {
                measure.write(tiles.tile(index), &mut assignment.distances);
                assignment.update(tiles.weights(index));
                add(&mut summary, tiles.tile(index), tiles.weights(index), &assignment);
            }
            summary
        }))
    }

    fn evidence(&self, data: &Observations, weights: Option<&[f64]>) -> Result<Option<f64>> {
        let (tiles, has_gaps) = self.tiles(data, weights)?;
        let Measure::Shapes(shapes) = self.measure(has_gaps) else { return Ok(None) };
        Ok(Some(shapes.evidence(&tiles)))
    }
}
