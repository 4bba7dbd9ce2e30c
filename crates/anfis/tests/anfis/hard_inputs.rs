//! Small inputs that break other fuzzy libraries.

use anfis::{Classifier, FuzzyCMeans, Matrix, Partition, Regressor, ShapeKind, Subtractive, Trainer};
use anfis_testkit::{largest_gap, noisy, normal, rmse, same_partition, targets, uniform};

use crate::{grades, message, predict, waves};

fn every_partition() -> [Regressor; 4] {
    let partitions = [
        Partition::Automatic,
        Partition::grid(2, ShapeKind::Bell),
        Subtractive::new().into(),
        FuzzyCMeans::new(3).into(),
    ];
    // Plain rules are rounded in the user's units.
    partitions.map(|partition| Regressor::new().style(anfis::Style::Precise).partition(partition))
}

#[test]
fn a_line_is_exact_after_one_epoch() {
    let x: Vec<f64> = (0..50).map(f64::from).collect();
    let y: Vec<f64> = x.iter().map(|x| 2.0 * x + 1.0).collect();
    for settings in every_partition() {
        for settings in
            [settings.clone(), settings.clone().epochs(1), settings.trainer(Trainer::hybrid().epochs(1))]
        {
            assert!(largest_gap(&predict(&settings.fit(&x, &y).unwrap(), &x), &y) < 1e-6, "{settings:?}");
        }
    }
}

#[test]
fn units_do_not_change_the_fit() {
    let (inputs, y) = waves(200, 1);
    let wide = Matrix::new(inputs.values().iter().map(|x| 100.0 + 600.0 * x).collect::<Vec<_>>(), 3).unwrap();
    let to_wide = |values: &[f64]| values.iter().map(|y| 400.0 + 70.0 * y).collect::<Vec<_>>();
    for settings in every_partition() {
        let small = settings.fit(&inputs, &y).unwrap();
        let large = settings.fit(&wide, &to_wide(&y)).unwrap();
        assert!(
            largest_gap(&to_wide(&predict(&small, &inputs)), &predict(&large, &wide)) < 1e-3,
            "{settings:?}"
        );
    }
}

#[test]
fn iris_keeps_its_partition_in_any_units() {
    let iris: Vec<f64> = linfa_datasets::iris().records.iter().copied().collect();
    let labels = |unit: f64, offset: f64| {
        let rows =
            Matrix::new(iris.iter().map(|value| value * unit + offset).collect::<Vec<_>>(), 4).unwrap();
        FuzzyCMeans::new(3).fit(&rows).unwrap().labels(&rows).unwrap()
    };
    assert!(
        same_partition(&labels(1.0, 0.0), &labels(1e-4, 0.0))
            && same_partition(&labels(1.0, 0.0), &labels(1.0, 1e6))
    );
}

#[test]
fn fewer_rows_than_coefficients_is_regularized() {
    let (inputs, fresh) = (normal(30, 60, 1), normal(200, 60, 2));
    let line = |row: &[f64]| row[0] + 0.5 * row[1];
    for settings in [Regressor::new(), Regressor::new().partition(FuzzyCMeans::new(4))] {
        let model = settings.fit(&inputs, &targets(&inputs, line)).unwrap();
        // Predicting the mean gives 1.12.
        assert!(rmse(&predict(&model, &fresh), &targets(&fresh, line)) < 1.1);
    }
}

#[test]
fn a_huge_grid_is_refused_with_its_count_and_a_way_out() {
    let said = message(
        Regressor::new().partition(Partition::grid(4, ShapeKind::Bell)).fit(&uniform(30, 12, 0), &[0.0; 30]),
    );
    assert!(said.replace(',', "").contains("16777216") && said.contains("cluster"), "{said}");
}

#[test]
fn a_grid_may_mix_counts_and_shapes() {
    let inputs = uniform(200, 2, 0);
    let y = targets(&inputs, anfis_testkit::wavy);
    let model = Regressor::new()
        .partition(Partition::Grid(vec![(2, ShapeKind::Bell), (3, ShapeKind::Triangle)]))
        .fit(&inputs, &y)
        .unwrap();
    assert!(model.rule_count() == 6 && rmse(&predict(&model, &inputs), &y) < 0.03);
}

