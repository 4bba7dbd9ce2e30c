//! The rows of data in a block, apart from the notes, totals and repeated headers among them.

use std::ops::ControlFlow;

use anfis_core::{Locate, Result, error};
use anfis_typing::tidy;
use csv::StringRecord;

use crate::blocks::Block;
use crate::dialect::{Separator, is_blank};
use crate::header::starts_like_a_number;

const TOTALS: [&str; 8] = ["total", "totals", "grand total", "subtotal", "sum", "mean", "average", "avg"];

pub struct Rows {
    pub separator: Separator,
    /// For each column, whether the first rows hold numbers or dates there.
    pub numeric: Vec<bool>,
    /// The header as written, or nothing.
    pub header: Vec<String>,
}

impl Rows {
    /// Visits each row with its offset, and returns how many other lines there were.
    pub fn each(
        &self,
        block: &Block,
        mut visit: impl FnMut(usize, &StringRecord) -> Result<()>,
    ) -> Result<usize> {
        let width = self.numeric.len();
        let mut skipped = 0;
        let outcome = self.separator.each_record(&block.text, |offset, record| {
            let fits = record.len() == width
                || (record.len() > width && record.iter().skip(width).all(|it| tidy(it).is_empty()));
            let outcome = match () {
                _ if self.is_note(record, fits) => {
                    skipped += 1;
                    Ok(())
                }
                _ if fits => visit(offset, record),
                _ => {
                    let (cells, separator) = (record.len(), self.separator.describe());
                    let refusal = error!(
                        Malformed,
                        "there are {cells} cell(s) separated by {separator}, and the table has {width}"
                    );
                    Err(refusal.on_line(block.line_at(offset)))
                }
            };
            outcome.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        outcome.break_value().map_or(Ok(skipped), Err)
    }

    fn is_note(&self, record: &StringRecord, fits: bool) -> bool {
        if fits && record[0].starts_with(|it: char| it.is_ascii_digit()) {
            return false;
        }
        if is_blank(record) {
            // In a lone column, `""` is how a missing cell is written.
            return self.numeric.len() > 1 || !fits || !record[0].is_empty();
        }
        let first = tidy(&record[0]);
        let cells = || record.iter().map(tidy);
        let is_sentence =
            || first.starts_with(['#', '%', '*']) || first.contains(": ") || first.split(' ').count() > 3;
        if fits {
            let alone = self.numeric.len() > 1 && cells().skip(1).all(str::is_empty);
            let is_words = || first.len() > 4 && !starts_like_a_number(first);
            let is_comment = self.numeric[0] && (first == "#" || first.starts_with("# "));
            return is_comment
                || (alone && (is_sentence() || (self.numeric[0] && is_words())))
                || (self.numeric.contains(&true) && cells().eq(&self.header));
        }
        let has_no_numbers = self.numeric.contains(&true) && !cells().any(starts_like_a_number);
        is_sentence()
            || has_no_numbers
            || (self.numeric[0] && first.len() > 3 && !starts_like_a_number(first))
    }

    /// Cuts off rows such as `Total` at the very end, unless that word is a label further up too.
    /// Returns how many there were.
    pub fn drop_totals(&self, block: &mut Block) -> Result<usize> {
        let tail = block.text[block.text.floor_char_boundary(block.text.len().saturating_sub(1 << 13))..]
            .to_lowercase();
        if self.numeric.len() < 2 || !TOTALS.iter().any(|word| tail.contains(word)) {
            return Ok(0);
        }
        let (mut totals, mut labels) = (Vec::new(), Vec::new());
        self.each(block, |offset, record| {
            let (place, first) =
                record.iter().map(tidy).enumerate().find(|it| !it.1.is_empty()).unwrap_or_default();
            let word = first.trim_end_matches(':').to_lowercase();
            if TOTALS.contains(&word.as_str()) && place + 1 < self.numeric.len() && !labels.contains(&word) {
                totals.push((offset, word));
            } else {
                labels.extend(totals.drain(..).map(|(_, word)| word));
            }
            Ok(())
        })?;
        let distinct =
            totals.iter().all(|(offset, word)| totals.iter().all(|it| it.0 == *offset || it.1 != *word));
        let Some((offset, _)) = totals.first().filter(|_| distinct) else { return Ok(0) };
        block.text.truncate(*offset);
        Ok(totals.len())
    }
}
