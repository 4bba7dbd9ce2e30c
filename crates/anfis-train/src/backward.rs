//! Derivatives of a network's outputs in its premises, on one tile.

use anfis_core::simd::{Column, Lanes, Real, Simd};
use anfis_core::vectorized;
use anfis_model::{Firing, LOWER, Network, UPPER, middle_of, share_of};

use crate::sensitivity::{Degrees, Sensitivities};

/// Scratch for one tile.
pub(crate) struct Backward {
    firing: Firing,
    /// What each rule proposes, output by output.
    proposals: Vec<Column>,
    pub outputs: Vec<Column>,
    sensitivities: Sensitivities,
    /// If the network goes by terms, each term of each output.
    terms: Vec<TermPart>,
    /// The shares of those terms.
    term_shares: Vec<Column>,
}

/// The derivative of an output in a term's lower and upper weight, with any switch points held.
type TermPart = [Column; 2];

impl Backward {
    pub fn new(network: &Network) -> Self {
        let outputs = network.consequents.outputs;
        let terms = if network.goes_by_terms() { outputs * network.consequents.rules } else { 0 };
        Self {
            terms: vec![[Column::ZERO; 2]; terms],
            term_shares: vec![Column::ZERO; terms],
            firing: network.premises.firing(),
            proposals: vec![Column::ZERO; outputs * network.consequents.rules],
            outputs: vec![Column::ZERO; outputs],
            sensitivities: Sensitivities::new(&network.premises),
        }
    }

    pub fn forward(&mut self, network: &Network, tile: &[Column]) {
        if network.goes_by_terms() {
            return vectorized!(simd => self.forward_by_terms(simd, network, tile));
        }
        network.forward(tile, &mut self.firing, &mut self.proposals, &mut self.outputs);
    }

    #[inline(always)]
    fn forward_by_terms<S: Simd>(&mut self, simd: S, network: &Network, tile: &[Column]) {
        let (zero, working) = (Lanes::splat(simd, 0.0), &mut self.firing.working);
        let count = network.consequents.rules;
        network.fire_terms(zero, tile, working);
        for (at, output) in self.outputs.iter_mut().enumerate() {
            let ends = network.conclude(zero, tile, at, working);
            *output = middle_of(&ends).store();
            for term in 0..count {
                let value = working.values[term].load(simd);
                let weights =
                    [working.weights[LOWER][term].load(simd), working.weights[UPPER][term].load(simd)];
                self.term_shares[at * count + term] = share_of(&ends, value, weights).store();
                let mut by_weight = [zero; 2];
                for end in &ends {
                    let lead = if network.normalizes() { value - end.mean } else { value } * 0.5;
                    let [lower, upper] = end.factors(value);
                    by_weight =
                        [lead.times_plus(lower, by_weight[LOWER]), lead.times_plus(upper, by_weight[UPPER])];
                }
                self.terms[at * count + term] = [by_weight[LOWER].store(), by_weight[UPPER].store()];
            }
        }
    }

    /// The factor on each consequent in one output.
    #[inline]
    pub fn shares(&self, network: &Network, output: usize) -> &[Column] {
        let count = network.consequents.rules;
        if network.goes_by_terms() {
            &self.term_shares[output * count..][..count]
        } else {
            &self.firing.shares
        }
    }

    /// Finds the sensitivities of `Σ factor · output`, over the outputs from `first` on that have a factor.
    pub fn propagate(&mut self, network: &Network, first: usize, factors: &[Column]) {
        self.sensitivities.clear();
        if network.goes_by_terms() {
            return vectorized!(simd => self.propagate_by_terms(simd, network, first, factors));
        }
        let (rules, degrees) = (network.consequents.rules, degrees(&self.firing, network));
        vectorized!(simd => for rule in 0..rules {
            let mut seed = Lanes::splat(simd, 0.0);
            for (output, factor) in (first..).zip(factors) {
                let mut lead = self.proposals[output * rules + rule].load(simd);
                if network.normalizes() {
                    lead = lead - self.outputs[output].load(simd);
                }
                seed = lead.times_plus(factor.load(simd), seed);
            }
            let seed = seed * self.firing.shares[rule].load(simd);
            self.sensitivities.add(simd, &network.premises, degrees, (rule, UPPER), seed);
        });
    }

    #[inline(always)]
    fn propagate_by_terms<S: Simd>(&mut self, simd: S, network: &Network, first: usize, factors: &[Column]) {
        let (premises, degrees) = (&network.premises, degrees(&self.firing, network));
        for (output, factor) in (first..).zip(factors) {
            let terms = &self.terms[output * network.consequents.rules..];
            for (rules, by_weight) in network.concluders(output).unwrap_or_default().iter().zip(terms) {
                for side in premises.sides() {
                    for &rule in rules {
                        let strength = self.firing.working.strengths[side][rule].load(simd);
                        let seed = strength * by_weight[side].load(simd) * factor.load(simd);
                        self.sensitivities.add(simd, premises, degrees, (rule, side), seed);
                    }
                }
            }
        }
    }

    /// Hands `sink` the derivative in each premise parameter in turn, as two factors.
    #[inline(always)]
    pub fn each_derivative<S: Simd>(
        &self,
        simd: S,
        network: &Network,
        tile: &[Column],
        sink: impl FnMut(Lanes<S>, Lanes<S>),
    ) {
        self.sensitivities.each_derivative(
            simd,
            &network.premises,
            degrees(&self.firing, network),
            tile,
            sink,
        );
    }
}

#[inline]
fn degrees<'a>(firing: &'a Firing, network: &Network) -> Degrees<'a> {
    if network.goes_by_terms() {
        firing.working.degrees.each_ref().map(|side| &side[..])
    } else {
        [&firing.degrees; 2]
    }
}
