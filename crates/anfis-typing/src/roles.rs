//! Which columns are no use as inputs, and which targets are classes.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use anfis_table::{Cells, Labels, MAX_CATEGORIES, Note, Objection, Table};

use crate::dates;

const COUNTER_NAMES: &str = "index idx no nr num number row obs observation case record serial sno \
                             srno sl rownames unnamed instant key code sample subject patient participant";
/// What is measured several times, and will be another one when the model is used.
const SUBJECT_NAMES: &str = "patient subject participant respondent animal specimen batch lot";
/// Fewer different identifiers than this may be kinds.
const FEWEST_IDENTIFIERS: usize = 13;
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

/// Whether a name is such as `patient` or `Batch No`.
fn is_named_subject(name: &str) -> bool {
    let mut words = words(name);
    words.pop_if(|last| ["id", "no", "nr", "num", "number", "code"].contains(&last.as_str()));
    matches!(&words[..], [only] if SUBJECT_NAMES.split(' ').any(|word| word == only))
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
        *counts.entry((value.fract() == 0.0).then_some(*value as i64)?).or_insert(0) += 1;
    }
    Some(counts)
}

/// Whether a column of text is mostly unique, like names or remarks.
pub fn is_free_text(labels: &Labels) -> bool {
    let different = labels.levels().len();
    let filled = labels.codes().flatten().count();
    (different == filled && filled > 4)
        || (different > 20 && different * 2 > filled)
        || different > MAX_CATEGORIES
}

/// What a column is good for, unless it is asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// It is an input.
    Input,
    /// It is none, for this reason.
    LeftOut(Objection),
    /// It predicts the target, but perhaps only through the order of the rows. The user must say.
    Doubtful,
}

/// The role of a column beside the `targets`, if there are any.
///
/// A name alone leaves a column out only if it says nothing but "index" or "id".
pub fn role(name: &str, cells: &Cells, targets: &[Cells]) -> Role {
    let values = match cells {
        Cells::Numbers(values) => values,
        Cells::Text(labels) if is_free_text(labels) => return Role::LeftOut(Objection::FreeText),
        Cells::Text(_) => return Role::Input,
    };
    let is_packed_date = |value: &f64| (1.9e7..2.1e7).contains(value) && dates::is_date(&value.to_string());
    let present = || values.iter().filter(|value| !value.is_nan());
    if present().all(is_packed_date) || (is_named_date(name) && present().all(|value| *value > 1e4)) {
        return Role::LeftOut(Objection::Dates);
    }
    let names_a_subject = is_named_id(name) || is_named_subject(name);
    let is_index =
        names_a_subject || words(name).iter().all(|word| COUNTER_NAMES.split(' ').any(|it| it == word));
    let may_be_index = is_index || ends_in(name, COUNTER_NAMES);
    // A short run under a name like `dose` may well be meant, and a lone letter names a variable.
    let is_long = values.len() >= if may_be_index { 5 } else { 30 };
    let is_symbol = words(name).concat().len() == 1 && !["n", "i"].contains(&name.to_lowercase().as_str());
    let is_consecutive = is_long && !is_symbol && is_consecutive(values);
    let counts_rows = is_consecutive && (0.0..=1.0).contains(&values[0].min(values[values.len() - 1]));
    let different = may_be_index.then(|| whole_counts(values)).flatten().map_or(0, |counts| counts.len());
    let is_unique = is_long && different == values.len();
    let is_sorted_with_target = || is_monotone(values) && targets.iter().any(is_sorted);
    match () {
        _ if counts_rows && is_index => Role::LeftOut(Objection::RowNumbers),
        _ if (is_index && is_unique && !words(name).is_empty())
            || (names_a_subject && different >= FEWEST_IDENTIFIERS) =>
        {
            Role::LeftOut(Objection::Identifiers)
        }
        _ if counts_rows && !targets.iter().any(drifts) => Role::LeftOut(Objection::RowNumbers),
        _ if counts_rows && may_be_index => Role::Doubtful,
        _ if (is_consecutive || is_unique) && is_sorted_with_target() => Role::Doubtful,
        // A Reynolds number is a quantity. Invoice numbers are handed out one after another.
        _ if is_unique && (!ends_in(name, "number") || are_handed_out(values)) => {
            Role::LeftOut(Objection::Identifiers)
        }
        _ if is_unique && targets.is_empty() && is_monotone(values) => Role::LeftOut(Objection::Identifiers),
        _ => Role::Input,
    }
}

fn is_consecutive(values: &[f64]) -> bool {
    [1.0, -1.0].into_iter().any(|step| values.windows(2).all(|pair| pair[1] - pair[0] == step))
}

/// Whether most values have another one right after them.
fn are_handed_out(values: &[f64]) -> bool {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    2 * sorted.windows(2).filter(|pair| pair[1] - pair[0] == 1.0).count() >= values.len()
}

