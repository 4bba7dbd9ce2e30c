//! Made-up rows that lie where real ones might, with the teacher's answers.

use std::ops::Range;

use anfis_core::random::{self, Generator, RngExt};
use anfis_core::{ColumnSummary, Matrix, Result, Samples, UncheckedSamples};
use anfis_rules::{Input, indicator_spans};
use anfis_train::Examples;
use anfis_train::linalg::product;
use faer::Mat;

use crate::recipe;
use crate::teacher::Teacher;

/// Normal numbers are slow to make, so they are made once and read from one of this many offsets.
const NOISE_OFFSETS: usize = 4096;

/// What rules learn from in place of a small table.
pub struct Lesson {
    /// The inputs that matter, in order. The rows have only these.
    pub inputs: Vec<usize>,
    /// Made-up rows with the teacher's answers, and then the real ones with their own.
    pub rows: Examples<'static>,
    /// For each target, the variance of the teacher's errors on real rows that it has not seen.
    pub noise: Vec<f64>,
}

impl Lesson {
    /// Its cost is cubic in the rows. There is none if rounding defeats the teacher.
    ///
    /// # Errors
    /// If the teacher's answers overflow.
    pub fn new(real: &Examples, inputs: &[Input], seed: u64) -> Result<Option<Self>> {
        let mut generator = random::seeded(seed);
        let Some(teacher) = Teacher::fit(real, &mut generator) else { return Ok(None) };
        if let Some(few) = standing_out(&teacher.process.relevances()) {
            let rows = real.with_inputs(real.inputs().select_columns(&few)?)?;
            let inputs: Vec<Input> = few.iter().map(|&input| inputs[input].clone()).collect();
            let is_better =
                |it: &Self| it.noise.iter().zip(&teacher.noise).all(|(own, of_all)| own <= of_all);
            if let Some(lesson) = Self::new(&rows, &inputs, seed)?.filter(is_better) {
                return Ok(Some(Self {
                    inputs: lesson.inputs.iter().map(|&at| few[at]).collect(),
                    ..lesson
                }));
            }
        }
        let spans: Vec<Range<usize>> = indicator_spans(inputs).collect();
        let made_up = made_up(real.inputs(), &spans, &neighbors(&teacher), &mut generator);
        let answers = Samples::new(teacher.predict(&made_up).into_values(), real.targets().columns())?;
        let inputs = relevant(&teacher.process.relevances(), &spans);
        let made_up = real.alike(made_up.select_columns(&inputs)?, answers)?;
        let mut real = real.with_inputs(real.inputs().select_columns(&inputs)?)?;
        if let Some(weights) = real.relative_weights() {
            real = real.weighted(weights)?;
        }
        Ok(Examples::stacked(&[made_up, real])?.map(|rows| Self { inputs, rows, noise: teacher.noise }))
    }
}

/// A few of many inputs that hold most of the relevance. The teacher is tried on those alone, since all the
/// others together still add much noise.
fn standing_out(relevances: &[f64]) -> Option<Vec<usize>> {
    let mut sorted = relevances.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let bar = recipe::STANDS_OUT * sorted[sorted.len() / 2];
    let few: Vec<usize> = (0..relevances.len()).filter(|&input| relevances[input] > bar).collect();
    let share = few.iter().map(|&input| relevances[input]).sum::<f64>() / relevances.iter().sum::<f64>();
    (relevances.len() > recipe::FEW_INPUTS && share > recipe::SHARE_OF_FEW).then_some(few)
}

fn relevant(relevances: &[f64], spans: &[Range<usize>]) -> Vec<usize> {
    let mut order: Vec<usize> = spans.iter().cloned().flatten().collect();
    if order.len() > recipe::FEW_INPUTS {
        order.sort_by(|&a, &b| relevances[b].total_cmp(&relevances[a]));
        let mut left = recipe::KEPT_RELEVANCE * relevances.iter().sum::<f64>();
        let is_enough = |&input: &usize| {
            left -= relevances[input];
            left <= 0.0
        };
        order.truncate(
            order.iter().position(is_enough).map_or(order.len(), |last| last + 1).min(recipe::MOST_INPUTS),
        );
        order.sort_unstable();
    }
    order
}

/// Each row starts from a real one, with some cells from others. Its numbers then move along the difference
/// of two neighbors, which keeps columns that go together so, and get some noise.
fn made_up(
    real: &Samples,
    spans: &[Range<usize>],
    neighbors: &[Vec<usize>],
    generator: &mut Generator,
) -> Matrix {
    let columns = ColumnSummary::of(real);
    let has_two_values = |span: &Range<usize>| {
        let column = &columns[span.start];
        span.len() > 1 || real.column(span.start).all(|value| value == column.min || value == column.max)
    };
    let are_indicators: Vec<bool> = spans.iter().map(has_two_values).collect();
    let normals: Vec<f64> = (0..NOISE_OFFSETS + real.columns()).map(|_| random::normal(generator)).collect();
    let count = recipe::MADE_UP + recipe::MADE_UP_PER_ROW * real.rows();
    let mut values = Vec::with_capacity(count * real.columns());
    for (own, near) in real.iter().zip(neighbors).cycle().take(count) {
        let [first, second, third] = [(); 3].map(|()| &real[near[generator.random_range(0..near.len())]]);
        let any = &real[generator.random_range(0..real.rows())];
        let step = recipe::STEP * normals[generator.random_range(0..NOISE_OFFSETS)];
        let normals = &normals[generator.random_range(0..NOISE_OFFSETS)..];
        for (span, &is_indicator) in spans.iter().zip(&are_indicators) {
            let source = match generator.random::<f64>() {
                ..recipe::FROM_ANY => any,
                draw if draw < recipe::FROM_ANY + recipe::FROM_NEIGHBOR => third,
                _ => own,
            };
            if is_indicator {
                values.extend(&source[span.clone()]);
                continue;
            }
            let (input, column) = (span.start, &columns[span.start]);
            let shift =
                step * (first[input] - second[input]) + recipe::NOISE * column.deviation * normals[input];
            let margin = recipe::MARGIN * column.deviation;
            values.push((source[input] + shift).clamp(column.min - margin, column.max + margin));
        }
    }
    Matrix::computed(values, real.columns())
}

/// Each row's nearest rows, itself among them. Relevant inputs count somewhat more.
fn neighbors(teacher: &Teacher) -> Vec<Vec<usize>> {
    let inputs = &teacher.data.inputs;
    let factors: Vec<f64> = teacher.process.relevances().iter().map(|it| it.sqrt().sqrt()).collect();
    let rows =
        Mat::from_fn(inputs.rows(), inputs.columns(), |row, input| inputs[row][input] * factors[input]);
    let products = product(rows.as_ref(), rows.transpose());
    let squares: Vec<f64> = (0..inputs.rows()).map(|row| products[(row, row)]).collect();
    let count = recipe::NEIGHBORS.min(inputs.rows());
    let of_row = |row: usize| {
        let distances =
            squares.iter().zip(products.col_as_slice(row)).map(|(square, product)| square - 2.0 * product);
        let mut others: Vec<(f64, usize)> = distances.zip(0..).collect();
        others.select_nth_unstable_by(count - 1, |a, b| a.0.total_cmp(&b.0));
        others[..count].iter().map(|&(_, other)| other).collect()
    };
    (0..inputs.rows()).map(of_row).collect()
}
