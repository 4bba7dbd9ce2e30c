//! Applying a model to a file of any length, part by part.

use anfis_core::{Error, Locate, Matrix, Observer};
use anfis_table::{Gaps, Note, Schema, Table};
use rayon::prelude::*;

use crate::batch::Batch;
use crate::binding::Binding;
use crate::rows::Lines;
use crate::{FileTable, Reader, Renames, Targets};

/// The text that each thread is given at a time.
const BYTES_PER_THREAD: u64 = 2_000_000;
const MOST_BYTES: u64 = 16_000_000;

/// Some of a file's rows, encoded.
#[non_exhaustive]
pub struct Part {
    /// The inputs.
    pub inputs: Matrix,
    /// As [`FileTable::places`].
    pub places: Option<Vec<Option<usize>>>,
    /// The columns to copy to the output.
    pub kept: Table,
}

impl FileTable {
    /// Encodes every row that can be.
    ///
    /// # Errors
    /// As [`Schema::encode`].
    pub fn encoded(self) -> Result<Part, Error> {
        Ok(Part { inputs: self.schema.encode(&self.table)?, places: self.places(), kept: self.kept })
    }
}

impl Reader {
    /// Encodes the rows in parts, for a schema without lags. `work` runs on the parts side by side, and
    /// `finish` gets its results in order. While one batch of parts is worked on, the last one is
    /// finished and the next one read. The first batch settles the decimal marks.
    ///
    /// # Errors
    /// If a column is absent, a cell is mistyped, the observer cancels, or either function fails.
    pub fn stream<T: Send, E: From<Error> + Send>(
        mut self,
        schema: &Schema,
        renames: &Renames,
        work: impl Fn(Part) -> Result<T, E> + Sync,
        mut finish: impl FnMut(T) -> Result<(), E> + Send,
        observer: &dyn Observer,
        notes: &mut Vec<Note>,
    ) -> Result<(), E> {
        let layout = self.layout.clone();
        let schema = schema.clone().with_indicators_from(&layout.names);
        let binding = Binding::new(&schema, &layout, renames, Targets::Unwanted)?;
        let size = (BYTES_PER_THREAD * rayon::current_num_threads() as u64).min(MOST_BYTES);
        let mut batch = self.next(size)?;
        let survey = batch.survey()?;
        let work_on = |part: &Batch| {
            let (read, lines) = binding.table(&schema, part, &survey)?;
            let read = read.with_empty_rows(&lines);
            let gaps = Gaps::of(&read.table, &schema);
            Ok((lines, gaps, work(read.encoded().map_err(|cause| cause.in_file(&layout.file))?)?))
        };

        let mut results = Vec::new();
        let mut gaps = Gaps::default();
        let mut lines = Lines::default();
        let mut bytes = 0;
        while batch.bytes() > 0 {
            observer.report("predicting", bytes as usize, layout.bytes.unwrap_or(0) as usize)?;
            bytes += batch.bytes();
            let parts = batch.split();
            let (next, outcomes) = rayon::join(
                || -> Result<Batch, E> {
                    results.drain(..).try_for_each(&mut finish)?;
                    Ok(self.next(size)?)
                },
                || parts.par_iter().map(work_on).collect::<Vec<Result<_, E>>>(),
            );
            for outcome in outcomes {
                let (own_lines, own_gaps, result) = outcome?;
                lines.append(own_lines);
                gaps.merge(own_gaps);
                results.push(result);
            }
            batch = next?;
        }
        results.into_iter().try_for_each(finish)?;
        notes.push(survey.note(&layout, &lines));
        notes.extend(gaps.notes(&schema));
        Ok(())
    }
}
