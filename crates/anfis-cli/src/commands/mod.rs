//! The commands, one to a file.

mod cluster;
mod compare;
mod demo;
mod evaluate;
mod explain;
mod export;
mod fit;
mod forecast;
mod predict;
mod report;
mod rules;
mod validate;

use std::io::Write;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Fit generated data, and print the rules and their error
    #[command(after_help = "Example:\n  anfis demo")]
    Demo(demo::Args),
    /// Learn rules from a table
    #[command(after_help = "Examples:
  anfis fit cars.csv --target mpg -o cars.json
  anfis fit heart.xlsx --target disease --style plain --increasing age -o heart.json
  anfis fit prices.csv --target Close --lags 0,1,2 -o prices.json
  anfis fit data.dat --preset matlab --epochs 100 -o model.json")]
    Fit(fit::Args),
    /// Predict each row of a table, as CSV
    #[command(after_help = "Examples:
  anfis predict cars.json new-cars.csv --interval 0.9 -o predicted.csv
  anfis predict controller.fis inputs.txt")]
    Predict(predict::Args),
    /// Measure a model on a table, beside a baseline
    #[command(after_help = "Example:\n  anfis evaluate cars.json test.csv")]
    Evaluate(evaluate::Args),
    /// Cross-validate what fit would do with the same options
    #[command(after_help = "Examples:
  anfis validate cars.csv --target mpg --folds 10 --repeats 3
  anfis validate visits.csv --target disease --group patient --style plain")]
    Validate(validate::Args),
    /// Print a model as text, which you can edit and use as a model
    #[command(after_help = "Examples:
  anfis rules cars.json
  anfis rules cars.json > cars.rules")]
    Rules(rules::Args),
    /// Show which rules fire for one row, and what each adds
    #[command(after_help = "Example:\n  anfis explain cars.json cars.csv --row 12")]
    Explain(explain::Args),
    /// Continue a series with a model that was fitted with --lags
    #[command(after_help = "Example:\n  anfis forecast prices.json prices.csv --steps 10")]
    Forecast(forecast::Args),
    /// Find fuzzy clusters
    #[command(after_help = "Examples:
  anfis cluster flowers.csv --plot flowers.svg -o labels.csv
  anfis cluster flowers.csv --method subtractive --radius 0.4")]
    Cluster(cluster::Args),
    /// Cross-validate the styles, partitions, shapes and models, and a linear baseline
    #[command(after_help = "Example:\n  anfis compare cars.csv --target mpg")]
    Compare(compare::Args),
    /// Write one HTML page with a model's rules and charts
    #[command(after_help = "Examples:
  anfis report cars.json cars.csv -o cars.html
  anfis report cars.json cars.csv --figures charts --surface weight,year")]
    Report(report::Args),
    /// Write a model as .rules, .xlsx, .fis, .c, .onnx or .json
    #[command(after_help = "Examples:
  anfis export cars.json -o cars.xlsx
  anfis export cars.json -o cars.fis
  anfis export cars.json -o cars.c --name cars --float")]
    Export(export::Args),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  anfis completions bash > ~/.local/share/bash-completion/completions/anfis"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// `program` describes the whole command line, for completions.
    pub fn run(self, program: fn() -> clap::Command) -> Result<()> {
        match self {
            Self::Demo(args) => demo::run(&args),
            Self::Fit(args) => fit::run(&args),
            Self::Predict(args) => predict::run(&args),
            Self::Evaluate(args) => evaluate::run(&args),
            Self::Validate(args) => validate::run(&args),
            Self::Rules(args) => rules::run(&args),
            Self::Explain(args) => explain::run(&args),
            Self::Forecast(args) => forecast::run(&args),
            Self::Cluster(args) => cluster::run(&args),
            Self::Compare(args) => compare::run(&args),
            Self::Report(args) => report::run(&args),
            Self::Export(args) => export::run(&args),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut program(), "anfis", &mut script);
                Ok(std::io::stdout().write_all(&script)?)
            }
        }
    }
}
