//! What every estimator must do, whatever its method.

use std::ops::ControlFlow;

use anfis::cluster::Clusters;
use anfis::formats::clusters::{from_json, to_json};
use anfis::{Dataset, Error, Matrix, Model, Observer, Options, Result, Samples, Silent};
use anfis_testkit::{largest_gap, rmse};

use crate::{grades, message, waves};

/// Each estimator as its task and named settings.
const ESTIMATORS: [&str; 35] = [
    "numbers",
    "numbers style=plain",
    "numbers style=precise",
    "numbers partition=grid",
    "numbers partition=grid mf_type=triangle trainer=hybrid",
    "numbers preset=matlab",
    "numbers partition=subtractive",
    "numbers partition=kernel-subtractive",
    "numbers partition=fcm order=0",
    "numbers partition=kernel-fcm kernel=multiple",
    "numbers trainer=least-squares",
    "numbers trainer=backprop",
    "numbers trainer=online",
    "numbers model=fuzzy-functions",
    "numbers model=fuzzy-functions improved=true",
    "classes",
    "classes style=plain",
    "classes partition=grid",
    "classes partition=subtractive trainer=hybrid",
    "classes partition=kernel-fcm trainer=lm",
    "classes trainer=online",
    "classes model=chiu",
    "classes model=chiu two_sided=true kernel=gaussian",
    "classes model=fuzzy-functions",
    "classes model=fuzzy-functions improved=true",
    "clusters method=fcm",
    "clusters method=kernel-fcm",
    "clusters method=fcm init=subtractive kernel=cauchy",
    "clusters method=gustafson-kessel",
    "clusters method=gath-geva",
    "clusters method=possibilistic",
    "clusters noise=true",
    "numbers partition=gustafson-kessel",
    "clusters method=subtractive",
    "clusters method=kernel-subtractive",
];

enum Fitted {
    Model(Box<Model>),
    Clusters(Box<Clusters>),
}

impl Fitted {
    fn of(estimator: &str, inputs: &Samples, y: &[f64]) -> Result<Self> {
        Self::observed(estimator, inputs, y, &Silent)
    }

    fn observed(estimator: &str, inputs: &Samples, y: &[f64], observer: &dyn Observer) -> Result<Self> {
        Self::weighted(estimator, inputs, y, None, observer)
    }

    fn weighted(
        estimator: &str,
        inputs: &Samples,
        y: &[f64],
        weights: Option<&[f64]>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let options: Options = estimator.split(' ').filter_map(|pair| pair.split_once('=')).collect();
        let data = match estimator.split(' ').next() {
            Some("clusters") => {
                return Ok(Self::Clusters(options.clustering()?.fit(inputs, weights, observer)?.into()));
            }
            Some("classes") => Dataset::classification(inputs, &grades(y))?,
            _ => Dataset::regression(inputs, y)?,
        };
        let data = match weights {
            Some(weights) => data.weighted(weights)?,
            None => data,
        };
        Ok(Self::Model(options.estimator(&data, None)?.fit_with(&data, None, observer)?.into()))
    }

    fn outputs(&self, inputs: &(impl anfis::AsSamples + ?Sized)) -> Result<Vec<f64>> {
        match self {
            Self::Model(model) => model.predict(inputs),
            Self::Clusters(clusters) => clusters.memberships(inputs),
        }
        .map(Matrix::into_values)
    }

    fn reloaded(&self) -> Self {
        match self {
            Self::Model(model) => Self::Model(Model::from_json(&model.to_json().unwrap()).unwrap().into()),
            Self::Clusters(clusters) => {
                Self::Clusters(from_json(&to_json(clusters).unwrap()).unwrap().into())
            }
        }
    }
}

fn assert_finite(estimator: &str, inputs: &Matrix, y: &[f64]) -> Vec<f64> {
    let fitted = Fitted::of(estimator, inputs, y).unwrap_or_else(|error| panic!("{estimator}: {error}"));
    let outputs = fitted.reloaded().outputs(inputs).unwrap();
    assert!(outputs.iter().all(|value| value.is_finite()), "{estimator}");
    outputs
}

#[test]
fn no_rows_is_an_error() {
    for estimator in ESTIMATORS {
        let outcome = Fitted::of(estimator, &Matrix::new(Vec::new(), 3).unwrap(), &[]);
        assert_eq!(message(outcome), "the data has no rows", "{estimator}");
    }
}

