//! The score of a fit is what new rows will get, and rare rows count.

use anfis::{Classifier, Dataset, HeldOut, Matrix, Model, Note, Regressor, Scoring, Silent, Trainer};
use anfis_testkit::{normal, rmse, uniform};

use crate::{accuracy, message, predict, waves};

fn held_out(model: &Model) -> &HeldOut {
    model.record().held_out.as_ref().unwrap()
}

#[test]
fn a_small_table_is_cross_validated_with_an_uncertainty_that_holds() {
    let (fresh, fresh_y) = waves(3000, 99);
    for estimator in [Regressor::new(), Regressor::new().trainer(Trainer::hybrid())] {
        let (inputs, y) = waves(400, 1);
        let model = estimator.fit(&inputs, &y).unwrap();
        let HeldOut { rows, scoring, scores, errors, .. } = held_out(&model);
        assert_eq!((*rows, *scoring), (400, Scoring::CrossValidated));
        assert!(errors[0] < 0.15 * scores[0]);
        assert!((scores[0] - rmse(&predict(&model, &fresh), &fresh_y)).abs() < 4.0 * errors[0]);
    }
}

#[test]
fn rows_that_choose_the_epoch_do_not_flatter_the_score() {
    // Of many epochs of a trainer that wanders, one will suit a few rows of noise by chance.
    let estimator = Regressor::matlab().trainer(Trainer::matlab().step(0.5).epochs(40));
    let mut ratios = 0.0;
    for seed in 0..10 {
        let (inputs, y) = (uniform(40, 2, seed), normal(40, 1, seed + 20));
        let (checking_inputs, checking_y) = (uniform(8, 2, seed + 40), normal(8, 1, seed + 60));
        let checking = Dataset::regression(&checking_inputs, &checking_y).unwrap();
        let model =
            estimator.fit_with(&Dataset::regression(&inputs, &y).unwrap(), Some(&checking), &Silent).unwrap();
        ratios += held_out(&model).scores[0] / rmse(&predict(&model, &checking_inputs), checking_y.values());
    }
    assert!(ratios / 10.0 > 1.1, "{ratios}");
}

#[test]
fn copies_stay_on_one_side_unless_rows_are_equal_by_chance() {
    let copies: Vec<usize> = (0..300).map(|row| row % 50).collect();
    let (inputs, y) =
        (normal(50, 5, 1).select_rows(&copies).unwrap(), normal(50, 1, 2).select_rows(&copies).unwrap());
    assert!(held_out(&Regressor::new().fit(&inputs, &y).unwrap()).scores[0] > 0.7);

    let switches: Vec<[f64; 2]> = (0..200).map(|row| [f64::from(row % 2), f64::from(row / 2 % 2)]).collect();
    let differ: Vec<bool> = switches.iter().map(|[a, b]| a != b).collect();
    assert_eq!(held_out(&Classifier::new().fit(&switches, &differ).unwrap()).scores[0], 1.0);
}

#[test]
fn dated_rows_are_scored_on_later_ones_in_any_order() {
    let days: Vec<f64> = (0..400).map(|row| f64::from(row * 7 % 400)).collect();
    let y: Vec<f64> = days.iter().map(|day| (day / 25.0).sin()).collect();
    let data = Dataset::regression(&days, &y).unwrap();
    assert!(held_out(&Regressor::new().fit_dataset(&data).unwrap()).scores[0] < 0.05);
    let dated = Regressor::new().fit_dataset(&data.dated(&days).unwrap()).unwrap();
    assert!(held_out(&dated).scoring == Scoring::Later && held_out(&dated).scores[0] > 0.2);
}

