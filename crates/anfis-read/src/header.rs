//! Finding the header among the first records: below any title, and above any row of units.

use std::collections::{HashMap, HashSet};

use anfis_core::{Locate, Result, ensure, error};
use anfis_table::find_name;
use anfis_typing::{Typing, dates, number};

use crate::Reading;
use crate::dialect::{MAX_COLUMNS, Separator, usual};

const UNITS: &str = "- m mm cm km kg g mg t s ms min h hz k c f v a w kw mw kwh pa kpa mpa bar mbar l ml n \
                     rpm ppm in ft lb lbs mph hp year years yr day days unit units count usd eur deg";

/// What the first records say.
pub struct Heading {
    /// `None` without a header.
    pub names: Option<Vec<String>>,
    /// The header's cells as written, by which a repeat of it is known.
    pub written: Vec<String>,
    /// The index of the first record of data.
    pub first_data: usize,
    /// For each column, whether it holds numbers or dates.
    pub numeric: Vec<bool>,
}

struct Sample<'a> {
    records: &'a [Vec<String>],
    typing: &'a Typing,
    numeric: Vec<bool>,
    /// For each column of a few recurring labels, how often each occurs.
    labels: Vec<Option<HashMap<&'a str, usize>>>,
    /// How many cells of a row are usually filled.
    filled: usize,
}

/// `hints` are names that the header should hold, if there is one. `line` gives a record as written.
pub fn find(
    records: &[Vec<String>],
    line: &dyn Fn(usize) -> String,
    separator: Separator,
    reading: &Reading,
    hints: &[String],
) -> Result<Heading> {
    ensure!(!records.is_empty(), TooFewRows, "there are no rows");
    let sample = Sample::of(records, &reading.typing)?;
    let (header, first_data) = match reading.header_rows {
        Some(0) => (None, sample.below_titles()),
        Some(rows) => {
            let header = if reading.skip.is_some() { 0 } else { sample.below_titles() };
            (Some(header).filter(|&it| it < records.len()), header.saturating_add(rows))
        }
        None => match sample.header(hints).map_or_else(|| sample.header_of_numbers(), |it| Ok(Some(it)))? {
            Some(header) => {
                let units = records[header + 1..].iter().take(3).take_while(|it| sample.is_units(it)).count();
                (Some(header), header + 1 + units)
            }
            None => (None, sample.below_titles()),
        },
    };
    let used = |column: usize| {
        let rows = header.into_iter().chain(first_data..records.len()).map(|row| &records[row]);
        rows.filter(|cells| cells.len() <= sample.numeric.len())
            .any(|cells| cells.get(column).is_some_and(|it| !it.is_empty()))
    };
    let mut numeric = sample.numeric.clone();
    numeric.truncate((0..numeric.len()).rfind(|&column| used(column)).map_or(1, |last| last + 1));
    let Some(header) = header else {
        return Ok(Heading { names: None, written: Vec::new(), first_data, numeric });
    };

    let written = records[header].clone();
    let width = numeric.len();
    let mut names = uncommented(&written, width);
    if separator == Separator::Whitespace && names.len() > width {
        // In aligned columns, a single space is part of a name.
        let spaced: Vec<String> = line(header)
            .split('\t')
            .flat_map(|it| it.split("  "))
            .map(|it| it.trim().to_owned())
            .filter(|it| !it.is_empty())
            .collect();
        names = uncommented(&spaced, width);
    }
    let body = &records[first_data.min(records.len())..];
    let row_names = || {
        body.iter().map(|cells| &cells[0]).collect::<HashSet<_>>().len() == body.len()
            && body.iter().all(|cells| {
                !numeric[0] || cells[0].parse::<u32>().is_ok_and(|row| row as usize <= body.len())
            })
    };
    match names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1) {
        named if named <= width && names.len() >= width => names.truncate(width),
        // R and pandas leave the column of row names out of the header.
        _ if names.len() + 1 == width && row_names() => names.insert(0, String::new()),
        _ if separator == Separator::Whitespace && reading.header_rows.is_none() => {
            return Ok(Heading { names: None, written: Vec::new(), first_data, numeric });
        }
        named => {
            let separator = separator.describe();
            let refusal = error!(
                Malformed,
                "the header has {named} name(s), but the rows have {width} cells separated by {separator}"
            );
            return Err(refusal.advising("check `separator`, or leave the header out with `skip`"));
        }
    }
    Ok(Heading { names: Some(distinct(names)), written, first_data, numeric })
}

