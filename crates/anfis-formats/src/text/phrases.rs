//! The fixed phrases, which the writer and the reader share.

use anfis_rules::{Aggregation, And, Combine, Defuzzifier, Fallback, Implication, Logic, Mamdani, Or};

pub const ONE_OF: &str = "one of";
pub const NUMBER: &str = "number";
pub const UNUSED: &str = "unused";
pub const MAY_BE_MISSING: &str = "may be missing";
pub const BLANK: &str = "a blank counts as";
pub const ANYTHING_ELSE: &str = "anything else counts as";
pub const AT_LEAST: &str = "predictions are at least";
pub const AT_MOST: &str = "predictions are at most";
pub const READ_AS: &str = "read as";
pub const THRESHOLD: &str = "the threshold is";
pub const AHEAD: &str = "rows ahead are";
pub const FILE_COLUMNS: &str = "file columns are";
pub const MISSING_MARKS: &str = "missing cells are marked";

type Change = fn(Logic) -> Logic;

/// Each departure from the usual operators.
pub const OPERATORS: [(&str, Change); 6] = [
    ("hold inputs within half their range beyond it", |logic| Logic { holds_inputs: true, ..logic }),
    ("use the minimum for and", |logic| Logic { and: And::Minimum, ..logic }),
    ("use the maximum for or", |logic| Logic { or: Or::Maximum, ..logic }),
    ("use the weighted sum", |logic| Logic { combine: Combine::WeightedSum, ..logic }),
    ("use the strongest rule", |logic| Logic { combine: Combine::Strongest, ..logic }),
    ("use the middle of the range if no rule fires", |logic| Logic {
        fallback: Fallback::MiddleOfRange,
        ..logic
    }),
];

type MamdaniChange = fn(Mamdani) -> Mamdani;

/// Likewise for rules that conclude sets.
pub const MAMDANI_OPERATORS: [(&str, MamdaniChange); 7] = [
    ("use the product for then", |it| Mamdani { implication: Implication::Product, ..it }),
    ("use the sum of the sets", |it| Mamdani { aggregation: Aggregation::Sum, ..it }),
    ("use the probabilistic or of the sets", |it| Mamdani { aggregation: Aggregation::Probabilistic, ..it }),
    ("use the bisector", |it| Mamdani { defuzzifier: Defuzzifier::Bisector, ..it }),
    ("use the middle of the maximum", |it| Mamdani { defuzzifier: Defuzzifier::MiddleOfMaximum, ..it }),
    ("use the smallest of the maximum", |it| Mamdani { defuzzifier: Defuzzifier::SmallestOfMaximum, ..it }),
    ("use the largest of the maximum", |it| Mamdani { defuzzifier: Defuzzifier::LargestOfMaximum, ..it }),
];

/// A name for the level that stands for all that are not listed.
pub fn other_level(levels: &[String]) -> String {
    let mut name = "other".to_owned();
    while levels.iter().any(|level| level.eq_ignore_ascii_case(&name)) {
        name = format!("({name})");
    }
    name
}
