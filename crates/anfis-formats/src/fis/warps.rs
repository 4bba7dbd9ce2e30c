//! Warps in a format that has none. Each warped value becomes a further input, named by its formula. The
//! plain value keeps its place and is not used, so that an engine refuses rows that lack the further ones.

use anfis_core::Result;
use anfis_rules::{Input, RuleBase, Warp};

/// The same system on those inputs, and a note on each.
pub(super) fn unfolded(base: &RuleBase, notes: &mut Vec<String>) -> Result<RuleBase> {
    let mut all: Vec<Input> = base.inputs().iter().map(|it| Input::new(&it.name, it.given_range())).collect();
    let (mut inputs, outputs, rules, logic) = base.clone().into_parts();
    let mut places = Vec::new();
    for (at, input) in inputs.iter_mut().enumerate() {
        places.push(Some(if input.warp.is_some() { all.len() } else { at }));
        if let Some(warp) = input.warp.take() {
            input.name = warp.formula(&input.name);
            all.push(input.clone());
            notes.push(format!("input {} takes {}", all.len(), input.name));
        }
    }
    RuleBase::new(inputs, outputs, rules, logic)?.moved_to(all, &places)
}

/// Turns such inputs back into warps.
pub(super) fn folded(base: RuleBase) -> Result<RuleBase> {
    let has_slope = |at: usize| {
        let mut terms = base.outputs().iter().flat_map(|output| &output.terms);
        terms.any(|term| term.consequent.slopes_and_constant().0.get(at).is_some_and(|&slope| slope != 0.0))
    };
    let (mut inputs, outputs, rules, logic) = base.clone().into_parts();
    let mut places: Vec<Option<usize>> = (0..inputs.len()).map(Some).collect();
    let mut kept = inputs.len();
    while let Some((name, warp)) = parsed(&base.inputs()[kept - 1].name) {
        let plain = inputs[..kept - 1].iter().position(|input| input.name == name && input.sets.is_empty());
        let Some(plain) = plain.filter(|&at| places[at].is_some() && !has_slope(at)) else { break };
        kept -= 1;
        (inputs[kept].name, inputs[kept].warp) = (name.to_owned(), Some(warp));
        (places[kept], places[plain]) = (Some(plain), None);
    }
    let all = inputs[..kept].to_vec();
    RuleBase::new(inputs, outputs, rules, logic)?.moved_to(all, &places)
}

/// The name and the warp that give this formula.
fn parsed(formula: &str) -> Option<(&str, Warp)> {
    let (rest, width) = formula.strip_prefix("asinh(")?.strip_suffix(')')?.rsplit_once(" / ")?;
    let width = width.parse().ok()?;
    let shifted = || {
        let (rest, center) = rest.strip_prefix('(')?.strip_suffix(')')?.rsplit_once(' ')?;
        let (name, sign) = rest.rsplit_once(' ')?;
        let center: f64 = center.parse().ok()?;
        Some((name, Warp { center: if sign == "+" { -center } else { center }, width }))
    };
    let readings = shifted().into_iter().chain([(rest, Warp { center: 0.0, width })]);
    readings.into_iter().find(|(name, warp)| warp.is_sound() && warp.formula(name) == formula)
}
