//! `anfis demo`

use anfis::metrics::RegressionMetrics;
use anfis::rules::rounded;
use anfis::synthetic::{jang_rows, mackey_glass};
use anfis::{Dataset, Regressor};
use anyhow::Result;
use serde_json::json;

use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The number of rules
    #[arg(long, value_name = "N", default_value_t = 8)]
    rules: usize,
    /// Seeds all that is random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub fn run(args: &Args) -> Result<()> {
    terminal::note(
        "Predicting the Mackey-Glass series 6 steps ahead: 500 rows to learn from, and the next 500 to \
         test.\n",
    );
    let series = mackey_glass(1200);
    let (inputs, targets) = jang_rows(&series, 118..618);
    let (test_inputs, test_targets) = jang_rows(&series, 618..1118);
    let data = Dataset::regression(&inputs, &targets)?
        .named(&["x(t-18)", "x(t-12)", "x(t-6)", "x(t)"], &["x(t+6)"])?;
    let fitted = |rules: usize| -> Result<_> {
        let model = Regressor::new().rules(rules).seed(args.seed).fit_dataset(&data)?;
        Ok((RegressionMetrics::of(&test_targets, model.predict(&test_inputs)?.values())?.rmse, model))
    };
    let (error, model) = fitted(args.rules)?;
    let (linear_error, _) = fitted(1)?;
    terminal::result(
        || {
            json!({
                "rules": model.rule_count(),
                "test_rmse": error,
                "linear_test_rmse": linear_error,
                "text": model.rule_texts(),
            })
        },
        || {
            let rules = model.rule_count();
            let [error, linear_error] = [error, linear_error].map(|error| rounded(error, 3));
            format!("{model}\nTest RMSE {error} with {rules} rules; linear regression has {linear_error}.")
        },
    )?;
    terminal::note("Next, with a table of your own: anfis fit table.csv -o model.json");
    Ok(())
}
