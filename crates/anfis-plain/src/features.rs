//! What conditions can test: a number, or the level of a column that the inputs hold as indicators.

use std::ops::Range;

use anfis_core::Samples;
use anfis_rules::{Input, indicator_spans};

use crate::recipe::{BINS, KNOTS};
use crate::{Direction, Plain};

/// A number that varies less than this is a constant: its slopes would overflow.
const NARROWEST: f64 = 1e-120;

#[derive(Clone, Debug)]
pub(crate) enum Feature {
    Number(Number),
    /// The indicators. A lone one stands for the second of two levels.
    Levels(Range<usize>),
}

#[derive(Clone, Debug)]
pub(crate) struct Number {
    pub input: usize,
    pub direction: Option<Direction>,
    /// The highest value in each bin of about equal count, and the mean.
    tops: Vec<f64>,
    pub means: Vec<f64>,
    /// Where a new peak may start, from the lowest value to the highest.
    pub knots: Vec<f64>,
}

impl Feature {
    /// The features that vary in these rows.
    pub fn all(inputs: &[Input], rows: &Samples, settings: &Plain) -> Vec<Self> {
        let mut features = Vec::new();
        for span in indicator_spans(inputs) {
            if inputs[span.start].category.is_some() {
                features.push(Self::Levels(span));
            } else {
                let direction = settings.directions.iter().find(|it| it.0 == span.start).map(|it| it.1);
                features.extend(
                    Number::of(span.start, direction, rows.column(span.start).collect()).map(Self::Number),
                );
            }
        }
        features
    }

    pub fn number(&self) -> Option<&Number> {
        match self {
            Self::Number(number) => Some(number),
            Self::Levels(_) => None,
        }
    }

    pub fn bins(&self) -> usize {
        match self {
            Self::Number(number) => number.tops.len(),
            Self::Levels(indicators) => indicators.len().max(2),
        }
    }

    pub fn bin(&self, row: &[f64]) -> usize {
        match self {
            Self::Number(Number { input, tops, .. }) => tops.partition_point(|&top| top < row[*input]),
            Self::Levels(indicators) if indicators.len() == 1 => usize::from(row[indicators.start] > 0.5),
            Self::Levels(indicators) => {
                let cells = &row[indicators.clone()];
                (0..cells.len()).max_by(|&a, &b| cells[a].total_cmp(&cells[b])).unwrap_or(0)
            }
        }
    }
}

impl Number {
    fn of(input: usize, direction: Option<Direction>, mut values: Vec<f64>) -> Option<Self> {
        values.sort_unstable_by(f64::total_cmp);
        let (&lowest, &highest) = (values.first()?, values.last()?);
        if highest - lowest < NARROWEST.max(1e-12 * highest.abs()) {
            return None;
        }
        let bins = binned(&values);

        let inner = (0..KNOTS).map(|knot| bins[(2 * knot + 1) * bins.len() / (2 * KNOTS)]);
        let mut knots: Vec<f64> =
            [lowest].into_iter().chain(inner.map(|bin| bin[bin.len() / 2])).chain([highest]).collect();
        knots.dedup_by(|later, earlier| *later - *earlier < 1e-9 * (highest - lowest));
        let tops = bins.iter().map(|bin| bin[bin.len() - 1]).collect();
        let means = bins.iter().map(|bin| bin.iter().sum::<f64>() / bin.len() as f64).collect();
        Some(Self { input, direction, tops, means, knots })
    }

    /// Where a value lies among the knots, from 0 to 1, and the slope of that.
    pub fn rank(&self, value: f64) -> (f64, f64) {
        let steps = self.knots.len() - 1;
        let lower = self.knots.partition_point(|&knot| knot <= value).clamp(1, steps) - 1;
        let slope = ((self.knots[lower + 1] - self.knots[lower]) * steps as f64).recip();
        (lower as f64 / steps as f64 + (value - self.knots[lower]) * slope, slope)
    }

    pub fn range(&self) -> (f64, f64) {
        (self.knots[0], self.knots[self.knots.len() - 1])
    }

    /// Whether a bin holds only this value, or so nearly that its mean is the same.
    pub fn is_shared_value(&self, value: f64) -> bool {
        self.means.iter().any(|mean| (mean - value).abs() <= 1e-9 * value.abs())
    }

    /// Whether it has only two values, which are then its peaks.
    pub fn is_binary(&self) -> bool {
        self.tops.len() == 2
    }
}

/// Bins of about equal count. A value that would fill one has its own.
fn binned(sorted: &[f64]) -> Vec<&[f64]> {
    let mut bins = Vec::new();
    let (mut start, mut end) = (0, 0);
    for run in sorted.chunk_by(|a, b| a == b) {
        let due = (sorted.len() - start).div_ceil(BINS.saturating_sub(bins.len()).max(1));
        if end > start && end - start + run.len() > due {
            bins.push(&sorted[start..end]);
            start = end;
        }
        end += run.len();
    }
    bins.push(&sorted[start..]);
    bins
}
