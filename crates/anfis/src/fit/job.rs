//! What every method is given, and what it hands back.

use anfis_core::{ColumnSummary, Matrix, Observer, Result, Scaling, parallel};
use anfis_rules::RuleBase;
use anfis_rules::generate::Variables;
use anfis_train::{Examples, History, Memory, Trained, linear_model};

use crate::model::Predictor;

pub(super) struct Job<'a> {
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
pub(super) struct Judge {
    pub trial: usize,
    pub rows: Vec<usize>,
    pub predictor: Predictor,
}

pub(super) struct Outcome {
    /// Empty unless the method makes its choices crosswise, so that its checking rows can also score it.
    pub judges: Vec<Judge>,
    pub fitted: Predictor,
    /// The same method's result without the held-out rows, if `fitted` has seen them.
    pub trial: Option<Predictor>,
    pub history: Option<History>,
    pub memory: Option<Memory>,
    pub method: String,
}

impl<'a> Job<'a> {
    pub fn new(
        variables: Variables,
        all: &'a Examples,
        trials: &'a [Trial],
        seed: u64,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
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
        Ok(Self { variables, all, training, checking, trials, linear, lines, seed, observer, target_scaling })
    }

    /// Whether rows were held out, and so wait for a final fit.
    pub fn holds_out(&self) -> bool {
        self.training.rows() < self.all.rows()
    }

    pub fn predictor(&self, rules: RuleBase) -> Predictor {
        Predictor::of_rules(rules, self.all.has_classes())
    }

    /// Each row's weighted loss: the cross-entropy, or the mean squared error on standardized targets.
    pub fn losses(&self, predicted: &Matrix, rows: &Examples) -> Vec<f64> {
        let weights = rows.relative_weights();
        let loss = |row: usize| {
            let pairs = predicted[row].iter().zip(&rows.targets()[row]).zip(self.target_scaling.units());
            let loss: f64 = if rows.has_classes() {
                pairs
                    .filter(|((_, target), _)| **target > 0.0)
                    .map(|((probability, _), _)| -probability.max(1e-6).ln())
                    .sum()
            } else {
                pairs.map(|((value, target), unit)| ((value - target) / unit).powi(2)).sum::<f64>()
                    / predicted.columns() as f64
            };
            loss * weights.as_ref().map_or(1.0, |weights| weights[row])
        };
        (0..rows.rows()).map(loss).collect()
    }

    pub fn loss(&self, predictor: &Predictor, rows: &Examples) -> Result<f64> {
        Ok(mean(&self.losses(&predictor.predict(rows.inputs())?, rows)))
    }

    /// The loss on the checking rows, or without any on the training rows.
    pub fn checking_loss(&self, predictor: &Predictor) -> Result<f64> {
        self.loss(predictor, self.checking.unwrap_or(self.training))
    }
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
