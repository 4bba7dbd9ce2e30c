//! A rule base as the model file holds it, apart from the types that code works with.

use anfis_core::{Error, Result};
use anfis_rules::{
    Category, Combine, Condition, Consequent, FuzzySet, Input, Logic, Lower, Mamdani, Output, Rule, RuleBase,
    Shape, ShapeKind, Term, Warp,
};
use serde::{Deserialize, Serialize};

use crate::names::{
    AGGREGATIONS, ANDS, COMBINES, CONNECTIVES, DEFUZZIFIERS, FALLBACKS, IMPLICATIONS, ORS, mamdani_names,
    name_of, named,
};

const MAMDANI: &str = "mamdani";

/// A rule base in the form of the model file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct RulesFile {
    and: String,
    or: String,
    combine: String,
    /// The implication, the aggregation and the defuzzifier.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mamdani: Option<[String; 3]>,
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
    #[serde(flatten)]
    shape: ShapeFile,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct ShapeFile {
    shape: String,
    parameters: Vec<f64>,
    /// The scale, and the left and the right lag.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lower: Option<[f64; 3]>,
}

impl From<Shape> for ShapeFile {
    fn from(shape: Shape) -> Self {
        Self {
            shape: shape.kind().fis_name().to_owned(),
            parameters: shape.parameters().to_vec(),
            lower: shape.lower().map(|lower| [lower.scale(), lower.lags()[0], lower.lags()[1]]),
        }
    }
}

impl TryFrom<ShapeFile> for Shape {
    type Error = Error;

    fn try_from(file: ShapeFile) -> Result<Self> {
        let lower = file.lower.map(|[scale, left, right]| Lower::new(scale, [left, right]));
        Ok(Self::new(ShapeKind::from_name(&file.shape)?, &file.parameters)?.with_lower(lower))
    }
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    coefficients: Vec<f64>,
    /// In their place in a Mamdani system.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    set: Option<ShapeFile>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    negated: bool,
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
        let mamdani = base.mamdani().map(mamdani_names);
        let (inputs, outputs, rules, logic) = base.into_parts();
        let set = |FuzzySet { name, shape }| SetFile { name, shape: shape.into() };
        let input = |Input { name, range, sets, category, warp }| InputFile {
            warp: warp.map(|warp| (warp.center, warp.width)),
            name,
            range,
            category: category.map(|Category { column, level, other }| (column, level, other)),
            sets: sets.into_iter().map(set).collect(),
        };
        let term = |Term { name, consequent }| {
            if let Consequent::Set { shape, negated } = consequent {
                return TermFile { name, coefficients: Vec::new(), set: Some(shape.into()), negated };
            }
            let (slopes, constant) = consequent.slopes_and_constant();
            TermFile { name, coefficients: [slopes, &[constant]].concat(), set: None, negated: false }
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
            combine: if mamdani.is_some() { MAMDANI.to_owned() } else { name_of(&COMBINES, logic.combine) },
            mamdani,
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
        let set = |SetFile { name, shape }| Ok(FuzzySet { name, shape: shape.try_into()? });
        let input = |InputFile { name, range, category, warp, sets }| {
            let warp = warp.map(|(center, width)| Warp { center, width });
            let category = category.map(|(column, level, other)| Category { column, level, other });
            Ok(Input { name, range, category, warp, sets: sets.into_iter().map(set).collect::<Result<_>>()? })
        };
        let term = |TermFile { name, coefficients, set, negated }| {
            let consequent = match (set, &coefficients[..]) {
                (Some(shape), _) => Consequent::Set { shape: shape.try_into()?, negated },
                (None, &[constant]) => Consequent::Constant(constant),
                (None, _) => Consequent::Linear(coefficients),
            };
            Ok(Term { name, consequent })
        };
        let output = |OutputFile { name, range, terms }| {
            Ok(Output { name, range, terms: terms.into_iter().map(term).collect::<Result<_>>()? })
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
        let combine = match file.mamdani.filter(|_| file.combine == MAMDANI) {
            Some([implication, aggregation, defuzzifier]) => Combine::Mamdani(Mamdani {
                implication: named(&IMPLICATIONS, "the implication", &implication)?,
                aggregation: named(&AGGREGATIONS, "the aggregation", &aggregation)?,
                defuzzifier: named(&DEFUZZIFIERS, "the defuzzifier", &defuzzifier)?,
            }),
            None => named(&COMBINES, "the combining method", &file.combine)?,
        };
        let logic = Logic {
            and: named(&ANDS, "the and method", &file.and)?,
            or: named(&ORS, "the or method", &file.or)?,
            combine,
            fallback: named(&FALLBACKS, "the fallback", &file.fallback)?,
            holds_inputs: file.holds_inputs,
        };
        RuleBase::new(
            file.inputs.into_iter().map(input).collect::<Result<_>>()?,
            file.outputs.into_iter().map(output).collect::<Result<_>>()?,
            file.rules.into_iter().map(rule).collect::<Result<_>>()?,
            logic,
        )
    }
}
