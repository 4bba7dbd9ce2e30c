//! The rows on which counts are compared.

use std::collections::HashSet;

use anfis_core::random::{self, RngExt};
use anfis_core::{Matrix, Observations, Result, Scale, Scaling, UncheckedSamples, UncheckedScaling, ensure};
use anfis_fcm::{FuzzyCMeans, far_rows};

/// Larger data has its count chosen on so many cells, within these numbers of rows.
const MOST_CELLS: usize = 250_000;
const FEWEST_ROWS: usize = 600;
const MOST_ROWS: usize = 2000;
/// A column is on a grid if it has so many evenly spaced values, or a few consecutive whole numbers.
const FEWEST_STEPS: usize = 5;

/// Scaled rows, without any that are far or empty.
pub(super) struct Sample {
    pub rows: Observations<'static>,
    /// They average 1.
    pub weights: Vec<f64>,
    pub scaling: Scaling,
}

impl Sample {
    pub fn of(settings: &FuzzyCMeans, data: &Observations, weights: Option<&[f64]>) -> Result<Self> {
        let profile = settings.chosen_profile();
        let data = profile.apply(data);
        let mut all: Vec<f64> = weights.map_or_else(|| vec![1.0; data.rows()], <[f64]>::to_vec);
        if settings.chosen_ignoring() != Some(false) {
            far_rows(&data, weights).into_iter().for_each(|row| all[row] = 0.0);
        }
        let counts = |(row, gaps): (usize, usize)| (all[row] > 0.0 && gaps < data.columns()).then_some(row);
        let kept: Vec<usize> = data.gaps_per_row().enumerate().filter_map(counts).collect();
        ensure!(
            !kept.is_empty(),
            TooFewRows,
            "no row has anything to compare: all are empty, constant or zero"
        );
        let columns = data.summaries(Some(&all))?;
        let scaling = settings.chosen_scale().unwrap_or(Scale::None).fit(&columns);

        let mut generator = random::seeded(0);
        let most = (MOST_CELLS / data.columns()).clamp(FEWEST_ROWS, MOST_ROWS);
        let picked: Vec<usize> =
            random::sample(kept.len(), most, &mut generator).iter().map(|&at| kept[at]).collect();
        let cells = data.cells().pick_rows(&picked);
        let mut values = cells.values().to_vec();
        for (column, summary) in columns.iter().enumerate() {
            let own = values.iter_mut().skip(column).step_by(columns.len());
            if cells.column(column).all(f64::is_nan) {
                own.for_each(|value| *value = summary.mean);
            } else if let Some(step) = grid_step(cells.column(column)) {
                // Rounding leaves a valley between every two values, which says nothing of groups.
                own.for_each(|value| *value += step * (generator.random::<f64>() - 0.5));
            }
        }
        let mean_weight = picked.iter().map(|&row| all[row]).sum::<f64>() / picked.len() as f64;
        Ok(Self {
            rows: Observations::of_cells(scaling.apply(&Matrix::computed(values, columns.len()))),
            weights: picked.iter().map(|&row| all[row] / mean_weight).collect(),
            scaling,
        })
    }

    /// Each different row once, and all of one weight. A heap of equal rows is a Gaussian without width,
    /// whose likelihood would outweigh all else.
    pub fn distinct(&self) -> Result<Self> {
        let mut seen = HashSet::new();
        let is_new = |row: &usize| {
            seen.insert(self.rows.cells()[*row].iter().map(|it| it.to_bits()).collect::<Vec<_>>())
        };
        let picked: Vec<usize> = (0..self.rows.rows()).filter(is_new).collect();
        Ok(self.alike(self.rows.select_rows(&picked)?))
    }

    /// Other rows in the same units, all of one weight.
    pub fn alike(&self, rows: Observations<'static>) -> Self {
        Self { weights: vec![1.0; rows.rows()], rows, scaling: self.scaling.clone() }
    }

    /// The same with at most so many rows.
    pub fn at_most(&self, rows: usize) -> Result<Self> {
        let picked = random::sample(self.rows.rows(), rows, &mut random::seeded(1));
        let weights = picked.iter().map(|&row| self.weights[row]).collect();
        Ok(Self { rows: self.rows.select_rows(&picked)?, weights, scaling: self.scaling.clone() })
    }
}

/// The spacing of a column's values, if they were rounded to a grid that is coarse enough for many to be
/// equal.
fn grid_step(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
    let count = values.len();
    values.sort_by(f64::total_cmp);
    values.dedup();
    let gaps = || values.array_windows().map(|[a, b]| b - a);
    let step = gaps().reduce(f64::min)?;
    let neighbors = 1 + gaps().filter(|gap| *gap < 1.02 * step).count();
    let is_grid = neighbors >= FEWEST_STEPS || (step == 1.0 && neighbors >= 3);
    (is_grid && 2 * values.len() <= count).then_some(step)
}
