//! Random rule bases, and inference written as plainly as possible.

use anfis_core::random::{self, RngExt};
use anfis_rules::generate::{self, Variables};
use anfis_rules::{And, Combine, Connective, Consequent, Fallback, Logic, Or, RuleBase, ShapeKind};

/// A system on the unit cube, with three inputs and two outputs, that draws on all that a `.fis`
/// file can say: any shape, "any", NOT, OR, weights, shared and missing consequents.
pub fn random_rule_base(seed: u64) -> RuleBase {
    let mut generator = random::seeded(seed);
    let kinds: Vec<ShapeKind> = ShapeKind::all().collect();
    let sets = [2, 3, 2].map(|count| (count, kinds[generator.random_range(0..kinds.len())]));
    let variables = Variables::of(&crate::uniform(30, 3, seed), &crate::uniform(30, 2, seed));
    let (mut inputs, mut outputs, mut rules, _) = generate::grid(variables, &sets).unwrap().into_parts();
    for set in inputs.iter_mut().flat_map(|input| &mut input.sets) {
        set.shape = set.shape.rescaled(generator.random_range(-0.05..0.05), generator.random_range(0.9..1.1));
    }
    for term in outputs.iter_mut().flat_map(|output| &mut output.terms) {
        let values: Vec<f64> = (0..4).map(|_| random::normal(&mut generator)).collect();
        term.consequent =
            if generator.random() { Consequent::Constant(values[0]) } else { Consequent::Linear(values) };
    }
    for rule in &mut rules {
        if generator.random_bool(0.3) {
            rule.conditions.remove(generator.random_range(0..3));
        }
        rule.conditions.iter_mut().for_each(|condition| condition.negated = generator.random_bool(0.15));
        rule.connective = if generator.random_bool(0.2) { Connective::Or } else { Connective::And };
        rule.weight = generator.random_range(0.2..1.4f64).min(1.0);
        rule.conclusions[1] = generator.random_bool(0.9).then(|| generator.random_range(0..12));
    }
    let logic = Logic {
        holds_inputs: false,
        and: if generator.random() { And::Product } else { And::Minimum },
        or: if generator.random() { Or::Probabilistic } else { Or::Maximum },
        combine: if generator.random_bool(0.8) { Combine::WeightedAverage } else { Combine::WeightedSum },
        fallback: Fallback::MiddleOfRange,
    };
    RuleBase::new(inputs, outputs, rules, logic).unwrap()
}

/// The outputs for one row, ignoring rules no stronger than `cut_off`.
pub fn naive_outputs(base: &RuleBase, row: &[f64], cut_off: f64) -> Vec<f64> {
    let logic = base.logic();
    let output = |at: usize| {
        let (mut weighted, mut total) = (0.0, 0.0);
        for rule in base.rules() {
            let degrees = rule.conditions.iter().map(|condition| {
                let degree = base.set(condition).unwrap().shape.degree(row[condition.input]);
                if condition.negated { 1.0 - degree } else { degree }
            });
            let joined = degrees.reduce(|a, b| match (rule.connective, logic.and, logic.or) {
                (Connective::And, And::Product, _) => a * b,
                (Connective::And, And::Minimum, _) => a.min(b),
                (Connective::Or, _, Or::Probabilistic) => a + b - a * b,
                (Connective::Or, _, Or::Maximum) => a.max(b),
            });
            let strength = rule.weight * joined.unwrap_or(1.0);
            if let Some(term) = base.term(rule, at).filter(|_| strength > cut_off) {
                weighted += strength * term.consequent.value(row);
                total += strength;
            }
        }
        match logic.combine {
            Combine::WeightedSum => weighted,
            _ if total == 0.0 => base.outputs()[at].middle(),
            _ => weighted / total,
        }
    };
    (0..base.outputs().len()).map(output).collect()
}
