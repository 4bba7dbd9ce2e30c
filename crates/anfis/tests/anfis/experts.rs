//! Systems that experts bring: kept whole through every format, and refined without losing their meaning.

use anfis::formats::fis;
use anfis::rules::{Input, Output, Words};
use anfis::{
    Classifier, Dataset, ExportSettings, Matrix, Method, Model, Partition, Regressor, ShapeKind, Silent,
    Style, Trainer,
};
use anfis_testkit::{
    all_mamdani_operators, largest_gap, noisy, random_mamdani, random_type_2, rmse, targets, uniform,
};

use crate::{accuracy, grades, message, predict, waves};

const WORDS: &str = "heat: cold 10, warm 22, hot 34; from 0 to 40
damp: dry 20, wet 80; from 0 to 100";
const SHAPES: &str =
    "heat: cold = trapezoid(0, 0, 10, 22), warm = triangle(10, 22, 34), hot = s(22, 34); from 0 to 40
damp: dry = gaussian(25, 20), wet = bell(30, 2, 80); from 0 to 100";
const CONSTANTS: &str = "predict fan: off 0, half 50, full 100; from 0 to 100";
const SETS: &str = "predict fan: off = triangle(-40, 0, 40), half = triangle(20, 50, 80), \
    full = triangle(60, 100, 140); from 0 to 100";
const RULES: &str = "if heat is cold then fan is off
if heat is warm and damp is dry then fan is off
if heat is warm and damp is wet then fan is half
if heat is hot and damp is dry then fan is half
if heat is hot and damp is wet then fan is full";
const METHODS: [Method; 5] =
    [Method::LevenbergMarquardt, Method::Hybrid, Method::Backprop, Method::ParticleSwarm, Method::Genetic];

fn controller(inputs: &str, output: &str) -> Model {
    Model::from_text(&format!("{output}\n{inputs}\n{RULES}")).unwrap()
}

/// The fan comes on earlier than the expert thought, and the best free fit passes 100.
fn readings() -> (Matrix, Vec<f64>) {
    let rows: Vec<[f64; 2]> = uniform(400, 2, 5).iter().map(|it| [40.0 * it[0], 100.0 * it[1]]).collect();
    let rows = Matrix::from_rows(&rows).unwrap();
    let fan = targets(&rows, |it| (4.0 * (it[0] - 6.0) + 0.25 * (it[1] - 50.0)).clamp(0.0, 104.0));
    (rows, noisy(&fan, 2.0, 6))
}

fn refining(expert: &Model) -> Regressor {
    Regressor::new().partition(expert.rules_to_train().unwrap()).without_score()
}

fn assert_rising_within(values: &[f64], (low, high): (f64, f64), model: &Model) {
    assert!(
        values.is_sorted_by(|a, b| a < b) && low <= values[0] && values[values.len() - 1] <= high,
        "{model}"
    );
}

fn assert_meaning_kept(model: &Model) {
    let base = model.rules().unwrap();
    for Input { sets, range, .. } in base.inputs() {
        assert_rising_within(&sets.iter().map(|set| set.shape.center()).collect::<Vec<_>>(), *range, model);
    }
    let Output { terms, range, .. } = &base.outputs()[0];
    let values: Vec<f64> = terms.iter().map(|term| term.consequent.value(&[1e6, 1e6])).collect();
    assert_rising_within(&values, *range, model);
    assert_eq!(*range, (0.0, 100.0));
    for (sentence, rule) in model.rule_texts().iter().zip(RULES.lines()) {
        assert!(sentence.starts_with(rule), "{sentence}");
    }
}

#[test]
fn every_trainer_keeps_the_words_in_order_and_in_range_and_halves_the_error() {
    let (rows, fan) = readings();
    for (inputs, output) in [(WORDS, CONSTANTS), (SHAPES, CONSTANTS), (SHAPES, SETS)] {
        let expert = controller(inputs, output);
        let before = rmse(&predict(&expert, &rows), &fan);
        for method in METHODS {
            let model = refining(&expert).trainer(Trainer::new(method)).fit(&rows, &fan).unwrap();
            assert_meaning_kept(&model);
            assert_eq!(Words::of(&model.rules().unwrap().inputs()[0]).is_some(), inputs == WORDS);
            let after = rmse(&predict(&model, &rows), &fan);
            assert!(after < 0.5 * before, "{method:?}: {before} to {after}\n{model}");
            let refinement = model.record().refinement.as_ref().unwrap();
            assert!(
                largest_gap(&[refinement.scores_before[0], refinement.scores_after[0]], &[before, after])
                    < 1e-9
            );
            assert_eq!(
                predict(&Model::from_text(&model.to_string()).unwrap(), &rows),
                predict(&model, &rows)
            );
        }
    }
}

