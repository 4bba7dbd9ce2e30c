//! The cells of the papers' data files.

use anyhow::{Context, Result};

/// A number, or one of the bankruptcy data's codes: negative, average, positive; not bankrupt, bankrupt.
pub fn value(cell: &str) -> Result<f64> {
    match cell {
        "N" | "NB" => Ok(0.0),
        "A" => Ok(0.5),
        "P" | "B" => Ok(1.0),
        _ => cell.parse().with_context(|| format!("{cell:?} is not a number")),
    }
}
