//! What a user may ask of plain rules.

/// Which way the prediction must go as an input rises. For two classes, it is the second one's probability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// It never falls.
    Increasing,
    /// It never rises.
    Decreasing,
}

impl Direction {
    /// `increasing` or `decreasing`.
    pub fn name(self) -> &'static str {
        if self == Self::Increasing { "increasing" } else { "decreasing" }
    }
    pub(crate) fn sign(self) -> f64 {
        if self == Self::Increasing { 1.0 } else { -1.0 }
    }
}

/// The settings of a search.
#[derive(Clone, Debug, Default)]
pub struct Plain {
    /// The number of rules to reach, in place of as many as gain anything.
    pub rules: Option<usize>,
    /// Numeric inputs, each with the way that the prediction must go.
    pub directions: Vec<(usize, Direction)>,
}
