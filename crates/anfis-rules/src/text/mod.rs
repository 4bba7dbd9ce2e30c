//! Rules in words. Every sentence is true and complete, so that a reader of rule text can rebuild the rule.

mod changes;
mod conclusions;
mod conditions;
mod spelling;
mod wording;

use std::fmt;

pub use self::changes::Change;
pub use self::spelling::{RESERVED, percent, rounded, spoken, word_length};
pub use self::wording::{Vocabulary, Wording};
use crate::{Mamdani, RuleBase};

impl RuleBase {
    /// How a Mamdani or type-2 system comes to its result, in sentences.
    pub fn key(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.mamdani().map(Mamdani::description));
        if self.is_type_2() {
            lines.push(
                "lower(h, lag) gives a set a second, lower degree, which leaves 0 where the first \
                 passes the lag, and peaks at h."
                    .to_owned(),
            );
            lines.push(
                "Each weight can then be anywhere between two ends. The result is midway between \
                 the least and the greatest weighted mean."
                    .to_owned(),
            );
        }
        lines
    }

    /// One rule in words, such as `if weight is about 4100 ± 520 then mpg = 31.2 - 0.0041 weight`.
    ///
    /// `None` if there is no such rule.
    pub fn rule_text(&self, index: usize) -> Option<String> {
        Wording::of(self).sentence(index)
    }
}

impl fmt::Display for RuleBase {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wording = Wording::of(self);
        for (at, input) in self.inputs().iter().enumerate() {
            if let Some(warp) = input.warp {
                writeln!(out, "{} = {}", spoken(&input.name_in_rules()), warp.formula(&spoken(&input.name)))?;
            }
            if let Some(sets) = wording.definitions(at) {
                writeln!(out, "{}: {sets}", spoken(&input.name))?;
            }
        }
        for (at, output) in self.outputs().iter().enumerate() {
            if let Some(sets) = wording.output_definitions(at) {
                writeln!(out, "{}: {sets}", spoken(&output.name))?;
            }
        }
        let mut sentences = (0..).map_while(|index| wording.sentence(index)).zip(1..);
        sentences.try_for_each(|(sentence, number)| writeln!(out, "{number}. {sentence}"))
    }
}
