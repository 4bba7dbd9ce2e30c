//! What a paper or a customer asks for: validation, measures and figures.

use crate::{Desk, assert_has, edited, shop};

fn with_classes() -> Desk {
    let desk = Desk::new();
    let label = |_, cells: Vec<&str>| {
        let is_dear = cells[3].parse::<f64>().unwrap() > 2.8;
        format!("{},{}", cells[..3].join(","), if is_dear { "dear" } else { "cheap" })
    };
    desk.write("kinds.csv", edited(&shop(120), "size,age,color,kind\n", label));
    desk
}

#[test]
fn validate_takes_the_options_of_fit() {
    let desk = with_classes();
    let found = desk.json("validate shop.csv --mfs 2 --exclude color --folds 4 --repeats 2");
    assert_eq!(found["folds"].as_array().unwrap().len(), 8);
    assert_eq!(found["folds"][0]["rules"], 4);
    let error = |side: &str| found[side]["price"]["rmse"]["overall"].as_f64().unwrap();
    assert!(error("model") < error("baseline"));
    let text = desk.run("validate kinds.csv --rules 1 --time-order --threshold 0.3");
    assert_has(&text, &["AUC", "sensitivity", "rows before it", "positive class is \"dear\""]);
    assert_has(&desk.error("validate shop.csv --folds 1"), &["--folds"]);
}

#[test]
fn evaluate_names_its_measures_and_figures_are_saved_alone() {
    let desk = with_classes();
    desk.run("fit shop.csv --rules 1 -o line.json");
    assert_has(&desk.run("evaluate line.json shop.csv"), &["R² (Nash-Sutcliffe)"]);
    desk.run("fit kinds.csv --style plain --threshold 0.25 -o kinds.json");
    assert_has(&desk.run("evaluate kinds.json kinds.csv"), &["log loss", "AUC", "specificity", "of 0.25"]);
    let named = desk.json("predict kinds.json kinds.csv --probabilities");
    let chances = named["predictions"]["p(dear)"].as_array().unwrap();
    let row = 1 + chances.iter().position(|it| (0.25..0.5).contains(&it.as_f64().unwrap())).unwrap();
    assert_eq!(desk.json(&format!("explain kinds.json kinds.csv --row {row}"))["class"], "dear");
    desk.run("report kinds.json kinds.csv --figures charts/new --surface age");
    assert_has(&desk.read("charts/new/roc.svg"), &["xmlns=\"http://www.w3.org/2000/svg\"", "sensitivity"]);
    let response = desk.read("charts/new/response.svg");
    assert!(response.contains(">age<") && !response.contains(">size<"));
    assert_has(&desk.error("report kinds.json kinds.csv -o r.html --surface color,age"), &["categories"]);
}

#[test]
fn subjects_that_come_again_are_groups_and_no_quantity() {
    let desk = Desk::new();
    let visits = |name: &str, id: fn(usize) -> String| {
        let line = |row: usize, cells: Vec<&str>| format!("{},{},{}", id(row / 6), cells[1], cells[3]);
        desk.write("visits.csv", edited(&shop(120), &format!("{name},age,price\n"), line));
        desk.notes("fit visits.csv --rules 1 -o model.json")
    };
    assert_has(&visits("patient", |id| id.to_string()), &["Left out \"patient\"", "21 groups"]);
    assert_has(&visits("Batch", |id| format!("B{id}")), &["21 groups with the same \"Batch\""]);
    assert!(!visits("city", |id| format!("C{id}")).contains("groups"));
}

#[test]
fn the_sine_and_cosine_of_an_hour_are_no_batches() {
    let desk = Desk::new();
    let line = |row: usize, cells: Vec<&str>| {
        let (sine, cosine) = ((row % 24) as f64 * std::f64::consts::TAU / 24.0).sin_cos();
        format!("{},{sine:.4},{cosine:.4},{},{}", row % 24, cells[1], cells[3])
    };
    desk.write("hours.csv", edited(&shop(480), "hour,a,b,age,price\n", line));
    assert!(!desk.notes("fit hours.csv --rules 1 -o model.json").contains("groups"));
}

#[test]
fn what_makes_a_score_hollow_is_said_or_refused() {
    let desk = Desk::new();
    assert_has(&desk.error("fit shop.csv --bounds 0,0.1 -o model.json"), &["outside the bounds"]);
    let line = |row: usize, cells: Vec<&str>| {
        format!("{},{}", cells[1], if row.is_multiple_of(15) { "fraud" } else { "ok" })
    };
    desk.write("rare.csv", edited(&shop(120), "age,kind\n", line));
    assert_has(&desk.notes("fit rare.csv -o model.json"), &["Always answering \"ok\"", "--threshold"]);
}

#[test]
fn a_series_with_selected_inputs_can_be_continued() {
    let desk = Desk::new();
    let driver = |row: usize| (row * row % 17) as f64;
    let rows: String = (1..80)
        .map(|row| format!("{},{}\n", driver(row), 2.0 * driver(row - 1) + 0.1 * (row as f64).sin()))
        .collect();
    desk.write("series.csv", format!("x,y\n{rows}"));
    desk.run("fit series.csv --lags 0,1,2 --select-inputs --rules 1 -o model.json");
    assert_eq!(desk.run("forecast model.json series.csv --steps 1").lines().count(), 2);
}
