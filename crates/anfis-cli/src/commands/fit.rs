//! `anfis fit`

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anfis::rules::{Change, rounded};
use anfis::{History, Model, Style};
use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::settings::{Fit, Settings};
use crate::tables::{ColumnArgs, ReadArgs};
use crate::terminal::Bar;
use crate::{output, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// A table: CSV, text, a workbook, MAT or ARFF; - for standard input
    data: PathBuf,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// A table that checks the fit, in place of held-out rows
    #[arg(long, value_name = "FILE")]
    validation: Option<PathBuf>,
    /// A model, rule text or .fis file to train further; with --trainer online, it goes on from what it has
    /// learned
    #[arg(long, value_name = "FILE")]
    init: Option<PathBuf>,
    #[command(flatten)]
    columns: ColumnArgs,
    #[command(flatten)]
    settings: Settings<Fit>,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let inputs: Vec<&Path> =
        [&args.data].into_iter().chain(&args.validation).chain(&args.init).map(PathBuf::as_path).collect();
    output::check(&args.output, &inputs)?;
    let extension = args.output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    ensure!(
        !["fis", "c", "onnx", "csv", "tsv", "xlsx", "html", "rules"].contains(&extension.as_str()),
        "a model file is JSON, not .{extension}; fit to a .json file, and `anfis export` makes other formats"
    );
    let start = args.init.as_ref().map(Model::load).transpose()?;
    let data = args.read.rows_to_fit(&args.data, &args.columns, start.as_ref())?;
    let read_validation = |path: &PathBuf| args.read.read(path, |file| file.validation_for(&data));
    let validation = args.validation.as_ref().map(read_validation).transpose()?;

    let options = &args.settings.options;
    let model = match &start {
        Some(start) => options.train_further(start, &data, validation.as_ref(), &Bar::new())?,
        None => options.fit(&data, validation.as_ref(), None, &Bar::new())?,
    };
    terminal::notes(model.notes());
    output::write_text(&args.output, &model.to_json()?)?;
    terminal::result(|| as_json(&model), || summary(&model, args))
}

fn as_json(model: &Model) -> Value {
    let (schema, record) = (model.schema(), model.record());
    let measure = if model.classes().is_some() { "accuracy" } else { "rmse" };
    let held_out = record.held_out.as_ref().map(|it| {
        json!({
            "rows": it.rows,
            "scoring": it.scoring.adjective(),
            "measure": measure,
            "model": it.scores,
            "model_standard_error": it.errors,
            "linear": it.linear_scores,
            "linear_standard_error": it.linear_errors,
        })
    });
    let other = record.other_style.as_ref().map(|it| {
        json!({
            "style": other_style(model).name(),
            "rules": it.rules,
            "model": it.scores,
            "model_standard_error": it.errors,
        })
    });
    let best_epoch = record.history.as_ref().and_then(History::best_epoch);
    let refinement = record.refinement.as_ref().map(|it| {
        let change = |Change { variable, name, before, after }: &Change| {
            json!({ "variable": variable, "name": name, "before": before, "after": after })
        };
        json!({
            "measure": measure,
            "before": it.scores_before,
            "after": it.scores_after,
            "changes": it.changes.iter().map(change).collect::<Vec<_>>(),
        })
    });
    json!({
        "task": if model.classes().is_some() { "classification" } else { "regression" },
        "style": model.style().name(),
        "other_style": other,
        "rules": model.rule_count(),
        "rows": record.rows,
        "inputs": schema.columns(),
        "targets": schema.target().columns(),
        "classes": model.classes(),
        "method": record.method,
        "held_out": held_out,
        "refinement": refinement,
        "best_epoch": best_epoch.map(|it| json!({ "training": it.training, "checking": it.checking })),
    })
}

fn summary(model: &Model, args: &Args) -> String {
    let (schema, record) = (model.schema(), model.record());
    let targets =
        schema.target().columns().iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ");
    let task = match model.classes() {
        Some(classes) => format!("Classification of {targets} into {} classes", classes.len()),
        None if schema.horizon() > 0 => {
            format!("Regression of {targets}, {} row(s) ahead,", schema.horizon())
        }
        None => format!("Regression of {targets}"),
    };

    let inputs = schema.sources().len();

    let mut text = format!(
        "{task} from {inputs} input(s) and {} rows.\n{}, by {}.\n",
        record.rows,
        model.description(),
        record.method
    );
    // Writing to a string cannot fail.
    let _ = match (&record.held_out, &record.history) {
        (Some(held_out), _) => {
            let rows = format!("{} {} rows", held_out.rows, held_out.scoring.adjective());
            let scores = schema.target().columns().iter().zip(held_out.texts(model.classes().is_some()));
            scores.into_iter().try_for_each(|(name, [ours, linear])| match model.classes() {
                Some(_) => writeln!(text, "Accuracy on {rows}: {ours} (logistic regression: {linear})."),
                None => writeln!(text, "RMSE of {name:?} on {rows}: {ours} (linear regression: {linear})."),
            })
        }
        (None, Some(history)) => {
            let error = rounded(history.epochs[history.best].training, 5);
            writeln!(text, "Training {}: {error}. No rows were held out.", history.measure.name())
        }
        (None, None) => writeln!(text, "No rows were held out."),
    };
    if let Some(other) = &record.other_style {
        let (name, scores) = (other_style(model).name(), other.text(model.classes().is_some()));
        let measure = if model.classes().is_some() { "an accuracy" } else { "an RMSE" };
        text += &format!("--style {name} gives {} rule(s), with {measure} of {scores}.\n", other.rules);
    }
    if let Some(refinement) = &record.refinement {
        text += &format!("\n{refinement}");
    }
    let (saved, data) = (output::typed(&args.output), output::typed(&args.data));
    let apply = if schema.horizon() > 0 {
        format!("forecast {saved} {data} --steps 10")
    } else {
        format!("predict {saved} NEW-DATA")
    };
    text + &format!(
        "\nNext:\n  anfis rules {saved}\n  anfis {apply}\n  anfis report {saved} {data} -o report.html"
    )
}

fn other_style(model: &Model) -> Style {
    if model.style() == Style::Plain { Style::Precise } else { Style::Plain }
}
