//! How the size of a model's errors varies from row to row, so that intervals widen where the noise does.

use anfis_core::Samples;

const MOST_FACTORS: usize = 3;
const MOST_BINS: usize = 8;
const ROWS_PER_BIN: usize = 30;
/// Each bin also holds so many imagined rows of the mean size, so that no interval shrinks to nothing.
const IMAGINED_ROWS: f64 = 3.0;
/// The variance of a normal error's size over its squared mean.
const NORMAL_DISPERSION: f64 = 0.57;

/// The relative size of one target's errors: the product of some factors.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spread(pub Vec<Factor>);

/// A broken line in one input or in the prediction, level beyond its ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Factor {
    /// The input, or `None` for the prediction.
    pub input: Option<usize>,
    /// Its values in increasing order, each with the factor there.
    pub points: Vec<(f64, f64)>,
}

impl Spread {
    /// Adds the factor that explains the errors' `sizes` best, for as long as chance could not do so.
    pub fn learn(inputs: &Samples, predicted: &[f64], mut sizes: Vec<f64>) -> Self {
        let mut spread = Self::default();
        if sizes.len() < 2 * ROWS_PER_BIN {
            return spread;
        }
        // One wild error must not widen its whole bin.
        let cap = *sizes.clone().select_nth_unstable_by(sizes.len() * 99 / 100, f64::total_cmp).1;
        sizes.iter_mut().for_each(|size| *size = size.min(cap));
        let sorted = |input: Option<usize>| {
            let value = |row: usize| input.map_or(predicted[row], |input| inputs[row][input]);
            let mut rows: Vec<(f64, usize)> = (0..predicted.len()).map(|row| (value(row), row)).collect();
            rows.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            (input, rows)
        };
        let features: Vec<_> =
            [None].into_iter().chain((0..inputs.columns()).map(Some)).map(sorted).collect();
        // The best of many features looks good by chance.
        let least_gain = 2.0 + (features.len() as f64).ln();
        while spread.0.len() < MOST_FACTORS {
            let candidates = features.iter().map(|(input, rows)| Factor::fit(*input, rows, &sizes));
            let best = candidates.filter(|(gain, _)| *gain > least_gain).max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, factor)) = best else { break };
            for (row, size) in sizes.iter_mut().enumerate() {
                *size /= factor.at(&inputs[row], predicted[row]);
            }
            spread.0.push(factor);
        }
        spread
    }

    /// The relative size on a row with this prediction.
    pub fn at(&self, row: &[f64], predicted: f64) -> f64 {
        self.0.iter().map(|factor| factor.at(row, predicted)).product()
    }

    /// Whether it can be used on rows of so many inputs.
    pub fn is_sound(&self, inputs: usize) -> bool {
        self.0.len() <= MOST_FACTORS
            && self.0.iter().all(|Factor { input, points }| {
                input.is_none_or(|input| input < inputs)
                    && !points.is_empty()
                    && points.is_sorted_by(|a, b| a.0 < b.0)
                    && points
                        .iter()
                        .all(|&(value, factor)| value.abs() <= 1e300 && (1e-9..1e9).contains(&factor))
            })
    }
}

impl Factor {
    /// The mean size in bins of equal count, and its gain in log likelihood, less 1 for each bin.
    fn fit(input: Option<usize>, sorted: &[(f64, usize)], sizes: &[f64]) -> (f64, Self) {
        let count = sizes.len() as f64;
        let mean = sizes.iter().sum::<f64>() / count;
        let bin_rows = (sizes.len() / MOST_BINS).max(ROWS_PER_BIN);
        let mut points = Vec::new();
        let mut gain = 0.0;
        let mut dispersion = 0.0;
        let mut rest = sorted;
        while let Some(&(last, _)) = rest.last() {
            let edge = if rest.len() < 2 * bin_rows { last } else { rest[bin_rows - 1].0 };
            let (bin, after) = rest.split_at(rest.partition_point(|&(value, _)| value <= edge).max(1));
            let relative = || bin.iter().map(|&(_, row)| sizes[row] / mean);
            let factor = (relative().sum::<f64>() + IMAGINED_ROWS) / (bin.len() as f64 + IMAGINED_ROWS);
            gain += relative().map(|size| size - size / factor - factor.ln()).sum::<f64>();
            dispersion += relative().map(|size| (size / factor - 1.0).powi(2)).sum::<f64>() / count;
            points.push((bin[bin.len() / 2].0, factor));
            rest = after;
        }
        (gain / dispersion.max(NORMAL_DISPERSION) - points.len() as f64, Self { input, points })
    }

    fn at(&self, row: &[f64], predicted: f64) -> f64 {
        let value = self.input.and_then(|input| row.get(input).copied()).unwrap_or(predicted);
        let above = self.points.partition_point(|point| point.0 <= value);
        match (self.points[..above].last(), self.points.get(above)) {
            (Some(low), Some(high)) => low.1 + (high.1 - low.1) * (value - low.0) / (high.0 - low.0),
            (low, high) => low.or(high).map_or(1.0, |point| point.1),
        }
    }
}
