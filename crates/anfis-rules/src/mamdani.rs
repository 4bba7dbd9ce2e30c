//! Mamdani systems, whose rules conclude fuzzy sets: their operators, and the Sugeno system nearest to one.

use anfis_core::Result;

use crate::{Combine, Consequent, Logic, Output, RuleBase, Shape};

/// The evenly spaced points of an output's range at which its sets are taken, as in MATLAB.
pub const POINTS: usize = 101;

/// What a rule's strength does to the set that it concludes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Implication {
    /// It clips the set.
    #[default]
    Minimum,
    /// It scales the set.
    Product,
}

/// How those sets become one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aggregation {
    /// `max(a, b)`.
    #[default]
    Maximum,
    /// `a + b`, which may pass 1.
    Sum,
    /// `a + b − a b`.
    Probabilistic,
}

/// How that set becomes a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Defuzzifier {
    /// `Σ y μ / Σ μ`.
    #[default]
    Centroid,
    /// The first point by which half of `Σ μ` is reached.
    Bisector,
    /// The mean of the points where μ is highest.
    MiddleOfMaximum,
    /// The lowest of them.
    SmallestOfMaximum,
    /// The highest of them.
    LargestOfMaximum,
}

/// The operators of a Mamdani system. The defaults are MATLAB's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mamdani {
    /// What a rule's strength does to its set.
    pub implication: Implication,
    /// How the rules' sets become one.
    pub aggregation: Aggregation,
    /// How that becomes a number.
    pub defuzzifier: Defuzzifier,
}

impl Mamdani {
    /// The three steps in a sentence.
    pub fn description(self) -> String {
        let implied = match self.implication {
            Implication::Minimum => "clips",
            Implication::Product => "scales",
        };
        let aggregate = match self.aggregation {
            Aggregation::Maximum => "maximum",
            Aggregation::Sum => "sum",
            Aggregation::Probabilistic => "probabilistic or",
        };
        let result = match self.defuzzifier {
            Defuzzifier::Centroid => "the centroid of",
            Defuzzifier::Bisector => "the bisector of",
            Defuzzifier::MiddleOfMaximum => "the mean of the highest points of",
            Defuzzifier::SmallestOfMaximum => "the first highest point of",
            Defuzzifier::LargestOfMaximum => "the last highest point of",
        };
        format!("A rule's strength {implied} its set. The result is {result} the {aggregate} of those sets.")
    }
}

impl Output {
    /// The points at which a Mamdani system takes this output's sets.
    pub fn points(&self) -> [f64; POINTS] {
        let (low, high) = self.range;
        let last = POINTS - 1;
        std::array::from_fn(|at| if at == last { high } else { low + at as f64 * (high - low) / last as f64 })
    }

    /// The lower and the upper degrees of a set, or of its negation, at those points.
    pub fn degrees(&self, shape: &Shape, negated: bool) -> [[f64; POINTS]; 2] {
        let points = self.points();
        let upper = points.map(|y| shape.degree(y));
        let lower = std::array::from_fn(|at| shape.lower_degree(points[at], upper[at]));
        if negated { [upper, lower].map(|side| side.map(|degree| 1.0 - degree)) } else { [lower, upper] }
    }

    fn centroid(&self, shape: &Shape, negated: bool) -> f64 {
        let [_, degrees] = self.degrees(shape, negated);
        let area: f64 = degrees.iter().sum();
        let moment: f64 = degrees.iter().zip(self.points()).map(|(degree, y)| degree * y).sum();
        (if area > 0.0 { moment / area } else { shape.center() }).clamp(self.range.0, self.range.1)
    }
}

impl RuleBase {
    /// Its operators, if it is a Mamdani system.
    pub fn mamdani(&self) -> Option<Mamdani> {
        if let Combine::Mamdani(operators) = self.logic().combine { Some(operators) } else { None }
    }

    /// A Mamdani system as a Sugeno one, with each output set a constant at its centroid. Any other stays as
    /// it is.
    ///
    /// # Errors
    /// As [`RuleBase::new`].
    pub fn to_sugeno(&self) -> Result<Self> {
        if self.mamdani().is_none() {
            return Ok(self.clone());
        }
        let (inputs, mut outputs, rules, logic) = self.clone().into_parts();
        for (output, original) in outputs.iter_mut().zip(self.outputs()) {
            for term in &mut output.terms {
                let Consequent::Set { shape, negated } = term.consequent else { continue };
                term.consequent = Consequent::Constant(original.centroid(&shape, negated));
                if negated && !term.name.is_empty() {
                    term.name.insert_str(0, "not ");
                }
            }
        }
        Self::new(inputs, outputs, rules, Logic { combine: Combine::WeightedAverage, ..logic })
    }
}
