//! Subtractive clustering against worked cases and a literal statement of Chiu's algorithm.

use std::ops::ControlFlow;

use anfis_core::{
    AsSamples, ColumnSummary, Error, Matrix, Scaling, Silent, UncheckedSamples, UncheckedScaling,
};
use anfis_kernel::Kernel;
use anfis_subtractive::Subtractive;
use anfis_testkit::{blobs, normal, squared_distance, uniform};
use approx::assert_relative_eq;

/// Chiu's steps one by one, for a squared distance on range-scaled rows.
fn naive(data: &Matrix, squared: impl Fn(&[f64], &[f64]) -> f64) -> Vec<(usize, f64)> {
    let data = Scaling::range(&ColumnSummary::of(data)).apply(data);
    let mut potentials: Vec<f64> =
        data.iter().map(|a| data.iter().map(|b| (-4.0 * squared(a, b)).exp()).sum()).collect();
    let mut centers: Vec<(usize, f64)> = Vec::new();
    loop {
        let highest = potentials.iter().copied().fold(0.0, f64::max);
        let row = potentials.iter().position(|&potential| potential >= highest * (1.0 - 1e-12)).unwrap();
        let share = centers.first().map_or(1.0, |first| highest / first.1);
        let nearest =
            centers.iter().map(|center| squared(&data[row], &data[center.0]).sqrt()).fold(f64::MAX, f64::min);
        if share <= 0.15 {
            return centers;
        } else if share <= 0.5 && share + nearest < 1.0 {
            potentials[row] = 0.0;
            continue;
        }
        centers.push((row, highest));
        for (potential, other) in potentials.iter_mut().zip(data.iter()) {
            *potential = (*potential - highest * (-4.0 * squared(other, &data[row]) / 1.5625).exp()).max(0.0);
        }
    }
}

fn assert_matches(settings: Subtractive, data: &Matrix, squared: impl Fn(&[f64], &[f64]) -> f64) {
    let (found, (rows, potentials)): (_, (Vec<_>, Vec<_>)) =
        (settings.fit(data).unwrap(), naive(data, squared).into_iter().unzip());
    assert_eq!(found.center_rows(), rows);
    assert_relative_eq!(found.potentials(), &potentials[..], max_relative = 1e-11);
}

#[test]
fn worked_cases_on_one_column() {
    let rows = |values: &[f64]| Subtractive::new().fit(values).unwrap().center_rows().to_vec();
    assert_eq!(rows(&[0.0, 1.0]), [0, 1]);
    assert_eq!(rows(&[0.0, 0.0, 0.0, 0.0, 0.0, 1.0]), [0, 5]);
    assert_eq!(rows(&[vec![0.0; 10], vec![1.0]].concat()), [0]);
    assert_eq!(rows(&[0.0, 0.0, 0.0, 0.0, 0.4, 1.0]), [0, 5]);
}

#[test]
fn plain_kernel_and_per_column_forms_match_the_naive_algorithm() {
    for seed in 0..12 {
        let data = blobs(20 + 37 * seed as usize, 3, 4, 0.15, seed);
        assert_matches(Subtractive::new().radius(0.3), &data, |a, b| squared_distance(a, b) / 0.09);
        let gaussian = |a: &[f64], b: &[f64]| 2.0 * (1.0 - (-squared_distance(a, b) / 0.64).exp()) / 0.25;
        assert_matches(Subtractive::new().kernel(Kernel::gaussian_with_width(0.8)), &data, gaussian);
        let radii = [0.2, 0.5, 0.9];
        let stretched = |a: &[f64], b: &[f64]| (0..3).map(|at| ((a[at] - b[at]) / radii[at]).powi(2)).sum();
        assert_matches(Subtractive::new().radii(radii), &data, stretched);
    }
}

