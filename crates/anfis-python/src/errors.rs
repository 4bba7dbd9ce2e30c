//! The library's errors and notes, in Python's terms.

use anfis::{Error, Note, Options};
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;

const AS_WRITTEN: &str = "a column of dtype category is taken as written";

/// A setting's name as a parameter. The settings of reading files have none.
fn parameter(name: &str) -> Option<String> {
    let name = match name {
        "prefix" => "name",
        "float" => "single_precision",
        _ => Options::setting(name)?.python_name,
    };
    Some(format!("`{name}`"))
}

/// The exception that Python's users expect.
pub fn exception(error: Error) -> PyErr {
    match error {
        Error::Io { ref cause, .. } => std::io::Error::new(cause.kind(), error.to_string()).into(),
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        Error::Ambiguous(_) | Error::Column(_) if error.fault().is_some_and(|it| it.column().is_some()) => {
            PyValueError::new_err(format!("{}; {AS_WRITTEN}", error.spelled(&parameter)))
        }
        error => PyValueError::new_err(error.spelled(&parameter)),
    }
}

/// The text of a warning for each note on a frame, and for each parameter that a fit passed over.
pub fn warnings(notes: &[Note], options: &Options) -> Vec<String> {
    let of_note = |note: &Note| format!("{} Note that {AS_WRITTEN}.", note.spelled(&parameter));
    let of_unused = |name: String| format!("{name} does not apply to the chosen method, and was ignored.");
    let unused = options.unused().into_iter().filter_map(parameter);
    notes.iter().map(of_note).chain(unused.map(of_unused)).collect()
}
