//! The few conditions that best tell a cluster's rows from the others.

use std::fmt;
use std::ops::RangeInclusive;

use anfis_core::{AsObservations, Observations, Result, check, random};

use super::words::ColumnWords;
use crate::Clusters;

const MOST_CONDITIONS: usize = 3;
/// A further condition must raise the F1 score by so much.
const LEAST_GAIN: f64 = 0.01;
const MOST_ROWS: usize = 10_000;

/// One cluster in words.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Description {
    /// Up to three conditions, or `anything` if none tells it from the others.
    pub text: String,
    /// The share of the cluster's rows that it is true of.
    pub recall: f64,
    /// The share of the rows that it is true of which are in the cluster.
    pub precision: f64,
}

/// Every cluster in words. It prints with what the words mean.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Descriptions {
    /// One for each cluster.
    pub clusters: Vec<Description>,
    /// The words of each column that they speak of.
    pub words: Vec<ColumnWords>,
}

impl Clusters {
    /// Describes the clusters by their rows in `data`, whose columns have these names. Standardized rows, and
    /// rows under the cosine distance, are described as they are compared. Over 10,000 rows are sampled.
    ///
    /// # Errors
    /// As [`memberships`](Self::memberships), and if there are not as many names as columns.
    pub fn describe(
        &self,
        data: &(impl AsObservations + ?Sized),
        names: &[impl AsRef<str>],
    ) -> Result<Descriptions> {
        let data = data.as_observations()?;
        check::count("column names", data.columns(), names.len())?;
        let sample = data.select_rows(&random::sample(data.rows(), MOST_ROWS, &mut random::seeded(0)))?;
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        Ok(describe(&self.compared(&sample), &self.assign(&sample)?, self.centers().rows(), &names))
    }
}

/// A column's words, and each row's word in it.
struct Worded {
    words: ColumnWords,
    of_rows: Vec<Option<usize>>,
}

fn describe(rows: &Observations, labels: &[Option<usize>], count: usize, names: &[&str]) -> Descriptions {
    let worded = |(column, name): (usize, &&str)| {
        let mut cells = vec![Vec::new(); count];
        for (cell, label) in rows.cells().column(column).zip(labels).filter(|(cell, _)| !cell.is_nan()) {
            label.iter().for_each(|&label| cells[label].push(cell));
        }
        let words = ColumnWords::of(name, cells)?;
        Some(Worded { of_rows: rows.cells().column(column).map(|cell| words.word_of(cell)).collect(), words })
    };
    let columns: Vec<Worded> = names.iter().enumerate().filter_map(worded).collect();
    let mut is_used = vec![false; columns.len()];
    let mut clusters = Vec::new();
    for cluster in 0..count {
        let (mut conditions, fit) = conditions(&columns, labels, cluster);
        conditions.sort_by_key(|condition| condition.column);
        let clause = |Condition { column, words }: Condition| {
            is_used[column] = true;
            let own = &columns[column].words;
            format!("{} is {}", own.column, ColumnWords::phrase(&own.names, words))
        };
        let clauses: Vec<String> = conditions.into_iter().map(clause).collect();
        let text = if clauses.is_empty() { "anything".to_owned() } else { clauses.join(" and ") };
        let share = |of: usize| fit.hits as f64 / of.max(1) as f64;
        clusters.push(Description { text, recall: share(fit.members), precision: share(fit.matches) });
    }
    let words =
        columns.into_iter().zip(is_used).filter_map(|(column, is_used)| is_used.then_some(column.words));
    Descriptions { clusters, words: words.collect() }
}

struct Condition {
    column: usize,
    words: RangeInclusive<usize>,
}

/// Counts of the rows that have every cell that some conditions speak of.
#[derive(Clone, Copy)]
struct Fit {
    members: usize,
    matches: usize,
    /// Members that match.
    hits: usize,
}

impl Fit {
    fn score(self) -> f64 {
        2.0 * self.hits as f64 / (self.members + self.matches).max(1) as f64
    }
}

/// A row that has every cell spoken of so far.
struct Row {
    index: usize,
    is_member: bool,
    matches: bool,
}

/// Adds the best condition for as long as one gains enough.
fn conditions(columns: &[Worded], labels: &[Option<usize>], cluster: usize) -> (Vec<Condition>, Fit) {
    let row = |(index, label): (usize, &Option<usize>)| {
        Some(Row { index, is_member: (*label)? == cluster, matches: true })
    };
    let mut rows: Vec<Row> = labels.iter().enumerate().filter_map(row).collect();
    let members = rows.iter().filter(|row| row.is_member).count();
    let mut fit = Fit { members, matches: rows.len(), hits: members };
    let mut chosen: Vec<Condition> = Vec::new();
    while chosen.len() < MOST_CONDITIONS {
        let unused = (0..columns.len()).filter(|&column| chosen.iter().all(|it| it.column != column));
        // A column that most members lack would fit the few others too easily.
        let offers = unused
            .flat_map(|column| offers(&columns[column], column, &rows))
            .filter(|it| 2 * it.1.members >= members);
        let best = offers.rev().max_by(|a, b| a.1.score().total_cmp(&b.1.score()));
        let gain = if chosen.is_empty() { 0.0 } else { LEAST_GAIN };
        let Some((condition, better)) = best.filter(|best| best.1.score() > fit.score() + gain) else {
            break;
        };
        rows.retain_mut(|row| {
            let word = columns[condition.column].of_rows[row.index];
            row.matches &= word.is_some_and(|word| condition.words.contains(&word));
            word.is_some()
        });
        chosen.push(condition);
        fit = better;
    }
    (chosen, fit)
}

/// Each run of a column's words as a further condition, the shortest first.
fn offers(worded: &Worded, column: usize, rows: &[Row]) -> Vec<(Condition, Fit)> {
    let count = worded.words.peaks.len();
    let mut by_word = vec![Fit { members: 0, matches: 0, hits: 0 }; count];
    for row in rows {
        let Some(word) = worded.of_rows[row.index] else { continue };
        by_word[word].members += usize::from(row.is_member);
        by_word[word].matches += usize::from(row.matches);
        by_word[word].hits += usize::from(row.is_member && row.matches);
    }
    let members = by_word.iter().map(|fit| fit.members).sum();
    let runs =
        (1..count).flat_map(|length| (0..=count - length).map(move |first| first..=first + length - 1));
    let offer = |words: RangeInclusive<usize>| {
        let own = || by_word[words.clone()].iter();
        let fit =
            Fit { members, matches: own().map(|it| it.matches).sum(), hits: own().map(|it| it.hits).sum() };
        (Condition { column, words }, fit)
    };
    runs.map(offer).collect()
}

impl fmt::Display for Descriptions {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (Description { text, recall, precision }, number) in self.clusters.iter().zip(1..) {
            let [recall, precision] = [recall, precision].map(|share| (100.0 * share).round());
            writeln!(
                out,
                "{number}. {text}  # true of {recall}% of its rows; {precision}% of such rows are in it"
            )?;
        }
        if !self.words.is_empty() {
            writeln!(out, "\n# A value goes by the word whose number is nearest.")?;
        }
        for ColumnWords { column, names, peaks } in &self.words {
            let number = |peak: f64| {
                if peak == 0.0 || (1e-5..1e12).contains(&peak.abs()) {
                    peak.to_string()
                } else {
                    format!("{peak:e}")
                }
            };
            let words: Vec<String> =
                names.iter().zip(peaks).map(|(name, &peak)| format!("{name} {}", number(peak))).collect();
            writeln!(out, "{column}: {}", words.join(", "))?;
        }
        Ok(())
    }
}
