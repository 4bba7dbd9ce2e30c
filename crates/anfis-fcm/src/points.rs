//! Prototypes that are points, under the distance of a kernel or a learned sum of kernels.

use anfis_core::Matrix;
use anfis_core::simd::Column;
use anfis_kernel::{Distance, PartialPullSums, Pull, PullSums};

use crate::Assignment;
use crate::prototypes::{Prototypes, Sums};

#[derive(Clone)]
pub(crate) struct Points<'a> {
    /// One center after another.
    pub centers: Vec<f64>,
    pub distance: Distance,
    /// Set if the kernels' weights are learned: the scatter of the whole data under each kernel.
    pub total_scatter: Option<&'a [f64]>,
    /// Whether rows may have missing cells.
    pub has_gaps: bool,
    /// Whether centers have length 1.
    pub is_on_sphere: bool,
}

impl<'a> Points<'a> {
    pub fn new(centers: Vec<f64>, distance: Distance) -> Self {
        Self { centers, distance, total_scatter: None, has_gaps: false, is_on_sphere: false }
    }

    /// The same with other centers.
    pub fn at(&self, mut centers: Vec<f64>) -> Self {
        centers.chunks_exact_mut(self.distance.columns()).for_each(|center| self.bring_to_sphere(center));
        Self { centers, ..self.clone() }
    }

    fn bring_to_sphere(&self, center: &mut [f64]) {
        let length = center.iter().map(|value| value * value).sum::<f64>().sqrt();
        if self.is_on_sphere && length > 0.0 {
            center.iter_mut().for_each(|value| *value /= length);
        }
    }

    /// Learns the kernels' weights too, from equal shares.
    pub fn learning_weights(mut self, total_scatter: &'a [f64]) -> Self {
        self.distance.set_weights(kernel_weights(total_scatter, total_scatter));
        Self { total_scatter: Some(total_scatter), ..self }
    }

    /// Each kernel's share in the sum. They add up to 1.
    pub fn kernel_shares(&self) -> Vec<f64> {
        let weights = self.distance.weights();
        match self.total_scatter {
            Some(totals) => {
                weights.iter().zip(totals).map(|(weight, total)| (weight * total).sqrt()).collect()
            }
            None => weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect(),
        }
    }
}

impl Prototypes for Points<'_> {
    type Summary = Pull;

    fn count(&self) -> usize {
        self.centers.len() / self.distance.columns()
    }

    fn cost(&self) -> usize {
        self.distance.cost()
    }

    fn measure(&self, tile: &[Column], distances: &mut [Column]) {
        self.distance.measure_observed(tile, self.has_gaps, &self.centers, distances);
    }

    fn gaps(&self) -> Matrix {
        self.distance.among(&self.centers)
    }

    fn sums(&self) -> impl Sums<Summary = Pull> {
        if self.has_gaps {
            PointSums::Partial(PartialPullSums::new(&self.distance, &self.centers))
        } else {
            PointSums::Whole(PullSums::new(&self.distance, &self.centers))
        }
    }

    fn updated(&self, pull: &Pull, share: f64) -> (Self, f64) {
        let mut moved = self.clone();
        if let Some(totals) = self.total_scatter {
            moved.distance.set_weights(kernel_weights(pull.scatter(), totals));
        }
        let width = self.distance.columns();
        let mut farthest: f64 = 0.0;
        for (center, steps) in moved.centers.chunks_exact_mut(width).zip(pull.step().chunks_exact(width)) {
            for (value, step) in center.iter_mut().zip(steps) {
                *value += share * step;
            }
            self.bring_to_sphere(center);
        }
        for (center, before) in moved.centers.chunks_exact(width).zip(self.centers.chunks_exact(width)) {
            farthest =
                farthest.max(center.iter().zip(before).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt());
        }
        (moved, farthest)
    }

    fn may_overshoot(&self) -> bool {
        !self.distance.steps_safely() || self.total_scatter.is_some()
    }
}

enum PointSums<'a> {
    Whole(PullSums<'a>),
    Partial(PartialPullSums<'a>),
}

impl Sums for PointSums<'_> {
    type Summary = Pull;

    fn add(&mut self, tile: &[Column], Assignment { distances, weights, .. }: &Assignment) {
        match self {
            Self::Whole(sums) => sums.add(tile, distances, weights),
            Self::Partial(sums) => sums.add(tile, distances, weights),
        }
    }

    fn finish(self) -> Pull {
        match self {
            Self::Whole(sums) => sums.finish(),
            Self::Partial(sums) => sums.finish(),
        }
    }
}

/// Minimizes `Σ wₖ² βₖ` over shares w that sum to 1 (Huang, Chuang and Chen 2012), so `wₖ ∝ 1/βₖ`.
/// βₖ is the scatter that the clusters leave under kernel k, as a share of the data's total under
/// it; without that division, the kernel with the smallest numbers would always win.
fn kernel_weights(scatter: &[f64], totals: &[f64]) -> Vec<f64> {
    let merits: Vec<f64> =
        scatter.iter().zip(totals).map(|(left, total)| 1.0 / (left / total).max(1e-30)).collect();
    let sum: f64 = merits.iter().sum();
    merits.iter().zip(totals).map(|(merit, total)| (merit / sum).powi(2) / total).collect()
}
