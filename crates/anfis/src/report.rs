//! The HTML page about a model.

use std::borrow::Cow;
use std::path::Path;

use anfis_core::{Matrix, Result, Silent};
use anfis_record::{Record, RuleWords};
use anfis_report::{Measured, Subject};
use anfis_rules::RuleBase;
use anfis_table::Schema;

use crate::{Dataset, Model};

/// One HTML page of a model's accuracy, rules and charts. It needs no network.
#[derive(Clone, Debug)]
pub struct Report(String);

impl Report {
    /// The whole page.
    pub fn html(&self) -> &str {
        &self.0
    }

    /// Writes the page, whole or not at all.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        anfis_disk::write(path.as_ref(), self.0.as_bytes())
    }
}

impl Model {
    /// Measures the model on some rows, and lays that out with its rules.
    ///
    /// ```
    /// use anfis::{Dataset, Regressor};
    ///
    /// let (loads, wear) = ([1.0, 2.0, 3.0, 4.0], [0.1, 0.3, 0.4, 0.7]);
    /// let data = Dataset::regression(&loads, &wear)?.named(&["load"], &["wear"])?;
    /// let report = Regressor::new().fit_dataset(&data)?.report(&data)?;
    /// assert!(report.html().contains("Fuzzy rules for wear"));
    /// # Ok::<(), anfis::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the rows have other columns than the model.
    pub fn report(&self, data: &Dataset) -> Result<Report> {
        let evaluation = self.evaluate_dataset(data.view())?;
        let mut model = Cow::Borrowed(self);
        // An imported model has no importance until it has seen rows.
        if self.record().importance.is_empty() {
            let columns: Vec<String> = data.schema.columns().into_iter().map(str::to_owned).collect();
            model = Cow::Owned(self.clone().with_indicators_from(&columns).summarized_on(data, &Silent)?);
        }
        let file = data.file.as_ref().and_then(|file| Path::new(file).file_name()?.to_str());
        let measured = Measured {
            name: file,
            examples: &data.examples,
            predicted: &evaluation.predicted,
            baseline_name: evaluation.baseline_name,
            scores: evaluation.score_table(),
            confusion: evaluation.confusion_table(),
            notes: evaluation.notes.iter().map(ToString::to_string).collect(),
        };
        anfis_report::page(model.as_ref(), &measured).map(Report)
    }
}

impl Subject for Model {
    fn schema(&self) -> &Schema {
        self.schema()
    }

    fn record(&self) -> &Record {
        self.record()
    }

    fn importance(&self) -> Vec<(String, f64)> {
        self.importance()
    }

    fn rules(&self) -> Option<&RuleBase> {
        self.rules()
    }

    fn description(&self) -> String {
        self.description()
    }

    fn rules_in_words(&self) -> Vec<RuleWords> {
        self.rules_in_words()
    }

    fn start(&self) -> Option<String> {
        self.rule_text(self.rules()?.start()?)
    }

    fn predict(&self, inputs: &Matrix) -> Result<Matrix> {
        self.predict(inputs)
    }
}
