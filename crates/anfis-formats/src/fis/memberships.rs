//! Reading a line such as `MF1='low':'trimf',[0 5 10]`.

use anfis_core::Result;
use anfis_rules::{Consequent, FuzzySet, Lower, Shape, ShapeKind, Term};

use super::sections::Line;
use super::write::SHOULDER;

struct Membership<'a> {
    line: Line<'a>,
    name: &'a str,
    kind: &'a str,
    parameters: Vec<f64>,
    /// Any lists after the parameters: the lower scale and lags of a type-2 set.
    further: Vec<f64>,
}

impl<'a> Membership<'a> {
    /// It splits from the right, because a name may hold anything.
    fn of(line: Line<'a>) -> Result<Self> {
        let malformed = || line.invalid("expected 'name':'shape',[parameters]");
        let (name, rest) = line.text.rsplit_once(':').ok_or_else(malformed)?;
        let (kind, lists) = rest.split_once(',').ok_or_else(malformed)?;
        let (parameters, further) = lists.split_once(']').unwrap_or((lists, ""));
        let word = |text| Line { text: str::trim(text), ..line }.word();
        Ok(Self {
            line,
            name: word(name),
            kind: word(kind),
            parameters: line.numbers_that(parameters, |value| !value.is_nan())?,
            further: line.numbers(further)?,
        })
    }

    /// Some tools pad every list of parameters with zeros.
    fn without_padding(&self, count: usize) -> Result<&[f64]> {
        match self.parameters.split_at_checked(count) {
            Some((used, padding)) if padding.iter().all(|&value| value == 0.0) => Ok(used),
            _ => {
                let found = self.parameters.len();
                Err(self.line.invalid(format!("{} takes {count} parameter(s) here, not {found}", self.kind)))
            }
        }
    }
}

/// A set of an input, or of a Mamdani output.
pub(super) fn set(line: Line) -> Result<FuzzySet> {
    let membership = Membership::of(line)?;
    let kind = ShapeKind::from_name(membership.kind).map_err(|_| {
        line.unsupported(format!("the membership function {:?} is not supported here", membership.kind))
    })?;
    let parameters = membership.without_padding(kind.roles().len())?;
    let (lower, shape) =
        (&membership.further[..], shape(kind, parameters).map_err(|cause| line.invalid(cause))?);
    let shape = shape.with_lower(match *lower {
        [] => None,
        [scale, lag] => Some(Lower::new(scale, [lag; 2])),
        // A shoulder that has become a one-sided shape keeps the lag of the side that it has.
        [scale, left, right] if shape.kind() != kind => {
            Some(Lower::new(scale, [if shape.kind() == ShapeKind::LinearS { left } else { right }; 2]))
        }
        [scale, left, right] => Some(Lower::new(scale, [left, right])),
        _ => return Err(line.invalid("expected [parameters],[lower scale],[lower lags]")),
    });
    shape.check().map_err(|cause| line.invalid(cause))?;
    Ok(FuzzySet { name: membership.name.to_owned(), shape })
}

/// A triangle or trapezoid with a foot at infinity is a shoulder.
fn shape(kind: ShapeKind, parameters: &[f64]) -> Result<Shape> {
    let (left, top_left, top_right, right) = match (kind, parameters) {
        (ShapeKind::Trapezoid, &[a, b, c, d]) => (a, b, c, d),
        (ShapeKind::Triangle, &[a, b, c]) => (a, b, b, c),
        _ => return Shape::new(kind, parameters),
    };
    match (left <= -SHOULDER, right >= SHOULDER) {
        (true, true) => Shape::new(ShapeKind::LinearS, &[-SHOULDER; 2]),
        (false, true) => Shape::new(ShapeKind::LinearS, &[left, top_left]),
        // At a vertical side a trapezoid is still 1, and a falling line already 0.
        (true, false) if top_right == right => Shape::new(ShapeKind::LinearZ, &[right.next_up(); 2]),
        (true, false) => Shape::new(ShapeKind::LinearZ, &[top_right, right]),
        (false, false) => Shape::new(kind, parameters),
    }
}

/// A term of a Sugeno output.
pub(super) fn function(line: Line, inputs: usize) -> Result<Term> {
    let membership = Membership::of(line)?;
    let consequent = match membership.kind.to_ascii_lowercase().as_str() {
        "constant" => Consequent::Constant(membership.without_padding(1)?[0]),
        "linear" => Consequent::Linear(membership.without_padding(inputs + 1)?.to_vec()),
        kind => {
            return Err(line.unsupported(format!(
                "the output function {kind:?} is not supported in a Sugeno system, only constant and linear"
            )));
        }
    };
    if !membership.further.is_empty() || membership.parameters.iter().any(|value| value.is_infinite()) {
        return Err(line.invalid("a Sugeno term is one list of finite numbers"));
    }
    Ok(Term { name: membership.name.to_owned(), consequent })
}
