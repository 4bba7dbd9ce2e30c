//! Each trainer against a naive reference or a problem with a known answer.

use std::ops::ControlFlow;

use anfis_core::{Error, Matrix, Progress, Silent, Stop};
use anfis_model::Inference;
use anfis_rules::generate::{self, Variables};
use anfis_rules::{Consequent, RuleBase, Shape, ShapeKind, When};
use anfis_testkit::{largest_gap, noisy, random_rule_base, rmse, targets, uniform, wavy};
use anfis_train::{Examples, Memory, Trained, Trainer};
use faer::prelude::*;

fn grid(examples: &Examples, sets: &[(usize, ShapeKind)]) -> RuleBase {
    generate::grid(Variables::of(examples.inputs(), examples.targets()), sets).unwrap()
}

fn train(trainer: Trainer, base: &RuleBase, examples: &Examples) -> Trained {
    trainer.train(base, examples, None, &Silent).unwrap()
}

fn predict(rules: &RuleBase, inputs: &Matrix) -> Vec<f64> {
    Inference::new(rules.clone()).predict(inputs).unwrap().into_values()
}

fn lowest_error(trained: &Trained) -> f64 {
    trained.history.epochs[trained.history.best].training
}

/// The whole design matrix, from the shares that explanations report.
fn design(base: &RuleBase, inputs: &Matrix) -> Mat<f64> {
    let inference = Inference::new(base.clone());
    let terms = inputs.columns() + 1;
    let mut design = Mat::zeros(inputs.rows(), base.rules().len() * terms);
    for (at, row) in inputs.iter().enumerate() {
        for part in &inference.explain(row).unwrap()[0].contributions {
            (0..terms).for_each(|term| {
                design[(at, part.rule * terms + term)] = part.share * row.get(term).unwrap_or(&1.0)
            });
        }
    }
    design
}

/// The fitted values of ridge regression, by one QR factorization of all rows.
fn naive_ridge(design: &Mat<f64>, y: &[f64], ridge: f64) -> Vec<f64> {
    let (rows, unknowns) = design.shape();
    let stacked = Mat::from_fn(rows + unknowns, unknowns, |row, column| match row.checked_sub(rows) {
        None => design[(row, column)],
        Some(extra) => f64::from(extra == column) * ridge.sqrt(),
    });
    let solution =
        stacked.qr().solve_lstsq(Mat::from_fn(rows + unknowns, 1, |row, _| *y.get(row).unwrap_or(&0.0)));
    (design * solution).col_as_slice(0).to_vec()
}

#[test]
fn least_squares_matches_a_whole_qr_at_odd_sizes_and_any_conditioning() {
    // Large offsets push the solver from the direct route to refinement and then to blocked QR.
    for (rows, sets, offset) in [(7, 2, 0.0), (131, 3, 0.0), (1777, 5, 0.0), (517, 3, 300.0), (1301, 2, 1e5)]
    {
        let unit = uniform(rows, 3, 1);
        let inputs = Matrix::new(
            unit.values().iter().map(|x| offset + x * (1.0 + offset / 10.0)).collect::<Vec<_>>(),
            3,
        )
        .unwrap();
        let y = targets(&unit, wavy);
        let examples = Examples::new(&inputs, &y).unwrap();
        let base =
            grid(&examples, &[(sets, ShapeKind::Bell), (3, ShapeKind::Triangle), (2, ShapeKind::Gaussian)]);
        let found = predict(&train(Trainer::matlab().epochs(1), &base, &examples).rules, &inputs);
        let gap = largest_gap(&found, &naive_ridge(&design(&base, &inputs), &y, 1e-6));
        assert!(gap < 1e-7, "{rows} rows: {gap}");
    }
}

#[test]
fn every_iterative_trainer_improves_every_shape() {
    let inputs = uniform(300, 2, 2);
    let y = targets(&inputs, |x| (7.0 * x[0] * x[0]).sin() * x[1]);
    let examples = Examples::new(&inputs, &y).unwrap();
    for kind in ShapeKind::all() {
        let base = grid(&examples, &[(3, kind), (2, kind)]);
        let untuned = lowest_error(&train(Trainer::least_squares(), &base, &examples));
        for trainer in
            [Trainer::hybrid(), Trainer::levenberg_marquardt(), Trainer::backprop().batch(50).step(0.03)]
        {
            let trained = train(trainer.clone(), &base, &examples);
            // Backpropagation never solves for the consequents again, so it gains more slowly.
            let share = if trainer.method() == anfis_train::Method::Backprop { 0.95 } else { 0.7 };
            assert!(
                lowest_error(&trained) < share * untuned,
                "{kind:?} {:?}: {} from {untuned}",
                trainer.method(),
                lowest_error(&trained)
            );
            approx::assert_relative_eq!(
                rmse(&predict(&trained.rules, &inputs), &y),
                lowest_error(&trained),
                max_relative = 1e-8
            );
        }
    }
}

#[test]
fn any_fis_system_trains_with_several_outputs() {
    let inputs = uniform(400, 3, 5);
    let y: Vec<[f64; 2]> = inputs.iter().map(|row| [wavy(row), 100.0 * row[0] * row[1]]).collect();
    let examples = Examples::new(&inputs, &y).unwrap();
    for base in (0..12).map(random_rule_base) {
        let trained = train(Trainer::levenberg_marquardt().epochs(8), &base, &examples);
        assert!(lowest_error(&trained) < trained.history.epochs[0].training);
        approx::assert_relative_eq!(
            rmse(&predict(&trained.rules, &inputs), y.as_flattened()),
            lowest_error(&trained),
            max_relative = 1e-8
        );
    }
}

