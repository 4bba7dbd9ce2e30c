//! Mamdani and type-2 systems behind one interface. Each gives the two ends of every output.

use anfis_core::simd::{Column, Lanes, Real};
use anfis_core::vectorized;
use anfis_rules::RuleBase;

use crate::Network;
use crate::mamdani::MamdaniRules;
use crate::reduction::middle_of;
use crate::working::{Working, for_one_row};

#[derive(Clone, Debug)]
pub(crate) enum IntervalRules {
    Sugeno(Network),
    Mamdani(MamdaniRules),
}

impl IntervalRules {
    /// `None` for a type-1 Sugeno system.
    pub fn of(base: &RuleBase) -> Option<Self> {
        if let Some(operators) = base.mamdani() {
            return Some(Self::Mamdani(MamdaniRules::new(base, operators)));
        }
        base.is_type_2().then(|| {
            let mut network = Network::by_terms(base, base.is_first_order());
            network.fallback = base.logic().fallback;
            Self::Sugeno(network)
        })
    }

    /// The rough number of arithmetic operations for one row.
    pub fn cost(&self) -> usize {
        match self {
            Self::Sugeno(network) => network.cost(),
            Self::Mamdani(rules) => rules.cost(),
        }
    }

    /// Writes each output's middle, or with room for twice as many, its left ends and then its right ends.
    pub fn on_tile(&self, tile: &[Column], working: &mut Working<Column>, results: &mut [Column]) {
        vectorized!(simd => self.evaluate(Lanes::splat(simd, 0.0), tile, working, results));
    }

    /// The same for one row.
    pub fn on_row(&self, row: &[f64], results: &mut [f64]) {
        for_one_row(|working| vectorized!(_simd => self.evaluate(0.0, row, working, results)));
    }

    #[inline(always)]
    fn evaluate<R: Real>(
        &self,
        like: R,
        inputs: &[R::Stored],
        working: &mut Working<R::Stored>,
        results: &mut [R::Stored],
    ) {
        let outputs = match self {
            Self::Sugeno(network) => {
                network.fire_terms(like, inputs, working);
                network.consequents.outputs
            }
            Self::Mamdani(rules) => {
                rules.fire(like, inputs, working);
                rules.outputs.len()
            }
        };
        for output in 0..outputs {
            let ends = match self {
                Self::Sugeno(network) => network.conclude(like, inputs, output, working),
                Self::Mamdani(rules) => rules.conclude(like, output, working),
            };
            if results.len() == outputs {
                results[output] = middle_of(&ends).stored();
            } else {
                results[output] = ends[0].mean.stored();
                results[outputs + output] = ends[1].mean.stored();
            }
        }
    }
}
