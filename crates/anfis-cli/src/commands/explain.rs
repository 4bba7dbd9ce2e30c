//! `anfis explain`

use anfis::{Contribution, Explanation, Model};
use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::tables::Applied;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The row of data, from 1
    #[arg(long, value_name = "N", default_value_t = 1)]
    row: usize,
    #[command(flatten)]
    applied: Applied,
}

pub fn run(args: &Args) -> Result<()> {
    let model = Model::load(&args.applied.model)?;
    let file = args.applied.read(|file, renames| file.table_for(&model, renames))?;
    let rows = file.file_rows;
    ensure!((1..=rows).contains(&args.row), "--row must be from 1 to {rows}, but is {}", args.row);
    let (inputs, cells) = file.inputs_of(args.row - 1)?;
    terminal::notes(&model.cautions(&inputs)?);
    let outputs = model.predict(&inputs)?;
    let explanations = model.explain(inputs.values())?;
    let receipt = model.receipt(inputs.values(), &model.deciding_outputs(inputs.values())?)?;
    let degrees = model.degrees(&inputs).ok().and_then(|table| terminal::records(&table).pop());
    let schema = model.schema();
    let class = model.classes().map(|_| model.decisions(&outputs)[0]);
    let names = schema.target().outputs();
    terminal::result(
        || {
            let explained: Vec<_> = explanations.iter().zip(names).map(as_json).collect();
            json!({
                "row": args.row,
                "class": class.map(|class| &names[class]),
                "prediction": outputs.values(),
                "degrees": degrees,
            "outputs": explained,
            })
        },
        || {
            let cell = |(label, text): &(String, Option<String>)| {
                format!("{label} = {}", text.as_deref().unwrap_or("missing"))
            };
            let cells = cells.iter().map(cell).collect::<Vec<_>>().join(", ");
            format!("Row {}: {cells}\n\n{receipt}", args.row)
        },
    )
}

fn as_json((explanation, name): (&Explanation, &String)) -> Value {
    let part = |it: &Contribution| {
        json!({
            "rule": it.rule + 1,
            "strength": it.strength,
            "lower_strength": it.lower_strength,
            "share": it.share,
            "value": it.value,
            "amount": it.amount,
        })
    };
    let contributions: Vec<Value> = explanation.contributions.iter().map(part).collect();
    let Explanation { value, interval, .. } = explanation;
    json!({ "name": name, "value": value, "interval": interval, "contributions": contributions })
}
