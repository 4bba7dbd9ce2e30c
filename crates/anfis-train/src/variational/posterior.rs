//! All parameters of the rules, and the rule base that their means stand for.
//!
//! Rule r has the log strength `b − Σ s² (x − c)²` and proposes `shared(x) + departure(x − m)`,
//! where m is the middle of the rows it covers. Rule 0 has no conditions, no departure and a low,
//! fixed weight: it answers with the shared linear model wherever all the others are faint.
//!
//! In every list the rule varies fastest, then the output, then the term: the constant, if there
//! is one, and each input.

use std::f64::consts::FRAC_1_SQRT_2;

use anfis_core::Result;
use anfis_rules::generate::Variables;
use anfis_rules::{Condition, Connective, Consequent, FuzzySet, Logic, Rule, RuleBase, Shape};

use super::batch::Batch;
use super::frame::Frame;
use super::group::{Group, Moment, retain};
use super::recipe::Recipe;

/// Rule 0's log weight and the highest that any other may have. Their ratio is far above the 1e-6
/// at which other engines drop a rule.
pub(super) const BACKGROUND_LOG_WEIGHT: f64 = -6.0;
const HIGHEST_LOG_WEIGHT: f64 = 3.0;
const CENTER_VARIANCE: f64 = 2.0;
const LOG_WEIGHT_VARIANCE: f64 = 1.2;
/// A condition that lowers the log strength by less than this over the whole data says nothing.
const FLAT: f64 = 0.02;

#[derive(Clone, Copy)]
pub(super) enum Values {
    Means,
    Drawn,
}

impl Values {
    pub fn of(self, group: &Group) -> &[f64] {
        match self {
            Self::Means => &group.means,
            Self::Drawn => &group.drawn,
        }
    }
}

pub(super) struct Posterior {
    pub rules: usize,
    pub inputs: usize,
    pub outputs: usize,
    pub centers: Group,
    pub scales: Group,
    pub log_weights: Group,
    pub departures: Group,
    pub shared: Group,
    pub middles: Vec<f64>,
    /// Each rule's recent sums of its share, and of its share times each input.
    covered: Vec<f64>,
    rows: usize,
    recipe: Recipe,
}

impl Posterior {
    pub fn new(frame: &Frame, starts: &[Vec<f64>], outputs: usize, rows: usize, recipe: &Recipe) -> Self {
        let (rules, inputs) = (starts.len() + 1, frame.width());
        let (width, per_term) = (inputs as f64, outputs * rules);
        let group = |means, variance: &dyn Fn(usize) -> f64| {
            Group::new(means, variance, (recipe.batch * rows) as f64)
        };
        let centers = (0..inputs)
            .flat_map(|input| [0.0].into_iter().chain(starts.iter().map(move |start| start[input])));
        let departure_variance =
            |at| if at < per_term { recipe.constant_variance } else { recipe.slope_variance / width };
        let mut posterior = Self {
            centers: group(centers.collect(), &|_| CENTER_VARIANCE),
            scales: group(vec![width.powf(-0.35); inputs * rules], &|_| recipe.scale_variance / width),
            log_weights: group(vec![0.0; rules], &|_| LOG_WEIGHT_VARIANCE),
            departures: group(vec![0.0; (inputs + 1) * per_term], &departure_variance),
            shared: group(vec![0.0; (inputs + 1) * outputs], &|at| {
                if at < outputs { 10.0 } else { recipe.shared_variance }
            }),
            middles: vec![0.0; inputs * rules],
            covered: vec![0.0; (inputs + 1) * rules],
            rules,
            inputs,
            outputs,
            rows,
            recipe: *recipe,
        };
        for group in [&mut posterior.scales, &mut posterior.log_weights, &mut posterior.departures] {
            (0..group.means.len()).step_by(rules).for_each(|at| group.hold_at_zero(at));
        }
        for input in (0..inputs).filter(|&input| frame.maps[input].1 == 0.0) {
            (0..rules).for_each(|rule| posterior.scales.hold_at_zero(input * rules + rule));
        }
        posterior
    }

