//! Choosing the number of clusters.

use anfis_core::{
    Error, Observer, Result, Samples, UncheckedSamples, UncheckedScaling, check, parallel, random,
};
use anfis_fcm::{FuzzyCMeans, FuzzyClusters};

/// Counts up to this, or twice the root of the rows if less, are always tried. The search then goes
/// on to twice the best so far.
const ALWAYS_TRIED: usize = 32;
const MOST_TRIED: usize = 64;
/// Larger data has its count chosen on a sample of this many rows.
const SAMPLE_ROWS: usize = 5000;
/// Counts are fitted side by side in batches of this size, whatever the number of threads.
const BATCH: usize = 4;

/// The outcome of [`choose_count`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CountChoice {
    /// The clusters at the best count, fitted on all rows.
    pub clusters: FuzzyClusters,
    /// Each count tried, with its score. Higher is better.
    pub scores: Vec<(usize, f64)>,
}

/// Runs c-means with these settings at each count from 2 up, and keeps the count with the best
/// Calinski-Harabasz ratio of scatter between clusters to scatter within them.
///
/// The fuzzy indices in [`Validity`](crate::Validity) reward wide gaps, so they merge tight blobs
/// that lie near each other when others lie far away. This ratio counts every blob.
///
/// # Errors
/// As [`FuzzyCMeans::fit_with`].
pub fn choose_count(
    settings: &FuzzyCMeans,
    data: &Samples,
    weights: Option<&[f64]>,
    observer: &dyn Observer,
) -> Result<CountChoice> {
    data.require_rows()?;
    check::row_weights(weights, data.rows())?;
    let mut rows: Vec<usize> =
        (0..data.rows()).filter(|&row| weights.is_none_or(|weights| weights[row] > 0.0)).collect();
    rows =
        random::sample(rows.len(), SAMPLE_ROWS, &mut random::seeded(0)).iter().map(|&at| rows[at]).collect();
    let sample = data.pick_rows(&rows);
    let sample_weights: Vec<f64> =
        rows.iter().map(|&row| weights.map_or(1.0, |weights| weights[row])).collect();
    let most = match sample.require_distinct_rows(MOST_TRIED, None) {
        Err(Error::TooManyClusters { distinct, .. }) => distinct,
        _ => MOST_TRIED,
    };
    let most = most.min(sample.rows() / 2);
    let always = ALWAYS_TRIED.min(2 * sample.rows().isqrt());

    let mut scores: Vec<(usize, f64)> = Vec::new();
    let mut best: Option<(f64, FuzzyClusters)> = None;
    loop {
        let wanted =
            best.as_ref().map_or(0, |(_, clusters)| 2 * clusters.centers().rows()).max(always).min(most);
        let counts: Vec<usize> = (scores.len() + 2..=wanted).take(BATCH).collect();
        if counts.is_empty() {
            break;
        }
        let fits: Result<Vec<_>> = parallel::map(&counts, |&count| {
            let rough = settings.clone().clusters(count).tolerance(1e-3);
            let clusters = rough.fit_with(&sample, Some(&sample_weights), observer)?;
            Ok((scatter_ratio(&clusters, &sample, &sample_weights)?, clusters))
        });
        for (score, clusters) in fits? {
            scores.push((clusters.centers().rows(), score));
            if best.as_ref().is_none_or(|(highest, _)| score > *highest) {
                best = Some((score, clusters));
            }
        }
    }
    let settings = match best {
        Some((_, clusters)) => settings.clone().start(clusters.centers().clone()),
        None => settings.clone().clusters(1),
    };
    Ok(CountChoice { clusters: settings.fit_with(data, weights, observer)?, scores })
}

/// Calinski and Harabasz's ratio for the crisp partition, in scaled Euclidean units.
fn scatter_ratio(clusters: &FuzzyClusters, data: &Samples, weights: &[f64]) -> Result<f64> {
    let count = clusters.centers().rows();
    let labels = clusters.labels(data)?;
    let scaled = clusters.scaling().apply(data);
    let scatter_about_means = |group_of: &dyn Fn(usize) -> usize, column: usize| {
        let values = || scaled.column(column).zip(weights).enumerate();
        let mut sums = vec![(0.0, 0.0); count];
        for (row, (value, weight)) in values() {
            let (sum, mass) = &mut sums[group_of(row)];
            (*sum, *mass) = (*sum + weight * (value - scaled[0][column]), *mass + weight);
        }
        let mean = |row: usize| scaled[0][column] + sums[group_of(row)].0 / sums[group_of(row)].1;
        values().map(|(row, (value, weight))| weight * (value - mean(row)).powi(2)).sum::<f64>()
    };
    let totals: Vec<f64> = (0..data.columns()).map(|column| scatter_about_means(&|_| 0, column)).collect();
    let total: f64 = totals.iter().sum();
    let within: f64 = (0..data.columns()).map(|column| scatter_about_means(&|row| labels[row], column)).sum();
    let ratio =
        (total - within) / (count - 1) as f64 / (within.max(1e-24 * total) / (data.rows() - count) as f64);
    // On a line, scatter falls with the square of the count even without structure.
    let on_a_line = totals.iter().filter(|&&total| total > 0.0).count() == 1;
    Ok(if on_a_line { ratio / count as f64 } else { ratio })
}
