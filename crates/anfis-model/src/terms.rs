//! Sugeno rules that go by terms: rules may share one, may say nothing of an output, and may have type-2
//! sets. Each output then weighs its terms in its own way.

use anfis_core::Result;
use anfis_core::simd::{Real, Stored};
use anfis_rules::{Consequent, Fallback, Logic, RuleBase};

use crate::reduction::{End, reduce, upper_mean};
use crate::working::{LOWER, UPPER, Working};
use crate::{Consequents, Coverage, Network};

/// Below this total of the upper strengths, a lower strength may have underflowed.
const FAINT: f64 = 1e-30;

impl Network {
    /// Flattens a Sugeno rule base so that its consequents are its terms, and not one for each rule. An
    /// output with fewer terms than another is padded with some that no rule concludes.
    pub fn by_terms(base: &RuleBase, first_order: bool) -> Self {
        let slopes = if first_order { base.inputs().len() } else { 0 };
        let count = base.outputs().iter().map(|output| output.terms.len()).fold(1, usize::max);
        let mut values = vec![0.0; base.outputs().len() * count * (slopes + 1)];
        let mut concluders = vec![vec![Vec::new(); count]; base.outputs().len()];
        for (at, output) in base.outputs().iter().enumerate() {
            let own = values[at * count * (slopes + 1)..].chunks_exact_mut(slopes + 1);
            for (term, values) in output.terms.iter().zip(own) {
                let (given, constant) = term.consequent.slopes_and_constant();
                values[..slopes].iter_mut().zip(given).for_each(|(value, &slope)| *value = slope);
                values[slopes] = constant;
            }
            for (rule, own) in base.rules().iter().enumerate() {
                own.conclusions[at].into_iter().for_each(|term| concluders[at][term].push(rule));
            }
        }
        Self {
            consequents: Consequents { values, outputs: base.outputs().len(), rules: count, slopes },
            concluders: Some(concluders.into()),
            ..Self::for_training(base, false)
        }
    }

    /// For each term of an output, the rules that conclude it, if the network goes
    /// [`by_terms`](Self::by_terms).
    #[inline]
    pub fn concluders(&self, output: usize) -> Option<&[Vec<usize>]> {
        self.concluders.as_ref().map(|all| &all[output][..])
    }

    pub(crate) fn with_terms_of(&self, base: &RuleBase) -> Result<RuleBase> {
        let (mut inputs, mut outputs, rules, logic) = base.clone().into_parts();
        self.premises.write_sets(&mut inputs);
        for (at, output) in outputs.iter_mut().enumerate() {
            for (index, term) in output.terms.iter_mut().enumerate() {
                let (slopes, constant) = self.consequents.of(at, index).split_at(self.consequents.slopes);
                let was_constant = matches!(term.consequent, Consequent::Constant(_));
                term.consequent = if slopes.is_empty() || (was_constant && slopes.iter().all(|&it| it == 0.0))
                {
                    Consequent::Constant(constant[0])
                } else {
                    Consequent::Linear([slopes, constant].concat())
                };
            }
        }
        RuleBase::new(inputs, outputs, rules, Logic { fallback: Fallback::NearestRule, ..logic })
    }

    /// Fires the rules, as [`conclude`](Self::conclude) needs them. `like` only gives the type.
    #[inline(always)]
    pub fn fire_terms<R: Real>(&self, like: R, inputs: &[R::Stored], working: &mut Working<R::Stored>) {
        working.make_room(self.premises.sets().len(), self.premises.rules().len(), self.consequents.rules);
        if self.normalizes() {
            self.premises.fire_relatively(like, inputs, working);
        } else {
            self.premises.fire_sides(like, inputs, working);
        }
    }

    /// The two ends of one output, which for type-1 sets are equal. It leaves each term's weights and value
    /// in `working`.
    #[inline(always)]
    pub fn conclude<R: Real>(
        &self,
        like: R,
        inputs: &[R::Stored],
        output: usize,
        working: &mut Working<R::Stored>,
    ) -> [End<R>; 2] {
        let Working { strengths, weights, values, .. } = working;
        for (term, rules) in self.concluders(output).unwrap_or_default().iter().enumerate() {
            for side in self.premises.sides() {
                let mut weight = like.constant(0.0);
                for &rule in rules {
                    weight += like.fetch(&strengths[side][rule]);
                }
                weights[side][term] = weight.stored();
            }
            values[term] = self.consequents.value(like, output, term, inputs).stored();
        }
        if !self.normalizes() {
            let mut sum = like.constant(0.0);
            for (weight, value) in weights[UPPER].iter().zip(&*values) {
                sum = like.fetch(weight).times_plus(like.fetch(value), sum);
            }
            return [End::certain(sum, like.constant(1.0)); 2];
        }
        let middle = like.constant(self.middles[output]);
        let mut start = upper_mean(values, &weights[UPPER], middle);
        if start.total().lowest() < FAINT {
            self.weigh_faint_lanes(inputs, output, &start.total().stored(), weights);
            start = upper_mean(values, &weights[UPPER], middle);
        }
        if self.premises.is_type_2() {
            reduce(values, [&weights[LOWER], &weights[UPPER]], start)
        } else {
            [start; 2]
        }
    }

    #[cold]
    fn weigh_faint_lanes<T: Stored>(
        &self,
        inputs: &[T],
        output: usize,
        totals: &T,
        weights: &mut [Vec<T>; 2],
    ) {
        for (lane, _) in totals.lanes().iter().enumerate().filter(|(_, total)| **total < FAINT) {
            weights.iter_mut().flatten().for_each(|weight| weight.lanes_mut()[lane] = 0.0);
            self.exact_strengths(output, &|input| inputs[input].lanes()[lane], |_, term, strengths| {
                for side in [LOWER, UPPER] {
                    weights[side][term].lanes_mut()[lane] += strengths[side];
                }
            });
        }
    }

    /// Hands `each` the rules that answer for an output on one row, each with its term and its strengths
    /// relative to the highest. It is slow, but never underflows.
    pub(crate) fn exact_strengths(
        &self,
        output: usize,
        x: &impl Fn(usize) -> f64,
        mut each: impl FnMut(usize, usize, [f64; 2]),
    ) -> Coverage {
        let premises = &self.premises;
        let terms = self.concluders(output).unwrap_or_default().iter().enumerate();
        let rules = terms.flat_map(|(term, rules)| rules.iter().map(move |&rule| (rule, term)));
        let log = |rule: usize, side| premises.log_strength(&premises.rules()[rule], side, x);
        let highest = rules.clone().map(|(rule, _)| log(rule, UPPER)).fold(f64::NEG_INFINITY, f64::max);
        if highest > f64::NEG_INFINITY {
            for (rule, term) in rules {
                each(rule, term, [LOWER, UPPER].map(|side| (log(rule, side) - highest).exp()));
            }
            return Coverage::at(highest);
        }
        let nearest = premises.nearest(rules.clone().map(|(rule, _)| rule), x, self.fallback);
        let Some((rule, term)) = rules.into_iter().find(|&(rule, _)| Some(rule) == nearest) else {
            return Coverage::MiddleOfRange;
        };
        each(rule, term, [1.0; 2]);
        Coverage::NearestRule
    }
}
