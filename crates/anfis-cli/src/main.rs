//! The `anfis` command line.

mod assignments;
mod commands;
mod output;
mod settings;
mod tables;
mod terminal;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser};

/// Turns a table of data into a few readable fuzzy if-then rules that predict well.
#[derive(Parser)]
#[command(
    name = "anfis",
    version,
    after_help = "Examples:
  anfis demo
  anfis fit cars.csv --target mpg -o cars.json
  anfis predict cars.json new-cars.xlsx
  anfis cluster flowers.csv --plot flowers.svg"
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// Threads to use [default: one per core]. Results do not depend on it
    #[arg(long, global = true, value_name = "N", help_heading = "Global")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print the result as one JSON object
    #[arg(long, global = true, help_heading = "Global")]
    json: bool,
    /// Print no notes or progress
    #[arg(long, short, global = true, help_heading = "Global")]
    quiet: bool,
}

fn run() -> Result<()> {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|mistake| mistake.exit());
    let called = matches.subcommand_name().and_then(|name| Cli::command().find_subcommand(name).cloned());
    terminal::start(cli.quiet, cli.json, called.unwrap_or_else(Cli::command))?;
    rayon::ThreadPoolBuilder::new().num_threads(cli.threads.map_or(0, usize::from)).build_global()?;
    cli.command.run(Cli::command)
}

fn main() -> ExitCode {
    run().map_or_else(|error| terminal::fail(&error), |()| ExitCode::SUCCESS)
}
