//! Fuzzy functions against their formulas, written out naively.

use anfis_core::{Silent, UncheckedScaling};
use anfis_functions::{FuzzyFunctions, Transform};
use anfis_testkit::{normal, rmse, squared_distance, targets, uniform, wavy};
use anfis_train::Examples;

#[test]
fn a_prediction_is_the_membership_weighted_mean_of_the_functions() {
    let inputs = uniform(200, 2, 1);
    let y = targets(&inputs, wavy);
    let transforms =
        [Transform::Identity, Transform::Square, Transform::Power, Transform::Exp, Transform::Logit];
    for improved in [false, true] {
        let settings =
            FuzzyFunctions::new().clusters(3).fuzzifier(1.7).transforms(transforms).improved(improved);
        let model = settings.fit(&Examples::new(&inputs, &y).unwrap(), &Silent).unwrap();
        let memberships = model.memberships(&inputs).unwrap();
        let predicted = model.predict(&inputs).unwrap();
        for ((x, memberships), found) in inputs.iter().zip(memberships.iter()).zip(predicted.values()) {
            let local = |(&u, function): (&f64, &anfis_core::Matrix)| {
                let regressors =
                    [u, u * u, u.powf(1.7), u.exp(), ((u + 1e-3) / (1.001 - u)).ln(), x[0], x[1], 1.0];
                u * regressors.iter().zip(&function[0]).map(|(a, b)| a * b).sum::<f64>()
            };
            assert!((found - memberships.iter().zip(model.functions()).map(local).sum::<f64>()).abs() < 1e-9);
        }
        let plane =
            FuzzyFunctions::new().clusters(1).fit(&Examples::new(&inputs, &y).unwrap(), &Silent).unwrap();
        assert!(rmse(predicted.values(), &y) < 0.85 * rmse(plane.predict(&inputs).unwrap().values(), &y));
    }
}

#[test]
fn improved_memberships_follow_distance_plus_error() {
    let inputs = normal(300, 2, 2);
    let columns = anfis_core::ColumnSummary::of(&inputs);
    let scaling = anfis_core::Scaling::standard(&columns);
    let y = targets(&inputs, |x| x[0].abs());
    let settings = FuzzyFunctions::new().clusters(3).fuzzifier(2.0);
    let found = settings.improved_clusters(&Examples::new(&inputs, &y).unwrap(), &Silent).unwrap();
    let rows = scaling.apply(&inputs);
    let centers = scaling.apply(&found.centers);
    let mut objective = 0.0;
    for row in 0..300 {
        let cost =
            |cluster: usize| squared_distance(&rows[row], &centers[cluster]) + found.errors[row][cluster];
        for (cluster, membership) in found.memberships[row].iter().enumerate() {
            let expected = 1.0 / (0..3).map(|other| cost(cluster) / cost(other)).sum::<f64>();
            assert!((membership - expected).abs() < 1e-12);
            objective += expected * expected * cost(cluster);
        }
    }
    assert!((objective / found.objective - 1.0).abs() < 1e-12);
}

#[test]
fn the_improved_form_cannot_learn_pure_noise() {
    let (inputs, y) = (uniform(600, 3, 1), normal(600, 1, 2));
    let settings = FuzzyFunctions::new().clusters(4).improved(true).neighbors(1);
    let model = settings.fit(&Examples::new(&inputs, &y).unwrap(), &Silent).unwrap();
    let predicted = model.predict(&uniform(600, 3, 3)).unwrap();
    assert!(rmse(predicted.values(), &[0.0; 600]) < 0.25);
}
