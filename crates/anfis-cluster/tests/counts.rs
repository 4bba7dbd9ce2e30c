//! The count where it is hard to find, the silhouette, and the words for clusters.

use anfis_cluster::{
    ClusterMethod, Clusters, CountChoice, FuzzyCMeans, Grouping, Matrix, Silent, Silhouette, choose_count,
};
use anfis_testkit::{around, normal, squared_distance, uniform};
use approx::assert_relative_eq;

const METHODS: [ClusterMethod; 4] = [
    ClusterMethod::CMeans,
    ClusterMethod::GustafsonKessel,
    ClusterMethod::GathGeva,
    ClusterMethod::Possibilistic,
];

fn triangle(rows: usize, seed: u64) -> Matrix {
    around(&Matrix::from_rows(&[[0.0, 0.0], [10.0, 0.0], [5.0, 9.0]]).unwrap(), rows, 1.0, seed)
}

fn choice(method: ClusterMethod, data: &Matrix) -> CountChoice {
    choose_count(&FuzzyCMeans::new(2).method(method), data, None, &Silent).unwrap()
}

#[test]
fn three_groups_are_found_in_few_rows() {
    for (method, seed) in METHODS.into_iter().flat_map(|method| (0..4).map(move |seed| (method, seed))) {
        assert_eq!(choice(method, &triangle(18, seed)).clusters.centers().rows(), 3, "{method:?} {seed}");
    }
}

#[test]
fn a_typo_neither_takes_a_cluster_nor_moves_one() {
    let mut cells = triangle(150, 0).into_values();
    cells[20] = 5000.0;
    let data = Matrix::new(cells, 2).unwrap();
    for method in METHODS {
        let CountChoice { clusters, grouping, .. } = choice(method, &data);
        assert_eq!(
            (clusters.centers().rows(), grouping, clusters.far_rows()),
            (3, Grouping::Separate, &[10][..]),
            "{method:?}"
        );
        assert!(clusters.centers().values().iter().all(|it| it.abs() < 11.0));
    }
}

#[test]
fn rows_without_groups_are_one_cluster() {
    for method in METHODS {
        for data in [uniform(400, 2, 1), normal(400, 3, 2), normal(60, 10, 3)] {
            let CountChoice { clusters, grouping, .. } = choice(method, &data);
            assert_eq!((clusters.centers().rows(), grouping), (1, Grouping::None), "{method:?}");
        }
    }
}

#[test]
fn shapes_count_three_stripes() {
    let (along, across) = (normal(450, 1, 0), normal(450, 1, 1));
    let point = |row: usize| {
        let (along, across) = (6.0 * along[row][0], 0.3 * across[row][0] + 3.0 * (row % 3) as f64);
        [along + across, along - across]
    };
    let data = Matrix::from_rows(&(0..450).map(point).collect::<Vec<_>>()).unwrap();
    for method in [ClusterMethod::GustafsonKessel, ClusterMethod::GathGeva] {
        let labels = choice(method, &data).clusters.labels(&data).unwrap();
        assert!(
            anfis_testkit::same_partition(&labels, &(0..450).map(|row| row % 3).collect::<Vec<_>>()),
            "{method:?}"
        );
    }
}

#[test]
fn silhouettes_match_their_definitions() {
    let data = normal(130, 3, 0);
    let clusters = FuzzyCMeans::new(4).fuzzifier(1.5).fit(&data).unwrap();
    let (labels, memberships) = (clusters.labels(&data).unwrap(), clusters.memberships(&data).unwrap());
    let (mut crisp, mut fuzzy, mut weights) = (0.0, 0.0, 0.0);
    for row in 0..130 {
        let mean_distance = |cluster: usize| {
            let others = || (0..130).filter(|&other| other != row && labels[other] == cluster);
            others().map(|other| squared_distance(&data[row], &data[other]).sqrt()).sum::<f64>()
                / others().count() as f64
        };
        let own = mean_distance(labels[row]);
        let next = (0..4).filter(|&it| it != labels[row]).map(mean_distance).fold(f64::MAX, f64::min);
        let mut shares = memberships[row].to_vec();
        shares.sort_by(f64::total_cmp);
        crisp += (next - own) / next.max(own) / 130.0;
        fuzzy += (next - own) / next.max(own) * (shares[3] - shares[2]);
        weights += shares[3] - shares[2];
    }
    let found = Silhouette::of(&clusters, &data).unwrap().unwrap();
    assert_relative_eq!(found.crisp, crisp, epsilon = 1e-9);
    assert_relative_eq!(found.fuzzy, fuzzy / weights, epsilon = 1e-9);
}

#[test]
fn descriptions_name_only_what_tells_a_cluster_apart() {
    let centers = Matrix::from_rows(&[[0.0, 0.0, 0.0], [20.0, 0.0, 0.0], [20.0, 20.0, 0.0]]).unwrap();
    let data = around(&centers, 300, 1.0, 0);
    let clusters = Clusters::from(FuzzyCMeans::new(3).start(centers).fit(&data).unwrap());
    let found = clusters.describe(&data, &["depth", "flow", "idle"]).unwrap().clusters;
    let texts: Vec<&str> = found.iter().map(|it| it.text.as_str()).collect();
    assert_eq!(texts, ["depth is low", "depth is high and flow is low", "flow is high"]);
    assert!(found.iter().all(|it| it.recall == 1.0 && it.precision == 1.0));
}

#[test]
fn a_few_codes_for_missing_do_not_hide_or_drag_the_groups() {
    let mut cells = triangle(6000, 0).into_values();
    cells.iter_mut().step_by(1000).for_each(|cell| *cell = -9999.0);
    let CountChoice { clusters, grouping, .. } =
        choice(ClusterMethod::CMeans, &Matrix::new(cells, 2).unwrap());
    assert_eq!((clusters.centers().rows(), grouping, clusters.far_rows().len()), (3, Grouping::Separate, 12));
}

#[test]
fn shapes_find_no_groups_in_skew_nor_in_one_heavy_row() {
    let skewed: Vec<f64> = normal(500, 2, 0).values().iter().map(|it| it.exp()).collect();
    let weights: Vec<f64> = (0..150).map(|row| if row == 0 { 1000.0 } else { 1.0 }).collect();
    for method in [ClusterMethod::GustafsonKessel, ClusterMethod::GathGeva] {
        assert_eq!(choice(method, &Matrix::new(skewed.clone(), 2).unwrap()).grouping, Grouping::None);
        let settings = FuzzyCMeans::new(2).method(method);
        let weighted = choose_count(&settings, &triangle(150, 0), Some(&weights), &Silent).unwrap();
        assert_eq!(weighted.clusters.centers().rows(), 3);
    }
}

#[test]
fn far_rows_count_where_the_given_count_needs_them() {
    let values = [[0.0; 30].as_slice(), &[1.0; 30], &[50.0; 2]].concat();
    let clusters = FuzzyCMeans::new(3).method(ClusterMethod::GathGeva).fit(&values).unwrap();
    assert!(clusters.centers().values().iter().any(|&center| center > 49.0));
}

#[test]
fn a_row_with_nothing_to_compare_belongs_to_nothing() {
    let clusters =
        FuzzyCMeans::new(2).method(ClusterMethod::Possibilistic).cosine().fit(&triangle(30, 0)).unwrap();
    assert_eq!(clusters.memberships(&[[0.0, 0.0]]).unwrap().values(), [0.0, 0.0]);
    assert_eq!(clusters.assign(&[[0.0, 0.0]]).unwrap(), [None]);
}
