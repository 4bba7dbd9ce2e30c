//! The equations of `docs/methods.md`, one number at a time, and the trainer held against them.

use anfis_core::{Matrix, Silent};
use anfis_model::Inference;
use anfis_rules::generate::Variables;
use anfis_testkit::{largest_gap, normal, uniform};
use approx::assert_relative_eq;

use super::anchors::Tally;
use super::backward::Backward;
use super::forward::{Forward, Jitter};
use super::frame::Frame;
use super::loss::{Batch, Loss};
use super::parameters::{Grid, Parameters, Rules, Sizes};
use super::posterior::Posterior;
use super::{Variational, prune, recipe, restore};
use crate::Examples;

const ROWS: usize = 64;
const INPUTS: usize = 3;
/// More than eight, and no multiple of it, so that sums over rules have a whole vector and a rest.
const RULES: usize = 11;
const JITTER: f64 = 0.2;

/// Two weighted numeric targets, two classes, and three.
fn tasks() -> [Examples<'static>; 3] {
    let inputs = || {
        let stretched = uniform(ROWS, INPUTS, 1).values().iter().map(|x| 40.0 + 7.0 * x).collect::<Vec<_>>();
        Matrix::new(stretched, INPUTS).unwrap()
    };
    let classes = |count| Examples::of_classes(inputs(), &uniform(ROWS, count, 2).largest_per_row(), count);
    [Examples::from_samples(inputs(), normal(ROWS, 2, 2)), classes(2), classes(3)]
        .map(|examples| examples.unwrap().weighted(uniform(ROWS, 1, 3).into_values()).unwrap())
}

fn random_rules(outputs: usize) -> Rules {
    let sizes = Sizes { rules: RULES, inputs: INPUTS, outputs };
    let mut parameters = Parameters::zeros(sizes);
    let mut anchors = Grid::filled(INPUTS, RULES, 0.0);
    for (grid, seed) in parameters.each_mut().into_iter().chain([&mut anchors]).zip(4..) {
        grid.values = normal(grid.values.len(), 1, seed).values().iter().map(|value| 0.7 * value).collect();
    }
    Rules { sizes, parameters, anchors }
}

fn scaled(frame: &Frame, row: &[f64]) -> Vec<f64> {
    row.iter().zip(frame.units.inputs.pairs()).map(|(x, (offset, unit))| (x - offset) / unit).collect()
}

/// `f(x) = Σ wᵣ fᵣ(x) / Σ wᵣ`, with the conditions reading `jittered` in place of `x`.
fn outputs(rules: &Rules, x: &[f64], jittered: &[f64]) -> Vec<f64> {
    let Rules { sizes, parameters, anchors } = rules;
    let strength = |r: usize| {
        let b = if r == 0 { recipe::BACKGROUND_LOG_WEIGHT } else { parameters.log_weights[(0, r)] };
        let term =
            |i: usize| (parameters.sharpness[(i, r)] * (jittered[i] - parameters.centers[(i, r)])).powi(2);
        (b - (0..sizes.inputs).map(term).sum::<f64>()).exp()
    };
    let proposal = |r: usize, output: usize| {
        let shared = |term: usize| parameters.shared[(sizes.formula_row(term, output), 0)];
        let departure = |term: usize| parameters.departures[(sizes.formula_row(term, output), r)];
        let slope_part = |i: usize| shared(i + 1) * x[i] + departure(i + 1) * (x[i] - anchors[(i, r)]);
        shared(0) + departure(0) + (0..sizes.inputs).map(slope_part).sum::<f64>()
    };
    let total: f64 = (0..sizes.rules).map(strength).sum();
    let output = |output| (0..sizes.rules).map(|r| strength(r) * proposal(r, output)).sum::<f64>() / total;
    (0..sizes.outputs).map(output).collect()
}

fn residuals(frame: &Frame, outputs: &[f64], targets: &[f64]) -> Vec<f64> {
    let scaled =
        targets.iter().zip(frame.units.targets.pairs()).map(|(y, (offset, unit))| (y - offset) / unit);
    outputs.iter().zip(scaled).map(|(output, target)| output - target).collect()
}

