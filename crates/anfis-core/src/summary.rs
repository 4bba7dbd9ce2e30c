//! Statistics of columns.

use crate::parallel::{Merge, Pass};
use crate::{MAX_MAGNITUDE, Samples};

/// The extent and first two moments of one column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColumnSummary {
    /// The smallest value.
    pub min: f64,
    /// The largest value.
    pub max: f64,
    /// The mean.
    pub mean: f64,
    /// The standard deviation, dividing by the row count.
    pub deviation: f64,
}

/// Sums are taken around the first row, so that a large offset does not cancel the variance.
#[derive(Clone, Copy)]
struct Moments {
    min: f64,
    max: f64,
    sum: f64,
    squares: f64,
}

impl Merge for Moments {
    fn merge(&mut self, other: Self) {
        self.min = if other.min < self.min { other.min } else { self.min };
        self.max = if other.max > self.max { other.max } else { self.max };
        self.sum += other.sum;
        self.squares += other.squares;
    }
}

impl ColumnSummary {
    /// Summarizes every column. Data without rows has no summaries.
    pub fn of(data: &Samples) -> Vec<Self> {
        Self::weighted(data, None)
    }

    /// The same with row weights. Rows without a weight above zero are ignored.
    pub fn weighted(data: &Samples, weights: Option<&[f64]>) -> Vec<Self> {
        let weight_of = |row: usize| weights.map_or(1.0, |weights| weights.get(row).copied().unwrap_or(0.0));
        let Some(first_row) = (0..data.rows()).find(|&row| weight_of(row) > 0.0) else { return Vec::new() };
        let origin = &data[first_row];
        let (moments, total) = Pass::new(data.rows(), 16 * data.columns()).fold(|rows| {
            let mut moments: Vec<_> = origin
                .iter()
                .map(|&first| Moments { min: first, max: first, sum: 0.0, squares: 0.0 })
                .collect();
            let mut total = 0.0;
            for row in rows.filter(|&row| weight_of(row) > 0.0) {
                let weight = weight_of(row);
                total += weight;
                for ((moments, &value), first) in moments.iter_mut().zip(&data[row]).zip(origin) {
                    let sum = weight * (value - first);
                    moments.merge(Moments { min: value, max: value, sum, squares: sum * (value - first) });
                }
            }
            (moments, total)
        });
        let summarize = |(moments, first): (&Moments, &f64)| {
            let shift = moments.sum / total;
            let deviation = (moments.squares / total - shift * shift).max(0.0).sqrt();
            Self { min: moments.min, max: moments.max, mean: first + shift, deviation }
        };
        moments.iter().zip(origin).map(summarize).collect()
    }

    /// Whether the values differ by no more than rounding.
    pub fn is_constant(&self) -> bool {
        self.max - self.min <= (4.0 * f64::EPSILON * self.max.abs()).max(1.0 / MAX_MAGNITUDE)
    }
}
