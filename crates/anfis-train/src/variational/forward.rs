//! The forward pass on one batch, as two matrix products.
//!
//! A log strength is linear in `[x, x², 1]`. On scaled inputs that expansion loses nothing that matters
//! to a gradient, and it lets the products run at the processor's peak. That speed is why this trainer
//! does not use `Network::forward`; `docs/performance.md` has the two side by side.

use anfis_core::simd::{Column, Lanes, Real, Simd, TILE, softmax};
use anfis_core::{Samples, vectorized};
use faer::{Mat, MatRef};

use super::frame::Frame;
use super::parameters::{BACKGROUND, CONSTANT_TERM, Grid, Parameters, Rules, Sizes, slope_term};
use super::recipe::{BACKGROUND_LOG_WEIGHT, FARTHEST_INPUT};
use crate::linalg::multiply;

/// Noise on the inputs of the conditions.
#[derive(Clone, Copy)]
pub(super) struct Jitter<'a> {
    /// For each input, a normal number for each row.
    pub normals: &'a [f64],
    pub deviation: f64,
}

/// The columns of the features that conditions read.
impl Sizes {
    #[inline(always)]
    pub fn linear_feature(self, input: usize) -> usize {
        input
    }

    #[inline(always)]
    pub fn squared_feature(self, input: usize) -> usize {
        self.inputs + input
    }

    #[inline(always)]
    pub fn constant_feature(self) -> usize {
        2 * self.inputs
    }

    pub fn condition_features(self) -> usize {
        2 * self.inputs + 1
    }

    /// The column of the proposals that holds one rule's for one output.
    #[inline(always)]
    pub fn proposal_column(self, output: usize, rule: usize) -> usize {
        output * self.rules + rule
    }
}

/// The buffers of the forward pass. The matrices have a row for each row of the batch, unless noted.
pub(super) struct Forward {
    pub sizes: Sizes,
    /// `[x, x², 1]` of the jittered inputs.
    pub condition_features: Mat<f64>,
    /// `[1, x]` of the plain inputs, by term.
    pub formula_features: Mat<f64>,
    /// By rule and condition feature.
    strength_coefficients: Mat<f64>,
    /// By formula row and rule: the shared line and the departure, with the anchor in the constant.
    formula_coefficients: Grid,
    /// By rule.
    log_strengths: Mat<f64>,
    pub shares: Mat<f64>,
    /// By [`Sizes::proposal_column`].
    pub proposals: Mat<f64>,
    pub outputs: Mat<f64>,
    /// The shares of one tile.
    tile: Vec<Column>,
}

impl Forward {
    /// `rows` is a multiple of [`TILE`].
    pub fn new(sizes: Sizes, rows: usize) -> Self {
        let with_ones = |columns, ones| Mat::from_fn(rows, columns, |_, column| f64::from(column == ones));
        Self {
            sizes,
            condition_features: with_ones(sizes.condition_features(), sizes.constant_feature()),
            formula_features: with_ones(sizes.terms(), CONSTANT_TERM),
            strength_coefficients: Mat::zeros(sizes.rules, sizes.condition_features()),
            formula_coefficients: Grid::filled(sizes.terms() * sizes.outputs, sizes.rules, 0.0),
            log_strengths: Mat::zeros(rows, sizes.rules),
            shares: Mat::zeros(rows, sizes.rules),
            proposals: Mat::zeros(rows, sizes.outputs * sizes.rules),
            outputs: Mat::zeros(rows, sizes.outputs),
            tile: vec![Column::ZERO; sizes.rules],
        }
    }

    pub fn rows(&self) -> usize {
        self.outputs.nrows()
    }

    /// How many coefficients one row's strengths and proposals take.
    pub fn coefficients(&self) -> usize {
        self.formula_coefficients.values.len() + self.sizes.rules * self.sizes.condition_features()
    }

    /// Takes the given rows, and scales them.
    pub fn load(&mut self, frame: &Frame, data: &Samples, rows: &[usize], jitter: Option<Jitter>) {
        let sizes = self.sizes;
        let values = data.values();
        vectorized!(simd => for (input, map) in frame.maps.iter().enumerate() {
            let plain = self.formula_features.col_as_slice_mut(slope_term(input));
            for (cell, row) in plain.iter_mut().zip(rows) {
                *cell = values[row * sizes.inputs + input];
            }
            for first in (0..rows.len()).step_by(TILE) {
                let scaled = (Lanes::read(simd, &plain[first..]) - map.offset) * map.per_unit;
                let mut x = scaled.at_least(-FARTHEST_INPUT).at_most(FARTHEST_INPUT);
                x.write(&mut plain[first..]);
                if let Some(Jitter { normals, deviation }) = jitter {
                    x += Lanes::read(simd, &normals[input * rows.len() + first..]) * deviation;
                }
                write(x, &mut self.condition_features, first, sizes.linear_feature(input));
                write(x.squared(), &mut self.condition_features, first, sizes.squared_feature(input));
            }
        });
    }

