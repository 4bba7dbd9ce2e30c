//! Finding a model's columns in a file.

use anfis_core::{Locate, Matrix, Result, check, ensure, error};
use anfis_table::{Cells, Encoding, Gaps, Note, Schema, Table, find_name};

use crate::batch::{Batch, Kind, Survey, Wanted};
use crate::layout::Layout;
use crate::rows::Lines;
use crate::{Renames, WholeFile, order};

/// A file's columns under a model's names, with the schema that encodes them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileTable {
    /// The columns, oldest row first if they are a series.
    pub table: Table,
    /// The model's schema, which reads any indicators from their text columns.
    pub schema: Schema,
    /// The file's row for each row of the table, unless they are the same.
    pub order: Option<Vec<usize>>,
    /// The file's rows, empty ones included.
    pub file_rows: usize,
    /// The columns to copy to the output, with a cell for each of the file's rows.
    pub kept: Table,
    /// For rows to learn from that have a date, each one's moment.
    pub moments: Option<Vec<f64>>,
    /// For rows to learn from that belong together, each one's group.
    pub groups: Option<Vec<usize>>,
}

impl FileTable {
    pub(crate) fn new(table: Table, schema: Schema) -> Self {
        Self {
            file_rows: table.rows(),
            table,
            schema,
            order: None,
            kept: Table::new(),
            moments: None,
            groups: None,
        }
    }

    /// For each of the file's rows, its place among the encoded ones, unless those are the same.
    pub fn places(&self) -> Option<Vec<Option<usize>>> {
        let mut places = vec![None; self.order.as_ref().map(|_| self.file_rows)?];
        for (place, &row) in self.order.iter().flatten().skip(self.schema.lead()).enumerate() {
            places[row] = Some(place);
        }
        Some(places)
    }
    /// The inputs that predict one row of the file, counted from 0, and the cells that they come from,
    /// each with its label.
    ///
    /// # Errors
    /// If there is no such row, or it is among the oldest of a series.
    pub fn inputs_of(&self, file_row: usize) -> Result<(Matrix, Vec<LabeledCell>)> {
        let Self { table, schema, order, .. } = self;
        check::indices("row", &[file_row], self.file_rows)?;
        let row =
            order.as_ref().map_or(Some(file_row), |order| order.iter().position(|&row| row == file_row));
        let row = row.ok_or_else(|| error!(Cell, "the row is empty").in_row(file_row))?;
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
    /// The places of the columns to copy to the output.
    kept: Vec<usize>,
}

impl Binding {
    pub fn new(schema: &Schema, layout: &Layout, renames: &Renames, targets: Targets) -> Result<Self> {
        let mut binding =
            Self { names: hints(schema), wanted: Vec::new(), kept: layout.places(&renames.keep)? };
        for (name, place) in
            binding.names.iter().zip(places(schema, layout, &binding.names, &renames.inputs, "inputs")?)
        {
            binding.wanted.push(match schema.encoding_of(name) {
                Some(Encoding::Number { .. }) => Wanted { place, kind: Kind::Numbers(schema.range_of(name)) },
                _ => Wanted::written(place),
            });
        }
        // The targets of a series are among its inputs.
        if targets == Targets::Wanted && schema.horizon() == 0 {
            let names = schema.target().columns();
            let wanted = if schema.target().classes().is_none() { Wanted::numbers } else { Wanted::written };
            let places = places(schema, layout, names, &renames.targets, "targets")?;
            binding.names.extend_from_slice(names);
            binding.wanted.extend(places.into_iter().map(wanted));
        }
        Ok(binding)
    }

    /// The model's columns, with a row for each row of data.
    pub fn table(&self, schema: &Schema, batch: &Batch, survey: &Survey) -> Result<(FileTable, Lines)> {
        let wanted: Vec<Wanted> =
            self.wanted.iter().copied().chain(self.kept.iter().copied().map(Wanted::written)).collect();
        let (mut columns, lines) = batch.columns_and_lines(survey, &wanted)?;
        let kept = self
            .kept
            .iter()
            .map(|&place| &batch.layout.names[place])
            .zip(columns.split_off(self.wanted.len()));
        for (name, cells) in self.names.iter().zip(&mut columns) {
            if let Cells::Text(labels) = cells {
                *labels = batch.layout.reading.typing.labels_among(&schema.labels_of(name), labels);
            }
        }
        let table = Table::from_columns(self.names.iter().zip(columns))?;
        Ok((FileTable { kept: Table::from_columns(kept)?, ..FileTable::new(table, schema.clone()) }, lines))
    }
}

impl FileTable {
    /// Gives empty rows their place. A model that can fill every gap predicts them too.
    pub(crate) fn with_empty_rows(mut self, lines: &Lines) -> Self {
        if lines.empty_rows.is_empty() {
            return self;
        }
        let places = lines.places();
        let rows: Vec<usize> = places.iter().map(|place| place.unwrap_or(usize::MAX)).collect();
        self.file_rows = places.len();
        self.kept = self.kept.select(&rows);
        if self.schema.horizon() == 0 && self.schema.fills_every_gap() {
            self.table = self.table.select(&rows);
        } else {
            let filled: Vec<usize> = (0..places.len()).filter(|&row| places[row].is_some()).collect();
            self.order = Some(
                self.order
                    .map_or_else(|| filled.clone(), |order| order.iter().map(|&row| filled[row]).collect()),
            );
        }
        self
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
        let (mut read, lines) = binding.table(&schema, &self.batch, &self.survey)?;
        if schema.horizon() > 0 {
            let rows = order::of(&self.batch, &self.survey, &[binding.wanted[0].place], notes)?.rows;
            read.table = read.table.select(&rows);
            read.order = Some(rows);
        }
        if targets == Targets::Unwanted {
            read = read.with_empty_rows(&lines);
        }
        notes.extend(Gaps::of(&read.table, &schema).notes(&schema));
        Ok(read)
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
        let refusal =
            error!(Column, "the model has {} {setting}, {own:?}, and not {}", own.len(), given.len());
        return Err(refusal.advising(format!("give `{setting}` one column for each")));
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
