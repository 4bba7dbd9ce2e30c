//! Which columns a model reads and predicts.

use std::collections::HashSet;
use std::ops::Range;

use anfis_core::{Error, MAX_MAGNITUDE, Matrix, Result, UncheckedSamples, check, ensure, error};

use crate::{Bounds, Encoding, MISSING, Source, Table, find_name};

/// The most inputs, counting each indicator.
pub const MAX_INPUTS: usize = 5000;
/// The most classes, or numeric targets.
pub const MAX_CLASSES: usize = 1000;
/// The most numbers in an encoded table: 8 GB.
const MAX_ENCODED: usize = 1_000_000_000;
const MAX_LAG: usize = 1_000_000;

/// What a model predicts.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// One number for each of these columns.
    Numbers(Vec<String>),
    /// A class.
    Classes {
        /// The column that holds it.
        column: String,
        /// The classes, in the order of the model's outputs.
        labels: Vec<String>,
    },
}

impl Target {
    /// The columns that are predicted.
    pub fn columns(&self) -> &[String] {
        match self {
            Self::Numbers(columns) => columns,
            Self::Classes { column, .. } => std::slice::from_ref(column),
        }
    }

    /// The classes, if any.
    pub fn classes(&self) -> Option<&[String]> {
        match self {
            Self::Numbers(_) => None,
            Self::Classes { labels, .. } => Some(labels),
        }
    }

    /// The name of each output of a model: the columns, or the classes.
    pub fn outputs(&self) -> &[String] {
        self.classes().unwrap_or(self.columns())
    }
}

/// How a series is turned into rows: `y(t − lag)` for each lag gives `y(t + horizon)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Lags {
    /// Rows back from the present; 0 is the present row.
    pub lags: Vec<usize>,
    /// Rows ahead, at least 1.
    pub horizon: usize,
}

/// A choice of columns to learn from.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The columns to predict.
    pub targets: Vec<String>,
    /// The columns to predict from. In a series they join the lagged targets, at the present row.
    pub inputs: Vec<String>,
    /// Whether the one target holds classes.
    pub classes: bool,
    /// Set if the rows are a series, oldest first.
    pub series: Option<Lags>,
}

/// A model's columns, and how they are encoded. Its parts always agree.
#[derive(Clone, Debug)]
pub struct Schema {
    sources: Vec<Source>,
    target: Target,
    horizon: usize,
    file_columns: Vec<String>,
    missing_marks: Vec<String>,
    bounds: Bounds,
    threshold: Option<f64>,
    /// For each input of a fitted model, the lowest and highest value that it has learned from.
    ranges: Vec<(f64, f64)>,
}

/// Schemas are equal if they encode alike, whatever their ranges.
impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        (&self.sources, &self.target, self.horizon, &self.file_columns)
            == (&other.sources, &other.target, other.horizon, &other.file_columns)
    }
}

impl Schema {
    /// Checks the parts against each other and the limits. `horizon` is 0 unless the sources have lags.
    ///
    /// # Errors
    /// If they disagree or pass a limit.
    pub fn new(sources: Vec<Source>, target: Target, horizon: usize) -> Result<Self> {
        let schema = Self {
            sources,
            target,
            horizon,
            file_columns: Vec::new(),
            missing_marks: Vec::new(),
            bounds: Bounds::default(),
            threshold: None,
            ranges: Vec::new(),
        };
        schema.check()?;
        Ok(schema)
    }

