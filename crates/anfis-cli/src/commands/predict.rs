//! `anfis predict`

use std::borrow::Cow;
use std::path::PathBuf;

use anfis::{ClusterModel, Matrix, Model, Predictions, RuleBase};
use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

use crate::assignments::Assignments;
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
    /// Add the ends of the interval whose middle is a type-2 system's output
    #[arg(long)]
    output_interval: bool,
    /// Add each rule's strength, or in a weighted mean its share
    #[arg(long)]
    strengths: bool,
    /// Columns to copy to the output, such as keys
    #[arg(long, value_name = "A,B")]
    keep: Vec<String>,
    #[command(flatten)]
    applied: Applied,
}

/// What is written for each row.
struct Columns<'a> {
    model: &'a Model,
    probabilities: bool,
    interval: Option<f64>,
    output_interval: bool,
    strengths: bool,
}

pub fn run(args: &Args) -> Result<()> {
    args.output.iter().try_for_each(|path| output::check_table(path, &args.applied.files()))?;
    if ClusterModel::is_at(&args.applied.model) {
        return assign(args, &ClusterModel::load(&args.applied.model)?);
    }
    let model = Model::load(&args.applied.model)?;
    ensure!(
        !args.probabilities || model.classes().is_some(),
        "--probabilities needs a classifier; for numbers, there is --interval"
    );
    args.interval.map_or(Ok(()), |level| model.check_level(level))?;
    ensure!(
        !args.output_interval || model.rules().is_some_and(RuleBase::is_type_2),
        "--output-interval needs a type-2 system; for the size of a fitted model's errors, there \
         is --interval"
    );
    let columns = Columns {
        model: &model,
        probabilities: args.probabilities,
        interval: args.interval,
        output_interval: args.output_interval,
        strengths: args.strengths,
    };
    output::write(args.output.as_deref(), |out| {
        args.applied.read(|file, renames| {
            let mut renames = renames.clone();
            renames.keep.clone_from(&args.keep);
            if terminal::wants_json() {
                return Ok(writeln!(out, "{}", columns.json(&file.predict(&model, &renames)?)?)?);
            }
            // The header waits for the first rows, so that a file that cannot be read prints nothing.
            let mut has_header = false;
            let render = |predictions: Predictions| {
                Ok((predictions.kept().names().to_vec(), columns.csv(&predictions)?))
            };
            let print = |(kept, rows): (Vec<String>, Vec<u8>)| -> Result<()> {
                if !std::mem::replace(&mut has_header, true) {
                    out.write_all(&columns.header(&kept))?;
                }
                Ok(out.write_all(&rows)?)
            };
            file.predict_in_parts(&model, &renames, render, print, &Bar::new())?;
            if !has_header {
                out.write_all(&columns.header(&args.keep))?;
            }
            Ok(())
        })
    })
}

fn assign(args: &Args, model: &ClusterModel) -> Result<()> {
    ensure!(
        args.interval.is_none() && !(args.output_interval || args.strengths || args.probabilities),
        "saved clusters give only each row's cluster and memberships; leave out the options that add columns"
    );
    let points = args.applied.read(|file, renames| {
        let mut renames = renames.clone();
        renames.keep.clone_from(&args.keep);
        file.points_for(model, &renames)
    })?;
    let assignments = Assignments::new(model.clusters(), &points)?;
    output::write(args.output.as_deref(), |out| {
        if terminal::wants_json() {
            Ok(writeln!(out, "{}", assignments.json()?)?)
        } else {
            assignments.write_csv(out)
        }
    })
}

