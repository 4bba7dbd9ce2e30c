//! `anfis evaluate`

use anfis::Model;
use anyhow::Result;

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
    terminal::result(
        || evaluation.to_json(),
        || {
            let tables = [Some(evaluation.score_table()), evaluation.confusion_table()];
            let tables = tables.into_iter().flatten().map(|it| terminal::table(&it[0], it[1..].to_vec()));
            tables.chain(evaluation.key()).map(|paragraph| paragraph + "\n\n").collect()
        },
    )
}
