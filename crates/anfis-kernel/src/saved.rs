//! A distance as files hold it.

use anfis_core::{Error, Result, error};
use serde::{Deserialize, Serialize};

use crate::Distance;
use crate::term::{Form, Term};

/// The saved form of a [`Distance`].
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedDistance {
    terms: Vec<SavedTerm>,
    columns: usize,
}

#[derive(Debug, Serialize, Deserialize)]
struct SavedTerm {
    weight: f64,
    form: SavedForm,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedForm {
    Linear,
    Gaussian {
        width: f64,
    },
    Cauchy {
        width: f64,
    },
    Polynomial {
        degree: u32,
        offset: f64,
    },
    /// Each column's mean and deviation.
    Fisher {
        standard: Vec<(f64, f64)>,
    },
}

impl TryFrom<&Distance> for SavedDistance {
    type Error = Error;

    fn try_from(distance: &Distance) -> Result<Self> {
        let mut terms = Vec::new();
        for term in &distance.terms {
            let form = match term.form.clone() {
                Form::Linear => SavedForm::Linear,
                Form::Gaussian { width } => SavedForm::Gaussian { width },
                Form::Cauchy { width } => SavedForm::Cauchy { width },
                Form::Polynomial { degree, offset } => SavedForm::Polynomial { degree, offset },
                Form::Fisher { standard } => SavedForm::Fisher { standard: standard.into() },
                Form::Custom { .. } => return Err(error!(Unsupported, "a custom kernel cannot be saved")),
            };
            terms.push(SavedTerm { weight: term.weight, form });
        }
        Ok(Self { terms, columns: distance.columns() })
    }
}

impl TryFrom<SavedDistance> for Distance {
    type Error = Error;

    fn try_from(saved: SavedDistance) -> Result<Self> {
        let mut terms = Vec::new();
        for term in saved.terms {
            let form = match term.form {
                SavedForm::Linear => Form::Linear,
                SavedForm::Gaussian { width } => Form::Gaussian { width },
                SavedForm::Cauchy { width } => Form::Cauchy { width },
                SavedForm::Polynomial { degree, offset } => Form::Polynomial { degree, offset },
                SavedForm::Fisher { standard } => Form::Fisher { standard: standard.try_into()? },
            };
            terms.push(Term { weight: term.weight, form });
        }
        Self::new(terms, saved.columns)
    }
}