    /// Computes the shares, proposals and outputs of the loaded rows.
    pub fn run(&mut self, parameters: &Parameters, anchors: &Grid) {
        self.expand_strengths(parameters);
        self.expand_formulas(parameters, anchors);
        let sizes = self.sizes;
        let formulas = &self.formula_coefficients.values;
        let formulas = MatRef::from_row_major_slice(formulas, sizes.terms(), self.proposals.ncols());
        let strengths = self.strength_coefficients.transpose();
        multiply(self.log_strengths.as_mut(), self.condition_features.as_ref(), strengths, 1.0);
        multiply(self.proposals.as_mut(), self.formula_features.as_ref(), formulas, 1.0);
        vectorized!(simd => for first in (0..self.rows()).step_by(TILE) {
            softmax_of_tile(simd, &self.log_strengths, first, &mut self.tile, &mut self.shares);
            for output in 0..sizes.outputs {
                let mut sum = Lanes::splat(simd, 0.0);
                for (rule, share) in self.tile.iter().enumerate() {
                    let proposal = read(simd, &self.proposals, first, sizes.proposal_column(output, rule));
                    sum = share.load(simd).times_plus(proposal, sum);
                }
                write(sum, &mut self.outputs, first, output);
            }
        });
    }

    /// `b − Σ s² (x − c)² = Σ 2 s² c x − Σ s² x² + (b − Σ s² c²)`.
    fn expand_strengths(&mut self, parameters: &Parameters) {
        let sizes = self.sizes;
        let coefficients = &mut self.strength_coefficients;
        let constants = coefficients.col_as_slice_mut(sizes.constant_feature());
        constants.copy_from_slice(parameters.log_weights.row(0));
        constants[BACKGROUND] = BACKGROUND_LOG_WEIGHT;
        vectorized!(_simd => for input in 0..sizes.inputs {
            let conditions = parameters.centers.row(input).iter().zip(parameters.sharpness.row(input));
            let linear = coefficients.col_as_slice_mut(sizes.linear_feature(input));
            for (coefficient, (c, s)) in linear.iter_mut().zip(conditions.clone()) {
                *coefficient = 2.0 * s * s * c;
            }
            let squared = coefficients.col_as_slice_mut(sizes.squared_feature(input));
            for (coefficient, (_, s)) in squared.iter_mut().zip(conditions.clone()) {
                *coefficient = -s * s;
            }
            let constants = coefficients.col_as_slice_mut(sizes.constant_feature());
            for (coefficient, (c, s)) in constants.iter_mut().zip(conditions) {
                *coefficient -= s * s * c * c;
            }
        });
    }

    /// `shared(x) + departure(x − m)` as one line in x.
    fn expand_formulas(&mut self, parameters: &Parameters, anchors: &Grid) {
        let sizes = self.sizes;
        let formulas = &mut self.formula_coefficients;
        let parts = parameters.departures.rows().zip(&parameters.shared.values);
        vectorized!(_simd => {
            for (coefficients, (departures, shared)) in formulas.rows_mut().zip(parts) {
                for (coefficient, departure) in coefficients.iter_mut().zip(departures) {
                    *coefficient = shared + departure;
                }
            }
            for (input, anchors) in anchors.rows().enumerate() {
                for output in 0..sizes.outputs {
                    let constants = formulas.row_mut(sizes.formula_row(CONSTANT_TERM, output));
                    let slopes = parameters.departures.row(sizes.formula_row(slope_term(input), output));
                    for ((constant, slope), anchor) in constants.iter_mut().zip(slopes).zip(anchors) {
                        *constant -= slope * anchor;
                    }
                }
            }
        });
    }

    /// Runs the rules on at most `most` evenly spread rows, and hands `each` these buffers, a place in
    /// the batch, and the row that is there.
    pub fn visit(
        &mut self,
        rules: &Rules,
        frame: &Frame,
        data: &Samples,
        most: usize,
        mut each: impl FnMut(&Self, usize, usize),
    ) {
        let rows: Vec<usize> = (0..data.rows()).step_by(data.rows().div_ceil(most)).collect();
        for rows in rows.chunks(self.rows()) {
            let padded: Vec<usize> = rows.iter().copied().cycle().take(self.rows()).collect();
            self.load(frame, data, &padded, None);
            self.run(&rules.parameters, &rules.anchors);
            for (place, &row) in rows.iter().enumerate() {
                each(self, place, row);
            }
        }
    }
}

/// A tile of one column, from row `first` on.
#[inline(always)]
pub(super) fn read<S: Simd>(simd: S, matrix: &Mat<f64>, first: usize, column: usize) -> Lanes<S> {
    Lanes::read(simd, &matrix.col_as_slice(column)[first..])
}

#[inline(always)]
pub(super) fn write<S: Simd>(values: Lanes<S>, matrix: &mut Mat<f64>, first: usize, column: usize) {
    values.write(&mut matrix.col_as_slice_mut(column)[first..]);
}

/// The softmax of a tile of rows of `logs`, left both in `tile` and in `shares`.
#[inline(always)]
pub(super) fn softmax_of_tile<S: Simd>(
    simd: S,
    logs: &Mat<f64>,
    first: usize,
    tile: &mut [Column],
    shares: &mut Mat<f64>,
) {
    for (column, log) in tile.iter_mut().enumerate() {
        *log = read(simd, logs, first, column).store();
    }
    softmax(simd, tile);
    for (column, share) in tile.iter().enumerate() {
        write(share.load(simd), shares, first, column);
    }
}
