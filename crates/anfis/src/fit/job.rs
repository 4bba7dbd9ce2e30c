//! What every method is given, and what it hands back.

use std::collections::BTreeSet;

use anfis_core::{ColumnSummary, Matrix, Observer, Result, Scaling, parallel};
use anfis_rules::RuleBase;
use anfis_rules::generate::Variables;
use anfis_table::Schema;
use anfis_train::{Examples, History, Memory, Trained, linear_model};

use crate::Dataset;
use crate::model::Predictor;

/// A lone trial's checking rows are scored in this many parts, each under the choices of the others.
const PARTS: usize = 5;

pub(super) struct Job<'a> {
    pub schema: &'a Schema,
    pub variables: Variables,
    /// Every row that the final model may learn from.
    pub all: &'a Examples<'a>,
    /// The same, less any that are held out.
    pub training: &'a Examples<'a>,
    pub checking: Option<&'a Examples<'a>>,
    /// Every split of the rows. The two above are those of the last.
    pub trials: &'a [Trial<'a>],
    /// Linear or logistic regression on all rows, and on each trial's training rows.
    pub linear: Trained,
    pub lines: Vec<Predictor>,
    /// Whether the rows are dated or a series, so that later ones may well leave the range of these.
    pub is_in_time: bool,
    pub seed: u64,
    pub observer: &'a dyn Observer,
    target_scaling: Scaling,
}

/// Rows to fit to, and others for the method's choices.
pub(super) struct Trial<'a> {
    pub training: Examples<'a>,
    pub checking: Examples<'a>,
    /// For each checking row, which others count as the same draw.
    pub units: Vec<usize>,
}

/// What predicts some of a trial's checking rows, and was neither fitted to them nor chosen by them.
#[derive(Clone)]
pub(super) struct Judge {
    pub trial: usize,
    pub rows: Vec<usize>,
    pub predictor: Predictor,
}

/// The style that was not chosen, with its judges of the same rows.
pub(super) struct Rival {
    pub judges: Vec<Judge>,
    pub rules: usize,
}

pub(super) struct Outcome {
    /// Empty unless the method makes its choices crosswise, so that its checking rows can also score it.
    pub judges: Vec<Judge>,
    pub fitted: Predictor,
    /// The same method's result without the held-out rows, if `fitted` has seen them.
    pub trial: Option<Predictor>,
    pub rival: Option<Rival>,
    pub history: Option<History>,
    pub memory: Option<Memory>,
    pub method: String,
}

impl<'a> Job<'a> {
    pub fn new(
        data: &'a Dataset,
        trials: &'a [Trial],
        seed: u64,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let (schema, variables, all) = (&data.schema, data.variables(), &data.examples);
        let parts: Vec<&Examples> =
            [all].into_iter().chain(trials.iter().map(|trial| &trial.training)).collect();
        let linears: Result<Vec<Trained>> =
            parallel::map(&parts, |rows| linear_model(variables.clone(), rows, observer));
        let mut linears = linears?;
        let linear = linears.remove(0);
        let lines =
            linears.into_iter().map(|line| Predictor::of_rules(line.rules, all.has_classes())).collect();
        let target_scaling = Scaling::standard(&ColumnSummary::of(all.targets()));
        let training = trials.last().map_or(all, |trial| &trial.training);
        let checking = trials.last().map(|trial| &trial.checking);
        Ok(Self {
            schema,
            variables,
            all,
            training,
            checking,
            trials,
            linear,
            lines,
            is_in_time: data.moments.is_some() || schema.horizon() > 0,
            seed,
            observer,
            target_scaling,
        })
    }

    /// Whether rows were held out, and so wait for a final fit.
    pub fn holds_out(&self) -> bool {
        self.training.rows() < self.all.rows()
    }

    /// The training and checking rows of every trial, and last all rows if any were held out.
    pub fn runs(&self) -> Vec<(&Examples<'_>, Option<&Examples<'_>>)> {
        let mut runs: Vec<_> =
            self.trials.iter().map(|trial| (&trial.training, Some(&trial.checking))).collect();
        if self.holds_out() || runs.is_empty() {
            runs.push((self.all, None));
        }
        runs
    }

    pub fn predictor(&self, rules: RuleBase) -> Predictor {
        Predictor::of_rules(rules, self.all.has_classes())
    }

    /// Each row's weighted loss: the cross-entropy, or the mean squared error on standardized targets.
    pub fn losses(&self, predicted: &Matrix, rows: &Examples) -> Vec<f64> {
        if !rows.has_classes() {
            return self.squared_errors(predicted, rows);
        }
        let loss = |(probability, target): (&f64, &f64)| -target * probability.max(1e-6).ln();
        weighted(rows, |row| predicted[row].iter().zip(&rows.targets()[row]).map(loss).sum())
    }

