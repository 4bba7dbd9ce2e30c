//! Examples together with the names and encodings of their columns.

mod arrangement;
mod batches;
mod from_table;

use std::collections::HashMap;

use anfis_core::split::Split;
use anfis_core::{AsSamples, Matrix, Result, Samples, UncheckedSamples, check, ensure, error};
use anfis_formats::labels::label;
use anfis_rules::generate::Variables;
use anfis_table::{Labels, Schema, Source, Target, find_name};
use anfis_train::Examples;

pub(crate) use self::arrangement::Arrangement;

/// Rows to fit to.
#[derive(Clone, Debug)]
pub struct Dataset<'a> {
    pub(crate) schema: Schema,
    pub(crate) examples: Examples<'a>,
    /// For data from a table, the table row of each example, and how many rows the table has.
    origin: Option<(Vec<usize>, usize)>,
    /// The file that it was read from.
    pub(crate) file: Option<String>,
    /// Each row's moment, if the rows have dates.
    pub(crate) moments: Option<Vec<f64>>,
    /// Each row's group, if rows belong together.
    pub(crate) groups: Option<Vec<usize>>,
    /// The inputs that have cells filled with their median, and for each row whether its cell is.
    filled: Vec<(usize, Vec<bool>)>,
}

impl<'a> Dataset<'a> {
    /// Numbers to predict from numbers. Columns are named `x1`, `x2`, … and `y`, or `y1`, `y2`, ….
    ///
    /// # Errors
    /// If either is not finite, they differ in length, or there are no rows.
    pub fn regression(
        inputs: &'a (impl AsSamples + ?Sized),
        targets: &'a (impl AsSamples + ?Sized),
    ) -> Result<Self> {
        Self::of_samples(inputs.as_samples()?, targets.as_samples()?)
    }

    /// The same from samples, borrowed or owned.
    ///
    /// # Errors
    /// If they differ in length, or there are no rows.
    pub fn of_samples(inputs: Samples<'a>, targets: Samples<'a>) -> Result<Self> {
        let examples = Examples::from_samples(inputs, targets)?;
        let names = match examples.targets().columns() {
            1 => vec!["y".to_owned()],
            count => (1..=count).map(|number| format!("y{number}")).collect(),
        };
        Self::of_numbers(examples, Target::Numbers(names))
    }

    /// Classes to predict from numbers. Labels are kept as they print.
    ///
    /// # Errors
    /// As [`regression`](Self::regression), and if there are more than 1,000 classes.
    pub fn classification(inputs: &'a (impl AsSamples + ?Sized), labels: &[impl ToString]) -> Result<Self> {
        let cells: Labels = labels.iter().map(|label| Some(label.to_string())).collect();
        let labels = cells.sorted_levels();
        let classes: Vec<usize> = cells.places_in(&labels).into_iter().flatten().collect();
        Self::of_classes(inputs.as_samples()?, &classes, labels)
    }

    /// Classes given as places among `labels`.
    ///
    /// # Errors
    /// As [`classification`](Self::classification).
    pub fn of_classes(inputs: Samples<'a>, classes: &[usize], labels: Vec<String>) -> Result<Self> {
        let count = labels.len();
        let target = Target::Classes { column: "class".to_owned(), labels };
        inputs.require_rows()?;
        // This refuses too many classes before their indicators are made.
        Schema::of_numbers(["x".to_owned()], target.clone())?;
        Self::of_numbers(Examples::of_classes(inputs, classes, count)?, target)
    }

    fn of_numbers(examples: Examples<'a>, target: Target) -> Result<Self> {
        let schema = Schema::of_numbers(unnamed_inputs(examples.inputs().columns()), target)?;
        Ok(Self {
            schema,
            examples,
            origin: None,
            file: None,
            moments: None,
            groups: None,
            filled: Vec::new(),
        })
    }

    /// Renames the input columns, and then the targets.
    ///
    /// # Errors
    /// If either list has the wrong length.
    pub fn named(self, inputs: &[impl AsRef<str>], targets: &[impl AsRef<str>]) -> Result<Self> {
        let old = &self.schema;
        check::count("input names", old.sources().len(), inputs.len())?;
        check::count("target names", old.target().columns().len(), targets.len())?;
        let rename = |(source, name): (&Source, &_)| Source {
            name: AsRef::<str>::as_ref(name).to_owned(),
            ..source.clone()
        };
        let mut targets: Vec<String> = targets.iter().map(|name| name.as_ref().to_owned()).collect();
        let target = match old.target().classes() {
            Some(labels) => Target::Classes { column: targets.remove(0), labels: labels.to_vec() },
            None => Target::Numbers(targets),
        };
        let schema =
            Schema::new(old.sources().iter().zip(inputs).map(rename).collect(), target, old.horizon())?;
        Ok(Self { schema: schema.with_file_columns(old.file_columns().to_vec()), ..self })
    }