    /// Learns the encodings and classes from a table.
    ///
    /// # Errors
    /// If a column is missing, empty or chosen twice, or a limit is passed.
    pub fn learn(table: &Table, selection: &Selection) -> Result<Self> {
        let Selection { targets, inputs, classes, series } = selection;
        if table.rows() == 0 {
            return Err(Error::NoRows);
        }
        let mut seen = HashSet::new();
        for name in targets.iter().chain(inputs) {
            ensure!(seen.insert(name), Column, "column {name:?} is chosen twice, as a target or an input");
        }
        let target = match &targets[..] {
            [column] if *classes => Target::Classes {
                column: column.clone(),
                labels: table.column(column)?.labels().sorted_levels(),
            },
            _ => {
                ensure!(!classes, Incompatible, "classification takes one target, not {}", targets.len());
                Target::Numbers(targets.clone())
            }
        };
        let mut sources = Vec::new();
        if let Some(Lags { lags, horizon }) = series {
            check::at_least("horizon", *horizon, 1)?;
            check::setting("lags", lags.len(), (1..=MAX_INPUTS).contains(&lags.len()), "1 to 5000 numbers")?;
            ensure!(!classes, Incompatible, "lags need a numeric target");
            let oldest_first: std::collections::BTreeSet<_> =
                lags.iter().map(|&lag| std::cmp::Reverse(lag)).collect();
            for name in targets {
                let source = Source::learn(table, name, None)?;
                sources.extend(oldest_first.iter().map(|lag| Source { lag: Some(lag.0), ..source.clone() }));
            }
        }
        for name in inputs {
            sources.push(Source::learn(table, name, series.as_ref().map(|_| 0))?);
        }
        let horizon = series.as_ref().map_or(0, |series| series.horizon);
        Ok(Self::new(sources, target, horizon)?.with_file_columns(table.names().to_vec()))
    }

    /// The same from the rows that weigh anything.
    ///
    /// # Errors
    /// Also unless there is one weight per row.
    pub fn learn_weighted(table: &Table, selection: &Selection, weights: Option<&[f64]>) -> Result<Self> {
        check::row_weights(weights, table.rows())?;
        match weights.filter(|weights| weights.contains(&0.0)) {
            Some(weights) => Self::learn(
                &table.select(&(0..weights.len()).filter(|&row| weights[row] > 0.0).collect::<Vec<_>>()),
                selection,
            ),
            None => Self::learn(table, selection),
        }
    }

