//! Model files: old ones open whole, and damaged ones get an error.

use std::path::{Path, PathBuf};

use anfis::{ExportSettings, Model};
use anfis_testkit::{largest_gap, uniform};
use proptest::prelude::*;
use serde_json::Value;

use crate::{message, predict};

/// These files are as version 1 wrote them, and must never be changed.
fn saved(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/models/v1").join(name).with_extension("json")
}

const KINDS: [&str; 8] =
    ["regressor", "classifier", "online", "series", "imported", "chiu", "functions", "improved-functions"];

fn text(name: &str) -> String {
    std::fs::read_to_string(saved(name)).unwrap()
}

#[test]
fn version_one_opens_whole_and_predicts_as_it_did() {
    let expected: Value = serde_json::from_str(&text("expected")).unwrap();
    for name in KINDS {
        let model = Model::load(saved(name)).unwrap();
        let [inputs, outputs] = ["inputs", "outputs"]
            .map(|part| serde_json::from_value::<Vec<Vec<f64>>>(expected[name][part].clone()).unwrap());
        assert!(largest_gap(&predict(&model, &inputs), &outputs.concat()) < 1e-12, "{name}");
        let migrated = text(name).replacen("\"version\":1", "\"version\":2", 1);
        assert!(model.to_json().unwrap() == migrated, "{name} lost something");
    }
}

#[test]
fn version_one_clusters_open_whole() {
    for (name, membership) in
        [("c-means-clusters", 0.3539927018539487), ("subtractive-clusters", 0.8271643150395386)]
    {
        let clusters = anfis::formats::clusters::from_json(&text(name)).unwrap();
        assert!((clusters.memberships(&[[1.0, 2.0]]).unwrap()[0][0] - membership).abs() < 1e-12, "{name}");
        let saved = anfis::formats::clusters::to_json(&clusters).unwrap();
        assert!(saved == text(name).replace("\"version\":1", "\"version\":2"), "{name} lost something");
    }
}

#[test]
fn newer_foreign_cut_and_inconsistent_files_are_told_apart() {
    let whole = text("regressor");
    let said = |text: &str| message(Model::from_bytes(text.as_bytes()));
    assert!(said(&whole.replacen("\"version\":1", "\"version\":3", 1)).contains("format version 3"));
    assert!(said(&whole[..whole.len() / 2]).contains("cut short"));
    assert!(said(&whole.replacen("\"horizon\":0", "\"horizon\":3", 1)).contains("inconsistent"));
    assert!(said("{\"a\":1}").contains("not an anfis-model file") && said("a,b\n1,2").contains("neither"));
}

#[test]
fn a_default_model_trains_further_from_its_fis_file() {
    let (inputs, y) = crate::waves(100, 1);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("waves.fis");
    anfis::Regressor::new().fit(&inputs, &y).unwrap().export(&path, &ExportSettings::default()).unwrap();
    let rules = Model::load(&path).unwrap().rules_to_train().unwrap();
    let trained = anfis::Regressor::new().partition(rules).epochs(2).fit(&inputs, &y).unwrap();
    assert!(anfis_testkit::rmse(&predict(&trained, &inputs), &y) < 0.1);
}

#[test]
fn a_failed_export_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    for (name, file, cause) in [
        ("chiu", "old.fis", "Chiu"),
        ("functions", "old.onnx", "fuzzy functions"),
        ("regressor", "old.txt", ".fis, .c"),
    ] {
        let path = folder.path().join(file);
        std::fs::write(&path, "old").unwrap();
        assert!(
            message(Model::load(saved(name)).unwrap().export(&path, &ExportSettings::default()))
                .contains(cause)
        );
        assert_eq!(std::fs::read_to_string(path).unwrap(), "old");
    }
}

fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .take(3)
            .for_each(|(index, item)| pointers(item, format!("{at}/{index}"), all)),
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| pointers(field, format!("{at}/{name}"), all))
        }
        _ => {}
    }
    all.push(at);
}

proptest! {
    #![proptest_config(anfis_testkit::seeded_cases(4000))]

    #[test]
    fn a_damaged_file_is_refused_or_still_works(
        kind in 0..KINDS.len(),
        place: prop::sample::Index,
        change in 0..9_usize,
    ) {
        let mut file: Value = serde_json::from_str(&text(KINDS[kind])).unwrap();
        let mut all = Vec::new();
        let values = serde_json::json!([0, -1, 1e308, u64::MAX, 1e-320, 7, [], null, -1e308]);
        pointers(&file, String::new(), &mut all);
        let field = file.pointer_mut(place.get::<String>(&all)).unwrap();
        match field {
            Value::Array(items) if change < 4 => drop(items.pop()),
            Value::Array(items) if change < 7 => items.extend(items.clone()),
            _ => *field = values[change].clone(),
        }
        if let Ok(model) = Model::from_json(&file.to_string()) {
            let rows = uniform(3, model.schema().width(), 0);
            let printed = model.to_string();
            let is_finite = predict(&model, &rows).iter().all(|value| value.is_finite());
            prop_assert!(is_finite, "{}: {printed}", place.get(&all));
            prop_assert!(model.explain(&rows[0]).is_ok());
        }
    }
}

#[test]
fn version_one_gives_the_intervals_that_it_gave() {
    let model = Model::load(saved("regressor")).unwrap();
    let file: Value = serde_json::from_str(&text("regressor")).unwrap();
    let sizes: Vec<f64> = serde_json::from_value(file["record"]["residuals"][0].clone()).unwrap();
    let rows = uniform(5, model.schema().width(), 1);
    let margins = model.margins(&rows, &model.predict(&rows).unwrap(), 0.5).unwrap();
    assert!(margins.column(0).all(|margin| margin == sizes[(sizes.len() + 1).div_ceil(2) - 1]));
}
