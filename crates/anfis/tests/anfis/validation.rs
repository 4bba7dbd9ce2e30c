//! Cross-validating any settings, selecting inputs, and deciding at a threshold.

use anfis::metrics::Metrics;
use anfis::{
    Classifier, Dataset, ExportSettings, Folding, Model, Partition, Regressor, ShapeKind, Silent, Style,
};
use anfis_testkit::{noisy, normal, targets, uniform};

use crate::{grades, message, waves};

#[test]
fn validation_sums_up_the_folds_of_every_repeat() {
    let (inputs, y) = waves(90, 1);
    let data = Dataset::regression(&inputs, &y).unwrap();
    let linear = Regressor::new().rules(1).seed(4);
    let found = linear.validate(&data, Folding::new(3).repeats(2), &Silent).unwrap();
    let splits = [data.folds(3, 4).unwrap(), data.folds(3, 5).unwrap()].concat();
    let by_hand = splits.iter().map(|split| {
        let model = linear.fit_dataset(&data.select(&split.train).unwrap()).unwrap();
        model.evaluate_dataset(data.select(&split.test).unwrap()).unwrap().metrics.scores()[0]
    });
    let by_hand: Vec<f64> = by_hand.collect();
    let mean = by_hand.iter().sum::<f64>() / 6.0;
    let deviation = (by_hand.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / 5.0).sqrt();
    let rmse = found.measure("rmse", 0).unwrap();
    assert!((rmse.mean - mean).abs() < 1e-12 && (rmse.deviation - deviation).abs() < 1e-12);
    let overall = (by_hand.iter().map(|it| it * it).sum::<f64>() / 6.0).sqrt();
    assert!((found.metrics.scores()[0] - overall).abs() < 1e-12 && found.metrics == found.baseline);
}

#[test]
fn leaving_one_out_still_gives_every_measure() {
    let inputs = uniform(40, 1, 1);
    let is_rare: Vec<bool> = inputs.values().iter().map(|&x| x > 0.8).collect();
    let data = Dataset::classification(&inputs, &is_rare).unwrap();
    let found = Classifier::new().rules(1).validate(&data, Folding::new(40), &Silent).unwrap();
    let Metrics::Classes(all) = &found.metrics else { unreachable!() };
    assert_eq!(all.balanced_accuracy, all.sensitivity.unwrap().midpoint(all.specificity.unwrap()));
    assert!(all.auc > Some(0.9) && found.measure("balanced_accuracy", 0).is_none());
}

#[test]
fn rows_that_hardly_weigh_do_not_widen_the_intervals() {
    let inputs = uniform(200, 1, 1);
    let mut y = noisy(&targets(&inputs, |x| x[0]), 0.1, 2);
    y.iter_mut().step_by(5).for_each(|y| *y += 20.0);
    let weights: Vec<f64> = (0..200).map(|row| if row % 5 == 0 { 1e-9 } else { 1.0 }).collect();
    let data = Dataset::regression(&inputs, &y).unwrap().weighted(&weights).unwrap();
    let model = Regressor::new().rules(1).fit_dataset(&data).unwrap();
    let margin = model.margins(&[0.5], &model.predict(&[0.5]).unwrap(), 0.9).unwrap()[0][0];
    assert!((0.1..0.3).contains(&margin), "{margin}");
}

#[test]
fn groups_and_time_order_take_away_what_shuffling_gives_for_free() {
    let steps: Vec<f64> = (0..200).map(f64::from).collect();
    let groups: Vec<usize> = (0..200).map(|row| row / 20).collect();
    let levels = normal(10, 1, 1);
    let y: Vec<f64> = groups.iter().map(|&group| levels[group][0]).collect();
    let data = Dataset::regression(&steps, &y).unwrap();
    let estimator = Regressor::new().style(Style::Precise).validation_fraction(0.0);
    let error = |data: &Dataset, folding| {
        estimator.validate(data, folding, &Silent).unwrap().measure("rmse", 0).unwrap().mean
    };
    let (usual, in_time) = (Folding::default(), Folding::default().in_time_order(true));
    let shuffled = error(&data, usual);
    assert!(error(&data, in_time) > 2.0 * shuffled);
    assert!(error(&data.view().grouped(&groups).unwrap(), usual) > 2.0 * shuffled);
    assert!(message(estimator.validate(&data, in_time.repeats(2), &Silent)).contains("nothing to repeat"));
}

#[test]
fn selection_keeps_the_inputs_that_matter_and_is_not_flattered_by_its_choice() {
    let inputs = uniform(150, 12, 1);
    let y = noisy(&targets(&inputs, |x| (5.0 * x[3]).sin() + 2.0 * x[8]), 0.1, 2);
    let grid = Regressor::new().partition(Partition::grid(2, ShapeKind::Gaussian)).epochs(5);
    let model = grid.select_inputs().fit(&inputs, &y).unwrap();
    assert_eq!(model.schema().columns(), ["x4", "x9"]);
    assert!(model.record().held_out.as_ref().unwrap().scores[0] < 0.3);

    let of_noise = |seed| {
        let model =
            Regressor::new().rules(1).select_inputs().fit(&normal(40, 30, seed), &normal(40, 1, seed + 9));
        model.unwrap().record().held_out.clone().unwrap().scores[0]
    };
    assert!((0..3).map(of_noise).sum::<f64>() > 3.0 * 0.9);
}

#[test]
fn a_threshold_decides_everywhere_and_survives_saving() {
    let inputs = uniform(400, 2, 1);
    let is_ill: Vec<bool> = noisy(&targets(&inputs, |x| x[0]), 0.3, 2).iter().map(|&it| it > 0.8).collect();
    let data = Dataset::classification(&inputs, &is_ill).unwrap();
    let plain = Classifier::new().style(Style::Plain);
    let [usual, eager] =
        [plain.clone(), plain.clone().threshold(0.15)].map(|it| it.fit_dataset(&data).unwrap());
    let chances = usual.predict(&inputs).unwrap();
    let expected: Vec<String> = chances.column(1).map(|chance| (chance >= 0.15).to_string()).collect();
    for read in [Model::from_json(&eager.to_json().unwrap()), Model::from_text(&eager.to_string())] {
        assert_eq!(read.unwrap().classify(&inputs).unwrap(), expected);
    }
    let [before, after] =
        [&usual, &eager].map(|model| match model.evaluate_dataset(data.view()).unwrap().metrics {
            Metrics::Classes(metrics) => metrics,
            Metrics::Numbers(_) => unreachable!(),
        });
    let found = expected.iter().zip(&is_ill).filter(|(named, is_ill)| *named == "true" && **is_ill).count();
    assert_eq!(after.sensitivity, Some(found as f64 / is_ill.iter().filter(|&&it| it).count() as f64));
    assert!(after.specificity < before.specificity && after.auc == before.auc && after.auc > Some(0.7));
    let score = |model: &Model| model.record().held_out.as_ref().unwrap().scores[0];
    assert!(score(&eager) < score(&usual) - 0.03);

    assert!(message(eager.export("no.fis", &ExportSettings::default())).contains("threshold"));
    assert!(message(plain.clone().threshold(1.0).fit_dataset(&data)).contains("below 1"));
    let (inputs, y) = waves(60, 1);
    assert!(message(plain.threshold(0.3).fit(&inputs, &grades(&y))).contains("two classes"));
}
