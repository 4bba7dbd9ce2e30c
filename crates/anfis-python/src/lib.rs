//! The native half of `anfis_rs`. It converts values and runs jobs; all modeling is in `anfis`.

mod clusters;
mod data;
mod errors;
mod model;
mod settings;
mod threads;
mod validation;

use pyo3::prelude::*;

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::{
        clusters::Clusters, model::Model, settings::describe, validation::compare, validation::validate,
    };
}
