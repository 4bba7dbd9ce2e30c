//! The premise parameters as one vector, and moves along it that keep every shape valid.

use anfis_model::Premises;
use anfis_rules::Role;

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

pub(crate) fn count(premises: &Premises) -> usize {
    premises.sets().iter().map(|set| set.shape.parameters().len()).sum()
}

/// For each parameter, its derivative in the [`Coordinates::LogWidths`] coordinate.
pub(crate) fn log_width_factors(premises: &Premises) -> impl Iterator<Item = f64> + '_ {
    let parameters =
        premises.sets().iter().flat_map(|set| set.shape.parameters().iter().zip(set.shape.kind().roles()));
    parameters.map(|(&value, &role)| if role == Role::Width { value } else { 1.0 })
}

/// Adds one step to each parameter.
pub(crate) fn shift(premises: &mut Premises, coordinates: Coordinates, mut steps: impl Iterator<Item = f64>) {
    premises.change_sets(|sets| {
        for set in sets {
            let (kind, values) = (set.shape.kind(), set.shape.parameters_mut());
            for ((value, role), step) in values.iter_mut().zip(kind.roles()).zip(&mut steps) {
                *value = match (role, coordinates) {
                    (Role::Width, Coordinates::LogWidths) => {
                        (value.abs() * step.exp()).clamp(WIDTHS.0, WIDTHS.1)
                    }
                    (Role::Width, Coordinates::Bounded) => (*value + step).abs().clamp(WIDTHS.0, WIDTHS.1),
                    (Role::Exponent, Coordinates::Bounded | Coordinates::LogWidths) => {
                        (*value + step).clamp(BELL_SLOPES.0, BELL_SLOPES.1)
                    }
                    _ => *value + step,
                };
            }
            if kind.has_corners() {
                values.sort_unstable_by(f64::total_cmp);
            }
        }
    });
}
