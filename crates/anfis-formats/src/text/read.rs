//! From rule text to a model's columns and rules.

use std::collections::HashMap;

use anfis_core::{Result, ensure};
use anfis_rules::{
    Combine, Connective, Consequent, Input, Logic, Mamdani, Output, Rule, RuleBase, Term, check_size,
};
use anfis_table::{Bounds, Schema, Source};

use super::conclusions::{Form, Predicted, coefficient};
use super::declarations::{Column, Declared, bounded};
use super::phrases::{
    AHEAD, AT_LEAST, AT_MOST, FILE_COLUMNS, MAMDANI_OPERATORS, MISSING_MARKS, OPERATORS, THRESHOLD,
};
use super::tokens::{Cursor, statements};
use crate::labels::label;

#[derive(Default)]
struct Reader {
    declared: Declared,
    predicted: Predicted,
    logic: Logic,
    mamdani: Option<Mamdani>,
    bounds: Bounds,
    threshold: Option<f64>,
    horizon: usize,
    file_columns: Vec<String>,
    missing_marks: Vec<String>,
    /// Each with its conclusions, which become its terms once all outputs are known.
    rules: Vec<(Rule, Vec<(usize, Term)>)>,
    starts: Vec<(usize, Term)>,
}

/// Reads rule text. Statements may come in any order.
///
/// # Errors
/// If a statement cannot be read or names what is not declared, with its line; and if a limit is passed.
pub fn read(text: &str) -> Result<(Schema, RuleBase)> {
    let statements = statements(text)?;
    let mut reader = Reader::default();
    let mut rules = Vec::new();
    for statement in &statements {
        let mut cursor = Cursor::new(statement);
        // People number their rules.
        if cursor.is_at_number() && cursor.has("then") {
            cursor.number()?;
            cursor.take(")");
        }
        if { cursor }.take("if") || { cursor }.take("always") || cursor.has("starts") {
            rules.push(cursor);
        } else {
            reader.declaration(&mut cursor)?;
        }
    }
    ensure!(!rules.is_empty(), Malformed, "there is no rule, such as \"if x is high then y +3\"");
    for mut cursor in rules {
        reader.rule(&mut cursor)?;
        cursor.finish()?;
    }
    reader.finish()
}

impl Reader {
    fn declaration(&mut self, cursor: &mut Cursor) -> Result<()> {
        if cursor.take("predict") {
            return self.predicted.read(cursor);
        }
        if cursor.has(":") {
            return self.declared.read(cursor);
        }
        if let Some((_, change)) = OPERATORS.iter().find(|(phrase, _)| cursor.take(phrase)) {
            self.logic = change(self.logic);
        } else if let Some((_, change)) = MAMDANI_OPERATORS.iter().find(|(phrase, _)| cursor.take(phrase)) {
            let (before, usual) = (self.mamdani.unwrap_or_default(), Mamdani::default());
            let after = change(before);
            if (before.defuzzifier != usual.defuzzifier && after.defuzzifier != before.defuzzifier)
                || (before.aggregation != usual.aggregation && after.aggregation != before.aggregation)
            {
                return Err(cursor.invalid("this contradicts an earlier \"use\" line"));
            }
            self.mamdani = Some(after);
        } else if cursor.take("use the") {
            let phrases = OPERATORS.iter().map(|it| it.0).chain(MAMDANI_OPERATORS.iter().map(|it| it.0));
            let phrases: Vec<String> = phrases.map(|it| format!("{it:?}")).collect();
            return Err(cursor.invalid(format!(
                "a default, such as the centroid, needs no line; the others are {}",
                phrases.join(", ")
            )));
        } else if cursor.take(AT_LEAST) {
            self.bounds =
                Bounds::new(bounded(cursor)?, self.bounds.high()).map_err(|cause| cursor.invalid(cause))?;
        } else if cursor.take(AT_MOST) {
            self.bounds =
                Bounds::new(self.bounds.low(), bounded(cursor)?).map_err(|cause| cursor.invalid(cause))?;
        } else if cursor.take(THRESHOLD) {
            self.threshold = Some(cursor.number()?);
        } else if cursor.take(AHEAD) {
            let rows = Some(cursor.number()?).filter(|rows| rows.fract() == 0.0 && *rows >= 1.0);
            self.horizon = rows
                .ok_or_else(|| cursor.invalid("the rows ahead must be a whole number, at least 1"))?
                as usize;
        } else if cursor.take(FILE_COLUMNS) {
            self.file_columns = cursor.list(Cursor::label)?;
        } else if cursor.take(MISSING_MARKS) {
            self.missing_marks = cursor.list(Cursor::label)?;
        } else {
            return Err(cursor.expected(
                "a rule that begins with \"if\", or a declaration such as \"age: low 20, high 60\"",
            ));
        }
        cursor.finish()
    }

