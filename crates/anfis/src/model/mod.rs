//! A fitted model, and predicting with it.

mod cautions;
mod evaluate;
mod explain;
mod files;
mod predictor;
mod revise;
mod scores;
mod series;
mod tables;
mod text;

use anfis_core::{AsSamples, Matrix, Result, Samples, UncheckedSamples, check, ensure, error};
use anfis_functions::FittedFunctions;
use anfis_record::{Record, metrics};
use anfis_rules::{Input, RuleBase, Words};
use anfis_table::{Note, Schema, Table, Target};

use crate::Style;

#[cfg(feature = "read")]
pub(crate) use self::cautions::Cautions;
pub use self::evaluate::Evaluation;
#[cfg(feature = "read")]
pub(crate) use self::evaluate::with_any_classes;
pub use self::files::ExportSettings;
pub(crate) use self::predictor::Predictor;
pub(crate) use self::scores::{heading, positive_class, shown};

/// A fitted or imported model. Printing it gives its [rule text](Self::to_text).
///
/// Its outputs are the targets, or for a classifier the probability of each class.
#[derive(Clone, Debug)]
pub struct Model {
    schema: Schema,
    predictor: Predictor,
    baseline: Option<RuleBase>,
    record: Record,
    notes: Vec<Note>,
}

impl Model {
    /// Checks that the parts belong together.
    pub(crate) fn new(
        schema: Schema,
        predictor: Predictor,
        baseline: Option<RuleBase>,
        mut record: Record,
    ) -> Result<Self> {
        // A file of format version 1 has a summary of any start too.
        if predictor
            .rules()
            .and_then(RuleBase::start)
            .is_some_and(|start| record.summaries.len() == start + 1)
        {
            record.summaries.pop();
        }
        let outputs = schema.target().outputs().len();
        let classes = schema.target().classes().is_some();
        let baseline_size = baseline.iter().map(|base| (base.inputs().len(), base.outputs().len()));
        for size in [predictor.size()].into_iter().chain(baseline_size) {
            check::count("inputs, as in the schema", schema.width(), size.0)?;
            check::count("outputs, as in the schema", outputs, size.1)?;
        }
        let none_or = |count: usize, expected: usize| count == 0 || count == expected;
        let scores = if classes { 1 } else { outputs };
        let consistent = none_or(record.importance.len(), schema.sources().len())
            && none_or(record.summaries.len(), predictor.rule_count())
            && record.summaries.iter().all(|summary| summary.means.len() == outputs)
            && none_or(record.residuals.len(), outputs)
            && record
                .residuals
                .iter()
                .all(|sizes| sizes.is_sorted() && sizes.first().is_some_and(|&size| size >= 0.0))
            && record.held_out.iter().all(|it| it.scores.len() == scores && it.linear_scores.len() == scores)
            && none_or(record.spreads.len(), outputs)
            && record.spreads.iter().all(|spread| spread.is_sound(schema.width()))
            && record.history.iter().all(|history| history.best < history.epochs.len())
            && !matches!(&predictor, Predictor::Functions(functions) if functions.has_classes() != classes);
        ensure!(consistent, Inconsistent, "the model's record does not match its columns and rules");
        let learned_on = baseline.as_ref().or(predictor.rules()).map_or(&[][..], RuleBase::inputs);
        // Rule text does not say where plain rules, or an input without sets, were learned.
        let is_unknown = |input: &Input| {
            baseline.is_none() && (input.range.0 == input.range.1 || Words::of(input).is_some())
        };
        let schema = schema.with_ranges(
            learned_on
                .iter()
                .map(|input| if is_unknown(input) { (-1e150, 1e150) } else { input.given_range() })
                .collect(),
        );
        Ok(Self { schema, predictor, baseline, record, notes: Vec::new() })
    }

    pub(crate) fn with_notes(self, notes: Vec<Note>) -> Self {
        Self { notes, ..self }
    }

    pub(crate) fn into_parts(self) -> (Schema, Predictor, Option<RuleBase>, Record, Vec<Note>) {
        (self.schema, self.predictor, self.baseline, self.record, self.notes)
    }

