//! Jang (1993) and Chiu (1994).

use anfis::cluster::Validity;
use anfis::metrics::RegressionMetrics;
use anfis::rules::rounded;
use anfis::synthetic::{self, jang_rows};
use anfis::{FuzzyCMeans, Model, Regressor, Subtractive, Trainer};
use anyhow::Result;

use super::{columns, rmse};
use crate::check::Check;
use crate::curves;
use crate::data::Data;

const CHAOTIC: &str = "the series is chaotic, so each integration gives another";

fn bells(epochs: usize) -> Regressor {
    Regressor::matlab().trainer(Trainer::matlab().epochs(epochs).step(0.1))
}

/// A fit to the first 500 rows, with its RMSE on the next 500 and that over their deviation.
fn forecaster(series: &[f64], settings: &Regressor) -> Result<(Model, f64, f64)> {
    let ((inputs, targets), (test_inputs, test_targets)) =
        (jang_rows(series, 118..618), jang_rows(series, 618..1118));
    let model = settings.fit(&inputs, &targets)?;
    let metrics = RegressionMetrics::of(&test_targets, model.predict(&test_inputs)?.values())?;
    Ok((model, metrics.rmse, (1.0 - metrics.r2.unwrap_or_default()).sqrt()))
}

/// Jang's and Chiu's models of a series, against their published NDEI and Chiu's rule count.
fn on_series(data: &Data, name: &str, series: &[f64], is_theirs: bool) -> Result<[Check; 2]> {
    let (jang, error, jang_index) = forecaster(series, &bells(500))?;
    jang.record()
        .history
        .iter()
        .try_for_each(|history| curves::write(data, name, &[("16 bell rules", history)]))?;
    let clustered =
        Regressor::new().partition(Subtractive::new().radius(0.3)).trainer(Trainer::matlab().epochs(1));
    let (chiu, _, chiu_index) = forecaster(series, &clustered.validation_fraction(0.0))?;
    let count = chiu.rule_count();
    let judged = |check: Check, index: f64, published: f64, count_is_near: bool| {
        let ratio = (index / published).max(published / index);
        if is_theirs {
            check.requires(ratio <= 1.2 && count_is_near, format!("an NDEI within a fifth of {published}"))
        } else {
            check.differs(ratio <= 1.5 && count_is_near, CHAOTIC)
        }
    };
    let of_jang = Check::new(
        "Mackey-Glass, 16 bell rules: test RMSE, NDEI",
        "0.0015, 0.007",
        format!("{}, {}", rounded(error, 3), rounded(jang_index, 2)),
    );
    let of_chiu = Check::new(
        "Mackey-Glass, radius 0.3, least squares: rules, NDEI",
        "25, 0.014",
        format!("{count}, {}", rounded(chiu_index, 2)),
    );
    Ok([
        judged(of_jang, jang_index, 0.007, true),
        judged(of_chiu, chiu_index, 0.014, count.abs_diff(25) <= 3),
    ])
}

pub fn mackey_glass(data: &Data) -> Result<Vec<Check>> {
    let series = data.columns("papers/mackey_glass.csv", &["x"])?.into_values();
    let (_, error, _) = forecaster(&series, &Regressor::new().rules(16))?;
    let automatic =
        Check::new("Mackey-Glass, our automatic fit with 16 rules: test RMSE", "0.0015", rounded(error, 2));
    let checks = on_series(data, "jang-mackey-glass", &series, true)?;
    Ok(checks.into_iter().chain([automatic.requires(error <= 0.00075, "at most half of Jang's")]).collect())
}

pub fn generated(data: &Data) -> Result<Vec<Check>> {
    let cube = |first: f64, side: usize| -> (Vec<[f64; 3]>, Vec<f64>) {
        let point =
            |at: usize| [at / (side * side), at / side % side, at % side].map(|step| first + step as f64);
        (0..side.pow(3))
            .map(point)
            .map(|[x, y, z]| ([x, y, z], (1.0 + x.sqrt() + 1.0 / y + z.powf(-1.5)).powi(2)))
            .unzip()
    };
    let (training, checking) = (cube(1.0, 6), cube(1.5, 5));
    let model = bells(200).fit(&training.0, &training.1)?;
    let mut checks = Vec::new();
    for (rows, (inputs, targets), published) in
        [("training", &training, 0.043), ("checking", &checking, 1.066)]
    {
        let error = RegressionMetrics::of(targets, model.predict(inputs)?.values())?.mape.unwrap_or_default();
        let case = format!("three-input function, 8 bell rules: mean {rows} error");
        checks.push(Check::new(case, format!("{published}%"), format!("{error:.3}%")).near(error, published));
    }
    checks.extend(on_series(data, "jang-generated", &synthetic::mackey_glass(1200), false)?);
    Ok(checks)
}

pub fn gas_furnace(data: &Data) -> Result<Vec<Check>> {
    let rows = data.columns("papers/gas_furnace.csv", &["gas_rate", "co2"])?;
    let (inputs, targets): (Vec<_>, Vec<_>) =
        (4..rows.rows()).map(|t| ([rows[t - 4][0], rows[t - 1][1]], rows[t][1])).unzip();
    let check = |(name, settings): (&str, Regressor)| {
        let error = rmse(&settings.fit(&inputs, &targets)?, &inputs, &targets)?.powi(2);
        Ok(Check::measured(format!("{name}: training MSE"), format!("{error:.3}")))
    };
    [("4 bell rules", Regressor::matlab().epochs(100)), ("linear", Regressor::new().rules(1))]
        .into_iter()
        .map(check)
        .collect()
}

pub fn iris(data: &Data) -> Result<Vec<Check>> {
    let flowers = data.columns("papers/iris.csv", &columns::IRIS)?;
    let peaks = Subtractive::new().fit(&flowers)?;
    let clusters = FuzzyCMeans::new(3).fuzzifier(2.0).tolerance(1e-12).fit(&flowers)?;
    let coefficient = Validity::of(&clusters, &flowers)?.partition_coefficient;
    Ok(vec![
        Check::measured("subtractive centers, as rows from 0", format!("{:?}", peaks.center_rows())),
        Check::measured("c-means objective", format!("{:.5}", clusters.objective())),
        Check::measured("c-means partition coefficient", format!("{coefficient:.5}")),
    ])
}
