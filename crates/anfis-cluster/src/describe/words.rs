//! A few words for one column, with their peaks where the clusters lie.

use std::ops::RangeInclusive;

/// The usual names for two words, for three, and so on.
const NAMES: [&[&str]; 4] = [
    &["low", "high"],
    &["low", "medium", "high"],
    &["low", "medium", "high", "very high"],
    &["very low", "low", "medium", "high", "very high"],
];

/// The words of one column. A cell is described by the word whose peak is nearest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColumnWords {
    /// The column's name.
    pub column: String,
    /// From `low` to `high`.
    pub names: Vec<&'static str>,
    /// Each one's peak. They rise.
    pub peaks: Vec<f64>,
}

impl ColumnWords {
    /// The usual names of two to five words, in rising order.
    pub fn usual_names(count: usize) -> Option<&'static [&'static str]> {
        NAMES.into_iter().find(|names| names.len() == count)
    }

    /// What some neighbors among these words are called together, such as `medium or more`.
    #[doc(hidden)]
    pub fn phrase(names: &[impl AsRef<str>], words: RangeInclusive<usize>) -> String {
        let name = |word: usize| names[word].as_ref();
        match words.into_inner() {
            (first, last) if first == last => name(first).to_owned(),
            (0, last) => format!("{} or less", name(last)),
            (first, last) if last + 1 == names.len() => format!("{} or more", name(first)),
            (first, last) => format!("{} to {}", name(first), name(last)),
        }
    }

    /// From each cluster's cells. Clusters whose medians lie within their spread share a word, and a column
    /// in which all do has none.
    pub(super) fn of(column: &str, mut cells: Vec<Vec<f64>>) -> Option<Self> {
        cells.retain(|own| !own.is_empty());
        cells.iter_mut().for_each(|own| own.sort_by(f64::total_cmp));
        let quartile = |own: &[f64], at: usize| {
            own[at * (own.len() - 1) / 4].midpoint(own[(at * (own.len() - 1)).div_ceil(4)])
        };
        // Each has its median, half the range of its middle half, and its number of clusters.
        let mut words: Vec<(f64, f64, f64)> = cells
            .iter()
            .map(|own| (quartile(own, 2), (quartile(own, 3) - quartile(own, 1)) / 2.0, 1.0))
            .collect();
        words.sort_by(|a, b| a.0.total_cmp(&b.0));
        loop {
            let gap = |at: usize| words[at + 1].0 - words[at].0;
            let too_near = (0..words.len().saturating_sub(1))
                .filter(|&at| words.len() > 5 || gap(at) <= words[at].1.midpoint(words[at + 1].1));
            let Some(at) = too_near.min_by(|&a, &b| gap(a).total_cmp(&gap(b))) else { break };
            let (a, b) = (words[at], words.remove(at + 1));
            words[at] = ((a.0 * a.2 + b.0 * b.2) / (a.2 + b.2), a.1.max(b.1), a.2 + b.2);
        }
        let names = Self::usual_names(words.len())?.to_vec();
        let least_gap = words.array_windows().map(|[a, b]| b.0 - a.0).fold(f64::MAX, f64::min);
        let power = (least_gap / 10.0).log10().floor() as i32;
        let round = |peak: f64| {
            format!("{}e{power}", (peak / 10f64.powi(power)).round()).parse().unwrap_or(peak) + 0.0
        };
        Some(Self {
            column: column.to_owned(),
            names,
            peaks: words.iter().map(|word| round(word.0)).collect(),
        })
    }

    /// The word that describes a cell, unless it is missing.
    pub(super) fn word_of(&self, cell: f64) -> Option<usize> {
        (!cell.is_nan()).then(|| self.peaks.array_windows().filter(|[a, b]| cell > a.midpoint(*b)).count())
    }
}
