//! The settings of a fit.

use std::marker::PhantomData;
use std::mem::discriminant;

use anfis_core::{AsSamples, Locate, Observer, Result, Silent, error};
use anfis_functions::FuzzyFunctions;
use anfis_plain::Direction;
use anfis_rules::ShapeKind;
use anfis_table::Bounds;
use anfis_train::Trainer;

use crate::fit::{Choice, ClassWeights, FitMethod, Plan};
use crate::{Chiu, Dataset, Model, Partition, Style};

/// Marks an estimator of numbers.
#[derive(Clone, Copy, Debug)]
pub struct Numbers;

/// Marks an estimator of classes.
#[derive(Clone, Copy, Debug)]
pub struct Classes;

/// What an estimator predicts: [`Numbers`], [`Classes`], or for `()` whichever the data has.
pub trait Predicts {
    /// Whether it must be classes, or must not.
    const CLASSES: Option<bool>;
}

impl Predicts for Numbers {
    const CLASSES: Option<bool> = Some(false);
}

impl Predicts for Classes {
    const CLASSES: Option<bool> = Some(true);
}

impl Predicts for () {
    const CLASSES: Option<bool> = None;
}

/// The tasks that may have classes: [`Classes`], and that of a plain [`Estimator`].
///
/// ```compile_fail
/// anfis::Regressor::new().chiu(anfis::Chiu::new());
/// ```
pub trait TakesClasses {}

impl TakesClasses for Classes {}
impl TakesClasses for () {}

/// Predicts one or more numbers.
pub type Regressor = Estimator<Numbers>;

/// Predicts a class, with the probability of each.
pub type Classifier = Estimator<Classes>;

/// Settings of a fit. With none, it is the automatic fit, which gives plain rules where they cost little.
///
/// Settings may come in any order, and together they imply the method. One that the method does not
/// have makes the fit fail with [`Error::Inapplicable`](crate::Error::Inapplicable).
///
/// A plain `Estimator` takes its task from the [`Dataset`].
#[derive(Clone, Debug)]
pub struct Estimator<Task = ()> {
    /// At most one of each kind.
    choices: Vec<Choice>,
    pub(crate) class_weights: ClassWeights,
    validation_fraction: Option<f64>,
    bounds: Option<(f64, f64)>,
    threshold: Option<f64>,
    selects_inputs: bool,
    seed: u64,
    is_scored: bool,
    task: PhantomData<Task>,
}

impl<Task> Default for Estimator<Task> {
    fn default() -> Self {
        Self {
            choices: Vec::new(),
            class_weights: ClassWeights::default(),
            validation_fraction: None,
            bounds: None,
            threshold: None,
            selects_inputs: false,
            seed: 0,
            is_scored: true,
            task: PhantomData,
        }
    }
}

impl<Task: Predicts> Estimator<Task> {
    /// The automatic fit.
    pub fn new() -> Self {
        Self::default()
    }

    /// What MATLAB's `anfis` does by default: a grid of two bells per input, [`Trainer::matlab`],
    /// no rows held out, and the rules in grid order.
    pub fn matlab() -> Self {
        let grid = Self::new().partition(Partition::grid(2, ShapeKind::Bell)).trainer(Trainer::matlab());
        grid.validation_fraction(0.0).choose(Choice::KeepOrder)
    }

    fn choose(mut self, choice: Choice) -> Self {
        self.choices.retain(|earlier| discriminant(earlier) != discriminant(&choice));
        self.choices.push(choice);
        self
    }

