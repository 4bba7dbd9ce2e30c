//! Examples scaled and tiled for the passes, and a network's loss on them.

use anfis_core::simd::{Column, Real, RunningSum, softmax};
use anfis_core::{Tiles, vectorized};
use anfis_model::Network;

use crate::units::Units;
use crate::{Examples, Measure};

/// Scaled, tiled examples. The weights, on the inputs' tiles, average 1 over the rows that have any.
#[derive(Clone)]
pub(crate) struct Rows {
    pub inputs: Tiles,
    pub targets: Tiles,
    /// The total weight, which is also the number of rows that count.
    pub mass: f64,
    pub measure: Measure,
}

impl Rows {
    pub fn new(examples: &Examples, units: &Units) -> Self {
        Self::with_weights(examples, examples.relative_weights().as_deref(), units)
    }

    /// Takes the weights as they are.
    pub fn with_weights(examples: &Examples, weights: Option<&[f64]>, units: &Units) -> Self {
        let inputs = Tiles::new(examples.inputs(), weights).scaled(&units.inputs);
        Self {
            mass: inputs.total_weight(),
            measure: if examples.has_classes() { Measure::CrossEntropy } else { Measure::Rmse },
            inputs,
            targets: Tiles::new(examples.targets(), None).scaled(&units.targets),
        }
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        let inputs = self.inputs.select(rows);
        Self {
            mass: inputs.total_weight(),
            inputs,
            targets: self.targets.select(rows),
            measure: self.measure,
        }
    }

    /// Each output's mean squared error or cross-entropy.
    pub fn errors(&self, network: &Network) -> Vec<f64> {
        let outputs = self.targets.width();
        let sums = self.inputs.pass(network.cost()).fold(|indices| {
            let mut firing = network.premises.firing();
            let mut predicted = vec![Column::ZERO; outputs];
            let mut sums = vec![RunningSum::default(); outputs];
            for index in indices {
                network.forward(self.inputs.tile(index), &mut firing, &mut [], &mut predicted);
                self.add_losses(index, self.inputs.weights(index), &mut predicted, &mut sums);
            }
            RunningSum::totals(&sums)
        });
        sums.iter().map(|sum| sum / self.mass).collect()
    }

    /// Adds each output's weighted loss on one tile to its sum, and replaces the outputs with the
    /// derivatives in them of the cross-entropy, or of half the squared error.
    pub fn add_losses(
        &self,
        index: usize,
        weights: &Column,
        outputs: &mut [Column],
        sums: &mut [RunningSum],
    ) {
        let targets = self.targets.tile(index);
        if self.measure == Measure::CrossEntropy {
            add_cross_entropy(outputs, targets, weights, sums);
        }
        vectorized!(simd => for ((output, target), sum) in outputs.iter_mut().zip(targets).zip(sums) {
            let error = output.load(simd) - target.load(simd);
            let weighted = error * weights.load(simd);
            if self.measure == Measure::Rmse {
                sum.add_product(error, weighted);
            }
            *output = weighted.store();
        });
    }
}

/// Turns the scores of a tile into probabilities, and adds each class's cross-entropy to its sum.
fn add_cross_entropy(scores: &mut [Column], targets: &[Column], weights: &Column, sums: &mut [RunningSum]) {
    vectorized!(simd => {
        softmax(simd, scores);
        for ((sum, probability), target) in sums.iter_mut().zip(&*scores).zip(targets) {
            sum.add_product(-probability.load(simd).ln(), target.load(simd) * weights.load(simd));
        }
    });
}
