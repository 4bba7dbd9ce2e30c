//! What a model remembers of its fit.

use anfis_rules::{percent, rounded};
use anfis_train::{History, Memory};

use crate::{Refinement, Spread};

/// Which rows a score comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scoring {
    /// A share of the rows was held out.
    HeldOut,
    /// Every row was held out once.
    CrossValidated,
    /// Rows were predicted from earlier ones.
    Later,
    /// The user gave them.
    Validation,
}

impl Scoring {
    /// What such rows are called.
    pub fn adjective(self) -> &'static str {
        match self {
            Self::HeldOut => "held-out",
            Self::CrossValidated => "cross-validated",
            Self::Later => "later",
            Self::Validation => "validation",
        }
    }
}

/// Scores on rows that neither fitted nor chose what predicted them: each target's RMSE, or the one accuracy.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeldOut {
    /// How many rows.
    pub rows: usize,
    /// Which.
    pub scoring: Scoring,
    /// The model's scores, before any refit on all rows.
    pub scores: Vec<f64>,
    /// Those of linear or logistic regression.
    pub linear_scores: Vec<f64>,
    /// The standard errors of both. A file of format version 1 has none.
    pub errors: Vec<f64>,
    /// See [`errors`](Self::errors).
    pub linear_errors: Vec<f64>,
}

impl HeldOut {
    /// The scores of a model and of its baseline on so many held-out rows.
    pub fn new(rows: usize, scores: Vec<f64>, linear_scores: Vec<f64>) -> Self {
        Self {
            rows,
            scoring: Scoring::HeldOut,
            scores,
            linear_scores,
            errors: Vec::new(),
            linear_errors: Vec::new(),
        }
    }

    /// For each score, the model's and the baseline's as text, such as `4.12 ± 0.3`.
    pub fn texts(&self, are_accuracies: bool) -> Vec<[String; 2]> {
        let text = |scores: &[f64], errors: &[f64], at: usize| {
            score_text(scores[at], errors.get(at).copied(), are_accuracies)
        };
        let count = self.scores.len().min(self.linear_scores.len());
        (0..count)
            .map(|at| {
                [text(&self.scores, &self.errors, at), text(&self.linear_scores, &self.linear_errors, at)]
            })
            .collect()
    }
}

/// The style that the automatic fit did not give, and how it did on the same held-out rows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OtherStyle {
    /// Its number of rules.
    pub rules: usize,
    /// Each target's RMSE, or the one accuracy.
    pub scores: Vec<f64>,
    /// Their standard errors.
    pub errors: Vec<f64>,
}

impl OtherStyle {
    /// So many rules with these scores and standard errors.
    pub fn new(rules: usize, scores: Vec<f64>, errors: Vec<f64>) -> Self {
        Self { rules, scores, errors }
    }

    /// The scores as text, such as `4.12 ± 0.3`.
    pub fn text(&self, are_accuracies: bool) -> String {
        let text = |(&score, &error): (&f64, &f64)| score_text(score, Some(error), are_accuracies);
        self.scores.iter().zip(&self.errors).map(text).collect::<Vec<_>>().join(", ")
    }
}

/// An RMSE or an accuracy with its standard error.
pub fn score_text(score: f64, error: Option<f64>, is_accuracy: bool) -> String {
    let text = |value: f64, digits| if is_accuracy { percent(value) } else { rounded(value, digits) };
    text(score, 4) + &error.map_or(String::new(), |error| format!(" ± {}", text(error, 2)))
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
    /// The sentence.
    pub text: String,
    /// What it leaves out: a cluster's functions, or the classes of the rows that a rule covers.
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
    /// The style that was fitted too, and not given.
    pub other_style: Option<OtherStyle>,
    /// What training did to any rules that it was given.
    pub refinement: Option<Refinement>,
    /// The columns with which the prediction can only rise.
    pub increasing: Vec<String>,
    /// Those with which it can only fall.
    pub decreasing: Vec<String>,
    /// For each source column, its share in how predictions vary.
    pub importance: Vec<f64>,
    /// One for each rule or cluster.
    pub summaries: Vec<RuleSummary>,
    /// For each numeric target, the sizes of held-out errors in increasing order, each over its row's spread.
    pub residuals: Vec<Vec<f64>>,
    /// For each numeric target, how the size of its errors varies. Without any, it does not.
    pub spreads: Vec<Spread>,
    /// A checksum of the training rows, whatever their order.
    pub checksum: Option<u32>,
    /// Whether the classes were given as text, even if they look like numbers.
    pub has_text_labels: bool,
    /// What online learning needs to go on.
    pub memory: Option<Memory>,
}
