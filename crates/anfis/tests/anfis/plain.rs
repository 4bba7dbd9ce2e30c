//! Plain rules, the choice of a style, and the knowledge that a user can impose.

use anfis::rules::Words;
use anfis::synthetic::bike_rentals;
use anfis::{
    Cells, Classifier, Dataset, ExportSettings, Matrix, Model, Regressor, Selection, Silent, Style, Table,
};
use anfis_testkit::{largest_gap, noisy, normal, rmse, seeded_cases, targets, uniform};
use proptest::prelude::*;

use crate::{accuracy, grades, message, predict, waves};

fn plain() -> Regressor {
    Regressor::new().style(Style::Plain)
}

fn ramp(x: f64, from: f64, to: f64) -> f64 {
    ((x - from) / (to - from)).clamp(0.0, 1.0)
}

fn planted(x: &[f64]) -> f64 {
    5.0 + 3.0 * ramp(x[0], 0.4, 0.8) - 2.0 * ramp(x[1], 0.3, 0.7) * ramp(x[2], 0.5, 0.9)
}

fn assert_readable(model: &Model) {
    let base = model.rules().unwrap();
    assert!(base.is_plain() && model.rule_count() <= 16, "{model}");
    assert!(
        model.rules_in_words().iter().all(|rule| rule
            .text
            .split(" then ")
            .next()
            .unwrap()
            .matches(" is ")
            .count()
            <= 3)
    );
    assert!(base.inputs().iter().filter_map(Words::of).all(|words| words.peaks.len() <= 5), "{model}");
}

#[test]
fn planted_rules_are_found_among_idle_inputs() {
    let (inputs, fresh) = (uniform(2000, 30, 1), uniform(1000, 30, 2));
    let model = plain().fit(&inputs, &noisy(&targets(&inputs, planted), 0.2, 3)).unwrap();
    assert_readable(&model);
    assert!(rmse(&predict(&model, &fresh), &targets(&fresh, planted)) < 0.05, "{model}");
    assert!(model.rule_texts()[0].starts_with("if x1 is "), "{model}");
    assert!(model.importance()[3..].iter().all(|(_, share)| *share < 0.002), "{model}");
    let words = Words::of(&model.rules().unwrap().inputs()[0]).unwrap();
    assert!(words.peaks.iter().all(|peak| peak.to_string().len() <= 5), "{words:?}");
}

#[test]
fn noise_gets_hardly_a_rule_and_a_fixed_count_is_kept() {
    let of_noise =
        |seed| plain().fit(&uniform(300, 10, seed), &normal(300, 1, seed + 50)).unwrap().rule_count();
    assert!((0..8).map(of_noise).sum::<usize>() <= 8);
    let of_few = |seed| plain().fit(&uniform(10, 6, seed), &normal(10, 1, seed + 50)).unwrap().rule_count();
    assert!((0..20).map(of_few).all(|rules| rules <= 2));
    let (inputs, y) = waves(400, 1);
    for rules in [1, 5, 16] {
        assert_eq!(plain().rules(rules).fit(&inputs, &y).unwrap().rule_count(), rules);
    }
    assert!(message(plain().rules(17).fit(&inputs, &y)).contains("from 1 to 16"));
}

#[test]
fn several_targets_and_classes_share_one_vocabulary() {
    let inputs = uniform(1000, 3, 1);
    let both: Vec<[f64; 2]> = inputs.iter().map(|x| [planted(x), 1000.0 * ramp(x[2], 0.5, 0.9)]).collect();
    let model = plain().fit(&inputs, &both).unwrap();
    assert_readable(&model);
    assert!(
        model
            .record()
            .held_out
            .as_ref()
            .unwrap()
            .scores
            .iter()
            .zip([0.05, 20.0])
            .all(|(error, most)| *error < most)
    );

    let ((inputs, y), (fresh, fresh_y)) = (waves(1000, 1), waves(1000, 7));
    let model = Classifier::new().style(Style::Plain).fit(&inputs, &grades(&y)).unwrap();
    assert_readable(&model);
    assert!(accuracy(&model, &fresh, &grades(&fresh_y)) > 0.87, "{model}");
}

#[test]
fn a_rare_class_survives_the_sample_of_a_large_table() {
    let inputs = uniform(60_000, 3, 1);
    let labels: Vec<&str> =
        inputs.iter().map(|x| if x[0] > 0.97 && x[1] > 0.97 { "rare" } else { "usual" }).collect();
    let model = Classifier::new().style(Style::Plain).fit(&inputs, &labels).unwrap();
    assert_eq!(
        model.classify(&[[0.995, 0.995, 0.5], [0.99, 0.8, 0.5]]).unwrap(),
        ["rare", "usual"],
        "{model}"
    );
}

