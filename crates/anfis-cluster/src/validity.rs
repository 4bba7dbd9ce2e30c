//! Indices of how well fuzzy clusters fit their data.

use anfis_core::simd::{Lanes, Real};
use anfis_core::{AsSamples, ColumnSummary, Result, UncheckedScaling, vectorized};
use anfis_fcm::FuzzyClusters;

/// The usual validity indices, in the clusters' own distance and scaled units.
#[derive(Clone, Copy, Debug, PartialEq)]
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
        let (scaling, distance) = (clusters.scaling(), clusters.distance());
        let centers = scaling.apply(clusters.centers());
        let mean: Vec<f64> =
            scaling.apply_to_summaries(&ColumnSummary::of(&data)).iter().map(|column| column.mean).collect();
        let from_mean: Vec<f64> = centers.iter().map(|center| distance.between(center, &mean)).collect();

        let sums = clusters.summarize(&data, None, vec![0.0; 4], |sums, _, present, assignment| {
            vectorized!(simd => {
                let [mut squares, mut entropy, mut separation] = [Lanes::splat(simd, 0.0); 3];
                for ((membership, weight), &from_mean) in assignment.memberships.iter().zip(&assignment.weights).zip(&from_mean) {
                    let membership = membership.load(simd);
                    squares += membership.squared();
                    entropy += -membership * membership.ln();
                    separation += weight.load(simd) * from_mean;
                }
                sums[0] += (squares * present.load(simd)).sum();
                sums[1] += (entropy * present.load(simd)).sum();
                sums[2] += assignment.objective.load(simd).sum();
                sums[3] += separation.sum();
            });
        })?;

        let (rows, objective, gaps) = (data.rows() as f64, sums[2], distance.among(centers.values()));
        let closest = gaps.iter().enumerate().flat_map(|(at, gaps)| &gaps[..at]).copied().reduce(f64::min);
        Ok(Self {
            partition_coefficient: sums[0] / rows,
            partition_entropy: sums[1] / rows,
            xie_beni: closest.map(|closest| objective / (rows * closest)).filter(|index| index.is_finite()),
            fukuyama_sugeno: objective - sums[3],
        })
    }
}
