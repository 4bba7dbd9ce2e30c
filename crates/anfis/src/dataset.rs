//! Examples together with the names and encodings of their columns.

use anfis_core::{AsSamples, Matrix, Result, Samples, UncheckedSamples, check, ensure, error};
use anfis_rules::Category;
use anfis_rules::generate::Variables;
use anfis_table::{Cells, Encoding, Labels, Schema, Selection, Source, Table, Target, find_name};
use anfis_train::Examples;

/// Rows to fit to.
#[derive(Clone, Debug)]
pub struct Dataset<'a> {
    pub(crate) schema: Schema,
    pub(crate) examples: Examples<'a>,
    /// For data from a table, the table row of each example, and how many rows the table has.
    origin: Option<(Vec<usize>, usize)>,
    /// The file that it was read from.
    pub(crate) file: Option<String>,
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
        Ok(Self { schema, examples, origin: None, file: None })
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

    /// A copy of the given rows.
    ///
    /// # Errors
    /// If there are none, one is out of range, or all weigh zero.
    pub fn select(&self, rows: &[usize]) -> Result<Dataset<'static>> {
        Ok(Dataset {
            schema: self.schema.clone(),
            examples: self.examples.select(rows)?,
            origin: None,
            file: self.file.clone(),
        })
    }

    /// A borrowed view of the same rows.
    pub fn view(&self) -> Dataset<'_> {
        Dataset {
            schema: self.schema.clone(),
            examples: self.examples.view(),
            origin: self.origin.clone(),
            file: self.file.clone(),
        }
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
                    "input {} is {:?} in this data, and must be {name:?}",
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
        for (source, span) in self.schema.spans() {
            let Encoding::Categories { levels, .. } = &source.encoding else { continue };
            for (input, level) in variables.inputs[span].iter_mut().zip(source.indicated_levels()) {
                let other = (levels.len() == 2).then(|| levels[0].clone());
                input.category = Some(Category { column: source.label(), level: level.clone(), other });
            }
        }
        for (input, name) in variables.inputs.iter_mut().zip(self.schema.input_names()) {
            input.name = name;
        }
        for (output, name) in variables.outputs.iter_mut().zip(self.schema.target().outputs()) {
            output.name.clone_from(name);
        }
        variables
    }
}

fn unnamed_inputs(count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("x{number}")).collect()
}

impl Dataset<'static> {
    /// Learns how to encode the selected columns, and encodes them. Rows without a target are left
    /// out, as are the first rows of a series.
    ///
    /// # Errors
    /// As [`Schema::learn`], and if no row is left.
    pub fn from_table(table: &Table, selection: &Selection) -> Result<Self> {
        Self::with_schema(table, Schema::learn(table, selection)?)
    }

    /// Encodes a table as another data set or a model does.
    ///
    /// # Errors
    /// If a column is absent, a class is unknown, or no row is left.
    pub fn with_schema(table: &Table, schema: Schema) -> Result<Self> {
        let inputs = schema.encode(table)?;
        let lead = schema.lead();
        let targets: Vec<&Cells> =
            schema.target().columns().iter().map(|name| table.column(name)).collect::<Result<_>>()?;
        ensure!(
            lead == 0 || lead < table.rows(),
            TooFewRows,
            "these lags and this horizon need more than {lead} rows, and there are {}",
            table.rows()
        );
        let rows: Vec<usize> =
            (lead..table.rows()).filter(|&row| !targets.iter().any(|cells| cells.is_missing(row))).collect();
        ensure!(
            !rows.is_empty(),
            Column,
            "no row has a value for {:?}",
            schema.target().columns().join(", ")
        );
        let inputs = if rows.len() == inputs.rows() {
            inputs
        } else {
            inputs.pick_rows(&rows.iter().map(|row| row - lead).collect::<Vec<_>>())
        };
        let examples = match schema.target() {
            Target::Numbers(names) => {
                let columns: Vec<&[f64]> =
                    names.iter().map(|name| table.numbers(name)).collect::<Result<_>>()?;
                let values: Vec<f64> =
                    rows.iter().flat_map(|&row| columns.iter().map(move |column| column[row])).collect();
                Examples::from_samples(inputs, Matrix::computed(values, names.len()))?
            }
            Target::Classes { labels, .. } => {
                let cells = targets[0].labels();
                let places = cells.places_in(labels);
                let unknown =
                    cells.iter().zip(&places).find_map(|(label, place)| label.filter(|_| place.is_none()));
                ensure!(
                    unknown.is_none(),
                    Cell,
                    "the class {:?} does not occur in the training data",
                    unknown.unwrap_or_default()
                );
                Examples::of_classes(inputs, &places.into_iter().flatten().collect::<Vec<_>>(), labels.len())?
            }
        };
        Ok(Self { schema, examples, origin: Some((rows, table.rows())), file: None })
    }
}
