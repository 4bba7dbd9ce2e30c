//! From a rule base to the text of a `.fis` file.

use std::collections::HashSet;

use anfis_core::{Result, error};
use anfis_rules::{
    Combine, Condition, Connective, Consequent, Fallback, FuzzySet, Lower, Output, RuleBase, Shape,
    ShapeKind, Words,
};

use super::escape::escaped;
use crate::names::{ANDS, COMBINES, ORS, mamdani_names, name_of};

/// MATLAB wants a condition in every rule, so a rule without any gets a Gaussian this wide. Its
/// degree is exactly 1 for every input that is accepted.
const ALWAYS_WIDTH: f64 = 1e150;
/// Few engines know the one-sided lines, so among words they become trapezoids whose tops reach this far.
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
    let in_words = inputs.iter_mut().filter(|input| base.is_plain() || Words::of(input).is_some());
    for set in in_words.flat_map(|input| &mut input.sets) {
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

    let is_type_2 = base.is_type_2();
    let of_sugeno = || ["prod".to_owned(), "sum".to_owned(), name_of(&COMBINES, logic.combine)];
    let [implication, aggregation, defuzzifier] = base.mamdani().map_or_else(of_sugeno, mamdani_names);
    let mut text = format!(
        "[System]\nName='{}'\nType='{}'\nVersion={}\nNumInputs={}\nNumOutputs={}\nNumRules={}\n\
         AndMethod='{}'\nOrMethod='{}'\nImpMethod='{implication}'\nAggMethod='{aggregation}'\n\
         DefuzzMethod='{defuzzifier}'\n",
        quotable(name),
        if base.mamdani().is_some() { "mamdani" } else { "sugeno" },
        if is_type_2 { "3.0" } else { "2.0" },
        inputs.len(),
        outputs.len(),
        rules.len(),
        name_of(&ANDS, logic.and),
        name_of(&ORS, logic.or),
    );
    if is_type_2 {
        text += "TypeReductionMethod='karnikmendel'\n";
    }
    let mut variables = Names::default();
    for (input, number) in inputs.iter().zip(1..) {
        let sets = input.sets.iter().map(|set| (set.name.clone(), definition(&set.shape, is_type_2)));
        text += &variable(&format!("Input{number}"), &variables.of_variable(&input.name), input.range, sets);
    }
    let mut term_numbers = Vec::new();
    for (output, number) in outputs.iter().zip(1..) {
        let (terms, numbers) = terms(output, is_type_2);
        let name = variables.of_variable(&output.name);
        text += &variable(&format!("Output{number}"), &name, output.range, terms.into_iter());
        term_numbers.push(numbers);
    }
    text += "\n[Rules]\n";
    for rule in &rules {
        let mut sets = vec!["0".to_owned(); inputs.len()];
        for condition in &rule.conditions {
            sets[condition.input] =
                format!("{}{}", if condition.negated { "-" } else { "" }, condition.set + 1);
        }
        let conclusions = rule.conclusions.iter().zip(&term_numbers);
        let terms: Vec<&str> =
            conclusions.map(|(term, numbers)| term.map_or("0", |term| &numbers[term])).collect();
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

/// Whether this is the set that stands for no condition.
pub(super) fn is_always(shape: &Shape) -> bool {
    shape.with_lower(None) == Shape::gaussian(ALWAYS_WIDTH, 0.0)
}

/// Such as `'trimf',[0 5 10]`. In a type-2 system, every set must have a lower function.
fn definition(shape: &Shape, is_type_2: bool) -> String {
    let upper = format!("'{}',[{}]", shape.kind().fis_name(), numbers(shape.parameters()));
    let lower = shape.lower().unwrap_or(Lower::certain(shape.kind()));
    if is_type_2 {
        format!("{upper},[{}],[{}]", numbers(&[lower.scale()]), numbers(&lower.lags()))
    } else {
        upper
    }
}

/// The names and definitions to write for an output, and the number by which rules refer to each term.
fn terms(output: &Output, is_type_2: bool) -> (Vec<(String, String)>, Vec<String>) {
    let (mut written, mut term_numbers) = (Vec::new(), Vec::new());
    for term in &output.terms {
        let (definition, is_negated) = match &term.consequent {
            Consequent::Constant(value) => (format!("'constant',[{}]", numbers(&[*value])), false),
            Consequent::Linear(values) => (format!("'linear',[{}]", numbers(values)), false),
            Consequent::Set { shape, negated } => (definition(shape, is_type_2), *negated),
        };
        let line = (term.name.clone(), definition);
        let known = if is_negated { written.iter().position(|other| *other == line) } else { None };
        let place = known.unwrap_or_else(|| {
            written.push(line);
            written.len() - 1
        });
        term_numbers.push(format!("{}{}", if is_negated { "-" } else { "" }, place + 1));
    }
    (written, term_numbers)
}

fn variable(
    heading: &str,
    name: &str,
    (low, high): (f64, f64),
    memberships: impl ExactSizeIterator<Item = (String, String)>,
) -> String {
    // MATLAB refuses an empty range. Widening it evenly keeps its middle.
    let margin = if low < high { 0.0 } else { (low.abs() * 1e-6).max(0.5) };
    let range = numbers(&[low - margin, high + margin]);
    let mut text = format!("\n[{heading}]\nName='{name}'\nRange=[{range}]\nNumMFs={}\n", memberships.len());
    let mut names = Names::default();
    for ((name, definition), number) in memberships.zip(1..) {
        let name = if name.is_empty() {
            format!("mf{number}")
        } else {
            quotable(&name).replace([' ', ':', ','], "_")
        };
        text += &format!("MF{number}='{}':{definition}\n", names.unique(&name));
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
