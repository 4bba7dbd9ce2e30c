//! The automatic fit: variational learning, a polish where the data has almost no noise, and one
//! linear rule where that is as good.
//!
//! The fit on all rows runs beside the trial on the training rows. Every choice is made on the
//! trial's checking rows, and carried over.

mod blend;
mod polish;
mod thresholds;
pub(super) mod wild;

use anfis_core::{Result, parallel};
use anfis_train::{Trained, Variational};

use self::thresholds::{ASTRAY, CLEAR_LOSS, EXACT, FEWEST_ROWS, LITTLE_GAIN};
use super::job::{Job, Outcome, mean};
use crate::model::Predictor;

#[derive(Clone, Debug, Default)]
pub(crate) struct Automatic {
    /// An exact number of rules, in place of as many as the data holds up.
    pub rules: Option<usize>,
    /// Passes over the rows, in place of a budget that follows the size of the data.
    pub epochs: Option<usize>,
}

impl Automatic {
    fn variational(&self, seed: u64) -> Variational {
        Variational { rules: self.rules, epochs: self.epochs, seed }
    }

    pub fn check(&self) -> Result<()> {
        self.variational(0).check()
    }

    pub(super) fn fit(&self, job: &Job) -> Result<Outcome> {
        let linear = job.predictor(job.linear.rules.clone());
        let linear_loss = job.loss(&linear, job.all)?;
        let as_linear = Outcome {
            fitted: linear.clone(),
            trial: Some(job.trial_linear.clone()),
            history: Some(job.linear.history.clone()),
            memory: None,
            method: "the automatic fit".to_owned(),
        };
        let needs_no_rules = job.training.rows() < FEWEST_ROWS || linear_loss < EXACT;
        if self.rules.map_or(needs_no_rules, |rules| rules == 1) {
            return Ok(as_linear);
        }

        let mut learned = self.learn(job)?;
        let mut trial = job.predictor(learned[0].rules.clone());
        let mut fitted = job.predictor(learned[learned.len() - 1].rules.clone());
        let mut loss = job.loss(&fitted, job.all)?;
        let trial_loss = job.loss(&trial, job.all)?;
        if trial_loss < ASTRAY * loss {
            fitted = trial.clone();
            loss = trial_loss;
        }
        let adds_little = loss > LITTLE_GAIN * linear_loss;
        if self.rules.is_none() && (fitted.rule_count() == 1 || line_is_as_good(job, &trial, adds_little)?) {
            return Ok(as_linear);
        }
        if let Some(rows) = job.checking.filter(|rows| !rows.has_classes()) {
            let shares = blend::shares(&trial, &job.trial_linear, rows)?;
            fitted = blend::blended(&fitted, &linear, &shares)?;
            trial = blend::blended(&trial, &job.trial_linear, &shares)?;
        }
        Ok(Outcome { fitted, trial: Some(trial), history: Some(learned.swap_remove(0).history), ..as_linear })
    }

    /// The trial, and then the fit on all rows if any were held out.
    fn learn(&self, job: &Job) -> Result<Vec<Trained>> {
        let runs = [(job.training, job.checking), (job.all, None)];
        let runs = &runs[..1 + usize::from(job.holds_out())];
        let settings = self.variational(job.seed);
        let learned: Result<Vec<Trained>> = parallel::map(runs, |&(rows, checking)| {
            settings.learn(job.variables.clone(), rows, checking, job.observer)
        });
        if job.all.has_classes() || self.epochs.is_some() {
            learned
        } else {
            polish::best(job, runs, learned?)
        }
    }
}

/// Whether the held-out rows fail to bear the rules out. `adds_little` is their showing on all rows.
fn line_is_as_good(job: &Job, trial: &Predictor, adds_little: bool) -> Result<bool> {
    let Some(rows) = job.checking else { return Ok(adds_little) };
    let (gain, error) = gain_and_error(&job.losses(&job.trial_linear, rows)?, &job.losses(trial, rows)?);
    Ok((adds_little && gain <= error) || gain < -CLEAR_LOSS * error)
}

/// How much lower the second losses are on average, and the standard error of that.
fn gain_and_error(first: &[f64], second: &[f64]) -> (f64, f64) {
    let gains: Vec<f64> = first.iter().zip(second).map(|(first, second)| first - second).collect();
    let gain = mean(&gains);
    let variance = gains.iter().map(|each| (each - gain).powi(2)).sum::<f64>() / gains.len() as f64;
    (gain, (variance / gains.len() as f64).sqrt())
}
