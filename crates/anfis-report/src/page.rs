//! The HTML page.

use std::collections::HashSet;

use anfis_core::{Result, error};
use anfis_record::RuleWords;
use anfis_rules::{Input, RuleBase, percent};
use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};

use crate::chart::Figure;
use crate::{Measured, Subject, fit_charts, input_charts};

const MOST_RULES: usize = 300;
const MOST_CLASSES: usize = 40;

/// The page about a model and how it did on some rows, and each of its charts. `axes` holds the one or two
/// inputs that the response is drawn over, or none for the most important.
///
/// # Errors
/// If the rows are not the model's.
pub fn page(model: &dyn Subject, measured: &Measured, axes: &[usize]) -> Result<(String, Vec<Figure>)> {
    let (target, rows) = (model.schema().target(), measured.examples.inputs());
    let mut fit = fit_charts::agreement(target, measured);
    fit.extend(fit_charts::roc(target, measured));
    fit.extend(model.record().history.as_ref().and_then(fit_charts::curves));
    let behavior = [fit_charts::importance(model), input_charts::response(model, rows, axes)?];
    let charts = [
        fit,
        behavior.into_iter().flatten().collect(),
        input_charts::sets(model, rows, measured.examples.targets()),
    ];
    // The template's name ends in .html, which makes the engine escape every value.
    let html = Environment::new()
        .render_named_str("page.html", include_str!("page.html"), Serde(contents(model, measured, &charts)))
        .map_err(|cause| error!(Unsupported, "the page cannot be made: {cause}"))?;
    let mut figures = charts.concat();
    let mut names = HashSet::new();
    for (figure, number) in figures.iter_mut().zip(1..) {
        while !names.insert(figure.name.clone()) {
            figure.name += &format!("-{number}");
        }
    }
    Ok((html, figures))
}

fn contents(model: &dyn Subject, measured: &Measured, [fit, behavior, sets]: &[Vec<Figure>; 3]) -> Value {
    let record = model.record();
    let target = model.schema().target();
    let rows = measured.examples.inputs();
    let shown = |figures: &[Figure]| -> Vec<Value> {
        figures.iter().map(|it| json!({ "caption": it.caption, "svg": it.svg })).collect()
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
    let warp =
        |input: &Input| Some(format!("{} = {}", input.name_in_rules(), input.warp?.formula(&input.name)));
    let warps: Vec<String> = model.rules().into_iter().flat_map(RuleBase::inputs).filter_map(warp).collect();
    json!({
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
        "warps": warps,
        "key": model.rules().map(RuleBase::key).unwrap_or_default(),
        "is_type_2": model.rules().is_some_and(RuleBase::is_type_2),
        "refinement": record.refinement.as_ref().map(ToString::to_string),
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
        "fit": shown(fit),
        "behavior": shown(behavior),
        "sets": shown(sets),
    })
}
