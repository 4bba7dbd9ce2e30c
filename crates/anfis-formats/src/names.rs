//! What files call each operator.

use anfis_core::{Result, error};
use anfis_rules::{Aggregation, And, Combine, Connective, Defuzzifier, Fallback, Implication, Mamdani, Or};

/// Each operator with its name in files. Where `.fis` has the operator, the name is the same.
pub(crate) const ANDS: [(And, &str); 2] = [(And::Product, "prod"), (And::Minimum, "min")];
pub(crate) const ORS: [(Or, &str); 2] = [(Or::Probabilistic, "probor"), (Or::Maximum, "max")];
pub(crate) const COMBINES: [(Combine, &str); 3] = [
    (Combine::WeightedAverage, "wtaver"),
    (Combine::WeightedSum, "wtsum"),
    (Combine::Strongest, "strongest"),
];
pub(crate) const IMPLICATIONS: [(Implication, &str); 2] =
    [(Implication::Minimum, "min"), (Implication::Product, "prod")];
pub(crate) const AGGREGATIONS: [(Aggregation, &str); 3] =
    [(Aggregation::Maximum, "max"), (Aggregation::Sum, "sum"), (Aggregation::Probabilistic, "probor")];
pub(crate) const DEFUZZIFIERS: [(Defuzzifier, &str); 5] = [
    (Defuzzifier::Centroid, "centroid"),
    (Defuzzifier::Bisector, "bisector"),
    (Defuzzifier::MiddleOfMaximum, "mom"),
    (Defuzzifier::SmallestOfMaximum, "som"),
    (Defuzzifier::LargestOfMaximum, "lom"),
];
pub(crate) const FALLBACKS: [(Fallback, &str); 2] =
    [(Fallback::NearestRule, "nearest_rule"), (Fallback::MiddleOfRange, "middle_of_range")];
pub(crate) const CONNECTIVES: [(Connective, &str); 2] = [(Connective::And, "and"), (Connective::Or, "or")];

pub(crate) fn name_of<T: PartialEq>(names: &[(T, &str)], value: T) -> String {
    names.iter().find(|(known, _)| *known == value).map_or("", |(_, name)| name).to_owned()
}

pub(crate) fn named<T: Copy>(names: &[(T, &str)], what: &str, name: &str) -> Result<T> {
    names.iter().find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|&(value, _)| value).ok_or_else(
        || {
            let known: Vec<&str> = names.iter().map(|&(_, name)| name).collect();
            error!(Unsupported, "{what} {name:?} is not supported; it must be {}", known.join(" or "))
        },
    )
}

/// The implication, the aggregation and the defuzzifier.
pub(crate) fn mamdani_names(operators: Mamdani) -> [String; 3] {
    [
        name_of(&IMPLICATIONS, operators.implication),
        name_of(&AGGREGATIONS, operators.aggregation),
        name_of(&DEFUZZIFIERS, operators.defuzzifier),
    ]
}
