//! Whether clusters are better than those that rows without groups would give.

use anfis_core::random::{self, Generator};
use anfis_core::{Matrix, Observations, Observer, Result, UncheckedSamples, parallel};
use anfis_fcm::FuzzyCMeans;

use super::sample::Sample;
use crate::silhouette::Labeled;

const MOST_ROWS: usize = 500;
/// Of each kind of rows without groups.
const DRAWS: u64 = 8;
/// The real rows' silhouette must pass the mean of each kind by so many of its deviations, and a little more.
const DEVIATIONS: f64 = 3.0;
const MARGIN: f64 = 0.01;

/// The real rows must beat two kinds: Gaussian rows with their covariance, and their own cells shuffled
/// within each column. The first rules out a mere correlation, and the second a skewed or evenly filled
/// column.
pub(super) fn beats_chance(settings: &FuzzyCMeans, sample: &Sample, observer: &dyn Observer) -> Result<bool> {
    let Sample { rows, weights, .. } = &sample.at_most(MOST_ROWS)?;
    let silhouette = |rows: &Observations| {
        let clusters = match settings.fit_with(rows, Some(weights), observer) {
            Err(anfis_core::Error::TooManyClusters { .. } | anfis_core::Error::Column(_)) => return Ok(0.0),
            clusters => clusters?,
        };
        Ok(Labeled::of(&clusters, rows, Some(weights))?.silhouette().map_or(0.0, |it| it.crisp))
    };
    let real = silhouette(rows)?;
    for draw in [shuffled, gaussian] {
        let seeds: Vec<u64> = (0..DRAWS).collect();
        let scores: Result<Vec<f64>> = parallel::map(&seeds, |&seed| {
            let values = draw(rows, &mut random::seeded(seed));
            silhouette(&Observations::of_cells(Matrix::computed(values, rows.columns())))
        });
        let scores = scores?;
        let mean = scores.iter().sum::<f64>() / DRAWS as f64;
        let variance = scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / (DRAWS - 1) as f64;
        if real < mean + DEVIATIONS * variance.sqrt() + MARGIN {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The same cells, with each column in an order of its own.
pub(super) fn without_dependence(sample: &Sample) -> Sample {
    let values = shuffled(&sample.rows, &mut random::seeded(0));
    sample.alike(Observations::of_cells(Matrix::computed(values, sample.rows.columns())))
}

fn shuffled(rows: &Observations, generator: &mut Generator) -> Vec<f64> {
    let mut values = rows.values().to_vec();
    for column in 0..rows.columns() {
        let own = values.iter_mut().skip(column).step_by(rows.columns());
        own.zip(random::permutation(rows.rows(), generator))
            .for_each(|(value, row)| *value = rows.cells()[row][column]);
    }
    values
}

/// Each is a random mix of the real rows' offsets from their mean, which needs no matrix of covariances. The
/// same cells are missing.
fn gaussian(rows: &Observations, generator: &mut Generator) -> Vec<f64> {
    let mean = |column: usize| {
        let present = || rows.cells().column(column).filter(|value| !value.is_nan());
        present().sum::<f64>() / present().count().max(1) as f64
    };
    let means: Vec<f64> = (0..rows.columns()).map(mean).collect();
    let filled = rows.filled(|_, column| means[column]);
    let mut values = Vec::with_capacity(rows.values().len());
    for real in rows.cells().iter() {
        let mut mix = means.clone();
        for row in filled.iter() {
            let share = random::normal(generator) / (rows.rows() as f64).sqrt();
            mix.iter_mut()
                .zip(row)
                .zip(&means)
                .for_each(|((mix, value), mean)| *mix += share * (value - mean));
        }
        values.extend(mix.iter().zip(real).map(|(&mix, real)| if real.is_nan() { f64::NAN } else { mix }));
    }
    values
}
