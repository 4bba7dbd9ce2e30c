//! Passes that build a tall matrix a block of rows at a time and keep only a square summary of it.

use std::ops::Range;

use anfis_core::parallel::{Merge, Pass};
use anfis_core::simd::{Column, Lanes, Real, Simd, TILE};
use anfis_core::{Result, Tiles};
use faer::{Mat, MatRef};

use crate::driver::Heartbeat;
use crate::linalg::{Symmetric, Triangle, add_gram};

/// Enough rows for the product to run at full speed, and few enough to stay in cache.
const TILES_PER_PRODUCT: usize = 16;

/// One tile's rows of the tall matrix, filled a column at a time from the left.
pub(crate) struct Slot<'a> {
    block: &'a mut Mat<f64>,
    first_row: usize,
    next_column: usize,
}

impl Slot<'_> {
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, values: Lanes<S>) {
        values.write(&mut self.block.col_as_slice_mut(self.next_column)[self.first_row..]);
        self.next_column += 1;
    }

    /// The columns of the design matrix: for each rule, its share times each input and times 1.
    #[inline(always)]
    pub fn push_design<S: Simd>(&mut self, shares: &[Column], inputs: &[Column], root_weight: Lanes<S>) {
        let simd = root_weight.simd();
        for share in shares {
            let share = share.load(simd) * root_weight;
            for input in inputs {
                self.push(share * input.load(simd));
            }
            self.push(share);
        }
    }
}

/// Squared errors are weighted by multiplying each row of the matrix by the root of its weight.
#[inline(always)]
pub(crate) fn root_weight<S: Simd>(simd: S, tiles: &Tiles, index: usize) -> Lanes<S> {
    tiles.weights(index).load(simd).sqrt()
}

/// A tall matrix with a row for each row of some tiles. `worker` is called once per block, and
/// returns the function that fills the slot of a tile, given its index.
pub(crate) struct Tall<'a, W> {
    pub tiles: &'a Tiles,
    pub columns: usize,
    pub worker: W,
    pub heartbeat: Heartbeat<'a>,
}

impl<W: Fn() -> F + Sync, F: FnMut(usize, Slot)> Tall<'_, W> {
    /// The lower triangle of `MᵀM`.
    pub fn gram(&self) -> Result<Mat<f64>> {
        let empty = || Symmetric(Mat::zeros(self.columns, self.columns));
        Ok(self.summarize(empty, |sum, block| add_gram(sum.0.as_mut(), block, 1.0))?.0)
    }

    /// The triangle of its QR factorization: slower than the Gram matrix, but twice as precise.
    pub fn triangle(&self) -> Result<Triangle> {
        self.summarize(|| Triangle::of_ridge(self.columns, 0, 0.0), Triangle::absorb)
    }

    /// The matrix itself, for when it is wider than tall.
    pub fn whole(&self) -> Mat<f64> {
        let mut block = Mat::zeros(self.tiles.count() * TILE, self.columns);
        fill(&mut block, 0..self.tiles.count(), &mut (self.worker)());
        block.truncate(self.tiles.rows(), self.columns);
        block
    }

    fn summarize<T: Merge>(
        &self,
        empty: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, MatRef<f64>) + Sync,
    ) -> Result<T> {
        pass(self.tiles, self.columns).fold(|indices| {
            let step = indices.len().div_ceil(indices.len().div_ceil(TILES_PER_PRODUCT));
            // The spare rows keep columns from lying a power of two apart, where they would share cache sets.
            let mut summary = empty();
            let mut block = Mat::zeros(step * TILE + 8, self.columns);
            let mut write = (self.worker)();
            for start in indices.clone().step_by(step) {
                (self.heartbeat)()?;
                let tiles = start..indices.end.min(start + step);
                fill(&mut block, tiles.clone(), &mut write);
                add(&mut summary, block.subrows(0, tiles.len() * TILE));
            }
            Ok(summary)
        })
    }
}

/// The plan of a pass for a matrix of so many columns. Long data gets long blocks, because each
/// block sets up and merges a whole square.
pub(crate) fn pass(tiles: &Tiles, columns: usize) -> Pass {
    tiles
        .pass(columns * (columns / 4 + 16))
        .with_blocks_of((tiles.count() / 2).clamp(8, 3 * TILES_PER_PRODUCT))
}

fn fill(block: &mut Mat<f64>, tiles: Range<usize>, write: &mut impl FnMut(usize, Slot)) {
    for (place, index) in tiles.enumerate() {
        write(index, Slot { block, first_row: place * TILE, next_column: 0 });
    }
}
