//! The lower degree of a type-2 set, and its derivatives.

use anfis_core::simd::Real;

use crate::lower::NEARLY_ZERO;
use crate::{Shape, ShapeKind};

impl Shape {
    /// Where the left lag gives way to the right one.
    pub fn turning_point(&self) -> f64 {
        use ShapeKind::{LinearS, LinearZ, S, Sigmoid, Z};
        if matches!(self.kind, Sigmoid | S | Z | LinearS | LinearZ) { f64::INFINITY } else { self.center() }
    }

    /// The lower degree at `x`, given the upper [`degree`](Self::degree) there. For a type-1 set they are
    /// equal.
    #[inline(always)]
    pub fn lower_degree<R: Real>(&self, x: R, upper: R) -> R {
        let Some(lower) = &self.lower else { return upper };
        if self.kind.has_corners() {
            let steepness = self.on_side(x, lower.lags().map(steepness));
            return (upper.complement() * steepness).complement().at_least(0.0) * lower.scale();
        }
        let power = (self.log_of(x, upper) * self.on_side(x, lower.powers())).exp();
        (power * lower.scale()).min(upper)
    }

    /// Its logarithm, which stays finite in tails where the degree underflows.
    pub fn log_lower_degree(&self, x: f64) -> f64 {
        match &self.lower {
            None => self.log_degree(x),
            Some(_) if self.kind.has_corners() => self.lower_degree(x, self.degree(x)).ln(),
            Some(lower) => lower.scale().ln() + self.on_side(x, lower.powers()) * self.log_degree(x),
        }
    }

    /// The derivatives of that logarithm: in the logarithm of the upper degree, in the scale, and in both
    /// lags at once. Gaussians do not read `upper`.
    #[inline(always)]
    pub fn lower_log_gradient<R: Real>(&self, x: R, upper: R) -> [R; 3] {
        let zero = x.constant(0.0);
        let Some(lower) = &self.lower else { return [x.constant(1.0), zero, zero] };
        let by_scale = x.constant(lower.scale().recip());
        if self.kind.has_corners() {
            let excess = upper - self.on_side(x, lower.lags());
            let per_excess = x.constant(1e-100).if_below(excess, excess.at_least(1e-100).recip(), zero);
            let by_lag = -upper.complement() * per_excess * self.on_side(x, lower.lags().map(steepness));
            return [upper * per_excess, by_scale, by_lag];
        }
        let power_by_lag =
            |lag: f64| if lag < NEARLY_ZERO { 0.0 } else { -NEARLY_ZERO.ln() / (lag * lag.ln().powi(2)) };
        let by_lag = self.log_of(x, upper) * self.on_side(x, lower.lags().map(power_by_lag));
        [self.on_side(x, lower.powers()), by_scale, by_lag]
    }

    #[inline(always)]
    fn on_side<R: Real>(&self, x: R, [left, right]: [f64; 2]) -> R {
        if left == right {
            return x.constant(left);
        }
        x.if_below(x.constant(self.turning_point()), x.constant(left), x.constant(right))
    }

    #[inline(always)]
    fn log_of<R: Real>(&self, x: R, degree: R) -> R {
        match self.kind {
            ShapeKind::Gaussian | ShapeKind::TwoSidedGaussian => self.gaussian_exponent(x),
            _ => degree.ln(),
        }
    }
}

#[inline(always)]
fn steepness(lag: f64) -> f64 {
    (1.0 - lag).max(1e-100).recip()
}
