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
        Task::Bench { arguments } => bench(&shell, &arguments),
        Task::Tidy | Task::Reproduce { .. } => tidy::run(&shell),
    }
}

fn test(shell: &Shell, strict: bool) -> Result<()> {
    let _strictness = strict.then(|| shell.push_env("ANFIS_STRICT_TESTS", "1"));
    let workspace =
        ["--workspace", "--exclude=anfis-python", "--exclude=anfis-benches", "--exclude=anfis-fuzz"];
    cmd!(shell, "cargo test {workspace...}").run()?;
    for level in ["avx2", "baseline"] {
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
    Ok(cmd!(shell, "{python} -m mypy crates/anfis-python/python/anfis_rs benches/peers benches/accuracy")
        .run()?)
}

fn accuracy(shell: &Shell, arguments: &[String]) -> Result<()> {
    let python = python::with_package(shell, "accuracy", "benches/accuracy/requirements.txt")?;
    let target = python::target(shell);
    Ok(cmd!(shell, "{python} benches/accuracy/accuracy.py --target {target} {arguments...}").run()?)
}

fn bench(shell: &Shell, arguments: &[String]) -> Result<()> {
    let python = python::with_package(shell, "bench", "benches/peers/requirements.txt")?;
    cmd!(shell, "cargo build --release -p anfis-cli -p anfis-benches --bins --examples").run()?;
    let target = python::target(shell);
    Ok(cmd!(shell, "{python} benches/peers/run.py --target {target} {arguments...}").run()?)
}
