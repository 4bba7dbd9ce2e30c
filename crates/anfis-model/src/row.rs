//! One row at a time, without allocating.

use anfis_core::simd::{Column, Lanes, Real, Simd, TILE};
use anfis_rules::Combine;

use crate::premises::with_gaussian;
use crate::shares::{FAINT, FARTHEST};
use crate::{Coverage, Network};

/// Degrees of this many sets are kept on the stack; those of any more are recomputed.
const CACHED_SETS: usize = 64;

/// Gaussian rules laid out with one rule per lane, since a lone row cannot fill the lanes.
#[derive(Clone, Debug)]
pub(crate) struct RuleTile {
    /// Minus the logarithm of each weight. Unused lanes are infinitely far away.
    penalties: Column,
    /// The centers and scales on each input. A scale of 0 means "any".
    factors: Vec<[Column; 2]>,
    /// For each output, the slopes and then the constant.
    coefficients: Vec<Column>,
}

impl RuleTile {
    /// The tiles of a network, if it is an average of Gaussian products.
    pub fn all(network: &Network) -> Option<Vec<Self>> {
        let (premises, consequents) = (&network.premises, &network.consequents);
        let factors = premises.factors.as_ref().filter(|_| network.combine == Combine::WeightedAverage)?;
        let empty = Self {
            penalties: Column([f64::INFINITY; TILE]),
            factors: vec![[Column::ZERO; 2]; premises.inputs()],
            coefficients: vec![Column::ZERO; consequents.outputs * (consequents.slopes + 1)],
        };
        let mut tiles = vec![empty; consequents.rules.div_ceil(TILE)];
        for (at, rule) in premises.rules().iter().enumerate() {
            let tile = &mut tiles[at / TILE];
            let lane = at % TILE;
            tile.penalties[lane] = -rule.log_weight;
            for factor in &factors[rule.links.clone()] {
                let [centers, scales] = &mut tile.factors[factor.input];
                (centers[lane], scales[lane]) = (factor.center, factor.scale);
            }
            let values = (0..consequents.outputs).flat_map(|output| consequents.of(output, at));
            tile.coefficients.iter_mut().zip(values).for_each(|(column, &value)| column[lane] = value);
        }
        Some(tiles)
    }

    /// Averages tile after tile, rescaling the sums whenever a stronger rule turns up.
    #[inline(always)]
    pub fn predict<S: Simd>(simd: S, tiles: &[Self], row: &[f64], outputs: &mut [f64], places: &[usize]) {
        let mut lowest = f64::INFINITY;
        let mut total = 0.0;
        for tile in tiles {
            let mut exponent = Lanes::splat(simd, 0.0);
            for ([centers, scales], &x) in tile.factors.iter().zip(row) {
                exponent = with_gaussian(exponent, (centers.load(simd) - x) * scales.load(simd));
            }
            let exponent = exponent.at_most(FARTHEST) + tile.penalties.load(simd);
            let now_lowest = lowest.min(exponent.smallest());
            let keep = if total == 0.0 { 0.0 } else { (now_lowest - lowest).exp() };
            let strength = (exponent.constant(now_lowest) - exponent).exp_floored(-300.0);
            (lowest, total) = (now_lowest, total * keep + strength.sum());
            let terms = tile.coefficients.len() / places.len();
            for (&place, coefficients) in places.iter().zip(tile.coefficients.chunks_exact(terms)) {
                let mut value = coefficients[terms - 1].load(simd);
                for (slopes, &x) in coefficients[..terms - 1].iter().zip(row) {
                    value = slopes.load(simd).times_plus(value.constant(x), value);
                }
                outputs[place] = outputs[place] * keep + (strength * value).sum();
            }
        }
        places.iter().for_each(|&place| outputs[place] /= total);
    }
}

impl Network {
    /// Adds this network's outputs for one row to the zeros at their `places` in `outputs`.
    pub(crate) fn predict_row(&self, row: &[f64], outputs: &mut [f64], places: &[usize]) {
        let premises = &self.premises;
        let sets = self.premises.sets();
        let degree = |set: usize| sets[set].shape.degree(row[sets[set].input]);
        let mut cache = [0.0; CACHED_SETS];
        cache.iter_mut().enumerate().take(sets.len()).for_each(|(set, cached)| *cached = degree(set));
        let include = |outputs: &mut [f64], rule: usize, share: f64| {
            for (output, &place) in places.iter().enumerate().filter(|_| share > 0.0) {
                outputs[place] =
                    self.include(outputs[place], share, self.consequents.on_row(output, rule, row));
            }
        };

        let mut total = 0.0;
        for (at, rule) in premises.rules().iter().enumerate() {
            let strength = rule.weight
                * premises.joined(rule, 0.0, |link| {
                    cache.get(link.set).copied().unwrap_or_else(|| degree(link.set))
                });
            total += strength;
            include(outputs, at, strength);
        }
        if !self.normalizes() {
            return;
        }
        if total >= FAINT {
            return places.iter().for_each(|&place| outputs[place] /= total);
        }
        places.iter().for_each(|&place| outputs[place] = 0.0);
        if premises.exact_shares(
            |input| row[input],
            self.fallback,
            |rule, share| include(outputs, rule, share),
        ) == Coverage::MiddleOfRange
        {
            places.iter().zip(&self.middles).for_each(|(&place, &middle)| outputs[place] = middle);
        }
    }
}
