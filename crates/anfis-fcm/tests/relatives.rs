//! The relatives of c-means, against literal statements of their updates in two columns.

use std::f64::consts::TAU;

use anfis_core::{Matrix, Observations};
use anfis_fcm::{ClusterMethod, FuzzyCMeans, FuzzyClusters};
use anfis_testkit::{around, largest_gap, squared_distance, uniform};

const METHODS: [ClusterMethod; 3] =
    [ClusterMethod::GustafsonKessel, ClusterMethod::GathGeva, ClusterMethod::Possibilistic];

/// Three sheared groups.
fn groups(seed: u64) -> Matrix {
    let centers = Matrix::from_rows(&[[0.0, 0.0], [7.0, 0.0], [3.0, 6.0]]).unwrap();
    let round = around(&centers, 300, 1.0, seed);
    Matrix::from_rows(&round.iter().map(|row| [row[0] + 0.8 * row[1], row[1]]).collect::<Vec<_>>()).unwrap()
}

/// At its fixed point, a fit must equal one more update by the book.
fn converged(settings: FuzzyCMeans, data: &Observations) -> FuzzyClusters {
    settings.fuzzifier(2.0).tolerance(1e-12).max_iterations(5000).fit(data).unwrap()
}

fn normalized(values: Vec<f64>) -> Vec<f64> {
    values.iter().map(|value| value / values.iter().sum::<f64>()).collect()
}

/// The squared Mahalanobis distance, and the determinant.
fn mahalanobis(row: &[f64], center: &[f64], covariance: &Matrix) -> (f64, f64) {
    let (x, y, &[a, b, _, d]) =
        (row[0] - center[0], row[1] - center[1], covariance.values().as_array().unwrap());
    ((d * x * x - 2.0 * b * x * y + a * y * y) / (a * d - b * b), a * d - b * b)
}

/// The mean of what each row gives, but for NaN.
fn mean(data: &Matrix, weights: &[Vec<f64>], cluster: usize, of: impl Fn(&[f64]) -> f64) -> f64 {
    let terms = || {
        data.iter()
            .map(&of)
            .zip(weights)
            .filter(|it| !it.0.is_nan())
            .map(|(value, all)| (value, all[cluster]))
    };
    terms().map(|(value, weight)| value * weight).sum::<f64>() / terms().map(|it| it.1).sum::<f64>()
}

fn assert_fixed(data: &Matrix, clusters: &FuzzyClusters, weights: &[Vec<f64>]) {
    for (at, center) in clusters.centers().iter().enumerate() {
        let expected = [0, 1].map(|column| mean(data, weights, at, |row| row[column]));
        assert!(largest_gap(center, &expected) < 1e-6, "{center:?} {expected:?}");
        if let Some(covariances) = clusters.covariances() {
            let entry = |(a, b): (usize, usize)| {
                mean(data, weights, at, |row| (row[a] - center[a]) * (row[b] - center[b]))
            };
            assert!(
                largest_gap(covariances[at].values(), &[(0, 0), (0, 1), (1, 0), (1, 1)].map(entry)) < 1e-6
            );
        }
    }
}

fn squares(memberships: &[Vec<f64>]) -> Vec<Vec<f64>> {
    memberships.iter().map(|row| row.iter().map(|u| u * u).collect()).collect()
}

#[test]
fn gustafson_kessel_matches_its_definition() {
    let data = groups(0);
    let settings = FuzzyCMeans::new(3).method(ClusterMethod::GustafsonKessel).regularization(1e-9);
    let clusters = converged(settings, &data.view().into());
    let covariances = clusters.covariances().unwrap();
    let of_row = |row: &[f64]| {
        let distances =
            clusters.centers().iter().zip(&covariances).map(|(center, it)| mahalanobis(row, center, it));
        normalized(distances.map(|(distance, determinant)| (distance * determinant.sqrt()).recip()).collect())
    };
    let memberships: Vec<Vec<f64>> = data.iter().map(of_row).collect();
    assert!(largest_gap(clusters.memberships(&data).unwrap().values(), &memberships.concat()) < 1e-9);
    assert_fixed(&data, &clusters, &squares(&memberships));
}

#[test]
fn gath_geva_matches_its_definition() {
    let data = groups(1);
    let settings = FuzzyCMeans::new(3).method(ClusterMethod::GathGeva).regularization(1e-9);
    let clusters = converged(settings, &data.view().into());
    let (covariances, found) = (clusters.covariances().unwrap(), clusters.memberships(&data).unwrap());
    let density = |row: &[f64], at: usize| {
        let (distance, determinant) = mahalanobis(row, &clusters.centers()[at], &covariances[at]);
        let share = (found.column(at).sum::<f64>() + 1.0) / 303.0;
        share * (-0.5 * distance).exp() / (TAU * determinant.sqrt())
    };
    let memberships: Vec<Vec<f64>> =
        data.iter().map(|row| normalized((0..3).map(|at| density(row, at)).collect())).collect();
    assert!(largest_gap(found.values(), &memberships.concat()) < 1e-7);
    assert_fixed(&data, &clusters, &memberships);
}

