//! The front door, tested as its users call it.

mod automatic;
mod conformance;
#[cfg(all(feature = "read", feature = "report"))]
mod data_files;
mod engines;
mod errors;
mod experts;
mod files;
mod hard_inputs;
mod methods;
mod plain;
mod precise;
mod rule_text;
mod scores;
mod settings;
mod tables;
mod training;
mod validation;

use anfis::{AsSamples, Matrix, Model};
use anfis_testkit::{noisy, targets, uniform, wavy};

/// Three inputs, and a smooth target with a little noise.
fn waves(rows: usize, seed: u64) -> (Matrix, Vec<f64>) {
    let inputs = uniform(rows, 3, seed);
    let y = noisy(&targets(&inputs, wavy), 0.05, seed + 1);
    (inputs, y)
}

/// Three inputs, of which the first spans decades and acts by its logarithm.
fn decades(rows: usize, seed: u64) -> (Matrix, Vec<f64>) {
    let (inputs, y) = waves(rows, seed);
    let spread: Vec<[f64; 3]> = inputs.iter().map(|x| [1e4_f64.powf(x[0]) / 100.0, x[1], x[2]]).collect();
    let y = y.iter().zip(inputs.column(0)).map(|(y, x)| y + 2.0 * x - 1.0).collect();
    (Matrix::from_rows(&spread).unwrap(), y)
}

fn grades(values: &[f64]) -> Vec<&'static str> {
    values
        .iter()
        .map(|&value| ["low", "middle", "high"][usize::from(value > 2.4) + usize::from(value > 3.1)])
        .collect()
}

fn predict(model: &Model, inputs: &impl AsSamples) -> Vec<f64> {
    model.predict(inputs).unwrap().into_values()
}

fn accuracy(model: &Model, inputs: &Matrix, labels: &[&str]) -> f64 {
    model.classify(inputs).unwrap().iter().zip(labels).filter(|(a, b)| a == b).count() as f64
        / labels.len() as f64
}

fn message<T>(outcome: anfis::Result<T>) -> String {
    outcome.err().expect("this should be refused").to_string()
}
