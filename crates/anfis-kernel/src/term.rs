//! One kernel of a sum: its distance, and the derivatives that move a center.

use std::sync::Arc;

use anfis_core::simd::{Column, Lanes, Real, Simd, TILE};
use anfis_core::{Result, Scaling, check, vectorized};

use crate::KernelFunction;

/// Stands in for a distance that overflowed.
const FAR: f64 = 1e250;

#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub weight: f64,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Linear,
    Gaussian {
        width: f64,
    },
    Cauchy {
        width: f64,
    },
    Polynomial {
        degree: u32,
        offset: f64,
    },
    Fisher {
        standard: Scaling,
    },
    /// `steps` are those of the finite differences, one per column.
    Custom {
        function: Arc<dyn KernelFunction>,
        steps: Vec<f64>,
    },
}

impl Form {
    pub fn check(&self, columns: usize) -> Result<()> {
        match self {
            Self::Linear | Self::Custom { .. } => Ok(()),
            Self::Gaussian { width } | Self::Cauchy { width } => check::positive("kernel_width", *width),
            Self::Polynomial { degree, offset } => {
                check::setting("degree", degree, (1..=16).contains(degree), "from 1 to 16")?;
                check::non_negative("offset", *offset)
            }
            Self::Fisher { standard } => standard.require_columns(columns),
        }
    }

    /// Whether the distance is a concave function of the Euclidean one.
    pub fn is_radial(&self) -> bool {
        matches!(self, Self::Linear | Self::Gaussian { .. } | Self::Cauchy { .. })
    }

    /// Replaces the squared Euclidean distances from `tile` to `points` with this kernel's.
    pub fn induce(&self, tile: &[Column], points: &[f64], distances: &mut [Column]) {
        let pairs = points.chunks_exact(tile.len()).zip(distances);
        match self {
            Self::Linear => {}
            Self::Gaussian { width } => vectorized!(simd => for (_, distance) in pairs {
                *distance = ((distance.load(simd) * -width.powi(-2)).exp_m1() * -2.0).store();
            }),
            Self::Cauchy { width } => vectorized!(simd => for (_, distance) in pairs {
                let squared = distance.load(simd);
                *distance = (squared * 2.0 / (squared + width * width)).store();
            }),
            &Self::Polynomial { degree, offset } => vectorized!(simd => {
                let mut own = Lanes::splat(simd, offset);
                for column in tile {
                    own += column.load(simd).squared();
                }
                let own = own.power(degree);
                for (point, distance) in pairs {
                    let cross = (dot(simd, tile, point) + offset).power(degree);
                    let of_point = (norm_squared(point) + offset).power(degree);
                    *distance = bounded(own - cross * 2.0 + of_point).store();
                }
            }),
            Self::Fisher { standard } => vectorized!(simd => for (point, distance) in pairs {
                let mut sum = Lanes::splat(simd, 0.0);
                for ((column, &value), (mean, deviation)) in tile.iter().zip(point).zip(standard.pairs()) {
                    let gap = (column.load(simd) - value) * deviation.recip();
                    let both = gap + 2.0 * (value - mean) / deviation;
                    sum = gap.squared().times_plus((both * 0.5).times_plus(both, sum.constant(1.0)), sum);
                }
                *distance = bounded(sum).store();
            }),
            Self::Custom { function, .. } => {
                let rows = rows_of(tile);
                for (point, distance) in pairs {
                    for (cell, row) in distance.iter_mut().zip(&rows) {
                        *cell = custom_distance(function.as_ref(), row, point);
                    }
                }
            }
        }
    }

    /// A radial distance's derivative in the squared Euclidean distance, given its own value.
    #[inline(always)]
    pub fn slope<R: Real>(&self, distance: R) -> R {
        let similarity = (distance * 0.5).complement();
        match self {
            Self::Gaussian { width } => similarity * (2.0 / (width * width)),
            Self::Cauchy { width } => similarity.squared() * (2.0 / (width * width)),
            _ => distance.constant(1.0),
        }
    }

