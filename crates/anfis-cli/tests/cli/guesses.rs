//! The data decides what a table holds, or the user does. No guess loses a row, a column or a cell.

use anfis_testkit::uniform;
use serde_json::json;

use crate::{Desk, assert_has, shop};

/// A table of 200 rows, each made from its number and three random shares.
fn table(header: &str, line: impl Fn(usize, &[f64]) -> String) -> String {
    uniform(200, 3, 7)
        .iter()
        .zip(1..)
        .fold(format!("{header}\n"), |text, (shares, row)| text + &line(row, shares) + "\n")
}

fn score(desk: &Desk, text: String) -> f64 {
    desk.write("table.csv", text);
    desk.json("fit table.csv -o model.json")["held_out"]["model"][0].as_f64().unwrap()
}

fn refusal(desk: &Desk, text: String) -> String {
    desk.write("table.csv", text);
    desk.error("fit table.csv -o model.json")
}

#[test]
fn every_row_keeps_its_line_and_its_key() {
    let desk = Desk::new();
    desk.run("fit shop.csv --rules 1 -o model.json");
    for end in ["\n", "\r\n"] {
        let rows = [
            "key,size,age,color",
            ",,,",
            "007,10,0.1,red",
            ",,,",
            "NA,30,0.3,blue",
            "Average,25,0.2,red",
            ",,,",
        ];
        desk.write("new.csv", rows.join(end));
        let keys = json!([null, "007", null, "NA", "Average"]);
        assert_eq!(desk.json("predict model.json new.csv --keep key")["predictions"]["key"], keys);
        desk.run("cluster new.csv --clusters 2 --keep key -o clusters.csv");
        for output in [desk.run("predict model.json new.csv --keep key"), desk.read("clusters.csv")] {
            let keys: Vec<&str> = output.lines().map(|line| line.split(',').next().unwrap()).collect();
            assert_eq!(keys, ["key", "", "007", "", "NA", "Average"]);
        }
    }
}

#[test]
fn a_last_row_is_a_total_only_if_it_adds_up() {
    let desk = Desk::new();
    let rows = "grade,load,wear\nGood,1,2\nPoor,2,5\nGood,6,11\nPoor,3,6.5\n";
    for (last, count) in [("Total,12,24.5", 4), ("Average,3,6.1", 4), ("Average,5,9.5", 5)] {
        desk.write("table.csv", format!("{rows}{last}\n"));
        assert_eq!(desk.json("fit table.csv -o model.json")["rows"], count, "{last}");
    }
}

#[test]
fn a_blank_is_information_in_the_rules_and_in_an_export() {
    let desk = Desk::new();
    let line = |_, it: &[f64]| {
        let (is_ticked, is_missing) = (it[0] < 0.08, it[1] < 0.3);
        let level = if is_missing { String::new() } else { it[2].to_string() };
        let cost = 50.0 * f64::from(is_ticked) + if is_missing { 20.0 } else { it[2] };
        format!("{},{level},{cost}", if is_ticked { "it's 5%" } else { "" })
    };
    assert!(score(&desk, table("smoker,level,cost", line)) < 1e-3);
    assert_has(&desk.run("rules model.json"), &["[smoker is \"it's 5%\"]", "[level is missing]"]);
    assert_has(&desk.notes("export model.json -o model.fis"), &["where \"level\" is missing"]);
    assert_eq!(desk.run("predict model.fis table.csv"), desk.run("predict model.json table.csv"));
}

#[test]
fn a_count_of_the_rows_is_an_input_if_the_target_follows_it_and_the_user_settles_a_doubt() {
    let desk = Desk::new();
    let worn = |row: usize, it: &[f64]| format!("{row},{},{}", it[0], row as f64 + 20.0 * it[1]);
    let sorted = |row: usize, it: &[f64]| format!("{row},{},{}", it[0], row * row);
    let unrelated = |row: usize, it: &[f64]| format!("{row},{},{}", it[0], it[0] + it[1]);
    for (text, inputs) in [
        (table("cycle,x,y", worn), json!(["cycle", "x"])),
        (table("cycle,x,y", unrelated), json!(["x"])),
        (table("id,x,y", sorted), json!(["x"])),
    ] {
        score(&desk, text);
        assert_eq!(desk.json("fit table.csv -o model.json")["inputs"], inputs);
    }
    assert_has(&refusal(&desk, table("house,x,y", sorted)), &["\"house\"", "--exclude", "--inputs"]);
}

#[test]
fn what_can_be_read_in_two_ways_is_an_error_that_names_the_option() {
    let desk = Desk::new();
    let limited = |_, it: &[f64]| if it[0] < 0.6 { "<0.6,0".to_owned() } else { format!("{0},{0}", it[0]) };
    assert_has(&refusal(&desk, table("lead,y", limited)), &["<0.6", "--missing"]);
    let versions = |row: usize, it: &[f64]| format!("{},{}", ["3.1", "3.10"][row % 2], it[0]);
    assert_has(&refusal(&desk, table("version,y", versions)), &["3.10", "--categorical"]);
    let grouped = |row: usize, _: &[f64]| format!("{};{}", ["734", "1.494"][row % 2], row * 7 % 50);
    assert_has(&refusal(&desk, table("km;y", grouped)), &["--decimal"]);
    let percents = |row: usize, it: &[f64]| format!("{row}{},{}", "%".repeat(row % 2), it[0]);
    assert_has(&refusal(&desk, table("share,y", percents)), &["% sign"]);
}

