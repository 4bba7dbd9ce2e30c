//! From the text of a `.fis` file to a rule base.

use anfis_core::{Error, Result, ensure, error};
use anfis_rules::{
    Condition, Connective, Consequent, Fallback, FuzzySet, Input, Logic, Output, Rule, RuleBase, Shape,
    ShapeKind, Term,
};

use super::escape::unescaped;
use super::sections::{self, Line, Section};
use super::write::{ALWAYS_WIDTH, SHOULDER};
use crate::names::{ANDS, COMBINES, ORS, named};

/// Reads a type-1 Sugeno system.
///
/// # Errors
/// With the line, if the file is damaged or holds a Mamdani or type-2 system, a hedge, or an
/// operator or shape that is not built in.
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
    let outputs: Vec<Output> =
        outputs.into_iter().map(|section| output(section, inputs.len())).collect::<Result<_>>()?;
    let rules: Vec<Rule> = rules.iter().map(|&line| rule(line, &inputs, &outputs)).collect::<Result<_>>()?;
    drop_stand_ins(&mut inputs, &rules);
    super::warps::folded(RuleBase::new(inputs, outputs, rules, logic)?)
}

/// The set that stands for no condition is written last, and is too wide to be trained.
fn drop_stand_ins(inputs: &mut [Input], rules: &[Rule]) {
    for (place, input) in inputs.iter_mut().enumerate() {
        let last = input.sets.len().wrapping_sub(1);
        let is_used =
            || rules.iter().flat_map(|rule| &rule.conditions).any(|it| (it.input, it.set) == (place, last));
        input.sets.pop_if(|set| set.shape == Shape::gaussian(ALWAYS_WIDTH, 0.0) && !is_used());
    }
}

fn logic(system: &Section) -> Result<Logic> {
    let kind = system.require("Type")?;
    if let Some(line) = system.get("TypeReductionMethod") {
        return Err(line.unsupported("type-2 systems are not supported, only type-1 Sugeno systems"));
    }
    match kind.word().to_ascii_lowercase().as_str() {
        "sugeno" => {}
        "mamdani" => {
            return Err(kind.unsupported("Mamdani systems are not supported, only type-1 Sugeno systems"));
        }
        other => {
            return Err(kind.unsupported(format!(
                "systems of type {other:?} are not supported, only type-1 Sugeno systems"
            )));
        }
    }
    fn method<T: Copy>(system: &Section, key: &str, names: &[(T, &str)]) -> Result<T> {
        let line = system.require(key)?;
        named(names, &format!("the operator {key}"), line.word()).map_err(|cause| line.unsupported(cause))
    }
    Ok(Logic {
        and: method(system, "AndMethod", &ANDS)?,
        or: method(system, "OrMethod", &ORS)?,
        combine: method(system, "DefuzzMethod", &COMBINES[..2])?,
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

/// Splits `'name':'kind',[parameters]`, from the right because a name may hold anything.
fn membership(line: Line<'_>) -> Result<(&str, &str, Vec<f64>)> {
    let malformed = || line.invalid("expected 'name':'shape',[parameters]");
    let (name, rest) = line.text.rsplit_once(':').ok_or_else(malformed)?;
    let (kind, parameters) = rest.split_once(',').ok_or_else(malformed)?;
    if parameters.matches('[').count() > 1 {
        return Err(line.unsupported("type-2 membership functions are not supported"));
    }
    let word = |text| Line { text: str::trim(text), ..line }.word();
    Ok((word(name), word(kind), line.numbers(parameters)?))
}

/// Some tools pad every list of parameters with zeros.
fn without_padding<'a>(line: Line, kind: &str, parameters: &'a [f64], count: usize) -> Result<&'a [f64]> {
    match parameters.split_at_checked(count) {
        Some((used, padding)) if padding.iter().all(|&value| value == 0.0) => Ok(used),
        _ => Err(line.invalid(format!("{kind} takes {count} parameter(s) here, not {}", parameters.len()))),
    }
}

fn input(section: &Section) -> Result<Input> {
    let set = |line: Line| {
        let (name, shape, parameters) = membership(line)?;
        let kind = ShapeKind::from_name(shape)
            .map_err(|_| line.unsupported(format!("the membership function {shape:?} is not supported")))?;
        let shape = match *without_padding(line, shape, &parameters, kind.roles().len())? {
            [foot, top, SHOULDER, SHOULDER] if kind == ShapeKind::Trapezoid => {
                Shape::new(ShapeKind::LinearS, &[foot, top])
            }
            [first, second, top, foot]
                if kind == ShapeKind::Trapezoid && [first, second] == [-SHOULDER; 2] =>
            {
                Shape::new(ShapeKind::LinearZ, &[top, foot])
            }
            ref parameters => Shape::new(kind, parameters),
        };
        Ok(FuzzySet { name: name.to_owned(), shape: shape.map_err(|cause| line.invalid(cause))? })
    };
    let (name, range) = name_and_range(section)?;
    Ok(Input {
        sets: section.memberships()?.into_iter().map(set).collect::<Result<_>>()?,
        ..Input::new(name, range)
    })
}

fn output(section: &Section, inputs: usize) -> Result<Output> {
    let term = |line: Line| {
        let (name, kind, parameters) = membership(line)?;
        let consequent = match kind.to_ascii_lowercase().as_str() {
            "constant" => Consequent::Constant(without_padding(line, kind, &parameters, 1)?[0]),
            "linear" => Consequent::Linear(without_padding(line, kind, &parameters, inputs + 1)?.to_vec()),
            _ => {
                return Err(line.unsupported(format!(
                    "the output function {kind:?} is not supported, only constant and linear"
                )));
            }
        };
        Ok(Term { name: name.to_owned(), consequent })
    };
    let (name, range) = name_and_range(section)?;
    Ok(Output { name, range, terms: section.memberships()?.into_iter().map(term).collect::<Result<_>>()? })
}

/// Reads `inputs, outputs (weight) : connective`.
fn rule(line: Line, inputs: &[Input], outputs: &[Output]) -> Result<Rule> {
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
    if terms.iter().any(|&index| index < 0.0) {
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
            && inputs[input].sets[set].shape == Shape::gaussian(ALWAYS_WIDTH, 0.0)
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
    checked().map_err(|cause: Error| line.invalid(cause))
}
