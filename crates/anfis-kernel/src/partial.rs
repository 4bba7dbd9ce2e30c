//! Partial distances (Hathaway and Bezdek 2001): a row with missing cells is measured on the cells that it
//! has, and the result is scaled up to all columns.
//!
//! Filling each gap with the point's own value does that for any kernel.

use anfis_core::simd::{Column, Lanes, Real, Simd};
use anfis_core::vectorized;

use crate::Distance;
use crate::pull::{Pull, PullSums};

/// `then` where a cell is there, and `otherwise` where it is missing.
#[inline(always)]
pub fn if_present<S: Simd>(cell: Lanes<S>, then: Lanes<S>, otherwise: Lanes<S>) -> Lanes<S> {
    cell.abs().if_below(cell.constant(f64::INFINITY), then, otherwise)
}

/// For each row, the number of columns over the number of its cells. A row without any counts as having one.
pub fn scale_up(tile: &[Column]) -> Column {
    vectorized!(simd => {
        let zero = Lanes::splat(simd, 0.0);
        let mut present = zero;
        for column in tile {
            present += if_present(column.load(simd), zero + 1.0, zero);
        }
        (present.at_least(1.0).recip() * tile.len() as f64).store()
    })
}

fn fill(tile: &[Column], point: &[f64], filled: &mut [Column]) {
    vectorized!(simd => for ((filled, column), &value) in filled.iter_mut().zip(tile).zip(point) {
        let cell = column.load(simd);
        *filled = if_present(cell, cell, cell.constant(value)).store();
    });
}

fn times(a: &Column, b: &Column) -> Column {
    vectorized!(simd => (a.load(simd) * b.load(simd)).store())
}

impl Distance {
    /// [`measure`](Self::measure), for a tile that may have missing cells if `has_gaps`.
    pub fn measure_observed(
        &self,
        tile: &[Column],
        has_gaps: bool,
        points: &[f64],
        distances: &mut [Column],
    ) {
        if !has_gaps {
            return self.measure(tile, points, distances);
        }
        let (factor, mut filled) = (scale_up(tile), tile.to_vec());
        for (point, distance) in points.chunks_exact(tile.len()).zip(distances) {
            fill(tile, point, &mut filled);
            self.measure(&filled, point, std::slice::from_mut(distance));
            *distance = times(distance, &factor);
        }
    }
}

/// [`PullSums`] for rows with missing cells. A gap holds its point back, so the step is short but safe.
#[derive(Debug)]
pub struct PartialPullSums<'a> {
    points: Vec<(&'a [f64], PullSums<'a>)>,
    filled: Vec<Column>,
}

impl<'a> PartialPullSums<'a> {
    /// Starts with no rows. `points` lie one after another.
    pub fn new(distance: &'a Distance, points: &'a [f64]) -> Self {
        let each = points.chunks_exact(distance.columns());
        Self {
            points: each.map(|point| (point, PullSums::new(distance, point))).collect(),
            filled: vec![Column::ZERO; distance.columns()],
        }
    }

    /// Adds a tile, given its [`Distance::measure_observed`] and its weights.
    pub fn add(&mut self, tile: &[Column], distances: &[Column], weights: &[Column]) {
        let factor = scale_up(tile);
        let per_factor = Column(factor.map(f64::recip));
        for (((point, sums), distance), weight) in self.points.iter_mut().zip(distances).zip(weights) {
            fill(tile, point, &mut self.filled);
            sums.add(&self.filled, &[times(distance, &per_factor)], &[times(weight, &factor)]);
        }
    }

    /// The pull of the rows added.
    pub fn finish(self) -> Pull {
        Pull::side_by_side(self.points.into_iter().map(|(_, sums)| sums.finish()))
    }
}