#[test]
fn one_row_a_few_rows_and_equal_rows_give_a_finite_model() {
    for estimator in ESTIMATORS {
        for rows in [1, 2, 5, 21] {
            let (inputs, y) = waves(rows, 1);
            assert_finite(estimator, &inputs, &y);
            assert_finite(estimator, &inputs.select_rows(&vec![0; rows]).unwrap(), &y);
        }
    }
}

#[test]
fn constant_and_duplicated_columns_do_no_harm() {
    let (inputs, y) = waves(300, 2);
    let padded = inputs
        .select_columns(&[0, 1, 2, 2])
        .unwrap()
        .beside(&Matrix::new(vec![7.0; 300], 1).unwrap())
        .unwrap();
    for estimator in ESTIMATORS {
        let plain = assert_finite(estimator, &inputs, &y);
        let outputs = assert_finite(estimator, &padded, &y);
        if estimator.starts_with("numbers") {
            // To a clustering, a duplicated column counts twice, as it does in MATLAB.
            let allowed = if estimator == "numbers" { 1.1 } else { 2.0 };
            assert!(
                rmse(&outputs, &y) < allowed * rmse(&plain, &y),
                "{estimator}: {} from {}",
                rmse(&outputs, &y),
                rmse(&plain, &y)
            );
            assert!(
                largest_gap(&assert_finite(estimator, &inputs, &[4.5; 300]), &[4.5; 300]) < 1e-2,
                "{estimator}"
            );
        }
    }
}

#[test]
fn a_column_may_vary_only_in_a_held_out_row() {
    let (inputs, y) = waves(25, 9);
    for estimator in ESTIMATORS {
        for odd in 0..25 {
            let rare: Vec<f64> = (0..25).map(|row| if row == odd { 900.0 } else { 0.1 }).collect();
            assert_finite(estimator, &inputs.beside(&Matrix::new(rare, 1).unwrap()).unwrap(), &y);
        }
    }
}

#[test]
fn extreme_units_give_a_finite_model() {
    let (inputs, y) = waves(60, 3);
    for estimator in ESTIMATORS.into_iter().filter(|it| !it.contains("matlab")) {
        for (unit, offset) in [(1e-90, 0.0), (1e90, 0.0), (1.0, 1e12)] {
            let moved: Vec<f64> = inputs.values().iter().map(|value| value * unit + offset).collect();
            assert_finite(estimator, &Matrix::new(moved, 3).unwrap(), &y);
        }
    }
}

#[test]
fn predictions_check_their_rows_and_do_not_depend_on_the_batch() {
    let (inputs, y) = waves(100, 4);
    for estimator in ESTIMATORS {
        let fitted = Fitted::of(estimator, &inputs, &y).unwrap();
        let all = fitted.outputs(&inputs).unwrap();
        assert_eq!(fitted.reloaded().outputs(&inputs).unwrap(), all, "{estimator}");
        for rows in [0, 1, 33] {
            let last =
                fitted.outputs(&inputs.select_rows(&(100 - rows..100).collect::<Vec<_>>()).unwrap()).unwrap();
            assert!(largest_gap(&last, &all[all.len() / 100 * (100 - rows)..]) < 1e-12, "{estimator}");
        }
        if let Fitted::Model(model) = &fitted {
            let mut outputs = vec![0.0; all.len() / 100];
            model.predict_row(&inputs[0], &mut outputs).unwrap();
            assert!(largest_gap(&outputs, &all[..outputs.len()]) < 1e-12, "{estimator}");
        }
        assert!(message(fitted.outputs(&[[0.0, 1.0]])).starts_with("expected 3 columns"), "{estimator}");
        assert!(
            message(fitted.outputs(&[[0.0, f64::NAN, 1.0]])).starts_with("row 1, column 2 is NaN"),
            "{estimator}"
        );
        assert!(
            fitted
                .outputs(&[[1e3, -1e3, 1e3], [1e100, 0.0, -1e100]])
                .unwrap()
                .iter()
                .all(|it| it.is_finite()),
            "{estimator}"
        );
    }
}