#[test]
fn categories_missing_cells_and_weights_count() {
    let noise = uniform(600, 2, 1);
    let supplier = |row: usize| ["north", "south", "east", "west", "far"][row % 5];
    let age = |row: usize| if row.is_multiple_of(7) { f64::NAN } else { noise[row][0] };
    let y = |row: usize| {
        4.0 * f64::from(["north", "east"].contains(&supplier(row)))
            + 9.0 * f64::from(age(row).is_nan())
            + 0.1 * noise[row][1]
    };
    let table = Table::from_columns([
        ("supplier", Cells::text((0..600).map(supplier))),
        ("age", Cells::Numbers((0..600).map(age).collect())),
        ("y", Cells::Numbers((0..600).map(y).collect())),
    ]);
    let selection = Selection {
        targets: vec!["y".into()],
        inputs: vec!["supplier".into(), "age".into()],
        ..Selection::default()
    };
    let text =
        plain().fit_dataset(&Dataset::from_table(&table.unwrap(), &selection).unwrap()).unwrap().to_string();
    assert!(
        text.contains("if supplier is east or north then y +4 ")
            && ["+9 ", "+8.99", "+9.00"]
                .iter()
                .any(|it| text.contains(&format!("if age is missing then y {it}"))),
        "{text}"
    );

    let x: Vec<f64> = (0..400).map(|row| f64::from(row / 2)).collect();
    let y: Vec<f64> = (0..400).map(|row| if row % 2 == 0 { x[row] } else { -x[row] }).collect();
    let weights: Vec<f64> = (0..400).map(|row| if row % 2 == 0 { 9.0 } else { 1.0 }).collect();
    let model =
        plain().fit_dataset(&Dataset::regression(&x, &y).unwrap().weighted(&weights).unwrap()).unwrap();
    assert!((predict(&model, &[150.0])[0] - 120.0).abs() < 8.0, "{model}");
}

#[test]
fn the_default_is_plain_where_that_costs_little_and_shows_the_other_style() {
    let inputs = uniform(600, 3, 1);
    let easy = Regressor::new().fit(&inputs, &noisy(&targets(&inputs, planted), 0.5, 2)).unwrap();
    let hard =
        Regressor::new().fit(&inputs, &targets(&inputs, |x| (4.0 * (x[0] + x[1] - x[2])).sin())).unwrap();
    assert_eq!([easy.style(), hard.style()], [Style::Plain, Style::Precise]);
    let error = |model: &Model| model.record().held_out.as_ref().unwrap().scores[0];
    let other = |model: &Model| {
        Model::from_json(&model.to_json().unwrap()).unwrap().record().other_style.clone().unwrap()
    };
    assert!(other(&hard).scores[0] > 2.0 * error(&hard) && other(&easy).scores[0] > 0.95 * error(&easy));
    let asked = plain().fit(&inputs, &targets(&inputs, |x| (4.0 * (x[0] + x[1] - x[2])).sin())).unwrap();
    assert_eq!((asked.rule_count(), error(&asked)), (other(&hard).rules, other(&hard).scores[0]));
}

#[test]
fn iris_gets_a_few_plain_rules_whatever_the_seed() {
    let iris = linfa_datasets::iris();
    let inputs = Matrix::new(iris.records.iter().copied().collect::<Vec<_>>(), 4).unwrap();
    let fit = |seed| Classifier::new().seed(seed).fit(&inputs, &iris.targets.to_vec()).unwrap();
    let first = fit(0);
    assert!(first.style() == Style::Plain && (2..=6).contains(&first.rule_count()), "{first}");
    (1..4).for_each(|seed| assert_eq!(fit(seed).rule_texts(), first.rule_texts()));
}

#[test]
fn a_receipt_shows_the_working() {
    let text = "cement: low 100, high 500\nwater: low 150, high 200\n\
        strength starts at 20\npredictions are at most 25\n\
                if cement is high and water is low then strength +30\nif water is high then strength -5";
    let model = Model::from_text(text).unwrap();
    assert_eq!(
        model.receipt(&[400.0, 180.0], &[0]).unwrap(),
        "cement = 400 is low 0.25, high 0.75\nwater = 180 is low 0.4, high 0.6\n\n\
         strength × points = adds\n\
         \x20                     20  start\n\
         \x20    0.3     × 30 =    9  1. if cement is high and water is low then strength +30\n\
         \x20    0.6     × -5 =   -3  2. if water is high then strength -5\n\
         \x20                     26  total: strength\n\
         \x20                     25  within the bounds\n\nstrength = 25\n"
    );
}

