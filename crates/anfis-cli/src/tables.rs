//! The arguments that say how a table is read, and which of its columns are used.

use std::path::{Path, PathBuf};

use anfis::typing::{DateOrder, Decimal};
use anfis::{Columns, DataFile, Dataset, Lags, Model, Reading, Renames, Separator, Task};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::terminal;

const DECIMALS: &[(&str, &str, Decimal)] = &[
    ("point", "1,234.5", Decimal::Point),
    ("comma", "1.234,5", Decimal::Comma),
    ("both", "Either mark is a decimal mark: 27,3 and 25.461", Decimal::Both),
];
const DATE_ORDERS: &[(&str, &str, DateOrder)] = &[
    ("ymd", "2024-03-15", DateOrder::Ymd),
    ("dmy", "15/03/2024", DateOrder::Dmy),
    ("mdy", "03/15/2024", DateOrder::Mdy),
];
const TASKS: &[(&str, &str, Task)] =
    &[("regression", "Numbers", Task::Regression), ("classification", "A class", Task::Classification)];

/// Parses one of some names, each with its help and its value.
fn one_of<T: Copy + Send + Sync>(choices: &'static [(&str, &str, T)]) -> impl TypedValueParser<Value = T> {
    let names =
        PossibleValuesParser::new(choices.iter().map(|&(name, help, _)| PossibleValue::new(name).help(help)));
    names.try_map(|given| {
        let choice = choices.iter().find(|(name, ..)| name.eq_ignore_ascii_case(&given));
        choice.map(|&(.., value)| value).ok_or("this is none of the possible values")
    })
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading (each is guessed if not given)")]
pub struct ReadArgs {
    /// What separates cells: one character, tab or whitespace
    #[arg(long, value_name = "MARK", visible_alias = "delimiter")]
    #[arg(value_parser = separator)]
    separator: Option<Separator>,
    /// The decimal mark
    #[arg(long, value_name = "MARK", ignore_case = true, value_parser = one_of(DECIMALS))]
    decimal: Option<Decimal>,
    /// The text encoding, such as utf-8 or windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The sheet of a workbook, by name or number, or the variables of a MAT file
    #[arg(long, value_name = "SHEET")]
    sheet: Option<String>,
    /// Lines to leave out at the top
    #[arg(long, value_name = "N")]
    skip: Option<usize>,
    /// Rows that the header takes; the first holds the names
    #[arg(long, value_name = "N", conflicts_with = "no_header")]
    header_rows: Option<usize>,
    /// There is no header: columns are named 1, 2, 3 and so on
    #[arg(long)]
    no_header: bool,
    /// What marks a missing cell, in place of ?, NA and the like; an empty cell always is one
    #[arg(long, value_name = "A,B", value_delimiter = ',', allow_hyphen_values = true)]
    missing: Vec<String>,
    /// Labels that differ only in letter case are different labels
    #[arg(long)]
    keep_case: bool,
    /// The order within a date
    #[arg(long, value_name = "ORDER", ignore_case = true, value_parser = one_of(DATE_ORDERS))]
    dates: Option<DateOrder>,
}

impl ReadArgs {
    /// Reads a file, or standard input for `-`, and prints the notes whether or not that succeeds.
    pub fn read<T>(&self, path: &Path, read: impl FnOnce(&mut DataFile) -> T) -> T {
        let file = if path == Path::new("-") {
            DataFile::from_stream("standard input", std::io::stdin())
        } else {
            DataFile::new(path)
        };
        let mut file = file.reading(self.reading());
        let outcome = read(&mut file);
        terminal::notes(file.notes());
        outcome
    }

    /// Reads rows to learn from, under the columns of any model that is to be trained further.
    pub fn rows_to_fit(
        &self,
        path: &Path,
        columns: &ColumnArgs,
        start: Option<&Model>,
    ) -> anfis::Result<Dataset<'static>> {
        self.read(path, |file| match start {
            Some(start) => file.dataset_to_continue(start, &columns.columns()),
            None => file.dataset(&columns.columns()),
        })
    }

    fn reading(&self) -> Reading {
        let mut reading = Reading::default();
        reading.separator = self.separator;
        reading.encoding = self.encoding.clone();
        reading.sheet = self.sheet.clone();
        reading.skip = self.skip;
        reading.header_rows = if self.no_header { Some(0) } else { self.header_rows };
        reading.dates = self.dates;
        reading.typing.decimal = self.decimal;
        reading.typing.missing = self.missing.clone();
        reading.typing.keep_case = self.keep_case;
        reading
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Columns (by name, or by position from 1)")]
pub struct InputArgs {
    /// The input columns [default: all but row numbers, identifiers, dates and free text]
    #[arg(long, value_name = "A,B")]
    pub inputs: Vec<String>,
    /// Columns to leave out
    #[arg(long, value_name = "A,B")]
    pub exclude: Vec<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Columns (by name, or by position from 1)")]
pub struct ColumnArgs {
    /// The column to predict; repeat it for several [default: the last]
    #[arg(long, value_name = "COL")]
    target: Vec<String>,
    #[command(flatten)]
    inputs: InputArgs,
    /// Columns whose numbers are codes for categories
    #[arg(long, value_name = "A,B")]
    categorical: Vec<String>,
    /// A column that says which rows belong together, so that the score is that of new groups
    #[arg(long, value_name = "COL")]
    group: Option<String>,
    /// What to predict [default: classes if the target holds text or a few whole numbers]
    #[arg(long, ignore_case = true, value_parser = one_of(TASKS))]
    task: Option<Task>,
    /// Treat the rows as a series, and predict from the target this many rows back; 0 is the present
    #[arg(long, value_name = "0,6,12", value_delimiter = ',')]
    lags: Vec<usize>,
    /// How many rows ahead a series is predicted [default: 1]
    #[arg(long, value_name = "N", requires = "lags")]
    horizon: Option<usize>,
}

impl ColumnArgs {
    pub fn columns(&self) -> Columns {
        let mut columns = Columns::default();
        columns.targets = self.target.clone();
        columns.inputs = self.inputs.inputs.clone();
        columns.exclude = self.inputs.exclude.clone();
        columns.categorical = self.categorical.clone();
        columns.group = self.group.clone();
        columns.task = self.task;
        if !self.lags.is_empty() {
            columns.lags = Some(Lags { lags: self.lags.clone(), horizon: self.horizon.unwrap_or(1) });
        }
        columns
    }
}

/// The arguments of every command that applies a model to a table.
#[derive(clap::Args)]
pub struct Applied {
    /// A model file, rule text or a .fis file; for predict, also saved clusters
    pub model: PathBuf,
    /// A table: CSV, text, a workbook, MAT or ARFF; - for standard input
    data: PathBuf,
    /// The columns to give the model in place of its own, in its order
    #[arg(long, value_name = "A,B")]
    inputs: Vec<String>,
    /// The column that holds the target, if it has another name than in the model
    #[arg(long, value_name = "COL")]
    target: Vec<String>,
    #[command(flatten)]
    read: ReadArgs,
}

impl Applied {
    pub fn files(&self) -> [&Path; 2] {
        [&self.model, &self.data]
    }

    /// As [`ReadArgs::read`], with the columns that stand in for the model's.
    pub fn read<T>(&self, read: impl FnOnce(&mut DataFile, &Renames) -> T) -> T {
        let mut renames = Renames::default();
        renames.inputs = self.inputs.clone();
        renames.targets = self.target.clone();
        self.read.read(&self.data, |file| read(file, &renames))
    }
}

fn separator(text: &str) -> Result<Separator, &'static str> {
    text.parse().or(Err("give one character, or tab, or whitespace"))
}
