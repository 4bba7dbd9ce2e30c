//! [`Real`] for lanes, with `exp` and `ln` by range reduction and a series.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use fearless_simd::{Simd, f64x8, prelude::*, u64x8};

use super::lanes::{Column, Lanes, each};
use super::{Real, Stored};

/// The range in which `eˣ` is a normal number.
const MIN_EXPONENT: f64 = -708.0;
const MAX_EXPONENT: f64 = 709.0;

const MANTISSA_BITS: u32 = 52;
const EXPONENT_BIAS: u64 = 1023;
/// Adding this rounds to a whole number k and leaves the biased k in the lowest bits.
const ROUNDER: f64 = ((3u64 << (MANTISSA_BITS - 1)) + EXPONENT_BIAS) as f64;
/// ln 2 in two parts. The first has so few bits that k times it is exact.
const LN_2_HIGH: f64 = f64::from_bits(LN_2.to_bits() & !0xf_ffff);
const LN_2_LOW: f64 = (LN_2 - LN_2_HIGH) + 2.319_046_813_846_299_6e-17;

/// `1/1!` to `1/12!`. The next term is below 2e-16 for |r| ≤ ln 2 / 2.
const EXP_SERIES: [f64; 12] = {
    let mut terms = [1.0; 12];
    let mut at = 1;
    while at < terms.len() {
        terms[at] = terms[at - 1] / (at + 1) as f64;
        at += 1;
    }
    terms
};

/// `2/1, 2/3, … 2/19`, the series of `2 artanh(s) / s` in s². The next term is below 5e-17.
const LN_SERIES: [f64; 10] = {
    let mut terms = [0.0; 10];
    let mut at = 0;
    while at < terms.len() {
        terms[at] = 2.0 / (2 * at + 1) as f64;
        at += 1;
    }
    terms
};

/// Forwards to the method of the same name on each register.
macro_rules! per_register {
    ($($method:ident($($other:ident)?)),*) => {$(
        #[inline(always)]
        fn $method(self $(, $other: Self)?) -> Self {
            Self(each!(part => self.0[part].$method($($other.0[part])?)))
        }
    )*};
}

impl Stored for Column {
    const ZEROS: Self = Self::ZERO;

    fn lanes(&self) -> &[f64] {
        &self.0
    }

    fn lanes_mut(&mut self) -> &mut [f64] {
        &mut self.0
    }
}

impl<S: Simd> Real for Lanes<S> {
    type Stored = Column;

    per_register!(min(other), max(other), abs(), sqrt());

    #[inline(always)]
    fn fetch(self, stored: &Column) -> Self {
        stored.load(self.simd())
    }

    #[inline(always)]
    fn stored(self) -> Column {
        self.store()
    }

    #[inline(always)]
    fn lowest(self) -> f64 {
        self.smallest()
    }

    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self::splat(self.0[0].simd, value)
    }

    #[inline(always)]
    fn times_plus(self, factor: Self, term: Self) -> Self {
        Self(each!(part => self.0[part].mul_add(factor.0[part], term.0[part])))
    }

    #[inline(always)]
    fn exp(self) -> Self {
        let exact = self.at_most(MAX_EXPONENT).exp_floored(MIN_EXPONENT);
        self.if_below(self.constant(MIN_EXPONENT), self.constant(0.0), exact)
    }

    #[inline(always)]
    fn ln(self) -> Self {
        ln(self)
    }

    #[inline(always)]
    fn if_below(self, bound: Self, then: Self, otherwise: Self) -> Self {
        Self(each!(part => self.0[part].simd_lt(bound.0[part]).select(then.0[part], otherwise.0[part])))
    }
}

#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: Lanes<S>, coefficients: &[f64; N]) -> Lanes<S> {
    let mut value = x.constant(coefficients[N - 1]);
    for &coefficient in coefficients[..N - 1].iter().rev() {
        value = value.times_plus(x, x.constant(coefficient));
    }
    value
}

