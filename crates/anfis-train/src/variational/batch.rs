//! One batch, forward and backward, as four matrix products.
//!
//! A log strength is linear in `[x, x², 1]`. On scaled inputs that expansion loses nothing that
//! matters to a gradient, and it lets the products run at the processor's peak.

use anfis_core::simd::{Column, Lanes, Real, TILE, softmax};
use anfis_core::{Samples, vectorized};
use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};

use super::frame::Frame;
use super::posterior::{BACKGROUND_LOG_WEIGHT, Posterior, Values};

/// Scaled inputs are cut off here, so that one wild cell cannot overflow a step.
const FARTHEST: f64 = 1e3;

pub(super) struct Batch {
    /// Jittered inputs, their squares, ones, and the plain inputs. Conditions read the first three
    /// parts, and consequents the last two.
    features: Mat<f64>,
    /// The coefficients of each rule's log strength, and then their slopes.
    gates: Mat<f64>,
    /// The coefficients of each rule's proposals, and then their slopes.
    formulas: Vec<f64>,
    /// Each rule's share, and then the loss's slope in its log strength.
    pub shares: Mat<f64>,
    /// What each rule proposes, output by output, and then the loss's slope in that.
    pub proposals: Mat<f64>,
    pub outputs: Mat<f64>,
    /// The loss's slope in each output.
    pub errors: Mat<f64>,
    scratch: Vec<Column>,
    inputs: usize,
}

impl Batch {
    /// `rows` is a multiple of [`TILE`].
    pub fn new(&Posterior { rules, inputs, outputs, .. }: &Posterior, rows: usize) -> Self {
        Self {
            features: Mat::from_fn(rows, 3 * inputs + 1, |_, column| f64::from(column == 2 * inputs)),
            gates: Mat::zeros(rules, 2 * inputs + 1),
            formulas: vec![0.0; (inputs + 1) * outputs * rules],
            shares: Mat::zeros(rows, rules),
            proposals: Mat::zeros(rows, outputs * rules),
            outputs: Mat::zeros(rows, outputs),
            errors: Mat::zeros(rows, outputs),
            scratch: vec![Column::ZERO; rules],
            inputs,
        }
    }

    pub fn rows(&self) -> usize {
        self.features.nrows()
    }

    /// The rough number of arithmetic operations in one step.
    pub fn cost(&self) -> usize {
        let parameters = self.formulas.len() + self.gates.nrows() * self.gates.ncols();
        self.rows() * (2 * parameters + 64 * self.gates.nrows()) + 200 * parameters
    }

    /// Takes the given rows. `jitter` holds normal numbers and their deviation.
    pub fn load(&mut self, frame: &Frame, data: &Samples, rows: &[usize], jitter: Option<(&[f64], f64)>) {
        let (size, inputs, values) = (self.rows(), self.inputs, data.values());
        vectorized!(simd => for (input, &(offset, per_unit)) in frame.maps.iter().enumerate() {
            let plain = 2 * inputs + 1 + input;
            let cells = self.features.col_as_slice_mut(plain).iter_mut().zip(rows);
            cells.for_each(|(cell, row)| *cell = values[row * inputs + input]);
            for first in (0..size).step_by(TILE) {
                let column = &mut self.features.col_as_slice_mut(plain)[first..];
                let mut x = ((Lanes::read(simd, column) - offset) * per_unit).at_least(-FARTHEST).at_most(FARTHEST);
                x.write(column);
                if let Some((normals, deviation)) = jitter {
                    x += Lanes::read(simd, &normals[input * size + first..]) * deviation;
                }
                x.write(&mut self.features.col_as_slice_mut(input)[first..]);
                x.squared().write(&mut self.features.col_as_slice_mut(inputs + input)[first..]);
            }
        });
    }

    pub fn forward(&mut self, posterior: &Posterior, values: Values) {
        self.expand(posterior, values);
        let (size, rules, terms) = (self.rows(), posterior.rules, self.inputs + 1);
        let formulas = MatRef::from_row_major_slice(&self.formulas, terms, self.proposals.ncols());
        multiply(
            self.shares.as_mut(),
            self.features.subcols(0, 2 * self.inputs + 1),
            self.gates.transpose(),
            1.0,
        );
        multiply(self.proposals.as_mut(), self.features.subcols(2 * self.inputs, terms), formulas, 1.0);
        vectorized!(simd => for first in (0..size).step_by(TILE) {
            for (rule, share) in self.scratch.iter_mut().enumerate() {
                *share = Lanes::read(simd, &self.shares.col_as_slice(rule)[first..]).store();
            }
            softmax(simd, &mut self.scratch);
            for (rule, share) in self.scratch.iter().enumerate() {
                share.load(simd).write(&mut self.shares.col_as_slice_mut(rule)[first..]);
            }
            for output in 0..posterior.outputs {
                let mut sum = Lanes::splat(simd, 0.0);
                for (rule, share) in self.scratch.iter().enumerate() {
                    let proposal = Lanes::read(simd, &self.proposals.col_as_slice(output * rules + rule)[first..]);
                    sum = share.load(simd).times_plus(proposal, sum);
                }
                sum.write(&mut self.outputs.col_as_slice_mut(output)[first..]);
            }
        });
    }

