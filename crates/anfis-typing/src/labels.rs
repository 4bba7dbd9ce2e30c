//! Spellings of one label.

use std::collections::HashMap;

use anfis_table::{Labels, Note};

use crate::{Typing, number};

impl Typing {
    /// Gives labels that differ only as `male`, `Male` and `MALE` do, or as `1` and `1.0`, their most
    /// frequent spelling. Other mixes of case, such as the genotypes `Aa` and `aA`, are meant.
    pub fn unify(&self, column: &str, labels: Labels, notes: &mut Vec<Note>) -> Labels {
        let levels = labels.levels();
        let counts = labels.counts();
        let key = |level: &String| match level.parse::<f64>() {
            Ok(number)
                if level.len() < 16 && level.bytes().all(|it| it.is_ascii_digit() || b"-.".contains(&it)) =>
            {
                number.to_string()
            }
            _ if self.keep_case || !is_plainly_cased(level) => level.clone(),
            _ => level.to_lowercase(),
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
        if !number::is_number(from) {
            notes.push(Note::MergedLabels { column: column.to_owned(), from: from.clone(), to: to.clone() });
        }
        labels.respelled(|code, _| Some(spellings[code]))
    }
}

fn is_plainly_cased(label: &str) -> bool {
    let mut words = label.split(|it: char| !it.is_alphabetic());
    !label.chars().any(char::is_lowercase) || words.all(|word| !word.chars().skip(1).any(char::is_uppercase))
}
