//! One cluster's shape, and the rows of a tile as it sees them.

use anfis_core::simd::{Column, Lanes, Real, Simd, TILE};

use super::factor::{Whitening, packed};

/// It lies in the columns that vary.
#[derive(Clone, Debug)]
pub(super) struct Ellipsoid {
    /// The lower triangle, row after row.
    pub covariance: Vec<f64>,
    pub whitening: Whitening,
    /// The covariance's inverse.
    pub precision: Vec<f64>,
    /// Its share of the rows.
    pub share: f64,
}

/// What is known of one row's missing cells, given its others.
pub(super) struct Missing<'a> {
    pub lane: usize,
    pub columns: &'a [usize],
    /// The lower triangle of their covariance.
    pub covariance: &'a [f64],
    pub log_determinant: f64,
}

impl Ellipsoid {
    pub fn new(size: usize, covariance: Vec<f64>, share: f64) -> Self {
        let whitening = Whitening::of(size, |row, column| covariance[packed(row, column)]);
        Self { precision: whitening.inverse(), whitening, covariance, share }
    }

    /// The squared Mahalanobis length of each row's offsets from the center.
    #[inline(always)]
    pub fn length<S: Simd>(&self, simd: S, offsets: &[Column]) -> Lanes<S> {
        let mut length = Lanes::splat(simd, 0.0);
        let mut rest = &self.whitening.triangle[..];
        for count in 1..=offsets.len() {
            let line;
            (line, rest) = rest.split_at(count);
            let mut white = length.constant(0.0);
            for (&factor, offset) in line.iter().zip(offsets) {
                white = offset.load(simd).times_plus(white.constant(factor), white);
            }
            length = white.times_plus(white, length);
        }
        length
    }

    /// Gives each missing offset its likeliest value. The length is then that of the other cells alone.
    pub fn complete(&self, offsets: &mut [Column], mut each: impl FnMut(Missing)) {
        let mut columns = Vec::new();
        for lane in 0..TILE {
            columns.clear();
            columns.extend((0..offsets.len()).filter(|&at| offsets[at][lane].is_nan()));
            if columns.is_empty() {
                continue;
            }
            columns.iter().for_each(|&at| offsets[at][lane] = 0.0);
            let pull = |&at: &usize| -> f64 {
                offsets
                    .iter()
                    .enumerate()
                    .map(|(other, it)| self.precision[packed(at, other)] * it[lane])
                    .sum()
            };
            let pulls: Vec<f64> = columns.iter().map(pull).collect();
            let own = Whitening::of(columns.len(), |a, b| self.precision[packed(columns[a], columns[b])]);
            let covariance = own.inverse();
            for (a, &at) in columns.iter().enumerate() {
                offsets[at][lane] =
                    -pulls.iter().enumerate().map(|(b, pull)| covariance[packed(a, b)] * pull).sum::<f64>();
            }
            each(Missing {
                lane,
                columns: &columns,
                covariance: &covariance,
                log_determinant: -own.log_determinant,
            });
        }
    }
}
