//! Levenberg-Marquardt after variational learning, where the data has almost no noise.

use anfis_core::{Error, Result, parallel, random};
use anfis_rules::RuleBase;
use anfis_train::{Examples, Trained, Trainer};

use super::thresholds::{POLISH_BUDGET, POLISH_EPOCHS, POLISH_ROWS};
use crate::fit::job::Job;
use crate::fit::start::JointClustering;

/// Each way of polishing that every run can afford, with a rule base for each run.
pub(super) fn candidates(job: &Job, runs: &[&Examples], learned: &[Trained]) -> Result<Vec<Vec<Trained>>> {
    let starts: Vec<_> = learned.iter().zip(runs).collect();
    let mut candidates = Vec::new();
    for afresh in [false, true] {
        let polished: Result<Option<Vec<Trained>>> =
            parallel::map(&starts, |(start, rows)| polish(job, &start.rules, afresh, rows));
        candidates.extend(polished?);
    }
    Ok(candidates)
}

/// From a learned rule base, or `afresh` from as many c-means rules, which have lost no condition to
/// pruning. `None` if too few steps are affordable.
fn polish(job: &Job, learned: &RuleBase, afresh: bool, rows: &Examples) -> Result<Option<Trained>> {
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
    trainer.train(&start, &sample, None, job.observer).map(Some)
}