#[test]
fn data_that_contradicts_the_expert_cannot_reorder_the_words() {
    let (rows, fan) = readings();
    let reversed: Vec<f64> = fan.iter().map(|value| 150.0 - 2.0 * value).collect();
    let data = Dataset::regression(&rows, &reversed).unwrap().named(&["heat", "damp"], &["fan"]).unwrap();
    for expert in [controller(WORDS, CONSTANTS), controller(SHAPES, SETS)] {
        for method in METHODS.into_iter().chain([Method::LeastSquares, Method::Online]) {
            assert_meaning_kept(&refining(&expert).trainer(Trainer::new(method)).fit_dataset(&data).unwrap());
        }
        assert_meaning_kept(&refining(&expert).type_2().fit_dataset(&data).unwrap());
        let updated = expert.update(&data, 1.0, &Silent).unwrap();
        assert_meaning_kept(&updated.update(&data, 0.99, &Silent).unwrap());
    }
}

#[test]
fn the_matlab_preset_and_free_training_give_each_rule_its_own_term() {
    let (rows, fan) = readings();
    let rules = controller(SHAPES, CONSTANTS).rules_to_train().unwrap();
    for estimator in [Regressor::matlab(), Regressor::new().keep_meaning(false)] {
        let model = estimator.partition(rules.clone()).fit(&rows, &fan).unwrap();
        assert_eq!(model.rules().unwrap().outputs()[0].terms.len(), 5);
    }
}

#[test]
fn what_is_locked_keeps_every_bit_and_the_rest_moves() {
    let (rows, fan) = readings();
    let expert = controller(SHAPES, CONSTANTS);
    let cases: [(&[&str], &[&str]); 3] = [
        (&["Warm", "fan is half"], &["warm", "half"]),
        (&["damp"], &["dry", "wet"]),
        (&["rule 3"], &["warm", "wet", "half"]),
    ];
    for method in METHODS {
        for (locks, expected) in cases {
            let estimator = refining(&expert).trainer(Trainer::new(method).epochs(8));
            let model = locks.iter().fold(estimator, |it, &name| it.lock(name)).fit(&rows, &fan).unwrap();
            for change in &model.record().refinement.as_ref().unwrap().changes {
                let may_be_at_an_end = ["off", "full"].contains(&change.name.as_str());
                let is_locked = expected.contains(&change.name.as_str());
                assert!(
                    may_be_at_an_end || (change.before == change.after) == is_locked,
                    "{method:?} {change:?}"
                );
            }
        }
    }
    let free = refining(&expert).keep_meaning(false).lock("rule 3").fit(&rows, &fan).unwrap();
    assert_eq!(free.rules().unwrap().inputs()[1].sets[1], expert.rules().unwrap().inputs()[1].sets[1]);
    assert!(free.rule_text(2).unwrap().ends_with("half (50)"));
    assert!(message(refining(&expert).lock("tepid").fit(&rows, &fan)).contains("\"heat is warm\""));
    assert!(message(Regressor::new().lock("warm").fit(&rows, &fan)).contains("given rules"));
}

#[test]
fn a_rule_that_says_nothing_of_an_output_still_says_nothing() {
    let text = format!(
        "predict a, b\n{WORDS}\nif heat is cold then a = 1 and b = 2\nif heat is not cold then a = 3\n\
         if damp is wet then b = 4"
    );
    let (rows, _) = readings();
    let expert = Model::from_text(&text).unwrap();
    let doubled =
        Matrix::new(predict(&expert, &rows).iter().map(|it| 2.0 * it).collect::<Vec<_>>(), 2).unwrap();
    let model = refining(&expert).fit(&rows, &doubled).unwrap();
    assert_eq!(model.rules().unwrap().rules(), expert.rules().unwrap().rules());
    assert!(rmse(&predict(&model, &rows), doubled.values()) < 1e-3);
}

#[test]
fn plain_rules_stay_plain_when_their_peaks_are_trained() {
    let (inputs, y) = waves(300, 1);
    let plain = Regressor::new().style(Style::Plain).fit(&inputs, &y).unwrap();
    let model = refining(&plain).epochs(10).validation_fraction(0.0).fit(&inputs, &y).unwrap();
    assert_eq!(model.style(), Style::Plain);
    assert_ne!(model.rules().unwrap().inputs(), plain.rules().unwrap().inputs());
}

