//! Premises and consequents together: the five layers of ANFIS on a tile of rows.

use std::sync::Arc;

use anfis_core::simd::{Column, Lanes, Real};
use anfis_core::{Result, vectorized};
use anfis_rules::{Combine, Consequent, Fallback, Logic, RuleBase};

use crate::reduction::middle_of;
use crate::{Consequents, Firing, Premises};

/// For each output and each of its terms, the rules that conclude it.
type Concluders = Vec<Vec<Vec<usize>>>;

/// Sugeno rules in flat form. Each has type-1 sets and its own consequent for every output, unless the
/// network goes [`by_terms`](Self::by_terms).
#[derive(Clone, Debug)]
pub struct Network {
    /// The "if" parts.
    pub premises: Premises,
    /// The "then" parts.
    pub consequents: Consequents,
    pub(crate) combine: Combine,
    pub(crate) fallback: Fallback,
    /// The answer for each output when no rule fires.
    pub(crate) middles: Vec<f64>,
    pub(crate) concluders: Option<Arc<Concluders>>,
}

impl Network {
    /// Flattens a rule base for training: with slopes if `first_order`, and without any otherwise.
    /// Where a rule says nothing of an output, it starts at the middle of the range.
    pub fn for_training(base: &RuleBase, first_order: bool) -> Self {
        let all = |count| (0..count).collect::<Vec<_>>();
        let mut network = Self::new(base, &all(base.rules().len()), &all(base.outputs().len()), first_order);
        network.fallback = Fallback::NearestRule;
        network
    }

    /// One rule that always fires, with zero coefficients: a linear model.
    pub fn linear(inputs: usize, outputs: usize) -> Self {
        let consequents =
            Consequents { values: vec![0.0; outputs * (inputs + 1)], outputs, rules: 1, slopes: inputs };
        Self {
            premises: Premises::always(inputs),
            consequents,
            combine: Combine::WeightedAverage,
            fallback: Fallback::NearestRule,
            middles: vec![0.0; outputs],
            concluders: None,
        }
    }

    pub(crate) fn new(base: &RuleBase, rules: &[usize], outputs: &[usize], first_order: bool) -> Self {
        let slopes = if first_order { base.inputs().len() } else { 0 };
        let middles: Vec<f64> = outputs.iter().map(|&output| base.outputs()[output].middle()).collect();
        let mut values = Vec::with_capacity(outputs.len() * rules.len() * (slopes + 1));
        for (&output, &middle) in outputs.iter().zip(&middles) {
            for &rule in rules {
                let term = base.term(&base.rules()[rule], output);
                let (given, constant) =
                    term.map_or((&[][..], middle), |term| term.consequent.slopes_and_constant());
                values.extend((0..slopes).map(|input| given.get(input).unwrap_or(&0.0)).chain([&constant]));
            }
        }
        let consequents = Consequents { values, outputs: outputs.len(), rules: rules.len(), slopes };
        let Logic { and, or, combine, fallback, .. } = base.logic();
        let antecedents = rules.iter().map(|&rule| base.rules()[rule].antecedent());
        let premises = Premises::new(base.inputs(), antecedents, and, or);
        Self { premises, consequents, combine, fallback, middles, concluders: None }
    }

    /// `base`, from which this network was made, with the present sets and consequents. Unless it goes by
    /// terms, each rule gets unnamed terms of its own.
    ///
    /// # Errors
    /// If training has left a parameter out of range.
    pub fn to_rule_base(&self, base: &RuleBase) -> Result<RuleBase> {
        if self.goes_by_terms() {
            return self.with_terms_of(base);
        }
        let (mut inputs, mut outputs, mut rules, mut logic) = base.clone().into_parts();
        self.premises.write_sets(&mut inputs);
        for (at, output) in outputs.iter_mut().enumerate() {
            output.terms.clear();
            for (index, rule) in rules.iter_mut().enumerate() {
                rule.conclusions[at] = Some(output.add(match self.consequents.of(at, index) {
                    &[constant] => Consequent::Constant(constant),
                    values => Consequent::Linear(values.to_vec()),
                }));
            }
        }
        logic.fallback = Fallback::NearestRule;
        RuleBase::new(inputs, outputs, rules, logic)
    }

    /// The rough number of arithmetic operations for one row.
    pub fn cost(&self) -> usize {
        let cost = self.premises.cost()
            + self.consequents.values.len()
            + self.consequents.outputs * self.consequents.rules;
        if self.premises.is_type_2() { 4 * cost } else { cost }
    }

    /// Whether it was made [`by_terms`](Self::by_terms).
    #[inline]
    pub fn goes_by_terms(&self) -> bool {
        self.concluders.is_some()
    }

    /// Whether the shares of a row add up to 1.
    #[inline]
    pub fn normalizes(&self) -> bool {
        self.combine != Combine::WeightedSum
    }

    /// Computes the factor on each rule's proposal: its share, or in a weighted sum its strength.
    pub fn fire(&self, tile: &[Column], firing: &mut Firing) {
        if self.normalizes() {
            self.premises.fire_normalized(tile, firing, self.fallback);
        } else {
            self.premises.fire(tile, firing);
        }
    }

    /// The forward pass of both inference and training. It writes each output for a tile of inputs,
    /// and leaves the shares in `firing`. Unless `proposals` is empty, it also leaves there what each
    /// rule proposes, output by output. A network that goes by terms leaves neither.
    pub fn forward(
        &self,
        tile: &[Column],
        firing: &mut Firing,
        proposals: &mut [Column],
        outputs: &mut [Column],
    ) {
        if self.goes_by_terms() {
            return self.forward_by_terms(tile, firing, outputs);
        }
        self.fire(tile, firing);
        vectorized!(simd => for (at, output) in outputs.iter_mut().enumerate() {
            let mut value = Lanes::splat(simd, 0.0);
            for (rule, share) in firing.shares.iter().enumerate() {
                let proposal = self.consequents.on_tile(simd, at, rule, tile);
                value = self.include(value, share.load(simd), proposal);
                if let Some(kept) = proposals.get_mut(at * self.consequents.rules + rule) {
                    *kept = proposal.store();
                }
            }
            if let Some(silent) = &firing.silent {
                value += silent.load(simd) * self.middles[at];
            }
            *output = value.store();
        });
    }

    fn forward_by_terms(&self, tile: &[Column], firing: &mut Firing, outputs: &mut [Column]) {
        vectorized!(simd => {
            let like = Lanes::splat(simd, 0.0);
            self.fire_terms(like, tile, &mut firing.working);
            for (at, output) in outputs.iter_mut().enumerate() {
                *output = middle_of(&self.conclude(like, tile, at, &mut firing.working)).store();
            }
        });
    }

    /// Takes one more rule into an output.
    #[inline(always)]
    pub(crate) fn include<R: Real>(&self, so_far: R, share: R, value: R) -> R {
        match self.combine {
            Combine::Strongest => so_far.max(share * value),
            _ => share.times_plus(value, so_far),
        }
    }
}
