//! The plain style: one search on every trial, and one on all rows. No held-out row makes a choice in it.

use anfis_core::{Result, parallel};
use anfis_plain::Plain;
use anfis_train::Trained;

use super::job::{Job, Outcome, judges};
use super::preparation::Preparation;

pub(super) fn fit(job: &Job, settings: &Plain, prepared: &[Preparation]) -> Result<Outcome> {
    let runs: Vec<_> = job.runs().into_iter().zip(prepared).collect();
    let learned: Result<Vec<Trained>> =
        parallel::map(&runs, |((rows, _), Preparation { reading, teacher })| {
            let lesson = teacher.as_ref().map(|it| it.short_lesson(rows, reading, &job.variables.inputs));
            settings.learn(&job.variables, rows, lesson.transpose()?.flatten().as_ref(), job.observer)
        });
    let learned = learned?;
    let last = &learned[learned.len() - 1];
    Ok(Outcome {
        judges: judges(job, |trial, _| Ok(job.predictor(learned[trial].rules.clone())))?,
        fitted: job.predictor(last.rules.clone()),
        trial: None,
        rival: None,
        history: Some(last.history.clone()),
        memory: None,
        method: "the automatic fit".to_owned(),
    })
}