/// ℓ of one row.
fn row_loss(loss: &Loss, frame: &Frame, outputs: &[f64], targets: &[f64]) -> f64 {
    let cross_entropy = |scores: &[f64]| {
        let class = targets.iter().position(|&target| target == 1.0).unwrap();
        scores.iter().map(|score| score.exp()).sum::<f64>().ln() - scores[class]
    };
    match loss {
        Loss::Numbers { variances, inflation, .. } => {
            let huber = |(residual, variance): (&f64, &f64)| {
                let z = residual.abs() / variance.sqrt();
                let delta = recipe::OUTLIER;
                if z <= delta { 0.5 * z * z } else { delta * (z - 0.5 * delta) }
            };
            residuals(frame, outputs, targets).iter().zip(variances).map(huber).sum::<f64>() / inflation
        }
        Loss::TwoClasses => cross_entropy(&[0.0, outputs[0]]),
        Loss::Classes { .. } => cross_entropy(outputs),
    }
}

#[test]
fn outputs_noise_and_gradient_are_those_of_the_equations() {
    for examples in tasks() {
        let frame = Frame::new(&examples, &examples);
        let mut loss = Loss::new(&examples, &frame.units.targets);
        if let Loss::Numbers { variances, .. } = &mut loss {
            *variances = vec![0.2, 0.5];
        }
        loss.allow_for(0.3);
        let rules = random_rules(loss.outputs());
        let weights = examples.relative_weights().unwrap();
        let normals = normal(INPUTS, ROWS, 20);
        // A batch draws rows with replacement.
        let rows: Vec<usize> = (0..ROWS).map(|place| place * place % ROWS).collect();
        let outputs_at = |rules: &Rules, place: usize| {
            let x = scaled(&frame, &examples.inputs()[rows[place]]);
            let jittered: Vec<f64> = (0..INPUTS).map(|i| x[i] + JITTER * normals[i][place]).collect();
            outputs(rules, &x, &jittered)
        };
        let mean_loss = |rules: &Rules| {
            let weighted = |(place, &row): (usize, &usize)| {
                weights[row] * row_loss(&loss, &frame, &outputs_at(rules, place), &examples.targets()[row])
            };
            rows.iter().enumerate().map(weighted).sum::<f64>() / ROWS as f64
        };

        let mut forward = Forward::new(rules.sizes, ROWS);
        let mut backward = Backward::new(rules.sizes, ROWS);
        let mut advanced = loss.clone();
        forward.load(
            &frame,
            examples.inputs(),
            &rows,
            Some(Jitter { normals: normals.values(), deviation: JITTER }),
        );
        forward.run(&rules.parameters, &rules.anchors);
        let batch = Batch { examples: &examples, weights: Some(&weights), rows: &rows };
        advanced.differentiate(batch, &forward.outputs, &mut backward.by_outputs);
        backward.run(&forward, &rules.parameters, &rules.anchors);

        for place in 0..ROWS {
            let found: Vec<f64> = forward.outputs.row(place).iter().copied().collect();
            assert!(largest_gap(&found, &outputs_at(&rules, place)) < 1e-12);
        }
        for (family, gradient) in backward.gradient.each().into_iter().enumerate() {
            // The background rule's log weight, the first of the third family, is fixed.
            for (at, &analytic) in gradient.values.iter().enumerate().skip(usize::from(family == 2)) {
                let [behind, ahead] = [-1e-6, 1e-6].map(|shift| {
                    let mut moved = rules.clone();
                    moved.parameters.each_mut()[family].values[at] += shift;
                    mean_loss(&moved)
                });
                assert_relative_eq!(analytic, (ahead - behind) / 2e-6, epsilon = 1e-7);
            }
        }
        if let Loss::Numbers { variances, .. } = advanced {
            let limit = recipe::OUTLIER * 0.2f64.sqrt();
            let residual = |place: usize| {
                residuals(&frame, &outputs_at(&rules, place), &examples.targets()[rows[place]])[0].abs()
            };
            let beyond = (0..ROWS).filter(|&place| residual(place) > limit).count();
            assert!(beyond > 0 && beyond < ROWS, "both parts of Huber's loss must be tried");
            let squares =
                (0..ROWS).map(|place| weights[rows[place]] * residual(place) * residual(place).min(limit));
            let expected = 0.2 + recipe::NOISE_SHARE * (squares.sum::<f64>() / ROWS as f64 - 0.2);
            assert_relative_eq!(variances[0], expected, epsilon = 1e-9);
        }
    }
}

