//! Writing a rule base by hand, with names in place of indices.

use anfis_core::{Result, check, ensure, error};

use crate::{Condition, Connective, Consequent, FuzzySet, Input, Logic, Output, Rule, RuleBase, Shape, Term};

/// The "if" part of a hand-written rule.
#[derive(Clone, Debug)]
pub struct When {
    /// Each condition's connective, input, set and negation.
    conditions: Vec<(Connective, String, String, bool)>,
    weight: f64,
}

impl When {
    /// No condition: the rule always fires.
    pub fn always() -> Self {
        Self { conditions: Vec::new(), weight: 1.0 }
    }

    /// "If `input` is `set`".
    pub fn is(input: &str, set: &str) -> Self {
        Self::always().and(input, set)
    }

    /// "If `input` is not `set`".
    pub fn is_not(input: &str, set: &str) -> Self {
        Self::always().and_not(input, set)
    }

    /// "… and `input` is `set`".
    pub fn and(self, input: &str, set: &str) -> Self {
        self.with(Connective::And, input, set, false)
    }

    /// "… and `input` is not `set`".
    pub fn and_not(self, input: &str, set: &str) -> Self {
        self.with(Connective::And, input, set, true)
    }

    /// "… or `input` is `set`". One rule cannot mix "and" with "or".
    pub fn or(self, input: &str, set: &str) -> Self {
        self.with(Connective::Or, input, set, false)
    }

    /// "… or `input` is not `set`".
    pub fn or_not(self, input: &str, set: &str) -> Self {
        self.with(Connective::Or, input, set, true)
    }

    /// Multiplies the rule's strength by a weight from 0 to 1.
    pub fn weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    fn with(mut self, connective: Connective, input: &str, set: &str, negated: bool) -> Self {
        self.conditions.push((connective, input.to_owned(), set.to_owned(), negated));
        self
    }
}

/// What a hand-written rule concludes on one output.
#[derive(Clone, Debug)]
enum Then {
    Own(Consequent),
    Named(String),
}

/// Collects variables and rules. See [`RuleBase::builder`].
#[derive(Clone, Debug, Default)]
pub struct RuleBaseBuilder {
    inputs: Vec<Input>,
    outputs: Vec<Output>,
    rules: Vec<(When, Vec<Then>)>,
    logic: Logic,
}

impl RuleBase {
    /// Starts a hand-written rule base.
    ///
    /// ```
    /// use anfis_rules::{Consequent::Constant, RuleBase, Shape, When};
    ///
    /// let (slow, fast) = (Shape::gaussian(30.0, 0.0), Shape::gaussian(30.0, 120.0));
    /// let rules = RuleBase::builder()
    ///     .input("speed", (0.0, 120.0), [("slow", slow), ("fast", fast)])
    ///     .output("brake", (0.0, 1.0))
    ///     .rule(When::is("speed", "slow"), [Constant(0.1)])
    ///     .rule(When::is("speed", "fast"), [Constant(0.9)])
    ///     .build()?;
    /// assert_eq!(rules.rule_text(1).unwrap(), "if speed is fast then brake = 0.9");
    /// # Ok::<(), anfis_core::Error>(())
    /// ```
    pub fn builder() -> RuleBaseBuilder {
        RuleBaseBuilder::default()
    }
}

impl RuleBaseBuilder {
    /// Adds an input with its range and named sets.
    pub fn input<'a>(
        mut self,
        name: &str,
        range: (f64, f64),
        sets: impl IntoIterator<Item = (&'a str, Shape)>,
    ) -> Self {
        let sets = sets.into_iter().map(|(name, shape)| FuzzySet { name: name.to_owned(), shape }).collect();
        self.inputs.push(Input { sets, ..Input::new(name, range) });
        self
    }

    /// Adds an output with its range.
    pub fn output(mut self, name: &str, range: (f64, f64)) -> Self {
        self.outputs.push(Output::new(name, range));
        self
    }

    /// Adds a rule, with one consequent for each output.
    pub fn rule(mut self, when: When, then: impl Into<Vec<Consequent>>) -> Self {
        self.rules.push((when, then.into().into_iter().map(Then::Own).collect()));
        self
    }

    /// Adds an output with named terms, which rules can share. In a Mamdani system they are sets.
    pub fn output_with_terms<'a>(
        mut self,
        name: &str,
        range: (f64, f64),
        terms: impl IntoIterator<Item = (&'a str, Consequent)>,
    ) -> Self {
        let term = |(name, consequent): (&str, _)| Term { name: name.to_owned(), consequent };
        self.outputs
            .push(Output { terms: terms.into_iter().map(term).collect(), ..Output::new(name, range) });
        self
    }

    /// Adds a rule that names one such term for each output.
    pub fn rule_with_terms<'a>(mut self, when: When, then: impl IntoIterator<Item = &'a str>) -> Self {
        self.rules.push((when, then.into_iter().map(|name| Then::Named(name.to_owned())).collect()));
        self
    }

    /// Sets the operators.
    pub fn logic(self, logic: Logic) -> Self {
        Self { logic, ..self }
    }

    /// Resolves the names.
    ///
    /// # Errors
    /// If a name is unknown or a rule mixes "and" with "or", and as [`RuleBase::new`].
    pub fn build(mut self) -> Result<RuleBase> {
        let mut rules = Vec::new();
        for ((when, consequents), number) in self.rules.into_iter().zip(1..) {
            let connective = when.conditions.last().map_or(Connective::And, |last| last.0);
            let unmixed = when.conditions.iter().skip(1).all(|condition| condition.0 == connective);
            ensure!(unmixed, Inconsistent, "rule {number} mixes \"and\" with \"or\"; write it as two rules");
            check::count("consequents (one per output)", self.outputs.len(), consequents.len())?;
            let missing = |what: String| error!(Inconsistent, "rule {number}: there is no {what}");
            let mut conditions = Vec::new();
            for (_, input_name, set_name, negated) in when.conditions {
                let input = self.inputs.iter().position(|input| input.name == input_name);
                let input = input.ok_or_else(|| missing(format!("input {input_name:?}")))?;
                let set = self.inputs[input].sets.iter().position(|set| set.name == set_name);
                let set = set.ok_or_else(|| missing(format!("set {set_name:?} on {input_name:?}")))?;
                conditions.push(Condition { input, set, negated });
            }
            conditions.sort_by_key(|condition| condition.input);
            let mut conclusions = Vec::new();
            for (output, then) in self.outputs.iter_mut().zip(consequents) {
                conclusions.push(Some(match then {
                    Then::Own(consequent) => output.add(consequent),
                    Then::Named(name) => {
                        let term = output.terms.iter().position(|term| term.name == name);
                        term.ok_or_else(|| missing(format!("term {name:?} of {:?}", output.name)))?
                    }
                }));
            }
            rules.push(Rule { conditions, connective, weight: when.weight, conclusions });
        }
        RuleBase::new(self.inputs, self.outputs, rules, self.logic)
    }
}
