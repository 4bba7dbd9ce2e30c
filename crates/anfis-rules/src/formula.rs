//! Each shape's formula and derivatives, for one number or a tile of them.

use anfis_core::simd::Real;

use crate::{Shape, ShapeKind};

/// Guards a division whose numerator vanishes with its denominator.
const TINY: f64 = 1e-290;

impl Shape {
    /// The degree, from 0 to 1, to which `x` belongs to the set. For a type-2 set it is the upper one.
    #[inline(always)]
    pub fn degree<R: Real>(&self, x: R) -> R {
        let [a, b, c, d] = self.parameters;
        match self.kind {
            ShapeKind::Gaussian | ShapeKind::TwoSidedGaussian => self.gaussian_exponent(x).exp(),
            ShapeKind::Bell => ((log_squared(x, a, c) * b).exp() + 1.0).recip(),
            ShapeKind::Triangle => Ramp::rising(a, b).height(x).min(Ramp::falling(b, c).height(x)),
            ShapeKind::Trapezoid => Ramp::rising(a, b).height(x).min(Ramp::falling(c, d).height(x)),
            ShapeKind::Sigmoid => sigmoid(x, a, b),
            // As in `log_degree`, since two sigmoids near 1 would cancel.
            ShapeKind::SigmoidDifference => {
                let (first, second) = ((x - b) * a, (x - d) * c);
                let (high, low) = (first.max(second), first.min(second));
                sigmoid(high, 1.0, 0.0) * sigmoid(low, -1.0, 0.0) * (low - high).exp().complement()
            }
            ShapeKind::SigmoidProduct => sigmoid(x, a, b) * sigmoid(x, c, d),
            ShapeKind::S => eased(Ramp::rising(a, b).height(x)),
            ShapeKind::Z => eased(Ramp::falling(a, b).height(x)),
            ShapeKind::LinearS => Ramp::rising(a, b).height(x),
            ShapeKind::LinearZ if a == b => Ramp::rising(a, b).height(x).complement(),
            ShapeKind::LinearZ => Ramp::falling(a, b).height(x),
            ShapeKind::Pi => eased(Ramp::rising(a, b).height(x)) * eased(Ramp::falling(c, d).height(x)),
        }
    }

    /// The logarithm of the degree. It stays finite in tails where the degree underflows, and is −∞
    /// only outside the support.
    pub fn log_degree(&self, x: f64) -> f64 {
        let [a, b, c, d] = self.parameters;
        let log_sigmoid = |u: f64| u.min(0.0) - (-u.abs()).exp().ln_1p();
        let (first, second) = (a * (x - b), c * (x - d));
        match self.kind {
            ShapeKind::Gaussian | ShapeKind::TwoSidedGaussian => self.gaussian_exponent(x).max(-1e300),
            ShapeKind::Bell => log_sigmoid(-b * log_squared(x, a, c)),
            ShapeKind::Sigmoid => log_sigmoid(first),
            ShapeKind::SigmoidProduct => log_sigmoid(first) + log_sigmoid(second),
            // s(u) − s(v) = s(u) s(−v) (1 − exp(v − u))
            ShapeKind::SigmoidDifference => {
                let (high, low) = (first.max(second), first.min(second));
                log_sigmoid(high) + log_sigmoid(-low) + (-(low - high).exp_m1()).ln()
            }
            _ => self.degree(x).ln(),
        }
    }

    /// The derivatives of the degree's logarithm in each parameter, padded with zeros. Gaussians do
    /// not read `degree`. At a corner, and outside the support, the derivatives are 0.
    #[inline(always)]
    pub fn log_gradient<R: Real>(&self, x: R, degree: R) -> [R; 4] {
        let ([a, b, c, d], zero) = (self.parameters, x.constant(0.0));
        let none = [zero; 2];
        let ([first, second], [third, fourth]) = match self.kind {
            ShapeKind::Gaussian => (gaussian_gradient(x - b, a), none),
            ShapeKind::TwoSidedGaussian => {
                (gaussian_gradient((x - b).min(zero), a), gaussian_gradient((x - d).max(zero), c))
            }
            ShapeKind::Bell => {
                let gap = x - c;
                let rest = degree.complement();
                let by_center = rest * (2.0 * b) * gap / (gap * gap + TINY);
                ([rest * (2.0 * b / a), -rest * log_squared(x, a, c)], [by_center, zero])
            }
            ShapeKind::Triangle => {
                let ([left, peak], [also_peak, right]) =
                    (Ramp::rising(a, b).log_gradient(x), Ramp::falling(b, c).log_gradient(x));
                ([left, peak + also_peak], [right, zero])
            }
            ShapeKind::Trapezoid => {
                let (rise, fall) = (Ramp::rising(a, b), Ramp::falling(c, d));
                let rise_is_lower = rise.height(x).if_below(fall.height(x), x.constant(1.0), zero);
                (
                    times(rise.log_gradient(x), rise_is_lower),
                    times(fall.log_gradient(x), rise_is_lower.complement()),
                )
            }
            ShapeKind::Sigmoid => (sigmoid_gradient(x, a, b, degree), none),
            ShapeKind::SigmoidProduct => {
                (sigmoid_gradient(x, a, b, sigmoid(x, a, b)), sigmoid_gradient(x, c, d, sigmoid(x, c, d)))
            }
            ShapeKind::SigmoidDifference => {
                let sign = ((x - b) * a).if_below((x - d) * c, x.constant(-1.0), x.constant(1.0));
                let per_gap = sign * degree / (degree.squared() + TINY);
                let first = sigmoid(x, a, b) * sigmoid(x, -a, b) * per_gap;
                let second = sigmoid(x, c, d) * sigmoid(x, -c, d) * per_gap;
                (times([x - b, x.constant(-a)], first), times([x - d, x.constant(-c)], -second))
            }
            ShapeKind::S => (Ramp::rising(a, b).eased_log_gradient(x), none),
            ShapeKind::Z => (Ramp::falling(a, b).eased_log_gradient(x), none),
            ShapeKind::LinearS => (Ramp::rising(a, b).log_gradient(x), none),
            ShapeKind::LinearZ => (Ramp::falling(a, b).log_gradient(x), none),
            ShapeKind::Pi => {
                (Ramp::rising(a, b).eased_log_gradient(x), Ramp::falling(c, d).eased_log_gradient(x))
            }
        };
        [first, second, third, fourth]
    }