#[test]
fn widths_follow_the_radius_the_range_and_the_kernel() {
    let data = [[0.0, 10.0], [2.0, 50.0]];
    let widths = |settings: Subtractive| settings.fit(&data).unwrap().widths().to_vec();
    let plain = [0.2 * 2.0 / 8f64.sqrt(), 0.6 * 40.0 / 8f64.sqrt()];
    let settings = Subtractive::new().radii([0.2, 0.6]);
    assert_relative_eq!(widths(settings.clone())[..], plain[..], max_relative = 1e-14);
    assert_relative_eq!(
        widths(settings.clone().kernel(Kernel::gaussian()))[..],
        plain[..],
        max_relative = 1e-14
    );
    let wide = widths(settings.clone().kernel(Kernel::gaussian_with_width(2.0)));
    assert_relative_eq!(wide[1], plain[1] * 2f64.sqrt(), max_relative = 1e-14);
    assert_relative_eq!(
        widths(settings.bounds([(0.0, 4.0), (10.0, 50.0)]))[0],
        2.0 * plain[0],
        max_relative = 1e-14
    );
}

#[test]
fn a_weight_counts_as_repeating_the_row() {
    let weighted =
        Subtractive::new().fit_with(&[0.0, 1.0, 9.0].as_samples().unwrap(), Some(&[10.0, 1.0, 0.0]), &Silent);
    assert_eq!(weighted.unwrap().center_rows(), [0]);
}

#[test]
fn a_fixed_count_gives_that_many_different_rows() {
    let clusters = Subtractive::new().radius(5.0).clusters(9).fit(&uniform(40, 2, 1)).unwrap();
    assert!(clusters.centers().require_distinct_rows(9, None).is_ok());
}

#[test]
fn memberships_are_normalized_closeness_even_far_away() {
    let clusters = Subtractive::new().fit(&[0.0, 1.0]).unwrap();
    let memberships = clusters.memberships(&[0.25, 1e6]).unwrap();
    assert_relative_eq!(memberships[0][0], 1.0 / (1.0 + (-8f64).exp()), max_relative = 1e-14);
    assert_relative_eq!(memberships[1][1], 1.0);
    assert_eq!(clusters.labels(&[0.25, 1e6]).unwrap(), [0, 1]);
}

#[test]
fn ruling_out_rows_gives_the_centers_of_all_pairs() {
    let repeated = blobs(41_000, 3, 5, 0.05, 8)
        .select_rows(&(0..30_000).map(|at| at * at % 16_993).chain(0..41_000).collect::<Vec<_>>())
        .unwrap();
    // Its symmetry ties the potentials.
    let lattice =
        Matrix::from_rows(&(0..6400).map(|at| [at / 80, at % 80].map(f64::from)).collect::<Vec<_>>())
            .unwrap();
    let heavy_tailed =
        Matrix::new(normal(42_000, 2, 3).values().iter().map(|z| z.powi(3)).collect::<Vec<_>>(), 2).unwrap();
    for data in [
        blobs(40_000, 8, 10, 0.05, 1),
        uniform(41_000, 2, 2),
        uniform(9000, 6, 2),
        lattice,
        repeated,
        heavy_tailed,
    ] {
        for kernel in [Kernel::Linear, Kernel::gaussian()] {
            let settings = Subtractive::new().kernel(kernel);
            let pruned = settings.fit(&data).unwrap();
            let full = settings.all_pairs(true).fit(&data).unwrap();
            assert_eq!(pruned.center_rows(), full.center_rows());
            assert_relative_eq!(pruned.potentials(), full.potentials(), max_relative = 1e-11);
        }
    }
}

#[test]
fn an_observer_can_cancel() {
    let outcome = Subtractive::new().fit_with(&uniform(500, 2, 0), None, &|_| ControlFlow::Break(()));
    assert!(matches!(outcome, Err(Error::Cancelled)));
}

#[test]
fn values_past_the_bounds_count_as_the_bounds() {
    let settings = Subtractive::new().bounds([(0.0, 1.0)]);
    let clusters = settings.fit(&[0.1, 0.12, 5.0, 70.0, 900.0]).unwrap();
    assert_eq!(
        clusters.centers().values(),
        settings.fit(&[0.1, 0.12, 1.0, 1.0, 1.0]).unwrap().centers().values()
    );
    assert_eq!(clusters.centers()[0], [1.0]);
}
