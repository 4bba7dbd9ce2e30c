//! `anfis rules`

use std::path::PathBuf;

use anfis::rules::percent;
use anfis::{Model, RuleWords};
use anyhow::Result;
use serde_json::{Map, Value, json};

use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A model file, or a .fis file
    model: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let model = Model::load(&args.model)?;
    let rules = model.rules_in_words();
    let importance = model.importance();
    let as_json = |it: &RuleWords| json!({ "text": it.text, "details": it.details, "coverage": it.coverage });
    let as_text = |(rule, number): (&RuleWords, usize)| {
        let covered =
            rule.coverage.map(|share| format!("  [{} of rows]", percent(share))).unwrap_or_default();
        let details: String = rule.details.iter().map(|line| format!("   {line}\n")).collect();
        format!("{number}. {}{covered}\n{details}", rule.text)
    };
    terminal::result(
        || {
            let importance: Map<_, _> =
                importance.iter().map(|(name, share)| (name.clone(), Value::from(*share))).collect();
            json!({ "rules": rules.iter().map(as_json).collect::<Vec<_>>(), "importance": importance })
        },
        || {
            let rows = importance.iter().take(20).map(|(name, share)| vec![name.clone(), percent(*share)]);
            match rules.iter().zip(1..).map(as_text).collect::<String>() {
                text if text.is_empty() => "There are no rules.".to_owned(),
                text if importance.len() < 2 => text,
                text => format!("{text}\n{}", terminal::table(&["input", "importance"], rows)),
            }
        },
    )
}