    fn rule(&mut self, cursor: &mut Cursor) -> Result<()> {
        let (conditions, connective) = if cursor.take("always") {
            (Vec::new(), Connective::And)
        } else if cursor.take("if") {
            let conditions = self.declared.conditions(cursor)?;
            cursor.take(",");
            cursor.expect("then")?;
            conditions
        } else {
            return self.start(cursor);
        };
        let conclusions = self.predicted.conclusions(cursor, &self.declared)?;
        let weight = if cursor.take("with weight") { cursor.number()? } else { 1.0 };
        if !(0.0..=1.0).contains(&weight) {
            return Err(cursor.invalid(format!("a weight must be from 0 to 1, but is {weight}")));
        }
        let is_negative = |(_, term): &(usize, Term)| matches!(term.consequent, Consequent::Constant(..0.0));
        if self.logic.combine == Combine::Strongest && conclusions.iter().any(is_negative) {
            return Err(
                cursor.invalid("where the strongest rule wins, no rule may conclude a negative number")
            );
        }
        self.rules.push((Rule { conditions, connective, weight, conclusions: Vec::new() }, conclusions));
        check_size(self.rules.len(), self.declared.inputs.len(), self.predicted.names.len())
    }

    fn start(&mut self, cursor: &mut Cursor) -> Result<()> {
        let output = self.predicted.output(cursor)?;
        cursor.expect("starts at")?;
        if self.starts.iter().any(|(earlier, _)| *earlier == output) {
            return Err(cursor.invalid(format!("{:?} starts twice", self.predicted.names[output])));
        }
        self.starts.push((
            output,
            Term { name: String::new(), consequent: Consequent::Constant(coefficient(cursor)?) },
        ));
        self.predicted.settle(cursor, Form::Points)
    }

    fn finish(mut self) -> Result<(Schema, RuleBase)> {
        let implied = match self.predicted.form {
            Some(Form::Points) => Combine::WeightedSum,
            Some(Form::Class) => Combine::Strongest,
            Some(Form::Set) => Combine::Mamdani(self.mamdani.unwrap_or_default()),
            _ => self.logic.combine,
        };
        ensure!(
            [implied, Combine::WeightedAverage].contains(&self.logic.combine)
                && (self.mamdani.is_none() || self.predicted.form == Some(Form::Set)),
            Malformed,
            "a \"use\" line does not go with the form of the conclusions"
        );
        self.logic.combine = implied;
        for (at, name) in
            self.predicted.names.iter().enumerate().filter(|_| self.predicted.form == Some(Form::Set))
        {
            ensure!(
                self.predicted.ranges.get(at).is_some_and(Option::is_some),
                Malformed,
                "the sets of {name:?} need its range; end its line \"predict {name}\" with \"; from \
                 LOW to HIGH\""
            );
        }
        if self.predicted.form == Some(Form::Points) {
            let always = Rule {
                conditions: Vec::new(),
                connective: Connective::And,
                weight: 1.0,
                conclusions: Vec::new(),
            };
            self.rules.push((always, std::mem::take(&mut self.starts)));
        }
        let columns = self.declared.labels.iter().zip(&self.declared.columns);
        let sources =
            columns.map(|(label, column)| source(label, column, self.horizon)).collect::<Result<_>>()?;
        let schema = Schema::new(sources, self.predicted.target(), self.horizon)?
            .with_file_columns(self.file_columns)
            .with_missing_marks(self.missing_marks)
            .with_threshold(self.threshold)?
            .with_bounds(self.bounds)?;
        let mut inputs = self.declared.inputs;
        for column in self.declared.columns.iter().filter(|column| column.is_number()) {
            let input = &mut inputs[column.span.start];
            let is_sound = !self.logic.holds_inputs || column.range.is_some() || input.sets.is_empty();
            ensure!(
                is_sound,
                Malformed,
                "to hold {:?} near its range, declare it with \"; from LOW to HIGH\"",
                input.name
            );
            input.range = column
                .range
                .map_or_else(|| span_of_sets(input), |(low, high)| (input.read(low), input.read(high)));
        }
        let (mut outputs, rules) = with_terms(&self.predicted, self.rules, implied);
        label(&schema, &mut inputs, &mut outputs);
        Ok((schema, RuleBase::new(inputs, outputs, rules, self.logic)?))
    }
}

