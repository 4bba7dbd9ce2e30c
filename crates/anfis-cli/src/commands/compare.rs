//! `anfis compare`

use std::path::PathBuf;

use anfis::rules::{percent, rounded};
use anfis::{Comparison, Contender, Target};
use anyhow::Result;
use serde_json::{Value, json};

use crate::settings::{Compare, Settings};
use crate::tables::{ColumnArgs, ReadArgs};
use crate::terminal::{self, Bar};

#[derive(clap::Args)]
pub struct Args {
    /// A table: CSV, text, a workbook, MAT or ARFF; - for standard input
    data: PathBuf,
    /// The number of folds
    #[arg(long, value_name = "N", default_value_t = 5)]
    folds: usize,
    #[command(flatten)]
    columns: ColumnArgs,
    #[command(flatten)]
    settings: Settings<Compare>,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let data = args.read.read(&args.data, |file| file.dataset(&args.columns.columns()))?;
    let comparison = args.settings.options.compare(&data, args.folds, &Bar::new())?;
    let target = data.schema().target();
    terminal::result(|| as_json(&comparison, target, args.folds), || as_text(&comparison, target, args.folds))
}

fn measure(target: &Target) -> &'static str {
    if target.classes().is_some() { "accuracy" } else { "RMSE" }
}

fn as_json(comparison: &Comparison, target: &Target, folds: usize) -> Value {
    let method = |Contender { method, outcome, .. }: &Contender| match outcome {
        Ok(it) => json!({
            "method": method,
            "scores": it.scores,
            "spreads": it.spreads,
            "rules": it.rules,
            "seconds": it.seconds,
        }),
        Err(reason) => json!({ "method": method, "skipped": reason.to_string() }),
    };
    json!({
        "folds": folds,
        "measure": measure(target).to_lowercase(),
        "targets": target.columns(),
        "best": comparison.best,
        "leaders": comparison.leaders,
        "methods": comparison.contenders.iter().map(method).collect::<Vec<_>>(),
    })
}

fn as_text(comparison: &Comparison, target: &Target, folds: usize) -> String {
    let mut header = vec!["method".to_owned()];
    for name in target.columns() {
        header.extend([format!("{} of {name}", measure(target)), "±".to_owned()]);
    }
    header.extend(["rules", "seconds"].map(str::to_owned));
    let mut rows = Vec::new();
    let mut skipped = String::new();
    for Contender { method, outcome, .. } in &comparison.contenders {
        let performance = match outcome {
            Ok(performance) => performance,
            Err(reason) => {
                skipped += &format!("Skipped {method}: {reason}.\n");
                continue;
            }
        };
        let mut row = vec![method.to_string()];
        for (&score, &spread) in performance.scores.iter().zip(&performance.spreads) {
            row.extend(match target.classes() {
                Some(_) => [percent(score), percent(spread)],
                None => [rounded(score, 4), rounded(spread, 2)],
            });
        }
        row.extend([format!("{:.1}", performance.rules), format!("{:.2}", performance.seconds)]);
        rows.push(row);
    }
    let verdict = if comparison.best.is_some() { "Best" } else { "A tie" };
    let leaders = comparison.leaders.join(", ");
    let verdict =
        format!("{verdict} over {folds} folds: {leaders}. ± is the standard deviation between folds.");
    format!("{}\n\n{skipped}{verdict}", terminal::table(&header, rows))
}