impl<'a> Sample<'a> {
    fn of(records: &'a [Vec<String>], typing: &'a Typing) -> Result<Self> {
        // Titles and the header are few, and come first.
        let body = &records[records.len().div_ceil(4).min(records.len() - 1)..];
        let with_numbers = || body.iter().filter(|cells| cells.iter().any(|cell| starts_like_a_number(cell)));
        let body: Vec<&Vec<String>> = if with_numbers().count() * 3 > body.len() {
            with_numbers().collect()
        } else {
            body.iter().collect()
        };
        let width = usual(body.iter().map(|cells| cells.len()));
        ensure!(
            width <= MAX_COLUMNS,
            TooLarge,
            "there are more than {MAX_COLUMNS} columns, which is the limit"
        );
        let full = |cells: &&Vec<String>| cells.len() == width;
        let numeric = |column: usize| {
            let cells = body
                .iter()
                .copied()
                .filter(full)
                .map(|cells| &cells[column])
                .filter(|it| !typing.is_missing_number(it));
            let votes =
                cells.map(|cell| if number::is_number(cell) || dates::is_date(cell) { 1 } else { -1 });
            votes.sum::<i64>() > 0
        };
        let labels = |column: usize| {
            let mut counts = HashMap::new();
            records
                .iter()
                .filter(full)
                .for_each(|cells| *counts.entry(cells[column].as_str()).or_insert(0) += 1);
            (counts.len() * 2 <= records.len() + 2).then_some(counts)
        };
        let (numeric, labels) = ((0..width).map(numeric).collect(), (0..width).map(labels).collect());
        Ok(Self { records, typing, numeric, labels, filled: usual(body.iter().map(|cells| filled(cells))) })
    }

    /// Of the cells in numeric columns, how many look like numbers and how many like words. Without
    /// such columns, how many are recurring labels and how many are not.
    fn fits_and_misfits(&self, cells: &[String]) -> (usize, usize) {
        let verdicts: Vec<bool> = if self.numeric.contains(&true) {
            let judged = cells
                .iter()
                .zip(&self.numeric)
                .filter(|(cell, numeric)| **numeric && !self.typing.is_missing_number(cell));
            judged.map(|(cell, _)| starts_like_a_number(cell)).collect()
        } else {
            let recurs = |(cell, counts): (&String, &Option<HashMap<_, usize>>)| {
                Some(counts.as_ref()?.get(cell.as_str()) > Some(&1))
            };
            cells.iter().zip(&self.labels).filter_map(recurs).collect()
        };
        let fits = verdicts.iter().filter(|&&fits| fits).count();
        (fits, verdicts.len() - fits)
    }

    fn is_full(&self, cells: &[String]) -> bool {
        // pandas leaves the name of its index empty.
        (filled(cells) + usize::from(cells[0].is_empty() && cells.len() == 2)) * 2 > self.filled
    }

    fn is_data(&self, cells: &[String]) -> bool {
        let (fits, misfits) = self.fits_and_misfits(cells);
        self.is_full(cells) && cells.len() + 1 >= self.numeric.len() && fits > misfits && !is_comment(cells)
    }

    /// The first record that is not a title or a comment.
    fn below_titles(&self) -> usize {
        let is_title = |cells: &&Vec<String>| {
            let (fits, misfits) = self.fits_and_misfits(cells);
            let misshapen = cells.len() != self.numeric.len() || !self.is_full(cells);
            is_comment(cells) || (misshapen && (misfits > 0 || fits == 0) && !starts_like_a_number(&cells[0]))
        };
        self.records.iter().take_while(is_title).count()
    }

