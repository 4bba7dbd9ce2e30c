//! Reading what the inputs are, and what their words mean.

use std::collections::HashSet;
use std::ops::Range;

use anfis_core::{MAX_MAGNITUDE, Result};
use anfis_rules::{FuzzySet, Input, Lower, Shape, ShapeKind, Warp, Words};
use anfis_table::{Encoding, MAX_CATEGORIES, MAX_INPUTS, MISSING, Source};

use super::phrases::{ANYTHING_ELSE, BLANK, MAY_BE_MISSING, NUMBER, ONE_OF, READ_AS, UNUSED, other_level};
use super::tokens::Cursor;

const MOST_WORDS: usize = 100;

/// The inputs, and the columns that they come from.
#[derive(Default)]
pub struct Declared {
    /// One for each column, as rules call it.
    pub labels: Vec<String>,
    pub columns: Vec<Column>,
    pub inputs: Vec<Input>,
}

#[derive(Clone)]
pub struct Column {
    pub source: Source,
    pub span: Range<usize>,
    pub words: Option<Words>,
    pub set_names: Vec<String>,
    pub range: Option<(f64, f64)>,
    pub warp: Option<Warp>,
}

impl Declared {
    /// Reads `NAME, …: WHAT; CLAUSE; …`.
    pub fn read(&mut self, cursor: &mut Cursor) -> Result<()> {
        let labels = cursor.list(Cursor::name)?;
        cursor.expect(":")?;
        let source = Source {
            name: String::new(),
            lag: None,
            encoding: Encoding::Number { fill: None },
            marks_missing: false,
        };
        let mut column =
            Column { source, span: 0..0, words: None, set_names: Vec::new(), range: None, warp: None };
        let mut sets = Vec::new();
        if cursor.take(ONE_OF) {
            categories(cursor, &mut column.source)?;
        } else {
            sets = number(cursor, &mut column)?;
        }
        cursor.finish()?;
        for label in labels {
            if self.labels.contains(&label) {
                return Err(cursor.invalid(format!("{label:?} is declared twice")));
            }
            let span = self.inputs.len()..self.inputs.len() + column.source.width();
            if span.end > MAX_INPUTS {
                return Err(cursor
                    .invalid(format!("there are more than {MAX_INPUTS} inputs, counting each category")));
            }
            self.inputs.resize(span.end, Input::new(&label, (0.0, 1.0)));
            self.inputs[span.start].sets.clone_from(&sets);
            self.inputs[span.start].warp = column.warp;
            self.columns.push(Column { span, ..column.clone() });
            self.labels.push(label);
        }
        Ok(())
    }

    /// Takes the name of a declared column. Where its value is meant, a warped one has a prime.
    pub fn column(&self, cursor: &mut Cursor) -> Result<usize> {
        let name = cursor.name()?;
        let is_warped = |place: &usize| self.columns[*place].warp.is_some();
        let found = cursor.find("input", &name, &self.labels);
        let is_on_missing =
            ["is missing", "is present", "is not missing"].iter().any(|it| { *cursor }.take(it));
        if found.as_ref().is_ok_and(is_warped) && !is_on_missing {
            return Err(
                cursor.invalid(format!("{name:?} is read through asinh, so rules call it \"{name}'\""))
            );
        }
        let unprimed = || cursor.find("input", name.strip_suffix('\'')?, &self.labels).ok().filter(is_warped);
        found.or_else(|cause| unprimed().ok_or(cause))
    }
}

impl Column {
    /// The levels that a condition can name, and their indicators. A number has them if it may be missing.
    pub fn levels(&self) -> (Vec<String>, Range<usize>) {
        match &self.source.encoding {
            Encoding::Categories { levels, .. } => (levels.clone(), self.span.clone()),
            Encoding::Number { .. } => {
                (vec!["present".to_owned(), MISSING[0].to_owned()], self.span.start + 1..self.span.end)
            }
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self.source.encoding, Encoding::Number { .. })
    }
}

