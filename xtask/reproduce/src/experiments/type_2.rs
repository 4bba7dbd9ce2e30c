//! Interval type-2 rules beside type-1 rules, on a noisy Mackey-Glass series (after Karnik and Mendel 1999).

use anfis::synthetic::{self, jang_rows};
use anfis::{Regressor, Trainer};
use anfis_core::random;
use anyhow::Result;

use super::rmse;
use crate::check::{Check, Spread};
use crate::data::Data;

/// Of the noise. The series has a deviation of 0.23.
const DEVIATIONS: [f64; 4] = [0.0, 0.02, 0.07, 0.23];
const DRAWS: u64 = 10;

/// The test RMSE of 5 type-2 rules, of 5 type-1 rules, and of 8 type-1 rules, which have as many parameters
/// as the first. All inputs and the training targets are noisy, and the test targets are not.
fn errors(clean: &[f64], deviation: f64, seed: u64) -> Result<[f64; 3]> {
    let mut generator = random::seeded(seed);
    let noisy: Vec<f64> =
        clean.iter().map(|value| value + deviation * random::normal(&mut generator)).collect();
    let (inputs, targets) = jang_rows(&noisy, 118..618);
    let (later, truth) = (jang_rows(&noisy, 624..1124).0, jang_rows(clean, 624..1124).1);
    let rules = |count| {
        Regressor::new().rules(count).trainer(Trainer::levenberg_marquardt()).seed(seed).without_score()
    };
    let error = |settings: Regressor| rmse(&settings.fit(&inputs, &targets)?, &later, &truth);
    Ok([error(rules(5).type_2())?, error(rules(5))?, error(rules(8))?])
}

pub fn run(_: &Data) -> Result<Vec<Check>> {
    let clean = synthetic::mackey_glass(1200);
    let mut checks = Vec::new();
    for deviation in DEVIATIONS {
        let draws: Vec<[f64; 3]> =
            (0..DRAWS).map(|seed| errors(&clean, deviation, seed)).collect::<Result<_>>()?;
        for (rival, name) in [(1, "as many rules"), (2, "as many parameters")] {
            let ratios: Spread = draws.iter().map(|errors| errors[0] / errors[rival]).collect();
            let wins = draws.iter().filter(|errors| errors[0] < errors[rival]).count();
            checks.push(Check::measured(
                format!("noise {deviation}: RMSE of type-2 over type-1 with {name}"),
                format!("{ratios}, lower in {wins} of {DRAWS}"),
            ));
        }
    }
    Ok(checks)
}
