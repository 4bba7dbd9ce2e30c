//! The units that learning works in, and where the rules start.

use anfis_core::{
    ColumnSummary, Error, Matrix, Observer, Result, Scaling, UncheckedSamples, UncheckedScaling,
};
use anfis_fcm::FuzzyCMeans;

use super::recipe;
use crate::Examples;
use crate::units::Units;

/// `(value − offset) · per_unit` scales one input.
#[derive(Clone, Copy)]
pub(super) struct Map {
    pub offset: f64,
    /// 0 for a constant input.
    pub per_unit: f64,
}

impl Map {
    pub fn is_constant(self) -> bool {
        self.per_unit == 0.0
    }
}

pub(super) struct Frame {
    pub units: Units,
    /// The inputs' units again, in the form that batches use.
    pub maps: Vec<Map>,
    /// The scaled inputs.
    pub columns: Vec<ColumnSummary>,
}

impl Frame {
    pub fn new(training: &Examples, sample: &Examples) -> Self {
        let columns = ColumnSummary::of(training.inputs());
        let targets = Units::standard(training).targets;
        let scaled_targets = Scaling::standard(&ColumnSummary::of(sample.targets())).apply(sample.targets());
        let mut pairs = Vec::new();
        let mut relevances = Vec::new();
        for (input, column) in columns.iter().enumerate() {
            let mut sorted: Vec<(f64, usize)> = sample.inputs().column(input).zip(0..).collect();
            sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            pairs.push(offset_and_unit(column, &sorted));
            // The tiny term keeps the total above zero where no input says anything alone.
            relevances.push(explained_share(&sorted, &scaled_targets).sqrt() + 1e-9);
        }
        let width = columns.len() as f64;
        let total: f64 = relevances.iter().sum();
        let even = recipe::EVEN_ATTENTION * (recipe::EVENLY_ATTENDED_INPUTS / width).min(1.0);
        for ((_, unit), relevance) in pairs.iter_mut().zip(relevances) {
            let attention = even + (1.0 - even) * width * relevance / total;
            *unit /= attention.sqrt();
        }
        let map = |(&(offset, unit), column): (&(f64, f64), &ColumnSummary)| Map {
            offset,
            per_unit: if column.is_constant() { 0.0 } else { unit.recip() },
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
        let inputs = self.units.inputs.apply(sample.inputs());
        let targets = self.units.targets.apply(sample.targets());
        let class_factor = if sample.has_classes() { recipe::START_CLASS_FACTOR } else { 1.0 };
        let weight = recipe::START_TARGET_WEIGHT * (self.width() as f64).sqrt() * class_factor;
        let mut joint = Vec::new();
        for (inputs, targets) in inputs.iter().zip(targets.iter()) {
            let reaches = self.columns.iter().map(|column| recipe::START_INPUT_REACH * column.deviation);
            joint.extend(inputs.iter().zip(reaches).map(|(value, reach)| value.clamp(-reach, reach)));
            let reach = recipe::START_TARGET_REACH;
            joint.extend(targets.iter().map(|value| weight * value.clamp(-reach, reach)));
        }
        let joint = Matrix::computed(joint, inputs.columns() + targets.columns());
        let distinct = match joint.require_distinct_rows(count, None) {
            Err(Error::TooManyClusters { distinct, .. }) => distinct,
            _ => count.max(1),
        };
        let clusters = FuzzyCMeans::new(distinct)
            .fuzzifier(recipe::START_FUZZIFIER)
            .max_iterations(recipe::START_ITERATIONS)
            .starts(1)
            .seed(seed);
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
    let quantile_deviation = (quantile(9) - quantile(1)) / recipe::QUANTILE_RANGE;
    let narrowing = (quantile_deviation / column.deviation).clamp(recipe::NARROWEST_QUANTILES, 1.0);
    let offset = column.mean + recipe::ROBUSTNESS * (quantile(5) - column.mean);
    (offset, column.deviation * narrowing.powf(recipe::ROBUSTNESS))
}

/// The share of the standardized targets' variance that bins of one input explain, beyond chance.
fn explained_share(sorted: &[(f64, usize)], targets: &Matrix) -> f64 {
    let mut rest = sorted;
    let mut explained = 0.0;
    let mut bins = 0.0;
    while !rest.is_empty() {
        let edge = rest[(sorted.len() / recipe::RELEVANCE_BINS).min(rest.len() - 1)].0;
        let (bin, after) = rest.split_at(rest.partition_point(|&(value, _)| value <= edge));
        let sum = |output: usize| bin.iter().map(|&(_, row)| targets[row][output]).sum::<f64>();
        explained += (0..targets.columns()).map(|output| sum(output).powi(2) / bin.len() as f64).sum::<f64>();
        rest = after;
        bins += 1.0;
    }
    (explained / targets.columns() as f64 - recipe::CHANCE_MARGIN * (bins - 1.0)).max(0.0)
        / sorted.len() as f64
}
