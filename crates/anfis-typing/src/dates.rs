//! Telling dates from other text, and putting them in order.

use std::collections::HashSet;

use anfis_core::{Locate, Result, error};
use anfis_table::Labels;
use jiff::civil::Date;

/// Which of year, month and day comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// 2024-03-15
    Ymd,
    /// 15/03/2024
    Dmy,
    /// 03/15/2024
    Mdy,
}

/// The starts of the months' names in English and its neighbors.
const MONTHS: [&str; 12] = [
    "jan ene gen jän",
    "feb fev fév",
    "mar mär mrz mrt",
    "apr abr avr",
    "may mai mag mei",
    "jun juin giu",
    "jul juil lug",
    "aug ago aoû agu",
    "sep set",
    "oct okt out ott",
    "nov",
    "dec dez dic déc des",
];
const FILLERS: &str = "mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday \
                       t z utc gmt st nd rd th of de";

/// A date's numbers as written, with a named month or quarter apart.
#[derive(Default)]
struct Parts {
    numbers: Vec<(i64, usize)>,
    month: Option<i64>,
    seconds: Option<f64>,
}

/// Whether a cell is a date or a time of day, in some order.
pub fn is_date(cell: &str) -> bool {
    Parts::of(cell).is_some_and(|parts| {
        [DateOrder::Ymd, DateOrder::Dmy, DateOrder::Mdy].iter().any(|&it| parts.moment(it).is_some())
    })
}

/// The hours since midnight, if a cell is a time of day without a date.
pub fn hours(cell: &str) -> Option<f64> {
    let parts = Parts::of(cell).filter(|parts| parts.numbers.is_empty() && parts.month.is_none())?;
    Some(parts.seconds? / 3600.0)
}

/// Each cell's moment as a number that grows with time. Without an `order`, it is the one that every
/// cell fits; of several, one under which the cells are already sorted.
///
/// # Errors
/// If no order fits every cell, or several do that rank the cells differently.
pub fn moments(cells: &[&str], order: Option<DateOrder>) -> Result<Vec<f64>> {
    let parts: Vec<Option<Parts>> = cells.iter().map(|cell| Parts::of(cell)).collect();
    let orders = order.map_or(vec![DateOrder::Ymd, DateOrder::Dmy, DateOrder::Mdy], |order| vec![order]);
    let read =
        |&order: &DateOrder| parts.iter().map_while(|it| it.as_ref()?.moment(order)).collect::<Vec<f64>>();
    let mut readings: Vec<Vec<f64>> = orders.iter().map(read).collect();
    if let Some(cell) = cells.get(readings.iter().map(Vec::len).max().unwrap_or(0)) {
        return Err(error!(Cell, "{cell:?} is not a date like those before it"));
    }
    readings.retain(|moments| moments.len() == cells.len());
    let sorted = |moments: &&Vec<f64>| moments.is_sorted() || moments.iter().rev().is_sorted();
    let ranking = |moments: &Vec<f64>| {
        let mut rows: Vec<usize> = (0..moments.len()).collect();
        rows.sort_by(|&a, &b| moments[a].total_cmp(&moments[b]));
        rows
    };
    match readings.iter().find(sorted) {
        Some(moments) => Ok(moments.clone()),
        None if readings.iter().all(|it| ranking(it) == ranking(&readings[0])) => Ok(readings.swap_remove(0)),
        None => Err(error!(Ambiguous, "dates like {:?} can be read in more than one way", cells[0])
            .advising("give `dates` dmy, mdy or ymd")),
    }
}

/// [`moments`] for a column, with NaN for a cell that is missing or no date.
///
/// # Errors
/// As [`moments`].
pub fn moments_of(cells: &Labels, order: Option<DateOrder>) -> Result<Vec<f64>> {
    let dates = cells.respelled(|_, cell| Some(cell.trim()).filter(|cell| is_date(cell)));
    let of_levels = moments(&dates.levels().iter().map(String::as_str).collect::<Vec<_>>(), order)?;
    Ok(dates.codes().map(|code| code.map_or(f64::NAN, |code| of_levels[code])).collect())
}

