//! Jang's hybrid learning: least squares for the consequents, a gradient step for the premises.

use anfis_core::Result;
use anfis_model::Network;

use crate::driver::Heartbeat;
use crate::gradient::{Gradient, Wanted};
use crate::least_squares::{SETTLE, Solver};
use crate::optimizer::Optimizer;
use crate::parameters::Space;
use crate::rows::Rows;

/// An automatic ridge is revisited this rarely, since each change jolts the errors that steer the step.
const EPOCHS_PER_RIDGE_UPDATE: usize = 20;

/// If the first sets explain little, the evidence makes all consequents nearly equal, and moving the sets
/// then changes nothing. So after such an epoch the ridge starts anew, low enough for the sets to find a
/// direction. That epoch is still kept if no later one does better.
const LITTLE_DETERMINED: f64 = 0.2;
const LOOSE_RIDGE: f64 = 1e-4;

pub(crate) struct Hybrid {
    solver: Solver,
    space: Space,
    length: StepLength,
    /// The move that the last epoch asked for. It waits so that the model that was scored can be kept.
    pending: Option<Vec<f64>>,
}

impl Hybrid {
    pub fn new(solver: Solver, space: Space, step: f64, (decrease, increase): (f64, f64)) -> Self {
        let length =
            StepLength { step, decrease, increase, errors: Vec::new(), last_decrease: 1, last_increase: 1 };
        Self { solver, space, length, pending: None }
    }
}

impl Optimizer for Hybrid {
    fn epoch(
        &mut self,
        network: &mut Network,
        rows: &Rows,
        heartbeat: Heartbeat,
    ) -> Result<Option<Vec<f64>>> {
        if let Some(wanted) = self.pending.take() {
            let step = self.space.limited(&network.premises, wanted, None);
            self.space.shift(&mut network.premises, &step);
        }
        let rounds = match self.length.errors.len() {
            0 => SETTLE,
            1 if rows.inputs.rows() > network.consequents.per_output() => {
                self.solver.loosen(LITTLE_DETERMINED, LOOSE_RIDGE);
                0
            }
            done => usize::from(done % EPOCHS_PER_RIDGE_UPDATE == 0),
        };
        self.solver.solve(network, rows, rounds, heartbeat)?;

        let gradient = Gradient::of(network, rows, Wanted::Premises);
        let slopes = self.space.gradient(&network.premises, &gradient.premises);
        let norm = slopes.iter().map(|slope| slope * slope).sum::<f64>().sqrt();
        self.pending =
            norm.is_normal().then(|| slopes.iter().map(|slope| -self.length.step * slope / norm).collect());
        self.length.adapt(gradient.losses.iter().sum());
        Ok(Some(gradient.losses.iter().map(|squares| squares / rows.mass).collect()))
    }
}

/// Jang's two rules: shorten the step when the error oscillates, lengthen it after four falls.
struct StepLength {
    step: f64,
    decrease: f64,
    increase: f64,
    errors: Vec<f64>,
    /// The epochs, from 1, in which each rule last applied.
    last_decrease: usize,
    last_increase: usize,
}

impl StepLength {
    fn adapt(&mut self, error: f64) {
        self.errors.push(error);
        let (epoch, Some(&[a, b, c, d, e])) = (self.errors.len(), self.errors.last_chunk()) else { return };
        if epoch - self.last_decrease >= 4 && a < b && b > c && c < d && d > e {
            (self.step, self.last_decrease) = (self.step * self.decrease, epoch);
        } else if epoch - self.last_increase >= 4 && a > b && b > c && c > d && d > e {
            (self.step, self.last_increase) = (self.step * self.increase, epoch);
        }
    }
}
