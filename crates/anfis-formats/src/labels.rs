//! Naming the variables of a rule base after the columns that they come from.

use anfis_rules::{Category, Input, Output};
use anfis_table::{Encoding, MISSING, Schema};

/// Gives each input and output its name, and each indicator its category. There must be as many as the schema
/// has.
pub fn label(schema: &Schema, inputs: &mut [Input], outputs: &mut [Output]) {
    for (input, name) in inputs.iter_mut().zip(schema.input_names()) {
        input.name = name;
        input.category = None;
    }
    for (output, name) in outputs.iter_mut().zip(schema.target().outputs()) {
        output.name.clone_from(name);
    }
    for (source, span) in schema.spans().filter(|(source, _)| !source.is_lone_indicator()) {
        if source.has_missing_indicator() {
            inputs[span.start + 1].category =
                Some(Category { column: source.label(), level: MISSING[0].to_owned(), other: None });
        }
        let Encoding::Categories { levels, .. } = &source.encoding else { continue };
        for (input, level) in inputs[span].iter_mut().zip(source.indicated_levels()) {
            let other = (levels.len() == 2).then(|| levels[0].clone());
            input.category = Some(Category { column: source.label(), level: level.clone(), other });
        }
    }
}
