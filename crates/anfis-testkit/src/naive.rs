//! Inference written as plainly as possible.

use anfis_rules::{
    Aggregation, And, Combine, Connective, Consequent, Defuzzifier, Implication, Mamdani, Or, Rule, RuleBase,
    Shape, ShapeKind,
};

/// The lower and the upper degree.
fn degrees(shape: &Shape, negated: bool, x: f64) -> [f64; 2] {
    use ShapeKind::*;
    let upper = shape.degree(x);
    let lower = shape.lower().map_or(upper, |lower| {
        let is_one_sided = matches!(shape.kind(), Sigmoid | S | Z | LinearS | LinearZ);
        let lag = lower.lags()[usize::from(!is_one_sided && x >= shape.center())];
        let unscaled = match shape.kind() {
            kind if kind.has_corners() => ((upper - lag) / (1.0 - lag)).max(0.0),
            _ => upper.powf(0.01_f64.ln() / lag.ln()),
        };
        lower.scale() * unscaled
    });
    if negated { [1.0 - upper, 1.0 - lower] } else { [lower, upper] }
}

fn strength(base: &RuleBase, rule: &Rule, row: &[f64], side: usize) -> f64 {
    let logic = base.logic();
    let degrees = rule
        .conditions
        .iter()
        .map(|it| degrees(&base.set(it).unwrap().shape, it.negated, row[it.input])[side]);
    let joined = degrees.reduce(|a, b| match (rule.connective, logic.and, logic.or) {
        (Connective::And, And::Product, _) => a * b,
        (Connective::And, And::Minimum, _) => a.min(b),
        (Connective::Or, _, Or::Probabilistic) => a + b - a * b,
        (Connective::Or, _, Or::Maximum) => a.max(b),
    });
    rule.weight * joined.unwrap_or(1.0)
}

/// Each rule's value, or each point of a Mamdani output, with its lower and upper weight.
fn weighted_values(base: &RuleBase, row: &[f64], output: usize, cut_off: f64) -> Vec<(f64, [f64; 2])> {
    let firing = base.rules().iter().filter_map(|rule| {
        let strengths = [0, 1].map(|side| strength(base, rule, row, side));
        base.term(rule, output).filter(|_| strengths[1] > cut_off).map(|term| (&term.consequent, strengths))
    });
    let Some(Mamdani { implication, aggregation, .. }) = base.mamdani() else {
        return firing.map(|(consequent, strengths)| (consequent.value(row), strengths)).collect();
    };
    let firing: Vec<_> = firing.collect();
    let aggregated = |y: f64, side: usize| {
        firing.iter().fold(0.0, |so_far: f64, (consequent, strengths)| {
            let Consequent::Set { shape, negated } = consequent else { unreachable!() };
            let degree = degrees(shape, *negated, y)[side];
            let implied = if implication == Implication::Minimum {
                degree.min(strengths[side])
            } else {
                degree * strengths[side]
            };
            match aggregation {
                Aggregation::Maximum => so_far.max(implied),
                Aggregation::Sum => so_far + implied,
                Aggregation::Probabilistic => so_far + implied - so_far * implied,
            }
        })
    };
    let (low, high) = base.outputs()[output].range;
    let points = (0..=100).map(|step| low + f64::from(step) * (high - low) / 100.0);
    points.map(|y| (y, [aggregated(y, 0), aggregated(y, 1)])).collect()
}

/// The least and the greatest weighted mean, by trying every switch point from both sides.
fn extreme_means(mut values: Vec<(f64, [f64; 2])>) -> Option<(f64, f64)> {
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mean = |switch: usize, before: usize| {
        let weight = |at: usize| values[at].1[if at < switch { before } else { 1 - before }];
        let total: f64 = (0..values.len()).map(weight).sum();
        (total > 0.0).then(|| (0..values.len()).map(|at| weight(at) * values[at].0).sum::<f64>() / total)
    };
    let means: Vec<f64> =
        (0..=values.len()).flat_map(|switch| [mean(switch, 0), mean(switch, 1)]).flatten().collect();
    means.iter().copied().reduce(f64::min).zip(means.iter().copied().reduce(f64::max))
}

/// The ends of each output of a type-2 system, for one row.
pub fn naive_intervals(base: &RuleBase, row: &[f64]) -> Vec<(f64, f64)> {
    let ends = |(at, output): (usize, &anfis_rules::Output)| {
        extreme_means(weighted_values(base, row, at, 0.0)).unwrap_or((output.middle(), output.middle()))
    };
    base.outputs().iter().enumerate().map(ends).collect()
}

/// The outputs of a type-1 system for one row, ignoring rules no stronger than `cut_off`.
pub fn naive_outputs(base: &RuleBase, row: &[f64], cut_off: f64) -> Vec<f64> {
    let output = |at: usize| {
        let weighted = weighted_values(base, row, at, cut_off);
        let (values, weights): (Vec<f64>, Vec<f64>) =
            weighted.into_iter().map(|(value, [_, it])| (value, it)).unzip();
        let total: f64 = weights.iter().sum();
        let moment: f64 = values.iter().zip(&weights).map(|(value, weight)| value * weight).sum();
        let top = weights.iter().copied().fold(0.0, f64::max) * (1.0 - 1e-12);
        let highest: Vec<f64> =
            (0..values.len()).filter(|&it| weights[it] >= top).map(|it| values[it]).collect();
        let reaches_half = |&it: &usize| weights[..=it].iter().sum::<f64>() >= total * (0.5 - 1e-12);
        match base.mamdani().map(|operators| operators.defuzzifier) {
            _ if base.logic().combine == Combine::WeightedSum => moment,
            _ if total == 0.0 => base.outputs()[at].middle(),
            None | Some(Defuzzifier::Centroid) => moment / total,
            Some(Defuzzifier::Bisector) => values[(0..values.len()).find(reaches_half).unwrap()],
            Some(Defuzzifier::MiddleOfMaximum) => highest.iter().sum::<f64>() / highest.len() as f64,
            Some(Defuzzifier::SmallestOfMaximum) => highest[0],
            Some(Defuzzifier::LargestOfMaximum) => highest[highest.len() - 1],
        }
    };
    (0..base.outputs().len()).map(output).collect()
}