    /// For each column, the limit of `distance(point, point + h) / h²` as h shrinks along it.
    pub fn metric(&self, point: &[f64]) -> Vec<f64> {
        match self {
            &Self::Polynomial { degree, offset } => {
                let own = norm_squared(point) + offset;
                let p = f64::from(degree);
                let bend = (p - 1.0) * own.power(degree.saturating_sub(2));
                point.iter().map(|value| p * (own.power(degree - 1) + bend * value * value)).collect()
            }
            Self::Fisher { standard } => (point.iter().zip(standard.pairs()))
                .map(|(value, (mean, deviation))| {
                    (1.0 + 2.0 * ((value - mean) / deviation).powi(2)) / deviation.powi(2)
                })
                .collect(),
            Self::Custom { function, steps } => (steps.iter().enumerate())
                .map(|(at, &step)| {
                    custom_distance(function.as_ref(), point, &nudged(point, at, step)) / (step * step)
                })
                .collect(),
            radial => vec![radial.slope(0.0); point.len()],
        }
    }

    /// For a kernel that is not radial: `−½ ∂distance/∂point`, a column for each coordinate.
    pub fn force(&self, tile: &[Column], point: &[f64], force: &mut [Column]) {
        let coordinates = force.iter_mut().zip(tile).zip(point);
        match self {
            &Self::Polynomial { degree, offset } => vectorized!(simd => {
                let cross = (dot(simd, tile, point) + offset).power(degree - 1) * f64::from(degree);
                let own = (norm_squared(point) + offset).power(degree - 1) * f64::from(degree);
                for ((force, column), &value) in coordinates {
                    *force = (cross * column.load(simd) - own * value).store();
                }
            }),
            Self::Fisher { standard } => vectorized!(simd => {
                for (((force, column), &value), (mean, deviation)) in coordinates.zip(standard.pairs()) {
                    let z = (column.load(simd) - mean) * deviation.recip();
                    let own = (value - mean) / deviation;
                    *force = ((z - own) * ((z + own) * own + 1.0) * deviation.recip()).store();
                }
            }),
            Self::Custom { function, steps } => {
                let rows = rows_of(tile);
                for (at, (force, &step)) in force.iter_mut().zip(steps).enumerate() {
                    let ends = [nudged(point, at, -step), nudged(point, at, step)];
                    for (cell, row) in force.iter_mut().zip(&rows) {
                        let [behind, ahead] =
                            ends.each_ref().map(|end| custom_distance(function.as_ref(), row, end));
                        *cell = (behind - ahead) / (4.0 * step);
                    }
                }
            }
            Self::Linear | Self::Gaussian { .. } | Self::Cauchy { .. } => {
                unreachable!("radial kernels use `slope`")
            }
        }
    }
}

/// Removes the small negatives that cancellation leaves, and the NaN that overflow leaves.
#[inline(always)]
fn bounded<R: Real>(distance: R) -> R {
    distance.if_below(distance.constant(FAR), distance.at_least(0.0), distance.constant(FAR))
}

#[inline(always)]
fn dot<S: Simd>(simd: S, tile: &[Column], point: &[f64]) -> Lanes<S> {
    let mut sum = Lanes::splat(simd, 0.0);
    for (column, &value) in tile.iter().zip(point) {
        sum = column.load(simd).times_plus(sum.constant(value), sum);
    }
    sum
}

fn norm_squared(point: &[f64]) -> f64 {
    point.iter().map(|value| value * value).sum()
}

fn custom_distance(function: &dyn KernelFunction, a: &[f64], b: &[f64]) -> f64 {
    bounded(function.value(a, a) - 2.0 * function.value(a, b) + function.value(b, b))
}

fn rows_of(tile: &[Column]) -> Vec<Vec<f64>> {
    (0..TILE).map(|lane| tile.iter().map(|column| column[lane]).collect()).collect()
}

fn nudged(point: &[f64], at: usize, step: f64) -> Vec<f64> {
    let mut point = point.to_vec();
    point[at] += step;
    point
}
