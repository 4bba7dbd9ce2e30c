//! Columns of numbers or text, in which cells may be missing.

use std::collections::HashMap;

use anfis_core::{MAX_MAGNITUDE, Result, check, ensure, error};

/// A column of text, with each distinct value stored once.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    levels: Vec<String>,
    codes: Vec<Option<u32>>,
    lookup: HashMap<String, u32>,
}

impl Labels {
    /// Adds a cell; `None` is a missing one.
    pub fn push(&mut self, cell: Option<&str>) {
        let code = cell.map(|text| {
            self.lookup.get(text).copied().unwrap_or_else(|| {
                self.lookup.insert(text.to_owned(), self.levels.len() as u32);
                self.levels.push(text.to_owned());
                self.levels.len() as u32 - 1
            })
        });
        self.codes.push(code);
    }

    /// The distinct values, in the order they first appear.
    pub fn levels(&self) -> &[String] {
        &self.levels
    }

    /// Each cell's index among the levels.
    pub fn codes(&self) -> impl ExactSizeIterator<Item = Option<usize>> + '_ {
        self.codes.iter().map(|code| code.map(|code| code as usize))
    }

    /// Each cell's text.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<&str>> {
        self.codes().map(|code| code.map(|code| self.levels[code].as_str()))
    }

    /// How many cells hold each level.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.levels.len()];
        self.codes().flatten().for_each(|code| counts[code] += 1);
        counts
    }

    /// The levels in order: by value if all are numbers, and otherwise as text.
    pub fn sorted_levels(&self) -> Vec<String> {
        let (mut levels, number) = (self.levels.clone(), |level: &String| level.parse::<f64>().ok());
        levels.sort();
        if levels.iter().all(|level| number(level).is_some()) {
            levels.sort_by(|a, b| number(a).unwrap_or(0.0).total_cmp(&number(b).unwrap_or(0.0)));
        }
        levels
    }

    /// Each cell's place among `known`. A level that is not there as written may match one in
    /// another letter case, or as the same number.
    pub fn places_in(&self, known: &[String]) -> Vec<Option<usize>> {
        let key =
            |text: &str| text.trim().parse::<f64>().map_or(text.trim().to_lowercase(), |it| it.to_string());
        let exact: HashMap<&str, usize> = known.iter().map(String::as_str).zip(0..).collect();
        let loose: HashMap<String, usize> = known.iter().map(|level| key(level)).zip(0..).collect();
        let places: Vec<Option<usize>> = self
            .levels
            .iter()
            .map(|level| exact.get(level.as_str()).or_else(|| loose.get(&key(level))).copied())
            .collect();
        self.codes().map(|code| places[code?]).collect()
    }
}

impl<S: AsRef<str>> FromIterator<Option<S>> for Labels {
    fn from_iter<I: IntoIterator<Item = Option<S>>>(cells: I) -> Self {
        let mut labels = Self::default();
        cells.into_iter().for_each(|cell| labels.push(cell.as_ref().map(AsRef::as_ref)));
        labels
    }
}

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
            Self::Text(labels) => labels.codes.len(),
        }
    }

    /// Whether a cell is missing.
    pub fn is_missing(&self, row: usize) -> bool {
        match self {
            Self::Numbers(values) => values[row].is_nan(),
            Self::Text(labels) => labels.codes[row].is_none(),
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
            Self::Text(Labels { levels, codes, .. }) => {
                Self::Text(rows.iter().map(|&row| Some(&levels[(*codes.get(row)?)? as usize])).collect())
            }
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
        let (name, cells) = (name.into(), cells.into());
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
            let (row, value) = (row + 1, values[row]);
            return Err(error!(
                Cell,
                "row {row}, column {name:?} is {value:?}; values must be finite and within ±1e100"
            ));
        }
        self.names.push(name);
        self.columns.push(cells);
        Ok(self)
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

/// The place of a name: as written, or else the only one that differs just in letter case, spaces
/// and separating marks.
///
/// # Errors
/// If there is none; the message lists the names there are.
pub fn find_name(names: &[String], wanted: &str) -> Result<usize> {
    if let Some(place) = names.iter().position(|name| name == wanted) {
        return Ok(place);
    }
    let kept = |letter: &char| !letter.is_whitespace() && !"_-.'#%".contains(*letter);
    let key = |name: &str| name.chars().filter(kept).flat_map(char::to_lowercase).collect::<String>();
    let wanted_key = key(wanted);
    let alike: Vec<usize> = (0..names.len()).filter(|&place| key(&names[place]) == wanted_key).collect();
    if let [place] = alike[..] {
        return Ok(place);
    }
    let shown: Vec<String> = names.iter().take(20).map(|name| format!("{name:?}")).collect();
    let more = if names.len() > shown.len() { ", …" } else { "" };
    Err(error!(NotFound, "there is no column {wanted:?}; the columns are {}{more}", shown.join(", ")))
}
