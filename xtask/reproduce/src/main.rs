//! Reruns the papers' experiments, and prints each published figure beside ours.

mod cell;
mod check;
mod curves;
mod data;
mod download;
mod experiments;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;

use crate::check::{Check, Verdict};
use crate::data::{Data, Missing};

/// Reruns the papers' experiments, and prints each published figure beside ours.
#[derive(Parser)]
#[command(bin_name = "cargo xtask reproduce")]
struct Args {
    /// Run only the experiments whose name contains this
    filter: Option<String>,
    /// A folder with papers/ and matlab/ in it
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Fetch the UCI data sets that are not at hand. Nothing else touches the network
    #[arg(long)]
    download: bool,
    /// Count an experiment that is not run as a failure
    #[arg(long)]
    strict: bool,
}

fn run(args: &Args) -> Result<bool> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize()?;
    let output = std::env::var_os("CARGO_TARGET_DIR")
        .map_or(workspace.join("target"), PathBuf::from)
        .join("reproduce");
    ensure!(args.data.as_ref().is_none_or(|it| it.is_dir()), "--data must name a folder");
    std::fs::create_dir_all(&output)?;
    let data = Data { folder: args.data.clone(), output, download: args.download };
    let wanted = |name: &str| args.filter.as_ref().is_none_or(|filter| name.contains(&filter.to_lowercase()));
    let names = experiments::ALL.map(|(name, _)| name);
    ensure!(names.iter().any(|name| wanted(name)), "no experiment matches; they are {}", names.join(", "));

    let (started, mut verdicts) = (Instant::now(), Vec::new());
    for (name, experiment) in experiments::ALL.into_iter().filter(|(name, _)| wanted(name)) {
        let checks = experiment(&data).unwrap_or_else(|error| {
            let verdict = match error.downcast::<Missing>() {
                Ok(missing) => Verdict::NotRun(missing.to_string()),
                Err(error) => Verdict::Failed(format!("{error:#}")),
            };
            vec![Check { case: "all".to_owned(), published: String::new(), ours: String::new(), verdict }]
        });
        println!("### {name}\n\n{}", check::table(&checks));
        verdicts.extend(checks.into_iter().map(|check| check.verdict));
    }
    let count = |word: &str| verdicts.iter().filter(|verdict| verdict.word() == word).count();
    let tally = ["reproduced", "differs", "measured", "not run", "FAILED"]
        .map(|word| format!("{} {word}", count(word)));
    println!(
        "{} in {:.0} s. Error curves are in {}.",
        tally.join(", "),
        started.elapsed().as_secs_f64(),
        data.output.display()
    );
    Ok(count("FAILED") == 0 && !(args.strict && count("not run") > 0))
}

fn main() -> ExitCode {
    match run(&Args::parse()).inspect_err(|error| eprintln!("error: {error:#}")) {
        Ok(true) => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}
