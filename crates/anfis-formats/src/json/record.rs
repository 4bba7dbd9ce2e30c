//! The record of a fit as the model file holds it.

use anfis_core::{Error, Result, Stop};
use anfis_record::{Factor, HeldOut, OtherStyle, Record, Refinement, RuleSummary, Scoring, Spread};
use anfis_rules::Change;
use anfis_train::{Epoch, History, Measure, Memory};
use serde::{Deserialize, Serialize};

use crate::names::{name_of, named};

const MEASURES: [(Measure, &str); 3] =
    [(Measure::Rmse, "rmse"), (Measure::CrossEntropy, "cross_entropy"), (Measure::Margin, "margin")];
const SCORINGS: [(Scoring, &str); 4] = [
    (Scoring::HeldOut, "held_out"),
    (Scoring::CrossValidated, "cross_validated"),
    (Scoring::Later, "later"),
    (Scoring::Validation, "validation"),
];
const STOPS: [(Stop, &str); 3] = [
    (Stop::Converged, "converged"),
    (Stop::IterationLimit, "iteration_limit"),
    (Stop::NoImprovement, "no_improvement"),
];

#[derive(Serialize, Deserialize)]
pub(super) struct RecordFile {
    method: String,
    rows: usize,
    history: Option<HistoryFile>,
    held_out: Option<HeldOutFile>,
    importance: Vec<f64>,
    summaries: Vec<SummaryFile>,
    residuals: Vec<Vec<f64>>,
    memory: Option<MemoryFile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    spreads: Vec<Vec<FactorFile>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    checksum: Option<u32>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    text_labels: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    other_style: Option<OtherStyleFile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    increasing: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    decreasing: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    refinement: Option<RefinementFile>,
}

#[derive(Serialize, Deserialize)]
struct RefinementFile {
    /// The variable, the name, and the text before and after.
    changes: Vec<[String; 4]>,
    /// Before and after.
    scores: [Vec<f64>; 2],
    has_classes: bool,
    was_mamdani: bool,
}

impl From<Refinement> for RefinementFile {
    fn from(
        Refinement { changes, scores_before, scores_after, has_classes, was_mamdani, .. }: Refinement,
    ) -> Self {
        let changes = changes.into_iter().map(|it| [it.variable, it.name, it.before, it.after]).collect();
        Self { changes, scores: [scores_before, scores_after], has_classes, was_mamdani }
    }
}

impl From<RefinementFile> for Refinement {
    fn from(file: RefinementFile) -> Self {
        let change = |[variable, name, before, after]: [String; 4]| Change { variable, name, before, after };
        let mut refinement = Self::new(file.changes.into_iter().map(change).collect(), file.scores);
        refinement.has_classes = file.has_classes;
        refinement.was_mamdani = file.was_mamdani;
        refinement
    }
}

