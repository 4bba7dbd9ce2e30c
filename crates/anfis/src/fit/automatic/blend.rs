//! Moving rules part of the way back to the linear model, as far as held-out rows suggest.
//!
//! Rules' shares sum to 1, so blending every consequent with one line blends the predictions, and
//! the result is still a plain rule base.

use anfis_core::{Matrix, Result};
use anfis_rules::{Consequent, RuleBase};
use anfis_train::Examples;

use super::thresholds::{SHARE_DEVIATION, SHARE_MEAN};
use crate::model::Predictor;

/// For each target, the share of the rules' departure from the line that the rows bear out.
pub(super) fn shares(ruled: &Matrix, straight: &Matrix, rows: &Examples) -> Vec<f64> {
    let weights = rows.relative_weights().unwrap_or_else(|| vec![1.0; rows.rows()]);
    let share = |output: usize| {
        let sum = |of: &dyn Fn(f64, f64) -> f64| -> f64 {
            let line = |row: usize| straight[row][output];
            (0..rows.rows())
                .map(|row| {
                    weights[row] * of(ruled[row][output] - line(row), rows.targets()[row][output] - line(row))
                })
                .sum()
        };
        let squares = sum(&|departure, _| departure * departure);
        let products = sum(&|departure, residual| departure * residual);
        let noise = sum(&|departure, residual| (residual - departure * products / squares).powi(2))
            / rows.rows() as f64;
        let pull = noise / SHARE_DEVIATION.powi(2);
        Some((products + pull * SHARE_MEAN) / (squares + pull))
            .filter(|it| it.is_finite())
            .map_or(1.0, |it| it.clamp(0.0, 1.0))
    };
    (0..ruled.columns()).map(share).collect()
}

pub(super) fn blended(rules: &Predictor, linear: &Predictor, shares: &[f64]) -> Result<Predictor> {
    let (Some(base), Some(line), [_, ..]) = (rules.rules(), linear.rules(), shares) else {
        return Ok(rules.clone());
    };
    let (inputs, mut outputs, rules, logic) = base.clone().into_parts();
    for ((output, line), share) in outputs.iter_mut().zip(line.outputs()).zip(shares) {
        for term in &mut output.terms {
            if let (Consequent::Linear(own), Consequent::Linear(line)) =
                (&mut term.consequent, &line.terms[0].consequent)
            {
                own.iter_mut().zip(line).for_each(|(own, line)| *own = share * *own + (1.0 - share) * line);
            }
        }
    }
    Ok(Predictor::of_rules(RuleBase::new(inputs, outputs, rules, logic)?, false))
}
