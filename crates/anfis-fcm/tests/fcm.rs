//! C-means against worked cases and a literal statement of its update.

use anfis_core::{Matrix, Scale, Silent, Stop};
use anfis_fcm::FuzzyCMeans;
use anfis_kernel::Kernel;
use anfis_testkit::{blobs, largest_gap, same_partition, squared_distance, uniform};
use approx::assert_relative_eq;

/// One update of the centers, plain or with a Gaussian kernel of the given width.
fn naive_step(data: &Matrix, centers: &Matrix, m: f64, width: Option<f64>) -> Matrix {
    let kernel = |row: &[f64], center: &[f64]| {
        width.map(|width| (-squared_distance(row, center) / (width * width)).exp())
    };
    let distance = |row: &[f64], center: &[f64]| {
        kernel(row, center).map_or(squared_distance(row, center), |k| 2.0 - 2.0 * k)
    };
    let mut moved = Vec::new();
    for center in centers.iter() {
        let weight = |row: &[f64]| {
            let sum: f64 = centers
                .iter()
                .map(|other| (distance(row, center) / distance(row, other)).powf(1.0 / (m - 1.0)))
                .sum();
            sum.powf(-m) * kernel(row, center).unwrap_or(1.0)
        };
        let mass: f64 = data.iter().map(weight).sum();
        moved.extend(
            (0..data.columns()).map(|at| data.iter().map(|row| weight(row) * row[at]).sum::<f64>() / mass),
        );
    }
    Matrix::new(moved, data.columns()).unwrap()
}

fn turns(rows: usize, count: usize) -> Vec<usize> {
    (0..rows).map(|row| row % count).collect()
}

#[test]
fn updates_match_the_naive_ones_for_any_fuzzifier() {
    let data = blobs(205, 5, 3, 0.2, 1);
    let start = uniform(3, 5, 9);
    for m in [2.0, 1.2, 1.7, 3.0, 4.5] {
        for width in [None, Some(0.9)] {
            let expected = (0..4).fold(start.clone(), |centers, _| naive_step(&data, &centers, m, width));
            let settings =
                FuzzyCMeans::new(3).start(start.clone()).fuzzifier(m).tolerance(0.0).max_iterations(4);
            let found = settings
                .kernel(width.map_or(Kernel::Linear, Kernel::gaussian_with_width))
                .fit(&data)
                .unwrap();
            assert_eq!((found.iterations(), found.stop()), (4, Stop::IterationLimit));
            assert!(largest_gap(found.centers().values(), expected.values()) < 1e-12);
        }
    }
}

#[test]
fn rows_on_a_center_belong_wholly_to_it() {
    for m in [2.0, 1.7, 4.5] {
        let clusters = FuzzyCMeans::new(2).fuzzifier(m).fit(&[0.0, 0.0, 1.0, 1.0]).unwrap();
        let mut centers = clusters.centers().values().to_vec();
        centers.sort_by(f64::total_cmp);
        assert_eq!(centers, [0.0, 1.0]);
        assert!(clusters.memberships(&[0.0, 1.0]).unwrap().values().iter().all(|&u| u == 0.0 || u == 1.0));
    }
}

#[test]
fn coincident_centers_share_equally() {
    let start = Matrix::new(vec![0.0, 0.0, 1.0], 1).unwrap();
    let clusters =
        FuzzyCMeans::new(3).start(start).fuzzifier(2.0).max_iterations(0).fit(&[0.0, 1.0, 2.0]).unwrap();
    assert_eq!(clusters.memberships(&[0.0]).unwrap().values(), [0.5, 0.5, 0.0]);
}

#[test]
fn too_many_clusters_gives_both_counts() {
    let error = FuzzyCMeans::new(3).fit(&[0.0, -0.0, 1.0, 1.0]).unwrap_err();
    assert_eq!(error.to_string(), "cannot find 3 clusters in data with 2 distinct row(s)");
}

