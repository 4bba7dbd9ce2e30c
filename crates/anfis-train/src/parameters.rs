//! The premise parameters as one vector, and moves along it that keep every shape valid.

use anfis_model::Premises;
use anfis_rules::{Lower, Role, Shape};
use faer::{Mat, MatRef};

use crate::limits::Limits;
use crate::linalg::Cholesky;

/// In standard deviations. Narrower sets only memorize rows, and wider ones are flat.
const WIDTHS: (f64, f64) = (1e-4, 1e6);
const BELL_SLOPES: (f64, f64) = (0.1, 100.0);

/// The coordinates in which premises move.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Coordinates {
    /// The parameters themselves, with only corners kept in order, as in MATLAB.
    Free,
    /// The parameters themselves, with widths and slopes kept positive.
    Bounded,
    /// The same, but with the logarithms of widths, so that a step means as much at any width.
    LogWidths,
}

/// A set's parameters with their roles. Those of its shape come first. A type-2 set then has its lower scale
/// and its lag, which have none.
pub(crate) fn of_set(shape: &Shape) -> impl Iterator<Item = (f64, Option<Role>)> + '_ {
    let own = shape.parameters().iter().zip(shape.kind().roles()).map(|(&value, &role)| (value, Some(role)));
    own.chain(shape.lower().into_iter().flat_map(|lower| [(lower.scale(), None), (lower.lags()[0], None)]))
}

fn all(premises: &Premises) -> impl Iterator<Item = (f64, Option<Role>)> + '_ {
    premises.sets().iter().flat_map(|set| of_set(&set.shape))
}

pub(crate) fn count(premises: &Premises) -> usize {
    all(premises).count()
}

impl Coordinates {
    /// Where a parameter lies in these coordinates.
    pub fn of(self, value: f64, role: Option<Role>) -> f64 {
        if self.takes_logarithm(role) { value.abs().ln() } else { value }
    }

    fn takes_logarithm(self, role: Option<Role>) -> bool {
        self == Self::LogWidths && role == Some(Role::Width)
    }

    fn moved(self, value: f64, role: Role, step: f64) -> f64 {
        match (role, self) {
            (Role::Width, Self::LogWidths) => (value.abs() * step.exp()).clamp(WIDTHS.0, WIDTHS.1),
            (Role::Width, Self::Bounded) => (value + step).abs().clamp(WIDTHS.0, WIDTHS.1),
            (Role::Exponent, Self::Bounded | Self::LogWidths) => {
                (value + step).clamp(BELL_SLOPES.0, BELL_SLOPES.1)
            }
            _ => value + step,
        }
    }
}

/// Where the sets can move.
#[derive(Clone)]
pub(crate) struct Space {
    pub coordinates: Coordinates,
    /// For each parameter, the coordinate that moves it, unless it is held. Several may share one.
    pub owners: Vec<Option<usize>>,
    /// The number of coordinates.
    pub size: usize,
    pub limits: Limits,
}

impl Space {
    /// Each coordinate with a parameter of its own, and the derivative of that parameter in it.
    fn factors<'a>(&'a self, premises: &'a Premises) -> impl Iterator<Item = Option<(usize, f64)>> + 'a {
        let factor = |(value, role)| if self.coordinates.takes_logarithm(role) { value } else { 1.0 };
        self.owners.iter().zip(all(premises).map(factor)).map(|(owner, factor)| Some(((*owner)?, factor)))
    }

    /// The gradient in the coordinates, from that in the parameters.
    pub fn gradient(&self, premises: &Premises, by_parameter: &[f64]) -> Vec<f64> {
        let mut gradient = vec![0.0; self.size];
        for (factor, slope) in self.factors(premises).zip(by_parameter) {
            if let Some((owner, factor)) = factor {
                gradient[owner] += factor * slope;
            }
        }
        gradient
    }

    /// Likewise the Hessian, from its lower triangle.
    pub fn hessian(&self, premises: &Premises, by_parameter: MatRef<f64>) -> Mat<f64> {
        let moving: Vec<_> =
            self.factors(premises).enumerate().filter_map(|(at, it)| Some((at, it?))).collect();
        let mut hessian = Mat::zeros(self.size, self.size);
        for &(a, (column, factor)) in &moving {
            for &(b, (row, other)) in &moving {
                hessian[(row, column)] += by_parameter[(a.max(b), a.min(b))] * (factor * other);
            }
        }
        hessian
    }

    /// The step within the limits that is nearest to one that is wanted, as [`Limits::step`] finds it.
    pub fn limited(&self, premises: &Premises, wanted: Vec<f64>, curvature: Option<&Cholesky>) -> Vec<f64> {
        let mut position = vec![0.0; self.size];
        for (owner, (value, role)) in self.owners.iter().zip(all(premises)) {
            if let &Some(owner) = owner {
                position[owner] = self.coordinates.of(value, role);
            }
        }
        self.limits.step(&position, wanted, curvature)
    }

    /// Takes a step that is within the limits.
    pub fn shift(&self, premises: &mut Premises, step: &[f64]) {
        let mut steps = self.owners.iter().map(|owner| owner.map(|owner| step[owner]));
        premises.change_sets(|sets| {
            for set in sets {
                let (kind, values) = (set.shape.kind(), set.shape.parameters_mut());
                let mut has_moved = false;
                for ((value, &role), step) in values.iter_mut().zip(kind.roles()).zip(&mut steps) {
                    *value = step.map_or(*value, |step| self.coordinates.moved(*value, role, step));
                    has_moved |= step.is_some();
                }
                if has_moved && kind.has_corners() {
                    values.sort_unstable_by(f64::total_cmp);
                }
                if let Some(lower) = set.shape.lower() {
                    let [by_scale, by_lag] = [(); 2].map(|()| steps.next().flatten().unwrap_or(0.0));
                    let lags = lower.lags().map(|lag| (lag + by_lag).clamp(0.0, lag.max(0.99)));
                    set.shape = set.shape.with_lower(Lower::new((lower.scale() + by_scale).min(1.0), lags));
                }
            }
        });
    }
}
