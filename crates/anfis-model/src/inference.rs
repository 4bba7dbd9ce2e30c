//! Predicting with a whole rule base.

use std::collections::BTreeMap;

use anfis_core::simd::{Column, Real, softmax};
use anfis_core::{AsSamples, Matrix, Result, Samples, check, error, map_rows, vectorized};
use anfis_rules::{Combine, Condition, Reading, Rule, RuleBase};

use crate::intervals::IntervalRules;
use crate::mamdani::WEAKEST;
use crate::row::RuleTile;
use crate::{Network, Premises, Working};

/// A row of at most so many inputs is read on the stack.
const SHORT_ROW: usize = 64;

/// Outputs on which the same rules conclude. Nearly every rule base is one group.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub outputs: Vec<usize>,
    pub rules: Vec<usize>,
    pub network: Network,
    rule_tiles: Option<Vec<RuleTile>>,
}

/// What happens to a rule base's outputs before they are the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readout {
    /// Nothing.
    Values,
    /// They are class scores, and a softmax makes them probabilities.
    Softmax,
    /// They are each class's strongest rule, and are scaled to add up to 1.
    Shares,
}

impl Readout {
    /// The readout of a classifier with these rules.
    pub fn for_classes(base: &RuleBase) -> Self {
        if base.logic().combine == Combine::Strongest { Self::Shares } else { Self::Softmax }
    }

    fn apply_to_tile(self, outputs: &mut [Column]) {
        vectorized!(simd => {
            if self == Self::Shares {
                for output in outputs.iter_mut() {
                    *output = output.load(simd).ln().store();
                }
            }
            if self != Self::Values {
                softmax(simd, outputs);
            }
        });
    }

    fn apply_to_row(self, outputs: &mut [f64]) {
        match self {
            Self::Values => return,
            Self::Shares => outputs.iter_mut().for_each(|output| *output = output.max(f64::MIN_POSITIVE)),
            Self::Softmax => {
                let highest = outputs.iter().copied().fold(f64::MIN, f64::max);
                outputs.iter_mut().for_each(|output| *output = (*output - highest).exp());
            }
        }
        let total: f64 = outputs.iter().sum();
        outputs.iter_mut().for_each(|output| *output /= total);
    }
}

/// A rule base, prepared for fast evaluation.
#[derive(Clone, Debug)]
pub struct Inference {
    base: RuleBase,
    readout: Readout,
    pub(crate) reading: Reading,
    /// Those of a type-1 Sugeno system. Any other has none, and has the following.
    pub(crate) groups: Vec<Group>,
    pub(crate) interval_rules: Option<IntervalRules>,
}

impl Inference {
    /// Prepares a rule base.
    pub fn new(base: RuleBase) -> Self {
        // The first look at the level reads the environment, which `predict_row` must not have to do.
        anfis_core::simd::level();
        let interval_rules = IntervalRules::of(&base);
        let mut outputs_by_rules: BTreeMap<Vec<usize>, Vec<usize>> = BTreeMap::new();
        for output in (0..base.outputs().len()).filter(|_| interval_rules.is_none()) {
            let concluding =
                (0..base.rules().len()).filter(|&rule| base.rules()[rule].conclusions[output].is_some());
            outputs_by_rules.entry(concluding.collect()).or_default().push(output);
        }
        let first_order = base.is_first_order();
        let group = |(rules, outputs): (Vec<usize>, Vec<usize>)| {
            let network = Network::new(&base, &rules, &outputs, first_order);
            Group { rule_tiles: RuleTile::all(&network), outputs, rules, network }
        };
        Self {
            groups: outputs_by_rules.into_iter().map(group).collect(),
            interval_rules,
            reading: base.reading(),
            base,
            readout: Readout::Values,
        }
    }

    /// Sets what predictions do with the outputs. Explanations stay with the outputs themselves.
    pub fn with_readout(self, readout: Readout) -> Self {
        Self { readout, ..self }
    }

    /// What predictions do with the outputs.
    pub fn readout(&self) -> Readout {
        self.readout
    }

    /// The rule base.
    pub fn rules(&self) -> &RuleBase {
        &self.base
    }

    /// The outputs for each row of inputs.
    ///
    /// # Errors
    /// If the rows are not finite or have the wrong width.
    pub fn predict(&self, inputs: &(impl AsSamples + ?Sized)) -> Result<Matrix> {
        self.predict_samples(&inputs.as_samples()?)
    }

    fn predict_samples(&self, inputs: &Samples) -> Result<Matrix> {
        inputs.require_columns(self.base.inputs().len())?;
        if let Some(rules) = &self.interval_rules {
            return Ok(self.predict_intervals(rules, inputs, self.base.outputs().len(), self.readout));
        }
        let cost = self.groups.iter().map(|group| group.network.cost()).sum();
        Ok(map_rows(inputs, self.base.outputs().len(), cost, || {
            let scratch =
                |group: &Group| (group.network.premises.firing(), vec![Column::ZERO; group.outputs.len()]);
            let mut scratch: Vec<_> = self.groups.iter().map(scratch).collect();
            move |tile: &mut [Column], outputs: &mut [Column]| {
                self.reading.apply_to_tile(tile);
                for (group, (firing, values)) in self.groups.iter().zip(&mut scratch) {
                    group.network.forward(tile, firing, &mut [], values);
                    group.outputs.iter().zip(values).for_each(|(&output, value)| outputs[output] = *value);
                }
                self.readout.apply_to_tile(outputs);
            }
        }))
    }

