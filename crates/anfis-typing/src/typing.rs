//! The settings of typing, and what they make of one cell.

use anfis_core::{Error, Locate, MAX_MAGNITUDE, Result, error};
use anfis_table::Schema;

use crate::dates;
use crate::number::{self, Decimal, Notation};

/// A message quotes no more of a cell than this many bytes.
const LONGEST_QUOTED: usize = 60;

/// Overrides for how cells are typed. The default guesses everything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Typing {
    /// The decimal mark.
    pub decimal: Option<Decimal>,
    /// What marks a missing cell, in place of `?`, `NA` and the like. An empty cell always is one.
    pub missing: Vec<String>,
    /// Whether labels that differ only in letter case are different labels.
    pub keep_case: bool,
}

impl Typing {
    /// Takes the marks of missing cells that a model was fitted with, unless others are given.
    pub fn recall(&mut self, schema: &Schema) {
        if self.missing.is_empty() {
            self.missing = schema.missing_marks().to_vec();
        }
    }

    /// A tidy cell's number, or NaN if it is missing.
    ///
    /// # Errors
    /// If it is neither.
    #[inline]
    #[doc(hidden)]
    pub fn number(&self, cell: &str, notation: Notation) -> Result<f64> {
        let value = match notation {
            Notation::Decimal(decimal) => number::parse(cell, decimal),
            Notation::TimeOfDay => dates::hours(cell),
        };
        match value {
            Some(value) if value.abs() <= MAX_MAGNITUDE && !self.missing.iter().any(|mark| mark == cell) => {
                Ok(value)
            }
            _ if self.is_missing_number(cell) => Ok(f64::NAN),
            _ => Err(not_a_number(cell)),
        }
    }

    /// Whether a tidy cell among labels is missing.
    pub fn is_missing_text(&self, cell: &str) -> bool {
        self.is_missing(cell, &anfis_table::USUAL_MISSING_MARKS)
    }

    /// The same among numbers, where some marks mean nothing that could be a label.
    pub fn is_missing_number(&self, cell: &str) -> bool {
        self.is_missing_text(cell)
            || self
                .is_missing(cell, &["-", "--", "–", "—", ".", "..", "none", "n.a.", "-nan", "nil", "missing"])
    }

    fn is_missing(&self, cell: &str, usual: &[&str]) -> bool {
        cell.is_empty()
            || self.missing.iter().any(|mark| mark == cell)
            || (self.missing.is_empty() && usual.iter().any(|mark| mark.eq_ignore_ascii_case(cell)))
    }
}

#[cold]
fn not_a_number(cell: &str) -> Error {
    let shown = &cell[..cell.floor_char_boundary(LONGEST_QUOTED)];
    match number::parse(cell, Decimal::Both) {
        Some(value) if value.abs() > MAX_MAGNITUDE => error!(Cell, "{shown:?} is past the limit of ±1e100"),
        Some(_) => error!(Cell, "{shown:?} has another decimal mark than the rest")
            .advising("correct it, or give `decimal`"),
        None => error!(Cell, "{shown:?} is not a number").advising("correct it, or name it in `missing`"),
    }
}

/// A cell without the spaces, invisible marks and left-over quotes around it.
#[inline]
pub fn tidy(cell: &str) -> &str {
    if let [first, .., last] = cell.as_bytes()
        && first.is_ascii_alphanumeric()
        && last.is_ascii_alphanumeric()
    {
        return cell;
    }
    let cell = cell
        .trim_matches(|it: char| it.is_whitespace() || "\u{feff}\u{200b}\u{200e}\u{200f}\u{1a}".contains(it));
    let within = |(open, close): (&str, char)| cell.strip_prefix(open)?.strip_suffix(close);
    [("\"", '"'), ("=\"", '"'), ("'", '\'')].into_iter().find_map(within).map_or(cell, str::trim)
}
