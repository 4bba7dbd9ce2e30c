//! Adam (Kingma and Ba 2015), with a Gaussian prior around zero on each parameter.

use anfis_core::vectorized;

/// The paper's ε̂, which is added to the root of the mean square before that is corrected for its start.
const USUAL_FLOOR: f64 = 1e-10;
/// Added at each step, these keep the averages of a faded gradient away from slow subnormal numbers.
const TINY_MOMENTUM: f64 = 1e-40;
const TINY_SQUARE: f64 = 1e-80;

/// The settings of one step.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    pub rate: f64,
    /// The newest gradient's share in the running mean, and in the running mean square.
    pub momentum_share: f64,
    pub square_share: f64,
    /// Times a parameter's precision, this is the pull of its prior.
    pub prior_weight: f64,
    /// How much of that pull also shortens the step, so that a strong prior cannot overshoot zero.
    pub prior_damping: f64,
    /// Keeps a step finite where every gradient has been zero.
    pub floor: f64,
}

impl Pace {
    /// The paper's form at step number `steps`, from 1: its usual decays, corrected for the start
    /// at zero, and no prior.
    pub fn usual(rate: f64, steps: i32) -> Self {
        let share = |decay: f64| (1.0 - decay) / (1.0 - decay.powi(steps));
        Self {
            rate,
            momentum_share: share(0.9),
            square_share: share(0.999),
            prior_weight: 0.0,
            prior_damping: 0.0,
            floor: USUAL_FLOOR / (1.0 - 0.999f64.powi(steps)).sqrt(),
        }
    }
}

/// What Adam knows of each parameter.
#[derive(Clone)]
pub(crate) struct Adam {
    /// 1, or 0 for a parameter that does not move.
    pub free: Vec<f64>,
    /// One over the variance of the prior.
    pub precisions: Vec<f64>,
    /// The running mean of the gradient, and of its square.
    pub momenta: Vec<f64>,
    pub squares: Vec<f64>,
}

impl Adam {
    pub fn without_prior(count: usize) -> Self {
        Self::with_prior(vec![0.0; count])
    }

    pub fn with_prior(precisions: Vec<f64>) -> Self {
        let count = precisions.len();
        Self { free: vec![1.0; count], precisions, momenta: vec![0.0; count], squares: vec![0.0; count] }
    }

    /// Moves the values one step against the gradient of the loss and the pull of the prior.
    pub fn step(&mut self, values: &mut [f64], gradient: &[f64], pace: Pace) {
        // Cutting every list to one length lets the compiler drop the bounds checks.
        let count = values.len();
        let gradient = &gradient[..count];
        let (free, precisions) = (&self.free[..count], &self.precisions[..count]);
        let (momenta, squares) = (&mut self.momenta[..count], &mut self.squares[..count]);
        vectorized!(_simd => for at in 0..count {
            momenta[at] += pace.momentum_share * (gradient[at] - momenta[at]) + TINY_MOMENTUM;
            squares[at] += pace.square_share * (gradient[at] * gradient[at] - squares[at]) + TINY_SQUARE;
            let pull = pace.prior_weight * precisions[at];
            let scale = squares[at].sqrt() + pace.prior_damping * pull + pace.floor;
            values[at] -= free[at] * pace.rate * (momenta[at] + pull * values[at]) / scale;
        });
    }
}

#[cfg(test)]
mod tests {
    use anfis_testkit::{largest_gap, normal};

    use super::*;

    #[test]
    fn the_usual_pace_gives_the_steps_of_the_paper() {
        let mut adam = Adam::without_prior(3);
        let mut values = [0.0; 3];
        let [mut expected, mut means, mut squares] = [[0.0; 3]; 3];
        for (gradient, step) in normal(50, 3, 0).iter().zip(1..) {
            adam.step(&mut values, gradient, Pace::usual(0.1, step));
            for at in 0..3 {
                means[at] = 0.9 * means[at] + 0.1 * gradient[at];
                squares[at] = 0.999 * squares[at] + 0.001 * gradient[at].powi(2);
                let rate = 0.1 * (1.0 - 0.999f64.powi(step)).sqrt() / (1.0 - 0.9f64.powi(step));
                expected[at] -= rate * means[at] / (squares[at].sqrt() + USUAL_FLOOR);
            }
        }
        assert!(largest_gap(&values, &expected) < 1e-12);
    }

    #[test]
    fn with_a_prior_it_settles_on_the_ridge_solution_and_leaves_held_values() {
        // ½(x − 3)² + ½ · 0.5 · 4 x² is least at 1.
        let mut adam = Adam::with_prior(vec![4.0; 2]);
        adam.free[1] = 0.0;
        let mut values = [0.0; 2];
        let pace = Pace {
            rate: 0.01,
            momentum_share: 0.1,
            square_share: 0.01,
            prior_weight: 0.5,
            prior_damping: 0.3,
            floor: 1e-9,
        };
        for _ in 0..5000 {
            let gradient = values.map(|value| value - 3.0);
            adam.step(&mut values, &gradient, pace);
        }
        assert!(largest_gap(&values, &[1.0, 0.0]) < 1e-9, "{values:?}");
    }
}
