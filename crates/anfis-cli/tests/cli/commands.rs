//! Each command's result.

use anfis::Model;
use anfis_testkit::{largest_gap, rmse};
use serde_json::{Value, json};

use crate::{Desk, assert_has, edited, shop};

fn column(csv: &str, place: usize) -> Vec<f64> {
    csv.lines().skip(1).map(|line| line.split(',').nth(place).unwrap().parse().unwrap_or(f64::NAN)).collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn the_demo_beats_a_line_tenfold() {
    let demo = Desk::new().json("demo");
    assert!(number(&demo["test_rmse"]) < 0.1 * number(&demo["linear_test_rmse"]));
}

#[test]
fn fit_predict_evaluate_and_explain_agree() {
    let desk = Desk::new();
    assert_has(
        &desk.run("fit shop.csv -o model.json"),
        &[
            "Regression of \"price\"",
            "cross-validated rows",
            " ± ",
            "linear regression",
            "anfis rules model.json",
        ],
    );
    let printed = desk.run("predict model.json shop.csv --interval 0.8");
    assert!(printed.starts_with("price,price_lower,price_upper\n"));
    let predicted = column(&printed, 0);
    assert_eq!(json!(predicted), desk.json("predict model.json shop.csv")["predictions"]["price"]);
    assert!(column(&printed, 1)[0] < predicted[0] && predicted[0] < column(&printed, 2)[0]);
    let error = rmse(&predicted, &column(&shop(120), 3));
    assert!((number(&desk.json("evaluate model.json shop.csv")["metrics"][0]["rmse"]) - error).abs() < 1e-12);
    let parts = &desk.json("explain model.json shop.csv --row 7")["outputs"][0]["contributions"];
    assert!(
        (parts.as_array().unwrap().iter().map(|part| number(&part["amount"])).sum::<f64>() - predicted[6])
            .abs()
            < 1e-12
    );
    assert_has(&desk.run("rules model.json"), &["predict price", "then price ", "importance"]);
}

#[test]
fn printed_rules_are_a_model_that_can_be_edited() {
    let desk = Desk::new();
    let summary = desk.json("fit shop.csv -o model.json --increasing 1 --bounds -1,3.5");
    assert_eq!(summary["style"], "plain");
    let text = desk.run("rules model.json");
    assert_has(&text, &["never falls with more size", "predictions are at most 3.5", "price starts at "]);
    desk.run("export model.json -o model.rules");
    assert_eq!(desk.read("model.rules"), text);
    assert_eq!(
        desk.run("predict model.rules shop.csv --strengths"),
        desk.run("predict model.json shop.csv --strengths")
    );
    assert_has(&desk.run("explain model.rules shop.csv --row 4"), &["× points =", "start", "total: price"]);
    desk.run("report model.rules shop.csv -o page.html");
    let page = desk.read("page.html");
    assert!(
        page.find("price starts at").unwrap()
            < page.find("<h2>Words").unwrap().min(page.find("<h2>Accuracy").unwrap())
    );

    desk.write("model.rules", format!("{text}if color is blue then price -100\n"));
    assert!(desk.run("predict model.rules shop.csv").contains("\n-1"));
    desk.write("model.rules", format!("{text}if color is pink then price -100\n"));
    assert_has(
        &desk.error("predict model.rules shop.csv"),
        &[&format!("line {}", text.lines().count() + 1), "pink"],
    );
    assert_has(&desk.run("fit shop.csv -o model.json"), &["--style p", "with an RMSE of"]);
}

#[test]
fn a_group_or_a_repeated_identifier_is_scored_on_new_ones() {
    let desk = Desk::new();
    let (levels, noise) = (anfis_testkit::normal(40, 3, 1), anfis_testkit::normal(600, 2, 2));
    let line = |row: usize| {
        let (own, [a, b]) = (&levels[row / 15], [0, 1].map(|at| 0.01 * noise[row][at]));
        format!("{},{},{},{}\n", 7 * (row / 15), own[0] + a, own[1] + b, own[2])
    };
    for (name, option) in [("patient_id", ""), ("ward", " --group ward")] {
        desk.write("visits.csv", format!("{name},a,b,y\n{}", (0..600).map(line).collect::<String>()));
        let summary = desk.json(&format!("fit visits.csv -o model.json{option}"));
        assert!(
            summary["held_out"]["model"][0].as_f64().unwrap() > 0.7 && summary["inputs"][0] == "a",
            "{summary}"
        );
    }
}

#[test]
fn several_targets_and_classes_have_their_columns() {
    let desk = Desk::new();
    assert_eq!(
        desk.json("fit shop.csv --target price --target 2 -o two.json")["inputs"],
        json!(["size", "color"])
    );
    assert!(desk.run("predict two.json shop.csv").starts_with("price,age\n"));
    for model in ["anfis", "chiu", "fuzzy-functions"] {
        assert_has(
            &desk.run(&format!("fit shop.csv --target color --model {model} -o m.json")),
            &["Classification", "3 classes"],
        );
        assert!(
            desk.run("predict m.json shop.csv --probabilities").starts_with("color,p(blue),p(grün),p(red)\n")
        );
        assert_has(&desk.run("evaluate m.json shop.csv"), &["logistic regression", "actual \\ predicted"]);
    }
}

#[test]
fn a_series_that_runs_newest_first_is_put_in_order() {
    let desk = Desk::new();
    let wave = |day: usize| (0.3 * day as f64).sin();
    let lines =
        (0..140).rev().map(|day| format!("{:02}/{:02}/2021,{}\n", day % 28 + 1, day / 28 + 1, wave(day)));
    desk.write("wave.csv", "Date,level\n".to_owned() + &lines.collect::<String>());
    assert_has(&desk.notes("fit wave.csv --lags 0,1 --horizon 2 -o model.json"), &["in order of \"Date\""]);
    assert!(
        largest_gap(
            &column(&desk.run("forecast model.json wave.csv --steps 5"), 1),
            &[140, 141, 142, 143, 144].map(wave)
        ) < 1e-4
    );
    let predicted = column(&desk.run("predict model.json wave.csv"), 0);
    assert!(
        (predicted[0] - wave(139)).abs() < 1e-4
            && predicted.len() == 140
            && predicted[137..].iter().all(|it| it.is_nan())
    );
}

#[test]
fn clusters_have_their_centers_in_the_datas_units() {
    let desk = Desk::new();
    desk.write("points.txt", "10 500\n10 500\n30 900\n30 900\n");
    for method in ["subtractive", "kernel-subtractive", "fcm --clusters 2", "kernel-fcm --clusters 2"] {
        let mut centers: Vec<[f64; 2]> = serde_json::from_value(
            desk.json(&format!("cluster points.txt --method {method}"))["centers"].clone(),
        )
        .unwrap();
        centers.sort_by(|a, b| a[0].total_cmp(&b[0]));
        assert!(largest_gap(centers.as_flattened(), &[10.0, 500.0, 30.0, 900.0]) < 1e-9, "{method}");
    }
}

#[test]
fn compare_lists_every_method_beside_a_line() {
    let outcome = Desk::new().json("compare shop.csv --folds 3");
    let methods: Vec<&str> =
        outcome["methods"].as_array().unwrap().iter().map(|it| it["method"].as_str().unwrap()).collect();
    let expected = "auto plain precise grid subtractive kernel-subtractive fcm kernel-fcm fcm-bell \
                    fcm-triangle fcm-trapezoid fuzzy-functions linear";
    assert_eq!(methods.join(" "), expected);
    assert!(
        number(&outcome["methods"][0]["scores"][0]) < number(&outcome["methods"][12]["scores"][0])
            && outcome["best"] != "linear"
    );
}

#[test]
fn an_exported_fis_file_predicts_reports_and_trains_further() {
    let desk = Desk::new();
    desk.run("fit shop.csv --rules 4 --trainer least-squares -o model.json");
    desk.run("export model.json -o model.fis");
    let predictions = |model: &str| column(&desk.run(&format!("predict {model} shop.csv")), 0);
    assert!(largest_gap(&predictions("model.fis"), &predictions("model.json")) < 1e-12);
    desk.run("report model.fis shop.csv -o page.html");
    assert_has(&desk.read("page.html"), &["<svg", "Importance"]);
    desk.write(
        "turned.csv",
        edited(&shop(120), "price,color,age,size\n", |_, cells| {
            cells.into_iter().rev().collect::<Vec<_>>().join(",")
        }),
    );
    desk.run("fit turned.csv --init model.fis --validation-fraction 0 -o tuned.json");
    let error = |model: &str| rmse(&predictions(model), &column(&shop(120), 3));
    assert!(error("tuned.json") < 0.95 * error("model.fis"));
    desk.run("fit shop.csv --init model.json --trainer online -o more.json");
    assert_eq!(Model::from_json(&desk.read("more.json")).unwrap().record().rows, 240);
}

#[test]
fn a_validation_file_checks_the_fit() {
    let desk = Desk::new();
    desk.write("check.csv", shop(50));
    let fit =
        desk.json("fit shop.csv --validation check.csv --preset matlab --inputs size,age -o model.json");
    assert_eq!((&fit["rules"], &fit["rows"], &fit["held_out"]["rows"]), (&json!(4), &json!(120), &json!(50)));
    let evaluated = desk.json("evaluate model.json check.csv")["metrics"][0]["rmse"].as_f64().unwrap();
    // The score adds up the same errors in another order.
    assert!((fit["held_out"]["model"][0].as_f64().unwrap() - evaluated).abs() < 1e-12);
}

#[test]
fn every_command_has_an_example_and_completions() {
    let desk = Desk::new();
    let script = desk.run("completions bash");
    for command in "demo fit predict evaluate rules explain forecast cluster compare report export".split(' ')
    {
        assert_has(&desk.run(&format!("{command} --help")), &[&format!("  anfis {command}")]);
        assert_has(&script, &[command]);
    }
}
