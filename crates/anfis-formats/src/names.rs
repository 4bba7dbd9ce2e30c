//! What files call each operator.

use anfis_core::{Result, error};
use anfis_rules::{And, Combine, Connective, Fallback, Or};

/// Each operator with its name in files. Where `.fis` has the operator, the name is the same.
pub(crate) const ANDS: [(And, &str); 2] = [(And::Product, "prod"), (And::Minimum, "min")];
pub(crate) const ORS: [(Or, &str); 2] = [(Or::Probabilistic, "probor"), (Or::Maximum, "max")];
pub(crate) const COMBINES: [(Combine, &str); 3] = [
    (Combine::WeightedAverage, "wtaver"),
    (Combine::WeightedSum, "wtsum"),
    (Combine::Strongest, "strongest"),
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
