//! The objective, and lowering it in all points and peaks together by Levenberg-Marquardt.

use anfis_train::linalg::Cholesky;
use faer::Mat;

use crate::draft::{Candidate, Draft, Peak};
use crate::equations::{Sums, sums};
use crate::features::Feature;
use crate::prior::{Equations, Prior};
use crate::recipe::{FIRST_DAMPING, LONGEST_LEAP, negligible};
use crate::rows::{Loss, Rows};

/// The noise is taken to be at least this share of a target's variance, so that exact data has an objective.
const LEAST_NOISE: f64 = 1e-10;
/// One step takes a peak at most this share of the way to its neighbor.
const LONGEST_STEP: f64 = 0.45;
/// Nor does it come closer than this share of its first reach.
const NARROWEST: f64 = 0.01;

/// Points move alone while that would bring this share of the whole gain.
const POINTS_FIRST: f64 = 0.7;
/// Larger steps in standardized points come from rounding.
const FARTHEST: f64 = 1e3;
/// How often a step is solved anew for parameters that meet their limits.
const LIMIT_ROUNDS: usize = 3;

/// Rows, what conditions can test on them, and what is believed before.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub features: &'a [Feature],
    pub rows: &'a Rows,
    pub prior: Prior<'a>,
}

/// A draft with the quadratic model of its objective: minus the log of its posterior.
#[derive(Clone)]
pub(crate) struct Measured {
    pub draft: Draft,
    pub objective: f64,
    /// The rows' part in that alone: their squared error, or cross-entropy.
    pub loss: f64,
    pub descent: Vec<f64>,
    /// The lower triangle.
    pub curvature: Mat<f64>,
    /// What turns a squared error into log likelihood: 1 over the noise's variance. For classes it is 1.
    pub precision: f64,
}

