//! Arithmetic shared by one number and a tile of them, so that a formula is written once.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

/// How a [`Real`] lies in memory: a number, or a column of them.
pub trait Stored: Copy {
    /// Zero in every lane.
    const ZEROS: Self;
    /// Each lane's number.
    fn lanes(&self) -> &[f64];
    /// The same, to change.
    fn lanes_mut(&mut self) -> &mut [f64];
}

impl Stored for f64 {
    const ZEROS: Self = 0.0;

    fn lanes(&self) -> &[f64] {
        std::slice::from_ref(self)
    }

    fn lanes_mut(&mut self) -> &mut [f64] {
        std::slice::from_mut(self)
    }
}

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
    /// Its form in memory.
    type Stored: Stored;

    /// What lies in memory, in the same form as `self`.
    fn fetch(self, stored: &Self::Stored) -> Self;
    /// Its form in memory.
    fn stored(self) -> Self::Stored;
    /// The lowest of its lanes.
    fn lowest(self) -> f64;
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
    type Stored = Self;

    as_f64!(min(other), max(other), abs(), sqrt(), exp(), ln());

    #[inline(always)]
    fn fetch(self, stored: &Self) -> Self {
        *stored
    }

    #[inline(always)]
    fn stored(self) -> Self {
        self
    }

    #[inline(always)]
    fn lowest(self) -> f64 {
        self
    }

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