    /// Weighs the rows. For a table, give one weight for each of its rows. Only the ratios matter.
    ///
    /// # Errors
    /// Unless there is one finite, non-negative weight per row, and one is above zero.
    pub fn weighted(self, weights: &[f64]) -> Result<Self> {
        let weights = match &self.origin {
            Some((rows, all)) => {
                check::row_weights(Some(weights), *all)?;
                rows.iter().map(|&row| weights[row]).collect()
            }
            None => weights.to_vec(),
        };
        Ok(Self { examples: self.examples.weighted(weights)?, ..self })
    }

    /// Gives each row its moment, as a number that grows with time. A fit is then scored on later rows
    /// than it has learned from. For a table, give one for each of its rows. NaN is the moment before it.
    ///
    /// # Errors
    /// Unless there is one per row.
    pub fn dated(self, moments: &[f64]) -> Result<Self> {
        check::count(
            "moments (one per row)",
            self.origin.as_ref().map_or(self.rows(), |origin| origin.1),
            moments.len(),
        )?;
        let mut last = f64::MIN;
        let carried = |&moment: &f64| {
            last = if moment.is_nan() { last } else { moment };
            last
        };
        let moments: Vec<f64> = moments.iter().map(carried).collect();
        let moments = match &self.origin {
            Some((rows, _)) => picked(&moments, rows),
            None => moments,
        };
        Ok(Self { moments: Some(moments), ..self })
    }

    /// Says which rows belong together, such as the visits of one patient. A fit is then scored on other
    /// groups than it has learned from, whatever the dates. For a table, give one for each of its rows.
    ///
    /// # Errors
    /// Unless there is one per row, and for a series.
    pub fn grouped(self, groups: &[usize]) -> Result<Self> {
        let rows = self.origin.as_ref().map_or(self.rows(), |origin| origin.1);
        check::count("groups (one per row)", rows, groups.len())?;
        ensure!(
            self.schema.horizon() == 0,
            Incompatible,
            "a series is scored on later rows, and has no groups"
        );
        let groups = self.origin.as_ref().map_or_else(|| groups.to_vec(), |(rows, _)| picked(groups, rows));
        Ok(Self { groups: Some(groups), ..self })
    }

    /// Both sides of a split, with missing numbers filled from its training rows alone.
    pub(crate) fn split(&self, split: &Split) -> Result<[Dataset<'static>; 2]> {
        let mut sides = [self.select(&split.train)?, self.select(&split.test)?];
        if self.filled.is_empty() {
            return Ok(sides);
        }
        let median = |(input, is_filled): &(usize, Vec<bool>)| {
            let cells = sides[0].examples.inputs().column(*input).zip(is_filled);
            let mut present: Vec<f64> =
                cells.filter(|(_, is_filled)| !**is_filled).map(|(value, _)| value).collect();
            let middle = present.len() / 2;
            (!present.is_empty()).then(|| *present.select_nth_unstable_by(middle, f64::total_cmp).1)
        };
        let medians: Vec<Option<f64>> = sides[0].filled.iter().map(median).collect();
        for side in &mut sides {
            let width = self.schema.width();
            let mut values = side.examples.inputs().values().to_vec();
            for ((input, is_filled), median) in side.filled.iter().zip(&medians) {
                for (row, _) in
                    values.chunks_exact_mut(width).zip(is_filled).filter(|(_, is_filled)| **is_filled)
                {
                    row[*input] = median.unwrap_or(row[*input]);
                }
            }
            side.examples = side.examples.with_inputs(Matrix::computed(values, width))?.into_owned();
        }
        Ok(sides)
    }

