//! `anfis evaluate`

use anfis::Model;
use anyhow::Result;
use serde_json::json;

use crate::tables::Applied;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    applied: Applied,
}

pub fn run(args: &Args) -> Result<()> {
    let model = Model::load(&args.applied.model)?;
    let data = args.applied.read(|file, renames| file.dataset_for(&model, renames))?;
    let evaluation = model.evaluate_dataset(data)?;
    terminal::notes(&evaluation.notes);
    let target = evaluation.data.schema().target();
    terminal::result(
        || {
            json!({
                "rows": evaluation.data.rows(),
                "targets": target.columns(),
                "classes": target.classes(),
                "metrics": evaluation.metrics,
                "standard_errors": evaluation.errors,
                "baseline": { "name": evaluation.baseline_name, "metrics": evaluation.baseline },
            })
        },
        || {
            let tables = [Some(evaluation.score_table()), evaluation.confusion_table()];
            tables
                .into_iter()
                .flatten()
                .map(|it| terminal::table(&it[0], it[1..].to_vec()) + "\n\n")
                .collect()
        },
    )
}