fn categories(cursor: &mut Cursor, source: &mut Source) -> Result<()> {
    let mut levels = cursor.list(Cursor::label)?;
    require_distinct(cursor, &levels)?;
    let mut fallback = None;
    while cursor.take(";") {
        if cursor.take(ANYTHING_ELSE) {
            fallback = Some(cursor.label()?);
        } else if cursor.take(MAY_BE_MISSING) {
            source.marks_missing = true;
        } else {
            return Err(cursor.expected(format!("{ANYTHING_ELSE:?} or {MAY_BE_MISSING:?}")));
        }
    }
    if source.marks_missing {
        let is_taken = levels.iter().any(|level| level.eq_ignore_ascii_case(MISSING[0]));
        levels.insert(0, MISSING[usize::from(is_taken)].to_owned());
    }
    let fallback = match fallback {
        Some(level) => cursor.find("category here", &level, &levels)?,
        None => {
            levels.push(other_level(&levels));
            levels.len() - 1
        }
    };
    if levels.len() > MAX_CATEGORIES + 2 {
        return Err(cursor.invalid(format!("there are more than {MAX_CATEGORIES} categories")));
    }
    let shares = (0..levels.len()).map(|level| f64::from(level == fallback)).collect();
    source.encoding = Encoding::Categories { levels, shares };
    Ok(())
}

fn number(cursor: &mut Cursor, column: &mut Column) -> Result<Vec<FuzzySet>> {
    let is_only = |cursor: &mut Cursor, word: &str| {
        let mut ahead = *cursor;
        ahead.take(word) && (ahead.is_done() || ahead.take(";")) && cursor.take(word)
    };
    let mut fill = None;
    let mut sets = Vec::new();
    if is_only(cursor, UNUSED) {
        fill = Some(0.0);
    } else if cursor.has("=") {
        sets = cursor.list(named_set)?;
    } else if !is_only(cursor, NUMBER) {
        let words = words(cursor)?;
        sets = words.sets();
        column.words = Some(words);
    }
    column.set_names = sets.iter().map(|set| set.name.clone()).collect();
    require_distinct(cursor, &column.set_names)?;
    while cursor.take(";") {
        if cursor.take(BLANK) {
            fill = Some(bounded(cursor)?);
        } else if cursor.take(MAY_BE_MISSING) {
            column.source.marks_missing = true;
        } else if cursor.take(READ_AS) {
            column.warp = Some(warp(cursor)?);
        } else if cursor.take("from") {
            column.range = Some(range(cursor)?);
        } else {
            return Err(cursor.expected(format!("{BLANK:?}, {MAY_BE_MISSING:?}, {READ_AS:?} or \"from\"")));
        }
    }
    if column.source.marks_missing && fill.is_none() {
        return Err(cursor.invalid(format!("an input that may be missing needs \"; {BLANK} NUMBER\"")));
    }
    column.source.encoding = Encoding::Number { fill };
    Ok(sets)
}

/// Takes `asinh(x / WIDTH)` or `asinh((x - CENTER) / WIDTH)`.
fn warp(cursor: &mut Cursor) -> Result<Warp> {
    let mut center = 0.0;
    if cursor.take("asinh ( ( x") {
        center = -cursor.number()?;
        cursor.expect(") /")?;
    } else if !cursor.take("asinh ( x /") {
        return Err(cursor.expected("a formula such as asinh(x / 2) or asinh((x - 3) / 2)"));
    }
    let warp = Warp { center, width: cursor.number()? };
    cursor.expect(")")?;
    if warp.is_sound() {
        Ok(warp)
    } else {
        Err(cursor.invalid("the divisor must be above 0, and both numbers within 1e100"))
    }
}

