//! What the checking rows choose: rules or the line, which polish, and how far to blend.

use anfis_core::{Matrix, Result, UncheckedSamples};
use anfis_train::{Examples, Trained};

use super::blend;
use super::thresholds::{CLEAR_LOSS, LEAST_SHARE, POLISH_GAIN};
use crate::fit::job::{Job, gain_and_error, mean};
use crate::model::Predictor;

pub(super) enum Choices {
    Line,
    /// The candidate, and each target's share of its departure from the line. No shares mean all of it.
    Rules {
        candidate: usize,
        shares: Vec<f64>,
    },
}

/// The checking rows of all trials, with what each trial predicted for its own.
pub(super) struct Evidence {
    /// Without any trial, these are the training rows, and choose only a polish.
    rows: Examples<'static>,
    candidates: Vec<Matrix>,
    /// The linear model, and the one on the inputs as the learned rules read them.
    lines: Option<[Matrix; 2]>,
    may_be_line: bool,
    /// Whether the rules gain little on the rows that they have seen.
    adds_little: bool,
}

impl Evidence {
    pub fn of(
        job: &Job,
        candidates: &[Vec<Trained>],
        own_lines: &[Predictor],
        may_be_line: bool,
        adds_little: bool,
    ) -> Result<Self> {
        let mut parts: Vec<Examples> = job.trials.iter().map(|trial| trial.checking.view()).collect();
        if parts.is_empty() {
            parts.push(job.all.view());
        }
        let predictions = |predictors: &[Predictor]| -> Result<Matrix> {
            let mut values = Vec::new();
            for (part, predictor) in parts.iter().zip(predictors) {
                values.extend(predictor.predict(part.inputs())?.values());
            }
            Ok(Matrix::computed(values, job.all.targets().columns()))
        };
        let of_candidate = |runs: &Vec<Trained>| {
            predictions(&runs.iter().map(|run| job.predictor(run.rules.clone())).collect::<Vec<_>>())
        };
        Ok(Self {
            rows: Examples::stacked(&parts)?.ok_or(anfis_core::Error::NoRows)?,
            candidates: candidates.iter().map(of_candidate).collect::<Result<_>>()?,
            lines: if job.lines.is_empty() {
                None
            } else {
                Some([predictions(&job.lines)?, predictions(own_lines)?])
            },
            may_be_line,
            adds_little,
        })
    }

    pub fn all_rows(&self) -> Vec<usize> {
        (0..self.rows.rows()).collect()
    }

    /// The choices that some of the rows make.
    pub fn choices(&self, job: &Job, places: &[usize]) -> Result<Choices> {
        let unchecked = |candidate| match self.may_be_line && self.adds_little {
            true => Choices::Line,
            false => Choices::Rules { candidate, shares: Vec::new() },
        };
        if places.is_empty() {
            return Ok(unchecked(0));
        }
        let rows = self.rows.select(places)?;
        let losses = |predicted: &Matrix| job.losses(&predicted.pick_rows(places), &rows);
        let mut candidate = 0;
        for polished in 1..self.candidates.len() {
            if mean(&losses(&self.candidates[polished]))
                < POLISH_GAIN * mean(&losses(&self.candidates[candidate]))
            {
                candidate = polished;
            }
        }
        let Some([line, own_line]) = &self.lines else { return Ok(unchecked(candidate)) };
        let ruled = &self.candidates[candidate];
        let (gain, error) = gain_and_error(&losses(line), &losses(ruled));
        if self.may_be_line && ((self.adds_little && gain <= error) || gain < -CLEAR_LOSS * error) {
            return Ok(Choices::Line);
        }
        // The later candidates come where there is little noise, and may read the inputs otherwise.
        if candidate > 0 {
            return Ok(Choices::Rules { candidate, shares: Vec::new() });
        }
        let shares = blend::shares(&ruled.pick_rows(places), &own_line.pick_rows(places), &rows);
        let is_line_as_good = || gain <= 0.0 && mean(&losses(line)) <= mean(&losses(own_line));
        if self.may_be_line && shares.iter().all(|&share| share < LEAST_SHARE) && is_line_as_good() {
            return Ok(Choices::Line);
        }
        Ok(Choices::Rules { candidate, shares })
    }
}
