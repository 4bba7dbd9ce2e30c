//! `anfis report`: one HTML page that needs no network.

mod chart;
pub mod clusters;
mod fit_charts;
mod input_charts;
pub mod scores;

use std::path::PathBuf;

use anfis::rules::rounded;
use anfis::{Evaluation, Model};
use anyhow::Result;
use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};

use crate::data::binding::{Applied, Loaded};
use crate::data::training;
use crate::terminal::Bar;
use crate::{output, terminal};

const MOST_RULES: usize = 300;
const MOST_CLASSES: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// The page to write
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    #[command(flatten)]
    applied: Applied,
}

struct Figure {
    caption: String,
    svg: String,
}

impl Figure {
    fn new(caption: impl Into<String>, svg: String) -> Self {
        Self { caption: caption.into(), svg }
    }
}

pub fn run(args: &Args) -> Result<()> {
    output::check(&args.output, &args.applied.files())?;
    let Loaded { mut model, table, .. } = args.applied.load(true)?;
    let evaluation = model.evaluate(&table)?;
    training::note_skipped(&table, &evaluation.data);
    if model.record().importance.is_empty() {
        model = model.summarized_on(&evaluation.data, &Bar::new())?;
    }
    let file = args.applied.data.file_name().unwrap_or_default().to_string_lossy();
    // The template's name ends in .html, which makes the engine escape every value.
    let page = Environment::new().render_named_str(
        "page.html",
        include_str!("page.html"),
        Serde(contents(&model, &evaluation, &file)?),
    )?;
    output::write_text(&args.output, &page)?;
    let file = args.output.display();
    terminal::result(|| json!({ "file": file.to_string() }), || format!("Wrote {file}."))
}

fn contents(model: &Model, evaluation: &Evaluation, file: &str) -> Result<Value> {
    let (record, rows) = (model.record(), evaluation.data.examples().inputs());
    let shown = |figures: Vec<Figure>| -> Vec<Value> {
        figures.into_iter().map(|Figure { caption, svg }| json!({ "caption": caption, "svg": svg })).collect()
    };
    let rule = |rule: usize| {
        let coverage = record.summaries.get(rule).map(|summary| scores::percent(summary.coverage));
        let text = model.rule_text(rule);
        let (condition, conclusion) =
            text.split_once(" then ").map_or((&text[..], None), |it| (it.0, Some(it.1)));
        json!({ "condition": condition, "conclusion": conclusion, "details": model.rule_details(rule), "coverage": coverage })
    };
    let held_out = record.held_out.as_ref().map(|it| {
        let score = |value: &f64| {
            if model.classes().is_some() { scores::percent(*value) } else { rounded(*value, 4) }
        };
        let listed = |values: &[f64]| values.iter().map(score).collect::<Vec<_>>().join(", ");
        json!({ "rows": it.rows, "model": listed(&it.scores), "linear": listed(&it.linear_scores) })
    });
    let behavior = [fit_charts::importance(model), input_charts::response(model, rows)?];
    let fit = fit_charts::agreement(evaluation)
        .into_iter()
        .chain(record.history.as_ref().and_then(fit_charts::curves));
    Ok(json!({
        "targets": model.schema().target.columns().join(", "),
        "file": file,
        "rows": evaluation.data.rows(),
        "inputs": model.schema().sources.len(),
        "method": record.method,
        "part": if model.rules().is_some() { "rule" } else { "cluster" },
        "count": model.rule_count(),
        "measure": if model.classes().is_some() { "accuracy" } else { "RMSE" },
        "baseline": evaluation.baseline_name,
        "held_out": held_out,
        "metrics": scores::metrics(evaluation),
        "confusion": scores::confusion(evaluation).filter(|rows| rows.len() <= MOST_CLASSES + 1),
        "rules": (0..model.rule_count().min(MOST_RULES)).map(rule).collect::<Vec<_>>(),
        "fit": shown(fit.collect()),
        "behavior": shown(behavior.into_iter().flatten().collect()),
        "sets": shown(input_charts::sets(model, rows)),
    }))
}