#[test]
fn the_tables_of_a_model_give_its_predictions() {
    let table = bike_rentals(400, 1).unwrap();
    let selection = Selection {
        targets: vec!["rentals".into()],
        inputs: table.names()[..4].to_vec(),
        ..Selection::default()
    };
    let data = Dataset::from_table(&table, &selection).unwrap();
    let (model, inputs) = (plain().fit_dataset(&data).unwrap(), data.examples().inputs());
    let (rules, strengths, degrees) =
        (model.rule_table().unwrap(), model.strengths(inputs).unwrap(), model.degrees(inputs).unwrap());
    let points = rules.numbers("rentals").unwrap();
    let added = |row: usize| {
        strengths
            .names()
            .iter()
            .zip(&points[1..])
            .map(|(name, points)| points * strengths.numbers(name).unwrap()[row])
            .sum::<f64>()
    };
    assert!(
        largest_gap(
            &(0..400).map(|row| points[0] + added(row)).collect::<Vec<_>>(),
            &predict(&model, inputs)
        ) < 1e-9
    );
    let of_temperature = degrees.names().iter().filter(|name| name.starts_with("temperature is "));
    assert!((of_temperature.map(|name| degrees.numbers(name).unwrap()[5]).sum::<f64>() - 1.0).abs() < 1e-12);
    assert_eq!(model.word_table().unwrap().rows(), degrees.names().len());
}

#[test]
fn plain_rules_can_go_on_learning_unless_that_would_break_a_direction() {
    let (inputs, later) = (uniform(500, 3, 1), uniform(2000, 3, 2));
    let model = plain().fit(&inputs, &noisy(&targets(&inputs, planted), 0.1, 3)).unwrap();
    let shifted = targets(&later, |x| planted(x) + 2.0);
    let data = Dataset::regression(&later, &shifted).unwrap();
    let updated = model.update(&data, 0.99, &Silent).unwrap();
    let retrained = Regressor::new().partition(model.rules_to_train().unwrap()).fit_dataset(&data).unwrap();
    for model in [&updated, &retrained] {
        assert!(rmse(&predict(model, &later), &shifted) < 0.1, "{model}");
    }
    assert_eq!(updated.style(), Style::Plain);
    let rising = Regressor::new().increasing("x1").fit_dataset(&data).unwrap();
    assert!(
        message(Model::from_json(&rising.to_json().unwrap()).unwrap().update(&data, 1.0, &Silent))
            .contains("fit it anew")
    );
}

#[test]
fn knowledge_that_cannot_be_kept_is_refused() {
    let (inputs, y) = waves(100, 1);
    let rising = || Regressor::new().increasing("x1");
    for (estimator, cause) in [
        (rising().style(Style::Precise), "precise style"),
        (rising().partition(anfis::Subtractive::new()), "increasing"),
        (rising().decreasing("X1"), "both increase and decrease"),
        (rising().decreasing("size"), "no column \"size\""),
        (Regressor::new().bounds(3.0, 2.0), "the lower first"),
        (Regressor::new().bounds(f64::NAN, 2.0), "the lower first"),
    ] {
        assert!(message(estimator.fit(&inputs, &y)).contains(cause), "{cause}");
    }
    assert!(message(Classifier::new().increasing("x1").fit(&inputs, &grades(&y))).contains("3 classes"));
    assert!(
        message(Classifier::new().bounds(0.0, 1.0).fit(&inputs, &grades(&y))).contains("predicts a class")
    );
    let folder = tempfile::tempdir().unwrap();
    let bounded = plain().bounds(0.0, f64::INFINITY).fit(&inputs, &y).unwrap();
    assert!(
        message(bounded.export(folder.path().join("model.fis"), &ExportSettings::default()))
            .contains("bounds")
    );
}

