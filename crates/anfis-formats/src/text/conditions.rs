//! Reading the "if" part of a rule.

use anfis_core::Result;
use anfis_rules::{Condition, Connective, FuzzySet, Words, level_conditions};

use super::declarations::{Column, Declared, shape};
use super::phrases::MAY_BE_MISSING;
use super::tokens::Cursor;

const NEVER: f64 = f64::NEG_INFINITY;

/// What one clause says of its column.
enum Test {
    Set {
        set: usize,
        negated: bool,
    },
    /// The logarithm of each level's degree.
    Levels(Vec<f64>),
}

impl Declared {
    /// Takes the clauses between `if` and `then`.
    pub fn conditions(&mut self, cursor: &mut Cursor) -> Result<(Vec<Condition>, Connective)> {
        let mut clauses: Vec<(usize, Test)> = Vec::new();
        let mut connective = None;
        loop {
            let (column, test) = self.clause(cursor)?;
            let is_on_set = |test: &Test| matches!(test, Test::Set { .. });
            if clauses
                .iter()
                .any(|(other, earlier)| *other == column && is_on_set(earlier) == is_on_set(&test))
            {
                let name = &self.labels[column];
                return Err(cursor.invalid(format!(
                    "the rule tests {name:?} twice; write one condition, such \
                    as \"is low to medium\" or \"is a or b\""
                )));
            }
            clauses.push((column, test));
            let next = [("and", Connective::And), ("or", Connective::Or)]
                .into_iter()
                .find(|(word, _)| cursor.take(word));
            let Some((_, next)) = next else { break };
            if *connective.get_or_insert(next) != next {
                return Err(cursor.invalid(
                    "a rule cannot mix \"and\" with \"or\" between its conditions; write two rules",
                ));
            }
        }
        let connective = connective.unwrap_or(Connective::And);
        let mut conditions = Vec::new();
        for (column, test) in clauses {
            let column = &self.columns[column];
            match test {
                Test::Set { set, negated } => {
                    conditions.push(Condition { input: column.span.start, set, negated })
                }
                Test::Levels(mut logs) => {
                    // The lone indicator of a column with one level is always 1.
                    logs.splice(..0, (logs.len() == 1).then_some(NEVER));
                    conditions.extend(level_conditions(
                        &mut self.inputs,
                        column.levels().1,
                        &logs,
                        connective,
                    ));
                }
            }
        }
        conditions.sort_by_key(|condition| condition.input);
        Ok((conditions, connective))
    }

    fn clause(&mut self, cursor: &mut Cursor) -> Result<(usize, Test)> {
        let place = self.column(cursor)?;
        let (column, name) = (&self.columns[place], &self.labels[place]);
        let mut ahead = *cursor;
        let compares = ["<", ">", "=", "≤", "≥"].iter().any(|mark| ahead.take(mark));
        if column.is_number() && (compares || (ahead.take("is") && ahead.is_at_number())) {
            return Err(ahead.invalid(format!(
                "a condition names a word, and no number; declare words, as in \"{name}: low 20, high 40\", \
                 and write \"{name} is high\""
            )));
        }
        cursor.expect("is")?;
        let negated = cursor.take("not");
        let next = { *cursor }.name().unwrap_or_default();
        let is_on_missing = ["missing", "present"].contains(&next.to_lowercase().as_str())
            && !column.set_names.contains(&next);
        if column.is_number() && is_on_missing && !column.source.marks_missing {
            return Err(cursor.invalid(format!(
                "to test whether {name:?} is missing, declare it with \"; {MAY_BE_MISSING}\""
            )));
        }
        if !column.is_number() || is_on_missing {
            return Ok((place, Test::Levels(levels(cursor, column, name, negated)?)));
        }
        let input = &mut self.inputs[column.span.start];
        let set = match (shape(cursor)?, &column.words) {
            (Some(shape), _) => {
                input.sets.push(FuzzySet { name: String::new(), shape });
                input.sets.len() - 1
            }
            (None, Some(words)) => input.place_of(run(cursor, words, name)?),
            (None, None) => {
                let set = cursor.name()?;
                cursor.find(&format!("word of {name:?}"), &set, &column.set_names)?
            }
        };
        Ok((place, Test::Set { set, negated }))
    }
}

/// Passes an `or` that joins two values, and not two conditions.
fn takes_another_value(cursor: &mut Cursor) -> bool {
    let mut ahead = *cursor;
    ahead.take("or") && !(ahead.name().is_ok() && ahead.take("is")) && cursor.take("or")
}

/// Takes `A`, `A or more`, `A or less`, `A to B`, or neighbors as in `A or B`.
fn run(cursor: &mut Cursor, words: &Words, column: &str) -> Result<FuzzySet> {
    let word = |cursor: &mut Cursor| {
        cursor.name().and_then(|name| cursor.find(&format!("word of {column:?}"), &name, &words.names))
    };
    let mut first = word(cursor)?;
    let mut last = first;
    if cursor.take("to") {
        let other = word(cursor)?;
        (first, last) = (first.min(other), first.max(other));
    }
    while takes_another_value(cursor) {
        if cursor.take("more") {
            last = words.names.len() - 1;
        } else if cursor.take("less") {
            first = 0;
        } else {
            let other = word(cursor)?;
            if other + 1 < first || other > last + 1 {
                return Err(cursor
                    .invalid("the words of a condition must be neighbors; write two rules, or use \"not\""));
            }
            (first, last) = (first.min(other), last.max(other));
        }
    }
    if last - first + 1 == words.names.len() {
        return Err(cursor.invalid(format!("the condition holds for every {column:?}; leave it out")));
    }
    Ok(words.run(first..=last))
}

/// Takes `A`, `A (0.8) or B`, or `neither A nor B`.
fn levels(cursor: &mut Cursor, column: &Column, name: &str, negated: bool) -> Result<Vec<f64>> {
    let (names, _) = column.levels();
    let level = |cursor: &mut Cursor| {
        cursor.label().and_then(|label| cursor.find(&format!("category of {name:?}"), &label, &names))
    };
    if negated || cursor.take("neither") {
        let mut logs = vec![0.0; names.len()];
        logs[level(cursor)?] = NEVER;
        while cursor.take("nor") {
            logs[level(cursor)?] = NEVER;
        }
        if takes_another_value(cursor) {
            return Err(cursor.invalid("\"not A or B\" can be read in two ways; write \"neither A nor B\""));
        }
        return Ok(logs);
    }
    let mut logs = vec![NEVER; names.len()];
    loop {
        let level = level(cursor)?;
        logs[level] = 0.0;
        if cursor.take("(") {
            logs[level] = cursor.log_degree()?;
            cursor.expect(")")?;
        }
        if !takes_another_value(cursor) {
            return Ok(logs);
        }
    }
}
