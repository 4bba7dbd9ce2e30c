//! Blocks of rows in memory, and their conversion to columns.

use std::sync::Arc;

use anfis_core::{Error, Locate, Result};
use anfis_table::{Cells, FEWEST_TO_LEARN, Labels, Note};
use anfis_typing::number::{self, Decimal, Notation};
use anfis_typing::{Content, Evidence, Position, Surroundings, tidy};
use rayon::prelude::*;

use crate::blocks::Block;
use crate::layout::Layout;
use crate::rows::Lines;
use crate::{Separator, closing};

pub struct Batch {
    pub layout: Arc<Layout>,
    blocks: Vec<Block>,
    totals: usize,
}

/// A column to convert.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub place: usize,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// Numbers, with the range that a model has seen.
    Numbers(Option<(f64, f64)>),
    /// Labels, without the marks of missing cells.
    Labels,
    /// Text as it is written.
    Written,
}

impl Wanted {
    pub fn numbers(place: usize) -> Self {
        Self { place, kind: Kind::Numbers(None) }
    }

    pub fn text(place: usize) -> Self {
        Self { place, kind: Kind::Labels }
    }

    pub fn written(place: usize) -> Self {
        Self { place, kind: Kind::Written }
    }
}

/// What the columns of a batch hold.
pub struct Survey {
    columns: Vec<Evidence>,
    pub lines: Lines,
}

impl Survey {
    pub fn content(&self, column: usize) -> Content {
        self.columns[column].content()
    }

    pub fn rows(&self) -> usize {
        self.lines.rows
    }

    /// Whether too few cells are filled to learn from, as with notes in the margin.
    pub fn is_sparse(&self, column: usize) -> bool {
        let filled = self.columns[column].filled();
        filled < FEWEST_TO_LEARN && filled * 10 <= self.rows()
    }

    pub fn evidence(&self, column: usize) -> &Evidence {
        &self.columns[column]
    }

    fn notation(&self, layout: &Layout, column: usize, range: Option<(f64, f64)>) -> Result<Notation> {
        let has_semicolons = layout.rows.separator == Separator::Mark(b';') && layout.names.len() > 1;
        let around = Surroundings { columns: &self.columns, has_semicolons, range };
        let notation =
            layout.reading.typing.notation_of(&layout.names[column], &self.columns[column], around);
        notation.map_err(|cause| cause.in_file(&layout.file))
    }

    /// What was read, given the lines of the whole file.
    pub fn note(&self, layout: &Layout, lines: &Lines) -> Note {
        let has_commas = |column| {
            self.content(column) == Content::Numbers
                && matches!(self.notation(layout, column, None), Ok(Notation::Decimal(Decimal::Comma)))
        };
        let mut guesses = layout.guesses.clone();
        if (0..layout.names.len()).any(has_commas) {
            guesses.push("decimal commas".to_owned());
        }
        if lines.notes > 0 {
            guesses.push(format!("{} note(s), totals or closing empty rows skipped", lines.notes));
        }
        if !lines.empty_rows.is_empty() {
            guesses.push(format!("{} empty row(s) among them", lines.empty_rows.len()));
        }
        Note::Read { file: layout.file.clone(), rows: lines.rows, columns: layout.names.len(), guesses }
    }
}

impl Batch {
    pub fn new(layout: Arc<Layout>) -> Self {
        Self { layout, blocks: Vec::new(), totals: 0 }
    }

    /// `keeps_doubtful` is as in [`closing::cut`].
    pub fn push(&mut self, block: Block, keeps_doubtful: bool) -> Result<()> {
        let is_last = block.is_last;
        self.blocks.push(block);
        if is_last {
            let cut = closing::cut(&self.layout.rows, &mut self.blocks, keeps_doubtful);
            self.totals = cut.map_err(|cause| cause.in_file(&self.layout.file))?;
        }
        Ok(())
    }

    pub fn bytes(&self) -> u64 {
        self.blocks.iter().map(|block| block.text.len() as u64).sum()
    }

    /// One batch for each block.
    pub fn split(self) -> Vec<Self> {
        let alone = |block: Block| Self {
            layout: self.layout.clone(),
            totals: if block.is_last { self.totals } else { 0 },
            blocks: vec![block],
        };
        self.blocks.into_iter().map(alone).collect()
    }

