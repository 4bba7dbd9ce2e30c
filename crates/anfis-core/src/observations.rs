//! Rows in which cells may be missing.

use std::borrow::Cow;

use crate::{
    AsSamples, ColumnSummary, Error, Locate, MAX_MAGNITUDE, Matrix, Result, Samples, UncheckedSamples, error,
};

/// Rows to cluster, in which NaN is a missing cell. Any other rows must be finite, so that a NaN that nobody
/// meant is still an error.
#[derive(Clone, Debug)]
pub struct Observations<'a> {
    /// Unlike any other samples, these may hold NaN.
    cells: Samples<'a>,
    has_gaps: bool,
}

/// Data that can be clustered: anything that is [`AsSamples`], or [`Observations`].
pub trait AsObservations {
    /// The checked rows.
    ///
    /// # Errors
    /// As [`Samples::new`].
    fn as_observations(&self) -> Result<Observations<'_>>;
}

impl<T: AsSamples + ?Sized> AsObservations for T {
    fn as_observations(&self) -> Result<Observations<'_>> {
        Ok(self.as_samples()?.into())
    }
}

impl AsObservations for Observations<'_> {
    fn as_observations(&self) -> Result<Observations<'_>> {
        Ok(self.view())
    }
}

impl<'a> From<Samples<'a>> for Observations<'a> {
    fn from(cells: Samples<'a>) -> Self {
        Self { cells, has_gaps: false }
    }
}

impl<'a> Observations<'a> {
    /// Views a flat slice, or takes a flat vector, as rows of `columns` cells.
    ///
    /// # Errors
    /// If the cells do not fill whole rows, or one is infinite or past [`MAX_MAGNITUDE`].
    pub fn new(cells: impl Into<Cow<'a, [f64]>>, columns: usize) -> Result<Self> {
        let cells = cells.into();
        match Samples::new(&cells[..], columns) {
            Ok(_) => return Ok(Samples::computed(cells, columns).into()),
            Err(Error::Value { .. }) => {}
            Err(other) => return Err(other),
        }
        match cells.iter().position(|value| value.abs() > MAX_MAGNITUDE) {
            Some(at) => Err(Error::Value { row: at / columns, column: at % columns, value: cells[at] }),
            None => Ok(Self { cells: Samples::computed(cells, columns), has_gaps: true }),
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.cells.rows()
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.cells.columns()
    }

    /// All cells, row after row.
    pub fn values(&self) -> &[f64] {
        self.cells.values()
    }

    /// Whether any cell is missing.
    pub fn has_gaps(&self) -> bool {
        self.has_gaps
    }

    /// For each row, how many of its cells are missing.
    pub fn gaps_per_row(&self) -> impl Iterator<Item = usize> + '_ {
        self.cells
            .iter()
            .map(|row| if self.has_gaps { row.iter().filter(|it| it.is_nan()).count() } else { 0 })
    }

    /// A borrowed view of the same rows.
    pub fn view(&self) -> Observations<'_> {
        Observations { cells: self.cells.view(), has_gaps: self.has_gaps }
    }

    /// A copy of the given rows, in the given order.
    ///
    /// # Errors
    /// If one is past the end.
    pub fn select_rows(&self, rows: &[usize]) -> Result<Observations<'static>> {
        Ok(Observations::of_cells(self.cells.select_rows(rows)?))
    }

    /// Wraps cells that were computed from checked ones.
    #[doc(hidden)]
    pub fn of_cells(cells: Samples<'a>) -> Self {
        Self { has_gaps: cells.values().iter().any(|value| value.is_nan()), cells }
    }

    /// The cells as samples, for code that knows that they may hold NaN.
    #[doc(hidden)]
    pub fn cells(&self) -> &Samples<'a> {
        &self.cells
    }

    /// The rows with each missing cell taken from `fill`, which gets its row and column.
    #[doc(hidden)]
    pub fn filled(&self, fill: impl Fn(usize, usize) -> f64) -> Samples<'_> {
        if !self.has_gaps {
            return self.cells.view();
        }
        let width = self.columns();
        let cell =
            |(at, &value): (usize, &f64)| if value.is_nan() { fill(at / width, at % width) } else { value };
        Matrix::computed(self.values().iter().enumerate().map(cell).collect::<Vec<_>>(), width)
    }

    /// Summarizes the cells that each column has, in the rows that weigh more than 0.
    ///
    /// # Errors
    /// If a column has none.
    pub fn summaries(&self, weights: Option<&[f64]>) -> Result<Vec<ColumnSummary>> {
        if !self.has_gaps {
            return Ok(ColumnSummary::weighted(&self.cells, weights));
        }
        let summary = |column: usize| {
            let weighted = self.cells.column(column).enumerate().filter(|(_, value)| !value.is_nan());
            let (values, weights): (Vec<f64>, Vec<f64>) =
                weighted.map(|(row, value)| (value, weights.map_or(1.0, |all| all[row]))).unzip();
            let summary = ColumnSummary::weighted(&Matrix::computed(values, 1), Some(&weights)).pop();
            summary
                .ok_or_else(|| error!(Column, "every cell is missing").in_column(&(column + 1).to_string()))
        };
        (0..self.columns()).map(summary).collect()
    }

    /// Zeroes the results of the rows that have no cell.
    #[doc(hidden)]
    pub fn zero_where_empty(&self, results: Matrix) -> Matrix {
        if !self.has_gaps {
            return results;
        }
        let (width, mut values) = (results.columns(), results.into_values());
        let rows = values.chunks_exact_mut(width).zip(self.gaps_per_row());
        rows.filter(|(_, gaps)| *gaps == self.columns()).for_each(|(row, _)| row.fill(0.0));
        Matrix::computed(values, width)
    }
}