#[test]
fn a_step_moves_the_means_and_sets_the_draws_as_the_equations_say() {
    let [examples, ..] = tasks();
    let frame = Frame::new(&examples, &examples);
    let recipe = recipe::FOR_NUMBERS;
    let mut posterior = Posterior::new(
        &frame,
        &uniform(RULES - 1, INPUTS, 4).to_rows(),
        2,
        (ROWS, recipe::batch_rows(ROWS)),
        recipe,
    );
    let before = posterior.means.parameters.clone();
    let gradient = random_rules(2).parameters;
    // At a tenth of the steps, the priors and the draws are at 0.4 of their strength.
    posterior.step(&gradient, &frame, 0, 0.1);
    let mut drawn = Parameters::zeros(posterior.sizes());
    posterior.draw(&vec![1.0; drawn.count()], &mut drawn);

    let n = ROWS as f64;
    let tau = INPUTS as f64 / recipe.sharpness_variance;
    let pull = 0.4 * recipe.prior_weight * tau / n;
    for input in 0..INPUTS {
        assert_eq!(drawn.sharpness[(input, 0)], 0.0, "the background rule has no conditions");
        for at in (1..RULES).map(|rule| (input, rule)) {
            let (g, mean) = (gradient.sharpness[at], before.sharpness[at]);
            let step = (recipe::MOMENTUM_SHARE * g + pull * mean) / (g.abs() + recipe::PRIOR_DAMPING * pull);
            let expected = mean - 0.9 * recipe.premise_rate * step;
            assert_relative_eq!(posterior.means.parameters.sharpness[at], expected, epsilon = 1e-8);
            let variance = recipe.temperature / (recipe::batch_rows(ROWS) as f64 * n * g * g + tau);
            assert_relative_eq!(drawn.sharpness[at], expected + 0.4 * variance.sqrt(), epsilon = 1e-8);
        }
    }
}

#[test]
fn the_rule_base_gives_the_same_outputs_in_the_users_units() {
    for examples in tasks() {
        let frame = Frame::new(&examples, &examples);
        let mut rules = random_rules(Loss::new(&examples, &frame.units.targets).outputs());
        // The background rule, and one that must merge with it.
        for input in 0..INPUTS {
            rules.parameters.sharpness.row_mut(input)[..2].fill(0.0);
        }
        let variables = Variables::of(examples.inputs(), examples.targets());
        let base = restore::rule_base(&rules, variables, &frame, true).unwrap();
        assert_eq!(base.rules().len(), RULES - 1);
        let predicted = Inference::new(base).predict(examples.inputs()).unwrap();
        for (row, found) in examples.inputs().iter().zip(predicted.iter()) {
            let x = scaled(&frame, row);
            let expected: Vec<f64> = match outputs(&rules, &x, &x)[..] {
                [log_odds] => vec![-0.5 * log_odds, 0.5 * log_odds],
                ref all => {
                    all.iter().zip(frame.units.targets.pairs()).map(|(f, (at, unit))| at + unit * f).collect()
                }
            };
            assert!(largest_gap(found, &expected) < 1e-10);
        }
    }
}

#[test]
fn moving_the_anchors_changes_no_output() {
    let [examples, ..] = tasks();
    let frame = Frame::new(&examples, &examples);
    let before = random_rules(2);
    let mut forward = Forward::new(before.sizes, ROWS);
    forward.load(&frame, examples.inputs(), &(0..ROWS).collect::<Vec<_>>(), None);
    forward.run(&before.parameters, &before.anchors);
    let mut tally = Tally::new(before.sizes);
    tally.add(&forward);
    let mut after = before.clone();
    tally.move_anchors(&mut after);
    assert!(largest_gap(&after.anchors.values, &before.anchors.values) > 0.1);
    for x in normal(10, INPUTS, 30).iter() {
        assert!(largest_gap(&outputs(&after, x, x), &outputs(&before, x, x)) < 1e-12);
    }
}

/// A posterior after one step at full warmth, whose mean squared gradient is that step's square.
fn stepped(step: usize) -> (Posterior, Parameters, Frame) {
    let [examples, ..] = tasks();
    let frame = Frame::new(&examples, &examples);
    let starts = uniform(RULES - 1, INPUTS, 4).to_rows();
    let mut posterior =
        Posterior::new(&frame, &starts, 2, (ROWS, recipe::batch_rows(ROWS)), recipe::FOR_NUMBERS);
    let mut gradient = random_rules(2).parameters;
    gradient.sharpness.values.iter_mut().for_each(|g| *g *= 0.03);
    posterior.step(&gradient, &frame, step, 0.5);
    (posterior, gradient, frame)
}

/// `h = B n v`.
fn curvature(square: f64) -> f64 {
    (recipe::batch_rows(ROWS) * ROWS) as f64 * square
}

