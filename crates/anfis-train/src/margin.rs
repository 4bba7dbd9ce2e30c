//! Chiu's tuning of classification rules (1997).
//!
//! For each row, let μ₊ be the strongest rule of its own class and μ₋ the strongest of any other.
//! Only those two rules move, down the slope of `½(1 − μ₊ + μ₋)²`.

use anfis_core::random::Generator;
use anfis_core::simd::{Column, Lanes, Real, Simd, TILE};
use anfis_core::{ColumnSummary, Observer, Result, Scaling, Tiles, check, error, random, vectorized};
use anfis_model::with_gaussian;
use anfis_rules::{Combine, RuleBase, Shape, ShapeKind};

use crate::driver::{Driver, Errors, Heartbeat, Learner};
use crate::trained::with_exact_parts_of;
use crate::{Epoch, Examples, Measure, Trained};

/// As a share of the input's range.
const NARROWEST: f64 = 0.005;
/// Without a given count, epochs stop after about this many rows in all.
const ROW_VISITS: usize = 500_000;

/// Settings of Chiu's tuning.
#[derive(Clone, Debug)]
pub struct MarginTuning {
    /// Passes over the rows; 0 only measures. The default is 100, and fewer on long data.
    pub epochs: Option<usize>,
    /// The step for each row, on inputs scaled to [0, 1]. Default 0.01.
    pub step: f64,
    /// Whether each side of a set has its own width. Default `false`.
    pub two_sided: bool,
    /// Seeds the order of the rows.
    pub seed: u64,
}

impl Default for MarginTuning {
    fn default() -> Self {
        Self { epochs: None, step: 0.01, two_sided: false, seed: 0 }
    }
}

/// One condition: its input, center, and one over its width below and above the center.
#[derive(Clone, Copy)]
struct Peak {
    input: usize,
    center: f64,
    scales: [f64; 2],
}

#[derive(Clone)]
struct ClassRule {
    class: usize,
    peaks: Vec<Peak>,
}

/// For each row of a tile, the index and strength of the strongest rule of its own class, and of
/// any other.
type Rivals = [(Column, Column); 2];

impl MarginTuning {
    /// Tunes rules that each have Gaussian sets of their own and conclude 1 for their class. The
    /// epoch with the lowest training error is kept; `checking` rows are only measured.
    ///
    /// # Errors
    /// If a setting is out of range, the rules or examples are of another kind, or the observer cancels.
    pub fn tune(
        &self,
        base: &RuleBase,
        training: &Examples,
        checking: Option<&Examples>,
        observer: &dyn Observer,
    ) -> Result<Trained> {
        check::setting("step", self.step, self.step > 0.0 && self.step <= 1.0, "above 0 and at most 1")?;
        for examples in [training].into_iter().chain(checking) {
            examples.require_shape_of(base)?;
        }
        let scaling = Scaling::range(&ColumnSummary::weighted(training.inputs(), training.weights()));
        let unscaled = Scaling::identity(base.outputs().len());
        let scaled_base = base.rescaled(&scaling, &unscaled)?;
        let rules = class_rules(&scaled_base)?;
        let tiled = |examples: &Examples, order: &[usize]| {
            let inputs = Tiles::of_rows(examples.inputs(), examples.relative_weights().as_deref(), order);
            (inputs.scaled(&scaling), Tiles::of_rows(examples.targets(), None, order))
        };
        let mut generator = random::seeded(self.seed);
        let shuffled = tiled(training, &random::permutation(training.rows(), &mut generator));
        let checking = checking.map(|examples| tiled(examples, &(0..examples.rows()).collect::<Vec<_>>()));

        let epochs = self.epochs.unwrap_or((ROW_VISITS / training.rows()).clamp(3, 100));
        let driver = Driver {
            stage: "tuning",
            measure: Measure::Margin,
            rounds: epochs.saturating_add(1),
            patience: None,
            observer,
        };
        let mut learner = MarginLearner { settings: self, rules, training: shuffled, checking, generator };
        let (best, history) = driver.run(&mut learner)?;
        let tuned = self.with_peaks(scaled_base, &best)?.rescaled(&scaling.inverse(), &unscaled)?;
        Ok(Trained { rules: with_exact_parts_of(base, tuned, true)?, history, memory: None })
    }

    fn descend(&self, rules: &mut [ClassRule], tile: &[Column], weights: &Column, rivals: &Rivals) {
        for lane in 0..TILE {
            let shortfall = 1.0 - rivals[0].1[lane] + rivals[1].1[lane];
            for ((rule, strength), sign) in rivals.iter().zip([1.0, -1.0]) {
                let push = sign * self.step * weights[lane] * shortfall * strength[lane];
                for peak in rules[rule[lane] as usize].peaks.iter_mut().filter(|_| push.abs() > 1e-12) {
                    let gap = tile[peak.input][lane] - peak.center;
                    let side = usize::from(gap > 0.0);
                    let scale = peak.scales[side];
                    let distance = gap * peak.scales[side];
                    // In widths. The bound keeps a narrow set from jumping past the row.
                    let shift = (push * distance * scale * scale).clamp(-0.1, 0.1);
                    peak.center = (peak.center + shift / scale).clamp(0.0, 1.0);
                    peak.scales[side] =
                        (scale / (1.0 + (shift * distance).clamp(-0.1, 0.1))).min(1.0 / NARROWEST);
                    if !self.two_sided {
                        peak.scales[1 - side] = peak.scales[side];
                    }
                }
            }
        }
    }

