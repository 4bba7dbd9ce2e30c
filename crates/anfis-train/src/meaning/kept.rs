//! What counts as meaning in a rule base.

use anfis_model::Network;
use anfis_rules::RuleBase;

use crate::locks::Locks;

/// A variable with more sets or terms than this has labels, and no words.
pub(super) const MOST_WORDS: usize = 32;
/// Neighbors stay apart by this share of their range, unless they are nearer already.
pub(super) const MARGIN: f64 = 0.02;

/// What training must leave as it is.
#[derive(Clone, Debug)]
pub(crate) struct Meaning {
    /// Whether names, sharing, order and ranges are kept. Locks hold either way.
    pub is_kept: bool,
    pub locks: Locks,
    /// Whether constants were asked to become formulas.
    pub wants_slopes: bool,
}

impl Meaning {
    pub fn network(&self, base: &RuleBase, first_order: bool) -> Network {
        if self.goes_by_terms(base) {
            Network::by_terms(base, first_order)
        } else {
            Network::for_training(base, first_order)
        }
    }

    /// Whether consequents must be trained as the terms that they are, and not as one for each rule.
    fn goes_by_terms(&self, base: &RuleBase) -> bool {
        let has_own_terms = |output: usize| {
            let mut terms: Vec<_> = base.rules().iter().map(|rule| rule.conclusions[output]).collect();
            terms.sort_unstable();
            terms.is_sorted_by(|a, b| a < b) && !terms.contains(&None)
        };
        let has_names =
            base.outputs().iter().flat_map(|output| &output.terms).any(|term| !term.name.is_empty());
        base.is_type_2()
            || !self.locks.terms.is_empty()
            || (self.is_kept && (has_names || !(0..base.outputs().len()).all(has_own_terms)))
    }

    /// The terms of an output that stay constants, in order and in range. If all terms are equal, they only
    /// wait to be trained.
    pub fn words(&self, base: &RuleBase, output: usize) -> Vec<usize> {
        let terms = &base.outputs()[output].terms;
        let words: Vec<usize> = (0..terms.len()).filter(|&term| terms[term].is_word()).collect();
        let are_equal = terms.iter().all(|term| term.consequent == terms[0].consequent);
        let have_meaning = self.is_kept && !self.wants_slopes && !are_equal && words.len() <= MOST_WORDS;
        if have_meaning { words } else { Vec::new() }
    }

    /// Whether every term is such a word, so that there are no slopes to train.
    pub fn has_only_words(&self, base: &RuleBase) -> bool {
        base.outputs().iter().enumerate().all(|(at, output)| self.words(base, at).len() == output.terms.len())
    }
}
