//! The rows of data in a block, apart from the notes and repeated headers among them.

use std::iter::repeat_n;
use std::ops::ControlFlow;

use anfis_core::{Locate, Result, error};
use anfis_typing::tidy;
use csv::StringRecord;

use crate::blocks::Block;
use crate::dialect::{Separator, is_blank};
use crate::header::starts_like_a_number;

pub struct Rows {
    pub separator: Separator,
    /// For each column, whether the first rows hold numbers or dates there.
    pub numeric: Vec<bool>,
    /// The header as written, or nothing.
    pub header: Vec<String>,
}

/// How the lines of some text divide up. It merges across blocks.
#[derive(Clone, Debug, Default)]
pub struct Lines {
    pub rows: usize,
    pub notes: usize,
    /// For each row without a value that lies before others, the number of rows of data above it.
    pub empty_rows: Vec<usize>,
}

impl Lines {
    pub fn append(&mut self, later: Self) {
        self.empty_rows.extend(later.empty_rows.iter().map(|above| above + self.rows));
        self.rows += later.rows;
        self.notes += later.notes;
    }

    /// For each row, empty ones included, its place among the rows of data.
    pub fn places(&self) -> Vec<Option<usize>> {
        let mut places = Vec::with_capacity(self.rows + self.empty_rows.len());
        let mut next = 0;
        for &above in &self.empty_rows {
            places.extend((next..above).map(Some).chain([None]));
            next = above;
        }
        places.extend((next..self.rows).map(Some));
        places
    }
}

enum Line {
    Row,
    /// It has the shape of a row, and so keeps its place in the output.
    Empty,
    Note,
    Ragged,
}

impl Rows {
    /// Visits each row of data with its offset.
    pub fn each(
        &self,
        block: &Block,
        mut visit: impl FnMut(usize, &StringRecord) -> Result<()>,
    ) -> Result<Lines> {
        let width = self.numeric.len();
        let mut lines = Lines::default();
        let outcome = self.separator.each_record(&block.text, |offset, record| {
            // In a lone column, an empty line is how a missing cell is written.
            if width == 1 && self.separator != Separator::Whitespace {
                lines.empty_rows.extend(repeat_n(lines.rows, block.empty_lines_at(offset)));
            }
            match self.kind_of(record) {
                Line::Row => {
                    lines.rows += 1;
                    return visit(offset, record).map_or_else(ControlFlow::Break, ControlFlow::Continue);
                }
                Line::Empty => lines.empty_rows.push(lines.rows),
                Line::Note => lines.notes += 1,
                Line::Ragged => {
                    let cells = record.len();
                    let separator = self.separator.describe();
                    let refusal = error!(
                        Malformed,
                        "there are {cells} cell(s) separated by {separator}, and the table has {width}"
                    );
                    return ControlFlow::Break(refusal.on_line(block.line_at(offset)));
                }
            }
            ControlFlow::Continue(())
        });
        while block.is_last && lines.empty_rows.pop_if(|above| *above == lines.rows).is_some() {
            lines.notes += 1;
        }
        outcome.break_value().map_or(Ok(lines), Err)
    }

    /// A line is a note only if it cannot be a row.
    #[inline]
    fn kind_of(&self, record: &StringRecord) -> Line {
        let width = self.numeric.len();
        let fits = record.len() == width
            || (record.len() > width && record.iter().skip(width).all(|it| tidy(it).is_empty()));
        if fits && record[0].starts_with(|it: char| it.is_ascii_digit()) {
            return Line::Row;
        }
        if is_blank(record) {
            return match () {
                _ if width == 1 && record.len() == 1 && record[0].is_empty() => Line::Row,
                _ if record.len() > 1 => Line::Empty,
                _ => Line::Note,
            };
        }
        let first = tidy(&record[0]);
        let cells = || record.iter().map(tidy);
        let is_alone = width > 1 && cells().skip(1).all(str::is_empty);
        let has_numbers = self.numeric.contains(&true);
        if !fits {
            let is_sentence = record.len() == 1 && first.split(' ').count() > 3;
            let is_prose = is_sentence || (has_numbers && !cells().any(starts_like_a_number));
            let is_note = is_marked(first) || is_prose || (is_labeled(first) && record.len() < width);
            return if is_note { Line::Note } else { Line::Ragged };
        }
        let is_comment =
            (self.numeric[0] && (first == "#" || first.starts_with("# "))) || (is_alone && is_marked(first));
        match () {
            _ if is_comment || (has_numbers && cells().eq(&self.header)) => Line::Note,
            _ if is_alone && self.numeric[0] && first.len() > 4 && !starts_like_a_number(first) => {
                Line::Empty
            }
            _ => Line::Row,
        }
    }
}

fn is_marked(cell: &str) -> bool {
    cell.starts_with(['#', '%', '*'])
}

/// Like `Source: the census`.
pub fn is_labeled(cell: &str) -> bool {
    cell.contains(": ")
}
