//! A file as rows to cluster.

use anfis_core::{Locate, Matrix, Result, error};
use anfis_table::{Note, Table};

use crate::WholeFile;
use crate::batch::Wanted;
use crate::inputs::Needs;

/// The complete rows of a file's numeric columns.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Points {
    /// The columns' names.
    pub names: Vec<String>,
    /// The rows without a missing cell.
    pub rows: Matrix,
    /// For each row of the file, its place among the complete ones.
    pub places: Vec<Option<usize>>,
    /// The columns to copy to the output, with a cell for each row of the file.
    pub kept: Table,
}

impl WholeFile {
    /// The columns named in `inputs`, or else all that hold numbers, without those in `exclude` and `keep`.
    ///
    /// # Errors
    /// If a column is absent or holds no numbers, a cell is mistyped, or no row is complete.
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
        let inputs = self.inputs(&Needs { inputs, exclude, taken, ..Needs::default() }, notes)?;
        let columns: Vec<&[f64]> = inputs.iter().filter_map(|(_, cells)| cells.numbers()).collect();
        let mut values = Vec::with_capacity(self.survey.rows() * columns.len());
        let mut places = Vec::new();
        for row in 0..self.survey.rows() {
            let complete = columns.iter().all(|column| !column[row].is_nan());
            places.push(complete.then_some(values.len() / columns.len()));
            if complete {
                values.extend(columns.iter().map(|column| column[row]));
            }
        }
        let rows = Matrix::new(values, columns.len())?;
        if rows.rows() == 0 {
            let refusal = error!(TooFewRows, "every row has a missing cell");
            return Err(refusal.advising("leave the sparse columns out with `exclude`"));
        }
        if rows.rows() < places.len() {
            notes.push(Note::IncompleteRows(places.len() - rows.rows()));
        }
        let names = inputs.iter().map(|(place, _)| self.layout().names[*place].clone()).collect();
        let lines = self.survey.lines.places();
        let cells = self
            .batch
            .columns(&self.survey, &kept.iter().copied().map(Wanted::written).collect::<Vec<_>>())?;
        let kept = Table::from_columns(kept.iter().map(|&place| &self.layout().names[place]).zip(cells))?;
        let kept = kept.select(&lines.iter().map(|row| row.unwrap_or(usize::MAX)).collect::<Vec<_>>());
        let places = lines.into_iter().map(|row| places[row?]).collect();
        Ok(Points { names, rows, places, kept })
    }
}