#[test]
fn a_far_row_gets_the_strongest_rules_answer() {
    let ((inputs, y), far) = (waves(200, 2), [1000.0, -1000.0, 1000.0]);
    for settings in [Regressor::new(), Regressor::new().partition(Subtractive::new())] {
        // The automatic fit would hold the row near the data.
        let model =
            anfis::Model::from_rules(settings.fit(&inputs, &y).unwrap().rules_to_train().unwrap()).unwrap();
        let base = model.rules().unwrap();
        let log_strength = |rule: &anfis::rules::Rule| {
            rule.weight.ln()
                + rule
                    .conditions
                    .iter()
                    .map(|it| base.set(it).unwrap().shape.log_degree(far[it.input]))
                    .sum::<f64>()
        };
        let strongest =
            base.rules().iter().max_by(|a, b| log_strength(a).total_cmp(&log_strength(b))).unwrap();
        assert!(
            (predict(&model, &[far])[0] - base.term(strongest, 0).unwrap().consequent.value(&far)).abs()
                < 1e-9
        );
    }
}

#[test]
fn a_bad_cell_is_located() {
    let said = message(Regressor::new().fit(&[[0.0, 1.0], [2.0, f64::INFINITY]], &[0.0, 1.0]));
    assert_eq!(said, "row 2, column 2 is inf; values must be finite and within ±1e100");
    assert!(message(Regressor::new().fit(&[0.0, 1.0], &[0.0, f64::NAN])).contains("row 2"));
    assert!(message(Regressor::new().fit(&[0.0, 1.0], &[0.0])).contains("expected 2"));
}

#[test]
fn two_targets_share_their_premises() {
    let x: Vec<f64> = (0..200).map(|step| f64::from(step) * 0.0314).collect();
    let y: Vec<[f64; 2]> = x.iter().map(|x| [x.sin(), x.cos()]).collect();
    let model = Regressor::new().fit(&x, &y).unwrap();
    assert!(model.rules().unwrap().rules().iter().all(|rule| rule.conclusions.iter().flatten().count() == 2));
    assert!(rmse(&predict(&model, &x), y.as_flattened()) < 1e-3);
}

#[test]
fn a_class_may_have_a_single_row() {
    let (inputs, y) = waves(100, 3);
    let mut labels = grades(&y);
    labels[17] = "Außenseiter, 1";
    let models = [
        Classifier::new(),
        Classifier::new().chiu(anfis::Chiu::new()),
        Classifier::new().functions(anfis::FuzzyFunctions::new()),
    ];
    for model in models.map(|settings| settings.fit(&inputs, &labels).unwrap()) {
        assert_eq!(model.classes().unwrap(), ["Außenseiter, 1", "high", "low", "middle"]);
        assert!(crate::accuracy(&model, &inputs, &labels) > 0.6);
    }
}

#[test]
fn prices_beyond_all_training_prices_are_as_good_as_linear() {
    let steps = normal(2000, 3, 4);
    let days = steps.iter().scan(100.0, |close: &mut f64, step| {
        let open = *close;
        *close *= 1.002 + 0.01 * step[0];
        Some((
            [
                open,
                open.max(*close) * (1.0 + 0.004 * step[1].abs()),
                open.min(*close) * (1.0 - 0.004 * step[2].abs()),
            ],
            *close,
        ))
    });
    let (inputs, close): (Vec<[f64; 3]>, Vec<f64>) = days.unzip();
    let error = |settings: Regressor| {
        rmse(
            &predict(&settings.fit(&inputs[..1500], &close[..1500]).unwrap(), &&inputs[1500..]),
            &close[1500..],
        )
    };
    assert!(error(Regressor::new()) < 1.1 * error(Regressor::new().rules(1)));
}

#[test]
fn an_outlier_in_a_skewed_column_does_not_spoil_the_rest() {
    let skewed = |seed| {
        Matrix::new(normal(600, 2, seed).values().iter().map(|it| it.exp()).collect::<Vec<_>>(), 2).unwrap()
    };
    let inputs = skewed(1);
    let fresh = skewed(2);
    let shape = |row: &[f64]| row[0].ln().tanh() + (row[1] / (1.0 + row[1]));
    for (input, target) in [(1e6, 0.0), (-500.0, 0.0), (1.0, 999_999.0)] {
        let mut y = noisy(&targets(&inputs, shape), 0.05, 3);
        let mut values = inputs.values().to_vec();
        (values[0], y[1]) = (input, y[1] + target);
        let model = Regressor::new().fit(&Matrix::new(values, 2).unwrap(), &y).unwrap();
        // The target's own deviation is 0.66.
        let error = rmse(&predict(&model, &fresh), &targets(&fresh, shape));
        assert!(error < 0.1 && model.record().rows == 600, "{input}, {target}: {error}");
    }
}
