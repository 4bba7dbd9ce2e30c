//! The ellipsoids of all clusters, as prototypes.

use std::f64::consts::TAU;

use anfis_core::simd::{Column, Real, TILE};
use anfis_core::{Matrix, Result, UncheckedSamples, check, ensure, vectorized};
use anfis_kernel::scale_up;

use super::ellipsoid::Ellipsoid;
use super::factor::packed;
use super::moments::{Moments, RunningMoments};
use crate::Assignment;
use crate::prototypes::{Prototypes, Sums};

/// What a distance is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Volume {
    /// Gustafson and Kessel's: the squared Mahalanobis distance, scaled so that every shape has determinant
    /// 1.
    Equal,
    /// Gath and Geva's: minus the logarithm of the cluster's share times its Gaussian density.
    Own,
}

/// The imaginary rows in each cluster.
#[derive(Clone, Debug, Default)]
pub(crate) struct Prior {
    /// How many.
    pub rows: f64,
    /// The weight of one.
    pub row_weight: f64,
    /// The lower triangle of their covariance, in the columns that vary.
    pub covariance: Vec<f64>,
}

impl Prior {
    /// The mean of the variances.
    pub fn mean_variance(&self, size: usize) -> f64 {
        (0..size).map(|at| self.covariance[packed(at, at)]).sum::<f64>() / size.max(1) as f64
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Ellipsoids {
    /// One center after another, in all columns.
    pub centers: Vec<f64>,
    /// Those that vary. The others are ignored.
    pub columns: Vec<usize>,
    pub volume: Volume,
    pub prior: Prior,
    pub has_gaps: bool,
    each: Vec<Ellipsoid>,
}

impl Ellipsoids {
    /// Each cluster has its lower triangle of covariances, and its share of the rows.
    ///
    /// # Errors
    /// If the parts do not fit together.
    pub fn new(
        centers: &Matrix,
        columns: Vec<usize>,
        volume: Volume,
        shapes: Vec<(Vec<f64>, f64)>,
    ) -> Result<Self> {
        check::count("covariances (one per center)", centers.rows(), shapes.len())?;
        check::indices("column", &columns, centers.columns())?;
        let size = columns.len();
        let mut each = Vec::new();
        for (covariance, share) in shapes {
            check::count("entries of a covariance", packed(size, 0), covariance.len())?;
            let ellipsoid = Ellipsoid::new(size, covariance, share);
            let is_sound = ellipsoid
                .precision
                .iter()
                .chain([&ellipsoid.whitening.log_determinant])
                .all(|it| it.is_finite());
            ensure!(
                is_sound && share > 0.0 && share <= 1.0,
                Overflow,
                "a cluster's covariance is out of range; scale the data"
            );
            each.push(ellipsoid);
        }
        Ok(Self {
            centers: centers.values().to_vec(),
            columns,
            volume,
            prior: Prior::default(),
            has_gaps: false,
            each,
        })
    }

    /// Balls of this variance.
    ///
    /// # Errors
    /// If it is out of range.
    pub fn round(centers: &Matrix, columns: Vec<usize>, volume: Volume, variance: f64) -> Result<Self> {
        let mut covariance = vec![0.0; packed(columns.len(), 0)];
        (0..columns.len()).for_each(|at| covariance[packed(at, at)] = variance);
        Self::new(centers, columns, volume, vec![(covariance, 1.0 / centers.rows() as f64); centers.rows()])
    }

    /// Clusters at other centers, which all have the shape of the first of these.
    pub fn alike_at(&self, centers: Vec<f64>) -> Self {
        let count = centers.len() / self.width();
        let each = vec![Ellipsoid { share: 1.0 / count as f64, ..self.each[0].clone() }; count];
        Self { centers, each, ..self.clone() }
    }

    /// The same centers and shapes, with the rest as given.
    pub fn with(self, volume: Volume, prior: Prior, has_gaps: bool) -> Self {
        Self { volume, prior, has_gaps, ..self }
    }

    /// What [`new`](Self::new) takes.
    #[cfg(feature = "serde")]
    pub fn shapes(&self) -> impl Iterator<Item = (&[f64], f64)> {
        self.each.iter().map(|ellipsoid| (&ellipsoid.covariance[..], ellipsoid.share))
    }

    /// One cluster's covariance in all columns, which are in these units.
    pub fn covariance(&self, cluster: usize, units: &[f64]) -> Matrix {
        let mut values = vec![0.0; units.len().pow(2)];
        for (a, &row) in self.columns.iter().enumerate() {
            for (b, &column) in self.columns.iter().enumerate() {
                values[row * units.len() + column] =
                    self.each[cluster].covariance[packed(a, b)] * units[row] * units[column];
            }
        }
        Matrix::computed(values, units.len())
    }

    /// The covariance within the clusters that gave these moments, with its correlations times `trust`. No
    /// variance is below its `floor`.
    pub fn pooled_covariance(
        &self,
        moments: &[Moments],
        trust: f64,
        floor: impl Fn(usize) -> f64,
    ) -> Vec<f64> {
        let mass: f64 = moments.iter().map(Moments::mass).sum();
        let scatters: Vec<Vec<f64>> = moments.iter().map(Moments::scatter).collect();
        let entry = |row: usize, column: usize| {
            let pooled = scatters.iter().map(|it| it[packed(row, column)]).sum::<f64>() / mass;
            if row == column { pooled.max(floor(self.columns[row])) } else { trust * pooled }
        };
        (0..self.columns.len()).flat_map(|row| (0..=row).map(move |column| entry(row, column))).collect()
    }

    fn width(&self) -> usize {
        self.centers.len() / self.each.len()
    }

    /// The factor that gives a shape the determinant 1.
    fn unit_volume(&self, ellipsoid: &Ellipsoid) -> f64 {
        (ellipsoid.whitening.log_determinant / self.columns.len().max(1) as f64).exp()
    }

    #[inline(always)]
    fn write_offsets(&self, tile: &[Column], cluster: usize, offsets: &mut [Column]) {
        let center = &self.centers[cluster * tile.len()..];
        vectorized!(simd => for (offset, &column) in offsets.iter_mut().zip(&self.columns) {
            *offset = (tile[column].load(simd) - center[column]).store();
        });
    }

    /// The factor on partial distances, where they are scaled up.
    fn scale_up(&self, tile: &[Column]) -> Column {
        if !self.has_gaps || self.volume == Volume::Own {
            return Column([1.0; TILE]);
        }
        scale_up(&self.columns.iter().map(|&column| tile[column]).collect::<Vec<_>>())
    }

    fn fitted(&self, moments: &Moments, total_mass: f64) -> Ellipsoid {
        let Prior { rows, row_weight, .. } = &self.prior;
        let mut covariance = moments.scatter();
        for (entry, usual) in covariance.iter_mut().zip(&self.prior.covariance) {
            *entry = (*entry + rows * row_weight * usual) / (moments.mass() + rows * row_weight);
        }
        let share = (moments.mass() + row_weight) / (total_mass + row_weight * self.count() as f64);
        Ellipsoid::new(self.columns.len(), covariance, share)
    }
}

impl Prototypes for Ellipsoids {
    type Summary = Vec<Moments>;

    fn count(&self) -> usize {
        self.each.len()
    }

    fn cost(&self) -> usize {
        self.columns.len() * (self.columns.len() + 4) * if self.has_gaps { 8 } else { 1 }
    }

    fn measure(&self, tile: &[Column], distances: &mut [Column]) {
        let mut offsets = vec![Column::ZERO; self.columns.len()];
        let scale_up = self.scale_up(tile);
        for (cluster, (ellipsoid, distance)) in self.each.iter().zip(distances).enumerate() {
            self.write_offsets(tile, cluster, &mut offsets);
            let log_volume = 0.5 * (ellipsoid.whitening.log_determinant + offsets.len() as f64 * TAU.ln());
            let mut level = Column([log_volume - ellipsoid.share.ln(); TILE]);
            if self.has_gaps {
                ellipsoid.complete(&mut offsets, |missing| {
                    level[missing.lane] -=
                        0.5 * (missing.log_determinant + missing.columns.len() as f64 * TAU.ln());
                });
            }
            let unit_volume = self.unit_volume(ellipsoid);
            vectorized!(simd => {
                let length = ellipsoid.length(simd, &offsets);
                let own = match self.volume {
                    Volume::Equal => length * scale_up.load(simd) * unit_volume,
                    Volume::Own => length * 0.5 + level.load(simd),
                };
                // A row that is absurdly far from a thin shape overflows.
                *distance = own.if_below(own.constant(1e300), own, own.constant(1e300)).store();
            });
        }
    }

    /// Two clusters that cross have one center, so their difference in shape counts too.
    fn gaps(&self) -> Matrix {
        let (width, size) = (self.width(), self.columns.len());
        let gap = |from: usize, to: usize| {
            let offset = |at: usize| {
                self.centers[from * width + self.columns[at]] - self.centers[to * width + self.columns[at]]
            };
            let (own, other) = (&self.each[from], &self.each[to]);
            let rescaled = self.unit_volume(other) / self.unit_volume(own);
            let entry = |at: usize| {
                let (a, b) = (at / size, at % size);
                other.precision[packed(a, b)]
                    * (offset(a) * offset(b) + rescaled * own.covariance[packed(a, b)])
            };
            ((0..size * size).map(entry).sum::<f64>() - size as f64) * self.unit_volume(other)
        };
        let count = self.count();
        Matrix::computed((0..count * count).map(|at| gap(at / count, at % count)).collect::<Vec<_>>(), count)
    }

    fn sums(&self) -> impl Sums<Summary = Vec<Moments>> {
        let size = self.columns.len();
        let moments = (0..self.count()).map(|_| RunningMoments::new(size)).collect();
        EllipsoidSums { shapes: self, moments, offsets: vec![Column::ZERO; size] }
    }

    fn updated(&self, moments: &Vec<Moments>, _: f64) -> (Self, f64) {
        let total_mass = moments.iter().map(Moments::mass).sum();
        let mut moved = self.clone();
        let mut farthest: f64 = 0.0;
        let clusters = moved.centers.chunks_exact_mut(self.width()).zip(&mut moved.each);
        for ((center, ellipsoid), moments) in clusters.zip(moments) {
            let before = std::mem::replace(ellipsoid, self.fitted(moments, total_mass));
            let mut squared_move = 0.0;
            for (at, (&column, shift)) in self.columns.iter().zip(moments.shift()).enumerate() {
                center[column] += shift;
                let [old, new] = [&before, ellipsoid].map(|it| it.covariance[packed(at, at)].sqrt());
                squared_move += shift * shift + (new - old).powi(2);
            }
            farthest = farthest.max(squared_move.sqrt());
        }
        (moved, farthest)
    }

    fn penalty(&self) -> f64 {
        let (Prior { rows, row_weight, covariance }, size) = (&self.prior, self.columns.len());
        if covariance.is_empty() {
            return 0.0;
        }
        let of_cluster = |ellipsoid: &Ellipsoid| {
            let entries = (0..size * size).map(|at| packed(at / size, at % size));
            let length: f64 = entries.map(|at| covariance[at] * ellipsoid.precision[at]).sum();
            match self.volume {
                Volume::Equal => rows * length * self.unit_volume(ellipsoid),
                Volume::Own => {
                    0.5 * rows * (length + ellipsoid.whitening.log_determinant) - ellipsoid.share.ln()
                }
            }
        };
        row_weight * self.each.iter().map(of_cluster).sum::<f64>()
    }

    fn may_overshoot(&self) -> bool {
        false
    }
}

struct EllipsoidSums<'a> {
    shapes: &'a Ellipsoids,
    moments: Vec<RunningMoments>,
    offsets: Vec<Column>,
}

impl Sums for EllipsoidSums<'_> {
    type Summary = Vec<Moments>;

    fn add(&mut self, tile: &[Column], assignment: &Assignment) {
        let Self { shapes, moments, offsets } = self;
        let scale_up = shapes.scale_up(tile);
        for (cluster, (moments, weights)) in moments.iter_mut().zip(&assignment.weights).enumerate() {
            shapes.write_offsets(tile, cluster, offsets);
            if shapes.has_gaps {
                shapes.each[cluster].complete(offsets, |missing| {
                    if shapes.volume == Volume::Own {
                        moments.add_unseen(&missing, weights[missing.lane]);
                    }
                });
            }
            vectorized!(simd => moments.add(offsets, weights.load(simd) * scale_up.load(simd)));
        }
    }

    fn finish(self) -> Vec<Moments> {
        self.moments.into_iter().map(RunningMoments::finish).collect()
    }
}
