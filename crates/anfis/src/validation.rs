//! Cross-validation.

use anfis_core::split::Split;
use anfis_core::{Matrix, Observer, Result, UncheckedSamples, check, ensure, parallel};
use serde::Serialize;
use serde_json::{Value, json};

use crate::dataset::Arrangement;
use crate::fit::Plan;
use crate::metrics::Metrics;
use crate::model::{heading, positive_class, shown};
use crate::{Dataset, Estimator, Note, Predicts, Style, Target};

const MOST_REPEATS: usize = 1000;

/// How one fit did on the rows it did not see.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fold {
    /// The metrics on those rows.
    pub metrics: Metrics,
    /// Those of linear or logistic regression.
    pub baseline: Metrics,
    /// The number of rules, or of clusters.
    pub rules: usize,
    /// Their style.
    pub style: Style,
    /// The outputs of the model and of the baseline.
    predicted: [Matrix; 2],
}

/// How [`Estimator::validate`] splits the rows. Groups and dates are the [`Dataset`]'s.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Folding {
    /// Default 5.
    pub folds: usize,
    /// How often the rows are shuffled anew. Default 1.
    pub repeats: usize,
    /// Whether to take rows without dates as oldest first, and predict each fold from those before it.
    pub in_time_order: bool,
}

impl Default for Folding {
    fn default() -> Self {
        Self::new(5)
    }
}

impl Folding {
    /// So many folds, once.
    pub fn new(folds: usize) -> Self {
        Self { folds, repeats: 1, in_time_order: false }
    }

    /// Sets [`repeats`](Self#structfield.repeats).
    pub fn repeats(self, repeats: usize) -> Self {
        Self { repeats, ..self }
    }

    /// Sets [`in_time_order`](Self#structfield.in_time_order).
    pub fn in_time_order(self, in_time_order: bool) -> Self {
        Self { in_time_order, ..self }
    }
}

/// The outcome of [`Estimator::validate`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Validation {
    /// Every fold of every repeat.
    pub folds: Vec<Fold>,
    /// The metrics of all their predictions together. Unlike a mean over folds, these hold however small a
    /// fold is.
    pub metrics: Metrics,
    /// The same for linear or logistic regression.
    pub baseline: Metrics,
    /// What the user should know of these figures.
    pub notes: Vec<Note>,
    /// How the rows were split, in words.
    pub method: String,
    target: Target,
    threshold: Option<f64>,
}

/// One measure over the folds that allow it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OverFolds {
    /// The mean.
    pub mean: f64,
    /// The standard deviation between folds.
    pub deviation: f64,
    /// The lowest.
    pub lowest: f64,
    /// The highest.
    pub highest: f64,
}

impl OverFolds {
    pub(crate) fn of(values: &[f64]) -> Option<Self> {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Some(Self {
            mean,
            deviation: (squares / (count - 1.0).max(1.0)).sqrt(),
            lowest: values.iter().copied().reduce(f64::min)?,
            highest: values.iter().copied().reduce(f64::max)?,
        })
    }
}

/// One measure of one target.
struct Line<'a> {
    target: &'a String,
    name: &'static str,
    overall: f64,
    over_folds: Option<OverFolds>,
    baseline: Option<f64>,
}

fn value(metrics: &Metrics, name: &str, target: usize) -> Option<f64> {
    metrics.measures().get(target)?.iter().find(|it| it.0 == name)?.1
}

impl Validation {
    /// How one of the [`Metrics::measures`], such as `rmse` or `auc`, varies between folds for the target at
    /// a place. Of classes, only folds that have all of them count for any measure but accuracy and log loss.
    pub fn measure(&self, name: &str, target: usize) -> Option<OverFolds> {
        let occurring = |metrics: &Metrics| match metrics {
            Metrics::Classes(it) => {
                it.confusion.iter().filter(|row| row.iter().any(|&rows| rows > 0.0)).count()
            }
            Metrics::Numbers(_) => 0,
        };
        let counts = |fold: &&Fold| {
            ["accuracy", "log_loss"].contains(&name) || occurring(&fold.metrics) == occurring(&self.metrics)
        };
        let values = self.folds.iter().filter(counts).filter_map(|fold| value(&fold.metrics, name, target));
        OverFolds::of(&values.collect::<Vec<_>>())
    }

