//! `anfis forecast`

use std::path::PathBuf;

use anfis::Model;
use anyhow::Result;
use serde_json::{Map, json};

use crate::output::{self, Csv};
use crate::tables::Applied;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// How many rows to add
    #[arg(long, value_name = "N", default_value_t = 1)]
    steps: usize,
    /// The CSV file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    applied: Applied,
}

pub fn run(args: &Args) -> Result<()> {
    args.output.iter().try_for_each(|path| output::check_table(path, &args.applied.files()))?;
    let model = Model::load(&args.applied.model)?;
    let series = args.applied.read(|file, renames| file.table_for(&model, renames))?;
    let (forecast, cautions) = model.forecast_with_cautions(&series.table, args.steps)?;
    terminal::notes(&cautions);
    let schema = model.schema();
    let targets = schema.target().columns();
    if args.steps > schema.horizon() && schema.columns().len() > targets.len() {
        terminal::note(
            "Other inputs keep their last value, unless the file has later rows with just the target empty.",
        );
    }
    output::write(args.output.as_deref(), |out| {
        if terminal::wants_json() {
            let lists: Map<_, _> = targets
                .iter()
                .zip(0..)
                .map(|(name, at)| (name.clone(), forecast.column(at).collect()))
                .collect();
            return Ok(writeln!(out, "{}", json!({ "steps": args.steps, "forecast": lists }))?);
        }
        let mut csv = Csv::new();
        csv.text_row(["step"].into_iter().chain(targets.iter().map(String::as_str)));
        for (values, step) in forecast.iter().zip(1..) {
            csv.text(&usize::to_string(&step));
            csv.numbers(values);
            csv.end_row();
        }
        Ok(out.write_all(&csv.finish())?)
    })
}
