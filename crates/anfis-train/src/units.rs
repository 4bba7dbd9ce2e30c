//! The units that training works in.

use anfis_core::{ColumnSummary, Result, Scaling};

use crate::{Examples, Measure};

/// The maps from the user's units to those that training works in.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Units {
    pub inputs: Scaling,
    pub targets: Scaling,
}

impl Units {
    pub fn unscaled(examples: &Examples) -> Self {
        Self {
            inputs: Scaling::identity(examples.inputs().columns()),
            targets: Scaling::identity(examples.targets().columns()),
        }
    }

    pub fn standard(examples: &Examples) -> Self {
        let standard = |data| Scaling::standard(&ColumnSummary::weighted(data, examples.weights()));
        let targets = if examples.has_classes() {
            Self::unscaled(examples).targets
        } else {
            standard(examples.targets())
        };
        Self { inputs: standard(examples.inputs()), targets }
    }

    /// The same without target offsets, which a weighted sum of rules cannot absorb.
    pub fn without_target_offsets(self) -> Result<Self> {
        let targets = self.targets.units().iter().map(|&unit| (0.0, unit)).collect::<Vec<_>>().try_into()?;
        Ok(Self { targets, ..self })
    }

    /// One figure from each output's mean loss: their sum, or for squares the RMSE in the user's units.
    pub fn overall(&self, measure: Measure, errors: &[f64]) -> f64 {
        if measure != Measure::Rmse {
            return errors.iter().sum();
        }
        let squares = errors.iter().zip(self.targets.units()).map(|(error, unit)| error * unit * unit);
        (squares.sum::<f64>() / errors.len() as f64).sqrt()
    }
}
