//! Seeded data and rule bases for tests and benchmarks.

mod naive;
mod systems;

pub use naive::{naive_intervals, naive_outputs};
pub use systems::{all_mamdani_operators, random_mamdani, random_rule_base, random_type_2};

use anfis_core::random::{self, RngExt};
use anfis_core::{Matrix, Samples, UncheckedSamples};
use proptest::test_runner::{Config, RngSeed};

/// Rows drawn evenly from the unit cube.
pub fn uniform(rows: usize, columns: usize, seed: u64) -> Matrix {
    let mut generator = random::seeded(seed);
    Matrix::computed((0..rows * columns).map(|_| generator.random()).collect::<Vec<f64>>(), columns)
}

/// Independent standard normal values.
pub fn normal(rows: usize, columns: usize, seed: u64) -> Matrix {
    let mut generator = random::seeded(seed);
    Matrix::computed(
        (0..rows * columns).map(|_| random::normal(&mut generator)).collect::<Vec<f64>>(),
        columns,
    )
}

/// Rows scattered normally around the centers, which take turns.
pub fn around(centers: &Samples, rows: usize, deviation: f64, seed: u64) -> Matrix {
    let noise = normal(rows, centers.columns(), seed);
    let values = noise.values().iter().zip(centers.values().iter().cycle());
    Matrix::computed(
        values.map(|(noise, center)| center + deviation * noise).collect::<Vec<_>>(),
        centers.columns(),
    )
}

/// Blobs around `count` random centers in the unit cube. Row i belongs to blob `i % count`.
pub fn blobs(rows: usize, columns: usize, count: usize, deviation: f64, seed: u64) -> Matrix {
    around(&uniform(count, columns, seed), rows, deviation, seed + 1)
}

/// One value for each row.
pub fn targets(inputs: &Samples, function: impl Fn(&[f64]) -> f64) -> Vec<f64> {
    inputs.iter().map(function).collect()
}

/// A smooth surface in which every input matters and neighbors interact.
pub fn wavy(row: &[f64]) -> f64 {
    let next = row.iter().cycle().skip(1);
    row.iter().zip(next).map(|(a, b)| (3.0 * a).sin() + a * b).sum()
}

/// Adds normal noise to each value.
pub fn noisy(values: &[f64], deviation: f64, seed: u64) -> Vec<f64> {
    values
        .iter()
        .zip(normal(values.len(), 1, seed).values())
        .map(|(value, noise)| value + deviation * noise)
        .collect()
}

/// The root mean squared difference.
pub fn rmse(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    (squared_distance(a, b) / a.len() as f64).sqrt()
}

/// The sum of squared differences.
pub fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum()
}

/// The largest absolute difference, or NaN if any is.
pub fn largest_gap(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).max_by(f64::total_cmp).unwrap_or(0.0)
}

/// Whether two labelings group the rows alike, whatever the groups are called.
pub fn same_partition(a: &[usize], b: &[usize]) -> bool {
    let first_with_same_label = |labels: &[usize]| -> Vec<_> {
        labels.iter().map(|label| labels.iter().position(|other| other == label)).collect()
    };
    first_with_same_label(a) == first_with_same_label(b)
}

/// Property tests that draw the same cases on every run.
pub fn seeded_cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
