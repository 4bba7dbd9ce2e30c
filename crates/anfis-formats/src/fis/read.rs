//! From the text of a `.fis` file to a rule base.

use std::collections::HashMap;

use anfis_core::{Error, Result, ensure, error};
use anfis_rules::{
    Combine, Condition, Connective, Consequent, Fallback, FuzzySet, Input, Logic, Mamdani, Output, Rule,
    RuleBase, Term,
};

use super::escape::unescaped;
use super::memberships;
use super::sections::{self, Line, Section};
use super::write::is_always;
use crate::names::{AGGREGATIONS, ANDS, COMBINES, DEFUZZIFIERS, IMPLICATIONS, ORS, named};

/// MATLAB's ways to reduce a type-2 set, which all give one result.
const REDUCTIONS: [((), &str); 4] = [((), "karnikmendel"), ((), "ekm"), ((), "iasc"), ((), "eiasc")];

/// Reads a Sugeno or Mamdani system, of type 1 or 2.
///
/// # Errors
/// With the line, if the file is damaged or holds a hedge, or an operator or shape that is not built in.
pub fn read(text: &str) -> Result<RuleBase> {
    let sections = sections::split(text)?;
    let system = sections
        .get("system")
        .ok_or_else(|| error!(Malformed, "this is not a .fis file: it has no [System]"))?;
    let logic = logic(system)?;
    let numbered =
        |kind: &str| (1..).map_while(|number| sections.get(&format!("{kind}{number}"))).collect::<Vec<_>>();
    let (inputs, outputs) = (numbered("input"), numbered("output"));
    let rules = sections.get("rules").map_or(&[][..], |section| &section.rules);
    for (key, found) in
        [("NumInputs", inputs.len()), ("NumOutputs", outputs.len()), ("NumRules", rules.len())]
    {
        system.check_count(key, found)?;
    }
    anfis_rules::check_size(rules.len(), inputs.len(), outputs.len())?;
    let mut inputs: Vec<Input> = inputs.into_iter().map(input).collect::<Result<_>>()?;
    let mut outputs: Vec<Output> =
        outputs.into_iter().map(|section| output(section, inputs.len(), logic)).collect::<Result<_>>()?;
    let rules: Vec<_> = rules.iter().map(|&line| rule(line, &inputs, &outputs)).collect::<Result<_>>()?;
    let rules = with_negated_terms(rules, &mut outputs);
    drop_stand_ins(&mut inputs, &rules);
    super::warps::folded(RuleBase::new(inputs, outputs, rules, logic)?)
}

/// Each rule comes with the outputs on which it is negated. A negated set becomes a further term.
fn with_negated_terms(read: Vec<(Rule, Vec<usize>)>, outputs: &mut [Output]) -> Vec<Rule> {
    let mut negations = HashMap::new();
    let mut rules = Vec::new();
    for (mut rule, negated) in read {
        for output in negated {
            let terms = &mut outputs[output].terms;
            let Some(term) = &mut rule.conclusions[output] else { continue };
            let Consequent::Set { shape, .. } = terms[*term].consequent else { continue };
            *term = *negations.entry((output, *term)).or_insert_with(|| {
                terms.push(Term {
                    name: terms[*term].name.clone(),
                    consequent: Consequent::Set { shape, negated: true },
                });
                terms.len() - 1
            });
        }
        rules.push(rule);
    }
    rules
}

/// The set that stands for no condition is written last, and is too wide to be trained.
fn drop_stand_ins(inputs: &mut [Input], rules: &[Rule]) {
    for (place, input) in inputs.iter_mut().enumerate() {
        let last = input.sets.len().wrapping_sub(1);
        let is_used =
            || rules.iter().flat_map(|rule| &rule.conditions).any(|it| (it.input, it.set) == (place, last));
        input.sets.pop_if(|set| is_always(&set.shape) && !is_used());
    }
}

fn logic(system: &Section) -> Result<Logic> {
    fn method<T: Copy>(system: &Section, key: &str, names: &[(T, &str)]) -> Result<T> {
        let line = system.require(key)?;
        named(names, &format!("the operator {key}"), line.word()).map_err(|cause| line.unsupported(cause))
    }
    if system.get("TypeReductionMethod").is_some() {
        method(system, "TypeReductionMethod", &REDUCTIONS)?;
    }
    let kind = system.require("Type")?;
    let combine = match kind.word().to_ascii_lowercase().as_str() {
        "sugeno" => method(system, "DefuzzMethod", &COMBINES[..2])?,
        "mamdani" => Combine::Mamdani(Mamdani {
            implication: method(system, "ImpMethod", &IMPLICATIONS)?,
            aggregation: method(system, "AggMethod", &AGGREGATIONS)?,
            defuzzifier: method(system, "DefuzzMethod", &DEFUZZIFIERS)?,
        }),
        other => {
            return Err(kind.unsupported(format!(
                "systems of type {other:?} are not supported, only sugeno and mamdani"
            )));
        }
    };
    Ok(Logic {
        and: method(system, "AndMethod", &ANDS)?,
        or: method(system, "OrMethod", &ORS)?,
        combine,
        fallback: Fallback::MiddleOfRange,
        holds_inputs: false,
    })
}

