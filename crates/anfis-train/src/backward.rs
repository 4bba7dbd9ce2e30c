//! Derivatives of the outputs in the parameters, for every shape and operator.
//!
//! The chain runs through logarithms: a rule's *seed* is the derivative in its log strength, a
//! set's *sensitivity* is that in its log degree, and each shape knows the rest.

use std::ops::Range;

use anfis_core::parallel::Merge;
use anfis_core::simd::{Column, Lanes, Real, RunningSum, Simd, TILE};
use anfis_core::vectorized;
use anfis_model::{Firing, Network, Operator, Premises};
use anfis_rules::ShapeKind;

use crate::examples::Rows;
use crate::logistic::add_cross_entropy;
use crate::{Measure, parameters};

/// Guards a division whose numerator vanishes with its denominator.
const TINY: f64 = 1e-200;

/// Scratch for one tile.
pub(crate) struct Backward {
    pub firing: Firing,
    /// What each rule proposes, output by output.
    values: Vec<Column>,
    pub outputs: Vec<Column>,
    sensitivities: Vec<Column>,
}

impl Backward {
    pub fn new(network: &Network) -> Self {
        let (outputs, columns) = (network.consequents.outputs, |count| vec![Column::ZERO; count]);
        Self {
            firing: network.premises.firing(),
            values: columns(outputs * network.consequents.rules),
            outputs: columns(outputs),
            sensitivities: columns(network.premises.sets().len()),
        }
    }

    pub fn forward(&mut self, network: &Network, tile: &[Column]) {
        network.premises.fire(tile, &mut self.firing);
        let values = self.values.chunks_exact_mut(network.consequents.rules);
        vectorized!(simd => for (at, (output, values)) in self.outputs.iter_mut().zip(values).enumerate() {
            let mut sum = Lanes::splat(simd, 0.0);
            for (rule, (value, share)) in values.iter_mut().zip(&self.firing.shares).enumerate() {
                let proposed = network.consequents.on_tile(simd, at, rule, tile);
                sum = share.load(simd).times_plus(proposed, sum);
                *value = proposed.store();
            }
            *output = sum.store();
        });
    }

    /// Finds the sensitivities of `Σ factor · output`, over the outputs from `first` on that have a factor.
    pub fn propagate(&mut self, premises: &Premises, first: usize, factors: &[Column]) {
        self.sensitivities.fill(Column::ZERO);
        let rules = premises.rules().len();
        vectorized!(simd => for rule in 0..rules {
            let mut seed = Lanes::splat(simd, 0.0);
            for (output, factor) in (first..).zip(factors) {
                let value = self.values[output * rules + rule].load(simd);
                let gain = if premises.normalizes() { value - self.outputs[output].load(simd) } else { value };
                seed = gain.times_plus(factor.load(simd), seed);
            }
            self.spread(simd, premises, rule, seed * self.firing.shares[rule].load(simd));
        });
    }

    /// Passes a rule's seed to its sets, each times `∂ ln strength / ∂ ln degree`.
    #[inline(always)]
    fn spread<S: Simd>(&mut self, simd: S, premises: &Premises, rule: usize, mut seed: Lanes<S>) {
        let (rule, degrees, zero) = (&premises.rules()[rule], &self.firing.degrees, seed.constant(0.0));
        let links = &premises.links()[rule.links.clone()];
        if rule.operator == Operator::Product && links.iter().all(|link| !link.negated) {
            for link in links {
                self.sensitivities[link.set] = (self.sensitivities[link.set].load(simd) + seed).store();
            }
            return;
        }
        let strength = premises.joined(
            rule,
            zero,
            #[inline(always)]
            |set| degrees[set].load(simd),
        );
        for link in links {
            let degree = degrees[link.set].load(simd);
            let applied = link.apply(degree);
            let by_applied = match rule.operator {
                Operator::Product => seed / applied.at_least(TINY),
                Operator::Probabilistic => {
                    seed * strength.complement() / (applied.complement() * strength).at_least(TINY)
                }
                // Only the deciding condition counts, and on a tie only the first.
                Operator::Minimum | Operator::Maximum => {
                    let taken = zero.if_below((applied - strength).abs(), zero, seed);
                    seed = seed - taken;
                    taken / applied.at_least(TINY)
                }
            };
            let change = by_applied * if link.negated { -degree } else { degree };
            self.sensitivities[link.set] = (self.sensitivities[link.set].load(simd) + change).store();
        }
    }

    /// Hands `sink` the derivative in each premise parameter in turn, as two factors.
    #[inline(always)]
    pub fn each_derivative<S: Simd>(
        &self,
        simd: S,
        premises: &Premises,
        tile: &[Column],
        mut sink: impl FnMut(Lanes<S>, Lanes<S>),
    ) {
        for ((set, sensitivity), degree) in
            premises.sets().iter().zip(&self.sensitivities).zip(&self.firing.degrees)
        {
            let (x, sensitivity) = (tile[set.input].load(simd), sensitivity.load(simd));
            // Its own branch lets the commonest shape stay in registers.
            if set.shape.kind() == ShapeKind::Gaussian {
                let [by_width, by_center, ..] = set.shape.log_gradient(x, x);
                sink(sensitivity, by_width);
                sink(sensitivity, by_center);
            } else {
                for &by_parameter in
                    &set.shape.log_gradient(x, degree.load(simd))[..set.shape.parameters().len()]
                {
                    sink(sensitivity, by_parameter);
                }
            }
        }
    }
}

