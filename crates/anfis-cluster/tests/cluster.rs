//! Validity indices and choosing the count.

use anfis_cluster::{AsSamples, FuzzyCMeans, Matrix, Silent, Validity, choose_count};
use anfis_testkit::{around, blobs, squared_distance};
use approx::assert_relative_eq;

fn chosen_count(data: &Matrix) -> usize {
    choose_count(&FuzzyCMeans::new(2), data, None, &Silent).unwrap().clusters.centers().rows()
}

#[test]
fn indices_match_their_definitions() {
    let data = blobs(101, 3, 3, 0.1, 4);
    let clusters = FuzzyCMeans::new(3).fuzzifier(1.7).fit(&data).unwrap();
    let memberships = clusters.memberships(&data).unwrap();
    let centers = clusters.centers();
    let mean: Vec<f64> = (0..3).map(|column| data.column(column).sum::<f64>() / 101.0).collect();
    type Term<'a> = &'a dyn Fn(f64, &[f64], &[f64]) -> f64;
    let sum = |term: Term| -> f64 {
        (0..303).map(|at| term(memberships[at / 3][at % 3], &data[at / 3], &centers[at % 3])).sum()
    };
    let objective = sum(&|u, row, center| u.powf(1.7) * squared_distance(row, center));
    let closest =
        (0..3).map(|at| squared_distance(&centers[at], &centers[(at + 1) % 3])).fold(f64::MAX, f64::min);

    let found = Validity::of(&clusters, &data).unwrap();
    assert_relative_eq!(found.partition_coefficient, sum(&|u, _, _| u * u) / 101.0, max_relative = 1e-12);
    assert_relative_eq!(found.partition_entropy, sum(&|u, _, _| -u * u.ln()) / 101.0, max_relative = 1e-12);
    assert_relative_eq!(found.xie_beni.unwrap(), objective / (101.0 * closest), max_relative = 1e-12);
    let separation = sum(&|u, _, center| u.powf(1.7) * squared_distance(center, &mean));
    assert_relative_eq!(found.fukuyama_sugeno, objective - separation, max_relative = 1e-12);
}

#[test]
fn near_and_far_blobs_are_all_counted() {
    let middles = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [30.0, 30.0], [31.0, 30.0], [-40.0, 25.0]];
    for seed in 0..5 {
        assert_eq!(chosen_count(&around(&middles.as_samples().unwrap(), 300, 0.05, seed)), 6);
        assert_eq!(chosen_count(&around(&[0.0, 1.0, 2.0, 50.0].as_samples().unwrap(), 300, 0.05, seed)), 4);
    }
}

#[test]
fn many_blobs_in_many_dimensions_are_all_counted() {
    assert_eq!(chosen_count(&blobs(200, 30, 25, 0.01, 2)), 25);
}

#[test]
fn tiny_data_gets_the_count_it_can_support() {
    assert_eq!(chosen_count(&Matrix::new(vec![0.0, 0.0, 1.0, 1.0], 1).unwrap()), 2);
    assert_eq!(chosen_count(&Matrix::new(vec![3.0; 8], 2).unwrap()), 1);
}
