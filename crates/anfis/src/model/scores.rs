//! An evaluation as tables of text, each with its header first.

use anfis_record::score_text;
use anfis_rules::{percent, rounded};
use anfis_table::Target;
use serde_json::{Value, json};

use super::Evaluation;
use crate::metrics::Metrics;

/// How a table heads one of the [`Metrics::measures`].
pub(crate) fn heading(measure: &str) -> String {
    match measure {
        "rmse" | "mae" | "mape" | "auc" => measure.to_uppercase(),
        "r2" => "R² (Nash-Sutcliffe)".to_owned(),
        "macro_f1" => "macro F1".to_owned(),
        _ => measure.replace('_', " "),
    }
}

/// How it shows a value of one.
pub(crate) fn shown(measure: &str, value: f64) -> String {
    match measure {
        "rmse" | "mae" => rounded(value, 5),
        "mape" => format!("{}%", rounded(value, 3)),
        "r2" | "log_loss" => format!("{value:.4}"),
        "macro_f1" | "auc" => format!("{value:.3}"),
        _ => percent(value),
    }
}

pub(crate) fn positive_class(target: &Target, threshold: Option<f64>) -> Option<String> {
    let [_, positive] = target.classes()? else { return None };
    let threshold = threshold.map(|it| format!(", which is named from a probability of {it}"));
    Some(format!("The positive class is {positive:?}{}.", threshold.unwrap_or_default()))
}

impl Evaluation<'_> {
    /// The metrics of the model and of its baseline as rows of text, the header first.
    pub fn score_table(&self) -> Vec<Vec<String>> {
        let headings =
            self.metrics.measures().swap_remove(0).into_iter().map(|(measure, _)| heading(measure));
        let mut rows =
            vec![["target", "predicted by"].map(str::to_owned).into_iter().chain(headings).collect()];
        for (place, name) in self.data.schema().target().columns().iter().enumerate() {
            for (predictor, metrics, errors) in [
                ("this model", &self.metrics, &self.errors),
                (self.baseline_name, &self.baseline, &self.baseline_errors),
            ] {
                let is_accuracy = matches!(metrics, Metrics::Classes(_));
                let score = score_text(metrics.scores()[place], errors.get(place).copied(), is_accuracy);
                let others = metrics.measures().swap_remove(place).into_iter().skip(1);
                let others =
                    others.map(|(measure, value)| value.map_or(String::new(), |it| shown(measure, it)));
                rows.push([name.clone(), predictor.to_owned(), score].into_iter().chain(others).collect());
            }
        }
        rows
    }

    /// For two classes, which one the sensitivity is of, and any threshold.
    pub fn key(&self) -> Option<String> {
        positive_class(self.data.schema().target(), self.threshold)
    }

    /// Everything but the rows, as `anfis evaluate --json` prints it.
    pub fn to_json(&self) -> Value {
        let target = self.data.schema().target();
        json!({
            "rows": self.data.rows(),
            "targets": target.columns(),
            "classes": target.classes(),
            "threshold": self.threshold,
            "metrics": self.metrics,
            "standard_errors": self.errors,
            "baseline": { "name": self.baseline_name, "metrics": self.baseline },
        })
    }

    /// Likewise a classifier's confusion matrix: actual classes down, and predicted ones across.
    pub fn confusion_table(&self) -> Option<Vec<Vec<String>>> {
        let Metrics::Classes(metrics) = &self.metrics else { return None };
        let labels = self.data.schema().target().classes()?;
        let header = [&["actual \\ predicted".to_owned()], labels, &["recall".to_owned()]].concat();
        let row = |(label, (counts, &recall)): (&String, (&Vec<f64>, &f64))| {
            let counts = counts.iter().map(f64::to_string);
            [label.clone()].into_iter().chain(counts).chain([percent(recall)]).collect()
        };
        Some(
            [header]
                .into_iter()
                .chain(labels.iter().zip(metrics.confusion.iter().zip(&metrics.recall)).map(row))
                .collect(),
        )
    }
}
