//! Column statistics, and the affine maps built from them.

use crate::parallel::{Merge, Pass};
use crate::simd::Column;
use crate::{MAX_MAGNITUDE, Matrix, Result, Samples, check, ensure};

/// The extent and first two moments of one column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColumnSummary {
    /// The smallest value.
    pub min: f64,
    /// The largest value.
    pub max: f64,
    /// The mean.
    pub mean: f64,
    /// The standard deviation, dividing by the row count.
    pub deviation: f64,
}

/// Sums are taken around the first row, so that a large offset does not cancel the variance.
#[derive(Clone, Copy)]
struct Moments {
    min: f64,
    max: f64,
    sum: f64,
    squares: f64,
}

impl Merge for Moments {
    fn merge(&mut self, other: Self) {
        self.min = if other.min < self.min { other.min } else { self.min };
        self.max = if other.max > self.max { other.max } else { self.max };
        self.sum += other.sum;
        self.squares += other.squares;
    }
}

impl ColumnSummary {
    /// Summarizes every column of data that has at least one row.
    pub fn of(data: &Samples) -> Vec<Self> {
        Self::weighted(data, None)
    }

    /// The same with row weights, not all zero. Rows of weight zero are ignored.
    pub fn weighted(data: &Samples, weights: Option<&[f64]>) -> Vec<Self> {
        let weight_of = |row: usize| weights.map_or(1.0, |weights| weights[row]);
        let origin = &data[(0..data.rows()).find(|&row| weight_of(row) > 0.0).unwrap_or(0)];
        let (moments, total) = Pass::new(data.rows(), 16 * data.columns()).fold(|rows| {
            let mut moments: Vec<_> = origin
                .iter()
                .map(|&first| Moments { min: first, max: first, sum: 0.0, squares: 0.0 })
                .collect();
            let mut total = 0.0;
            for row in rows.filter(|&row| weight_of(row) > 0.0) {
                let weight = weight_of(row);
                total += weight;
                for ((moments, &value), first) in moments.iter_mut().zip(&data[row]).zip(origin) {
                    let sum = weight * (value - first);
                    moments.merge(Moments { min: value, max: value, sum, squares: sum * (value - first) });
                }
            }
            (moments, total)
        });
        let summarize = |(moments, first): (&Moments, &f64)| {
            let shift = moments.sum / total;
            let deviation = (moments.squares / total - shift * shift).max(0.0).sqrt();
            Self { min: moments.min, max: moments.max, mean: first + shift, deviation }
        };
        moments.iter().zip(origin).map(summarize).collect()
    }

    /// Whether the values differ by no more than rounding.
    pub fn is_constant(&self) -> bool {
        self.max - self.min <= (4.0 * f64::EPSILON * self.max.abs()).max(1.0 / MAX_MAGNITUDE)
    }
}

/// How columns are brought to comparable sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    /// A scaled copy of data with as many columns.
    pub fn apply(&self, data: &Samples) -> Matrix {
        self.map(data, |value, offset, unit| (value - offset) / unit)
    }

    /// Scales the columns of one or more tiles in place.
    pub fn apply_to_tiles(&self, tiles: &mut [Column]) {
        for (column, (offset, unit)) in tiles.iter_mut().zip(self.pairs().cycle()) {
            if (offset, unit) != (0.0, 1.0) {
                column.iter_mut().for_each(|value| *value = (*value - offset) / unit);
            }
        }
    }

    /// The summaries of the columns once scaled.
    pub fn apply_to_summaries(&self, columns: &[ColumnSummary]) -> Vec<ColumnSummary> {
        let scaled = |(column, (offset, unit)): (&ColumnSummary, (f64, f64))| ColumnSummary {
            min: (column.min - offset) / unit,
            max: (column.max - offset) / unit,
            mean: (column.mean - offset) / unit,
            deviation: column.deviation / unit,
        };
        columns.iter().zip(self.pairs()).map(scaled).collect()
    }

    /// Scaled data, back in its first units.
    pub fn restore(&self, scaled: &Samples) -> Matrix {
        self.map(scaled, |value, offset, unit| value * unit + offset)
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

impl TryFrom<Vec<(f64, f64)>> for Scaling {
    type Error = crate::Error;

    /// Takes each column's offset and unit.
    fn try_from(pairs: Vec<(f64, f64)>) -> Result<Self> {
        for &(offset, unit) in &pairs {
            ensure!(
                offset.abs() <= MAX_MAGNITUDE && (1e-120..=1e120).contains(&unit),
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
