//! What rules test: inputs, their sets, and conditions on them. None of it depends on what rules conclude.

use anfis_core::{Result, check, ensure};

use crate::{Shape, Warp};

/// A named membership function on one input.
#[derive(Clone, Debug, PartialEq)]
pub struct FuzzySet {
    /// Such as `high`.
    pub name: String,
    /// Its membership function.
    pub shape: Shape,
}

/// One level of a text column, which an input stands for with 1 or 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Category {
    /// The text column.
    pub column: String,
    /// The level.
    pub level: String,
    /// The level that 0 stands for, if the column has only two.
    pub other: Option<String>,
}

/// An input variable.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// Its name.
    pub name: String,
    /// Its usual lowest and highest value. Values outside are not clamped.
    pub range: (f64, f64),
    /// The sets that conditions refer to.
    pub sets: Vec<FuzzySet>,
    /// Set if the input is the indicator of a category.
    pub category: Option<Category>,
    /// Set if rules read the input on a logarithmic scale. Its range, its sets and the slopes on it are then
    /// on that scale, and rows are given as ever.
    pub warp: Option<Warp>,
}

impl Input {
    /// A numeric input with no sets yet.
    pub fn new(name: impl Into<String>, range: (f64, f64)) -> Self {
        Self { name: name.into(), range, sets: Vec::new(), category: None, warp: None }
    }

    /// A value as rules read it.
    pub fn read(&self, given: f64) -> f64 {
        self.warp.map_or(given, |warp| warp.of(given))
    }

    /// What rules call it. A prime marks a warp.
    pub fn name_in_rules(&self) -> String {
        format!("{}{}", self.name, if self.warp.is_some() { "'" } else { "" })
    }

    /// The range in the units that rows are given in.
    pub fn given_range(&self) -> (f64, f64) {
        self.warp.map_or(self.range, |warp| (warp.inverse(self.range.0), warp.inverse(self.range.1)))
    }

    /// The index of a set, which is added unless the input has it.
    pub fn place_of(&mut self, set: FuzzySet) -> usize {
        self.sets.iter().position(|known| *known == set).unwrap_or_else(|| {
            self.sets.push(set);
            self.sets.len() - 1
        })
    }
}

/// "The input is (not) in this set."
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    /// Which input.
    pub input: usize,
    /// Which of its sets.
    pub set: usize,
    /// Whether the degree is `1 − μ`.
    pub negated: bool,
}

/// How a rule joins its conditions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    /// By [`Logic::and`](crate::Logic::and).
    And,
    /// By [`Logic::or`](crate::Logic::or).
    Or,
}

/// The "if" part of a rule of any kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Antecedent<'a> {
    /// At most one for each input, in input order. With none, the rule always fires.
    pub conditions: &'a [Condition],
    /// How they are joined.
    pub connective: Connective,
    /// From 0 to 1. It multiplies the strength.
    pub weight: f64,
}

impl Antecedent<'_> {
    /// Checks it against the inputs that it refers to.
    ///
    /// # Errors
    /// If the weight is out of range, conditions are out of order, or an index points at nothing.
    pub fn check(&self, inputs: &[Input]) -> Result<()> {
        check::share("weight", self.weight)?;
        let ordered = self.conditions.is_sorted_by(|a, b| a.input < b.input);
        ensure!(ordered, Inconsistent, "it must have at most one condition per input, in input order");
        for &Condition { input, set, .. } in self.conditions {
            ensure!(input < inputs.len(), Inconsistent, "there is no input {}", input.saturating_add(1));
            let Input { name, sets, .. } = &inputs[input];
            ensure!(set < sets.len(), Inconsistent, "input {name:?} has no set {}", set.saturating_add(1));
        }
        Ok(())
    }
}
