//! A vocabulary for one input: a few words in order, each fully true at its peak.

use std::ops::RangeInclusive;

use anfis_cluster::ColumnWords;

use crate::{FuzzySet, Input, Shape, ShapeKind};

/// Between two peaks the degrees of their words cross in straight lines and add up to 1. Past the first and
/// the last peak they stay level.
#[derive(Clone, Debug, PartialEq)]
pub struct Words {
    /// Each word.
    pub names: Vec<String>,
    /// Its peak. They rise.
    pub peaks: Vec<f64>,
}

/// The usual names of so many sets in rising order. Past five they are numbered.
pub(crate) fn usual_names(count: usize) -> Vec<String> {
    match ColumnWords::usual_names(count) {
        Some(names) => names.iter().map(|&name| name.to_owned()).collect(),
        None => (1..=count).map(|number| format!("level{number}")).collect(),
    }
}

/// A usual name's place from lowest to highest.
pub(crate) fn usual_rank(name: &str) -> Option<usize> {
    ColumnWords::usual_names(5)?.iter().position(|usual| *usual == name)
}

impl Words {
    /// Words from `low` to `high` for these peaks.
    pub fn usual(peaks: Vec<f64>) -> Self {
        Self { names: usual_names(peaks.len()), peaks }
    }

    /// The words of an input whose first sets are those of a vocabulary, and whose others are runs of them.
    pub fn of(input: &Input) -> Option<Self> {
        let count = 1 + input.sets.iter().position(|set| set.shape.kind() == ShapeKind::LinearS)?;
        let own = &input.sets[..count];
        let words = Self {
            names: own.iter().map(|set| set.name.clone()).collect(),
            peaks: own.iter().map(|set| set.shape.center()).collect(),
        };
        let is_sound = count > 1 && input.category.is_none() && words.peaks.is_sorted_by(|a, b| a < b);
        (is_sound && words.sets() == own && input.sets.iter().all(|set| words.span_of(&set.shape).is_some()))
            .then_some(words)
    }

    /// A set for each word.
    pub fn sets(&self) -> Vec<FuzzySet> {
        (0..self.peaks.len()).map(|word| self.run(word..=word)).collect()
    }

    /// The set of some neighboring words, whose degree is the sum of theirs. It must leave out at least one.
    pub fn run(&self, words: RangeInclusive<usize>) -> FuzzySet {
        FuzzySet { name: Self::phrase(&self.names, words.clone()), shape: self.shape(words) }
    }

    /// Such as `medium or more`.
    pub fn phrase(names: &[String], words: RangeInclusive<usize>) -> String {
        ColumnWords::phrase(names, words)
    }

    /// The run that has this shape, if any.
    pub fn span_of(&self, shape: &Shape) -> Option<RangeInclusive<usize>> {
        let (low, high) = shape.support();
        let first = self.peaks.partition_point(|&peak| peak <= low);
        let end = self.peaks.partition_point(|&peak| peak < high);
        (first < end && end - first < self.peaks.len() && self.shape(first..=end - 1) == *shape)
            .then(|| first..=end - 1)
    }

    fn shape(&self, words: RangeInclusive<usize>) -> Shape {
        let (first, last) = words.into_inner();
        let peaks = &self.peaks;
        match () {
            _ if first == 0 => Shape::of(ShapeKind::LinearZ, &peaks[last..=last + 1]),
            _ if last + 1 == peaks.len() => Shape::of(ShapeKind::LinearS, &peaks[first - 1..=first]),
            _ if first == last => Shape::of(ShapeKind::Triangle, &peaks[first - 1..=last + 1]),
            _ => Shape::trapezoid(peaks[first - 1], peaks[first], peaks[last], peaks[last + 1]),
        }
    }
}
