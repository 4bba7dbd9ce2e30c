//! Potentials estimated from a stratified sample of the rows.
//!
//! The rows are put in k-d tree order and cut into strata of equal weight, so that each stratum is
//! a small region. Two rows are drawn from each: their mean stands for the stratum, and their
//! difference gives an unbiased estimate of the variance.

use anfis_core::random::{self, RngExt};
use anfis_core::{Matrix, Samples, UncheckedSamples, parallel};

use crate::field::Field;

/// A normal error passes this many deviations once in a billion times.
const DEVIATIONS: f64 = 6.0;
/// The variance cannot show a dense spot that no draw hit. One that weighs as much as this many
/// draws is missed with probability e⁻¹⁶.
const UNSEEN_DRAWS: f64 = 16.0;

/// What is known of one row's potential.
#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    pub value: f64,
    /// The true potential is at most `value + margin`.
    pub margin: f64,
}

/// Rows drawn in pairs from strata, all of one weight.
pub(crate) struct Sample {
    points: Matrix,
    weights: Vec<f64>,
}

impl Sample {
    /// Draws an even number of rows from the field, whose k-d order is `order`.
    pub fn draw(field: &Field, order: &[usize], draws: usize) -> Self {
        let mut generator = random::seeded(draws as u64);
        let mut total = 0.0;
        let mut running_total = |&row: &usize| {
            total += field.weights[row];
            total
        };
        let cumulative: Vec<f64> = order.iter().map(&mut running_total).collect();
        let stratum = 2.0 * total / draws as f64;
        let rows: Vec<usize> = (0..draws)
            .map(|draw| ((draw / 2) as f64 + generator.random::<f64>()) * stratum)
            .map(|position| order[cumulative.partition_point(|&sum| sum <= position).min(order.len() - 1)])
            .collect();
        Self { points: field.points.pick_rows(&rows), weights: vec![stratum / 2.0; draws] }
    }

    pub fn estimate(&self, field: &Field, rows: &[usize]) -> Vec<Estimate> {
        let reach = field.reach(rows, &self.points, &self.weights);
        let lanes = reach.iter().flat_map(|reach| reach.sum.0.into_iter().zip(reach.spread.0));
        let margin = |variance: f64| DEVIATIONS * variance.sqrt() + UNSEEN_DRAWS * self.weights[0];
        lanes.take(rows.len()).map(|(value, variance)| Estimate { value, margin: margin(variance) }).collect()
    }
}

/// The rows in an order that keeps near ones together.
pub(crate) fn spatial_order(points: &Samples) -> Vec<usize> {
    let mut order: Vec<usize> = (0..points.rows()).collect();
    split_widest(points, &mut order);
    order
}

fn split_widest(points: &Samples, rows: &mut [usize]) {
    if rows.len() <= 8 {
        return;
    }
    // A few rows are enough to pick the column.
    let probes = rows.iter().step_by(rows.len().div_ceil(32));
    let extent = |column: usize| {
        let values = probes.clone().map(|&row| points[row][column]);
        values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
    };
    let extents = (0..points.columns()).map(|column| (extent(column), column));
    let widest = extents.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, column)| column);
    let middle = rows.len() / 2;
    rows.select_nth_unstable_by(middle, |&a, &b| points[a][widest].total_cmp(&points[b][widest]));
    let (low, high) = rows.split_at_mut(middle);
    parallel::both(middle > 4096, || split_widest(points, low), || split_widest(points, high));
}
