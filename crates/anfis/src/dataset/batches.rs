//! Rows that come in batches, such as samples of one mix or visits of one patient. They show themselves by
//! repeating several measurements at once. A model can tell a batch by those, and then knows its targets.

use anfis_core::{Samples, random};

use super::{Dataset, hash, numbered};

/// The search looks at so many rows and columns, and at so many pairs of equal cells in each.
const SAMPLE_ROWS: usize = 4000;
const MOST_COLUMNS: usize = 100;
const MOST_PAIRS: usize = 400;
const FEWEST_PAIRS: usize = 20;
/// A column whose cells are more often equal than this holds settings, and not measurements.
const MOST_CHANCE: f64 = 0.1;
/// Two columns repeat together if at least this share of the first's repeats are the second's too, and that
/// is so many times what chance gives.
const LEAST_SHARE: f64 = 0.3;
const BEYOND_CHANCE: f64 = 6.0;
/// Columns whose values rise or fall together this steadily are one quantity in two units.
const SAME_QUANTITY: f64 = 0.9;
/// Fewer batches are the settings of a designed experiment, and smaller ones give little away.
const FEWEST_BATCHES: usize = 15;
const SMALLEST_BATCH: f64 = 3.0;

/// Each row's batch, and the inputs that the rows of a batch share.
pub(super) fn find(data: &Dataset) -> Option<(Vec<usize>, Vec<usize>)> {
    let inputs = data.examples.inputs();
    let sample = random::sample(data.rows(), SAMPLE_ROWS, &mut random::seeded(0));
    let numbers = data.schema.spans().filter(|(source, _)| source.indicated_levels().is_empty());
    let columns: Vec<Repeats> = numbers
        .take(MOST_COLUMNS)
        .map(|(_, span)| Repeats::of(inputs, span.start, &sample))
        .filter(|column| {
            !column.is_count && column.chance < MOST_CHANCE && column.pairs.len() >= FEWEST_PAIRS
        })
        .collect();
    let is_of_a_cycle = |column: &Repeats| columns.iter().any(|other| column.circles_with(other, inputs));
    let columns: Vec<&Repeats> = columns.iter().filter(|column| !is_of_a_cycle(column)).collect();
    let shared_with = |first: &&Repeats| -> Vec<usize> {
        let followers =
            columns.iter().filter(|it| it.input == first.input || first.is_followed_by(it, inputs));
        followers.map(|column| column.input).collect()
    };
    let shared = columns.iter().map(shared_with).max_by_key(Vec::len).filter(|shared| shared.len() > 1)?;
    let (batches, sizes) = numbered(inputs.iter().map(|row| hash(shared.iter().map(|&input| &row[input]))));
    let are_batches =
        sizes.len() >= FEWEST_BATCHES && SMALLEST_BATCH * sizes.len() as f64 <= data.rows() as f64;
    are_batches.then_some((batches, shared))
}

/// How one input repeats.
struct Repeats {
    input: usize,
    /// Whether its values count on from 0 or 1, as those of hours and periods do. That is no measurement.
    is_count: bool,
    /// That two rows have the same value.
    chance: f64,
    /// Rows that do, in order of that value.
    pairs: Vec<(usize, usize)>,
}

impl Repeats {
    fn of(inputs: &Samples, input: usize, sample: &[usize]) -> Self {
        let mut cells: Vec<(f64, usize)> = sample.iter().map(|&row| (inputs[row][input], row)).collect();
        cells.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let runs = || cells.chunk_by(|a, b| a.0 == b.0);
        let chance = runs().map(|run| (run.len() as f64 / cells.len() as f64).powi(2)).sum();
        let pairs: Vec<_> =
            runs().flat_map(|run| run.windows(2)).map(|pair| (pair[0].1, pair[1].1)).collect();
        let step = pairs.len().div_ceil(MOST_PAIRS).max(1);
        let is_count = [0, 1]
            .into_iter()
            .any(|first| runs().zip(first..).all(|(run, number)| run[0].0 == f64::from(number)));
        Self { input, is_count, chance, pairs: pairs.into_iter().step_by(step).collect() }
    }

    /// Whether the two are the sine and the cosine of one angle, as an hour or a day is often given.
    fn circles_with(&self, other: &Self, inputs: &Samples) -> bool {
        let radius = |row: usize| inputs[row][self.input].hypot(inputs[row][other.input]);
        self.pairs.iter().all(|&(row, _)| (radius(row) - 1.0).abs() < 0.01)
    }

    fn is_followed_by(&self, other: &Self, inputs: &Samples) -> bool {
        let value = |row: usize| inputs[row][other.input];
        let equal = self.pairs.iter().filter(|&&(first, second)| value(first) == value(second)).count();
        let later = &self.pairs[self.pairs.len() / 2..];
        let trend: f64 = self.pairs.iter().zip(later).map(|(a, b)| (value(b.0) - value(a.0)).signum()).sum();
        equal as f64 >= LEAST_SHARE.max(BEYOND_CHANCE * other.chance) * self.pairs.len() as f64
            && trend.abs() < SAME_QUANTITY * later.len() as f64
    }
}
