//! What every model that a reader accepts must be able to do.

use anfis::Model;
use anfis::formats::fis;

/// Panics unless the model prints, predicts finite numbers, and reads back from what it writes.
pub fn exercise(model: &Model) {
    let row = vec![0.5; model.schema().width()];
    let mut outputs = vec![0.0; model.schema().target().outputs().len()];
    model.predict_row(&row, &mut outputs).unwrap();
    outputs.extend(model.predict(std::slice::from_ref(&row)).unwrap().values());
    assert!(outputs.iter().all(|value| value.is_finite()), "{outputs:?}\n{model}");
    model.explain(&row).unwrap();
    assert_eq!(Model::from_json(&model.to_json().unwrap()).unwrap().to_string(), model.to_string());
    if let Ok(text) = model.to_text() {
        Model::from_text(&text).iter().for_each(|read| assert_eq!(read.rule_count(), model.rule_count()));
    }
    if let Some(written) = model.rules().and_then(|base| fis::write(base, "fuzz").ok()) {
        fis::read(&written.text).unwrap();
    }
}
