//! Estimating from histograms what one more condition on a rule would gain. The histograms of blocks of rows
//! merge.

use std::ops::Range;

use anfis_core::Samples;
use anfis_core::parallel::Merge;
use anfis_core::simd::{Column, RunningSum, TILE};
use anfis_core::vectorized;

use crate::draft::{Candidate, Condition, Draft, Ends, Test, subset_cost};
use crate::features::Feature;
use crate::forward::{Term, curvature, predict};
use crate::offers::Offers;
use crate::recipe::PEAK_COST;
use crate::tune::Problem;

/// A row that adds less than this to every sum is passed over.
const NEGLIGIBLE: f64 = 1e-4;

/// Each row's bin in each feature.
pub(crate) struct Bins {
    of_rows: Vec<u16>,
    features: usize,
}

impl Bins {
    pub fn of(inputs: &Samples, features: &[Feature]) -> Self {
        let of_rows = inputs.iter().flat_map(|row| features.iter().map(|feature| feature.bin(row) as u16));
        Self { of_rows: of_rows.collect(), features: features.len() }
    }
}

/// Conditions that one more may join.
pub(crate) struct Parent {
    pub stem: Candidate,
    /// Whether they are a rule already, whose points can then make up for the new one's.
    pub is_rule: bool,
}

/// Sums over rows of `c g`, `c² h`, `c h` and `c s h`, with g a row's residual, h its curvature, s the
/// parent's strength and c the candidate's. In a histogram, c is s.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Moments([f64; 4]);

impl Moments {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] + other.0[at]))
    }

    /// Those of the same rows with a further degree.
    #[inline(always)]
    fn times(self, degree: f64) -> Self {
        let factors = [degree, degree * degree, degree, degree];
        Self(std::array::from_fn(|at| self.0[at] * factors[at]))
    }

    /// Those of the difference of two degrees, of which the first is 1 wherever the second is above 0.
    fn less(self, Self([residual, squares, plain, shared]): Self) -> Self {
        self.plus(Self([-residual, squares - 2.0 * shared, -plain, -shared]))
    }
}

impl Merge for Moments {
    fn merge(&mut self, other: Self) {
        *self = self.plus(other);
    }
}

/// One search among some features.
pub(crate) struct Screen<'a> {
    pub problem: Problem<'a>,
    pub bins: &'a Bins,
    pub draft: &'a Draft,
    pub precision: f64,
    pub offers: &'a [Offers],
}

