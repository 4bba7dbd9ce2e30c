//! A checked, row-major table of numbers.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::hash::{Hash, Hasher};
use std::ops::Index;
use std::slice::ChunksExact;

use crate::parallel::Pass;
use crate::{Error, MAX_MAGNITUDE, Result, check, ensure};

/// Rows of finite numbers, borrowed or owned. It has at least one column and may have no rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Samples<'a> {
    values: Cow<'a, [f64]>,
    columns: usize,
}

/// Samples that own their values.
pub type Matrix = Samples<'static>;

impl<'a> Samples<'a> {
    /// Views a flat slice, or takes a flat vector, as rows of `columns` values. Nothing is copied.
    ///
    /// # Errors
    /// If the values do not fill whole rows, or one is NaN, infinite or past [`MAX_MAGNITUDE`].
    pub fn new(values: impl Into<Cow<'a, [f64]>>, columns: usize) -> Result<Self> {
        let values = values.into();
        ensure!(columns > 0, Dimensions, "the data has no columns");
        ensure!(
            values.len() % columns == 0,
            Dimensions,
            "{} values do not fill rows of {columns}",
            values.len()
        );
        let usable = |value: &f64| value.abs() <= MAX_MAGNITUDE;
        let unusable: usize = Pass::new(values.len(), 2).fold(
            |range| crate::vectorized!(_simd => values[range].iter().filter(|value| !usable(value)).count()),
        );
        if unusable > 0
            && let Some(at) = values.iter().position(|value| !usable(value))
        {
            return Err(Error::Value { row: at / columns, column: at % columns, value: values[at] });
        }
        Ok(Self { values, columns })
    }

    /// Copies rows that are stored apart.
    ///
    /// # Errors
    /// As [`Samples::new`], and if there are no rows or they differ in length.
    pub fn from_rows<R: AsRef<[f64]>>(rows: &[R]) -> Result<Matrix> {
        let columns = rows.first().ok_or(Error::NoRows)?.as_ref().len();
        let mut values = Vec::new();
        for row in rows {
            check::count("values in every row", columns, row.as_ref().len())?;
            values.extend_from_slice(row.as_ref());
        }
        Matrix::new(values, columns)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// All values, row after row.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Takes the values, row after row.
    pub fn into_values(self) -> Vec<f64> {
        self.values.into_owned()
    }

    /// The rows in order.
    pub fn iter(&self) -> ChunksExact<'_, f64> {
        self.values.chunks_exact(self.columns)
    }

    /// One row, if there is such a row. Indexing gives the same, and panics as a slice does.
    pub fn get(&self, row: usize) -> Option<&[f64]> {
        self.iter().nth(row)
    }

