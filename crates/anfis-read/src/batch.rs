//! Blocks of rows in memory, and their conversion to columns.

use std::sync::Arc;

use anfis_core::{Error, Locate, Result};
use anfis_table::{Cells, Labels, Note};
use anfis_typing::number::{self, Decimal};
use anfis_typing::{Content, Evidence, Position, tidy};
use rayon::prelude::*;

use crate::blocks::Block;
use crate::layout::Layout;

pub struct Batch {
    pub layout: Arc<Layout>,
    blocks: Vec<Block>,
    totals: usize,
}

/// A column to convert.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub place: usize,
    /// Whether as numbers, and not as text.
    pub numeric: bool,
}

impl Wanted {
    pub fn numbers(place: usize) -> Self {
        Self { place, numeric: true }
    }

    pub fn text(place: usize) -> Self {
        Self { place, numeric: false }
    }
}

/// What the columns of a batch hold.
pub struct Survey {
    columns: Vec<Evidence>,
    pub rows: usize,
    notes: usize,
}

impl Survey {
    pub fn content(&self, column: usize) -> Content {
        self.columns[column].content()
    }

    /// Whether at most a tenth of the cells are filled, as with notes in the margin.
    pub fn is_sparse(&self, column: usize) -> bool {
        self.columns[column].filled() * 10 <= self.rows
    }

    pub fn has_words(&self, column: usize) -> bool {
        self.columns[column].has_words()
    }

    fn decimal(&self, layout: &Layout, column: usize) -> Result<Decimal> {
        let decimal =
            layout.reading.typing.decimal_of(&layout.names[column], &self.columns[column], &self.columns);
        decimal.map_err(|cause| cause.in_file(&layout.file))
    }

    /// What was read, given the number of rows in the whole file.
    pub fn note(&self, layout: &Layout, rows: usize) -> Note {
        let has_commas = |column| {
            self.content(column) == Content::Numbers
                && matches!(self.decimal(layout, column), Ok(Decimal::Comma))
        };
        let mut guesses = layout.guesses.clone();
        if (0..layout.names.len()).any(has_commas) {
            guesses.push("decimal commas".to_owned());
        }
        if self.notes > 0 {
            guesses.push(format!("{} empty row(s), notes or totals skipped", self.notes));
        }
        Note::Read { file: layout.file.clone(), rows, columns: layout.names.len(), guesses }
    }
}

impl Batch {
    pub fn new(layout: Arc<Layout>) -> Self {
        Self { layout, blocks: Vec::new(), totals: 0 }
    }

    pub fn push(&mut self, mut block: Block) -> Result<()> {
        if block.is_last {
            self.totals =
                self.layout.rows.drop_totals(&mut block).map_err(|cause| cause.in_file(&self.layout.file))?;
        }
        self.blocks.push(block);
        Ok(())
    }

    pub fn bytes(&self) -> u64 {
        self.blocks.iter().map(|block| block.text.len() as u64).sum()
    }

    /// One batch for each block.
    pub fn split(self) -> Vec<Self> {
        let alone = |block| Self { layout: self.layout.clone(), blocks: vec![block], totals: 0 };
        self.blocks.into_iter().map(alone).collect()
    }

    /// Runs a job on each block, side by side. Of several errors, the first in the file is reported.
    fn each_block<T: Send>(&self, job: impl Fn(&Block) -> Result<T> + Sync + Send) -> Result<Vec<T>> {
        let outcomes: Vec<Result<T>> = self.blocks.par_iter().map(job).collect();
        outcomes.into_iter().collect::<Result<_>>().map_err(|cause| cause.in_file(&self.layout.file))
    }

    pub fn survey(&self) -> Result<Survey> {
        let typing = &self.layout.reading.typing;
        let empty =
            || Survey { columns: vec![Evidence::default(); self.layout.names.len()], rows: 0, notes: 0 };
        let parts = self.each_block(|block| {
            let mut part = empty();
            part.notes = self.layout.rows.each(block, |offset, record| {
                for (column, cell) in part.columns.iter_mut().zip(record) {
                    column.add(tidy(cell), 1, typing, || Position::Line(block.line_at(offset)));
                }
                part.rows += 1;
                Ok(())
            })?;
            Ok(part)
        })?;
        let mut whole = Survey { notes: self.totals, ..empty() };
        for part in parts {
            whole.columns.iter_mut().zip(part.columns).for_each(|(column, later)| column.merge(later));
            whole.rows += part.rows;
            whole.notes += part.notes;
        }
        Ok(whole)
    }

    /// Converts the wanted columns. `survey` may be that of an earlier batch.
    pub fn columns(&self, survey: &Survey, wanted: &[Wanted]) -> Result<Vec<Cells>> {
        let decimal = |it: &Wanted| {
            if it.numeric { survey.decimal(&self.layout, it.place) } else { Ok(Decimal::Point) }
        };
        let decimals: Vec<Decimal> = wanted.iter().map(decimal).collect::<Result<_>>()?;
        let mut parts = self.each_block(|block| self.columns_of(block, wanted, &decimals))?.into_iter();
        let mut whole = parts.next().unwrap_or_else(|| empty_columns(wanted));
        for part in parts {
            for (cells, later) in whole.iter_mut().zip(part) {
                match cells {
                    Cells::Numbers(values) => values.extend_from_slice(later.numbers().unwrap_or_default()),
                    Cells::Text(labels) => later.labels().iter().for_each(|label| labels.push(label)),
                }
            }
        }
        Ok(whole)
    }

    fn columns_of(&self, block: &Block, wanted: &[Wanted], decimals: &[Decimal]) -> Result<Vec<Cells>> {
        let typing = &self.layout.reading.typing;
        let mut columns = empty_columns(wanted);
        self.layout.rows.each(block, |offset, record| {
            for ((cells, &Wanted { place, .. }), &decimal) in columns.iter_mut().zip(wanted).zip(decimals) {
                let cell = tidy(&record[place]);
                match cells {
                    Cells::Text(labels) => {
                        labels.push(Some(cell).filter(|cell| !typing.is_missing_text(cell)))
                    }
                    Cells::Numbers(values) => match typing.number(cell, decimal) {
                        Ok(value) => values.push(value),
                        Err(cause) => return Err(self.located(cause, block, offset, place, cell)),
                    },
                }
            }
            Ok(())
        })?;
        Ok(columns)
    }

    #[cold]
    fn located(&self, cause: Error, block: &Block, offset: usize, column: usize, cell: &str) -> Error {
        let cause = cause.on_line(block.line_at(offset)).in_column(&self.layout.names[column]);
        let is_first_row = offset == 0 && block.first_line == self.layout.first_line;
        if is_first_row && !number::is_number(cell) {
            return cause.advising("correct it, or if this line is part of the header, give `header_rows`");
        }
        cause
    }

    /// A column to learn from, with one spelling for each label.
    pub fn unified(&self, column: usize, cells: Cells, notes: &mut Vec<Note>) -> Cells {
        let Cells::Text(labels) = cells else { return cells };
        Cells::Text(self.layout.reading.typing.unify(&self.layout.names[column], labels, notes))
    }
}

fn empty_columns(wanted: &[Wanted]) -> Vec<Cells> {
    let empty =
        |it: &Wanted| if it.numeric { Cells::Numbers(Vec::new()) } else { Cells::Text(Labels::default()) };
    wanted.iter().map(empty).collect()
}
