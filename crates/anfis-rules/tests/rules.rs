//! Shapes, generated rule bases and their words.

use anfis_cluster::{FuzzyCMeans, Subtractive};
use anfis_core::simd::Column;
use anfis_core::{AsSamples, Scale, vectorized};
use anfis_rules::generate::{self, Variables};
use anfis_rules::{Category, Consequent, RuleBase, Shape, ShapeKind, When, rounded};
use anfis_testkit::{blobs, uniform};
use approx::assert_relative_eq;

/// One shape of each kind, with an x and its degree worked by hand.
fn worked_cases() -> Vec<(Shape, f64, f64)> {
    use ShapeKind::*;
    let logistic = |u: f64| 1.0 / (1.0 + (-u).exp());
    let cases: [(ShapeKind, &[f64], f64, f64); 13] = [
        (Gaussian, &[2.0, 5.0], 7.0, (-0.5f64).exp()),
        (TwoSidedGaussian, &[1.0, 3.0, 2.0, 4.0], 8.0, (-2f64).exp()),
        (Bell, &[2.0, 1.5, 4.0], 8.0, 1.0 / 9.0),
        (Triangle, &[1.0, 3.0, 7.0], 6.0, 0.25),
        (Trapezoid, &[1.0, 5.0, 6.0, 8.0], 2.0, 0.25),
        (Sigmoid, &[2.0, 4.0], 5.0, logistic(2.0)),
        (SigmoidDifference, &[3.0, 2.0, 2.0, 7.0], 6.0, logistic(12.0) - logistic(-2.0)),
        (SigmoidProduct, &[2.0, 3.0, -1.0, 8.0], 4.0, logistic(2.0) * logistic(4.0)),
        (S, &[1.0, 9.0], 3.0, 0.125),
        (Z, &[1.0, 9.0], 3.0, 0.875),
        (LinearS, &[1.0, 9.0], 3.0, 0.25),
        (LinearZ, &[1.0, 9.0], 3.0, 0.75),
        (Pi, &[1.0, 4.0, 5.0, 9.0], 8.0, 0.125),
    ];
    cases.map(|(kind, parameters, x, degree)| (Shape::new(kind, parameters).unwrap(), x, degree)).to_vec()
}

fn axis() -> Column {
    Column(std::array::from_fn(|at| 0.013 + 0.31 * at as f64))
}

#[test]
fn every_shape_has_its_worked_value_alone_in_lanes_and_in_other_units() {
    for (shape, x, degree) in worked_cases() {
        assert_relative_eq!(shape.degree(x), degree, max_relative = 1e-14);
        assert_relative_eq!(shape.rescaled(3.0, 0.1).degree((x - 3.0) / 0.1), degree, max_relative = 1e-13);
        let lanes = vectorized!(simd => shape.degree(axis().load(simd)).store());
        for (x, degree) in axis().0.into_iter().zip(lanes.0) {
            assert_relative_eq!(shape.degree(x), degree, epsilon = 1e-14);
            assert_relative_eq!(shape.log_degree(x).exp(), degree, epsilon = 1e-14);
        }
    }
}

#[test]
fn gradients_match_finite_differences() {
    for (shape, ..) in worked_cases() {
        for (x, at) in axis().0.into_iter().flat_map(|x| (0..shape.parameters().len()).map(move |at| (x, at)))
        {
            let degree = |shift: f64| {
                let mut moved = shape;
                moved.parameters_mut()[at] += shift;
                moved.degree(x)
            };
            let analytic = degree(0.0) * shape.log_gradient(x, degree(0.0))[at];
            assert_relative_eq!(analytic, (degree(1e-6) - degree(-1e-6)) / 2e-6, epsilon = 1e-8);
        }
    }
}

#[test]
fn vertical_sides_include_their_edge() {
    let degrees = |shape: Shape| [-0.1, 0.0, 1.0, 2.0, 2.1].map(|x| shape.degree(x));
    assert_eq!(degrees(Shape::triangle(0.0, 0.0, 2.0)), [0.0, 1.0, 0.5, 0.0, 0.0]);
    assert_eq!(degrees(Shape::trapezoid(0.0, 0.0, 2.0, 2.0)), [0.0, 1.0, 1.0, 1.0, 0.0]);
}

fn variables(inputs: usize) -> Variables {
    Variables::of(&uniform(50, inputs, 0), &uniform(50, 1, 1))
}

#[test]
fn grid_neighbors_cross_at_one_half() {
    for kind in ShapeKind::all() {
        let rules = generate::grid(variables(1), &[(4, kind)]).unwrap();
        let (input, (low, high)) = (&rules.inputs()[0], rules.inputs()[0].range);
        for (at, pair) in input.sets.windows(2).enumerate() {
            let between = low + (high - low) * (at as f64 + 0.5) / 3.0;
            // A sigmoid's far side takes 3e-4 off.
            pair.iter().for_each(|set| assert_relative_eq!(set.shape.degree(between), 0.5, epsilon = 4e-4));
        }
    }
}

#[test]
fn the_last_input_of_a_grid_varies_fastest() {
    let rules = generate::grid(variables(2), &[(2, ShapeKind::Bell), (3, ShapeKind::Triangle)]).unwrap();
    let sets: Vec<_> =
        rules.rules().iter().map(|rule| (rule.conditions[0].set, rule.conditions[1].set)).collect();
    assert_eq!(sets, [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2)]);
}

