//! Errors that a program can match on, and calls that could otherwise panic.

use std::error::Error as _;

use anfis::{AsSamples, Dataset, Error, Model, Options, Regressor, Subtractive, Trainer};

use crate::waves;

#[test]
fn an_index_past_the_end_is_an_error_or_nothing() {
    let (inputs, y) = waves(40, 1);
    let data = Dataset::regression(&inputs, &y).unwrap();
    let model = Regressor::new().trainer(Trainer::least_squares()).fit_dataset(&data).unwrap();
    assert!(model.rule_text(99).is_none() && model.rules().unwrap().rule_text(99).is_none());
    assert!(model.rule_details(99).is_empty());
    assert!(matches!(data.select(&[40]), Err(Error::Index { what: "row", index: 40, count: 40 })));
    assert!(matches!(data.examples().select(&[3, 77]), Err(Error::Index { index: 77, .. })));
    let samples = inputs.as_samples().unwrap();
    assert!(matches!(samples.select_rows(&[40]), Err(Error::Index { what: "row", .. })));
    assert!(matches!(samples.select_columns(&[3]), Err(Error::Index { what: "column", .. })));
    assert!(matches!(samples.beside(&samples.select_rows(&[0]).unwrap()), Err(Error::Count { .. })));
}

#[test]
fn a_file_that_is_absent_differs_from_one_that_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.json");
    let absent = Model::load(&path).unwrap_err();
    let cause = absent.source().and_then(|cause| cause.downcast_ref::<std::io::Error>()).unwrap();
    assert_eq!(cause.kind(), std::io::ErrorKind::NotFound);

    std::fs::write(&path, "{\"format\":\"anfis-model\",").unwrap();
    let Err(Error::Malformed(fault)) = Model::load(&path) else { panic!("this is no model") };
    assert_eq!(fault.file(), path.to_str());
}

#[test]
fn an_interface_spells_the_settings_its_own_way() {
    let (inputs, _) = waves(40, 2);
    let error = Subtractive::new().radius(-1.0).fit(&inputs).unwrap_err();
    assert!(matches!(error, Error::Setting { name: "radius", .. }));
    let as_flag = |name: &str| Options::setting(name).map(|setting| format!("--{}", setting.name));
    assert_eq!(error.spelled(&as_flag), "--radius must be finite and above 0, but is -1.0");
    assert_eq!(error.to_string(), "`radius` must be finite and above 0, but is -1.0");
}