impl<S: Simd> Lanes<S> {
    /// `2ᵏ` and k, for the whole number k that is nearest to `x / ln 2`.
    #[inline(always)]
    fn octave(self) -> (Self, Self) {
        let rounded = self.times_plus(self.constant(LOG2_E), self.constant(ROUNDER));
        (
            Self(each!(part => (rounded.0[part].bitcast::<u64x8<S>>() << MANTISSA_BITS).bitcast())),
            rounded - ROUNDER,
        )
    }

    /// Writes x as `k ln 2 + r`, and returns `2ᵏ`, `r` and `(eʳ − 1) / r`.
    #[inline(always)]
    fn reduce(self) -> (Self, Self, Self) {
        let (two_to_k, k) = self.octave();
        let r = k.times_plus(k.constant(-LN_2_LOW), k.times_plus(k.constant(-LN_2_HIGH), self));
        (two_to_k, r, polynomial(r, &EXP_SERIES))
    }

    /// `exp(max(x, floor))`, for x up to 709 and a floor of −708 or more. It is cheaper than
    /// [`Real::exp`], and a high floor keeps later products away from slow subnormal numbers.
    #[inline(always)]
    pub fn exp_floored(self, floor: f64) -> Self {
        let (two_to_k, r, series) = self.at_least(floor).reduce();
        series.times_plus(r, r.constant(1.0)) * two_to_k
    }

    /// [`exp_floored`](Self::exp_floored) to a relative error below 1e-4, at a third of the cost.
    #[inline(always)]
    pub fn exp_roughly(self, floor: f64) -> Self {
        let x = self.at_least(floor);
        let (two_to_k, k) = x.octave();
        let r = k.times_plus(k.constant(-LN_2), x);
        polynomial(r, &[1.0, 1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0]) * two_to_k
    }

    /// `eˣ − 1` for x up to 709, accurate near 0.
    #[inline(always)]
    pub fn exp_m1(self) -> Self {
        let (two_to_k, r, series) = self.at_least(-50.0).reduce();
        (series * r).times_plus(two_to_k, two_to_k - 1.0)
    }
}

/// Turns logarithms into shares that add up to 1 in each lane, however low they all are, and
/// returns the highest logarithm and the sum of the exponentials relative to it.
///
/// No share is below 1e-26, which keeps products of shares away from slow subnormal numbers.
#[inline(always)]
pub fn softmax<S: Simd>(simd: S, logs: &mut [Column]) -> (Lanes<S>, Lanes<S>) {
    let mut highest = Lanes::splat(simd, f64::MIN);
    for log in logs.iter() {
        highest = highest.max(log.load(simd));
    }
    let mut total = Lanes::splat(simd, 0.0);
    for log in logs.iter_mut() {
        let relative = (log.load(simd) - highest).exp_floored(-60.0);
        total += relative;
        *log = relative.store();
    }
    let per_total = total.recip();
    for share in logs {
        *share = (share.load(simd) * per_total).store();
    }
    (highest, total)
}

/// Writes x as `2ᵏ m` with m in [√½, √2), so that `ln m = 2 artanh((m − 1)/(m + 1))` converges fast.
#[inline(always)]
fn ln<S: Simd>(x: Lanes<S>) -> Lanes<S> {
    let x = x.at_least(f64::MIN_POSITIVE);
    let parts = each!(part => split_exponent(x.0[part]));
    let (k, m) = (Lanes(each!(part => parts[part].0)), Lanes(each!(part => parts[part].1)));
    let s = (m - 1.0) / (m + 1.0);
    k.times_plus(k.constant(LN_2), s * polynomial(s * s, &LN_SERIES))
}

#[inline(always)]
fn split_exponent<S: Simd>(x: f64x8<S>) -> (f64x8<S>, f64x8<S>) {
    let lowest = FRAC_1_SQRT_2.to_bits();
    let shifted = x.bitcast::<u64x8<S>>() + (1f64.to_bits() - lowest);
    let biased = (shifted >> MANTISSA_BITS) + (ROUNDER.to_bits() - EXPONENT_BIAS);
    let mantissa = (shifted & ((1u64 << MANTISSA_BITS) - 1)) + lowest;
    (biased.bitcast::<f64x8<S>>() - ROUNDER, mantissa.bitcast())
}
