//! The "if" part of a sentence.

use super::spelling::{from_logarithm, rounded, spoken};
use super::wording::{Levels, Vocabulary, Wording};
use crate::{Condition, Connective, Rule, ShapeKind, Words};

impl Wording<'_> {
    /// A rule's conditions in words, unless it has none.
    pub fn conditions(&self, rule: &Rule) -> Option<String> {
        let parts = self.clauses(rule);
        (!parts.is_empty())
            .then(|| parts.join(if rule.connective == Connective::And { " and " } else { " or " }))
    }

    /// The same one by one. All that a rule says of one column of categories is one.
    fn clauses(&self, rule: &Rule) -> Vec<String> {
        let mut parts = Vec::new();
        let mut worded = 0;
        for condition in &rule.conditions {
            let place = self.levels.partition_point(|levels| levels.indicators.end <= condition.input);
            match self.levels.get(place).filter(|levels| levels.indicators.contains(&condition.input)) {
                Some(_) if condition.input < worded => {}
                Some(levels) => {
                    worded = levels.indicators.end;
                    parts.push(self.on_levels(rule, levels));
                }
                None => {
                    let name = spoken(&self.base.inputs()[condition.input].name_in_rules());
                    parts.push(format!(
                        "{name} is {}{}",
                        if condition.negated { "not " } else { "" },
                        self.set_text(condition)
                    ));
                }
            }
        }
        parts
    }

    /// What the set of a condition on a number is called, such as `medium or more` or `about 4100 ± 520`.
    pub fn set_text(&self, condition: &Condition) -> String {
        let (input, Some(set)) = (condition.input, self.base.set(condition)) else { return String::new() };
        let run = |words: &Words| {
            let names: Vec<String> = words.names.iter().map(|name| spoken(name)).collect();
            words.span_of(&set.shape).map(|span| Words::phrase(&names, span))
        };
        match (&self.vocabularies[input], set.shape.parameters()) {
            (Vocabulary::Words(words), _) => run(words).unwrap_or_default(),
            (Vocabulary::Named, _) => spoken(&set.name),
            (Vocabulary::Spelled, &[width, center]) if set.shape.kind() == ShapeKind::Gaussian => {
                let (center, width) = (self.position(input, center), rounded(width.abs(), self.digits));
                format!("about {center} ± {width}{}", self.lower(&set.shape))
            }
            (Vocabulary::Spelled, _) => self.shape(input, &set.shape),
        }
    }

    /// Each level that has a degree above 0, with that degree unless it is 1.
    fn on_levels(&self, rule: &Rule, Levels { column, indicators, names, other }: &Levels) -> String {
        let log_degree = |value: &dyn Fn(usize) -> f64| {
            self.base.log_degree_on(rule, indicators.clone(), value).unwrap_or(0.0)
        };
        let without_indicator = names.len() - indicators.len();
        let of_level = |(level, name): (usize, &String)| {
            (spoken(name), log_degree(&|at| f64::from(at + without_indicator == level)))
        };
        let further = other.iter().map(|(name, values)| (spoken(name), log_degree(&|at| values[at])));
        let mut degrees: Vec<(String, f64)> = names.iter().enumerate().map(of_level).chain(further).collect();
        degrees.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (inside, outside) =
            degrees.split_at(degrees.partition_point(|(_, log)| *log > f64::NEG_INFINITY));
        let is_crisp = inside.iter().all(|(_, log)| *log == 0.0);
        let listed = |levels: &[(String, f64)], joiner: &str| {
            let text =
                |(name, log): &(String, f64)| match from_logarithm(log.max(-1e15), self.digits).as_str() {
                    _ if is_crisp => name.clone(),
                    degree => format!("{name} ({degree})"),
                };
            levels.iter().map(text).collect::<Vec<_>>().join(joiner)
        };
        let column = spoken(column);
        match outside.len() {
            1 if is_crisp && inside.len() != 1 => format!("{column} is not {}", listed(outside, "")),
            2.. if is_crisp && (inside.is_empty() || inside.len() > outside.len() + 1) => {
                format!("{column} is neither {}", listed(outside, " nor "))
            }
            _ => format!("{column} is {}", listed(inside, " or ")),
        }
    }
}
