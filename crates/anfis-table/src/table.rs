//! Columns of numbers or text, in which cells may be missing.

use std::collections::HashMap;

use anfis_core::{Locate, MAX_MAGNITUDE, Result, check, ensure, error};

use crate::{Labels, find_name};

/// One column's cells.
#[derive(Clone, Debug)]
pub enum Cells {
    /// Numbers, with NaN for a missing one.
    Numbers(Vec<f64>),
    /// Text.
    Text(Labels),
}

impl Cells {
    /// A column of text with no cell missing.
    pub fn text<S: AsRef<str>>(cells: impl IntoIterator<Item = S>) -> Self {
        Self::Text(cells.into_iter().map(Some).collect())
    }

    /// The number of cells.
    pub fn rows(&self) -> usize {
        match self {
            Self::Numbers(values) => values.len(),
            Self::Text(labels) => labels.codes().len(),
        }
    }

    /// Whether a cell is missing, as one past the end is.
    pub fn is_missing(&self, row: usize) -> bool {
        match self {
            Self::Numbers(values) => values.get(row).is_none_or(|value| value.is_nan()),
            Self::Text(labels) => labels.get(row).is_none(),
        }
    }

    /// The numbers, unless the cells are text.
    pub fn numbers(&self) -> Option<&[f64]> {
        if let Self::Numbers(values) = self { Some(values) } else { None }
    }

    /// The cells as text.
    pub fn labels(&self) -> std::borrow::Cow<'_, Labels> {
        match self {
            Self::Text(labels) => std::borrow::Cow::Borrowed(labels),
            Self::Numbers(values) => std::borrow::Cow::Owned(
                values.iter().map(|value| (!value.is_nan()).then(|| value.to_string())).collect(),
            ),
        }
    }

    /// The cells of the given rows. A row past the end gives a missing cell.
    pub fn select(&self, rows: &[usize]) -> Self {
        match self {
            Self::Numbers(values) => {
                Self::Numbers(rows.iter().map(|&row| *values.get(row).unwrap_or(&f64::NAN)).collect())
            }
            Self::Text(labels) => Self::Text(rows.iter().map(|&row| labels.get(row)).collect()),
        }
    }
}

impl From<Vec<f64>> for Cells {
    fn from(values: Vec<f64>) -> Self {
        Self::Numbers(values)
    }
}

/// Named columns of equal length.
#[derive(Clone, Debug, Default)]
pub struct Table {
    names: Vec<String>,
    columns: Vec<Cells>,
    places: HashMap<String, usize>,
}

impl Table {
    /// A table with no columns yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a column.
    ///
    /// # Errors
    /// If the name is taken, the length differs from the other columns', or a number is infinite.
    pub fn with(mut self, name: impl Into<String>, cells: impl Into<Cells>) -> Result<Self> {
        let name = name.into();
        let cells = cells.into();
        ensure!(
            self.places.insert(name.clone(), self.names.len()).is_none(),
            Column,
            "two columns are named {name:?}"
        );
        if let Some(first) = self.columns.first() {
            check::count("rows in every column", first.rows(), cells.rows())?;
        }
        if let Cells::Numbers(values) = &cells
            && let Some(row) = values.iter().position(|value| value.abs() > MAX_MAGNITUDE)
        {
            let refusal = error!(Cell, "{:?} is not finite and within ±1e100", values[row]);
            return Err(refusal.in_row(row).in_column(&name));
        }
        self.names.push(name);
        self.columns.push(cells);
        Ok(self)
    }

    /// A table of these columns.
    ///
    /// # Errors
    /// As [`with`](Self::with).
    pub fn from_columns(columns: impl IntoIterator<Item = (impl Into<String>, Cells)>) -> Result<Self> {
        columns.into_iter().try_fold(Self::new(), |table, (name, cells)| table.with(name, cells))
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, Cells::rows)
    }

    /// The column names, in order.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// A column, found as [`find_name`] does.
    ///
    /// # Errors
    /// If there is none by that name.
    pub fn column(&self, name: &str) -> Result<&Cells> {
        Ok(&self.columns[self.place(name)?])
    }

    /// A column's numbers.
    ///
    /// # Errors
    /// If there is none by that name, or it holds text.
    pub fn numbers(&self, name: &str) -> Result<&[f64]> {
        let numbers = self.column(name)?.numbers();
        numbers.ok_or_else(|| error!(Column, "column {name:?} holds text where numbers are needed"))
    }

    /// Sets one number of a numeric column.
    ///
    /// # Errors
    /// If there is no such cell, or the value is infinite.
    pub fn set(&mut self, name: &str, row: usize, value: f64) -> Result<()> {
        check::indices("row", &[row], self.numbers(name)?.len())?;
        ensure!(value.abs() <= MAX_MAGNITUDE, Overflow, "column {name:?} grows past ±1e100");
        let place = self.place(name)?;
        if let Cells::Numbers(values) = &mut self.columns[place] {
            values[row] = value;
        }
        Ok(())
    }

    /// A copy of the given rows. A row past the end has every cell missing.
    pub fn select(&self, rows: &[usize]) -> Self {
        let columns = self.columns.iter().map(|cells| cells.select(rows)).collect();
        Self { names: self.names.clone(), columns, places: self.places.clone() }
    }

    /// The same table with each missing cell taking the last value above it, if there is one.
    pub fn carried_forward(mut self) -> Self {
        for cells in &mut self.columns {
            let known = (0..cells.rows()).scan(0, |last, row| {
                *last = if cells.is_missing(row) { *last } else { row };
                Some(*last)
            });
            *cells = cells.select(&known.collect::<Vec<_>>());
        }
        self
    }

    fn place(&self, name: &str) -> Result<usize> {
        self.places.get(name).copied().map_or_else(|| find_name(&self.names, name), Ok)
    }
}