    fn lines(&self) -> Vec<Line<'_>> {
        let mut lines = Vec::new();
        for (place, (target, measures)) in
            self.target.columns().iter().zip(self.metrics.measures()).enumerate()
        {
            lines.extend(measures.into_iter().filter_map(|(name, overall)| {
                let (over_folds, baseline) = (self.measure(name, place), value(&self.baseline, name, place));
                Some(Line { target, name, overall: overall?, over_folds, baseline })
            }));
        }
        lines
    }

    /// The measures as rows of text, the header first.
    pub fn table(&self) -> Vec<Vec<String>> {
        let baseline =
            if self.target.classes().is_some() { "logistic regression" } else { "linear regression" };
        let header = ["target", "measure", "overall", "mean of folds", "±", "lowest", "highest", baseline];
        let row = |Line { target, name, overall, over_folds, baseline }: Line| {
            let spread =
                over_folds.map_or([None; 4], |it| [it.mean, it.deviation, it.lowest, it.highest].map(Some));
            let values = [Some(overall)].into_iter().chain(spread).chain([baseline]);
            let cells = values.map(|value| value.map_or(String::new(), |it| shown(name, it)));
            [target.clone(), heading(name)].into_iter().chain(cells).collect()
        };
        [header.map(str::to_owned).to_vec()].into_iter().chain(self.lines().into_iter().map(row)).collect()
    }

    /// What the table rests on, in a few sentences.
    pub fn key(&self) -> String {
        let rules = self.folds.iter().map(|fold| fold.rules).sum::<usize>() as f64 / self.folds.len() as f64;
        let plain = self.folds.iter().filter(|fold| fold.style == Style::Plain).count();
        let positive = positive_class(&self.target, self.threshold).map_or(String::new(), |it| it + "\n");
        format!(
            "{}. The overall figures are of all predictions together, and ± is the standard \
             deviation between folds.\n{positive}\
             The {} fits have {rules:.1} rules on average, and {plain} of them are plain.",
            self.method,
            self.folds.len()
        )
    }

    /// All of it, as `anfis validate --json` prints it.
    pub fn to_json(&self) -> Value {
        let (mut model, mut baseline) = (json!({}), json!({}));
        for line in self.lines() {
            model[line.target][line.name] = line.over_folds.map_or(json!({}), |spread| json!(spread));
            model[line.target][line.name]["overall"] = json!(line.overall);
            baseline[line.target][line.name]["overall"] = json!(line.baseline);
        }
        let fold = |it: &Fold| json!({ "rules": it.rules, "style": it.style.name(), "metrics": it.metrics });
        json!({
            "method": self.method,
            "targets": self.target.columns(),
            "classes": self.target.classes(),
            "threshold": self.threshold,
            "model": model,
            "baseline": baseline,
            "folds": self.folds.iter().map(fold).collect::<Vec<_>>(),
        })
    }
}

impl Dataset<'_> {
    /// The folds that suit this data: in time order for a series or dated rows, and otherwise shuffled,
    /// with copies of a row together and classes in proportion. [`Splitter`](crate::Splitter) makes other
    /// kinds.
    ///
    /// # Errors
    /// If there are fewer than 2 folds, or too few rows to fill them.
    pub fn folds(&self, folds: usize, seed: u64) -> Result<Vec<Split>> {
        Arrangement::of(self).folds(folds, seed)
    }
}