    /// What the user should know of the fit that has just made it. These are not saved.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// A model of rules written by hand or read from a file, as they are.
    ///
    /// # Errors
    /// If there are more inputs or outputs than the limits allow.
    pub fn from_rules(base: RuleBase) -> Result<Self> {
        let target = Target::Numbers(base.outputs().iter().map(|output| output.name.clone()).collect());
        let schema = Schema::of_numbers(base.inputs().iter().map(|input| input.name.clone()), target)?;
        Self::new(schema, Predictor::of_rules(base, false), None, Record::default())
    }

    /// The columns it reads and predicts.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// Facts about its fit: the history, held-out scores, importance and more.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Each input's share in how predictions vary, largest first. An imported model has none.
    pub fn importance(&self) -> Vec<(String, f64)> {
        let mut shares: Vec<(String, f64)> = Vec::new();
        for (source, &share) in self.schema.sources().iter().zip(&self.record.importance) {
            // The indicators of an imported model are sources of their own.
            match shares.last_mut().filter(|(label, _)| *label == source.label()) {
                Some((_, total)) => *total += share,
                None => shares.push((source.label(), share)),
            }
        }
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares
    }

    /// The rule base, unless these are fuzzy functions.
    pub fn rules(&self) -> Option<&RuleBase> {
        self.predictor.rules()
    }

    /// The fuzzy functions, unless this is a rule base.
    pub fn functions(&self) -> Option<&FittedFunctions> {
        match &self.predictor {
            Predictor::Rules(_) => None,
            Predictor::Functions(functions) => Some(functions),
        }
    }

    /// Whether its rules are plain, or of any other kind.
    pub fn style(&self) -> Style {
        if self.rules().is_some_and(RuleBase::is_plain) { Style::Plain } else { Style::Precise }
    }

    /// The number of rules, or of clusters. The start of plain rules does not count.
    pub fn rule_count(&self) -> usize {
        self.predictor.rule_count()
    }

    /// A classifier's labels, in the order of its outputs.
    pub fn classes(&self) -> Option<&[String]> {
        self.schema.target().classes()
    }

    /// The outputs for each row of inputs. A text column counts as its indicators.
    ///
    /// # Errors
    /// If the rows are not finite or have the wrong width.
    pub fn predict(&self, inputs: &(impl AsSamples + ?Sized)) -> Result<Matrix> {
        Ok(self.within_bounds(self.predictor.predict(&inputs.as_samples()?)?))
    }

    fn within_bounds(&self, outputs: Matrix) -> Matrix {
        let columns = outputs.columns();
        let mut values = outputs.into_values();
        self.schema.bounds().clamp(&mut values);
        Matrix::computed(values, columns)
    }

    /// Writes the outputs for one row. A rule base allocates nothing, unless it warps or holds over 64
    /// inputs, or is Mamdani or type-2 and this is the thread's first call.
    ///
    /// # Errors
    /// If the row is not finite, or either slice has the wrong length.
    #[inline]
    pub fn predict_row(&self, row: &[f64], outputs: &mut [f64]) -> Result<()> {
        self.predictor.predict_row(row, outputs)?;
        self.schema.bounds().clamp(outputs);
        Ok(())
    }

    /// The outputs for each row of a table, whose columns are found by name. For a series, they
    /// begin after the [`lead`](Schema::lead).
    ///
    /// # Errors
    /// As [`Schema::encode`].
    pub fn predict_table(&self, table: &Table) -> Result<Matrix> {
        self.predict(&self.schema.encode(table)?)
    }

    /// For a type-2 system, the left and the right end of the interval whose middle is each output, within
    /// any bounds. It shows how vague the sets are, and is no interval of errors.
    ///
    /// # Errors
    /// As [`predict`](Self::predict), and if this is no type-2 system that predicts numbers.
    pub fn output_intervals(&self, inputs: &(impl AsSamples + ?Sized)) -> Result<[Matrix; 2]> {
        let (Predictor::Rules(inference), None) = (&self.predictor, self.classes()) else {
            return Err(error!(
                Incompatible,
                "only type-2 rules that predict numbers have an interval of their own"
            ));
        };
        Ok(inference.output_intervals(&inputs.as_samples()?)?.map(|ends| self.within_bounds(ends)))
    }

