//! Rows anywhere in a small table that add up the rows above them, in whatever language they say so.

use anfis_core::Result;
use anfis_typing::number::{self, Decimal};
use anfis_typing::tidy;

use crate::Separator;
use crate::blocks::Block;
use crate::rows::Rows;

/// How far a total may be from ours, since the cells above it may be rounded.
const TOLERANCE: f64 = 0.002;
/// Unless a row is called a total, its sum must be this many times any cell in it, which chance does not
/// give.
const TOWERING: f64 = 5.0;

/// Some cells of one column under one decimal mark.
#[derive(Clone, Copy, Default)]
struct Run {
    sum: f64,
    largest: f64,
}

impl Run {
    fn adds_up_to(self, value: f64, times_largest: f64) -> bool {
        self.sum.abs() > times_largest * self.largest
            && (value - self.sum).abs() <= TOLERANCE * self.sum.abs()
    }
}

/// Empties such rows, so that every other keeps its line, and returns how many there were.
pub fn blank(rows: &Rows, block: &mut Block) -> Result<usize> {
    // For each column and mark, the cells since the last total, and all cells.
    let mut runs = vec![[[Run::default(); 2]; 2]; rows.numeric.len()];
    let mut totals = Vec::new();
    rows.each(block, |offset, record| {
        let cells = || record.iter().map(tidy);
        let values: Vec<[Option<f64>; 2]> = cells()
            .map(|cell| [Decimal::Point, Decimal::Comma].map(|mark| number::parse(cell, mark)))
            .collect();
        let has_label = cells().zip(&values).any(|(cell, values)| !cell.is_empty() && *values == [None; 2]);
        let is_called_total = || {
            cells().any(|cell| {
                cell.to_lowercase()
                    .split([' ', '-', ':'])
                    .any(|word| word.ends_with("total") || word == "sum")
            })
        };
        let adds_up = |times_largest: f64| {
            let marks = values.iter().flatten().zip(runs.iter().flatten());
            marks.into_iter().any(|(value, runs)| {
                value.is_some_and(|value| runs.iter().any(|run| run.adds_up_to(value, times_largest)))
            })
        };
        let can_be_no_label = || {
            cells().any(|cell| ["subtotal", "grand total"].iter().any(|word| word.eq_ignore_ascii_case(cell)))
        };
        let is_total =
            has_label && (can_be_no_label() || adds_up(TOWERING) || (adds_up(1.0) && is_called_total()));
        for (value, runs) in values.iter().flatten().zip(runs.iter_mut().flatten()) {
            if is_total {
                runs[0] = Run::default();
            } else if let Some(value) = value {
                *runs = runs.map(|run| Run { sum: run.sum + value, largest: run.largest.max(value.abs()) });
            }
        }
        totals.extend(is_total.then_some(offset));
        Ok(())
    })?;
    let empty_row = match rows.separator {
        Separator::Mark(mark) => char::from(mark).to_string().repeat(rows.numeric.len() - 1),
        Separator::Whitespace => String::new(),
    };
    let mut count = 0;
    for offset in totals.into_iter().rev() {
        let start = block.record_start(offset);
        let end = block.text[start..].find(['\r', '\n']).map_or(block.text.len(), |length| start + length);
        // A cell in quotes may go on in the next line.
        if block.text[start..end].matches('"').count().is_multiple_of(2) {
            block.text.replace_range(start..end, &empty_row);
            count += 1;
        }
    }
    Ok(count)
}
