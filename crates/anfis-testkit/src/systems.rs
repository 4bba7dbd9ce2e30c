//! Random rule bases.

use anfis_core::random::{self, Generator, RngExt};
use anfis_rules::generate::{self, Variables};
use anfis_rules::{
    Aggregation, And, Combine, Connective, Consequent, Defuzzifier, Fallback, FuzzySet, Implication, Input,
    Logic, Lower, Mamdani, Or, RuleBase, Shape, ShapeKind, Term,
};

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

fn with_random_lower(shape: Shape, generator: &mut Generator) -> Shape {
    let lag = generator.random_range(0.02..0.5);
    let other = if shape.kind() == ShapeKind::Gaussian { lag } else { generator.random_range(0.02..0.5) };
    shape.with_lower(Lower::new(generator.random_range(0.5..0.99), [lag, other]))
}

fn with_random_lowers(inputs: &mut [Input], generator: &mut Generator) {
    for set in inputs.iter_mut().flat_map(|input| &mut input.sets).skip(1) {
        set.shape = with_random_lower(set.shape, generator);
    }
}

/// The same with type-2 sets. Every third has Gaussian rules with sets of their own, as clusters give.
pub fn random_type_2(seed: u64) -> RuleBase {
    let mut generator = random::seeded(seed);
    let (mut inputs, outputs, mut rules, mut logic) = random_rule_base(seed).into_parts();
    if seed.is_multiple_of(3) {
        logic.and = And::Product;
        inputs.iter_mut().for_each(|input| input.sets.clear());
        for rule in &mut rules {
            rule.connective = Connective::And;
            for condition in &mut rule.conditions {
                let shape = Shape::gaussian(generator.random_range(0.2..0.5), generator.random());
                condition.set = inputs[condition.input].place_of(FuzzySet { name: String::new(), shape });
                condition.negated = false;
            }
        }
    }
    with_random_lowers(&mut inputs, &mut generator);
    RuleBase::new(inputs, outputs, rules, Logic { combine: Combine::WeightedAverage, ..logic }).unwrap()
}

/// The same "if" parts, concluding sets of any shape from 0 to 1. The last term of each output is negated.
pub fn random_mamdani(seed: u64, operators: Mamdani, is_type_2: bool) -> RuleBase {
    let mut generator = random::seeded(seed);
    let (mut inputs, mut outputs, mut rules, logic) = random_rule_base(seed).into_parts();
    for (output, donor) in outputs.iter_mut().zip(1..) {
        let sets = random_rule_base(seed + donor).inputs()[1].sets.clone();
        output.range = (0.0, 1.0);
        output.terms.clear();
        for (set, name) in sets.iter().zip(["small", "middling", "large"]) {
            let shape = if is_type_2 { with_random_lower(set.shape, &mut generator) } else { set.shape };
            output.terms.push(Term { name: name.to_owned(), consequent: shape.into() });
        }
        let Consequent::Set { shape, .. } = output.terms[0].consequent else { unreachable!() };
        output
            .terms
            .push(Term { name: "small".to_owned(), consequent: Consequent::Set { shape, negated: true } });
    }
    rules.iter_mut().flat_map(|rule| &mut rule.conclusions).flatten().for_each(|term| *term %= 4);
    if is_type_2 {
        with_random_lowers(&mut inputs, &mut generator);
    }
    RuleBase::new(inputs, outputs, rules, Logic { combine: Combine::Mamdani(operators), ..logic }).unwrap()
}

/// Every choice of a Mamdani system's operators.
pub fn all_mamdani_operators() -> Vec<Mamdani> {
    use Defuzzifier::*;
    let mut all = Vec::new();
    for implication in [Implication::Minimum, Implication::Product] {
        for aggregation in [Aggregation::Maximum, Aggregation::Sum, Aggregation::Probabilistic] {
            let defuzzifiers = [Centroid, Bisector, MiddleOfMaximum, SmallestOfMaximum, LargestOfMaximum];
            all.extend(defuzzifiers.map(|defuzzifier| Mamdani { implication, aggregation, defuzzifier }));
        }
    }
    all
}
