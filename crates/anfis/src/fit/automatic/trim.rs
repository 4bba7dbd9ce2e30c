//! Dropping the slopes that do next to nothing, and the warps of inputs that are then unused.

use anfis_core::{ColumnSummary, Result, random};
use anfis_rules::{Consequent, RuleBase};
use anfis_train::Examples;

use super::thresholds::{TRIM_BUDGET, TRIM_ROWS};
use crate::fit::job::Job;
use crate::model::Predictor;

/// One slope of one rule.
struct Slope {
    /// What the loss would grow by without it.
    damage: f64,
    rule: usize,
    output: usize,
    input: usize,
    /// The input's mean under the rule, at which the conclusion keeps its value.
    middle: f64,
}

pub(super) fn trimmed(job: &Job, predictor: Predictor) -> Result<Predictor> {
    let Some(base) = predictor.rules() else { return Ok(predictor) };
    let rows = job.all.select(&random::sample(job.all.rows(), TRIM_ROWS, &mut random::seeded(job.seed)))?;
    let mut slopes = slopes(&rows, &predictor, base)?;
    slopes.sort_by(|a, b| a.damage.total_cmp(&b.damage));
    let loss = job.loss(&predictor, &rows)?;
    let mut left = TRIM_BUDGET * loss;
    let is_affordable = |slope: &&Slope| {
        left -= slope.damage;
        left >= 0.0
    };
    let mut dropped = slopes.iter().take_while(is_affordable).count();
    // Slopes on inputs that go together do more harm than the sum of their own.
    while dropped > 0 {
        let trimmed = job.predictor(without(base, &slopes[..dropped])?);
        if job.loss(&trimmed, &rows)? <= (1.0 + 3.0 * TRIM_BUDGET) * loss {
            return Ok(trimmed);
        }
        dropped = dropped * 3 / 4;
    }
    Ok(predictor)
}

/// Without its slope a, a rule of share w moves an output by `w a (x − middle)`.
fn slopes(rows: &Examples, predictor: &Predictor, base: &RuleBase) -> Result<Vec<Slope>> {
    let (shares, predicted) = (predictor.shares(rows.inputs())?, predictor.predict(rows.inputs())?);
    let read = base.reading().apply(rows.inputs());
    let targets = ColumnSummary::of(rows.targets());
    let mut all = Vec::new();
    for (rule, own) in base.rules().iter().enumerate() {
        let squares: Vec<f64> = shares.column(rule).map(|share| (share * share).max(1e-200)).collect();
        let inputs = ColumnSummary::weighted(&read, Some(&squares));
        for (output, target) in targets.iter().enumerate() {
            // A class that is certain here may be in doubt on a new row.
            let curvature = |value: f64| match rows.has_classes() {
                true => 0.5 * value * (1.0 - value) + 0.01,
                false => (targets.len() as f64 * target.deviation.powi(2)).max(f64::MIN_POSITIVE).recip(),
            };
            let parts = squares.iter().zip(predicted.column(output));
            let reach =
                parts.map(|(square, value)| square * curvature(value)).sum::<f64>() / rows.rows() as f64;
            let values =
                base.term(own, output).map_or(&[][..], |term| term.consequent.slopes_and_constant().0);
            for (input, (slope, column)) in values.iter().zip(&inputs).enumerate() {
                let damage = reach * (slope * column.deviation).powi(2);
                all.push(Slope { damage, rule, output, input, middle: column.mean });
            }
        }
    }
    // The rule without conditions answers away from all rows, where no row can speak for its slopes. It keeps
    // one on any input that another rule needs.
    let mut most = vec![0.0_f64; base.inputs().len()];
    all.iter().for_each(|slope| most[slope.input] = most[slope.input].max(slope.damage));
    for slope in all.iter_mut().filter(|slope| base.rules()[slope.rule].conditions.is_empty()) {
        slope.damage = most[slope.input];
    }
    Ok(all)
}

fn without(base: &RuleBase, dropped: &[Slope]) -> Result<RuleBase> {
    let (mut inputs, mut outputs, rules, logic) = base.clone().into_parts();
    for &Slope { rule, output, input, middle, .. } in dropped {
        let term = rules[rule].conclusions[output].map(|term| &mut outputs[output].terms[term].consequent);
        if let Some(Consequent::Linear(values)) = term {
            values[inputs.len()] += std::mem::take(&mut values[input]) * middle;
        }
    }
    for (at, input) in inputs.iter_mut().enumerate().filter(|(_, input)| input.sets.is_empty()) {
        let mut terms = outputs.iter().flat_map(|output| &output.terms);
        if terms.all(|term| term.consequent.slopes_and_constant().0.get(at).is_none_or(|&slope| slope == 0.0))
        {
            (input.range, input.warp) = (input.given_range(), None);
        }
    }
    RuleBase::new(inputs, outputs, rules, logic)
}