    /// The same rows with other values or weights.
    pub(crate) fn with_examples<'b>(&self, examples: Examples<'b>) -> Dataset<'b> {
        Dataset {
            schema: self.schema.clone(),
            examples,
            origin: None,
            file: self.file.clone(),
            moments: self.moments.clone(),
            groups: self.groups.clone(),
            filled: self.filled.clone(),
        }
    }

    /// A number that these rows have in any order, and other rows hardly ever.
    pub(crate) fn checksum(&self) -> u32 {
        ((0..self.rows()).map(|row| self.row_hash(row)).fold(0, u64::wrapping_add) >> 32) as u32
    }

    fn row_hash(&self, row: usize) -> u64 {
        hash(self.examples.inputs()[row].iter().chain(&self.examples.targets()[row]))
    }

    /// A copy of the given rows.
    ///
    /// # Errors
    /// If there are none, one is out of range, or all weigh zero.
    pub fn select(&self, rows: &[usize]) -> Result<Dataset<'static>> {
        let examples = self.examples.select(rows)?;
        Ok(Dataset {
            schema: self.schema.clone(),
            examples,
            origin: None,
            file: self.file.clone(),
            moments: self.moments.as_ref().map(|moments| picked(moments, rows)),
            groups: self.groups.as_ref().map(|groups| picked(groups, rows)),
            filled: self.filled.iter().map(|(input, is_filled)| (*input, picked(is_filled, rows))).collect(),
        })
    }

    /// The same rows with only the source columns at these places, which must rise.
    pub(crate) fn with_sources(&self, places: &[usize]) -> Result<Dataset<'static>> {
        let inputs = self.inputs_of(places);
        let examples = self.examples.with_only_inputs(&inputs)?;
        let moved = |(input, is_filled): &(usize, Vec<bool>)| {
            Some((inputs.binary_search(input).ok()?, is_filled.clone()))
        };
        let filled = self.filled.iter().filter_map(moved).collect();
        Ok(Dataset { schema: self.schema.with_sources(places)?, filled, ..self.with_examples(examples) })
    }

    /// The inputs that those columns become.
    pub(crate) fn inputs_of(&self, places: &[usize]) -> Vec<usize> {
        let spans = self.schema.spans().enumerate().filter(|(place, _)| places.contains(place));
        spans.flat_map(|(_, (_, span))| span).collect()
    }

    /// A borrowed view of the same rows.
    pub fn view(&self) -> Dataset<'_> {
        Dataset { origin: self.origin.clone(), ..self.with_examples(self.examples.view()) }
    }

    /// The columns and their encodings.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The encoded rows. Classes are one column each, holding 1 or 0.
    pub fn examples(&self) -> &Examples<'a> {
        &self.examples
    }

    /// The number of usable rows.
    pub fn rows(&self) -> usize {
        self.examples.rows()
    }

    /// How many rows of the table that it came from were left out for having no target.
    pub fn rows_without_target(&self) -> usize {
        self.origin.as_ref().map_or(0, |(kept, all)| all - self.schema.lead() - kept.len())
    }

    /// Each row's class, if the targets are classes.
    pub fn classes(&self) -> Option<Vec<usize>> {
        self.examples.has_classes().then(|| self.examples.targets().largest_per_row())
    }

    /// Refuses data whose inputs are not those that `expected` encodes, or whose outputs do not begin
    /// with its outputs. Where either side has no names, the inputs go by position.
    pub(crate) fn require_columns_of(&self, expected: &Schema) -> Result<()> {
        check::count("input columns", expected.width(), self.schema.width())?;
        let (own, wanted) = (self.schema.input_names(), expected.input_names());
        let unnamed = unnamed_inputs(own.len());
        if own != unnamed && wanted != unnamed {
            for (place, name) in wanted.iter().enumerate() {
                let same = own[place] == *name || find_name(&own[place..=place], name).is_ok();
                ensure!(
                    same,
                    Incompatible,
                    "input {} is {:?} in this data, and must be {name:?}; encode it with the model's schema",
                    place + 1,
                    own[place]
                );
            }
        }
        let (own, wanted) = (self.schema.target(), expected.target());
        match (own.classes(), wanted.classes()) {
            (None, None) => check::count("target columns", wanted.columns().len(), own.columns().len()),
            (Some(own), Some(wanted)) if own.starts_with(wanted) => Ok(()),
            (_, Some(wanted)) => Err(error!(Incompatible, "this data must have the classes {wanted:?}")),
            (Some(_), None) => {
                Err(error!(Incompatible, "this data has classes, and must have numeric targets"))
            }
        }
    }

    /// The variables of a rule base for this data.
    pub(crate) fn variables(&self) -> Variables {
        let mut variables = Variables::of(self.examples.inputs(), self.examples.targets());
        label(&self.schema, &mut variables.inputs, &mut variables.outputs);
        variables
    }
}

pub(crate) fn picked<T: Clone>(values: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter().map(|&row| values[row].clone()).collect()
}

fn unnamed_inputs(count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("x{number}")).collect()
}

/// It is saved in the checksum, so it must not change as the standard library's hash may.
fn hash<'a>(values: impl IntoIterator<Item = &'a f64>) -> u64 {
    values.into_iter().fold(1, |hash: u64, value| {
        let mixed = (hash ^ (value + 0.0).to_bits().rotate_left(32)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed ^ (mixed >> 29)).wrapping_mul(0xBF58_476D_1CE4_E5B9)
    })
}

/// Each hash's number among the different ones, and how often each number occurs.
fn numbered(hashes: impl Iterator<Item = u64>) -> (Vec<usize>, Vec<f64>) {
    let mut known = HashMap::with_capacity(hashes.size_hint().0);
    let mut sizes = Vec::new();
    let number = |hash: u64| {
        let number = *known.entry(hash).or_insert(sizes.len());
        sizes.resize(known.len(), 0.0);
        sizes[number] += 1.0;
        number
    };
    (hashes.map(number).collect(), sizes)
}
