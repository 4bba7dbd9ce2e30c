//! The rule base: everything that a Sugeno system can say.

use anfis_core::simd::TILE;
use anfis_core::{Result, Scaling, ensure, error};

use crate::Shape;

/// The most rules that a rule base may have.
pub const MAX_RULES: usize = 100_000;
/// The most coefficients, were every rule linear in every input for every output.
const MAX_COEFFICIENTS: usize = 20_000_000;

/// A named membership function on one input.
#[derive(Clone, Debug, PartialEq)]
pub struct FuzzySet {
    /// Such as `high`.
    pub name: String,
    /// Its membership function.
    pub shape: Shape,
}

/// One level of a text column, which an input stands for with 1 or 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Category {
    /// The text column.
    pub column: String,
    /// The level.
    pub level: String,
    /// The level that 0 stands for, if the column has only two.
    pub other: Option<String>,
}

/// An input variable.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// Its name.
    pub name: String,
    /// Its usual lowest and highest value. Values outside are not clamped.
    pub range: (f64, f64),
    /// The sets that conditions refer to.
    pub sets: Vec<FuzzySet>,
    /// Set if the input is the indicator of a category.
    pub category: Option<Category>,
}

impl Input {
    /// A numeric input with no sets yet.
    pub fn new(name: impl Into<String>, range: (f64, f64)) -> Self {
        Self { name: name.into(), range, sets: Vec::new(), category: None }
    }
}

/// The value that a rule proposes.
#[derive(Clone, Debug, PartialEq)]
pub enum Consequent {
    /// Zero order.
    Constant(f64),
    /// First order: a slope for each input, then the constant.
    Linear(Vec<f64>),
}

impl Consequent {
    /// The slopes, none for a constant, and the constant.
    pub fn slopes_and_constant(&self) -> (&[f64], f64) {
        match self {
            Self::Constant(constant) => (&[], *constant),
            Self::Linear(values) => {
                values.split_last().map_or((&[], 0.0), |(constant, slopes)| (slopes, *constant))
            }
        }
    }

    /// The value for a row of inputs.
    pub fn value(&self, row: &[f64]) -> f64 {
        let (slopes, constant) = self.slopes_and_constant();
        slopes.iter().zip(row).map(|(slope, x)| slope * x).sum::<f64>() + constant
    }
}

/// A consequent that one or more rules conclude.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// Empty unless a person named it.
    pub name: String,
    /// Its value.
    pub consequent: Consequent,
}

/// An output variable.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// Its name.
    pub name: String,
    /// Its usual lowest and highest value. Predictions are not clamped.
    pub range: (f64, f64),
    /// The terms that rules conclude.
    pub terms: Vec<Term>,
}

impl Output {
    /// An output with no terms yet.
    pub fn new(name: impl Into<String>, range: (f64, f64)) -> Self {
        Self { name: name.into(), range, terms: Vec::new() }
    }

    /// Adds an unnamed term and returns its index.
    pub fn add(&mut self, consequent: Consequent) -> usize {
        self.terms.push(Term { name: String::new(), consequent });
        self.terms.len() - 1
    }

    /// The middle of the range.
    pub fn middle(&self) -> f64 {
        self.range.0.midpoint(self.range.1)
    }
}

/// "The input is (not) in this set."
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    /// Which input.
    pub input: usize,
    /// Which of its sets.
    pub set: usize,
    /// Whether the degree is `1 − μ`.
    pub negated: bool,
}

/// How a rule joins its conditions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    /// By [`Logic::and`].
    And,
    /// By [`Logic::or`].
    Or,
}

/// One if-then rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// At most one for each input, in input order. An input without one is "any", and a rule with
    /// none at all always fires.
    pub conditions: Vec<Condition>,
    /// How they are joined.
    pub connective: Connective,
    /// From 0 to 1. It multiplies the strength.
    pub weight: f64,
    /// For each output, the index of its term, or `None` if the rule says nothing of it.
    pub conclusions: Vec<Option<usize>>,
}

/// The meaning of "and".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum And {
    /// `a b`.
    #[default]
    Product,
    /// `min(a, b)`.
    Minimum,
}

/// The meaning of "or".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Or {
    /// `a + b − a b`.
    #[default]
    Probabilistic,
    /// `max(a, b)`.
    Maximum,
}

/// How the rules' strengths w and values f become an output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Combine {
    /// `Σ w f / Σ w`.
    #[default]
    WeightedAverage,
    /// `Σ w f`.
    WeightedSum,
    /// `max(w f) / Σ w`: with f = 1 for a rule's class and 0 for the rest, the strongest rule wins.
    Strongest,
}

/// The answer when sets of finite support leave no rule firing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fallback {
    /// That of the rule whose support is nearest, in units of each input's range.
    #[default]
    NearestRule,
    /// The middle of the output's range, as MATLAB gives.
    MiddleOfRange,
}

