//! What training hands back.

use anfis_core::Result;
use anfis_rules::RuleBase;

use crate::{History, Memory};

/// A trained rule base.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trained {
    /// The best rule base seen.
    pub rules: RuleBase,
    /// The errors along the way.
    pub history: History,
    /// After online learning, what [`Trainer::resume`](crate::Trainer::resume) needs to go on.
    pub memory: Option<Memory>,
}

impl Trained {
    /// A rule base with its history.
    pub fn new(rules: RuleBase, history: History) -> Self {
        Self { rules, history, memory: None }
    }
}

/// Puts back the exact ranges, which a round trip through other units has rounded.
pub(crate) fn with_ranges_of(original: &RuleBase, trained: RuleBase) -> Result<RuleBase> {
    let (mut inputs, mut outputs, rules, logic) = trained.into_parts();
    inputs.iter_mut().zip(original.inputs()).for_each(|(input, original)| input.range = original.range);
    outputs.iter_mut().zip(original.outputs()).for_each(|(output, original)| output.range = original.range);
    RuleBase::new(inputs, outputs, rules, logic)
}