#[test]
fn priors_move_toward_mackays_estimate() {
    let recipe = recipe::FOR_NUMBERS;
    let (posterior, gradient, _) = stepped(0);
    let start = recipe.sharpness_variance / INPUTS as f64;
    let h = |input: usize, rule: usize| curvature(gradient.sharpness[(input, rule)].powi(2));
    let determined = |input: usize| -> f64 {
        (1..RULES).map(|rule| h(input, rule) / (h(input, rule) + recipe.prior_weight / start)).sum()
    };
    let squares = |input: usize| posterior.means.parameters.sharpness.row(input).iter().map(|s| s * s).sum();
    let all = |of: &dyn Fn(usize) -> f64| (0..INPUTS).map(of).sum::<f64>();
    let family = ((all(&squares) + 4.0 * start) / (all(&determined) + 4.0)).powf(0.7) * start.powf(0.3);
    for input in 0..INPUTS {
        let wanted = (determined(input) + recipe.pooling) / (squares(input) + recipe.pooling * family);
        let tau = start.recip().powf(0.6) * wanted.powf(0.4);
        let found = posterior.beliefs.sharpness.precision(input * RULES + 1);
        assert_relative_eq!(found, h(input, 1) + tau, max_relative = 1e-9);
    }
}

#[test]
fn a_condition_goes_if_its_sharpness_is_within_a_deviation_of_zero() {
    // The second step leaves the priors as they began, and counts half in the mean square.
    let (mut posterior, gradient, frame) = stepped(1);
    let before = posterior.means.parameters.sharpness.clone();
    posterior.drop_weak_conditions(&frame);
    let tau = INPUTS as f64 / recipe::FOR_NUMBERS.sharpness_variance;
    let mut dropped = 0;
    for at in (0..INPUTS).flat_map(|input| (1..RULES).map(move |rule| (input, rule))) {
        let is_weak = before[at].powi(2) * (curvature(0.5 * gradient.sharpness[at].powi(2)) + tau) < 1.0;
        assert_eq!(posterior.means.parameters.sharpness[at], if is_weak { 0.0 } else { before[at] });
        dropped += usize::from(is_weak);
    }
    assert!((5..30).contains(&dropped), "{dropped}");
}

#[test]
fn a_rule_goes_if_the_loss_rises_by_less_than_two_without_it() {
    let [examples, ..] = tasks();
    let frame = Frame::new(&examples, &examples);
    let loss = Loss::new(&examples, &frame.units.targets);
    let without = |rules: &Rules, rule: usize| {
        let mut fewer = rules.clone();
        fewer.parameters.log_weights[(0, rule)] = f64::NEG_INFINITY;
        fewer
    };
    // The noise variance is still 1.
    let damage = |rules: &Rules, rule: usize| -> f64 {
        let of_row = |row: &[f64]| -> f64 {
            let x = scaled(&frame, row);
            let pairs = outputs(rules, &x, &x).into_iter().zip(outputs(&without(rules, rule), &x, &x));
            pairs.map(|(with, without)| 0.5 * (with - without).powi(2)).sum()
        };
        examples
            .inputs()
            .iter()
            .zip(examples.relative_weights().unwrap())
            .map(|(row, weight)| weight * of_row(row))
            .sum()
    };
    let mut rules = random_rules(2);
    let mut left: Vec<usize> = (1..RULES).collect();
    while let Some(least) =
        left.iter().copied().min_by(|&a, &b| damage(&rules, a).total_cmp(&damage(&rules, b)))
        && damage(&rules, least) < 2.0
    {
        rules = without(&rules, least);
        left.retain(|&rule| rule != least);
    }
    assert!((2..RULES - 2).contains(&left.len()), "{left:?}");
    let kept = prune::needed_rules(&random_rules(2), &frame, &loss, &examples, ROWS);
    assert_eq!(kept, (0..RULES).map(|rule| rule == 0 || left.contains(&rule)).collect::<Vec<_>>());
}

#[test]
fn learning_records_at_most_twenty_rounds_and_keeps_the_last() {
    let [examples, ..] = tasks();
    for (epochs, rounds) in [(3, 3), (47, 20)] {
        let settings = Variational { epochs: Some(epochs), ..Variational::default() };
        let variables = Variables::of(examples.inputs(), examples.targets());
        let history = settings.learn(variables, &examples, None, &Silent).unwrap().history;
        assert_eq!((history.epochs.len(), history.best), (rounds, rounds - 1));
    }
}
