//! The step that moves points to lower `Σ weight · distance(row, point)`.
//!
//! Each row pulls on each point with the force `−½ ∂distance/∂point`, and the step is the total
//! force over the total stiffness. For the linear kernel that lands on the weighted mean, and for
//! the Gaussian it is Zhang and Chen's update.

use anfis_core::parallel::Merge;
use anfis_core::simd::{Column, Lanes, RunningSum, Simd};
use anfis_core::vectorized;

use crate::Distance;
use crate::distance::euclidean;

/// The pull of some rows on some points: plain data that merges across blocks.
#[derive(Clone, Debug)]
pub struct Pull {
    /// For each point, by column.
    force: Vec<f64>,
    stiffness: Vec<f64>,
    scatter: Vec<f64>,
}

impl Pull {
    /// One pull on all the points of these.
    pub(crate) fn side_by_side(pulls: impl Iterator<Item = Self>) -> Self {
        let mut all = Self { force: Vec::new(), stiffness: Vec::new(), scatter: Vec::new() };
        for pull in pulls {
            all.force.extend(pull.force);
            all.stiffness.extend(pull.stiffness);
            all.scatter.resize(pull.scatter.len(), 0.0);
            all.scatter.merge(pull.scatter);
        }
        all
    }

    /// The move of each point, by column. A point that nothing pulls stays.
    pub fn step(&self) -> Vec<f64> {
        let moves = self.force.iter().zip(&self.stiffness).map(|(force, stiffness)| force / stiffness);
        moves.map(|step| if step.is_finite() { step } else { 0.0 }).collect()
    }

    /// `Σ weight · distance` under each kernel of a sum alone. Zero for a single radial kernel.
    pub fn scatter(&self) -> &[f64] {
        &self.scatter
    }
}

impl Merge for Pull {
    fn merge(&mut self, other: Self) {
        self.force.merge(other.force);
        self.stiffness.merge(other.stiffness);
        self.scatter.merge(other.scatter);
    }
}

/// Adds up a [`Pull`] tile by tile.
#[derive(Debug)]
pub struct PullSums<'a> {
    distance: &'a Distance,
    points: &'a [f64],
    /// For each point, from radial kernels: `Σ w·slope·x` by column, then `Σ w·slope`.
    radial: Vec<RunningSum>,
    /// For each point, from the others: the force by column, then `Σ w`.
    other: Vec<RunningSum>,
    scatter: Vec<RunningSum>,
    forces: Vec<Column>,
}

impl<'a> PullSums<'a> {
    /// Starts with no rows. `points` lie one after another.
    pub fn new(distance: &'a Distance, points: &'a [f64]) -> Self {
        let columns = distance.columns();
        let sums = |count| vec![RunningSum::default(); count];
        let size = points.len() / columns * (columns + 1);
        let (other, forces) = if distance.steps_safely() { (0, 0) } else { (size, columns) };
        let scatter = sums(distance.terms.len());
        let forces = vec![Column::ZERO; forces];
        Self { distance, points, radial: sums(size), other: sums(other), scatter, forces }
    }

    /// Adds a tile, given its [`Distance::measure`] and its weights, each a column per point.
    pub fn add(&mut self, tile: &[Column], distances: &[Column], weights: &[Column]) {
        let Some(form) = self.distance.single().filter(|form| form.is_radial()) else {
            return vectorized!(simd => for (point, weight) in weights.iter().enumerate() {
                self.add_term_by_term(simd, tile, point, weight);
            });
        };
        let sums = self.radial.chunks_exact_mut(tile.len() + 1);
        vectorized!(simd => for ((sums, distance), weight) in sums.zip(distances).zip(weights) {
            RunningSum::add_weighted(sums, tile, weight.load(simd) * form.slope(distance.load(simd)));
        });
    }

    #[inline(always)]
    fn add_term_by_term<S: Simd>(&mut self, simd: S, tile: &[Column], index: usize, weight: &Column) {
        let columns = tile.len();
        let point = &self.points[index * columns..][..columns];
        let sums = index * (columns + 1);
        let mut plain = [Column::ZERO];
        euclidean(simd, tile, point, &mut plain);
        let mut slope = Lanes::splat(simd, 0.0);
        for (term, scatter) in self.distance.terms.iter().zip(&mut self.scatter) {
            let mut distance = plain;
            term.form.induce(tile, point, &mut distance);
            scatter.add_product(weight.load(simd), distance[0].load(simd));
            if term.form.is_radial() {
                slope += term.form.slope(distance[0].load(simd)) * term.weight;
            } else {
                term.form.force(tile, point, &mut self.forces);
                for (sum, force) in self.other[sums..].iter_mut().zip(&self.forces) {
                    sum.add_product(weight.load(simd) * term.weight, force.load(simd));
                }
            }
        }
        RunningSum::add_weighted(&mut self.radial[sums..][..=columns], tile, weight.load(simd) * slope);
        if let Some(mass) = self.other.get_mut(sums + columns) {
            mass.add(weight.load(simd));
        }
    }

    /// The pull of the rows added.
    pub fn finish(self) -> Pull {
        let columns = self.distance.columns();
        let mut force = Vec::with_capacity(self.points.len());
        let mut stiffness = Vec::with_capacity(self.points.len());
        for (point, sums) in self.points.chunks_exact(columns).zip(self.radial.chunks_exact(columns + 1)) {
            let mass = sums[columns].total();
            force.extend(sums.iter().zip(point).map(|(moment, value)| moment.total() - mass * value));
            stiffness.resize(force.len(), mass);
        }
        for (index, sums) in self.other.chunks_exact(columns + 1).enumerate() {
            let span = index * columns..(index + 1) * columns;
            force[span.clone()].iter_mut().zip(sums).for_each(|(force, sum)| *force += sum.total());
            for term in self.distance.terms.iter().filter(|term| !term.form.is_radial()) {
                let metric = term.form.metric(&self.points[span.clone()]);
                let mass = sums[columns].total() * term.weight;
                stiffness[span.clone()]
                    .iter_mut()
                    .zip(metric)
                    .for_each(|(sum, metric)| *sum += mass * metric);
            }
        }
        Pull { force, stiffness, scatter: RunningSum::totals(&self.scatter) }
    }
}
