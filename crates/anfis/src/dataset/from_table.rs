//! Encoding a table as rows to fit to.

use std::ops::Range;

use anfis_core::{Matrix, Result, UncheckedSamples, ensure};
use anfis_table::{Cells, Schema, Selection, Source, Table, Target};
use anfis_train::Examples;

use super::Dataset;

impl Dataset<'static> {
    /// Learns how to encode the selected columns, and encodes them. Rows without a target are left
    /// out, as are the first rows of a series.
    ///
    /// # Errors
    /// As [`Schema::learn`], and if no row is left.
    pub fn from_table(table: &Table, selection: &Selection) -> Result<Self> {
        Self::with_schema(table, Schema::learn(table, selection)?)
    }

    /// Encodes a table as another data set or a model does.
    ///
    /// # Errors
    /// If a column is absent, a class is unknown, or no row is left.
    pub fn with_schema(table: &Table, schema: Schema) -> Result<Self> {
        let inputs = schema.encode(table)?;
        let lead = schema.lead();
        let targets: Vec<&Cells> =
            schema.target().columns().iter().map(|name| table.column(name)).collect::<Result<_>>()?;
        ensure!(
            lead == 0 || lead < table.rows(),
            TooFewRows,
            "these lags and this horizon need more than {lead} rows, and there are {}",
            table.rows()
        );
        let rows: Vec<usize> =
            (lead..table.rows()).filter(|&row| !targets.iter().any(|cells| cells.is_missing(row))).collect();
        ensure!(
            !rows.is_empty(),
            Column,
            "no row has a value for {:?}",
            schema.target().columns().join(", ")
        );
        let inputs = if rows.len() == inputs.rows() {
            inputs
        } else {
            inputs.pick_rows(&rows.iter().map(|row| row - lead).collect::<Vec<_>>())
        };
        let examples = match schema.target() {
            Target::Numbers(names) => {
                let columns: Vec<&[f64]> =
                    names.iter().map(|name| table.numbers(name)).collect::<Result<_>>()?;
                let values: Vec<f64> =
                    rows.iter().flat_map(|&row| columns.iter().map(move |column| column[row])).collect();
                Examples::from_samples(inputs, Matrix::computed(values, names.len()))?
            }
            Target::Classes { labels, .. } => {
                let cells = targets[0].labels();
                let places = cells.places_in(labels);
                let unknown =
                    cells.iter().zip(&places).find_map(|(label, place)| label.filter(|_| place.is_none()));
                ensure!(
                    unknown.is_none(),
                    Cell,
                    "the class {:?} does not occur in the training data",
                    unknown.unwrap_or_default()
                );
                Examples::of_classes(inputs, &places.into_iter().flatten().collect::<Vec<_>>(), labels.len())?
            }
        };
        let gaps = |(source, span): (&Source, Range<usize>)| {
            let values = table
                .numbers(&source.name)
                .ok()
                .filter(|_| source.lag.is_none() && source.indicated_levels().is_empty())?;
            let is_filled: Vec<bool> = rows.iter().map(|&row| values[row].is_nan()).collect();
            is_filled.contains(&true).then_some((span.start, is_filled))
        };
        let filled = schema.spans().filter_map(gaps).collect();
        Ok(Self {
            schema,
            examples,
            origin: Some((rows, table.rows())),
            file: None,
            moments: None,
            groups: None,
            filled,
        })
    }
}
