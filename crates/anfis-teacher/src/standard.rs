//! Rows in the units that every teacher works in.

use anfis_core::{ColumnSummary, Matrix, Samples, Scaling, UncheckedSamples};
use anfis_train::Examples;

pub(crate) struct Standard {
    /// Numbers have a deviation of 1, and columns of two values a range of 2.
    pub inputs: Matrix,
    /// Numbers are standardized, and the indicators of classes centered.
    pub targets: Matrix,
    /// Above 0, with a mean of 1.
    pub weights: Vec<f64>,
    pub has_classes: bool,
    /// The offset and the factor of each input.
    maps: Vec<(f64, f64)>,
    /// The offset and the unit of each target.
    pub target_maps: Vec<(f64, f64)>,
}

impl Standard {
    pub fn of(examples: &Examples) -> Self {
        let (inputs, targets) = (examples.inputs(), examples.targets());
        let mut weights = examples.relative_weights().unwrap_or_else(|| vec![1.0; examples.rows()]);
        weights.iter_mut().for_each(|weight| *weight = weight.max(1e-9));
        let map = |(input, column): (usize, ColumnSummary)| {
            // Standardizing would stretch a rare indicator, and let its few rows be memorized.
            let is_indicator = inputs.column(input).all(|value| value == column.min || value == column.max);
            let unit = if is_indicator { 0.5 * (column.max - column.min) } else { column.deviation };
            (column.mean, if column.is_constant() { 0.0 } else { unit.recip() })
        };
        let maps: Vec<_> = ColumnSummary::of(inputs).into_iter().enumerate().map(map).collect();
        let summaries = ColumnSummary::weighted(targets, Some(&weights));
        let target_maps: Vec<(f64, f64)> = match examples.has_classes() {
            true => summaries.iter().map(|class| (class.mean, 1.0)).collect(),
            false => Scaling::standard(&summaries).pairs().collect(),
        };
        let factors: Vec<_> = target_maps.iter().map(|&(offset, unit)| (offset, unit.recip())).collect();
        Self {
            inputs: mapped(inputs, &maps),
            targets: mapped(targets, &factors),
            weights,
            has_classes: examples.has_classes(),
            maps,
            target_maps,
        }
    }

    pub fn rows(&self) -> usize {
        self.inputs.rows()
    }

    /// Other rows of inputs in these units.
    pub fn scaled(&self, inputs: &Samples) -> Matrix {
        mapped(inputs, &self.maps)
    }
}

fn mapped(data: &Samples, maps: &[(f64, f64)]) -> Matrix {
    let cells = data.iter().flat_map(|row| row.iter().zip(maps));
    let values: Vec<f64> = cells.map(|(value, (offset, factor))| (value - offset) * factor).collect();
    Matrix::computed(values, maps.len())
}
