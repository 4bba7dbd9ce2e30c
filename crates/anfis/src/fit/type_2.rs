//! The start of type-2 training.

use anfis_core::{Result, ensure};
use anfis_rules::{Combine, FuzzySet, Lower, RuleBase};

/// Near enough to the upper functions that the type-1 fit is a good start, and far enough to move either way.
const SCALE: f64 = 0.95;
const LAG: f64 = 0.05;

/// Trained type-1 rules, with a lower function beneath each set that is not crisp.
pub(super) fn with_lower_functions(base: &RuleBase) -> Result<RuleBase> {
    ensure!(
        base.logic().combine == Combine::WeightedAverage,
        Incompatible,
        "rules that add points cannot have type-2 sets, which need a weighted mean"
    );
    let (mut inputs, outputs, rules, logic) = base.clone().into_parts();
    for input in &mut inputs {
        let is_vague = |set: &&mut FuzzySet| input.category.is_none() || !set.shape.kind().has_corners();
        for set in input.sets.iter_mut().filter(is_vague) {
            set.shape = set.shape.with_lower(Lower::new(SCALE, [LAG; 2]));
        }
    }
    let type_2 = RuleBase::new(inputs, outputs, rules, logic)?;
    ensure!(type_2.is_type_2(), Incompatible, "these rules have no fuzzy set that could become type-2");
    Ok(type_2)
}
