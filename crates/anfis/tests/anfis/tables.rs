//! Named columns, categories, missing cells and series.

use anfis::{Cells, Dataset, Lags, Model, Regressor, Selection, Table};
use anfis_testkit::{largest_gap, uniform};

use crate::message;

fn people(weight: Vec<f64>, sex: &[&str]) -> Table {
    Table::new().with("weight", weight).unwrap().with("sex", Cells::text(sex)).unwrap()
}

fn fitted(table: &Table, inputs: &[&str], series: Option<Lags>) -> Model {
    let selection = Selection {
        targets: vec!["y".to_owned()],
        inputs: inputs.iter().map(|&it| it.to_owned()).collect(),
        classes: false,
        series,
    };
    Regressor::new().fit_dataset(&Dataset::from_table(table, &selection).unwrap()).unwrap()
}

#[test]
fn categories_read_as_words_and_gaps_are_filled() {
    let weight = uniform(301, 1, 0).into_values();
    let sex: Vec<&str> = (0..301).map(|row| ["F", "M"][row % 2]).collect();
    let y: Vec<f64> = weight
        .iter()
        .zip(&sex)
        .map(|(weight, &sex)| if sex == "F" { 3.0 * weight } else { -weight })
        .collect();
    let model = fitted(&people(weight.clone(), &sex).with("y", y).unwrap(), &["weight", "sex"], None);
    assert!(model.to_string().contains("sex is F") || model.to_string().contains("sex is M"), "{model}");

    let mut sorted = weight;
    sorted.sort_by(f64::total_cmp);
    let outputs = model
        .predict_table(&people(vec![f64::NAN, sorted[150], 0.5, 0.5], &["F", "f", "unseen", "M"]))
        .unwrap()
        .into_values();
    assert_eq!(outputs[0], outputs[1]);
    assert!(outputs[2].is_finite() && (outputs[3] + 0.5).abs() < 0.01);
    assert!(
        message(model.predict_table(&Table::new().with("weight", vec![1.0]).unwrap()))
            .contains("no column \"sex\"")
    );
}

#[test]
fn a_forecast_continues_a_wave() {
    let wave = |t: usize| (0.3 * t as f64).sin();
    let table = Table::new().with("y", (0..200).map(wave).collect::<Vec<_>>()).unwrap();
    for horizon in [1, 3] {
        let forecast =
            fitted(&table, &[], Some(Lags { lags: vec![0, 1], horizon })).forecast(&table, 20).unwrap();
        assert!(largest_gap(forecast.values(), &(200..220).map(wave).collect::<Vec<_>>()) < 1e-4);
    }
}

#[test]
fn a_fold_fills_its_gaps_from_its_own_training_rows() {
    let x = vec![1.0, 2.0, 3.0, f64::NAN, 100.0, 101.0, 102.0, 103.0, 104.0];
    let y: Vec<f64> = x.iter().map(|&x| if x.is_nan() { 2.0 } else { x }).collect();
    let table = Table::new().with("x", x).unwrap().with("y", y).unwrap();
    let selection =
        Selection { targets: vec!["y".to_owned()], inputs: vec!["x".to_owned()], ..Selection::default() };
    let split = anfis::Split { train: vec![0, 1, 2], test: vec![3] };
    let data = Dataset::from_table(&table, &selection).unwrap();
    let folds = anfis::Regressor::new().cross_validate(&data, &[split], &anfis::Silent).unwrap();
    assert!(folds[0].metrics.scores()[0] < 1e-3);
}
