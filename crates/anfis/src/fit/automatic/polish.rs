//! Levenberg-Marquardt after variational learning, where the data has almost no noise.

use anfis_core::{Error, Result, parallel, random};
use anfis_rules::RuleBase;
use anfis_train::{Examples, Trained, Trainer};

use super::thresholds::{NEARLY_EXACT, POLISH_BUDGET, POLISH_EPOCHS, POLISH_GAIN, POLISH_ROWS};
use crate::fit::job::Job;
use crate::fit::start::JointClustering;

/// The rows of one run, and those that check it.
type Run<'a> = (&'a Examples<'a>, Option<&'a Examples<'a>>);

/// The learned rules of each run, or a polish of them all if the first run's is clearly better.
pub(super) fn best(job: &Job, runs: &[Run], learned: Vec<Trained>) -> Result<Vec<Trained>> {
    let loss_of = |runs: &[Trained]| job.checking_loss(&job.predictor(runs[0].rules.clone()));
    let mut loss = loss_of(&learned)?;
    if loss >= NEARLY_EXACT {
        return Ok(learned);
    }
    let starts: Vec<_> = learned.iter().map(|it| it.rules.clone()).zip(runs).collect();
    let mut best = learned;
    for afresh in [false, true] {
        let polished: Result<Option<Vec<Trained>>> =
            parallel::map(&starts, |(start, run)| polish(job, start, afresh, run));
        let Some(polished) = polished? else { continue };
        let polished_loss = loss_of(&polished)?;
        if polished_loss < POLISH_GAIN * loss {
            best = polished;
            loss = polished_loss;
        }
    }
    Ok(best)
}

/// From a learned rule base, or `afresh` from as many c-means rules, which have lost no condition to
/// pruning. `None` if too few steps are affordable.
fn polish(job: &Job, learned: &RuleBase, afresh: bool, &(rows, checking): &Run) -> Result<Option<Trained>> {
    let sample = rows.select(&random::sample(rows.rows(), POLISH_ROWS, &mut random::seeded(job.seed)))?;
    let clustering = JointClustering::Usual { rules: Some(learned.rules().len()) };
    let start = match if afresh { clustering.generate(job, &sample) } else { Ok(learned.clone()) } {
        Err(Error::TooManyClusters { .. }) => return Ok(None),
        start => start?,
    };
    let sets: usize = start.inputs().iter().map(|input| input.sets.len()).sum();
    let unknowns = (start.rules().len() * (start.inputs().len() + 1) + 2 * sets) as f64;
    let step_cost = start.outputs().len() as f64 * unknowns * unknowns * (sample.rows() as f64 + unknowns);
    let epochs = ((POLISH_BUDGET / step_cost) as usize).min(*POLISH_EPOCHS.end());
    if !POLISH_EPOCHS.contains(&epochs) {
        return Ok(None);
    }
    let trainer = Trainer::levenberg_marquardt().epochs(epochs).patience(None);
    trainer.train(&start, &sample, checking, job.observer).map(Some)
}
