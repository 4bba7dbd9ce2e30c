//! What each column holds, judged from all its cells.

use std::collections::BTreeSet;

use anfis_core::{Error, Locate};

use crate::number::{self, Form};
use crate::{Typing, dates};

/// Words among numbers are categories, as in `2, 4, more`, only if there are this few kinds of cell.
const FEW: usize = 12;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    /// Nothing but missing cells.
    Empty,
    /// Numbers, and perhaps some mistyped ones.
    Numbers,
    /// Dates.
    Dates,
    /// Times of day.
    Times,
    /// Labels.
    Text,
}

/// Where a cell is.
#[derive(Clone, Copy, Debug)]
pub enum Position {
    /// On this line of a file, from 1.
    Line(usize),
    /// In this row of a column in memory, from 0.
    Row(usize),
}

impl Position {
    pub(crate) fn of(self, error: Error) -> Error {
        match self {
            Self::Line(line) => error.on_line(line),
            Self::Row(row) => error.in_row(row),
        }
    }
}

/// How many cells are of one sort, and the first of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub count: usize,
    pub first: Option<(Position, String)>,
}

impl Tally {
    #[inline]
    fn add(&mut self, cell: &str, count: usize, position: impl Fn() -> Position) {
        self.count += count;
        self.first.get_or_insert_with(|| (position(), cell.to_owned()));
    }

    fn merge(&mut self, later: Self) {
        self.count += later.count;
        self.first = self.first.take().or(later.first);
    }
}

/// Some different cells: one more than `FEW` at most.
#[derive(Clone, Debug, Default)]
struct Kinds(BTreeSet<String>);

impl Kinds {
    #[inline]
    fn add(&mut self, cell: &str) {
        if self.are_few() && !self.0.contains(cell) {
            self.0.insert(cell.to_owned());
        }
    }

    fn merge(&mut self, later: &Self) {
        later.0.iter().for_each(|cell| self.add(cell));
    }

    fn are_few(&self) -> bool {
        self.0.len() <= FEW
    }
}

/// What a column's cells show. It merges across parts of the column.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    forms: [Tally; 5],
    /// Whether a cell like `1.234,5` shows that points group thousands.
    pub(crate) groups_by_points: bool,
    /// Numbers with a percent sign, and those without one that are not zero.
    pub(crate) percentages: Tally,
    pub(crate) others_than_zero: Tally,
    /// Dates and times of day, and the latter alone.
    dates: usize,
    times: usize,
    words: usize,
    kinds_of_number: Kinds,
    kinds_of_word: Kinds,
}

impl Evidence {
    /// Adds a tidy cell that occurs `count` times, first at `position`.
    #[inline]
    pub fn add(&mut self, cell: &str, count: usize, typing: &Typing, position: impl Fn() -> Position) {
        match number::form(cell) {
            _ if typing.missing.iter().any(|token| token == cell) => {}
            Some(form) => {
                self.groups_by_points |= form == Form::Comma && cell.contains('.');
                self.forms[form as usize].add(cell, count, &position);
                self.kinds_of_number.add(cell);
                if cell.ends_with('%') {
                    self.percentages.add(cell, count, &position);
                } else if self.others_than_zero.count > 0 || cell.contains(|it| ('1'..='9').contains(&it)) {
                    self.others_than_zero.add(cell, count, &position);
                }
            }
            None if typing.is_missing_number(cell) => {}
            None => {
                self.kinds_of_word.add(cell);
                // After many words in a row, looking for dates is a waste of time.
                if self.words < 100 + self.dates && dates::is_date(cell) {
                    self.times +=
                        if self.times == self.dates && dates::hours(cell).is_some() { count } else { 0 };
                    self.dates += count;
                } else {
                    self.words += count;
                }
            }
        }
    }

    /// Adds the evidence of later cells.
    pub fn merge(&mut self, later: Self) {
        self.forms.iter_mut().zip(later.forms).for_each(|(tally, later)| tally.merge(later));
        self.percentages.merge(later.percentages);
        self.others_than_zero.merge(later.others_than_zero);
        self.dates += later.dates;
        self.times += later.times;
        self.words += later.words;
        self.groups_by_points |= later.groups_by_points;
        self.kinds_of_number.merge(&later.kinds_of_number);
        self.kinds_of_word.merge(&later.kinds_of_word);
    }

    /// Whether any cell is neither a number nor a date.
    pub fn has_words(&self) -> bool {
        self.words > 0
    }

    /// Whether there are so few different cells that they could be codes.
    pub(crate) fn has_few_kinds(&self) -> bool {
        self.kinds_of_number.0.len() + self.kinds_of_word.0.len() <= FEW
    }

    /// Among few different cells, two such as `3.1` and `3.10` that would be one as numbers.
    pub fn twin_codes(&self) -> Option<(&str, &str)> {
        let cells = self.kinds_of_number.0.iter().filter(|cell| self.has_few_kinds() && cell.contains('.'));
        cells.into_iter().find_map(|cell| {
            let shorter = self.kinds_of_number.0.get(cell.trim_end_matches('0')).filter(|it| *it != cell)?;
            Some((shorter.as_str(), cell.as_str()))
        })
    }

    /// How many cells are not missing.
    pub fn filled(&self) -> usize {
        self.forms.iter().map(|tally| tally.count).sum::<usize>() + self.dates + self.words
    }

    /// What the column holds.
    pub fn content(&self) -> Content {
        let others = self.dates + self.words;
        let numbers = self.filled() - others;
        match () {
            _ if numbers + others == 0 => Content::Empty,
            _ if self.dates > numbers + self.words && self.times == self.dates => Content::Times,
            _ if self.dates > numbers + self.words => Content::Dates,
            // Measurements stay so, however often a mark such as `<0.5` stands among them.
            _ if !self.kinds_of_number.are_few() && self.kinds_of_word.are_few() => Content::Numbers,
            _ if others > numbers || (others >= 3 && others * 9 >= numbers && self.has_few_kinds()) => {
                Content::Text
            }
            _ => Content::Numbers,
        }
    }

    pub(crate) fn tally(&self, form: Form) -> &Tally {
        &self.forms[form as usize]
    }

    pub(crate) fn first(&self, form: Form) -> Option<&(Position, String)> {
        self.tally(form).first.as_ref()
    }
}
