//! Finding and reading the experiments' data.

use std::fmt;
use std::path::PathBuf;

use anfis::Matrix;
use anyhow::{Context, Result};

use crate::cell::value;
use crate::download;

pub struct Data {
    pub folder: Option<PathBuf>,
    /// Where curves and downloads go.
    pub output: PathBuf,
    pub download: bool,
}

/// A file that is not at hand.
#[derive(Debug)]
pub struct Missing(String);

impl fmt::Display for Missing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = if download::source_of(&self.0).is_some() {
            "give --download, or"
        } else {
            "see docs/reproduction.md, and"
        };
        write!(out, "{how} put {} under --data DIR", self.0)
    }
}

impl std::error::Error for Missing {}

impl Data {
    pub fn path(&self, file: &str) -> Result<PathBuf> {
        let cached = self.output.join("data").join(file);
        let at_hand = self
            .folder
            .iter()
            .map(|folder| folder.join(file))
            .chain([cached.clone()])
            .find(|path| path.is_file());
        match (at_hand, download::source_of(file).filter(|_| self.download)) {
            (Some(path), _) => Ok(path),
            (None, Some(source)) => download::fetch(source, download::UCI, &cached).map(|()| cached),
            (None, None) => Err(Missing(file.to_owned()).into()),
        }
    }

    /// The named columns of a CSV file.
    pub fn columns(&self, file: &str, names: &[&str]) -> Result<Matrix> {
        let mut reader = csv::Reader::from_path(self.path(file)?)?;
        let header = reader.headers()?.clone();
        let place = |name: &&str| {
            header.iter().position(|it| it == *name).with_context(|| format!("{file} has no column {name}"))
        };
        let places: Vec<usize> = names.iter().map(place).collect::<Result<_>>()?;
        let mut values = Vec::new();
        for record in reader.records() {
            let record = record?;
            places
                .iter()
                .try_for_each(|&place| value(&record[place]).map(|it| values.push(it)))
                .context(file.to_owned())?;
        }
        Ok(Matrix::new(values, names.len())?)
    }

    /// A file of numbers with whitespace between them.
    pub fn numbers(&self, file: &str, columns: usize) -> Result<Matrix> {
        let text = std::fs::read_to_string(self.path(file)?)?;
        Ok(Matrix::new(
            text.split_whitespace().map(value).collect::<Result<Vec<_>>>().context(file.to_owned())?,
            columns,
        )?)
    }
}

/// The last column, and those before it.
pub fn inputs_and_target(table: &Matrix) -> (Matrix, Vec<f64>) {
    let last = table.columns() - 1;
    (
        table.select_columns(&(0..last).collect::<Vec<_>>()).expect("a table has an input before its target"),
        table.column(last).collect(),
    )
}