    /// Numeric columns with these names, of which no cell may be missing.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn of_numbers(names: impl IntoIterator<Item = String>, target: Target) -> Result<Self> {
        let source = |name| Source {
            name,
            lag: None,
            encoding: Encoding::Number { fill: None },
            marks_missing: false,
        };
        Self::new(names.into_iter().map(source).collect(), target, 0)
    }

    /// Numeric columns to cluster by. The target is the cluster, under a name that none of them has.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn of_points(names: Vec<String>) -> Result<Self> {
        let mut target = "cluster".to_owned();
        while names.contains(&target) {
            target.push('_');
        }
        Self::of_numbers(names, Target::Numbers(vec![target]))
    }

    /// The same, from a training file with these columns.
    pub fn with_file_columns(self, file_columns: Vec<String>) -> Self {
        Self { file_columns, ..self }
    }

    /// The same, from a file in which the user named these marks of missing cells.
    pub fn with_missing_marks(self, missing_marks: Vec<String>) -> Self {
        Self { missing_marks, ..self }
    }

    /// Those marks, which hold for later rows too.
    pub fn missing_marks(&self) -> &[String] {
        &self.missing_marks
    }

    /// The same for a model whose predictions stay within bounds.
    ///
    /// # Errors
    /// If it predicts classes.
    pub fn with_bounds(self, bounds: Bounds) -> Result<Self> {
        ensure!(
            bounds.is_open() || self.target.classes().is_none(),
            Incompatible,
            "bounds limit numbers, and this model predicts a class"
        );
        Ok(Self { bounds, ..self })
    }

    /// What predictions stay within.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The same for a model that names the second of two classes from this probability on.
    ///
    /// # Errors
    /// Unless there are two classes, and it lies between 0 and 1.
    pub fn with_threshold(self, threshold: Option<f64>) -> Result<Self> {
        if let Some(threshold) = threshold {
            check::setting(
                "threshold",
                threshold,
                threshold > 0.0 && threshold < 1.0,
                "above 0 and below 1",
            )?;
            let found = self.target.classes().map_or("numbers".to_owned(), |labels| labels.len().to_string());
            ensure!(
                found == "2",
                Incompatible,
                "a threshold decides between two classes, and the target has {found}"
            );
        }
        Ok(Self { threshold, ..self })
    }

    /// That probability. Without one, the likeliest class is named.
    pub fn threshold(&self) -> Option<f64> {
        self.threshold
    }

    /// The same with only the sources at these places.
    ///
    /// # Errors
    /// If there are none, or one is out of range.
    pub fn with_sources(&self, places: &[usize]) -> Result<Self> {
        check::indices("source", places, self.sources.len())?;
        let sources = places.iter().map(|&place| self.sources[place].clone()).collect();
        let schema = Self { sources, ranges: Vec::new(), ..self.clone() };
        schema.check()?;
        Ok(schema)
    }

    /// The same with a blank or new category taken as one of the levels, and not as a mix of all. `pick` gets
    /// a column's inputs and the levels' shares.
    ///
    /// # Errors
    /// If `pick` fails.
    pub fn with_stand_ins(mut self, pick: impl Fn(Range<usize>, &[f64]) -> Result<usize>) -> Result<Self> {
        let spans: Vec<Range<usize>> = self.spans().map(|(_, span)| span).collect();
        for (source, span) in self.sources.iter_mut().zip(spans).filter(|it| !it.0.is_lone_indicator()) {
            let Encoding::Categories { shares, .. } = &mut source.encoding else { continue };
            let picked = pick(span, shares)?;
            *shares = (0..shares.len()).map(|level| f64::from(level == picked)).collect();
        }
        Ok(self)
    }

    /// The same inputs for another target.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_target(self, target: Target) -> Result<Self> {
        let schema = Self { target, ..self };
        schema.check()?;
        Ok(schema)
    }

    /// The same for a model that has learned from inputs in these ranges.
    pub fn with_ranges(self, ranges: Vec<(f64, f64)>) -> Self {
        Self { ranges, ..self }
    }

    /// Each input's range in training. They are known only in a model's schema.
    pub fn ranges(&self) -> &[(f64, f64)] {
        &self.ranges
    }

    /// The training range of a column of numbers, if it is known.
    pub fn range_of(&self, column: &str) -> Option<(f64, f64)> {
        let (_, span) = self.spans().find(|(source, _)| source.name == column)?;
        self.ranges.get(span.start).copied()
    }

    /// Whether rows under another schema have the same inputs, whatever those are called.
    pub fn encodes_like(&self, other: &Self) -> bool {
        let encodings = |schema: &Self| {
            schema
                .sources
                .iter()
                .map(|it| (it.lag, it.encoding.clone(), it.marks_missing))
                .collect::<Vec<_>>()
        };
        self.horizon == other.horizon && encodings(self) == encodings(other)
    }

    /// Whether a row can be encoded whatever cells it lacks.
    pub fn fills_every_gap(&self) -> bool {
        self.sources.iter().all(|source| source.encoding != Encoding::Number { fill: None })
    }

    /// A `.fis` file knows only indicators, named like `sex=F`. This reads each from its text column,
    /// where `columns` has that and not the indicator. `age=missing:31` also says what fills a gap in `age`.
    pub fn with_indicators_from(mut self, columns: &[String]) -> Self {
        let mut fills = Vec::new();
        for source in self.sources.iter_mut().filter(|it| it.encoding == Encoding::Number { fill: None }) {
            let name = source.name.clone();
            let mut splits = name.match_indices('=').map(|(at, _)| (&name[..at], &name[at + 1..]));
            let split = splits.find(|(column, _)| find_name(columns, column).is_ok());
            let Some((column, mut level)) = split.filter(|_| find_name(columns, &name).is_err()) else {
                continue;
            };
            if let Some(fill) = level.strip_prefix("missing:").and_then(|fill| fill.parse::<f64>().ok()) {
                fills.push((column.to_owned(), fill));
                level = MISSING[0];
            }
            source.encoding = Encoding::Categories { levels: vec![level.to_owned()], shares: vec![0.0] };
            source.marks_missing = MISSING.contains(&level);
            source.name = column.to_owned();
        }
        for (column, fill) in fills.into_iter().filter(|(_, fill)| fill.abs() <= MAX_MAGNITUDE) {
            if let Some(source) = self.sources.iter_mut().find(|source| source.name == column) {
                source.encoding = Encoding::Number { fill: Some(fill) };
            }
        }
        self
    }

    /// The columns read, in the order of the inputs.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// What is predicted.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// For a series, how many rows ahead. Otherwise 0.
    pub fn horizon(&self) -> usize {
        self.horizon
    }

    /// Every column of the training file, used or not, so that one without a header can be matched.
    pub fn file_columns(&self) -> &[String] {
        &self.file_columns
    }

    /// The labels that the model knows in a column, be it an input or the target.
    pub fn labels_of(&self, column: &str) -> Vec<String> {
        let levels = self.sources.iter().filter(|source| source.name == column).flat_map(|source| {
            match &source.encoding {
                Encoding::Categories { levels, .. } => &levels[..],
                Encoding::Number { .. } => &[],
            }
        });
        let classes = self.target.classes().filter(|_| self.target.columns() == [column]);
        levels.chain(classes.into_iter().flatten()).cloned().collect()
    }

    /// How a column that the model reads is encoded.
    pub fn encoding_of(&self, column: &str) -> Option<&Encoding> {
        self.sources.iter().find(|source| source.name == column).map(|source| &source.encoding)
    }

    fn check(&self) -> Result<()> {
        ensure!(!self.sources.is_empty(), Column, "there are no input columns");
        ensure!(!self.target.outputs().is_empty(), Column, "there is no target to predict");
        self.sources.iter().try_for_each(Source::check)?;
        let lags_fit =
            |source: &Source| source.lag.map_or(self.horizon == 0, |lag| self.horizon > 0 && lag <= MAX_LAG);
        ensure!(
            self.horizon <= MAX_LAG && self.sources.iter().all(lags_fit),
            Inconsistent,
            "lags and the horizon go together, and each is at most {MAX_LAG}"
        );
        ensure!(
            self.horizon == 0 || self.target.classes().is_none(),
            Incompatible,
            "lags need a numeric target"
        );
        let outputs = if self.target.classes().is_some() { "classes" } else { "targets" };
        for (count, what, limit) in [
            (self.width(), "inputs, counting each category", MAX_INPUTS),
            (self.target.outputs().len(), outputs, MAX_CLASSES),
        ] {
            if count > limit {
                return Err(error!(TooLarge, "there are {count} {what}, and the limit is {limit}"));
            }
        }
        Ok(())
    }

    /// The number of inputs.
    pub fn width(&self) -> usize {
        self.sources.iter().map(Source::width).sum()
    }

    /// Each source, with the inputs that it becomes.
    pub fn spans(&self) -> impl Iterator<Item = (&Source, Range<usize>)> {
        self.sources.iter().scan(0, |next, source| {
            *next += source.width();
            Some((source, *next - source.width()..*next))
        })
    }

    /// The name of each input, with an indicator as `column=level`.
    pub fn input_names(&self) -> Vec<String> {
        let names = self.sources.iter().flat_map(|source| match source.indicated_levels() {
            [] if source.marks_missing => vec![source.label(), format!("{}={}", source.label(), MISSING[0])],
            [] => vec![source.label()],
            levels => levels.iter().map(|level| format!("{}={level}", source.label())).collect(),
        });
        names.collect()
    }

    /// The columns read, each once.
    pub fn columns(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        self.sources.iter().map(|source| source.name.as_str()).filter(|name| seen.insert(*name)).collect()
    }

    /// How many rows at the start of a series have too little past to be predicted.
    pub fn lead(&self) -> usize {
        self.horizon + self.sources.iter().filter_map(|source| source.lag).max().unwrap_or(0)
    }

    /// The inputs for every row after the [`lead`](Self::lead).
    ///
    /// # Errors
    /// If a column is absent or holds text in place of numbers, or a missing cell cannot be filled.
    pub fn encode(&self, table: &Table) -> Result<Matrix> {
        self.encode_rows(table, self.lead()..table.rows())
    }

    /// The inputs that predict these rows, which must lie after the lead and within the table.
    ///
    /// # Errors
    /// As [`encode`](Self::encode).
    pub fn encode_rows(&self, table: &Table, rows: Range<usize>) -> Result<Matrix> {
        ensure!(
            rows.start >= self.lead() && rows.end <= table.rows(),
            TooFewRows,
            "the rows to encode lie outside the table"
        );
        let width = self.width();
        if rows.len().saturating_mul(width + self.target.outputs().len()) > MAX_ENCODED {
            return Err(error!(
                TooLarge,
                "{} rows of {width} inputs is past the limit of {MAX_ENCODED} numbers",
                rows.len()
            ));
        }
        let mut values = vec![0.0; rows.len() * width];
        for (source, span) in self.spans() {
            let first_row = (rows.start - self.horizon - source.lag.unwrap_or(0)).min(table.rows());
            source.encode(
                table,
                first_row,
                values.chunks_exact_mut(width).map(|row| &mut row[span.clone()]),
            )?;
        }
        Ok(Matrix::computed(values, width))
    }
}
