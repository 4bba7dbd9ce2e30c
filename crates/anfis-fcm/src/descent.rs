//! The iteration: one pass gives the objective and the pull on the centers, then the centers move.

use anfis_core::simd::{Column, RunningSum};
use anfis_core::{Observer, Result, Stop, Tiles, vectorized};
use anfis_kernel::{Distance, Pull, PullSums};

use crate::Assignment;

/// Centers closer than a tenth of a cluster's radius count as one. This is its square.
const COINCIDENT: f64 = 0.01;
/// Centers often draw together at first and then part, so collapse is not judged sooner.
const ITERATIONS_BETWEEN_COLLAPSE_CHECKS: usize = 25;
const MAX_HALVINGS: usize = 30;

/// One run of c-means on scaled data.
#[derive(Clone, Copy)]
pub(crate) struct Descent<'a> {
    pub tiles: &'a Tiles,
    pub fuzzifier: f64,
    pub max_iterations: usize,
    /// The move, in the data's units, below which the centers have converged.
    pub tolerance: f64,
    /// For learning kernel weights: the scatter of the whole data under each kernel.
    pub total_scatter: Option<&'a [f64]>,
    pub abandon_on_collapse: bool,
}

pub(crate) struct Run {
    pub centers: Vec<f64>,
    pub distance: Distance,
    pub objective: f64,
    pub iterations: usize,
    pub stop: Stop,
    pub collapsed: bool,
}

impl Descent<'_> {
    pub fn run(&self, mut centers: Vec<f64>, mut distance: Distance, observer: &dyn Observer) -> Result<Run> {
        let (mut objective, mut pull) = self.evaluate(&centers, &distance);
        let (mut iterations, mut stop) = (0, Stop::IterationLimit);
        let collapsed = |centers: &[f64], distance: &Distance| {
            self.abandon_on_collapse && self.collapsed(centers, distance)
        };
        while iterations < self.max_iterations && stop != Stop::Converged {
            observer.report("c-means", iterations, self.max_iterations)?;
            if (iterations + 1) % ITERATIONS_BETWEEN_COLLAPSE_CHECKS == 0 && collapsed(&centers, &distance) {
                break;
            }
            if let Some(totals) = self.total_scatter {
                distance.set_weights(kernel_weights(pull.scatter(), totals));
            }
            let mut step = pull.step();
            let may_rise = !distance.steps_safely() || self.total_scatter.is_some();
            for _ in 0..MAX_HALVINGS {
                let moved: Vec<f64> = centers.iter().zip(&step).map(|(center, step)| center + step).collect();
                let there = self.evaluate(&moved, &distance);
                if !may_rise || there.0 <= objective * (1.0 + 1e-13) {
                    (centers, (objective, pull)) = (moved, there);
                    break;
                }
                step.iter_mut().for_each(|step| *step *= 0.5);
            }
            iterations += 1;
            let length = |step: &[f64]| step.iter().map(|step| step * step).sum::<f64>().sqrt();
            if step.chunks(self.tiles.width()).all(|step| length(step) < self.tolerance) {
                stop = Stop::Converged;
            }
        }
        Ok(Run { collapsed: collapsed(&centers, &distance), centers, distance, objective, iterations, stop })
    }

    /// The objective with the best memberships for these centers, and the pull on them.
    pub fn evaluate(&self, centers: &[f64], distance: &Distance) -> (f64, Pull) {
        self.pass(centers, distance).fold(|indices| {
            let mut assignment = Assignment::new(centers.len() / self.tiles.width(), self.fuzzifier);
            let (mut objective, mut pull) = (RunningSum::default(), PullSums::new(distance, centers));
            vectorized!(simd => for index in indices {
                let tile = self.assign(index, centers, distance, &mut assignment);
                objective.add(assignment.objective.load(simd));
                pull.add(tile, &assignment.distances, &assignment.weights);
            });
            (objective.total(), pull.finish())
        })
    }

    pub fn pass(&self, centers: &[f64], distance: &Distance) -> anfis_core::parallel::Pass {
        let clusters = centers.len() / self.tiles.width();
        self.tiles.pass(clusters * (distance.cost() + self.tiles.width() + 12)).with_blocks_of(16)
    }

    fn assign(
        &self,
        index: usize,
        centers: &[f64],
        distance: &Distance,
        assignment: &mut Assignment,
    ) -> &[Column] {
        let tile = self.tiles.tile(index);
        distance.measure(tile, centers, &mut assignment.distances);
        self.tiles.prefetch(index + 2);
        assignment.update(self.tiles.weights(index));
        tile
    }

    /// Whether two centers are as good as one, for the size of their clusters.
    fn collapsed(&self, centers: &[f64], distance: &Distance) -> bool {
        let width = self.tiles.width();
        let clusters = centers.len() / width;
        let (scatter, mass) = self.pass(centers, distance).fold(|indices| {
            let mut assignment = Assignment::new(clusters, self.fuzzifier);
            let (mut scatter, mut mass) =
                (vec![RunningSum::default(); clusters], vec![RunningSum::default(); clusters]);
            vectorized!(simd => for index in indices {
                self.assign(index, centers, distance, &mut assignment);
                for cluster in 0..clusters {
                    let weight = assignment.weights[cluster].load(simd);
                    scatter[cluster].add_product(weight, assignment.distances[cluster].load(simd));
                    mass[cluster].add(weight);
                }
            });
            (RunningSum::totals(&scatter), RunningSum::totals(&mass))
        });
        let gaps = distance.among(centers);
        let size = |cluster: usize| scatter[cluster] / mass[cluster];
        (0..clusters).any(|a| (0..a).any(|b| gaps[a][b] <= COINCIDENT * size(a).min(size(b))))
    }
}

/// Minimizes `Σ wₖ² βₖ` over shares w that sum to 1 (Huang, Chuang and Chen 2012), so `wₖ ∝ 1/βₖ`.
/// βₖ is the scatter that the clusters leave under kernel k, as a share of the data's total under
/// it; without that division, the kernel with the smallest numbers would always win.
pub(crate) fn kernel_weights(scatter: &[f64], totals: &[f64]) -> Vec<f64> {
    let merits: Vec<f64> =
        scatter.iter().zip(totals).map(|(left, total)| 1.0 / (left / total).max(1e-30)).collect();
    let sum: f64 = merits.iter().sum();
    merits.iter().zip(totals).map(|(merit, total)| (merit / sum).powi(2) / total).collect()
}
