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
use crate::least_squares::{Fit, HIGHEST_RIDGE, SETTLE, Solver};
use crate::linalg::{Cholesky, add_gram, inner, leave_out};
use crate::optimizer::Optimizer;
use crate::parameters::{self, Space};
use crate::rows::Rows;

const MAX_TRIES: usize = 10;
/// A step that gains less than this share of the objective ends the search.
const NEGLIGIBLE_GAIN: f64 = 1e-7;

pub(crate) struct Levenberg {
    solver: Solver,
    space: Space,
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
    pub fn new(solver: Solver, space: Space, anchoring: f64) -> Self {
        let drift = Mat::zeros(space.size, 1);
        Self { solver, space, anchoring, converged: drift.nrows() == 0, drift, damping: 1.0, fit: None }
    }

    /// The reduced Hessian and the gradient, in the coordinates of the space.
    fn curvature(
        &self,
        network: &Network,
        rows: &Rows,
        heartbeat: Heartbeat,
    ) -> Result<Option<(Mat<f64>, Mat<f64>)>> {
        let (unknowns, moving) = (network.consequents.per_output(), parameters::count(&network.premises));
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
                        slot.push_design(backward.shares(network, output), inputs, root_weight);
                        backward.each_derivative(simd, network, tile, #[inline(always)] |left, right| {
                            slot.push(left * right);
                        });
                        let target = rows.targets.tile(index)[output].load(simd);
                        slot.push((backward.outputs[output].load(simd) - target) * root_weight);
                    });
                }
            };
            let mut gram =
                Tall { tiles: &rows.inputs, columns: unknowns + moving + 1, worker, heartbeat }.gram()?;
            // A coefficient that is held, or is at a limit, cannot make up for a move of the sets.
            for stuck in self.solver.terms.iter().flat_map(|terms| terms.stuck(&network.consequents, output))
            {
                leave_out(&mut gram, stuck);
            }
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
        let gradient = self.space.gradient(&network.premises, gradient.col_as_slice(0));
        Ok(Some((self.space.hessian(&network.premises, hessian.as_ref()), column(&gradient))))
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
                let wanted = (-factor.solve(gradient.as_ref())).col_as_slice(0).to_vec();
                let step = column(&self.space.limited(&network.premises, wanted, Some(&factor)));
                let mut trial = network.clone();
                let mut solver = self.solver.clone();
                let drift = &self.drift + &step;
                self.space.shift(&mut trial.premises, step.col_as_slice(0));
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

fn column(values: &[f64]) -> Mat<f64> {
    Mat::from_fn(values.len(), 1, |row, _| values[row])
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
