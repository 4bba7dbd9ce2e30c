//! The rule base: everything that a Sugeno or Mamdani system can say.

use anfis_core::simd::TILE;
use anfis_core::{Result, Scaling, check, ensure, error};

use crate::{
    Antecedent, Combine, Condition, Connective, Consequent, Defuzzifier, Fallback, FuzzySet, Input, Logic,
    Mamdani, Output, Reading, Term, Words,
};

/// The most rules that a rule base may have.
pub const MAX_RULES: usize = 100_000;
/// The most coefficients, were every rule linear in every input for every output.
const MAX_COEFFICIENTS: usize = 20_000_000;
/// The most sets on the outputs of a Mamdani system.
const MAX_OUTPUT_SETS: usize = 10_000;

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

impl Rule {
    /// Its "if" part.
    pub fn antecedent(&self) -> Antecedent<'_> {
        Antecedent { conditions: &self.conditions, connective: self.connective, weight: self.weight }
    }
}

/// A checked rule base. Printing it gives the rules in words.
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
            let is_sound = input.warp.is_none_or(|warp| warp.is_sound() && input.category.is_none());
            ensure!(
                is_sound,
                Inconsistent,
                "the warp of {:?} needs a number, and a width above 0",
                input.name
            );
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
        let mut base = Self { inputs, outputs, rules, logic };
        if base.mamdani().is_some() {
            base.logic.fallback = Fallback::MiddleOfRange;
        }
        base.check_kind().map(|()| base)
    }

    /// The terms and the sets must suit the way that rules combine.
    fn check_kind(&self) -> Result<()> {
        let terms = || self.outputs.iter().flat_map(|output| &output.terms);
        let is_mamdani = self.mamdani().is_some();
        ensure!(
            terms().all(|term| matches!(term.consequent, Consequent::Set { .. }) == is_mamdani),
            Inconsistent,
            "every term of a Mamdani system is a fuzzy set, and no term of any other"
        );
        ensure!(
            !is_mamdani || terms().count() <= MAX_OUTPUT_SETS,
            TooLarge,
            "the outputs have more sets than the limit of {MAX_OUTPUT_SETS}"
        );
        let takes_a_mean = match self.logic.combine {
            Combine::Mamdani(operators) => operators.defuzzifier == Defuzzifier::Centroid,
            combine => combine == Combine::WeightedAverage,
        };
        ensure!(
            takes_a_mean || !self.is_type_2(),
            Unsupported,
            "a type-2 system takes the weighted average (wtaver), or if it is Mamdani the centroid"
        );
        Ok(())
    }

    /// Whether any set is an interval type-2 set.
    pub fn is_type_2(&self) -> bool {
        let has_lower =
            |term: &Term| matches!(term.consequent, Consequent::Set { shape, .. } if shape.lower().is_some());
        self.inputs.iter().flat_map(|input| &input.sets).any(|set| set.shape.lower().is_some())
            || self.outputs.iter().flat_map(|output| &output.terms).any(has_lower)
    }

    /// Whether every term is [a word](Term::is_word), as in a system that an expert has written.
    pub fn concludes_in_words(&self) -> bool {
        self.outputs.iter().flat_map(|output| &output.terms).all(Term::is_word)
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

    /// Its operators, if it is a Mamdani system.
    pub fn mamdani(&self) -> Option<Mamdani> {
        if let Combine::Mamdani(operators) = self.logic().combine { Some(operators) } else { None }
    }

    /// The parts, to change and hand back to [`RuleBase::new`].
    pub fn into_parts(self) -> (Vec<Input>, Vec<Output>, Vec<Rule>, Logic) {
        (self.inputs, self.outputs, self.rules, self.logic)
    }

    /// What becomes of a row before the rules read it.
    pub fn reading(&self) -> Reading {
        let inputs = || self.inputs.iter().enumerate();
        let hold = |(at, input): (usize, &Input)| {
            let (low, high) = input.range;
            let is_held = self.logic.holds_inputs && low < high && input.category.is_none();
            is_held.then_some((at, (low - 0.5 * (high - low), high + 0.5 * (high - low))))
        };
        Reading {
            warps: inputs().filter_map(|(at, input)| Some((at, input.warp?))).collect(),
            holds: inputs().filter_map(hold).collect(),
        }
    }

    /// The same rules, which do or do not [hold their inputs](Logic::holds_inputs).
    pub fn holding_inputs(self, holds_inputs: bool) -> Self {
        Self { logic: Logic { holds_inputs, ..self.logic }, ..self }
    }

    /// The same rules on another list of inputs. Each own input replaces the one at its place there. One
    /// without a place is dropped, with its slopes.
    ///
    /// # Errors
    /// If an input without a place has a condition, or two have one place.
    pub fn moved_to(self, mut inputs: Vec<Input>, places: &[Option<usize>]) -> Result<Self> {
        let Self { inputs: own, mut outputs, mut rules, logic } = self;
        check::count("places (one per input)", own.len(), places.len())?;
        check::indices("input", &places.iter().flatten().copied().collect::<Vec<_>>(), inputs.len())?;
        for (input, place) in own.into_iter().zip(places) {
            if let &Some(place) = place {
                inputs[place] = input;
            }
        }
        for rule in &mut rules {
            rule.conditions.iter_mut().for_each(|it| it.input = places[it.input].unwrap_or(inputs.len()));
            rule.conditions.sort_by_key(|condition| condition.input);
        }
        for term in outputs.iter_mut().flat_map(|output| &mut output.terms) {
            if let Consequent::Linear(values) = &mut term.consequent {
                let mut moved = vec![0.0; inputs.len() + 1];
                let places = places.iter().copied().chain([Some(inputs.len())]);
                places
                    .zip(&*values)
                    .for_each(|(place, &value)| place.into_iter().for_each(|at| moved[at] = value));
                *values = moved;
            }
        }
        Self::new(inputs, outputs, rules, logic)
    }

    /// The set that a condition refers to, unless the condition belongs to another rule base.
    pub fn set(&self, condition: &Condition) -> Option<&FuzzySet> {
        self.inputs.get(condition.input)?.sets.get(condition.set)
    }

    /// What a rule concludes for an output, if anything.
    pub fn term(&self, rule: &Rule, output: usize) -> Option<&Term> {
        self.outputs.get(output)?.terms.get((*rule.conclusions.get(output)?)?)
    }

    /// The output for which a rule proposes the most at the center of its sets: a class rule's class.
    pub fn favored_output(&self, rule: &Rule) -> usize {
        let mut row: Vec<f64> =
            self.inputs.iter().map(|input| input.range.0.midpoint(input.range.1)).collect();
        for condition in &rule.conditions {
            if let Some(set) = self.set(condition) {
                row[condition.input] = set.shape.center();
            }
        }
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

    /// If rules add points to a start: the last rule, which has no conditions and holds that start.
    pub fn start(&self) -> Option<usize> {
        let adds_points = self.logic.combine == Combine::WeightedSum && !self.is_first_order();
        let last =
            self.rules.last().filter(|last| adds_points && last.conditions.is_empty() && last.weight == 1.0);
        last.map(|_| self.rules.len() - 1)
    }

    /// Whether rules add points to a start, and speak of numbers only in [`Words`].
    pub fn is_plain(&self) -> bool {
        let is_in_words =
            |input: &Input| input.sets.is_empty() || input.category.is_some() || Words::of(input).is_some();
        self.start().is_some() && self.inputs.iter().all(|input| input.warp.is_none() && is_in_words(input))
    }

    /// The same system for scaled inputs and outputs. An output offset keeps its meaning only under
    /// [`Combine::WeightedAverage`].
    ///
    /// # Errors
    /// If a scaling has another width, or a parameter overflows in the new units.
    pub fn rescaled(&self, input_scaling: &Scaling, output_scaling: &Scaling) -> Result<Self> {
        input_scaling.require_columns(self.inputs.len())?;
        output_scaling.require_columns(self.outputs.len())?;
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
                    Consequent::Set { shape, .. } => *shape = shape.rescaled(offset, unit),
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
        check::indices("rule", order, self.rules.len())?;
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
        if let Consequent::Set { shape, .. } = &term.consequent {
            shape
                .check()
                .map_err(|cause| error!(Inconsistent, "set {:?} of {:?}: {cause}", term.name, output.name))?;
        }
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
    rule.antecedent().check(inputs)?;
    check::count("conclusions (one per output)", outputs.len(), rule.conclusions.len())?;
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