    /// Sets the gates and formulas from the parameters.
    fn expand(&mut self, posterior: &Posterior, values: Values) {
        let (rules, inputs, per_term) = (posterior.rules, self.inputs, self.proposals.ncols());
        let premises = values
            .of(&posterior.centers)
            .chunks_exact(rules)
            .zip(values.of(&posterior.scales).chunks_exact(rules));
        let departures = values.of(&posterior.departures);
        let mut constants = values.of(&posterior.log_weights).to_vec();
        constants[0] = BACKGROUND_LOG_WEIGHT;
        vectorized!(_simd => {
            for (input, (centers, scales)) in premises.enumerate() {
                let rules = || centers.iter().zip(scales);
                self.gates.col_as_slice_mut(input).iter_mut().zip(rules()).for_each(|(gate, (c, s))| *gate = 2.0 * s * s * c);
                self.gates.col_as_slice_mut(inputs + input).iter_mut().zip(scales).for_each(|(gate, s)| *gate = -s * s);
                constants.iter_mut().zip(rules()).for_each(|(gate, (c, s))| *gate -= s * s * c * c);
            }
            self.gates.col_as_slice_mut(2 * inputs).copy_from_slice(&constants);
            let terms = self.formulas.chunks_exact_mut(rules).zip(departures.chunks_exact(rules));
            for ((formulas, departures), shared) in terms.zip(values.of(&posterior.shared)) {
                formulas.iter_mut().zip(departures).for_each(|(formula, departure)| *formula = shared + departure);
            }
            for (slopes, middles) in departures[per_term..].chunks_exact(per_term).zip(posterior.middles.chunks_exact(rules)) {
                for (constants, slopes) in self.formulas.chunks_exact_mut(rules).zip(slopes.chunks_exact(rules)) {
                    constants.iter_mut().zip(slopes).zip(middles).for_each(|((constant, slope), middle)| *constant -= slope * middle);
                }
            }
        });
    }

    /// Adds each rule's share, and its share times each input.
    pub fn add_covered(&self, sums: &mut [f64]) {
        let sums = MatMut::from_column_major_slice_mut(sums, self.shares.ncols(), self.inputs + 1);
        matmul(
            sums,
            Accum::Add,
            self.shares.transpose(),
            self.features.subcols(2 * self.inputs, self.inputs + 1),
            1.0,
            Par::Seq,
        );
    }

    /// Turns the errors into the slope of the mean loss in every drawn parameter.
    pub fn backward(&mut self, posterior: &mut Posterior) {
        let (size, rules, terms) = (self.rows(), posterior.rules, self.inputs + 1);
        vectorized!(simd => for first in (0..size).step_by(TILE) {
            for rule in 0..rules {
                let share = Lanes::read(simd, &self.shares.col_as_slice(rule)[first..]);
                let mut seed = Lanes::splat(simd, 0.0);
                for output in 0..posterior.outputs {
                    let error = Lanes::read(simd, &self.errors.col_as_slice(output)[first..]) * share;
                    let proposal = &mut self.proposals.col_as_slice_mut(output * rules + rule)[first..];
                    let gain = Lanes::read(simd, proposal) - Lanes::read(simd, &self.outputs.col_as_slice(output)[first..]);
                    seed = error.times_plus(gain, seed);
                    error.write(proposal);
                }
                seed.write(&mut self.shares.col_as_slice_mut(rule)[first..]);
            }
        });
        let (mean, per_term) = ((size as f64).recip(), self.proposals.ncols());
        let formulas = MatMut::from_column_major_slice_mut(&mut self.formulas, per_term, terms);
        multiply(
            self.gates.as_mut(),
            self.shares.transpose(),
            self.features.subcols(0, 2 * self.inputs + 1),
            mean,
        );
        multiply(formulas, self.proposals.transpose(), self.features.subcols(2 * self.inputs, terms), mean);
        self.contract(posterior);
    }

