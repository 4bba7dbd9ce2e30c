//! The shape of a fuzzy set: a kind, and its parameters.

use anfis_core::{Result, ensure};

use crate::Role::{Exponent, Position, Rate, Width};
use crate::{Lower, ShapeKind};

/// A membership function. A [`RuleBase`](crate::RuleBase) checks the shapes it is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub(crate) kind: ShapeKind,
    pub(crate) parameters: [f64; 4],
    pub(crate) lower: Option<Lower>,
}

impl Shape {
    /// Any shape, from its parameters. A side of parabolas whose ends are reversed is a step at their mean.
    ///
    /// # Errors
    /// If their count is wrong, one is not finite, a width is zero, or corners are out of order.
    pub fn new(kind: ShapeKind, parameters: &[f64]) -> Result<Self> {
        let expected = kind.roles().len();
        ensure!(
            parameters.len() == expected,
            Inconsistent,
            "{} takes {expected} parameters, not {}",
            kind.fis_name(),
            parameters.len()
        );
        let mut shape = Self::of(kind, parameters);
        if matches!(kind, ShapeKind::S | ShapeKind::Z | ShapeKind::Pi) {
            for side in shape.parameters.as_chunks_mut().0 {
                if let [first, second] = *side
                    && first > second
                {
                    *side = [first.midpoint(second); 2];
                }
            }
        }
        shape.check().map(|()| shape)
    }

    pub(crate) fn of(kind: ShapeKind, given: &[f64]) -> Self {
        let mut parameters = [0.0; 4];
        parameters[..given.len()].copy_from_slice(given);
        Self { kind, parameters, lower: None }
    }

    /// `exp(−(x − center)² / 2 width²)`.
    pub fn gaussian(width: f64, center: f64) -> Self {
        Self::of(ShapeKind::Gaussian, &[width, center])
    }

    /// `1/(1 + |(x − center)/width|^(2 slope))`.
    pub fn bell(width: f64, slope: f64, center: f64) -> Self {
        Self::of(ShapeKind::Bell, &[width, slope, center])
    }

    /// 0 at `left`, 1 at `peak`, 0 at `right`.
    pub fn triangle(left: f64, peak: f64, right: f64) -> Self {
        Self::of(ShapeKind::Triangle, &[left, peak, right])
    }

    /// 0 at `left`, 1 from `top_left` to `top_right`, 0 at `right`.
    pub fn trapezoid(left: f64, top_left: f64, top_right: f64, right: f64) -> Self {
        Self::of(ShapeKind::Trapezoid, &[left, top_left, top_right, right])
    }

    /// The interval type-2 set with this upper function, or without a lower one the type-1 set.
    pub fn with_lower(self, lower: impl Into<Option<Lower>>) -> Self {
        Self { lower: lower.into(), ..self }
    }

    /// How the lower function lies, if this is a type-2 set.
    #[inline]
    pub fn lower(&self) -> Option<Lower> {
        self.lower
    }

    /// The family.
    #[inline]
    pub fn kind(&self) -> ShapeKind {
        self.kind
    }

    /// The parameters, in the order that [`ShapeKind`] gives.
    #[inline]
    pub fn parameters(&self) -> &[f64] {
        &self.parameters[..self.kind.roles().len()]
    }

    /// The parameters, for a trainer to move.
    #[inline]
    pub fn parameters_mut(&mut self) -> &mut [f64] {
        &mut self.parameters[..self.kind.roles().len()]
    }

    /// Checks the parameters, and any lower function.
    ///
    /// # Errors
    /// As [`new`](Self::new), and if a lower scale or lag is out of range.
    pub fn check(&self) -> Result<()> {
        let (name, values) = (self.kind.fis_name(), self.parameters());
        ensure!(
            values.iter().all(|value| value.abs() <= 1e150),
            Inconsistent,
            "{name} {values:?} has a parameter that is not finite, or past 1e150"
        );
        let zero_width =
            values.iter().zip(self.kind.roles()).any(|(value, &role)| role == Width && value.abs() < 1e-150);
        ensure!(!zero_width, Inconsistent, "{name} {values:?} has a width of zero");
        // The two sides of a trapezoid may overlap, which only lowers its top.
        let ordered = if values.len() == 4 {
            values[..2].is_sorted() && values[2..].is_sorted()
        } else {
            values.is_sorted()
        };
        ensure!(
            ordered || !self.kind.has_corners(),
            Inconsistent,
            "{name} {values:?} has its corners out of order"
        );
        self.lower.map_or(Ok(()), |lower| lower.check(self.kind))
    }

    /// The same set on the axis `(x − offset) / unit`, for a positive unit.
    pub fn rescaled(mut self, offset: f64, unit: f64) -> Self {
        for (value, role) in self.parameters.iter_mut().zip(self.kind.roles()) {
            *value = match role {
                Position => (*value - offset) / unit,
                Width => *value / unit,
                Rate => *value * unit,
                Exponent => *value,
            };
        }
        self
    }

    /// A typical member: the middle of the top, or where a one-sided shape is close to 1.
    pub fn center(&self) -> f64 {
        let [a, b, c, d] = self.parameters;
        match self.kind {
            ShapeKind::Gaussian | ShapeKind::Triangle | ShapeKind::S | ShapeKind::LinearS => b,
            ShapeKind::Bell => c,
            ShapeKind::Z | ShapeKind::LinearZ => a,
            ShapeKind::Trapezoid | ShapeKind::Pi => b.midpoint(c),
            ShapeKind::TwoSidedGaussian | ShapeKind::SigmoidDifference | ShapeKind::SigmoidProduct => {
                b.midpoint(d)
            }
            ShapeKind::Sigmoid if a.abs() < 1e-100 => b,
            ShapeKind::Sigmoid => b + 4.0 / a,
        }
    }

    /// The interval outside which the degree is 0. Either end may be infinite.
    pub fn support(&self) -> (f64, f64) {
        let first = self.parameters[0];
        let last = self.parameters[self.kind.roles().len() - 1];
        match self.kind {
            ShapeKind::Triangle | ShapeKind::Trapezoid | ShapeKind::Pi => (first, last),
            ShapeKind::S | ShapeKind::LinearS => (first, f64::INFINITY),
            ShapeKind::Z | ShapeKind::LinearZ => (f64::NEG_INFINITY, last),
            _ => (f64::NEG_INFINITY, f64::INFINITY),
        }
    }

    /// How far `x` lies outside the [`support`](Self::support).
    pub fn distance_from_support(&self, x: f64) -> f64 {
        let (low, high) = self.support();
        (low - x).max(x - high).max(0.0)
    }
}
