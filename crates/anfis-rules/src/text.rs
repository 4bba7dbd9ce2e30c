//! Rules in words.

use std::collections::HashSet;
use std::fmt;

use crate::{Category, Condition, Connective, Consequent, Rule, RuleBase};

/// A number to so many significant digits, without trailing zeros.
pub fn rounded(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.0$e}", digits.clamp(1, 17) - 1).parse().unwrap_or(value);
    if rounded == 0.0 || (1e-5..1e12).contains(&rounded.abs()) {
        format!("{}", rounded + 0.0)
    } else {
        format!("{rounded:e}")
    }
}

/// A share from 0 to 1 as a percentage with one decimal.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// A column's name in a rule, where one such as `2` must not be taken for a number.
pub fn spoken(name: &str) -> String {
    let stem = name.split("(t").next().unwrap_or(name);
    if stem.parse::<f64>().is_ok_and(f64::is_finite) { format!("column_{name}") } else { name.to_owned() }
}

/// Enough significant digits to tell values apart across a range, even one far from zero.
fn digits_for((low, high): (f64, f64), at_least: usize) -> usize {
    let offset = low.abs().max(high.abs()) / (high - low);
    at_least + if offset.is_finite() { offset.log10().clamp(0.0, 10.0) as usize } else { 0 }
}

impl RuleBase {
    /// One rule in words, such as `if weight is high (about 4100) then mpg = 31.2 - 0.0041 weight`.
    ///
    /// `None` if there is no such rule.
    pub fn rule_text(&self, index: usize) -> Option<String> {
        Some(self.whole_text(self.rules().get(index)?))
    }

    fn whole_text(&self, rule: &Rule) -> String {
        let conclusions: Vec<String> =
            (0..self.outputs().len()).filter_map(|output| self.conclusion_text(rule, output)).collect();
        self.sentence(
            rule,
            &if conclusions.is_empty() { "nothing".to_owned() } else { conclusions.join(" and ") },
        )
    }

    /// A rule's conditions and weight around a conclusion that the caller has worded.
    pub fn sentence(&self, rule: &Rule, conclusion: &str) -> String {
        let weight = if rule.weight == 1.0 {
            String::new()
        } else {
            format!(" (rule weight {})", rounded(rule.weight, 3))
        };
        match self.conditions_text(rule) {
            Some(conditions) => format!("if {conditions} then {conclusion}{weight}"),
            None if self.rules().len() > 1 && rule.weight < 0.5 => format!("otherwise {conclusion}{weight}"),
            None => format!("always {conclusion}{weight}"),
        }
    }

    /// A rule's conditions in words, unless it has none.
    pub fn conditions_text(&self, rule: &Rule) -> Option<String> {
        let all = rule.connective == Connective::And;
        let tests: Vec<_> = rule.conditions.iter().filter_map(|it| self.category_test(it)).collect();
        let (mut words, mut worded) = (Vec::new(), HashSet::new());
        for condition in &rule.conditions {
            match self.category_test(condition) {
                // "sex is F" already says that it is not M, so a column's tests are worded together.
                Some((column, ..)) if all => {
                    if worded.insert(column) {
                        let affirmed = tests.iter().any(|&(other, _, affirmed)| other == column && affirmed);
                        let levels = tests.iter().filter(|test| test.0 == column && test.2 == affirmed);
                        let levels: Vec<&str> = levels.map(|test| test.1).collect();
                        words.push(format!("{} is {}{}", spoken(column), not(!affirmed), levels.join(" / ")));
                    }
                }
                Some((column, level, affirmed)) => {
                    words.push(format!("{} is {}{level}", spoken(column), not(!affirmed)))
                }
                None => words.extend(self.condition_text(condition)),
            }
        }
        (!words.is_empty()).then(|| words.join(if all { " and " } else { " or " }))
    }

    /// What a rule says of one output, such as `mpg = 31.2 - 0.0041 weight`.
    pub fn conclusion_text(&self, rule: &Rule, output: usize) -> Option<String> {
        let term = self.term(rule, output)?;
        let name = spoken(&self.outputs()[output].name);
        let formula = self.formula_text(&term.consequent);
        Some(if term.name.is_empty() {
            format!("{name} = {formula}")
        } else {
            format!("{name} is {} ({formula})", term.name)
        })
    }

    /// A consequent as a formula. An indicator reads `[sex is F]`, and is 1 or 0.
    pub fn formula_text(&self, consequent: &Consequent) -> String {
        let (slopes, constant) = consequent.slopes_and_constant();
        let used = || slopes.iter().zip(self.inputs()).filter(|(slope, _)| **slope != 0.0);
        let digits = used().map(|(_, input)| digits_for(input.range, 4)).max().unwrap_or(4);
        let mut text = rounded(constant, digits);
        for (slope, input) in used() {
            let name = input
                .category
                .as_ref()
                .map_or(spoken(&input.name), |of| format!("[{} is {}]", spoken(&of.column), of.level));
            let sign = if *slope < 0.0 { '-' } else { '+' };
            text += &format!(" {sign} {} {name}", rounded(slope.abs(), digits_for(input.range, 4)));
        }
        text
    }

    fn condition_text(&self, condition: &Condition) -> Option<String> {
        let set = self.set(condition)?;
        let input = &self.inputs()[condition.input];
        let about = rounded(set.shape.center(), digits_for(input.range, 3));
        Some(format!("{} is {}{} (about {about})", spoken(&input.name), not(condition.negated), set.name))
    }

    /// For a condition on an indicator: the column, a level, and whether the condition favors it.
    fn category_test(&self, condition: &Condition) -> Option<(&str, &str, bool)> {
        let shape = self.set(condition)?.shape;
        let Category { column, level, other } = self.inputs()[condition.input].category.as_ref()?;
        let favored = (shape.log_degree(1.0) > shape.log_degree(0.0)) != condition.negated;
        Some(match other {
            Some(other) if !favored => (column, other, true),
            _ => (column, level, favored),
        })
    }
}

fn not(negated: bool) -> &'static str {
    if negated { "not " } else { "" }
}

impl fmt::Display for RuleBase {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (rule, number) in self.rules().iter().zip(1..) {
            writeln!(out, "{number}. {}", self.whole_text(rule))?;
        }
        Ok(())
    }
}
