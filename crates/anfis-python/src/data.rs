//! NumPy arrays and the columns of a frame, as the library's data.

use anfis::table::{Gaps, Labels};
use anfis::typing::{FrameColumn, TypedFrame, Typing};
use anfis::{Cells, Dataset, Matrix, Note, Observations, Samples, Schema, Selection, Table, Target};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::exception;

/// A C-contiguous array of doubles, borrowed and not yet checked.
#[derive(Clone, Copy)]
pub struct Grid<'a>(&'a [f64], usize);

impl<'a> Grid<'a> {
    pub fn of(array: &'a PyReadonlyArray2<f64>) -> PyResult<Self> {
        if !array.is_c_contiguous() {
            return Err(PyValueError::new_err("the array must be C-contiguous"));
        }
        Ok(Self(array.as_slice()?, array.shape()[1]))
    }

    pub fn samples(self) -> anfis::Result<Samples<'a>> {
        Samples::new(self.0, self.1)
    }

    pub fn observations(self) -> anfis::Result<Observations<'a>> {
        Observations::new(self.0, self.1)
    }
}

pub fn to_array(py: Python, matrix: Matrix) -> PyResult<Bound<PyArray2<f64>>> {
    let shape = [matrix.rows(), matrix.columns()];
    PyArray1::from_vec(py, matrix.into_values()).reshape(shape)
}

/// Each column as an array of numbers, or a list of text.
pub fn to_columns<'py>(py: Python<'py>, table: &Table) -> PyResult<Bound<'py, PyDict>> {
    let columns = PyDict::new(py);
    for name in table.names() {
        match table.column(name).map_err(exception)? {
            Cells::Numbers(values) => columns.set_item(name, PyArray1::from_slice(py, values))?,
            Cells::Text(labels) => columns.set_item(name, labels.iter().collect::<Vec<_>>())?,
        }
    }
    Ok(columns)
}

#[derive(FromPyObject)]
pub enum Column<'py> {
    Numbers(PyReadonlyArray1<'py, f64>),
    /// Each cell's place among the levels, with -1 for a missing one, and whether they are declared
    /// categories.
    Text(PyReadonlyArray1<'py, isize>, Vec<String>, bool),
    /// Numbers of an integer type.
    Integers {
        integers: PyReadonlyArray1<'py, f64>,
    },
    /// Dates, as numbers that grow with time.
    Moments {
        moments: PyReadonlyArray1<'py, f64>,
    },
}

impl Column<'_> {
    fn copied(&self) -> FrameColumn {
        match self {
            Self::Numbers(values) => FrameColumn::Numbers(values.as_array().to_vec()),
            Self::Integers { integers } => FrameColumn::Integers(integers.as_array().to_vec()),
            Self::Moments { moments } => FrameColumn::Moments(moments.as_array().to_vec()),
            Self::Text(codes, levels, declared) => {
                let cells = codes.as_array().into_iter().map(|&code| levels.get(usize::try_from(code).ok()?));
                if *declared {
                    FrameColumn::Categories(cells.collect())
                } else {
                    FrameColumn::Text(cells.collect())
                }
            }
        }
    }
}

/// JSON, the rows of a table with its header first, what to say beneath it, and any warnings.
pub type Findings = (String, Vec<Vec<String>>, String, Vec<String>);

#[derive(FromPyObject)]
pub enum Inputs<'py> {
    Array(PyReadonlyArray2<'py, f64>),
    Columns(Vec<(String, Column<'py>)>),
}

/// [`Inputs`] in a form that other threads can use.
pub enum Rows<'a> {
    Array(Grid<'a>),
    Frame(Vec<(String, FrameColumn)>),
}

impl Inputs<'_> {
    pub fn rows(&self) -> PyResult<Rows<'_>> {
        match self {
            Self::Array(array) => Grid::of(array).map(Rows::Array),
            Self::Columns(columns) => Ok(Rows::Frame(
                columns.iter().map(|(name, column)| (name.clone(), column.copied())).collect(),
            )),
        }
    }
}

impl<'a> Rows<'a> {
    pub fn encoded(self, schema: &Schema, notes: &mut Vec<Note>) -> anfis::Result<Samples<'a>> {
        match self {
            Self::Array(grid) => grid.samples(),
            Self::Frame(columns) => {
                let table = Typing::default().table_for(schema, columns)?;
                notes.extend(Gaps::of(&table, schema).notes(schema));
                schema.encode(&table)
            }
        }
    }

    fn into_columns(self, schema: &Schema) -> anfis::Result<Vec<(String, FrameColumn)>> {
        match self {
            Self::Frame(columns) => Ok(columns),
            Self::Array(grid) => {
                let samples = grid.samples()?;
                let column = |(name, place): (&str, usize)| {
                    (name.to_owned(), FrameColumn::Numbers(samples.column(place).collect()))
                };
                Ok(schema.columns().into_iter().zip(0..).map(column).collect())
            }
        }
    }
}

/// What `anfis_rs._data.Examples` holds. A class is given as its place among the labels.
#[derive(FromPyObject)]
pub struct Examples<'py> {
    inputs: Inputs<'py>,
    targets: PyReadonlyArray2<'py, f64>,
    names: Vec<String>,
    labels: Option<Vec<String>>,
    weights: Option<PyReadonlyArray1<'py, f64>>,
    groups: Option<PyReadonlyArray1<'py, usize>>,
}

