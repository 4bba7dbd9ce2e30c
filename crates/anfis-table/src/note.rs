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
    /// Fewer than five are, and at most a tenth.
    Sparse,
    /// It holds dates.
    Dates,
    /// It holds text, and the method takes only numbers.
    Text,
    /// Its text is mostly unique.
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
    /// Categories that the model has never seen were taken as typical ones.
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
    /// So many rows to cluster have a missing cell, and are measured by their others.
    IncompleteRows(usize),
    /// So many rows to cluster have no number at all.
    RowsWithoutNumbers(usize),
    /// These rows, counted from 1, lie so far from the rest that they did not move the clusters.
    FarRows(Vec<usize>),
    /// A column that seems to hold classes is among those to cluster by.
    ClusteredOnLabels(String),
    /// The words of given rules cannot reach many of a target's values.
    TargetsOutOfReach {
        /// The target.
        column: String,
        /// The range that its words must stay in.
        range: (f64, f64),
    },
    /// Some rows lie far outside the training data, where a model can only extend its lines.
    Outside {
        /// The input.
        column: String,
        /// How many rows.
        rows: usize,
        /// The farthest value.
        farthest: f64,
        /// The input's range in training.
        range: (f64, f64),
    },
    /// No rule fires on some rows.
    NoRuleFires {
        /// How many.
        rows: usize,
        /// Whether they get the middle of the output's range or zero, and not the nearest rule's answer.
        unanswered: bool,
    },
    /// Values far beyond all others, which no other row bears out, had little say in the fit.
    WildValues {
        /// How many rows have one.
        rows: usize,
        /// The column of the first.
        column: String,
        /// Its value.
        example: f64,
    },
    /// Later rows are mostly predicted too high or too low.
    Drift {
        /// The target.
        column: String,
        /// The mean of its later values less their predictions.
        shift: f64,
    },
    /// Rows belong together, so the score is that of groups that the model has not seen.
    Groups {
        /// The columns that are the same within a group.
        columns: Vec<String>,
        /// How many groups.
        groups: usize,
    },
    /// Cross-validation chose the inputs.
    Selected {
        /// Those that stay.
        columns: Vec<String>,
        /// How many there were.
        among: usize,
    },
    /// A fit started from given rules, which may have seen the rows that score it.
    GivenRules,
    /// Always naming one class would be as accurate as the model.
    CommonestClass {
        /// The class.
        label: String,
        /// Its share of the rows.
        share: f64,
    },
    /// A class was given a weight, and does not occur.
    AbsentClass(String),
    /// A model is measured on the very rows that it was fitted to.
    TrainingRows,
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
                let is_choice =
                    columns.iter().any(|(_, reason)| ![Objection::Dates, Objection::Empty].contains(reason));
                let advice = if is_choice { advice("; `inputs` chooses otherwise") } else { String::new() };
                format!("Left out {}{advice}.", listed.join(", "))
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
                format!("Filled {cells} missing input cell(s) with their column's typical value.")
            }
            Self::NewCategories { cells, column, example } => format!(
                "Took {cells} cell(s) as typical for a category that is new, such as {example:?} in column \
                 {column:?}."
            ),
            Self::Outside { column, rows, farthest, range: (low, high) } => format!(
                "In {rows} row(s), {column:?} lies far outside the training range of {low} to {high}, as far \
                 as {farthest}. Their predictions are extrapolations, for which no score or \
                 interval holds."
            ),
            Self::NoRuleFires { rows, unanswered: true } => {
                format!("No rule fires on {rows} row(s), so their output is only the system's default.")
            }
            Self::NoRuleFires { rows, unanswered: false } => {
                format!("No rule fires on {rows} row(s), so the nearest answers.")
            }
            Self::WildValues { rows, column, example } => format!(
                "{rows} row(s) had little say in the fit, for a value far beyond all others, such as \
                 {example} in column {column:?}. They count in full in the score."
            ),
            Self::Drift { column, shift } => format!(
                "{column:?} drifts in a way that no input explains: later rows lie {shift:+} from their \
                 predictions on average. The intervals allow for that to go on for half the table's span \
                 again. An input that counts the time can follow it."
            ),
            Self::Groups { columns, groups } => format!(
                "The rows come in {groups} groups with the same {}, so the score is that of new groups{}.",
                columns
                    .iter()
                    .take(MOST_LISTED)
                    .map(|name| format!("{name:?}"))
                    .collect::<Vec<_>>()
                    .join(", "),
                advice("; `group` names others")
            ),
            Self::Selected { columns, among } => {
                let names: Vec<String> = columns.iter().map(|name| format!("{name:?}")).collect();
                format!("Selected {} of {among} inputs: {}.", names.len(), names.join(", "))
            }
            Self::GivenRules => {
                "If the given rules were learned from these rows, the score is too good.".to_owned()
            }
            Self::CommonestClass { label, share } => format!(
                "Always answering {label:?} would be as accurate, at {:.1}%{}.",
                100.0 * share,
                advice("; to find more of the other rows, give `threshold` or `class_weight`")
            ),
            Self::AbsentClass(label) => format!("The class {label:?} has a weight, but no rows."),
            Self::TrainingRows => {
                "These are the rows that the model was fitted to, which flatter it.".to_owned()
            }
            Self::RowsWithoutTarget(rows) => format!("Skipped {rows} row(s) without a target."),
            Self::IncompleteRows(rows) => {
                format!("{rows} row(s) have a missing cell, and are measured by their other cells.")
            }
            Self::RowsWithoutNumbers(rows) => format!("{rows} row(s) have no number, and so no cluster."),
            Self::FarRows(rows) => {
                let first: Vec<String> = rows.iter().take(MOST_LISTED).map(usize::to_string).collect();
                let rest = if rows.len() > MOST_LISTED { " and more" } else { "" };
                format!(
                    "{} row(s) lie far from all others, and did not move the clusters: data row {}{rest}.",
                    rows.len(),
                    first.join(", ")
                )
            }
            Self::ClusteredOnLabels(column) => format!(
                "{column:?} seems to hold classes, and is clustered on{}.",
                advice("; to leave it out, give it to `exclude`")
            ),
            Self::TargetsOutOfReach { column, range: (low, high) } => format!(
                "Many values of {column:?} lie outside {low} to {high}, the range that its words \
                 must stay in{}.",
                advice("; widen the range in the given system, or give `free`")
            ),
        }
    }
}

impl Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.spelled(&InRust))
    }
}
