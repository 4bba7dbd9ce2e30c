//! Mamdani and type-2 inference, by every path, against the naive one.

use anfis_core::Matrix;
use anfis_model::{Coverage, Inference};
use anfis_rules::{Combine, Consequent, Logic, Lower, Mamdani, RuleBase, Shape, When};
use anfis_testkit::{
    all_mamdani_operators, largest_gap, naive_intervals, naive_outputs, random_mamdani, random_type_2,
    uniform,
};

/// The predictions, after checking that tiles, lone rows and explanations agree on them.
fn agreed(inference: &Inference, rows: &Matrix) -> Matrix {
    let batch = inference.predict(rows).unwrap();
    for (row, expected) in rows.iter().zip(batch.iter()) {
        let mut alone = vec![f64::NAN; expected.len()];
        inference.predict_row(row, &mut alone).unwrap();
        let tolerance = 1e-9 * (1.0 + expected[0].abs());
        assert!(largest_gap(&alone, expected) < tolerance, "{alone:?} {expected:?}\n{}", inference.rules());
        for (explanation, expected) in inference.explain(row).unwrap().iter().zip(expected) {
            let total: f64 = explanation.contributions.iter().map(|part| part.amount).sum();
            assert!((explanation.value - expected).abs() < tolerance, "{row:?}: {explanation:?} {expected}");
            assert!(explanation.coverage == Coverage::MiddleOfRange || (total - expected).abs() < tolerance);
        }
    }
    batch
}

#[test]
fn every_choice_of_mamdani_operators_gives_the_naive_outputs() {
    for (operators, seed) in all_mamdani_operators().repeat(4).into_iter().zip(0..) {
        let (base, rows) = (random_mamdani(seed, operators, false), uniform(37, 3, seed));
        let naive: Vec<f64> = rows.iter().flat_map(|row| naive_outputs(&base, row, 0.0)).collect();
        assert!(largest_gap(agreed(&Inference::new(base), &rows).values(), &naive) < 1e-9, "{seed}");
    }
}

#[test]
fn type_reduction_finds_the_ends_that_trying_every_switch_point_does() {
    let centroids = all_mamdani_operators().into_iter().step_by(5).cycle();
    let mamdani = (0..24).zip(centroids).map(|(seed, operators)| random_mamdani(seed, operators, true));
    for (base, seed) in (0..300).map(random_type_2).chain(mamdani).zip(0..) {
        let (inference, rows) = (Inference::new(base.clone()), uniform(37, 3, seed));
        let (lefts, rights): (Vec<f64>, Vec<f64>) =
            rows.iter().flat_map(|row| naive_intervals(&base, row)).unzip();
        let [left, right] = inference.output_intervals(&rows).unwrap();
        assert!(
            largest_gap(left.values(), &lefts).max(largest_gap(right.values(), &rights)) < 1e-9,
            "{seed}"
        );
        let middles: Vec<f64> = lefts.iter().zip(rights).map(|(left, right)| left.midpoint(right)).collect();
        assert!(largest_gap(agreed(&inference, &rows).values(), &middles) < 1e-9, "{seed}");
    }
}

#[test]
fn type_2_rules_still_answer_far_from_the_data() {
    for seed in 0..60 {
        let rows: Vec<f64> = uniform(9, 3, seed).values().iter().map(|value| 60.0 * (value - 0.5)).collect();
        // Whether the negation of a degree near 1 fires at all is a matter of rounding.
        let (inputs, outputs, mut rules, logic) = random_type_2(seed).into_parts();
        rules
            .iter_mut()
            .flat_map(|rule| &mut rule.conditions)
            .for_each(|condition| condition.negated = false);
        let base = RuleBase::new(inputs, outputs, rules, logic).unwrap();
        let outputs = agreed(&Inference::new(base), &Matrix::new(rows, 3).unwrap());
        assert!(outputs.values().iter().all(|value| value.is_finite()));
    }
}

fn two_rules(lower: Option<Lower>, terms: [Consequent; 2], combine: Combine) -> Inference {
    let [low, high] =
        [0.0, 10.0].map(|peak| Shape::triangle(peak - 10.0, peak, peak + 10.0).with_lower(lower));
    let base = RuleBase::builder()
        .input("x", (0.0, 10.0), [("low", low), ("high", high)])
        .output_with_terms("y", (0.0, 100.0), ["small", "large"].into_iter().zip(terms))
        .rule_with_terms(When::is("x", "low"), ["small"])
        .rule_with_terms(When::is("x", "high"), ["large"])
        .logic(Logic { combine, ..Logic::default() });
    Inference::new(base.build().unwrap())
}

#[test]
fn a_worked_type_2_system_gives_its_interval() {
    let terms = [0.0, 100.0].map(Consequent::Constant);
    let inference = two_rules(Some(Lower::new(1.0, [0.2; 2])), terms, Combine::WeightedAverage);
    // At 4 the strengths are 0.5 to 0.6, and 0.25 to 0.4.
    let (left, right) = inference.explain(&[4.0]).unwrap()[0].interval.unwrap();
    assert!(largest_gap(&[left, right], &[25.0 / 0.85, 40.0 / 0.9]) < 1e-12);
    let mut output = [0.0];
    inference.predict_row(&[4.0], &mut output).unwrap();
    let counted = allocation_counter::measure(|| inference.predict_row(&[5.0], &mut output).unwrap());
    assert_eq!((counted.count_total, output), (0, [50.0]));
}

#[test]
fn a_worked_mamdani_system_gives_its_centroid() {
    let blocks = [Shape::trapezoid(0.0, 0.0, 9.0, 9.0), Shape::trapezoid(91.0, 91.0, 100.0, 100.0)];
    let inference = two_rules(None, blocks.map(Into::into), Combine::Mamdani(Mamdani::default()));
    // Ten points around 4.5 have the degree 0.6, and ten around 95.5 have 0.4. At 30 nothing fires.
    let outputs = inference.predict(&[4.0, 30.0]).unwrap();
    assert!(largest_gap(outputs.values(), &[0.6 * 4.5 + 0.4 * 95.5, 50.0]) < 1e-12);
    let sugeno = inference.rules().to_sugeno().unwrap();
    assert_eq!(sugeno.rule_text(1).unwrap(), "if x is high then y is large (95.5)");
}
