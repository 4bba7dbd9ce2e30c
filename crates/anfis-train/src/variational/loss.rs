//! The negative log likelihood: Huber's with a running noise variance, or cross-entropy.

use anfis_core::simd::{Column, Real, TILE};
use anfis_core::{Scaling, vectorized};
use faer::Mat;

use super::forward::{read, softmax_of_tile, write};
use super::recipe::{
    EXCESS_SHARE, FARTHEST_LOG_ODDS, LEAST_CURVATURE, LEAST_NOISE, MOST_JITTERED_NOISE, NOISE_SHARE,
    OPTIMISM, OUTLIER, TAIL_SHARE,
};
use crate::{Examples, Measure};

#[derive(Clone)]
pub(super) enum Loss {
    Numbers {
        /// From the user's units to those of the outputs.
        scaling: Scaling,
        /// σ² of each output.
        variances: Vec<f64>,
        /// The factor by which the true noise variance is taken to exceed that of the residuals.
        inflation: f64,
        tails: Vec<Tail>,
    },
    /// One output, the log odds of the second class.
    TwoClasses,
    Classes {
        /// Scratch for the softmax, a column per class.
        tile: Vec<Column>,
    },
}

/// The residuals of one output that are too large to pull in full.
#[derive(Clone, Copy)]
pub(super) struct Tail {
    /// Where they begin, in noise deviations (δ).
    pub start: f64,
    /// The mean pull that they lose. Every row makes up for it, so that the outputs estimate the mean.
    pub excess: f64,
}

/// The rows of one batch.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    pub examples: &'a Examples<'a>,
    /// The weight of every example, with a mean of 1.
    pub weights: Option<&'a [f64]>,
    pub rows: &'a [usize],
}

impl Batch<'_> {
    fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }
}

impl Loss {
    pub fn new(examples: &Examples, scaling: &Scaling) -> Self {
        match (examples.has_classes(), examples.targets().columns()) {
            (false, outputs) => Self::Numbers {
                scaling: scaling.clone(),
                variances: vec![1.0; outputs],
                inflation: 1.0,
                tails: vec![Tail { start: OUTLIER, excess: 0.0 }; outputs],
            },
            (true, 2) => Self::TwoClasses,
            (true, classes) => Self::Classes { tile: vec![Column::ZERO; classes] },
        }
    }

    pub fn outputs(&self) -> usize {
        match self {
            Self::Numbers { variances, .. } => variances.len(),
            Self::TwoClasses => 1,
            Self::Classes { tile } => tile.len(),
        }
    }

    pub fn measure(&self) -> Measure {
        if matches!(self, Self::Numbers { .. }) { Measure::Rmse } else { Measure::CrossEntropy }
    }

    /// The unexplained spread of the targets, from 0 to 1.
    pub fn noise_level(&self) -> f64 {
        match self {
            Self::Numbers { variances, .. } => {
                variances.iter().copied().fold(MOST_JITTERED_NOISE, f64::min).sqrt()
            }
            _ => 1.0,
        }
    }

    /// The same with further noise, given as each target's variance in the user's units.
    pub fn with_noise(&self, noise: &[f64]) -> Self {
        let mut loss = self.clone();
        if let Self::Numbers { variances, scaling, .. } = &mut loss {
            for ((variance, noise), unit) in variances.iter_mut().zip(noise).zip(scaling.units()) {
                *variance += noise / (unit * unit);
            }
        }
        loss
    }

    /// Raises the noise for the part of it that fitted parameters hide.
    pub fn allow_for(&mut self, parameters_per_row: f64) {
        if let Self::Numbers { inflation, .. } = self {
            *inflation = 1.0 + OPTIMISM * parameters_per_row;
        }
    }

