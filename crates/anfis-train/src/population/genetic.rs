//! A genetic algorithm on real numbers: tournaments, blend crossover (Eshelman and Schaffer 1993), Gaussian
//! mutation, and the survival of the fittest among parents and children.

use anfis_core::Result;
use anfis_core::random::{self, Generator, RngExt};
use anfis_model::Network;

use super::judge::{Candidate, Judge, SPREAD};
use crate::driver::Heartbeat;
use crate::optimizer::Optimizer;
use crate::rows::Rows;

/// A child's gene may lie outside its parents' by this share of their distance.
const BLEND: f64 = 0.5;
/// The mean number of genes in a child that mutate.
const MUTATIONS: f64 = 2.0;

pub(crate) struct Genetic {
    judge: Judge,
    size: usize,
    /// The fittest comes first.
    parents: Vec<Candidate>,
    generator: Generator,
}

impl Genetic {
    pub fn new(judge: Judge, size: usize, seed: u64) -> Self {
        Self { judge, size, parents: Vec::new(), generator: random::seeded(seed) }
    }

    fn child(&mut self) -> Vec<f64> {
        let generator = &mut self.generator;
        let mut winner = || generator.random_range(0..self.size).min(generator.random_range(0..self.size));
        let (mother, father) = (&self.parents[winner()].offset, &self.parents[winner()].offset);
        let rate = (MUTATIONS / mother.len() as f64).min(0.5);
        // Mutations of many sizes serve both the first generations and the last.
        let strength = SPREAD * 0.03_f64.powf(generator.random());
        let gene = |(a, b): (&f64, &f64)| {
            let blend = a + (b - a) * generator.random_range(-BLEND..1.0 + BLEND);
            if generator.random_bool(rate) { blend + strength * random::normal(generator) } else { blend }
        };
        mother.iter().zip(father).map(gene).collect()
    }
}

impl Optimizer for Genetic {
    fn epoch(
        &mut self,
        network: &mut Network,
        rows: &Rows,
        heartbeat: Heartbeat,
    ) -> Result<Option<Vec<f64>>> {
        if self.judge.is_done() {
            return Ok(None);
        }
        let offsets = if self.parents.is_empty() {
            self.judge.first_offsets(self.size, &mut self.generator)
        } else {
            (0..self.size).map(|_| self.child()).collect()
        };
        self.parents.extend(self.judge.score(&offsets, network, rows, heartbeat)?);
        self.parents.sort_by(|a, b| self.judge.cost(a).total_cmp(&self.judge.cost(b)));
        self.parents.truncate(self.size);
        Ok(Some(rows.errors(network)))
    }
}