/// [`Examples`] in a form that other threads can use.
pub struct Borrowed<'a> {
    rows: Rows<'a>,
    targets: Grid<'a>,
    target: Target,
    weights: Option<&'a [f64]>,
    groups: Option<&'a [usize]>,
}

impl Examples<'_> {
    pub fn borrowed(&self) -> PyResult<Borrowed<'_>> {
        let target = match self.labels.clone() {
            Some(labels) => Target::Classes { column: self.names.concat(), labels },
            None => Target::Numbers(self.names.clone()),
        };
        let weights = self.weights.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        let groups = self.groups.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        Ok(Borrowed { rows: self.inputs.rows()?, targets: Grid::of(&self.targets)?, target, weights, groups })
    }
}

impl<'a> Borrowed<'a> {
    /// The rows as a table for a model. Its labels are matched with the model's classes as a file's are.
    pub fn table(self, schema: &Schema) -> anfis::Result<Table> {
        let targets = self.targets.samples()?;
        let table = Typing::default().table_for(schema, self.rows.into_columns(schema)?)?;
        let (Some(labels), Target::Classes { column, labels: known }) =
            (self.target.classes(), schema.target())
        else {
            return with_targets(table, &targets, schema.target());
        };
        let cells: Labels = targets.column(0).map(|class| labels.get(class as usize)).collect();
        table.with(column, Cells::Text(Typing::default().labels_among(known, &cells)))
    }

    /// Rows to train a model further: under its own columns if they are a frame that has those.
    pub fn dataset_to_continue(
        self,
        start: Option<&Schema>,
        notes: &mut Vec<Note>,
    ) -> anfis::Result<Dataset<'a>> {
        let (Some(start), Rows::Frame(columns)) = (start, &self.rows) else {
            return self.dataset(None, notes);
        };
        let names: Vec<String> = columns.iter().map(|(name, _)| name.clone()).collect();
        let own = start.clone().with_indicators_from(&names);
        if own.horizon() > 0 || !own.columns().iter().all(|&column| names.iter().any(|name| name == column)) {
            return self.dataset(None, notes);
        }
        let own = own.with_target(self.target.clone())?;
        self.dataset(Some(&own), notes)
    }

    /// A frame is typed and encoded as `known` says, if that is given.
    pub fn dataset(self, known: Option<&Schema>, notes: &mut Vec<Note>) -> anfis::Result<Dataset<'a>> {
        let targets = self.targets.samples()?;
        let target = known.map_or(self.target, |schema| schema.target().clone());
        let data = match (self.rows, known) {
            (Rows::Array(grid), None) => of_arrays(grid.samples()?, targets, &target)?,
            (rows, Some(schema)) => {
                let table = Typing::default().table_for(schema, rows.into_columns(schema)?)?;
                Dataset::with_schema(&with_targets(table, &targets, &target)?, schema.clone())?
            }
            (Rows::Frame(columns), None) => {
                let cells = with_targets(Table::new(), &targets, &target)?;
                let cells: Vec<Cells> = cells
                    .names()
                    .iter()
                    .map(|name| cells.column(name).cloned())
                    .collect::<anfis::Result<_>>()?;
                let TypedFrame { table, moments, groups, .. } =
                    Typing::default().table(columns, &cells, notes)?;
                let selection = Selection {
                    targets: target.columns().to_vec(),
                    inputs: table.names().to_vec(),
                    classes: target.classes().is_some(),
                    series: None,
                };
                let table = with_targets(table, &targets, &target)?;
                let schema = Schema::learn_weighted(&table, &selection, self.weights)?.with_target(target)?;
                notes.extend(Gaps::of(&table, &schema).notes(&schema));
                let data = Dataset::with_schema(&table, schema)?;
                match (groups, moments) {
                    (Some(groups), _) => data.grouped(&groups)?,
                    (None, Some(moments)) => data.dated(&moments)?,
                    (None, None) => data,
                }
            }
        };
        let data = match self.groups {
            Some(groups) => data.grouped(groups)?,
            None => data,
        };
        match self.weights {
            Some(weights) => data.weighted(weights),
            None => Ok(data),
        }
    }
}

fn of_arrays<'a>(inputs: Samples<'a>, targets: Samples<'a>, target: &Target) -> anfis::Result<Dataset<'a>> {
    let data = match target.classes() {
        Some(labels) => {
            let classes: Vec<usize> = targets.column(0).map(|class| class as usize).collect();
            Dataset::of_classes(inputs, &classes, labels.to_vec())?
        }
        None => Dataset::of_samples(inputs, targets)?,
    };
    let names = data.schema().input_names();
    data.named(&names, target.columns())
}

fn with_targets(mut table: Table, targets: &Samples, target: &Target) -> anfis::Result<Table> {
    targets.require_columns(target.columns().len())?;
    for (place, name) in target.columns().iter().enumerate() {
        // The targets of a series are among its inputs.
        if table.names().contains(name) {
            continue;
        }
        let values = targets.column(place);
        let cells = match target.classes() {
            Some(labels) => Cells::Text(values.map(|class| labels.get(class as usize)).collect::<Labels>()),
            None => Cells::Numbers(values.collect()),
        };
        table = table.with(name, cells)?;
    }
    Ok(table)
}
