//! `anfis demo`

use anfis::metrics::RegressionMetrics;
use anfis::rules::rounded;
use anfis::synthetic::{bike_rentals, jang_rows, mackey_glass};
use anfis::{Dataset, Model, Regressor, Selection, Style};
use anyhow::Result;
use serde_json::json;

use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The number of precise rules
    #[arg(long, value_name = "N", default_value_t = 8)]
    rules: usize,
    /// Seeds all that is random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub fn run(args: &Args) -> Result<()> {
    let plain = rentals(args.seed)?;
    let (precise, error) = series(args.rules, args.seed)?;
    let (_, linear_error) = series(1, args.seed)?;
    terminal::result(
        || {
            json!({
                "plain": plain.to_string(),
                "rules": precise.rule_count(),
                "test_rmse": error,
                "linear_test_rmse": linear_error,
                "text": precise.rule_texts(),
            })
        },
        || {
            let rules = precise.rule_count();
            let [error, linear_error] = [error, linear_error].map(|error| rounded(error, 3));
            format!(
                "Plain rules, for a year of made-up bicycle rentals:\n\n{plain}\n\
                 For the lowest error there is --style precise. It predicts the chaotic Mackey-Glass\n\
                 series 6 steps ahead, learning from 500 rows and tested on the next 500:\n\
                 Test RMSE {error} with {rules} rules; linear regression has {linear_error}."
            )
        },
    )?;
    terminal::note("\nNext, with a table of your own: anfis fit table.csv -o model.json");
    Ok(())
}

fn rentals(seed: u64) -> Result<Model> {
    let table = bike_rentals(365, seed)?;
    let (inputs, targets) = table.names().split_at(table.names().len() - 1);
    let selection = Selection { targets: targets.to_vec(), inputs: inputs.to_vec(), ..Selection::default() };
    Ok(Regressor::new()
        .style(Style::Plain)
        .rules(6)
        .seed(seed)
        .fit_dataset(&Dataset::from_table(&table, &selection)?)?)
}

/// The model, and its test error.
fn series(rules: usize, seed: u64) -> Result<(Model, f64)> {
    let series = mackey_glass(1200);
    let (inputs, targets) = jang_rows(&series, 118..618);
    let (test_inputs, test_targets) = jang_rows(&series, 618..1118);
    let data = Dataset::regression(&inputs, &targets)?
        .named(&["x(t-18)", "x(t-12)", "x(t-6)", "x(t)"], &["x(t+6)"])?;
    let model = Regressor::new().style(Style::Precise).rules(rules).seed(seed).fit_dataset(&data)?;
    let error = RegressionMetrics::of(&test_targets, model.predict(&test_inputs)?.values())?.rmse;
    Ok((model, error))
}
