//! Putting the rows of a series in time order.

use std::cmp::Ordering;

use anfis_core::{Locate, Result, ensure};
use anfis_table::{Cells, Note, Objection};
use anfis_typing::roles::{self, Role};
use anfis_typing::{Content, dates};

use crate::batch::{Batch, Survey, Wanted};

/// Dates this short have no year, so a step back may be the turn of one.
const SHORTEST_FULL_DATE: usize = 7;

pub struct TimeOrder {
    /// The rows, oldest first.
    pub rows: Vec<usize>,
    /// The column that tells the time, if any does.
    pub clock: Option<usize>,
}

/// The clock is the first column of dates, or else a steadily moving one with a name like `year`.
pub fn of(batch: &Batch, survey: &Survey, targets: &[usize], notes: &mut Vec<Note>) -> Result<TimeOrder> {
    let mut rows: Vec<usize> = (0..survey.rows()).collect();
    let clock = match dated(batch, survey)? {
        Some(clock) => Some(clock),
        None => counted(batch, survey, targets)?,
    };
    let Some((clock, moments)) = clock else {
        notes.push(Note::NoClock);
        return Ok(TimeOrder { rows, clock: None });
    };
    let name = &batch.layout.names[clock];
    if !moments.is_sorted() {
        if moments.iter().rev().is_sorted() {
            rows.reverse();
        } else {
            rows.sort_by(|&a, &b| moments[a].total_cmp(&moments[b]));
            ensure!(
                rows.windows(2).all(|pair| moments[pair[0]] < moments[pair[1]]),
                Ambiguous,
                "the dates in column {name:?} are out of order and some repeat, so the rows are not one \
                 series"
            );
        }
        notes.push(Note::Sorted(name.clone()));
    }
    Ok(TimeOrder { rows, clock: Some(clock) })
}

/// For rows that are no series: each one's moment, from the first column of dates that has no other `job`.
pub fn moments(batch: &Batch, survey: &Survey, job: &[usize]) -> Result<Option<Vec<f64>>> {
    let layout = &batch.layout;
    for column in (0..layout.names.len()).filter(|column| !job.contains(column) && !survey.is_sparse(*column))
    {
        let name = &layout.names[column];
        if survey.content(column) == Content::Dates {
            let cells = batch.columns(survey, &[Wanted::text(column)])?.remove(0);
            let moments = dates::moments_of(&cells.labels(), layout.reading.dates);
            let moments = moments.map_err(|cause| cause.in_file(&layout.file).in_column(name))?;
            if dates::tell_the_time(&moments) {
                return Ok(Some(moments));
            }
        }
        if survey.content(column) == Content::Numbers
            && let Ok([cells]) = batch.columns(survey, &[Wanted::numbers(column)]).as_deref()
            && roles::role(name, cells, &[]) == Role::LeftOut(Objection::Dates)
        {
            return Ok(cells.numbers().map(<[f64]>::to_vec));
        }
    }
    Ok(None)
}

fn dated(batch: &Batch, survey: &Survey) -> Result<Option<(usize, Vec<f64>)>> {
    let names = &batch.layout.names;
    let wanted: Vec<_> = (0..names.len())
        .filter(|&it| matches!(survey.content(it), Content::Dates | Content::Times))
        .map(Wanted::text)
        .take(2)
        .collect();
    let mut clock = None;
    let mut moments = vec![0.0; survey.rows()];
    let mut has_years = false;
    for (&Wanted { place: column, .. }, cells) in wanted.iter().zip(batch.columns(survey, &wanted)?) {
        let labels = cells.labels();
        let cells: Vec<&str> = labels.iter().map(Option::unwrap_or_default).collect();
        let own = dates::moments(&cells, batch.layout.reading.dates);
        let is_time_of_day = own.as_ref().is_ok_and(|own| own.iter().all(|&it| it <= 86_400.0));
        // A second column counts only as the time of day beside a date.
        if !has_years || is_time_of_day {
            let own = own.map_err(|cause| cause.in_file(&batch.layout.file).in_column(&names[column]))?;
            moments.iter_mut().zip(own).for_each(|(moment, own)| *moment += own);
            has_years |= !is_time_of_day && cells.iter().any(|cell| cell.len() >= SHORTEST_FULL_DATE);
            clock = clock.or(Some(column));
        }
    }
    Ok(clock
        .filter(|_| has_years || moments.is_sorted() || moments.iter().rev().is_sorted())
        .map(|clock| (clock, moments)))
}

/// The first such column that moves steadily is the clock, and later ones, such as the month,
/// order the rows on which it stands still.
fn counted(batch: &Batch, survey: &Survey, targets: &[usize]) -> Result<Option<(usize, Vec<f64>)>> {
    let names = &batch.layout.names;
    let named = |&column: &usize| {
        survey.content(column) == Content::Numbers
            && roles::is_named_clock(&names[column])
            && !targets.contains(&column)
    };
    let wanted: Vec<_> = (0..names.len()).filter(named).map(Wanted::numbers).collect();
    let columns = batch.columns(survey, &wanted)?;
    let columns: Vec<&[f64]> = columns.iter().filter_map(Cells::numbers).collect();
    let steady = |values: &&[f64]| {
        (values.is_sorted() || values.iter().rev().is_sorted()) && values.first() != values.last()
    };
    let Some(first) = columns.iter().position(steady) else { return Ok(None) };
    let clock = wanted[first].place;
    let mut moments = columns[first].to_vec();
    if !moments.is_sorted() {
        let key = |row: usize| columns[first..].iter().map(move |column| column[row]);
        let mut rows: Vec<usize> = (0..survey.rows()).collect();
        rows.sort_by(|&a, &b| {
            key(a).zip(key(b)).map(|(a, b)| a.total_cmp(&b)).find(|it| it.is_ne()).unwrap_or(Ordering::Equal)
        });
        ensure!(
            rows.windows(2).all(|pair| key(pair[0]).ne(key(pair[1]))),
            Ambiguous,
            "column {:?} runs backward and repeats, so the order of the rows is unclear; sort them \
             oldest first",
            names[clock]
        );
        rows.iter().zip(0..).for_each(|(&row, rank)| moments[row] = f64::from(rank));
    }
    Ok(Some((clock, moments)))
}
