//! The native half of `anfis_rs`. It converts values and runs jobs; all modeling is in `anfis`.

mod clusters;
mod data;
mod model;
mod threads;

use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::{clusters::Clusters, model::Model};
}

/// The library's error as the exception that Python's users expect.
fn exception(error: anfis::Error) -> PyErr {
    match error {
        anfis::Error::Io { ref cause, .. } => std::io::Error::new(cause.kind(), error.to_string()).into(),
        anfis::Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        error => PyValueError::new_err(error.to_string()),
    }
}
