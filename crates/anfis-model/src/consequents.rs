//! The "then" parts, as one block of coefficients.

use anfis_core::simd::{Column, Lanes, Real, Simd};

/// For each output and then each rule: a slope per input if first order, then the constant.
#[derive(Clone, Debug, PartialEq)]
pub struct Consequents {
    /// The coefficients.
    pub values: Vec<f64>,
    /// The number of outputs.
    pub outputs: usize,
    /// The number of rules, or in a network that goes by terms, of terms.
    pub rules: usize,
    /// The number of slopes in one consequent: that of the inputs, or 0.
    pub slopes: usize,
}

impl Consequents {
    /// The number of coefficients of one output.
    #[inline]
    pub fn per_output(&self) -> usize {
        self.rules * (self.slopes + 1)
    }

    /// The coefficients of one rule for one output.
    #[inline]
    pub fn of(&self, output: usize, rule: usize) -> &[f64] {
        &self.values[(output * self.rules + rule) * (self.slopes + 1)..][..=self.slopes]
    }

    /// What one rule proposes for one output, on a tile or on a row. `like` only gives the type.
    #[inline(always)]
    pub fn value<R: Real>(&self, like: R, output: usize, rule: usize, inputs: &[R::Stored]) -> R {
        let (slopes, constant) = self.of(output, rule).split_at(self.slopes);
        let mut value = like.constant(constant[0]);
        for (&slope, input) in slopes.iter().zip(inputs) {
            value = like.fetch(input).times_plus(like.constant(slope), value);
        }
        value
    }

    /// The same on a tile.
    #[inline(always)]
    pub fn on_tile<S: Simd>(&self, simd: S, output: usize, rule: usize, tile: &[Column]) -> Lanes<S> {
        self.value(Lanes::splat(simd, 0.0), output, rule, tile)
    }

    /// The same on a row.
    #[inline]
    pub fn on_row(&self, output: usize, rule: usize, row: &[f64]) -> f64 {
        self.value(0.0, output, rule, row)
    }
}