impl Screen<'_> {
    /// For each parent and each of these features, the best conditions to add, with their estimated gains.
    pub fn best(&self, parents: &[Parent], features: &[usize]) -> Vec<(f64, usize, Condition<Ends>)> {
        let mut offsets = vec![0];
        features
            .iter()
            .for_each(|&it| offsets.push(offsets[offsets.len() - 1] + self.problem.features[it].bins()));
        let inputs = &self.problem.rows.inputs;
        let (histograms, totals): (Vec<Vec<Moments>>, Vec<f64>) = inputs
            .pass(8 * parents.len() * features.len())
            .with_blocks_of(64)
            .fold(|tiles| self.histograms(parents, features, &offsets, tiles));
        let mut found = Vec::new();
        let mut histograms = histograms.iter();
        for (at, parent) in parents.iter().enumerate() {
            let own: Vec<&Vec<Moments>> = histograms.by_ref().take(parent.stem.scores.len()).collect();
            let judge = Judge { screen: self, parent, curvatures: &totals[parent.stem.scores.clone()] };
            for (&feature, span) in features.iter().zip(offsets.windows(2)) {
                if parent.stem.conditions.iter().all(|condition| condition.feature != feature) {
                    let by_score: Vec<&[Moments]> = own.iter().map(|all| &all[span[0]..span[1]]).collect();
                    let tests = match self.problem.features[feature] {
                        Feature::Number(_) => judge.of_words(feature, &by_score),
                        Feature::Levels(_) => judge.of_levels(&by_score),
                    };
                    found.extend(
                        tests.into_iter().map(|(gain, test)| (gain, at, Condition { feature, test })),
                    );
                }
            }
        }
        found
    }

    /// The rules' conditions with each other class, the most promising first.
    pub fn for_other_classes(&self, rules: &[Candidate]) -> Vec<Candidate> {
        let Problem { features, rows, .. } = self.problem;
        let classes = rows.scores();
        let terms: Vec<Term> = rules.iter().map(|rule| Term::of(rule, features)).collect();
        let sums: Vec<(f64, f64)> = rows.inputs.pass(4 * rules.len() * classes).fold(|tiles| {
            let derivatives = self.derivatives(tiles.clone());
            let mut sums = vec![[RunningSum::default(); 2]; terms.len() * classes];
            vectorized!(simd => for (at, tile) in tiles.clone().enumerate() {
                for (term, sums) in terms.iter().zip(sums.chunks_exact_mut(classes)) {
                    let strength = term.strength(simd, rows.inputs.tile(tile));
                    for ([residual, squares], by_tile) in sums.iter_mut().zip(&derivatives) {
                        residual.add_product(strength, by_tile[at][0].load(simd));
                        squares.add_product(strength * strength, by_tile[at][1].load(simd));
                    }
                }
            });
            sums.iter().map(|[residual, squares]| (residual.total(), squares.total())).collect()
        });
        let gain = |at: usize| sums[at].0.powi(2) / (sums[at].1 + self.problem.prior.flat);
        let leads = |at: &usize| {
            rules[..at / classes].iter().all(|rule| rule.conditions != rules[at / classes].conditions)
        };
        let mut order: Vec<usize> = (0..sums.len()).filter(leads).collect();
        order.sort_by(|&a, &b| gain(b).total_cmp(&gain(a)));
        let candidate = |at: usize| Candidate {
            scores: at % classes..at % classes + 1,
            points: vec![0.0],
            ..rules[at / classes].clone()
        };
        order.into_iter().map(candidate).collect()
    }

    /// A histogram for each parent and each of its scores, and each score's total curvature.
    fn histograms(
        &self,
        parents: &[Parent],
        features: &[usize],
        offsets: &[usize],
        tiles: Range<usize>,
    ) -> (Vec<Vec<Moments>>, Vec<f64>) {
        let Problem { features: all, rows, .. } = self.problem;
        let derivatives = self.derivatives(tiles.clone());
        let mut histograms = Vec::new();
        let mut live: Vec<(usize, Moments)> = Vec::with_capacity(tiles.len() * TILE);
        for parent in parents {
            let term = Term::of(&parent.stem, all);
            for by_tile in &derivatives[term.scores.clone()] {
                let mut histogram = vec![Moments::default(); offsets[features.len()]];
                live.resize(tiles.len() * TILE, (0, Moments::default()));
                vectorized!(simd => {
                    let mut count = 0;
                    for (tile, [residuals, curvatures]) in tiles.clone().zip(by_tile) {
                        let strengths = term.strength(simd, rows.inputs.tile(tile)).store();
                        for lane in 0..TILE {
                            let (s, g, h) = (strengths[lane], residuals[lane], curvatures[lane]);
                            live[count] = (tile * TILE + lane, Moments([s * g, s * s * h, s * h, s * s * h]));
                            count += usize::from(s * (g.abs() + h) > NEGLIGIBLE);
                        }
                    }
                    for &(row, moments) in &live[..count] {
                        let bins = &self.bins.of_rows[row * self.bins.features..][..self.bins.features];
                        for (&feature, &offset) in features.iter().zip(offsets) {
                            let sum = &mut histogram[offset + usize::from(bins[feature])];
                            *sum = sum.plus(moments);
                        }
                    }
                });
                histograms.push(histogram);
            }
        }
        let total =
            |by_tile: &Vec<[Column; 2]>| by_tile.iter().flat_map(|[_, curvatures]| curvatures.0).sum();
        (histograms, derivatives.iter().map(total).collect())
    }

    /// For each score and tile, the weighted residuals and curvatures.
    fn derivatives(&self, tiles: Range<usize>) -> Vec<Vec<[Column; 2]>> {
        let Problem { features, rows, .. } = self.problem;
        let terms: Vec<Term> =
            self.draft.rules.iter().map(|rule| Term::of(&self.draft.placed(rule), features)).collect();
        let mut strengths = vec![Column::ZERO; terms.len()];
        let mut predicted = vec![Column::ZERO; rows.scores()];
        let mut derivatives = vec![Vec::new(); rows.scores()];
        vectorized!(simd => for tile in tiles.clone() {
            let (targets, weight) = (rows.targets.tile(tile), rows.inputs.weights(tile).load(simd));
            let model = (&self.draft.starts[..], &terms[..], rows.loss);
            predict(simd, model, (rows.inputs.tile(tile), targets), &mut strengths, &mut predicted);
            for (score, by_tile) in derivatives.iter_mut().enumerate() {
                let predicted = predicted[score].load(simd);
                let residual = (targets[score].load(simd) - predicted) * weight;
                by_tile.push([residual.store(), (curvature(rows.loss, predicted) * weight).store()]);
            }
        });
        derivatives
    }
}

/// Reads one parent's histograms.
struct Judge<'a> {
    screen: &'a Screen<'a>,
    parent: &'a Parent,
    curvatures: &'a [f64],
}

