//! The iteration: one pass gives the objective and a summary, and then the prototypes update.

use anfis_core::parallel::Pass;
use anfis_core::simd::{Column, RunningSum};
use anfis_core::{Observer, Result, Stop, Tiles, vectorized};

use crate::assignment::{Assignment, Sharing};
use crate::prototypes::{Prototypes, Sums};

/// Centers closer than a tenth of a cluster's radius count as one. This is its square.
const COINCIDENT: f64 = 0.01;
/// Centers often draw together at first and then part, so collapse is not judged sooner.
const ITERATIONS_BETWEEN_COLLAPSE_CHECKS: usize = 25;
const MAX_HALVINGS: usize = 30;

/// One run of c-means on scaled data, for any shape of cluster.
#[derive(Clone)]
pub(crate) struct Descent<'a> {
    pub tiles: &'a Tiles,
    pub fuzzifier: f64,
    pub sharing: Sharing,
    pub max_iterations: usize,
    /// The move, in scaled units, below which the prototypes have converged.
    pub tolerance: f64,
    pub abandon_on_collapse: bool,
}

pub(crate) struct Run<P> {
    pub prototypes: P,
    pub objective: f64,
    pub iterations: usize,
    pub stop: Stop,
    pub collapsed: bool,
}

impl Descent<'_> {
    pub fn run<P: Prototypes>(&self, start: P, observer: &dyn Observer) -> Result<Run<P>> {
        self.pass(&start).repeat(|| self.iterate(start, observer))
    }

    fn iterate<P: Prototypes>(&self, mut prototypes: P, observer: &dyn Observer) -> Result<Run<P>> {
        let (mut objective, mut summary) = self.evaluate(&prototypes);
        let mut iterations = 0;
        let mut stop = Stop::IterationLimit;
        while iterations < self.max_iterations && stop != Stop::Converged {
            observer.report("c-means", iterations, self.max_iterations)?;
            if (iterations + 1) % ITERATIONS_BETWEEN_COLLAPSE_CHECKS == 0 && self.collapsed(&prototypes) {
                break;
            }
            let mut share = 1.0;
            let mut movement = 0.0;
            for _ in 0..MAX_HALVINGS {
                let (moved, farthest) = prototypes.updated(&summary, share);
                movement = farthest;
                let there = self.evaluate(&moved);
                if !prototypes.may_overshoot() || there.0 <= objective * (1.0 + 1e-13) {
                    prototypes = moved;
                    (objective, summary) = there;
                    break;
                }
                share *= 0.5;
            }
            iterations += 1;
            if movement < self.tolerance {
                stop = Stop::Converged;
            }
        }
        Ok(Run { collapsed: self.collapsed(&prototypes), prototypes, objective, iterations, stop })
    }

    /// The objective with the best memberships for these prototypes, and their summary of the rows.
    pub fn evaluate<P: Prototypes>(&self, prototypes: &P) -> (f64, P::Summary) {
        let (objective, summary) = self.pass(prototypes).fold(|indices| {
            let mut assignment = self.assignment(prototypes);
            let mut objective = RunningSum::default();
            let mut sums = prototypes.sums();
            vectorized!(simd => for index in indices {
                let tile = self.assign(index, prototypes, &mut assignment);
                objective.add(assignment.objective.load(simd));
                sums.add(tile, &assignment);
            });
            (objective.total(), sums.finish())
        });
        (objective + prototypes.penalty(), summary)
    }

    fn assignment(&self, prototypes: &impl Prototypes) -> Assignment {
        Assignment::new(prototypes.count(), self.fuzzifier).sharing(&self.sharing)
    }

    fn pass(&self, prototypes: &impl Prototypes) -> Pass {
        self.tiles.pass(prototypes.count() * (prototypes.cost() + self.tiles.width() + 12)).with_blocks_of(16)
    }

    fn assign(&self, index: usize, prototypes: &impl Prototypes, assignment: &mut Assignment) -> &[Column] {
        let tile = self.tiles.tile(index);
        prototypes.measure(tile, &mut assignment.distances);
        self.tiles.prefetch(index + 2);
        assignment.update(self.tiles.weights(index));
        tile
    }

    /// Whether to give up because two centers are as good as one, for the size of their clusters.
    fn collapsed(&self, prototypes: &impl Prototypes) -> bool {
        if !self.abandon_on_collapse {
            return false;
        }
        let clusters = prototypes.count();
        let (scatter, mass) = self.pass(prototypes).fold(|indices| {
            let mut assignment = self.assignment(prototypes);
            let mut scatter = vec![RunningSum::default(); clusters];
            let mut mass = scatter.clone();
            vectorized!(simd => for index in indices {
                self.assign(index, prototypes, &mut assignment);
                for cluster in 0..clusters {
                    let weight = assignment.weights[cluster].load(simd);
                    scatter[cluster].add_product(weight, assignment.distances[cluster].load(simd));
                    mass[cluster].add(weight);
                }
            });
            (RunningSum::totals(&scatter), RunningSum::totals(&mass))
        });
        let gaps = prototypes.gaps();
        let size = |cluster: usize| scatter[cluster] / mass[cluster];
        (0..clusters).any(|a| (0..a).any(|b| gaps[a][b] <= COINCIDENT * size(a).min(size(b))))
    }
}
