//! A model in words.

use std::fmt;

use anfis_functions::FittedFunctions;
use anfis_model::Readout;
use anfis_record::RuleWords;
use anfis_rules::{Consequent, RuleBase, rounded, spoken};

use super::{Model, Predictor};

impl Model {
    /// Each rule or cluster in words, in one line.
    pub fn rule_texts(&self) -> Vec<String> {
        let joined = |words: RuleWords| [vec![words.text], words.details].concat().join("; ");
        self.rules_in_words().into_iter().map(joined).collect()
    }

    /// Each rule or cluster in words, with its further formulas and its share of the training rows.
    pub fn rules_in_words(&self) -> Vec<RuleWords> {
        (0..).map_while(|index| self.rule_words(index)).collect()
    }

    /// The same for one of them, unless the index is past [`rule_count`](Self::rule_count).
    pub fn rule_words(&self, index: usize) -> Option<RuleWords> {
        let mut words = RuleWords::default();
        words.text = self.rule_text(index)?;
        words.details = self.rule_details(index);
        words.coverage = self.record.summaries.get(index).map(|summary| summary.coverage);
        Some(words)
    }

    /// The main sentence of one rule or cluster, unless the index is past [`rule_count`](Self::rule_count).
    pub fn rule_text(&self, index: usize) -> Option<String> {
        let inference = match &self.predictor {
            Predictor::Rules(inference) => inference,
            Predictor::Functions(functions) => {
                let center = self.schema.input_names().into_iter().zip(functions.centers().get(index)?);
                let center: Vec<_> = center
                    .map(|(name, value)| format!("{} = {}", spoken(&name), rounded(*value, 4)))
                    .collect();
                return Some(format!("with u the membership in the cluster around {}", center.join(", ")));
            }
        };
        let base = inference.rules();
        let rule = base.rules().get(index)?;
        let Some(labels) = self.classes() else {
            return base.rule_text(index);
        };
        let column = spoken(&self.schema.target().columns()[0]);
        let conclusion = match self.record.summaries.get(index) {
            Some(summary) if inference.readout() == Readout::Softmax => {
                let mut shares: Vec<(&String, f64)> =
                    labels.iter().zip(summary.means.iter().copied()).collect();
                shares.sort_by(|a, b| b.1.total_cmp(&a.1));
                let likely = shares
                    .iter()
                    .enumerate()
                    .take(3)
                    .filter(|(rank, (_, share))| *rank == 0 || *share >= 0.15);
                likely
                    .map(|(_, (label, share))| format!("{label} ({:.0}%)", 100.0 * share))
                    .collect::<Vec<_>>()
                    .join(" or ")
            }
            _ => labels[base.favored_output(rule)].clone(),
        };
        Some(base.sentence(rule, &format!("{column} is {conclusion}")))
    }

    /// The formulas that the main sentence leaves out: class scores, or a cluster's functions.
    pub fn rule_details(&self, index: usize) -> Vec<String> {
        match &self.predictor {
            _ if index >= self.rule_count() => Vec::new(),
            Predictor::Rules(inference) if inference.readout() == Readout::Softmax => {
                score_formulas(inference.rules(), index)
            }
            Predictor::Rules(_) => Vec::new(),
            Predictor::Functions(functions) => self.function_formulas(functions, index),
        }
    }

    fn function_formulas(&self, functions: &FittedFunctions, index: usize) -> Vec<String> {
        let names: Vec<String> = functions
            .transforms()
            .iter()
            .map(|it| it.symbol().to_owned())
            .chain(self.schema.input_names().iter().map(|name| spoken(name)))
            .collect();
        let formula = |(coefficients, output): (&[f64], &String)| {
            let term = |(slope, name): (&f64, &String)| {
                format!(" {} {} {name}", if *slope < 0.0 { '-' } else { '+' }, rounded(slope.abs(), 4))
            };
            let terms: String = coefficients.iter().zip(&names).map(term).collect();
            let kind = if functions.has_classes() { "score of " } else { "" };
            let output = if functions.has_classes() { output.clone() } else { spoken(output) };
            format!("{kind}{output} = {}{terms}", rounded(coefficients[names.len()], 4))
        };
        functions.functions()[index].iter().zip(self.schema.target().outputs()).map(formula).collect()
    }
}

fn score_formulas(base: &RuleBase, index: usize) -> Vec<String> {
    let rule = &base.rules()[index];
    // Only the difference of two scores matters.
    if let [first, second] = base.outputs()
        && let [Some(Consequent::Linear(against)), Some(Consequent::Linear(with))] =
            [0, 1].map(|output| base.term(rule, output).map(|term| &term.consequent))
    {
        let odds =
            Consequent::Linear(with.iter().zip(against).map(|(with, against)| with - against).collect());
        return vec![format!(
            "log odds of {} against {} = {}",
            second.name,
            first.name,
            base.formula_text(&odds)
        )];
    }
    (0..base.outputs().len())
        .filter_map(|output| {
            Some(format!(
                "score of {} = {}",
                base.outputs()[output].name,
                base.formula_text(&base.term(rule, output)?.consequent)
            ))
        })
        .collect()
}

impl fmt::Display for Model {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (words, number) in self.rules_in_words().iter().zip(1..) {
            writeln!(out, "{number}. {}", words.text)?;
            words.details.iter().try_for_each(|line| writeln!(out, "   {line}"))?;
        }
        Ok(())
    }
}