#[test]
fn a_noise_cluster_matches_its_definition() {
    let data = groups(2);
    let clusters = converged(FuzzyCMeans::new(3).noise_distance(3.0), &data.view().into());
    let of_row = |row: &[f64]| {
        let distances = clusters.centers().iter().map(|center| squared_distance(row, center));
        normalized(distances.chain([9.0]).map(f64::recip).collect())[..3].to_vec()
    };
    let memberships: Vec<Vec<f64>> = data.iter().map(of_row).collect();
    assert!(largest_gap(clusters.memberships(&data).unwrap().values(), &memberships.concat()) < 1e-9);
    assert_fixed(&data, &clusters, &squares(&memberships));
    for (row, label) in data.iter().zip(clusters.assign(&data).unwrap()) {
        assert_eq!(label.is_none(), clusters.centers().iter().all(|it| squared_distance(row, it) > 9.0));
    }
}

#[test]
fn possibilistic_c_means_matches_its_definition() {
    let data = groups(3);
    let clusters = converged(FuzzyCMeans::new(3).method(ClusterMethod::Possibilistic), &data.view().into());
    let found = clusters.memberships(&data).unwrap();
    let distance = |row: usize, at: usize| squared_distance(&data[row], &clusters.centers()[at]);
    // One row tells each cluster's γ, which must then explain all others.
    let sizes = [0, 1, 2].map(|at| distance(0, at) * found[0][at] / (1.0 - found[0][at]));
    let mut weights = Vec::new();
    for row in 0..data.rows() {
        let typicalities = [0, 1, 2].map(|at| sizes[at] / (sizes[at] + distance(row, at)));
        assert!(largest_gap(&found[row], &typicalities) < 1e-9);
        let memberships = normalized((0..3).map(|at| distance(row, at).recip()).collect());
        weights.push(memberships.iter().zip(typicalities).map(|(u, t)| u * u + t * t).collect());
    }
    assert_fixed(&data, &clusters, &weights);
}

fn with_gaps(data: &Matrix) -> Observations<'static> {
    let cells =
        data.values().iter().enumerate().map(|(at, &value)| if at % 7 == 0 { f64::NAN } else { value });
    Observations::new(cells.collect::<Vec<_>>(), data.columns()).unwrap()
}

#[test]
fn partial_distances_match_their_definition() {
    let data = with_gaps(&groups(4));
    let clusters = converged(FuzzyCMeans::new(3), &data);
    let (found, mut sums) = (clusters.memberships(&data).unwrap(), [[(0.0, 0.0); 2]; 3]);
    for (row, found) in data.values().chunks(2).zip(found.iter()) {
        let seen = || (0..2).filter(|&at| !row[at].is_nan());
        let factor = 2.0 / seen().count() as f64;
        let distance = |center: &[f64]| factor * seen().map(|at| (row[at] - center[at]).powi(2)).sum::<f64>();
        let memberships = normalized(clusters.centers().iter().map(|it| distance(it).recip()).collect());
        assert!(largest_gap(found, &memberships) < 1e-9);
        for (sums, u) in sums.iter_mut().zip(memberships) {
            seen().for_each(|at| {
                sums[at] = (sums[at].0 + factor * u * u * row[at], sums[at].1 + factor * u * u)
            });
        }
    }
    let centers: Vec<f64> = sums.as_flattened().iter().map(|(sum, weight)| sum / weight).collect();
    assert!(largest_gap(clusters.centers().values(), &centers) < 1e-6);
}

#[test]
fn flat_tiny_and_constant_clusters_stay_finite() {
    let line: Vec<[f64; 3]> = (0..40).map(|row| [f64::from(row), 2.0 * f64::from(row), 5.0]).collect();
    let repeated: Vec<[f64; 3]> =
        (0..30).map(|row| [f64::from(row % 3), f64::from(row % 3 / 2), 0.0]).collect();
    for data in [Matrix::from_rows(&line).unwrap(), Matrix::from_rows(&repeated).unwrap(), uniform(4, 30, 0)]
    {
        for method in METHODS {
            let clusters = FuzzyCMeans::new(3).method(method).fit(&data).unwrap();
            assert!(clusters.objective().is_finite(), "{method:?}");
            assert!(clusters.memberships(&data).unwrap().values().iter().all(|u| (0.0..=1.0).contains(u)));
        }
    }
}
