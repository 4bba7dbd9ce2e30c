//! Strengths as shares that add up to 1, however faint the strengths are.
//!
//! Products of unshared Gaussians are fused into one exponent per rule and normalized in the log
//! domain. Any other system normalizes its strengths; the rare row on which every rule underflows
//! or is silent is then redone alone, in the log domain.

use anfis_core::simd::{Column, Lanes, Real, Simd, TILE, softmax};
use anfis_core::vectorized;
use anfis_rules::Fallback;

use crate::Operator;
use crate::premises::{Factor, Firing, Premise, Premises, with_gaussian};
use crate::working::UPPER;

/// Below this total strength, a rule that underflowed could have mattered.
pub(crate) const FAINT: f64 = 1e-200;
/// Keeps an exponent finite when a row is absurdly far from a narrow set.
pub(crate) const FARTHEST: f64 = 1e300;

/// How well the rules cover a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Coverage {
    /// At least one rule fires.
    Covered,
    /// Every strength underflows, and the relatively strongest rules answer.
    Faint,
    /// No rule fires, and the one whose support is nearest answers.
    NearestRule,
    /// No rule fires, and the answer is the middle of the output's range.
    MiddleOfRange,
}

impl Coverage {
    /// Where this is the logarithm of the highest strength.
    pub(crate) fn at(highest: f64) -> Self {
        if highest.exp() < f64::MIN_POSITIVE { Self::Faint } else { Self::Covered }
    }
}

impl Premises {
    /// Computes each rule's share of the total strength, for a tile of inputs.
    pub fn fire_normalized(&self, tile: &[Column], firing: &mut Firing, fallback: Fallback) {
        if let Some(factors) = self.fused() {
            firing.silent = None;
            return vectorized!(simd => self.share_gaussians(simd, factors, tile, &mut firing.shares));
        }
        let Some(totals) = vectorized!(simd => self.share_strengths(simd, tile, firing)) else { return };
        for lane in (0..TILE).filter(|&lane| totals[lane] < FAINT) {
            let x = |input: usize| tile[input][lane];
            let coverage = self.exact_shares(x, fallback, |rule, share| firing.shares[rule][lane] = share);
            if coverage == Coverage::MiddleOfRange {
                firing.silent.get_or_insert(Column::ZERO)[lane] = 1.0;
            }
        }
    }

    #[inline(always)]
    fn share_gaussians<S: Simd>(&self, simd: S, factors: &[Factor], tile: &[Column], shares: &mut [Column]) {
        for (rule, share) in self.rules().iter().zip(shares.iter_mut()) {
            let mut exponent = Lanes::splat(simd, -rule.log_weight);
            for factor in &factors[rule.links.clone()] {
                exponent =
                    with_gaussian(exponent, (tile[factor.input].load(simd) - factor.center) * factor.scale);
            }
            *share = (-exponent.at_most(FARTHEST)).store();
        }
        softmax(simd, shares);
    }

    /// Returns the total strengths if any is too faint to normalize by.
    #[inline(always)]
    fn share_strengths<S: Simd>(&self, simd: S, tile: &[Column], firing: &mut Firing) -> Option<Column> {
        let total = self.fire_sets(simd, tile, firing);
        let per_total = total.at_least(FAINT).recip();
        for share in &mut firing.shares {
            *share = (share.load(simd) * per_total).store();
        }
        if total.smallest() < FAINT { Some(total.store()) } else { None }
    }

    /// Hands `each` the share of every rule on one row. It is slow but never underflows, and it
    /// allocates nothing.
    pub(crate) fn exact_shares(
        &self,
        x: impl Fn(usize) -> f64,
        fallback: Fallback,
        mut each: impl FnMut(usize, f64),
    ) -> Coverage {
        let logs = || self.rules().iter().map(|rule| self.log_strength(rule, UPPER, &x));
        let highest = logs().fold(f64::NEG_INFINITY, f64::max);
        if highest > f64::NEG_INFINITY {
            let total: f64 = logs().map(|log| (log - highest).exp()).sum();
            for (rule, log) in logs().enumerate() {
                each(rule, (log - highest).exp() / total);
            }
            return Coverage::at(highest);
        }
        let nearest = self.nearest(0..self.rules().len(), &x, fallback);
        for rule in 0..self.rules().len() {
            each(rule, f64::from(nearest == Some(rule)));
        }
        if nearest.is_some() { Coverage::NearestRule } else { Coverage::MiddleOfRange }
    }

    /// The first of these rules whose support is nearest, if the fallback lets it answer.
    pub(crate) fn nearest(
        &self,
        rules: impl Iterator<Item = usize>,
        x: &impl Fn(usize) -> f64,
        fallback: Fallback,
    ) -> Option<usize> {
        let candidates =
            rules.filter(|&rule| fallback == Fallback::NearestRule && self.rules()[rule].weight > 0.0);
        let distances = candidates.map(|rule| (self.distance_from_support(&self.rules()[rule], x), rule));
        distances.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|(_, rule)| rule)
    }

    fn distance_from_support(&self, rule: &Premise, x: &impl Fn(usize) -> f64) -> f64 {
        let gaps = self.links()[rule.links.clone()].iter().map(|link| {
            let set = &self.sets()[link.set];
            if link.negated {
                0.0
            } else {
                set.shape.distance_from_support(x(set.input)) / self.spans()[set.input]
            }
        });
        match rule.operator {
            Operator::Product | Operator::Minimum => gaps.fold(0.0, f64::hypot),
            Operator::Probabilistic | Operator::Maximum => gaps.fold(f64::INFINITY, f64::min),
        }
    }
}
