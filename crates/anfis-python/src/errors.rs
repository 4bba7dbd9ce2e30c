//! The library's errors and notes, in Python's terms.

use anfis::{Error, Note, Options};
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;

/// A setting's name as a parameter. The settings of reading files have none.
fn parameter(name: &str) -> Option<String> {
    let name = match name {
        "prefix" => "name",
        "float" => "single_precision",
        "increasing" | "decreasing" => "monotonic_cst",
        "group" => "groups",
        _ => Options::setting(name)?.python_name,
    };
    Some(format!("`{name}`"))
}

/// The exception that Python's users expect.
pub fn exception(error: Error) -> PyErr {
    match error {
        Error::Io { ref cause, .. } => std::io::Error::new(cause.kind(), error.to_string()).into(),
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        Error::Ambiguous(_) | Error::Cell(_) if error.fault().is_some_and(|it| it.column().is_some()) => {
            PyValueError::new_err(format!(
                "{}; convert the column yourself, or give it the dtype category",
                error.spelled(&parameter)
            ))
        }
        error => PyValueError::new_err(error.spelled(&parameter)),
    }
}

/// The text of a warning for each note.
pub fn warnings(notes: &[Note]) -> Vec<String> {
    let text = |note: &Note| match note {
        Note::MergedLabels { .. } | Note::MissingMarks { .. } => {
            note.spelled(&parameter) + " A column of dtype category is taken as written."
        }
        _ => note.spelled(&parameter),
    };
    notes.iter().map(text).collect()
}

/// The same for each parameter that a fit passed over.
pub fn unused(options: &Options) -> Vec<String> {
    let names = options.unused().into_iter().filter_map(parameter);
    names.map(|name| format!("{name} does not apply to this fit, and was ignored.")).collect()
}