fn is_monotone(values: &[f64]) -> bool {
    let present = || values.iter().filter(|value| !value.is_nan());
    present().is_sorted() || present().rev().is_sorted()
}

/// Whether the rows are sorted by these numbers, or grouped by these labels.
fn is_sorted(target: &Cells) -> bool {
    match target {
        Cells::Numbers(values) => is_monotone(values),
        // Labels are numbered as they first appear.
        Cells::Text(labels) => labels.codes().flatten().is_sorted(),
    }
}

/// Whether a target differs between stretches of rows by more than chance: an analysis of variance.
fn drifts(target: &Cells) -> bool {
    const STRETCHES: usize = 5;
    /// Chance passes this F ratio about once in a hundred tables.
    const SIGNIFICANT: f64 = 3.5;
    let differs = |values: Vec<f64>| {
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let center = mean(&values);
        let total: f64 = values.iter().map(|value| (value - center).powi(2)).sum();
        let stretches = values.chunks(values.len().div_ceil(STRETCHES).max(1));
        let between: f64 = stretches.map(|part| part.len() as f64 * (mean(part) - center).powi(2)).sum();
        between * values.len().saturating_sub(STRETCHES) as f64
            > SIGNIFICANT * (STRETCHES - 1) as f64 * (total - between)
    };
    match target {
        Cells::Numbers(values) => differs(values.iter().copied().filter(|value| !value.is_nan()).collect()),
        Cells::Text(labels) => differs(labels.codes().flatten().map(|code| code as f64).collect()),
    }
}

/// Each row's moment, if inputs of a table that has others too tell the calendar: a Unix time, or a year
/// with any month and day, that runs one way. A mere `t` does not, since it is the variable of a curve.
pub fn calendar(table: &Table, inputs: &[String]) -> Option<Vec<f64>> {
    let column = |names: &str, range: RangeInclusive<f64>| {
        let named = inputs.iter().filter(|name| ends_in(name, names));
        named
            .filter_map(|name| table.numbers(name).ok())
            .find(|values| values.iter().all(|it| range.contains(it)))
    };
    let years = column("year yr jahr año ano", 1800.0..=2200.0).map(|years| (372.0, years));
    let months = column("month mnth monat mes", 1.0..=12.0).map(|months| (31.0, months));
    let days = column("day tag día dia", 1.0..=31.0).map(|days| (1.0, days));
    let parts: Vec<(f64, &[f64])> = match column("time ts epoch unix timestamp", 3e8..=1e19) {
        Some(seconds) => vec![(1.0, seconds)],
        None => [Some(years?), months, days].into_iter().map_while(|part| part).collect(),
    };
    let moments: Vec<f64> =
        (0..table.rows()).map(|row| parts.iter().map(|(unit, values)| unit * values[row]).sum()).collect();
    (inputs.len() > parts.len() && is_monotone(&moments)).then_some(moments)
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

/// Whether a column's name and its values both say that it holds classes.
pub fn is_label(name: &str, values: &[f64]) -> bool {
    ends_in(name, CLASS_NAMES) && are_classes(name, values)
}

/// Each row's number among the different cells. A blank belongs with no other row.
pub fn groups(cells: &Cells) -> Vec<usize> {
    let labels = cells.labels();
    let alone = labels.levels().len()..;
    labels.codes().zip(alone).map(|(code, alone)| code.unwrap_or(alone)).collect()
}

/// The same from the first identifiers that come again, as a patient's does at each visit, and a note of
/// that. They are among those `left_out`, or are text in the `table`. Dated rows are scored on later ones,
/// unless the groups are subjects.
pub fn repeated(
    left_out: &[(String, Cells)],
    table: &Table,
    targets: &[String],
    is_dated: bool,
    notes: &mut Vec<Note>,
) -> Option<Vec<usize>> {
    let named = table.names().iter().filter(|name| is_named_id(name) || is_named_subject(name));
    let labels = named.filter(|name| !targets.contains(name)).filter_map(|name| {
        let cells = table.column(name).ok()?;
        matches!(cells, Cells::Text(labels) if labels.levels().len() >= FEWEST_IDENTIFIERS)
            .then_some((name, cells))
    });
    let candidates = left_out.iter().map(|(name, cells)| (name, cells)).chain(labels);
    candidates.filter(|(name, _)| !is_dated || is_named_subject(name)).find_map(|(name, identifiers)| {
        let different = match identifiers {
            Cells::Numbers(values) => whole_counts(values)?.len(),
            Cells::Text(labels) => labels.levels().len(),
        };
        let filled = (0..identifiers.rows()).filter(|&row| !identifiers.is_missing(row)).count();
        (3 * different <= 2 * filled).then(|| {
            notes.push(Note::Groups { columns: vec![name.clone()], groups: different });
            groups(identifiers)
        })
    })
}
