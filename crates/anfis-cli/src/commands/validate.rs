//! `anfis validate`

use std::path::PathBuf;

use anfis::{Folding, Model};
use anyhow::Result;

use crate::settings::{Fit, Settings};
use crate::tables::{ColumnArgs, ReadArgs};
use crate::terminal::{self, Bar};

#[derive(clap::Args)]
pub struct Args {
    /// A table: CSV, text, a workbook, MAT or ARFF; - for standard input
    data: PathBuf,
    /// The number of folds
    #[arg(long, value_name = "N", default_value_t = 5)]
    folds: usize,
    /// How often to shuffle the rows anew
    #[arg(long, value_name = "N", default_value_t = 1)]
    repeats: usize,
    /// Predict each fold from the rows before it, as is done anyway where rows have dates
    #[arg(long, conflicts_with = "group")]
    time_order: bool,
    /// A model, rule text or .fis file that each fold trains further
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
    let start = args.init.as_ref().map(Model::load).transpose()?;
    let data = args.read.rows_to_fit(&args.data, &args.columns, start.as_ref())?;
    let estimator =
        args.settings.options.estimator(&data, start.map(|it| it.rules_to_train()).transpose()?)?;
    let folding = Folding::new(args.folds).repeats(args.repeats).in_time_order(args.time_order);
    let validation = estimator.validate(&data, folding, &Bar::new())?;
    terminal::notes(&validation.notes);
    let text = || {
        let rows = validation.table();
        format!("{}\n\n{}", terminal::table(&rows[0], rows[1..].to_vec()), validation.key())
    };
    terminal::result(|| validation.to_json(), text)
}
