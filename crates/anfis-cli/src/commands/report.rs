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
    #[arg(short, long, value_name = "FILE.html", required_unless_present = "figures")]
    output: Option<PathBuf>,
    /// A folder to write each chart to, as SVG
    #[arg(long, value_name = "FOLDER")]
    figures: Option<PathBuf>,
    /// The one or two inputs to draw the response over [default: the most important]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    surface: Vec<String>,
    #[command(flatten)]
    applied: Applied,
}

pub fn run(args: &Args) -> Result<()> {
    args.output.iter().try_for_each(|page| output::check(page, &args.applied.files()))?;
    let model = Model::load(&args.applied.model)?;
    let data = args.applied.read(|file, renames| file.dataset_for(&model, renames))?;
    let surface: Vec<&str> = args.surface.iter().map(|name| name.trim()).collect();
    let report = model.report_with_surface(&data, &surface)?;
    args.output.iter().try_for_each(|page| output::write_text(page, report.html()))?;
    let figures = args.figures.as_ref().map(|folder| report.save_figures(folder)).transpose()?;
    let named = |path: &PathBuf| path.display().to_string();
    let page = args.output.as_ref().map(named);
    let figures: Vec<String> = figures.iter().flatten().map(named).collect();
    terminal::result(
        || json!({ "file": page, "figures": figures }),
        || page.iter().chain(&figures).map(|file| format!("Wrote {file}.\n")).collect(),
    )
}
