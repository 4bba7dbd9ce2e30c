//! From derivatives in the rules' strengths to those in the sets' parameters, for every shape and
//! operator. It knows nothing of what rules conclude.
//!
//! The chain runs through logarithms: a rule's *seed* is the derivative in its log strength, a
//! set's *sensitivity* is that in its log degree, and each shape knows the rest.

use anfis_core::simd::{Column, Lanes, Real, Simd};
use anfis_model::{LOWER, Operator, Premises, UPPER};
use anfis_rules::ShapeKind;

/// Guards a division whose numerator vanishes with its denominator.
const TINY: f64 = 1e-200;

/// Each set's degrees on one tile, by side.
pub(crate) type Degrees<'a> = [&'a [Column]; 2];

/// Each set's sensitivity on one tile, by side.
pub(crate) struct Sensitivities([Vec<Column>; 2]);

impl Sensitivities {
    pub fn new(premises: &Premises) -> Self {
        let zeros = vec![Column::ZERO; premises.sets().len()];
        Self([if premises.is_type_2() { zeros.clone() } else { Vec::new() }, zeros])
    }

    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|side| side.fill(Column::ZERO));
    }

    /// Passes the seed of one side of a rule to its sets, each times `∂ ln strength / ∂ ln degree`.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        premises: &Premises,
        degrees: Degrees,
        (rule, side): (usize, usize),
        mut seed: Lanes<S>,
    ) {
        let rule = &premises.rules()[rule];
        let zero = seed.constant(0.0);
        let links = &premises.links()[rule.links.clone()];
        if rule.operator == Operator::Product && links.iter().all(|link| !link.negated) {
            for link in links {
                self.0[side][link.set] = (self.0[side][link.set].load(simd) + seed).store();
            }
            return;
        }
        let strength = premises.joined(
            rule,
            zero,
            #[inline(always)]
            |link| degrees[premises.side_of(link, side)][link.set].load(simd),
        );
        for link in links {
            let side = premises.side_of(*link, side);
            let degree = degrees[side][link.set].load(simd);
            let applied = link.apply(degree);
            let by_applied = match rule.operator {
                Operator::Product => seed / applied.at_least(TINY),
                Operator::Probabilistic => {
                    // The product of the others' complements. Rounding must not take it past 1.
                    let others = strength.complement() / applied.complement().at_least(TINY);
                    seed * others.at_least(0.0).at_most(1.0) / strength.at_least(TINY)
                }
                // Only the deciding condition counts, and on a tie only the first.
                Operator::Minimum | Operator::Maximum => {
                    let taken = zero.if_below((applied - strength).abs(), zero, seed);
                    seed = seed - taken;
                    taken / applied.at_least(TINY)
                }
            };
            let change = by_applied * if link.negated { -degree } else { degree };
            self.0[side][link.set] = (self.0[side][link.set].load(simd) + change).store();
        }
    }

    /// Hands `sink` the derivative in each premise parameter in turn, as two factors.
    #[inline(always)]
    pub fn each_derivative<S: Simd>(
        &self,
        simd: S,
        premises: &Premises,
        degrees: Degrees,
        tile: &[Column],
        mut sink: impl FnMut(Lanes<S>, Lanes<S>),
    ) {
        for (at, (set, degree)) in premises.sets().iter().zip(degrees[UPPER]).enumerate() {
            let x = tile[set.input].load(simd);
            let mut sensitivity = self.0[UPPER][at].load(simd);
            if let Some(of_lower) = self.0[LOWER].get(at) {
                let [by_upper, ..] = set.shape.lower_log_gradient(x, degree.load(simd));
                sensitivity = of_lower.load(simd).times_plus(by_upper, sensitivity);
            }
            // Its own branch lets the commonest shape stay in registers.
            if set.shape.kind() == ShapeKind::Gaussian {
                let [by_width, by_center, ..] = set.shape.log_gradient(x, x);
                sink(sensitivity, by_width);
                sink(sensitivity, by_center);
            } else {
                for &by_parameter in
                    &set.shape.log_gradient(x, degree.load(simd))[..set.shape.parameters().len()]
                {
                    sink(sensitivity, by_parameter);
                }
            }
            if set.shape.lower().is_some() {
                for &by_parameter in &set.shape.lower_log_gradient(x, degree.load(simd))[1..] {
                    sink(self.0[LOWER][at].load(simd), by_parameter);
                }
            }
        }
    }
}
