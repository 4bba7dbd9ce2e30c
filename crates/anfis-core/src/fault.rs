//! What is wrong, where it is, and which setting would settle it.

use std::fmt::{self, Display};

/// The details of an [`Error`](crate::Error). It prints as the place, the problem and any advice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(pub(crate) Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Details {
    pub file: Option<String>,
    pub line: Option<usize>,
    pub row: Option<usize>,
    pub column: Option<String>,
    pub problem: String,
    pub advice: Option<String>,
}

impl Fault {
    /// The file, if the fault lies in one.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line of that file, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The row of data that is in memory, from 0.
    pub fn row(&self) -> Option<usize> {
        self.0.row
    }

    /// The name of the column that the faulty cell is in.
    pub fn column(&self) -> Option<&str> {
        self.0.column.as_deref()
    }

    /// What is wrong, without the place.
    pub fn problem(&self) -> &str {
        &self.0.problem
    }

    /// What to do about it. The names of settings stand between backticks.
    pub fn advice(&self) -> Option<&str> {
        self.0.advice.as_deref()
    }

    /// The message. Advice is left out if it needs a setting that the interface lacks.
    pub(crate) fn spelled(&self, spelling: &dyn Spelling) -> String {
        let Details { file, line, row, column, problem, advice } = &*self.0;
        let place = [
            file.clone(),
            line.map(|line| format!("line {line}")),
            row.map(|row| format!("row {}", row.saturating_add(1))),
            column.as_ref().map(|column| format!("column {column:?}")),
        ];
        let place: Vec<String> = place.into_iter().flatten().collect();
        let mut text = if place.is_empty() { String::new() } else { place.join(", ") + ": " };
        text += problem;
        if let Some(advice) = advice.as_deref().and_then(|advice| spelling.respell(advice)) {
            text += "; ";
            text += &advice;
        }
        text
    }
}

impl From<String> for Fault {
    fn from(problem: String) -> Self {
        Self(Box::new(Details { problem, ..Details::default() }))
    }
}

impl Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.spelled(&InRust))
    }
}

/// How an interface writes the names of settings, such as `--kernel-width` for `kernel_width`.
///
/// A closure `Fn(&str) -> Option<String>` is a spelling.
pub trait Spelling {
    /// The interface's name for a setting, if it has that setting.
    fn spell(&self, setting: &str) -> Option<String>;

    /// The text with each name between backticks spelled, unless the interface lacks one of them.
    fn respell(&self, text: &str) -> Option<String> {
        let mut spelled = String::new();
        for (at, part) in text.split('`').enumerate() {
            if at % 2 == 0 {
                spelled += part;
            } else {
                spelled += &self.spell(part)?;
            }
        }
        Some(spelled)
    }
}

impl<F: Fn(&str) -> Option<String>> Spelling for F {
    fn spell(&self, setting: &str) -> Option<String> {
        self(setting)
    }
}

/// The library's own spelling: each name as it is, between backticks.
#[derive(Clone, Copy, Debug)]
pub struct InRust;

impl Spelling for InRust {
    fn spell(&self, setting: &str) -> Option<String> {
        Some(format!("`{setting}`"))
    }
}
