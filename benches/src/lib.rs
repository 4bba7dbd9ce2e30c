//! Jobs to time, each on generated data. Criterion runs a few, and the `survey` example runs all.

use std::hint::black_box;
use std::time::Instant;

use anfis::rules::generate::{self, Variables};
use anfis::{
    Dataset, Examples, FuzzyCMeans, Matrix, Method, Model, Options, Regressor, RuleBase, ShapeKind, Silent,
    Trainer,
};
use anfis_testkit::{blobs, noisy, targets, uniform, wavy};
use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::{Accum, Mat, Par};
use rayon::prelude::*;

/// Does its unit of work as many times as it is told: iterations, epochs or whole calls.
pub type Job = Box<dyn Fn(usize) + Send + Sync>;

fn repeated<T>(call: impl Fn() -> T + Send + Sync + 'static) -> Job {
    Box::new(move |count| (0..count).for_each(|_| drop(black_box(call()))))
}

fn options(settings: &str) -> Options {
    settings.split(' ').filter_map(|pair| pair.split_once('=')).collect()
}

/// The seconds that one more unit takes, so without set-up: the least of several runs.
pub fn slope(job: &Job) -> f64 {
    let seconds = |count: usize| {
        let started = Instant::now();
        job(count);
        started.elapsed().as_secs_f64()
    };
    let mut count = 2;
    let once = seconds(1);
    // A long job without set-up needs no more runs.
    let twice = seconds(2);
    if once > 0.02 && twice > 1.7 * once {
        return once.min(twice / 2.0);
    }
    while seconds(count) < 0.03 + 2.0 * once && count < 1 << 24 {
        count *= 2;
    }
    let least = |count: usize| (0..3).map(|_| seconds(count)).fold(f64::MAX, f64::min);
    (least(count + 1) - least(1)) / count as f64
}

/// Iterations of c-means.
pub fn c_means(rows: usize, inputs: usize, clusters: usize, settings: &str) -> Job {
    let data = blobs(rows, inputs, 2 * clusters, 0.1, 0);
    let anfis::Clustering::CMeans(settings) =
        options(&format!("fuzzifier=2 scale=none clusters={clusters} {settings}")).clustering().unwrap()
    else {
        unreachable!("the count is given")
    };
    let settings =
        settings.start(data.select_rows(&(0..clusters).collect::<Vec<_>>()).unwrap()).tolerance(0.0);
    Box::new(move |count| {
        assert_eq!(settings.clone().max_iterations(count).fit(&data).unwrap().iterations(), count)
    })
}

/// Whole clusterings of ten blobs.
pub fn clustering(rows: usize, inputs: usize, settings: &str) -> Job {
    let data = blobs(rows, inputs, 10, 0.05, 0);
    let clustering = options(settings).clustering().unwrap();
    repeated(move || clustering.fit(&data, None, &Silent).unwrap())
}

/// Where rules come from.
#[derive(Clone, Copy, Debug)]
pub enum Rules {
    /// This many sets of a shape on each input.
    Grid(usize, ShapeKind),
    /// This many Gaussian rules.
    Clusters(usize),
}

fn problem(rows: usize, inputs: usize, outputs: usize) -> (Matrix, Matrix) {
    let data = uniform(rows, inputs, 0);
    let y = noisy(&targets(&data, |row| wavy(&row[..row.len().min(8)])), 0.05, 1);
    let spread: Vec<f64> = y
        .iter()
        .flat_map(|y| (1..=outputs).map(move |output| (y / output as f64).powi(output as i32)))
        .collect();
    (data, Matrix::new(spread, outputs).unwrap())
}

fn rule_base(inputs: usize, outputs: usize, rules: Rules) -> RuleBase {
    let (data, y) = problem(500, inputs, outputs);
    let variables = Variables::of(&data, &y);
    let joint = data.beside(&y).unwrap();
    let base = match rules {
        Rules::Grid(sets, shape) => generate::grid(variables, &vec![(sets, shape); inputs]),
        Rules::Clusters(count) => {
            generate::from_c_means(variables, &FuzzyCMeans::new(count).fit(&joint).unwrap(), &joint, None)
        }
    };
    Trainer::backprop()
        .epochs(1)
        .train(&base.unwrap(), &Examples::new(&data, &y).unwrap(), None, &Silent)
        .unwrap()
        .rules
}

