//! Made-up rows that lie where real ones might.

use std::ops::Range;

use anfis_core::random::{self, Generator, RngExt};
use anfis_core::{ColumnSummary, Matrix, Samples, UncheckedSamples};
use anfis_rules::{Input, indicator_spans};
use anfis_train::linalg::product;
use faer::Mat;

use crate::mix::Mix;
use crate::recipe;

/// Normal numbers are slow to make, so they are made once and read from one of this many offsets.
const NOISE_OFFSETS: usize = 4096;

/// Each row starts from a real one, with some cells from others. Its numbers then move along the difference
/// of two neighbors, which keeps columns that go together so, and get some noise. They pass a column's range
/// by at most `margin` deviations.
pub(crate) fn made_up(
    real: &Samples,
    inputs: &[Input],
    neighbors: &[Vec<usize>],
    count: usize,
    margin: f64,
    generator: &mut Generator,
) -> Matrix {
    let spans: Vec<Range<usize>> = indicator_spans(inputs).collect();
    let columns = ColumnSummary::of(real);
    let has_two_values = |span: &Range<usize>| {
        let column = &columns[span.start];
        span.len() > 1 || real.column(span.start).all(|value| value == column.min || value == column.max)
    };
    let are_indicators: Vec<bool> = spans.iter().map(has_two_values).collect();
    let normals: Vec<f64> = (0..NOISE_OFFSETS + real.columns()).map(|_| random::normal(generator)).collect();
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
            let margin = margin * column.deviation;
            values.push((source[input] + shift).clamp(column.min - margin, column.max + margin));
        }
    }
    Matrix::computed(values, real.columns())
}

/// Each row's nearest rows, itself among them. Relevant inputs count somewhat more.
pub(crate) fn neighbors(mix: &Mix) -> Vec<Vec<usize>> {
    let inputs = &mix.data.inputs;
    let factors: Vec<f64> = mix.process.relevances().iter().map(|it| it.sqrt().sqrt()).collect();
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
