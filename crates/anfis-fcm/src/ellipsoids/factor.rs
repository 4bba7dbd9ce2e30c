//! Cholesky's factor of a small covariance. It is here so that clustering needs no linear algebra library.

/// A pivot is at least this share of its diagonal entry, so that rounding cannot make one negative.
const LEAST_PIVOT: f64 = 1e-14;

/// The inverse of the lower-triangular L with `L Lᵀ = matrix`. It turns that covariance into the identity.
#[derive(Clone, Debug)]
pub(super) struct Whitening {
    /// Row after row, each up to its diagonal.
    pub triangle: Vec<f64>,
    /// That of the matrix.
    pub log_determinant: f64,
    size: usize,
}

/// The place of an entry in a lower triangle that lies row after row.
pub(super) const fn packed(row: usize, column: usize) -> usize {
    if row >= column { row * (row + 1) / 2 + column } else { column * (column + 1) / 2 + row }
}

impl Whitening {
    /// `entry` gives the matrix, which has a positive diagonal.
    pub fn of(size: usize, entry: impl Fn(usize, usize) -> f64) -> Self {
        let mut factor = vec![0.0; packed(size, 0)];
        let mut triangle = factor.clone();
        let mut log_determinant = 0.0;
        for row in 0..size {
            for column in 0..=row {
                let pairs = factor[packed(row, 0)..][..column].iter().zip(&factor[packed(column, 0)..]);
                let rest = entry(row, column) - pairs.map(|(a, b)| a * b).sum::<f64>();
                factor[packed(row, column)] = if column < row {
                    rest / factor[packed(column, column)]
                } else {
                    rest.max(LEAST_PIVOT * entry(row, row)).sqrt()
                };
            }
            let pivot = factor[packed(row, row)];
            log_determinant += 2.0 * pivot.ln();
            let (above, own) = triangle.split_at_mut(packed(row, 0));
            own[row] = pivot.recip();
            for earlier in 0..row {
                let share = factor[packed(row, earlier)] / pivot;
                let entries = own.iter_mut().zip(&above[packed(earlier, 0)..][..=earlier]);
                entries.for_each(|(own, above)| *own -= share * above);
            }
        }
        Self { triangle, log_determinant, size }
    }

    /// The lower triangle of the matrix's inverse.
    pub fn inverse(&self) -> Vec<f64> {
        let mut inverse = vec![0.0; self.triangle.len()];
        for at in 0..self.size {
            let line = &self.triangle[packed(at, 0)..][..=at];
            for (row, a) in line.iter().enumerate() {
                inverse[packed(row, 0)..][..=row].iter_mut().zip(line).for_each(|(sum, b)| *sum += a * b);
            }
        }
        inverse
    }
}
