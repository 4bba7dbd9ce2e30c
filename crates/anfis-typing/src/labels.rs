//! Spellings of one label.

use std::collections::{HashMap, HashSet};

use anfis_table::{Labels, Note, composed};

use crate::{Typing, number, tidy};

impl Typing {
    /// Gives labels that differ only as `male`, `Male` and `MALE` do, or as `1` and `1.0`, their most
    /// frequent spelling. Other differences, as of the genotypes `Aa` and `aA` or the versions `3.1` and
    /// `3.10`, are meant.
    pub fn unify(&self, column: &str, labels: Labels, notes: &mut Vec<Note>) -> Labels {
        let levels = labels.levels();
        let counts = labels.counts();
        let key = |level: &String| match whole_number(level) {
            Some(whole) => whole.to_owned(),
            None if self.keep_case || !is_plainly_cased(level) => composed(level),
            None => composed(level).to_lowercase(),
        };
        let keys: Vec<String> = levels.iter().map(key).collect();
        let mut usual: HashMap<&str, usize> = HashMap::new();
        for (code, key) in keys.iter().enumerate() {
            usual
                .entry(key)
                .and_modify(|best| *best = if counts[code] > counts[*best] { code } else { *best })
                .or_insert(code);
        }
        let spellings: Vec<&String> = keys.iter().map(|key| &levels[usual[key.as_str()]]).collect();
        let Some((from, &to)) = levels.iter().zip(&spellings).find(|(level, spelling)| level != *spelling)
        else {
            return labels;
        };
        if !number::is_number(from) && composed(from) != composed(to) {
            notes.push(Note::MergedLabels { column: column.to_owned(), from: from.clone(), to: to.clone() });
        }
        labels.respelled(|code, _| Some(spellings[code]))
    }

    /// Cells for a model that knows these labels. One that it knows is never taken for a missing mark.
    pub fn labels_among(&self, known: &[String], cells: &Labels) -> Labels {
        let known: HashSet<&str> = known.iter().map(String::as_str).collect();
        cells.respelled(|_, cell| match cell {
            _ if known.contains(cell) => Some(cell),
            _ => Some(tidy(cell)).filter(|cell| !self.is_missing_text(cell)),
        })
    }
}

/// The `7` of `7.0`, as programs write a whole number in a column that has gaps.
fn whole_number(label: &str) -> Option<&str> {
    let (whole, zeros) = label.split_once('.')?;
    (whole.parse::<i64>().is_ok() && zeros.bytes().all(|it| it == b'0')).then_some(whole)
}

fn is_plainly_cased(label: &str) -> bool {
    let mut words = label.split(|it: char| !it.is_alphabetic());
    !label.chars().any(char::is_lowercase) || words.all(|word| !word.chars().skip(1).any(char::is_uppercase))
}
