//! Memberships of one tile of rows, from their distances to the centers.

use anfis_core::simd::{Column, Lanes, Real, Simd, softmax};
use anfis_core::{Result, check, vectorized};

/// Checks that a fuzzifier is above 1 and at most 100.
///
/// # Errors
/// If it is not.
pub fn check_fuzzifier(fuzzifier: f64) -> Result<()> {
    check::setting("fuzzifier", fuzzifier, fuzzifier > 1.0 && fuzzifier <= 100.0, "above 1 and at most 100")
}

/// How distances become memberships.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Sharing {
    /// `uᵢ ∝ (1/dᵢ²)^(1/(m−1))`, and they add up to 1.
    #[default]
    Whole,
    /// The same with one more cluster, which is at this squared distance from every row (Davé 1991).
    WithNoise(f64),
    /// Rows also weigh by their typicality `t = γ/(γ + d²)`, with each cluster's γ here (Pal and others
    /// 2005). The typicalities are the memberships.
    Typical(Vec<f64>),
    /// A distance is minus the logarithm of a density, `uᵢ ∝ exp(−dᵢ/(m−1))`, and rows weigh by u itself.
    ByDensity,
}

/// Scratch for one tile. Each list has a column per cluster.
#[derive(Clone, Debug)]
pub struct Assignment {
    fuzzifier: f64,
    sharing: Sharing,
    /// The squared distances, which the caller fills in.
    pub distances: Vec<Column>,
    /// The memberships u.
    pub memberships: Vec<Column>,
    /// The row's weight times `uᵐ`.
    pub weights: Vec<Column>,
    /// Each row's part of the objective, `weight · Σ uᵐ d²`.
    pub objective: Column,
}

impl Assignment {
    /// Scratch for `clusters` clusters and a fuzzifier above 1.
    pub fn new(clusters: usize, fuzzifier: f64) -> Self {
        let columns = || vec![Column::ZERO; clusters];
        Self {
            fuzzifier,
            sharing: Sharing::Whole,
            distances: columns(),
            memberships: columns(),
            weights: columns(),
            objective: Column::ZERO,
        }
    }

    pub(crate) fn sharing(self, sharing: &Sharing) -> Self {
        Self { sharing: sharing.clone(), ..self }
    }

    /// Computes the rest from the distances: in plain c-means, `uᵢ ∝ (1/dᵢ²)^(1/(m−1))`.
    pub fn update(&mut self, row_weights: &Column) {
        if self.sharing == Sharing::ByDensity {
            return vectorized!(simd => self.share_by_density(simd, row_weights));
        }
        vectorized!(simd => self.share(simd, row_weights));
        if matches!(self.sharing, Sharing::Typical(_)) {
            vectorized!(simd => self.add_typicalities(simd, row_weights));
        }
    }

    #[inline(always)]
    fn share_by_density<S: Simd>(&mut self, simd: S, row_weights: &Column) {
        let temperature = self.fuzzifier - 1.0;
        for (membership, distance) in self.memberships.iter_mut().zip(&self.distances) {
            *membership = (distance.load(simd) * -temperature.recip()).at_least(-1e300).store();
        }
        let (highest, total) = softmax(simd, &mut self.memberships);
        for (weight, membership) in self.weights.iter_mut().zip(&self.memberships) {
            *weight = (membership.load(simd) * row_weights.load(simd)).store();
        }
        self.objective = ((highest + total.ln()) * row_weights.load(simd) * -temperature).store();
    }

    /// The best t makes `t² d² + γ (1 − t)²` equal to `t d²`.
    #[inline(always)]
    fn add_typicalities<S: Simd>(&mut self, simd: S, row_weights: &Column) {
        let Sharing::Typical(sizes) = &self.sharing else { return };
        let mut objective = self.objective.load(simd);
        for (at, &size) in sizes.iter().enumerate() {
            let distance = self.distances[at].load(simd);
            let typicality = (distance + size).recip() * size;
            let weighted = typicality * row_weights.load(simd);
            self.memberships[at] = typicality.store();
            self.weights[at] = weighted.times_plus(typicality, self.weights[at].load(simd)).store();
            objective = weighted.times_plus(distance, objective);
        }
        self.objective = objective.store();
    }

    /// Works with the ratios `nearest / dᵢ²`, which cannot overflow and give a row on a center
    /// wholly to it. Then `uᵐ = u · ratio / total^(m−1)`, which saves a second power per cluster.
    #[inline(always)]
    fn share<S: Simd>(&mut self, simd: S, row_weights: &Column) {
        let noise = if let Sharing::WithNoise(distance) = self.sharing { Some(distance) } else { None };
        let mut nearest = Lanes::splat(simd, noise.unwrap_or(f64::MAX));
        for distance in &self.distances {
            nearest = nearest.min(distance.load(simd));
        }
        let exponent = Exponent::new(1.0 / (self.fuzzifier - 1.0));
        let mut total = match noise {
            Some(distance) => exponent.raise(nearest / distance),
            None => nearest.constant(0.0),
        };
        for ((distance, membership), weight) in
            self.distances.iter().zip(&mut self.memberships).zip(&mut self.weights)
        {
            let distance = distance.load(simd);
            let ratio = nearest.if_below(distance, nearest / distance, distance.constant(1.0));
            let affinity = exponent.raise(ratio);
            total += affinity;
            (*membership, *weight) = (affinity.store(), ratio.store());
        }
        let per_total = total.recip();
        let factor = Exponent::new(self.fuzzifier - 1.0).raise(per_total) * row_weights.load(simd);
        for (membership, weight) in self.memberships.iter_mut().zip(&mut self.weights) {
            let share = membership.load(simd) * per_total;
            (*membership, *weight) = (share.store(), (share * weight.load(simd) * factor).store());
        }
        self.objective = (nearest * factor).store();
    }
}

/// A positive power, by the cheapest exact route.
#[derive(Clone, Copy)]
enum Exponent {
    One,
    Half,
    Whole(u32),
    Other(f64),
}

impl Exponent {
    #[inline(always)]
    fn new(exponent: f64) -> Self {
        // 1/(1.2 − 1) is 5 only to within rounding.
        let whole = (exponent + 0.5) as u32;
        match exponent {
            1.0 => Self::One,
            0.5 => Self::Half,
            _ if (1..=64).contains(&whole) && (exponent - f64::from(whole)).abs() < 1e-13 => {
                Self::Whole(whole)
            }
            _ => Self::Other(exponent),
        }
    }

    /// For a base from 0 to 1.
    #[inline(always)]
    fn raise<S: Simd>(self, base: Lanes<S>) -> Lanes<S> {
        match self {
            Self::One => base,
            Self::Half => base.sqrt(),
            Self::Whole(exponent) => base.power(exponent),
            Self::Other(exponent) => {
                base.constant(0.0).if_below(base, (base.ln() * exponent).exp_floored(-300.0), base)
            }
        }
    }
}
