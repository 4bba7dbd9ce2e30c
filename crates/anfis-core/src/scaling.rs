//! Affine maps that bring columns to comparable sizes.

use crate::parallel::Pass;
use crate::simd::Column;
use crate::{ColumnSummary, MAX_MAGNITUDE, Matrix, Result, Samples, UncheckedSamples, check, ensure};

/// How columns are brought to comparable sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scale {
    /// Not at all.
    None,
    /// To the range [0, 1].
    Range,
    /// To mean 0 and standard deviation 1.
    Standard,
}

impl Scale {
    /// The map for these columns.
    pub fn fit(self, columns: &[ColumnSummary]) -> Scaling {
        match self {
            Self::None => Scaling::identity(columns.len()),
            Self::Range => Scaling::range(columns),
            Self::Standard => Scaling::standard(columns),
        }
    }
}

/// A map `(value − offset) / unit` for each column. A constant column gets the unit 1.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Vec<(f64, f64)>", into = "Vec<(f64, f64)>"))]
pub struct Scaling {
    offsets: Vec<f64>,
    units: Vec<f64>,
}

impl Scaling {
    /// Leaves every value as it is.
    pub fn identity(columns: usize) -> Self {
        Self { offsets: vec![0.0; columns], units: vec![1.0; columns] }
    }

    /// Maps each column's range to [0, 1].
    pub fn range(columns: &[ColumnSummary]) -> Self {
        Self::from_columns(columns, |column| (column.min, column.max - column.min))
    }

    /// Gives each column mean 0 and deviation 1.
    pub fn standard(columns: &[ColumnSummary]) -> Self {
        Self::from_columns(columns, |column| (column.mean, column.deviation))
    }

    fn from_columns(columns: &[ColumnSummary], map: impl Fn(&ColumnSummary) -> (f64, f64)) -> Self {
        let offset_and_unit = |column: &ColumnSummary| match map(column) {
            (offset, unit) if !column.is_constant() && unit > 0.0 => (offset, unit),
            (offset, _) => (offset, 1.0),
        };
        let (offsets, units) = columns.iter().map(offset_and_unit).unzip();
        Self { offsets, units }
    }

    /// The map that undoes this one.
    pub fn inverse(&self) -> Self {
        let (offsets, units) = self.pairs().map(|(offset, unit)| (-offset / unit, 1.0 / unit)).unzip();
        Self { offsets, units }
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.units.len()
    }

    /// Each column's offset and unit.
    pub fn pairs(&self) -> impl Iterator<Item = (f64, f64)> + Clone + '_ {
        self.offsets.iter().copied().zip(self.units.iter().copied())
    }

    /// Each column's unit.
    pub fn units(&self) -> &[f64] {
        &self.units
    }

    /// A scaled copy of some data.
    ///
    /// # Errors
    /// If it has another width, or a scaled value is past ±1e100.
    pub fn transform(&self, data: &Samples) -> Result<Matrix> {
        data.require_columns(self.columns())?;
        Matrix::new(self.apply(data).into_values(), self.columns())
    }

    fn map(&self, data: &Samples, map: impl Fn(f64, f64, f64) -> f64 + Sync) -> Matrix {
        let columns = data.columns();
        let mut values = vec![0.0; data.values().len()];
        Pass::new(data.rows(), 16 * columns).fill(&mut values, columns, |rows, block| {
            for (row, mapped) in rows.zip(block.chunks_exact_mut(columns)) {
                for ((mapped, &value), (offset, unit)) in mapped.iter_mut().zip(&data[row]).zip(self.pairs())
                {
                    *mapped = map(value, offset, unit);
                }
            }
        });
        Matrix::computed(values, columns)
    }

    /// Refuses a map of another width.
    pub fn require_columns(&self, expected: usize) -> Result<()> {
        check::count("scaled columns", expected, self.columns())
    }
}

/// What the inner crates do with a scaling and data that they know to have its width.
pub trait UncheckedScaling {
    /// A scaled copy.
    fn apply(&self, data: &Samples) -> Matrix;
    /// Scales the columns of one or more tiles in place.
    fn apply_to_tiles(&self, tiles: &mut [Column]);
    /// The summaries of the columns once scaled.
    fn apply_to_summaries(&self, columns: &[ColumnSummary]) -> Vec<ColumnSummary>;
    /// Scaled data, back in its first units.
    fn restore(&self, scaled: &Samples) -> Matrix;
}

impl UncheckedScaling for Scaling {
    fn apply(&self, data: &Samples) -> Matrix {
        self.map(data, |value, offset, unit| (value - offset) / unit)
    }

    fn apply_to_tiles(&self, tiles: &mut [Column]) {
        for (column, (offset, unit)) in tiles.iter_mut().zip(self.pairs().cycle()) {
            if (offset, unit) != (0.0, 1.0) {
                column.iter_mut().for_each(|value| *value = (*value - offset) / unit);
            }
        }
    }

    fn apply_to_summaries(&self, columns: &[ColumnSummary]) -> Vec<ColumnSummary> {
        let scaled = |(column, (offset, unit)): (&ColumnSummary, (f64, f64))| ColumnSummary {
            min: (column.min - offset) / unit,
            max: (column.max - offset) / unit,
            mean: (column.mean - offset) / unit,
            deviation: column.deviation / unit,
        };
        columns.iter().zip(self.pairs()).map(scaled).collect()
    }

    fn restore(&self, scaled: &Samples) -> Matrix {
        self.map(scaled, |value, offset, unit| value * unit + offset)
    }
}

impl TryFrom<Vec<(f64, f64)>> for Scaling {
    type Error = crate::Error;

    /// Takes each column's offset and unit.
    fn try_from(pairs: Vec<(f64, f64)>) -> Result<Self> {
        for &(offset, unit) in &pairs {
            ensure!(
                offset.abs() <= MAX_MAGNITUDE && (1e-120..=1e120).contains(&unit),
                Overflow,
                "cannot scale a column by the offset {offset:?} and the unit {unit:?}"
            );
        }
        let (offsets, units) = pairs.into_iter().unzip();
        Ok(Self { offsets, units })
    }
}

impl From<Scaling> for Vec<(f64, f64)> {
    fn from(scaling: Scaling) -> Self {
        scaling.pairs().collect()
    }
}
