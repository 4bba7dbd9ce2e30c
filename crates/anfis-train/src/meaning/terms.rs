//! Where the terms of the outputs may move.

use anfis_model::Consequents;
use anfis_rules::RuleBase;
use faer::{Mat, MatRef};

use super::kept::{MARGIN, Meaning};
use crate::limits::{Limits, Place};
use crate::linalg::{Cholesky, leave_out};

/// Its lists follow [`Consequents::values`].
#[derive(Clone, Debug)]
pub(crate) struct TermLimits {
    /// The coefficients that do not move.
    pub held: Vec<bool>,
    /// For those and for words, the given value, which they keep or shrink toward.
    pub given: Vec<Option<f64>>,
    /// For each output.
    limits: Vec<Limits>,
}

impl Meaning {
    /// The limits of the consequents that were made from a rule base, which is in the units of training.
    pub fn term_limits(&self, base: &RuleBase, consequents: &Consequents) -> TermLimits {
        let (size, width) = (consequents.per_output(), consequents.slopes + 1);
        let count = consequents.values.len();
        let mut all = TermLimits { held: vec![false; count], given: vec![None; count], limits: Vec::new() };
        for (at, output) in base.outputs().iter().enumerate() {
            let (values, words) = (&consequents.values[at * size..][..size], self.words(base, at));
            let mut places = Vec::new();
            for term in 0..output.terms.len() {
                let (is_word, is_locked) = (words.contains(&term), self.locks.terms.contains(&(at, term)));
                let constant = term * width + consequents.slopes;
                for place in (term * width..=constant).filter(|_| is_word || is_locked) {
                    all.held[at * size + place] = is_locked || place < constant;
                    all.given[at * size + place] = Some(values[place]);
                }
                if is_word {
                    places.push(Place {
                        coordinate: (!is_locked).then_some(constant),
                        start: values[constant],
                    });
                }
            }
            all.limits.push(in_order(places, output.range));
        }
        all
    }
}

/// Words of equal value have no order among themselves.
fn in_order(mut places: Vec<Place>, range: (f64, f64)) -> Limits {
    let mut limits = Limits::default();
    places.sort_by(|a, b| a.start.total_cmp(&b.start));
    places.iter().for_each(|&place| limits.keep_within(place, range));
    let levels: Vec<&[Place]> = places.chunk_by(|a, b| a.start == b.start).collect();
    for &[lower, higher] in levels.array_windows() {
        for &below in lower {
            higher.iter().for_each(|&above| limits.keep_apart(below, above, MARGIN * (range.1 - range.0)));
        }
    }
    limits
}

impl TermLimits {
    fn own<'a, T>(&self, list: &'a [T], output: usize) -> &'a [T] {
        let size = self.held.len() / self.limits.len();
        &list[output * size..][..size]
    }

    /// The coefficients of an output that are held or at a limit, as places among its own.
    pub fn stuck(&self, consequents: &Consequents, output: usize) -> Vec<usize> {
        let held = self.own(&self.held, output).iter().enumerate().filter_map(|(at, &is)| is.then_some(at));
        held.chain(self.limits[output].pressed(self.own(&consequents.values, output))).collect()
    }

    /// Puts the held coefficients back to their given values.
    pub fn restore(&self, consequents: &mut Consequents) {
        for ((value, given), _) in
            consequents.values.iter_mut().zip(&self.given).zip(&self.held).filter(|it| *it.1)
        {
            *value = given.unwrap_or(*value);
        }
    }

    /// Moves the consequents as near to a step as they may go.
    pub fn take_step(&self, consequents: &mut Consequents, wanted: &[f64]) {
        for output in 0..self.limits.len() {
            let own = self.own(wanted, output).iter().zip(self.own(&self.held, output));
            let wanted = own.map(|(&step, &is_held)| if is_held { 0.0 } else { step }).collect();
            self.move_output(consequents, output, wanted, None);
        }
    }

    /// Moves one output's coefficients by the step d within the limits that minimizes
    /// `½ dᵀ (matrix + ridge) d − dᵀ pull`. Returns the factor, unless rounding leaves the matrix indefinite.
    pub fn take_newton_step(
        &self,
        consequents: &mut Consequents,
        output: usize,
        (mut matrix, mut pull): (Mat<f64>, Vec<f64>),
        ridge: f64,
    ) -> Option<Cholesky> {
        for (at, _) in self.own(&self.held, output).iter().enumerate().filter(|(_, is_held)| **is_held) {
            leave_out(&mut matrix, at);
            pull[at] = 0.0;
        }
        let factor = Cholesky::new(matrix.as_ref(), ridge)?;
        let wanted = factor.solve(MatRef::from_column_major_slice(&pull, pull.len(), 1));
        self.move_output(consequents, output, wanted.col_as_slice(0).to_vec(), Some(&factor));
        Some(factor)
    }

    fn move_output(
        &self,
        consequents: &mut Consequents,
        output: usize,
        wanted: Vec<f64>,
        factor: Option<&Cholesky>,
    ) {
        let values = &mut consequents.values[output * wanted.len()..][..wanted.len()];
        let step = self.limits[output].step(values, wanted, factor);
        values.iter_mut().zip(step).for_each(|(value, step)| *value += step);
    }
}