/// Which parameters to differentiate in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Premises,
    Consequents,
    Both,
}

/// The cross-entropy or half the squared error, summed with weights and differentiated. Parts that
/// were not wanted are empty.
pub(crate) struct Gradient {
    pub premises: Vec<f64>,
    pub consequents: Vec<f64>,
    /// Each output's weighted sum of squared errors or cross-entropy.
    pub losses: Vec<f64>,
}

impl Merge for Gradient {
    fn merge(&mut self, other: Self) {
        self.premises.merge(other.premises);
        self.consequents.merge(other.consequents);
        self.losses.merge(other.losses);
    }
}

impl Gradient {
    /// Over all rows.
    pub fn of(network: &Network, rows: &Rows, wanted: Wanted) -> Self {
        Self::of_span(network, rows, 0..rows.inputs.rows(), wanted)
    }

    /// Over a span of rows.
    pub fn of_span(network: &Network, rows: &Rows, span: Range<usize>, wanted: Wanted) -> Self {
        let (first, consequents) = (span.start / TILE, &network.consequents);
        let sums = |count, skipped| vec![RunningSum::default(); if wanted == skipped { 0 } else { count }];
        let pass =
            anfis_core::parallel::Pass::new(span.end.div_ceil(TILE) - first, 3 * TILE * network.cost());
        pass.with_blocks_of(8).fold(|indices| {
            let mut by_premise = sums(parameters::count(&network.premises), Wanted::Consequents);
            let mut by_consequent = sums(consequents.values.len(), Wanted::Premises);
            let mut losses = vec![RunningSum::default(); consequents.outputs];
            let (mut backward, mut errors) = (Backward::new(network), vec![Column::ZERO; consequents.outputs]);
            for index in indices.map(|index| first + index) {
                let (tile, mut weights) = (rows.inputs.tile(index), *rows.inputs.weights(index));
                weights[..span.start.saturating_sub(index * TILE)].fill(0.0);
                weights[TILE.min(span.end - index * TILE)..].fill(0.0);
                backward.forward(network, tile);
                errors.copy_from_slice(&backward.outputs);
                if rows.measure == Measure::CrossEntropy {
                    add_cross_entropy(&mut errors, rows.targets.tile(index), &weights, &mut losses);
                }
                vectorized!(simd => {
                    for (at, target) in rows.targets.tile(index).iter().enumerate() {
                        let error = errors[at].load(simd) - target.load(simd);
                        errors[at] = (error * weights.load(simd)).store();
                        if rows.measure == Measure::Rmse {
                            losses[at].add_product(error, errors[at].load(simd));
                        }
                    }
                    let mut sums = by_consequent.chunks_exact_mut(consequents.slopes + 1);
                    for error in &errors {
                        for (share, sums) in backward.firing.shares.iter().zip(&mut sums) {
                            RunningSum::add_weighted(sums, &tile[..consequents.slopes], error.load(simd) * share.load(simd));
                        }
                    }
                });
                if !by_premise.is_empty() {
                    backward.propagate(&network.premises, 0, &errors);
                    let mut next = 0;
                    vectorized!(simd => backward.each_derivative(simd, &network.premises, tile, #[inline(always)] |left, right| {
                        by_premise[next].add_product(left, right);
                        next += 1;
                    }));
                }
            }
            let [premises, consequents, losses] = [by_premise, by_consequent, losses].map(|sums| RunningSum::totals(&sums));
            Self { premises, consequents, losses }
        })
    }
}

#[cfg(test)]
mod tests {
    use anfis_testkit::{random_rule_base, uniform};

    use super::*;
    use crate::Examples;
    use crate::examples::Units;

    #[test]
    fn gradients_match_finite_differences_for_every_shape_and_operator() {
        let (inputs, targets, weights) = (uniform(45, 3, 1), uniform(45, 2, 2), uniform(45, 1, 3));
        let numbers = Examples::new(&inputs, &targets).unwrap();
        let classes = Examples::of_classes(inputs.view(), &targets.largest_per_row(), 2).unwrap();
        for seed in 0..60 {
            let (examples, half) = if seed % 3 == 0 { (&classes, 1.0) } else { (&numbers, 0.5) };
            let examples = examples.view().weighted(weights.values()).unwrap();
            let rows = Rows::new(&examples, &Units::unscaled(&examples));
            let loss = |network: &Network| half * rows.mass * rows.errors(network).iter().sum::<f64>();
            let network = Network::for_training(&random_rule_base(seed), true);
            let gradient = Gradient::of(&network, &rows, Wanted::Both);
            let assert_slope = |analytic: f64, nudge: &dyn Fn(&mut Network, f64)| {
                let [behind, ahead] = [-1e-7, 1e-7].map(|shift| {
                    let mut moved = network.clone();
                    nudge(&mut moved, shift);
                    loss(&moved)
                });
                approx::assert_relative_eq!(
                    analytic,
                    (ahead - behind) / 2e-7,
                    epsilon = 1e-5,
                    max_relative = 1e-5
                );
            };
            for (at, &analytic) in gradient.premises.iter().enumerate() {
                assert_slope(analytic, &|network, shift| {
                    network.premises.change_sets(|sets| {
                        *sets.iter_mut().flat_map(|set| set.shape.parameters_mut()).nth(at).unwrap() += shift
                    });
                });
            }
            for (at, &analytic) in gradient.consequents.iter().enumerate() {
                assert_slope(analytic, &|network, shift| network.consequents.values[at] += shift);
            }
        }
    }
}
