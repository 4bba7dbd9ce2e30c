//! Both styles, every partition, other shapes and models, and a linear model, cross-validated on the same
//! folds.

use std::time::Instant;

use anfis_core::split::Split;
use anfis_core::{Error, Observer, Result, error};

use anfis_rules::{percent, rounded};
use serde_json::{Value, json};

use crate::fit::MOST_GRID_INPUTS;
use crate::{Dataset, Estimator, Options, OverFolds, Target};

/// A thousandth of the error or of the accuracy decides nothing, however steady it is.
const NEGLIGIBLE_LAG: f64 = 1e-3;
/// Each contender, with the settings that make it.
const METHODS: [(&str, &[(&str, &str)]); 14] = [
    ("auto", &[]),
    ("plain", &[("style", "plain")]),
    ("precise", &[("style", "precise")]),
    ("grid", &[("partition", "grid")]),
    ("subtractive", &[("partition", "subtractive")]),
    ("kernel-subtractive", &[("partition", "kernel-subtractive")]),
    ("fcm", &[("partition", "fcm")]),
    ("kernel-fcm", &[("partition", "kernel-fcm")]),
    ("fcm-bell", &[("partition", "fcm"), ("mf_type", "bell")]),
    ("fcm-triangle", &[("partition", "fcm"), ("mf_type", "triangle")]),
    ("fcm-trapezoid", &[("partition", "fcm"), ("mf_type", "trapezoid")]),
    ("fuzzy-functions", &[("model", "fuzzy-functions")]),
    ("chiu", &[("model", "chiu")]),
    ("linear", &[("rules", "1")]),
];
/// A lag of up to so many standard errors is a tie.
const NOISE: f64 = 2.0;
/// The settings that do not change which method a fit is.
const COMMON: [&str; 8] = [
    "seed",
    "balanced",
    "class_weight",
    "validation_fraction",
    "threshold",
    "bounds",
    "select_inputs",
    "no_warps",
];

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
    folds: usize,
    target: Target,
}

/// One method in a comparison.
#[derive(Debug)]
#[non_exhaustive]
pub struct Contender {
    /// A style, a partition with any shape, a model, or `linear`.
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
    /// Cross-validates the automatic fit in each style, each partition, c-means with other shapes, fuzzy
    /// functions, Chiu's classifier for classes, and a linear model. Each takes those of these settings that
    /// it has.
    ///
    /// # Errors
    /// If no method has one of the settings, and as [`Estimator::cross_validate`].
    pub fn compare(&self, data: &Dataset, folds: usize, observer: &dyn Observer) -> Result<Comparison> {
        let folds = data.folds(folds, self.get("seed")?.unwrap_or(0))?;
        let mut estimators = Vec::new();
        for (method, own) in METHODS.into_iter().filter(|it| it.0 != "chiu" || data.examples().has_classes())
        {
            let options = self.for_method(method, own);
            estimators.push((method, options.estimator(data, None)?));
            self.note_use_by(&options);
        }
        self.require_used()?;

        let inputs = data.schema().width();
        let mut contenders = Vec::new();
        for (method, estimator) in estimators {
            let outcome = if method == "grid" && inputs > MOST_GRID_INPUTS && !self.has("mfs") {
                Err(error!(TooLarge, "{inputs} inputs are too many for a grid"))
            } else {
                measure(&estimator, data, &folds, observer)
            };
            match outcome {
                Ok(_) | Err(Error::TooLarge(_) | Error::TooManyClusters { .. }) => {
                    contenders.push(Contender { method, outcome })
                }
                // Plain rules have no such count.
                Err(Error::Setting { name: "rules", .. }) if method == "plain" => {
                    contenders.push(Contender { method, outcome })
                }
                Err(error) => return Err(error),
            }
        }
        let leaders = leaders(&contenders);
        let best = leaders.first().copied().filter(|_| leaders.len() == 1);
        Ok(Comparison {
            best,
            leaders,
            contenders,
            folds: folds.len(),
            target: data.schema().target().clone(),
        })
    }

