//! Moving rules part of the way back to the linear model, as far as held-out rows suggest.
//!
//! Rules' shares sum to 1, so blending every consequent with one line blends the predictions, and
//! the result is still a plain rule base.

use anfis_core::{Matrix, Result};
use anfis_rules::{Consequent, RuleBase};
use anfis_train::Examples;

use super::thresholds::{LEAST_PROBABILITY, SHARE_DEVIATION, SHARE_MEAN};
use crate::fit::job::Job;
use crate::model::Predictor;

/// For each target, the share of the rules' departure from the line that the rows bear out.
pub(super) fn shares(ruled: &Matrix, straight: &Matrix, rows: &Examples) -> Vec<f64> {
    let weights = rows.relative_weights().unwrap_or_else(|| vec![1.0; rows.rows()]);
    if rows.has_classes() {
        return vec![share_of_scores(ruled, straight, rows, &weights); ruled.columns()];
    }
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

/// The one share for all classes, which blends the logarithms of their probabilities.
fn share_of_scores(ruled: &Matrix, straight: &Matrix, rows: &Examples, weights: &[f64]) -> f64 {
    let logarithms =
        |chances: &Matrix| chances.values().iter().map(|it| it.max(1e-30).ln()).collect::<Vec<_>>();
    let (own, line, classes) = (logarithms(ruled), logarithms(straight), ruled.columns());
    let cost = |share: f64| {
        let loss = |(row, actual): (usize, &[f64])| {
            let odds = (row * classes..(row + 1) * classes)
                .map(|at| (share * own[at] + (1.0 - share) * line[at]).exp());
            let (right, all) =
                odds.zip(actual).fold((0.0, 0.0), |sums, (odds, is)| (sums.0 + is * odds, sums.1 + odds));
            -weights[row] * (right / all + LEAST_PROBABILITY).ln()
        };
        let prior = 0.5 * ((share - SHARE_MEAN) / SHARE_DEVIATION).powi(2);
        rows.targets().iter().enumerate().map(loss).sum::<f64>() + prior
    };
    let costs = (0..=10).map(|tenths| f64::from(tenths) / 10.0).map(|share| (share, cost(share)));
    costs.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(1.0, |(share, _)| share)
}

pub(super) fn blended(job: &Job, rules: &Predictor, linear: &Predictor, shares: &[f64]) -> Result<Predictor> {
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
    Ok(job.predictor(RuleBase::new(inputs, outputs, rules, logic)?))
}
