//! The experiments. Splits and seeds are fixed here, and are never searched for a match.

pub mod columns;
mod functions;
mod heart;
mod jang;
mod kernel;
mod matlab;
mod shipped;
mod study;
mod type_2;

use anfis::metrics::RegressionMetrics;
use anfis::{AsSamples, Dataset, Estimator, Fold, Model, Silent};
use anyhow::Result;

use crate::check::{Check, Spread};
use crate::data::Data;

type Experiment = fn(&Data) -> Result<Vec<Check>>;

pub const ALL: [(&str, Experiment); 16] = [
    ("matlab-mackey-glass", matlab::mackey_glass),
    ("matlab-auto-mpg", matlab::auto_mpg),
    ("matlab-genfis", matlab::genfis),
    ("matlab-evalfis", matlab::evalfis),
    ("jang-chiu-mackey-glass", jang::mackey_glass),
    ("jang-chiu-generated", jang::generated),
    ("gas-furnace", jang::gas_furnace),
    ("iris-clusters", jang::iris),
    ("kernel-bankruptcy", kernel::bankruptcy),
    ("kernel-stock", kernel::stock),
    ("kernel-sales-stand-in", kernel::sales),
    ("heart", heart::run),
    ("fuzzy-functions", functions::run),
    ("type-2-noise", type_2::run),
    ("shipped-kernel", shipped::kernel),
    ("shipped-classifiers-and-functions", shipped::methods),
];

fn rmse(model: &Model, inputs: &impl AsSamples, targets: &[f64]) -> Result<f64> {
    Ok(RegressionMetrics::of(targets, model.predict(inputs)?.values())?.rmse)
}

/// Means over repeated five-fold cross-validation.
struct Validated {
    /// The RMSE, or the accuracy.
    score: f64,
    rules: f64,
}

fn cross_validated(estimator: &Estimator, data: &Dataset) -> Result<Validated> {
    const REPEATS: u64 = 10;
    let mut folds: Vec<Fold> = Vec::new();
    for seed in 0..REPEATS {
        folds.extend(estimator.cross_validate(data, &data.folds(5, seed)?, &Silent)?);
    }
    let mean = |of: fn(&Fold) -> f64| folds.iter().map(of).collect::<Spread>().mean();
    Ok(Validated { score: mean(|fold| fold.metrics.scores()[0]), rules: mean(|fold| fold.rules as f64) })
}
