//! Fuzzy functions as the model file holds them.

use anfis_core::{Error, Matrix, Result};
use anfis_functions::{FittedFunctions, Form, Neighbors, Parts, Transform};
use serde::{Deserialize, Serialize};

type Rows = Vec<Vec<f64>>;

#[derive(Serialize, Deserialize)]
pub(super) struct FunctionsFile {
    form: FormFile,
    /// Each input's offset and unit.
    scaling: Vec<(f64, f64)>,
    centers: Rows,
    #[serde(rename = "neighbours")]
    neighbors: Option<NeighborsFile>,
    functions: Vec<Rows>,
}

#[derive(Serialize, Deserialize)]
struct FormFile {
    transforms: Vec<String>,
    fuzzifier: f64,
    classes: bool,
}

#[derive(Serialize, Deserialize)]
struct NeighborsFile {
    count: usize,
    rows: Rows,
    errors: Rows,
}

impl From<FittedFunctions> for FunctionsFile {
    fn from(fitted: FittedFunctions) -> Self {
        let Parts { form, scaling, centers, neighbors, functions } = fitted.into();
        let transforms = form.transforms.iter().map(|transform| transform.name().to_owned()).collect();
        Self {
            form: FormFile { transforms, fuzzifier: form.fuzzifier, classes: form.classes },
            scaling: scaling.into(),
            centers: centers.to_rows(),
            neighbors: neighbors.map(|Neighbors { count, rows, errors }| NeighborsFile {
                count,
                rows: rows.to_rows(),
                errors: errors.to_rows(),
            }),
            functions: functions.iter().map(Matrix::to_rows).collect(),
        }
    }
}

impl TryFrom<FunctionsFile> for FittedFunctions {
    type Error = Error;

    fn try_from(file: FunctionsFile) -> Result<Self> {
        let FormFile { transforms, fuzzifier, classes } = file.form;
        let transforms = transforms.iter().map(|name| Transform::from_name(name)).collect::<Result<_>>()?;
        let neighbors = |NeighborsFile { count, rows, errors }| -> Result<_> {
            Ok(Neighbors { count, rows: Matrix::from_rows(&rows)?, errors: Matrix::from_rows(&errors)? })
        };
        Self::try_from(Parts {
            form: Form { transforms, fuzzifier, classes },
            scaling: file.scaling.try_into()?,
            centers: Matrix::from_rows(&file.centers)?,
            neighbors: file.neighbors.map(neighbors).transpose()?,
            functions: file.functions.iter().map(|rows| Matrix::from_rows(rows)).collect::<Result<_>>()?,
        })
    }
}
