//! The "then" part of a sentence.

use super::spelling::{rounded, spoken};
use super::wording::Wording;
use crate::{Combine, Consequent, Rule};

impl Wording<'_> {
    /// Whether each rule only names a class, and the strongest wins.
    pub fn names_classes(&self) -> bool {
        self.names_classes
    }

    pub(super) fn each_rule_names_a_class(&self) -> bool {
        self.base.logic().combine == Combine::Strongest
            && self.base.rules().iter().all(|rule| self.named_class(rule).is_some())
    }

    /// Whether the rules give the log odds of the second of two classes. Only that difference of their scores
    /// matters.
    pub fn gives_log_odds(&self) -> bool {
        self.class_column.is_some()
            && self.base.outputs().len() == 2
            && self.base.logic().combine != Combine::Strongest
    }

    /// What rules call an output, such as `mpg` or `score of setosa`.
    pub fn output_name(&self, output: usize) -> String {
        let name = spoken(&self.base.outputs()[output].name);
        match self.class_column {
            None => name,
            Some(_) if self.gives_log_odds() => format!("log odds of {name}"),
            Some(_) => format!("score of {name}"),
        }
    }

    /// The outputs that a rule speaks of, with what it says.
    pub fn consequents(&self, rule: &Rule) -> Vec<(usize, Consequent)> {
        let of_output = |output: usize| Some((output, self.base.term(rule, output)?.consequent.clone()));
        let all: Vec<_> = (0..self.base.outputs().len()).filter_map(of_output).collect();
        match &all[..] {
            [(_, first), (_, second)] if self.gives_log_odds() => vec![(1, second.less(first))],
            _ => all,
        }
    }

    pub(super) fn starts(&self, rule: &Rule) -> Vec<String> {
        let start = |(output, start): (usize, Consequent)| {
            format!("{} starts at {}", self.output_name(output), self.formula(&start))
        };
        self.consequents(rule).into_iter().map(start).collect()
    }

    /// At least one.
    pub(super) fn conclusions(&self, rule: &Rule) -> Vec<String> {
        if let (Some(column), Some(class)) =
            (&self.class_column, self.named_class(rule).filter(|_| self.names_classes))
        {
            return vec![format!("{} is {}", spoken(column), spoken(&self.base.outputs()[class].name))];
        }
        let conclusion = |(output, consequent): (usize, Consequent)| {
            let (name, formula) = (self.output_name(output), self.formula(&consequent));
            let term = self.base.term(rule, output).map_or("", |term| &term.name);
            match consequent {
                Consequent::Set { shape, negated } => {
                    let set =
                        if self.names_output_sets[output] { spoken(term) } else { self.output_shape(&shape) };
                    Some(format!("{name} is {}{set}", if negated { "not " } else { "" }))
                }
                Consequent::Constant(points) if self.base.start().is_some() => (points != 0.0)
                    .then(|| format!("{name} {}{formula}", if points > 0.0 { "+" } else { "" })),
                _ if term.is_empty() || self.class_column.is_some() => Some(format!("{name} = {formula}")),
                _ => Some(format!("{name} is {} ({formula})", spoken(term))),
            }
        };
        let all: Vec<String> = self.consequents(rule).into_iter().filter_map(conclusion).collect();
        if all.is_empty() { vec!["nothing".to_owned()] } else { all }
    }

    fn named_class(&self, rule: &Rule) -> Option<usize> {
        if self.class_column.is_none() || self.base.logic().combine != Combine::Strongest {
            return None;
        }
        let class = self.base.favored_output(rule);
        let is_its_indicator = |output: usize| {
            self.base
                .term(rule, output)
                .is_some_and(|term| term.consequent == Consequent::Constant(f64::from(output == class)))
        };
        (0..self.base.outputs().len()).all(is_its_indicator).then_some(class)
    }

    /// An indicator reads `[sex is F]`, and is 1 or 0.
    pub(super) fn formula(&self, consequent: &Consequent) -> String {
        let (slopes, constant) = consequent.slopes_and_constant();
        let indicator = |column: &str, level: &str| format!("[{} is {}]", spoken(column), spoken(level));
        let mut terms = Vec::new();
        for (at, (&slope, input)) in
            slopes.iter().zip(self.base.inputs()).enumerate().filter(|(_, (slope, _))| **slope != 0.0)
        {
            let name = input
                .category
                .as_ref()
                .map_or_else(|| spoken(&input.name_in_rules()), |of| indicator(&of.column, &of.level));
            terms.push((slope, self.digits_for(at), name));
        }
        for levels in self.levels.iter().filter(|_| !slopes.is_empty()) {
            let Some((name, values)) = &levels.other else { continue };
            let slope: f64 = slopes[levels.indicators.clone()]
                .iter()
                .zip(values)
                .map(|(slope, value)| slope * value)
                .sum();
            terms.extend((slope != 0.0).then(|| (slope, self.digits, indicator(&levels.column, name))));
        }
        let mut text =
            rounded(constant, terms.iter().map(|&(_, digits, _)| digits).fold(self.digits, usize::max));
        for (slope, digits, name) in terms {
            text +=
                &format!(" {} {} {name}", if slope < 0.0 { '-' } else { '+' }, rounded(slope.abs(), digits));
        }
        text
    }
}