    fn groups(&self) -> [&Group; 5] {
        [&self.centers, &self.scales, &self.log_weights, &self.departures, &self.shared]
    }

    pub fn size(&self) -> usize {
        self.groups().iter().map(|group| group.means.len()).sum()
    }

    /// The effective number of parameters for one output.
    pub fn determined(&self) -> f64 {
        self.groups().iter().map(|group| group.determined(0..group.means.len(), 1.0)).sum::<f64>()
            / self.outputs as f64
    }

    pub fn draw(&mut self, mut normals: &[f64]) {
        for group in [
            &mut self.centers,
            &mut self.scales,
            &mut self.log_weights,
            &mut self.departures,
            &mut self.shared,
        ] {
            group.draw(normals);
            normals = &normals[group.means.len()..];
        }
    }

    /// Moves the means. The rate rises briefly and then falls to zero.
    pub fn step(&mut self, frame: &Frame, step: usize, progress: f64) {
        let (recipe, rules, width) = (self.recipe, self.rules, self.inputs as f64);
        let (pace, warmth) =
            ((20.0 * progress + 0.05).min(1.0) * (1.0 - progress), (progress / recipe.warm_up).min(1.0));
        let moment = Moment {
            step,
            prior_weight: warmth * recipe.prior_weight / self.rows as f64,
            spread: step.is_multiple_of(4).then(|| warmth * recipe.temperature.sqrt()),
        };
        for group in [&mut self.centers, &mut self.scales, &mut self.log_weights] {
            group.step(pace * recipe.premise_rate, moment);
        }
        self.departures.step(pace * recipe.consequent_rate, moment);
        self.shared.step(pace * recipe.consequent_rate, Moment { spread: None, ..moment });

        // Centers stay within the data, so that every set can be named.
        for (centers, column) in
            self.centers.means.chunks_exact_mut(rules).zip(&frame.columns).filter(|_| moment.spread.is_some())
        {
            centers.iter_mut().for_each(|center| *center = center.max(column.min).min(column.max));
        }
        self.log_weights
            .means
            .iter_mut()
            .for_each(|log_weight| *log_weight = log_weight.min(HIGHEST_LOG_WEIGHT));
        if step.is_multiple_of(32) && warmth == 1.0 {
            let (per_term, (pooling, weight)) = (self.outputs * rules, (recipe.pooling, recipe.prior_weight));
            let slopes = per_term..(self.inputs + 1) * per_term;
            self.scales.adapt_priors(
                0..self.inputs * rules,
                rules,
                recipe.scale_variance / width,
                pooling,
                weight,
            );
            self.departures.adapt_priors(0..per_term, per_term, recipe.constant_variance, pooling, weight);
            self.departures.adapt_priors(slopes, per_term, recipe.slope_variance / width, pooling, weight);
        }
    }

    /// Moves each rule's middle toward the rows it covers, without changing what it proposes. A
    /// slope can then change without dragging the rule's value along, which speeds learning.
    pub fn follow_rows(&mut self, batch: &Batch, step: usize, progress: f64) {
        if !step.is_multiple_of(8) || progress > 0.8 {
            return;
        }
        batch.add_covered(&mut self.covered);
        if !step.is_multiple_of(64) {
            return;
        }
        let (rules, per_term) = (self.rules, self.outputs * self.rules);
        for (at, middle) in self.middles.iter_mut().enumerate() {
            let (input, mass) = (at / rules, self.covered[at % rules]);
            let shift = 0.5 * (self.covered[rules + at] - mass * *middle) / (mass + 2.0);
            *middle += shift;
            for constant in (at % rules..per_term).step_by(rules) {
                self.departures.means[constant] +=
                    shift * self.departures.means[(input + 1) * per_term + constant];
            }
        }
        self.covered.fill(0.0);
    }