/// In a series, a label such as `x(t-6)` holds the lag.
fn source(label: &str, column: &Column, horizon: usize) -> Result<Source> {
    if horizon == 0 {
        return Ok(Source { name: label.to_owned(), ..column.source.clone() });
    }
    let (name, lag) =
        label.strip_suffix(')').and_then(|label| label.rsplit_once("(t")).unwrap_or((label, "?"));
    let lag = if lag.is_empty() { Some(0) } else { lag.strip_prefix('-').and_then(|rows| rows.parse().ok()) };
    ensure!(
        lag.is_some(),
        Malformed,
        "an input of a series is named like x(t) or x(t-6), and {label:?} is not"
    );
    Ok(Source { name: name.to_owned(), lag, ..column.source.clone() })
}

fn span(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let end = |pick: fn(f64, f64) -> f64| values.clone().reduce(pick).unwrap_or(0.0).clamp(-1e150, 1e150);
    (end(f64::min), end(f64::max))
}

fn span_of_sets(input: &Input) -> (f64, f64) {
    span(input.sets.iter().map(|set| set.shape.center()))
}

/// Where a rule says nothing of a class, or gives an output no points, it says 0.
fn with_terms(
    predicted: &Predicted,
    read: Vec<(Rule, Vec<(usize, Term)>)>,
    combine: Combine,
) -> (Vec<Output>, Vec<Rule>) {
    let mut outputs: Vec<Output> = predicted.names.iter().map(|name| Output::new(name, (0.0, 0.0))).collect();
    for (output, terms) in outputs.iter_mut().zip(&predicted.terms) {
        output.terms.clone_from(terms);
    }
    // Rules that give a name the same value share that term.
    let key = |output: usize, term: &Term| (output, term.name.clone(), format!("{:?}", term.consequent));
    let declared = predicted.terms.iter().enumerate();
    let mut places: HashMap<_, usize> = declared
        .flat_map(|(output, terms)| terms.iter().enumerate().map(move |(at, term)| (key(output, term), at)))
        .collect();
    let is_dense = predicted.class_column.is_some() || combine == Combine::WeightedSum;
    let mut rules = Vec::new();
    for (mut rule, conclusions) in read {
        rule.conclusions = vec![None; outputs.len()];
        for (output, term) in conclusions {
            let next = outputs[output].terms.len();
            let place =
                if term.name.is_empty() { next } else { *places.entry(key(output, &term)).or_insert(next) };
            outputs[output].terms.extend((place == next).then_some(term));
            rule.conclusions[output] = Some(place);
        }
        for (conclusion, output) in rule.conclusions.iter_mut().zip(&mut outputs).filter(|_| is_dense) {
            conclusion.get_or_insert_with(|| output.add(Consequent::Constant(0.0)));
        }
        rules.push(rule);
    }
    for (at, output) in outputs.iter_mut().enumerate() {
        let constants = output.terms.iter().map(|term| term.consequent.slopes_and_constant().1);
        output.range = predicted.ranges.get(at).copied().flatten().unwrap_or_else(|| span(constants));
    }
    (outputs, rules)
}
