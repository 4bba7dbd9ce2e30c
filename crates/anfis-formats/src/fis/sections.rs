//! The lines of a `.fis` file, grouped by section and stripped of comments.

use std::collections::HashMap;
use std::fmt::Display;

use anfis_core::{Error, Locate, Result, error};

/// Some text with the number of its line.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub fn invalid(self, what: impl Display) -> Error {
        error!(Malformed, "{what}").on_line(self.number)
    }

    pub fn unsupported(self, what: impl Display) -> Error {
        error!(Unsupported, "{what}").on_line(self.number)
    }

    /// The text without its quotes.
    pub fn word(self) -> &'a str {
        let unquoted = |quote: char| self.text.strip_prefix(quote)?.strip_suffix(quote);
        unquoted('\'').or_else(|| unquoted('"')).unwrap_or(self.text)
    }

    /// The finite numbers in `text`, a part of this line.
    pub fn numbers(self, text: &str) -> Result<Vec<f64>> {
        self.numbers_that(text, f64::is_finite)
    }

    pub fn numbers_that(self, text: &str, is_allowed: fn(f64) -> bool) -> Result<Vec<f64>> {
        let words = text
            .split(|letter: char| letter.is_whitespace() || "[],;".contains(letter))
            .filter(|word| !word.is_empty());
        let number = |word: &str| word.parse().ok().filter(|&value: &f64| is_allowed(value));
        words
            .map(|word| {
                number(word).ok_or_else(|| self.invalid(format!("{word:.40} is not a finite number")))
            })
            .collect()
    }
}

pub(super) struct Section<'a> {
    pub heading: Line<'a>,
    /// By key, in lower case.
    entries: HashMap<String, Line<'a>>,
    /// The lines of `[Rules]`.
    pub rules: Vec<Line<'a>>,
}

impl<'a> Section<'a> {
    pub fn get(&self, key: &str) -> Option<Line<'a>> {
        self.entries.get(&key.to_ascii_lowercase()).copied()
    }

    pub fn require(&self, key: &str) -> Result<Line<'a>> {
        self.get(key).ok_or_else(|| self.heading.invalid(format!("{} has no {key}", self.heading.text)))
    }

    /// `MF1`, `MF2` and so on, which must be as many as `NumMFs` says.
    pub fn memberships(&self) -> Result<Vec<Line<'a>>> {
        let found: Vec<Line> = (1..).map_while(|number| self.get(&format!("MF{number}"))).collect();
        self.check_count("NumMFs", found.len()).map(|()| found)
    }

    /// A stated count is only ever compared with what is there.
    pub fn check_count(&self, key: &str, found: usize) -> Result<()> {
        match self.get(key) {
            Some(line) if line.numbers(line.text)? != [found as f64] => {
                Err(line.invalid(format!("{key} is {:.20}, but the file has {found}", line.text)))
            }
            _ => Ok(()),
        }
    }
}

/// The sections by name, in lower case and without spaces.
pub(super) fn split(text: &str) -> Result<HashMap<String, Section<'_>>> {
    let (mut sections, mut current) = (HashMap::new(), String::new());
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    for (text, number) in lines.map(without_comment).zip(1..).filter(|(text, _)| !text.is_empty()) {
        let line = Line { number, text };
        if let Some(name) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            current = name.to_ascii_lowercase().replace(' ', "");
            let section = Section { heading: line, entries: HashMap::new(), rules: Vec::new() };
            if sections.insert(current.clone(), section).is_some() {
                return Err(line.invalid(format!("{text} appears twice")));
            }
            continue;
        }
        let Some(section) = sections.get_mut(&current) else {
            return Err(line.invalid("this is not a .fis file, which begins with [System]"));
        };
        if current == "rules" {
            section.rules.push(line);
            continue;
        }
        let (key, value) = text.split_once('=').ok_or_else(|| line.invalid("expected Key=value"))?;
        if section
            .entries
            .insert(key.trim().to_ascii_lowercase(), Line { number, text: value.trim() })
            .is_some()
        {
            return Err(line.invalid(format!("{:.40} appears twice", key.trim())));
        }
    }
    Ok(sections)
}

fn without_comment(line: &str) -> &str {
    let mut quoted = false;
    let start = line.find(|letter| {
        quoted ^= letter == '\'';
        !quoted && matches!(letter, '%' | '#')
    });
    line[..start.unwrap_or(line.len())]
        .trim_matches(|letter: char| letter.is_whitespace() || letter.is_control())
}
