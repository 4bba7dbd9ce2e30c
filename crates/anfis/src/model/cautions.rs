//! Rows on which a model's answer deserves less trust: far outside its training data, or under no rule.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anfis_core::parallel::Pass;
use anfis_core::{AsSamples, Result, Samples, vectorized};
use anfis_rules::{Combine, Fallback, rounded};
use anfis_table::{Note, Schema};

use super::{Model, Predictor};

/// A value is far outside if it passes the training range by this share of that range.
const REACH: f64 = 0.5;
/// Rules that add points stay flat past their last word, so they miss a trend sooner.
const FLAT_REACH: f64 = 0.1;
/// Notes name at most this many columns.
const MOST_COLUMNS: usize = 5;
/// Rows that are compared with the bounds in one run of vector instructions.
const RUN: usize = 16;

/// A count of such rows, which merges across parts of a table.
#[derive(Default)]
pub(crate) struct Cautions {
    /// For each input with any, how many rows, how far outside the farthest is, and its value.
    outside: BTreeMap<usize, (usize, f64, f64)>,
    silent: usize,
}

impl Model {
    /// Notes on any of these rows that lie far outside the training data, or on which no rule fires.
    ///
    /// # Errors
    /// If the rows are not finite or have the wrong width.
    pub fn cautions(&self, inputs: &(impl AsSamples + ?Sized)) -> Result<Vec<Note>> {
        Ok(Cautions::of(self, &inputs.as_samples()?)?.notes(self))
    }

    /// Whether one row is within or near the ranges that the model knows. It allocates nothing.
    #[inline]
    pub fn is_near_training_data(&self, row: &[f64]) -> bool {
        let reach = self.reach();
        row.iter().zip(self.schema.ranges()).all(|(value, &range)| bounds(range, reach).contains(value))
    }

    #[inline]
    fn reach(&self) -> f64 {
        if self.rules().is_some_and(|base| base.logic().combine == Combine::WeightedSum)
            && self.baseline.is_some()
        {
            FLAT_REACH
        } else {
            REACH
        }
    }
}

fn bounds((low, high): (f64, f64), reach: f64) -> RangeInclusive<f64> {
    low - reach * (high - low)..=high + reach * (high - low)
}

impl Cautions {
    pub fn of(model: &Model, inputs: &Samples) -> Result<Self> {
        inputs.require_columns(model.schema.width())?;
        let mut cautions = Self::default();
        if let Predictor::Rules(inference) = &model.predictor {
            cautions.silent = inference.silent_rows(inputs)?;
        }
        let bounds = bounds_of_numbers(&model.schema, model.reach());
        if any_outside(inputs, &bounds) {
            for row in inputs.iter() {
                for (input, (&value, (low, high))) in row.iter().zip(&bounds).enumerate() {
                    let distance = (low - value).max(value - high);
                    if distance > 0.0 {
                        cautions.add(input, (1, distance, value));
                    }
                }
            }
        }
        Ok(cautions)
    }

    fn add(&mut self, input: usize, (rows, distance, value): (usize, f64, f64)) {
        let own = self.outside.entry(input).or_default();
        *own = if distance > own.1 { (own.0 + rows, distance, value) } else { (own.0 + rows, own.1, own.2) };
    }

    #[cfg(feature = "read")]
    pub fn merge(&mut self, later: Self) {
        self.silent += later.silent;
        later.outside.into_iter().for_each(|(input, tally)| self.add(input, tally));
    }

    pub fn notes(self, model: &Model) -> Vec<Note> {
        let short = |value: f64| rounded(value, 6).parse().unwrap_or(value);
        let note = |(input, (rows, _, farthest)): (usize, (usize, f64, f64))| {
            let (low, high) = model.schema.ranges()[input];
            let column = model.schema.input_names().swap_remove(input);
            Note::Outside { column, rows, farthest: short(farthest), range: (short(low), short(high)) }
        };
        let mut notes: Vec<Note> = self.outside.into_iter().take(MOST_COLUMNS).map(note).collect();
        if self.silent > 0 {
            let unanswered =
                model.rules().is_some_and(|base| base.logic().fallback == Fallback::MiddleOfRange);
            notes.push(Note::NoRuleFires { rows: self.silent, unanswered });
        }
        notes
    }
}

/// An indicator has no outside.
fn bounds_of_numbers(schema: &Schema, reach: f64) -> Vec<(f64, f64)> {
    let mut all = vec![(f64::MIN, f64::MAX); schema.width()];
    for (_, span) in schema.spans().filter(|(source, _)| source.indicated_levels().is_empty()) {
        if let Some(&range) = schema.ranges().get(span.start) {
            all[span.start] = bounds(range, reach).into_inner();
        }
    }
    all
}

fn any_outside(inputs: &Samples, bounds: &[(f64, f64)]) -> bool {
    let (lows, highs): (Vec<f64>, Vec<f64>) =
        bounds.repeat(RUN.min(inputs.rows()).max(1)).into_iter().unzip();
    let count: usize = Pass::new(inputs.rows(), 2 * bounds.len()).fold(|rows| {
        let values = &inputs.values()[rows.start * bounds.len()..rows.end * bounds.len()];
        let mut count = 0;
        vectorized!(_simd => for run in values.chunks(lows.len()) {
            let cells = run.iter().zip(&lows).zip(&highs);
            count += cells.filter(|((value, low), high)| (value < low) | (value > high)).count();
        });
        count
    });
    count > 0
}
