//! What a user may say of a file, in place of the guesses.

use anfis_table::Lags;
use anfis_typing::Typing;
use anfis_typing::dates::DateOrder;

use crate::Separator;

/// How a file is read. The default guesses everything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reading {
    /// What separates cells.
    pub separator: Option<Separator>,
    /// The text encoding, such as `utf-8` or `windows-1252`.
    pub encoding: Option<String>,
    /// The sheet of a workbook, by name or by number from 1.
    pub sheet: Option<String>,
    /// Lines to leave out at the top.
    pub skip: Option<usize>,
    /// Rows that the header takes; the first holds the names. With 0, columns are named 1, 2, 3 and so on.
    pub header_rows: Option<usize>,
    /// The order within a date, for a series.
    pub dates: Option<DateOrder>,
    /// The decimal mark, the marks of missing cells, and the letter case of labels.
    pub typing: Typing,
}

/// What is predicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Numbers.
    Regression,
    /// A class.
    Classification,
}

/// Which columns to learn from. The default predicts the last from the others.
///
/// A column is given by name, or by position from 1. One entry may list several, with commas between.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Columns {
    /// The columns to predict.
    pub targets: Vec<String>,
    /// The inputs. Default: all but row numbers, identifiers, dates and free text.
    pub inputs: Vec<String>,
    /// Columns to leave out.
    pub exclude: Vec<String>,
    /// Columns whose numbers are codes for categories.
    pub categorical: Vec<String>,
    /// A column, and no input, that says which rows belong together. A fit is scored on other groups than it
    /// has learned from.
    pub group: Option<String>,
    /// Default: classes if the target holds text or a few whole numbers.
    pub task: Option<Task>,
    /// Set if the rows are a series.
    pub lags: Option<Lags>,
}

impl Columns {
    /// Predicts this column from the others.
    pub fn target(name: impl Into<String>) -> Self {
        Self { targets: vec![name.into()], ..Self::default() }
    }

    /// The same with the task given, and not guessed from the target's cells.
    pub fn task(self, task: Task) -> Self {
        Self { task: Some(task), ..self }
    }

    /// The same for a series, which is predicted `horizon` rows ahead from the target at these lags.
    pub fn lags(self, lags: impl Into<Vec<usize>>, horizon: usize) -> Self {
        Self { lags: Some(Lags { lags: lags.into(), horizon }), ..self }
    }

    /// The names that a header should hold.
    pub fn names(&self) -> Vec<String> {
        let lists = self.targets.iter().chain(&self.inputs).flat_map(|list| list.split(','));
        lists.filter(|name| name.parse::<usize>().is_err()).map(str::to_owned).collect()
    }
}

/// Columns of a file that stand in for a model's own, given as in [`Columns`]. By default, the model's
/// are found by name, or in a file without a header by position.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Renames {
    /// The columns for the model's inputs, in its order.
    pub inputs: Vec<String>,
    /// The columns for its targets.
    pub targets: Vec<String>,
    /// Columns to copy to the predictions as they are written, such as keys.
    pub keep: Vec<String>,
}