fn name_and_range(section: &Section) -> Result<(String, (f64, f64))> {
    let line = section.require("Range")?;
    match line.numbers(line.text)?[..] {
        [low, high] if low <= high => Ok((unescaped(section.require("Name")?.word()), (low, high))),
        _ => Err(line.invalid("a range is two numbers, the lower first")),
    }
}

fn input(section: &Section) -> Result<Input> {
    let (name, range) = name_and_range(section)?;
    Ok(Input {
        sets: section.memberships()?.into_iter().map(memberships::set).collect::<Result<_>>()?,
        ..Input::new(name, range)
    })
}

fn output(section: &Section, inputs: usize, logic: Logic) -> Result<Output> {
    let term = |line: Line| match logic.combine {
        Combine::Mamdani(_) => {
            memberships::set(line).map(|FuzzySet { name, shape }| Term { name, consequent: shape.into() })
        }
        _ => memberships::function(line, inputs),
    };
    let (name, range) = name_and_range(section)?;
    Ok(Output { name, range, terms: section.memberships()?.into_iter().map(term).collect::<Result<_>>()? })
}

/// Reads `inputs, outputs (weight) : connective`, and also gives the outputs that are negated.
fn rule(line: Line, inputs: &[Input], outputs: &[Output]) -> Result<(Rule, Vec<usize>)> {
    let numbers = line.numbers(&line.text.replace(['(', ')', ':'], " "))?;
    let sized = numbers.len() == inputs.len() + outputs.len() + 2 && line.text.contains('(');
    let (Some((indices, &[weight, connective])), true) = (numbers.split_last_chunk(), sized) else {
        return Err(line.invalid(format!(
            "expected {} input(s), {} output(s) (weight) : connective",
            inputs.len(),
            outputs.len()
        )));
    };
    if let Some(hedged) = indices.iter().find(|index| index.fract() != 0.0) {
        return Err(line.unsupported(format!("hedges, such as the index {hedged}, are not supported")));
    }
    let (sets, terms) = indices.split_at(inputs.len());
    let negated: Vec<usize> = (0..terms.len()).filter(|&output| terms[output] < 0.0).collect();
    let has_functions = |&output: &usize| {
        outputs[output].terms.first().is_some_and(|term| !matches!(term.consequent, Consequent::Set { .. }))
    };
    if negated.iter().any(has_functions) {
        return Err(line.unsupported("a negated output is not supported; only Mamdani systems have them"));
    }
    let checked = || {
        ensure!((0.0..=1.0).contains(&weight), Malformed, "the weight must be from 0 to 1, but is {weight}");
        ensure!(
            connective == 1.0 || connective == 2.0,
            Malformed,
            "the connective must be 1 (and) or 2 (or), but is {connective}"
        );
        let index = |number: f64, count: usize, name: &str| {
            ensure!(
                number.abs() <= count as f64,
                Malformed,
                "{name:?} has no membership function {}",
                number.abs()
            );
            Ok((number.abs() as usize).checked_sub(1))
        };
        let mut conditions = Vec::new();
        for (input, (&number, variable)) in sets.iter().zip(inputs).enumerate() {
            let set = index(number, variable.sets.len(), &variable.name)?;
            conditions.extend(set.map(|set| Condition { input, set, negated: number < 0.0 }));
        }
        if let [Condition { input, set, negated: false }] = conditions[..]
            && is_always(&inputs[input].sets[set].shape)
        {
            conditions.clear();
        }
        let conclusions = terms
            .iter()
            .zip(outputs)
            .map(|(&number, output)| index(number, output.terms.len(), &output.name));
        let connective = if connective == 1.0 { Connective::And } else { Connective::Or };
        Ok(Rule { conditions, connective, weight, conclusions: conclusions.collect::<Result<_>>()? })
    };
    checked().map(|rule| (rule, negated)).map_err(|cause: Error| line.invalid(cause))
}
