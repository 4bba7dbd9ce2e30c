//! Mamdani inference: imply, aggregate and defuzzify, at fixed points of each output's range.

use std::ops::Range;

use anfis_core::simd::Real;
use anfis_rules::{Aggregation, Consequent, Defuzzifier, Implication, Mamdani, POINTS, RuleBase};

use crate::Premises;
use crate::reduction::{End, reduce, share_of, upper_mean};
use crate::working::{LOWER, UPPER, Working};

/// Degrees or areas this near, relatively, are equal. A sum of sets has plateaus only up to rounding.
const NEAR: f64 = 1e-12;
/// In a Mamdani system, a weaker rule does not fire. Near underflow, vector and scalar arithmetic would
/// disagree.
pub const WEAKEST: f64 = 1e-280;

/// One set of an output.
#[derive(Clone, Debug)]
pub(crate) struct Sampled {
    /// The rules that conclude it.
    pub rules: Vec<usize>,
    /// By side.
    pub degrees: [[f64; POINTS]; 2],
    /// The points outside which it is 0.
    support: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct SampledOutput {
    pub points: [f64; POINTS],
    pub sets: Vec<Sampled>,
    pub middle: f64,
}

/// A Mamdani rule base in flat form.
#[derive(Clone, Debug)]
pub(crate) struct MamdaniRules {
    pub premises: Premises,
    pub operators: Mamdani,
    pub outputs: Vec<SampledOutput>,
    /// Its inputs' or its outputs' sets may make it so.
    pub is_type_2: bool,
}

impl MamdaniRules {
    pub fn new(base: &RuleBase, operators: Mamdani) -> Self {
        let mut outputs = Vec::new();
        for (at, output) in base.outputs().iter().enumerate() {
            let mut rules_of_terms = vec![Vec::new(); output.terms.len()];
            for (rule, own) in base.rules().iter().enumerate() {
                own.conclusions[at].into_iter().for_each(|term| rules_of_terms[term].push(rule));
            }
            let mut sets = Vec::new();
            for (term, rules) in
                output.terms.iter().zip(rules_of_terms).filter(|(_, rules)| !rules.is_empty())
            {
                let Consequent::Set { shape, negated } = &term.consequent else { continue };
                let degrees = output.degrees(shape, *negated);
                let first = degrees[UPPER].iter().position(|&degree| degree > 0.0).unwrap_or(0);
                let end = degrees[UPPER].iter().rposition(|&degree| degree > 0.0).map_or(0, |last| last + 1);
                sets.push(Sampled { rules, degrees, support: first..end });
            }
            outputs.push(SampledOutput { points: output.points(), sets, middle: output.middle() });
        }
        Self { premises: Premises::of(base), operators, outputs, is_type_2: base.is_type_2() }
    }

    /// The rough number of arithmetic operations for one row.
    pub fn cost(&self) -> usize {
        let sets = self.outputs.iter().flat_map(|output| &output.sets);
        let points = sets.map(|set| set.support.len()).sum::<usize>() + POINTS * self.outputs.len();
        (self.premises.cost() + 3 * points) * if self.is_type_2 { 8 } else { 1 }
    }

    /// Fires the rules, as [`conclude`](Self::conclude) needs them. `like` only gives the type.
    #[inline(always)]
    pub fn fire<R: Real>(&self, like: R, inputs: &[R::Stored], working: &mut Working<R::Stored>) {
        working.make_room(self.premises.sets().len(), self.premises.rules().len(), POINTS);
        self.premises.fire_sides(like, inputs, working);
    }

    /// The two ends of one output, which for type-1 sets are equal. It leaves the aggregated set in
    /// `working`.
    #[inline(always)]
    pub fn conclude<R: Real>(&self, like: R, output: usize, working: &mut Working<R::Stored>) -> [End<R>; 2] {
        let output = &self.outputs[output];
        let Working { strengths, weights, values, .. } = working;
        self.aggregate(like, output, UPPER, &strengths[UPPER], &mut weights[UPPER]);
        if !self.is_type_2 {
            return [End::certain(self.defuzzify(like, output, &weights[UPPER]), like); 2];
        }
        self.aggregate(like, output, LOWER, &strengths[self.premises.sides().start], &mut weights[LOWER]);
        for (value, &point) in values.iter_mut().zip(&output.points) {
            *value = like.constant(point).stored();
        }
        let start = upper_mean(values, &weights[UPPER], like.constant(output.middle));
        reduce(values, [&weights[LOWER], &weights[UPPER]], start)
    }

    #[inline(always)]
    pub fn imply<R: Real>(&self, strength: R, degree: f64) -> R {
        match self.operators.implication {
            Implication::Minimum => {
                strength.if_below(strength.constant(degree), strength, strength.constant(degree))
            }
            Implication::Product => strength * degree,
        }
    }