    fn predict_intervals(
        &self,
        rules: &IntervalRules,
        inputs: &Samples,
        width: usize,
        readout: Readout,
    ) -> Matrix {
        map_rows(inputs, width, rules.cost(), || {
            let mut working = Working::new();
            move |tile: &mut [Column], results: &mut [Column]| {
                self.reading.apply_to_tile(tile);
                rules.on_tile(tile, &mut working, results);
                readout.apply_to_tile(results);
            }
        })
    }

    /// The left and the right end of each output of a type-2 system, before any readout.
    ///
    /// # Errors
    /// If the system is type-1, or the rows have the wrong width.
    pub fn output_intervals(&self, inputs: &Samples) -> Result<[Matrix; 2]> {
        inputs.require_columns(self.base.inputs().len())?;
        let Some(rules) = self.interval_rules.as_ref().filter(|_| self.base.is_type_2()) else {
            return Err(error!(
                Incompatible,
                "only a type-2 system has an interval of its own, and this is type-1"
            ));
        };
        let count = self.base.outputs().len();
        let both = self.predict_intervals(rules, inputs, 2 * count, Readout::Values);
        let end = |first: usize| both.select_columns(&(first..first + count).collect::<Vec<_>>());
        Ok([end(0)?, end(count)?])
    }

    /// Writes the outputs for one row. It allocates nothing, unless it warps or holds over 64 inputs. A
    /// Mamdani or type-2 system allocates on a thread's first call.
    ///
    /// # Errors
    /// If the row is not finite, or either slice has the wrong length.
    pub fn predict_row(&self, row: &[f64], outputs: &mut [f64]) -> Result<()> {
        check::row(row, self.base.inputs().len())?;
        check::count("outputs", self.base.outputs().len(), outputs.len())?;
        if self.reading.is_empty() {
            self.predict_read_row(row, outputs);
            return Ok(());
        }
        let (mut short, mut long) = ([0.0; SHORT_ROW], Vec::new());
        let read = short.get_mut(..row.len()).unwrap_or_else(|| {
            long.resize(row.len(), 0.0);
            &mut long
        });
        read.copy_from_slice(row);
        self.reading.apply_to_row(read);
        self.predict_read_row(read, outputs);
        Ok(())
    }

    #[inline]
    fn predict_read_row(&self, row: &[f64], outputs: &mut [f64]) {
        if let Some(rules) = &self.interval_rules {
            rules.on_row(row, outputs);
        }
        for group in &self.groups {
            group.outputs.iter().for_each(|&place| outputs[place] = 0.0);
            match &group.rule_tiles {
                Some(tiles) => {
                    vectorized!(simd => RuleTile::predict(simd, tiles, row, outputs, &group.outputs))
                }
                None => group.network.predict_row(row, outputs, &group.outputs),
            }
        }
        self.readout.apply_to_row(outputs);
    }

    /// On how many rows no rule fires. That takes sets that end somewhere, as triangles do, or a Mamdani
    /// system.
    ///
    /// # Errors
    /// If the rows have the wrong width.
    pub fn silent_rows(&self, inputs: &Samples) -> Result<usize> {
        inputs.require_columns(self.base.inputs().len())?;
        let never_ends = |condition: &Condition| {
            self.base.set(condition).is_some_and(|set| {
                !condition.negated && set.shape.support() == (f64::NEG_INFINITY, f64::INFINITY)
            })
        };
        let always_fires = |rule: &Rule| rule.weight > 0.0 && rule.conditions.iter().all(never_ends);
        let is_mamdani = self.base.mamdani().is_some();
        if !is_mamdani && self.base.rules().iter().any(always_fires) {
            return Ok(0);
        }
        let premises = &Premises::of(&self.base);
        let totals = map_rows(inputs, 1, premises.cost(), || {
            let mut firing = premises.firing();
            move |tile: &mut [Column], total: &mut [Column]| {
                self.reading.apply_to_tile(tile);
                premises.fire(tile, &mut firing);
                total[0] = Column(std::array::from_fn(|lane| {
                    firing.shares.iter().map(|strength| strength[lane]).sum()
                }));
            }
        });
        Ok(totals.values().iter().filter(|&&total| total == 0.0 || (is_mamdani && total < WEAKEST)).count())
    }

    /// Each rule's share of the total strength on each row. For type-2 sets it is the upper strength.
    ///
    /// # Errors
    /// If there are no rules, or the rows have the wrong width.
    pub fn shares(&self, inputs: &Samples) -> Result<Matrix> {
        inputs.require_columns(self.base.inputs().len())?;
        anfis_core::ensure!(!self.base.rules().is_empty(), Incompatible, "the rule base has no rules");
        let network = &Network::for_training(&self.base, false);
        let premises = &network.premises;
        Ok(map_rows(inputs, premises.rules().len(), premises.cost(), || {
            let mut firing = premises.firing();
            move |tile: &mut [Column], shares: &mut [Column]| {
                self.reading.apply_to_tile(tile);
                network.fire(tile, &mut firing);
                shares.copy_from_slice(&firing.shares);
            }
        }))
    }
}
