//! A fitted model.

use std::path::PathBuf;

use anfis::rules::{FuzzySet, Input, Words};
use anfis::table::Encoding;
use anfis::typing::Typing;
use anfis::{Epoch, ExportSettings};
use numpy::{PyArray1, PyArray2, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::data::{Examples, Findings, Grid, Inputs, Rows, to_array, to_columns};
use crate::errors::{exception, unused, warnings};
use crate::settings::{self, Named, Parameters};
use crate::threads;

/// A row this short is predicted without allocating.
const SHORT_ROW: usize = 32;
const CURVE_POINTS: usize = 200;

/// A rule's number from 0, share, value and amount.
type Part = (usize, f64, f64, f64);
type Scores = Vec<f64>;
/// Points along an input, and each set's name, degrees and any lower degrees there.
type Curves = (Vec<f64>, Vec<(String, Vec<f64>, Option<Vec<f64>>)>);

#[pyclass(frozen, module = "anfis_rs._native")]
pub struct Model(pub anfis::Model);

#[pymethods]
impl Model {
    #[new]
    fn from_json(text: &str) -> PyResult<Self> {
        anfis::Model::from_json(text).map(Self).map_err(exception)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        Ok((self.0.to_json().map_err(exception)?,))
    }

    /// The model, and the text of any warnings.
    #[staticmethod]
    fn fit(
        py: Python,
        examples: Examples,
        validation: Option<Examples>,
        parameters: Parameters,
        named: Named,
        start: Option<&Self>,
        n_jobs: Option<isize>,
    ) -> PyResult<(Self, Vec<String>)> {
        let examples = examples.borrowed()?;
        let validation = validation.as_ref().map(Examples::borrowed).transpose()?;
        threads::run_interruptibly(py, n_jobs, |observer| {
            let mut notes = Vec::new();
            let data = examples.dataset_to_continue(start.map(|it| it.0.schema()), &mut notes)?;
            let validation = validation.map(|it| it.dataset(Some(data.schema()), &mut notes)).transpose()?;
            let options = settings::with_named(parameters, named, start.map(|it| &it.0));
            let start = start.map(|it| it.0.rules_to_train()).transpose()?;
            let model = options.fit(&data, validation.as_ref(), start, observer)?;
            notes.extend_from_slice(model.notes());
            Ok((Self(model), [warnings(&notes), unused(&options)].concat()))
        })
    }

    fn with_text_labels(&self) -> Self {
        Self(self.0.clone().with_text_labels())
    }

    fn has_text_labels(&self) -> bool {
        self.0.record().has_text_labels
    }

    /// The HTML page, and each chart by name. They are also written to any `paths`: a file and a folder.
    fn report(
        &self,
        py: Python,
        examples: Examples,
        surface: Vec<String>,
        paths: (Option<PathBuf>, Option<PathBuf>),
        n_jobs: Option<isize>,
    ) -> PyResult<(String, Vec<(String, String)>)> {
        let examples = examples.borrowed()?;
        threads::run(py, n_jobs, || {
            let data = self.0.evaluate(&examples.table(self.0.schema())?)?.data;
            let report =
                self.0.report_with_surface(&data, &surface.iter().map(String::as_str).collect::<Vec<_>>())?;
            paths.0.map(|page| report.save(page)).transpose()?;
            paths.1.map(|folder| report.save_figures(folder)).transpose()?;
            let figures = report.figures().iter().map(|it| (it.name.clone(), it.svg.clone()));
            Ok((report.html().to_owned(), figures.collect()))
        })
    }

    fn evaluate(&self, py: Python, examples: Examples, n_jobs: Option<isize>) -> PyResult<Findings> {
        let examples = examples.borrowed()?;
        threads::run(py, n_jobs, || {
            let found = self.0.evaluate(&examples.table(self.0.schema())?)?;
            Ok((
                found.to_json().to_string(),
                found.score_table(),
                found.key().unwrap_or_default(),
                warnings(&found.notes),
            ))
        })
    }

    /// The place of the class that each row of probabilities names.
    fn decisions<'py>(
        &self,
        probabilities: PyReadonlyArray2<'py, f64>,
    ) -> PyResult<Bound<'py, PyArray1<usize>>> {
        let rows = Grid::of(&probabilities)?.samples().map_err(exception)?;
        Ok(PyArray1::from_vec(probabilities.py(), self.0.decisions(&rows)))
    }

    fn threshold(&self) -> Option<f64> {
        self.0.schema().threshold()
    }

    fn update(
        &self,
        py: Python,
        examples: Examples,
        parameters: Parameters,
        class_weights: Vec<(String, f64)>,
        n_jobs: Option<isize>,
    ) -> PyResult<(Self, Vec<String>)> {
        let examples = examples.borrowed()?;
        threads::run_interruptibly(py, n_jobs, |observer| {
            let data = examples.dataset(Some(self.0.schema()), &mut Vec::new())?;
            let options = settings::options(parameters).with_class_weights(class_weights);
            let model = options.train_further(&self.0, &data, None, observer)?;
            let warnings = warnings(model.notes());
            Ok((Self(model), warnings))
        })
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        anfis::Model::load(path).map(Self).map_err(exception)
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.0.save(path).map_err(exception)
    }

    fn export(&self, path: PathBuf, prefix: String, float: bool) -> PyResult<Vec<String>> {
        self.0.export(path, &ExportSettings { prefix, float }).map_err(exception)
    }

    /// The outputs, or with a `level` the lower and then the upper ends of their intervals, and the text of
    /// any warnings.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        inputs: Inputs,
        level: Option<f64>,
        n_jobs: Option<isize>,
    ) -> PyResult<(Bound<'py, PyArray2<f64>>, Vec<String>)> {
        let rows = inputs.rows()?;
        let mut notes = Vec::new();
        let outputs = threads::run(py, n_jobs, || {
            let inputs = rows.encoded(self.0.schema(), &mut notes)?;
            notes.extend(self.0.cautions(&inputs)?);
            let outputs = self.0.predict(&inputs)?;
            match level {
                Some(level) => {
                    self.0.intervals(&inputs, &outputs, level).and_then(|[lower, upper]| lower.beside(&upper))
                }
                None => Ok(outputs),
            }
        })?;
        Ok((to_array(py, outputs)?, warnings(&notes)))
    }

    /// The left and then the right ends of a type-2 system's outputs, and the text of any warnings.
    fn output_intervals<'py>(
        &self,
        py: Python<'py>,
        inputs: Inputs,
        n_jobs: Option<isize>,
    ) -> PyResult<(Bound<'py, PyArray2<f64>>, Vec<String>)> {
        let rows = inputs.rows()?;
        let mut notes = Vec::new();
        let ends = threads::run(py, n_jobs, || {
            let inputs = rows.encoded(self.0.schema(), &mut notes)?;
            notes.extend(self.0.cautions(&inputs)?);
            self.0.output_intervals(&inputs).and_then(|[left, right]| left.beside(&right))
        })?;
        Ok((to_array(py, ends)?, warnings(&notes)))
    }

    /// The one output of a row of numbers as a float, or several as a list. A row that may need a
    /// warning gives `None`.
    fn predict_one<'py>(&self, row: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = row.py();
        let count = self.0.schema().target().outputs().len();
        let (mut short, long): (_, Vec<f64>);
        let row = match row.cast::<PyList>() {
            Ok(list) if list.len() <= SHORT_ROW => {
                short = [0.0; SHORT_ROW];
                short
                    .iter_mut()
                    .zip(list)
                    .try_for_each(|(value, cell)| cell.extract().map(|cell| *value = cell))?;
                &short[..list.len().min(SHORT_ROW)]
            }
            _ => {
                long = row.extract()?;
                &long[..]
            }
        };
        if !self.0.is_near_training_data(row) {
            return Ok(py.None().into_bound(py));
        }
        if count == 1 {
            let mut output = [0.0];
            self.0.predict_row(row, &mut output).map_err(exception)?;
            return Ok(output[0].into_pyobject(py)?.into_any());
        }
        let mut outputs = vec![0.0; count];
        self.0.predict_row(row, &mut outputs).map_err(exception)?;
        outputs.into_pyobject(py)
    }

    fn forecast<'py>(
        &self,
        py: Python<'py>,
        series: Inputs,
        steps: usize,
    ) -> PyResult<(Bound<'py, PyArray2<f64>>, Vec<String>)> {
        let Rows::Frame(columns) = series.rows()? else {
            return Err(PyValueError::new_err("a forecast needs a frame with named columns"));
        };
        let job =
            || self.0.forecast_with_cautions(&Typing::default().table_for(self.0.schema(), columns)?, steps);
        let (forecast, notes) = threads::run(py, Some(1), job)?;
        Ok((to_array(py, forecast)?, warnings(&notes)))
    }

    /// One output of one row, by default the one that decides: its index, value, parts and receipt.
    fn explain(&self, row: Inputs, output: Option<usize>) -> PyResult<(usize, f64, Vec<Part>, String)> {
        let rows = row.rows()?;
        let explain = || {
            let row = rows.encoded(self.0.schema(), &mut Vec::new())?;
            let output = output.unwrap_or(self.0.deciding_outputs(row.values())?[0]);
            let receipt = self.0.receipt(row.values(), &[output])?;
            let explanation = self.0.explain(row.values())?.swap_remove(output);
            let parts = explanation.contributions.iter().map(|it| (it.rule, it.share, it.value, it.amount));
            Ok((output, explanation.value, parts.collect(), receipt))
        };
        explain().map_err(exception)
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    fn start(&self) -> Option<String> {
        self.0.rule_text(self.0.rules()?.start()?)
    }

    fn style(&self) -> &str {
        self.0.style().name()
    }

    /// The fields of `OtherStyle` in Python.
    fn other_style(&self) -> Option<(usize, Scores, Scores)> {
        self.0.record().other_style.clone().map(|it| (it.rules, it.scores, it.errors))
    }

    /// The fields of `Refinement` in Python.
    fn refinement(&self) -> Option<(Vec<[String; 4]>, Scores, Scores, String)> {
        let it = self.0.record().refinement.clone()?;
        let summary = it.to_string();
        let changes = it.changes.into_iter().map(|it| [it.variable, it.name, it.before, it.after]).collect();
        Some((changes, it.scores_before, it.scores_after, summary))
    }

    fn rule_table<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        to_columns(py, &self.0.rule_table().map_err(exception)?)
    }

    fn word_table<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        to_columns(py, &self.0.word_table().map_err(exception)?)
    }

    fn degrees<'py>(&self, py: Python<'py>, inputs: Inputs) -> PyResult<Bound<'py, PyDict>> {
        let rows = inputs.rows()?.encoded(self.0.schema(), &mut Vec::new());
        to_columns(py, &rows.and_then(|rows| self.0.degrees(&rows)).map_err(exception)?)
    }

    fn strengths<'py>(&self, py: Python<'py>, inputs: Inputs) -> PyResult<Bound<'py, PyDict>> {
        let rows = inputs.rows()?.encoded(self.0.schema(), &mut Vec::new());
        to_columns(py, &rows.and_then(|rows| self.0.strengths(&rows)).map_err(exception)?)
    }

    /// Each rule's sentence, further formulas, and share of the training rows.
    fn rules(&self) -> Vec<(String, Vec<String>, Option<f64>)> {
        self.0.rules_in_words().into_iter().map(|it| (it.text, it.details, it.coverage)).collect()
    }

    /// For each numeric input and Mamdani output that has sets, points across its range and each set's
    /// degrees there.
    fn curves(&self) -> Vec<(String, Curves)> {
        let Some(base) = self.0.rules() else { return Vec::new() };
        let outputs =
            base.outputs().iter().map(|it| Input { sets: it.sets(), ..Input::new(&it.name, it.range) });
        let curves = |input: Input| {
            let (low, high) = input.range;
            let points: Vec<f64> = (0..=CURVE_POINTS)
                .map(|step| low + (high - low) * step as f64 / CURVE_POINTS as f64)
                .collect();
            let curve = |FuzzySet { name, shape }| {
                let lower = |_| points.iter().map(|&x| shape.lower_degree(x, shape.degree(x))).collect();
                (name, points.iter().map(|&x| shape.degree(x)).collect(), shape.lower().map(lower))
            };
            let sets = Words::of(&input).map_or_else(|| input.sets.clone(), |words| words.sets());
            let sets = sets.into_iter().map(curve).collect();
            (input.name_in_rules(), (points, sets))
        };
        let variables = base.inputs().iter().cloned().chain(outputs);
        variables.filter(|it| !it.sets.is_empty() && it.category.is_none()).map(curves).collect()
    }

    /// The measure, and its training and checking values.
    fn history(&self) -> Option<(&str, Vec<f64>, Vec<f64>)> {
        let history = self.0.record().history.as_ref()?;
        let values = |of: fn(&Epoch) -> Option<f64>| history.epochs.iter().filter_map(of).collect();
        Some((history.measure.name(), values(|it| Some(it.training)), values(|it| it.checking)))
    }

    /// The fields of `HeldOut` in Python.
    fn held_out(&self) -> Option<(usize, Scores, Scores, Scores, Scores, &str)> {
        let it = self.0.record().held_out.clone()?;
        Some((it.rows, it.scores, it.linear_scores, it.errors, it.linear_errors, it.scoring.adjective()))
    }

    /// Whether a row of numbers is all that the model needs, so that `predict_one` can take it.
    fn takes_plain_rows(&self) -> bool {
        let schema = self.0.schema();
        schema.horizon() == 0
            && schema.sources().iter().all(|it| it.indicated_levels().is_empty() && !it.marks_missing)
    }

    fn importance(&self) -> Vec<f64> {
        self.0.record().importance.clone()
    }

    /// Each input's label, its column, and whether it holds categories.
    fn sources(&self) -> Vec<(String, String, bool)> {
        let sources = self.0.schema().sources().iter();
        sources
            .map(|it| (it.label(), it.name.clone(), matches!(it.encoding, Encoding::Categories { .. })))
            .collect()
    }

    fn targets(&self) -> Vec<String> {
        self.0.schema().target().columns().to_vec()
    }

    fn classes(&self) -> Option<Vec<String>> {
        self.0.classes().map(<[String]>::to_vec)
    }

    fn kind(&self) -> &str {
        match self.0.rules() {
            Some(base) if base.logic().combine == anfis::rules::Combine::Strongest => "chiu",
            Some(_) => "anfis",
            None => "fuzzy-functions",
        }
    }

    fn rule_count(&self) -> usize {
        self.0.rule_count()
    }
}
