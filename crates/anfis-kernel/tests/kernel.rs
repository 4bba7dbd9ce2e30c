//! Every kernel against its textbook formula.

use anfis_core::random::{self, RngExt};
use anfis_core::simd::{Column, TILE};
use anfis_core::{ColumnSummary, Matrix, Tiles};
use anfis_kernel::{Distance, Kernel, KernelFunction, PullSums};
use approx::assert_relative_eq;

#[derive(Debug)]
struct Laplace;

impl KernelFunction for Laplace {
    fn value(&self, a: &[f64], b: &[f64]) -> f64 {
        (-(1.0 + squared_gap(a, b)).sqrt()).exp()
    }
}

fn squared_gap(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum()
}

fn naive(kernel: &Kernel, columns: &[ColumnSummary], a: &[f64], b: &[f64]) -> f64 {
    let dot: f64 = a.iter().zip(b).map(|(a, b)| a * b).sum();
    match kernel {
        Kernel::Linear => dot,
        Kernel::Gaussian { width } => (-squared_gap(a, b) / width.unwrap().powi(2)).exp(),
        Kernel::Cauchy { width } => 1.0 / (1.0 + squared_gap(a, b) / width.unwrap().powi(2)),
        Kernel::Polynomial { degree, offset } => (dot + offset).powi(*degree as i32),
        Kernel::Fisher => (columns.iter().enumerate())
            .map(|(at, column)| {
                let [a, b] = [a[at], b[at]].map(|value| (value - column.mean) / column.deviation);
                a * b + (a * a - 1.0) * (b * b - 1.0) / 2.0
            })
            .sum(),
        Kernel::Sum(parts) => parts.iter().map(|(weight, part)| weight * naive(part, columns, a, b)).sum(),
        Kernel::Custom(function) => function.value(a, b),
        Kernel::Multiple(_) => unreachable!(),
        other => panic!("{other:?} has no reference formula"),
    }
}

fn kernels() -> Vec<Kernel> {
    let mut kernels = vec![
        Kernel::Linear,
        Kernel::gaussian_with_width(1.3),
        Kernel::Cauchy { width: Some(0.7) },
        Kernel::Polynomial { degree: 3, offset: 0.5 },
        Kernel::Fisher,
        Kernel::custom(Laplace),
    ];
    kernels.push(Kernel::Sum(
        kernels.iter().zip(1..).map(|(kernel, at)| (0.3 * f64::from(at), kernel.clone())).collect(),
    ));
    kernels
}

fn rows() -> Matrix {
    let mut generator = random::seeded(5);
    Matrix::new((0..3 * TILE).map(|_| generator.random_range(-1.0..2.0)).collect::<Vec<_>>(), 3).unwrap()
}

#[test]
fn distances_follow_from_the_kernels() {
    let data = rows();
    let columns = ColumnSummary::of(&data);
    let tiles = Tiles::new(&data, None);
    for kernel in kernels() {
        let mut found = [Column::ZERO; 5];
        Distance::induced_by(&kernel, &columns, 1.0).unwrap().measure(
            tiles.tile(0),
            &data.values()[..15],
            &mut found,
        );
        for (point, found) in data.iter().zip(found) {
            for (row, found) in data.iter().zip(found.0) {
                let k = |a, b| naive(&kernel, &columns, a, b);
                // The naive form cancels, so it is only good to an absolute error.
                assert_relative_eq!(
                    found,
                    k(row, row) - 2.0 * k(row, point) + k(point, point),
                    epsilon = 1e-11
                );
            }
        }
    }
}

#[test]
fn a_very_wide_gaussian_keeps_its_digits() {
    let distance =
        Distance::induced_by(&Kernel::gaussian_with_width(1e9), &ColumnSummary::of(&rows()), 1.0).unwrap();
    assert_relative_eq!(
        distance.between(&[0.0; 3], &[1.0, 0.0, 0.0]),
        2e-18,
        epsilon = 0.0,
        max_relative = 1e-14
    );
}

#[test]
fn the_metric_is_the_distance_between_close_points() {
    let columns = ColumnSummary::of(&rows());
    for kernel in kernels() {
        let distance = Distance::induced_by(&kernel, &columns, 1.0).unwrap();
        let close = distance.between(&[0.3, 1.0, -0.5], &[0.3, 1.0001, -0.5]) / 1e-8;
        assert_relative_eq!(distance.metric(&[0.3, 1.0, -0.5])[1], close, max_relative = 1e-3);
    }
}

#[test]
fn repeated_steps_end_where_the_summed_distance_is_flat() {
    let data = rows();
    let columns = ColumnSummary::of(&data);
    let tiles = Tiles::new(&data, None);
    for kernel in kernels() {
        let distance = Distance::induced_by(&kernel, &columns, 1.0).unwrap();
        let mut point = vec![0.2, 0.9, 0.4];
        for _ in 0..6000 {
            let mut distances = [Column::ZERO];
            let mut sums = PullSums::new(&distance, &point);
            distance.measure(tiles.tile(0), &point, &mut distances);
            sums.add(tiles.tile(0), &distances, &[*tiles.weights(0)]);
            let step = sums.finish().step();
            point.iter_mut().zip(step).for_each(|(value, step)| *value += 0.2 * step);
        }
        for at in 0..3 {
            let total = |shift: f64| {
                let mut moved = point.clone();
                moved[at] += shift;
                data.iter().map(|row| distance.between(row, &moved)).sum::<f64>()
            };
            let slope = (total(1e-5) - total(-1e-5)) / 2e-5;
            assert!(slope.abs() < 1e-4 * total(0.0), "{kernel:?} has slope {slope}");
        }
    }
}

#[test]
fn bad_settings_are_named() {
    let message = |kernel: Kernel| {
        Distance::induced_by(&kernel, &ColumnSummary::of(&rows()), 1.0).unwrap_err().to_string()
    };
    assert_eq!(
        message(Kernel::gaussian_with_width(0.0)),
        "`kernel_width` must be finite and above 0, but is 0.0"
    );
    assert_eq!(
        message(Kernel::Polynomial { degree: 0, offset: 1.0 }),
        "`degree` must be from 1 to 16, but is 0"
    );
    assert_eq!(message(Kernel::Sum(vec![])), "a sum of kernels needs at least one kernel");
}
