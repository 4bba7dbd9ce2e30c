//! A column of text.

use std::collections::HashMap;

use crate::composed;

/// A column of text, with each distinct value stored once.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    levels: Vec<String>,
    codes: Vec<Option<u32>>,
    lookup: HashMap<String, u32>,
}

impl Labels {
    /// Adds a cell; `None` is a missing one.
    pub fn push(&mut self, cell: Option<&str>) {
        let code = cell.map(|text| self.code_of(text));
        self.codes.push(code);
    }

    fn code_of(&mut self, text: &str) -> u32 {
        if let Some(&code) = self.lookup.get(text) {
            return code;
        }
        let code = self.levels.len() as u32;
        self.lookup.insert(text.to_owned(), code);
        self.levels.push(text.to_owned());
        code
    }

    /// The same cells with each level, given with its index, spelled anew or made missing.
    pub fn respelled<'a>(&'a self, spelling: impl Fn(usize, &'a str) -> Option<&'a str>) -> Self {
        let mut respelled = Self::default();
        let levels = self.levels.iter().enumerate();
        let codes: Vec<Option<u32>> =
            levels.map(|(at, level)| Some(respelled.code_of(spelling(at, level)?))).collect();
        respelled.codes = self.codes().map(|code| codes[code?]).collect();
        respelled
    }

    /// One cell's text, unless it is missing or past the end.
    pub fn get(&self, row: usize) -> Option<&str> {
        Some(&self.levels[(*self.codes.get(row)?)? as usize])
    }

    /// The distinct values, in the order they first appear.
    pub fn levels(&self) -> &[String] {
        &self.levels
    }

    /// Each cell's index among the levels.
    pub fn codes(&self) -> impl ExactSizeIterator<Item = Option<usize>> + '_ {
        self.codes.iter().map(|code| code.map(|code| code as usize))
    }

    /// Each cell's text.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<&str>> {
        self.codes().map(|code| code.map(|code| self.levels[code].as_str()))
    }

    /// How many cells hold each level.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.levels.len()];
        self.codes().flatten().for_each(|code| counts[code] += 1);
        counts
    }

    /// The levels in order: by value if all are numbers, and otherwise as text.
    pub fn sorted_levels(&self) -> Vec<String> {
        let number = |level: &String| level.parse::<f64>().ok();
        let mut levels = self.levels.clone();
        levels.sort();
        if levels.iter().all(|level| number(level).is_some()) {
            levels.sort_by(|a, b| number(a).unwrap_or(0.0).total_cmp(&number(b).unwrap_or(0.0)));
        }
        levels
    }

    /// Each cell's place among `known`. A level that is not there as written may match one in
    /// another letter case, or as the same number, where true is 1 and false is 0.
    pub fn places_in(&self, known: &[String]) -> Vec<Option<usize>> {
        let key = |text: &str| match composed(text.trim()).to_lowercase() {
            word if word == "true" => "1".to_owned(),
            word if word == "false" => "0".to_owned(),
            word => word.parse::<f64>().map_or(word, |number| number.to_string()),
        };
        let exact: HashMap<&str, usize> = known.iter().map(String::as_str).zip(0..).collect();
        let loose: HashMap<String, usize> = known.iter().map(|level| key(level)).zip(0..).collect();
        let places: Vec<Option<usize>> = self
            .levels
            .iter()
            .map(|level| exact.get(level.as_str()).or_else(|| loose.get(&key(level))).copied())
            .collect();
        self.codes().map(|code| places[code?]).collect()
    }
}

impl<S: AsRef<str>> FromIterator<Option<S>> for Labels {
    fn from_iter<I: IntoIterator<Item = Option<S>>>(cells: I) -> Self {
        let mut labels = Self::default();
        cells.into_iter().for_each(|cell| labels.push(cell.as_ref().map(AsRef::as_ref)));
        labels
    }
}