    /// Runs a job on each block, side by side. Of several errors, the first in the file is reported.
    fn each_block<T: Send>(&self, job: impl Fn(&Block) -> Result<T> + Sync + Send) -> Result<Vec<T>> {
        let outcomes: Vec<Result<T>> = self.blocks.par_iter().map(job).collect();
        outcomes.into_iter().collect::<Result<_>>().map_err(|cause| cause.in_file(&self.layout.file))
    }

    pub fn survey(&self) -> Result<Survey> {
        let typing = &self.layout.reading.typing;
        let empty = || Survey {
            columns: vec![Evidence::default(); self.layout.names.len()],
            lines: Lines::default(),
        };
        let parts = self.each_block(|block| {
            let mut part = empty();
            part.lines = self.layout.rows.each(block, |offset, record| {
                for (column, cell) in part.columns.iter_mut().zip(record) {
                    column.add(tidy(cell), 1, typing, || Position::Line(block.line_at(offset)));
                }

                Ok(())
            })?;
            Ok(part)
        })?;
        let mut whole = empty();
        whole.lines.notes = self.totals;
        for part in parts {
            whole.columns.iter_mut().zip(part.columns).for_each(|(column, later)| column.merge(later));
            whole.lines.append(part.lines);
        }
        Ok(whole)
    }

    /// Converts the wanted columns. `survey` may be that of an earlier batch.
    pub fn columns(&self, survey: &Survey, wanted: &[Wanted]) -> Result<Vec<Cells>> {
        Ok(self.columns_and_lines(survey, wanted)?.0)
    }

    pub fn columns_and_lines(&self, survey: &Survey, wanted: &[Wanted]) -> Result<(Vec<Cells>, Lines)> {
        let notation = |it: &Wanted| match it.kind {
            Kind::Numbers(range) => survey.notation(&self.layout, it.place, range),
            Kind::Labels | Kind::Written => Ok(Notation::Decimal(Decimal::Point)),
        };
        let notations: Vec<Notation> = wanted.iter().map(notation).collect::<Result<_>>()?;
        let mut parts = self.each_block(|block| self.columns_of(block, wanted, &notations))?.into_iter();
        let (mut whole, mut lines) =
            parts.next().unwrap_or_else(|| (empty_columns(wanted), Lines::default()));
        lines.notes += self.totals;
        for (part, later_lines) in parts {
            lines.append(later_lines);
            for (cells, later) in whole.iter_mut().zip(part) {
                match cells {
                    Cells::Numbers(values) => values.extend_from_slice(later.numbers().unwrap_or_default()),
                    Cells::Text(labels) => later.labels().iter().for_each(|label| labels.push(label)),
                }
            }
        }
        Ok((whole, lines))
    }

    fn columns_of(
        &self,
        block: &Block,
        wanted: &[Wanted],
        notations: &[Notation],
    ) -> Result<(Vec<Cells>, Lines)> {
        let typing = &self.layout.reading.typing;
        let mut columns = empty_columns(wanted);
        let lines = self.layout.rows.each(block, |offset, record| {
            for ((cells, &Wanted { place, kind }), &notation) in columns.iter_mut().zip(wanted).zip(notations)
            {
                let cell = tidy(&record[place]);
                match cells {
                    Cells::Text(labels) if matches!(kind, Kind::Written) => {
                        labels.push(Some(&record[place]).filter(|it| !it.is_empty()))
                    }
                    Cells::Text(labels) => {
                        labels.push(Some(cell).filter(|cell| !typing.is_missing_text(cell)))
                    }
                    Cells::Numbers(values) => match typing.number(cell, notation) {
                        Ok(value) => values.push(value),
                        Err(cause) => return Err(self.located(cause, block, offset, place, cell)),
                    },
                }
            }
            Ok(())
        })?;
        Ok((columns, lines))
    }

    #[cold]
    fn located(&self, cause: Error, block: &Block, offset: usize, column: usize, cell: &str) -> Error {
        let cause = cause.on_line(block.line_at(offset)).in_column(&self.layout.names[column]);
        let is_first_row = offset == 0 && block.first_line == self.layout.first_line;
        if is_first_row && !number::is_number(cell) {
            return cause.advising(
                "correct it, name it in `missing`, or for a line of the header give `header_rows`",
            );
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
    let empty = |it: &Wanted| {
        if matches!(it.kind, Kind::Numbers(_)) {
            Cells::Numbers(Vec::new())
        } else {
            Cells::Text(Labels::default())
        }
    };
    wanted.iter().map(empty).collect()
}
