//! How rows may be split so that a score is honest: groups and copies stay together, and later rows are
//! predicted from earlier ones.

use std::ops::Range;

use anfis_core::split::{Split, Splitter};
use anfis_core::{ColumnSummary, Result, Samples, ensure, random};

use super::{Dataset, batches, hash, numbered, picked};

/// Rows with fewer different dates than this are not split by them.
const FEWEST_MOMENTS: usize = 10;
/// Errors of rows that are near in time are alike, so each of this many stretches counts as one draw.
const STRETCHES: usize = 40;
/// Fewer different inputs than this are settings that come again, as in a designed experiment.
const FEWEST_BUNDLES: usize = 30;
/// Columns that go together make rows equal more often than independent ones, but seldom this much more.
const BEYOND_CHANCE: f64 = 3.0;
/// Replicates are looked for if this share of the rows repeats another's inputs. They give each other away if
/// their targets differ by at most this share of the deviation.
const FEWEST_REPEATS: f64 = 0.1;
const AGREEMENT: f64 = 0.1;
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
    /// The inputs that the rows of a bundle share, if the bundles are batches that those gave away.
    pub shared: Vec<usize>,
}

impl Arrangement {
    pub fn of(data: &Dataset) -> Self {
        let moments = data.moments.as_deref().filter(|_| data.groups.is_none());
        let by_time = moments.and_then(|moments| ranks(&first_moments(data, moments)));
        let in_time_order = by_time.is_some() || data.schema.horizon() > 0;
        let (bundle_of, shared) = match &data.groups {
            _ if in_time_order => (by_time, Vec::new()),
            Some(groups) => (Some(numbered(groups.iter().map(|&group| group as u64)).0), Vec::new()),
            None => match batches::find(data) {
                Some((batches, shared)) => (Some(batches), shared),
                None => (replicates(data).or_else(|| copies(data)), Vec::new()),
            },
        };
        let bundle_of = bundle_of.unwrap_or_else(|| (0..data.rows()).collect());
        let bundles = bundle_of.iter().max().map_or(0, |last| last + 1);
        let of_bundles = |of_rows: Vec<usize>| {
            let mut classes = vec![0; bundles];
            bundle_of.iter().zip(of_rows).for_each(|(&bundle, class)| classes[bundle] = class);
            classes
        };
        let classes = data.classes().filter(|_| !in_time_order).map(of_bundles);
        Self { bundle_of, bundles, classes, in_time_order, shared }
    }

    /// By any dates, and otherwise as the rows come.
    pub fn in_time(data: &Dataset) -> Self {
        let by_time = data.moments.as_deref().and_then(|moments| ranks(&first_moments(data, moments)));
        let bundle_of = by_time.unwrap_or_else(|| (0..data.rows()).collect());
        let bundles = bundle_of.iter().max().map_or(0, |last| last + 1);
        Self { bundle_of, bundles, classes: None, in_time_order: true, shared: Vec::new() }
    }

    pub fn bundles(&self) -> usize {
        self.bundles
    }

    pub fn hold_out(&self, fraction: f64, seed: u64) -> Result<Split> {
        Ok(self.of_rows(&self.splitter().hold_out(self.bundles, fraction, seed)?))
    }

    pub fn folds(&self, folds: usize, seed: u64) -> Result<Vec<Split>> {
        let bundles = self.bundles;
        let has_enough = bundles >= folds || bundles == self.bundle_of.len();
        ensure!(
            has_enough,
            TooFewRows,
            "cannot make {folds} folds from {bundles} group(s) of rows that stay together"
        );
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
            self.folds(folds.min(self.bundles), seed)
        }
    }

    /// One row of each bundle, unless the bundles are moments or single rows.
    pub fn representatives(&self) -> Option<Vec<usize>> {
        (!self.in_time_order && self.bundles < self.bundle_of.len()).then(|| {
            let mut rows = vec![0; self.bundles];
            self.bundle_of.iter().enumerate().for_each(|(row, &bundle)| rows[bundle] = row);
            rows
        })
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

/// A copy of a row dates from when that row first came.
fn first_moments(data: &Dataset, moments: &[f64]) -> Vec<f64> {
    let Some(copies) = copies(data) else { return moments.to_vec() };
    let mut firsts = vec![f64::MAX; moments.len()];
    copies.iter().zip(moments).for_each(|(&copy, moment)| firsts[copy] = moment.min(firsts[copy]));
    picked(&firsts, &copies)
}

/// A number for each different row of inputs, unless columns have so few values that inputs are equal by
/// chance. New rows will then have their equals too, and keeping those apart would make the score too dark.
fn replicates(data: &Dataset) -> Option<Vec<usize>> {
    let (numbers, sizes) = numbered(data.examples.inputs().iter().map(hash));
    if sizes.len() < FEWEST_BUNDLES || (sizes.len() as f64) > (1.0 - FEWEST_REPEATS) * data.rows() as f64 {
        return None;
    }
    let equals = sizes.iter().map(|size| size * (size - 1.0)).sum::<f64>() / data.rows() as f64;
    let expected = equals_by_chance(data, data.rows() as f64);
    let is_chance = expected >= 1.0 && equals <= BEYOND_CHANCE * expected;
    (!is_chance && targets_agree(data.examples.targets(), &numbers, &sizes)).then_some(numbers)
}

/// Whether the rows of a bundle have nearly the same targets, so that one gives the others away.
fn targets_agree(targets: &Samples, bundle_of: &[usize], sizes: &[f64]) -> bool {
    ColumnSummary::of(targets).iter().enumerate().all(|(column, summary)| {
        let mut means = vec![0.0; sizes.len()];
        let cells = || targets.column(column).zip(bundle_of);
        cells().for_each(|(value, &bundle)| means[bundle] += value / sizes[bundle]);
        let within: f64 = cells().map(|(value, &bundle)| (value - means[bundle]).powi(2)).sum();
        within <= (bundle_of.len() - sizes.len()) as f64 * (AGREEMENT * summary.deviation).powi(2)
    })
}

/// The same for whole rows.
fn copies(data: &Dataset) -> Option<Vec<usize>> {
    let targets = data.examples.targets();
    let equal_targets = data.rows() as f64 * chance_of_equal(targets, 0..targets.columns());
    (equals_by_chance(data, equal_targets) < 1.0)
        .then(|| numbered((0..data.rows()).map(|row| data.row_hash(row))).0)
}

/// How many of so many `rows` would have a given row's inputs if the columns were independent. It is
/// exact only from 1 up.
fn equals_by_chance(data: &Dataset, mut rows: f64) -> f64 {
    for (_, span) in data.schema.spans() {
        if rows >= 1.0 {
            rows *= chance_of_equal(data.examples.inputs(), span);
        }
    }
    rows
}

fn chance_of_equal(part: &Samples, columns: Range<usize>) -> f64 {
    let sample = random::sample(part.rows(), SAMPLE_ROWS, &mut random::seeded(0));
    let (_, sizes) = numbered(sample.iter().map(|&row| hash(&part[row][columns.clone()])));
    sizes.iter().map(|size| (size / sample.len() as f64).powi(2)).sum()
}