    /// Leaves out the settings that would turn a method into another.
    fn for_method(&self, method: &str, own: &[(&str, &str)]) -> Self {
        let keep = |name: &str| match (method, name) {
            _ if COMMON.contains(&name) => true,
            (_, "model" | "style" | "partition") | ("linear" | "chiu", _) => false,
            ("auto" | "plain" | "precise" | "fuzzy-functions", _) => name == "rules",
            (_, "kernel" | "kernel_width") => method.starts_with("kernel-") || method == "grid",
            ("subtractive" | "kernel-subtractive", "rules") => false,
            _ => true,
        };
        self.part(keep, own)
    }
}

impl Comparison {
    fn measure(&self) -> &'static str {
        if self.target.classes().is_some() { "accuracy" } else { "RMSE" }
    }

    /// The methods that ran as rows of text, the header first.
    pub fn table(&self) -> Vec<Vec<String>> {
        let mut header = vec!["method".to_owned()];
        for name in self.target.columns() {
            header.extend([format!("{} of {name}", self.measure()), "±".to_owned()]);
        }
        header.extend(["rules", "seconds"].map(str::to_owned));
        let row = |contender: &Contender| {
            let performance = contender.outcome.as_ref().ok()?;
            let mut row = vec![contender.method.to_owned()];
            for (&score, &spread) in performance.scores.iter().zip(&performance.spreads) {
                row.extend(match self.target.classes() {
                    Some(_) => [percent(score), percent(spread)],
                    None => [rounded(score, 4), rounded(spread, 2)],
                });
            }
            row.extend([format!("{:.1}", performance.rules), format!("{:.2}", performance.seconds)]);
            Some(row)
        };
        [header].into_iter().chain(self.contenders.iter().filter_map(row)).collect()
    }

    /// Which methods were skipped, and which lead.
    pub fn verdict(&self) -> String {
        let skipped =
            |it: &Contender| Some(format!("Skipped {}: {}.\n", it.method, it.outcome.as_ref().err()?));
        format!(
            "{}{} over {} folds: {}. ± is the standard deviation between folds.",
            self.contenders.iter().filter_map(skipped).collect::<String>(),
            if self.best.is_some() { "Best" } else { "A tie" },
            self.folds,
            self.leaders.join(", ")
        )
    }

    /// All of it, as `anfis compare --json` prints it.
    pub fn to_json(&self) -> Value {
        let method = |Contender { method, outcome }: &Contender| match outcome {
            Ok(it) => json!({
                "method": method,
                "scores": it.scores,
                "spreads": it.spreads,
                "rules": it.rules,
                "seconds": it.seconds,
            }),
            Err(reason) => json!({ "method": method, "skipped": reason.to_string() }),
        };
        json!({
            "folds": self.folds,
            "measure": self.measure().to_lowercase(),
            "targets": self.target.columns(),
            "best": self.best,
            "leaders": self.leaders,
            "methods": self.contenders.iter().map(method).collect::<Vec<_>>(),
        })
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
    let of_target = |target: usize| OverFolds::of(&by_fold.iter().map(|it| it[target]).collect::<Vec<_>>());
    let (scores, spreads) =
        (0..by_fold[0].len()).filter_map(of_target).map(|it| (it.mean, it.deviation)).unzip();
    let rules = folds.iter().map(|fold| fold.rules as f64).sum::<f64>() / count;
    let loss = |score: &f64| if data.examples().has_classes() { -score } else { score.max(1e-300).ln() };
    let losses = by_fold.iter().map(|scores| scores.iter().map(loss).sum()).collect();
    Ok(Performance { scores, spreads, rules, seconds: started.elapsed().as_secs_f64(), losses })
}

/// The methods that trail the best by no more than two standard errors of the difference. Folds share most of
/// their training rows, so its variance is widened as Nadeau and Bengio (2003) propose.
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
        let variance = squares / (folds - 1.0) * (folds.recip() + (folds - 1.0).recip());
        lag <= NOISE * variance.sqrt() + NEGLIGIBLE_LAG
    });
    measured.sort_by(|a, b| a.1.rules.total_cmp(&b.1.rules));
    measured.into_iter().map(|(method, _)| method).collect()
}
