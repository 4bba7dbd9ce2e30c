//! The lower membership function of an interval type-2 set, which follows from the upper one.

use anfis_core::simd::Real;
use anfis_core::{Result, ensure};

use crate::{Shape, ShapeKind};

/// A shape that never reaches 0 has this lower degree, before the scale, where its upper degree is the lag.
const NEARLY_ZERO: f64 = 0.01;

/// How a type-2 set's lower degree lies beneath its upper degree u.
///
/// For a shape with corners it is `scale · max(0, (u − lag)/(1 − lag))`. For any other it is
/// `scale · u^(ln 0.01 / ln lag)`, with a power of at least 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lower {
    scale: f64,
    lags: [f64; 2],
    powers: [f64; 2],
}

impl Lower {
    /// `scale` is the height of the lower function. It leaves 0 where the upper degree passes a lag: the
    /// first on the left side, and the second on the right. A one-sided shape has only the first.
    pub fn new(scale: f64, lags: [f64; 2]) -> Self {
        Self { scale, lags, powers: lags.map(|lag| (NEARLY_ZERO.ln() / lag.ln()).max(1.0)) }
    }

    /// The lower function of this kind that equals the upper one.
    pub fn certain(kind: ShapeKind) -> Self {
        Self::new(1.0, [if kind.has_corners() { 0.0 } else { NEARLY_ZERO }; 2])
    }

    /// Above 0 and at most 1.
    #[inline]
    pub fn scale(self) -> f64 {
        self.scale
    }

    /// On the left and on the right, from 0 to 1.
    #[inline]
    pub fn lags(self) -> [f64; 2] {
        self.lags
    }

    /// The power on each side, for a shape without corners.
    #[inline]
    pub fn powers(self) -> [f64; 2] {
        self.powers
    }

    pub(crate) fn check(self, kind: ShapeKind) -> Result<()> {
        let Self { scale, lags, .. } = self;
        ensure!(
            scale > 0.0 && scale <= 1.0,
            Inconsistent,
            "the lower scale must be above 0 and at most 1, but is {scale}"
        );
        let is_sound = |lag: &f64| (0.0..1.0).contains(lag) || (*lag == 1.0 && kind.has_corners());
        ensure!(
            lags.iter().all(is_sound),
            Inconsistent,
            "the lower lags of {} must be from 0 to {}1, but are {lags:?}",
            kind.fis_name(),
            if kind.has_corners() { "" } else { "below " }
        );
        Ok(())
    }
}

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
            let steepness = self.on_side(x, lower.lags.map(steepness));
            return (upper.complement() * steepness).complement().at_least(0.0) * lower.scale;
        }
        let power = (self.log_of(x, upper) * self.on_side(x, lower.powers)).exp();
        (power * lower.scale).min(upper)
    }

    /// Its logarithm, which stays finite in tails where the degree underflows.
    pub fn log_lower_degree(&self, x: f64) -> f64 {
        match &self.lower {
            None => self.log_degree(x),
            Some(_) if self.kind.has_corners() => self.lower_degree(x, self.degree(x)).ln(),
            Some(lower) => lower.scale.ln() + self.on_side(x, lower.powers) * self.log_degree(x),
        }
    }

    /// The derivatives of that logarithm: in the logarithm of the upper degree, in the scale, and in both
    /// lags at once. Gaussians do not read `upper`.
    #[inline(always)]
    pub fn lower_log_gradient<R: Real>(&self, x: R, upper: R) -> [R; 3] {
        let zero = x.constant(0.0);
        let Some(lower) = &self.lower else { return [x.constant(1.0), zero, zero] };
        let by_scale = x.constant(lower.scale.recip());
        if self.kind.has_corners() {
            let excess = upper - self.on_side(x, lower.lags);
            let per_excess = x.constant(1e-100).if_below(excess, excess.at_least(1e-100).recip(), zero);
            let by_lag = -upper.complement() * per_excess * self.on_side(x, lower.lags.map(steepness));
            return [upper * per_excess, by_scale, by_lag];
        }
        let power_by_lag =
            |lag: f64| if lag < NEARLY_ZERO { 0.0 } else { -NEARLY_ZERO.ln() / (lag * lag.ln().powi(2)) };
        let by_lag = self.log_of(x, upper) * self.on_side(x, lower.lags.map(power_by_lag));
        [self.on_side(x, lower.powers), by_scale, by_lag]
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
