//! Indices of how well fuzzy clusters fit their data.

use anfis_core::simd::{Column, Lanes, Real, TILE};
use anfis_core::{AsSamples, ColumnSummary, Result, UncheckedScaling, vectorized};
use anfis_fcm::{ClusterPasses, FuzzyClusters, Prototypes};

/// The usual validity indices, in the clusters' own distance and scaled units.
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

impl Validity {
    /// Measures all four in one pass, in time rows × clusters × columns.
    ///
    /// # Errors
    /// If the data is empty, not finite, or has another width than the fitted data.
    pub fn of(clusters: &FuzzyClusters, data: &(impl AsSamples + ?Sized)) -> Result<Self> {
        let data = data.as_samples()?;
        data.require_rows()?;
        data.require_columns(clusters.centers().columns())?;
        let prototypes = clusters.prototypes();
        let columns = clusters.scaling().apply_to_summaries(&ColumnSummary::of(&data));
        let mean: Vec<Column> = columns.iter().map(|column| Column([column.mean; TILE])).collect();
        let mut from_mean = vec![Column::ZERO; prototypes.count()];
        prototypes.measure(&mean, &mut from_mean);

        let sums = clusters.summarize(&data, None, vec![0.0; 4], |sums, _, present, assignment| {
            vectorized!(simd => {
                let [mut squares, mut entropy, mut separation] = [Lanes::splat(simd, 0.0); 3];
                for (cluster, from_mean) in from_mean.iter().enumerate() {
                    let membership = assignment.memberships[cluster].load(simd);
                    squares += membership.squared();
                    entropy += -membership * membership.ln();
                    separation += assignment.weights[cluster].load(simd) * from_mean.load(simd);
                }
                sums[0] += (squares * present.load(simd)).sum();
                sums[1] += (entropy * present.load(simd)).sum();
                sums[2] += assignment.objective.load(simd).sum();
                sums[3] += separation.sum();
            });
        })?;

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
