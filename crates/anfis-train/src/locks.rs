//! Which sets and terms the names of locks mean.

use std::collections::HashSet;

use anfis_core::{Error, Result};
use anfis_rules::{Rule, RuleBase};

/// An error lists no more names than this.
const MOST_LISTED: usize = 30;

/// Each as its variable and its place there.
#[derive(Clone, Debug, Default)]
pub(crate) struct Locks {
    pub sets: HashSet<(usize, usize)>,
    pub terms: HashSet<(usize, usize)>,
}

impl Locks {
    pub fn of(base: &RuleBase, names: &[String]) -> Result<Self> {
        let mut all = Self::default();
        for name in names {
            let locks = Self::named(base, &name.trim().to_lowercase());
            if locks.sets.is_empty() && locks.terms.is_empty() {
                return Err(unknown(base, name));
            }
            all.sets.extend(locks.sets);
            all.terms.extend(locks.terms);
        }
        Ok(all)
    }

    fn named(base: &RuleBase, wanted: &str) -> Self {
        let means = |variable: &str, name: &str| {
            let (variable, name) = (variable.to_lowercase(), name.to_lowercase());
            let rest = wanted.strip_prefix(&variable).map(str::trim_start);
            let qualified = ["is ", "=", ".", ":"].iter().find_map(|mark| rest?.strip_prefix(mark));
            wanted == variable || (!name.is_empty() && qualified.map_or(wanted, str::trim_start) == name)
        };
        let mut locks = Self::default();
        for (at, input) in base.inputs().iter().enumerate() {
            let sets = (0..input.sets.len()).filter(|&set| means(&input.name, &input.sets[set].name));
            locks.sets.extend(sets.map(|set| (at, set)));
        }
        for (at, output) in base.outputs().iter().enumerate() {
            let terms = (0..output.terms.len()).filter(|&term| means(&output.name, &output.terms[term].name));
            locks.terms.extend(terms.map(|term| (at, term)));
        }
        if let Some(rule) = numbered(base, wanted).filter(|_| locks.sets.is_empty() && locks.terms.is_empty())
        {
            locks.sets.extend(rule.conditions.iter().map(|condition| (condition.input, condition.set)));
            locks
                .terms
                .extend(rule.conclusions.iter().enumerate().filter_map(|(at, term)| Some((at, (*term)?))));
        }
        locks
    }
}

/// The rule that `rule 3` or `3` means.
fn numbered<'a>(base: &'a RuleBase, name: &str) -> Option<&'a Rule> {
    let number = name.strip_prefix("rule").unwrap_or(name).trim_start_matches([' ', ':', '=']);
    base.rules().get(number.parse::<usize>().ok()?.checked_sub(1)?)
}

fn unknown(base: &RuleBase, name: &str) -> Error {
    let sets = base.inputs().iter().flat_map(|it| it.sets.iter().map(move |set| (&it.name, &set.name)));
    let terms = base.outputs().iter().flat_map(|it| it.terms.iter().map(move |term| (&it.name, &term.name)));
    let named = sets.chain(terms).filter(|(_, name)| !name.is_empty()).take(MOST_LISTED);
    let known: Vec<String> = named.map(|(variable, name)| format!("\"{variable} is {name}\"")).collect();
    let mut allowed = format!("a variable, a set, a term, or \"rule 1\" to \"rule {}\"", base.rules().len());
    if !known.is_empty() {
        allowed += &format!(" (there are {})", known.join(", "));
    }
    Error::Setting { name: "lock", allowed, found: format!("{name:?}") }
}
