//! A rule base as the model file holds it, apart from the types that code works with.

use anfis_core::{Error, Result};
use anfis_rules::{
    Category, Condition, Consequent, FuzzySet, Input, Logic, Output, Rule, RuleBase, Shape, ShapeKind, Term,
    Warp,
};
use serde::{Deserialize, Serialize};

use crate::names::{ANDS, COMBINES, CONNECTIVES, FALLBACKS, ORS, name_of, named};

/// A rule base in the form of the model file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct RulesFile {
    and: String,
    or: String,
    combine: String,
    fallback: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    holds_inputs: bool,
    inputs: Vec<InputFile>,
    outputs: Vec<OutputFile>,
    rules: Vec<RuleFile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct InputFile {
    name: String,
    range: (f64, f64),
    /// The column, the level, and the other level of two.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    category: Option<(String, String, Option<String>)>,
    /// The center and the width.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    warp: Option<(f64, f64)>,
    sets: Vec<SetFile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SetFile {
    name: String,
    shape: String,
    parameters: Vec<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct OutputFile {
    name: String,
    range: (f64, f64),
    terms: Vec<TermFile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct TermFile {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    name: String,
    /// A lone constant, or a slope per input and then the constant.
    coefficients: Vec<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct RuleFile {
    /// The input, its set, and whether it is negated.
    conditions: Vec<(usize, usize, bool)>,
    connective: String,
    weight: f64,
    conclusions: Vec<Option<usize>>,
}

impl From<RuleBase> for RulesFile {
    fn from(base: RuleBase) -> Self {
        let (inputs, outputs, rules, logic) = base.into_parts();
        let set = |FuzzySet { name, shape }| SetFile {
            name,
            shape: shape.kind().fis_name().to_owned(),
            parameters: shape.parameters().to_vec(),
        };
        let input = |Input { name, range, sets, category, warp }| InputFile {
            warp: warp.map(|warp| (warp.center, warp.width)),
            name,
            range,
            category: category.map(|Category { column, level, other }| (column, level, other)),
            sets: sets.into_iter().map(set).collect(),
        };
        let term = |Term { name, consequent }| {
            let (slopes, constant) = consequent.slopes_and_constant();
            TermFile { name, coefficients: [slopes, &[constant]].concat() }
        };
        let output = |Output { name, range, terms }| OutputFile {
            name,
            range,
            terms: terms.into_iter().map(term).collect(),
        };
        let rule = |Rule { conditions, connective, weight, conclusions }| RuleFile {
            conditions: conditions.iter().map(|it| (it.input, it.set, it.negated)).collect(),
            connective: name_of(&CONNECTIVES, connective),
            weight,
            conclusions,
        };
        Self {
            and: name_of(&ANDS, logic.and),
            or: name_of(&ORS, logic.or),
            combine: name_of(&COMBINES, logic.combine),
            fallback: name_of(&FALLBACKS, logic.fallback),
            holds_inputs: logic.holds_inputs,
            inputs: inputs.into_iter().map(input).collect(),
            outputs: outputs.into_iter().map(output).collect(),
            rules: rules.into_iter().map(rule).collect(),
        }
    }
}

impl TryFrom<RulesFile> for RuleBase {
    type Error = Error;

    fn try_from(file: RulesFile) -> Result<Self> {
        let set = |SetFile { name, shape, parameters }| {
            Ok(FuzzySet { name, shape: Shape::new(ShapeKind::from_name(&shape)?, &parameters)? })
        };
        let input = |InputFile { name, range, category, warp, sets }| {
            let warp = warp.map(|(center, width)| Warp { center, width });
            let category = category.map(|(column, level, other)| Category { column, level, other });
            Ok(Input { name, range, category, warp, sets: sets.into_iter().map(set).collect::<Result<_>>()? })
        };
        let term = |TermFile { name, coefficients }| match coefficients[..] {
            [constant] => Term { name, consequent: Consequent::Constant(constant) },
            _ => Term { name, consequent: Consequent::Linear(coefficients) },
        };
        let output = |OutputFile { name, range, terms }| Output {
            name,
            range,
            terms: terms.into_iter().map(term).collect(),
        };
        let rule = |RuleFile { conditions, connective, weight, conclusions }| {
            let conditions = conditions
                .into_iter()
                .map(|(input, set, negated)| Condition { input, set, negated })
                .collect();
            Ok(Rule {
                conditions,
                connective: named(&CONNECTIVES, "the connective", &connective)?,
                weight,
                conclusions,
            })
        };
        let logic = Logic {
            and: named(&ANDS, "the and method", &file.and)?,
            or: named(&ORS, "the or method", &file.or)?,
            combine: named(&COMBINES, "the combining method", &file.combine)?,
            fallback: named(&FALLBACKS, "the fallback", &file.fallback)?,
            holds_inputs: file.holds_inputs,
        };
        RuleBase::new(
            file.inputs.into_iter().map(input).collect::<Result<_>>()?,
            file.outputs.into_iter().map(output).collect(),
            file.rules.into_iter().map(rule).collect::<Result<_>>()?,
            logic,
        )
    }
}
