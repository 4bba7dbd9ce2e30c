//! What separates cells, and splitting text into records.

use std::ops::{ControlFlow, Range};
use std::str::FromStr;

use anfis_core::{Error, Result};
use anfis_typing::{dates, number, tidy};
use csv::StringRecord;

pub(crate) const MAX_COLUMNS: usize = 20_000;

/// What separates the cells of a row. It parses from one character, `tab` or `whitespace`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// One ASCII character that is no quote or line end.
    Mark(u8),
    /// Any run of spaces and tabs.
    Whitespace,
}

impl FromStr for Separator {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match (text.to_lowercase().as_str(), text.as_bytes()) {
            ("tab" | "\\t", _) => Ok(Self::Mark(b'\t')),
            ("comma", _) => Ok(Self::Mark(b',')),
            ("semicolon", _) => Ok(Self::Mark(b';')),
            (" " | "space" | "whitespace", _) => Ok(Self::Whitespace),
            (_, &[mark]) => Self::Mark(mark).checked(),
            _ => Err(refusal(text)),
        }
    }
}

fn refusal(found: impl std::fmt::Debug) -> Error {
    let allowed = "one character, or tab, or whitespace".to_owned();
    Error::Setting { name: "separator", allowed, found: format!("{found:?}") }
}

impl Separator {
    pub(crate) fn checked(self) -> Result<Self> {
        match self {
            Self::Mark(mark) if !mark.is_ascii() || b"\"\r\n".contains(&mark) => {
                Err(refusal(char::from(mark)))
            }
            _ => Ok(self),
        }
    }

    /// The usual separator that makes the most regular table of the first lines.
    pub(crate) fn guess(start: &str, decimal_commas: bool) -> Self {
        let lines: Vec<&str> =
            start.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).take(60).collect();
        let stated = lines.first().and_then(|line| line.trim_matches('"').strip_prefix("sep=")?.parse().ok());
        // `20,15` under a single name is one number, and not two columns without a header.
        let body = &lines[lines.iter().take_while(|line| !line.contains(',')).count()..];
        let is_one_number = |line: &&str| {
            number::parse(line.trim(), number::Decimal::Comma).is_some() && !line.contains(", ")
        };
        let lone_column = !body.is_empty()
            && (decimal_commas || body.len() < lines.len())
            && body.iter().all(is_one_number);
        stated.or(lone_column.then_some(Self::Mark(b';'))).unwrap_or_else(|| {
            let marks = b",;\t|~^".map(Self::Mark).into_iter();
            let scored = marks.chain([Self::Whitespace]).map(|it| (it.regularity(start), it));
            scored
                .reduce(|best, next| if next.0 > best.0 + 1e-9 { next } else { best })
                .map_or(Self::Whitespace, |it| it.1)
        })
    }

    /// The share of the first records that have the usual number of cells, times the share of their
    /// cells that hold no other separator.
    fn regularity(self, start: &str) -> f64 {
        let records = self.first_records(start, 60);
        let width = usual(records.iter().map(|(_, cells)| cells.len()));
        let regular: Vec<&Vec<String>> =
            records.iter().map(|it| &it.1).filter(|it| it.len() == width).collect();
        let worth = |cell: &String| match () {
            _ if cell.contains([';', '\t', '|']) || cell.ends_with(',') => 0.0,
            _ if number::is_number(cell) || dates::is_date(cell) || cell.is_empty() => 1.0,
            _ if cell.split([' ', ',']).filter(|part| number::is_number(part)).count() > 1 => 0.1,
            _ if cell.contains(',') => 0.6,
            _ => 0.95,
        };
        let cleanness = regular.iter().copied().flatten().map(worth).sum::<f64>() / width.max(1) as f64;
        let likelihood = match self {
            _ if width < 2 => 0.5,
            Self::Mark(b',') => 0.99,
            Self::Mark(_) => 1.0,
            Self::Whitespace => 0.9,
        };
        likelihood * cleanness / records.len().max(1) as f64
    }

    pub(crate) fn describe(self) -> String {
        match self {
            Self::Mark(b',') => "commas".to_owned(),
            Self::Mark(b';') => "semicolons".to_owned(),
            Self::Mark(b'\t') => "tabs".to_owned(),
            Self::Mark(mark) => format!("{:?}", char::from(mark)),
            Self::Whitespace => "whitespace".to_owned(),
        }
    }

    /// Whether a cell starts after this byte.
    pub(crate) fn precedes_cell(self, byte: u8) -> bool {
        matches!((self, byte), (_, b'\r' | b'\n') | (Self::Whitespace, b' ' | b'\t'))
            || self == Self::Mark(byte)
    }

    /// Visits each record, with the offset where it starts.
    pub(crate) fn each_record<B>(
        self,
        text: &str,
        mut visit: impl FnMut(usize, &StringRecord) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut record = StringRecord::new();
        let mut offset = 0;
        let Self::Mark(mark) = self else {
            for line in text.split_inclusive(['\r', '\n']) {
                split_at_whitespace(line, &mut record);
                if !record.is_empty() {
                    visit(offset, &record)?;
                }
                offset += line.len();
            }
            return ControlFlow::Continue(());
        };
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(mark)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        // Reading cannot fail: the text is UTF-8 in memory, and any number of cells is allowed.
        while reader.read_record(&mut record).unwrap_or(false) {
            visit(offset, &record)?;
            offset = reader.position().byte() as usize;
        }
        ControlFlow::Continue(())
    }

    /// The spans and tidy cells of the first records that are not blank.
    pub(crate) fn first_records(self, text: &str, count: usize) -> Vec<(Range<usize>, Vec<String>)> {
        let mut records: Vec<(Range<usize>, Vec<String>)> = Vec::new();
        let _ = self.each_record(text, |offset, record| {
            if let Some((span, _)) = records.last_mut() {
                span.end = span.end.min(offset);
            }
            if records.len() == count {
                return ControlFlow::Break(());
            }
            if !is_blank(record) {
                let cells = record.iter().take(MAX_COLUMNS + 1).map(|cell| tidy(cell).to_owned()).collect();
                records.push((offset..text.len(), cells));
            }
            ControlFlow::Continue(())
        });
        records
    }
}

pub(crate) fn is_blank(record: &StringRecord) -> bool {
    record.iter().all(|cell| tidy(cell).is_empty())
}

fn split_at_whitespace(line: &str, record: &mut StringRecord) {
    record.clear();
    let mut rest = line.trim_ascii();
    while !rest.is_empty() {
        let quoted = rest.strip_prefix('"').and_then(|inner| inner.split_once('"'));
        let (cell, after) = quoted.or_else(|| rest.split_once([' ', '\t'])).unwrap_or((rest, ""));
        record.push_field(cell);
        rest = after.trim_ascii_start();
    }
}

/// The most frequent count; of equals, the largest.
pub(crate) fn usual(counts: impl Iterator<Item = usize>) -> usize {
    let mut counts: Vec<usize> = counts.collect();
    counts.sort_unstable();
    counts.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(0, |run| run[0])
}
