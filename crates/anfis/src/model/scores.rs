//! An evaluation as tables of text, each with its header first.

use anfis_record::score_text;
use anfis_rules::{percent, rounded};

use super::Evaluation;
use crate::metrics::{ClassMetrics, Metrics, RegressionMetrics};

impl Evaluation<'_> {
    /// The metrics of the model and of its baseline as rows of text, the header first.
    pub fn score_table(&self) -> Vec<Vec<String>> {
        let names = self.data.schema().target().columns();
        let of_numbers = |it: &RegressionMetrics| {
            let mape = it.mape.map(|mape| format!("{}%", rounded(mape, 3)));
            vec![
                rounded(it.mae, 5),
                mape.unwrap_or_default(),
                it.r2.map(|r2| format!("{r2:.4}")).unwrap_or_default(),
            ]
        };
        let of_classes = |it: &ClassMetrics| {
            vec![percent(it.balanced_accuracy), format!("{:.3}", it.macro_f1), format!("{:.4}", it.log_loss)]
        };
        let measures = match self.metrics {
            Metrics::Numbers(_) => ["RMSE", "MAE", "MAPE", "R²"],
            Metrics::Classes(_) => ["accuracy", "balanced accuracy", "macro F1", "log loss"],
        };
        let mut rows =
            vec![["target", "predicted by"].into_iter().chain(measures).map(str::to_owned).collect()];
        for (place, name) in names.iter().enumerate() {
            for (predictor, metrics, errors) in [
                ("this model", &self.metrics, &self.errors),
                (self.baseline_name, &self.baseline, &self.baseline_errors),
            ] {
                let mut cells: Vec<String> = match metrics {
                    Metrics::Numbers(targets) => targets.get(place).map(of_numbers).unwrap_or_default(),
                    Metrics::Classes(classes) => of_classes(classes),
                };
                cells.insert(
                    0,
                    score_text(
                        metrics.scores()[place],
                        errors.get(place).copied(),
                        matches!(metrics, Metrics::Classes(_)),
                    ),
                );
                rows.push([vec![name.clone(), predictor.to_owned()], cells].concat());
            }
        }
        rows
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
