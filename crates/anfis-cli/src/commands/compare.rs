//! `anfis compare`

use std::path::PathBuf;

use anyhow::Result;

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
    let text = || {
        let rows = comparison.table();
        format!("{}\n\n{}", terminal::table(&rows[0], rows[1..].to_vec()), comparison.verdict())
    };
    terminal::result(|| comparison.to_json(), text)
}