#[test]
fn the_scale_of_the_weights_changes_nothing_and_a_weight_of_zero_is_absence() {
    let (inputs, y) = waves(90, 6);
    let weights: Vec<f64> = (0..90).map(|row| f64::from(1 + row % 4)).collect();
    // Three wild rows come first, so that every other row has another place.
    let padded = Matrix::new([&[40.0; 9], inputs.values()].concat(), 3).unwrap();
    let padded_y = [&[90.0; 3], &y[..]].concat();
    for estimator in ESTIMATORS {
        let outputs = |rows: &Matrix, y: &[f64], weights: Vec<f64>| {
            Fitted::weighted(estimator, rows, y, Some(&weights), &Silent).unwrap().outputs(&inputs).unwrap()
        };
        let expected = outputs(&inputs, &y, weights.clone());
        // Powers of two scale exactly, so a stochastic fit takes the same steps.
        for scale in [2f64.powi(-30), 2f64.powi(30)] {
            let scaled = outputs(&inputs, &y, weights.iter().map(|weight| scale * weight).collect());
            assert!(largest_gap(&scaled, &expected) < 1e-9, "{estimator} at {scale}");
        }
        let with_zeros = outputs(&padded, &padded_y, [&[0.0; 3], &weights[..]].concat());
        assert!(largest_gap(&with_zeros, &expected) < 1e-9, "{estimator} with zeros");
    }
}

#[test]
fn the_thread_count_changes_no_bit() {
    let (inputs, y) = waves(3000, 5);
    let pools = [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for estimator in ESTIMATORS {
        let [one, three] =
            pools.each_ref().map(|pool| pool.install(|| assert_finite(estimator, &inputs, &y)));
        assert!(one == three, "{estimator}");
    }
}

#[test]
fn an_observer_can_cancel() {
    let (inputs, y) = waves(200, 6);
    for estimator in ESTIMATORS {
        let outcome = Fitted::observed(estimator, &inputs, &y, &|_| ControlFlow::Break(()));
        assert!(matches!(outcome, Err(Error::Cancelled)), "{estimator}");
    }
}

#[test]
fn an_invalid_setting_is_named() {
    let (inputs, y) = waves(50, 7);
    let numbers = [
        "radius",
        "fuzzifier",
        "kernel_width",
        "ridge",
        "step",
        "step_increase",
        "forgetting",
        "validation_fraction",
    ];
    let settings = numbers.map(|name| ("numbers", name)).into_iter().chain([
        ("numbers model=fuzzy-functions", "alpha_cut"),
        ("numbers model=fuzzy-functions", "fuzzifier"),
        ("classes model=chiu", "radius"),
        ("classes model=chiu", "step"),
        ("clusters", "tolerance"),
        ("clusters method=subtractive", "squash"),
        ("clusters method=subtractive", "reject"),
    ]);
    for (estimator, name) in settings {
        for value in ["NaN", "inf", "-1", "x"] {
            let said = message(Fitted::of(&format!("{estimator} {name}={value}"), &inputs, &y));
            assert!(said.starts_with(&format!("`{name}` must be")), "{estimator} {name}={value}: {said}");
        }
    }
    for (estimator, name) in [
        ("numbers", "rules"),
        ("numbers", "epochs"),
        ("numbers", "mfs"),
        ("numbers", "batch"),
        ("clusters", "clusters"),
    ] {
        let said = message(Fitted::of(&format!("{estimator} {name}=0"), &inputs, &y));
        assert!(said.starts_with(&format!("`{name}` must be")), "{name}: {said}");
    }
}

#[test]
fn a_huge_count_is_refused_or_harmless() {
    let (inputs, y) = waves(50, 8);
    let settings = [
        "numbers rules",
        "numbers mfs",
        "numbers partition=fcm rules",
        "numbers radius=0.5 rules",
        "numbers batch",
        "numbers patience",
    ];
    let more = [
        "numbers model=fuzzy-functions rules",
        "numbers model=fuzzy-functions improved=true neighbors",
        "clusters clusters",
    ];
    for setting in settings.into_iter().chain(more) {
        match Fitted::of(&format!("{setting}={}", usize::MAX), &inputs, &y) {
            Ok(fitted) => {
                assert!(fitted.outputs(&inputs).unwrap().iter().all(|it| it.is_finite()), "{setting}")
            }
            Err(error) => assert!(
                matches!(error, Error::TooLarge(_) | Error::TooManyClusters { .. } | Error::Setting { .. }),
                "{setting}: {error}"
            ),
        }
    }
}