impl Problem<'_> {
    /// The equations also cover the points of any candidates.
    pub fn measure(&self, draft: Draft, candidates: &[Candidate]) -> Measured {
        let Sums { loss, mut descent, curvature } = sums(&draft, candidates, self.features, self.rows);
        let mut curvature = curvature.0;
        let (mut objective, mut precision) = (loss, 1.0);
        if self.rows.loss == Loss::Squared {
            let cells = self.rows.inputs.total_weight() * self.rows.scores() as f64;
            let noise = loss / cells + LEAST_NOISE;
            (objective, precision) = (0.5 * cells * noise.ln(), noise.recip());
            descent.iter_mut().for_each(|value| *value *= precision);
            curvature *= precision;
        }
        let mut equations =
            Equations { objective: &mut objective, descent: &mut descent, curvature: &mut curvature };
        self.prior.add_to(&mut equations, &draft, candidates);
        Measured { draft, objective, loss, descent, curvature, precision }
    }

    /// Takes at most so many steps: the first in the points alone, and the others in the peaks too, if they
    /// may move.
    pub fn tune(&self, draft: Draft, steps: usize, moves_peaks: bool) -> Measured {
        let mut best = self.measure(draft, &[]);
        let mut damping = FIRST_DAMPING;
        let mut reach = LONGEST_LEAP;
        let negligible = negligible(self.rows.inputs.rows());
        for taken in 0..steps {
            let points_only = self.step(&best, None, reach);
            let both = if moves_peaks { self.step(&best, Some(damping), reach) } else { None };
            let gain = |step: &Option<Vec<f64>>| step.as_ref().map_or(0.0, |step| best.expected_gain(step));
            // The peaks' derivatives mean little while the points are far from their optimum.
            let is_joint = gain(&points_only) < POINTS_FIRST * gain(&both);
            let chosen = if is_joint { both } else { points_only };
            let expected = gain(&chosen);
            let Some(step) = chosen.filter(|_| expected > negligible || taken == 0) else { break };
            let mut moved = best.draft.clone();
            moved.parameters_mut().zip(&step).for_each(|(value, step)| *value += step);
            let next = self.measure(moved, &[]);
            let quality = (best.objective - next.objective) / expected;
            if is_joint {
                damping *= damping_factor(quality);
            }
            if quality > 0.0 {
                best = next;
            } else if !is_joint || self.rows.loss != Loss::Squared {
                reach *= 0.5;
            }
        }
        best
    }

    /// The step to the optimum of the quadratic model, with peaks damped, or without `damping` held. A
    /// parameter that would pass a limit stops there, and the others make up for it.
    fn step(&self, from: &Measured, damping: Option<f64>, reach: f64) -> Option<Vec<f64>> {
        let first_peak = from.draft.first_peak();
        let mut free = self.free(from);
        free.retain(|&parameter| damping.is_some() || parameter < first_peak);
        let limits = self.limits(&from.draft);
        let mut step = vec![0.0; limits.len()];
        for _ in 0..LIMIT_ROUNDS {
            free.iter().for_each(|&parameter| step[parameter] = 0.0);
            let descent = Mat::from_fn(free.len(), 1, |row, _| {
                from.descent[free[row]] - from.product(free[row], &step)
            });
            let solution = from.factor(&free, damping.unwrap_or(0.0))?.solve(descent.as_ref());
            let before = free.len();
            let mut lengths = solution.col_as_slice(0).iter();
            free.retain(|&parameter| {
                let length = lengths.next().copied().unwrap_or(0.0);
                step[parameter] = length.max(limits[parameter].0).min(limits[parameter].1);
                step[parameter] == length
            });
            if free.len() == before {
                break;
            }
        }

        let longest = step[..first_peak].iter().fold(0.0, |longest: f64, it| longest.max(it.abs()));
        let scale = if self.rows.loss == Loss::Squared { 1.0 } else { (reach / longest).min(1.0) };
        Some(step.into_iter().map(|length| scale * length).collect())
    }

    /// The parameters that are not pressed against a limit.
    pub fn free(&self, Measured { draft, descent, .. }: &Measured) -> Vec<usize> {
        let mut is_free = vec![true; draft.starts.len()];
        for rule in &draft.rules {
            let sign = rule.sign(self.features).unwrap_or(0.0);
            for &points in &rule.points {
                is_free.push(points != 0.0 || sign * descent[is_free.len()] >= 0.0);
            }
        }
        for (feature, peaks) in self.features.iter().zip(&draft.peaks) {
            let Some(number) = feature.number() else { continue };
            let (low, high) = number.range();
            for peak in peaks {
                let is_pressed = if descent[is_free.len()] < 0.0 { peak.at - low } else { high - peak.at }
                    < 1e-9 * peak.reach;
                is_free.push(!is_pressed && !number.is_binary());
            }
        }
        (0..is_free.len()).filter(|&parameter| is_free[parameter]).collect()
    }

    /// How far each parameter may step down and up: peaks stay in order and within the data, and points on
    /// their side of zero.
    fn limits(&self, draft: &Draft) -> Vec<(f64, f64)> {
        let mut limits = vec![(-FARTHEST, FARTHEST); draft.starts.len()];
        for rule in &draft.rules {
            let sign = rule.sign(self.features).unwrap_or(0.0);
            let side =
                |points: f64, outward: f64| if sign * outward < 0.0 { -points } else { outward * FARTHEST };
            limits.extend(rule.points.iter().map(|&points| (side(points, -1.0), side(points, 1.0))));
        }
        for (feature, peaks) in self.features.iter().zip(&draft.peaks) {
            let Some((low, high)) = feature.number().map(|number| number.range()) else { continue };
            for (at, peak) in peaks.iter().enumerate() {
                let toward = |other: &Peak| {
                    let gap = other.at - peak.at;
                    if gap.abs() < NARROWEST * peak.reach { 0.0 } else { LONGEST_STEP * gap }
                };
                limits.push((
                    peaks[..at].last().map_or(low - peak.at, toward),
                    peaks.get(at + 1).map_or(high - peak.at, toward),
                ));
            }
        }
        limits
    }
}

/// How the damping follows the share of its expected gain that a step has made.
fn damping_factor(quality: f64) -> f64 {
    match () {
        _ if quality > 0.6 => 0.3,
        _ if quality > 0.2 => 1.0,
        _ => 6.0,
    }
}

impl Measured {
    /// The objective with the cost of the rules and words, by which drafts are compared.
    pub fn total(&self) -> f64 {
        self.objective + self.draft.cost()
    }

    /// The factor of the curvature in some parameters. Damping restrains only the peaks, since the loss is
    /// nearly quadratic in the points.
    pub fn factor(&self, free: &[usize], damping: f64) -> Option<Cholesky> {
        let first_peak = self.draft.first_peak();
        let entry = |row: usize, column: usize| {
            let own = if free[row] < first_peak { 0.0 } else { damping };
            self.curvature[(free[row], free[column])] * if row == column { 1.0 + 1e-12 + own } else { 1.0 }
        };
        Cholesky::new(Mat::from_fn(free.len(), free.len(), entry).as_ref(), 0.0)
    }