    /// Drops each condition that is flat, or whose scale is within one deviation of zero.
    pub fn drop_conditions(&mut self, frame: &Frame) {
        for at in 0..self.scales.means.len() {
            let column = frame.columns[at / self.rules];
            if self.scales.signal(at) < 1.0
                || (self.scales.means[at] * (column.max - column.min)).powi(2) < FLAT
            {
                self.scales.hold_at_zero(at);
            }
        }
    }

    pub fn keep_rules(&mut self, kept: &[bool]) {
        for group in [&mut self.centers, &mut self.scales, &mut self.log_weights, &mut self.departures] {
            group.retain(kept);
        }
        retain(&mut self.middles, kept);
        retain(&mut self.covered, kept);
        self.rules = kept.iter().filter(|&&kept| kept).count();
    }

    /// The rules in the user's units. With `merge`, rules left without conditions join rule 0.
    pub fn to_rule_base(&self, variables: Variables, frame: &Frame, merge: bool) -> Result<RuleBase> {
        let Variables { mut inputs, mut outputs } = variables;
        let mut parts: Vec<(Vec<Condition>, f64, Vec<Vec<f64>>)> = Vec::new();
        for rule in 0..self.rules {
            let mut conditions = Vec::new();
            for ((at, input), (offset, unit)) in inputs.iter_mut().enumerate().zip(frame.units.inputs.pairs())
            {
                let (scale, center) = (
                    self.scales.means[at * self.rules + rule].abs(),
                    self.centers.means[at * self.rules + rule],
                );
                if scale * (frame.columns[at].max - frame.columns[at].min) > 1e-3 {
                    conditions.push(Condition { input: at, set: input.sets.len(), negated: false });
                    let shape = Shape::gaussian(unit * FRAC_1_SQRT_2 / scale, offset + unit * center);
                    input.sets.push(FuzzySet { name: format!("set {}", input.sets.len() + 1), shape });
                }
            }
            let weight = if rule == 0 { BACKGROUND_LOG_WEIGHT } else { self.log_weights.means[rule] }.exp();
            let formulas: Vec<_> =
                (0..outputs.len()).map(|output| self.formula(frame, rule, output, outputs.len())).collect();
            match parts.first_mut() {
                Some((_, total, mean)) if merge && conditions.is_empty() => {
                    *total += weight;
                    let pairs = mean.iter_mut().flatten().zip(formulas.iter().flatten());
                    pairs.for_each(|(mean, value)| *mean += weight / *total * (value - *mean));
                }
                _ => parts.push((conditions, weight, formulas)),
            }
        }
        let heaviest = parts.iter().map(|part| part.1).fold(0.0, f64::max);
        let rules = parts.into_iter().map(|(conditions, weight, formulas)| {
            let conclusions =
                outputs.iter_mut().zip(formulas).map(|(output, it)| Some(output.add(Consequent::Linear(it))));
            Rule {
                conditions,
                connective: Connective::And,
                weight: weight / heaviest,
                conclusions: conclusions.collect(),
            }
        });
        let rules = rules.collect();
        RuleBase::new(inputs, outputs, rules, Logic::default())
    }

    /// One consequent in the user's units: the slopes, then the constant.
    fn formula(&self, frame: &Frame, rule: usize, output: usize, of: usize) -> Vec<f64> {
        let (offset, unit) = frame.units.targets.pairs().nth(output).unwrap_or((0.0, 1.0));
        // Two classes are learned as one log odds, and each takes half.
        let (output, unit) = if of > self.outputs { (0, output as f64 - 0.5) } else { (output, unit) };
        let departure =
            |term: usize| self.departures.means[(term * self.outputs + output) * self.rules + rule];
        let total = |term: usize| departure(term) + self.shared.means[term * self.outputs + output];
        let (mut formula, mut constant) = (Vec::new(), total(0));
        for (input, &(input_offset, per_unit)) in frame.maps.iter().enumerate() {
            let slope = total(input + 1) * per_unit;
            constant -= departure(input + 1) * self.middles[input * self.rules + rule] + slope * input_offset;
            formula.push(unit * slope);
        }
        formula.push(offset + unit * constant);
        formula
    }
}