#[test]
fn a_huge_grid_is_refused_with_its_size() {
    assert_eq!(
        generate::grid(variables(12), &[(4, ShapeKind::Bell); 12]).unwrap_err().to_string(),
        "a grid on these 12 inputs has 16777216 rules, and the limit is 10000; use fewer sets or inputs, \
         or a clustering partition (auto, fcm or subtractive)"
    );
}

#[test]
fn subtractive_rules_sit_on_their_centers() {
    let joint = [[0.0, 10.0], [8.0, 30.0]];
    let variables = Variables::of(&[0.0, 8.0].as_samples().unwrap(), &[10.0, 30.0].as_samples().unwrap());
    let rules = generate::from_subtractive(variables, &Subtractive::new().fit(&joint).unwrap()).unwrap();
    assert_eq!(rules.inputs()[0].sets[1].shape, Shape::gaussian(0.5 * 8.0 / 8f64.sqrt(), 8.0));
    assert_eq!(rules.outputs()[0].terms[1].consequent, Consequent::Constant(30.0));
}

#[test]
fn c_means_sets_have_the_weighted_mean_and_deviation() {
    let joint = blobs(90, 2, 2, 0.2, 3);
    let clusters = FuzzyCMeans::new(2).scale(Scale::Range).fit(&joint).unwrap();
    let variables = Variables::of(&joint.select_columns(&[0]).unwrap(), &joint.select_columns(&[1]).unwrap());
    let rules = generate::from_c_means(variables, &clusters, &joint, None).unwrap();
    let memberships = clusters.memberships(&joint).unwrap();
    let average = |of: &dyn Fn(f64) -> f64| {
        joint.column(0).zip(memberships.column(1)).map(|(x, u)| u * of(x)).sum::<f64>()
            / memberships.column(1).sum::<f64>()
    };
    let mean = average(&|x| x);
    let expected = [average(&|x| (x - mean).powi(2)).sqrt(), mean];
    assert_relative_eq!(rules.inputs()[0].sets[1].shape.parameters(), &expected[..], max_relative = 1e-12);
}

#[test]
fn rules_read_as_sentences() {
    let rules = RuleBase::builder()
        .input("weight", (1600.0, 5000.0), [("high", Shape::gaussian(500.0, 4103.0))])
        .input("sex=F", (0.0, 1.0), [("yes", Shape::gaussian(0.3, 0.9))])
        .output("mpg", (9.0, 47.0))
        .rule(
            When::is("sex=F", "yes").or_not("weight", "high").weight(0.5),
            [Consequent::Linear(vec![-0.0041, 2.0, 31.2])],
        )
        .rule(When::always(), [Consequent::Constant(20.0)]);
    let (mut inputs, outputs, rules, logic) = rules.build().unwrap().into_parts();
    inputs[1].category = Some(Category { column: "sex".into(), level: "F".into(), other: Some("M".into()) });
    assert_eq!(
        RuleBase::new(inputs, outputs, rules, logic).unwrap().to_string(),
        "weight: high = gaussian(500, 4103)\n\
         1. if weight is not high or sex is F (0.946) or M (0.01111) then \
         mpg = 31.2 - 0.0041 weight + 2 [sex is F] with \
         weight 0.5\n\
         2. always mpg = 20\n"
    );
    assert_eq!([rounded(-0.0, 3), rounded(1.23456e-7, 3), rounded(99.96, 3)], ["0", "1.23e-7", "100"]);
}

#[test]
fn sets_are_named_in_order() {
    let rules =
        generate::grid(variables(2), &[(3, ShapeKind::Bell), (5, ShapeKind::Bell)]).unwrap().name_sets();
    let names =
        |input: usize| rules.inputs()[input].sets.iter().map(|set| set.name.as_str()).collect::<Vec<_>>();
    assert_eq!(names(0), ["low", "medium", "high"]);
    assert_eq!(names(1), ["very low", "low", "medium", "high", "very high"]);
}

#[test]
fn mistakes_in_hand_written_rules_are_named() {
    let message = |shape, when| {
        let builder = RuleBase::builder().input("x", (0.0, 1.0), [("low", shape)]).output("y", (0.0, 1.0));
        builder.rule(when, [Consequent::Constant(0.0)]).build().unwrap_err().to_string()
    };
    assert_eq!(
        message(Shape::gaussian(1.0, 0.0), When::is("x", "hot")),
        "rule 1: there is no set \"hot\" on \"x\""
    );
    assert_eq!(
        message(Shape::triangle(2.0, 1.0, 3.0), When::is("x", "low")),
        "set \"low\" of \"x\": trimf [2.0, 1.0, 3.0] has its corners out of order"
    );
}

#[test]
fn a_grid_starts_where_matlabs_does() {
    let cases = [
        (ShapeKind::Trapezoid, [-0.7, -0.3, 0.3, 0.7]),
        (ShapeKind::Pi, [-0.7, -0.3, 0.3, 0.7]),
        (ShapeKind::TwoSidedGaussian, [0.1699, -0.3, 0.1699, 0.3]),
        (ShapeKind::SigmoidDifference, [20.0, -0.5, 20.0, 0.5]),
        (ShapeKind::SigmoidProduct, [20.0, -0.5, -20.0, 0.5]),
    ];
    let ends = anfis_core::Matrix::new(vec![0.0, 1.0], 1).unwrap();
    for (kind, expected) in cases {
        let grid = generate::grid(Variables::of(&ends, &ends), &[(2, kind)]).unwrap();
        assert!(anfis_testkit::largest_gap(grid.inputs()[0].sets[0].shape.parameters(), &expected) < 5e-5);
    }
}
