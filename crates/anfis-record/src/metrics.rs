//! How good predictions are.

use std::collections::BTreeMap;

use anfis_core::{Matrix, Result, Samples, check};
use anfis_train::Examples;
use serde::Serialize;

use crate::decisions::area;
pub use crate::decisions::{decisions, roc_curve};

/// The errors of predicted numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RegressionMetrics {
    /// The root mean squared error.
    pub rmse: f64,
    /// The mean absolute error.
    pub mae: f64,
    /// The mean absolute error in percent of the actual value, unless one of those is 0.
    pub mape: Option<f64>,
    /// The share of the variance that is explained, unless there is none: the Nash-Sutcliffe efficiency.
    pub r2: Option<f64>,
}

impl RegressionMetrics {
    /// Compares two lists.
    ///
    /// # Errors
    /// If they are empty or differ in length.
    pub fn of(actual: &[f64], predicted: &[f64]) -> Result<Self> {
        Self::weighted(actual, predicted, None)
    }

    /// The same with a weight for each pair.
    ///
    /// # Errors
    /// Also if a weight is negative.
    pub fn weighted(actual: &[f64], predicted: &[f64], weights: Option<&[f64]>) -> Result<Self> {
        Samples::new(actual, 1)?.require_rows()?;
        check::count("predictions", actual.len(), predicted.len())?;
        check::row_weights(weights, actual.len())?;
        let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
        let total: f64 = (0..actual.len()).map(weight).sum();
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            (0..actual.len()).map(|row| weight(row) * of(actual[row], predicted[row])).sum::<f64>() / total
        };
        let center = mean(&|actual, _| actual);
        let squared = mean(&|actual, predicted| (actual - predicted).powi(2).min(1e200));
        let varies = actual.iter().any(|&value| value != actual[0]);
        Ok(Self {
            rmse: squared.sqrt(),
            mae: mean(&|actual, predicted| (actual - predicted).abs()),
            mape: Some(100.0 * mean(&|actual, predicted| (1.0 - predicted / actual).abs()))
                .filter(|it| it.is_finite()),
            r2: Some(1.0 - squared / mean(&|actual, _| (actual - center).powi(2)))
                .filter(|it| varies && it.is_finite()),
        })
    }
}

/// How well classes are told apart. Shares are from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClassMetrics {
    /// The share of rows that get their class.
    pub accuracy: f64,
    /// The mean recall of the classes that occur.
    pub balanced_accuracy: f64,
    /// The mean F1 score of the classes that occur or are predicted.
    pub macro_f1: f64,
    /// The mean of minus the log probability of the actual class.
    pub log_loss: f64,
    /// The area under the ROC curve, unless only one class occurs. Of more than two classes, this and the
    /// next two are means over each class against the rest.
    pub auc: Option<f64>,
    /// The share of the second class's rows that are found.
    pub sensitivity: Option<f64>,
    /// The share of the other rows that are not taken for it.
    pub specificity: Option<f64>,
    /// For each class, the share of its predictions that are right; 0 if there are none.
    pub precision: Vec<f64>,
    /// For each class, the share of its rows that are found; 0 if there are none.
    pub recall: Vec<f64>,
    /// The weight of the rows of each actual class, by predicted class.
    pub confusion: Vec<Vec<f64>>,
}

impl ClassMetrics {
    /// Compares each row's class with its probability of every class.
    ///
    /// # Errors
    /// If there are no rows, the lengths differ, or a class has no column.
    pub fn of(actual: &[usize], probabilities: &Samples) -> Result<Self> {
        Self::weighted(actual, probabilities, None)
    }

    /// The same with a weight for each row.
    ///
    /// # Errors
    /// Also if a weight is negative.
    pub fn weighted(actual: &[usize], probabilities: &Samples, weights: Option<&[f64]>) -> Result<Self> {
        Self::decided(actual, probabilities, weights, None)
    }

    fn decided(
        actual: &[usize],
        probabilities: &Samples,
        weights: Option<&[f64]>,
        threshold: Option<f64>,
    ) -> Result<Self> {
        let count = probabilities.columns();
        probabilities.require_rows()?;
        check::count("rows of probabilities", actual.len(), probabilities.rows())?;
        check::row_weights(weights, actual.len())?;
        check::indices("class", actual, count)?;
        let mut confusion = vec![vec![0.0; count]; count];
        let mut log_loss = 0.0;
        for (row, (&class, predicted)) in actual.iter().zip(decisions(probabilities, threshold)).enumerate() {
            let weight = weights.map_or(1.0, |weights| weights[row]);
            confusion[class][predicted] += weight;
            log_loss -= weight * probabilities[row][class].max(1e-15).ln();
        }
        let sizes: Vec<f64> = confusion.iter().map(|row| row.iter().sum()).collect();
        let called: Vec<f64> = (0..count).map(|class| confusion.iter().map(|row| row[class]).sum()).collect();
        let either: Vec<f64> =
            sizes.iter().zip(&called).map(|(size, called)| size.midpoint(*called)).collect();
        let hits_over = |wholes: &[f64]| -> Vec<f64> {
            wholes
                .iter()
                .enumerate()
                .map(|(class, &whole)| if whole > 0.0 { confusion[class][class] / whole } else { 0.0 })
                .collect()
        };
        let mean_over = |wholes: &[f64]| {
            hits_over(wholes).iter().sum::<f64>() / wholes.iter().filter(|&&whole| whole > 0.0).count() as f64
        };
        let total: f64 = sizes.iter().sum();
        let positives = usize::from(count == 2)..count;
        let positives: Vec<usize> =
            positives.filter(|&class| sizes[class] > 0.0 && sizes[class] < total).collect();
        let over_positives = |of: &dyn Fn(usize) -> f64| {
            (!positives.is_empty())
                .then(|| positives.iter().map(|&class| of(class)).sum::<f64>() / positives.len() as f64)
        };
        let false_alarms = |class: usize| (called[class] - confusion[class][class]) / (total - sizes[class]);
        Ok(Self {
            auc: over_positives(&|class| area(&roc_curve(actual, probabilities, weights, class))),
            sensitivity: over_positives(&|class| confusion[class][class] / sizes[class]),
            specificity: over_positives(&|class| 1.0 - false_alarms(class)),
            accuracy: (0..count).map(|class| confusion[class][class]).sum::<f64>() / total,
            balanced_accuracy: mean_over(&sizes),
            macro_f1: mean_over(&either),
            log_loss: log_loss / total,
            precision: hits_over(&called),
            recall: hits_over(&sizes),
            confusion,
        })
    }
}

