//! The rules of the workspace's shape that no compiler checks.

mod circles;
mod layers;

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

/// As in `rustfmt.toml`, which cannot enforce it inside macros and strings.
const MAX_WIDTH: usize = 110;

/// Packages as `cargo tree` selects them, and crates that they must not build.
const LIGHT_BUILDS: [(&[&str], &[&str]); 3] = [
    (&["-p", "anfis-cluster"], &["faer"]),
    (&["-p", "anfis", "--no-default-features"], &["calamine", "csv", "kuva", "minijinja", "prost"]),
    (&["-p", "anfis", "--all-features"], &["anyhow", "clap", "indicatif"]),
];

pub fn run(shell: &Shell) -> Result<()> {
    let metadata = cmd!(shell, "cargo metadata --no-deps --format-version 1").quiet().read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let mut faults = layers::faults(&metadata);
    for (selection, unwanted) in LIGHT_BUILDS {
        faults.extend(unwanted_crates(shell, selection, unwanted)?);
    }
    for root in crate_roots(&metadata) {
        faults.extend(circles::faults(root)?);
    }
    faults.extend(wide_lines(shell)?);
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    println!("Dependencies follow the layers, no files import each other, and every line fits.");
    Ok(())
}

fn unwanted_crates(shell: &Shell, selection: &[&str], unwanted: &[&str]) -> Result<Vec<String>> {
    // Macros run in the compiler, and their own dependencies are no part of the program.
    let edges = "--edges=normal,no-proc-macro";
    let tree = cmd!(shell, "cargo tree {selection...} {edges} --prefix none").quiet().read()?;
    let is_built = |name: &&&str| tree.lines().any(|line| line.split(' ').next() == Some(name));
    Ok(unwanted
        .iter()
        .filter(is_built)
        .map(|name| format!("{} builds {name}", selection.join(" ")))
        .collect())
}

/// The first file of each library and program.
fn crate_roots(metadata: &Value) -> impl Iterator<Item = &Path> {
    let packages = metadata["packages"].as_array().into_iter().flatten();
    let targets = packages.flat_map(|package| package["targets"].as_array().into_iter().flatten());
    let roots = targets.filter_map(|target| target["src_path"].as_str()).map(Path::new);
    roots.filter(|root| root.parent().is_some_and(|folder| folder.ends_with("src")))
}

fn wide_lines(shell: &Shell) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    for path in cmd!(shell, "git ls-files '*.rs'").quiet().read()?.lines() {
        for (number, line) in (1..).zip(shell.read_file(path)?.lines()) {
            if line.chars().count() > MAX_WIDTH {
                faults.push(format!("{path}:{number} is wider than {MAX_WIDTH}"));
            }
        }
    }
    Ok(faults)
}