impl Judge<'_> {
    /// The gain on one score, if only the parent's points or the start made up for the new rule.
    fn gain(
        &self,
        score: usize,
        Moments([residual, squares, plain, shared]): Moments,
        whole: Moments,
        sign: f64,
    ) -> f64 {
        if sign * residual < 0.0 {
            return 0.0;
        }
        let ridge = self.screen.problem.prior.flat / self.screen.precision;
        let made_up = if self.parent.is_rule {
            shared * shared / (whole.0[1] + ridge)
        } else {
            plain * plain / self.curvatures[score]
        };
        0.5 * self.screen.precision * residual * residual / ((squares - made_up).max(0.0) + ridge)
    }

    /// The best run for each number of new peaks.
    fn of_words(&self, feature: usize, by_score: &[&[Moments]]) -> Vec<(f64, Test<Ends>)> {
        let Offers { ramps, heights, runs } = &self.screen.offers[feature];
        let features = self.screen.problem.features;
        let direction =
            features[feature].number().and_then(|number| number.direction).map_or(0.0, |it| it.sign());
        let inherited = self.parent.stem.sign(features).unwrap_or(0.0);
        let mut gains = vec![0.0; runs.len()];
        let mut of_ramps = vec![Moments::default(); heights.len()];
        for (score, histogram) in by_score.iter().enumerate() {
            let whole = histogram.iter().fold(Moments::default(), |sum, &bin| sum.plus(bin));
            vectorized!(_simd => for (sum, heights) in of_ramps.iter_mut().zip(heights) {
                let bins = histogram.iter().zip(heights);
                *sum = bins.fold(Moments::default(), |sum, (bin, &height)| sum.plus(bin.times(height)));
            });
            for (gain, run) in gains.iter_mut().zip(runs) {
                let own = if run.fall.is_none() { direction } else { -direction };
                let risen = run.rise.map_or(whole, |ramp| of_ramps[ramp]);
                let moments = run.fall.map_or(risen, |ramp| risen.less(of_ramps[ramp]));
                if own * inherited >= 0.0 {
                    *gain += self.gain(score, moments, whole, own + inherited);
                }
            }
        }

        let best_with = |is_new: bool| {
            let alike = runs.iter().zip(&gains).filter(|(run, _)| (run.new_peaks > 0) == is_new);
            let (run, gain) = alike.max_by(|a, b| a.1.total_cmp(b.1)).filter(|(_, gain)| **gain > 0.0)?;
            let test = Test::Words { rise: run.rise.map(|it| ramps[it]), fall: run.fall.map(|it| ramps[it]) };
            Some((gain - PEAK_COST * run.new_peaks as f64, test))
        };
        [false, true].into_iter().filter_map(best_with).collect()
    }

    /// The best subset of levels, among the lowest or the highest in their mean residual of some score.
    fn of_levels(&self, by_score: &[&[Moments]]) -> Vec<(f64, Test<Ends>)> {
        let levels = by_score[0].len();
        let sign = self.parent.stem.sign(self.screen.problem.features).unwrap_or(0.0);
        let wholes: Vec<Moments> =
            by_score.iter().map(|it| it.iter().fold(Moments::default(), |sum, &bin| sum.plus(bin))).collect();
        let ridge = self.screen.problem.prior.flat / self.screen.precision;
        let mut best: Option<(f64, Vec<usize>)> = None;
        for histogram in by_score {
            let mean = |level: usize| histogram[level].0[0] / (histogram[level].0[1] + ridge);
            let mut order: Vec<usize> = (0..levels).filter(|&level| histogram[level].0[1] > 0.0).collect();
            order.sort_by(|&a, &b| mean(a).total_cmp(&mean(b)));
            for _ in 0..2 {
                order.reverse();
                let mut sums = vec![Moments::default(); by_score.len()];
                for (size, &level) in (1..order.len()).zip(&order) {
                    let mut gain = -subset_cost(levels, size);
                    for (score, sum) in sums.iter_mut().enumerate() {
                        *sum = sum.plus(by_score[score][level]);
                        gain += self.gain(score, *sum, wholes[score], sign);
                    }
                    if best.as_ref().is_none_or(|best| gain > best.0) {
                        best = Some((gain, order[..size].to_vec()));
                    }
                }
            }
        }
        let test = |chosen: Vec<usize>| {
            let mut members = vec![false; levels];
            chosen.into_iter().for_each(|level| members[level] = true);
            Test::Levels(members)
        };
        best.map(|(gain, chosen)| (gain, test(chosen))).into_iter().collect()
    }
}