#[test]
fn times_of_day_are_hours_and_accents_are_one_however_they_are_composed() {
    let desk = Desk::new();
    let line = |row: usize, it: &[f64]| {
        let minutes = (1440.0 * it[0]) as u32;
        let place = ["caf\u{e9}", "cafe\u{301}", "bar"][row % 3];
        format!(
            "{}:{:02},{place},{}",
            minutes / 60,
            minutes % 60,
            f64::from(minutes) + f64::from(row % 3 == 2)
        )
    };
    assert!(score(&desk, table("time,place,y", line)) < 1e-3);
    let rules = desk.run("rules model.json");
    assert!(
        rules.contains("60 time") && rules.contains("place: one of bar, \"cafe\u{301}\", other;"),
        "{rules}"
    );
}

#[test]
fn a_header_of_numbers_is_no_row() {
    let desk = Desk::new();
    desk.write("table.csv", table("J/T,1,2,3", |row, it| format!("{row},{},{},{}", it[0], it[1], it[2])));
    assert_eq!(desk.json("cluster table.csv --clusters 2")["rows"], 200);
}

#[test]
fn notes_name_training_rows_far_values_and_ties() {
    let desk = Desk::new();
    desk.run("fit shop.csv -o model.json");
    assert_has(&desk.notes("evaluate model.json shop.csv"), &["rows that the model was fitted to"]);
    desk.write("other.csv", shop(150));
    assert!(!desk.notes("evaluate model.json other.csv").contains("fitted to"));
    desk.run("report model.json other.csv -o report.html");
    assert!(!desk.read("report.html").contains("flatter"));

    desk.write("series.csv", table("y", |row, it| (if row == 200 { 900.0 } else { it[0] }).to_string()));
    desk.run("fit series.csv --lags 0 -o series.json");
    assert_has(&desk.notes("forecast series.json series.csv"), &["\"y(t)\" lies far outside", "900"]);

    desk.write("line.csv", table("x,y", |_, it| format!("{},{}", it[0], it[0] + it[1])));
    assert_has(&desk.run("compare line.csv"), &["A tie over 5 folds"]);
}

#[test]
fn rows_that_sum_those_above_are_no_data_in_any_language() {
    let desk = Desk::new();
    let section =
        |name: &str| (1..=12).map(|step| format!("{name};{step},5;{}.000\n", 200 + step)).collect::<String>();
    let text = format!(
        "Ort;Last;Preis\n{}Nord total;84;2.478.000\n{}Summe;168;4.956.000\n",
        section("Nord"),
        section("Süd")
    );
    desk.write("table.csv", text);
    assert_eq!(desk.json("fit table.csv --decimal comma -o model.json")["rows"], 24);
}

#[test]
fn a_model_remembers_its_marks_of_missing_cells() {
    let desk = Desk::new();
    desk.write(
        "table.csv",
        table("x,y", |_, it| if it[1] < 0.2 { "-999,7".to_owned() } else { format!("{0},{0}", it[0]) }),
    );
    desk.run("fit table.csv --missing=-999 -o model.json");
    assert!(desk.json("evaluate model.json table.csv")["metrics"][0]["rmse"].as_f64().unwrap() < 1e-3);
}

#[test]
fn signs_are_western_and_letters_tell_their_own_encoding() {
    let desk = Desk::new();
    for (encoding, names) in [
        (encoding_rs::WINDOWS_1252, ["Temp (°C)", "Dose µg"]),
        (encoding_rs::WINDOWS_1250, ["płeć", "dochód"]),
    ] {
        let text = table(&format!("{},y", names.join(",")), |_, it| format!("{},{},{}", it[0], it[1], it[2]));
        desk.write("table.csv", encoding.encode(&text).0);
        assert_eq!(desk.json("fit table.csv --rules 1 -o model.json")["inputs"], json!(names));
    }
}

#[test]
fn numbers_that_were_handed_out_do_not_leak_and_a_calendar_orders_the_score() {
    let desk = Desk::new();
    let invoice =
        |row: usize, it: &[f64]| format!("{},{},{}", 5000 + row * 77 % 200, it[0], row * 77 % 200 < 100);
    assert!(score(&desk, table("Invoice number,x,y", invoice)) < 0.65);
    let monthly = |row: usize, it: &[f64]| {
        format!("2024-05-01,{},{},{},{}", 2000 + row / 12, row % 12 + 1, it[0], it[1])
    };
    desk.write("table.csv", table("exported,year,month,x,y", monthly));
    assert_eq!(desk.json("fit table.csv --rules 1 -o model.json")["held_out"]["scoring"], "later");
}
