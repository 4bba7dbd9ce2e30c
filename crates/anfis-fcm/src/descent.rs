//! The iteration: one pass gives the objective and a summary, and then the prototypes update.

use anfis_core::parallel::Pass;
use anfis_core::simd::{Column, RunningSum};
use anfis_core::{Observer, Result, Stop, Tiles, vectorized};

use crate::Assignment;
use crate::prototypes::{Prototypes, Sums};

/// Centers closer than a tenth of a cluster's radius count as one. This is its square.
const COINCIDENT: f64 = 0.01;
/// Centers often draw together at first and then part, so collapse is not judged sooner.
const ITERATIONS_BETWEEN_COLLAPSE_CHECKS: usize = 25;
const MAX_HALVINGS: usize = 30;

/// One run of c-means on scaled data, for any shape of cluster.
#[derive(Clone, Copy)]
pub(crate) struct Descent<'a> {
    pub tiles: &'a Tiles,
    pub fuzzifier: f64,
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
        self.pass(prototypes).fold(|indices| {
            let mut assignment = Assignment::new(prototypes.count(), self.fuzzifier);
            let mut objective = RunningSum::default();
            let mut sums = prototypes.sums();
            vectorized!(simd => for index in indices {
                let tile = self.assign(index, prototypes, &mut assignment);
                objective.add(assignment.objective.load(simd));
                sums.add(tile, &assignment);
            });
            (objective.total(), sums.finish())
        })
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
            let mut assignment = Assignment::new(clusters, self.fuzzifier);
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

#[cfg(test)]
mod tests {
    use anfis_core::simd::TILE;
    use anfis_core::{Matrix, Silent};
    use anfis_testkit::normal;

    use super::*;

    /// Each cluster's center and its own weight on each of two columns. The weights multiply to 1,
    /// as in Gustafson and Kessel's method with a diagonal covariance.
    struct Ellipses(Vec<([f64; 2], [f64; 2])>);

    /// For each cluster and column: `Σ w`, `Σ w x` and `Σ w x²`.
    struct Moments(Vec<f64>);

    impl Ellipses {
        fn distance(&self, cluster: usize, row: [f64; 2]) -> f64 {
            let (center, weights) = self.0[cluster];
            (0..2).map(|at| weights[at] * (row[at] - center[at]).powi(2)).sum()
        }
    }

    impl Prototypes for Ellipses {
        type Summary = Vec<f64>;

        fn count(&self) -> usize {
            self.0.len()
        }

        fn cost(&self) -> usize {
            6
        }

        fn measure(&self, tile: &[Column], distances: &mut [Column]) {
            for (cluster, column) in distances.iter_mut().enumerate() {
                column.0 = std::array::from_fn(|lane| self.distance(cluster, [tile[0][lane], tile[1][lane]]));
            }
        }

        fn gaps(&self) -> Matrix {
            let from = |center| (0..self.count()).map(|to| self.distance(to, center)).collect::<Vec<_>>();
            Matrix::from_rows(&self.0.iter().map(|&(center, _)| from(center)).collect::<Vec<_>>()).unwrap()
        }

        fn sums(&self) -> impl Sums<Summary = Vec<f64>> {
            Moments(vec![0.0; 6 * self.count()])
        }

        fn updated(&self, moments: &Vec<f64>, _: f64) -> (Self, f64) {
            let ellipse = |sums: &[f64]| {
                let center = [sums[1] / sums[0], sums[4] / sums[3]];
                let variances = [0, 1].map(|at| sums[3 * at + 2] / sums[3 * at] - center[at].powi(2));
                (center, variances.map(|variance| (variances[0] * variances[1]).sqrt() / variance))
            };
            let moved = Self(moments.chunks(6).map(ellipse).collect());
            let moves = (0..self.count()).map(|cluster| self.distance(cluster, moved.0[cluster].0).sqrt());
            let farthest = moves.fold(0.0, f64::max);
            (moved, farthest)
        }

        fn may_overshoot(&self) -> bool {
            false
        }
    }

    impl Sums for Moments {
        type Summary = Vec<f64>;

        fn add(&mut self, tile: &[Column], assignment: &Assignment) {
            for (at, sum) in self.0.iter_mut().enumerate() {
                let weights = &assignment.weights[at / 6];
                let column = &tile[at / 3 % 2];
                *sum += (0..TILE).map(|lane| weights[lane] * column[lane].powi(at as i32 % 3)).sum::<f64>();
            }
        }

        fn finish(self) -> Vec<f64> {
            self.0
        }
    }

    #[test]
    fn the_same_iteration_fits_clusters_that_each_have_their_own_distance() {
        // A cross: round clusters cannot tell its two bars apart.
        let bar = |(row, noise): (usize, &[f64])| match row % 2 {
            0 => [10.0 * noise[0], 0.1 * noise[1]],
            _ => [0.1 * noise[0], 10.0 * noise[1]],
        };
        let cross: Vec<[f64; 2]> = normal(600, 2, 0).iter().enumerate().map(bar).collect();
        let tiles = Tiles::new(&Matrix::from_rows(&cross).unwrap(), None);
        let descent = Descent {
            tiles: &tiles,
            fuzzifier: 2.0,
            max_iterations: 200,
            tolerance: 1e-6,
            abandon_on_collapse: false,
        };
        let start = Ellipses(vec![([1.0, 0.0], [0.5, 2.0]), ([0.0, 1.0], [2.0, 0.5])]);
        let run = descent.run(start, &Silent).unwrap();
        assert_eq!(run.stop, Stop::Converged);
        let nearest =
            |row: [f64; 2]| usize::from(run.prototypes.distance(1, row) < run.prototypes.distance(0, row));
        let on_their_bar = cross.iter().enumerate().filter(|&(at, &row)| nearest(row) == at % 2).count();
        // About 1% of the rows lie where the bars cross.
        assert!(on_their_bar > 580, "{on_their_bar}");
    }
}