impl<Task: Predicts> Estimator<Task> {
    /// Repeats the whole fit on each fold, and measures it on the rows left out.
    ///
    /// ```
    /// use anfis::{Dataset, Folding, Regressor, Silent};
    ///
    /// let loads: Vec<f64> = (0..40).map(f64::from).collect();
    /// let wear: Vec<f64> = loads.iter().map(|load| 2.0 * load + load.sin()).collect();
    /// let data = Dataset::regression(&loads, &wear)?;
    /// let validation = Regressor::new().rules(1).validate(&data, Folding::new(5).repeats(2), &Silent)?;
    /// assert_eq!(validation.folds.len(), 10);
    /// assert!(validation.metrics.scores()[0] < 1.0);
    /// assert!(validation.measure("rmse", 0).is_some_and(|rmse| rmse.deviation > 0.0));
    /// # Ok::<(), anfis::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`fit_with`](Self::fit_with), if there are too few rows for the folds, and if rows in time order
    /// are to be shuffled anew.
    pub fn validate(&self, data: &Dataset, folding: Folding, observer: &dyn Observer) -> Result<Validation> {
        let Folding { folds, repeats, in_time_order } = folding;
        check::setting("repeats", repeats, (1..=MOST_REPEATS).contains(&repeats), "from 1 to 1000")?;
        let arrangement = if in_time_order { Arrangement::in_time(data) } else { Arrangement::of(data) };
        ensure!(
            repeats == 1 || !arrangement.in_time_order,
            Incompatible,
            "rows in time order have only one set of folds, so there is nothing to repeat"
        );
        let plan = self.plan(data)?;
        let mut splits = Vec::new();
        for repeat in 0..repeats as u64 {
            splits.extend(arrangement.folds(folds, plan.seed.wrapping_add(repeat))?);
        }
        let mut method = match arrangement.bundles() {
            _ if arrangement.in_time_order => {
                format!("{folds} folds, each predicted from the rows before it")
            }
            bundles if bundles < data.rows() => {
                format!("{folds} folds of {} rows, in {bundles} groups that stay together", data.rows())
            }
            rows => format!("{folds} folds of {rows} rows"),
        };
        if repeats > 1 {
            method += &format!(", shuffled {repeats} times");
        }
        let folds = self.cross_validate(data, &splits, observer)?;
        let tested: Vec<usize> = splits.into_iter().flat_map(|split| split.test).collect();
        let tested = data.examples.select(&tested)?;
        let threshold = plan.threshold.or(data.schema.threshold());
        let [metrics, baseline] = [0, 1].map(|side| {
            let values: Vec<f64> =
                folds.iter().flat_map(|fold| fold.predicted[side].values()).copied().collect();
            Metrics::at_threshold(&tested, &Matrix::computed(values, tested.targets().columns()), threshold)
        });
        let notes = Vec::from_iter(plan.given_rules().is_some().then_some(Note::GivenRules));
        let target = data.schema.target().clone();
        Ok(Validation { folds, metrics: metrics?, baseline: baseline?, notes, method, target, threshold })
    }

    /// Fits each split's training rows, and measures on its test rows.
    ///
    /// # Errors
    /// As [`fit_with`](Self::fit_with), and if a split has a row that the data lacks.
    pub fn cross_validate(
        &self,
        data: &Dataset,
        splits: &[Split],
        observer: &dyn Observer,
    ) -> Result<Vec<Fold>> {
        let plan = Plan { is_scored: false, ..self.plan(data)? };
        parallel::map(splits, |split| {
            let [training, test] = data.split(split)?;
            let model = plan.fit(&training, None, observer)?;
            let is_read = |&place: &usize| {
                let own = &data.schema.sources()[place];
                !plan.selects_inputs
                    || model.schema().sources().iter().any(|it| (&it.name, it.lag) == (&own.name, own.lag))
            };
            let read: Vec<usize> = (0..data.schema.sources().len()).filter(is_read).collect();
            let evaluation = model.evaluate_dataset(test.with_sources(&read)?)?;
            Ok(Fold {
                metrics: evaluation.metrics,
                baseline: evaluation.baseline,
                rules: model.rule_count(),
                style: model.style(),
                predicted: [evaluation.predicted, evaluation.baseline_predicted],
            })
        })
    }
}
