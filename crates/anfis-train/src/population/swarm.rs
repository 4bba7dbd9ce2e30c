//! Particle swarm optimization (Kennedy and Eberhart 1995), with the constriction of Clerc and Kennedy
//! (2002).

use anfis_core::Result;
use anfis_core::random::{self, Generator, RngExt};
use anfis_model::Network;

use super::judge::{Candidate, Judge, SPREAD};
use crate::driver::Heartbeat;
use crate::optimizer::Optimizer;
use crate::rows::Rows;

const INERTIA: f64 = 0.7298;
const ATTRACTION: f64 = 1.496;

struct Particle {
    position: Vec<f64>,
    velocity: Vec<f64>,
    /// The best that it has been.
    best: Candidate,
}

pub(crate) struct Swarm {
    judge: Judge,
    size: usize,
    particles: Vec<Particle>,
    generator: Generator,
}

impl Swarm {
    pub fn new(judge: Judge, size: usize, seed: u64) -> Self {
        Self { judge, size, particles: Vec::new(), generator: random::seeded(seed) }
    }

    /// Where each particle flies to, drawn by its own best place and by the swarm's.
    fn fly(&mut self) -> Vec<Vec<f64>> {
        let bests = self.particles.iter().map(|particle| &particle.best);
        let Some(leader) = bests.min_by(|a, b| self.judge.cost(a).total_cmp(&self.judge.cost(b))).cloned()
        else {
            return self.judge.first_offsets(self.size, &mut self.generator);
        };
        let fly = |Particle { position, velocity, best }: &mut Particle| {
            for (at, speed) in velocity.iter_mut().enumerate() {
                let (own, social): (f64, f64) = (self.generator.random(), self.generator.random());
                let pull =
                    own * (best.offset[at] - position[at]) + social * (leader.offset[at] - position[at]);
                *speed = (INERTIA * *speed + ATTRACTION * pull).clamp(-SPREAD, SPREAD);
            }
            position.iter().zip(velocity).map(|(place, speed)| place + *speed).collect()
        };
        self.particles.iter_mut().map(fly).collect()
    }
}

impl Optimizer for Swarm {
    fn epoch(
        &mut self,
        network: &mut Network,
        rows: &Rows,
        heartbeat: Heartbeat,
    ) -> Result<Option<Vec<f64>>> {
        if self.judge.is_done() {
            return Ok(None);
        }
        let offsets = self.fly();
        for (at, candidate) in self.judge.score(&offsets, network, rows, heartbeat)?.into_iter().enumerate() {
            let position = candidate.offset.clone();
            let Some(particle) = self.particles.get_mut(at) else {
                self.particles.push(Particle {
                    velocity: vec![0.0; position.len()],
                    position,
                    best: candidate,
                });
                continue;
            };
            particle.position = position;
            if self.judge.cost(&candidate) < self.judge.cost(&particle.best) {
                particle.best = candidate;
            }
        }
        Ok(Some(rows.errors(network)))
    }
}