/// Epochs of training. A trainer that makes one pass is run again and again.
pub fn training(rows: usize, inputs: usize, outputs: usize, rules: Rules, trainer: Trainer) -> Job {
    let base = rule_base(inputs, outputs, rules);
    let (data, y) = problem(rows, inputs, outputs);
    let makes_one_pass = matches!(trainer.method(), Method::LeastSquares | Method::Online);
    Box::new(move |mut epochs| {
        let examples = Examples::new(&data, &y).unwrap();
        while epochs > 0 {
            let trainer = if makes_one_pass { trainer.clone() } else { trainer.clone().epochs(epochs) };
            epochs -= trainer.train(&base, &examples, None, &Silent).unwrap().history.epochs.len();
        }
    })
}

/// Epochs of the automatic fit, with no trial beside it.
pub fn automatic_epochs(rows: usize, inputs: usize, rules: usize) -> Job {
    let (data, y) = problem(rows, inputs, 1);
    let estimator = Regressor::new().rules(rules).validation_fraction(0.0);
    Box::new(move |epochs| drop(black_box(estimator.clone().epochs(epochs).fit(&data, &y).unwrap())))
}

/// The product AᵀA alone, in blocks of 500 rows: the floor under a hybrid epoch.
pub fn gram(rows: usize, columns: usize) -> Job {
    let values = uniform(columns, 500, 0);
    let block = Mat::from_fn(500, columns, |row, column| values[column][row]);
    let add = move |mut sum: Mat<f64>, _| {
        let (lower, whole) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
        matmul(
            sum.as_mut(),
            lower,
            Accum::Add,
            block.transpose(),
            whole,
            block.as_ref(),
            whole,
            1.0,
            Par::Seq,
        );
        sum
    };
    repeated(move || (0..rows / 500).into_par_iter().fold(|| Mat::zeros(columns, columns), &add).count())
}

/// Predictions of all the rows at once.
pub fn inference(rows: usize, inputs: usize, outputs: usize, rules: Rules) -> Job {
    let model = Model::from_rules(rule_base(inputs, outputs, rules)).unwrap();
    let data = uniform(rows, inputs, 2);
    repeated(move || model.predict(&data).unwrap())
}

/// Predictions of one row at a time.
pub fn one_row(model: Model) -> Job {
    let data = uniform(64, model.schema().width(), 2);
    let outputs = model.schema().target().outputs().len();
    Box::new(move |count| {
        let mut outputs = vec![0.0; outputs];
        data.iter()
            .cycle()
            .take(count)
            .for_each(|row| model.predict_row(black_box(row), black_box(&mut outputs)).unwrap());
    })
}

/// A model with one output.
pub fn model(inputs: usize, rules: Rules) -> Model {
    Model::from_rules(rule_base(inputs, 1, rules)).unwrap()
}

/// Whole fits, of numbers if `classes` is 0, or with `predict` that fit's predictions.
pub fn fit(rows: usize, inputs: usize, classes: usize, settings: &str, predict: bool) -> Job {
    let (data, y) = problem(rows, inputs, 1);
    let summary = anfis::ColumnSummary::of(&y)[0];
    let class = |y: &f64| {
        ((((y - summary.mean) / summary.deviation / 3.0 + 0.5) * classes as f64) as usize).min(classes - 1)
    };
    let rows = match classes {
        0 => Dataset::of_samples(data, y),
        _ => Dataset::of_classes(
            data,
            &y.values().iter().map(class).collect::<Vec<_>>(),
            (0..classes).map(|it| it.to_string()).collect(),
        ),
    };
    let rows = rows.unwrap();
    let estimator = options(settings).estimator(&rows, None).unwrap();
    if predict {
        let model = estimator.fit_dataset(&rows).unwrap();
        return repeated(move || model.predict(rows.examples().inputs()).unwrap());
    }
    repeated(move || estimator.fit_dataset(&rows).unwrap())
}
