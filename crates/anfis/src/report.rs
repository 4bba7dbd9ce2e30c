//! The HTML page about a model.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anfis_core::{Matrix, Result, Silent, check, ensure};
use anfis_record::{Record, RuleWords};
use anfis_report::{Figure, Measured, Subject};
use anfis_rules::RuleBase;
use anfis_table::{Encoding, Schema, Source, find_name};

use crate::{Dataset, Model};

/// One HTML page of a model's accuracy, rules and charts. It needs no network.
#[derive(Clone, Debug)]
pub struct Report {
    html: String,
    figures: Vec<Figure>,
}

impl Report {
    /// The whole page.
    pub fn html(&self) -> &str {
        &self.html
    }

    /// Writes the page, whole or not at all.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        anfis_disk::write(path.as_ref(), self.html.as_bytes())
    }

    /// Each of its charts.
    pub fn figures(&self) -> &[Figure] {
        &self.figures
    }

    /// Writes each chart as `NAME.svg` in a folder, which is made if need be. Returns the files.
    ///
    /// # Errors
    /// If one cannot be written.
    pub fn save_figures(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        anfis_disk::make_folder(folder.as_ref())?;
        let save = |figure: &Figure| {
            let path = folder.as_ref().join(format!("{}.svg", figure.name));
            anfis_disk::write(&path, figure.svg.as_bytes()).map(|()| path)
        };
        self.figures.iter().map(save).collect()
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
        self.report_with_surface(data, &[])
    }

    /// The same with the response drawn over one or two numeric inputs, and not the most important ones.
    ///
    /// # Errors
    /// Also if there are more, or one is no such input.
    pub fn report_with_surface(&self, data: &Dataset, surface: &[&str]) -> Result<Report> {
        let is_sound = surface.len() < 2 || (surface.len() == 2 && surface[0] != surface[1]);
        check::setting("surface", surface.join(","), is_sound, "one input, or two different ones")?;
        let labels: Vec<String> = self.schema().sources().iter().map(Source::label).collect();
        let spans: Vec<_> = self.schema().spans().collect();
        let axis = |name: &&str| {
            let (source, span) = &spans[find_name(&labels, name)?];
            let is_number = matches!(source.encoding, Encoding::Number { .. });
            ensure!(is_number, Incompatible, "column {name:?} holds categories, and cannot be an axis");
            Ok(span.start)
        };
        let axes: Vec<usize> = surface.iter().map(axis).collect::<Result<_>>()?;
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
            notes: evaluation.notes.iter().map(ToString::to_string).chain(evaluation.key()).collect(),
        };
        let (html, figures) = anfis_report::page(model.as_ref(), &measured, &axes)?;
        Ok(Report { html, figures })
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
