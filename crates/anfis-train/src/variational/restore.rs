//! The learned rules as a rule base in the user's units.

use std::f64::consts::FRAC_1_SQRT_2;

use anfis_core::Result;
use anfis_rules::generate::Variables;
use anfis_rules::{Condition, Connective, Consequent, FuzzySet, Input, Logic, Rule, RuleBase, Shape};

use super::frame::Frame;
use super::parameters::{BACKGROUND, CONSTANT_TERM, Rules, slope_term};
use super::recipe::{BACKGROUND_LOG_WEIGHT, FADED};

/// One rule in the user's units, before the weights are brought to at most 1.
struct Restored {
    conditions: Vec<Condition>,
    weight: f64,
    /// For each output, the slopes and then the constant.
    formulas: Vec<Vec<f64>>,
}

impl Restored {
    /// Two rules without conditions act as one with their total weight and their mean formulas.
    fn absorb(&mut self, other: Self) {
        self.weight += other.weight;
        for (mean, value) in self.formulas.iter_mut().flatten().zip(other.formulas.iter().flatten()) {
            *mean += other.weight / self.weight * (value - *mean);
        }
    }
}

/// With `merge`, rules that are left without conditions join the background rule.
pub(super) fn rule_base(
    learned: &Rules,
    variables: Variables,
    frame: &Frame,
    merge: bool,
) -> Result<RuleBase> {
    let Variables { mut inputs, mut outputs } = variables;
    let mut restored: Vec<Restored> = Vec::new();
    for rule in 0..learned.sizes.rules {
        let log_weight = if rule == BACKGROUND {
            BACKGROUND_LOG_WEIGHT
        } else {
            learned.parameters.log_weights[(0, rule)]
        };
        let next = Restored {
            conditions: add_sets(learned, rule, frame, &mut inputs),
            weight: log_weight.exp(),
            formulas: formulas(learned, rule, frame),
        };
        match restored.first_mut() {
            Some(background) if merge && next.conditions.is_empty() => background.absorb(next),
            _ => restored.push(next),
        }
    }

    let heaviest = restored.iter().map(|rule| rule.weight).fold(0.0, f64::max);
    let mut rules = Vec::new();
    for Restored { conditions, weight, formulas } in restored {
        let terms = outputs.iter_mut().zip(formulas);
        let conclusions =
            terms.map(|(output, formula)| Some(output.add(Consequent::Linear(formula)))).collect();
        rules.push(Rule { conditions, connective: Connective::And, weight: weight / heaviest, conclusions });
    }
    RuleBase::new(inputs, outputs, rules, Logic::default())
}

/// Gives each input a set for the rule's condition on it, and returns the conditions.
fn add_sets(learned: &Rules, rule: usize, frame: &Frame, inputs: &mut [Input]) -> Vec<Condition> {
    let mut conditions = Vec::new();
    for (at, (input, (offset, unit))) in inputs.iter_mut().zip(frame.units.inputs.pairs()).enumerate() {
        let sharpness = learned.parameters.sharpness[(at, rule)].abs();
        if sharpness * (frame.columns[at].max - frame.columns[at].min) > FADED {
            let center = learned.parameters.centers[(at, rule)];
            let shape = Shape::gaussian(unit * FRAC_1_SQRT_2 / sharpness, offset + unit * center);
            conditions.push(Condition { input: at, set: input.sets.len(), negated: false });
            input.sets.push(FuzzySet { name: format!("set {}", input.sets.len() + 1), shape });
        }
    }
    conditions
}

fn formulas(learned: &Rules, rule: usize, frame: &Frame) -> Vec<Vec<f64>> {
    let targets = &frame.units.targets;
    if targets.columns() > learned.sizes.outputs {
        // Two classes are learned as one log odds, and each takes half.
        return [-0.5, 0.5].map(|half| formula(learned, rule, 0, frame, (0.0, half))).to_vec();
    }
    targets
        .pairs()
        .enumerate()
        .map(|(output, scaling)| formula(learned, rule, output, frame, scaling))
        .collect()
}

/// The slopes and then the constant, for an output with this offset and unit.
fn formula(
    learned: &Rules,
    rule: usize,
    output: usize,
    frame: &Frame,
    (offset, unit): (f64, f64),
) -> Vec<f64> {
    let row = |term: usize| learned.sizes.formula_row(term, output);
    let departure = |term: usize| learned.parameters.departures[(row(term), rule)];
    let total = |term: usize| departure(term) + learned.parameters.shared[(row(term), 0)];
    let mut formula = Vec::new();
    let mut constant = total(CONSTANT_TERM);
    for (input, map) in frame.maps.iter().enumerate() {
        let slope = total(slope_term(input)) * map.per_unit;
        constant -= departure(slope_term(input)) * learned.anchors[(input, rule)] + slope * map.offset;
        formula.push(unit * slope);
    }
    formula.push(offset + unit * constant);
    formula
}
