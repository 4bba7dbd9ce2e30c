//! `anfis predict`

use std::path::PathBuf;

use anfis::{Matrix, Model, Predictions};
use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

use crate::output::{self, Csv};
use crate::tables::Applied;
use crate::terminal::{self, Bar};

#[derive(clap::Args)]
pub struct Args {
    /// The CSV file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Add each class's probability
    #[arg(long)]
    probabilities: bool,
    /// Add bounds that hold the true value with this probability, such as 0.9
    #[arg(long, value_name = "LEVEL")]
    interval: Option<f64>,
    #[command(flatten)]
    applied: Applied,
}

/// What is written for each row.
struct Columns<'a> {
    model: &'a Model,
    probabilities: bool,
    margins: Vec<f64>,
}

pub fn run(args: &Args) -> Result<()> {
    args.output.iter().try_for_each(|path| output::check(path, &args.applied.files()))?;
    let model = Model::load(&args.applied.model)?;
    ensure!(
        !args.probabilities || model.classes().is_some(),
        "--probabilities needs a classifier; for numbers, there is --interval"
    );
    let margins = args.interval.map(|level| model.margins(level)).transpose()?.unwrap_or_default();
    let columns = Columns { model: &model, probabilities: args.probabilities, margins };
    output::write(args.output.as_deref(), |out| {
        if terminal::wants_json() {
            let predictions = args.applied.read(|file, renames| file.predict(&model, renames))?;
            return Ok(writeln!(out, "{}", columns.json(&predictions))?);
        }
        // The header waits for the first rows, so that a file that cannot be read prints nothing.
        let mut header = columns.header()?;
        let render = |predictions| columns.csv(&predictions);
        let print = |rows: Vec<u8>| {
            out.write_all(&std::mem::take(&mut header))?;
            Ok(out.write_all(&rows)?)
        };
        args.applied
            .read(|file, renames| file.predict_in_parts(&model, renames, render, print, &Bar::new()))?;
        Ok(out.write_all(&header)?)
    })
}

impl Columns<'_> {
    fn names(&self) -> Vec<String> {
        let targets = self.model.schema().target().columns();
        let classes = self.model.classes().into_iter().flatten().filter(|_| self.probabilities);
        let bounds = targets
            .iter()
            .take(self.margins.len())
            .flat_map(|name| [format!("{name}_lower"), format!("{name}_upper")]);
        targets.iter().cloned().chain(classes.map(|label| format!("p({label})"))).chain(bounds).collect()
    }

    /// The numbers of one row, which follow its label if it has one.
    fn numbers<'a>(&'a self, outputs: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
        let shown = if self.model.classes().is_none() || self.probabilities { outputs } else { &[] };
        let bounds =
            outputs.iter().zip(&self.margins).flat_map(|(value, margin)| [value - margin, value + margin]);
        shown.iter().copied().chain(bounds)
    }

    fn labels(&self, predicted: &Matrix) -> Vec<&str> {
        let Some(labels) = self.model.classes() else { return Vec::new() };
        predicted.largest_per_row().into_iter().map(|class| labels[class].as_str()).collect()
    }

    fn header(&self) -> Result<Vec<u8>> {
        let mut csv = Csv::new();
        csv.text_row(self.names())?;
        csv.finish()
    }

    fn csv(&self, predictions: &Predictions) -> Result<Vec<u8>> {
        let predicted = predictions.outputs();
        let labels = self.labels(predicted);
        let blanks = vec![""; self.names().len()];
        let mut csv = Csv::new();
        for row in predictions.places() {
            let Some(row) = row else {
                csv.text_row(&blanks)?;
                continue;
            };
            if let Some(label) = labels.get(row) {
                csv.text(label)?;
            }
            self.numbers(&predicted[row]).try_for_each(|value| csv.numbers(&[value]))?;
            csv.end_row()?;
        }
        csv.finish()
    }

    /// A list of values under each column's name.
    fn json(&self, predictions: &Predictions) -> Value {
        let predicted = predictions.outputs();
        let names = self.names();
        let labels = self.labels(predicted);
        let mut lists = vec![Vec::new(); names.len()];
        for row in predictions.places() {
            let mut cells = Vec::new();
            if let Some(row) = row {
                cells.extend(labels.get(row).map(|label| json!(label)));
                cells.extend(self.numbers(&predicted[row]).map(Value::from));
            }
            cells.resize(names.len(), Value::Null);
            lists.iter_mut().zip(cells).for_each(|(list, cell)| list.push(cell));
        }
        let lists: Map<_, _> = names.into_iter().zip(lists.into_iter().map(Value::Array)).collect();
        json!({ "rows": predictions.places().len(), "predictions": lists })
    }
}
