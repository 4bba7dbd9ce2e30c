//! What a model prints is a model, and people can write one.

use anfis::{Cells, ColumnSummary, Dataset, ExportSettings, Lags, Model, Options, Selection, Silent, Table};
use anfis_testkit::{largest_gap, random_rule_base, seeded_cases, uniform, wavy};
use proptest::prelude::*;

use crate::{grades, message, predict};

const NAMES: [&str; 5] = ["time to \"fail\" # \\", "2", "is or\nthen", "größe (cm)", "score of y"];

/// Awkward names, a number far from zero, one that is often missing, and two columns of categories. Later
/// rows also have a new category.
fn table(rows: usize, seed: u64) -> Table {
    let noise = uniform(rows, 4, seed);
    let kind = |row: usize| {
        ["a or b", "other", "3", "not", "new"][(noise[row][2] * if seed == 0 { 4.0 } else { 5.0 }) as usize]
    };
    let y: Vec<f64> = (0..rows)
        .map(|row| wavy(&noise[row]) + f64::from(row % 9 == 0) + f64::from(row % 2 == 0) * noise[row][0])
        .collect();
    let numbers = |value: &dyn Fn(usize) -> f64| Cells::Numbers((0..rows).map(value).collect());
    Table::from_columns([
        (NAMES[0], numbers(&|row| 1.7e9 + 1000.0 * noise[row][0])),
        (NAMES[1], numbers(&|row| if row % 9 == 0 { f64::NAN } else { 1e-7 * noise[row][1] })),
        (NAMES[2], Cells::Text((0..rows).map(|row| (row % 20 != 1).then(|| kind(row))).collect())),
        (
            NAMES[3],
            Cells::Text((0..rows).map(|row| (row != 5).then_some(["more", "less"][row % 2])).collect()),
        ),
        ("grade", Cells::text(grades(&y))),
        ("passes", Cells::text(y.iter().map(|&y| u8::from(y > 3.0).to_string()))),
        ("cost", numbers(&|row| 1e6 + noise[row][3] * y[row])),
        (NAMES[4], Cells::Numbers(y)),
    ])
    .unwrap()
}

fn assert_reads_back(model: &Model, rows: &Table) {
    let text = model.to_text().unwrap();
    let read = Model::from_bytes(text.as_bytes()).unwrap_or_else(|cause| panic!("{cause}\n{text}"));
    let [own, other] = [model, &read].map(|model| model.predict_table(rows).unwrap());
    for (output, summary) in ColumnSummary::of(&own).iter().enumerate() {
        let tolerance = if model.rules().unwrap().is_plain() { 1e-9 } else { 0.01 * summary.deviation };
        let gap =
            largest_gap(&own.column(output).collect::<Vec<_>>(), &other.column(output).collect::<Vec<_>>());
        assert!(gap <= tolerance, "{gap} for {tolerance}\n{text}");
    }
    assert_eq!((read.style(), read.rule_count()), (model.style(), model.rule_count()));
    Model::from_text(&read.to_string()).unwrap();
}

#[test]
fn every_kind_of_rule_model_reads_back() {
    let (training, later) = (table(300, 0), table(500, 1));
    for (targets, settings) in [
        (&[NAMES[4]][..], "style=plain bounds=2,"),
        (&[NAMES[4], "cost"], "style=plain"),
        (&["grade"], "style=plain"),
        (&["passes"], "style=plain"),
        (&[NAMES[4], "cost"], "style=precise"),
        (&[NAMES[4]], "rules=1"),
        (&["grade"], "style=precise rules=3"),
        (&["passes"], "style=precise rules=3"),
        (&[NAMES[4]], "partition=fcm rules=6 trainer=least-squares"),
        (&[NAMES[4]], "partition=subtractive radius=1.5 mf_type=triangle order=0 trainer=least-squares"),
        (&[NAMES[4]], "mfs=2,2,1,2 mf_type=bell trainer=hybrid epochs=2"),
        (&["grade"], "model=chiu radius=1"),
        (&["passes"], "model=chiu radius=1 two_sided=true"),
    ] {
        let selection = Selection {
            targets: targets.iter().map(|&name| name.to_owned()).collect(),
            inputs: NAMES[..4].iter().map(|&name| name.to_owned()).collect(),
            classes: ["grade", "passes"].contains(&targets[0]),
            series: None,
        };
        let options: Options = settings.split(' ').filter_map(|pair| pair.split_once('=')).collect();
        let model = options
            .fit(&Dataset::from_table(&training, &selection).unwrap(), None, None, &Silent)
            .expect(settings);
        assert_reads_back(&model, &later);
    }
}

#[test]
fn a_series_and_every_old_file_read_back() {
    let series = Table::new().with("sales", anfis::synthetic::mackey_glass(300)).unwrap();
    let selection = Selection {
        targets: vec!["sales".into()],
        series: Some(Lags { lags: vec![0, 6], horizon: 2 }),
        ..Selection::default()
    };
    let model = anfis::Regressor::new()
        .style(anfis::Style::Plain)
        .fit_dataset(&Dataset::from_table(&series, &selection).unwrap())
        .unwrap();
    assert_eq!(
        Model::from_text(&model.to_string()).unwrap().forecast(&series, 5).unwrap(),
        model.forecast(&series, 5).unwrap()
    );

    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/models/v1")).unwrap();
    let models: Vec<Model> = files
        .filter_map(|file| Model::load(file.unwrap().path()).ok())
        .filter(|it| it.rules().is_some())
        .collect();
    assert!(models.len() > 3);
    models.iter().for_each(|model| {
        assert_eq!(Model::from_text(&model.to_string()).unwrap().rule_count(), model.rule_count())
    });
}

