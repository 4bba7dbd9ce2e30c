//! Given rules after training: under the names of the data's columns, and beside what they were.

use anfis_core::{Matrix, Result, UncheckedSamples};
use anfis_model::Inference;
use anfis_record::Refinement;
use anfis_rules::generate::Variables;
use anfis_rules::{Combine, RuleBase, Term};
use anfis_table::{Note, Schema};

use crate::Dataset;
use crate::metrics::Metrics;
use crate::model::Predictor;

/// A target is out of reach if this share of its values is outside the range, by this share of the range.
const OUT_OF_REACH: f64 = 0.1;

/// Training saw the names that the rules came with, since those are what locks refer to.
pub(super) fn renamed(trained: &RuleBase, variables: Variables) -> Result<RuleBase> {
    let (mut inputs, mut outputs, rules, logic) = trained.clone().into_parts();
    inputs.iter_mut().zip(variables.inputs).for_each(|(input, new)| input.name = new.name);
    outputs.iter_mut().zip(variables.outputs).for_each(|(output, new)| output.name = new.name);
    RuleBase::new(inputs, outputs, rules, logic)
}

pub(super) fn refinement(
    given: &RuleBase,
    trained: &RuleBase,
    schema: &Schema,
    data: &Dataset,
) -> Result<Refinement> {
    let rows = &data.examples;
    let scores = |base: &RuleBase| -> Result<Vec<f64>> {
        let mut predicted =
            Predictor::of_rules(base.clone(), rows.has_classes()).predict(rows.inputs())?.into_values();
        schema.bounds().clamp(&mut predicted);
        let predicted = Matrix::computed(predicted, rows.targets().columns());
        Ok(Metrics::at_threshold(rows, &predicted, schema.threshold())?.scores())
    };
    let changes = trained.changes_from(&given.to_sugeno()?);
    let mut refinement = Refinement::new(changes, [scores(given)?, scores(trained)?]);
    refinement.has_classes = rows.has_classes();
    refinement.was_mamdani = given.mamdani().is_some();
    Ok(refinement)
}

/// What holds the trained rules back, or differs from the given ones without showing in their words.
pub(super) fn notes(given: &RuleBase, trained: &RuleBase, data: &Dataset) -> Result<Vec<Note>> {
    let (rows, mut notes) = (&data.examples, Vec::new());
    for (at, output) in trained.outputs().iter().enumerate().filter(|_| !rows.has_classes()) {
        let (low, high) = output.range;
        let reach = low - OUT_OF_REACH * (high - low)..=high + OUT_OF_REACH * (high - low);
        let outside = rows.targets().column(at).filter(|value| !reach.contains(value)).count();
        let is_held =
            |term: &Term| term.is_word() && reach.contains(&term.consequent.slopes_and_constant().1);
        let is_mean = trained.logic().combine == Combine::WeightedAverage;
        if is_mean && output.terms.iter().all(is_held) && outside as f64 > OUT_OF_REACH * rows.rows() as f64 {
            notes.push(Note::TargetsOutOfReach { column: output.name.clone(), range: output.range });
        }
    }
    if given.logic().fallback != trained.logic().fallback {
        let silent = Inference::new(trained.clone()).silent_rows(rows.inputs())?;
        notes.extend((silent > 0).then_some(Note::NoRuleFires { rows: silent, unanswered: false }));
    }
    Ok(notes)
}
