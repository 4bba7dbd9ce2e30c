//! Applying a model to a file of any length, part by part.

use anfis_core::{Error, Locate, Matrix, Observer};
use anfis_table::{Gaps, Note, Schema};
use rayon::prelude::*;

use crate::batch::Batch;
use crate::binding::Binding;
use crate::{Reader, Renames, Targets};

/// The text that each thread is given at a time.
const BYTES_PER_THREAD: u64 = 2_000_000;
const MOST_BYTES: u64 = 16_000_000;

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
        work: impl Fn(Matrix) -> Result<T, E> + Sync,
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
            let table = binding.table(part, &survey)?;
            let inputs = schema.encode(&table).map_err(|cause| cause.in_file(&layout.file))?;
            Ok((table.rows(), Gaps::of(&table, &schema), work(inputs)?))
        };

        let mut results = Vec::new();
        let mut gaps = Gaps::default();
        let mut rows = 0;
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
                let (count, own_gaps, result) = outcome?;
                rows += count;
                gaps.merge(own_gaps);
                results.push(result);
            }
            batch = next?;
        }
        results.into_iter().try_for_each(finish)?;
        notes.push(survey.note(&layout, rows));
        notes.extend(gaps.notes(&schema));
        Ok(())
    }
}