#[test]
fn plain_rules_stay_plain_through_a_fis_file() {
    let (inputs, y) = crate::waves(300, 1);
    let model = anfis::Regressor::new().style(anfis::Style::Plain).fit(&inputs, &y).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.fis");
    model.export(&path, &ExportSettings::default()).unwrap();
    let read = Model::load(path).unwrap();
    assert_eq!((read.style(), predict(&read, &inputs)), (model.style(), predict(&model, &inputs)));
}

const SHOP: &str = "# A shop\n\
                    age: young 20, middle aged 45, old 70; may be missing; a blank counts as 45\n\
                    region: one of north, south, far east\n\
                    spend starts at 50\n\
                    if age is middle aged or more and region is north or far east then spend +20\n\
                    if age is missing then spend -8\n\
                    if region is not north then spend +1\n";

#[test]
fn hand_written_rules_give_what_a_person_works_out() {
    let rows = Table::from_columns([
        ("age", Cells::Numbers(vec![30.0, 90.0, f64::NAN, 90.0])),
        ("region", Cells::text(["north", "Far East", "south", "moon"])),
    ]);
    let sloppy = format!(
        "\u{feff}{}",
        SHOP.replace("if age is missing then spend -8", "2. IF Age IS missing,\n  THEN spend − 8 # note")
            .replace('\n', "\r\n")
    );
    for text in [SHOP, &sloppy] {
        assert_eq!(
            Model::from_bytes(text.as_bytes())
                .unwrap()
                .predict_table(rows.as_ref().unwrap())
                .unwrap()
                .values(),
            [58.0, 71.0, 43.0, 51.0]
        );
    }
    let mean = "x: cold = triangle(-10, 0, 10), hot = trimf(0, 10, 20)\nif x is cold then y = 1\n\
        if x is hot then y = 2 + 3 * x with weight 0.5";
    assert!((predict(&Model::from_text(mean).unwrap(), &[4.0])[0] - (0.6 + 0.2 * 14.0) / 0.8).abs() < 1e-12);
    let odds = "predict ill: one of no, yes\nx: low 0, high 2\nlog odds of yes starts at -1\n\
        if x is high then yes +3";
    assert!(
        (predict(&Model::from_text(odds).unwrap(), &[1.0])[1] - 1.0 / (1.0 + (-0.5_f64).exp())).abs() < 1e-12
    );
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (old, new, line, cause) in [
        ("old 70", "old 40", 2, "rising peaks"),
        ("old 70", "old 70,5", 2, "expected a name"),
        ("one of north", "north", 3, "\"one of\""),
        ("is middle aged or", "is ancient or", 5, "\"ancient\" is no word of \"age\"; there are \"young\""),
        ("middle aged or more", "young or old", 5, "neighbors"),
        ("far east then", "west then", 5, "no category"),
        ("and region is north or far east", "and age is old", 5, "twice"),
        ("spend +20", "spend 20", 5, "points such as +3"),
        ("if age is missing", "if height is missing", 6, "\"height\" is no input"),
        ("spend -8", "spent -8", 6, "\"spent\" is no target"),
        ("spend -8", "spend = 8", 6, "conclude alike"),
        ("spend -8", "spend -8,5", 6, "the end of the line"),
        ("not north", "not north or south", 7, "neither"),
        ("not north", "\"north", 7, "quote"),
    ] {
        let refusal = Model::from_text(&SHOP.replace(old, new)).expect_err(new);
        assert!(
            refusal.to_string().contains(cause) && refusal.fault().unwrap().line() == Some(line),
            "{refusal}"
        );
    }
    assert!(message(Model::from_text("x: low 0, high 1")).contains("no rule"));
}

proptest! {
    #![proptest_config(seeded_cases(64))]

    #[test]
    fn any_sugeno_system_reads_back(seed in 0..10_000_u64) {
        let rows = uniform(200, 3, seed);
        let column = |at: usize| (format!("x{}", at + 1), Cells::Numbers(rows.column(at).collect()));
        let table = Table::from_columns((0..3).map(column));
        assert_reads_back(&Model::from_rules(random_rule_base(seed)).unwrap(), &table.unwrap());
    }

    #[test]
    fn damaged_text_is_refused_or_works(edits in prop::collection::vec((0..60_usize, 0..60_usize), 200)) {
        for pair in edits.chunks(2) {
            let mut words: Vec<&str> = SHOP.split(' ').collect();
            let count = words.len();
            words[pair[0].0 % count] = words[pair[0].1 % count];
            words.remove(pair[1].0 % count);
            if let Ok(model) = Model::from_text(&words.join(" ")) {
                let row = vec![0.5; model.schema().width()];
                prop_assert!(model.receipt(&row, &[0]).is_ok(), "{model}");
                prop_assert!(Model::from_text(&model.to_string()).is_ok(), "{model}");
            }
        }
    }
}
