//! The means of all parameters with the beliefs around them, and one step of both.

use std::iter::repeat_n;
use std::ops::Range;

use super::belief::Belief;
use super::frame::Frame;
use super::parameters::{BACKGROUND, CONSTANT_TERM, Families, Grid, Parameters, Rules, Sizes, slope_term};
use super::recipe::{self, Recipe};
use crate::adam::Pace;

pub(super) struct Posterior {
    pub means: Rules,
    pub beliefs: Families<Belief>,
    rows: usize,
    recipe: Recipe,
}

impl Posterior {
    /// The background rule, and a rule at each of `starts`, for so many rows in all and in a batch.
    pub fn new(
        frame: &Frame,
        starts: &[Vec<f64>],
        outputs: usize,
        (rows, batch): (usize, usize),
        recipe: Recipe,
    ) -> Self {
        let sizes = Sizes { rules: starts.len() + 1, inputs: frame.width(), outputs };
        let mut parameters = Parameters::zeros(sizes);
        parameters.sharpness.values.fill((sizes.inputs as f64).powf(recipe::START_SHARPNESS_POWER));
        for (rule, start) in (BACKGROUND + 1..).zip(starts) {
            for (input, &center) in start.iter().enumerate() {
                parameters.centers[(input, rule)] = center;
            }
        }

        let mut beliefs = prior_beliefs(sizes, (batch * rows) as f64, &recipe);
        for (belief, means) in [
            (&mut beliefs.sharpness, &mut parameters.sharpness),
            (&mut beliefs.log_weights, &mut parameters.log_weights),
            (&mut beliefs.departures, &mut parameters.departures),
        ] {
            for row in 0..means.rows().len() {
                let at = means.place(row, BACKGROUND);
                belief.hold_at_zero(&mut means.values, at);
            }
        }
        let anchors = Grid::filled(sizes.inputs, sizes.rules, 0.0);
        let mut posterior = Self { means: Rules { sizes, parameters, anchors }, beliefs, rows, recipe };
        for input in (0..sizes.inputs).filter(|&input| frame.maps[input].is_constant()) {
            (0..sizes.rules).for_each(|rule| posterior.drop_condition(input, rule));
        }
        posterior
    }

    pub fn sizes(&self) -> Sizes {
        self.means.sizes
    }

    /// The effective number of parameters for one output.
    pub fn determined(&self) -> f64 {
        let families = self.beliefs.each().into_iter().zip(self.means.parameters.each());
        let total: f64 = families.map(|(belief, means)| belief.determined(0..means.values.len(), 1.0)).sum();
        total / self.sizes().outputs as f64
    }

    /// Draws every parameter around its mean, using one of `normals` for each.
    pub fn draw(&self, mut normals: &[f64], drawn: &mut Parameters) {
        let families = self.beliefs.each().into_iter().zip(self.means.parameters.each());
        for ((belief, means), drawn) in families.zip(drawn.each_mut()) {
            belief.draw(&means.values, normals, &mut drawn.values);
            normals = &normals[means.values.len()..];
        }
    }

    /// Moves the means by Adam, and now and then renews the deviations and the priors. `progress` is
    /// the share of all steps that are done.
    pub fn step(&mut self, gradient: &Parameters, frame: &Frame, step: usize, progress: f64) {
        let Recipe { premise_rate, consequent_rate, prior_weight, temperature, .. } = self.recipe;
        let schedule = (recipe::RATE_RISE * progress + recipe::FIRST_RATE).min(1.0) * (1.0 - progress);
        let warmth = (progress / recipe::WARM_UP).min(1.0);
        let rates = Families {
            centers: premise_rate,
            sharpness: premise_rate,
            log_weights: premise_rate,
            departures: consequent_rate,
            shared: consequent_rate,
        };
        let families = self.beliefs.each_mut().into_iter().zip(self.means.parameters.each_mut());
        for (((belief, means), gradient), rate) in families.zip(gradient.each()).zip(rates.each()) {
            let pace = Pace {
                rate: schedule * rate,
                momentum_share: recipe::MOMENTUM_SHARE,
                // At first, the plain mean of all squares so far.
                square_share: recipe::SQUARE_SHARE.max(((step + 1) as f64).recip()),
                prior_weight: warmth * prior_weight / self.rows as f64,
                prior_damping: recipe::PRIOR_DAMPING,
                floor: recipe::STEP_FLOOR,
            };
            belief.adam.step(&mut means.values, &gradient.values, pace);
        }
        for log_weight in &mut self.means.parameters.log_weights.values {
            *log_weight = log_weight.min(recipe::HIGHEST_LOG_WEIGHT);
        }
        if step.is_multiple_of(recipe::STEPS_PER_RENEWAL) {
            // The shared line is never drawn: its deviations stay at zero.
            for belief in self.beliefs.of_rules_mut() {
                belief.renew_deviations(warmth * temperature.sqrt());
            }
            self.keep_centers_within(frame);
        }
        if step.is_multiple_of(recipe::STEPS_PER_REVIEW) && warmth == 1.0 {
            self.adapt_priors();
        }
    }

