//! Joining the degrees of a rule's conditions.

use anfis_core::simd::Real;

/// How one rule joins its degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// `a b`.
    Product,
    /// `min(a, b)`.
    Minimum,
    /// `a + b − a b`.
    Probabilistic,
    /// `max(a, b)`.
    Maximum,
}

impl Operator {
    /// The strength before any condition is joined.
    #[inline(always)]
    pub fn identity(self) -> f64 {
        if matches!(self, Self::Product | Self::Minimum) { 1.0 } else { 0.0 }
    }

    /// Joins two degrees.
    #[inline(always)]
    pub fn join<R: Real>(self, a: R, b: R) -> R {
        match self {
            Self::Product => a * b,
            Self::Minimum => a.min(b),
            Self::Probabilistic => a + b - a * b,
            Self::Maximum => a.max(b),
        }
    }

    pub(crate) fn join_logs(self, a: f64, b: f64) -> f64 {
        let (low, high) = (a.min(b), a.max(b));
        match self {
            Self::Product => a + b,
            Self::Minimum => low,
            Self::Probabilistic if low > f64::NEG_INFINITY => high + ((low - high).exp() - low.exp()).ln_1p(),
            Self::Probabilistic | Self::Maximum => high,
        }
    }
}
