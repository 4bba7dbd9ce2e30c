//! How a column's numbers are written, judged from its cells and from the table around it.

use anfis_core::{Locate, Result, error};

use crate::number::{self, Decimal, Form, Notation};
use crate::{Content, Evidence, Position, Typing};

/// So many cells like `1.494` beside whole numbers, with no other count of decimals, are no coincidence.
const SUSPICIOUS_RUN: usize = 5;

/// What else is known of a column.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// Every column of its table.
    pub columns: &'a [Evidence],
    /// Whether the cells are separated by semicolons, as where commas are decimal marks.
    pub has_semicolons: bool,
    /// The range that a model has seen in it.
    pub range: Option<(f64, f64)>,
}

impl Typing {
    /// The notation of a column named `name`.
    ///
    /// # Errors
    /// If its cells use several notations, or could be read in more than one.
    #[doc(hidden)]
    pub fn notation_of(&self, name: &str, own: &Evidence, around: Surroundings) -> Result<Notation> {
        if own.content() == Content::Times {
            return Ok(Notation::TimeOfDay);
        }
        if let (Some((position, cell)), Some((_, other))) =
            (&own.percentages.first, &own.others_than_zero.first)
        {
            let refusal =
                error!(Ambiguous, "{cell:?} has a % sign, and {other:?} has none; write them alike");
            return Err(position.of(refusal).in_column(name));
        }
        let decimal = self.decimal.map_or_else(|| guess_decimal(own, around), Ok);
        decimal.map(Notation::Decimal).map_err(|cause| cause.in_column(name))
    }
}

/// The mark under which a cell is within a range, if the other puts it ten times beyond either end.
fn within_range(cell: &str, (low, high): (f64, f64)) -> Option<Decimal> {
    let is_inside = |decimal| number::parse(cell, decimal).is_some_and(|it| (low..=high).contains(&it));
    let is_far = |decimal| {
        number::parse(cell, decimal).is_some_and(|it| it > 0.0 && (it < low / 10.0 || it > high * 10.0))
    };
    [(Decimal::Point, Decimal::Comma), (Decimal::Comma, Decimal::Point)]
        .into_iter()
        .find_map(|(one, other)| (is_inside(one) && is_far(other)).then_some(one))
}

fn guess_decimal(own: &Evidence, around: Surroundings) -> Result<Decimal> {
    let columns = around.columns;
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
    let count = |form: Form| own.tally(form).count;
    let [point, comma, point_or_groups, comma_or_groups] =
        [Form::Point, Form::Comma, Form::PointOrGroups, Form::CommaOrGroups].map(|form| own.first(form));
    let points =
        count(Form::Point) + count(Form::PointOrGroups) > count(Form::Comma) + count(Form::CommaOrGroups);
    let (stray, usual) =
        if points { (comma, point.or(point_or_groups)) } else { (point, comma.or(comma_or_groups)) };
    // `74.123.827` is no stray among the likes of `232.611`: it shows what their points are.
    let explains_the_rest = stray.is_some_and(|(_, cell)| cell.contains(if points { '.' } else { ',' }))
        && (point.is_none() || comma.is_none());
    if let (Some((position, cell)), Some((_, usual))) = (stray, usual)
        && !explains_the_rest
        && ((point.is_some() && comma.is_some())
            || count(if points { Form::Comma } else { Form::Point }) == 1)
    {
        let refusal = error!(Cell, "{cell:?} has another decimal mark than {usual:?}");
        return Err(position.of(refusal.advising("correct it, or give `decimal` both")));
    }
    let is_undecided = anywhere(Form::Point).is_none() && anywhere(Form::Comma).is_none();
    if let (Some((_, cell)), None) | (None, Some((_, cell))) = (point_or_groups, comma_or_groups)
        && let Some(decimal) =
            around.range.filter(|_| is_undecided).and_then(|range| within_range(cell, range))
    {
        return Ok(decimal);
    }
    let may_be_thousands = around.has_semicolons
        || (count(Form::PointOrGroups) >= SUSPICIOUS_RUN && count(Form::Whole) >= SUSPICIOUS_RUN);
    match (point_or_groups, comma_or_groups) {
        (Some(cell), Some(other)) if points => ambiguous(other, Some(cell)),
        (Some(cell), Some(other)) => ambiguous(cell, Some(other)),
        _ if point.is_some() => Ok(Decimal::Point),
        // One column of `27,3` and `25.461` may have been typed with either mark, unless it also has
        // `1.234,5`.
        (Some(cell), _) if comma.is_some() && !own.groups_by_points => ambiguous(cell, comma),
        _ if comma.is_some() => Ok(Decimal::Comma),
        _ if columns.iter().any(|it| it.groups_by_points) && anywhere(Form::Point).is_none() => {
            Ok(Decimal::Comma)
        }
        (Some(cell), None) if anywhere(Form::Comma).is_some() => ambiguous(cell, anywhere(Form::Comma)),
        (Some(cell), None) if is_undecided && may_be_thousands => ambiguous(cell, own.first(Form::Whole)),
        (Some(_), None) => Ok(Decimal::Point),
        (None, cell) => match (anywhere(Form::Point), anywhere(Form::Comma), cell) {
            (None, Some(_), _) => Ok(Decimal::Comma),
            (Some(_), None, _) | (_, _, None) => Ok(Decimal::Point),
            (_, beside, Some(cell)) => ambiguous(cell, beside),
        },
    }
}