#[derive(Serialize, Deserialize)]
struct OtherStyleFile {
    rules: usize,
    scores: Vec<f64>,
    errors: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
struct FactorFile {
    input: Option<usize>,
    points: Vec<(f64, f64)>,
}

#[derive(Serialize, Deserialize)]
struct HistoryFile {
    measure: String,
    epochs: Vec<EpochFile>,
    best: usize,
    stop: String,
}

#[derive(Serialize, Deserialize)]
struct EpochFile {
    training: f64,
    checking: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct HeldOutFile {
    rows: usize,
    scores: Vec<f64>,
    linear_scores: Vec<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    errors: Vec<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    linear_errors: Vec<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scoring: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct SummaryFile {
    coverage: f64,
    means: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
struct MemoryFile {
    units: UnitsFile,
    information: Vec<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    weight_unit: Option<f64>,
}

/// Each column's offset and unit.
#[derive(Serialize, Deserialize)]
struct UnitsFile {
    inputs: Vec<(f64, f64)>,
    targets: Vec<(f64, f64)>,
}

impl From<Record> for RecordFile {
    fn from(record: Record) -> Self {
        let epoch = |Epoch { training, checking }| EpochFile { training, checking };
        let history = |History { measure, epochs, best, stop, .. }| HistoryFile {
            measure: name_of(&MEASURES, measure),
            epochs: epochs.into_iter().map(epoch).collect(),
            best,
            stop: name_of(&STOPS, stop),
        };
        let held_out = |HeldOut { rows, scoring, scores, linear_scores, errors, linear_errors, .. }| {
            let scoring = (scoring != Scoring::HeldOut).then(|| name_of(&SCORINGS, scoring));
            HeldOutFile { rows, scores, linear_scores, errors, linear_errors, scoring }
        };
        let spread = |Spread(factors)| {
            factors.into_iter().map(|Factor { input, points }| FactorFile { input, points }).collect()
        };
        let summary = |RuleSummary { coverage, means, .. }| SummaryFile { coverage, means };
        let memory = |memory: Memory| {
            let (inputs, targets, information) = memory.parts();
            let units = UnitsFile { inputs: inputs.pairs().collect(), targets: targets.pairs().collect() };
            MemoryFile { units, information: information.to_vec(), weight_unit: memory.weight_unit() }
        };
        Self {
            method: record.method,
            rows: record.rows,
            history: record.history.map(history),
            held_out: record.held_out.map(held_out),
            importance: record.importance,
            summaries: record.summaries.into_iter().map(summary).collect(),
            residuals: record.residuals,
            memory: record.memory.map(memory),
            spreads: record.spreads.into_iter().map(spread).collect(),
            checksum: record.checksum,
            text_labels: record.has_text_labels,
            other_style: record.other_style.map(|OtherStyle { rules, scores, errors, .. }| OtherStyleFile {
                rules,
                scores,
                errors,
            }),
            increasing: record.increasing,
            decreasing: record.decreasing,
            refinement: record.refinement.map(Into::into),
        }
    }
}

impl TryFrom<RecordFile> for Record {
    type Error = Error;

    fn try_from(file: RecordFile) -> Result<Self> {
        let epoch = |EpochFile { training, checking }| Epoch { training, checking };
        let history = |HistoryFile { measure, epochs, best, stop }| -> Result<_> {
            let measure = named(&MEASURES, "the measure", &measure)?;
            let stop = named(&STOPS, "the reason to stop", &stop)?;
            Ok(History::new(measure, epochs.into_iter().map(epoch).collect(), best, stop))
        };
        let memory = |MemoryFile { units, information, weight_unit }| -> Result<_> {
            Memory::from_parts(units.inputs.try_into()?, units.targets.try_into()?, information)
                .with_weight_unit(weight_unit)
        };
        let held_out = |file: HeldOutFile| -> Result<_> {
            let mut held_out = HeldOut::new(file.rows, file.scores, file.linear_scores);
            held_out.errors = file.errors;
            held_out.linear_errors = file.linear_errors;
            if let Some(name) = file.scoring {
                held_out.scoring = named(&SCORINGS, "the scoring", &name)?;
            }
            Ok(held_out)
        };
        let spread = |factors: Vec<FactorFile>| {
            Spread(factors.into_iter().map(|FactorFile { input, points }| Factor { input, points }).collect())
        };
        let mut record = Self::default();
        record.method = file.method;
        record.rows = file.rows;
        record.history = file.history.map(history).transpose()?;
        record.held_out = file.held_out.map(held_out).transpose()?;
        record.spreads = file.spreads.into_iter().map(spread).collect();
        record.checksum = file.checksum;
        record.other_style = file.other_style.map(|it| OtherStyle::new(it.rules, it.scores, it.errors));
        record.increasing = file.increasing;
        record.decreasing = file.decreasing;
        record.refinement = file.refinement.map(Into::into);
        record.has_text_labels = file.text_labels;
        record.importance = file.importance;
        record.summaries =
            file.summaries.into_iter().map(|it| RuleSummary::new(it.coverage, it.means)).collect();
        record.residuals = file.residuals;
        record.memory = file.memory.map(memory).transpose()?;
        Ok(record)
    }
}