    #[inline(always)]
    pub(crate) fn gaussian_exponent<R: Real>(&self, x: R) -> R {
        let [a, b, c, d] = self.parameters;
        if self.kind == ShapeKind::Gaussian {
            return ((x - b) * a.recip()).squared() * -0.5;
        }
        (((x - b).at_most(0.0) * a.recip()).squared() + ((x - d).at_least(0.0) * c.recip()).squared()) * -0.5
    }
}

#[inline(always)]
fn times<R: Real>([a, b]: [R; 2], factor: R) -> [R; 2] {
    [a * factor, b * factor]
}

#[inline(always)]
fn gaussian_gradient<R: Real>(gap: R, width: f64) -> [R; 2] {
    let per_width = width.recip();
    let by_center = gap * (per_width * per_width);
    [by_center * gap * per_width, by_center]
}

/// `ln(((x − center)/width)²)`, kept finite.
#[inline(always)]
fn log_squared<R: Real>(x: R, width: f64, center: f64) -> R {
    ((x - center) * width.recip()).squared().at_least(f64::MIN_POSITIVE).at_most(f64::MAX).ln()
}

#[inline(always)]
fn sigmoid<R: Real>(x: R, rate: f64, center: f64) -> R {
    (((x - center) * -rate).exp() + 1.0).recip()
}

#[inline(always)]
fn sigmoid_gradient<R: Real>(x: R, rate: f64, center: f64, degree: R) -> [R; 2] {
    times([x - center, x.constant(-rate)], degree.complement())
}

/// Bends a height from 0 to 1 into two parabolas.
#[inline(always)]
fn eased<R: Real>(height: R) -> R {
    height.if_below(
        height.constant(0.5),
        height.squared() * 2.0,
        (height.complement().squared() * 2.0).complement(),
    )
}

/// One side of a shape: a line between 0 and 1 over `left..right`.
#[derive(Clone, Copy)]
struct Ramp {
    left: f64,
    right: f64,
    rises: bool,
}

impl Ramp {
    #[inline(always)]
    fn rising(left: f64, right: f64) -> Self {
        Self { left, right, rises: true }
    }

    #[inline(always)]
    fn falling(left: f64, right: f64) -> Self {
        Self { left, right, rises: false }
    }

    #[inline(always)]
    fn per_length(self) -> f64 {
        (self.right - self.left).max(1e-200).recip()
    }

    /// The top corner is tested for, so it has height 1 exactly, on a vertical side too.
    #[inline(always)]
    fn height<R: Real>(self, x: R) -> R {
        let (from_foot, from_top) =
            if self.rises { (x - self.left, x - self.right) } else { (-(x - self.right), -(x - self.left)) };
        from_top.if_below(x.constant(0.0), (from_foot * self.per_length()).at_least(0.0), x.constant(1.0))
    }

    /// The derivatives of `ln height` in `left` and `right`.
    #[inline(always)]
    fn log_gradient<R: Real>(self, x: R) -> [R; 2] {
        let (height, zero) = (self.height(x), x.constant(0.0));
        let on_slope =
            x.constant(1e-100).if_below(height * height.complement(), x.constant(self.per_length()), zero);
        let by_foot = on_slope * height.complement() / height.at_least(TINY);
        if self.rises { [-by_foot, -on_slope] } else { [on_slope, by_foot] }
    }

    #[inline(always)]
    fn eased_log_gradient<R: Real>(self, x: R) -> [R; 2] {
        let height = self.height(x);
        let upper = height * height.complement() * 4.0 / eased(height).at_least(0.5);
        times(self.log_gradient(x), height.if_below(x.constant(0.5), x.constant(2.0), upper))
    }
}
