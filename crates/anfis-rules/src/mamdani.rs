//! The operators of Mamdani systems, whose rules conclude fuzzy sets.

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
