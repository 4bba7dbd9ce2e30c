//! Reading what is predicted, and the "then" part of a rule.

use anfis_core::Result;
use anfis_rules::{Consequent, FuzzySet, ShapeKind, Term};
use anfis_table::{MAX_CLASSES, Target};

use super::declarations::{Declared, named_set, range, require_distinct, shape};
use super::phrases::ONE_OF;
use super::tokens::Cursor;

/// The form of a conclusion, which says how rules combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `y +3` or `y starts at 3`: the weighted sum.
    Points,
    /// `y = 3 + 2 x`: the weighted mean.
    Value,
    /// `class is a`: the strongest rule wins.
    Class,
    /// `y is high`, where that is a fuzzy set: Mamdani inference.
    Set,
}

#[derive(Default)]
pub struct Predicted {
    /// The column, if the outputs are its classes.
    pub class_column: Option<String>,
    pub names: Vec<String>,
    /// One for each output that a `predict` line has declared. Without such a line, conclusions name the
    /// targets.
    pub ranges: Vec<Option<(f64, f64)>>,
    /// Likewise its declared terms.
    pub terms: Vec<Vec<Term>>,
    pub form: Option<Form>,
}

impl Predicted {
    /// Takes what follows `predict`.
    pub fn read(&mut self, cursor: &mut Cursor) -> Result<()> {
        let columns = cursor.list(Cursor::name)?;
        let has_classes = cursor.take(&format!(": {ONE_OF}"));
        if self.class_column.is_some() || (has_classes && self.names.len() + columns.len() > 1) {
            return Err(cursor.invalid("a model that predicts a class predicts nothing else"));
        }
        if has_classes {
            self.names = cursor.list(Cursor::label)?;
            self.class_column = columns.into_iter().next();
        } else {
            self.names.extend(columns);
        }
        self.require_few(cursor)?;
        require_distinct(cursor, &self.names)?;
        let terms = if !has_classes && cursor.take(":") { declared_terms(cursor)? } else { Vec::new() };
        self.terms.resize(self.names.len(), terms);
        let range = cursor.take("; from").then(|| range(cursor)).transpose()?;
        self.ranges.resize(self.names.len(), range);
        cursor.finish()
    }

    fn require_few(&self, cursor: &Cursor) -> Result<()> {
        if self.names.len() <= MAX_CLASSES {
            Ok(())
        } else {
            Err(cursor.invalid(format!("there are more than {MAX_CLASSES} targets or classes")))
        }
    }

    pub fn target(&self) -> Target {
        match self.class_column.clone() {
            Some(column) => Target::Classes { column, labels: self.names.clone() },
            None => Target::Numbers(self.names.clone()),
        }
    }

    /// Takes a target's name, or a class's, which may follow `score of` or `log odds of`.
    pub fn output(&mut self, cursor: &mut Cursor) -> Result<usize> {
        if self.class_column.is_some() {
            let _ = cursor.take("score of") || (self.names.len() == 2 && cursor.take("log odds of"));
            return cursor.label().and_then(|label| cursor.find("class", &label, &self.names));
        }
        let name = cursor.name()?;
        let found = cursor.find("target", &name, &self.names);
        if found.is_ok() || !self.ranges.is_empty() {
            return found;
        }
        // A second name is more likely a slip than a second target.
        if !self.names.is_empty() || name.starts_with("score of ") || name.starts_with("log odds of ") {
            return Err(cursor.invalid(format!(
                "{name:?} is no target; several targets need a line \"predict \
                A, B\", and classes \"predict NAME: {ONE_OF} A, B\""
            )));
        }
        self.names.push(name);
        Ok(0)
    }

    pub fn settle(&mut self, cursor: &Cursor, form: Form) -> Result<()> {
        if *self.form.get_or_insert(form) == form {
            return Ok(());
        }
        Err(cursor.invalid(
            "all rules must conclude alike: with points such as +3, with numbers, with fuzzy sets, \
                or with a class",
        ))
    }

    /// Takes the conclusions of one rule.
    pub fn conclusions(&mut self, cursor: &mut Cursor, declared: &Declared) -> Result<Vec<(usize, Term)>> {
        let mut all: Vec<(usize, Term)> = Vec::new();
        if cursor.take("nothing") {
            return Ok(all);
        }
        loop {
            let (form, output, term) = self.conclusion(cursor, declared)?;
            self.settle(cursor, form)?;
            if all.iter().any(|(earlier, _)| *earlier == output) {
                return Err(cursor.invalid(format!("the rule speaks of {:?} twice", self.names[output])));
            }
            all.push((output, term));
            if form == Form::Class || !cursor.take("and") {
                return Ok(all);
            }
        }
    }

    fn conclusion(&mut self, cursor: &mut Cursor, declared: &Declared) -> Result<(Form, usize, Term)> {
        let unnamed = |consequent| Term { name: String::new(), consequent };
        let mut ahead = *cursor;
        if let (Some(column), Ok(name)) = (&self.class_column, ahead.name())
            && ahead.take("is")
        {
            *cursor = ahead;
            cursor.find("target", &name, std::slice::from_ref(column))?;
            return Ok((Form::Class, self.output(cursor)?, unnamed(Consequent::Constant(1.0))));
        }
        let output = self.output(cursor)?;
        if cursor.take("=") {
            return Ok((Form::Value, output, unnamed(formula(cursor, declared)?)));
        }
        if cursor.take("is") {
            let term = self.term(cursor, declared, output)?;
            let form =
                if matches!(term.consequent, Consequent::Set { .. }) { Form::Set } else { Form::Value };
            return Ok((form, output, term));
        }
        let sign = cursor.sign().ok_or_else(|| cursor.expected("points such as +3, or \"=\""))?;
        Ok((Form::Points, output, unnamed(Consequent::Constant(sign * coefficient(cursor)?))))
    }

