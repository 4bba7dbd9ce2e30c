//! Finding a model's columns in a file.

use anfis_core::{Locate, Matrix, Result, check, ensure, error};
use anfis_table::{Encoding, Gaps, Note, Schema, Table, find_name};

use crate::batch::{Batch, Survey, Wanted};
use crate::layout::Layout;
use crate::{Renames, WholeFile, order};

/// A file's columns under a model's names, with the schema that encodes them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileTable {
    /// The columns, oldest row first if they are a series.
    pub table: Table,
    /// The model's schema, which reads any indicators from their text columns.
    pub schema: Schema,
    /// For a series, the file's row for each row of the table. Otherwise they are the same.
    pub order: Option<Vec<usize>>,
}

impl FileTable {
    /// The inputs that predict one row of the file, counted from 0, and the cells that they come from,
    /// each with its label.
    ///
    /// # Errors
    /// If there is no such row, or it is among the oldest of a series.
    pub fn inputs_of(&self, file_row: usize) -> Result<(Matrix, Vec<LabeledCell>)> {
        let Self { table, schema, order } = self;
        check::indices("row", &[file_row], table.rows())?;
        let row = order.iter().flatten().position(|&row| row == file_row).unwrap_or(file_row);
        let lead = schema.lead();
        ensure!(
            row >= lead,
            TooFewRows,
            "the first {lead} rows of a series have too little past to be predicted"
        );
        let inputs = schema.encode_rows(table, row..row + 1)?;
        let mut cells = Vec::new();
        // The indicators of an imported model are sources of their own.
        for source in schema.sources().chunk_by(|a, b| a.label() == b.label()).map(|same| &same[0]) {
            let cell =
                table.column(&source.name)?.select(&[row - schema.horizon() - source.lag.unwrap_or(0)]);
            cells.push((source.label(), cell.labels().get(0).map(str::to_owned)));
        }
        Ok((inputs, cells))
    }
}

/// An input's label, and its cell as text unless that is missing.
type LabeledCell = (String, Option<String>);

/// Whether a model's targets are read too.
#[derive(Clone, Copy, PartialEq)]
pub enum Targets {
    /// They are.
    Wanted,
    /// Only the inputs are.
    Unwanted,
}

/// The names that a header for this model should hold.
pub fn hints(schema: &Schema) -> Vec<String> {
    schema.columns().into_iter().map(str::to_owned).collect()
}

/// Where a model's columns are in a file.
pub(crate) struct Binding {
    /// The model's name for each wanted column.
    names: Vec<String>,
    wanted: Vec<Wanted>,
}

impl Binding {
    pub fn new(schema: &Schema, layout: &Layout, renames: &Renames, targets: Targets) -> Result<Self> {
        let mut binding = Self { names: hints(schema), wanted: Vec::new() };
        for (name, place) in
            binding.names.iter().zip(places(schema, layout, &binding.names, &renames.inputs, "inputs")?)
        {
            let numeric = matches!(schema.encoding_of(name), Some(Encoding::Number { .. }));
            binding.wanted.push(Wanted { place, numeric });
        }
        // The targets of a series are among its inputs.
        if targets == Targets::Wanted && schema.horizon() == 0 {
            let names = schema.target().columns();
            let numeric = schema.target().classes().is_none();
            let places = places(schema, layout, names, &renames.targets, "targets")?;
            binding.names.extend_from_slice(names);
            binding.wanted.extend(places.into_iter().map(|place| Wanted { place, numeric }));
        }
        Ok(binding)
    }

    pub fn table(&self, batch: &Batch, survey: &Survey) -> Result<Table> {
        Table::from_columns(self.names.iter().zip(batch.columns(survey, &self.wanted)?))
    }
}

impl WholeFile {
    /// The columns that a model with this schema reads.
    ///
    /// # Errors
    /// If a column is absent, or a cell is mistyped.
    pub fn for_schema(
        &self,
        schema: &Schema,
        renames: &Renames,
        targets: Targets,
        notes: &mut Vec<Note>,
    ) -> Result<FileTable> {
        let schema = schema.clone().with_indicators_from(&self.layout().names);
        let binding = Binding::new(&schema, self.layout(), renames, targets)?;
        let mut table = binding.table(&self.batch, &self.survey)?;
        let mut order = None;
        if schema.horizon() > 0 {
            let rows = order::of(&self.batch, &self.survey, &[binding.wanted[0].place], notes)?.rows;
            table = table.select(&rows);
            order = Some(rows);
        }
        notes.extend(Gaps::of(&table, &schema).notes(&schema));
        Ok(FileTable { table, schema, order })
    }

    pub(crate) fn has_columns_of(&self, schema: &Schema, renames: &Renames) -> bool {
        Binding::new(schema, self.layout(), renames, Targets::Wanted).is_ok()
    }
}

/// The places of some of a model's `own` columns, or of those `given` for them in the named setting.
fn places(
    schema: &Schema,
    layout: &Layout,
    own: &[String],
    given: &[String],
    setting: &str,
) -> Result<Vec<usize>> {
    let given = layout.places(given)?;
    if given.is_empty() {
        let names = names_for(schema, layout)?;
        let places: Result<Vec<usize>> = own.iter().map(|name| find_name(&names, name)).collect();
        return places.map_err(|cause| {
            cause.in_file(&layout.file).advising(format!("`{setting}` names others to use"))
        });
    }
    if given.len() != own.len() {
        let refusal = error!(Column, "the model has {} column(s) for this: {own:?}", own.len());
        return Err(refusal.advising(format!("`{setting}` names {}", given.len())));
    }
    Ok(given)
}

/// The file's columns under the model's names: its header, or else by position, laid out as the
/// training file was or as just the model's columns, with or without the targets.
fn names_for(schema: &Schema, layout: &Layout) -> Result<Vec<String>> {
    let positional = !schema.file_columns().is_empty()
        && schema.file_columns().iter().zip(1..).all(|(name, place)| *name == place.to_string());
    if layout.has_header && (!positional || hints(schema).iter().all(|name| layout.names.contains(name))) {
        return Ok(layout.names.clone());
    }
    let inputs = hints(schema);
    let targets = schema.target().columns();
    let without_targets =
        schema.file_columns().iter().filter(|name| !targets.contains(name)).cloned().collect();
    let layouts: [Vec<String>; 4] =
        [schema.file_columns().to_vec(), inputs.clone(), without_targets, [&inputs[..], targets].concat()];
    match layouts.into_iter().find(|names| names.len() == layout.names.len()) {
        Some(names) => Ok(names),
        None => {
            let refusal = error!(
                NotFound,
                "there are {} column(s) to match by position, and the model reads {}: {inputs:?}",
                layout.names.len(),
                inputs.len()
            );
            Err(refusal.in_file(&layout.file).advising("give `inputs`"))
        }
    }
}
