//! Rows regrouped for vector code: [`TILE`] rows at a time, column by column, so that lanes are
//! rows and any number of columns vectorizes.

use crate::parallel::Pass;
use crate::simd::{Column, TILE};
use crate::{Matrix, Samples, Scaling, UncheckedSamples, UncheckedScaling};

/// Tiles that take less than this stay in the cache anyway.
const CACHED_BYTES: usize = 16 << 20;
/// A longer tile is a stream that the processor follows by itself.
const PREFETCHED_COLUMNS: usize = 16;

/// A tiled copy of some rows, with a weight for each.
///
/// The last tile is padded with copies of the last row that weigh 0, so loops need no tail.
#[derive(Clone, Debug)]
pub struct Tiles {
    columns: Vec<Column>,
    /// A column per tile; or if all rows weigh 1, one for the full tiles and one for the last.
    weights: Vec<Column>,
    count: usize,
    width: usize,
    rows: usize,
}

impl Tiles {
    /// Tiles all rows. Without weights, each weighs 1.
    pub fn new(data: &Samples, weights: Option<&[f64]>) -> Self {
        Self::build(data, weights, data.rows(), |row| row)
    }

    /// Tiles the given rows, in the given order.
    pub fn of_rows(data: &Samples, weights: Option<&[f64]>, rows: &[usize]) -> Self {
        Self::build(data, weights, rows.len(), |row| rows[row])
    }

    fn build(
        data: &Samples,
        weights: Option<&[f64]>,
        rows: usize,
        source: impl Fn(usize) -> usize + Sync,
    ) -> Self {
        let width = data.columns();
        let count = rows.div_ceil(TILE);
        let mut columns = vec![Column::ZERO; count * width];
        Pass::new(count, 16 * TILE * width).fill(&mut columns, width, |indices, block| {
            for (index, tile) in indices.zip(block.chunks_exact_mut(width)) {
                for lane in 0..TILE {
                    let row = &data[source((index * TILE + lane).min(rows - 1))];
                    tile.iter_mut().zip(row).for_each(|(column, &value)| column[lane] = value);
                }
            }
        });
        let skipped = if weights.is_some() { 0 } else { count.saturating_sub(2) };
        let mut tiled_weights = vec![Column::ZERO; count - skipped];
        for row in skipped * TILE..rows {
            tiled_weights[row / TILE - skipped][row % TILE] =
                weights.map_or(1.0, |weights| weights[source(row)]);
        }
        Self { columns, weights: tiled_weights, count, width, rows }
    }

    /// A copy of some of these rows, in the given order.
    pub fn select(&self, rows: &[usize]) -> Self {
        let width = self.width;
        let count = rows.len().div_ceil(TILE);
        let mut columns = vec![Column::ZERO; count * width];
        let mut weights = vec![Column::ZERO; count];
        for place in 0..count * TILE {
            let row = rows[place.min(rows.len() - 1)];
            let tile = &mut columns[place / TILE * width..][..width];
            tile.iter_mut().zip(self.row(row)).for_each(|(column, value)| column[place % TILE] = value);
            if place < rows.len() {
                weights[place / TILE][place % TILE] = self.weights(row / TILE)[row % TILE];
            }
        }
        Self { columns, weights, count, width, rows: rows.len() }
    }

    /// The same rows, scaled in place.
    pub fn scaled(mut self, scaling: &Scaling) -> Self {
        let width = self.width;
        self.pass(8 * width).fill(&mut self.columns, width, |_, block| scaling.apply_to_tiles(block));
        self
    }

    /// The number of tiles.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The number of rows, without the padding.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The columns of one tile.
    #[inline]
    pub fn tile(&self, index: usize) -> &[Column] {
        &self.columns[index * self.width..][..self.width]
    }

    /// Asks for a tile to be brought into the cache, where the work on each tile is too bursty for
    /// the processor to see that coming. The tile need not exist.
    #[inline]
    pub fn prefetch(&self, index: usize) {
        let wanted = if size_of_val(&self.columns[..]) > CACHED_BYTES { PREFETCHED_COLUMNS } else { 0 };
        for column in self.columns.iter().skip(index * self.width).take(self.width.min(wanted)) {
            (0..TILE).step_by(8).for_each(|lane| prefetch_index::prefetch_index(column.as_slice(), lane));
        }
    }

    /// The weights of one tile's rows.
    #[inline]
    pub fn weights(&self, index: usize) -> &Column {
        &self.weights[(index + self.weights.len()).saturating_sub(self.count)]
    }

    /// The sum of the row weights.
    pub fn total_weight(&self) -> f64 {
        (0..self.count).map(|index| self.weights(index).iter().sum::<f64>()).sum()
    }

    /// One row's values.
    pub fn row(&self, row: usize) -> impl Iterator<Item = f64> + '_ {
        self.tile(row / TILE).iter().map(move |column| column[row % TILE])
    }

    /// A pass over the tiles in which each row takes roughly `cost` arithmetic operations.
    pub fn pass(&self, cost: usize) -> Pass {
        Pass::new(self.count(), cost.saturating_mul(TILE))
    }
}

/// Maps each row of `data` to `width` values, a tile at a time, without a tiled copy of the data.
///
/// `worker` is called once per block, and returns the function that turns one tile, which it may
/// overwrite, into `width` columns. `cost` is the rough number of operations per row.
pub fn map_rows<F>(data: &Samples, width: usize, cost: usize, worker: impl Fn() -> F + Sync) -> Matrix
where
    F: FnMut(&mut [Column], &mut [Column]),
{
    let mut values = vec![0.0; data.rows() * width];
    let pass = Pass::new(data.rows().div_ceil(TILE), TILE * (cost + 8 * (data.columns() + width)));
    pass.fill(&mut values, TILE * width, |indices, block| {
        let mut tile = vec![Column::ZERO; data.columns()];
        let mut mapped = vec![Column::ZERO; width];
        let mut map = worker();
        for (index, rows) in indices.zip(block.chunks_mut(TILE * width)) {
            gather(data, index, &mut tile);
            map(&mut tile, &mut mapped);
            scatter(&mapped, rows);
        }
    });
    Matrix::computed(values, width)
}

/// Copies tile number `index` of `data` into `tile`, padding with the last row.
#[inline]
fn gather(data: &Samples, index: usize, tile: &mut [Column]) {
    let width = data.columns();
    let values = &data.values()[index * TILE * width..];
    let rows = TILE.min(values.len() / width);
    for (at, column) in tile.iter_mut().enumerate() {
        for (cell, row) in column.iter_mut().zip(values.chunks_exact(width)) {
            *cell = row[at];
        }
        let last = column[rows - 1];
        column[rows..].fill(last);
    }
}

/// Copies a tile into as many rows as `rows` has room for.
#[inline]
fn scatter(tile: &[Column], rows: &mut [f64]) {
    for (at, column) in tile.iter().enumerate() {
        for (row, &cell) in rows.chunks_exact_mut(tile.len()).zip(column.iter()) {
            row[at] = cell;
        }
    }
}
