//! From a rule base to the text of a `.fis` file.

use std::collections::HashSet;

use anfis_core::{Result, error};
use anfis_rules::{
    Combine, Condition, Connective, Consequent, Fallback, FuzzySet, RuleBase, Shape, ShapeKind,
};

use super::escape::escaped;
use crate::names::{ANDS, COMBINES, ORS, name_of};

/// MATLAB wants a condition in every rule, so a rule without any gets a Gaussian this wide. Its
/// degree is exactly 1 for every input that is accepted.
pub(super) const ALWAYS_WIDTH: f64 = 1e150;
/// Few engines know the one-sided lines, so in plain rules they become trapezoids whose tops reach this far.
pub(super) const SHOULDER: f64 = 1e150;
/// Words that engines which parse rules as text would take for grammar.
const RESERVED: [&str; 12] =
    ["if", "is", "then", "and", "or", "with", "not", "any", "very", "somewhat", "seldom", "extremely"];

/// A `.fis` file, and what its user should know.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// The file.
    pub text: String,
    /// Where another engine will answer differently.
    pub notes: Vec<String>,
}

/// Writes a system with this name. Numbers read back exactly.
///
/// # Errors
/// If the strongest rule wins, which the format cannot say.
pub fn write(base: &RuleBase, name: &str) -> Result<Written> {
    let mut notes = Vec::new();
    let (mut inputs, outputs, mut rules, logic) = super::warps::unfolded(base, &mut notes)?.into_parts();
    if logic.combine == Combine::Strongest {
        return Err(error!(
            Unsupported,
            "a .fis file cannot hold Chiu's classifier, in which the strongest rule wins; export it \
             as .c or .onnx"
        ));
    }
    for set in inputs.iter_mut().flat_map(|input| &mut input.sets).filter(|_| base.is_plain()) {
        set.shape = match (set.shape.kind(), set.shape.parameters()) {
            (ShapeKind::LinearS, &[foot, top]) => Shape::trapezoid(foot, top, SHOULDER, SHOULDER),
            (ShapeKind::LinearZ, &[top, foot]) => Shape::trapezoid(-SHOULDER, -SHOULDER, top, foot),
            _ => set.shape,
        };
    }
    let always = Shape::gaussian(ALWAYS_WIDTH, 0.0);
    if logic.holds_inputs {
        notes.push(
            "a .fis file cannot hold inputs near their ranges, so it answers differently where one \
            passes its range by more than half"
                .to_owned(),
        );
    }
    let covered = rules.iter().any(|rule| rule.conditions.is_empty() && rule.weight > 0.0);
    if !covered && logic.fallback == Fallback::NearestRule && logic.combine == Combine::WeightedAverage {
        notes.push(
            "a .fis file cannot say what to do where no rule fires, or every strength underflows: there \
             this model answers with its nearest rule, and MATLAB with the middle of the output's range"
                .to_owned(),
        );
    }
    for rule in rules.iter_mut().filter(|rule| rule.conditions.is_empty()) {
        let sets = &mut inputs[0].sets;
        let set = sets.iter().rposition(|set| set.shape == always).unwrap_or_else(|| {
            sets.push(FuzzySet { name: "anything".to_owned(), shape: always });
            sets.len() - 1
        });
        rule.conditions.push(Condition { input: 0, set, negated: false });
    }

    let mut text = format!(
        "[System]\nName='{}'\nType='sugeno'\nVersion=2.0\nNumInputs={}\nNumOutputs={}\nNumRules={}\n\
         AndMethod='{}'\nOrMethod='{}'\nImpMethod='prod'\nAggMethod='sum'\nDefuzzMethod='{}'\n",
        quotable(name),
        inputs.len(),
        outputs.len(),
        rules.len(),
        name_of(&ANDS, logic.and),
        name_of(&ORS, logic.or),
        name_of(&COMBINES, logic.combine),
    );
    let mut variables = Names::default();
    for (input, number) in inputs.iter().zip(1..) {
        let sets = input
            .sets
            .iter()
            .map(|set| (set.name.as_str(), set.shape.kind().fis_name(), set.shape.parameters()));
        text += &variable(&format!("Input{number}"), &variables.of_variable(&input.name), input.range, sets);
    }
    for (output, number) in outputs.iter().zip(1..) {
        let terms = output.terms.iter().map(|term| match &term.consequent {
            Consequent::Constant(value) => (term.name.as_str(), "constant", std::slice::from_ref(value)),
            Consequent::Linear(values) => (term.name.as_str(), "linear", &values[..]),
        });
        text +=
            &variable(&format!("Output{number}"), &variables.of_variable(&output.name), output.range, terms);
    }
    text += "\n[Rules]\n";
    for rule in &rules {
        let mut sets = vec!["0".to_owned(); inputs.len()];
        for condition in &rule.conditions {
            sets[condition.input] =
                format!("{}{}", if condition.negated { "-" } else { "" }, condition.set + 1);
        }
        let terms: Vec<String> =
            rule.conclusions.iter().map(|term| term.map_or(0, |term| term + 1).to_string()).collect();
        let connective = if rule.connective == Connective::And { 1 } else { 2 };
        text += &format!(
            "{}, {} ({}) : {connective}\n",
            sets.join(" "),
            terms.join(" "),
            numbers(&[rule.weight])
        );
    }
    Ok(Written { text, notes })
}

fn variable<'a>(
    heading: &str,
    name: &str,
    (low, high): (f64, f64),
    memberships: impl ExactSizeIterator<Item = (&'a str, &'a str, &'a [f64])>,
) -> String {
    // MATLAB refuses an empty range. Widening it evenly keeps its middle.
    let margin = if low < high { 0.0 } else { (low.abs() * 1e-6).max(0.5) };
    let range = numbers(&[low - margin, high + margin]);
    let mut text = format!("\n[{heading}]\nName='{name}'\nRange=[{range}]\nNumMFs={}\n", memberships.len());
    let mut names = Names::default();
    for ((name, kind, parameters), number) in memberships.zip(1..) {
        let name = if name.is_empty() {
            format!("mf{number}")
        } else {
            quotable(name).replace([' ', ':', ','], "_")
        };
        text += &format!("MF{number}='{}':'{kind}',[{}]\n", names.unique(&name), numbers(parameters));
    }
    text
}

fn numbers(values: &[f64]) -> String {
    values
        .iter()
        .map(|value| format!("{value:?}").trim_end_matches(".0").to_owned())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The format has no escapes, and readers cut comments even inside quotes.
fn quotable(name: &str) -> String {
    name.replace(|letter: char| letter.is_control() || "'%#".contains(letter), "_").replace("//", "_")
}

/// Hands out names that stay apart even in engines that drop everything but letters and digits.
#[derive(Default)]
struct Names(HashSet<String>);

impl Names {
    fn of_variable(&mut self, name: &str) -> String {
        let plain = escaped(name, false);
        self.unique(&if self.0.contains(&key(&plain)) { escaped(name, true) } else { plain })
    }

    fn unique(&mut self, wanted: &str) -> String {
        let (mut name, mut number) = (wanted.to_owned(), self.0.len());
        while RESERVED.contains(&key(&name).as_str()) || !self.0.insert(key(&name)) {
            number += 1;
            name = format!("{wanted}_{number}");
        }
        name
    }
}

fn key(name: &str) -> String {
    name.chars().filter(|&letter| letter.is_ascii_alphanumeric() || "_.".contains(letter)).collect()
}
