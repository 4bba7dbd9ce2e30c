//! Rows to learn from, as the user holds them.

use std::borrow::Cow;

use anfis_core::{AsSamples, Result, Samples, UncheckedSamples, check, ensure};
use anfis_rules::RuleBase;

/// Rows times classes: 8 GB.
const MAX_INDICATORS: usize = 1_000_000_000;

/// Inputs with their targets, and optionally a weight for each row.
#[derive(Clone, Debug)]
pub struct Examples<'a> {
    inputs: Samples<'a>,
    targets: Samples<'a>,
    weights: Option<Cow<'a, [f64]>>,
    classes: bool,
}

impl<'a> Examples<'a> {
    /// Pairs inputs with targets.
    ///
    /// # Errors
    /// If either is not finite, they differ in length, or there are no rows.
    pub fn new(
        inputs: &'a (impl AsSamples + ?Sized),
        targets: &'a (impl AsSamples + ?Sized),
    ) -> Result<Self> {
        Self::from_samples(inputs.as_samples()?, targets.as_samples()?)
    }

    /// Pairs samples, which may own their values.
    ///
    /// # Errors
    /// If they differ in length, or there are no rows.
    pub fn from_samples(inputs: Samples<'a>, targets: Samples<'a>) -> Result<Self> {
        inputs.require_rows()?;
        check::count("targets (one per row of inputs)", inputs.rows(), targets.rows())?;
        Ok(Self { inputs, targets, weights: None, classes: false })
    }

    /// Pairs inputs with classes, numbered below `count`. The targets become one column per class,
    /// holding 1 or 0, and rule bases are trained to give scores under a softmax.
    ///
    /// # Errors
    /// As [`from_samples`](Self::from_samples), and if a class is out of range.
    pub fn of_classes(inputs: Samples<'a>, classes: &[usize], count: usize) -> Result<Self> {
        check::indices("class", classes, count)?;
        let size = classes.len().saturating_mul(count);
        ensure!(size <= MAX_INDICATORS, TooLarge, "{size} class indicators is past the limit of 10⁹");
        let mut targets = vec![0.0; classes.len() * count];
        classes.iter().enumerate().for_each(|(row, class)| targets[row * count + class] = 1.0);
        Ok(Self { classes: true, ..Self::from_samples(inputs, Samples::computed(targets, count.max(1)))? })
    }

    /// The same targets and weights with other inputs.
    ///
    /// # Errors
    /// If they differ in length.
    pub fn with_inputs<'b>(&'b self, inputs: Samples<'b>) -> Result<Examples<'b>> {
        check::count("rows", self.rows(), inputs.rows())?;
        Ok(Examples { inputs, ..self.view() })
    }

    /// A copy with only these columns of the inputs.
    ///
    /// # Errors
    /// If there are none, or one is out of range.
    pub fn with_only_inputs(&self, columns: &[usize]) -> Result<Examples<'static>> {
        Ok(self.with_inputs(self.inputs.select_columns(columns)?)?.into_owned())
    }

    /// Other rows of the same task, without weights. For classes, each row of targets holds probabilities.
    ///
    /// # Errors
    /// As [`from_samples`](Self::from_samples).
    #[doc(hidden)]
    pub fn alike<'b>(&self, inputs: Samples<'b>, targets: Samples<'b>) -> Result<Examples<'b>> {
        Ok(Examples { classes: self.classes, ..Examples::from_samples(inputs, targets)? })
    }

    /// Whether the targets are classes.
    pub fn has_classes(&self) -> bool {
        self.classes
    }

    /// The weights, scaled to average 1 over the rows that have any.
    pub fn relative_weights(&self) -> Option<Vec<f64>> {
        let weights = self.weights()?;
        let mean =
            weights.iter().sum::<f64>() / weights.iter().filter(|&&weight| weight > 0.0).count() as f64;
        Some(weights.iter().map(|weight| weight / mean).collect())
    }

    /// Checks that a rule base has these inputs and targets.
    ///
    /// # Errors
    /// If either count differs.
    pub fn require_shape_of(&self, base: &RuleBase) -> Result<()> {
        check::count("input columns", base.inputs().len(), self.inputs.columns())?;
        check::count("target columns", base.outputs().len(), self.targets.columns())
    }

    /// Weighs the rows. Only the ratios matter.
    ///
    /// # Errors
    /// Unless there is one finite, non-negative weight per row, and one is above zero.
    pub fn weighted(self, weights: impl Into<Cow<'a, [f64]>>) -> Result<Self> {
        let weights = weights.into();
        check::row_weights(Some(&weights), self.rows())?;
        Ok(Self { weights: Some(weights), ..self })
    }

    /// The inputs.
    pub fn inputs(&self) -> &Samples<'a> {
        &self.inputs
    }

    /// The targets.
    pub fn targets(&self) -> &Samples<'a> {
        &self.targets
    }

    /// The weights, if any.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.inputs.rows()
    }

    /// A borrowed view of the same examples.
    pub fn view(&self) -> Examples<'_> {
        Examples {
            inputs: self.inputs.view(),
            targets: self.targets.view(),
            weights: self.weights().map(Cow::Borrowed),
            classes: self.classes,
        }
    }

    /// The rows of several parts one after another, if there are any.
    ///
    /// # Errors
    /// If they differ in their columns.
    pub fn stacked(parts: &[Examples]) -> Result<Option<Examples<'static>>> {
        let Some(first) = parts.first() else { return Ok(None) };
        let mut inputs = Vec::new();
        let mut targets = Vec::new();
        let mut weights = Vec::new();
        for part in parts {
            part.inputs.require_columns(first.inputs.columns())?;
            part.targets.require_columns(first.targets.columns())?;
            inputs.extend_from_slice(part.inputs.values());
            targets.extend_from_slice(part.targets.values());
            weights.extend((0..part.rows()).map(|row| part.weights().map_or(1.0, |own| own[row])));
        }
        Ok(Some(Examples {
            inputs: Samples::computed(inputs, first.inputs.columns()),
            targets: Samples::computed(targets, first.targets.columns()),
            weights: parts.iter().any(|part| part.weights.is_some()).then_some(Cow::Owned(weights)),
            classes: first.classes,
        }))
    }

    /// The same, holding its own values.
    pub fn into_owned(self) -> Examples<'static> {
        let weights = self.weights.map(|weights| Cow::Owned(weights.into_owned()));
        Examples {
            inputs: self.inputs.into_owned(),
            targets: self.targets.into_owned(),
            weights,
            classes: self.classes,
        }
    }

    /// A copy of the given rows.
    ///
    /// # Errors
    /// If there are none, one is past the end, or all weigh zero.
    pub fn select(&self, rows: &[usize]) -> Result<Examples<'static>> {
        check::indices("row", rows, self.rows())?;
        let selected = Examples::from_samples(self.inputs.pick_rows(rows), self.targets.pick_rows(rows))?;
        let selected = Examples { classes: self.classes, ..selected };
        match self.weights() {
            Some(weights) => selected.weighted(rows.iter().map(|&row| weights[row]).collect::<Vec<_>>()),
            None => Ok(selected),
        }
    }
}
