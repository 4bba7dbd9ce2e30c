//! The classic fit: a partition gives the rules, and a trainer tunes them.

use anfis_core::{Error, Result, check, ensure};
use anfis_rules::RuleBase;
use anfis_train::{Method, Trained, Trainer};

use super::job::{Job, Outcome, simplest_good};
use super::start::Start;
use super::type_2;

/// The most parameters for which Levenberg-Marquardt is the default, and the largest linear system
/// for which hybrid learning is.
const SMALL: usize = 700;
const SOLVABLE: usize = 1024;

#[derive(Clone, Debug)]
pub(crate) struct Partitioned {
    pub start: Start,
    /// Without one, the size of the rule base chooses it.
    pub trainer: Option<Trainer>,
    /// These two apply to the trainer, whichever it is.
    pub epochs: Option<usize>,
    pub first_order: Option<bool>,
    pub keep_order: bool,
    pub is_type_2: bool,
    /// These two apply to the trainer of given rules.
    pub keeps_meaning: Option<bool>,
    pub locks: Vec<String>,
}

impl Partitioned {
    pub fn new(start: Start) -> Self {
        Self {
            start,
            trainer: None,
            epochs: None,
            first_order: None,
            keep_order: false,
            is_type_2: false,
            keeps_meaning: None,
            locks: Vec::new(),
        }
    }

    pub fn check(&self) -> Result<()> {
        self.start.check()?;
        match (self.trainer.clone(), self.epochs) {
            (Some(trainer), Some(epochs)) => trainer.epochs(epochs).check(),
            (Some(trainer), None) => trainer.check(),
            (None, epochs) => check::at_least("epochs", epochs.unwrap_or(1), 1),
        }
    }

    /// Whether the checking rows pick an epoch or a kernel's width.
    pub fn makes_choices(&self) -> bool {
        let makes_one_pass = self
            .trainer
            .as_ref()
            .is_some_and(|it| matches!(it.method(), Method::LeastSquares | Method::Online));
        !makes_one_pass || matches!(self.start, Start::Clusters { choose_width: true, .. })
    }

    pub(super) fn fit(&self, job: &Job) -> Result<Outcome> {
        let (start, (trained, trainer)) = match self.start.candidates(job.training)? {
            None => (self.start.clone(), self.train(job, &self.start)?),
            Some(candidates) => {
                ensure!(
                    job.checking.is_some(),
                    TooFewRows,
                    "choosing a kernel's width needs validation rows"
                );
                let with_loss = |start: &Start| {
                    let (trained, trainer) = self.train(job, start)?;
                    Ok((job.checking_loss(&job.predictor(trained.rules.clone()))?, (trained, trainer)))
                };
                simplest_good(&candidates, |_| 0.0, with_loss)?
            }
        };

        let trial = job.predictor(trained.rules.clone());
        let as_trained = Outcome {
            judges: Vec::new(),
            rival: None,
            fitted: trial.clone(),
            trial: None,
            history: Some(trained.history),
            memory: trained.memory,
            method: format!("{} and {}", start.description(), trainer.method().name()),
        };
        if !job.holds_out() {
            return Ok(as_trained);
        }
        // The sets stay as checked, and the consequents get the held-out rows too.
        match trainer.for_consequents().train(&trained.rules, job.all, None, job.observer) {
            Ok(Trained { rules, memory, .. }) => {
                let fitted = job.predictor(rules);
                let better = memory.is_some() || job.loss(&fitted, job.all)? <= job.loss(&trial, job.all)?;
                Ok(if better {
                    Outcome { fitted, trial: Some(trial), memory, ..as_trained }
                } else {
                    as_trained
                })
            }
            Err(Error::TooLarge(_)) => Ok(as_trained),
            Err(error) => Err(error),
        }
    }

    fn train(&self, job: &Job, start: &Start) -> Result<(Trained, Trainer)> {
        let base = start.generate(job, job.training)?;
        let trainer = self.trainer_for(job, &base);
        let train = |base: &RuleBase| trainer.train(base, job.training, job.checking, job.observer);
        let mut trained = train(&base)?;
        if self.is_type_2 && !base.is_type_2() {
            trained =
                train(&type_2::with_lower_functions(&trained.rules, &trainer.locked_sets(&trained.rules)?)?)?;
        }
        Ok((trained, trainer))
    }

    fn trainer_for(&self, job: &Job, base: &RuleBase) -> Trainer {
        let chosen_order = self.first_order.or(self.trainer.as_ref().and_then(Trainer::chosen_first_order));
        // Given rules keep their order.
        let has_constants = matches!(self.start, Start::Given(_)) && !base.is_first_order();
        let order = chosen_order.or(has_constants.then_some(false));
        let first_order = order.unwrap_or(true);
        // The peaks of plain rules are round numbers, and stay unless more is asked for.
        let keeps_words = base.is_plain() && self.epochs.is_none();
        let usual = if keeps_words { Method::LeastSquares } else { usual_method(job, base, first_order) };
        let mut trainer = self.trainer.clone().unwrap_or_else(|| Trainer::new(usual));
        if let Some(epochs) = self.epochs {
            trainer = trainer.epochs(epochs);
        }
        let seed = trainer.chosen_seed().unwrap_or(job.seed);
        if let Some(first_order) = order {
            trainer = trainer.first_order(first_order);
        }
        let is_given = matches!(self.start, Start::Given(_));
        if let Some(keeps_meaning) = if is_given { self.keeps_meaning } else { Some(false) } {
            trainer = trainer.keep_meaning(keeps_meaning);
        }
        self.locks.iter().fold(trainer.seed(seed), Trainer::lock)
    }
}

fn usual_method(job: &Job, base: &RuleBase, first_order: bool) -> Method {
    let unknowns = base.rules().len() * if first_order { base.inputs().len() + 1 } else { 1 };
    let sets = base.inputs().iter().flat_map(|input| &input.sets);
    let moving: usize = sets.map(|set| set.shape.parameters().len()).sum();
    let rows = job.training.rows();
    if job.all.has_classes() {
        Method::Backprop
    } else if unknowns + moving <= SMALL {
        Method::LevenbergMarquardt
    } else if unknowns <= SOLVABLE || rows.saturating_mul(rows).saturating_mul(unknowns) <= SOLVABLE.pow(3) {
        Method::Hybrid
    } else {
        Method::Backprop
    }
}
