//! The precise style: variational learning on warped inputs, from a teacher where rows are few, a polish
//! where the data has almost no noise, and one linear rule where that is as good.
//!
//! The fit on all rows runs beside the trials. Its choices are made on all their checking rows. For the
//! score, each part of those rows is predicted under the choices that the other parts make.

mod blend;
mod choice;
mod learn;
mod polish;
mod thresholds;
mod trim;

use anfis_core::{Result, parallel};
use anfis_train::{Trained, Variational};

use self::choice::{Choices, Evidence};
use self::learn::{Learned, Learner};
use self::thresholds::{
    ASTRAY, EXACT, FEWEST_ROWS, LITTLE_GAIN, LITTLE_NOISE, NEARLY_EXACT, ROWS_TO_LEARN_ALONE,
};
use super::job::{Job, Outcome, judges};
use super::preparation::{Preparation, prepare};
use crate::model::Predictor;

#[derive(Clone, Debug, Default)]
pub(crate) struct Automatic {
    /// An exact number of rules, in place of as many as the data holds up.
    pub rules: Option<usize>,
    /// Passes over the rows, in place of a budget that follows the size of the data.
    pub epochs: Option<usize>,
    /// Whether every input is read as it is.
    pub keeps_scales: bool,
}

impl Automatic {
    fn variational(&self, seed: u64) -> Variational {
        Variational { rules: self.rules, epochs: self.epochs, seed }
    }

    pub fn check(&self) -> Result<()> {
        self.variational(0).check()
    }

    /// The runs are prepared here unless they are already.
    pub(super) fn fit(&self, job: &Job, prepared: Option<&[Preparation]>) -> Result<Outcome> {
        let linear = job.predictor(job.linear.rules.clone());
        let linear_loss = job.loss(&linear, job.all)?;
        let lines = &job.lines;
        let as_linear = Outcome {
            judges: Vec::new(),
            rival: None,
            fitted: linear.clone(),
            trial: None,
            history: Some(job.linear.history.clone()),
            memory: None,
            method: "the automatic fit".to_owned(),
        };
        // With nearly as many inputs as rows, a line can fit the training rows whatever they hold.
        let is_line_tested = job.all.rows() > 2 * job.variables.inputs.len();
        let needs_no_rules = job.training.rows() < FEWEST_ROWS || (is_line_tested && linear_loss < EXACT);
        if self.rules.map_or(needs_no_rules, |rules| rules == 1) {
            return Ok(Outcome { judges: judges(job, |trial, _| Ok(lines[trial].clone()))?, ..as_linear });
        }

        let (candidates, own_lines) = match prepared {
            Some(prepared) => self.learn(job, prepared)?,
            None => self.learn(job, &prepare(job, !self.keeps_scales, self.epochs.is_none())?)?,
        };
        let last_trial = job.trials.len().saturating_sub(1);
        let final_run = candidates[0].len() - 1;
        let rules_of = |candidate: usize, run: usize| job.predictor(candidates[candidate][run].rules.clone());
        let adds_little =
            is_line_tested && job.loss(&rules_of(0, final_run), job.all)? > LITTLE_GAIN * linear_loss;
        let evidence = Evidence::of(job, &candidates, &own_lines, self.rules.is_none(), adds_little)?;
        let applied = |choices: &Choices, run: usize, line: &Predictor| match choices {
            Choices::Line => Ok(line.clone()),
            Choices::Rules { candidate, shares } => {
                blend::blended(job, &rules_of(*candidate, run), &own_lines[run], shares)
            }
        };
        let judges =
            judges(job, |trial, others| applied(&evidence.choices(job, others)?, trial, &lines[trial]))?;

        let choices = evidence.choices(job, &evidence.all_rows())?;
        let Choices::Rules { candidate, .. } = choices else { return Ok(Outcome { judges, ..as_linear }) };
        let loss_of = |run: usize| job.loss(&rules_of(candidate, run), job.all);
        let run = if loss_of(last_trial)? < ASTRAY * loss_of(final_run)? { last_trial } else { final_run };
        let own_line = own_lines[run].rules().map(|line| line.clone().holding_inputs(false));
        let is_usual_line = own_line.as_ref() == lines.get(run).unwrap_or(&linear).rules();
        if self.rules.is_none() && rules_of(candidate, run).rule_count() == 1 && is_usual_line {
            return Ok(Outcome { judges, ..as_linear });
        }
        let history = Some(candidates[candidate][last_trial].history.clone());
        let fitted = trim::trimmed(job, applied(&choices, run, &linear)?)?;
        Ok(Outcome { judges, fitted, history, ..as_linear })
    }

    /// The learned rules and then any that learned without the teacher, and any polishes. Each has a rule
    /// base for every trial, and last one for all rows if any were held out. With them come the lines that
    /// the learned rules can blend with.
    fn learn(&self, job: &Job, prepared: &[Preparation]) -> Result<(Vec<Vec<Trained>>, Vec<Predictor>)> {
        let runs: Vec<_> = job.runs().into_iter().zip(prepared).collect();
        let learn = |is_taught: bool| -> Result<Vec<Learned>> {
            let learner = Learner { job, settings: self.variational(job.seed), is_taught };
            parallel::map(&runs, |&((rows, checking), prepared)| learner.learn(rows, checking, prepared))
        };
        let is_taught = self.epochs.is_none() && prepared.iter().any(|run| run.teacher.is_some());
        let (mut candidates, mut lines) = (vec![Vec::new()], Vec::new());
        for (run, Learned { trained, line }) in learn(is_taught)?.into_iter().enumerate() {
            let usual = || job.lines.get(run).and_then(Predictor::rules).unwrap_or(&job.linear.rules).clone();
            lines.push(job.predictor(line.unwrap_or_else(usual).holding_inputs(!job.is_in_time)));
            candidates[0].push(trained);
        }
        if job.all.has_classes() || self.epochs.is_some() {
            return Ok((candidates, lines));
        }
        let loss_of = |runs: &[Trained]| {
            job.checking_loss(&job.predictor(runs[job.trials.len().saturating_sub(1)].rules.clone()))
        };
        if is_taught && job.all.rows() >= ROWS_TO_LEARN_ALONE && loss_of(&candidates[0])? < LITTLE_NOISE {
            candidates.push(learn(false)?.into_iter().map(|alone| alone.trained).collect());
        }
        let latest = &candidates[candidates.len() - 1];
        if loss_of(&candidates[0])?.min(loss_of(latest)?) < NEARLY_EXACT {
            let rows: Vec<_> = runs.iter().map(|&((rows, _), _)| rows).collect();
            let polished = polish::candidates(job, &rows, latest)?;
            candidates.extend(polished);
        }
        Ok((candidates, lines))
    }
}
