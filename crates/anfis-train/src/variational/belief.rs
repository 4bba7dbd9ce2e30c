//! How sure we are of one family of parameters: each has a Gaussian prior around zero, and a Gaussian
//! posterior whose precision comes from Adam's mean squared gradient.

use std::ops::Range;

use anfis_core::vectorized;

use super::parameters::keep_columns;
use super::recipe::{FAMILY_ANCHOR, FAMILY_POOLING, HIGHEST_PRECISION, PRIOR_RATE, Recipe};
use crate::adam::Adam;

pub(super) struct Belief {
    pub adam: Adam,
    /// The deviation of each parameter's draws.
    deviations: Vec<f64>,
    /// A batch's mean squared gradient times this estimates the curvature of the loss over all rows.
    to_curvature: f64,
}

impl Belief {
    pub fn new(prior_variances: impl Iterator<Item = f64>, to_curvature: f64) -> Self {
        let adam = Adam::with_prior(prior_variances.map(f64::recip).collect());
        Self { deviations: vec![0.0; adam.free.len()], adam, to_curvature }
    }

    pub fn draw(&self, means: &[f64], normals: &[f64], drawn: &mut [f64]) {
        let posteriors = means.iter().zip(&self.deviations);
        let draws = drawn.iter_mut().zip(posteriors).zip(normals);
        vectorized!(_simd => for ((drawn, (mean, deviation)), normal) in draws {
            *drawn = mean + deviation * normal;
        });
    }

    /// Sets the draws' deviations to this share of the posterior's.
    pub fn renew_deviations(&mut self, share: f64) {
        let count = self.deviations.len();
        let Adam { free, precisions, squares, .. } = &self.adam;
        let (free, precisions, squares) = (&free[..count], &precisions[..count], &squares[..count]);
        let deviations = &mut self.deviations[..];
        let to_curvature = self.to_curvature;
        vectorized!(_simd => for at in 0..count {
            deviations[at] = free[at] * share / (to_curvature * squares[at] + precisions[at]).sqrt();
        });
    }

    /// One over the posterior's variance.
    pub fn precision(&self, at: usize) -> f64 {
        self.to_curvature * self.adam.squares[at] + self.adam.precisions[at]
    }

    /// How many of these parameters the data determines, rather than the prior at this weight.
    pub fn determined(&self, span: Range<usize>, prior_weight: f64) -> f64 {
        let Adam { free, precisions, squares, .. } = &self.adam;
        let by_data = |at: usize| {
            free[at] * squares[at] / (squares[at] + prior_weight * precisions[at] / self.to_curvature)
        };
        span.map(by_data).sum()
    }

    /// MacKay's update of the prior that each group of parameters shares: its variance becomes the sum
    /// of squared means over the number determined, pooled with the other groups and with `start`.
    pub fn adapt_priors(&mut self, means: &[f64], groups: &[Range<usize>], start: f64, recipe: &Recipe) {
        let squares_in =
            |group: &Range<usize>| means[group.clone()].iter().map(|mean| mean * mean).sum::<f64>();
        let squares: Vec<f64> = groups.iter().map(squares_in).collect();
        let determined: Vec<f64> =
            groups.iter().map(|group| self.determined(group.clone(), recipe.prior_weight)).collect();
        let family = (squares.iter().sum::<f64>() + FAMILY_POOLING * start)
            / (determined.iter().sum::<f64>() + FAMILY_POOLING);
        let family = family * (start / family).powf(FAMILY_ANCHOR);
        for ((group, squares), determined) in groups.iter().zip(squares).zip(determined) {
            let now = self.adam.precisions[group.start];
            let wanted = (determined + recipe.pooling) / (squares + recipe.pooling * family);
            let moved = now * (wanted.min(HIGHEST_PRECISION) / now).powf(PRIOR_RATE);
            self.adam.precisions[group.clone()].fill(moved);
        }
    }

    /// From now on the parameter is zero, and neither moves nor is drawn.
    pub fn hold_at_zero(&mut self, means: &mut [f64], at: usize) {
        means[at] = 0.0;
        self.adam.free[at] = 0.0;
        self.deviations[at] = 0.0;
    }

    pub fn keep_rules(&mut self, kept: &[bool]) {
        let Adam { free, precisions, momenta, squares } = &mut self.adam;
        for values in [free, precisions, momenta, squares, &mut self.deviations] {
            keep_columns(values, kept);
        }
    }
}
