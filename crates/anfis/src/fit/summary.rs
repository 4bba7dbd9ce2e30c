//! What a fitted model records, and what makes its rules easy to read.

use std::ops::Range;

use anfis_core::{ColumnSummary, Matrix, Observer, Result, Scaling, UncheckedSamples, parallel, random};
use anfis_record::{Record, RuleSummary};
use anfis_table::Schema;
use anfis_train::Examples;

use crate::Dataset;
use crate::model::Predictor;

/// Summaries rest on at most this many rows.
const SAMPLE_ROWS: usize = 2000;
/// The rough number of operations that a summary may take, which shortens the sample of a large model.
const BUDGET: usize = 50_000_000;

fn sample(rows: &Examples, wanted: usize) -> Result<Examples<'static>> {
    rows.select(&random::sample(rows.rows(), wanted.clamp(64, SAMPLE_ROWS), &mut random::seeded(0)))
}

/// Names the sets, and if asked puts the rules in order of the rows they cover.
pub(super) fn made_readable(predictor: Predictor, rows: &Examples, reorder: bool) -> Result<Predictor> {
    let Some(base) = predictor.rules() else { return Ok(predictor) };
    let mut order: Vec<usize> = (0..base.rules().len()).collect();
    if reorder {
        let summaries = summaries(&predictor, rows)?;
        let coverage = |rule: usize| summaries.get(rule).map_or(0.0, |summary| summary.coverage);
        let last = |rule: usize| base.rules()[rule].conditions.is_empty();
        order.sort_by(|&a, &b| last(a).cmp(&last(b)).then(coverage(b).total_cmp(&coverage(a))));
    }
    Ok(Predictor::of_rules(base.select_rules(&order)?.name_sets(), rows.has_classes()))
}

/// The level of a column of categories whose predictions are nearest to the mean over all levels. Of levels
/// that the rules do not tell apart, it is the commonest.
pub(super) fn typical_level(
    predictor: &Predictor,
    rows: &Examples,
    indicators: Range<usize>,
    shares: &[f64],
) -> Result<usize> {
    let rows = sample(rows, BUDGET / predictor.cost() / (10 * shares.len()))?;
    let width = rows.inputs().columns();
    let without_indicator = shares.len() - indicators.len();
    let as_level = |level: usize| {
        let mut values = rows.inputs().values().to_vec();
        for row in values.chunks_exact_mut(width) {
            let cells = row[indicators.clone()].iter_mut().zip(without_indicator..);
            cells.for_each(|(cell, own)| *cell = f64::from(own == level));
        }
        Ok(predictor.predict(&Matrix::computed(values, width))?.into_values())
    };
    let by_level: Vec<Vec<f64>> = (0..shares.len()).map(as_level).collect::<Result<_>>()?;
    let mean = |at: usize| by_level.iter().zip(shares).map(|(own, share)| share * own[at]).sum::<f64>();
    let means: Vec<f64> = (0..by_level[0].len()).map(mean).collect();
    let distance = |own: &Vec<f64>| own.iter().zip(&means).map(|(own, mean)| (own - mean).powi(2)).sum();
    let distances: Vec<f64> = by_level.iter().map(distance).collect();
    let nearer =
        |&a: &usize, &b: &usize| distances[a].total_cmp(&distances[b]).then(shares[b].total_cmp(&shares[a]));
    Ok((0..shares.len()).min_by(nearer).unwrap_or(0))
}

/// A record of what the rules do on their training rows.
pub(super) fn record(data: &Dataset, fitted: &Predictor, observer: &dyn Observer) -> Result<Record> {
    let mut record = Record::default();
    record.rows = data.rows();
    record.summaries = summaries(fitted, &data.examples)?;
    record.importance = importance(&data.schema, fitted, &data.examples, observer)?;
    Ok(record)
}

/// The rows that each rule covers, and their mean targets.
pub(crate) fn summaries(predictor: &Predictor, rows: &Examples) -> Result<Vec<RuleSummary>> {
    if predictor.rule_count() == 0 {
        return Ok(Vec::new());
    }
    let rows = sample(rows, BUDGET / predictor.cost())?;
    let shares = predictor.shares(rows.inputs())?;
    let own_weight = |row: usize| rows.weights().map_or(1.0, |weights| weights[row]);
    let total: f64 = (0..rows.rows()).map(own_weight).sum();
    let summary = |rule: usize| {
        let weights: Vec<f64> = shares
            .column(rule)
            .enumerate()
            .map(|(row, share)| (share * own_weight(row)).max(1e-200))
            .collect();
        let means = ColumnSummary::weighted(rows.targets(), Some(&weights))
            .iter()
            .map(|column| column.mean)
            .collect();
        RuleSummary::new(weights.iter().sum::<f64>() / total, means)
    };
    Ok((0..predictor.rule_count()).map(summary).collect())
}

/// For each source column, how much the predictions change when its cells are shuffled among the
/// rows: the mean squared change, as a share of the sum over all columns.
pub(crate) fn importance(
    schema: &Schema,
    predictor: &Predictor,
    rows: &Examples,
    observer: &dyn Observer,
) -> Result<Vec<f64>> {
    let rows = sample(rows, BUDGET / predictor.cost() / schema.sources().len())?;
    let inputs = rows.inputs();
    let width = schema.width();
    let plain = predictor.predict(inputs)?;
    let scaling = if rows.has_classes() {
        Scaling::identity(plain.columns())
    } else {
        Scaling::standard(&ColumnSummary::of(rows.targets()))
    };
    let donors = random::permutation(rows.rows(), &mut random::seeded(1));
    let spans: Vec<_> = schema.spans().map(|(_, span)| span).collect();
    let changes: Result<Vec<f64>> = parallel::map(&spans, |span| {
        observer.report("importance", span.start, width)?;
        let mut values = inputs.values().to_vec();
        for (row, &donor) in values.chunks_exact_mut(width).zip(&donors) {
            row[span.clone()].copy_from_slice(&inputs[donor][span.clone()]);
        }
        let shuffled = predictor.predict(&Matrix::computed(values, width))?;
        let pairs = shuffled.values().iter().zip(plain.values()).zip(scaling.units().iter().cycle());
        Ok(pairs.map(|((a, b), unit)| ((a - b) / unit).powi(2).min(1e100)).sum())
    });
    let changes = changes?;
    let total: f64 = changes.iter().sum();
    Ok(changes.iter().map(|change| if total > 1e-20 { change / total } else { 0.0 }).collect())
}
