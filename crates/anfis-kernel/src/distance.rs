//! A kernel fitted to data, as a squared distance.

use anfis_core::simd::{Column, Lanes, Real, Simd, TILE};
use anfis_core::{
    Matrix, Observations, Result, Samples, Scaling, UncheckedSamples, UncheckedScaling, check, ensure,
    map_rows, vectorized,
};

use crate::term::{Form, Term};

/// The squared distance induced by a weighted sum of one or more kernels.
#[derive(Clone, Debug)]
pub struct Distance {
    pub(crate) terms: Vec<Term>,
    columns: usize,
}

impl Distance {
    pub(crate) fn new(terms: Vec<Term>, columns: usize) -> Result<Self> {
        ensure!(!terms.is_empty(), Inconsistent, "a sum of kernels needs at least one kernel");
        for term in &terms {
            check::non_negative("kernel weight", term.weight)?;
            term.form.check(columns)?;
        }
        Ok(Self { terms, columns })
    }

    /// The squared Euclidean distance.
    pub fn euclidean(columns: usize) -> Self {
        Self { terms: vec![Term { weight: 1.0, form: Form::Linear }], columns }
    }

    /// The number of columns it measures.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The weight of each kernel in the sum.
    pub fn weights(&self) -> Vec<f64> {
        self.terms.iter().map(|term| term.weight).collect()
    }

    /// Replaces the weights, which must be finite and at least 0.
    pub fn set_weights(&mut self, weights: impl IntoIterator<Item = f64>) {
        self.terms.iter_mut().zip(weights).for_each(|(term, weight)| term.weight = weight);
    }

    /// Whether a full [`Pull::step`](crate::Pull::step) is sure not to raise the weighted distances.
    pub fn steps_safely(&self) -> bool {
        self.terms.iter().all(|term| term.form.is_radial())
    }

    /// The one kernel, if this is no sum.
    pub(crate) fn single(&self) -> Option<&Form> {
        match &self.terms[..] {
            [Term { weight: 1.0, form }] => Some(form),
            _ => None,
        }
    }

    /// The rough number of arithmetic operations in one distance.
    pub fn cost(&self) -> usize {
        let cost_of = |term: &Term| match term.form {
            Form::Linear => 0,
            Form::Gaussian { .. } | Form::Cauchy { .. } => 20,
            Form::Polynomial { .. } | Form::Fisher { .. } => 6 * self.columns,
            Form::Custom { .. } => 100 * self.columns,
        };
        2 * self.columns + self.terms.iter().map(cost_of).sum::<usize>()
    }

    /// Writes the squared distances from the rows of `tile` to each of `points`, which lie one after
    /// another: a column per point.
    pub fn measure(&self, tile: &[Column], points: &[f64], distances: &mut [Column]) {
        vectorized!(simd => euclidean(simd, tile, points, distances));
        if let Some(form) = self.single() {
            return form.induce(tile, points, distances);
        }
        for (point, distance) in points.chunks_exact(tile.len()).zip(distances) {
            let mut sum = Column::ZERO;
            for term in &self.terms {
                let mut part = [*distance];
                term.form.induce(tile, point, &mut part);
                vectorized!(simd => sum = (sum.load(simd) + part[0].load(simd) * term.weight).store());
            }
            *distance = sum;
        }
    }

    /// The squared distance between two rows of the right width.
    pub fn between(&self, a: &[f64], b: &[f64]) -> f64 {
        let tile: Vec<Column> = a.iter().map(|&value| Column([value; TILE])).collect();
        let mut distance = [Column::ZERO];
        self.measure(&tile, b, &mut distance);
        distance[0][0]
    }

    /// The squared distance between every two of `points`, which lie one after another.
    pub fn among(&self, points: &[f64]) -> Matrix {
        let rows = Samples::computed(points, self.columns);
        map_rows(&rows, rows.rows(), rows.rows() * self.cost(), || {
            |tile: &mut [Column], distances: &mut [Column]| self.measure(tile, points, distances)
        })
    }

    /// The nearest center to each row, the first on a tie, once both are scaled.
    ///
    /// # Errors
    /// If the rows have the wrong width.
    pub fn nearest(&self, data: &Observations, scaling: &Scaling, centers: &Samples) -> Result<Vec<usize>> {
        data.cells().require_columns(self.columns)?;
        let centers = &scaling.apply(centers);
        // Radial kernels rank as the Euclidean distance does, which does not level off far away.
        let plain = Self::euclidean(self.columns);
        let ranking = if self.steps_safely() { &plain } else { self };
        let labels = map_rows(data.cells(), 1, centers.rows() * ranking.cost(), || {
            let mut distances = vec![Column::ZERO; centers.rows()];
            move |tile: &mut [Column], label: &mut [Column]| {
                scaling.apply_to_tiles(tile);
                ranking.measure_observed(tile, data.has_gaps(), centers.values(), &mut distances);
                label[0] = least(&distances)[0];
            }
        });
        Ok(labels.values().iter().map(|&label| label as usize).collect())
    }

    /// For each column, how many times the squared Euclidean distance this one is, close to `point`.
    pub fn metric(&self, point: &[f64]) -> Vec<f64> {
        let mut metric = vec![0.0; point.len()];
        for term in &self.terms {
            metric.iter_mut().zip(term.form.metric(point)).for_each(|(sum, part)| *sum += term.weight * part);
        }
        metric
    }
}

/// For each row, the place of the least of some distances, the first on a tie, and that distance.
pub fn least(distances: &[Column]) -> [Column; 2] {
    vectorized!(simd => {
        let mut least = distances[0].load(simd);
        let mut best = Lanes::splat(simd, 0.0);
        for (index, distance) in distances.iter().enumerate().skip(1) {
            best = distance.load(simd).if_below(least, best.constant(index as f64), best);
            least = least.min(distance.load(simd));
        }
        [best.store(), least.store()]
    })
}

/// Differences are squared directly: expanding into dot products cancels on offset data.
#[inline(always)]
pub(crate) fn euclidean<S: Simd>(simd: S, tile: &[Column], points: &[f64], distances: &mut [Column]) {
    for (point, distance) in points.chunks_exact(tile.len()).zip(distances) {
        let mut sum = Lanes::splat(simd, 0.0);
        for (column, &value) in tile.iter().zip(point) {
            let gap = column.load(simd) - value;
            sum = gap.times_plus(gap, sum);
        }
        *distance = sum.store();
    }
}
