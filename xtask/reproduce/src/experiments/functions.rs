//! Fuzzy functions against least squares (Türkşen 2008).

use anfis::{Dataset, Estimator, FuzzyFunctions};
use anyhow::Result;

use super::{columns, cross_validated};
use crate::check::Check;
use crate::data::{Data, inputs_and_target};

/// Each form's line, with its cross-validated RMSE over that of linear regression.
pub fn against_linear(label: &str, data: &Dataset) -> Result<Vec<(Check, f64)>> {
    let linear = cross_validated(&Estimator::new().rules(1), data)?.score;
    let line = |(form, improved): (&str, bool)| {
        let ours =
            cross_validated(&Estimator::new().functions(FuzzyFunctions::new().improved(improved)), data)?;
        let error = ours.score;
        let ratio = ours.score / linear;
        let text = format!("{ratio:.3} ({error:.3} against {linear:.3}), with {:.1} clusters", ours.rules);
        Ok((Check::measured(format!("{label}, {form} fuzzy functions: RMSE over linear"), text), ratio))
    };
    [("type-1", false), ("improved", true)].into_iter().map(line).collect()
}

pub fn run(data: &Data) -> Result<Vec<Check>> {
    let (inputs, mpg) = inputs_and_target(&data.columns("papers/auto_mpg.csv", &columns::AUTO_MPG)?);
    let judge = |(check, ratio): (Check, f64)| {
        Check { published: "about 0.9".to_owned(), ..check }.requires(ratio <= 0.9, "at most 0.9")
    };
    Ok(against_linear("Auto MPG", &Dataset::regression(&inputs, &mpg)?)?.into_iter().map(judge).collect())
}
