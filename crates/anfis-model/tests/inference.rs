//! Every inference path against the naive one.

use anfis_core::Matrix;
use anfis_model::{Coverage, Inference, Network};
use anfis_rules::generate::{self, Variables};
use anfis_rules::{Consequent, Fallback, Logic, RuleBase, Shape, ShapeKind, When};
use anfis_testkit::{largest_gap, naive_outputs, normal, random_rule_base, uniform};

fn with_random_consequents(base: RuleBase) -> RuleBase {
    let mut network = Network::for_training(&base, true);
    network.consequents.values = normal(network.consequents.values.len(), 1, 7).into_values();
    network.to_rule_base(&base).unwrap()
}

fn variables() -> Variables {
    Variables::of(&uniform(30, 3, 0), &uniform(30, 2, 1))
}

fn gaussian_clusters(rules: usize) -> RuleBase {
    let shape = |rule: usize, input: usize, center| {
        Some(Shape::gaussian(0.1 + 0.03 * ((rule + input) % 5) as f64, center))
    };
    with_random_consequents(generate::from_centers(variables(), &uniform(rules, 5, 3), shape).unwrap())
}

fn grid(sets: usize, kind: ShapeKind) -> RuleBase {
    with_random_consequents(generate::grid(variables(), &[(sets, kind), (3, kind), (2, kind)]).unwrap())
}

/// The prediction for one row, after checking that all three paths agree on it.
fn agreed(inference: &Inference, row: &[f64]) -> Vec<f64> {
    let batch = inference.predict(&Matrix::from_rows(&[row]).unwrap()).unwrap().into_values();
    let mut alone = vec![f64::NAN; batch.len()];
    inference.predict_row(row, &mut alone).unwrap();
    let explained: Vec<f64> =
        inference.explain(row).unwrap().iter().map(|explanation| explanation.value).collect();
    let tolerance = 1e-12 * (1.0 + batch[0].abs());
    assert!(
        largest_gap(&batch, &alone) < tolerance && largest_gap(&batch, &explained) < tolerance,
        "{batch:?} {alone:?} {explained:?}"
    );
    batch
}

#[test]
fn all_paths_match_the_naive_one() {
    let special = [
        gaussian_clusters(1),
        gaussian_clusters(5),
        gaussian_clusters(70),
        grid(3, ShapeKind::Gaussian),
        grid(70, ShapeKind::Bell),
    ];
    for base in (0..60).map(random_rule_base).chain(special) {
        let inference = Inference::new(base.clone());
        let rows = uniform(33, 3, 11);
        for (row, batched) in rows.iter().zip(inference.predict(&rows).unwrap().iter()) {
            assert_eq!(agreed(&inference, row), batched);
            assert!(largest_gap(batched, &naive_outputs(&base, row, 0.0)) < 1e-12);
        }
    }
}

fn two_rules(low: Shape, high: Shape, fallback: Fallback) -> Inference {
    let rules = RuleBase::builder()
        .input("x", (0.0, 1.0), [("low", low), ("high", high)])
        .output("y", (0.0, 10.0))
        .rule(When::is("x", "low"), [Consequent::Constant(1.0)])
        .rule(When::is("x", "high"), [Consequent::Constant(2.0)]);
    Inference::new(rules.logic(Logic { fallback, ..Logic::default() }).build().unwrap())
}

#[test]
fn far_rows_get_the_strongest_rules_answer() {
    let two_sided = Shape::new(ShapeKind::TwoSidedGaussian, &[0.2, 0.0, 0.2, 0.1]).unwrap();
    for low in [Shape::gaussian(0.2, 0.0), two_sided] {
        let inference = two_rules(low, Shape::gaussian(0.2, 1.0), Fallback::MiddleOfRange);
        assert_eq!((agreed(&inference, &[-1000.0]), agreed(&inference, &[1000.0])), (vec![1.0], vec![2.0]));
        assert_eq!(inference.explain(&[1000.0]).unwrap()[0].coverage, Coverage::Faint);
    }
    for base in (0..60).map(random_rule_base).chain([gaussian_clusters(40)]) {
        let predictions = Inference::new(base).predict(&[[1e100, -1e100, 0.0], [1e3, 1e3, 1e3]]).unwrap();
        assert!(predictions.values().iter().all(|value| value.is_finite()));
    }
}

#[test]
fn a_gap_between_supports_takes_the_fallback() {
    let low = Shape::triangle(-0.3, 0.0, 0.3);
    let high = Shape::triangle(0.7, 1.0, 1.3);
    let trained = two_rules(low, high, Fallback::NearestRule);
    let imported = two_rules(low, high, Fallback::MiddleOfRange);
    assert_eq!(
        [agreed(&trained, &[0.4]), agreed(&trained, &[0.6]), agreed(&imported, &[0.4])],
        [[1.0], [2.0], [5.0]]
    );
    assert_eq!(trained.explain(&[0.4]).unwrap()[0].coverage, Coverage::NearestRule);
    assert_eq!(imported.explain(&[0.4]).unwrap()[0].coverage, Coverage::MiddleOfRange);
}

#[test]
fn one_row_allocates_nothing() {
    for base in [gaussian_clusters(70), grid(70, ShapeKind::Triangle), random_rule_base(1)] {
        let inference = Inference::new(base);
        let mut outputs = [0.0; 2];
        let counts = allocation_counter::measure(|| {
            for row in [[0.3, 0.6, 0.9], [1e3, -1e3, 1e3]] {
                inference.predict_row(&row, &mut outputs).unwrap();
            }
        });
        assert_eq!(counts.count_total, 0);
    }
}

#[test]
fn rules_fire_without_a_sugeno_rule_base() {
    use anfis_core::{Matrix, Tiles};
    use anfis_model::Premises;
    use anfis_rules::{And, Antecedent, Condition, Connective, FuzzySet, Input, Or, Shape};

    let input = |name: &str| {
        let high = FuzzySet { name: "high".to_owned(), shape: Shape::triangle(0.0, 10.0, 20.0) };
        Input { sets: vec![high], ..Input::new(name, (0.0, 10.0)) }
    };
    let inputs = [input("service"), input("food")];
    let conditions =
        [Condition { input: 0, set: 0, negated: false }, Condition { input: 1, set: 0, negated: true }];
    let antecedents = [
        Antecedent { conditions: &conditions, connective: Connective::And, weight: 1.0 },
        Antecedent { conditions: &conditions, connective: Connective::Or, weight: 0.5 },
        Antecedent { conditions: &[], connective: Connective::And, weight: 1.0 },
    ];
    antecedents.iter().for_each(|antecedent| antecedent.check(&inputs).unwrap());
    assert!(antecedents[0].check(&inputs[..1]).is_err());

    let premises = Premises::new(&inputs, antecedents, And::Minimum, Or::Maximum);
    let mut firing = premises.firing();
    premises.fire(Tiles::new(&Matrix::new(vec![2.5, 5.0], 2).unwrap(), None).tile(0), &mut firing);
    // Service is high to 0.25, and food is not high to 0.5. Nothing is normalized.
    let strengths: Vec<f64> = firing.shares.iter().map(|strengths| strengths[0]).collect();
    assert_eq!(strengths, [0.25, 0.25, 1.0]);
}
