//! The gradient of a network's loss over some rows.

use std::ops::Range;

use anfis_core::parallel::{Merge, Pass};
use anfis_core::simd::{Column, RunningSum, TILE};
use anfis_core::vectorized;
use anfis_model::Network;

use crate::backward::Backward;
use crate::parameters;
use crate::rows::Rows;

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
        let first = span.start / TILE;
        let pass = Pass::new(span.end.div_ceil(TILE) - first, 3 * TILE * network.cost());
        pass.with_blocks_of(8).fold(|indices| {
            let mut sums = Sums::new(network, wanted);
            for index in indices.map(|index| first + index) {
                // Rows of the first and last tile may lie outside the span.
                let mut weights = *rows.inputs.weights(index);
                weights[..span.start.saturating_sub(index * TILE)].fill(0.0);
                weights[TILE.min(span.end - index * TILE)..].fill(0.0);
                sums.add(network, rows, index, &weights);
            }
            Self {
                premises: RunningSum::totals(&sums.by_premise),
                consequents: RunningSum::totals(&sums.by_consequent),
                losses: RunningSum::totals(&sums.losses),
            }
        })
    }
}

/// The running sums of one block, and its scratch.
struct Sums {
    by_premise: Vec<RunningSum>,
    by_consequent: Vec<RunningSum>,
    losses: Vec<RunningSum>,
    backward: Backward,
    by_outputs: Vec<Column>,
}

impl Sums {
    fn new(network: &Network, wanted: Wanted) -> Self {
        let sums = |count, skipped| vec![RunningSum::default(); if wanted == skipped { 0 } else { count }];
        let outputs = network.consequents.outputs;
        Self {
            by_premise: sums(parameters::count(&network.premises), Wanted::Consequents),
            by_consequent: sums(network.consequents.values.len(), Wanted::Premises),
            losses: vec![RunningSum::default(); outputs],
            backward: Backward::new(network),
            by_outputs: vec![Column::ZERO; outputs],
        }
    }

    fn add(&mut self, network: &Network, rows: &Rows, index: usize, weights: &Column) {
        let Self { by_premise, by_consequent, losses, backward, by_outputs } = self;
        let tile = rows.inputs.tile(index);
        backward.forward(network, tile);
        by_outputs.copy_from_slice(&backward.outputs);
        rows.add_losses(index, weights, by_outputs, losses);

        let inputs = &tile[..network.consequents.slopes];
        let mut formulas = by_consequent.chunks_exact_mut(inputs.len() + 1);
        vectorized!(simd => for (output, by_output) in by_outputs.iter().enumerate() {
            for (share, sums) in backward.shares(network, output).iter().zip(&mut formulas) {
                RunningSum::add_weighted(sums, inputs, by_output.load(simd) * share.load(simd));
            }
        });
        if by_premise.is_empty() {
            return;
        }
        backward.propagate(network, 0, by_outputs);
        let mut next = 0;
        vectorized!(simd => backward.each_derivative(simd, network, tile, #[inline(always)] |left, right| {
            by_premise[next].add_product(left, right);
            next += 1;
        }));
    }
}

#[cfg(test)]
mod tests {
    use anfis_model::PlacedSet;
    use anfis_rules::Lower;
    use anfis_testkit::{random_rule_base, random_type_2, uniform};

    use super::*;
    use crate::Examples;
    use crate::units::Units;

    fn nudge_parameter(sets: &mut [PlacedSet], mut at: usize, shift: f64) {
        for PlacedSet { shape, .. } in sets {
            let (own, count) = (shape.parameters().len(), parameters::of_set(shape).count());
            match shape.lower() {
                _ if at >= count => at -= count,
                Some(lower) if at >= own => {
                    let (by_scale, by_lag) = if at == own { (shift, 0.0) } else { (0.0, shift) };
                    *shape = shape
                        .with_lower(Lower::new(lower.scale() + by_scale, lower.lags().map(|it| it + by_lag)));
                    return;
                }
                _ => return shape.parameters_mut()[at] += shift,
            }
        }
    }

    #[test]
    fn gradients_match_finite_differences_for_every_shape_and_operator() {
        let (inputs, targets, weights) = (uniform(45, 3, 1), uniform(45, 2, 2), uniform(45, 1, 3));
        let numbers = Examples::new(&inputs, &targets).unwrap();
        let classes = Examples::of_classes(inputs.view(), &targets.largest_per_row(), 2).unwrap();
        for seed in 0..180 {
            let (examples, half) = if seed % 3 == 0 { (&classes, 1.0) } else { (&numbers, 0.5) };
            let examples = examples.view().weighted(weights.values()).unwrap();
            let rows = Rows::new(&examples, &Units::unscaled(&examples));
            let loss = |network: &Network| half * rows.mass * rows.errors(network).iter().sum::<f64>();
            let network = match seed / 60 {
                0 => Network::for_training(&random_rule_base(seed), true),
                1 => Network::by_terms(&random_rule_base(seed), true),
                _ => Network::by_terms(&random_type_2(seed), true),
            };
            let gradient = Gradient::of(&network, &rows, Wanted::Both);
            let assert_slope = |analytic: f64, nudge: &dyn Fn(&mut Network, f64)| {
                let [behind, ahead] = [-1e-7, 1e-7].map(|shift| {
                    let mut moved = network.clone();
                    nudge(&mut moved, shift);
                    loss(&moved)
                });
                let numeric = (ahead - behind) / 2e-7;
                let agree = approx::relative_eq!(analytic, numeric, epsilon = 1e-5, max_relative = 1e-5);
                assert!(agree, "seed {seed}: {analytic} for {numeric}");
            };
            for (at, &analytic) in gradient.premises.iter().enumerate() {
                assert_slope(analytic, &|network, shift| {
                    network.premises.change_sets(|sets| nudge_parameter(sets, at, shift));
                });
            }
            for (at, &analytic) in gradient.consequents.iter().enumerate() {
                assert_slope(analytic, &|network, shift| network.consequents.values[at] += shift);
            }
        }
    }
}
