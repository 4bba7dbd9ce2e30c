//! One column as one or more inputs.

use anfis_core::{Locate, MAX_MAGNITUDE, Result, ensure, error};

use crate::{Cells, Table};

/// The most levels that a text input may have.
pub const MAX_CATEGORIES: usize = 1000;

/// With fewer missing cells than this, nothing can be learned of what being missing means.
pub const FEWEST_TO_LEARN: usize = 5;
/// How rules say that a cell is missing. The second is for a column that has the first as a label.
pub const MISSING: [&str; 2] = ["missing", "(missing)"];

/// What marks a missing cell in any column, in any letter case, unless the user names other marks.
pub const USUAL_MISSING_MARKS: [&str; 9] = ["?", "na", "n/a", "nan", "null", "#n/a", "<na>", "<null>", "\\n"];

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
    /// Whether being missing is an input too. A number is then followed by an indicator of that, and
    /// among categories the first level stands for it.
    pub marks_missing: bool,
}

impl Source {
    /// Learns the encoding of a column.
    pub(crate) fn learn(table: &Table, name: &str, lag: Option<usize>) -> Result<Self> {
        let cells = table.column(name)?;
        let missing = (0..cells.rows()).filter(|&row| cells.is_missing(row)).count();
        ensure!(missing < cells.rows(), Column, "column {name:?} has no values");
        // A column of one label says nothing but where it is blank. A series carries values forward.
        let is_a_tick = matches!(cells, Cells::Text(labels) if labels.levels().len() == 1);
        let marks_missing = lag.is_none() && missing >= if is_a_tick { 1 } else { FEWEST_TO_LEARN };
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
                let mut levels = labels.sorted_levels();
                let mut shares = vec![0.0; levels.len()];
                labels.places_in(&levels).iter().flatten().for_each(|&place| shares[place] += 1.0);
                if marks_missing {
                    let is_taken = levels.iter().any(|level| level.eq_ignore_ascii_case(MISSING[0]));
                    levels.insert(0, MISSING[usize::from(is_taken)].to_owned());
                    shares.insert(0, missing as f64);
                }
                let total: f64 = shares.iter().sum();
                Encoding::Categories { levels, shares: shares.iter().map(|count| count / total).collect() }
            }
        };
        Ok(Self { name: name.to_owned(), lag, encoding, marks_missing })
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
        self.indicated_levels().len().max(1) + usize::from(self.has_missing_indicator())
    }

    /// Whether it is an indicator of a `.fis` file, which knows only its own level.
    pub fn is_lone_indicator(&self) -> bool {
        matches!(&self.encoding, Encoding::Categories { shares, .. } if shares[..] == [0.0])
    }

    /// Whether it is a number that is followed by an indicator of being missing.
    pub fn has_missing_indicator(&self) -> bool {
        self.marks_missing && matches!(self.encoding, Encoding::Number { .. })
    }

    pub(crate) fn check(&self) -> Result<()> {
        let sound = match &self.encoding {
            Encoding::Number { fill } => fill.is_none_or(|fill| fill.abs() <= MAX_MAGNITUDE),
            Encoding::Categories { levels, shares } => {
                (1..=MAX_CATEGORIES + 2).contains(&levels.len())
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
                        .in_column(&self.name)
                        .advising(
                            "fill it in, or in rule text end the column's line with \"; a blank \
                            counts as N\"",
                        ));
                    };
                    inputs[0] = value;
                    if self.marks_missing {
                        inputs[1] = f64::from(values[row].is_nan());
                    }
                }
            }
            Encoding::Categories { levels, shares } => {
                let places = cells.labels().places_in(levels);
                let skipped = levels.len() - self.width();
                for (inputs, row) in rows {
                    let place = places[row].or((self.marks_missing && cells.is_missing(row)).then_some(0));
                    for (input, level) in inputs.iter_mut().zip(skipped..levels.len()) {
                        *input = place.map_or(shares[level], |place| f64::from(place == level));
                    }
                }
            }
        }
        Ok(())
    }
}
