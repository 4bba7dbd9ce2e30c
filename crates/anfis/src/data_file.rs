//! A file of a table as rows to learn from, to predict or to cluster.

use std::fmt;
use std::io::Read;
use std::path::Path;

use anfis_core::{Error, Locate, Matrix, Observer, Result, error};
use anfis_read::{
    Columns, FileTable, Origin, Part, Points, Reader, Reading, Renames, Targets, WholeFile, hints,
};
use anfis_table::{Note, Schema, Table};

use crate::model::{Cautions, with_any_classes};
use crate::{ClusterModel, Dataset, Model};

/// A table as people save it. Each method reads it anew, and adds to the [`notes`](Self::notes).
///
/// ```
/// use anfis::{Columns, DataFile, Note, Regressor};
///
/// let text = "Trial 7\n\nid;load;wear\n1;1,5;3\n2;2,5;5\n3;4,0;8\n4;5,5;11\n5;6,0;12\n";
/// let mut file = DataFile::from_stream("trial.csv", text.as_bytes());
/// let data = file.dataset(&Columns::target("wear"))?;
/// assert_eq!(data.schema().columns(), ["load"]);
/// assert!(matches!(file.notes(), [Note::Read { rows: 5, .. }, Note::LeftOut(_)]));
/// let model = Regressor::new().fit_dataset(&data)?;
/// assert!((model.predict(&[3.0])?[0][0] - 6.0).abs() < 1e-6);
/// # Ok::<(), anfis::Error>(())
/// ```
pub struct DataFile {
    name: String,
    /// A stream is gone once it has been read.
    origin: Option<Origin>,
    reading: Reading,
    notes: Vec<Note>,
}

/// A model's outputs for the rows of a file, or of a part of it.
#[derive(Clone, Debug)]
pub struct Predictions {
    outputs: Matrix,
    inputs: Matrix,
    /// Each file row's place among the outputs, unless they are the same.
    places: Option<Vec<Option<usize>>>,
    kept: Table,
}

impl Predictions {
    fn of(model: &Model, Part { inputs, places, kept, .. }: Part) -> Result<(Self, Cautions)> {
        let cautions = Cautions::of(model, &inputs)?;
        Ok((Self { outputs: model.predict(&inputs)?, inputs, places, kept }, cautions))
    }

    /// The encoded inputs of the same rows as the [`outputs`](Self::outputs).
    pub fn inputs(&self) -> &Matrix {
        &self.inputs
    }

    /// The columns that [`Renames::keep`] names, as they are written, with a cell for each of the file's
    /// rows.
    pub fn kept(&self) -> &Table {
        &self.kept
    }
    /// The outputs of the rows that have any. In a series, the oldest comes first.
    pub fn outputs(&self) -> &Matrix {
        &self.outputs
    }

    /// For each row in the file's order, its place among the outputs. The oldest rows of a series have
    /// too little past to be predicted.
    pub fn places(&self) -> impl ExactSizeIterator<Item = Option<usize>> + '_ {
        let rows = self.places.as_ref().map_or(self.outputs.rows(), Vec::len);
        (0..rows).map(|row| self.places.as_ref().map_or(Some(row), |places| places[row]))
    }
}

