//! From a tile of rows to strengths, scores and the loss's derivatives.

use std::ops::Range;

use anfis_core::simd::{Column, Lanes, Real, Simd, softmax};

use crate::draft::{Candidate, Condition, Ends, Test};
use crate::features::Feature;
use crate::rows::Loss;

/// Keeps the curvature of a row that is surely classified from vanishing.
const FLATTEST: f64 = 1e-9;

/// A line from 0 to 1, level beyond its ends.
#[derive(Clone, Copy)]
pub(crate) struct Ramp {
    from: f64,
    pub per_length: f64,
}

impl Ramp {
    pub fn new((from, to): Ends) -> Self {
        Self { from, per_length: (to - from).recip() }
    }

    #[inline(always)]
    pub fn height<R: Real>(self, x: R) -> R {
        ((x - self.from) * self.per_length).at_least(0.0).at_most(1.0)
    }
}

/// A condition, ready to run.
pub(crate) enum Factor {
    /// The first ramp less the second.
    Words { input: usize, rise: Option<Ramp>, fall: Option<Ramp> },
    /// The sum of some indicators, or 1 less that.
    Levels { indicators: Vec<usize>, negated: bool },
}

impl Factor {
    fn of(Condition { feature, test }: &Condition<Ends>, features: &[Feature]) -> Self {
        match (test, &features[*feature]) {
            (Test::Levels(members), Feature::Levels(span)) if span.len() == 1 => {
                Self::Levels { indicators: vec![span.start], negated: members[0] }
            }
            (Test::Levels(members), Feature::Levels(span)) => {
                let negated = 2 * members.iter().filter(|&&is_in| is_in).count() > members.len();
                let chosen = span.clone().zip(members).filter(|(_, is_in)| **is_in != negated);
                Self::Levels { indicators: chosen.map(|(input, _)| input).collect(), negated }
            }
            (Test::Words { rise, fall }, Feature::Number(number)) => {
                Self::Words { input: number.input, rise: rise.map(Ramp::new), fall: fall.map(Ramp::new) }
            }
            _ => unreachable!("a test is made for its feature"),
        }
    }

    #[inline(always)]
    pub fn degree<S: Simd>(&self, simd: S, tile: &[Column]) -> Lanes<S> {
        match self {
            Self::Words { input, rise, fall } => {
                let x = tile[*input].load(simd);
                let mut degree = x.constant(1.0);
                if let Some(rise) = rise {
                    degree = rise.height(x);
                }
                if let Some(fall) = fall {
                    degree = degree - fall.height(x);
                }
                degree
            }
            Self::Levels { indicators, negated } => {
                let mut sum = Lanes::splat(simd, 0.0);
                for &input in indicators {
                    sum += tile[input].load(simd);
                }
                if *negated { sum.complement() } else { sum }
            }
        }
    }
}

/// A rule, ready to run.
pub(crate) struct Term {
    pub factors: Vec<Factor>,
    pub scores: Range<usize>,
    pub points: Vec<f64>,
}

impl Term {
    pub fn of(rule: &Candidate, features: &[Feature]) -> Self {
        let factors = rule.conditions.iter().map(|condition| Factor::of(condition, features)).collect();
        Self { factors, scores: rule.scores.clone(), points: rule.points.clone() }
    }

    #[inline(always)]
    pub fn strength<S: Simd>(&self, simd: S, tile: &[Column]) -> Lanes<S> {
        let mut strength = Lanes::splat(simd, 1.0);
        for factor in &self.factors {
            strength = strength * factor.degree(simd, tile);
        }
        strength
    }
}

/// Writes each term's strength, and for each score what it predicts: a number or a probability. Returns each
/// row's loss, which for numbers is the squared error.
#[inline(always)]
pub(crate) fn predict<S: Simd>(
    simd: S,
    (starts, terms, loss): (&[f64], &[Term], Loss),
    (tile, targets): (&[Column], &[Column]),
    strengths: &mut [Column],
    predicted: &mut [Column],
) -> Lanes<S> {
    for (score, &start) in predicted.iter_mut().zip(starts) {
        *score = Lanes::splat(simd, start).store();
    }
    for (term, kept) in terms.iter().zip(strengths) {
        let strength = term.strength(simd, tile);
        *kept = strength.store();
        for (score, &points) in predicted[term.scores.clone()].iter_mut().zip(&term.points) {
            *score = strength.times_plus(strength.constant(points), score.load(simd)).store();
        }
    }
    let mut sum = Lanes::splat(simd, 0.0);
    for (score, target) in predicted.iter().zip(targets) {
        let (score, target) = (score.load(simd), target.load(simd));
        sum += if loss == Loss::Squared { (score - target).squared() } else { -score * target };
    }
    match loss {
        Loss::Squared => sum,
        Loss::Logistic => {
            let mut pair = [Column::ZERO, predicted[0]];
            let (highest, total) = softmax(simd, &mut pair);
            predicted[0] = pair[1];
            sum + highest + total.ln()
        }
        Loss::Softmax => {
            let (highest, total) = softmax(simd, predicted);
            sum + highest + total.ln()
        }
    }
}

/// The second derivative of a row's loss in one score alone.
#[inline(always)]
pub(crate) fn curvature<R: Real>(loss: Loss, predicted: R) -> R {
    match loss {
        Loss::Squared => predicted.constant(1.0),
        Loss::Logistic | Loss::Softmax => (predicted * predicted.complement()).at_least(FLATTEST),
    }
}