proptest! {
    #![proptest_config(seeded_cases(24))]

    /// The data goes against the directions in places, and the rows that are tried lie up to a million ranges
    /// away.
    #[test]
    fn directions_and_bounds_hold_for_any_row(seed in 0..1000_u64, has_classes: bool) {
        let inputs = uniform(300, 4, seed);
        let shape = |x: &[f64]| {
            (7.0 * x[0]).sin() + 2.0 * x[0] * (x[2] - 0.3) - x[1] * (5.0 * x[3] + 3.0 * x[0]).cos() - x[1]
        };
        let y = noisy(&targets(&inputs, shape), 0.1, seed + 1);
        let fitted = if has_classes {
            let labels: Vec<bool> = y.iter().map(|&value| value > 0.0).collect();
            Classifier::new().increasing("x1").decreasing("x2").fit(&inputs, &labels)
        } else {
            Regressor::new().increasing("x1").decreasing("x2").bounds(-1.0, 0.5).fit(&inputs, &y)
        }.unwrap();
        prop_assert!(fitted.rule_count() > 0);
        let spread = |(at, value): (usize, &f64)| 0.5 + value * [0.3, 0.3, 3.0, 1e6][at % 7 % 4];
        let rows: Vec<f64> = normal(500, 5, seed + 2).values().iter().enumerate().map(spread).collect();
        let copies = [Model::from_json(&fitted.to_json().unwrap()), Model::from_text(&fitted.to_string())];
        for model in copies.map(Result::unwrap) {
            for row in rows.chunks(5) {
                let moved = |input: usize| -> [f64; 4] {
                    std::array::from_fn(|at| row[at] + if at == input { row[4].abs() } else { 0.0 })
                };
                let outputs = model.predict(&[moved(4), moved(0), moved(1)]).unwrap();
                let [before, risen, fallen] = [0, 1, 2].map(|at| outputs[at][usize::from(has_classes)]);
                prop_assert!(risen >= before - 1e-12 && fallen <= before + 1e-12, "{row:?}\n{model}");
                prop_assert!(has_classes || (-1.0..=0.5).contains(&before));
            }
        }
        if !has_classes {
            let ends = fitted.intervals(&inputs, &fitted.predict(&inputs).unwrap(), 0.9).unwrap();
            prop_assert!(ends.iter().flat_map(Matrix::values).all(|end| (-1.0..=0.5).contains(end)));
        }
    }
}

#[test]
fn training_plain_rules_further_keeps_their_words() {
    let (inputs, y) = waves(300, 1);
    let first = plain().fit(&inputs, &y).unwrap();
    let (inputs, y) = waves(300, 5);
    let later = Regressor::new().partition(first.rules_to_train().unwrap()).fit(&inputs, &y).unwrap();
    assert_eq!(later.style(), Style::Plain);
    assert_eq!(later.rules().unwrap().inputs(), first.rules().unwrap().inputs());
}

#[test]
fn a_new_category_counts_as_a_typical_one_and_not_the_commonest() {
    let shop = |row: usize| ["a", "a", "a", "b", "b", "c", "c"][row % 7];
    let y = (0..280).map(|row| [9.0, 9.0, 9.0, 0.0, 0.0, 5.0, 5.0][row % 7] + (row as f64).sin() / 9.0);
    let table =
        Table::from_columns([("shop", Cells::text((0..280).map(shop))), ("y", Cells::Numbers(y.collect()))]);
    let selection =
        Selection { targets: vec!["y".into()], inputs: vec!["shop".into()], ..Selection::default() };
    let model = plain().fit_dataset(&Dataset::from_table(&table.unwrap(), &selection).unwrap()).unwrap();
    assert!(model.to_string().contains("anything else counts as c"), "{model}");
}

#[test]
fn by_default_a_law_goes_on_past_the_data() {
    for seed in 0..4 {
        let inputs = uniform(200, 2, seed);
        let y = noisy(&targets(&inputs, |x| 10.0 * x[0]), 0.05, seed + 50);
        let model = Regressor::new().fit(&inputs, &y).unwrap();
        assert!((predict(&model, &[[1.4, 0.5]])[0] - 14.0).abs() < 0.3, "{model}");
    }
}

#[test]
fn few_rows_seldom_give_rules_on_idle_inputs_or_words_beyond_the_data() {
    let mut idle = 0;
    for seed in 0..10 {
        let inputs = uniform(80, 6, seed);
        let model = plain().fit(&inputs, &noisy(&targets(&inputs, |x| 6.0 * x[0]), 1.0, seed + 50)).unwrap();
        idle += model.importance().iter().filter(|(name, share)| *name != "x1" && *share > 0.0).count();
        let words = Words::of(&model.rules().unwrap().inputs()[0]).unwrap();
        assert!(words.peaks.iter().all(|peak| (0.0..=1.0).contains(peak)), "{model}");
    }
    assert!(idle <= 5, "{idle} of 50");
}
