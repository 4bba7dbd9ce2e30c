//! A Mamdani system's output sets at their points, and the Sugeno system nearest to it.

use anfis_core::Result;

use crate::{Combine, Consequent, Logic, Output, POINTS, RuleBase, Shape};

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
