//! Rows that lie far from all others, as a typo does.

use anfis_core::{Observations, random};

/// A column's bulk leaves out this share of its cells at each end, and at least one.
const TAIL: f64 = 0.05;
/// A cell is far if it lies so many widths of the bulk beyond it.
const REACH: f64 = 3.0;
/// Far rows near each other are a group if they weigh as much as so many rows, and this share of all.
const FEWEST_IN_GROUP: f64 = 5.0;
const LEAST_SHARE_IN_GROUP: f64 = 0.005;
const FEWEST_ROWS: usize = 10;
/// The bulk, and the company of a far row, are found among at most so many rows.
const SAMPLE_ROWS: usize = 5000;

/// The rows, from 0, that have a cell far outside the bulk of its column, and hardly any other row nearby.
/// Rows without weight are ignored.
pub fn far_rows(data: &Observations, weights: Option<&[f64]>) -> Vec<usize> {
    let counts = |row: &usize| weights.is_none_or(|weights| weights.get(*row).is_some_and(|&it| it > 0.0));
    let sampled = |rows: usize| random::sample(rows, SAMPLE_ROWS, &mut random::seeded(0));
    let (cells, sample) = (data.cells(), sampled(data.rows()));
    let bulk = |column: usize| {
        let values = sample.iter().copied().filter(counts).map(|row| cells[row][column]);
        bulk_of(values.filter(|value| !value.is_nan()).collect())
    };
    let bulks: Vec<Bulk> = (0..data.columns()).map(bulk).collect();
    let is_far =
        |row: &usize| cells[*row].iter().zip(&bulks).any(|(&value, bulk)| bulk.excess(value) > REACH);
    let mut far: Vec<usize> = (0..data.rows()).filter(counts).filter(is_far).collect();
    let others: Vec<usize> = sampled(far.len()).into_iter().map(|at| far[at]).collect();
    let weight = |row: usize| weights.and_then(|all| all.get(row)).copied().unwrap_or(1.0);
    let total: f64 = (0..data.rows()).map(weight).sum();
    let share = LEAST_SHARE_IN_GROUP.max(FEWEST_IN_GROUP / (0..data.rows()).filter(counts).count() as f64);
    // Just under, so that rounding does not decide.
    let needed = 0.999 * share * total * others.len() as f64 / far.len() as f64;
    far.retain(|&row| {
        let is_near = |&&other: &&usize| {
            let mut pairs = cells[row].iter().zip(&cells[other]).zip(&bulks);
            !pairs.any(|((&a, &b), bulk)| (a - b).abs() > bulk.width * (1.0 + 0.1 * bulk.excess(a)))
        };
        let mut company = 0.0;
        others.iter().filter(is_near).all(|&other| {
            company += weight(other);
            company < needed
        })
    });
    far
}

struct Bulk {
    middle: f64,
    /// Infinite if nothing is far from it.
    width: f64,
}

impl Bulk {
    /// How many widths a value lies beyond it.
    fn excess(&self, value: f64) -> f64 {
        ((value - self.middle).abs() / self.width - 0.5).max(0.0)
    }
}

/// A column that is nearly all one value, as a rare flag is, has no far cells.
fn bulk_of(mut values: Vec<f64>) -> Bulk {
    let unbounded = Bulk { middle: 0.0, width: f64::INFINITY };
    if values.len() < FEWEST_ROWS {
        return unbounded;
    }
    let tail = (TAIL * values.len() as f64).ceil() as usize;
    let [low, high] =
        [tail, values.len() - 1 - tail].map(|at| *values.select_nth_unstable_by(at, f64::total_cmp).1);
    if high > low { Bulk { middle: low.midpoint(high), width: high - low } } else { unbounded }
}