    /// A set can be named only if its center lies within the data.
    fn keep_centers_within(&mut self, frame: &Frame) {
        for (centers, column) in self.means.parameters.centers.rows_mut().zip(&frame.columns) {
            for center in centers {
                *center = center.max(column.min).min(column.max);
            }
        }
    }

    /// Each input has one prior for all rules' sharpness on it and one for their slopes on it, and the
    /// constants have one. So an input that no rule needs fades from all of them.
    fn adapt_priors(&mut self) {
        let sizes = self.sizes();
        let recipe = &self.recipe;
        let Parameters { sharpness, departures, .. } = &self.means.parameters;
        let on_input = |input: usize| sharpness.place(input, 0)..sharpness.place(input + 1, 0);
        let term_start = |term: usize| departures.place(sizes.formula_row(term, 0), 0);
        let of_term = |term: usize| term_start(term)..term_start(term + 1);
        let per_input = |variance: f64| variance / sizes.inputs as f64;

        let groups: Vec<Range<usize>> = (0..sizes.inputs).map(on_input).collect();
        self.beliefs.sharpness.adapt_priors(
            &sharpness.values,
            &groups,
            per_input(recipe.sharpness_variance),
            recipe,
        );
        let constants = [of_term(CONSTANT_TERM)];
        self.beliefs.departures.adapt_priors(
            &departures.values,
            &constants,
            recipe.constant_variance,
            recipe,
        );
        let slopes: Vec<Range<usize>> = (0..sizes.inputs).map(slope_term).map(of_term).collect();
        self.beliefs.departures.adapt_priors(
            &departures.values,
            &slopes,
            per_input(recipe.slope_variance),
            recipe,
        );
    }

    /// Drops each condition that is flat, or whose sharpness is too uncertain to tell from zero.
    pub fn drop_weak_conditions(&mut self, frame: &Frame) {
        for (input, column) in frame.columns.iter().enumerate() {
            for rule in 0..self.sizes().rules {
                let means = &self.means.parameters.sharpness;
                let sharpness = means[(input, rule)];
                let signal = sharpness.powi(2) * self.beliefs.sharpness.precision(means.place(input, rule));
                let depth = (sharpness * (column.max - column.min)).powi(2);
                if signal < recipe::LEAST_SIGNAL || depth < recipe::FLAT {
                    self.drop_condition(input, rule);
                }
            }
        }
    }

    fn drop_condition(&mut self, input: usize, rule: usize) {
        let means = &mut self.means.parameters.sharpness;
        let at = means.place(input, rule);
        self.beliefs.sharpness.hold_at_zero(&mut means.values, at);
    }

    pub fn keep_rules(&mut self, kept: &[bool]) {
        for (belief, means) in
            self.beliefs.of_rules_mut().into_iter().zip(self.means.parameters.of_rules_mut())
        {
            belief.keep_rules(kept);
            means.keep_columns(kept);
        }
        self.means.anchors.keep_columns(kept);
        self.means.sizes.rules = kept.iter().filter(|&&kept| kept).count();
    }
}

fn prior_beliefs(
    Sizes { rules, inputs, outputs }: Sizes,
    to_curvature: f64,
    recipe: &Recipe,
) -> Families<Belief> {
    let alike = |variance: f64, count: usize| Belief::new(repeat_n(variance, count), to_curvature);
    let formulas = |constant: f64, slope: f64, count: usize| {
        Belief::new(repeat_n(constant, count).chain(repeat_n(slope, inputs * count)), to_curvature)
    };
    Families {
        centers: alike(recipe::CENTER_VARIANCE, inputs * rules),
        sharpness: alike(recipe.sharpness_variance / inputs as f64, inputs * rules),
        log_weights: alike(recipe::LOG_WEIGHT_VARIANCE, rules),
        departures: formulas(
            recipe.constant_variance,
            recipe.slope_variance / inputs as f64,
            outputs * rules,
        ),
        shared: formulas(recipe::SHARED_CONSTANT_VARIANCE, recipe.shared_variance, outputs),
    }
}