    /// Writes the derivative of each row's weighted loss in each output. For numbers, it then takes the
    /// batch's residuals into the noise variance.
    pub fn differentiate(&mut self, batch: Batch, outputs: &Mat<f64>, by_outputs: &mut Mat<f64>) {
        let targets = batch.examples.targets();
        let tiles = (0..batch.rows.len()).step_by(TILE);
        match self {
            Self::Numbers { scaling, variances, inflation, tails } => {
                for (output, (variance, (offset, unit))) in
                    variances.iter_mut().zip(scaling.pairs()).enumerate()
                {
                    let tail = &mut tails[output];
                    let limit = tail.start * variance.sqrt();
                    let precision = (*variance * *inflation).recip();
                    let per_unit = unit.recip();
                    let mut squares = 0.0;
                    let mut excess = 0.0;
                    let mut beyond = 0.0;
                    let cells =
                        by_outputs.col_as_slice_mut(output).iter_mut().zip(outputs.col_as_slice(output));
                    for ((by_output, value), &row) in cells.zip(batch.rows) {
                        let residual = value - (targets[row][output] - offset) * per_unit;
                        let pull = batch.weight(row) * residual.max(-limit).min(limit);
                        *by_output = (pull + batch.weight(row) * tail.excess) * precision;
                        squares += residual * pull;
                        excess += batch.weight(row) * residual - pull;
                        beyond += if residual.abs() > limit { batch.weight(row) } else { 0.0 };
                    }
                    let rows = batch.rows.len() as f64;
                    tail.excess += EXCESS_SHARE * (excess / rows - tail.excess);
                    tail.start = (tail.start * (1.0 + (beyond / rows).min(1.0) - TAIL_SHARE)).max(OUTLIER);
                    *variance += NOISE_SHARE * (squares / rows + LEAST_NOISE - *variance);
                }
            }
            Self::TwoClasses => {
                vectorized!(simd => for first in tiles {
                    let against = (-read(simd, outputs, first, 0)).at_most(FARTHEST_LOG_ODDS);
                    write((against.exp() + 1.0).recip(), by_outputs, first, 0);
                });
                subtract_targets(by_outputs, 0, 1, batch);
            }
            Self::Classes { tile } => {
                vectorized!(simd => for first in tiles {
                    softmax_of_tile(simd, outputs, first, tile, by_outputs);
                });
                (0..tile.len()).for_each(|class| subtract_targets(by_outputs, class, class, batch));
            }
        }
    }

    /// The logarithm of each class's probability, given one row's outputs.
    fn log_probabilities(&self, outputs: &[f64]) -> Vec<f64> {
        let scores = if matches!(self, Self::TwoClasses) { &[0.0, outputs[0]] } else { outputs };
        let highest = scores.iter().copied().fold(f64::MIN, f64::max);
        let log_total = highest + scores.iter().map(|score| (score - highest).exp()).sum::<f64>().ln();
        scores.iter().map(|score| score - log_total).collect()
    }

    /// The loss's second derivative in each output of one row.
    pub fn curvatures(&self, outputs: &[f64]) -> Vec<f64> {
        if let Self::Numbers { variances, .. } = self {
            return variances.iter().map(|variance| variance.recip()).collect();
        }
        let logs = self.log_probabilities(outputs);
        logs[..self.outputs()].iter().map(|log| log.exp() * (1.0 - log.exp()) + LEAST_CURVATURE).collect()
    }

    /// What the history shows of one row: its mean squared error in the user's units, or its cross-entropy.
    pub fn error(&self, outputs: &[f64], targets: &[f64]) -> f64 {
        let Self::Numbers { scaling, .. } = self else {
            return self
                .log_probabilities(outputs)
                .iter()
                .zip(targets)
                .map(|(log, target)| -log * target)
                .sum();
        };
        let restored =
            outputs.iter().zip(scaling.pairs()).map(|(output, (offset, unit))| offset + unit * output);
        restored.zip(targets).map(|(output, target)| (output - target).powi(2) / targets.len() as f64).sum()
    }
}

/// Turns a column of probabilities p of a class into the cross-entropy's derivative, `weight · (p − y)`.
fn subtract_targets(by_outputs: &mut Mat<f64>, output: usize, class: usize, batch: Batch) {
    for (cell, &row) in by_outputs.col_as_slice_mut(output).iter_mut().zip(batch.rows) {
        *cell = batch.weight(row) * (*cell - batch.examples.targets()[row][class]);
    }
}
