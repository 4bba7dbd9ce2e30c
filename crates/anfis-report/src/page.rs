//! The HTML page.

use anfis_core::{Result, error};
use anfis_record::RuleWords;
use anfis_rules::{RuleBase, percent};
use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};

use crate::chart::Figure;
use crate::{Measured, Subject, fit_charts, input_charts};

const MOST_RULES: usize = 300;
const MOST_CLASSES: usize = 40;

/// The page about a model and how it did on some rows.
///
/// # Errors
/// If the rows are not the model's.
pub fn page(model: &dyn Subject, measured: &Measured) -> Result<String> {
    // The template's name ends in .html, which makes the engine escape every value.
    Environment::new()
        .render_named_str("page.html", include_str!("page.html"), Serde(contents(model, measured)?))
        .map_err(|cause| error!(Unsupported, "the page cannot be made: {cause}"))
}

fn contents(model: &dyn Subject, measured: &Measured) -> Result<Value> {
    let record = model.record();
    let target = model.schema().target();
    let rows = measured.examples.inputs();
    let shown = |figures: Vec<Figure>| -> Vec<Value> {
        figures.into_iter().map(|Figure { caption, svg }| json!({ "caption": caption, "svg": svg })).collect()
    };
    let rule = |RuleWords { text, details, coverage, .. }| {
        let (condition, conclusion) =
            text.split_once(" then ").map_or((&text[..], None), |it| (it.0, Some(it.1)));
        let coverage = coverage.map(percent);
        json!({ "condition": condition, "conclusion": conclusion, "details": details, "coverage": coverage })
    };
    let held_out = record.held_out.as_ref().map(|it| {
        let texts = it.texts(target.classes().is_some());
        let listed =
            |side: usize| texts.iter().map(|pair| pair[side].as_str()).collect::<Vec<_>>().join(", ");
        json!({ "rows": it.rows, "kind": it.scoring.adjective(), "model": listed(0), "linear": listed(1) })
    });
    let words = model.rules_in_words();
    let count = words.len();
    let rules: Vec<Value> = words.into_iter().take(MOST_RULES).map(rule).collect();
    let other_style = record
        .other_style
        .as_ref()
        .map(|it| json!({ "rules": it.rules, "scores": it.text(target.classes().is_some()) }));
    let behavior = [fit_charts::importance(model), input_charts::response(model, rows)?];
    let fit = fit_charts::agreement(target, measured)
        .into_iter()
        .chain(record.history.as_ref().and_then(fit_charts::curves));
    Ok(json!({
        "targets": target.columns().join(", "),
        "file": measured.name,
        "rows": rows.rows(),
        "inputs": model.schema().sources().len(),
        "method": record.method,
        "part": if model.rules().is_some() { "rule" } else { "cluster" },
        "count": count,
    "description": model.description(),
    "is_plain": model.rules().is_some_and(RuleBase::is_plain),
    "start": model.start(),
    "classes": target.classes().map(<[String]>::len),
    "other_style": other_style,
    "lowest": Some(model.schema().bounds().low()).filter(|end| end.is_finite()),
    "highest": Some(model.schema().bounds().high()).filter(|end| end.is_finite()),
        "measure": if target.classes().is_some() { "accuracy" } else { "RMSE" },
        "baseline": measured.baseline_name,
        "held_out": held_out,
        "notes": measured.notes,
        "metrics": measured.scores,
        "confusion": measured.confusion.as_ref().filter(|rows| rows.len() <= MOST_CLASSES + 1),
        "rules": rules,
        "fit": shown(fit.collect()),
        "behavior": shown(behavior.into_iter().flatten().collect()),
        "sets": shown(input_charts::sets(model, rows)),
    }))
}
