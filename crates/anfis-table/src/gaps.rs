//! Input cells that a model has to stand in for.

use crate::{Encoding, Note, Schema, Table};

/// A count of missing cells and of unseen categories, which merges across parts of a table.
#[derive(Clone, Debug, Default)]
pub struct Gaps {
    missing: usize,
    unseen: usize,
    /// The column of the first unseen category, and that category.
    example: Option<(String, String)>,
}

impl Gaps {
    /// Counts them in the columns that a schema reads.
    pub fn of(table: &Table, schema: &Schema) -> Self {
        let mut gaps = Self::default();
        // A series reads a column once for each lag.
        for sources in schema.sources().chunk_by(|a, b| a.name == b.name) {
            let source = &sources[0];
            let Ok(cells) = table.column(&source.name) else { continue };
            let has_no_fill = source.lag.is_none() && source.encoding == Encoding::Number { fill: None };
            if !has_no_fill && !sources.iter().any(|source| source.marks_missing) {
                gaps.missing += (0..cells.rows()).filter(|&row| cells.is_missing(row)).count();
            }
            if let Encoding::Categories { levels, .. } = &source.encoding
                && !source.is_lone_indicator()
            {
                let labels = cells.labels();
                for (label, place) in labels.iter().zip(labels.places_in(levels)) {
                    if let (Some(label), None) = (label, place) {
                        gaps.unseen += 1;
                        gaps.example.get_or_insert_with(|| (source.name.clone(), label.to_owned()));
                    }
                }
            }
        }
        gaps
    }

    /// Adds the counts of a later part.
    pub fn merge(&mut self, later: Self) {
        self.missing += later.missing;
        self.unseen += later.unseen;
        self.example = self.example.take().or(later.example);
    }

    /// What to tell the user.
    pub fn notes(self, schema: &Schema) -> Vec<Note> {
        let mut notes = Vec::new();
        if self.missing > 0 {
            notes.push(Note::Filled { cells: self.missing, carried_forward: schema.horizon() > 0 });
        }
        if let Some((column, example)) = self.example {
            notes.push(Note::NewCategories { cells: self.unseen, column, example });
        }
        notes
    }
}
