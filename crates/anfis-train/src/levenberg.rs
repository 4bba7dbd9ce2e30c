//! Levenberg-Marquardt with variable projection (Golub and Pereyra 1973, in Kaufman's form).
//!
//! The consequents are always at their least-squares values, so only the premises are searched.
//! With A the design matrix and J the premise Jacobian, the reduced Hessian is
//! `JᵀJ − JᵀA (AᵀA + λI)⁻¹ AᵀJ`, and one Gram pass over `[A J residual]` per output gives it all.

use anfis_core::{Result, vectorized};
use anfis_model::Network;
use faer::Mat;

use crate::backward::Backward;
use crate::driver::Heartbeat;
use crate::gram::{Slot, Tall, root_weight};
use crate::least_squares::{Fit, SETTLE, Solver};
use crate::linalg::{Cholesky, add_gram, inner};
use crate::optimizer::Optimizer;
use crate::parameters::{self, Coordinates};
use crate::rows::Rows;

/// If the first sets explain nothing, the evidence makes all consequents equal, and moving the sets
/// then changes nothing. So after the first epoch, the ridge leaves the consequents some freedom.
const HIGHEST_RIDGE: f64 = 1.0;
const MAX_TRIES: usize = 10;
/// A step that gains less than this share of the objective ends the search.
const NEGLIGIBLE_GAIN: f64 = 1e-7;

pub(crate) struct Levenberg {
    solver: Solver,
    /// The precision of a prior that holds each premise coordinate near its start. Times the noise
    /// variance, it is the weight of that pull.
    anchoring: f64,
    /// How far each coordinate has moved.
    drift: Mat<f64>,
    /// Relative to the mean curvature.
    damping: f64,
    fit: Option<Fit>,
    converged: bool,
}

impl Levenberg {
    pub fn new(network: &Network, solver: Solver, anchoring: f64) -> Self {
        let drift = Mat::zeros(parameters::count(&network.premises), 1);
        Self { solver, anchoring, converged: drift.nrows() == 0, drift, damping: 1.0, fit: None }
    }

    /// The reduced Hessian's lower triangle and the gradient, in log-width coordinates.
    fn curvature(
        &self,
        network: &Network,
        rows: &Rows,
        heartbeat: Heartbeat,
    ) -> Result<Option<(Mat<f64>, Mat<f64>)>> {
        let (unknowns, moving) = (network.consequents.per_output(), self.drift.nrows());
        let mut hessian = Mat::<f64>::zeros(moving, moving);
        let mut gradient = Mat::<f64>::zeros(moving, 1);
        for output in 0..network.consequents.outputs {
            let worker = || {
                let mut backward = Backward::new(network);
                move |index: usize, mut slot: Slot| {
                    let tile = rows.inputs.tile(index);
                    backward.forward(network, tile);
                    vectorized!(simd => {
                        let root_weight = root_weight(simd, &rows.inputs, index);
                        backward.propagate(network, output, &[root_weight.store()]);
                        let inputs = &tile[..network.consequents.slopes];
                        slot.push_design(&backward.firing.shares, inputs, root_weight);
                        backward.each_derivative(simd, network, tile, #[inline(always)] |left, right| {
                            slot.push(left * right);
                        });
                        let target = rows.targets.tile(index)[output].load(simd);
                        slot.push((backward.outputs[output].load(simd) - target) * root_weight);
                    });
                }
            };
            let gram =
                Tall { tiles: &rows.inputs, columns: unknowns + moving + 1, worker, heartbeat }.gram()?;
            let Some(design) = Cholesky::new(gram.submatrix(0, 0, unknowns, unknowns), self.solver.ridge)
            else {
                return Ok(None);
            };
            hessian += gram.submatrix(unknowns, unknowns, moving, moving);
            add_gram(
                hessian.as_mut(),
                design.half_solve(gram.submatrix(unknowns, 0, moving, unknowns).transpose()).as_ref(),
                -1.0,
            );
            gradient += gram.submatrix(unknowns + moving, unknowns, 1, moving).transpose();
        }
        let factors: Vec<f64> = parameters::log_width_factors(&network.premises).collect();
        for (column, factor) in factors.iter().enumerate() {
            gradient[(column, 0)] *= factor;
            hessian
                .col_as_slice_mut(column)
                .iter_mut()
                .zip(&factors)
                .for_each(|(value, other)| *value *= factor * other);
        }
        Ok(Some((hessian, gradient)))
    }

    /// Takes one step that lowers the objective, if there is any.
    fn step(
        &mut self,
        network: &mut Network,
        rows: &Rows,
        fit: Fit,
        heartbeat: Heartbeat,
    ) -> Result<Option<Fit>> {
        let Some((hessian, gradient)) = self.curvature(network, rows, heartbeat)? else { return Ok(None) };
        let pull = self.anchoring * fit.squared_errors / (rows.mass * network.consequents.outputs as f64);
        let gradient = gradient + &self.drift * pull;
        let ridge = self.solver.ridge;
        let objective = |fit: Fit, drift: &Mat<f64>| fit.objective(ridge) + pull * drift.squared_norm_l2();
        let before = objective(fit, &self.drift);
        let mean_curvature = hessian.diagonal().column_vector().sum().abs() / hessian.nrows() as f64 + pull;
        for _ in 0..MAX_TRIES {
            let damping = self.damping * mean_curvature;
            if let Some(factor) = Cholesky::new(hessian.as_ref(), pull + damping) {
                let step = -factor.solve(gradient.as_ref());
                let mut trial = network.clone();
                let mut solver = self.solver.clone();
                let drift = &self.drift + &step;
                parameters::shift(&mut trial.premises, Coordinates::LogWidths, step.col(0).iter().copied());
                let (trial_fit, tuned_fit) = solver.solve(&mut trial, rows, 1, heartbeat)?;
                let gain = before - objective(trial_fit, &drift);
                if gain > 0.0 {
                    // Nielsen's rule: the better the quadratic model foretold the gain, the less damping.
                    let foretold = damping * step.squared_norm_l2() - inner(step.as_ref(), gradient.as_ref());
                    self.damping *= (1.0 - (2.0 * gain / foretold - 1.0).powi(3)).max(0.2);
                    self.converged = gain < NEGLIGIBLE_GAIN * before;
                    (*network, self.solver, self.drift) = (trial, solver, drift);
                    return Ok(Some(tuned_fit));
                }
            }
            self.damping *= 5.0;
        }
        Ok(None)
    }
}

impl Optimizer for Levenberg {
    fn epoch(
        &mut self,
        network: &mut Network,
        rows: &Rows,
        heartbeat: Heartbeat,
    ) -> Result<Option<Vec<f64>>> {
        self.fit = match self.fit {
            None => Some(self.solver.solve(network, rows, SETTLE, heartbeat)?.1),
            Some(_) if self.converged => None,
            Some(_) if self.solver.cap(HIGHEST_RIDGE) => {
                Some(self.solver.solve(network, rows, 0, heartbeat)?.1)
            }
            Some(fit) => self.step(network, rows, fit, heartbeat)?,
        };
        Ok(self.fit.map(|_| rows.errors(network)))
    }
}
