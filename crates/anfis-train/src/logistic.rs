//! Consequents as class scores: the convex minimum of cross-entropy plus a ridge, by L-BFGS.

use std::collections::VecDeque;

use anfis_core::Result;
use anfis_model::Network;

use crate::driver::Heartbeat;
use crate::gradient::{Gradient, Wanted};
use crate::rows::Rows;

const MAX_ITERATIONS: usize = 200;
const MAX_HALVINGS: usize = 30;
/// Past steps that stand in for the curvature.
const REMEMBERED_STEPS: usize = 10;
/// A step that gains less than this share of the objective ends the search.
const NEGLIGIBLE_GAIN: f64 = 1e-6;
/// The ridge on a linear model's scores, and on each rule's departure from that model.
const LINEAR_RIDGE: f64 = 1.0;
const RULE_RIDGE: f64 = 0.1;

/// Fits the consequents afresh, shrinking them toward one logistic regression. Any that are `held` stay.
pub(crate) fn solve(
    network: &mut Network,
    rows: &Rows,
    ridge: Option<f64>,
    held: &[bool],
    heartbeat: Heartbeat,
) -> Result<()> {
    let classes = rows.targets.width();
    let rules = network.consequents.rules;
    let slopes = network.consequents.slopes;
    let mut linear = Network::linear(slopes, classes);
    // With all scores at zero, a constant's slope is the class's expected weight less its true one.
    let at_zero = Gradient::of(&linear, rows, Wanted::Consequents).consequents;
    for (constant, slope) in
        linear.consequents.values.iter_mut().zip(at_zero).skip(slopes).step_by(slopes + 1)
    {
        *constant = ((rows.mass / classes as f64 - slope + 0.5) * classes as f64 / rows.mass).ln();
    }
    improve(&mut linear, rows, ridge.unwrap_or(LINEAR_RIDGE), &[], heartbeat)?;
    let fresh = (0..classes).flat_map(|class| linear.consequents.of(class, 0).repeat(rules));
    for (at, (value, fresh)) in network.consequents.values.iter_mut().zip(fresh).enumerate() {
        if held.get(at) != Some(&true) {
            *value = fresh;
        }
    }
    if rules > 1 { improve(network, rows, ridge.unwrap_or(RULE_RIDGE), held, heartbeat) } else { Ok(()) }
}

/// Moves the consequents, with a ridge that pulls them back to their present values.
pub(crate) fn improve(
    network: &mut Network,
    rows: &Rows,
    ridge: f64,
    held: &[bool],
    heartbeat: Heartbeat,
) -> Result<()> {
    let prior = network.consequents.values.clone();
    let evaluate = |network: &Network| {
        let gradient = Gradient::of(network, rows, Wanted::Consequents);
        let departure = plus(&network.consequents.values, -1.0, &prior);
        let objective = gradient.losses.iter().sum::<f64>() + 0.5 * ridge * dot(&departure, &departure);
        let mut slope = plus(&gradient.consequents, ridge, &departure);
        slope.iter_mut().zip(held).filter(|(_, is_held)| **is_held).for_each(|(slope, _)| *slope = 0.0);
        (objective, slope)
    };
    let (mut objective, mut slope) = evaluate(network);
    let mut past = VecDeque::new();
    for _ in 0..MAX_ITERATIONS {
        heartbeat()?;
        let start = network.consequents.values.clone();
        let uphill = newton_direction(&slope, &past, rows.mass);
        let found = (0..MAX_HALVINGS).map(|halvings| 0.5f64.powi(halvings as i32)).find_map(|length| {
            network.consequents.values = plus(&start, -length, &uphill);
            Some(evaluate(network))
                .filter(|(there, _)| *there < objective - 1e-4 * length * dot(&slope, &uphill))
        });
        let Some((lower, next_slope)) = found else {
            network.consequents.values = start;
            break;
        };
        if objective - lower < NEGLIGIBLE_GAIN * objective {
            break;
        }
        past.push_front((plus(&network.consequents.values, -1.0, &start), plus(&next_slope, -1.0, &slope)));
        past.truncate(REMEMBERED_STEPS);
        (objective, slope) = (lower, next_slope);
    }
    Ok(())
}

/// Nocedal's two loops over the past steps and their changes of slope, newest first.
fn newton_direction(slope: &[f64], past: &VecDeque<(Vec<f64>, Vec<f64>)>, first_curvature: f64) -> Vec<f64> {
    let mut direction = slope.to_vec();
    let mut amounts = Vec::new();
    for (step, change) in past {
        let amount = dot(step, &direction) / dot(step, change);
        direction = plus(&direction, -amount, change);
        amounts.push(amount);
    }
    let curvature =
        past.front().map_or(first_curvature, |(step, change)| dot(change, change) / dot(step, change));
    direction.iter_mut().for_each(|value| *value /= curvature);
    for ((step, change), amount) in past.iter().zip(amounts).rev() {
        direction = plus(&direction, amount - dot(change, &direction) / dot(step, change), step);
    }
    direction
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    faer::ColRef::from_slice(a).transpose() * faer::ColRef::from_slice(b)
}

/// `a + factor · b`.
fn plus(a: &[f64], factor: f64, b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + factor * b).collect()
}
