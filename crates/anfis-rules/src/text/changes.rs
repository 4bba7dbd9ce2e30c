//! What training has done to the named sets and terms of a rule base.

use super::spelling::rounded;
use super::wording::{Vocabulary, Wording};
use crate::{Output, RuleBase, Term};

const DIGITS: usize = 6;

/// A named set or term, before and after training.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// The input or output.
    pub variable: String,
    /// The set or term.
    pub name: String,
    /// What it was, as rule text says it.
    pub before: String,
    /// What it is.
    pub after: String,
}

impl RuleBase {
    /// Each named set and term of the Sugeno rules that these were trained from, whether or not it has moved.
    /// One that has lost its name is left out.
    pub fn changes_from(&self, original: &Self) -> Vec<Change> {
        let (old, new) = (Wording::of(original), Wording::of(self));
        let (old, new) = (Wording { digits: DIGITS, ..old }, Wording { digits: DIGITS, ..new });
        let mut changes = Vec::new();
        let mut add = |variable: &str, name: &str, before, after| {
            changes.push(Change { variable: variable.to_owned(), name: name.to_owned(), before, after });
        };
        for (at, (was, input)) in original.inputs().iter().zip(self.inputs()).enumerate() {
            if let (Vocabulary::Words(was), Vocabulary::Words(words)) =
                (&old.vocabularies[at], &new.vocabularies[at])
            {
                for ((name, &before), &after) in words.names.iter().zip(&was.peaks).zip(&words.peaks) {
                    add(&input.name, name, old.position(at, before), new.position(at, after));
                }
                continue;
            }
            for (before, after) in was.sets.iter().zip(&input.sets).filter(|_| input.category.is_none()) {
                if !after.name.is_empty() {
                    add(&input.name, &after.name, old.shape(at, &before.shape), new.shape(at, &after.shape));
                }
            }
        }
        for (was, output) in original.outputs().iter().zip(self.outputs()) {
            for (before, after) in was.terms.iter().zip(&output.terms) {
                if !after.name.is_empty() && after.name == before.name {
                    let mut value = new.formula(&after.consequent);
                    if after.consequent != before.consequent && is_at_an_end(after, output) {
                        value += ", the end of its range";
                    }
                    add(&output.name, &after.name, old.formula(&before.consequent), value);
                }
            }
        }
        changes
    }
}

fn is_at_an_end(term: &Term, output: &Output) -> bool {
    let value = rounded(term.consequent.slopes_and_constant().1, DIGITS);
    term.is_word() && [output.range.0, output.range.1].iter().any(|&end| rounded(end, DIGITS) == value)
}
