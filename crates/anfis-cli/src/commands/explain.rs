//! `anfis explain`

use anfis::rules::{percent, rounded};
use anfis::{Contribution, Coverage, Explanation, Model};
use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::tables::Applied;
use crate::terminal;

/// Rules with a smaller share are added up in one line.
const NEGLIGIBLE: f64 = 0.005;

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
    let schema = model.schema();
    let class = model.classes().map(|_| outputs.largest_per_row()[0]);
    let names = schema.target().outputs();
    terminal::result(
        || {
            let explained: Vec<_> = explanations.iter().zip(names).map(as_json).collect();
            json!({
                "row": args.row,
                "class": class.map(|class| &names[class]),
                "prediction": outputs.values(),
                "outputs": explained,
            })
        },
        || {
            let cell = |(label, text): &(String, Option<String>)| {
                format!("{label} = {}", text.as_deref().unwrap_or("missing"))
            };
            let cells = cells.iter().map(cell).collect::<Vec<_>>().join(", ");
            let explained = |output: usize| {
                let name = &names[output];
                let value = rounded(explanations[output].value, 6);
                let headline = match class {
                    Some(_) => format!(
                        "{} is {name} ({}), with a score of {value}",
                        schema.target().columns()[0],
                        percent(outputs.values()[output])
                    ),
                    None => format!("{name} = {value}"),
                };
                format!("\n{headline}\n{}\n", parts(&model, &explanations[output]))
            };
            let shown = (0..names.len()).filter(|&output| class.is_none_or(|class| class == output));
            format!("Row {}: {cells}\n{}", args.row, shown.map(explained).collect::<String>())
        },
    )
}

fn as_json((explanation, name): (&Explanation, &String)) -> Value {
    let part = |it: &Contribution| {
        json!({
            "rule": it.rule + 1,
            "strength": it.strength,
            "share": it.share,
            "value": it.value,
            "amount": it.amount,
        })
    };
    let contributions: Vec<Value> = explanation.contributions.iter().map(part).collect();
    json!({ "name": name, "value": explanation.value, "contributions": contributions })
}

fn parts(model: &Model, explanation: &Explanation) -> String {
    let (main, rest): (Vec<&Contribution>, Vec<_>) =
        explanation.contributions.iter().partition(|it| it.share >= NEGLIGIBLE);
    let line = |it: &&Contribution| {
        vec![
            percent(it.share),
            rounded(it.value, 6),
            rounded(it.amount, 6),
            format!("{}. {}", it.rule + 1, model.rule_text(it.rule).unwrap_or_default()),
        ]
    };
    let (share, amount) = rest.iter().fold((0.0, 0.0), |sums, it| (sums.0 + it.share, sums.1 + it.amount));
    let others = (share > 0.0).then(|| {
        vec![percent(share), String::new(), rounded(amount, 6), format!("{} other rule(s)", rest.len())]
    });
    let remark = match explanation.coverage {
        Coverage::Faint => "\nThe row is far from every rule, so the strongest answer.",
        Coverage::NearestRule => "\nNo rule fires, so the nearest answers.",
        Coverage::MiddleOfRange => "\nNo rule fires, so the answer is the middle of the output's range.",
        _ => "",
    };
    terminal::table(&["share", "says", "adds", "rule"], main.iter().map(line).chain(others)) + remark
}
