//! `anfis rules`

use std::path::PathBuf;

use anfis::{Model, RuleWords};
use anyhow::Result;
use serde_json::{Map, Value, json};

use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A model file, rule text, or a .fis file
    model: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let model = Model::load(&args.model)?;
    terminal::result(|| as_json(&model), || model.to_string())
}

fn as_json(model: &Model) -> Value {
    let rule = |it: &RuleWords| json!({ "text": it.text, "details": it.details, "coverage": it.coverage });
    let importance: Map<_, _> =
        model.importance().into_iter().map(|(name, share)| (name, Value::from(share))).collect();
    json!({
    "style": model.style().name(),
    "rules": model.rules_in_words().iter().map(rule).collect::<Vec<_>>(),
    "importance": importance,
    "rule_table": model.rule_table().ok().as_ref().map(terminal::records),
    "word_table": model.word_table().ok().as_ref().map(terminal::records),
    "text": model.to_text().ok(),
    })
}