#[test]
fn type_2_trains_from_every_partition_and_for_classes() {
    let ((inputs, y), (later, later_y)) = (waves(400, 1), waves(300, 7));
    let partitions: [Partition; 4] = [
        Partition::Automatic,
        Partition::grid(2, ShapeKind::Triangle),
        Partition::grid(2, ShapeKind::Bell),
        anfis::Subtractive::new().radius(0.7).into(),
    ];
    for partition in partitions {
        let model = Regressor::new().partition(partition).type_2().without_score().fit(&inputs, &y).unwrap();
        assert!(rmse(&predict(&model, &later), &later_y) < 0.1, "{model}");
        let ([left, right], middle) = (model.output_intervals(&later).unwrap(), predict(&model, &later));
        let widths: Vec<f64> =
            right.values().iter().zip(left.values()).map(|(right, left)| right - left).collect();
        assert!(widths.iter().all(|&width| width >= 0.0) && widths.iter().any(|&width| width > 1e-3));
        assert!((left[0][0].midpoint(right[0][0]) - middle[0]).abs() < 1e-12);
    }
    let model = Classifier::new().type_2().without_score().fit(&inputs, &grades(&y)).unwrap();
    assert!(model.rules().unwrap().is_type_2() && accuracy(&model, &later, &grades(&later_y)) > 0.85);
}

#[test]
fn a_population_beats_its_start_and_follows_its_seed() {
    let (inputs, y) = waves(300, 1);
    let fit = |trainer: Trainer| {
        let estimator = Regressor::new().rules(3).trainer(trainer).validation_fraction(0.0);
        predict(&estimator.fit(&inputs, &y).unwrap(), &inputs)
    };
    let start = rmse(&fit(Trainer::least_squares()), &y);
    for trainer in [Trainer::particle_swarm(), Trainer::genetic()] {
        let [first, again, other] = [1, 1, 2].map(|seed| fit(trainer.clone().epochs(30).seed(seed)));
        assert!(first == again && first != other && rmse(&first, &y) < 0.8 * start);
    }
    assert!(message(Trainer::hybrid().population(5).check()).contains("population"));
}

#[test]
fn every_kind_of_system_survives_every_format() {
    let mamdani = all_mamdani_operators()
        .into_iter()
        .zip(0..)
        .map(|(it, seed)| random_mamdani(seed, it, seed % 10 == 0));
    let rows = uniform(40, 3, 1);
    for base in mamdani.chain((0..20).map(random_type_2)) {
        let model = Model::from_rules(base.clone()).unwrap();
        let texts =
            [model.to_json().unwrap(), model.to_text().unwrap(), fis::write(&base, "any").unwrap().text];
        for text in texts {
            let read = Model::from_bytes(text.as_bytes()).unwrap();
            assert!(largest_gap(&predict(&read, &rows), &predict(&model, &rows)) < 1e-12, "{text}");
            assert_eq!(read.description(), model.description());
        }
    }
}

#[test]
fn what_is_not_supported_is_refused_by_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        (
            "a.txt",
            "Engine: tipper\nInputVariable: service\n  rule: if service is poor then tip is low",
            "FLL",
        ),
        ("b.txt", "FUNCTION_BLOCK tipper\nRULE 1 : IF a IS b THEN c IS d;\nEND_FUNCTION_BLOCK", "FCL"),
        ("c.t2fis", "[System]\nName='x'", ".t2fis"),
    ];
    for (name, text, format) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
        assert!(message(Model::load(folder.path().join(name))).contains(&format!("the format {format}")));
    }
    let mamdani = controller(SHAPES, SETS);
    for (name, cause) in [("m.onnx", "Mamdani"), ("m.xlsx", "Mamdani"), ("m.fll", "FLL")] {
        assert!(
            message(mamdani.export(folder.path().join(name), &ExportSettings::default())).contains(cause)
        );
    }
    let said = |text: String| message(Model::from_text(&format!("{text}\n{SHAPES}\n{RULES}")));
    assert!(said(SETS.replace("; from 0 to 100", "")).contains("need its range"));
    assert!(said(format!("{CONSTANTS}\nuse the bisector")).contains("does not go with"));
    assert!(said(SETS.replace("40),", "40) lower(1, 0.2),") + "\nuse the bisector").contains("the centroid"));
    assert!(said("predict fan".to_owned()).contains("predict fan: off"));
}
