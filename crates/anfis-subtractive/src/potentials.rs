//! Each row's potential, known only as precisely as the search for peaks needs.
//!
//! Small data gets exact potentials at once. Larger data sums all pairs with a cheap exponential,
//! and sums again, exactly, only for rows that could be the next center. On large data every row
//! starts with an estimate from a small sample, and moves to larger samples and then to the exact
//! sum only while it could still win. Each way gives up for the one before if it rules out too little.

use anfis_core::{Observer, Result};

use crate::estimate::{Estimate, Sample, spatial_order};
use crate::field::{Field, STAGE};

/// Below this many distinct rows, exact sums take a few milliseconds.
const FEWEST_ROUGH_ROWS: usize = 4000;
/// The relative error of a rough sum is below this.
const ROUGHNESS: f64 = 1e-4;
/// Below this many distinct rows, estimates seldom pay for themselves.
const FEW_ROWS: usize = 40_000;
/// Each sample is this many times the one before.
const GROWTH: usize = 6;
/// The share of the cost of all pairs that estimates may use up before they are abandoned.
const BUDGET: f64 = 0.4;
/// Pairs summed between two reports to the observer.
const PAIRS_PER_REPORT: usize = 200_000_000;

pub(crate) struct Potentials<'a> {
    field: &'a Field<'a>,
    known: Vec<Estimate>,
    /// How many of the samples each row has used. One more than all of them means exact.
    levels: Vec<u8>,
    samples: Vec<Sample>,
    sizes: Vec<usize>,
    pairs_left: f64,
}

impl<'a> Potentials<'a> {
    pub fn new(field: &'a Field, all_pairs: bool, observer: &dyn Observer) -> Result<Self> {
        let rows = field.rows();
        let mut potentials = Self {
            field,
            known: vec![Estimate { value: 0.0, margin: f64::INFINITY }; rows],
            levels: vec![0; rows],
            samples: Vec::new(),
            sizes: Vec::new(),
            pairs_left: budget(field),
        };
        if all_pairs || rows < FEW_ROWS {
            potentials.sum_all_pairs(!all_pairs && rows >= FEWEST_ROUGH_ROWS, observer)?;
            return Ok(potentials);
        }
        let first = (rows / 64).clamp(512, 2048).next_multiple_of(2);
        let sizes = std::iter::successors(Some(first), |size| Some(size * GROWTH));
        potentials.sizes = sizes.take_while(|&size| size < rows / 3).collect();
        let order = spatial_order(&field.points);
        potentials.samples = potentials.sizes.iter().map(|&size| Sample::draw(field, &order, size)).collect();
        potentials.refine(&order, observer)?;
        Ok(potentials)
    }

    pub fn known(&self) -> &[Estimate] {
        &self.known
    }

    /// Moves the rows at the lowest level among `rows` up one level.
    pub fn refine(&mut self, rows: &[usize], observer: &dyn Observer) -> Result<()> {
        let lowest = rows.iter().map(|&row| self.levels[row]).min().unwrap_or(0);
        let rows: Vec<usize> = rows.iter().copied().filter(|&row| self.levels[row] == lowest).collect();
        self.evaluate(&rows, lowest.into(), observer)
    }

    /// Makes these rows exact.
    pub fn settle(&mut self, rows: &[usize], observer: &dyn Observer) -> Result<()> {
        self.evaluate(rows, self.samples.len(), observer)
    }

    fn evaluate(&mut self, rows: &[usize], level: usize, observer: &dyn Observer) -> Result<()> {
        let field = self.field;
        let sources = self.sizes.get(level).copied().unwrap_or(field.rows());
        self.pairs_left -= rows.len().max(32) as f64 * sources as f64;
        if self.pairs_left < 0.0 {
            return self.sum_all_pairs(!self.samples.is_empty(), observer);
        }
        let batch = (PAIRS_PER_REPORT / sources).max(1).next_multiple_of(64);
        for (done, batch) in (0..).step_by(batch).zip(rows.chunks(batch)) {
            observer.report(STAGE, done, rows.len())?;
            let estimates = match self.samples.get(level) {
                Some(sample) => sample.estimate(field, batch),
                None => exact(
                    field.reach(batch, &field.points, &field.weights).iter().flat_map(|reach| reach.sum.0),
                ),
            };
            for (&row, estimate) in batch.iter().zip(estimates) {
                let before = std::mem::replace(&mut self.known[row], estimate);
                self.levels[row] = level as u8 + 1;
                if estimate.margin == 0.0 && estimate.value > before.value + before.margin {
                    // A bound was wrong, so none can be trusted.
                    return self.sum_all_pairs(!self.samples.is_empty(), observer);
                }
            }
        }
        Ok(())
    }

    fn sum_all_pairs(&mut self, roughly: bool, observer: &dyn Observer) -> Result<()> {
        self.known = if roughly {
            let rough = self.field.all_potentials::<true>(observer)?.into_iter();
            rough.map(|value| Estimate { value, margin: ROUGHNESS * value }).collect()
        } else {
            exact(self.field.all_potentials::<false>(observer)?)
        };
        (self.samples, self.sizes, self.pairs_left) = (Vec::new(), Vec::new(), budget(self.field));
        self.levels.fill(0);
        Ok(())
    }
}

fn budget(field: &Field) -> f64 {
    BUDGET * (field.rows() as f64).powi(2) / 2.0
}

fn exact(potentials: impl IntoIterator<Item = f64>) -> Vec<Estimate> {
    potentials.into_iter().map(|value| Estimate { value, margin: 0.0 }).collect()
}
