//! Scratch for Mamdani and type-2 systems, for a tile of rows or for one row.

use std::cell::RefCell;

use anfis_core::simd::Stored;

/// The places of the two sides of an interval. A type-1 system has only the upper.
pub const LOWER: usize = 0;
/// See [`LOWER`].
pub const UPPER: usize = 1;

/// Scratch, by side.
#[derive(Clone, Debug)]
pub struct Working<T> {
    /// Each set's degree. Fused Gaussians leave these as they were.
    pub degrees: [Vec<T>; 2],
    /// Each rule's strength.
    pub strengths: [Vec<T>; 2],
    /// For one output, the weight of each of its terms or points.
    pub weights: [Vec<T>; 2],
    /// The value of each of those.
    pub values: Vec<T>,
}

impl<T: Stored> Working<T> {
    /// Scratch that grows as it is used.
    pub const fn new() -> Self {
        Self {
            degrees: [Vec::new(), Vec::new()],
            strengths: [Vec::new(), Vec::new()],
            weights: [Vec::new(), Vec::new()],
            values: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn make_room(&mut self, sets: usize, rules: usize, values: usize) {
        if (self.degrees[UPPER].len(), self.strengths[UPPER].len(), self.values.len())
            == (sets, rules, values)
        {
            return;
        }
        for side in [LOWER, UPPER] {
            self.degrees[side].resize(sets, T::ZEROS);
            self.strengths[side].resize(rules, T::ZEROS);
            self.weights[side].resize(values, T::ZEROS);
        }
        self.values.resize(values, T::ZEROS);
    }
}

impl<T: Stored> Default for Working<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// Lends the scratch that this thread keeps for lone rows.
#[inline]
pub(crate) fn for_one_row<T>(job: impl FnOnce(&mut Working<f64>) -> T) -> T {
    thread_local!(static WORKING: RefCell<Working<f64>> = const { RefCell::new(Working::new()) });
    WORKING.with_borrow_mut(job)
}