impl DataFile {
    /// The file at a path. Nothing is read yet.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self::of(Origin::Path(path.as_ref().to_owned()))
    }

    /// A stream of bytes, which can be read once. Messages call it `name`.
    pub fn from_stream(name: impl Into<String>, stream: impl Read + Send + 'static) -> Self {
        Self::of(Origin::Stream(name.into(), Box::new(stream)))
    }

    fn of(origin: Origin) -> Self {
        Self { name: origin.name(), origin: Some(origin), reading: Reading::default(), notes: Vec::new() }
    }

    /// Overrides what is otherwise guessed.
    pub fn reading(self, reading: Reading) -> Self {
        Self { reading, ..self }
    }

    /// What was guessed, changed or left out so far, by a read that failed too.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Rows to fit to.
    ///
    /// # Errors
    /// If the file cannot be read or is ambiguous, a column is absent or cannot do its job, or a cell is
    /// mistyped. The same goes for the other methods.
    pub fn dataset(&mut self, columns: &Columns) -> Result<Dataset<'static>> {
        let read = self.whole(&columns.names())?.to_learn_from(columns, &mut self.notes)?;
        self.noted(arranged(read))
    }

    /// Rows that check a fit to `training`, encoded as its rows are.
    ///
    /// # Errors
    /// Also if a class does not occur in the training rows.
    pub fn validation_for(&mut self, training: &Dataset) -> Result<Dataset<'static>> {
        let FileTable { table, schema, .. } =
            self.bound(training.schema(), &Renames::default(), Targets::Wanted)?;
        self.noted(Dataset::with_schema(&table, schema))
    }

    /// Rows to train a model further: under its own columns where the file has those, and otherwise
    /// chosen as [`dataset`](Self::dataset) does.
    ///
    /// # Errors
    /// As [`dataset`](Self::dataset).
    pub fn dataset_to_continue(&mut self, model: &Model, columns: &Columns) -> Result<Dataset<'static>> {
        self.reading.typing.recall(model.schema());
        let file = self.whole(&[hints(model.schema()), columns.names()].concat())?;
        let read = file.to_continue(model.schema(), columns, &mut self.notes)?;
        self.noted(arranged(read))
    }

    /// Rows to evaluate a model on or report on, encoded as it encodes them. Classes that it has never
    /// seen follow its own.
    ///
    /// # Errors
    /// As [`dataset`](Self::dataset).
    pub fn dataset_for(&mut self, model: &Model, renames: &Renames) -> Result<Dataset<'static>> {
        let FileTable { table, schema, .. } = self.bound(model.schema(), renames, Targets::Wanted)?;
        self.noted(with_any_classes(&table, schema))
    }

    /// The columns that a model reads, under its names: what a forecast or an explanation takes.
    ///
    /// # Errors
    /// As [`dataset`](Self::dataset).
    pub fn table_for(&mut self, model: &Model, renames: &Renames) -> Result<FileTable> {
        self.bound(model.schema(), renames, Targets::Unwanted)
    }

    /// Rows to cluster: the columns in `inputs`, or else all that hold numbers, without those in `exclude`.
    /// The columns in `keep` are only copied.
    ///
    /// # Errors
    /// As [`dataset`](Self::dataset).
    pub fn points(&mut self, inputs: &[String], exclude: &[String], keep: &[String]) -> Result<Points> {
        self.whole(&[])?.points(inputs, exclude, keep, &mut self.notes)
    }

    /// Rows to assign to saved clusters.
    ///
    /// # Errors
    /// As [`dataset`](Self::dataset).
    pub fn points_for(&mut self, model: &ClusterModel, renames: &Renames) -> Result<Points> {
        self.bound(&model.schema()?, renames, Targets::Unwanted)?.points(&mut self.notes)
    }

    /// Predicts every row.
    ///
    /// # Errors
    /// As [`dataset`](Self::dataset).
    pub fn predict(&mut self, model: &Model, renames: &Renames) -> Result<Predictions> {
        let part = self.table_for(model, renames)?.encoded().map_err(|cause| cause.in_file(&self.name))?;
        let (predictions, cautions) = Predictions::of(model, part)?;
        self.notes.extend(cautions.notes(model));
        Ok(predictions)
    }

    /// Predicts a file of any length in a few dozen megabytes. `render` runs on its parts side by side,
    /// and `finish` gets the results in order. A series is read whole, as one part.
    ///
    /// # Errors
    /// Also if the observer cancels, or either function fails. Earlier parts may be finished by then.
    pub fn predict_in_parts<T: Send, E: From<Error> + Send>(
        &mut self,
        model: &Model,
        renames: &Renames,
        render: impl Fn(Predictions) -> Result<T, E> + Sync,
        mut finish: impl FnMut(T) -> Result<(), E> + Send,
        observer: &dyn Observer,
    ) -> Result<(), E> {
        if model.schema().horizon() > 0 {
            return finish(render(self.predict(model, renames)?)?);
        }
        let work = |part: Part| {
            let (predictions, cautions) = Predictions::of(model, part)?;
            Ok((render(predictions)?, cautions))
        };
        let mut all = Cautions::default();
        let finish = |(rendered, cautions)| {
            all.merge(cautions);
            finish(rendered)
        };
        self.reading.typing.recall(model.schema());
        let reader = self.open(&hints_for(model.schema(), renames))?.keeping_doubtful_rows();
        reader.stream(model.schema(), renames, work, finish, observer, &mut self.notes)?;
        self.notes.extend(all.notes(model));
        Ok(())
    }

    fn open(&mut self, hints: &[String]) -> Result<Reader> {
        let origin = match &self.origin {
            Some(Origin::Path(path)) => Some(Origin::Path(path.clone())),
            _ => self.origin.take(),
        };
        let origin = origin
            .ok_or_else(|| error!(Incompatible, "a stream can be read only once").in_file(&self.name))?;
        Reader::open(origin, &self.reading, hints)
    }

    fn whole(&mut self, hints: &[String]) -> Result<WholeFile> {
        self.open(hints)?.whole(&mut self.notes)
    }

    fn bound(&mut self, schema: &Schema, renames: &Renames, targets: Targets) -> Result<FileTable> {
        self.reading.typing.recall(schema);
        let mut reader = self.open(&hints_for(schema, renames))?;
        if targets == Targets::Unwanted && schema.horizon() == 0 {
            reader = reader.keeping_doubtful_rows();
        }
        reader.whole(&mut self.notes)?.for_schema(schema, renames, targets, &mut self.notes)
    }

    fn noted(&mut self, data: Result<Dataset<'static>>) -> Result<Dataset<'static>> {
        let mut data = data.map_err(|cause| cause.in_file(&self.name))?;
        if data.rows_without_target() > 0 {
            self.notes.push(Note::RowsWithoutTarget(data.rows_without_target()));
        }
        data.file = Some(self.name.clone());
        Ok(data)
    }
}

fn arranged(FileTable { table, schema, moments, groups, .. }: FileTable) -> Result<Dataset<'static>> {
    let data = Dataset::with_schema(&table, schema)?;
    match (groups, moments) {
        (Some(groups), _) => data.grouped(&groups),
        (None, Some(moments)) => data.dated(&moments),
        (None, None) => Ok(data),
    }
}

fn hints_for(schema: &Schema, renames: &Renames) -> Vec<String> {
    if renames.inputs.is_empty() { hints(schema) } else { Vec::new() }
}

impl fmt::Debug for DataFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("DataFile")
            .field("name", &self.name)
            .field("notes", &self.notes)
            .finish_non_exhaustive()
    }
}
