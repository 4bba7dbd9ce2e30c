//! Learning Gaussian rules from scratch, with their number and regularization.
//!
//! It is tempered variational learning (Khan et al. 2018). Each step draws the parameters from a
//! Gaussian around their means, as wide as the data leaves them uncertain, and moves the means by
//! Adam on one batch. Priors shrink every rule toward no conditions and one shared linear model,
//! and adapt input by input. What the data does not hold up fades, and is then removed.

mod batch;
mod frame;
mod group;
mod loss;
mod posterior;
mod prune;
mod recipe;

use anfis_core::random::{self, RngExt};
use anfis_core::{Observer, Result, Stop, check};
use anfis_rules::generate::Variables;

use self::batch::Batch;
use self::frame::Frame;
use self::loss::Loss;
use self::posterior::{Posterior, Values};
use self::recipe::Recipe;
use crate::{Epoch, Examples, History, Trained};

/// The most rules that are kept, unless a count is given.
pub const AUTOMATIC_RULES: usize = 32;
const MAX_RULES: usize = 1000;
/// The points at which the history is recorded, and the rows it is measured on.
const RECORDS: usize = 20;
const RECORDED_ROWS: usize = 512;
/// Normal numbers are drawn once, and each use reads them from a random one of this many offsets.
const NOISE_OFFSETS: usize = 8192;

/// Settings of variational learning. Every one may be left alone.
#[derive(Clone, Debug, Default)]
pub struct Variational {
    /// An exact number of rules, in place of as many as the data holds up.
    pub rules: Option<usize>,
    /// Passes over the rows, in place of a budget that follows the size of the data.
    pub epochs: Option<usize>,
    /// Seeds the start, the batches and the draws.
    pub seed: u64,
}

impl Variational {
    /// Checks the settings alone.
    ///
    /// # Errors
    /// If one is out of range.
    pub fn check(&self) -> Result<()> {
        let rules = self.rules.unwrap_or(1);
        check::setting("rules", rules, (1..=MAX_RULES).contains(&rules), "from 1 to 1000")?;
        check::at_least("epochs", self.epochs.unwrap_or(1), 1)
    }

    /// Learns a rule base on one thread. `checking` rows are only measured.
    ///
    /// # Errors
    /// If a setting is out of range, the rule base would be too large, or the observer cancels.
    pub fn learn(
        &self,
        variables: Variables,
        training: &Examples,
        checking: Option<&Examples>,
        observer: &dyn Observer,
    ) -> Result<Trained> {
        self.check()?;
        check::count("input columns", variables.inputs.len(), training.inputs().columns())?;
        check::count("target columns", variables.outputs.len(), training.targets().columns())?;
        let (rows, recipe) = (training.rows(), Recipe::of(training));
        let rules = self.rules.unwrap_or((rows / 2).clamp(2, AUTOMATIC_RULES));
        anfis_rules::check_size(rules, variables.inputs.len(), variables.outputs.len())?;

        let mut generator = random::seeded(self.seed);
        let sample = training.select(&random::sample(rows, frame::SAMPLE_ROWS, &mut generator))?;
        let frame = Frame::new(training, &sample);
        let mut loss = Loss::new(training);
        let centers = frame.starting_centers(&sample, rules - 1, self.seed, observer)?;
        let mut posterior = Posterior::new(&frame, &centers, loss.outputs(), rows, &recipe);
        let mut batch = Batch::new(&posterior, recipe.batch);
        let steps = match self.epochs {
            Some(epochs) => epochs.saturating_mul(rows).div_ceil(recipe.batch),
            None => recipe.steps(rows, batch.cost()),
        };
        let normals: Vec<f64> = (0..NOISE_OFFSETS + posterior.size().max(recipe.batch * frame.width()))
            .map(|_| random::normal(&mut generator))
            .collect();
        let weights = training.relative_weights();

        let mut history =
            History { measure: loss.measure(), epochs: Vec::new(), best: 0, stop: Stop::IterationLimit };
        let mut chosen = vec![0; recipe.batch];
        for step in 0..steps {
            if step % 16 == 0 {
                observer.report("learning rules", step, steps)?;
            }
            if step == (recipe.prune_at * steps as f64) as usize {
                posterior.drop_conditions(&frame);
                if self.rules.is_none() {
                    posterior.keep_rules(&prune::needed_rules(&posterior, &frame, &loss, &sample, rows));
                    batch = Batch::new(&posterior, recipe.batch);
                }
            }
            chosen.iter_mut().for_each(|row| *row = generator.random_range(0..rows));
            let mut normals = || &normals[generator.random_range(0..NOISE_OFFSETS)..];
            batch.load(
                &frame,
                training.inputs(),
                &chosen,
                Some((normals(), recipe.jitter * loss.noise_level())),
            );
            posterior.draw(normals());
            batch.forward(&posterior, Values::Drawn);
            let progress = step as f64 / steps as f64;
            posterior.follow_rows(&batch, step, progress);
            loss.differentiate(&mut batch, &frame, training, &chosen, weights.as_deref());
            batch.backward(&mut posterior);
            posterior.step(&frame, step, progress);
            if step % 32 == 0 {
                loss.allow_for(posterior.determined() / rows as f64);
            }
            if (step + 1) * RECORDS / steps > step * RECORDS / steps {
                let mut error =
                    |examples: &Examples| loss.error(&mut batch, &posterior, &frame, examples, RECORDED_ROWS);
                history.epochs.push(Epoch { training: error(&sample), checking: checking.map(error) });
            }
        }
        history.best = history.epochs.len() - 1;
        Ok(Trained {
            rules: posterior.to_rule_base(variables, &frame, self.rules.is_none())?,
            history,
            memory: None,
        })
    }
}
