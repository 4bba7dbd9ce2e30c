//! The score and the intervals of a fit, from predictions of rows that it had not seen.

use anfis_core::{Matrix, Result, UncheckedSamples, random};
use anfis_record::{HeldOut, OtherStyle, Record, Scoring, Spread};
use anfis_rules::rounded;
use anfis_table::{Bounds, Note};
use anfis_train::Examples;

use super::job::mean;
use crate::metrics::Metrics;
use crate::model::Predictor;

/// Intervals rest on at most this many errors.
const MOST_RESIDUALS: usize = 2000;
/// How errors vary is learned from at most this many rows, and cells.
const SPREAD_ROWS: usize = 5000;
const SPREAD_CELLS: usize = 200_000;

/// A steady shift is a drift if it makes up this share of the squared error, on at least so many rows.
const DRIFT_SHARE: f64 = 0.3;
const FEWEST_FOR_DRIFT: usize = 30;

/// Rows with the predictions of the model and of the linear baseline.
#[derive(Default)]
pub(super) struct Unseen {
    parts: Vec<Examples<'static>>,
    units: Vec<usize>,
    predicted: Vec<f64>,
    linear: Vec<f64>,
    /// The other style's predictions, if it was fitted, and its number of rules.
    rival: Option<(Vec<f64>, usize)>,
    /// For each row in time order, the middle of the stretch that its model learned from.
    learned_around: Vec<f64>,
    /// For each target that drifts, by how much in one unit of time.
    drifts: Vec<f64>,
}

impl Unseen {
    pub fn add(
        &mut self,
        rows: &Examples,
        units: Vec<usize>,
        model: &Predictor,
        linear: &Predictor,
    ) -> Result<()> {
        self.add_predicted(rows, units, &model.predict(rows.inputs())?, &linear.predict(rows.inputs())?);
        Ok(())
    }

    pub fn add_predicted(&mut self, rows: &Examples, units: Vec<usize>, predicted: &Matrix, linear: &Matrix) {
        self.predicted.extend(predicted.values());
        self.linear.extend(linear.values());
        let first = units.iter().min().map_or(0.0, |&unit| unit as f64);
        self.learned_around.extend(units.iter().map(|_| first / 2.0));
        self.units.extend(units);
        self.parts.push(rows.view().into_owned());
    }

    /// The same rows must have been added already, in the same order.
    pub fn add_rival(&mut self, rows: &Examples, rival: &Predictor, rules: usize) -> Result<()> {
        self.rival.get_or_insert((Vec::new(), rules)).0.extend(rival.predict(rows.inputs())?.values());
        Ok(())
    }

    pub fn clamp(&mut self, bounds: Bounds) {
        bounds.clamp(&mut self.predicted);
        self.rival.iter_mut().for_each(|(predicted, _)| bounds.clamp(predicted));
    }

    pub fn joined(all: Vec<Self>) -> Self {
        let mut whole = Self::default();
        for later in all {
            whole.parts.extend(later.parts);
            whole.units.extend(later.units);
            whole.predicted.extend(later.predicted);
            whole.linear.extend(later.linear);
            whole.learned_around.extend(later.learned_around);
        }
        whole
    }

    /// Finds the targets whose errors on later rows are mostly of one sign, and returns a note for each.
    ///
    /// Such an error grows with a row's distance from the middle of the training rows. New rows lie farther
    /// from the final model's middle than these did from their trials', so the intervals allow for that.
    pub fn allow_for_drift(&mut self, names: &[String]) -> Vec<Note> {
        let actual =
            || self.parts.iter().filter(|part| !part.has_classes()).flat_map(|part| part.targets().values());
        let distances: Vec<f64> = self
            .units
            .iter()
            .zip(&self.learned_around)
            .map(|(&unit, middle)| unit as f64 + 0.5 - middle)
            .collect();
        let mut notes = Vec::new();
        for (output, name) in names.iter().enumerate() {
            let errors: Vec<f64> =
                actual().zip(&self.predicted).skip(output).step_by(names.len()).map(|(a, b)| a - b).collect();
            let shift = mean(&errors);
            let is_drift = errors.len() >= FEWEST_FOR_DRIFT
                && shift.powi(2) > DRIFT_SHARE * mean(&errors.iter().map(|it| it * it).collect::<Vec<_>>());
            self.drifts.push(if is_drift { shift / mean(&distances) } else { 0.0 });
            if is_drift {
                notes.push(Note::Drift {
                    column: name.clone(),
                    shift: rounded(shift, 3).parse().unwrap_or(shift),
                });
            }
        }
        notes
    }

