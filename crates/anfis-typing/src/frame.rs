//! Typing columns that are in memory already, such as a data frame's, by the rules for a file's.

use std::collections::HashSet;

use anfis_core::{Locate, Result, error};
use anfis_table::{Cells, Encoding, Labels, Note, Objection, Schema, Table};

use crate::{Content, Evidence, Position, Typing, tidy};

/// A column as a frame holds it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum FrameColumn {
    /// Numbers, with NaN for a missing one.
    Numbers(Vec<f64>),
    /// Labels that the user has declared to be categories. They are taken as written.
    Categories(Labels),
    /// Text, which is typed as a file's cells are.
    Text(Labels),
}

impl Typing {
    /// A table to learn from, in which every column is an input.
    ///
    /// # Errors
    /// If a column of text holds dates, or numbers that are mistyped or ambiguous.
    pub fn table(&self, columns: Vec<(String, FrameColumn)>, notes: &mut Vec<Note>) -> Result<Table> {
        let evidence: Vec<Evidence> = columns.iter().map(|(_, column)| self.evidence(column)).collect();
        let mut table = Table::new();
        for ((name, column), own) in columns.into_iter().zip(&evidence) {
            let cells = match (column, own.content()) {
                (FrameColumn::Numbers(values), _) => Cells::Numbers(values),
                (FrameColumn::Categories(labels), _) => Cells::Text(labels),
                (FrameColumn::Text(_), content @ (Content::Dates | Content::Empty)) => {
                    let objection =
                        if content == Content::Dates { Objection::Dates } else { Objection::Empty };
                    return Err(error!(Column, "{objection} cannot be an input").in_column(&name));
                }
                (FrameColumn::Text(text), Content::Numbers) if !own.has_few_kinds() => {
                    notes.extend(missing_marks(&name, &text, |cell| self.is_missing_number(cell)));
                    self.numbers(&name, &text, own, &evidence)?
                }
                // Unlike in a file, a few different numbers are text only if someone made them so: they are codes.
                (FrameColumn::Text(text), Content::Text | Content::Numbers) => {
                    notes.extend(missing_marks(&name, &text, |cell| self.is_missing_text(cell)));
                    let labels =
                        text.respelled(|_, cell| Some(tidy(cell)).filter(|cell| !self.is_missing_text(cell)));
                    Cells::Text(self.unify(&name, labels, notes))
                }
            };
            table = table.with(name, cells)?;
        }
        Ok(table)
    }

    /// A table for a model, whose schema says which columns hold numbers.
    ///
    /// # Errors
    /// If a cell of such a column is no number, or is ambiguous.
    pub fn table_for(&self, schema: &Schema, columns: Vec<(String, FrameColumn)>) -> Result<Table> {
        let encodings: Vec<Option<&Encoding>> =
            columns.iter().map(|(name, _)| schema.encoding_of(name)).collect();
        let evidence_of =
            |((_, column), encoding): (&(String, FrameColumn), &Option<&Encoding>)| match encoding {
                Some(Encoding::Number { .. }) => self.evidence(column),
                _ => Evidence::default(),
            };
        let evidence: Vec<Evidence> = columns.iter().zip(&encodings).map(evidence_of).collect();
        let mut table = Table::new();
        for (((name, column), encoding), own) in columns.into_iter().zip(encodings).zip(&evidence) {
            let cells = match (column, encoding) {
                (FrameColumn::Numbers(values), _) => Cells::Numbers(values),
                (FrameColumn::Text(text) | FrameColumn::Categories(text), Some(Encoding::Number { .. })) => {
                    self.numbers(&name, &text, own, &evidence)?
                }
                (FrameColumn::Text(text), Some(Encoding::Categories { levels, .. })) => {
                    let known: HashSet<&str> = levels.iter().map(String::as_str).collect();
                    Cells::Text(text.respelled(|_, cell| match cell {
                        _ if known.contains(cell) => Some(cell),
                        _ => Some(tidy(cell)).filter(|cell| !self.is_missing_text(cell)),
                    }))
                }
                (FrameColumn::Text(labels) | FrameColumn::Categories(labels), _) => Cells::Text(labels),
            };
            table = table.with(name, cells)?;
        }
        Ok(table)
    }

    /// A column that holds numbers already says nothing of how another's text was written.
    fn evidence(&self, column: &FrameColumn) -> Evidence {
        let mut evidence = Evidence::default();
        if let FrameColumn::Text(text) | FrameColumn::Categories(text) = column {
            for (code, (cell, count)) in text.levels().iter().zip(text.counts()).enumerate() {
                evidence.add(tidy(cell), count, self, || Position::Row(first_row(text, code)));
            }
        }
        evidence
    }

    fn numbers(&self, name: &str, text: &Labels, own: &Evidence, all: &[Evidence]) -> Result<Cells> {
        let decimal = self.decimal_of(name, own, all)?;
        let mut values = Vec::new();
        for (code, cell) in text.levels().iter().enumerate() {
            let value = self.number(tidy(cell), decimal);
            values.push(value.map_err(|cause| cause.in_row(first_row(text, code)).in_column(name))?);
        }
        Ok(Cells::Numbers(text.codes().map(|code| code.map_or(f64::NAN, |code| values[code])).collect()))
    }
}

fn first_row(text: &Labels, code: usize) -> usize {
    text.codes().position(|other| other == Some(code)).unwrap_or(0)
}

fn missing_marks(column: &str, text: &Labels, is_missing: impl Fn(&str) -> bool) -> Option<Note> {
    let levels = text.levels().iter().zip(text.counts());
    let marks: Vec<(&String, usize)> = levels.filter(|(cell, _)| is_missing(tidy(cell))).collect();
    let example = marks.first()?.0.clone();
    Some(Note::MissingMarks {
        column: column.to_owned(),
        cells: marks.iter().map(|mark| mark.1).sum(),
        example,
    })
}
