//! The precise style of the automatic fit.

use anfis::synthetic::{jang_rows, mackey_glass};
use anfis::{Classifier, Regressor, Style};
use anfis_testkit::{noisy, normal, rmse, targets, uniform, wavy};

use crate::{accuracy, grades, message, predict, waves};

fn precise() -> Regressor {
    Regressor::new().style(Style::Precise)
}

#[test]
fn it_comes_close_to_the_noise() {
    let ((inputs, y), (fresh, _)) = (waves(1000, 1), waves(1000, 10));
    let model = precise().fit(&inputs, &y).unwrap();
    assert!(model.rule_count() <= 32 && rmse(&predict(&model, &fresh), &targets(&fresh, wavy)) < 0.03);
}

#[test]
fn linear_data_gets_one_rule() {
    for (rows, noise, seed) in [(100, 0.0, 1), (100, 0.5, 2), (500, 0.01, 3), (500, 2.0, 4), (5000, 0.3, 5)] {
        let inputs = normal(rows, 4, seed);
        let y = noisy(&targets(&inputs, |x| 3.0 * x[0] - 2.0 * x[1] + x[3] + 5.0), noise, seed + 50);
        assert_eq!(precise().fit(&inputs, &y).unwrap().rule_count(), 1, "{rows} rows, noise {noise}");
    }
}

#[test]
fn a_fixed_count_is_kept() {
    let (inputs, y) = waves(200, 2);
    for rules in [1, 2, 7, 40] {
        assert_eq!(precise().rules(rules).fit(&inputs, &y).unwrap().rule_count(), rules);
    }
}

#[test]
fn sixteen_rules_beat_jangs() {
    let series = mackey_glass(1200);
    let ((inputs, y), (later, later_y)) = (jang_rows(&series, 118..618), jang_rows(&series, 618..1118));
    let error = |settings: Regressor| rmse(&predict(&settings.fit(&inputs, &y).unwrap(), &later), &later_y);
    let jang = Regressor::matlab().trainer(anfis::Trainer::matlab().epochs(500).step(0.1));
    // The later rows visit a few new states, where one fit's error hangs on rounding. So take the median.
    let mut ours = [0, 1, 2, 3, 4].map(|seed| error(precise().rules(16).seed(seed)));
    ours.sort_by(f64::total_cmp);
    let jangs = error(jang);
    assert!(ours[2] < 0.8 * jangs, "{ours:?} against {jangs}");
}

#[test]
fn hundreds_of_idle_inputs_stay_out_of_the_rules() {
    let inputs = uniform(1500, 200, 3);
    let fresh = uniform(500, 200, 4);
    let shape = |x: &[f64]| (6.0 * x[7]).sin() + 4.0 * (x[150] - 0.5).abs();
    let model = precise().fit(&inputs, &noisy(&targets(&inputs, shape), 0.1, 5)).unwrap();
    assert!(rmse(&predict(&model, &fresh), &targets(&fresh, shape)) < 0.15);
    let conditions: Vec<_> =
        model.rules().unwrap().rules().iter().flat_map(|rule| &rule.conditions).collect();
    assert!(conditions.iter().filter(|it| [7, 150].contains(&it.input)).count() * 10 >= conditions.len() * 8);
    assert!(
        model.importance()[..2]
            .iter()
            .all(|(name, share)| ["x8", "x151"].contains(&name.as_str()) && *share > 0.2)
    );
}

#[test]
fn rules_come_in_order_of_coverage_and_an_explanation_adds_up() {
    let (inputs, y) = waves(400, 6);
    let model = precise().fit(&inputs, &y).unwrap();
    let conditional = model
        .rules()
        .unwrap()
        .rules()
        .iter()
        .zip(&model.record().summaries)
        .filter(|it| !it.0.conditions.is_empty());
    assert!(conditional.map(|(_, summary)| -summary.coverage).is_sorted());
    assert!((model.record().summaries.iter().map(|it| it.coverage).sum::<f64>() - 1.0).abs() < 1e-9);
    let amounts: f64 =
        model.explain(&inputs[0]).unwrap()[0].contributions.iter().map(|part| part.amount).sum();
    assert!((amounts - predict(&model, &inputs)[0]).abs() < 1e-12);
}

#[test]
fn intervals_cover_what_they_promise() {
    let (inputs, fresh) = (uniform(3000, 3, 7), uniform(20_000, 3, 8));
    let y = noisy(&targets(&inputs, wavy), 0.3, 9);
    let fresh_y = noisy(&targets(&fresh, wavy), 0.3, 10);
    let model = precise().fit(&inputs, &y).unwrap();
    for level in [0.5, 0.9, 0.99] {
        let predicted = model.predict(&fresh).unwrap();
        let margins = model.margins(&fresh, &predicted, level).unwrap();
        let covered = (0..fresh.rows())
            .filter(|&row| (predicted[row][0] - fresh_y[row]).abs() <= margins[row][0])
            .count();
        // Three standard errors of a quantile of 600 held-out rows.
        assert!(
            (covered as f64 / 20_000.0 - level).abs() < 3.0 * (level * (1.0 - level) / 600.0).sqrt(),
            "{level}: {covered}"
        );
    }
    assert!(message(model.check_level(0.9999)).contains("needs 9999 held-out row(s)"));
}

#[test]
fn the_classifier_gives_probabilities_and_follows_weights() {
    let ((inputs, y), (fresh, fresh_y)) = (waves(800, 11), waves(2000, 13));
    let model = Classifier::new().style(Style::Precise).fit(&inputs, &grades(&y)).unwrap();
    assert!(accuracy(&model, &fresh, &grades(&fresh_y)) > 0.9);
    assert!(model.predict(&fresh).unwrap().iter().all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 1e-12));
    let highs = |model: &anfis::Model| {
        model.classify(&fresh).unwrap().into_iter().filter(|label| *label == "high").count()
    };
    assert!(
        highs(
            &Classifier::new()
                .style(Style::Precise)
                .class_weight("high", 20.0)
                .fit(&inputs, &grades(&y))
                .unwrap()
        ) > highs(&model)
    );
}
