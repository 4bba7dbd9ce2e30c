//! The two kinds of thing that predict, behind one interface.

use anfis_core::{Matrix, Result, Samples, UncheckedSamples, check};
use anfis_functions::FittedFunctions;
use anfis_model::{Inference, Readout};
use anfis_rules::RuleBase;

#[derive(Clone, Debug)]
pub(crate) enum Predictor {
    Rules(Inference),
    Functions(FittedFunctions),
}

impl Predictor {
    pub fn of_rules(base: RuleBase, classes: bool) -> Self {
        let readout = if classes { Readout::for_classes(&base) } else { Readout::Values };
        Self::Rules(Inference::new(base).with_readout(readout))
    }

    pub fn rules(&self) -> Option<&RuleBase> {
        match self {
            Self::Rules(inference) => Some(inference.rules()),
            Self::Functions(_) => None,
        }
    }

    pub fn rule_count(&self) -> usize {
        match self {
            Self::Rules(inference) => inference.rules().start().unwrap_or(inference.rules().rules().len()),
            Self::Functions(functions) => functions.centers().rows(),
        }
    }

    /// The numbers of inputs and outputs.
    pub fn size(&self) -> (usize, usize) {
        match self {
            Self::Rules(inference) => (inference.rules().inputs().len(), inference.rules().outputs().len()),
            Self::Functions(functions) => (functions.centers().columns(), functions.outputs()),
        }
    }

    /// The rough number of arithmetic operations for one row.
    pub fn cost(&self) -> usize {
        let (inputs, outputs) = self.size();
        self.rule_count().max(8) * ((inputs + 1) * (outputs + 3) + 30)
    }

    pub fn predict(&self, inputs: &Samples) -> Result<Matrix> {
        match self {
            Self::Rules(inference) => inference.predict(inputs),
            Self::Functions(functions) => functions.predict(inputs),
        }
    }

    #[inline]
    pub fn predict_row(&self, row: &[f64], outputs: &mut [f64]) -> Result<()> {
        match self {
            Self::Rules(inference) => inference.predict_row(row, outputs),
            Self::Functions(functions) => {
                check::row(row, functions.centers().columns())?;
                check::count("outputs", functions.outputs(), outputs.len())?;
                outputs.copy_from_slice(functions.predict(&Samples::computed(row, row.len()))?.values());
                Ok(())
            }
        }
    }

    /// Each rule's or cluster's share of each row.
    pub fn shares(&self, inputs: &Samples) -> Result<Matrix> {
        match self {
            Self::Rules(inference) => inference.shares(inputs),
            Self::Functions(functions) => functions.memberships(inputs),
        }
    }
}
