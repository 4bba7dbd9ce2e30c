//! Least squares for a network that goes by terms. Each output has its own system, and its own limits.
//!
//! A word shrinks toward the value that it was given. With type-2 sets the output is linear in the terms only
//! while the switch points hold, so the step is checked and repeated.

use anfis_core::simd::{Column, Real};
use anfis_core::{Result, error, vectorized};
use anfis_model::Network;
use faer::Mat;

use crate::backward::Backward;
use crate::driver::Heartbeat;
use crate::gram::{Slot, Tall, root_weight};
use crate::least_squares::{Fit, SETTLE, Solver, WELL_CONDITIONED};
use crate::linalg::Cholesky;
use crate::meaning::TermLimits;
use crate::rows::Rows;

const MOST_HALVINGS: usize = 5;
/// A type-2 step that gains less than this share of the objective is the last.
const SMALL_GAIN: f64 = 1e-3;

/// One Newton step on all outputs.
struct Step {
    fit: Fit,
    /// For each output, the factor of its system and the ridge in it.
    factors: Vec<(Cholesky, f64)>,
    lowest_ridge: f64,
}

/// The lower triangle of `AᵀA` for one output's design matrix, and `Aᵀ` times what is left of its target.
pub(crate) fn normal_equations(
    network: &Network,
    rows: &Rows,
    output: usize,
    heartbeat: Heartbeat,
) -> Result<(Mat<f64>, Vec<f64>)> {
    let worker = || {
        let mut backward = Backward::new(network);
        move |index: usize, mut slot: Slot| {
            let tile: &[Column] = rows.inputs.tile(index);
            backward.forward(network, tile);
            vectorized!(simd => {
                let root_weight = root_weight(simd, &rows.inputs, index);
                let inputs = &tile[..network.consequents.slopes];
                slot.push_design(backward.shares(network, output), inputs, root_weight);
                let target = root_weight.fetch(&rows.targets.tile(index)[output]);
                slot.push((target - backward.outputs[output].load(simd)) * root_weight);
            });
        }
    };
    let unknowns = network.consequents.per_output();
    let mut matrix = Tall { tiles: &rows.inputs, columns: unknowns + 1, worker, heartbeat }.gram()?;
    let pull = (0..unknowns).map(|at| matrix[(unknowns, at)]).collect();
    matrix.truncate(unknowns, unknowns);
    Ok((matrix, pull))
}

impl Solver {
    /// As [`solve`](Self::solve).
    pub fn solve_by_terms(
        &mut self,
        terms: &TermLimits,
        network: &mut Network,
        rows: &Rows,
        rounds: usize,
        heartbeat: Heartbeat,
    ) -> Result<(Fit, Fit)> {
        let size = network.consequents.per_output();
        let prior =
            (0..network.consequents.outputs).flat_map(|at| self.prior.of(at, 0).iter().cycle().take(size));
        let anchors: Vec<f64> =
            terms.given.iter().zip(prior).map(|(given, &prior)| given.unwrap_or(prior)).collect();
        let problem = Problem { terms, anchors, rows, heartbeat };
        let most_steps = if rounds < SETTLE { 2 } else { SETTLE };
        let mut step = problem.descend(network, self.ridge, most_steps)?;
        let first = step.fit;
        for _ in 0..if self.automatic { rounds } else { 0 } {
            let undetermined: f64 =
                step.factors.iter().map(|(it, ridge)| ridge * it.trace_of_inverse()).sum();
            let determined = size as f64 - undetermined / step.factors.len() as f64;
            if self.retune(step.fit, (determined, size as f64), rows.mass, step.lowest_ridge) {
                break;
            }
            step = problem.descend(network, self.ridge, 1)?;
        }
        Ok((first, step.fit))
    }
}

struct Problem<'a> {
    terms: &'a TermLimits,
    /// What each coefficient shrinks toward.
    anchors: Vec<f64>,
    rows: &'a Rows,
    heartbeat: Heartbeat<'a>,
}

impl Problem<'_> {
    fn fit(&self, network: &Network) -> Fit {
        let departures = network.consequents.values.iter().zip(&self.anchors).map(|(a, b)| (a - b).powi(2));
        Fit {
            squared_errors: self.rows.errors(network).iter().sum::<f64>() * self.rows.mass,
            squared_departures: departures.sum(),
        }
    }

    fn descend(&self, network: &mut Network, ridge: f64, most_steps: usize) -> Result<Step> {
        if !network.premises.is_type_2() {
            return self.step(network, ridge);
        }
        let mut before = self.fit(network);
        let mut steps_left = most_steps;
        loop {
            steps_left -= 1;
            let start = network.consequents.values.clone();
            let mut step = self.step(network, ridge)?;
            for halvings in 1..=MOST_HALVINGS {
                if step.fit.objective(ridge) <= before.objective(ridge) {
                    break;
                }
                for (value, &start) in network.consequents.values.iter_mut().zip(&start) {
                    *value = if halvings == MOST_HALVINGS { start } else { value.midpoint(start) };
                }
                step.fit = self.fit(network);
            }
            if steps_left == 0 || step.fit.objective(ridge) >= (1.0 - SMALL_GAIN) * before.objective(ridge) {
                return Ok(step);
            }
            before = step.fit;
        }
    }

    fn step(&self, network: &mut Network, ridge: f64) -> Result<Step> {
        let size = network.consequents.per_output();
        let (mut factors, mut lowest_ridge) = (Vec::new(), 0.0_f64);
        for output in 0..network.consequents.outputs {
            let (matrix, mut pull) = normal_equations(network, self.rows, output, self.heartbeat)?;
            let own = output * size..(output + 1) * size;
            let pairs = self.anchors[own.clone()].iter().zip(&network.consequents.values[own]);
            pull.iter_mut().zip(pairs).for_each(|(pull, (anchor, value))| *pull += ridge * (anchor - value));
            lowest_ridge =
                lowest_ridge.max(matrix.diagonal().column_vector().sum().max(1.0) / WELL_CONDITIONED);
            let ridge = ridge.max(lowest_ridge);
            let is_finite = ridge.is_finite() && pull.iter().all(|value| value.is_finite());
            let factor = is_finite
                .then(|| self.terms.take_newton_step(&mut network.consequents, output, (matrix, pull), ridge))
                .flatten()
                .ok_or_else(|| error!(Overflow, "the least-squares system overflows; scale the data"))?;
            factors.push((factor, ridge));
        }
        Ok(Step { fit: self.fit(network), factors, lowest_ridge })
    }
}
