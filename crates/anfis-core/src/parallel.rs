//! Blocked passes on rayon's pool.
//!
//! The blocks depend only on the size of the job, and their summaries merge in a fixed tree, so a
//! result has the same bits on any number of threads.

use std::ops::Range;

use rayon::prelude::*;

/// Arithmetic operations in the smallest block worth handing to another thread: about 20 µs.
const BLOCK_COST: usize = 600_000;
/// Bounds the cost of merging, while leaving a large machine enough blocks to balance.
const MAX_BLOCKS: usize = 128;

/// A summary of some rows that can absorb the summary of the rows after them.
pub trait Merge: Send {
    /// Absorbs `other`.
    fn merge(&mut self, other: Self);
}

impl Merge for f64 {
    fn merge(&mut self, other: Self) {
        *self += other;
    }
}

impl Merge for usize {
    fn merge(&mut self, other: Self) {
        *self += other;
    }
}

impl<T: Merge> Merge for Vec<T> {
    fn merge(&mut self, other: Self) {
        self.iter_mut().zip(other).for_each(|(mine, theirs)| mine.merge(theirs));
    }
}

impl<A: Merge, B: Merge> Merge for (A, B) {
    fn merge(&mut self, other: Self) {
        self.0.merge(other.0);
        self.1.merge(other.1);
    }
}

impl<T: Merge> Merge for crate::Result<T> {
    fn merge(&mut self, other: Self) {
        match (self.as_mut(), other) {
            (Ok(mine), Ok(theirs)) => mine.merge(theirs),
            (Ok(_), failure) => *self = failure,
            (Err(_), _) => {}
        }
    }
}

/// One pass over `0..items`, cut into blocks. A small pass is one block on the calling thread.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    items: usize,
    blocks: usize,
}

impl Pass {
    /// Plans a pass in which each item takes roughly `cost` arithmetic operations.
    pub fn new(items: usize, cost: usize) -> Self {
        Self { items, blocks: MAX_BLOCKS }.at_most(items.saturating_mul(cost) / BLOCK_COST).with_blocks_of(1)
    }

    /// Keeps blocks to at least `items` items, for summaries that are costly to set up and merge.
    pub fn with_blocks_of(self, items: usize) -> Self {
        self.at_most(self.items / items.max(1))
    }

    /// A power of two, so that the merge tree is even.
    fn at_most(self, blocks: usize) -> Self {
        Self { blocks: 1 << self.blocks.min(blocks).max(1).ilog2(), ..self }
    }

    fn block(self, index: usize) -> Range<usize> {
        index * self.items / self.blocks..(index + 1) * self.items / self.blocks
    }

    /// Summarizes each block and merges the summaries in order.
    pub fn fold<T: Merge>(self, summarize: impl Fn(Range<usize>) -> T + Sync) -> T {
        self.fold_blocks(0..self.blocks, &summarize)
    }

    fn fold_blocks<T: Merge>(
        self,
        blocks: Range<usize>,
        summarize: &(dyn Fn(Range<usize>) -> T + Sync),
    ) -> T {
        if blocks.len() == 1 {
            return summarize(self.block(blocks.start));
        }
        let middle = blocks.start + blocks.len() / 2;
        let (mut left, right) = rayon::join(
            || self.fold_blocks(blocks.start..middle, summarize),
            || self.fold_blocks(middle..blocks.end, summarize),
        );
        left.merge(right);
        left
    }

    /// Hands each block its items and their part of `out`: `per_item` values each, and what is
    /// left for the last.
    pub fn fill<T: Send>(
        self,
        out: &mut [T],
        per_item: usize,
        write: impl Fn(Range<usize>, &mut [T]) + Sync,
    ) {
        if self.blocks == 1 || out.is_empty() {
            return write(0..self.items, out);
        }
        let step = self.items.div_ceil(self.blocks);
        out.par_chunks_mut(step * per_item)
            .enumerate()
            .for_each(|(index, block)| write(index * step..self.items.min((index + 1) * step), block));
    }

    /// Runs a loop of passes like this one from inside the pool, which saves waking it for each.
    pub fn repeat<T: Send>(self, passes: impl FnOnce() -> T + Send) -> T {
        if self.blocks == 1 { passes() } else { rayon::scope(|_| passes()) }
    }
}

/// Runs two jobs, side by side if they are `large`.
pub fn both(large: bool, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if large {
        rayon::join(first, second);
    } else {
        first();
        second();
    }
}

/// Runs independent, sizeable jobs in parallel and returns their results in order.
pub fn map<I: Sync, T: Send, C: FromIterator<T>>(jobs: &[I], run: impl Fn(&I) -> T + Sync) -> C {
    let run: &(dyn Fn(&I) -> T + Sync) = &run;
    jobs.par_iter().with_max_len(1).map(run).collect::<Vec<_>>().into_iter().collect()
}
