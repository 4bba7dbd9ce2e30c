//! Cases on which one trainer or method can go wrong without a sign.

use anfis::{Chiu, Classifier, Dataset, FuzzyFunctions, Note, Regressor, Silent, Trainer};
use anfis_testkit::{largest_gap, normal, rmse, uniform};

use crate::{accuracy, grades, predict, waves};

#[test]
fn online_learning_does_not_depend_on_the_scale_of_the_weights() {
    let (inputs, y) = waves(200, 1);
    let weights = uniform(200, 1, 2).into_values();
    let learned = |scale: f64| {
        let weights: Vec<f64> = weights.iter().map(|weight| scale * weight).collect();
        let data = Dataset::regression(&inputs, &y).unwrap().weighted(&weights).unwrap();
        let first = Regressor::new().trainer(Trainer::online()).fit_dataset(&data).unwrap();
        predict(&first.update(&data, 0.99, &Silent).unwrap(), &inputs)
    };
    assert!(largest_gap(&learned(1e-6), &learned(1e6)) < 1e-6);
}

#[test]
fn a_classifier_that_forgets_follows_a_change_however_long_it_has_run() {
    let inputs = uniform(30, 1, 3);
    let labels = |flipped: bool| -> Vec<&str> {
        inputs.values().iter().map(|&x| if (x > 0.5) != flipped { "a" } else { "b" }).collect()
    };
    let data = |flipped| Dataset::classification(&inputs, &labels(flipped)).unwrap();
    let mut model = Classifier::new().trainer(Trainer::online()).fit_dataset(&data(false)).unwrap();
    for batch in 0..303 {
        model = model.update(&data(batch >= 300), 0.9, &Silent).unwrap();
    }
    assert!(accuracy(&model, &inputs, &labels(true)) > 0.9);
}

#[test]
fn a_weight_for_an_absent_class_gets_a_note() {
    let (inputs, y) = waves(40, 4);
    let model = Classifier::new().rules(1).class_weight("rare", 5.0).fit(&inputs, &grades(&y)).unwrap();
    assert_eq!(model.notes(), [Note::AbsentClass("rare".to_owned())]);
}

#[test]
fn dependent_columns_far_from_zero_train_under_the_matlab_preset() {
    let shares = uniform(20_000, 2, 5);
    let row = |it: &[f64]| {
        let (a, b) = (1e9 + 1e6 * it[0], 1e9 + 1e6 * it[1]);
        ([a, b, a + b], (3.0 * it[0]).sin() + it[1])
    };
    let (inputs, y): (Vec<[f64; 3]>, Vec<f64>) = shares.iter().map(row).unzip();
    let model = Regressor::matlab().epochs(1).fit(&inputs, &y).unwrap();
    assert!(rmse(&predict(&model, &inputs), &y) < 0.1);
}

#[test]
fn improved_fuzzy_functions_save_no_training_row() {
    let (inputs, y) = waves(100, 6);
    let model = Regressor::new()
        .functions(FuzzyFunctions::new().clusters(2).improved(true))
        .fit(&inputs, &y)
        .unwrap();
    let file: serde_json::Value = serde_json::from_str(&model.to_json().unwrap()).unwrap();
    let functions = &file["predictor"]["functions"];
    let scaling: Vec<(f64, f64)> = serde_json::from_value(functions["scaling"].clone()).unwrap();
    let kept: Vec<Vec<f64>> = serde_json::from_value(functions["neighbours"]["rows"].clone()).unwrap();
    assert!((2..=33).contains(&kept.len()));
    for scaled in kept {
        let row: Vec<f64> =
            scaled.iter().zip(&scaling).map(|(value, (offset, unit))| offset + unit * value).collect();
        assert!(inputs.iter().all(|own| largest_gap(own, &row) > 1e-6));
    }
}

#[test]
fn chius_chosen_radius_beats_the_usual_one() {
    let label = |it: &[f64]| if it[0] * it[1] > 0.0 { "a" } else { "b" };
    let fresh = normal(2000, 4, 99);
    let truth: Vec<&str> = fresh.iter().map(label).collect();
    let mut shortfall = 0.0;
    for seed in 0..6 {
        let inputs = normal(500, 4, seed);
        let labels: Vec<&str> = inputs.iter().map(label).collect();
        let of = |chiu| {
            accuracy(
                &Classifier::new().chiu(chiu).without_score().fit(&inputs, &labels).unwrap(),
                &fresh,
                &truth,
            )
        };
        shortfall += (of(Chiu::new().radius(0.5)) - of(Chiu::new())) / 6.0;
    }
    assert!(shortfall < -0.01, "{shortfall}");
}
