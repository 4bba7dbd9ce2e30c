//! Firing rules whose sets may be type-2, for a tile of rows or for one row.

use std::ops::Range;

use anfis_core::simd::Real;

use crate::premises::{Factor, Link, Premises, with_gaussian};
use crate::shares::FARTHEST;
use crate::working::{LOWER, UPPER, Working};

impl Premises {
    /// The sides that strengths have.
    #[inline]
    pub fn sides(&self) -> Range<usize> {
        if self.is_type_2() { LOWER..UPPER + 1 } else { UPPER..UPPER + 1 }
    }

    /// The side of a set's degree that one side of a rule's strength rests on. Negation swaps them.
    #[inline(always)]
    pub fn side_of(&self, link: Link, side: usize) -> usize {
        if link.negated && self.is_type_2() { UPPER - side } else { side }
    }

    /// Computes the degrees and the weighted strengths. `like` only gives the type.
    #[inline(always)]
    pub(crate) fn fire_sides<R: Real>(
        &self,
        like: R,
        inputs: &[R::Stored],
        working: &mut Working<R::Stored>,
    ) {
        let Working { degrees, strengths, .. } = working;
        for (at, set) in self.sets().iter().enumerate() {
            let x = like.fetch(&inputs[set.input]);
            let upper = set.shape.degree(x);
            degrees[UPPER][at] = upper.stored();
            if self.is_type_2() {
                degrees[LOWER][at] = set.shape.lower_degree(x, upper).stored();
            }
        }
        for side in self.sides() {
            for (rule, strength) in self.rules().iter().zip(&mut strengths[side]) {
                let joined = self.joined(
                    rule,
                    like,
                    #[inline(always)]
                    |link| like.fetch(&degrees[self.side_of(link, side)][link.set]),
                );
                *strength = (joined * rule.weight).stored();
            }
        }
    }

    /// Computes the strengths up to a common factor, which for products of Gaussians takes one exponential
    /// each.
    #[inline(always)]
    pub(crate) fn fire_relatively<R: Real>(
        &self,
        like: R,
        inputs: &[R::Stored],
        working: &mut Working<R::Stored>,
    ) {
        let Some(factors) = self.fused() else { return self.fire_sides(like, inputs, working) };
        let mut least = like.constant(FARTHEST);
        for (at, rule) in self.rules().iter().enumerate() {
            let mut upper = like.constant(-rule.log_weight);
            let mut lower = upper;
            for &Factor { input, center, scale, lower_power, lower_penalty } in &factors[rule.links.clone()] {
                let gap = (like.fetch(&inputs[input]) - center) * scale;
                upper = with_gaussian(upper, gap);
                lower = gap.times_plus(gap * lower_power, lower + lower_penalty);
            }
            least = least.min(upper);
            working.strengths[UPPER][at] = upper.at_most(FARTHEST).stored();
            working.strengths[LOWER][at] = lower.at_most(FARTHEST).stored();
        }
        for side in self.sides() {
            for strength in &mut working.strengths[side] {
                *strength = (least - like.fetch(strength)).exp().stored();
            }
        }
    }
}
