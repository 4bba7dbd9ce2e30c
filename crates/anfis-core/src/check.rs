//! Checks of settings and sizes. Each states what is allowed, so NaN never passes.

use std::fmt::Debug;

use crate::{Error, Locate, Result, ensure, error};

/// The largest magnitude a value may have, so that sums of squares cannot overflow.
pub const MAX_MAGNITUDE: f64 = 1e100;

/// Refuses the setting `name` unless `holds`.
pub fn setting(name: &'static str, found: impl Debug, holds: bool, allowed: &str) -> Result<()> {
    if holds {
        return Ok(());
    }
    Err(Error::Setting { name, allowed: allowed.to_owned(), found: format!("{found:?}") })
}

/// The error for a setting that is none of the `known` names.
pub fn unknown<'a>(name: &'static str, found: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let allowed = format!("one of {}", known.into_iter().collect::<Vec<_>>().join(", "));
    Error::Setting { name, allowed, found: format!("{found:?}") }
}

/// Requires a value above 0 that can be squared and inverted.
pub fn positive(name: &'static str, value: f64) -> Result<()> {
    setting(name, value, value.is_finite() && value > 0.0, "finite and above 0")?;
    setting(name, value, (1.0 / MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(&value), "from 1e-100 to 1e100")
}

/// Requires a finite value of 0 or more.
pub fn non_negative(name: &'static str, value: f64) -> Result<()> {
    setting(name, value, (0.0..=MAX_MAGNITUDE).contains(&value), "finite and at least 0")
}

/// Requires a value from 0 to 1, both included.
pub fn share(name: &'static str, value: f64) -> Result<()> {
    setting(name, value, (0.0..=1.0).contains(&value), "from 0 to 1")
}

/// Requires a count of at least `least`.
pub fn at_least(name: &'static str, value: usize, least: usize) -> Result<()> {
    setting(name, value, value >= least, &format!("at least {least}"))
}

/// Requires two sizes to agree.
#[inline]
pub fn count(what: &'static str, expected: usize, found: usize) -> Result<()> {
    if expected == found { Ok(()) } else { Err(Error::Count { what, expected, found }) }
}

/// Requires every index to be below `count`.
pub fn indices(what: &'static str, indices: &[usize], count: usize) -> Result<()> {
    match indices.iter().find(|&&index| index >= count) {
        Some(&index) => Err(Error::Index { what, index, count }),
        None => Ok(()),
    }
}

/// Requires one row of `columns` usable values.
#[inline]
pub fn row(row: &[f64], columns: usize) -> Result<()> {
    count("columns", columns, row.len())?;
    match row.iter().position(|value| value.is_nan() || value.abs() > MAX_MAGNITUDE) {
        Some(column) => Err(Error::Value { row: 0, column, value: row[column] }),
        None => Ok(()),
    }
}

/// Requires one finite, non-negative weight per row, not all zero.
pub fn row_weights(weights: Option<&[f64]>, rows: usize) -> Result<()> {
    let Some(weights) = weights else { return Ok(()) };
    count("row weights", rows, weights.len())?;
    if let Some(row) = weights.iter().position(|weight| !(0.0..=MAX_MAGNITUDE).contains(weight)) {
        let refusal = error!(Weights, "the weight must be finite and at least 0, but is {:?}", weights[row]);
        return Err(refusal.in_row(row));
    }
    ensure!(weights.iter().any(|&weight| weight > 0.0), Weights, "every row weight is zero");
    Ok(())
}
