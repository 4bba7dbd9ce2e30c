//! The papers' methods, metrics and cross-validation.

use anfis::metrics::{ClassMetrics, RegressionMetrics};
use anfis::{Chiu, Classifier, Dataset, FuzzyCMeans, Kernel, Matrix, Regressor, Silent, Trainer};
use anfis_testkit::{largest_gap, rmse};
use approx::assert_relative_eq;

use crate::{accuracy, grades, predict, waves};

#[test]
fn regression_metrics_of_a_worked_case() {
    let metrics = RegressionMetrics::of(&[1.0, 2.0, 4.0, 5.0], &[2.0, 2.0, 2.0, 6.0]).unwrap();
    let expected = [1.5_f64.sqrt(), 1.0, 42.5, 0.4];
    assert!(
        largest_gap(&[metrics.rmse, metrics.mae, metrics.mape.unwrap(), metrics.r2.unwrap()], &expected)
            < 1e-12
    );
    let undefined = RegressionMetrics::of(&[0.0, 0.0], &[1.0, 0.0]).unwrap();
    assert_eq!((undefined.mape, undefined.r2), (None, None));
}

#[test]
fn class_metrics_of_a_worked_case() {
    let probabilities = Matrix::from_rows(&[[0.8, 0.2], [0.6, 0.4], [0.4, 0.6], [0.1, 0.9]]).unwrap();
    let metrics = ClassMetrics::of(&[0, 0, 0, 1], &probabilities).unwrap();
    assert_eq!(
        (metrics.confusion, metrics.precision),
        (vec![vec![2.0, 1.0], vec![0.0, 1.0]], vec![1.0, 0.5])
    );
    let expected = [0.75, 5.0 / 6.0, (0.8 + 2.0 / 3.0) / 2.0, -(0.8 * 0.6 * 0.4 * 0.9_f64).ln() / 4.0];
    assert!(
        largest_gap(
            &[metrics.accuracy, metrics.balanced_accuracy, metrics.macro_f1, metrics.log_loss],
            &expected
        ) < 1e-12
    );
}

#[test]
fn in_chius_classifier_the_strongest_rule_wins_and_tuning_helps() {
    let (inputs, y) = waves(400, 1);
    let labels = grades(&y);
    let settings = Classifier::new().chiu(Chiu::new().radius(0.8));
    let untuned = settings.clone().epochs(0).fit(&inputs, &labels).unwrap();
    let tuned = settings.fit(&inputs, &labels).unwrap();
    assert!(accuracy(&tuned, &inputs, &labels) > accuracy(&untuned, &inputs, &labels) + 0.03);
    let base = tuned.rules().unwrap();
    for (row, label) in inputs.iter().zip(tuned.classify(&inputs).unwrap()) {
        let strength = |rule: &anfis::rules::Rule| {
            rule.conditions
                .iter()
                .map(|it| base.set(it).unwrap().shape.degree(row[it.input]))
                .product::<f64>()
        };
        let strongest = base.rules().iter().max_by(|a, b| strength(a).total_cmp(&strength(b))).unwrap();
        assert_eq!(base.outputs()[base.favored_output(strongest)].name, label);
    }
}

#[test]
fn a_saved_model_goes_on_learning_as_if_never_saved() {
    let ((inputs, y), (later, later_y)) = (waves(30, 2), waves(2000, 4));
    let model =
        Regressor::new().partition(FuzzyCMeans::new(5)).trainer(Trainer::online()).fit(&inputs, &y).unwrap();
    let reloaded = anfis::Model::from_json(&model.to_json().unwrap()).unwrap();
    let rows = Dataset::regression(&later, &later_y).unwrap();
    let [direct, resumed] =
        [&model, &reloaded].map(|it| predict(&it.update(&rows, 1.0, &Silent).unwrap(), &later));
    assert_eq!(direct, resumed);
    assert!(rmse(&direct, &later_y) < 0.8 * rmse(&predict(&model, &later), &later_y));
}

#[test]
fn the_chosen_kernel_width_is_no_worse_on_the_checking_rows_than_the_default() {
    let (inputs, y) = waves(300, 5);
    let settings = Regressor::new()
        .partition(anfis::Subtractive::new().kernel(Kernel::gaussian()))
        .trainer(Trainer::least_squares());
    let (checking_inputs, checking_y) = waves(100, 50);
    let checking = anfis::Dataset::regression(&checking_inputs, &checking_y).unwrap();
    let data = anfis::Dataset::regression(&inputs, &y).unwrap();
    let [usual, chosen] = [settings.clone(), settings.choose_kernel_width()]
        .map(|it| it.fit_with(&data, Some(&checking), &anfis::Silent).unwrap());
    let error = |model| rmse(&predict(model, &checking_inputs), &checking_y);
    assert!(error(&chosen) < error(&usual) && chosen.record().method.contains("width"));
}

#[test]
fn cross_validation_scores_each_fold_on_its_own_rows() {
    let (inputs, y) = waves(90, 6);
    let data = Dataset::regression(&inputs, &y).unwrap();
    let settings = Regressor::new().rules(1);
    let splits = data.folds(3, 0).unwrap();
    for (fold, split) in settings.cross_validate(&data, &splits, &Silent).unwrap().iter().zip(&splits) {
        let pick = |rows: &[usize]| {
            (inputs.select_rows(rows).unwrap(), rows.iter().map(|&row| y[row]).collect::<Vec<_>>())
        };
        let (training, test) = (pick(&split.train), pick(&split.test));
        let expected = rmse(&predict(&settings.fit(&training.0, &training.1).unwrap(), &test.0), &test.1);
        assert_relative_eq!(fold.metrics.scores()[0], expected, max_relative = 1e-12);
    }
}