    /// The class of each row: the likeliest, or as the threshold says.
    ///
    /// # Errors
    /// As [`predict`](Self::predict), and if this is no classifier.
    pub fn classify(&self, inputs: &(impl AsSamples + ?Sized)) -> Result<Vec<&str>> {
        let labels =
            self.classes().ok_or_else(|| error!(Incompatible, "this model predicts numbers, not classes"))?;
        Ok(self.decisions(&self.predict(inputs)?).into_iter().map(|class| labels[class].as_str()).collect())
    }

    /// The place of the class that each row of probabilities names.
    pub fn decisions(&self, probabilities: &Samples) -> Vec<usize> {
        metrics::decisions(probabilities, self.schema.threshold())
    }

    /// For each row and target, the half-width of an interval around the `predicted` value that holds the
    /// true one with probability `level`. It is a conformal quantile of the held-out errors, wider or
    /// narrower as the errors are on such rows.
    ///
    /// # Errors
    /// If the level is not between 0 and 1, too few rows were held out to support it, or the sizes differ.
    pub fn margins(
        &self,
        inputs: &(impl AsSamples + ?Sized),
        predicted: &Samples,
        level: f64,
    ) -> Result<Matrix> {
        let quantiles = self.error_quantiles(level)?;
        let inputs = inputs.as_samples()?;
        inputs.require_columns(self.schema.width())?;
        predicted.require_columns(quantiles.len())?;
        check::count("predictions", inputs.rows(), predicted.rows())?;
        let mut margins = Vec::with_capacity(predicted.values().len());
        for (row, values) in inputs.iter().zip(predicted.iter()) {
            for (output, (quantile, &value)) in quantiles.iter().zip(values).enumerate() {
                margins.push(
                    quantile * self.record.spreads.get(output).map_or(1.0, |spread| spread.at(row, value)),
                );
            }
        }
        Ok(Matrix::computed(margins, quantiles.len()))
    }

    /// The lower and the upper ends of those intervals, within the model's bounds.
    ///
    /// # Errors
    /// As [`margins`](Self::margins).
    pub fn intervals(
        &self,
        inputs: &(impl AsSamples + ?Sized),
        predicted: &Samples,
        level: f64,
    ) -> Result<[Matrix; 2]> {
        let margins = self.margins(inputs, predicted, level)?;
        Ok([-1.0, 1.0].map(|side| {
            let mut ends: Vec<f64> = predicted
                .values()
                .iter()
                .zip(margins.values())
                .map(|(value, margin)| value + side * margin)
                .collect();
            self.schema.bounds().clamp(&mut ends);
            Matrix::computed(ends, margins.columns())
        }))
    }

    /// Checks that the model can give intervals at this level.
    ///
    /// # Errors
    /// As [`margins`](Self::margins).
    pub fn check_level(&self, level: f64) -> Result<()> {
        self.error_quantiles(level).map(drop)
    }

    fn error_quantiles(&self, level: f64) -> Result<Vec<f64>> {
        check::setting("level", level, level > 0.0 && level < 1.0, "above 0 and below 1")?;
        ensure!(self.classes().is_none(), Incompatible, "a classifier gives probabilities, not intervals");
        let held_out = self.record.residuals.iter().map(Vec::len).min().unwrap_or(0);
        ensure!(
            held_out > 0,
            TooFewRows,
            "this model has no intervals: it was imported, updated online, or fitted with no rows held out"
        );
        let rank = (((held_out + 1) as f64 * level - 1e-9).ceil() as usize).max(1);
        let needed = (level / (1.0 - level) * (1.0 - 1e-9)).ceil().max(1.0);
        ensure!(
            rank <= held_out,
            TooFewRows,
            "an interval at level {level} needs {needed} held-out row(s), and this model has {held_out}"
        );
        Ok(self.record.residuals.iter().map(|sizes| sizes[rank - 1]).collect())
    }
}
