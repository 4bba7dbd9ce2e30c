//! The start of type-2 training.

use anfis_core::{Result, ensure};
use anfis_rules::{Combine, Lower, RuleBase};

/// Near enough to the upper functions that the type-1 fit is a good start, and far enough to move either way.
const SCALE: f64 = 0.95;
const LAG: f64 = 0.05;

/// Trained type-1 rules, with a lower function beneath each set that is neither crisp nor locked.
pub(super) fn with_lower_functions(base: &RuleBase, locked: &[(usize, usize)]) -> Result<RuleBase> {
    ensure!(
        base.logic().combine == Combine::WeightedAverage,
        Incompatible,
        "rules that add points cannot have type-2 sets, which need a weighted mean"
    );
    let (mut inputs, outputs, rules, logic) = base.clone().into_parts();
    for (at, input) in inputs.iter_mut().enumerate() {
        for (place, set) in input.sets.iter_mut().enumerate() {
            let is_crisp = input.category.is_some() && set.shape.kind().has_corners();
            if !is_crisp && !locked.contains(&(at, place)) {
                set.shape = set.shape.with_lower(Lower::new(SCALE, [LAG; 2]));
            }
        }
    }
    let type_2 = RuleBase::new(inputs, outputs, rules, logic)?;
    ensure!(type_2.is_type_2(), Incompatible, "these rules have no fuzzy set that could become type-2");
    Ok(type_2)
}
