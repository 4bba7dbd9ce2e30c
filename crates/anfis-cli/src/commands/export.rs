//! `anfis export`

use std::path::PathBuf;

use anfis::table::Source;
use anfis::{ExportSettings, Model};
use anyhow::Result;
use serde_json::json;

use crate::{output, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// A model file, rule text, or a .fis file
    model: PathBuf,
    /// The file to write; its extension chooses the format: .rules, .xlsx, .fis, .c, .onnx or .json
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The prefix of the C names, and the name of a .fis system
    #[arg(long, default_value = "anfis")]
    name: String,
    /// Make C compute in float in place of double
    #[arg(long)]
    float: bool,
}

pub fn run(args: &Args) -> Result<()> {
    output::check(&args.output, &[&args.model])?;
    let model = Model::load(&args.model)?;
    let settings = ExportSettings { prefix: args.name.clone(), float: args.float };
    let notes = terminal::while_writing(|| Ok(model.export(&args.output, &settings)?))?;
    notes.iter().for_each(|note| terminal::note(format!("Note: {note}.")));
    let takes_cells = args
        .output
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("rules") || it.eq_ignore_ascii_case("xlsx"));
    let inputs = if takes_cells {
        model.schema().sources().iter().map(Source::label).collect()
    } else {
        model.schema().input_names()
    };
    let outputs = model.schema().target().outputs();
    let file = args.output.display();
    terminal::result(
        || json!({ "file": file.to_string(), "inputs": inputs, "outputs": outputs, "notes": notes }),
        || format!("Wrote {file}.\nInputs: {}\nOutputs: {}", inputs.join(", "), outputs.join(", ")),
    )
}
