//! Backpropagation: premises and consequents both follow the gradient, batch by batch.

use std::sync::Arc;

use anfis_core::Result;
use anfis_core::random::{self, Generator};
use anfis_model::Network;

use crate::adam::{Adam, Pace};
use crate::driver::Heartbeat;
use crate::gradient::{Gradient, Wanted};
use crate::meaning::TermLimits;
use crate::optimizer::Optimizer;
use crate::parameters::Space;
use crate::rows::Rows;

pub(crate) struct Backprop {
    adam: Adam,
    space: Space,
    terms: Option<Arc<TermLimits>>,
    rate: f64,
    batch: usize,
    epochs: usize,
    done: usize,
    steps: i32,
    generator: Generator,
}

impl Backprop {
    pub fn new(
        network: &Network,
        (space, terms): (Space, Option<Arc<TermLimits>>),
        rate: f64,
        batch: usize,
        epochs: usize,
        seed: u64,
    ) -> Self {
        let adam = Adam::without_prior(space.size + network.consequents.values.len());
        Self { adam, space, terms, rate, batch, epochs, done: 0, steps: 0, generator: random::seeded(seed) }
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
            let by_premise = self.space.gradient(&network.premises, &gradient.premises);
            let sums = by_premise.into_iter().chain(gradient.consequents);
            let mean_gradient: Vec<f64> = sums.map(|sum| sum / span.len() as f64).collect();
            // The rate falls to zero along a half cosine, so that the last epochs settle.
            let progress = (self.done as f64 + start as f64 / count as f64) / self.epochs as f64;
            let rate = self.rate * 0.5 * (1.0 + (std::f64::consts::PI * progress).cos());
            self.steps = self.steps.saturating_add(1);
            let mut steps = vec![0.0; mean_gradient.len()];
            self.adam.step(&mut steps, &mean_gradient, Pace::usual(rate, self.steps));
            let (premises, consequents) = steps.split_at(self.space.size);
            let step = self.space.limited(&network.premises, premises.to_vec(), None);
            self.space.shift(&mut network.premises, &step);
            match &self.terms {
                Some(terms) => terms.take_step(&mut network.consequents, consequents),
                None => {
                    network.consequents.values.iter_mut().zip(consequents).for_each(|(it, step)| *it += step)
                }
            }
        }
        self.done += 1;
        Ok(Some(rows.errors(network)))
    }
}
