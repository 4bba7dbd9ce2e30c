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

/// Puts back the ranges and any sets that have not moved, which a round trip through other units has rounded.
pub(crate) fn with_exact_parts_of(
    original: &RuleBase,
    trained: RuleBase,
    have_sets_moved: bool,
) -> Result<RuleBase> {
    let (mut inputs, mut outputs, rules, logic) = trained.into_parts();
    for (input, original) in inputs.iter_mut().zip(original.inputs()) {
        input.range = original.range;
        if !have_sets_moved {
            input.sets.clone_from(&original.sets);
        }
    }
    outputs.iter_mut().zip(original.outputs()).for_each(|(output, original)| output.range = original.range);
    RuleBase::new(inputs, outputs, rules, logic)
}