    /// One row of the curvature times a step.
    fn product(&self, row: usize, step: &[f64]) -> f64 {
        let moving = step.iter().enumerate().filter(|(_, length)| **length != 0.0);
        moving.map(|(column, length)| length * self.curvature[(row.max(column), row.min(column))]).sum()
    }

    fn expected_gain(&self, step: &[f64]) -> f64 {
        let moving = step.iter().enumerate().filter(|(_, length)| **length != 0.0);
        moving.map(|(row, length)| length * (self.descent[row] - 0.5 * self.product(row, step))).sum()
    }
}

#[cfg(test)]
mod tests {
    use anfis_core::Scaling;
    use anfis_rules::generate::Variables;
    use anfis_testkit::{targets, uniform, wavy};
    use anfis_train::Examples;

    use super::*;
    use crate::Plain;
    use crate::draft::{Condition, Rule, Test};

    fn draft(scores: usize, each_has_all: bool) -> Draft {
        let peaks =
            |places: &[f64]| places.iter().map(|&at| Peak { at, anchor: at + 0.03, reach: 0.4 }).collect();
        let run = |feature, rise, fall| Condition { feature, test: Test::Words { rise, fall } };
        let rule = |(at, conditions): (usize, Vec<Condition>)| {
            let scores = if each_has_all { 0..scores } else { at % scores..at % scores + 1 };
            Rule {
                conditions,
                points: scores.clone().map(|score| 0.7 * at as f64 - 0.4 - score as f64).collect(),
                scores,
            }
        };
        let conditions = [
            vec![run(0, Some(0), Some(1))],
            vec![run(0, Some(1), None), run(1, None, Some(0))],
            vec![run(0, None, Some(0)), run(1, Some(0), None), run(2, Some(0), None)],
        ];
        let rules = conditions.into_iter().enumerate().map(rule).collect();
        Draft {
            starts: vec![0.2; scores],
            rules,
            peaks: vec![peaks(&[0.1, 0.45, 0.8]), peaks(&[0.2, 0.7]), peaks(&[0.3, 0.9])],
        }
    }

    #[test]
    fn the_equations_match_finite_differences() {
        let inputs = uniform(701, 3, 1);
        let y = targets(&inputs, wavy);
        let classes = |count: usize| y.iter().map(|y| (3.0 * y) as usize % count).collect::<Vec<_>>();
        let two_targets = uniform(701, 2, 2);
        for examples in [
            Examples::new(&inputs, &two_targets),
            Examples::of_classes(inputs.view(), &classes(2), 2),
            Examples::of_classes(inputs.view(), &classes(3), 3),
        ] {
            let examples = examples.unwrap().weighted(y.clone()).unwrap();
            let features =
                Feature::all(&Variables::of(&inputs, examples.targets()).inputs, &inputs, &Plain::default());
            let rows = Rows::new(&examples, &Scaling::identity(examples.targets().columns()));
            let problem =
                Problem { features: &features, rows: &rows, prior: Prior::new(&features, rows.loss) };
            let draft = draft(rows.scores(), rows.loss == Loss::Squared);
            let (here, plain) = (problem.measure(draft.clone(), &[]), sums(&draft, &[], &features, &rows));
            for parameter in 0..here.descent.len() {
                let [lower, higher] = [-1e-7, 1e-7].map(|step| {
                    let mut moved = draft.clone();
                    *moved.parameters_mut().nth(parameter).unwrap() += step;
                    (sums(&moved, &[], &features, &rows).descent, problem.measure(moved, &[]).objective)
                });
                let slope = (lower.1 - higher.1) / 2e-7;
                assert!(
                    (slope - here.descent[parameter]).abs() < 1e-4 * (1.0 + slope.abs()),
                    "{:?} {parameter}",
                    rows.loss
                );
                // Scores are linear in the starts and points, so Gauss-Newton is exact there.
                for other in parameter..draft.first_peak() {
                    let bend = (lower.0[other] - higher.0[other]) / 2e-7;
                    assert!((bend - plain.curvature.0[(other, parameter)]).abs() < 1e-4 * (1.0 + bend.abs()));
                }
            }
        }
    }
}