    fn with_peaks(&self, base: RuleBase, tuned: &[ClassRule]) -> Result<RuleBase> {
        let (mut inputs, outputs, rules, logic) = base.into_parts();
        let peaks = tuned.iter().flat_map(|rule| &rule.peaks);
        for (condition, peak) in rules.iter().flat_map(|rule| &rule.conditions).zip(peaks) {
            let [below, above] = peak.scales.map(f64::recip);
            inputs[condition.input].sets[condition.set].shape = if self.two_sided {
                Shape::new(ShapeKind::TwoSidedGaussian, &[below, peak.center, above, peak.center])?
            } else {
                Shape::gaussian(below, peak.center)
            };
        }
        RuleBase::new(inputs, outputs, rules, logic)
    }
}

struct MarginLearner<'a> {
    settings: &'a MarginTuning,
    rules: Vec<ClassRule>,
    /// The inputs, and the indicators of the classes.
    training: (Tiles, Tiles),
    checking: Option<(Tiles, Tiles)>,
    generator: Generator,
}

impl Learner for MarginLearner<'_> {
    type Model = Vec<ClassRule>;

    /// The first round only measures the rules as they came.
    fn round(&mut self, round: usize, heartbeat: Heartbeat) -> Result<Option<Errors>> {
        let (inputs, classes) = &self.training;
        if round > 0 {
            for index in random::permutation(inputs.count(), &mut self.generator) {
                heartbeat()?;
                let tile = inputs.tile(index);
                let rivals = vectorized!(simd => rivals(simd, &self.rules, tile, classes.tile(index)));
                self.settings.descend(&mut self.rules, tile, inputs.weights(index), &rivals);
            }
        }
        let error = |(inputs, classes): &(Tiles, Tiles)| mean_error(&self.rules, inputs, classes);
        let epoch = Epoch { training: error(&self.training), checking: self.checking.as_ref().map(error) };
        Ok(Some(Errors { epoch, score: Some(epoch.training) }))
    }

    fn model(&self) -> Vec<ClassRule> {
        self.rules.clone()
    }
}

fn class_rules(base: &RuleBase) -> Result<Vec<ClassRule>> {
    let refusal = || error!(Incompatible, "Chiu's tuning needs Gaussian rules of which the strongest wins");
    if base.logic().combine != Combine::Strongest || base.rules().is_empty() {
        return Err(refusal());
    }
    let mut rules = Vec::new();
    for rule in base.rules() {
        let mut peaks = Vec::new();
        for condition in &rule.conditions {
            let set = base.set(condition).filter(|set| set.shape.kind() == ShapeKind::Gaussian);
            let parameters = set.ok_or_else(refusal)?.shape.parameters();
            peaks.push(Peak {
                input: condition.input,
                center: parameters[1],
                scales: [parameters[0].recip(); 2],
            });
        }
        rules.push(ClassRule { class: base.favored_output(rule), peaks });
    }
    Ok(rules)
}

#[inline(always)]
fn rivals<S: Simd>(simd: S, rules: &[ClassRule], tile: &[Column], classes: &[Column]) -> Rivals {
    let zero = Lanes::splat(simd, 0.0);
    let far = Lanes::splat(simd, f64::MAX);
    let mut nearest = [(zero, far); 2];
    for (index, rule) in rules.iter().enumerate() {
        let mut squared = zero;
        for peak in &rule.peaks {
            let gap = tile[peak.input].load(simd) - peak.center;
            let distance = (gap * -peak.scales[0]).max(gap * peak.scales[1]);
            squared = with_gaussian(squared, distance);
        }
        let own = classes[rule.class].load(simd);
        let candidates = [zero.if_below(own, squared, far), zero.if_below(own, far, squared)];
        for ((best, least), candidate) in nearest.iter_mut().zip(candidates) {
            (*best, *least) = (candidate.if_below(*least, zero + index as f64, *best), least.min(candidate));
        }
    }
    let [(own, own_squared), (other, other_squared)] = nearest;
    [(own.store(), (own_squared * -0.5).exp().store()), (other.store(), (other_squared * -0.5).exp().store())]
}

fn mean_error(rules: &[ClassRule], inputs: &Tiles, classes: &Tiles) -> f64 {
    let total: f64 = inputs.pass(rules.len() * (5 * inputs.width() + 10)).fold(|indices| {
        let mut total = 0.0;
        vectorized!(simd => for index in indices {
            let [(_, own), (_, other)] = rivals(simd, rules, inputs.tile(index), classes.tile(index));
            let shortfall = own.load(simd).complement() + other.load(simd);
            total += (shortfall.squared() * inputs.weights(index).load(simd)).sum();
        });
        total
    });
    0.5 * total / inputs.total_weight()
}
