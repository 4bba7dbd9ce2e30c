//! What each column holds, judged from all its cells.

use std::collections::BTreeSet;

use anfis_core::{Error, Locate, Result, error};

use crate::number::{self, Decimal, Form};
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
    /// Dates or times of day.
    Dates,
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
    fn of(self, error: Error) -> Error {
        match self {
            Self::Line(line) => error.on_line(line),
            Self::Row(row) => error.in_row(row),
        }
    }
}

/// How many cells are of one sort, and the first of them.
#[derive(Clone, Debug, Default)]
struct Tally {
    count: usize,
    first: Option<(Position, String)>,
}

/// What a column's cells show. It merges across parts of the column.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    forms: [Tally; 5],
    /// Whether a cell like `1.234,5` shows that points group thousands.
    groups_by_points: bool,
    dates: usize,
    words: usize,
    /// Some of the different cells: one more than `FEW` at most.
    seen: BTreeSet<String>,
}

impl Evidence {
    /// Adds a tidy cell that occurs `count` times, first at `position`.
    #[inline]
    pub fn add(&mut self, cell: &str, count: usize, typing: &Typing, position: impl Fn() -> Position) {
        match number::form(cell) {
            _ if typing.missing.iter().any(|token| token == cell) => return,
            Some(form) => {
                let tally = &mut self.forms[form as usize];
                self.groups_by_points |= form == Form::Comma && cell.contains('.');
                tally.count += count;
                tally.first.get_or_insert_with(|| (position(), cell.to_owned()));
            }
            None if typing.is_missing_number(cell) => return,
            // After many words in a row, looking for dates is a waste of time.
            None if self.words < 100 + self.dates && dates::is_date(cell) => self.dates += count,
            None => self.words += count,
        }
        if self.seen.len() <= FEW && !self.seen.contains(cell) {
            self.seen.insert(cell.to_owned());
        }
    }

    /// Adds the evidence of later cells.
    pub fn merge(&mut self, later: Self) {
        for (tally, later) in self.forms.iter_mut().zip(later.forms) {
            tally.count += later.count;
            tally.first = tally.first.take().or(later.first);
        }
        self.dates += later.dates;
        self.words += later.words;
        self.groups_by_points |= later.groups_by_points;
        self.seen.extend(later.seen);
        self.seen = std::mem::take(&mut self.seen).into_iter().take(FEW + 1).collect();
    }

    /// Whether any cell is neither a number nor a date.
    pub fn has_words(&self) -> bool {
        self.words > 0
    }

    /// Whether there are so few different cells that they could be codes.
    pub(crate) fn has_few_kinds(&self) -> bool {
        self.seen.len() <= FEW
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
            _ if self.dates > numbers + self.words => Content::Dates,
            _ if others > numbers || (others >= 3 && others * 9 >= numbers && self.seen.len() <= FEW) => {
                Content::Text
            }
            _ => Content::Numbers,
        }
    }

    fn first(&self, form: Form) -> Option<&(Position, String)> {
        self.forms[form as usize].first.as_ref()
    }
}

impl Typing {
    /// The decimal mark of a column named `name`, which the table's other `columns` help to settle.
    ///
    /// # Errors
    /// If its cells use both marks, or could be read with either.
    #[doc(hidden)]
    pub fn decimal_of(&self, name: &str, own: &Evidence, columns: &[Evidence]) -> Result<Decimal> {
        self.decimal.map_or_else(|| guess_decimal(own, columns).map_err(|cause| cause.in_column(name)), Ok)
    }
}

fn guess_decimal(own: &Evidence, columns: &[Evidence]) -> Result<Decimal> {
    let anywhere = |form: Form| {
        columns.iter().filter(|it| it.content() == Content::Numbers).find_map(|it| it.first(form))
    };
    let ambiguous = |(position, cell): &(Position, String), beside: Option<&(Position, String)>| {
        let beside = beside.map_or(String::new(), |(_, other)| format!(" beside numbers like {other:?}"));
        let value = |decimal| number::parse(cell, decimal).unwrap_or_default();
        let [point, comma, both] = [Decimal::Point, Decimal::Comma, Decimal::Both].map(value);
        let advice = format!(
            "it is {comma} with `decimal` comma, {point} with `decimal` point, and {both} with \
             `decimal` both, which takes either mark as a decimal mark"
        );
        Err(position.of(error!(Ambiguous, "{cell:?} is ambiguous{beside}").advising(advice)))
    };
    let count = |form: Form| own.forms[form as usize].count;
    let [point, comma, point_or_groups, comma_or_groups] =
        [Form::Point, Form::Comma, Form::PointOrGroups, Form::CommaOrGroups].map(|form| own.first(form));
    let points =
        count(Form::Point) + count(Form::PointOrGroups) > count(Form::Comma) + count(Form::CommaOrGroups);
    let (stray, usual) =
        if points { (comma, point.or(point_or_groups)) } else { (point, comma.or(comma_or_groups)) };
    if let (Some((position, cell)), Some((_, usual))) = (stray, usual)
        && ((point.is_some() && comma.is_some())
            || count(if points { Form::Comma } else { Form::Point }) == 1)
    {
        let refusal = error!(Cell, "{cell:?} has another decimal mark than {usual:?}");
        return Err(position.of(refusal.advising("correct it, or give `decimal` both")));
    }
    match (point_or_groups, comma_or_groups) {
        (Some(cell), Some(other)) if points => ambiguous(other, Some(cell)),
        (Some(cell), Some(other)) => ambiguous(cell, Some(other)),
        _ if point.is_some() => Ok(Decimal::Point),
        _ if comma.is_some() => Ok(Decimal::Comma),
        _ if columns.iter().any(|it| it.groups_by_points) && anywhere(Form::Point).is_none() => {
            Ok(Decimal::Comma)
        }
        (Some(cell), None) if anywhere(Form::Comma).is_some() => ambiguous(cell, anywhere(Form::Comma)),
        (Some(_), None) => Ok(Decimal::Point),
        (None, cell) => match (anywhere(Form::Point), anywhere(Form::Comma), cell) {
            (None, Some(_), _) => Ok(Decimal::Comma),
            (Some(_), None, _) | (_, _, None) => Ok(Decimal::Point),
            (_, beside, Some(cell)) => ambiguous(cell, beside),
        },
    }
}