/// The operators of a rule base. The defaults are those of ANFIS.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Logic {
    /// The meaning of "and".
    pub and: And,
    /// The meaning of "or".
    pub or: Or,
    /// How rules become an output.
    pub combine: Combine,
    /// The answer when no rule fires.
    pub fallback: Fallback,
}

/// A checked Sugeno rule base. Printing it gives the rules in words.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleBase {
    pub(crate) inputs: Vec<Input>,
    outputs: Vec<Output>,
    rules: Vec<Rule>,
    logic: Logic,
}

impl RuleBase {
    /// Checks the parts against each other.
    ///
    /// # Errors
    /// If a shape, range, weight or coefficient is out of range, or an index points at nothing.
    pub fn new(inputs: Vec<Input>, outputs: Vec<Output>, rules: Vec<Rule>, logic: Logic) -> Result<Self> {
        ensure!(
            !inputs.is_empty() && !outputs.is_empty(),
            Inconsistent,
            "a rule base needs at least one input and one output"
        );
        check_size(rules.len(), inputs.len(), outputs.len())?;
        let sets: usize = inputs.iter().map(|input| input.sets.len()).sum();
        if sets.saturating_mul(outputs.len().min(rules.len())) > MAX_COEFFICIENTS {
            return Err(error!(TooLarge, "{sets} sets for {} outputs is past the limit", outputs.len()));
        }
        let ranges = inputs.iter().map(|input| (&input.name, input.range));
        for (name, (low, high)) in ranges.chain(outputs.iter().map(|output| (&output.name, output.range))) {
            ensure!(
                -1e150 <= low && low <= high && high <= 1e150,
                Inconsistent,
                "the range of {name:?}, {low} to {high}, must be finite and in order"
            );
        }
        for input in &inputs {
            for set in &input.sets {
                set.shape.check().map_err(|cause| {
                    error!(Inconsistent, "set {:?} of {:?}: {cause}", set.name, input.name)
                })?;
            }
        }
        outputs.iter().try_for_each(|output| check_terms(output, inputs.len()))?;
        for (rule, number) in rules.iter().zip(1..) {
            check_rule(rule, &inputs, &outputs)
                .map_err(|cause| error!(Inconsistent, "rule {number}: {cause}"))?;
        }
        Ok(Self { inputs, outputs, rules, logic })
    }

    /// The inputs, with their sets.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// The outputs, with their terms.
    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    /// The rules.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// The operators.
    pub fn logic(&self) -> Logic {
        self.logic
    }

    /// The parts, to change and hand back to [`RuleBase::new`].
    pub fn into_parts(self) -> (Vec<Input>, Vec<Output>, Vec<Rule>, Logic) {
        (self.inputs, self.outputs, self.rules, self.logic)
    }

    /// The set that a condition refers to.
    pub fn set(&self, condition: &Condition) -> &FuzzySet {
        &self.inputs[condition.input].sets[condition.set]
    }

    /// What a rule concludes for an output, if anything.
    pub fn term(&self, rule: &Rule, output: usize) -> Option<&Term> {
        rule.conclusions[output].map(|term| &self.outputs[output].terms[term])
    }

    /// The output for which a rule proposes the most at the center of its sets: a class rule's class.
    pub fn favored_output(&self, rule: &Rule) -> usize {
        let mut row: Vec<f64> =
            self.inputs.iter().map(|input| input.range.0.midpoint(input.range.1)).collect();
        rule.conditions
            .iter()
            .for_each(|condition| row[condition.input] = self.set(condition).shape.center());
        let value = |output| self.term(rule, output).map_or(f64::MIN, |term| term.consequent.value(&row));
        (0..self.outputs.len()).rev().max_by(|&a, &b| value(a).total_cmp(&value(b))).unwrap_or(0)
    }

    /// Whether any term is linear.
    pub fn is_first_order(&self) -> bool {
        self.outputs
            .iter()
            .flat_map(|output| &output.terms)
            .any(|term| matches!(term.consequent, Consequent::Linear(_)))
    }

    /// The same system for scaled inputs and outputs. An output offset keeps its meaning only under
    /// [`Combine::WeightedAverage`].
    ///
    /// # Errors
    /// If a parameter overflows in the new units.
    pub fn rescaled(&self, input_scaling: &Scaling, output_scaling: &Scaling) -> Result<Self> {
        let (mut inputs, mut outputs, rules, logic) = self.clone().into_parts();
        let scaled =
            |(low, high): (f64, f64), offset: f64, unit: f64| ((low - offset) / unit, (high - offset) / unit);
        for (input, (offset, unit)) in inputs.iter_mut().zip(input_scaling.pairs()) {
            input.range = scaled(input.range, offset, unit);
            input.sets.iter_mut().for_each(|set| set.shape = set.shape.rescaled(offset, unit));
        }
        let origin: Vec<f64> = input_scaling.pairs().map(|(offset, _)| offset).collect();
        for (output, (offset, unit)) in outputs.iter_mut().zip(output_scaling.pairs()) {
            output.range = scaled(output.range, offset, unit);
            for Term { consequent, .. } in &mut output.terms {
                let constant = (consequent.value(&origin) - offset) / unit;
                match consequent {
                    Consequent::Constant(value) => *value = constant,
                    Consequent::Linear(values) => {
                        values
                            .iter_mut()
                            .zip(input_scaling.units())
                            .for_each(|(slope, run)| *slope *= run / unit);
                        values[origin.len()] = constant;
                    }
                }
            }
        }
        Self::new(inputs, outputs, rules, logic)
    }

