//! Typing columns that are in memory already, such as a data frame's, by the rules for a file's.

use anfis_core::{Locate, Result, error};
use anfis_table::{Cells, Encoding, Labels, Note, Objection, Schema, Table};

use crate::roles::{self, Role};
use crate::{Content, Evidence, Position, Surroundings, Typing, dates, tidy};

/// A column as a frame holds it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum FrameColumn {
    /// Numbers, with NaN for a missing one.
    Numbers(Vec<f64>),
    /// The same in a type of whole numbers, which may only number or identify the rows.
    Integers(Vec<f64>),
    /// Labels that the user has declared to be categories. They are taken as written.
    Categories(Labels),
    /// Text, which is typed as a file's cells are.
    Text(Labels),
    /// Dates, as numbers that grow with time.
    Moments(Vec<f64>),
}

/// A frame to learn from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TypedFrame {
    /// The inputs.
    pub table: Table,
    /// Each row's moment, from the first column of dates.
    pub moments: Option<Vec<f64>>,
    /// Each row's group, from the first column of identifiers that come again.
    pub groups: Option<Vec<usize>>,
}

impl Typing {
    /// Every column is an input, but for those that are empty, hold dates, or only number the rows.
    ///
    /// # Errors
    /// If a column of text holds numbers or dates that are mistyped or ambiguous.
    pub fn table(
        &self,
        columns: Vec<(String, FrameColumn)>,
        targets: &[Cells],
        notes: &mut Vec<Note>,
    ) -> Result<TypedFrame> {
        let evidence: Vec<Evidence> = columns.iter().map(|(_, column)| self.evidence(column)).collect();
        let around = Surroundings { columns: &evidence, has_semicolons: false, range: None };
        let is_alone = columns.len() == 1;
        let mut table = Table::new();
        let mut moments = None;
        let mut identifiers = Vec::new();
        let mut left_out = Vec::new();
        for ((name, column), own) in columns.into_iter().zip(&evidence) {
            let cells = match (column, own.content()) {
                (FrameColumn::Numbers(values), _) => Cells::Numbers(values),
                (FrameColumn::Integers(values), _) => {
                    let cells = Cells::Numbers(values);
                    match roles::role(&name, &cells, targets) {
                        Role::LeftOut(objection) if !is_alone => {
                            if objection == Objection::Dates && moments.is_none() {
                                moments = cells.numbers().map(<[f64]>::to_vec);
                            }
                            if objection == Objection::Identifiers {
                                identifiers.push((name.clone(), cells));
                            }
                            left_out.push((name, objection));
                            continue;
                        }
                        Role::Doubtful if !is_alone => {
                            return Err(error!(
                                Column,
                                "column {name:?} follows the order of the rows, and so does the target; \
                                 if it only numbers the rows, drop it, and if it is a cause, make it \
                                 floats"
                            ));
                        }
                        _ => cells,
                    }
                }
                (FrameColumn::Categories(labels), _) => Cells::Text(labels),
                (FrameColumn::Moments(own), _) => {
                    moments = moments.or(Some(own).filter(|own| dates::tell_the_time(own)));
                    left_out.push((name, Objection::Dates));
                    continue;
                }
                (FrameColumn::Text(text), Content::Dates) => {
                    if moments.is_none() {
                        moments =
                            Some(dates::moments_of(&text, None).map_err(|cause| cause.in_column(&name))?)
                                .filter(|own| dates::tell_the_time(own));
                    }
                    left_out.push((name, Objection::Dates));
                    continue;
                }
                (FrameColumn::Text(text), Content::Empty) => Cells::Text(text.respelled(|_, _| None)),
                (FrameColumn::Text(text), Content::Times) => self.numbers(&name, &text, own, around)?,
                (FrameColumn::Text(text), Content::Numbers) if !own.has_few_kinds() => {
                    notes.extend(missing_marks(&name, &text, |cell| self.is_missing_number(cell)));
                    self.numbers(&name, &text, own, around)?
                }
                // Unlike in a file, a few different numbers are text only if someone made them so: they are
                // codes.
                (FrameColumn::Text(text), Content::Text | Content::Numbers) => {
                    notes.extend(missing_marks(&name, &text, |cell| self.is_missing_text(cell)));
                    let labels =
                        text.respelled(|_, cell| Some(tidy(cell)).filter(|cell| !self.is_missing_text(cell)));
                    Cells::Text(self.unify(&name, labels, notes))
                }
            };
            if (0..cells.rows()).all(|row| cells.is_missing(row)) && cells.rows() > 0 {
                left_out.push((name, Objection::Empty));
            } else {
                table = table.with(name, cells)?;
            }
        }
        notes.extend((!left_out.is_empty()).then_some(Note::LeftOut(left_out)));
        let moments = moments.or_else(|| roles::calendar(&table, table.names()));
        let groups = roles::repeated(&identifiers, &table, &[], moments.is_some(), notes);
        Ok(TypedFrame { table, moments, groups })
    }

    /// A table for a model, whose schema says which columns hold numbers.
    ///
    /// # Errors
    /// If a cell of such a column is no number, or is ambiguous.
    pub fn table_for(&self, schema: &Schema, columns: Vec<(String, FrameColumn)>) -> Result<Table> {
        let mut typing = self.clone();
        typing.recall(schema);
        typing.known_table(schema, columns)
    }

    fn known_table(&self, schema: &Schema, columns: Vec<(String, FrameColumn)>) -> Result<Table> {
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
                (FrameColumn::Numbers(mut values) | FrameColumn::Integers(mut values), _) => {
                    for mark in self.missing.iter().filter_map(|mark| mark.parse::<f64>().ok()) {
                        values.iter_mut().filter(|value| **value == mark).for_each(|value| *value = f64::NAN);
                    }
                    Cells::Numbers(values)
                }
                (FrameColumn::Moments(_), _) => {
                    return Err(error!(Column, "dates cannot be an input").in_column(&name));
                }
                (FrameColumn::Text(text) | FrameColumn::Categories(text), Some(Encoding::Number { .. })) => {
                    let around = Surroundings {
                        columns: &evidence,
                        has_semicolons: false,
                        range: schema.range_of(&name),
                    };
                    self.numbers(&name, &text, own, around)?
                }
                (FrameColumn::Text(text), Some(Encoding::Categories { levels, .. })) => {
                    Cells::Text(self.labels_among(levels, &text))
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

    fn numbers(&self, name: &str, text: &Labels, own: &Evidence, around: Surroundings) -> Result<Cells> {
        let notation = self.notation_of(name, own, around)?;
        let mut values = Vec::new();
        for (code, cell) in text.levels().iter().enumerate() {
            let value = self.number(tidy(cell), notation);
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