    /// Writes the scores, and for numbers what intervals need. `fitted` has learned from `all` rows.
    pub fn record(
        self,
        scoring: Scoring,
        fitted: &Predictor,
        all: &Examples,
        threshold: Option<f64>,
        record: &mut Record,
    ) -> Result<()> {
        let Some(rows) = Examples::stacked(&self.parts)? else { return Ok(()) };
        let outputs = rows.targets().columns();
        let predicted = Matrix::computed(self.predicted, outputs);
        let linear = Matrix::computed(self.linear, outputs);
        let scores = |predicted: &Matrix| {
            Metrics::at_threshold(&rows, predicted, threshold).map(|metrics| metrics.scores())
        };
        let mut held_out = HeldOut::new(rows.rows(), scores(&predicted)?, scores(&linear)?);
        held_out.scoring = scoring;
        held_out.errors = Metrics::standard_errors(&rows, &predicted, Some(&self.units), threshold)?;
        held_out.linear_errors = Metrics::standard_errors(&rows, &linear, Some(&self.units), threshold)?;
        record.held_out = Some(held_out);
        if let Some((predicted, rules)) = self.rival {
            let predicted = Matrix::computed(predicted, outputs);
            let errors = Metrics::standard_errors(&rows, &predicted, Some(&self.units), threshold)?;
            record.other_style = Some(OtherStyle::new(rules, scores(&predicted)?, errors));
        }
        if rows.has_classes() {
            return Ok(());
        }

        record.spreads = spreads(fitted, all)?;
        let sample = random::sample(rows.rows(), MOST_RESIDUALS, &mut random::seeded(0));
        for (output, spread) in record.spreads.iter().enumerate() {
            let size = |&row: &usize| {
                let value = predicted[row][output];
                let further = self.drifts.get(output).map_or(0.0, |drift| drift * self.learned_around[row]);
                let error = rows.targets()[row][output] + further - value;
                (error.abs() / spread.at(&rows.inputs()[row], value)).min(1e200)
            };
            let weighted = sample.iter().map(|row| (size(row), rows.weights().map_or(1.0, |all| all[*row])));
            record.residuals.push(evenly_by_weight(weighted.collect()));
        }
        Ok(())
    }
}

/// As many values in rising order, each standing for an equal share of the weight.
fn evenly_by_weight(mut weighted: Vec<(f64, f64)>) -> Vec<f64> {
    weighted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let step = weighted.iter().map(|it| it.1).sum::<f64>() / weighted.len() as f64;
    let (mut values, mut passed) = (Vec::new(), 0.0);
    for (value, weight) in weighted {
        passed += weight;
        values.resize((passed / step).round() as usize, value);
    }
    values
}

/// The training errors are too small, but they are many, and vary as new ones do.
fn spreads(fitted: &Predictor, all: &Examples) -> Result<Vec<Spread>> {
    let wanted = SPREAD_ROWS.min(SPREAD_CELLS / all.inputs().columns() / all.targets().columns()).max(1);
    let rows = all.select(&random::sample(all.rows(), wanted, &mut random::seeded(0)))?;
    let predicted = fitted.predict(rows.inputs())?;
    let of_output = |output: usize| {
        let values: Vec<f64> = predicted.column(output).collect();
        let sizes = values.iter().zip(rows.targets().column(output)).map(|(a, b)| (a - b).abs()).collect();
        Some(Spread::learn(rows.inputs(), &values, sizes))
            .filter(|it| it.is_sound(rows.inputs().columns()))
            .unwrap_or_default()
    };
    Ok((0..predicted.columns()).map(of_output).collect())
}
