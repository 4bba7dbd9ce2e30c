//! The one error type of the workspace.

use std::fmt::{self, Display};
use std::path::PathBuf;

use crate::fault::{Details, Fault, InRust, Spelling};

/// The result of any fallible anfis call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused or stopped. Messages count rows and columns from 1.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A setting is outside its range.
    Setting {
        /// The setting's name.
        name: &'static str,
        /// What it may be.
        allowed: String,
        /// What arrived.
        found: String,
    },
    /// A setting was given that the chosen method would ignore.
    Inapplicable {
        /// The setting's name.
        name: &'static str,
        /// The method, in words.
        method: String,
    },
    /// A cell of an array is NaN, infinite or too large to square.
    Value {
        /// The row, from 0.
        row: usize,
        /// The column, from 0.
        column: usize,
        /// What the cell holds.
        value: f64,
    },
    /// There is nothing to fit.
    NoRows,
    /// Two sizes that must agree do not.
    Count {
        /// What was counted, in the plural.
        what: &'static str,
        /// The count that fits.
        expected: usize,
        /// The count that arrived.
        found: usize,
    },
    /// An index points past the end.
    Index {
        /// What it points at, such as `"row"`.
        what: &'static str,
        /// The index, from 0.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// More clusters were asked for than the data has different rows.
    TooManyClusters {
        /// The count asked for.
        clusters: usize,
        /// The count of different rows.
        distinct: usize,
    },
    /// The job needs more rows than there are.
    TooFewRows(Fault),
    /// The values do not form a table of rows and columns.
    Dimensions(Fault),
    /// The rows' weights are negative, not finite or all zero.
    Weights(Fault),
    /// A column or sheet that was asked for is not there.
    NotFound(Fault),
    /// A column cannot do the job it was given: it is empty, of the wrong type, or chosen twice.
    Column(Fault),
    /// A cell of a table is no usable number, date or class.
    Cell(Fault),
    /// A file can be read in more than one way, and a setting must say which.
    Ambiguous(Fault),
    /// A file is empty, damaged, or not of the format that was expected.
    Malformed(Fault),
    /// The parts of a shape, a rule base or a model are out of range or contradict each other.
    Inconsistent(Fault),
    /// The call does not suit this kind of model or data, as intervals do not suit classes.
    Incompatible(Fault),
    /// The arithmetic left the range of a double.
    Overflow(Fault),
    /// The job is past a stated size limit.
    TooLarge(Fault),
    /// A file holds, or would have to hold, something that has no exact counterpart.
    Unsupported(Fault),
    /// A file could not be read or written.
    Io {
        /// The file.
        path: PathBuf,
        /// What the system reported, which is also this error's source.
        cause: std::io::Error,
    },
    /// The observer asked to stop.
    Cancelled,
}

/// The pattern of every variant that holds a [`Fault`].
macro_rules! any_fault {
    ($fault:ident) => {
        Error::TooFewRows($fault)
            | Error::Dimensions($fault)
            | Error::Weights($fault)
            | Error::NotFound($fault)
            | Error::Column($fault)
            | Error::Cell($fault)
            | Error::Ambiguous($fault)
            | Error::Malformed($fault)
            | Error::Inconsistent($fault)
            | Error::Incompatible($fault)
            | Error::Overflow($fault)
            | Error::TooLarge($fault)
            | Error::Unsupported($fault)
    };
}

impl Error {
    /// The place and the advice, for the variants that hold them.
    pub fn fault(&self) -> Option<&Fault> {
        match self {
            any_fault!(fault) => Some(fault),
            _ => None,
        }
    }

    /// The message, with settings named as another interface names them.
    pub fn spelled(&self, spelling: &dyn Spelling) -> String {
        let setting = |name: &str| spelling.spell(name).unwrap_or_else(|| format!("`{name}`"));
        match self {
            Self::Setting { name, allowed, found } => {
                let allowed = spelling.respell(allowed).unwrap_or_else(|| allowed.clone());
                format!("{} must be {allowed}, but is {found}", setting(name))
            }
            Self::Inapplicable { name, method } => {
                format!("{} does not apply to {method}; leave it out", setting(name))
            }
            Self::Value { row, column, value } => format!(
                "row {}, column {} is {value:?}; values must be finite and within ±1e100",
                row.saturating_add(1),
                column.saturating_add(1)
            ),
            Self::NoRows => "the data has no rows".to_owned(),
            Self::Count { what, expected, found } => format!("expected {expected} {what}, but got {found}"),
            Self::Index { what, index, count } => {
                format!("there is no {what} {}, only {count}", index.saturating_add(1))
            }
            Self::TooManyClusters { clusters, distinct } => {
                format!("cannot find {clusters} clusters in data with {distinct} distinct row(s)")
            }
            any_fault!(fault) => fault.spelled(spelling),
            Self::Io { path, cause } => format!("{}: {cause}", path.display()),
            Self::Cancelled => "cancelled".to_owned(),
        }
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.spelled(&InRust))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Io { cause, .. } => Some(cause),
            _ => None,
        }
    }
}

/// Adds to an error's [`Fault`] on its way up. An error without one stays as it is.
pub trait Locate {
    /// Names the file.
    fn in_file(self, file: impl Display) -> Self;
    /// Names the line, from 1.
    fn on_line(self, line: usize) -> Self;
    /// Names the row, from 0.
    fn in_row(self, row: usize) -> Self;
    /// Names the column.
    fn in_column(self, column: &str) -> Self;
    /// Says what to do, with settings between backticks. It must hold none of the user's text.
    fn advising(self, advice: impl Into<String>) -> Self;
}

fn amended(mut error: Error, amend: impl FnOnce(&mut Details)) -> Error {
    if let any_fault!(fault) = &mut error {
        amend(&mut fault.0);
    }
    error
}

impl Locate for Error {
    fn in_file(self, file: impl Display) -> Self {
        amended(self, |details| details.file = Some(file.to_string()))
    }

    fn on_line(self, line: usize) -> Self {
        amended(self, |details| details.line = Some(line))
    }

    fn in_row(self, row: usize) -> Self {
        amended(self, |details| details.row = Some(row))
    }

    fn in_column(self, column: &str) -> Self {
        amended(self, |details| details.column = Some(column.to_owned()))
    }

    fn advising(self, advice: impl Into<String>) -> Self {
        amended(self, |details| details.advice = Some(advice.into()))
    }
}

/// The [`Error`] variant of this name, with a formatted problem.
#[macro_export]
macro_rules! error {
    ($variant:ident, $($problem:tt)+) => {
        $crate::Error::$variant(format!($($problem)+).into())
    };
}

/// Returns [`error!`] unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $variant:ident, $($problem:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error!($variant, $($problem)+));
        }
    }};
}
