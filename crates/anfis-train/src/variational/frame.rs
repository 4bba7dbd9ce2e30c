//! The units that learning works in, and where the rules start.

use anfis_core::{
    ColumnSummary, Error, Matrix, Observer, Result, Scaling, UncheckedSamples, UncheckedScaling,
};
use anfis_fcm::FuzzyCMeans;

use crate::Examples;
use crate::examples::Units;

/// Scales, starting centers and pruning look at no more rows than this.
pub(super) const SAMPLE_ROWS: usize = 4096;
/// How far a column's center and unit move from mean and deviation toward median and quantile
/// range, so that a long tail does not squeeze most rows together.
const ROBUSTNESS: f64 = 0.4;
/// The distance from the 10% to the 90% quantile of a normal distribution, in deviations.
const QUANTILE_RANGE: f64 = 2.563;
/// With up to 8 inputs, this share of the attention is dealt evenly, and less with more of them.
/// The rest goes by how much each input alone says of the target.
const EVEN_ATTENTION: f64 = 0.65;
/// The weight of the targets against the inputs when placing the first centers.
const TARGET_WEIGHT: f64 = 0.6;

pub(super) struct Frame {
    pub units: Units,
    /// Each input's offset and one over its unit, which is 0 for a constant input.
    pub maps: Vec<(f64, f64)>,
    /// The scaled inputs.
    pub columns: Vec<ColumnSummary>,
}

impl Frame {
    pub fn new(training: &Examples, sample: &Examples) -> Self {
        let columns = ColumnSummary::of(training.inputs());
        let targets = Units::standard(training).targets;
        let scaled_targets = Scaling::standard(&ColumnSummary::of(sample.targets())).apply(sample.targets());
        let (mut pairs, mut relevances) = (Vec::new(), Vec::new());
        for (input, column) in columns.iter().enumerate() {
            let mut sorted: Vec<(f64, usize)> = sample.inputs().column(input).zip(0..).collect();
            sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            pairs.push(offset_and_unit(column, &sorted));
            relevances.push(explained_share(&sorted, &scaled_targets).sqrt() + 1e-9);
        }
        let (width, total) = (columns.len() as f64, relevances.iter().sum::<f64>());
        let even = EVEN_ATTENTION * (8.0 / width).min(1.0);
        for ((_, unit), relevance) in pairs.iter_mut().zip(relevances) {
            *unit /= (even + (1.0 - even) * width * relevance / total).sqrt();
        }
        let map = |(&(offset, unit), column): (&(f64, f64), &ColumnSummary)| {
            (offset, if column.is_constant() { 0.0 } else { unit.recip() })
        };
        let maps = pairs.iter().zip(&columns).map(map).collect();
        let inputs = Scaling::try_from(pairs).unwrap_or_else(|_| Scaling::standard(&columns));
        Self { columns: inputs.apply_to_summaries(&columns), units: Units { inputs, targets }, maps }
    }

    pub fn width(&self) -> usize {
        self.maps.len()
    }

    /// Centers in scaled units, from a few rounds of nearly crisp c-means on inputs and targets.
    pub fn starting_centers(
        &self,
        sample: &Examples,
        count: usize,
        seed: u64,
        observer: &dyn Observer,
    ) -> Result<Vec<Vec<f64>>> {
        let (inputs, targets) =
            (self.units.inputs.apply(sample.inputs()), self.units.targets.apply(sample.targets()));
        let weight =
            TARGET_WEIGHT * (self.width() as f64).sqrt() * if sample.has_classes() { 1.7 } else { 1.0 };
        let mut joint = Vec::new();
        for (inputs, targets) in inputs.iter().zip(targets.iter()) {
            let reaches = self.columns.iter().map(|column| 3.0 * column.deviation);
            joint.extend(inputs.iter().zip(reaches).map(|(value, reach)| value.clamp(-reach, reach)));
            joint.extend(targets.iter().map(|value| weight * value.clamp(-4.0, 4.0)));
        }
        let joint = Matrix::computed(joint, inputs.columns() + targets.columns());
        let distinct = match joint.require_distinct_rows(count, None) {
            Err(Error::TooManyClusters { distinct, .. }) => distinct,
            _ => count.max(1),
        };
        let clusters = FuzzyCMeans::new(distinct).fuzzifier(1.125).max_iterations(3).seed(seed);
        let clusters = clusters.fit_with(&joint, None, observer)?;
        Ok(clusters
            .centers()
            .iter()
            .cycle()
            .take(count)
            .map(|center| center[..self.width()].to_vec())
            .collect())
    }
}

fn offset_and_unit(column: &ColumnSummary, sorted: &[(f64, usize)]) -> (f64, f64) {
    if column.is_constant() {
        return (column.mean, 1.0);
    }
    // Standardizing would stretch a rare indicator, and let its few rows be memorized.
    if sorted.iter().all(|&(value, _)| value == column.min || value == column.max) {
        return (column.mean, 0.5 * (column.max - column.min));
    }
    let quantile = |tenths: usize| sorted[sorted.len() * tenths / 10].0;
    let narrowing = ((quantile(9) - quantile(1)) / QUANTILE_RANGE / column.deviation).clamp(0.1, 1.0);
    (column.mean + ROBUSTNESS * (quantile(5) - column.mean), column.deviation * narrowing.powf(ROBUSTNESS))
}

/// The share of the standardized targets' variance that six bins of one input explain, less twice
/// what chance would.
fn explained_share(sorted: &[(f64, usize)], targets: &Matrix) -> f64 {
    let (mut rest, mut explained, mut bins) = (sorted, 0.0, 0.0);
    while !rest.is_empty() {
        let edge = rest[(sorted.len() / 6).min(rest.len() - 1)].0;
        let (bin, after) = rest.split_at(rest.partition_point(|&(value, _)| value <= edge));
        for output in 0..targets.columns() {
            explained +=
                bin.iter().map(|&(_, row)| targets[row][output]).sum::<f64>().powi(2) / bin.len() as f64;
        }
        (rest, bins) = (after, bins + 1.0);
    }
    (explained / targets.columns() as f64 - 2.0 * (bins - 1.0)).max(0.0) / sorted.len() as f64
}