/// Whether moments differ enough to order rows by, as the day of an export does not.
pub fn tell_the_time(moments: &[f64]) -> bool {
    const FEWEST: usize = 10;
    let mut different = HashSet::new();
    moments.iter().any(|moment| different.insert(moment.to_bits()) && different.len() >= FEWEST)
}

impl Parts {
    fn of(cell: &str) -> Option<Self> {
        if cell.len() > 48 || !cell.bytes().any(|it| it.is_ascii_digit()) {
            return None;
        }
        let mut parts = Self::default();
        let cell = cell.to_lowercase();
        let date = match cell.find(':') {
            Some(colon) => {
                let start = cell[..colon].trim_end_matches(|it: char| it.is_ascii_digit()).len();
                parts.seconds = Some(seconds(&cell[start..])?);
                &cell[..start]
            }
            None => &cell,
        };
        let mut rest = date.trim_start_matches([' ', '\'']);
        while let Some(first) = rest.chars().next() {
            let alike =
                |it: char| if first.is_ascii_digit() { it.is_ascii_digit() } else { it.is_alphabetic() };
            let (token, after) = rest.split_at(rest.len() - rest.trim_start_matches(alike).len());
            rest = after;
            let named =
                |names: &&str| token.len() <= 10 && names.split(' ').any(|name| token.starts_with(name));
            match token.parse::<i64>() {
                Ok(packed) if token.len() == 8 => {
                    parts.numbers.extend([(packed / 10_000, 4), (packed / 100 % 100, 2), (packed % 100, 2)])
                }
                Ok(number) => parts.numbers.push((number, token.len())),
                // A week stands for a day that keeps the order.
                _ if token == "w" && parts.numbers.len() == 1 => {
                    let week = rest.parse::<i64>().ok().filter(|it| (1..=53).contains(it))?;
                    parts.numbers.extend([(week / 28 + 1, 2), (week % 28 + 1, 2)]);
                    rest = "";
                }
                _ if token == "q" => {
                    let quarter = rest.get(..1)?.parse::<i64>().ok().filter(|it| (1..=4).contains(it))?;
                    (parts.month, rest) = (Some(3 * quarter), &rest[1..]);
                }
                _ if FILLERS.split(' ').any(|filler| filler == token)
                    || matches!(token, "m" | "年" | "月" | "日") => {}
                _ => {
                    parts.month =
                        Some(MONTHS.iter().position(named).filter(|_| parts.month.is_none())? as i64 + 1)
                }
            }
            rest = rest.trim_start_matches([' ', '-', '/', '.', ',', '\'']);
        }
        Some(parts)
    }

    fn moment(&self, order: DateOrder) -> Option<f64> {
        use DateOrder::*;
        const NONE: (i64, usize) = (1, 2);
        const LEAP_YEAR: (i64, usize) = (2000, 4);
        let (year, month, day) = match (self.month.map(|month| (month, 2)), &self.numbers[..], order) {
            (None, [], _) => return self.seconds,
            // A fiscal year, such as 2015-16.
            (None, &[year @ (first, 4), (next, _)], Mdy) if next % 100 == (first + 1) % 100 => {
                (year, NONE, NONE)
            }
            (None, &[year @ (_, 4), month], _) | (None, &[month, year @ (_, 4)], _) => (year, month, NONE),
            (None, &[year @ (_, 4), month, day], _) | (None, &[year, month, day], Ymd) => (year, month, day),
            (None, &[day, month, year], Dmy) | (None, &[month, day, year], Mdy) => (year, month, day),
            (Some(month), &[year @ (_, 4)], _) | (Some(month), &[year], Ymd) => (year, month, NONE),
            (Some(month), &[day], _) => (LEAP_YEAR, month, day),
            (Some(month), &[year @ (_, 4), day], _) | (Some(month), &[year, day], Ymd) => (year, month, day),
            (Some(month), &[day, year], _) => (year, month, day),
            _ => return None,
        };
        let year = match year {
            (year, 4) if (1000..2300).contains(&year) => year,
            (year, 2) => year + if year < 50 { 2000 } else { 1900 },
            _ => return None,
        };
        let date = Date::new(year as i16, month.0.try_into().ok()?, day.0.try_into().ok()?).ok()?;
        Some(date.duration_since(Date::ZERO).as_secs_f64() + self.seconds.unwrap_or(0.0))
    }
}

