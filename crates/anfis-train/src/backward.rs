//! Derivatives of a network's outputs in its premises, on one tile.

use anfis_core::simd::{Column, Lanes, Real, Simd};
use anfis_core::vectorized;
use anfis_model::{Firing, Network};

use crate::sensitivity::Sensitivities;

/// Scratch for one tile.
pub(crate) struct Backward {
    pub firing: Firing,
    /// What each rule proposes, output by output.
    proposals: Vec<Column>,
    pub outputs: Vec<Column>,
    sensitivities: Sensitivities,
}

impl Backward {
    pub fn new(network: &Network) -> Self {
        let outputs = network.consequents.outputs;
        Self {
            firing: network.premises.firing(),
            proposals: vec![Column::ZERO; outputs * network.consequents.rules],
            outputs: vec![Column::ZERO; outputs],
            sensitivities: Sensitivities::new(&network.premises),
        }
    }

    pub fn forward(&mut self, network: &Network, tile: &[Column]) {
        network.forward(tile, &mut self.firing, &mut self.proposals, &mut self.outputs);
    }

    /// Finds the sensitivities of `Σ factor · output`, over the outputs from `first` on that have a factor.
    pub fn propagate(&mut self, network: &Network, first: usize, factors: &[Column]) {
        self.sensitivities.clear();
        let rules = network.consequents.rules;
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
            self.sensitivities.add(simd, &network.premises, &self.firing, rule, seed);
        });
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
        self.sensitivities.each_derivative(simd, &network.premises, &self.firing, tile, sink);
    }
}
