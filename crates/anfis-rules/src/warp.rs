//! How rules read a row: some inputs on a logarithmic scale, and some held near their range.

use anfis_core::simd::{Column, Real};
use anfis_core::{MAX_MAGNITUDE, Samples, map_rows, vectorized};

use crate::rounded;

/// `asinh((x − center) / width)`. It is straight within a width of the center and a logarithm beyond, on both
/// sides, so it takes any number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Warp {
    /// Where it is 0.
    pub center: f64,
    /// Above 0.
    pub width: f64,
}

impl Warp {
    /// The warped value, of one number or of a vector of them.
    #[inline(always)]
    pub fn of<R: Real>(self, x: R) -> R {
        let u = (x - self.center) * self.width.recip();
        let size = u.abs().at_most(1e150);
        let log = (size + (size.squared() + 1.0).sqrt()).ln();
        u.if_below(u.constant(0.0), -log, log)
    }

    /// The number with this warped value.
    pub fn inverse(self, warped: f64) -> f64 {
        (self.center + self.width * warped.sinh()).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE)
    }

    /// Whether the width is above 0, and both numbers are within the limits of any input.
    pub fn is_sound(self) -> bool {
        self.center.abs() <= MAX_MAGNITUDE && (MAX_MAGNITUDE.recip()..=MAX_MAGNITUDE).contains(&self.width)
    }

    /// Such as `asinh((x - 3) / 0.5)`, with all digits.
    pub fn formula(self, x: &str) -> String {
        let [center, width] = [self.center.abs(), self.width].map(|value| rounded(value, 17));
        match self.center {
            0.0 => format!("asinh({x} / {width})"),
            ..0.0 => format!("asinh(({x} + {center}) / {width})"),
            _ => format!("asinh(({x} - {center}) / {width})"),
        }
    }
}

/// What becomes of a row. Each entry has the place of its input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// These come first.
    pub warps: Vec<(usize, Warp)>,
    /// The lowest and the highest value that rules then see.
    pub holds: Vec<(usize, (f64, f64))>,
}

impl Reading {
    /// Whether rows stay as they are.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.warps.is_empty() && self.holds.is_empty()
    }

    /// Reads one row in place.
    #[inline]
    pub fn apply_to_row(&self, row: &mut [f64]) {
        self.warps.iter().for_each(|&(input, warp)| row[input] = warp.of(row[input]));
        self.holds
            .iter()
            .for_each(|&(input, (low, high))| row[input] = row[input].at_least(low).at_most(high));
    }

    /// Reads a tile of rows in place.
    pub fn apply_to_tile(&self, tile: &mut [Column]) {
        vectorized!(simd => {
            for &(input, warp) in &self.warps {
                tile[input] = warp.of(tile[input].load(simd)).store();
            }
            for &(input, (low, high)) in &self.holds {
                tile[input] = tile[input].load(simd).at_least(low).at_most(high).store();
            }
        });
    }

    /// The ends that each of so many inputs is held within, which may be infinite.
    pub fn ends(&self, inputs: usize) -> Vec<(f64, f64)> {
        let mut ends = vec![(f64::NEG_INFINITY, f64::INFINITY); inputs];
        self.holds.iter().for_each(|&(input, hold)| ends[input] = hold);
        ends
    }

    /// The rows as rules read them.
    pub fn apply<'a>(&self, rows: &'a Samples) -> Samples<'a> {
        if self.is_empty() {
            return rows.view();
        }
        map_rows(rows, rows.columns(), 40 * self.warps.len(), || {
            |tile: &mut [Column], warped: &mut [Column]| {
                self.apply_to_tile(tile);
                warped.copy_from_slice(tile);
            }
        })
    }
}

#[test]
fn a_warp_is_the_inverse_hyperbolic_sine() {
    let warp = Warp { center: -3.0, width: 0.5 };
    for x in [-1e90, -7.0, -3.0, -2.999, 0.0, 12.5, 1e100] {
        let exact = ((x + 3.0) / 0.5_f64).asinh();
        assert!((warp.of(x) - exact).abs() <= 1e-14 * exact.abs().max(1.0), "{x}");
        assert!((warp.inverse(exact) - x).abs() <= 1e-12 * x.abs().max(1.0), "{x}");
    }
    assert_eq!(warp.formula("x"), "asinh((x + 3) / 0.5)");
}
