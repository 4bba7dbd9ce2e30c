//! What a report is about.

use anfis_core::{Matrix, Result};
use anfis_record::{Record, RuleWords};
use anfis_rules::RuleBase;
use anfis_table::Schema;
use anfis_train::Examples;

/// A model, as far as a report needs it.
pub trait Subject {
    /// The columns that it reads and predicts.
    fn schema(&self) -> &Schema;
    /// Facts about its fit, with the importance of each source.
    fn record(&self) -> &Record;
    /// Each input's share in how predictions vary, largest first.
    fn importance(&self) -> Vec<(String, f64)>;
    /// Its rule base, if it has one.
    fn rules(&self) -> Option<&RuleBase>;
    /// What it is, in a few words.
    fn description(&self) -> String;
    /// Its rules or clusters in words.
    fn rules_in_words(&self) -> Vec<RuleWords>;
    /// The sentence of the start, if its rules add points to one.
    fn start(&self) -> Option<String>;
    /// The outputs for rows of inputs.
    ///
    /// # Errors
    /// If the rows have the wrong width.
    fn predict(&self, inputs: &Matrix) -> Result<Matrix>;
}

/// How the model did on some rows.
pub struct Measured<'a> {
    /// Where the rows come from, if that has a name.
    pub name: Option<&'a str>,
    /// The rows.
    pub examples: &'a Examples<'a>,
    /// The model's outputs for them.
    pub predicted: &'a Matrix,
    /// What the model is compared with.
    pub baseline_name: &'a str,
    /// The metrics of both as rows of text, the header first.
    pub scores: Vec<Vec<String>>,
    /// Likewise the confusion matrix of a classifier.
    pub confusion: Option<Vec<Vec<String>>>,
    /// What the reader should know of these rows.
    pub notes: Vec<String>,
}
