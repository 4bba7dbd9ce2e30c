//! Python's parameters as the library's settings, through its table of them.

use std::collections::HashMap;

use anfis::{Direction, Model, Options};
use pyo3::prelude::*;

/// Parameters as text, under their names in Python.
pub type Parameters = HashMap<String, String>;

pub fn options(parameters: Parameters) -> Options {
    let renamed = |(name, value): (String, String)| {
        let setting = Options::SETTINGS.iter().find(|setting| setting.python_name == name);
        (setting.map_or(name, |setting| setting.name.to_owned()), value)
    };
    parameters.into_iter().map(renamed).collect::<Options>().lenient()
}

/// The classes' weights, and whether the prediction rises or falls with some inputs.
pub type Named = (Vec<(String, f64)>, Vec<(String, bool)>);

pub fn with_named(parameters: Parameters, (class_weights, rising): Named, start: Option<&Model>) -> Options {
    let direction = |(name, rises)| (name, if rises { Direction::Increasing } else { Direction::Decreasing });
    let options = options(parameters);
    let options = start.map_or(options.clone(), |model| options.inheriting(model.schema()));
    options.with_class_weights(class_weights).with_directions(rising.into_iter().map(direction).collect())
}

/// Each parameter's help, and what happens without it.
#[pyfunction]
pub fn describe() -> HashMap<&'static str, (&'static str, Option<&'static str>)> {
    Options::SETTINGS.iter().map(|setting| (setting.python_name, (setting.help, setting.default))).collect()
}
