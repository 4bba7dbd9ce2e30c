//! Cross-validation of settings, with the outcome as JSON and as rows of text.

use anfis::Folding;
use pyo3::prelude::*;

use crate::data::{Examples, Findings};
use crate::errors::{unused, warnings};
use crate::model::Model;
use crate::settings::{self, Named, Parameters};
use crate::threads;

/// `folding` holds the folds, the repeats, and whether the rows are in time order.
#[pyfunction]
pub fn validate(
    py: Python,
    examples: Examples,
    parameters: Parameters,
    named: Named,
    start: Option<&Model>,
    folding: (usize, usize, bool),
    n_jobs: Option<isize>,
) -> PyResult<Findings> {
    let examples = examples.borrowed()?;
    threads::run_interruptibly(py, n_jobs, |observer| {
        let mut notes = Vec::new();
        let data = examples.dataset_to_continue(start.map(|it| it.0.schema()), &mut notes)?;
        let options = settings::with_named(parameters, named, start.map(|it| &it.0));
        let estimator = options.estimator(&data, start.map(|it| it.0.rules_to_train()).transpose()?)?;
        let (folds, repeats, in_time_order) = folding;
        let folding = Folding::new(folds).repeats(repeats).in_time_order(in_time_order);
        let found = estimator.validate(&data, folding, observer)?;
        notes.extend_from_slice(&found.notes);
        Ok((
            found.to_json().to_string(),
            found.table(),
            found.key(),
            [warnings(&notes), unused(&options)].concat(),
        ))
    })
}

#[pyfunction]
pub fn compare(
    py: Python,
    examples: Examples,
    parameters: Parameters,
    named: Named,
    folds: usize,
    n_jobs: Option<isize>,
) -> PyResult<Findings> {
    let examples = examples.borrowed()?;
    threads::run_interruptibly(py, n_jobs, |observer| {
        let mut notes = Vec::new();
        let data = examples.dataset(None, &mut notes)?;
        let found = settings::with_named(parameters, named, None).compare(&data, folds, observer)?;
        Ok((found.to_json().to_string(), found.table(), found.verdict(), warnings(&notes)))
    })
}
