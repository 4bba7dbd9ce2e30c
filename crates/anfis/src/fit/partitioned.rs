//! The classic fit: a partition gives the rules, and a trainer tunes them.

use anfis_core::{Error, Result, ensure};
use anfis_rules::RuleBase;
use anfis_train::{Method, Trained, Trainer};

use super::job::{Job, Outcome, simplest_good};
use super::{Partition, Plan, default_c_means};

/// The most parameters for which Levenberg-Marquardt is the default, and the largest linear system
/// for which hybrid learning is.
const SMALL: usize = 700;
const SOLVABLE: usize = 1024;

pub(super) fn fit(job: &Job, plan: &Plan) -> Result<Outcome> {
    let partition = match plan.rules {
        Some(rules) => Partition::CMeans(default_c_means(job.training).clusters(rules).seed(job.seed)),
        None => plan.partition.clone(),
    };
    let train = |partition: &Partition| {
        let base = partition.generate(job, job.training, plan.shape)?;
        let trainer = trainer_for(job, plan, &base);
        Ok((trainer.train(&base, job.training, job.checking, job.observer)?, trainer))
    };
    let (partition, (trained, trainer)): (_, (Trained, Trainer)) = if plan.choose_kernel_width {
        ensure!(job.checking.is_some(), TooFewRows, "choosing a kernel's width needs validation rows");
        simplest_good(
            &partition.with_kernel_widths(job.training)?,
            |_| 0.0,
            |partition| {
                let fitted = train(partition)?;
                Ok((job.checking_loss(&job.predictor(fitted.0.rules.clone()))?, fitted))
            },
        )?
    } else {
        (partition.clone(), train(&partition)?)
    };

    let method = format!("{} and {}", partition.description(), trainer.method().name());
    let (trial, history) = (job.predictor(trained.rules.clone()), Some(trained.history));
    let as_trained = Outcome { fitted: trial.clone(), trial: None, history, memory: trained.memory, method };
    if !job.holds_out() {
        return Ok(as_trained);
    }
    // The sets stay as checked, and the consequents get the held-out rows too.
    match trainer.for_consequents().train(&trained.rules, job.all, None, job.observer) {
        Ok(Trained { rules, memory, .. }) => {
            let fitted = job.predictor(rules);
            let better = memory.is_some() || job.loss(&fitted, job.all)? <= job.loss(&trial, job.all)?;
            Ok(if better { Outcome { fitted, trial: Some(trial), memory, ..as_trained } } else { as_trained })
        }
        Err(Error::TooLarge(_)) => Ok(as_trained),
        Err(error) => Err(error),
    }
}

fn trainer_for(job: &Job, plan: &Plan, base: &RuleBase) -> Trainer {
    let given = matches!(plan.partition, Partition::Rules(_));
    let first_order = plan.first_order.or(given.then(|| base.is_first_order()));
    let unknowns = base.rules().len() * if first_order == Some(false) { 1 } else { base.inputs().len() + 1 };
    let moving: usize =
        base.inputs().iter().flat_map(|input| &input.sets).map(|set| set.shape.parameters().len()).sum();
    let trainer = plan.trainer.clone().unwrap_or_else(|| {
        let rows = job.training.rows();
        Trainer::new(match () {
            _ if job.all.has_classes() => Method::Backprop,
            _ if unknowns + moving <= SMALL => Method::LevenbergMarquardt,
            _ if unknowns <= SOLVABLE
                || rows.saturating_mul(rows).saturating_mul(unknowns) <= SOLVABLE.pow(3) =>
            {
                Method::Hybrid
            }
            _ => Method::Backprop,
        })
        .seed(job.seed)
    });
    let trainer = plan.epochs.into_iter().fold(trainer, Trainer::epochs);
    first_order.into_iter().fold(trainer, Trainer::first_order)
}