    /// The same with the Brier score for classes.
    pub fn squared_errors(&self, predicted: &Matrix, rows: &Examples) -> Vec<f64> {
        weighted(rows, |row| {
            let errors =
                predicted[row].iter().zip(&rows.targets()[row]).map(|(value, target)| value - target);
            if rows.has_classes() {
                return errors.map(|error| error * error).sum();
            }
            errors.zip(self.target_scaling.units()).map(|(error, unit)| (error / unit).powi(2)).sum::<f64>()
                / predicted.columns() as f64
        })
    }

    pub fn loss(&self, predictor: &Predictor, rows: &Examples) -> Result<f64> {
        Ok(mean(&self.losses(&predictor.predict(rows.inputs())?, rows)))
    }

    /// The loss on the checking rows, or without any on the training rows.
    pub fn checking_loss(&self, predictor: &Predictor) -> Result<f64> {
        self.loss(predictor, self.checking.unwrap_or(self.training))
    }
}

fn weighted(rows: &Examples, loss: impl Fn(usize) -> f64) -> Vec<f64> {
    let weights = rows.relative_weights();
    (0..rows.rows()).map(|row| loss(row) * weights.as_ref().map_or(1.0, |weights| weights[row])).collect()
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Fits the candidates side by side, and returns the first, so the simplest, whose loss is within
/// `slack` of the lowest. A candidate that is too large for the data is passed over.
pub(super) fn simplest_good<C: Sync + Clone, T: Send>(
    candidates: &[C],
    slack: impl Fn(f64) -> f64,
    fit: impl Fn(&C) -> Result<(f64, T)> + Sync,
) -> Result<(C, T)> {
    use anfis_core::Error::{TooLarge, TooManyClusters};
    let mut fits = Vec::new();
    let mut refusal = anfis_core::Error::NoRows;
    let outcomes: Vec<_> = parallel::map(candidates, fit);
    for (candidate, outcome) in candidates.iter().zip(outcomes) {
        match outcome {
            Ok((loss, fitted)) => fits.push((loss, candidate.clone(), fitted)),
            Err(error @ (TooLarge(_) | TooManyClusters { .. })) => refusal = error,
            Err(error) => return Err(error),
        }
    }
    let lowest = fits.iter().map(|fit| fit.0).fold(f64::INFINITY, f64::min);
    let good = fits.into_iter().find(|fit| fit.0 <= lowest + slack(lowest));
    good.map(|(_, candidate, fitted)| (candidate, fitted)).ok_or(refusal)
}

/// Deals rows into so many hands, unit by unit, and returns each row's hand.
pub(super) fn dealt(units: &[usize], hands: usize) -> Vec<usize> {
    let mut different = units.to_vec();
    different.sort_unstable();
    different.dedup();
    units.iter().map(|unit| different.partition_point(|other| other < unit) % hands).collect()
}

/// A judge for each trial, or for each part of a lone trial's checking rows. `predictor` gets the trial,
/// and the places of the other rows among those of all trials.
pub(super) fn judges(
    job: &Job,
    predictor: impl Fn(usize, &[usize]) -> Result<Predictor>,
) -> Result<Vec<Judge>> {
    let hands = if job.trials.len() == 1 { PARTS } else { 1 };
    let of_trial =
        |(at, trial): (usize, &Trial)| dealt(&trial.units, hands).into_iter().map(move |hand| (at, hand));
    let parts: Vec<(usize, usize)> = job.trials.iter().enumerate().flat_map(of_trial).collect();
    let mut judges = Vec::new();
    for part @ (trial, _) in parts.iter().copied().collect::<BTreeSet<_>>() {
        let (own, others): (Vec<usize>, Vec<usize>) = (0..parts.len()).partition(|&row| parts[row] == part);
        let first = parts.partition_point(|other| other.0 < trial);
        let rows = own.iter().map(|row| row - first).collect();
        judges.push(Judge { trial, rows, predictor: predictor(trial, &others)? });
    }
    Ok(judges)
}

/// How much lower the second losses are on average, and the standard error of that.
pub(super) fn gain_and_error(first: &[f64], second: &[f64]) -> (f64, f64) {
    let gains: Vec<f64> = first.iter().zip(second).map(|(first, second)| first - second).collect();
    let gain = mean(&gains);
    let variance = gains.iter().map(|each| (each - gain).powi(2)).sum::<f64>() / gains.len() as f64;
    (gain, (variance / gains.len() as f64).sqrt())
}
