//! Which columns are no use as inputs, and which targets are classes.

use std::collections::HashMap;

use anfis_table::{Cells, MAX_CATEGORIES, Objection};

use crate::dates;

const COUNTER_NAMES: &str = "index idx no nr num number row obs observation case record serial sno \
                             srno sl rownames unnamed instant key code sample subject patient participant";
const CLASS_NAMES: &str = "class label species type category kind digit diagnosis group cluster variety";

/// The lower-case words of a name such as `PassengerId` or `Sr. No`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    spaced.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty()).map(str::to_lowercase).collect()
}

fn ends_in(name: &str, known: &str) -> bool {
    words(name).last().is_some_and(|last| known.split(' ').any(|word| word == last))
}

/// Whether a name says that its column holds identifiers.
pub fn is_named_id(name: &str) -> bool {
    words(name).iter().any(|word| ["id", "uuid", "guid"].contains(&word.as_str()))
}

/// Whether a name says that its column holds remarks.
pub fn is_named_remarks(name: &str) -> bool {
    ends_in(name, "remark remarks comment comments note notes")
}

fn is_named_date(name: &str) -> bool {
    ends_in(name, "date datetime timestamp datum fecha") && words(name).len() <= 2
}

/// Whether a name says that its column tells the time.
pub fn is_named_clock(name: &str) -> bool {
    is_named_date(name)
        || (words(name).len() <= 2
            && ends_in(
                name,
                "t time year yr fy quarter month week day hour period step jahr año ano année anno tahun",
            ))
}

/// How often each value occurs, if all are whole numbers.
fn whole_counts(values: &[f64]) -> Option<HashMap<i64, usize>> {
    let mut counts = HashMap::new();
    for value in values.iter().filter(|value| !value.is_nan()) {
        *counts.entry(Some(*value as i64).filter(|_| value.fract() == 0.0)?).or_insert(0) += 1;
    }
    Some(counts)
}

/// Why a column should not be an input unless it is asked for.
pub fn objection(name: &str, cells: &Cells) -> Option<Objection> {
    let values = match cells {
        Cells::Numbers(values) => values,
        Cells::Text(labels) => {
            let different = labels.levels().len();
            let filled = labels.codes().flatten().count();
            let unique = (different == filled && filled > 4) || (different > 20 && different * 2 > filled);
            return (unique || different > MAX_CATEGORIES || is_named_remarks(name))
                .then_some(Objection::FreeText);
        }
    };
    let rows = values.len();
    let from_start = values.first()?.min(values[rows - 1]);
    let counts_up = values.iter().zip(0..).all(|(value, row)| *value == values[0] + f64::from(row));
    let counts_down =
        values.iter().rev().zip(0..).all(|(value, row)| *value == values[rows - 1] + f64::from(row));
    // A lone letter names a variable, whatever its values.
    let is_symbol =
        words(name).concat().len() == 1 && !name.eq_ignore_ascii_case("n") && !name.eq_ignore_ascii_case("i");

    // A short run under a name like `dose` may well be meant.
    let is_counter = ends_in(name, COUNTER_NAMES) || is_named_id(name);
    let fewest = if is_counter || words(name).is_empty() { 5 } else { 30 };
    if rows >= fewest && (counts_up || counts_down) && (0.0..=1.0).contains(&from_start) && !is_symbol {
        return Some(Objection::RowNumbers);
    }
    let is_packed_date = |value: &f64| (1.9e7..2.1e7).contains(value) && dates::is_date(&value.to_string());
    if values.iter().all(is_packed_date)
        || (is_named_date(name) && values.iter().all(|value| value.is_nan() || *value > 1e4))
    {
        return Some(Objection::Dates);
    }
    let different = is_counter.then(|| whole_counts(values)).flatten()?.len();
    ((different == rows && rows > 4) || (is_named_id(name) && different > 12))
        .then_some(Objection::Identifiers)
}

/// Whether a target of numbers stands for classes: it has a few whole values, or more if its name
/// says so or they are about equally frequent codes.
pub fn are_classes(name: &str, values: &[f64]) -> bool {
    let Some(counts) = whole_counts(values) else { return false };
    let levels = counts.len();
    let rows = counts.values().sum::<usize>();
    let are_codes = counts.keys().all(|&code| (0..=levels as i64).contains(&code));
    let even = counts.values().all(|count| count * levels * 3 >= rows * 2) && rows >= 10 * levels;
    match levels {
        0 | 1 => false,
        2 => rows > 3,
        _ if ends_in(name, CLASS_NAMES) => levels <= 100 && levels < rows,
        3..=5 => rows >= 4 * levels,
        _ => levels <= 30 && are_codes && even,
    }
}
