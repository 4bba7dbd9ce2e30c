//! The backward pass on one batch: the chain rule through each step of the forward pass, in reverse.
//!
//! A buffer named `by_…` holds the loss's derivative in the forward pass's buffer of that name.

use anfis_core::simd::{Lanes, Real, TILE};
use anfis_core::vectorized;
use faer::{Mat, MatMut};

use super::forward::{Forward, read, write};
use super::parameters::{CONSTANT_TERM, Grid, Parameters, Sizes, slope_term};
use crate::linalg::multiply;

pub(super) struct Backward {
    /// The loss fills this in.
    pub by_outputs: Mat<f64>,
    by_proposals: Mat<f64>,
    by_log_strengths: Mat<f64>,
    by_formula_coefficients: Grid,
    by_strength_coefficients: Mat<f64>,
    /// The gradient of the batch's mean loss in the parameters that the forward pass ran on.
    pub gradient: Parameters,
}

impl Backward {
    pub fn new(sizes: Sizes, rows: usize) -> Self {
        Self {
            by_outputs: Mat::zeros(rows, sizes.outputs),
            by_proposals: Mat::zeros(rows, sizes.outputs * sizes.rules),
            by_log_strengths: Mat::zeros(rows, sizes.rules),
            by_formula_coefficients: Grid::filled(sizes.terms() * sizes.outputs, sizes.rules, 0.0),
            by_strength_coefficients: Mat::zeros(sizes.rules, sizes.condition_features()),
            gradient: Parameters::zeros(sizes),
        }
    }

    /// Turns `by_outputs` into the gradient.
    pub fn run(&mut self, forward: &Forward, parameters: &Parameters, anchors: &Grid) {
        self.through_shares(forward);
        let sizes = forward.sizes;
        let per_row = (forward.rows() as f64).recip();
        let by_strengths = self.by_strength_coefficients.as_mut();
        multiply(
            by_strengths,
            self.by_log_strengths.transpose(),
            forward.condition_features.as_ref(),
            per_row,
        );
        let by_formulas = &mut self.by_formula_coefficients.values;
        let by_formulas =
            MatMut::from_column_major_slice_mut(by_formulas, self.by_proposals.ncols(), sizes.terms());
        multiply(by_formulas, self.by_proposals.transpose(), forward.formula_features.as_ref(), per_row);
        self.through_strengths(sizes, parameters);
        self.through_formulas(sizes, anchors);
    }

    /// An output is `Σ share · proposal`. Its derivative in a proposal is the share, and in a log strength
    /// it is `share · (proposal − output)`.
    fn through_shares(&mut self, forward: &Forward) {
        let sizes = forward.sizes;
        vectorized!(simd => for first in (0..forward.rows()).step_by(TILE) {
            for rule in 0..sizes.rules {
                let share = read(simd, &forward.shares, first, rule);
                let mut by_log_strength = Lanes::splat(simd, 0.0);
                for output in 0..sizes.outputs {
                    let column = sizes.proposal_column(output, rule);
                    let by_proposal = read(simd, &self.by_outputs, first, output) * share;
                    let proposal = read(simd, &forward.proposals, first, column);
                    let lead = proposal - read(simd, &forward.outputs, first, output);
                    by_log_strength = by_proposal.times_plus(lead, by_log_strength);
                    write(by_proposal, &mut self.by_proposals, first, column);
                }
                write(by_log_strength, &mut self.by_log_strengths, first, rule);
            }
        });
    }

    /// The coefficients of x, x² and 1 are `2 s² c`, `−s²` and `b − Σ s² c²`.
    fn through_strengths(&mut self, sizes: Sizes, parameters: &Parameters) {
        let by_feature = |feature: usize| &self.by_strength_coefficients.col_as_slice(feature)[..sizes.rules];
        let by_constant = by_feature(sizes.constant_feature());
        self.gradient.log_weights.values.copy_from_slice(by_constant);
        vectorized!(_simd => for input in 0..sizes.inputs {
            // Cutting every list to one length lets the compiler drop the bounds checks.
            let by_x = by_feature(sizes.linear_feature(input));
            let by_square = by_feature(sizes.squared_feature(input));
            let centers = &parameters.centers.row(input)[..sizes.rules];
            let sharpness = &parameters.sharpness.row(input)[..sizes.rules];
            let by_center = &mut self.gradient.centers.row_mut(input)[..sizes.rules];
            let by_sharpness = &mut self.gradient.sharpness.row_mut(input)[..sizes.rules];
            for rule in 0..sizes.rules {
                let (c, s) = (centers[rule], sharpness[rule]);
                by_center[rule] = 2.0 * s * s * (by_x[rule] - c * by_constant[rule]);
                let by_squared_sharpness = 2.0 * c * by_x[rule] - by_square[rule] - c * c * by_constant[rule];
                by_sharpness[rule] = 2.0 * s * by_squared_sharpness;
            }
        });
    }

    /// The shared line is in every rule's formula, and a departure's slope is also in its constant.
    fn through_formulas(&mut self, sizes: Sizes, anchors: &Grid) {
        let by_formulas = &self.by_formula_coefficients;
        let Parameters { departures, shared, .. } = &mut self.gradient;
        departures.values.copy_from_slice(&by_formulas.values);
        vectorized!(_simd => {
            for (by_shared, by_rules) in shared.values.iter_mut().zip(by_formulas.rows()) {
                *by_shared = sum(by_rules);
            }
            for (input, anchors) in anchors.rows().enumerate() {
                for output in 0..sizes.outputs {
                    let by_slopes = departures.row_mut(sizes.formula_row(slope_term(input), output));
                    let by_constants = by_formulas.row(sizes.formula_row(CONSTANT_TERM, output));
                    let of_rules = by_slopes.iter_mut().zip(by_constants).zip(anchors);
                    for ((by_slope, by_constant), anchor) in of_rules {
                        *by_slope -= by_constant * anchor;
                    }
                }
            }
        });
    }
}

/// Eight running sums let the compiler vectorize what it may not reorder.
#[inline(always)]
fn sum(values: &[f64]) -> f64 {
    let (eights, rest) = values.as_chunks::<8>();
    let sums = eights.iter().fold([0.0; 8], |sums, eight| std::array::from_fn(|at| sums[at] + eight[at]));
    sums.iter().chain(rest).sum()
}