    fn header(&self, hints: &[String]) -> Option<usize> {
        let first_data = self.records.iter().position(|cells| self.is_data(cells));
        let early = &self.records[..first_data.map_or(self.records.len(), |first| first + 1)];
        let hinted = |cells: &Vec<String>| {
            let names = uncommented(cells, self.numeric.len());
            let found = |hint: &&String| hint.parse::<usize>().is_err() && find_name(&names, hint).is_ok();
            self.is_full(cells) && hints.iter().filter(found).count() * 2 > hints.len()
        };
        if let Some(header) = early
            .iter()
            .rposition(hinted)
            .or((0..early.len()).find(|&row| self.counts_from_zero(&early[row]) || self.is_a_scale(row)))
        {
            return Some(header);
        }
        let Some(first_data) = first_data else {
            return Some(self.below_titles()).filter(|&it| it < early.len());
        };
        let wordy = |row: &usize| self.is_full(&early[*row]) && self.fits_and_misfits(&early[*row]).1 > 0;
        // Of equally likely rows, a title comes before the names, but seldom fills three columns.
        (0..first_data).filter(wordy).max_by_key(|&row| {
            let cells = &uncommented(&early[row], self.numeric.len());
            let below_names = row > 0 && wordy(&(row - 1)) && early[row - 1].len() == cells.len();
            let units = below_names && cells.iter().filter(|cell| is_unit(cell)).count() * 2 > cells.len();
            let words_only = self.fits_and_misfits(cells).0 == 0;
            let names = cells.iter().filter(|cell| !cell.is_empty()).collect::<HashSet<_>>().len();
            (
                cells.len() == self.numeric.len(),
                !units,
                words_only,
                names,
                if names > 2 { first_data - row } else { row },
            )
        })
    }

    /// A first row such as `gene,0,2,4` or `J/T,1,2,3`, whose numbers rise as those of the rows do not.
    fn header_of_numbers(&self) -> Result<Option<usize>> {
        let row = self.below_titles();
        let Some([first, body @ ..]) = self.records.get(row..) else { return Ok(None) };
        let rising = |cells: &[String]| {
            let values = cells[1..].iter().map(|cell| number::parse(cell, number::Decimal::Both));
            values.collect::<Option<Vec<f64>>>().filter(|values| values.is_sorted_by(|a, b| a < b))
        };
        let Some(values) = rising(first).filter(|values| values.len() >= 2 && body.len() >= 3) else {
            return Ok(None);
        };
        let has_decimals = |cell: &&String| cell.contains(['.', ',']);
        let cells = || body.iter().flat_map(|cells| &cells[1..]);
        let differs_in_form = !first.iter().any(|cell| has_decimals(&cell))
            && cells().filter(has_decimals).count() * 5 > cells().count() * 4;
        let has_corner = !starts_like_a_number(&first[0]);
        if has_corner && body.iter().any(|cells| cells[0] == first[0]) {
            return Ok(None);
        }
        let is_misfit = has_corner && self.numeric[0] && !self.typing.is_missing_number(&first[0]);
        if is_misfit || (differs_in_form && values.len() >= 5) {
            return Ok(Some(row));
        }
        let is_even =
            values.len() >= 3 && values.windows(2).all(|pair| pair[1] - pair[0] == values[1] - values[0]);
        let is_unusual = body.iter().filter(|cells| rising(cells).is_some()).count() * 4 < body.len();
        let is_odd = is_unusual && ((has_corner && (is_even || values.len() >= 5)) || values.len() >= 7);
        if is_odd || (differs_in_form && (has_corner || values.len() >= 4)) {
            let refusal = error!(Ambiguous, "the first row may be a header of numbers, or data");
            return Err(refusal.advising("give `header_rows` 1 or 0"));
        }
        Ok(None)
    }

    /// pandas names columns 0, 1, 2 and so on when it has nothing better.
    fn counts_from_zero(&self, cells: &[String]) -> bool {
        let cells = cells.strip_prefix(&[String::new()]).unwrap_or(cells);
        let counted = cells.iter().zip(0..).take_while(|(cell, place)| **cell == place.to_string()).count();
        let has_decimals =
            self.records.iter().any(|cells| cells.iter().take(counted).any(|it| it.contains(['.', ','])));
        let named = counted < cells.len() && cells[counted..].iter().all(|cell| !starts_like_a_number(cell));
        let misnamed = named && self.numeric.last() == Some(&true);
        counted >= 2 && (misnamed || (counted >= 3 && has_decimals && (named || counted == cells.len())))
    }

