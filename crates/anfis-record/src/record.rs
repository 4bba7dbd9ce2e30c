//! What a model remembers of its fit.

use anfis_train::{History, Memory};

/// Scores on rows that the model was not fitted to: each target's RMSE, or the one accuracy.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeldOut {
    /// How many rows.
    pub rows: usize,
    /// The model's scores, before any refit on all rows.
    pub scores: Vec<f64>,
    /// Those of linear or logistic regression.
    pub linear_scores: Vec<f64>,
}

impl HeldOut {
    /// The scores of a model and of its baseline on so many rows.
    pub fn new(rows: usize, scores: Vec<f64>, linear_scores: Vec<f64>) -> Self {
        Self { rows, scores, linear_scores }
    }
}

/// The training rows that one rule covers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RuleSummary {
    /// Their share of all rows.
    pub coverage: f64,
    /// Their mean of each target, or their share of each class.
    pub means: Vec<f64>,
}

impl RuleSummary {
    /// A rule's share of the rows, and their mean targets.
    pub fn new(coverage: f64, means: Vec<f64>) -> Self {
        Self { coverage, means }
    }
}

/// One rule or cluster in words.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RuleWords {
    /// The main sentence.
    pub text: String,
    /// The formulas that it leaves out: class scores, or a cluster's functions.
    pub details: Vec<String>,
    /// The rule's share of the training rows, if that is known.
    pub coverage: Option<f64>,
}

/// Facts about a fit. A model that was imported or written by hand has the empty defaults.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// How it was fitted, in words.
    pub method: String,
    /// The usable rows, held-out ones included.
    pub rows: usize,
    /// The errors during training.
    pub history: Option<History>,
    /// The scores on held-out rows.
    pub held_out: Option<HeldOut>,
    /// For each source column, its share in how predictions vary.
    pub importance: Vec<f64>,
    /// One for each rule or cluster.
    pub summaries: Vec<RuleSummary>,
    /// For each numeric target, the sizes of held-out errors in increasing order.
    pub residuals: Vec<Vec<f64>>,
    /// What online learning needs to go on.
    pub memory: Option<Memory>,
}