    /// One column's values in row order, or none if there is no such column.
    pub fn column(&self, column: usize) -> impl ExactSizeIterator<Item = f64> + Clone + '_ {
        let values: &[f64] = if column < self.columns { &self.values } else { &[] };
        values.chunks_exact(self.columns).map(move |row| row[column])
    }

    /// A borrowed view of the same rows.
    pub fn view(&self) -> Samples<'_> {
        Samples { values: Cow::Borrowed(&self.values), columns: self.columns }
    }

    /// The same rows, owned.
    pub fn into_owned(self) -> Matrix {
        Matrix { columns: self.columns, values: Cow::Owned(self.values.into_owned()) }
    }

    /// A copy with one vector per row.
    pub fn to_rows(&self) -> Vec<Vec<f64>> {
        self.iter().map(<[f64]>::to_vec).collect()
    }

    /// A copy of the given rows, in the given order.
    ///
    /// # Errors
    /// If one is past the end.
    pub fn select_rows(&self, rows: &[usize]) -> Result<Matrix> {
        check::indices("row", rows, self.rows())?;
        Ok(self.pick_rows(rows))
    }

    /// A copy of the given columns, in the given order.
    ///
    /// # Errors
    /// If there are none, or one is past the end.
    pub fn select_columns(&self, columns: &[usize]) -> Result<Matrix> {
        ensure!(!columns.is_empty(), Dimensions, "the data has no columns");
        check::indices("column", columns, self.columns)?;
        let mut values = Vec::with_capacity(self.rows() * columns.len());
        for row in self.iter() {
            values.extend(columns.iter().map(|&column| row[column]));
        }
        Ok(Matrix::computed(values, columns.len()))
    }

    /// A copy with the columns of `right` after these.
    ///
    /// # Errors
    /// If the two differ in length.
    pub fn beside(&self, right: &Samples) -> Result<Matrix> {
        check::count("rows", self.rows(), right.rows())?;
        let mut values = Vec::with_capacity(self.values.len() + right.values.len());
        for (left, right) in self.iter().zip(right.iter()) {
            values.extend_from_slice(left);
            values.extend_from_slice(right);
        }
        Ok(Matrix::computed(values, self.columns + right.columns))
    }

    /// The position of each row's largest value, the first on a tie.
    pub fn largest_per_row(&self) -> Vec<usize> {
        let largest =
            |row: &[f64]| (1..row.len()).fold(0, |best, at| if row[at] > row[best] { at } else { best });
        self.iter().map(largest).collect()
    }

    /// For each row in turn, the first row that equals it.
    pub fn first_equal_rows(&self) -> impl Iterator<Item = usize> {
        let mut seen = HashMap::new();
        self.iter().enumerate().map(move |(at, row)| *seen.entry(RowKey(row)).or_insert(at))
    }

    /// Refuses data with no rows.
    pub fn require_rows(&self) -> Result<()> {
        if self.values.is_empty() { Err(Error::NoRows) } else { Ok(()) }
    }

    /// Refuses data of another width.
    pub fn require_columns(&self, expected: usize) -> Result<()> {
        check::count("columns", expected, self.columns)
    }
}

/// What the inner crates do with samples whose sizes they have checked already.
pub trait UncheckedSamples<'a> {
    /// Wraps whole rows of values that were computed from checked ones.
    fn computed(values: impl Into<Cow<'a, [f64]>>, columns: usize) -> Self;
    /// A copy of the given rows, which must exist.
    fn pick_rows(&self, rows: &[usize]) -> Matrix;

    /// Refuses data with fewer than `clusters` different rows of positive weight.
    fn require_distinct_rows(&self, clusters: usize, weights: Option<&[f64]>) -> Result<()>;
}

impl<'a> UncheckedSamples<'a> for Samples<'a> {
    fn computed(values: impl Into<Cow<'a, [f64]>>, columns: usize) -> Self {
        let values = values.into();
        debug_assert!(columns > 0 && values.len() % columns == 0);
        Self { values, columns }
    }

    fn pick_rows(&self, rows: &[usize]) -> Matrix {
        let mut values = Vec::with_capacity(rows.len() * self.columns);
        for &row in rows {
            values.extend_from_slice(&self[row]);
        }
        Matrix::computed(values, self.columns)
    }

    fn require_distinct_rows(&self, clusters: usize, weights: Option<&[f64]>) -> Result<()> {
        let mut seen = HashSet::new();
        for (at, row) in self.iter().enumerate() {
            if weights.is_none_or(|weights| weights[at] > 0.0)
                && seen.insert(RowKey(row))
                && seen.len() >= clusters
            {
                return Ok(());
            }
        }
        Err(Error::TooManyClusters { clusters, distinct: seen.len() })
    }
}

impl Index<usize> for Samples<'_> {
    type Output = [f64];

    fn index(&self, row: usize) -> &[f64] {
        &self.values[row * self.columns..][..self.columns]
    }
}

/// A row as a key. Equality is total because samples hold no NaN.
#[derive(PartialEq)]
struct RowKey<'a>(&'a [f64]);

impl Eq for RowKey<'_> {}

impl Hash for RowKey<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // Adding zero turns −0 into 0, which compare equal.
        self.0.iter().for_each(|value| hasher.write_u64((value + 0.0).to_bits()));
    }
}