#[test]
fn an_experts_rules_keep_their_names_and_get_tuned() {
    let expert = RuleBase::builder()
        .input(
            "speed",
            (0.0, 1.0),
            [("slow", Shape::gaussian(0.4, 0.0)), ("fast", Shape::gaussian(0.4, 1.0))],
        )
        .output("brake", (0.0, 1.0))
        .rule(When::is("speed", "slow"), [Consequent::Constant(0.0)])
        .rule(When::is("speed", "fast"), [Consequent::Constant(1.0)]);
    let inputs = uniform(200, 1, 0);
    let y = targets(&inputs, |x| 1.0 / (1.0 + (-20.0 * (x[0] - 0.7)).exp()));
    let trained = train(
        Trainer::levenberg_marquardt().first_order(false),
        &expert.build().unwrap(),
        &Examples::new(&inputs, &y).unwrap(),
    );
    assert!(lowest_error(&trained) < 0.05 * trained.history.epochs[0].training);
    assert!(!trained.rules.is_first_order());
    assert!(trained.rules.rule_text(1).unwrap().starts_with("if speed is fast"));
}

#[test]
fn checking_rows_pick_the_model_and_stop_training() {
    let (inputs, other) = (uniform(40, 2, 1), uniform(200, 2, 2));
    let y = noisy(&targets(&inputs, wavy), 0.3, 3);
    let other_y = targets(&other, wavy);
    let training = Examples::new(&inputs, &y).unwrap();
    let checking = Examples::new(&other, &other_y).unwrap();
    let trainer = Trainer::hybrid().ridge(1e-6).step(0.1).epochs(500).patience(Some(5));
    let Trained { rules, history, .. } = trainer
        .train(&grid(&training, &[(3, ShapeKind::Bell); 2]), &training, Some(&checking), &Silent)
        .unwrap();
    let training_error = |epoch: usize| history.epochs[epoch].training;
    let stalled =
        (history.best + 5..).find(|&epoch| training_error(epoch) >= 0.9 * training_error(epoch - 5));
    assert_eq!((history.stop, Some(history.epochs.len() - 1)), (Stop::NoImprovement, stalled));
    let lowest = history.epochs.iter().filter_map(|epoch| epoch.checking).fold(f64::MAX, f64::min);
    approx::assert_relative_eq!(rmse(&predict(&rules, &other), &other_y), lowest, max_relative = 1e-8);
}

#[test]
fn the_automatic_ridge_copes_with_more_coefficients_than_rows() {
    let (inputs, other) = (uniform(60, 3, 1), uniform(500, 3, 2));
    let y = noisy(&targets(&inputs, wavy), 0.1, 3);
    let examples = Examples::new(&inputs, &y).unwrap();
    let error = |trainer, sets| {
        rmse(
            &predict(
                &train(trainer, &grid(&examples, &[(sets, ShapeKind::Gaussian); 3]), &examples).rules,
                &other,
            ),
            &targets(&other, wavy),
        )
    };
    assert!(error(Trainer::least_squares(), 3) < 0.5 * error(Trainer::least_squares(), 1));
}

#[test]
fn online_learning_is_the_textbook_recursion_and_can_be_resumed() {
    let inputs = uniform(150, 2, 1);
    let y = noisy(&targets(&inputs, wavy), 0.05, 2);
    let examples = Examples::new(&inputs, &y).unwrap();
    let base =
        train(Trainer::least_squares().ridge(1e30), &grid(&examples, &[(2, ShapeKind::Bell); 2]), &examples)
            .rules;
    let part = |rows: std::ops::Range<usize>| examples.select(&rows.collect::<Vec<_>>()).unwrap();

    // The assumed memory works in units of an even spread over each range, with covariance I/2 for 8 rows.
    let spread = |at: usize, x: f64| {
        let (low, high) = base.inputs()[at].range;
        (x - low.midpoint(high)) / (high - low) * 12f64.sqrt()
    };
    let shares = design(&base, &inputs);
    let design = Mat::from_fn(150, 12, |row, at| {
        shares[(row, at / 3 * 3 + 2)] * if at % 3 == 2 { 1.0 } else { spread(at % 3, inputs[row][at % 3]) }
    });
    let mean = y.iter().sum::<f64>() / 150.0;
    let mut coefficients = Col::from_fn(12, |at| if at % 3 == 2 { mean } else { 0.0 });
    let mut covariance = Mat::<f64>::identity(12, 12) * 0.5;
    for (row, target) in design.row_iter().zip(&y) {
        let direction = &covariance * row.transpose();
        let gain = &direction * (1.0 / (0.97 + row * &direction));
        coefficients += &gain * (target - row * &coefficients);
        covariance = (&covariance - &gain * direction.transpose()) * (1.0 / 0.97);
    }
    let expected: Vec<f64> = (&design * &coefficients).iter().copied().collect();

    let online = |memory| Trainer::online().forgetting(0.97).resume(memory);
    let first = train(online(Memory::assumed(&base, 8).unwrap()), &base, &part(0..1));
    let second = train(online(first.memory.unwrap()), &first.rules, &part(1..150));
    assert!(largest_gap(&predict(&second.rules, &inputs), &expected) < 1e-7);
}

#[test]
fn an_observer_sees_each_epoch_and_can_cancel() {
    let inputs = uniform(50, 1, 0);
    let examples = Examples::new(&inputs, &inputs).unwrap();
    let stop_at_three = |progress: Progress| {
        if progress.done == 3 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let outcome =
        Trainer::hybrid().train(&grid(&examples, &[(2, ShapeKind::Bell)]), &examples, None, &stop_at_three);
    assert!(matches!(outcome, Err(Error::Cancelled)));
}