#[test]
fn wild_values_count_if_other_rows_bear_them_out_and_are_always_scored() {
    let is_fraud = |row: usize| row.is_multiple_of(150);
    let amounts: Vec<f64> = uniform(1500, 1, 3)
        .values()
        .iter()
        .enumerate()
        .map(|(row, share)| share + 500.0 * f64::from(is_fraud(row)))
        .collect();
    let labels: Vec<&str> = (0..1500).map(|row| if is_fraud(row) { "fraud" } else { "fair" }).collect();
    let model = Classifier::new().fit(&amounts, &labels).unwrap();
    assert_eq!(accuracy(&model, &Matrix::new(amounts, 1).unwrap(), &labels), 1.0);

    let (inputs, clean) = waves(400, 4);
    let mut y = clean.clone();
    y[17] = 4000.0;
    let model = Regressor::new().fit(&inputs, &y).unwrap();
    assert!(matches!(model.notes(), [Note::WildValues { rows: 1, example: 4000.0, .. }]));
    assert!(rmse(&predict(&model, &inputs), &clean) < 0.08 && held_out(&model).scores[0] > 150.0);
}

#[test]
fn a_mostly_zero_target_keeps_its_total() {
    let shares = uniform(4000, 3, 5);
    let claim = |it: &[f64]| {
        if it[1] < 0.02 + 0.2 * (3.0 * it[0]).sin().powi(8) { -1000.0 * it[2].ln() } else { 0.0 }
    };
    let (inputs, y): (Vec<f64>, Vec<f64>) = shares.iter().map(|it| (it[0], claim(it))).unzip();
    let total: f64 = predict(&Regressor::new().rules(6).fit(&inputs, &y).unwrap(), &inputs).iter().sum();
    assert!((total / y.iter().sum::<f64>() - 1.0).abs() < 0.08, "{total}");
}

#[test]
fn intervals_widen_with_the_noise_and_are_withdrawn_after_an_update() {
    let x = uniform(1500, 1, 6).into_values();
    let y: Vec<f64> =
        x.iter().zip(normal(1500, 1, 7).values()).map(|(x, noise)| x + (0.1 + x) * noise).collect();
    let model = Model::from_json(&Regressor::new().fit(&x, &y).unwrap().to_json().unwrap()).unwrap();
    let rows = [0.15, 0.85];
    let margins = model.margins(&rows, &model.predict(&rows).unwrap(), 0.9).unwrap();
    for (x, margin) in rows.iter().zip(margins.values()) {
        assert!((margin / (1.645 * (0.1 + x)) - 1.0).abs() < 0.2, "{margin}");
    }
    let updated = model.update(&Dataset::regression(&x, &y).unwrap(), 1.0, &Silent).unwrap();
    assert!(message(updated.check_level(0.9)).contains("no intervals"));
}

#[test]
fn rows_under_no_rule_are_counted() {
    let (inputs, y) = waves(100, 8);
    let triangles = Regressor::new().partition(anfis::Partition::grid(2, anfis::ShapeKind::Triangle));
    let model = triangles.trainer(Trainer::least_squares()).fit(&inputs, &y).unwrap();
    assert_eq!(model.cautions(&inputs).unwrap(), []);
    let notes = model.cautions(&[[0.5, 0.5, 0.5], [0.5, 9.0, 0.5]]).unwrap();
    assert!(matches!(
        notes[..],
        [Note::Outside { rows: 1, farthest: 9.0, .. }, Note::NoRuleFires { rows: 1, .. }]
    ));
}

#[test]
fn targets_that_are_ten_times_too_large_do_no_harm() {
    let (inputs, clean) = waves(800, 10);
    let y: Vec<f64> =
        clean.iter().enumerate().map(|(row, y)| if row % 200 == 7 { 10.0 * y } else { *y }).collect();
    assert!(rmse(&predict(&Regressor::new().fit(&inputs, &y).unwrap(), &inputs), &clean) < 0.07);
}

#[test]
fn replicates_stay_together_and_a_drift_is_noted() {
    let batches: Vec<usize> = (0..300).map(|row| row % 50).collect();
    let effects = normal(50, 1, 2).select_rows(&batches).unwrap();
    let y = anfis_testkit::noisy(effects.values(), 0.05, 3);
    let inputs = normal(50, 5, 1).select_rows(&batches).unwrap();
    assert!(held_out(&Regressor::new().fit(&inputs, &y).unwrap()).scores[0] > 0.7);

    let days: Vec<f64> = (0..300).map(f64::from).collect();
    let inputs = uniform(300, 1, 4);
    let model = Regressor::new()
        .fit_dataset(&Dataset::regression(&inputs, &days).unwrap().dated(&days).unwrap())
        .unwrap();
    assert!(matches!(model.notes(), [Note::Drift { shift: 100.0.., .. }]));
}

