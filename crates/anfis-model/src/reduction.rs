//! Type reduction: the least and the greatest weighted mean of some values, where each weight may be
//! anywhere from a lower to an upper bound.
//!
//! The least mean takes the upper weight of each value below it, and the lower weight of the others. Karnik
//! and Mendel (2001) find it by repeating that choice at the latest mean. That needs no sorting, so lanes can
//! be rows.

use anfis_core::simd::Real;

use crate::working::{LOWER, UPPER};

/// A value this near to the mean, relatively, counts as past it. Otherwise one value with nearly all the
/// weight could lie a rounding error before the mean, and hold it there.
const NEAR: f64 = 1e-13;
const TINY: f64 = 1e-300;

/// One end of the interval.
#[derive(Clone, Copy, Debug)]
pub struct End<R> {
    /// The weighted mean.
    pub mean: R,
    total: R,
    /// Values that times the sign are below this have their upper weight.
    switch: R,
    /// 1 for the left end, and −1 for the right.
    sign: f64,
}

impl<R: Real> End<R> {
    /// A plain weighted mean, in which every value has its upper weight.
    #[inline(always)]
    pub fn certain(mean: R, total: R) -> Self {
        Self { mean, total, switch: mean.constant(f64::MAX), sign: 1.0 }
    }

    /// The sum of its weights.
    #[inline(always)]
    pub fn total(&self) -> R {
        self.total
    }

    /// The factors that turn a value's lower and upper weight into its share of this mean. One of them is 0.
    #[inline(always)]
    pub fn factors(&self, value: R) -> [R; 2] {
        let (zero, per_total) = (value.constant(0.0), self.total.at_least(TINY).recip());
        let signed = value * self.sign;
        [signed.if_below(self.switch, zero, per_total), signed.if_below(self.switch, per_total, zero)]
    }
}

/// The middle of the interval, which is the output.
#[inline(always)]
pub fn middle_of<R: Real>([left, right]: &[End<R>; 2]) -> R {
    (left.mean + right.mean) * 0.5
}

/// A value's share in that middle, given its lower and upper weight.
#[inline(always)]
pub fn share_of<R: Real>([left, right]: &[End<R>; 2], value: R, weights: [R; 2]) -> R {
    let (left, right) = (left.factors(value), right.factors(value));
    ((left[LOWER] + right[LOWER]) * weights[LOWER] + (left[UPPER] + right[UPPER]) * weights[UPPER]) * 0.5
}

/// The mean with the upper weights, or `otherwise` where they are all 0.
#[inline(always)]
pub fn upper_mean<R: Real>(values: &[R::Stored], weights: &[R::Stored], otherwise: R) -> End<R> {
    let zero = otherwise.constant(0.0);
    let (mut total, mut moment) = (zero, zero);
    for (value, weight) in values.iter().zip(weights) {
        let weight = zero.fetch(weight);
        total += weight;
        moment = weight.times_plus(zero.fetch(value), moment);
    }
    End::certain(total.if_below(zero.constant(TINY), otherwise, moment / total.at_least(TINY)), total)
}

/// The left and the right end. `start` is the [`upper_mean`].
#[inline(always)]
pub fn reduce<R: Real>(values: &[R::Stored], weights: [&[R::Stored]; 2], start: End<R>) -> [End<R>; 2] {
    [end::<R, true>(values, weights, start), end::<R, false>(values, weights, start)]
}

#[inline(always)]
fn end<R: Real, const IS_LEFT: bool>(
    values: &[R::Stored],
    weights: [&[R::Stored]; 2],
    start: End<R>,
) -> End<R> {
    let sign = if IS_LEFT { 1.0 } else { -1.0 };
    let zero = start.mean.constant(0.0);
    let mut best = End { sign, ..start };
    // Each round that gains moves the switch past another value.
    for _ in 0..=values.len() {
        let switch = best.mean * sign - best.mean.abs() * NEAR;
        let bound = switch * sign;
        let (mut total, mut moment) = (zero, zero);
        for ((value, lower), upper) in values.iter().zip(weights[LOWER]).zip(weights[UPPER]) {
            let (value, lower, upper) = (zero.fetch(value), zero.fetch(lower), zero.fetch(upper));
            let weight = if IS_LEFT {
                value.if_below(bound, upper, lower)
            } else {
                bound.if_below(value, upper, lower)
            };
            total += weight;
            moment = weight.times_plus(value, moment);
        }
        let mean = total.if_below(zero.constant(TINY), best.mean, moment / total.at_least(TINY));
        let excess = mean * sign - switch;
        if excess.lowest() >= 0.0 {
            break;
        }
        best.mean = excess.if_below(zero, mean, best.mean);
        best.total = excess.if_below(zero, total, best.total);
        best.switch = excess.if_below(zero, switch, best.switch);
    }
    best
}
