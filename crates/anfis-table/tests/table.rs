//! Worked cases of encoding.

use anfis_table::{Cells, Lags, Schema, Selection, Table, find_name};

fn select(inputs: &[&str]) -> Selection {
    Selection {
        targets: vec!["y".into()],
        inputs: inputs.iter().map(|&name| name.into()).collect(),
        ..Selection::default()
    }
}

fn table(columns: Vec<(&str, Cells)>) -> Table {
    columns.into_iter().try_fold(Table::new(), |table, (name, cells)| table.with(name, cells)).unwrap()
}

#[test]
fn missing_and_unseen_cells_take_the_training_median_and_shares() {
    let training = table(vec![
        ("size", vec![1.0, 9.0, f64::NAN, 2.0].into()),
        ("sex", Cells::text(["M", "F", "M", "I"])),
        ("smokes", Cells::text(["yes", "no", "no", "no"])),
        ("y", vec![0.0; 4].into()),
    ]);
    let schema = Schema::learn(&training, &select(&["size", "sex", "smokes"])).unwrap();
    let new = table(vec![
        ("Smokes", Cells::Text([None, Some("YES")].into_iter().collect())),
        ("SEX", Cells::text(["other", "f"])),
        ("size", vec![f64::NAN, 5.0].into()),
    ]);
    assert_eq!(
        schema.encode(&new).unwrap().to_rows(),
        [[2.0, 0.25, 0.25, 0.5, 0.25], [5.0, 1.0, 0.0, 0.0, 1.0]]
    );
}

#[test]
fn a_series_reads_only_the_past_and_carries_gaps_forward() {
    let series = table(vec![
        ("y", vec![10.0, 11.0, 12.0, f64::NAN, 14.0, 15.0, 16.0].into()),
        ("rain", vec![0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0].into()),
    ]);
    let selection = Selection { series: Some(Lags { lags: vec![0, 2], horizon: 2 }), ..select(&["rain"]) };
    let schema = Schema::learn(&series, &selection).unwrap();
    assert_eq!(
        schema.sources().iter().map(|it| it.label()).collect::<Vec<_>>(),
        ["y(t-2)", "y(t)", "rain(t)"]
    );
    assert_eq!(
        schema.encode(&series).unwrap().to_rows(),
        [[10.0, 12.0, 2.0], [11.0, 12.0, 3.0], [12.0, 14.0, 4.0]]
    );
    assert_eq!(schema.encode(&series.select(&[0, 1])).unwrap().rows(), 0);
}

#[test]
fn numeric_classes_sort_by_value() {
    let training = table(vec![("x", vec![0.0; 3].into()), ("y", Cells::text(["10", "9", "-1"]))]);
    let schema = Schema::learn(&training, &Selection { classes: true, ..select(&["x"]) }).unwrap();
    assert_eq!(schema.target().outputs(), ["-1", "9", "10"]);
}

#[test]
fn names_match_loosely_only_when_that_is_unambiguous() {
    let names = ["Fixed Acidity", "pH", "PH"].map(String::from);
    assert_eq!(find_name(&names, "fixed_acidity").unwrap(), 0);
    assert_eq!(find_name(&names, "PH").unwrap(), 2);
    assert_eq!(
        find_name(&names, "ph").unwrap_err().to_string(),
        r#"there is no column "ph"; the columns are "Fixed Acidity", "pH", "PH""#
    );
}

#[test]
fn too_many_categories_are_refused_by_name() {
    let wide =
        table(vec![("id", Cells::text((0..1001).map(|at| format!("r{at}")))), ("y", vec![0.0; 1001].into())]);
    assert_eq!(
        Schema::learn(&wide, &select(&["id"])).unwrap_err().to_string(),
        r#"column "id" has 1001 categories, and the limit is 1000; leave it out"#
    );
}
