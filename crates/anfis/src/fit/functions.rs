//! Fuzzy functions, with the cluster count chosen by validation.

use anfis_core::{Result, random};
use anfis_functions::FuzzyFunctions;

use super::job::{Job, Outcome, simplest_good};
use super::start::default_c_means;
use crate::model::Predictor;

const COUNTS: [usize; 9] = [1, 2, 3, 4, 6, 8, 12, 16, 24];
/// The count is chosen on a sample of at most this many rows.
const SAMPLE_ROWS: usize = 10_000;

pub(super) fn fit(job: &Job, settings: &FuzzyFunctions) -> Result<Outcome> {
    let seed = settings.chosen_seed().unwrap_or(job.seed);
    let fit = |count: usize, rows| {
        settings.clone().clusters(count).seed(seed).fit(rows, job.observer).map(Predictor::Functions)
    };
    let sample =
        job.training.select(&random::sample(job.training.rows(), SAMPLE_ROWS, &mut random::seeded(seed)))?;
    let (count, trial) = match (settings.cluster_count(), job.checking) {
        (Some(count), _) => (count, None),
        (None, None) => (default_c_means(job.all).cluster_count(), None),
        (None, Some(_)) => {
            let counts = &COUNTS[..COUNTS.partition_point(|count| count * 10 <= sample.rows()).max(1)];
            let (count, trial) = simplest_good(
                counts,
                |lowest| 0.02 * lowest,
                |&count| {
                    let trial = fit(count, &sample)?;
                    Ok((job.checking_loss(&trial)?, trial))
                },
            )?;
            (count, (sample.rows() == job.training.rows()).then_some(trial))
        }
    };
    let trial = trial.map_or_else(|| fit(count, job.training), Ok)?;
    let fitted = if job.holds_out() { fit(count, job.all)? } else { trial.clone() };
    Ok(Outcome {
        judges: Vec::new(),
        rival: None,
        fitted,
        trial: Some(trial),
        history: None,
        memory: None,
        method: "fuzzy functions".to_owned(),
    })
}