    pub(crate) fn plan(&self, data: &Dataset) -> Result<Plan<'_>> {
        let target = data.schema().target();
        let name = target.columns().join(", ");
        match (Task::CLASSES, target.classes()) {
            (Some(false), Some(_)) => {
                let refusal = error!(Incompatible, "the target {name:?} is read as classes, not numbers");
                return Err(
                    refusal.advising("use a Classifier, or read it with Columns::task(Task::Regression)")
                );
            }
            (Some(true), None) => {
                let refusal = error!(Incompatible, "the target {name:?} is read as numbers, not classes");
                return Err(
                    refusal.advising("use a Regressor, or read it with Columns::task(Task::Classification)")
                );
            }
            _ => {}
        }
        Ok(Plan {
            method: FitMethod::of(&self.choices)?,
            class_weights: &self.class_weights,
            validation_fraction: self.validation_fraction,
            bounds: self.bounds.map(|(low, high)| Bounds::new(low, high)).transpose()?,
            threshold: self.threshold,
            selects_inputs: self.selects_inputs,
            seed: self.seed,
            is_scored: self.is_scored,
        })
    }

    /// Where the rules come from: a [`Partition`], or the settings of either clustering, or a
    /// [`RuleBase`](crate::RuleBase) to train further.
    pub fn partition(self, partition: impl Into<Partition>) -> Self {
        self.choose(Choice::Partition(partition.into()))
    }

    /// Trains interval type-2 sets, starting from the trained type-1 rules. Without a partition, those come
    /// from c-means.
    pub fn type_2(self) -> Self {
        self.choose(Choice::Type2)
    }

    /// Whether given rules keep their names, shared terms, order and ranges. By default they do, but under
    /// [`matlab`](Self::matlab).
    pub fn keep_meaning(self, keeps_meaning: bool) -> Self {
        self.choose(Choice::KeepMeaning(keeps_meaning))
    }

    /// Holds a set, term, variable or rule of the given rules, named as for [`Trainer::lock`].
    ///
    /// ```
    /// use anfis::{Model, Regressor};
    ///
    /// let expert = Model::from_text(
    ///     "predict fan: off 0, half 50, full 100
    ///      heat: cold 10, warm 20, hot 30
    ///      if heat is cold then fan is off
    ///      if heat is warm then fan is half
    ///      if heat is hot then fan is full",
    /// )?;
    /// let (heat, fan) = ([10.0, 15.0, 20.0, 25.0, 30.0], [5.0, 20.0, 35.0, 60.0, 85.0]);
    /// let refining = Regressor::new().partition(expert.rules_to_train()?).lock("off").lock("heat");
    /// let refined = refining.fit(&heat, &fan)?;
    /// assert_eq!(refined.predict(&[10.0])?[0][0], 0.0);
    /// assert!((refined.predict(&[30.0])?[0][0] - 85.0).abs() < 2.0);
    /// # Ok::<(), anfis::Error>(())
    /// ```
    pub fn lock(self, name: impl Into<String>) -> Self {
        let earlier = self.choices.iter().find_map(|choice| match choice {
            Choice::Locks(names) => Some(names.clone()),
            _ => None,
        });
        self.choose(Choice::Locks([earlier.unwrap_or_default(), vec![name.into()]].concat()))
    }

    /// What kind of rules the automatic fit gives.
    pub fn style(self, style: Style) -> Self {
        self.choose(Choice::Style(style))
    }

    /// The prediction never falls as this input rises, whatever the inputs are. For two classes, that is the
    /// second one's probability. It makes the rules plain. Unnamed inputs are `x1`, `x2` and so on.
    pub fn increasing(self, input: impl Into<String>) -> Self {
        self.directed(input.into(), Direction::Increasing)
    }

    /// Likewise, it never rises.
    pub fn decreasing(self, input: impl Into<String>) -> Self {
        self.directed(input.into(), Direction::Decreasing)
    }

    pub(crate) fn directed(self, input: String, direction: Direction) -> Self {
        let earlier = self.choices.iter().find_map(|choice| match choice {
            Choice::Directions(all) => Some(all.clone()),
            _ => None,
        });
        self.choose(Choice::Directions([earlier.unwrap_or_default(), vec![(input, direction)]].concat()))
    }

    /// Predictions and their intervals stay from `low` to `high`. An infinite end is open.
    pub fn bounds(self, low: f64, high: f64) -> Self {
        Self { bounds: Some((low, high)), ..self }
    }

    /// Names the second of two classes from this probability on. The model and its exports keep it.
    pub fn threshold(self, probability: f64) -> Self
    where
        Task: TakesClasses,
    {
        Self { threshold: Some(probability), ..self }
    }

    /// Keeps the fewest input columns that cross-validate as well as any more. The model then takes only
    /// those, as its [`schema`](Model::schema) lists them. This takes some dozens of fits.
    pub fn select_inputs(self) -> Self {
        Self { selects_inputs: true, ..self }
    }

    /// Whether the precise style may read an input on a logarithmic scale, as by default it may.
    pub fn warps(self, may_warp: bool) -> Self {
        self.choose(Choice::Warps(may_warp))
    }

    /// Fixes the number of rules of the automatic partition. One rule is a linear model, unless the style is
    /// plain.
    pub fn rules(self, rules: usize) -> Self {
        self.choose(Choice::Rules(rules))
    }

    /// How the rules are trained. Without a partition, they then come from c-means. The default is
    /// Levenberg-Marquardt for a small rule base, and otherwise a method that scales further.
    pub fn trainer(self, trainer: Trainer) -> Self {
        self.choose(Choice::Trainer(trainer))
    }

    /// The most passes over the rows, for the automatic fit, an iterative trainer or Chiu's tuning.
    pub fn epochs(self, epochs: usize) -> Self {
        self.choose(Choice::Epochs(epochs))
    }

    /// Whether consequents are linear, the default, or constants. Without a partition, constants
    /// make the rules come from c-means.
    pub fn first_order(self, first_order: bool) -> Self {
        self.choose(Choice::FirstOrder(first_order))
    }

    /// The shape of sets that come from clusters. Without a partition, any but Gaussian makes the
    /// rules come from c-means.
    pub fn shape(self, shape: ShapeKind) -> Self {
        self.choose(Choice::Shape(shape))
    }

    /// Tries several widths of the partition's Gaussian or Cauchy kernel, and keeps the one that
    /// does best on the checking rows.
    pub fn choose_kernel_width(self) -> Self {
        self.choose(Choice::ChooseKernelWidth)
    }

    /// Fits fuzzy functions in place of rules.
    pub fn functions(self, functions: FuzzyFunctions) -> Self {
        self.choose(Choice::Functions(functions))
    }

    /// Fits Chiu's classifier in place of ANFIS. The data must have classes.
    pub fn chiu(self, chiu: Chiu) -> Self
    where
        Task: TakesClasses,
    {
        self.choose(Choice::Chiu(chiu))
    }

    /// Weighs each row by the inverse of its class's size.
    pub fn balanced(mut self) -> Self {
        self.class_weights.balanced = true;
        self
    }

    /// Weighs the rows of one class. The default is 1.
    pub fn class_weight(mut self, label: impl ToString, weight: f64) -> Self {
        self.class_weights.by_label.push((label.to_string(), weight));
        self
    }

    /// The share of rows, at most 20,000, that is held out for the fit's choices. The final model is then
    /// fitted to all rows. By default it is 0.2, and a small table is cross-validated. With 0 there is no
    /// score.
    pub fn validation_fraction(self, fraction: f64) -> Self {
        Self { validation_fraction: Some(fraction), ..self }
    }

    /// Gives the same model without a score or intervals, which for most methods take further fits.
    pub fn without_score(self) -> Self {
        Self { is_scored: false, ..self }
    }

    /// Seeds the split and everything else that is random, but for a part that has its own seed. Default 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Fits a data set.
    ///
    /// # Errors
    /// If the target is of the other task, a setting is out of range or does not suit the data, or
    /// the job is past a limit.
    pub fn fit_dataset(&self, data: &Dataset) -> Result<Model> {
        self.fit_with(data, None, &Silent)
    }

    /// Fits with an observer, and with `validation` rows in place of held-out ones. They check the
    /// fit and are never trained on.
    ///
    /// # Errors
    /// Also if the validation rows have other columns, or the observer cancels.
    pub fn fit_with(
        &self,
        data: &Dataset,
        validation: Option<&Dataset>,
        observer: &dyn Observer,
    ) -> Result<Model> {
        self.plan(data)?.fit(data, validation, observer)
    }

    /// Rules that were given keep their variables' names when the data has none.
    fn fit_arrays(&self, data: Dataset) -> Result<Model> {
        let given = self.choices.iter().find_map(|choice| match choice {
            Choice::Partition(Partition::Rules(base)) => Some(base),
            _ => None,
        });
        let Some(base) = given else { return self.fit_dataset(&data) };
        let inputs: Vec<&str> = base.inputs().iter().map(|input| input.name.as_str()).collect();
        let targets: Vec<String> = match data.schema().target().classes() {
            Some(_) => data.schema().target().columns().to_vec(),
            None => base.outputs().iter().map(|output| output.name.clone()).collect(),
        };
        data.examples().require_shape_of(base)?;
        self.fit_dataset(&data.named(&inputs, &targets)?)
    }
}

impl Regressor {
    /// Fits rows of inputs to one target each, or to rows of several.
    ///
    /// # Errors
    /// If the data is empty, not finite or of unequal length, and as [`fit_dataset`](Self::fit_dataset).
    pub fn fit(
        &self,
        inputs: &(impl AsSamples + ?Sized),
        targets: &(impl AsSamples + ?Sized),
    ) -> Result<Model> {
        self.fit_arrays(Dataset::regression(inputs, targets)?)
    }
}

impl Classifier {
    /// Fits rows of inputs to their labels.
    ///
    /// # Errors
    /// If the data is empty, not finite or of unequal length, and as [`fit_dataset`](Self::fit_dataset).
    pub fn fit(&self, inputs: &(impl AsSamples + ?Sized), labels: &[impl ToString]) -> Result<Model> {
        self.fit_arrays(Dataset::classification(inputs, labels)?)
    }
}