    /// The chain rule through [`expand`](Self::expand).
    fn contract(&self, posterior: &mut Posterior) {
        let (rules, inputs, per_term) = (posterior.rules, self.inputs, self.proposals.ncols());
        let Posterior { centers, scales, log_weights, departures, shared, middles, .. } = posterior;
        let by_constant = &self.gates.col_as_slice(2 * inputs)[..rules];
        log_weights.slopes.copy_from_slice(by_constant);
        departures.slopes.copy_from_slice(&self.formulas);
        vectorized!(_simd => {
            for input in 0..inputs {
                let span = input * rules..(input + 1) * rules;
                let (by_x, by_square) = (&self.gates.col_as_slice(input)[..rules], &self.gates.col_as_slice(inputs + input)[..rules]);
                let (c, s) = (&centers.drawn[span.clone()], &scales.drawn[span.clone()]);
                let (by_center, by_scale) = (&mut centers.slopes[span.clone()], &mut scales.slopes[span]);
                for r in 0..rules {
                    by_center[r] = 2.0 * s[r] * s[r] * (by_x[r] - c[r] * by_constant[r]);
                    by_scale[r] = 2.0 * s[r] * (2.0 * c[r] * by_x[r] - by_square[r] - c[r] * c[r] * by_constant[r]);
                }
            }
            for (shared, by_formula) in shared.slopes.iter_mut().zip(self.formulas.chunks_exact(rules)) {
                // Eight running sums let the compiler vectorize what it may not reorder.
                let (eights, rest) = by_formula.as_chunks::<8>();
                let sums = eights.iter().fold([0.0; 8], |sums, eight| std::array::from_fn(|at| sums[at] + eight[at]));
                *shared = sums.iter().chain(rest).sum();
            }
            for (slopes, middles) in departures.slopes[per_term..].chunks_exact_mut(per_term).zip(middles.chunks_exact(rules)) {
                for (slopes, by_constant) in slopes.chunks_exact_mut(rules).zip(self.formulas.chunks_exact(rules)) {
                    slopes.iter_mut().zip(by_constant).zip(middles).for_each(|((slope, constant), middle)| *slope -= constant * middle);
                }
            }
        });
    }

    /// Runs the mean parameters on at most `most` evenly spread rows, and hands `each` this batch,
    /// a place in it, and the row that is there.
    pub fn visit(
        &mut self,
        posterior: &Posterior,
        frame: &Frame,
        data: &Samples,
        most: usize,
        mut each: impl FnMut(&Self, usize, usize),
    ) {
        let rows: Vec<usize> = (0..data.rows()).step_by(data.rows().div_ceil(most)).collect();
        for rows in rows.chunks(self.rows()) {
            self.load(frame, data, &rows.iter().copied().cycle().take(self.rows()).collect::<Vec<_>>(), None);
            self.forward(posterior, Values::Means);
            rows.iter().enumerate().for_each(|(place, &row)| each(self, place, row));
        }
    }
}

fn multiply(product: MatMut<f64>, left: MatRef<f64>, right: MatRef<f64>, factor: f64) {
    matmul(product, Accum::Replace, left, right, factor, Par::Seq);
}

#[cfg(test)]
mod tests {
    use anfis_testkit::{normal, uniform};

    use super::super::recipe::Recipe;
    use super::*;
    use crate::Examples;

    #[test]
    fn slopes_match_finite_differences() {
        let (inputs, targets, errors) = (uniform(32, 3, 1), uniform(32, 2, 2), normal(32, 2, 3));
        let examples = Examples::new(&inputs, &targets).unwrap();
        let frame = Frame::new(&examples, &examples);
        let mut posterior =
            Posterior::new(&frame, &normal(10, 3, 4).to_rows(), 2, 32, &Recipe::of(&examples));
        fn groups(posterior: &mut Posterior) -> [&mut super::super::group::Group; 5] {
            let Posterior { centers, scales, log_weights, departures, shared, .. } = posterior;
            [centers, scales, log_weights, departures, shared]
        }
        for (seed, group) in (5..).zip(groups(&mut posterior)) {
            group.drawn = uniform(group.means.len(), 1, seed).into_values();
        }
        posterior.middles = normal(33, 1, 10).into_values();
        let mut batch = Batch::new(&posterior, 32);
        batch.load(&frame, &inputs, &(0..32).collect::<Vec<_>>(), None);
        batch.errors = Mat::from_fn(32, 2, |row, output| errors[row][output]);
        batch.forward(&posterior, Values::Drawn);
        batch.backward(&mut posterior);
        for family in 0..5 {
            // Rule 0's log weight is fixed.
            for at in usize::from(family == 2)..groups(&mut posterior)[family].means.len() {
                let [ahead, behind, _] = [1e-6, -2e-6, 1e-6].map(|shift| {
                    groups(&mut posterior)[family].drawn[at] += shift;
                    batch.forward(&posterior, Values::Drawn);
                    crate::linalg::inner(batch.outputs.as_ref(), batch.errors.as_ref()) / 32.0
                });
                let analytic = groups(&mut posterior)[family].slopes[at];
                approx::assert_relative_eq!(analytic, (ahead - behind) / 2e-6, epsilon = 1e-7);
            }
        }
    }
}