#[test]
fn units_and_offsets_do_not_change_the_partition() {
    let data = blobs(150, 4, 3, 0.25, 3);
    for kernel in [Kernel::Linear, Kernel::gaussian(), Kernel::Fisher, Kernel::multiple()] {
        let memberships = |map: fn(f64) -> f64| {
            let data = Matrix::new(data.values().iter().copied().map(map).collect::<Vec<_>>(), 4).unwrap();
            FuzzyCMeans::new(3)
                .kernel(kernel.clone())
                .fit(&data)
                .unwrap()
                .memberships(&data)
                .unwrap()
                .into_values()
        };
        assert!(largest_gap(&memberships(|x| x), &memberships(|x| x * 1e-4)) < 1e-4, "{kernel:?}");
        assert!(largest_gap(&memberships(|x| x), &memberships(|x| x + 1e6)) < 1e-3, "{kernel:?}");
    }
}

#[test]
fn every_tight_blob_is_found_in_thirty_dimensions() {
    for seed in 0..10 {
        let data = blobs(200, 30, 25, 0.02, seed);
        let labels = FuzzyCMeans::new(25).seed(seed).fit(&data).unwrap().labels(&data).unwrap();
        assert!(same_partition(&labels, &turns(200, 25)));
    }
}

#[test]
fn the_default_fuzzifier_drops_only_to_avoid_collapse() {
    let data = blobs(1500, 64, 10, 0.4, 5);
    let collapsed = FuzzyCMeans::new(10).fuzzifier(2.0).fit(&data).unwrap();
    assert!(squared_distance(&collapsed.centers()[0], &collapsed.centers()[1]) < 1e-3);
    let clusters = FuzzyCMeans::new(10).fit(&data).unwrap();
    let centers = clusters.centers();
    assert!(clusters.fuzzifier() < 2.0);
    assert!((0..10).all(|a| (0..a).all(|b| squared_distance(&centers[a], &centers[b]) > 0.1)));
    assert_eq!(FuzzyCMeans::new(3).fit(&blobs(150, 4, 3, 0.1, 5)).unwrap().fuzzifier(), 2.0);
}

#[test]
fn the_objective_never_rises_under_any_kernel() {
    let data = blobs(120, 3, 3, 0.15, 7);
    let polynomial = Kernel::Polynomial { degree: 4, offset: 0.5 };
    let sum = Kernel::Sum(vec![(1.0, Kernel::Fisher), (2.0, Kernel::gaussian())]);
    for kernel in [
        Kernel::gaussian(),
        Kernel::Cauchy { width: None },
        polynomial,
        Kernel::Fisher,
        sum,
        Kernel::multiple(),
    ] {
        let settings = FuzzyCMeans::new(3).fuzzifier(2.0).starts(1).kernel(kernel);
        let objectives: Vec<f64> = (0..15)
            .map(|limit| settings.clone().max_iterations(limit).fit(&data).unwrap().objective())
            .collect();
        assert!(objectives.windows(2).all(|pair| pair[1] <= pair[0] * (1.0 + 1e-12)), "{objectives:?}");
        assert!(objectives[14] < 0.95 * objectives[0]);
    }
}

#[test]
fn learned_weights_favor_the_kernel_that_shows_the_clusters() {
    let data = blobs(300, 2, 3, 0.03, 11);
    let kernels = vec![Kernel::gaussian_with_width(0.001), Kernel::gaussian_with_width(0.5)];
    let clusters = FuzzyCMeans::new(3).kernel(Kernel::Multiple(kernels)).fit(&data).unwrap();
    assert_relative_eq!(clusters.kernel_shares().iter().sum::<f64>(), 1.0, epsilon = 1e-12);
    assert!(clusters.kernel_shares()[1] > 0.9);
    assert!(same_partition(&clusters.labels(&data).unwrap(), &turns(300, 3)));
}

#[test]
fn a_weight_counts_as_repeating_the_row() {
    let data = blobs(50, 2, 2, 0.2, 2);
    let weights: Vec<f64> = (0..50).map(|row| f64::from(row % 4)).collect();
    let repeated = data.select_rows(&(0..50).flat_map(|row| vec![row; row % 4]).collect::<Vec<_>>()).unwrap();
    let settings =
        FuzzyCMeans::new(2).start(uniform(2, 2, 0)).scale(Scale::Standard).kernel(Kernel::gaussian());
    let weighted = settings.fit_with(&data, Some(&weights), &Silent).unwrap();
    assert!(
        largest_gap(weighted.centers().values(), settings.fit(&repeated).unwrap().centers().values()) < 1e-10
    );
}
