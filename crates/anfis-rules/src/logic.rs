//! The operators of a rule base.

use crate::Mamdani;

/// The meaning of "and".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum And {
    /// `a b`.
    #[default]
    Product,
    /// `min(a, b)`.
    Minimum,
}

/// The meaning of "or".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Or {
    /// `a + b − a b`.
    #[default]
    Probabilistic,
    /// `max(a, b)`.
    Maximum,
}

/// How the rules' strengths w and values f become an output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Combine {
    /// `Σ w f / Σ w`.
    #[default]
    WeightedAverage,
    /// `Σ w f`.
    WeightedSum,
    /// `max(w f) / Σ w`: with f = 1 for a rule's class and 0 for the rest, the strongest rule wins.
    Strongest,
    /// Rules conclude fuzzy sets, which these operators turn into a number.
    Mamdani(Mamdani),
}

/// The answer when sets of finite support leave no rule firing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fallback {
    /// That of the rule whose support is nearest, in units of each input's range.
    #[default]
    NearestRule,
    /// The middle of the output's range, as MATLAB gives. A Mamdani system has no other.
    MiddleOfRange,
}

/// The operators of a rule base. The defaults are those of ANFIS.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Logic {
    /// The meaning of "and".
    pub and: And,
    /// The meaning of "or".
    pub or: Or,
    /// How rules become an output.
    pub combine: Combine,
    /// The answer when no rule fires.
    pub fallback: Fallback,
    /// Whether each input is held within half its range beyond that range, so that a far-out cell cannot
    /// carry a conclusion away.
    pub holds_inputs: bool,
}
