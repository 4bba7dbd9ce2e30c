//! One column as one or more inputs.

use anfis_core::{Locate, MAX_MAGNITUDE, Result, ensure, error};

use crate::{Cells, Table};

/// The most levels that a text input may have.
pub const MAX_CATEGORIES: usize = 1000;

/// How a column's cells become numbers.
#[derive(Clone, Debug, PartialEq)]
pub enum Encoding {
    /// One input, the number itself.
    Number {
        /// What stands in for a missing cell: the training median. Without one, it is an error.
        fill: Option<f64>,
    },
    /// One indicator per level, or only that of the second if there are two.
    Categories {
        /// The levels seen in training.
        levels: Vec<String>,
        /// Each level's share of the training rows: its indicator for a missing or unseen cell.
        shares: Vec<f64>,
    },
}

/// A column that a model reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// The column's name.
    pub name: String,
    /// In a series, how many rows before the present one the value is taken.
    pub lag: Option<usize>,
    /// How its cells become numbers.
    pub encoding: Encoding,
}

impl Source {
    /// Learns the encoding of a column.
    pub(crate) fn learn(table: &Table, name: &str, lag: Option<usize>) -> Result<Self> {
        let cells = table.column(name)?;
        ensure!((0..cells.rows()).any(|row| !cells.is_missing(row)), Column, "column {name:?} has no values");
        let encoding = match cells {
            Cells::Numbers(values) => {
                let mut present: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
                let middle = present.len() / 2;
                Encoding::Number { fill: Some(*present.select_nth_unstable_by(middle, f64::total_cmp).1) }
            }
            Cells::Text(labels) if labels.levels().len() > MAX_CATEGORIES => {
                return Err(error!(
                    TooLarge,
                    "column {name:?} has {} categories, and the limit is {MAX_CATEGORIES}; leave it out",
                    labels.levels().len()
                ));
            }
            Cells::Text(labels) => {
                let levels = labels.sorted_levels();
                let mut shares = vec![0.0; levels.len()];
                labels.places_in(&levels).iter().flatten().for_each(|&place| shares[place] += 1.0);
                let total: f64 = shares.iter().sum();
                Encoding::Categories { levels, shares: shares.iter().map(|count| count / total).collect() }
            }
        };
        Ok(Self { name: name.to_owned(), lag, encoding })
    }

    /// The name with its lag, such as `x(t-6)`.
    pub fn label(&self) -> String {
        match self.lag {
            None => self.name.clone(),
            Some(0) => format!("{}(t)", self.name),
            Some(lag) => format!("{}(t-{lag})", self.name),
        }
    }

    /// The levels that have an indicator; none for a number.
    pub fn indicated_levels(&self) -> &[String] {
        match &self.encoding {
            Encoding::Number { .. } => &[],
            Encoding::Categories { levels, .. } => &levels[usize::from(levels.len() == 2)..],
        }
    }

    /// The number of inputs it becomes.
    pub fn width(&self) -> usize {
        self.indicated_levels().len().max(1)
    }

    pub(crate) fn check(&self) -> Result<()> {
        let sound = match &self.encoding {
            Encoding::Number { fill } => fill.is_none_or(|fill| fill.abs() <= MAX_MAGNITUDE),
            Encoding::Categories { levels, shares } => {
                (1..=MAX_CATEGORIES).contains(&levels.len())
                    && shares.len() == levels.len()
                    && shares.iter().all(|share| (0.0..=1.0).contains(share))
            }
        };
        ensure!(sound, Inconsistent, "the encoding of column {:?} is inconsistent", self.name);
        Ok(())
    }

    /// Writes the inputs of one table row after another, from `first_row` on, to the start of each
    /// of `rows`. In a series, a missing cell takes the last value before it.
    pub(crate) fn encode<'a>(
        &self,
        table: &Table,
        first_row: usize,
        rows: impl Iterator<Item = &'a mut [f64]>,
    ) -> Result<()> {
        let cells = table.column(&self.name)?;
        let mut last_known = (0..first_row).rev().find(|&row| !cells.is_missing(row));
        let rows = rows.zip(first_row..).map(|(inputs, row)| {
            if self.lag.is_none() || !cells.is_missing(row) {
                last_known = Some(row);
            }
            (inputs, last_known.unwrap_or(row))
        });
        match &self.encoding {
            Encoding::Number { fill } => {
                let values = table.numbers(&self.name)?;
                for (inputs, row) in rows {
                    let Some(value) = Some(values[row]).filter(|value| !value.is_nan()).or(*fill) else {
                        return Err(error!(
                            Cell,
                            "a cell is missing, and this model has no value to fill it with"
                        )
                        .in_column(&self.name));
                    };
                    inputs[0] = value;
                }
            }
            Encoding::Categories { levels, shares } => {
                let places = cells.labels().places_in(levels);
                let skipped = levels.len() - self.width();
                for (inputs, row) in rows {
                    for (input, level) in inputs.iter_mut().zip(skipped..levels.len()) {
                        *input = places[row].map_or(shares[level], |place| f64::from(place == level));
                    }
                }
            }
        }
        Ok(())
    }
}
