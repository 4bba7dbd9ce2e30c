//! Backpropagation: premises and consequents both follow the gradient, batch by batch.

use anfis_core::Result;
use anfis_core::random::{self, Generator};
use anfis_model::Network;

use crate::adam::{Adam, Pace};
use crate::driver::Heartbeat;
use crate::gradient::{Gradient, Wanted};
use crate::optimizer::Optimizer;
use crate::parameters::{self, Coordinates};
use crate::rows::Rows;

pub(crate) struct Backprop {
    adam: Adam,
    rate: f64,
    batch: usize,
    epochs: usize,
    done: usize,
    steps: i32,
    generator: Generator,
}

impl Backprop {
    pub fn new(network: &Network, rate: f64, batch: usize, epochs: usize, seed: u64) -> Self {
        let adam =
            Adam::without_prior(parameters::count(&network.premises) + network.consequents.values.len());
        Self { adam, rate, batch, epochs, done: 0, steps: 0, generator: random::seeded(seed) }
    }
}

impl Optimizer for Backprop {
    fn epoch(
        &mut self,
        network: &mut Network,
        rows: &Rows,
        heartbeat: Heartbeat,
    ) -> Result<Option<Vec<f64>>> {
        let count = rows.inputs.rows();
        let shuffled = rows.select(&random::permutation(count, &mut self.generator));
        for start in (0..count).step_by(self.batch) {
            heartbeat()?;
            let span = start..count.min(start.saturating_add(self.batch));
            let gradient = Gradient::of_span(network, &shuffled, span.clone(), Wanted::Both);
            let by_premise = gradient.premises.iter().zip(parameters::log_width_factors(&network.premises));
            let sums = by_premise.map(|(sum, factor)| sum * factor).chain(gradient.consequents);
            let mean_gradient: Vec<f64> = sums.map(|sum| sum / span.len() as f64).collect();
            // The rate falls to zero along a half cosine, so that the last epochs settle.
            let progress = (self.done as f64 + start as f64 / count as f64) / self.epochs as f64;
            let rate = self.rate * 0.5 * (1.0 + (std::f64::consts::PI * progress).cos());
            self.steps = self.steps.saturating_add(1);
            let mut steps = vec![0.0; mean_gradient.len()];
            self.adam.step(&mut steps, &mean_gradient, Pace::usual(rate, self.steps));
            let (premises, consequents) = steps.split_at(gradient.premises.len());
            parameters::shift(&mut network.premises, Coordinates::LogWidths, premises.iter().copied());
            network.consequents.values.iter_mut().zip(consequents).for_each(|(value, step)| *value += step);
        }
        self.done += 1;
        Ok(Some(rows.errors(network)))
    }
}
