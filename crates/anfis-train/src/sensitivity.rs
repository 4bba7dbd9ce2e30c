//! From derivatives in the rules' strengths to those in the sets' parameters, for every shape and
//! operator. It knows nothing of what rules conclude.
//!
//! The chain runs through logarithms: a rule's *seed* is the derivative in its log strength, a
//! set's *sensitivity* is that in its log degree, and each shape knows the rest.

use anfis_core::simd::{Column, Lanes, Real, Simd};
use anfis_model::{Firing, Operator, Premises};
use anfis_rules::ShapeKind;

/// Guards a division whose numerator vanishes with its denominator.
const TINY: f64 = 1e-200;

/// Each set's sensitivity on one tile.
pub(crate) struct Sensitivities(Vec<Column>);

impl Sensitivities {
    pub fn new(premises: &Premises) -> Self {
        Self(vec![Column::ZERO; premises.sets().len()])
    }

    pub fn clear(&mut self) {
        self.0.fill(Column::ZERO);
    }

    /// Passes a rule's seed to its sets, each times `∂ ln strength / ∂ ln degree`.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        premises: &Premises,
        firing: &Firing,
        rule: usize,
        mut seed: Lanes<S>,
    ) {
        let rule = &premises.rules()[rule];
        let degrees = &firing.degrees;
        let zero = seed.constant(0.0);
        let links = &premises.links()[rule.links.clone()];
        if rule.operator == Operator::Product && links.iter().all(|link| !link.negated) {
            for link in links {
                self.0[link.set] = (self.0[link.set].load(simd) + seed).store();
            }
            return;
        }
        let strength = premises.joined(
            rule,
            zero,
            #[inline(always)]
            |set| degrees[set].load(simd),
        );
        for link in links {
            let degree = degrees[link.set].load(simd);
            let applied = link.apply(degree);
            let by_applied = match rule.operator {
                Operator::Product => seed / applied.at_least(TINY),
                Operator::Probabilistic => {
                    seed * strength.complement() / (applied.complement() * strength).at_least(TINY)
                }
                // Only the deciding condition counts, and on a tie only the first.
                Operator::Minimum | Operator::Maximum => {
                    let taken = zero.if_below((applied - strength).abs(), zero, seed);
                    seed = seed - taken;
                    taken / applied.at_least(TINY)
                }
            };
            let change = by_applied * if link.negated { -degree } else { degree };
            self.0[link.set] = (self.0[link.set].load(simd) + change).store();
        }
    }

    /// Hands `sink` the derivative in each premise parameter in turn, as two factors.
    #[inline(always)]
    pub fn each_derivative<S: Simd>(
        &self,
        simd: S,
        premises: &Premises,
        firing: &Firing,
        tile: &[Column],
        mut sink: impl FnMut(Lanes<S>, Lanes<S>),
    ) {
        for ((set, sensitivity), degree) in premises.sets().iter().zip(&self.0).zip(&firing.degrees) {
            let x = tile[set.input].load(simd);
            let sensitivity = sensitivity.load(simd);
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
        }
    }
}
