//! Scoring candidates side by side, and keeping the best as the network.

use anfis_core::random::{self, Generator};
use anfis_core::{Error, Result, parallel};
use anfis_model::{Network, Premises};

use crate::driver::Heartbeat;
use crate::least_squares::{Fit, HIGHEST_RIDGE, SETTLE, Solver};
use crate::parameters::Space;
use crate::rows::Rows;

/// The deviation of the first candidates around the given sets. A unit is an input's deviation, or for a
/// width a factor of e.
pub(super) const SPREAD: f64 = 0.3;
/// No coordinate moves farther than this from its start.
const REACH: f64 = 3.0;
const GENERATIONS_PER_RIDGE_UPDATE: usize = 10;
const FAILED: Fit = Fit { squared_errors: f64::INFINITY, squared_departures: 0.0 };

#[derive(Clone)]
pub(super) struct Candidate {
    /// From the given sets.
    pub offset: Vec<f64>,
    fit: Fit,
}

pub(crate) struct Judge {
    solver: Solver,
    space: Space,
    start: Premises,
    /// That of the network.
    best: Fit,
    generations: usize,
}

impl Judge {
    pub fn new(network: &Network, solver: Solver, space: Space) -> Self {
        Self { solver, space, start: network.premises.clone(), best: FAILED, generations: 0 }
    }

    /// Whether a generation has been scored, and no set can move.
    pub(super) fn is_done(&self) -> bool {
        self.generations > 0 && self.space.size == 0
    }

    /// The given sets, and others at random around them.
    pub(super) fn first_offsets(&self, count: usize, generator: &mut Generator) -> Vec<Vec<f64>> {
        let offset = |at: usize| {
            let spread = if at == 0 { 0.0 } else { SPREAD };
            (0..self.space.size).map(|_| spread * random::normal(generator)).collect()
        };
        (0..count).map(offset).collect()
    }

    /// The ridge objective. The lower is the better.
    pub(super) fn cost(&self, candidate: &Candidate) -> f64 {
        candidate.fit.objective(self.solver.ridge)
    }

    /// Brings each offset within the limits and scores it.
    pub(super) fn score(
        &mut self,
        offsets: &[Vec<f64>],
        network: &mut Network,
        rows: &Rows,
        heartbeat: Heartbeat,
    ) -> Result<Vec<Candidate>> {
        if self.generations.is_multiple_of(GENERATIONS_PER_RIDGE_UPDATE) {
            self.solver.cap(HIGHEST_RIDGE);
            let rounds = if self.generations == 0 { SETTLE } else { 1 };
            self.best = self.solver.solve(network, rows, rounds, heartbeat)?.1;
        }
        self.generations += 1;
        let scored: Result<Vec<(Candidate, Network)>> = parallel::map(offsets, |offset| {
            let wanted = offset.iter().map(|value| value.clamp(-REACH, REACH)).collect();
            let offset = self.space.limited(&self.start, wanted, None);
            let mut trial = network.clone();
            trial.premises.clone_from(&self.start);
            self.space.shift(&mut trial.premises, &offset);
            let fit = match self.solver.clone().solve(&mut trial, rows, 0, heartbeat) {
                Err(Error::Overflow(_)) => FAILED,
                outcome => outcome?.0,
            };
            Ok((Candidate { offset, fit }, trial))
        });
        let mut candidates = Vec::new();
        for (candidate, trial) in scored? {
            if self.cost(&candidate) < self.best.objective(self.solver.ridge) {
                (self.best, *network) = (candidate.fit, trial);
            }
            candidates.push(candidate);
        }
        Ok(candidates)
    }
}
