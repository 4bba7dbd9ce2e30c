//! Rules as data: tables of the rules and the words, and of their degrees and strengths on some rows.

use anfis_core::{AsSamples, Matrix, Result, error};
use anfis_formats::text::wording;
use anfis_rules::{Condition, Consequent, FuzzySet, RuleBase, Vocabulary, Wording};
use anfis_table::{Cells, Table};

use super::Model;

impl Model {
    /// A row for each rule: its `rule` number from 1, its `conditions`, its whole `text` and its `coverage`
    /// of the training rows. Where conclusions are constants, a column for each output holds them. The start
    /// of plain rules is rule 0.
    ///
    /// # Errors
    /// If these are fuzzy functions.
    pub fn rule_table(&self) -> Result<Table> {
        let base = self.rules_for_tables()?;
        let wording = wording(&self.schema, &base);
        let order: Vec<usize> = base.start().into_iter().chain(0..self.rule_count()).collect();
        let numbers = |of: &dyn Fn(usize) -> Option<f64>| {
            Cells::Numbers(order.iter().map(|&at| of(at).unwrap_or(f64::NAN)).collect())
        };
        let texts =
            |of: &dyn Fn(usize) -> Option<String>| Cells::Text(order.iter().map(|&at| of(at)).collect());
        let mut table = Table::from_columns([
            ("rule", numbers(&|at| Some(if base.start() == Some(at) { 0.0 } else { at as f64 + 1.0 }))),
            ("conditions", texts(&|at| wording.conditions(&base.rules()[at]))),
        ])?;
        let has_constants = !base.is_first_order() && base.mamdani().is_none();
        for output in (usize::from(wording.gives_log_odds())..base.outputs().len()).filter(|_| has_constants)
        {
            let constant = |at: usize| {
                wording.consequents(&base.rules()[at]).into_iter().find_map(|said| match said {
                    (own, Consequent::Constant(value)) if own == output => Some(value),
                    _ => None,
                })
            };
            let name = if self.classes().is_some() {
                wording.output_name(output)
            } else {
                base.outputs()[output].name.clone()
            };
            let is_taken = ["rule", "conditions", "coverage", "text"].contains(&name.as_str());
            table =
                table.with(if is_taken { format!("{name} (target)") } else { name }, numbers(&constant))?;
        }
        let coverage = numbers(&|at| self.record.summaries.get(at).map(|summary| summary.coverage));
        table.with("coverage", coverage)?.with("text", texts(&|at| wording.sentence(at)))
    }

    /// A row for each word or other set of a numeric input: the `input`, the `word`, its `peak`, and the
    /// `lowest` and
    /// `highest` value beyond which its degree is 0, if there is one.
    ///
    /// # Errors
    /// If these are fuzzy functions.
    pub fn word_table(&self) -> Result<Table> {
        let base = self.rules_for_tables()?;
        let words = words(&base, &wording(&self.schema, &base));
        let numbers = |of: fn(&FuzzySet) -> f64| {
            Cells::Numbers(
                words
                    .iter()
                    .map(|(_, set)| Some(of(set)).filter(|it| it.abs() <= 1e100).unwrap_or(f64::NAN))
                    .collect(),
            )
        };
        Table::from_columns([
            ("input", Cells::text(words.iter().map(|(input, _)| base.inputs()[*input].name_in_rules()))),
            ("word", Cells::text(words.iter().map(|(_, set)| &set.name))),
            ("peak", numbers(|set| set.shape.center())),
            ("lowest", numbers(|set| set.shape.support().0)),
            ("highest", numbers(|set| set.shape.support().1)),
        ])
    }

    /// Each row's degree in each word of the [`word_table`](Self::word_table), in columns named like `age is
    /// low`. A type-2 set also has a column like `age is low (lower)`.
    ///
    /// # Errors
    /// If these are fuzzy functions, or the rows are not finite or have the wrong width.
    pub fn degrees(&self, inputs: &(impl AsSamples + ?Sized)) -> Result<Table> {
        let (base, inputs) = (self.rules_for_tables()?, inputs.as_samples()?);
        inputs.require_columns(self.schema.width())?;
        let read = base.reading().apply(&inputs);
        let mut columns = Vec::new();
        for (input, FuzzySet { name, shape }) in words(&base, &wording(&self.schema, &base)) {
            let name = format!("{} is {name}", base.inputs()[input].name_in_rules());
            columns
                .push((name.clone(), Cells::Numbers(read.column(input).map(|x| shape.degree(x)).collect())));
            if shape.lower().is_some() {
                let degrees = read.column(input).map(|x| shape.lower_degree(x, shape.degree(x)));
                columns.push((format!("{name} (lower)"), Cells::Numbers(degrees.collect())));
            }
        }
        Table::from_columns(columns)
    }

    /// For each row, the factor on what each rule or cluster says: a plain rule's strength, and otherwise the
    /// strength's share of all. Its columns are named like `rule 1`.
    ///
    /// # Errors
    /// If there are no rules, or the rows are not finite or have the wrong width.
    pub fn strengths(&self, inputs: &(impl AsSamples + ?Sized)) -> Result<Table> {
        let shares: Matrix = self.predictor.shares(&inputs.as_samples()?)?;
        let column =
            |rule: usize| (format!("rule {}", rule + 1), Cells::Numbers(shares.column(rule).collect()));
        Table::from_columns((0..self.rule_count()).map(column))
    }

    fn rules_for_tables(&self) -> Result<RuleBase> {
        self.labeled_rules().ok_or_else(|| error!(Incompatible, "fuzzy functions have no rules or words"))
    }
}

/// The sets of the numeric inputs as the rules call them, without runs of words.
fn words(base: &RuleBase, wording: &Wording) -> Vec<(usize, FuzzySet)> {
    let mut all: Vec<(usize, FuzzySet)> = Vec::new();
    for (input, variable) in base.inputs().iter().enumerate().filter(|(_, it)| it.category.is_none()) {
        let first = all.len();
        let spelled = |(set, own): (usize, &FuzzySet)| FuzzySet {
            name: wording.set_text(&Condition { input, set, negated: false }),
            ..*own
        };
        let sets = match wording.vocabulary(input) {
            Some(Vocabulary::Words(words)) => words.sets(),
            Some(Vocabulary::Named) => variable.sets.clone(),
            _ => variable.sets.iter().enumerate().map(spelled).collect(),
        };
        for set in sets {
            if all[first..].iter().all(|(_, known)| known.name != set.name) {
                all.push((input, set));
            }
        }
    }
    all
}
