//! Indices of how well fuzzy clusters fit their data.

use anfis_core::parallel::Merge;
use anfis_core::simd::{Column, Lanes, Real, TILE};
use anfis_core::{AsObservations, Result, UncheckedScaling, vectorized};
use anfis_fcm::{ClusterPasses, FuzzyClusters, Prototypes};

/// The usual validity indices, in scaled units. They take any kernel's distance, but no cluster's shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Validity {
    /// The mean of `Σ u²`: from 1/c for no structure to 1 for crisp clusters.
    pub partition_coefficient: f64,
    /// The mean of `−Σ u ln u`. Lower is crisper.
    pub partition_entropy: f64,
    /// The objective per row over the smallest squared distance between centers. Lower is better.
    /// There is none for one cluster or for coincident centers.
    pub xie_beni: Option<f64>,
    /// `Σ uᵐ (d²(row, center) − d²(center, mean))`. Lower is better.
    pub fukuyama_sugeno: f64,
}

/// The four sums of a pass, and its scratch.
#[derive(Clone)]
struct Sums {
    sums: Vec<f64>,
    distances: Vec<Column>,
}

impl Merge for Sums {
    fn merge(&mut self, other: Self) {
        self.sums.merge(other.sums);
    }
}

impl Validity {
    /// Measures all four in one pass, in time rows × clusters × columns.
    ///
    /// # Errors
    /// If the data is empty, not finite, or has another width than the fitted data.
    pub fn of(clusters: &FuzzyClusters, data: &(impl AsObservations + ?Sized)) -> Result<Self> {
        let data = data.as_observations()?;
        data.cells().require_rows()?;
        data.cells().require_columns(clusters.centers().columns())?;
        let compared = clusters.profile().apply(&data);
        let prototypes = clusters.prototypes(compared.has_gaps());
        let columns = clusters.scaling().apply_to_summaries(&compared.summaries(None)?);
        let mean: Vec<Column> = columns.iter().map(|column| Column([column.mean; TILE])).collect();
        let mut from_mean = vec![Column::ZERO; prototypes.count()];
        prototypes.measure(&mean, &mut from_mean);

        let empty = Sums { sums: vec![0.0; 4], distances: from_mean.clone() };
        let Sums { sums, .. } = clusters.summarize(
            &data,
            None,
            empty,
            |Sums { sums, distances }, tile, present, assignment| {
                prototypes.measure(tile, distances);
                vectorized!(simd => {
                    let mut terms = [Lanes::splat(simd, 0.0); 4];
                    for (cluster, from_mean) in from_mean.iter().enumerate() {
                        let membership = assignment.memberships[cluster].load(simd);
                        let weight = (membership.ln() * clusters.fuzzifier()).exp();
                        terms[0] += membership.squared();
                        terms[1] += -membership * membership.ln();
                        terms[2] += weight * distances[cluster].load(simd);
                        terms[3] += weight * from_mean.load(simd);
                    }
                    for (sum, term) in sums.iter_mut().zip(terms) {
                        *sum += (term * present.load(simd)).sum();
                    }
                });
            },
        )?;

        let rows = data.rows() as f64;
        let objective = sums[2];
        let gaps = prototypes.gaps();
        let closest = gaps.iter().enumerate().flat_map(|(at, gaps)| &gaps[..at]).copied().reduce(f64::min);
        Ok(Self {
            partition_coefficient: sums[0] / rows,
            partition_entropy: sums[1] / rows,
            xie_beni: closest.map(|closest| objective / (rows * closest)).filter(|index| index.is_finite()),
            fukuyama_sugeno: objective - sums[3],
        })
    }
}
