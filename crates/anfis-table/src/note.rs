//! What was guessed, changed or left out on the way from a user's cells to a model's numbers.

use std::fmt::{self, Display};

use anfis_core::{InRust, Spelling};

/// A note lists no more columns than this.
const MOST_LISTED: usize = 12;

/// Why a column is not an input unless it is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Objection {
    /// No cell is filled.
    Empty,
    /// At most a tenth of the cells are.
    Sparse,
    /// It holds dates.
    Dates,
    /// It holds text, and the method takes only numbers.
    Text,
    /// Its text is mostly unique, or it has a name like `remarks`.
    FreeText,
    /// It counts the rows.
    RowNumbers,
    /// It tells the rows apart, and says nothing else of them.
    Identifiers,
}

impl Display for Objection {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Empty => "no values",
            Self::Sparse => "hardly any values",
            Self::Dates => "dates",
            Self::Text => "text",
            Self::FreeText => "names or free text",
            Self::RowNumbers => "row numbers",
            Self::Identifiers => "identifiers",
        })
    }
}

/// Something that the user should know of how their table was taken. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Note {
    /// A file was read.
    Read {
        /// Its name.
        file: String,
        /// Its rows of data.
        rows: usize,
        /// Its columns.
        columns: usize,
        /// What was guessed of its form, such as `"semicolons"`.
        guesses: Vec<String>,
    },
    /// These columns are not inputs, each for its reason.
    LeftOut(Vec<(String, Objection)>),
    /// The last column cannot be the target, so this earlier one is.
    EarlierTarget(String),
    /// Other columns stand in for a model's inputs.
    Renamed {
        /// The file's columns.
        columns: Vec<String>,
        /// The model's.
        inputs: Vec<String>,
    },
    /// Spellings of one label were merged.
    MergedLabels {
        /// The column.
        column: String,
        /// One spelling that changed.
        from: String,
        /// What it became.
        to: String,
    },
    /// Text in a column that was already in memory, such as `?`, marks missing cells.
    MissingMarks {
        /// The column.
        column: String,
        /// How many cells.
        cells: usize,
        /// The first of them.
        example: String,
    },
    /// No column of a series tells the time.
    NoClock,
    /// The rows of a series were put in order of this column.
    Sorted(String),
    /// Missing input cells were filled.
    Filled {
        /// How many.
        cells: usize,
        /// Whether with the last value before, as in a series, and not with a typical one.
        carried_forward: bool,
    },
    /// Categories that the model has never seen were taken as missing.
    NewCategories {
        /// How many cells.
        cells: usize,
        /// The column of the first.
        column: String,
        /// Its category.
        example: String,
    },
    /// So many rows were skipped because they have no target.
    RowsWithoutTarget(usize),
    /// So many rows were skipped because they have a missing cell.
    IncompleteRows(usize),
}

impl Note {
    /// The sentence, with settings named as another interface names them.
    pub fn spelled(&self, spelling: &dyn Spelling) -> String {
        let advice = |text: &str| spelling.respell(text).unwrap_or_default();
        match self {
            Self::Read { file, rows, columns, guesses } => {
                format!("Read {file}: {rows} rows, {columns} columns ({}).", guesses.join(", "))
            }
            Self::LeftOut(columns) => {
                let shown = columns.iter().take(MOST_LISTED);
                let mut listed: Vec<String> =
                    shown.map(|(name, reason)| format!("{name:?} ({reason})")).collect();
                if columns.len() > MOST_LISTED {
                    listed.push(format!("and {} more", columns.len() - MOST_LISTED));
                }
                format!("Left out {}{}.", listed.join(", "), advice("; `inputs` chooses otherwise"))
            }
            Self::EarlierTarget(name) => {
                format!("The target is {name:?}, as later columns hold dates, remarks or hardly any values.")
            }
            Self::Renamed { columns, inputs } => format!("Took {columns:?} as the inputs {inputs:?}."),
            Self::MergedLabels { column, from, to } => {
                let advice = advice("; `keep_case` keeps such labels apart");
                format!("In column {column:?}, {from:?} counts as {to:?}{advice}.")
            }
            Self::MissingMarks { column, cells, example } => {
                format!("In column {column:?}, {cells} cell(s) such as {example:?} count as missing.")
            }
            Self::NoClock => "No column tells the time, so the first row is taken as the oldest.".to_owned(),
            Self::Sorted(column) => format!("Put the rows in order of {column:?}, oldest first."),
            Self::Filled { cells, carried_forward: true } => {
                format!("Filled {cells} missing input cell(s) with the last value before.")
            }
            Self::Filled { cells, carried_forward: false } => {
                format!("Filled {cells} missing input cell(s) with the median, or the categories' shares.")
            }
            Self::NewCategories { cells, column, example } => format!(
                "Took {cells} cell(s) as missing for a category that is new, such as {example:?} in column \
                 {column:?}."
            ),
            Self::RowsWithoutTarget(rows) => format!("Skipped {rows} row(s) without a target."),
            Self::IncompleteRows(rows) => format!("Skipped {rows} row(s) with a missing cell."),
        }
    }
}

impl Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.spelled(&InRust))
    }
}
