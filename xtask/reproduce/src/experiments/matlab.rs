//! Results that MATLAB computed.

use anfis::formats::fis;
use anfis::synthetic::jang_rows;
use anfis::{Dataset, Estimator, Model, Regressor, Silent, Subtractive, Trainer};
use anyhow::{Context, Result};

use super::rmse;
use crate::check::Check;
use crate::curves;
use crate::data::{Data, inputs_and_target};

fn largest_gap(ours: impl IntoIterator<Item = f64>, theirs: impl IntoIterator<Item = f64>) -> f64 {
    let (ours, theirs): (Vec<f64>, Vec<f64>) = (ours.into_iter().collect(), theirs.into_iter().collect());
    let start = if ours.len() == theirs.len() && !ours.is_empty() { 0.0 } else { f64::INFINITY };
    ours.iter().zip(theirs).map(|(ours, theirs)| (ours - theirs).abs()).fold(start, f64::max)
}

fn agreement(case: String, gap: f64, tolerance: f64) -> Check {
    Check::new(case, "MATLAB's", format!("within {gap:.0e}"))
        .requires(gap <= tolerance, format!("within {tolerance:e}"))
}

pub fn mackey_glass(data: &Data) -> Result<Vec<Check>> {
    let (inputs, targets) = jang_rows(data.columns("papers/mackey_glass.csv", &["x"])?.values(), 117..1117);
    let theirs = data.numbers("matlab/mackey_glass_anfis_hybrid.dat", 2)?;
    let model = Regressor::matlab().fit(&inputs[..500], &targets[..500])?;
    let error = format!("{:.7}", rmse(&model, &&inputs[..500], &targets[..500])?);
    Ok(vec![
        agreement(
            "1,000 predictions".to_owned(),
            largest_gap(model.predict(&inputs)?.into_values(), theirs.column(1)),
            1e-6,
        ),
        Check::new("training RMSE", "0.0025497", &error).requires(error == "0.0025497", "the same digits"),
    ])
}

pub fn auto_mpg(data: &Data) -> Result<Vec<Check>> {
    let fitted = |inputs: &[&str], trainer: Trainer| -> Result<_> {
        let (inputs, mpg) =
            inputs_and_target(&data.columns("papers/auto_mpg.csv", &[inputs, &["mpg"]].concat())?);
        let all = Dataset::regression(&inputs, &mpg)?;
        let [odd, even] = [0, 1].map(|first| all.select(&(first..all.rows()).step_by(2).collect::<Vec<_>>()));
        let model = Estimator::<()>::matlab().trainer(trainer).fit_with(&odd?, Some(&even?), &Silent)?;
        model.record().history.clone().context("no history")
    };
    let cases: [(&[&str], &str); 4] = [
        (&["weight"], "4.2577 / 4.0863"),
        (&["weight", "year"], "2.7657 / 2.9954"),
        (&["weight", "acceleration", "year"], "2.3603 / 2.9152"),
        (&["cylinders", "displacement", "horsepower"], "3.4446 / 11.5329"),
    ];
    let mut checks = Vec::new();
    for (inputs, published) in cases {
        let epoch = fitted(inputs, Trainer::matlab().epochs(1))?.epochs[0];
        let ours = format!("{:.4} / {:.4}", epoch.training, epoch.checking.unwrap_or_default());
        let case = format!("{}: training / checking RMSE after 1 epoch", inputs.join(", "));
        checks.push(Check::new(case, published, &ours).requires(ours == published, "the same digits"));
    }
    let history = fitted(&["weight", "year"], Trainer::matlab().epochs(100).step_rates(0.5, 1.5))?;
    curves::write(data, "matlab-auto-mpg", &[("ANFIS", &history)])?;
    let best = format!("{:.3}", history.epochs[history.best].checking.unwrap_or_default());
    checks.push(
        Check::new("weight, year: best checking RMSE in 100 epochs", "2.978", &best)
            .requires(best == "2.978", "the same digits"),
    );
    Ok(checks)
}

pub fn genfis(data: &Data) -> Result<Vec<Check>> {
    let table = data.numbers("matlab/afonso_data.dat", 7)?;
    let theirs = Model::load(data.path("matlab/afonso_genfis_subclust.fis")?)?;
    let clusters = Subtractive::new().fit(&table)?;
    let ours = anfis::rules::generate::from_subtractive(variables(&table)?, &clusters)?;
    let parameters = |base: &anfis::RuleBase| -> Vec<f64> {
        base.rules()
            .iter()
            .flat_map(|rule| &rule.conditions)
            .filter_map(|it| base.set(it))
            .flat_map(|set| set.shape.parameters().to_vec())
            .collect()
    };
    let gap = largest_gap(parameters(&ours), parameters(theirs.rules().context("no rules")?));
    let rows = format!("{:?}", clusters.center_rows().iter().map(|row| row + 1).collect::<Vec<_>>());
    Ok(vec![
        Check::new("rows of the centers", "[186, 367, 331]", &rows)
            .requires(rows == "[186, 367, 331]", "the same rows"),
        // The data file holds eight digits.
        agreement("centers and widths of all sets".to_owned(), gap, 1e-6),
    ])
}

fn variables(table: &anfis::Matrix) -> Result<anfis::rules::generate::Variables> {
    let target = table.select_columns(&[table.columns() - 1])?;
    Ok(anfis::rules::generate::Variables::of(&inputs_and_target(table).0, &target))
}

pub fn evalfis(data: &Data) -> Result<Vec<Check>> {
    let check = |(name, tolerance): (&str, f64)| {
        let rows = data.columns(&format!("matlab/{name}.csv"), &["Wl", "Wf", "gate"])?;
        let inputs: Vec<[f64; 2]> = rows.iter().map(|row| [100.0 * row[0], 10.0 * row[1]]).collect();
        let model = Model::load(data.path(&format!("matlab/{name}.fis"))?)?;
        let written = fis::write(model.rules().context("no rules")?, name)?.text;
        let mut copies = vec![model.to_json()?, written];
        // Rule text rounds the slopes of type-1 rules.
        copies.extend((!name.starts_with("gate")).then(|| model.to_string()));
        let mut gap = 0.0_f64;
        for model in copies.iter().map(|text| Model::from_bytes(text.as_bytes())).chain([Ok(model)]) {
            gap = gap.max(largest_gap(model?.predict(&inputs)?.into_values(), rows.column(2)));
        }
        Ok(agreement(format!("{name}.fis, {} outputs, also once saved", inputs.len()), gap, tolerance))
    };
    let sugeno = ["gate_anfis_gauss_linear", "gate_anfis_trimf_constant", "gate_sugeno_trimf_min"];
    let others = [
        "mamdani_gauss",
        "type2_mamdani_gauss",
        "type2_mamdani_trimf",
        "type2_sugeno_gauss",
        "type2_sugeno_trimf",
    ];
    sugeno.map(|name| (name, 1e-8)).into_iter().chain(others.map(|name| (name, 1e-9))).map(check).collect()
}