/// The seconds since midnight of `13:05`, `1:05:30.5 pm` or `13:05:30+02:00`.
fn seconds(time: &str) -> Option<f64> {
    let (clock, suffix) =
        time.split_at(time.find(|it: char| !it.is_ascii_digit() && !":.".contains(it)).unwrap_or(time.len()));
    let fields: Vec<f64> = clock.split(':').map(|field| field.parse().ok()).collect::<Option<_>>()?;
    let (hour, minute, second) = match fields[..] {
        [hour, minute] if clock.len() - clock.find(':')? == 3 => (hour, minute, 0.0),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    let hour = match suffix.trim() {
        "am" => hour % 12.0,
        "pm" => hour % 12.0 + 12.0,
        offset if offset.starts_with(['+', '-']) => hour - offset_hours(offset)?,
        zone if zone.len() <= 4 => hour,
        _ => return None,
    };
    (fields[0] <= 24.0 && minute < 60.0 && second < 61.0).then_some(3600.0 * hour + 60.0 * minute + second)
}

/// An offset such as `+02`, `+0530` or `-03:30`.
fn offset_hours(offset: &str) -> Option<f64> {
    let hours: f64 = offset.get(1..3)?.parse().ok()?;
    let minutes = offset[3..].trim_start_matches(':').get(..2).map_or(Some(0.0), |it| it.parse().ok())?;
    Some(if offset.starts_with('-') { -1.0 } else { 1.0 } * (hours + minutes / 60.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_day_agree() {
        let spellings =
            ["2024-03-15", "15/03/2024", "3/15/2024", "15.3.2024", "15-Mar-2024", "March 15th, 2024"];
        let more = [
            "Fri, 15 Mar 2024 00:00:00 GMT",
            "2024-03-15T02:00:00+02:00",
            "3/15/24 12:00 AM",
            "2024-03-14 20:30-03:30",
            "20240315",
        ];
        for cell in spellings.into_iter().chain(more) {
            assert_eq!(moments(&[cell], None).unwrap(), moments(&["2024/3/15"], None).unwrap(), "{cell}");
        }
    }

    #[test]
    fn ranges_ratios_and_codes_are_not_dates() {
        for cell in ["10-19", "1:2", "A11", "3/4", "30-39-1000", "T1", "1.2.3", "2023-02-31", "29/02/2023"] {
            assert!(!is_date(cell), "{cell}");
        }
    }

    #[test]
    fn the_order_of_the_rows_settles_an_ambiguous_spelling() {
        assert!(moments(&["11-Nov", "11-Dec", "12-Jan"], None).unwrap().is_sorted());
        assert!(moments(&["11/01/2020", "12/01/2020", "01/02/2020"], None).unwrap().is_sorted());
        assert!(moments(&["2023-W27", "2023-W28", "2024-W01"], None).unwrap().is_sorted());
        assert!(moments(&["2010-11", "2011-12", "2012-13"], None).unwrap().is_sorted());
        let shuffled = ["02/03/2020", "01/04/2020", "03/05/2020", "04/01/2020"];
        assert!(matches!(moments(&shuffled, None), Err(anfis_core::Error::Ambiguous(_))));
        assert!(moments(&shuffled[..3], Some(DateOrder::Dmy)).unwrap().is_sorted());
    }
}