/// The metrics of either task.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Metrics {
    /// One for each target.
    Numbers(Vec<RegressionMetrics>),
    /// Of classes.
    Classes(ClassMetrics),
}

impl Metrics {
    /// Compares a model's predictions with the targets of its examples.
    ///
    /// # Errors
    /// If they differ in size.
    pub fn of(examples: &Examples, predicted: &Matrix) -> Result<Self> {
        Self::at_threshold(examples, predicted, None)
    }

    /// The same where any threshold [decides](decisions) between two classes.
    ///
    /// # Errors
    /// If they differ in size.
    pub fn at_threshold(examples: &Examples, predicted: &Matrix, threshold: Option<f64>) -> Result<Self> {
        let (actual, weights) = (examples.targets(), examples.weights());
        predicted.require_columns(actual.columns())?;
        if examples.has_classes() {
            return ClassMetrics::decided(&actual.largest_per_row(), predicted, weights, threshold)
                .map(Self::Classes);
        }
        let column = |data: &Samples, at| data.column(at).collect::<Vec<_>>();
        let of_column =
            |at| RegressionMetrics::weighted(&column(actual, at), &column(predicted, at), weights);
        (0..actual.columns()).map(of_column).collect::<Result<_>>().map(Self::Numbers)
    }

    /// The standard error of each of the [`scores`](Self::scores). Rows of one of the `units`, such as
    /// copies or a stretch of time, count as one draw.
    ///
    /// # Errors
    /// If the sizes differ.
    pub fn standard_errors(
        examples: &Examples,
        predicted: &Matrix,
        units: Option<&[usize]>,
        threshold: Option<f64>,
    ) -> Result<Vec<f64>> {
        let actual = examples.targets();
        let rows = actual.rows();
        predicted.require_columns(actual.columns())?;
        check::count("predictions", rows, predicted.rows())?;
        check::count("units", rows, units.map_or(rows, <[usize]>::len))?;
        let weights = examples.relative_weights().unwrap_or_else(|| vec![1.0; rows]);
        let total: f64 = weights.iter().sum();
        let mean_and_error = |losses: Vec<f64>| {
            let mean = losses.iter().zip(&weights).map(|(loss, weight)| loss * weight).sum::<f64>() / total;
            let mut by_unit = BTreeMap::new();
            for (row, (loss, weight)) in losses.iter().zip(&weights).enumerate() {
                *by_unit.entry(units.map_or(row, |units| units[row])).or_insert(0.0) +=
                    weight * (loss - mean) / total;
            }
            let count = by_unit.len() as f64;
            (
                mean,
                by_unit.values().fold(0.0, |sum: f64, part| sum.hypot(*part))
                    * (count / (count - 1.0).max(1.0)).sqrt(),
            )
        };
        if examples.has_classes() {
            let pairs = actual.largest_per_row().into_iter().zip(decisions(predicted, threshold));
            let (_, error) =
                mean_and_error(pairs.map(|(actual, predicted)| f64::from(actual != predicted)).collect());
            // No mistake in a few rows is no certainty.
            return Ok(vec![error.max(1.0 / (total + 1.0))]);
        }
        let of_target = |target: usize| {
            let pairs = actual.column(target).zip(predicted.column(target));
            let (mean, error) = mean_and_error(pairs.map(|(a, b)| (a - b).powi(2).min(1e200)).collect());
            if mean > 0.0 { error / (2.0 * mean.sqrt()) } else { 0.0 }
        };
        Ok((0..actual.columns()).map(of_target).collect())
    }

    /// For each target, or for the one class, every measure by name. One that the rows do not allow has no
    /// value.
    pub fn measures(&self) -> Vec<Vec<(&'static str, Option<f64>)>> {
        let of_numbers = |it: &RegressionMetrics| {
            vec![("rmse", Some(it.rmse)), ("mae", Some(it.mae)), ("mape", it.mape), ("r2", it.r2)]
        };
        match self {
            Self::Numbers(targets) => targets.iter().map(of_numbers).collect(),
            Self::Classes(it) => vec![vec![
                ("accuracy", Some(it.accuracy)),
                ("balanced_accuracy", Some(it.balanced_accuracy)),
                ("macro_f1", Some(it.macro_f1)),
                ("log_loss", Some(it.log_loss)),
                ("auc", it.auc),
                ("sensitivity", it.sensitivity),
                ("specificity", it.specificity),
            ]],
        }
    }

    /// The headline: each target's RMSE, or the one accuracy.
    pub fn scores(&self) -> Vec<f64> {
        match self {
            Self::Numbers(targets) => targets.iter().map(|target| target.rmse).collect(),
            Self::Classes(classes) => vec![classes.accuracy],
        }
    }
}
