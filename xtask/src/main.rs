//! The workspace's chores.

mod python;
mod tidy;

use std::path::Path;

use anyhow::Result;
use clap::Parser;
use xshell::{Shell, cmd};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every test: Rust at each vector width, then Python in its own virtual environment
    Test {
        /// Fail, and do not skip, where Python or an outside engine is missing
        #[arg(long)]
        strict: bool,
    },
    /// Check the layers, the light builds, import circles and line widths
    Tidy,
    /// Run tidy, rustfmt, clippy, ruff and mypy
    Lint,
    /// Rerun the papers' experiments
    #[command(disable_help_flag = true)]
    Reproduce {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Cross-validate anfis beside CatBoost and scikit-learn on public tables
    #[command(disable_help_flag = true)]
    Accuracy {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Score the clusterings beside scikit-learn's on labelled sets, each with its own count
    Clustering,
    /// Time anfis beside its peers
    #[command(disable_help_flag = true)]
    Bench {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
}

fn main() -> Result<()> {
    let task = Task::parse();
    let shell = Shell::new()?;
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").canonicalize()?;
    // Paths among the arguments are the user's, so this one runs where it was called.
    if let Task::Reproduce { arguments } = &task {
        return Ok(cmd!(shell, "cargo run --release -p anfis-reproduce -- {arguments...}").quiet().run()?);
    }
    shell.change_dir(root);
    match task {
        Task::Test { strict } => test(&shell, strict),
        Task::Lint => lint(&shell),
        Task::Accuracy { arguments } => accuracy(&shell, &arguments),
        Task::Clustering => clustering(&shell),
        Task::Bench { arguments } => bench(&shell, &arguments),
        Task::Tidy | Task::Reproduce { .. } => tidy::run(&shell),
    }
}

fn test(shell: &Shell, strict: bool) -> Result<()> {
    let _strictness = strict.then(|| shell.push_env("ANFIS_STRICT_TESTS", "1"));
    let workspace =
        ["--workspace", "--exclude=anfis-python", "--exclude=anfis-benches", "--exclude=anfis-fuzz"];
    cmd!(shell, "cargo test {workspace...}").run()?;
    for level in narrower_levels() {
        eprintln!("With vectors no wider than {level}:");
        cmd!(shell, "cargo test --quiet {workspace...} --tests").env("ANFIS_SIMD", level).run()?;
    }
    if !strict && !python::is_installed(shell) {
        eprintln!("Skipped the Python tests: they need Python 3.10 or later, with venv.");
        return Ok(());
    }
    let python = python::with_package(shell, "test", "crates/anfis-python/requirements-dev.txt")?;
    // The Python tests compare with the command line, and open its report in a browser.
    cmd!(shell, "cargo build --release -p anfis-cli").run()?;
    let program = python::target(shell).join("release/anfis");
    Ok(cmd!(shell, "{python} -m pytest crates/anfis-python/tests").env("ANFIS_PROGRAM", program).run()?)
}

/// Those below the processor's own, at which the tests have already run.
fn narrower_levels() -> Vec<&'static str> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512f") {
        return vec!["avx2", "baseline"];
    }
    vec!["baseline"]
}

fn lint(shell: &Shell) -> Result<()> {
    tidy::run(shell)?;
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "cargo clippy --workspace --all-targets --all-features -- -D warnings").run()?;
    for features in ["", "onnx", "typing", "read", "report", "xlsx"] {
        cmd!(shell, "cargo clippy -p anfis --no-default-features --features={features} -- -D warnings")
            .run()?;
    }
    let python = python::environment(shell, "test", "crates/anfis-python/requirements-dev.txt")?;
    cmd!(shell, "{python} -m ruff check").run()?;
    cmd!(shell, "{python} -m ruff format --check").run()?;
    let benches = ["benches/peers", "benches/accuracy", "benches/clustering"];
    Ok(cmd!(shell, "{python} -m mypy crates/anfis-python/python/anfis_rs {benches...}").run()?)
}

fn accuracy(shell: &Shell, arguments: &[String]) -> Result<()> {
    let python = python::with_package(shell, "accuracy", "benches/accuracy/requirements.txt")?;
    let target = python::target(shell);
    Ok(cmd!(shell, "{python} benches/accuracy/accuracy.py --target {target} {arguments...}").run()?)
}

fn clustering(shell: &Shell) -> Result<()> {
    let python = python::with_package(shell, "accuracy", "benches/accuracy/requirements.txt")?;
    Ok(cmd!(shell, "{python} benches/clustering/agreement.py").run()?)
}

fn bench(shell: &Shell, arguments: &[String]) -> Result<()> {
    let python = python::with_package(shell, "bench", "benches/peers/requirements.txt")?;
    cmd!(shell, "cargo build --release -p anfis-cli -p anfis-benches --bins --examples").run()?;
    let target = python::target(shell);
    Ok(cmd!(shell, "{python} benches/peers/run.py --target {target} {arguments...}").run()?)
}
