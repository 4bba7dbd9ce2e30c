//! A file as rows to cluster.

use anfis_core::{Observations, Result};
use anfis_table::{Note, Schema, Table};
use anfis_typing::roles;

use crate::batch::Wanted;
use crate::inputs::Needs;
use crate::{FileTable, WholeFile};

/// The rows of a file's numeric columns.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Points {
    /// The columns' names.
    pub names: Vec<String>,
    /// What finds these columns in a later file.
    pub schema: Schema,
    /// The rows that have any number.
    pub rows: Observations<'static>,
    /// For each row of the file, its place among those.
    pub places: Vec<Option<usize>>,
    /// The columns to copy to the output, with a cell for each row of the file.
    pub kept: Table,
}

impl Points {
    /// `lines` has, for each row of the file, its place in the columns.
    fn new(
        schema: Schema,
        columns: &[&[f64]],
        lines: &[Option<usize>],
        kept: Table,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let mut values = Vec::with_capacity(lines.len() * columns.len());
        let mut places = Vec::with_capacity(lines.len());
        for line in lines {
            let row = line.filter(|&row| columns.iter().any(|column| !column[row].is_nan()));
            places.push(row.map(|_| values.len() / columns.len()));
            if let Some(row) = row {
                values.extend(columns.iter().map(|column| column[row]));
            }
        }
        let rows = Observations::new(values, columns.len())?;
        let blank = lines.iter().flatten().count() - rows.rows();
        notes.extend((blank > 0).then_some(Note::RowsWithoutNumbers(blank)));
        if rows.has_gaps() {
            notes.push(Note::IncompleteRows(rows.gaps_per_row().filter(|&gaps| gaps > 0).count()));
        }
        Ok(Self { names: schema.input_names(), schema, rows, places, kept })
    }

    /// The number in the file, from 1, of each of some [`rows`](Self::rows).
    pub fn numbers_of(&self, rows: &[usize]) -> Vec<usize> {
        let numbers: Vec<usize> =
            (1..=self.places.len()).filter(|row| self.places[row - 1].is_some()).collect();
        rows.iter().filter_map(|&row| numbers.get(row).copied()).collect()
    }
}

impl FileTable {
    /// The columns of saved clusters, as rows to assign.
    ///
    /// # Errors
    /// If a column holds no numbers.
    pub fn points(self, notes: &mut Vec<Note>) -> Result<Points> {
        let lines = self.places().unwrap_or_else(|| (0..self.table.rows()).map(Some).collect());
        let columns: Vec<&[f64]> =
            self.schema.columns().into_iter().map(|name| self.table.numbers(name)).collect::<Result<_>>()?;
        Points::new(self.schema, &columns, &lines, self.kept, notes)
    }
}

impl WholeFile {
    /// The columns named in `inputs`, or else all that hold numbers, without those in `exclude` and `keep`.
    ///
    /// # Errors
    /// If a column is absent or holds no numbers, or a cell is mistyped.
    pub fn points(
        &self,
        inputs: &[String],
        exclude: &[String],
        keep: &[String],
        notes: &mut Vec<Note>,
    ) -> Result<Points> {
        self.require_rows()?;
        let kept = self.layout().places(keep)?;
        let taken = if inputs.is_empty() { &kept[..] } else { &[] };
        let are_chosen = !inputs.is_empty();
        let inputs = self.inputs(&Needs { inputs, exclude, taken, ..Needs::default() }, notes)?;
        let columns: Vec<&[f64]> = inputs.iter().filter_map(|(_, cells)| cells.numbers()).collect();
        let names: Vec<String> =
            inputs.iter().map(|(place, _)| self.layout().names[*place].clone()).collect();
        let labels =
            names.iter().zip(&columns).filter(|(name, values)| !are_chosen && roles::is_label(name, values));
        notes.extend(labels.map(|(name, _)| Note::ClusteredOnLabels(name.clone())));
        let schema = Schema::of_points(names)?
            .with_file_columns(self.layout().names.clone())
            .with_missing_marks(self.layout().reading.typing.missing.clone());
        let lines = self.survey.lines.places();
        let cells = self
            .batch
            .columns(&self.survey, &kept.iter().copied().map(Wanted::written).collect::<Vec<_>>())?;
        let kept = Table::from_columns(kept.iter().map(|&place| &self.layout().names[place]).zip(cells))?;
        let kept = kept.select(&lines.iter().map(|row| row.unwrap_or(usize::MAX)).collect::<Vec<_>>());
        Points::new(schema, &columns, &lines, kept, notes)
    }
}
