//! The totals and footnotes under a table. A row that is called `Total` or `Average` is one only if its
//! numbers bear that out, since those words can also be labels.

use anfis_core::Result;
use anfis_typing::number::{self, Decimal};
use anfis_typing::tidy;

use crate::blocks::Block;
use crate::rows::{Rows, is_labeled};
use crate::subtotals;

const SUMS: [&str; 5] = ["total", "totals", "grand total", "subtotal", "sum"];
const MEANS: [&str; 3] = ["mean", "average", "avg"];
const MARKS: [Decimal; 2] = [Decimal::Point, Decimal::Comma];
/// How far a total may be from ours, since the cells above it may be rounded.
const TOLERANCE: f64 = 0.005;

/// One of the last rows, which may be no row of data.
struct Candidate {
    offset: usize,
    /// Its first filled cell, in lower case, and the column of that.
    word: String,
    column: usize,
    cells: Vec<String>,
}

/// Each column's sum and count above the candidates, under each decimal mark.
struct Sums(Vec<[(f64, f64); 2]>);

/// Cuts them off the last block, and returns how many there were. With `keeps_doubtful`, only lines that
/// cannot be rows are cut.
pub fn cut(rows: &Rows, blocks: &mut [Block], keeps_doubtful: bool) -> Result<usize> {
    let subtotals = match blocks {
        [only] if !keeps_doubtful && rows.numeric.len() > 1 => subtotals::blank(rows, only)?,
        _ => 0,
    };
    let Some(last) = blocks.last().filter(|_| rows.numeric.len() > 1) else { return Ok(0) };
    let candidates = candidates(rows, last)?;
    let Some(first) = candidates.first() else { return Ok(subtotals) };
    let sums = if keeps_doubtful { None } else { Some(Sums::above(first.offset, rows, blocks)?) };
    let is_closing = |it: &Candidate| match &sums {
        _ if rows.numeric[it.column] || is_labeled(&it.word) => true,
        Some(sums) if it.is_summary() => {
            sums.bear_out(it, false) || (SUMS.contains(&it.word.as_str()) && sums.bear_out(it, true))
        }
        Some(_) => true,
        None => false,
    };
    let Some(start) = candidates.iter().position(is_closing) else { return Ok(subtotals) };
    blocks[blocks.len() - 1].text.truncate(candidates[start].offset);
    Ok(subtotals + candidates.len() - start)
}

/// The run of summaries and lone sentences at the end.
fn candidates(rows: &Rows, block: &Block) -> Result<Vec<Candidate>> {
    let mut run = Vec::new();
    rows.each(block, |offset, record| {
        let (column, cell) =
            record.iter().map(tidy).enumerate().find(|it| !it.1.is_empty()).unwrap_or_default();
        let word = cell.trim_end_matches(':');
        let is_summary = SUMS.iter().chain(&MEANS).any(|known| known.eq_ignore_ascii_case(word));
        let is_footnote = || {
            record.iter().skip(1).all(|it| tidy(it).is_empty())
                && (is_labeled(cell) || cell.split(' ').count() > 3)
        };
        if (is_summary && column + 1 < rows.numeric.len()) || is_footnote() {
            let cells = record.iter().map(|cell| tidy(cell).to_owned()).collect();
            run.push(Candidate { offset, word: word.to_lowercase(), column, cells });
        } else {
            run.clear();
        }
        Ok(())
    })?;
    Ok(run)
}

impl Candidate {
    fn is_summary(&self) -> bool {
        SUMS.iter().chain(&MEANS).any(|known| *known == self.word)
    }
}

impl Sums {
    fn above(end: usize, rows: &Rows, blocks: &[Block]) -> Result<Self> {
        let mut sums = vec![[(0.0, 0.0); 2]; rows.numeric.len()];
        for block in blocks {
            rows.each(block, |offset, record| {
                for (sums, cell) in sums.iter_mut().zip(record).filter(|_| !block.is_last || offset < end) {
                    for ((sum, count), mark) in sums.iter_mut().zip(MARKS) {
                        if let Some(value) = number::parse(tidy(cell), mark) {
                            *sum += value;
                            *count += 1.0;
                        }
                    }
                }
                Ok(())
            })?;
        }
        Ok(Self(sums))
    }

    /// A total may sum some columns and average others. A row of means must hold nothing else.
    fn bear_out(&self, row: &Candidate, is_sum: bool) -> bool {
        let agrees = |(cell, sums): (&String, &[(f64, f64); 2])| {
            let under_mark = |(&(sum, count), mark): (&(f64, f64), Decimal)| {
                let ours = if is_sum { sum } else { sum / count };
                let decimals = cell.rsplit_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len());
                let slack =
                    if is_sum { TOLERANCE * ours.abs() } else { 0.6 / 10f64.powi(decimals.min(12) as i32) };
                count > 1.0 && number::parse(cell, mark).is_some_and(|theirs| (theirs - ours).abs() <= slack)
            };
            sums.iter().zip(MARKS).any(under_mark)
        };
        let mut numbers =
            row.cells.iter().zip(&self.0).filter(|(cell, _)| number::is_number(cell)).peekable();
        if is_sum && numbers.peek().is_some() { numbers.any(agrees) } else { numbers.all(agrees) }
    }
}