    /// Years or wavelengths as names: evenly rising numbers, unlike those of the next row.
    fn is_a_scale(&self, row: usize) -> bool {
        let rises_evenly = |cells: &Vec<String>| {
            let cells = cells.iter().zip(&self.numeric).filter(|(_, numeric)| **numeric);
            let values: Vec<f64> = cells.filter_map(|(cell, _)| cell.parse().ok()).collect();
            let are_years =
                values.iter().all(|value| (1900.0..2100.0).contains(value) && value.fract() == 0.0);
            let even =
                values.windows(2).all(|pair| pair[1] > pair[0] && pair[1] - pair[0] == values[1] - values[0]);
            even && values.len() >= if are_years { 2 } else { 6 } && (are_years || values[0] >= 100.0)
        };
        let is_far = |(name, cell): (&String, &String)| {
            name.parse::<f64>()
                .is_ok_and(|name| cell.parse().is_ok_and(|it: f64| (it / name - 1.0).abs() > 0.2))
        };
        let differs =
            |next: &Vec<String>| self.records[row].iter().zip(next).filter(|&pair| is_far(pair)).count() >= 2;
        rises_evenly(&self.records[row])
            && self.records[row + 1..].iter().take(3).all(|next| !rises_evenly(next) && differs(next))
    }

    /// Words alone where numbers belong, as in a row of units under the names.
    fn is_units(&self, cells: &[String]) -> bool {
        let (fits, misfits) = self.fits_and_misfits(cells);
        let ones = cells.iter().filter(|cell| *cell == "1").count();
        let unit_like =
            cells.iter().all(|cell| is_unit(cell)) && (misfits == 1 || cells.contains(&"-".to_owned()));
        // pandas puts the name of its index on a row of its own.
        let index_name = misfits == 1 && filled(cells) == 1 && cells.len() > 1 && !cells[0].is_empty();
        self.numeric.contains(&true)
            && ((fits <= ones && misfits > fits.max(1)) || (fits == 0 && (unit_like || index_name)))
    }
}

fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// Also true of a mistyped number, which must not make its row a header.
pub fn starts_like_a_number(cell: &str) -> bool {
    let start = cell.trim_start_matches(['-', '+', '.']);
    let few_letters = || start.chars().filter(|it| it.is_alphabetic()).count() < 2;
    (start.starts_with(|it: char| it.is_ascii_digit()) && few_letters() && !cell.starts_with("1/"))
        || number::is_number(cell)
        || dates::is_date(cell)
}

fn is_comment(cells: &[String]) -> bool {
    cells[0].starts_with(['#', '%'])
        && !cells[0][1..].starts_with(|it: char| it.is_ascii_digit())
        && cells[0] != "#N/A"
}

fn is_unit(cell: &str) -> bool {
    cell.is_empty()
        || cell.starts_with(['(', '['])
        || (cell.len() <= 8 && cell.contains(['°', '%', '²', '³', 'µ', '/', '$', '€']))
        || UNITS.split(' ').any(|unit| unit.eq_ignore_ascii_case(cell))
}

/// The cells without the mark that NumPy and MATLAB put before a header.
fn uncommented(cells: &[String], width: usize) -> Vec<String> {
    let mut names = cells.to_vec();
    match names[0].as_str() {
        "#" | "%" if names.len() > width => drop(names.remove(0)),
        first if first.starts_with("# ") && !first.starts_with("# of ") => names[0] = first[2..].to_owned(),
        _ => {}
    }
    names
}

/// An empty name gets its position, and a repeated one gets a number.
fn distinct(names: Vec<String>) -> Vec<String> {
    let (mut taken, mut copies): (HashSet<String>, HashMap<String, usize>) =
        (names.iter().cloned().collect(), HashMap::new());
    let unique = |(name, position): (&String, usize)| {
        let base =
            if name.is_empty() { format!("unnamed {position}") } else { name.replace(['\r', '\n'], " ") };
        let copy = copies.entry(base.clone()).or_insert(0);
        loop {
            *copy += 1;
            let new = if *copy == 1 { base.clone() } else { format!("{base}_{copy}") };
            if new == *name || taken.insert(new.clone()) {
                return new;
            }
        }
    };
    names.iter().zip(1..).map(unique).collect()
}
