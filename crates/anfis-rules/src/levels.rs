//! Conditions on a column of categories, which the inputs hold as indicators.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use crate::{And, Condition, Connective, FuzzySet, Input, Or, Rule, RuleBase, Shape, ShapeKind};

const NEVER: f64 = f64::NEG_INFINITY;

/// The inputs one by one, but with the indicators of one column together.
pub fn indicator_spans(inputs: &[Input]) -> impl Iterator<Item = Range<usize>> {
    let are_of_one_column = |a: &Input, b: &Input| {
        a.category.as_ref().zip(b.category.as_ref()).is_some_and(|(a, b)| a.column == b.column)
    };
    inputs.chunk_by(are_of_one_column).scan(0, |next, span| {
        *next += span.len();
        Some(*next - span.len()..*next)
    })
}

/// Conditions on a column's `indicators` that, joined by `connective`, give each level the degree whose
/// logarithm is in
/// `logs`. A lone indicator stands for the second of two levels. Any new sets are added to the inputs.
pub fn level_conditions(
    inputs: &mut [Input],
    indicators: Range<usize>,
    logs: &[f64],
    connective: Connective,
) -> Vec<Condition> {
    // A condition with this degree changes nothing. One level alone needs no condition on the others.
    let is_one_level = logs.iter().filter(|&&log| log > NEVER).count() == 1;
    let neutral = if connective == Connective::And && !is_one_level { 0.0 } else { NEVER };
    let mut conditions = Vec::new();
    for (level, input) in indicators.clone().enumerate() {
        let ends = if indicators.len() == 1 { [logs[0], logs[1]] } else { [neutral, logs[level]] };
        if ends != [neutral; 2] || (conditions.is_empty() && input + 1 == indicators.end) {
            let (name, shape) = through(ends);
            let set = inputs[input].place_of(FuzzySet { name: name.to_owned(), shape });
            conditions.push(Condition { input, set, negated: false });
        }
    }
    conditions
}

/// A set with these logarithms of degrees at 0 and at 1.
fn through([absent, present]: [f64; 2]) -> (&'static str, Shape) {
    let name = |log: f64, crisp| if log == 0.0 { crisp } else { "" };
    let reach = |log: f64| (-log).exp().min(1e100);
    if absent == NEVER && present == NEVER {
        return ("", Shape::of(ShapeKind::LinearS, &[2.0, 3.0]));
    }
    if absent == NEVER {
        return (name(present, "yes"), Shape::of(ShapeKind::LinearS, &[0.0, reach(present)]));
    }
    if present == NEVER {
        return (name(absent, "no"), Shape::of(ShapeKind::LinearZ, &[1.0 - reach(absent), 1.0]));
    }
    let (left, right) = ((-absent).sqrt(), (-present).sqrt());
    let total = (left + right).max(1e-100);
    ("", Shape::gaussian((SQRT_2 * total).recip(), left / total))
}

impl RuleBase {
    /// The logarithm of the joint degree of a rule's conditions on some `indicators`, where each has the
    /// value that
    /// `value` gives for its place among them. `None` if it has no such condition.
    pub fn log_degree_on(
        &self,
        rule: &Rule,
        indicators: Range<usize>,
        value: impl Fn(usize) -> f64,
    ) -> Option<f64> {
        let complement = |log: f64| (-log.min(0.0).exp_m1()).ln();
        let first = rule.conditions.partition_point(|condition| condition.input < indicators.start);
        let own = rule.conditions[first..].iter().take_while(|condition| condition.input < indicators.end);
        let logs = own.filter_map(|condition| {
            let log = self.set(condition)?.shape.log_degree(value(condition.input - indicators.start));
            Some(if condition.negated { complement(log) } else { log })
        });
        logs.reduce(|a, b| match (rule.connective, self.logic().and, self.logic().or) {
            (Connective::And, And::Product, _) => a + b,
            (Connective::And, And::Minimum, _) => a.min(b),
            (Connective::Or, _, Or::Probabilistic) => complement(complement(a) + complement(b)),
            (Connective::Or, _, Or::Maximum) => a.max(b),
        })
    }
}
