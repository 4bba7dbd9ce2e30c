//! Measuring a model on rows that have their targets.

use anfis_core::{ColumnSummary, Matrix, Result, UncheckedSamples};
use anfis_table::{Labels, Note, Schema, Table, Target};

use super::{Model, Predictor};
use crate::Dataset;
use crate::dataset::Arrangement;
use crate::metrics::Metrics;

/// A model's predictions beside the truth and a baseline.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluation<'a> {
    /// The rows that have a target. Classes that the model has never seen follow its own.
    pub data: Dataset<'a>,
    /// The outputs for those rows.
    pub predicted: Matrix,
    /// Those of the baseline.
    pub baseline_predicted: Matrix,
    /// The model's metrics.
    pub metrics: Metrics,
    /// The baseline's.
    pub baseline: Metrics,
    /// What the baseline is: linear or logistic regression on the training rows, or for an imported
    /// model the mean of these rows.
    pub baseline_name: &'static str,
    /// The standard errors of the model's scores.
    pub errors: Vec<f64>,
    /// Those of the baseline's.
    pub baseline_errors: Vec<f64>,
    /// The threshold of the model, at which the baseline is measured too.
    pub threshold: Option<f64>,
    /// Whether these are the training rows, and any [`cautions`](Model::cautions).
    pub notes: Vec<Note>,
}

impl Model {
    /// Predicts a table and compares with its targets.
    ///
    /// # Errors
    /// If a column is absent, or no row has a target.
    pub fn evaluate(&self, table: &Table) -> Result<Evaluation<'static>> {
        self.evaluate_dataset(with_any_classes(table, self.schema.clone())?)
    }

    /// The same for rows that are encoded already.
    ///
    /// # Errors
    /// If they have other columns than the model.
    pub fn evaluate_dataset<'a>(&self, data: Dataset<'a>) -> Result<Evaluation<'a>> {
        data.require_columns_of(&self.schema)?;
        let rows = &data.examples;
        let width = data.schema.target().outputs().len();
        let classes = self.classes().is_some();
        let widened = |predicted: Matrix| {
            let padded = predicted
                .iter()
                .flat_map(|row| row.iter().copied().chain(std::iter::repeat(0.0)).take(width));
            Matrix::computed(padded.collect::<Vec<_>>(), width)
        };
        let (baseline_name, baseline) = match self.baseline.clone() {
            Some(base) => (
                if classes { "logistic regression" } else { "linear regression" },
                widened(Predictor::of_rules(base, classes).predict(rows.inputs())?),
            ),
            None => {
                let means: Vec<f64> =
                    ColumnSummary::of(rows.targets()).iter().map(|column| column.mean).collect();
                ("the mean", Matrix::computed(means.repeat(rows.rows()), width))
            }
        };
        let predicted = widened(self.predict(rows.inputs())?);
        let units = Arrangement::of(&data).units(&(0..rows.rows()).collect::<Vec<_>>());
        let threshold = self.schema.threshold();
        let errors = Metrics::standard_errors(rows, &predicted, Some(&units), threshold)?;
        let baseline_errors = Metrics::standard_errors(rows, &baseline, Some(&units), threshold)?;
        let mut notes = self.cautions(rows.inputs())?;
        if self.record.checksum == Some(data.checksum()) {
            notes.push(Note::TrainingRows);
        }
        let metrics = Metrics::at_threshold(rows, &predicted, threshold)?;
        let (baseline, baseline_predicted) = (Metrics::at_threshold(rows, &baseline, threshold)?, baseline);
        Ok(Evaluation {
            data,
            baseline_predicted,
            predicted,
            metrics,
            baseline,
            baseline_name,
            errors,
            baseline_errors,
            threshold,
            notes,
        })
    }
}

/// Encodes a table, with any classes that the schema lacks after its own.
pub(crate) fn with_any_classes(table: &Table, schema: Schema) -> Result<Dataset<'static>> {
    let mut target = schema.target().clone();
    if let Target::Classes { column, labels } = &mut target {
        let cells = table.column(column)?.labels();
        let unseen = cells.iter().zip(cells.places_in(labels)).filter(|(_, place)| place.is_none());
        labels.extend(unseen.map(|(label, _)| label).collect::<Labels>().sorted_levels());
    }
    Dataset::with_schema(table, schema.with_target(target)?)
}
