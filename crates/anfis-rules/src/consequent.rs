//! What rules conclude: outputs and their terms.

use crate::{FuzzySet, Shape};

/// The value that a rule proposes.
#[derive(Clone, Debug, PartialEq)]
pub enum Consequent {
    /// Zero order.
    Constant(f64),
    /// First order: a slope for each input, then the constant.
    Linear(Vec<f64>),
    /// In a Mamdani system, a fuzzy set on the output.
    Set {
        /// Its membership function.
        shape: Shape,
        /// Whether the degree is `1 − μ`.
        negated: bool,
    },
}

impl From<Shape> for Consequent {
    fn from(shape: Shape) -> Self {
        Self::Set { shape, negated: false }
    }
}

impl Consequent {
    /// The slopes, none for a constant, and the constant. For a set, that is its center.
    pub fn slopes_and_constant(&self) -> (&[f64], f64) {
        match self {
            Self::Constant(constant) => (&[], *constant),
            Self::Set { shape, .. } => (&[], shape.center()),
            Self::Linear(values) => {
                values.split_last().map_or((&[], 0.0), |(constant, slopes)| (slopes, *constant))
            }
        }
    }

    /// This less another.
    pub fn less(&self, other: &Self) -> Self {
        let ((slopes, constant), (others, other)) = (self.slopes_and_constant(), other.slopes_and_constant());
        let slope = |input: usize| slopes.get(input).unwrap_or(&0.0) - others.get(input).unwrap_or(&0.0);
        match slopes.len().max(others.len()) {
            0 => Self::Constant(constant - other),
            inputs => Self::Linear((0..inputs).map(slope).chain([constant - other]).collect()),
        }
    }

    /// The value for a row of inputs.
    pub fn value(&self, row: &[f64]) -> f64 {
        let (slopes, constant) = self.slopes_and_constant();
        slopes.iter().zip(row).map(|(slope, x)| slope * x).sum::<f64>() + constant
    }
}

/// A consequent that one or more rules conclude.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// Empty unless a person named it.
    pub name: String,
    /// Its value.
    pub consequent: Consequent,
}

impl Term {
    /// Whether it has a name, and a meaning that no input changes.
    pub fn is_word(&self) -> bool {
        !self.name.is_empty() && self.consequent.slopes_and_constant().0.iter().all(|&slope| slope == 0.0)
    }
}

/// An output variable.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// Its name.
    pub name: String,
    /// Its usual lowest and highest value. Predictions are not clamped.
    pub range: (f64, f64),
    /// The terms that rules conclude.
    pub terms: Vec<Term>,
}

impl Output {
    /// An output with no terms yet.
    pub fn new(name: impl Into<String>, range: (f64, f64)) -> Self {
        Self { name: name.into(), range, terms: Vec::new() }
    }

    /// Adds an unnamed term and returns its index.
    pub fn add(&mut self, consequent: Consequent) -> usize {
        self.terms.push(Term { name: String::new(), consequent });
        self.terms.len() - 1
    }

    /// The sets of a Mamdani output, each once, whether or not rules negate it.
    pub fn sets(&self) -> Vec<FuzzySet> {
        let mut sets = Vec::new();
        for Term { name, consequent } in &self.terms {
            let &Consequent::Set { shape, negated } = consequent else { continue };
            let set = FuzzySet { name: name.clone(), shape };
            if !(negated && sets.contains(&set)) {
                sets.push(set);
            }
        }
        sets
    }

    /// The middle of the range.
    pub fn middle(&self) -> f64 {
        self.range.0.midpoint(self.range.1)
    }
}
