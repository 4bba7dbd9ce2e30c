//! Measuring a model on a table.

use anfis_core::{ColumnSummary, Matrix, Result, UncheckedSamples};
use anfis_table::{Table, Target};

use super::{Model, Predictor};
use crate::Dataset;
use crate::metrics::Metrics;

/// A model's predictions beside the truth and a baseline.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// The rows that have a target. Classes that the model has never seen follow its own.
    pub data: Dataset<'static>,
    /// The outputs for those rows.
    pub predicted: Matrix,
    /// The model's metrics.
    pub metrics: Metrics,
    /// The baseline's.
    pub baseline: Metrics,
    /// What the baseline is: linear or logistic regression on the training rows, or for an imported
    /// model the mean of these rows.
    pub baseline_name: &'static str,
}

impl Model {
    /// Predicts a table and compares with its targets.
    ///
    /// # Errors
    /// If a column is absent, or no row has a target.
    pub fn evaluate(&self, table: &Table) -> Result<Evaluation> {
        let mut schema = self.schema.clone();
        if let Target::Classes { column, labels } = &mut schema.target {
            let cells = table.column(column)?.labels();
            let unseen = cells.iter().zip(cells.places_in(labels)).filter(|(_, place)| place.is_none());
            labels.extend(unseen.map(|(label, _)| label).collect::<anfis_table::Labels>().sorted_levels());
        }
        let data = Dataset::with_schema(table, schema)?;
        let (rows, width, classes) =
            (&data.examples, data.schema.target.outputs().len(), self.classes().is_some());
        let widened = |predictor: &Predictor| {
            let predicted = predictor.predict(rows.inputs())?;
            let padded = predicted
                .iter()
                .flat_map(|row| row.iter().copied().chain(std::iter::repeat(0.0)).take(width));
            Ok::<_, crate::Error>(Matrix::computed(padded.collect::<Vec<_>>(), width))
        };
        let (baseline_name, baseline) = match self.baseline.clone() {
            Some(base) => (
                if classes { "logistic regression" } else { "linear regression" },
                widened(&Predictor::of_rules(base, classes))?,
            ),
            None => {
                let means: Vec<f64> =
                    ColumnSummary::of(rows.targets()).iter().map(|column| column.mean).collect();
                ("the mean", Matrix::computed(means.repeat(rows.rows()), width))
            }
        };
        let predicted = widened(&self.predictor)?;
        let (metrics, baseline) = (Metrics::of(rows, &predicted)?, Metrics::of(rows, &baseline)?);
        Ok(Evaluation { data, predicted, metrics, baseline, baseline_name })
    }
}
