//! `anfis report`

use std::path::PathBuf;

use anfis::Model;
use anyhow::Result;
use serde_json::json;

use crate::tables::Applied;
use crate::{output, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// The page to write
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    #[command(flatten)]
    applied: Applied,
}

pub fn run(args: &Args) -> Result<()> {
    output::check(&args.output, &args.applied.files())?;
    let model = Model::load(&args.applied.model)?;
    let data = args.applied.read(|file, renames| file.dataset_for(&model, renames))?;
    output::write_text(&args.output, model.report(&data)?.html())?;
    let file = args.output.display();
    terminal::result(|| json!({ "file": file.to_string() }), || format!("Wrote {file}."))
}
