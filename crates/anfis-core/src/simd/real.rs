//! Arithmetic shared by one number and a tile of them, so that a formula is written once.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

/// A number, or one number per lane.
pub trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + Add<f64, Output = Self>
    + Sub<f64, Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
{
    /// `value`, in the same form as `self`.
    fn constant(self, value: f64) -> Self;
    /// `self · factor + term`, fused where that is faster.
    fn times_plus(self, factor: Self, term: Self) -> Self;
    /// The smaller of the two.
    fn min(self, other: Self) -> Self;
    /// The larger of the two.
    fn max(self, other: Self) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// `eˣ`, within 3 units in the last place. Lanes give 0 below −708 and saturate above 709.
    fn exp(self) -> Self;
    /// The natural logarithm of a positive number. Lanes raise smaller ones to `f64::MIN_POSITIVE`.
    fn ln(self) -> Self;
    /// `then` where `self < bound`, and `otherwise` elsewhere.
    fn if_below(self, bound: Self, then: Self, otherwise: Self) -> Self;

    /// `1 / self`.
    #[inline(always)]
    fn recip(self) -> Self {
        self.constant(1.0) / self
    }

    /// `1 − self`.
    #[inline(always)]
    fn complement(self) -> Self {
        self.constant(1.0) - self
    }

    /// `self²`.
    #[inline(always)]
    fn squared(self) -> Self {
        self * self
    }

    /// `self`, raised to `floor` where it is lower.
    #[inline(always)]
    fn at_least(self, floor: f64) -> Self {
        self.max(self.constant(floor))
    }

    /// `self`, lowered to `ceiling` where it is higher.
    #[inline(always)]
    fn at_most(self, ceiling: f64) -> Self {
        self.min(self.constant(ceiling))
    }

    /// A whole power, by repeated squaring.
    #[inline(always)]
    fn power(self, mut exponent: u32) -> Self {
        let mut result = self.constant(1.0);
        let mut base = self;
        while exponent > 0 {
            if exponent & 1 == 1 {
                result = result * base;
            }
            base = base * base;
            exponent >>= 1;
        }
        result
    }
}

/// Forwards to `f64`'s own method of the same name.
macro_rules! as_f64 {
    ($($method:ident($($other:ident)?)),*) => {$(
        #[inline(always)]
        fn $method(self $(, $other: Self)?) -> Self {
            f64::$method(self $(, $other)?)
        }
    )*};
}

impl Real for f64 {
    as_f64!(min(other), max(other), abs(), sqrt(), exp(), ln());

    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn times_plus(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }

    #[inline(always)]
    fn if_below(self, bound: Self, then: Self, otherwise: Self) -> Self {
        if self < bound { then } else { otherwise }
    }
}
