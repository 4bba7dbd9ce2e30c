//! New models made from a fitted one: updated on more rows, or bound to other columns.

use anfis_core::{ColumnSummary, Observer, Result, ensure, error};

use anfis_rules::RuleBase;
use anfis_train::{Memory, Trained, Trainer};

use super::{Model, Predictor};
use crate::Dataset;
use crate::fit::{ClassWeights, summary};

impl Model {
    /// Goes on learning from new rows, in order, by recursive least squares. The sets stay, and named terms
    /// keep their order. At each row the past is discounted by `forgetting`; 1 forgets nothing. Held-out
    /// scores and intervals are withdrawn, since they describe the old model.
    ///
    /// # Errors
    /// If this is no ANFIS model, the rows have other columns, or the observer cancels.
    pub fn update(&self, data: &Dataset, forgetting: f64, observer: &dyn Observer) -> Result<Self> {
        let base = &self.rules_to_train()?;
        ensure!(
            self.record.increasing.is_empty() && self.record.decreasing.is_empty(),
            Incompatible,
            "online learning cannot keep this model increasing or decreasing; fit it anew"
        );
        data.require_columns_of(&self.schema)?;
        ensure!(
            data.schema.target().classes() == self.classes(),
            Incompatible,
            "the new rows must have the model's classes"
        );
        let data = &ClassWeights::default().apply(data, data)?;
        let memory =
            self.record.memory.clone().map_or_else(|| Memory::assumed(base, self.record.rows), Ok)?;
        let mut trainer = Trainer::online().forgetting(forgetting).resume(memory);
        if !base.is_first_order() {
            trainer = trainer.first_order(false);
        }
        let Trained { rules, history, memory, .. } = trainer.train(base, &data.examples, None, observer)?;
        let mut record = self.record.clone();
        record.method = "online learning from an earlier model".to_owned();
        record.rows = record.rows.saturating_add(data.rows());
        record.history = Some(history);
        record.held_out = None;
        record.other_style = None;
        record.refinement = None;
        record.residuals.clear();
        record.spreads.clear();
        record.checksum = None;
        record.memory = memory;
        Self::new(
            self.schema.clone(),
            Predictor::of_rules(rules, self.classes().is_some()),
            self.baseline.clone().map(|line| widened(line, data)).transpose()?,
            record,
        )
    }

    /// A copy of the rule base, as the start of another fit.
    ///
    /// # Errors
    /// If these are fuzzy functions.
    pub fn rules_to_train(&self) -> Result<RuleBase> {
        // New rows may lie beyond the old ranges.
        let base = self.rules().map(|base| base.clone().holding_inputs(false));
        base.ok_or_else(|| error!(Incompatible, "fuzzy functions cannot be trained further"))
    }

    /// The same model, with its importance and rule summaries measured on this data. An imported
    /// model has none until then.
    ///
    /// # Errors
    /// If the data has other columns, or the observer cancels.
    pub fn summarized_on(mut self, data: &Dataset, observer: &dyn Observer) -> Result<Self> {
        data.require_columns_of(&self.schema)?;
        data.examples.targets().require_columns(self.schema.target().outputs().len())?;
        self.record.importance =
            summary::importance(&self.schema, &self.predictor, &data.examples, observer)?;
        self.record.summaries = summary::summaries(&self.predictor, &data.examples)?;
        Ok(self)
    }

    /// The same model, naming the second of two classes from this probability on. A held-out score is
    /// withdrawn.
    ///
    /// # Errors
    /// Unless there are two classes, and it lies between 0 and 1.
    pub fn with_threshold(mut self, threshold: f64) -> Result<Self> {
        (self.record.held_out, self.record.other_style) = (None, None);
        Ok(Self { schema: self.schema.with_threshold(Some(threshold))?, ..self })
    }

    /// The same model, noting that its labels are text even where they look like numbers.
    pub fn with_text_labels(mut self) -> Self {
        let is_other_than_text =
            |label: &String| label.parse::<f64>().is_ok() || label == "True" || label == "False";
        self.record.has_text_labels =
            self.classes().is_some_and(|labels| labels.iter().all(is_other_than_text));
        self
    }

    /// A `.fis` file knows only indicators, named like `sex=F`. This makes the model read each from
    /// its text column, where `columns` has that and not the indicator.
    pub fn with_indicators_from(self, columns: &[String]) -> Self {
        Self { schema: self.schema.with_indicators_from(columns), ..self }
    }
}

/// The baseline holds the ranges of all rows that the model has learned from.
fn widened(line: RuleBase, data: &Dataset) -> Result<RuleBase> {
    let (mut inputs, outputs, rules, logic) = line.into_parts();
    for (input, column) in inputs.iter_mut().zip(ColumnSummary::of(data.examples.inputs())) {
        input.range = (input.range.0.min(column.min), input.range.1.max(column.max));
    }
    RuleBase::new(inputs, outputs, rules, logic)
}
