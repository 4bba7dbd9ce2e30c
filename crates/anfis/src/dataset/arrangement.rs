//! How rows may be split so that a score is honest: copies stay together, and later rows are predicted
//! from earlier ones.

use std::collections::HashMap;
use std::ops::Range;

use anfis_core::split::{Split, Splitter};
use anfis_core::{Result, Samples, UncheckedSamples, random};

use super::{Dataset, hash, picked};

/// Rows with fewer different dates than this are not split by them.
const FEWEST_MOMENTS: usize = 10;
/// Errors of rows that are near in time are alike, so each of this many stretches counts as one draw.
const STRETCHES: usize = 40;
/// The chance that two rows are equal is judged on at most this many.
const SAMPLE_ROWS: usize = 2000;

/// Rows in bundles that no split may part.
pub(crate) struct Arrangement {
    /// Each row's bundle. In time order, the oldest is 0.
    bundle_of: Vec<usize>,
    bundles: usize,
    /// Each bundle's class, unless they are in time order.
    classes: Option<Vec<usize>>,
    pub in_time_order: bool,
}

impl Arrangement {
    pub fn of(data: &Dataset) -> Self {
        let by_time = data.moments.as_deref().and_then(ranks);
        let in_time_order = by_time.is_some() || data.schema.horizon() > 0;
        let bundle_of = by_time.or_else(|| copies(data).filter(|_| !in_time_order));
        let bundle_of = bundle_of.unwrap_or_else(|| (0..data.rows()).collect());
        let bundles = bundle_of.iter().max().map_or(0, |last| last + 1);
        let of_bundles = |of_rows: Vec<usize>| {
            let mut classes = vec![0; bundles];
            bundle_of.iter().zip(of_rows).for_each(|(&bundle, class)| classes[bundle] = class);
            classes
        };
        let classes = data.classes().filter(|_| !in_time_order).map(of_bundles);
        Self { bundle_of, bundles, classes, in_time_order }
    }

    pub fn bundles(&self) -> usize {
        self.bundles
    }

    pub fn hold_out(&self, fraction: f64, seed: u64) -> Result<Split> {
        Ok(self.of_rows(&self.splitter().hold_out(self.bundles, fraction, seed)?))
    }

    pub fn folds(&self, folds: usize, seed: u64) -> Result<Vec<Split>> {
        Ok(self
            .splitter()
            .folds(self.bundles, folds, seed)?
            .iter()
            .map(|split| self.of_rows(split))
            .collect())
    }

    /// Folds whose training rows stand for all rows. In time order, those are the folds of the later half.
    pub fn full_folds(&self, folds: usize, seed: u64) -> Result<Vec<Split>> {
        if self.in_time_order {
            Ok(self.folds(2 * folds - 1, seed)?.split_off(folds - 1))
        } else {
            self.folds(folds, seed)
        }
    }

    /// For these rows, which of them count as one draw.
    pub fn units(&self, rows: &[usize]) -> Vec<usize> {
        let unit =
            |bundle: usize| if self.in_time_order { bundle * STRETCHES / self.bundles } else { bundle };
        picked(&self.bundle_of, rows).into_iter().map(unit).collect()
    }

    fn splitter(&self) -> Splitter<'_> {
        match &self.classes {
            _ if self.in_time_order => Splitter::InTimeOrder,
            Some(classes) => Splitter::Stratified(classes),
            None => Splitter::Shuffled,
        }
    }

    fn of_rows(&self, of_bundles: &Split) -> Split {
        let rows_of = |bundles: &[usize]| {
            let mut is_chosen = vec![false; self.bundles];
            bundles.iter().for_each(|&bundle| is_chosen[bundle] = true);
            (0..self.bundle_of.len()).filter(|&row| is_chosen[self.bundle_of[row]]).collect()
        };
        Split { train: rows_of(&of_bundles.train), test: rows_of(&of_bundles.test) }
    }
}

/// Each moment's place among the different ones, if there are enough.
fn ranks(moments: &[f64]) -> Option<Vec<usize>> {
    let mut different = moments.to_vec();
    different.sort_unstable_by(f64::total_cmp);
    different.dedup();
    let rank = |moment: &f64| different.partition_point(|other| other < moment);
    (different.len() >= FEWEST_MOMENTS).then(|| moments.iter().map(rank).collect())
}

/// A number for each different row of inputs, so that replicates stay together as copies do. Failing that,
/// one for each different row, unless columns have so few values that rows are equal by chance.
/// New rows will then have their equals too, and keeping those apart would make the score too dark.
fn copies(data: &Dataset) -> Option<Vec<usize>> {
    let (inputs, targets) = (data.examples.inputs(), data.examples.targets());
    let sample = random::sample(data.rows(), SAMPLE_ROWS, &mut random::seeded(0));
    let chance_of_equal = |part: &Samples, columns: Range<usize>| {
        let mut counts = vec![0.0; sample.len()];
        let cells = sample.iter().flat_map(|&row| part[row][columns.clone()].iter().copied());
        let cells = Samples::computed(cells.collect::<Vec<_>>(), columns.len());
        cells.first_equal_rows().for_each(|first| counts[first] += 1.0);
        counts.iter().map(|count| (count / sample.len() as f64).powi(2)).sum::<f64>()
    };
    let mut twins = data.rows() as f64;
    for (_, span) in data.schema.spans() {
        if twins >= 1.0 {
            twins *= chance_of_equal(inputs, span);
        }
    }
    let with_targets = twins >= 1.0;
    if with_targets && twins * chance_of_equal(targets, 0..targets.columns()) >= 1.0 {
        return None;
    }
    let mut numbers = HashMap::with_capacity(data.rows());
    let number = |row: usize| {
        let next = numbers.len();
        *numbers.entry(if with_targets { data.row_hash(row) } else { hash(&inputs[row]) }).or_insert(next)
    };
    Some((0..data.rows()).map(number).collect())
}
