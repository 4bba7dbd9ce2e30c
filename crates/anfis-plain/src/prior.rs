//! What is believed before the rows are seen: points are small, the more so on a steep ramp, and peaks stay
//! near where they began.

use faer::Mat;

use crate::draft::{Candidate, Draft, Ends};
use crate::features::{Feature, Number};
use crate::recipe::{
    FINAL_PEAK_FREEDOM, FINAL_PRECISION, FREEDOM, PEAK_DEVIATION, POINTS_OF_CLASSES, POINTS_OF_NUMBERS,
    STIFFNESS_OF_CLASSES, STIFFNESS_OF_NUMBERS,
};
use crate::rows::Loss;

/// The prior on a start only keeps the equations of a softmax regular.
const START_PRECISION: f64 = 1e-4;
/// No ramp counts as narrower than this share of the rows.
const NARROWEST: f64 = 1e-3;

#[derive(Clone, Copy)]
pub(crate) struct Prior<'a> {
    features: &'a [Feature],
    /// The precision of the points of a rule without ramps, and what a ramp over all rows adds to it.
    pub flat: f64,
    stiffness: f64,
    peak_deviation: f64,
}

/// The sums that a prior adds to.
pub(crate) struct Equations<'a> {
    pub objective: &'a mut f64,
    pub descent: &'a mut [f64],
    pub curvature: &'a mut Mat<f64>,
}

impl Equations<'_> {
    /// Adds the derivatives of `weight · residual² / 2`, from the residual's slopes in some parameters.
    fn add(&mut self, weight: f64, residual: f64, slopes: &[(usize, f64)]) {
        for &(row, slope) in slopes {
            self.descent[row] -= weight * residual * slope;
            for &(column, other) in slopes.iter().filter(|(column, _)| *column <= row) {
                self.curvature[(row, column)] += weight * slope * other;
            }
        }
    }

    fn add_normal(&mut self, parameter: usize, gap: f64, precision: f64) {
        *self.objective += 0.5 * precision * gap * gap;
        self.add(precision, gap, &[(parameter, 1.0)]);
    }
}

impl<'a> Prior<'a> {
    pub fn new(features: &'a [Feature], loss: Loss) -> Self {
        let (deviation, stiffness) = if loss == Loss::Squared {
            (POINTS_OF_NUMBERS, STIFFNESS_OF_NUMBERS)
        } else {
            (POINTS_OF_CLASSES, STIFFNESS_OF_CLASSES)
        };
        Self { features, flat: deviation.powi(-2), stiffness, peak_deviation: PEAK_DEVIATION }
    }

    pub fn for_the_finish(self) -> Self {
        Self {
            flat: FINAL_PRECISION * self.flat,
            stiffness: FINAL_PRECISION * self.stiffness,
            peak_deviation: FINAL_PEAK_FREEDOM * self.peak_deviation,
            ..self
        }
    }

    /// The candidates' points follow the draft's parameters.
    pub fn add_to(&self, equations: &mut Equations, draft: &Draft, candidates: &[Candidate]) {
        for (parameter, &start) in draft.starts.iter().enumerate() {
            equations.add_normal(parameter, start, START_PRECISION);
        }
        let first_peaks = draft.first_peaks();
        (0..draft.rules.len()).for_each(|rule| self.add_points(equations, draft, rule, &first_peaks));

        for (parameter, peak) in (first_peaks[0]..).zip(draft.peaks.iter().flatten()) {
            equations.add_normal(
                parameter,
                peak.at - peak.anchor,
                (self.peak_deviation * peak.reach).powi(-2),
            );
        }
        let mut parameters = first_peaks[draft.peaks.len()]..;
        for candidate in candidates {
            let steepness = |(feature, ends): (usize, Ends)| {
                Some(self.steepness(self.features[feature].number()?, ends).0)
            };
            let precision = self.flat + candidate.ramps().filter_map(steepness).sum::<f64>();
            parameters
                .by_ref()
                .take(candidate.points.len())
                .for_each(|at| equations.add_normal(at, 0.0, precision));
        }
    }

    /// Student's t, as a normal prior that is weighed anew at each step.
    fn add_points(&self, equations: &mut Equations, draft: &Draft, rule: usize, first_peaks: &[usize]) {
        let mut precision = self.flat;
        let mut by_peak = Vec::new();
        for (feature, lower) in draft.rules[rule].ramps() {
            let Some(number) = self.features[feature].number() else { continue };
            let (own, slopes) = self.steepness(number, draft.ends(feature, lower));
            precision += own;
            by_peak.extend((first_peaks[feature] + lower..).zip(slopes));
        }
        let root = precision.sqrt();
        for (parameter, points) in draft.points_of(rule).zip(&draft.rules[rule].points) {
            let residual = root * points;
            let slopes = by_peak.iter().map(|&(peak, slope)| (peak, 0.5 * points * slope / root));
            let slopes: Vec<_> = slopes.chain([(parameter, root)]).collect();
            *equations.objective += 0.5 * FREEDOM * (residual * residual / FREEDOM).ln_1p();
            equations.add(FREEDOM / (FREEDOM + residual * residual), residual, &slopes);
        }
    }

    /// The precision that a ramp adds, and its slopes in the ramp's ends.
    fn steepness(&self, number: &Number, (from, to): Ends) -> (f64, [f64; 2]) {
        let [(low, low_slope), (high, high_slope)] = [from, to].map(|end| number.rank(end));
        let width = high - low + NARROWEST;

        let precision = self.stiffness / width;
        (precision, [precision / width * low_slope, -precision / width * high_slope])
    }
}