    /// Takes what follows `is`: a declared term, a name with its value, or a shape. A set may follow `not`.
    fn term(&self, cursor: &mut Cursor, declared: &Declared, output: usize) -> Result<Term> {
        let negated = cursor.take("not");
        let mut ahead = *cursor;
        // A term may have the name of a shape, as in `y is s (5)`.
        let has_value = ahead.name().is_ok()
            && ahead.take("(")
            && formula(&mut ahead, declared).is_ok()
            && ahead.take(")");
        let mut term = match if has_value || !is_at_shape(*cursor) { None } else { shape(cursor)? } {
            Some(shape) => Term { name: String::new(), consequent: shape.into() },
            None => self.named_term(cursor, declared, output)?,
        };
        match &mut term.consequent {
            Consequent::Set { negated: is_negated, .. } => *is_negated = negated,
            _ if negated => {
                return Err(cursor.invalid("\"not\" can only come before a fuzzy set, and not a number"));
            }
            _ => {}
        }
        Ok(term)
    }

    fn named_term(&self, cursor: &mut Cursor, declared: &Declared, output: usize) -> Result<Term> {
        let (name, target) = (cursor.name()?, &self.names[output]);
        if cursor.take("(") {
            let consequent = formula(cursor, declared)?;
            return cursor.expect(")").map(|()| Term { name, consequent });
        }
        let Some(terms) = self.terms.get(output).filter(|terms| !terms.is_empty()) else {
            return Err(cursor.expected(format!(
                "the value of {name:?}, such as \"{name} (5)\", or a line such as \
                 \"predict {target}: {name} 5, …\" or \"predict {target}: {name} = triangle(0, 5, 10), …\""
            )));
        };
        let names: Vec<String> = terms.iter().map(|term| term.name.clone()).collect();
        Ok(terms[cursor.find(&format!("word of {target:?}"), &name, &names)?].clone())
    }
}

fn is_at_shape(mut ahead: Cursor) -> bool {
    ahead.name().is_ok_and(|name| name.eq_ignore_ascii_case("about") || ShapeKind::from_name(&name).is_ok())
}

/// Takes `NAME = SHAPE, …` for fuzzy sets, or `NAME NUMBER, …` for constants.
fn declared_terms(cursor: &mut Cursor) -> Result<Vec<Term>> {
    let set = |cursor: &mut Cursor| {
        named_set(cursor).map(|FuzzySet { name, shape }| Term { name, consequent: shape.into() })
    };
    let constant = |cursor: &mut Cursor| {
        let name = cursor.name()?;
        if !cursor.is_at_number() {
            return Err(
                cursor.expected(format!("the value of {name:?}, or {ONE_OF:?} before a list of classes"))
            );
        }
        Ok(Term { name, consequent: Consequent::Constant(coefficient(cursor)?) })
    };
    let terms = if cursor.has("=") { cursor.list(set)? } else { cursor.list(constant)? };
    require_distinct(cursor, &terms.iter().map(|term| term.name.clone()).collect::<Vec<_>>()).map(|()| terms)
}

/// Takes a sum of numbers, of numbers times inputs, and of numbers times `[COLUMN is LEVEL]`.
fn formula(cursor: &mut Cursor, declared: &Declared) -> Result<Consequent> {
    let mut slopes = vec![0.0; declared.inputs.len()];
    let mut constant = 0.0;
    let mut sign = cursor.sign().or(Some(1.0));
    while let Some(factor) = sign {
        let number = cursor.is_at_number().then(|| coefficient(cursor)).transpose()?;
        let factor = factor * number.unwrap_or(1.0);
        let is_product = cursor.take("*") || cursor.take("×") || number.is_none();
        if cursor.take("[") {
            match indicator(cursor, declared)? {
                (input, true) => slopes[input] += factor,
                (input, false) => (slopes[input], constant) = (slopes[input] - factor, constant + factor),
            }
        } else if is_product || { *cursor }.name().is_ok() {
            let column = &declared.columns[declared.column(cursor)?];
            if !column.is_number() {
                return Err(cursor.invalid("a category in a formula is written like [color is red]"));
            }
            slopes[column.span.start] += factor;
        } else {
            constant += factor;
        }
        sign = cursor.sign();
    }
    if slopes.iter().all(|&slope| slope == 0.0) {
        return Ok(Consequent::Constant(constant));
    }
    slopes.push(constant);
    Ok(Consequent::Linear(slopes))
}

/// The input, and whether it is 1 for the level, and not 0.
fn indicator(cursor: &mut Cursor, declared: &Declared) -> Result<(usize, bool)> {
    let column = declared.column(cursor)?;
    cursor.expect("is")?;
    let (levels, indicators) = declared.columns[column].levels();
    let known = if indicators.is_empty() { &[] } else { &levels[..] };
    let label = cursor.label()?;
    let level = cursor.find(&format!("category of {:?}", declared.labels[column]), &label, known)?;
    cursor.expect("]")?;
    Ok(if levels.len() == 2 { (indicators.start, level == 1) } else { (indicators.start + level, true) })
}

pub fn coefficient(cursor: &mut Cursor) -> Result<f64> {
    let value = cursor.number()?;
    if value.abs() <= 1e200 {
        Ok(value)
    } else {
        Err(cursor.invalid("a number is past the limit of ±1e200"))
    }
}
