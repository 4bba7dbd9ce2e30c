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

/// Jang's and Chiu's models of a series, against the checked NDEI of each and Chiu's rule count.
fn on_series(data: &Data, name: &str, series: &[f64], checked: (f64, f64, usize)) -> Result<[Check; 2]> {
    let (jang, error, jang_index) = forecaster(series, &bells(500))?;
    jang.record()
        .history
        .iter()
        .try_for_each(|history| curves::write(data, name, &[("16 bell rules", history)]))?;
    let clustered =
        Regressor::new().partition(Subtractive::new().radius(0.3)).trainer(Trainer::matlab().epochs(1));
    let (chiu, _, chiu_index) = forecaster(series, &clustered.validation_fraction(0.0))?;
    let count = chiu.rule_count();
    let count_is_near = chiu.rule_count().abs_diff(checked.2) * 10 <= checked.2;
    Ok([
        Check::new(
            "Mackey-Glass, 16 bell rules: test RMSE, NDEI",
            "0.0015, 0.007",
            format!("{}, {}", rounded(error, 3), rounded(jang_index, 2)),
        )
        .near(jang_index, checked.0),
        Check::new(
            "Mackey-Glass, radius 0.3, least squares: rules, NDEI",
            "25, 0.014",
            format!("{count}, {}", rounded(chiu_index, 2)),
        )
        .near(if count_is_near { chiu_index } else { f64::INFINITY }, checked.1),
    ])
}

pub fn mackey_glass(data: &Data) -> Result<Vec<Check>> {
    let series = data.columns("papers/mackey_glass.csv", &["x"])?.into_values();
    let (_, error, _) = forecaster(&series, &Regressor::new().rules(16))?;
    let automatic =
        Check::new("Mackey-Glass, our automatic fit with 16 rules: test RMSE", "0.0015", rounded(error, 2));
    let checks = on_series(data, "jang-mackey-glass", &series, (0.0066, 0.012, 26))?;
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
    let on_generated =
        on_series(data, "jang-generated", &synthetic::mackey_glass(1200), (0.0099, 0.017, 28))?;
    checks.extend(on_generated.map(|check| check.differs(CHAOTIC)));
    Ok(checks)
}

pub fn gas_furnace(data: &Data) -> Result<Vec<Check>> {
    let rows = data.columns("papers/gas_furnace.csv", &["gas_rate", "co2"])?;
    let (inputs, targets): (Vec<_>, Vec<_>) =
        (4..rows.rows()).map(|t| ([rows[t - 4][0], rows[t - 1][1]], rows[t][1])).unzip();
    let check = |(name, settings, checked): (&str, Regressor, f64)| {
        let error = rmse(&settings.fit(&inputs, &targets)?, &inputs, &targets)?.powi(2);
        Ok(Check::new(format!("{name}: training MSE"), format!("{checked} (checked)"), format!("{error:.3}"))
            .near(error, checked))
    };
    [("4 bell rules", Regressor::matlab().epochs(100), 0.121), ("linear", Regressor::new().rules(1), 0.176)]
        .into_iter()
        .map(check)
        .collect()
}

pub fn iris(data: &Data) -> Result<Vec<Check>> {
    let flowers = data.columns("papers/iris.csv", &columns::IRIS)?;
    let peaks = Subtractive::new().fit(&flowers)?;
    let clusters = FuzzyCMeans::new(3).fuzzifier(2.0).tolerance(1e-12).fit(&flowers)?;
    let coefficient = Validity::of(&clusters, &flowers)?.partition_coefficient;
    let cases = [
        ("subtractive centers, as rows from 0", "[78, 7, 112, 93]", format!("{:?}", peaks.center_rows())),
        ("c-means objective", "60.57596", format!("{:.5}", clusters.objective())),
        ("c-means partition coefficient", "0.78320", format!("{coefficient:.5}")),
    ];
    Ok(cases
        .map(|(case, checked, ours)| {
            Check::new(case, format!("{checked} (checked)"), &ours).requires(ours == checked, "the same")
        })
        .into())
}
