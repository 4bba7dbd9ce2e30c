//! The weighted moments of rows around a cluster's center.

use anfis_core::parallel::Merge;
use anfis_core::simd::{Column, Lanes, RunningSum, Simd};

use super::ellipsoid::Missing;
use super::factor::packed;

#[derive(Clone, Debug)]
pub(crate) struct Moments {
    mass: f64,
    first: Vec<f64>,
    /// A lower triangle.
    second: Vec<f64>,
}

impl Merge for Moments {
    fn merge(&mut self, other: Self) {
        self.mass += other.mass;
        self.first.merge(other.first);
        self.second.merge(other.second);
    }
}

impl Moments {
    pub(super) fn mass(&self) -> f64 {
        self.mass
    }

    /// From the center to the mean. A cluster without rows stays.
    pub(super) fn shift(&self) -> Vec<f64> {
        self.first.iter().map(|sum| if self.mass > 1e-200 { sum / self.mass } else { 0.0 }).collect()
    }

    /// The lower triangle of the scatter around the mean.
    pub(super) fn scatter(&self) -> Vec<f64> {
        let mut scatter = self.second.clone();
        for (row, shift) in self.shift().into_iter().enumerate() {
            scatter[packed(row, 0)..][..=row]
                .iter_mut()
                .zip(&self.first)
                .for_each(|(it, sum)| *it -= shift * sum);
            scatter[packed(row, row)] = scatter[packed(row, row)].max(0.0);
        }
        scatter
    }
}

pub(super) struct RunningMoments {
    /// The first moments, and then the mass.
    first: Vec<RunningSum>,
    second: Vec<RunningSum>,
    unseen: Vec<f64>,
}

impl RunningMoments {
    pub fn new(size: usize) -> Self {
        let sums = |count| vec![RunningSum::default(); count];
        Self { first: sums(size + 1), second: sums(packed(size, 0)), unseen: vec![0.0; packed(size, 0)] }
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, offsets: &[Column], weight: Lanes<S>) {
        let simd = weight.simd();
        for (row, offset) in offsets.iter().enumerate() {
            let weighted = offset.load(simd) * weight;
            self.first[row].add(weighted);
            for (sum, other) in self.second[packed(row, 0)..][..=row].iter_mut().zip(offsets) {
                sum.add_product(weighted, other.load(simd));
            }
        }
        self.first[offsets.len()].add(weight);
    }

    /// Adds how far a row's missing cells may lie from their likeliest values.
    pub fn add_unseen(&mut self, missing: &Missing, weight: f64) {
        for (a, &row) in missing.columns.iter().enumerate() {
            for (b, &column) in missing.columns[..=a].iter().enumerate() {
                self.unseen[packed(row, column)] += weight * missing.covariance[packed(a, b)];
            }
        }
    }

    pub fn finish(self) -> Moments {
        let (mut first, mut second) = (RunningSum::totals(&self.first), RunningSum::totals(&self.second));
        second.merge(self.unseen);
        Moments { mass: first.pop().unwrap_or(0.0), first, second }
    }
}