#[test]
fn large_claims_past_a_long_tail_count_toward_the_mean() {
    let shares = uniform(1000, 2, 11);
    let claim = |(row, it): (usize, &[f64])| {
        if row % 125 == 3 { 30_000.0 + 9000.0 * it[1] } else { -100.0 * it[1].ln() }
    };
    let y: Vec<f64> = shares.iter().enumerate().map(claim).collect();
    let inputs = shares.select_columns(&[0]).unwrap();
    let total: f64 = predict(&Regressor::new().fit(&inputs, &y).unwrap(), &inputs).iter().sum();
    assert!((total / y.iter().sum::<f64>() - 1.0).abs() < 0.1, "{total}");
}

fn share_inside(model: &Model, inputs: &Matrix, y: &[f64]) -> f64 {
    let predicted = model.predict(inputs).unwrap();
    let margins = model.margins(inputs, &predicted, 0.9).unwrap();
    let inside = |row: &usize| (y[*row] - predicted[*row][0]).abs() <= margins[*row][0];
    (0..y.len()).filter(inside).count() as f64 / y.len() as f64
}

/// Three inputs and an offset for each batch, and a fourth input for each row. `blur` hides the repeats.
fn batches(count: usize, size: usize, blur: f64, seed: u64) -> (Matrix, Vec<f64>) {
    let (mixes, offsets, own) =
        (uniform(count, 3, seed), normal(count, 1, seed + 1), normal(count * size, 5, seed + 2));
    let row = |row: usize| {
        let cell = |input: usize| mixes[row / size][input] + blur * own[row][input];
        [cell(0), cell(1), cell(2), own[row][3]]
    };
    let y =
        (0..count * size).map(|row| 5.0 * mixes[row / size][0] + offsets[row / size][0] + 0.1 * own[row][4]);
    (Matrix::from_rows(&(0..count * size).map(row).collect::<Vec<_>>()).unwrap(), y.collect())
}

#[test]
fn batches_are_scored_on_new_batches() {
    let (fresh, fresh_y) = batches(1000, 1, 0.0, 50);
    let (repeating, y) = batches(50, 12, 0.0, 1);
    let found = Regressor::new().fit(&repeating, &y).unwrap();
    assert!(matches!(found.notes(), [Note::Groups { groups: 50, columns }] if columns.len() == 3));
    let (blurred, y) = batches(50, 12, 1e-3, 1);
    let groups: Vec<usize> = (0..600).map(|row| row / 12).collect();
    let told =
        Regressor::new().fit_dataset(&Dataset::regression(&blurred, &y).unwrap().grouped(&groups).unwrap());
    for model in [found, told.unwrap()] {
        assert!(held_out(&model).scores[0] > 0.7 * rmse(&predict(&model, &fresh), &fresh_y));
        assert!(share_inside(&model, &fresh, &fresh_y) > 0.8);
    }
}

#[test]
fn one_quantity_in_two_units_makes_no_batches() {
    let rows: Vec<[f64; 2]> =
        (0..400).map(|row| [f64::from(row % 40), 1.8 * f64::from(row % 40) + 32.0]).collect();
    let model = Regressor::new().fit(&rows, &normal(400, 1, 0)).unwrap();
    assert_eq!(model.notes(), []);
}

#[test]
fn intervals_allow_for_a_drift_that_goes_on() {
    let (inputs, steady) = waves(1500, 3);
    let y: Vec<f64> = steady.iter().zip(0..).map(|(value, day)| value + 0.0005 * f64::from(day)).collect();
    let rows: Vec<&[f64]> = inputs.iter().collect();
    let [past, future] = [&rows[..1200], &rows[1200..]].map(|rows| Matrix::from_rows(rows).unwrap());
    let days: Vec<f64> = (0..1200).map(f64::from).collect();
    let data = Dataset::regression(&past, &y[..1200]).unwrap().dated(&days).unwrap();
    assert!(share_inside(&Regressor::new().fit_dataset(&data).unwrap(), &future, &y[1200..]) > 0.85);
}
