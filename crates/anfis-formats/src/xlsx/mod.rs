//! A model as a workbook whose formulas compute the prediction.
//!
//! The first sheet has one row of cells to fill in and copy down. Its formulas read every number from the
//! other two, which hold the words and the rules. A user's text is only ever written to cells of text, never
//! into a formula.

mod inputs;
mod rules;
mod shapes;
mod sheets;

use anfis_core::{Result, ensure, error};
use anfis_model::Inference;
use anfis_rules::{Combine, Wording};
use anfis_table::{Encoding, Schema};

use self::sheets::{Cell, Sheets};

/// The bytes of a workbook. `wording` is that of the model's rules.
///
/// # Errors
/// If the rules of a weighted mean conclude on different outputs, or the model is too large for a sheet.
pub fn write(schema: &Schema, model: &Inference, wording: &Wording) -> Result<Vec<u8>> {
    let base = model.rules();
    let is_dense = base.rules().iter().all(|rule| rule.conclusions.iter().all(Option::is_some));
    ensure!(
        !base.rules().is_empty() && (is_dense || base.logic().combine == Combine::WeightedSum),
        Unsupported,
        "a workbook needs rules that each conclude on every output; export it as .c"
    );
    let mut sheets = Sheets::default();
    for (source, span) in schema.spans() {
        let (low, high) = base.inputs()[span.start].given_range();
        let example = match &source.encoding {
            Encoding::Number { fill } => {
                Cell::Number(fill.filter(|fill| (low..=high).contains(fill)).unwrap_or(low.midpoint(high)))
            }
            Encoding::Categories { levels, .. } => Cell::Text(levels[levels.len() - 1].clone()),
        };
        sheets.add(source.label(), example);
    }
    sheets.given = schema.sources().len();
    let targets = schema.target().columns().iter().cloned();
    let probabilities = schema.target().classes().into_iter().flatten().map(|label| format!("p({label})"));
    for name in targets.chain(probabilities) {
        sheets.add(name, Cell::Number(0.0));
        sheets.results += 1;
    }
    let inputs = inputs::add(&mut sheets, schema, base, wording);
    for (at, result) in rules::add(&mut sheets, schema, model, wording, &inputs)?.into_iter().enumerate() {
        sheets.row[sheets.given + at].1 = Cell::Formula(result);
    }
    sheets.require_room(0)?;
    sheets.into_bytes().map_err(|cause| error!(Unsupported, "the workbook cannot be made: {cause}"))
}