    #[inline(always)]
    fn aggregate<R: Real>(
        &self,
        like: R,
        output: &SampledOutput,
        side: usize,
        strengths: &[R::Stored],
        aggregate: &mut [R::Stored],
    ) {
        let zero = like.constant(0.0);
        aggregate.fill(zero.stored());
        let Mamdani { implication, aggregation, .. } = self.operators;
        // With these operators, the rules that share a set act as one.
        let are_merged = aggregation == Aggregation::Maximum
            || (aggregation == Aggregation::Sum && implication == Implication::Product);
        for set in &output.sets {
            for rules in set.rules.chunks(if are_merged { usize::MAX } else { 1 }) {
                let mut strength = zero;
                for &rule in rules {
                    strength = join(aggregation, strength, like.fetch(&strengths[rule]));
                }
                let strength = strength.if_below(like.constant(WEAKEST), zero, strength);
                if (-strength).lowest() == 0.0 {
                    continue;
                }
                let degrees = &set.degrees[side][set.support.clone()];
                for (so_far, &degree) in aggregate[set.support.clone()].iter_mut().zip(degrees) {
                    *so_far = join(aggregation, like.fetch(so_far), self.imply(strength, degree)).stored();
                }
            }
        }
    }

    #[inline(always)]
    fn defuzzify<R: Real>(&self, like: R, output: &SampledOutput, degrees: &[R::Stored]) -> R {
        let (zero, one) = (like.constant(0.0), like.constant(1.0));
        let points = || output.points.iter().zip(degrees);
        let (mut size, mut result) = (zero, zero);
        match self.operators.defuzzifier {
            Defuzzifier::Centroid => {
                // Short sums side by side keep a lone row from waiting on one long chain of additions.
                for (points, degrees) in output.points.chunks(4).zip(degrees[..POINTS].chunks(4)) {
                    let (mut area, mut moment) = (zero, zero);
                    for (&point, degree) in points.iter().zip(degrees) {
                        area += like.fetch(degree);
                        moment = like.fetch(degree).times_plus(like.constant(point), moment);
                    }
                    size += area;
                    result += moment;
                }
                result = result / size.at_least(f64::MIN_POSITIVE);
            }
            Defuzzifier::Bisector => {
                for degree in degrees {
                    size += like.fetch(degree);
                }
                let (half, mut before) = (size * (0.5 - NEAR), zero);
                for (&point, degree) in points() {
                    result = before.if_below(half, like.constant(point), result);
                    before += like.fetch(degree);
                }
            }
            defuzzifier => {
                for degree in degrees {
                    size = size.max(like.fetch(degree));
                }
                let (top, mut count) = (size * (1.0 - NEAR), zero);
                for (&point, degree) in points() {
                    let point = like.constant(point);
                    let next = match defuzzifier {
                        Defuzzifier::MiddleOfMaximum => result + point,
                        Defuzzifier::SmallestOfMaximum => zero.if_below(count, result, point),
                        _ => point,
                    };
                    result = like.fetch(degree).if_below(top, result, next);
                    count += like.fetch(degree).if_below(top, zero, one);
                }
                if defuzzifier == Defuzzifier::MiddleOfMaximum {
                    result = result / count;
                }
            }
        }
        size.if_below(like.constant(1e-300), like.constant(output.middle), result)
    }

    /// For one row that has been concluded, each point's share in the output, which is their weighted mean.
    pub fn shares_of_points(
        &self,
        output: usize,
        ends: &[End<f64>; 2],
        working: &Working<f64>,
    ) -> [f64; POINTS] {
        let (points, degrees) = (&self.outputs[output].points, &working.weights[UPPER]);
        let top = degrees.iter().copied().fold(0.0, f64::max) * (1.0 - NEAR);
        let weights: [f64; POINTS] = std::array::from_fn(|at| match self.operators.defuzzifier {
            _ if self.is_type_2 => {
                share_of(ends, points[at], working.weights.each_ref().map(|side| side[at]))
            }
            Defuzzifier::Centroid => degrees[at],
            Defuzzifier::MiddleOfMaximum => f64::from(degrees[at] >= top),
            _ => f64::from(points[at] == ends[0].mean),
        });
        let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        weights.map(|weight| weight / total)
    }
}

#[inline(always)]
fn join<R: Real>(aggregation: Aggregation, a: R, b: R) -> R {
    match aggregation {
        Aggregation::Maximum => a.if_below(b, b, a),
        Aggregation::Sum => a + b,
        Aggregation::Probabilistic => a + b - a * b,
    }
}