fn words(cursor: &mut Cursor) -> Result<Words> {
    let word = |cursor: &mut Cursor| {
        let name = cursor.name()?;
        if !cursor.is_at_number() {
            return Err(
                cursor.expected(format!("the peak of {name:?}, or {ONE_OF:?} before a list of categories"))
            );
        }
        Ok((name, bounded(cursor)?))
    };
    let (names, peaks): (Vec<String>, Vec<f64>) = cursor.list(word)?.into_iter().unzip();
    if !(2..=MOST_WORDS).contains(&names.len()) || !peaks.is_sorted_by(|a, b| a < b) {
        return Err(cursor.invalid(format!("an input needs 2 to {MOST_WORDS} words, with rising peaks")));
    }
    Ok(Words { names, peaks })
}

pub fn named_set(cursor: &mut Cursor) -> Result<FuzzySet> {
    let name = cursor.name()?;
    cursor.expect("=")?;
    Ok(FuzzySet {
        name,
        shape: shape(cursor)?.ok_or_else(|| cursor.expected("a shape, such as triangle(0, 5, 10)"))?,
    })
}

/// Takes `about CENTER ± WIDTH` or `KIND(PARAMETERS)`, if either comes next, and any lower function after it.
pub fn shape(cursor: &mut Cursor) -> Result<Option<Shape>> {
    let mut ahead = *cursor;
    let (kind, parameters) = if ahead.take("about") && ahead.is_at_number() {
        let center = ahead.number()?;
        if !["±", "+ -", "+ / -"].iter().any(|mark| ahead.take(mark)) {
            return Err(ahead.expected("\"±\" or \"+-\" and a width"));
        }
        (ShapeKind::Gaussian, vec![ahead.number()?, center])
    } else {
        ahead = *cursor;
        let Some(name) = ahead.name().ok().filter(|_| ahead.take("(")) else { return Ok(None) };
        let names: Vec<String> = ShapeKind::all().map(|kind| kind.name().to_owned()).collect();
        let kind = ShapeKind::from_name(&name)
            .or_else(|cause| ahead.find("shape", &name, &names).and(Err(cause)))?;
        let parameters = ahead.list(Cursor::number)?;
        ahead.expect(")")?;
        (kind, parameters)
    };
    *cursor = ahead;
    let shape =
        Shape::new(kind, &parameters).map_err(|cause| cursor.invalid(cause))?.with_lower(lower(cursor)?);
    shape.check().map(|()| Some(shape)).map_err(|cause| cursor.invalid(cause))
}

/// Takes `lower(SCALE, LAG)` or `lower(SCALE, LEFT LAG, RIGHT LAG)`, if either comes next.
fn lower(cursor: &mut Cursor) -> Result<Option<Lower>> {
    if !cursor.take("lower (") {
        return Ok(None);
    }
    let lower = match cursor.list(Cursor::number)?[..] {
        [scale, lag] => Lower::new(scale, [lag; 2]),
        [scale, left, right] => Lower::new(scale, [left, right]),
        _ => {
            return Err(
                cursor.invalid("a lower function is a scale and one or two lags, such as lower(1, 0.2)")
            );
        }
    };
    cursor.expect(")").map(|()| Some(lower))
}

/// Takes `LOW to HIGH`.
pub fn range(cursor: &mut Cursor) -> Result<(f64, f64)> {
    let low = cursor.number()?;
    cursor.expect("to")?;
    let high = cursor.number()?;
    if -1e150 <= low && low <= high && high <= 1e150 {
        Ok((low, high))
    } else {
        Err(cursor.invalid("a range must rise, within ±1e150"))
    }
}

pub fn bounded(cursor: &mut Cursor) -> Result<f64> {
    let value = cursor.number()?;
    if value.abs() <= MAX_MAGNITUDE {
        Ok(value)
    } else {
        Err(cursor.invalid("a number is past the limit of ±1e100"))
    }
}

pub fn require_distinct(cursor: &Cursor, names: &[String]) -> Result<()> {
    let mut seen = HashSet::new();
    names
        .iter()
        .find(|name| !seen.insert(*name))
        .map_or(Ok(()), |name| Err(cursor.invalid(format!("{name:?} is listed twice"))))
}