impl Columns<'_> {
    fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for target in self.model.schema().target().columns() {
            names.push(target.clone());
            names.extend(
                self.interval.iter().flat_map(|_| [format!("{target}_lower"), format!("{target}_upper")]),
            );
            if self.output_interval {
                names.extend([format!("{target}_left"), format!("{target}_right")]);
            }
        }
        let classes = self.model.classes().into_iter().flatten().filter(|_| self.probabilities);
        names.extend(classes.map(|label| format!("p({label})")));
        names.extend(
            (1..=self.model.rule_count()).filter(|_| self.strengths).map(|number| format!("rule {number}")),
        );
        names
    }

    /// The numbers of each predicted row, which follow its label if it has one, and how many those are.
    fn numbers<'a>(&self, predictions: &'a Predictions) -> Result<(Cow<'a, [f64]>, usize)> {
        let (own, width) = self.results(predictions)?;
        if !self.strengths || self.model.rule_count() == 0 {
            return Ok((own, width));
        }
        let table = self.model.strengths(predictions.inputs())?;
        let columns: Vec<&[f64]> =
            table.names().iter().map(|name| table.numbers(name)).collect::<anfis::Result<_>>()?;
        let line = |row: usize| {
            own[row * width..][..width].iter().copied().chain(columns.iter().map(move |column| column[row]))
        };
        Ok(((0..table.rows()).flat_map(line).collect(), width + columns.len()))
    }

    /// The same without the strengths.
    fn results<'a>(&self, predictions: &'a Predictions) -> Result<(Cow<'a, [f64]>, usize)> {
        let outputs = predictions.outputs();
        let mut ends = Vec::new();
        if let Some(level) = self.interval {
            ends.extend(self.model.intervals(predictions.inputs(), outputs, level)?);
        }
        if self.output_interval {
            ends.extend(self.model.output_intervals(predictions.inputs())?);
        }
        if ends.is_empty() {
            let is_shown = self.model.classes().is_none() || self.probabilities;
            return Ok((Cow::Borrowed(outputs.values()), if is_shown { outputs.columns() } else { 0 }));
        }
        let with_ends = |at: usize| [outputs].into_iter().chain(&ends).map(move |part| part.values()[at]);
        Ok(((0..outputs.values().len()).flat_map(with_ends).collect(), (1 + ends.len()) * outputs.columns()))
    }

    fn labels(&self, predicted: &Matrix) -> Vec<&str> {
        let Some(labels) = self.model.classes() else { return Vec::new() };
        self.model.decisions(predicted).into_iter().map(|class| labels[class].as_str()).collect()
    }

    fn header(&self, kept: &[String]) -> Vec<u8> {
        let mut csv = Csv::new();
        csv.text_row([output::kept_names(kept, &self.names()), self.names()].concat());
        csv.finish()
    }

    fn csv(&self, predictions: &Predictions) -> Result<Vec<u8>> {
        let labels = self.labels(predictions.outputs());
        let (numbers, width) = self.numbers(predictions)?;
        let kept = output::columns_of(predictions.kept())?;
        let blanks = vec![""; self.names().len()];
        let mut csv = Csv::new();
        for (line, row) in predictions.places().enumerate() {
            csv.kept(&kept, line);
            let Some(row) = row else {
                csv.text_row(&blanks);
                continue;
            };
            if let Some(label) = labels.get(row) {
                csv.text(label);
            }
            csv.numbers(&numbers[row * width..][..width]);
            csv.end_row();
        }
        Ok(csv.finish())
    }

    /// A list of values under each column's name.
    fn json(&self, predictions: &Predictions) -> Result<Value> {
        let names = [output::kept_names(predictions.kept().names(), &self.names()), self.names()].concat();
        let labels = self.labels(predictions.outputs());
        let (numbers, width) = self.numbers(predictions)?;
        let kept = output::columns_of(predictions.kept())?;
        let mut lists = vec![Vec::new(); names.len()];
        for (line, row) in predictions.places().enumerate() {
            let mut cells: Vec<Value> = kept.iter().map(|column| json!(column.get(line))).collect();
            if let Some(row) = row {
                cells.extend(labels.get(row).map(|label| json!(label)));
                cells.extend(numbers[row * width..][..width].iter().copied().map(Value::from));
            }
            cells.resize(names.len(), Value::Null);
            lists.iter_mut().zip(cells).for_each(|(list, cell)| list.push(cell));
        }
        let lists: Map<_, _> = names.into_iter().zip(lists.into_iter().map(Value::Array)).collect();
        Ok(json!({ "rows": predictions.places().len(), "predictions": lists }))
    }
}
