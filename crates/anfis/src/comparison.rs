//! Every partition and a linear model, cross-validated on the same folds.

use std::time::Instant;

use anfis_core::split::Split;
use anfis_core::{Error, Observer, Result, error};

use crate::{Dataset, Estimator, Options};

/// A grid on more inputs has thousands of rules, and would take most of the time.
const MOST_GRID_INPUTS: usize = 9;
/// A thousandth of the error or of the accuracy decides nothing, however steady it is.
const NEGLIGIBLE_LAG: f64 = 1e-3;
const METHODS: [&str; 7] =
    ["auto", "grid", "subtractive", "kernel-subtractive", "fcm", "kernel-fcm", "linear"];
/// The settings that do not change which method a fit is.
const COMMON: [&str; 4] = ["seed", "balanced", "class_weight", "validation_fraction"];

/// The outcome of [`Options::compare`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// Each method, in a fixed order.
    pub contenders: Vec<Contender>,
    /// The method with the best mean score, unless the folds cannot tell it from another.
    pub best: Option<&'static str>,
    /// That method and any that tie with it, those with the fewest rules first.
    pub leaders: Vec<&'static str>,
}

/// One method in a comparison.
#[derive(Debug)]
#[non_exhaustive]
pub struct Contender {
    /// A partition's name, or `linear`.
    pub method: &'static str,
    /// How it did, or why it is too large for the data.
    pub outcome: Result<Performance>,
}

/// How a method did over the folds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Performance {
    /// The mean of each target's RMSE, or of the one accuracy.
    pub scores: Vec<f64>,
    /// Their standard deviations between folds.
    pub spreads: Vec<f64>,
    /// The mean number of rules.
    pub rules: f64,
    /// The time that all folds took.
    pub seconds: f64,
    /// For each fold, one number that is lower for better scores.
    losses: Vec<f64>,
}

impl Options {
    /// Cross-validates the automatic fit, each partition and a linear model. Each takes those of these
    /// settings that it has.
    ///
    /// # Errors
    /// If no method has one of the settings, and as [`Estimator::cross_validate`].
    pub fn compare(&self, data: &Dataset, folds: usize, observer: &dyn Observer) -> Result<Comparison> {
        let folds = data.folds(folds, self.get("seed")?.unwrap_or(0))?;
        let mut estimators = Vec::new();
        for method in METHODS {
            let options = self.for_method(method);
            estimators.push(options.estimator(data, None)?);
            self.note_use_by(&options);
        }
        self.require_used()?;

        let inputs = data.schema().width();
        let mut contenders = Vec::new();
        for (method, estimator) in METHODS.into_iter().zip(estimators) {
            let outcome = if method == "grid" && inputs > MOST_GRID_INPUTS && !self.has("mfs") {
                Err(error!(TooLarge, "{inputs} inputs are too many for a grid"))
            } else {
                measure(&estimator, data, &folds, observer)
            };
            match outcome {
                Ok(_) | Err(Error::TooLarge(_) | Error::TooManyClusters { .. }) => {
                    contenders.push(Contender { method, outcome })
                }
                Err(error) => return Err(error),
            }
        }
        let leaders = leaders(&contenders);
        Ok(Comparison { best: leaders.first().copied().filter(|_| leaders.len() == 1), leaders, contenders })
    }

    /// Leaves out the settings that would turn a method into another.
    fn for_method(&self, method: &str) -> Self {
        let keep = |name: &str| match (method, name) {
            _ if COMMON.contains(&name) => true,
            (_, "model") | ("linear", _) => false,
            ("auto", _) => name == "rules",
            ("subtractive" | "fcm", "kernel" | "kernel_width") => false,
            ("subtractive" | "kernel-subtractive", "rules") => false,
            _ => true,
        };
        self.part(keep, if method == "linear" { ("rules", "1") } else { ("partition", method) })
    }
}

fn measure(
    estimator: &Estimator,
    data: &Dataset,
    folds: &[Split],
    observer: &dyn Observer,
) -> Result<Performance> {
    let started = Instant::now();
    let folds = estimator.cross_validate(data, folds, observer)?;
    let count = folds.len() as f64;
    let by_fold: Vec<Vec<f64>> = folds.iter().map(|fold| fold.metrics.scores()).collect();
    let mean_and_spread = |target: usize| {
        let mean = by_fold.iter().map(|scores| scores[target]).sum::<f64>() / count;
        let squares: f64 = by_fold.iter().map(|scores| (scores[target] - mean).powi(2)).sum();
        (mean, (squares / (count - 1.0)).sqrt())
    };
    let (scores, spreads) = (0..by_fold[0].len()).map(mean_and_spread).unzip();
    let rules = folds.iter().map(|fold| fold.rules as f64).sum::<f64>() / count;
    let loss = |score: &f64| if data.examples().has_classes() { -score } else { score.max(1e-300).ln() };
    let losses = by_fold.iter().map(|scores| scores.iter().map(loss).sum()).collect();
    Ok(Performance { scores, spreads, rules, seconds: started.elapsed().as_secs_f64(), losses })
}

/// The methods that trail the best by no more than two standard errors of the difference between folds.
fn leaders(contenders: &[Contender]) -> Vec<&'static str> {
    let mut measured: Vec<_> =
        contenders.iter().filter_map(|it| Some((it.method, it.outcome.as_ref().ok()?))).collect();
    let total = |it: &Performance| it.losses.iter().sum::<f64>();
    let Some(&(_, best)) = measured.iter().min_by(|a, b| total(a.1).total_cmp(&total(b.1))) else {
        return Vec::new();
    };
    measured.retain(|(_, own)| {
        let folds = own.losses.len() as f64;
        let lag = (total(own) - total(best)) / folds;
        let squares: f64 =
            own.losses.iter().zip(&best.losses).map(|(own, best)| (own - best - lag).powi(2)).sum();
        lag <= 2.0 * (squares / (folds * (folds - 1.0))).sqrt() + NEGLIGIBLE_LAG
    });
    measured.sort_by(|a, b| a.1.rules.total_cmp(&b.1.rules));
    measured.into_iter().map(|(method, _)| method).collect()
}
