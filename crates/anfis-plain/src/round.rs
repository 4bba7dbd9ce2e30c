//! Rounding peaks and points to as few digits as cost no accuracy.

use anfis_core::Scaling;

use crate::draft::Draft;
use crate::recipe::rounding_budget;
use crate::tune::{Measured, Problem};

/// Rounding moves a peak by at most this share of the way to its neighbor, and points by this share of
/// themselves.
const MOST_SHIFT: f64 = 0.15;

/// The draft with round peaks, and with round points and starts in the targets' own units.
pub(crate) fn rounded(problem: Problem, tuned: Measured, target_scaling: &Scaling) -> Draft {
    let budget = rounding_budget(problem.rows.inputs.rows());
    let leeway = |measured: &Measured, parameter: usize| {
        (2.0 * budget / measured.curvature[(parameter, parameter)]).sqrt()
    };
    let mut draft = tuned.draft.clone();
    let mut parameters = draft.first_peak()..;
    for (feature, peaks) in problem.features.iter().zip(&mut draft.peaks) {
        let places: Vec<f64> = peaks.iter().map(|peak| peak.at).collect();
        for (peak, parameter) in peaks.iter_mut().zip(parameters.by_ref()) {
            let gaps = places.iter().map(|place| (place - peak.at).abs()).filter(|&gap| gap > 0.0);
            let room = MOST_SHIFT * gaps.fold(f64::MAX, f64::min);
            // Rows that lie on a peak do not show in its curvature, and move with it all the same.
            let is_on_rows = feature.number().is_some_and(|number| number.is_shared_value(peak.at));
            peak.at =
                roundest(peak.at, leeway(&tuned, parameter).min(if is_on_rows { 1e-3 * room } else { room }));
        }
    }

    let tuned = problem.tune(draft, 3, false);
    let mut draft = tuned.draft.clone();
    let (offsets, units): (Vec<f64>, Vec<f64>) = target_scaling.pairs().unzip();
    let mut starts = draft.starts.clone();
    let mut parameters = starts.len()..;
    for rule in &mut draft.rules {
        for ((points, score), parameter) in
            rule.points.iter_mut().zip(rule.scores.clone()).zip(parameters.by_ref())
        {
            let exact = *points;
            *points = roundest(
                exact * units[score],
                leeway(&tuned, parameter).min(MOST_SHIFT * exact.abs()) * units[score],
            );
            // The start makes up for the mean of the change.
            starts[score] -= (*points / units[score] - exact) * tuned.curvature[(parameter, score)]
                / tuned.curvature[(score, score)];
        }
    }
    for (score, start) in starts.into_iter().enumerate() {
        draft.starts[score] =
            roundest(offsets[score] + start * units[score], leeway(&tuned, score) * units[score]);
    }
    draft
}

/// The number with the fewest digits within `leeway` of `value`.
fn roundest(value: f64, leeway: f64) -> f64 {
    let with_digits = |digits: usize| format!("{value:.digits$e}").parse().unwrap_or(value);
    [0.0]
        .into_iter()
        .chain((0..16).map(with_digits))
        .find(|round: &f64| (round - value).abs() <= leeway)
        .unwrap_or(value)
}

#[test]
fn the_roundest_number_is_the_shortest_within_reach() {
    assert_eq!([0.4, 4.0, 40.0, 400.0].map(|leeway| roundest(287.26, leeway)), [287.0, 290.0, 300.0, 0.0]);
    assert_eq!(roundest(-1_700_000_123.4, 0.5), -1_700_000_123.0);
}