    /// The given rules in the given order, without the sets and terms that they do not use.
    ///
    /// # Errors
    /// If an index points at no rule.
    pub fn select_rules(&self, order: &[usize]) -> Result<Self> {
        anfis_core::check::indices("rule", order, self.rules.len())?;
        let (mut inputs, mut outputs, _, logic) = self.clone().into_parts();
        let mut rules: Vec<Rule> = order.iter().map(|&rule| self.rules[rule].clone()).collect();
        for (at, input) in inputs.iter_mut().enumerate() {
            let conditions = rules.iter_mut().filter_map(|rule| {
                let found = rule.conditions.binary_search_by_key(&at, |condition| condition.input).ok()?;
                Some(&mut rule.conditions[found].set)
            });
            keep_used(&mut input.sets, conditions.collect());
        }
        for (at, output) in outputs.iter_mut().enumerate() {
            keep_used(
                &mut output.terms,
                rules.iter_mut().filter_map(|rule| rule.conclusions[at].as_mut()).collect(),
            );
        }
        Self::new(inputs, outputs, rules, logic)
    }
}

/// Checks the size of a rule base before it is built.
///
/// # Errors
/// If it is past [`MAX_RULES`] rules, or 20 million coefficients were every rule linear.
pub fn check_size(rules: usize, inputs: usize, outputs: usize) -> Result<()> {
    // Inference pads a few rules to a whole tile.
    let coefficients = rules.max(TILE).saturating_mul(inputs.saturating_add(1)).saturating_mul(outputs);
    if rules <= MAX_RULES && coefficients <= MAX_COEFFICIENTS {
        return Ok(());
    }
    Err(error!(
        TooLarge,
        "{rules} rules on {inputs} inputs and {outputs} outputs is past the limit of {MAX_RULES} rules and \
         {MAX_COEFFICIENTS} coefficients"
    ))
}

/// Drops the items that no index points at, and renumbers the indices.
fn keep_used<T: Clone>(items: &mut Vec<T>, indices: Vec<&mut usize>) {
    let mut used: Vec<usize> = indices.iter().map(|index| **index).collect();
    used.sort_unstable();
    used.dedup();
    *items = used.iter().map(|&index| items[index].clone()).collect();
    indices.into_iter().for_each(|index| *index = used.partition_point(|other| other < index));
}

fn check_terms(output: &Output, inputs: usize) -> Result<()> {
    for (term, number) in output.terms.iter().zip(1..) {
        let (slopes, constant) = term.consequent.slopes_and_constant();
        let sized = !matches!(&term.consequent, Consequent::Linear(values) if values.len() != inputs + 1);
        ensure!(
            sized,
            Inconsistent,
            "term {number} of {:?} must have {} coefficients: one per input, then the constant",
            output.name,
            inputs + 1
        );
        let finite = slopes.iter().chain([&constant]).all(|value| value.abs() <= 1e200);
        ensure!(
            finite,
            Inconsistent,
            "term {number} of {:?} has a coefficient that is not finite, or past 1e200",
            output.name
        );
    }
    Ok(())
}

fn check_rule(rule: &Rule, inputs: &[Input], outputs: &[Output]) -> Result<()> {
    anfis_core::check::share("weight", rule.weight)?;
    anfis_core::check::count("conclusions (one per output)", outputs.len(), rule.conclusions.len())?;
    ensure!(
        rule.conditions.is_sorted_by(|a, b| a.input < b.input),
        Inconsistent,
        "it must have at most one condition per input, in input order"
    );
    for &Condition { input, set, .. } in &rule.conditions {
        ensure!(input < inputs.len(), Inconsistent, "there is no input {}", input.saturating_add(1));
        ensure!(
            set < inputs[input].sets.len(),
            Inconsistent,
            "input {:?} has no set {}",
            inputs[input].name,
            set.saturating_add(1)
        );
    }
    for (conclusion, output) in rule.conclusions.iter().zip(outputs) {
        if let &Some(term) = conclusion {
            ensure!(
                term < output.terms.len(),
                Inconsistent,
                "output {:?} has no term {}",
                output.name,
                term.saturating_add(1)
            );
        }
    }
    Ok(())
}
