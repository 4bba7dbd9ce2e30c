//! Given rules after training: under the names of the data's columns, and beside what they were.

use anfis_core::{Matrix, Result, UncheckedSamples};
use anfis_record::Refinement;
use anfis_rules::RuleBase;
use anfis_rules::generate::Variables;
use anfis_table::Schema;

use crate::Dataset;
use crate::metrics::Metrics;
use crate::model::Predictor;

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
