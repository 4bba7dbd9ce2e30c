//! Choosing the input columns by cross-validation.
//!
//! A quick fit ranks the columns, and the method is tried on the first one, two and so on. Each fold makes
//! its own ranking, and is scored with the count that the other folds choose.

use anfis_core::{ColumnSummary, Error, Matrix, Observer, Result, Scaling, ensure, parallel};
use anfis_record::Scoring;
use anfis_table::{Note, Source};

use super::job::{gain_and_error, mean};
use super::method::FitMethod;
use super::plan::Plan;
use super::score::Unseen;
use super::start::{MOST_GRID_INPUTS, Start};
use super::style::Styled;
use crate::dataset::{Arrangement, picked};
use crate::model::Predictor;
use crate::{Dataset, Model, Style};

const FEWEST_ROWS: usize = 10;
/// Inputs may help only together, so the search goes on to so many. It then ends after so many counts without
/// gain.
const ALWAYS_TRIED: usize = 8;
const PATIENCE: usize = 3;

/// How the method did on one fold with one count of columns.
struct Tried {
    predicted: Matrix,
    linear: Matrix,
    losses: Vec<f64>,
}

impl Plan<'_> {
    /// Fits, after any selection of inputs.
    pub fn fit(
        &self,
        data: &Dataset,
        validation: Option<&Dataset>,
        observer: &dyn Observer,
    ) -> Result<Model> {
        if !self.selects_inputs {
            return self.fit_all_inputs(data, validation, observer);
        }
        if self.given_rules().is_some() {
            return Err(Error::Inapplicable { name: "select_inputs", method: "given rules".to_owned() });
        }
        validation.map_or(Ok(()), |rows| rows.require_columns_of(&data.schema))?;
        let weighted = self.class_weights.apply(data, data)?;
        let arrangement = Arrangement::of(&weighted);
        ensure!(
            arrangement.bundles() >= FEWEST_ROWS,
            TooFewRows,
            "selecting inputs needs {FEWEST_ROWS} rows or groups"
        );
        let splits = self.folds(&arrangement)?;
        let folds: Vec<[Dataset; 2]> =
            splits.iter().map(|split| weighted.split(split)).collect::<Result<_>>()?;
        let (counts, tried) = self.try_counts(&weighted, &folds, observer)?;

        let kept = first(&self.ranking(data, observer)?, counts[choice(&tried, None)]);
        let narrow = data.with_sources(&kept)?;
        let validation = validation.map(|rows| rows.with_sources(&kept)).transpose()?;
        let plan =
            Plan { is_scored: self.is_scored && validation.is_some(), ..self.for_inputs(data, &kept)? };
        let model = plan.fit_all_inputs(&narrow, validation.as_ref(), observer)?;
        let (schema, fitted, baseline, mut record, mut notes) = model.into_parts();
        if self.is_scored && validation.is_none() {
            let mut unseen = Unseen::default();
            for (fold, ([_, test], split)) in folds.iter().zip(&splits).enumerate() {
                let Tried { predicted, linear, .. } = &tried[choice(&tried, Some(fold))][fold];
                let units = arrangement.units(&split.test);
                unseen.add_predicted(&test.with_sources(&kept)?.examples, units, predicted, linear);
            }
            let scoring = if arrangement.in_time_order { Scoring::Later } else { Scoring::CrossValidated };
            let rows = (&weighted, &narrow.examples);
            notes.extend(self.score(unseen, scoring, rows, (&schema, &fitted), &mut record)?);
        }
        let columns = schema.sources().iter().map(Source::label).collect();
        notes.push(Note::Selected { columns, among: data.schema.sources().len() });
        Ok(Model::new(schema, fitted, baseline, record)?.with_notes(notes))
    }

    /// The counts of columns that the method can take, and for each what it gave on every fold. The rows have
    /// their classes' weights already.
    fn try_counts(
        &self,
        data: &Dataset,
        folds: &[[Dataset; 2]],
        observer: &dyn Observer,
    ) -> Result<(Vec<usize>, Vec<Vec<Tried>>)> {
        let plan = Plan { class_weights: &Default::default(), is_scored: false, ..self.clone() };
        let rankings: Result<Vec<_>> = parallel::map(folds, |[training, _]| plan.ranking(training, observer));
        let ranked: Vec<_> = folds.iter().zip(rankings?).collect();
        let scaling = match data.examples.has_classes() {
            true => Scaling::identity(data.examples.targets().columns()),
            false => Scaling::standard(&ColumnSummary::of(data.examples.targets())),
        };
        let all = data.schema.sources().len();
        let fewest = self.required(data)?.len().max(1);
        let larger = |&count: &usize| (count < all).then(|| (count + count.div_ceil(3)).min(all));
        let (mut counts, mut tried) = (Vec::new(), Vec::new());
        for count in std::iter::successors(Some(fewest), larger) {
            let of_folds = parallel::map(&ranked, |(fold, ranking)| {
                plan.tried(fold, &first(ranking, count), &scaling, observer)
            });
            match of_folds {
                Ok(of_folds) => tried.push(of_folds),
                Err(Error::TooLarge(_) | Error::TooManyClusters { .. }) if !counts.is_empty() => break,
                Err(Error::TooManyClusters { .. }) if count < all => continue,
                Err(error) => return Err(error),
            }
            counts.push(count);
            if count >= ALWAYS_TRIED && choice(&tried, None) + PATIENCE < tried.len() {
                break;
            }
        }
        Ok((counts, tried))
    }

    fn tried(
        &self,
        [training, test]: &[Dataset; 2],
        kept: &[usize],
        scaling: &Scaling,
        observer: &dyn Observer,
    ) -> Result<Tried> {
        let plan = self.for_inputs(training, kept)?;
        let model = plan.fit_all_inputs(&training.with_sources(kept)?, None, observer)?;
        let rows = test.with_sources(kept)?.examples;
        let predicted = model.predict(rows.inputs())?;
        let (_, fitted, baseline, ..) = model.into_parts();
        let linear = baseline.map_or(fitted, |line| Predictor::of_rules(line, rows.has_classes()));
        let loss = |row: usize| {
            let errors = predicted[row].iter().zip(&rows.targets()[row]).zip(scaling.units());
            let squares: f64 = errors.map(|((value, target), unit)| ((value - target) / unit).powi(2)).sum();
            squares * rows.weights().map_or(1.0, |weights| weights[row])
        };
        let losses = (0..rows.rows()).map(loss).collect();
        Ok(Tried { linear: linear.predict(rows.inputs())?, predicted, losses })
    }

    /// The places of the columns, those that must stay first and then the most important.
    fn ranking(&self, data: &Dataset, observer: &dyn Observer) -> Result<Vec<usize>> {
        let method = FitMethod::Automatic(Styled { style: Style::Precise, ..Styled::default() });
        let quick = Plan { method, validation_fraction: Some(0.0), is_scored: false, ..self.clone() };
        let model = quick.fit_all_inputs(data, None, observer)?;
        let (importance, required) = (&model.record().importance, self.required(data)?);
        let mut order: Vec<usize> = (0..importance.len()).collect();
        order.sort_by(|&a, &b| importance[b].total_cmp(&importance[a]));
        order.sort_by_key(|place| !required.contains(place));
        Ok(order)
    }

    /// The columns that have a direction, and in a series the latest value of each target, which a forecast
    /// feeds on.
    fn required(&self, data: &Dataset) -> Result<Vec<usize>> {
        let directions = match &self.method {
            FitMethod::Automatic(method) => method.directions_in(&data.schema)?,
            _ => Vec::new(),
        };
        let sources = data.schema.sources();
        let is_latest_target = |source: &Source| {
            let is_later = |other: &Source| other.name == source.name && other.lag < source.lag;
            source.lag.is_some()
                && data.schema.target().columns().contains(&source.name)
                && !sources.iter().any(is_later)
        };
        let mut places = Vec::new();
        for (place, (source, span)) in data.schema.spans().enumerate() {
            if is_latest_target(source) || directions.iter().any(|&(input, _)| input == span.start) {
                places.push(place);
            }
        }
        Ok(places)
    }

    /// The same plan for some of the columns.
    fn for_inputs(&self, data: &Dataset, kept: &[usize]) -> Result<Self> {
        let mut plan = self.clone();
        if let FitMethod::Partitioned(method) = &mut plan.method
            && let Start::Grid(sets) = &mut method.start
        {
            let inputs = data.inputs_of(kept);
            ensure!(
                inputs.len() <= MOST_GRID_INPUTS,
                TooLarge,
                "{} inputs are too many for a grid",
                inputs.len()
            );
            if sets.len() == data.schema.width() {
                *sets = picked(sets, &inputs);
            }
        }
        Ok(plan)
    }
}

fn first(ranking: &[usize], count: usize) -> Vec<usize> {
    let mut places = ranking[..count].to_vec();
    places.sort_unstable();
    places
}

/// The place of the smallest count that trails the best by at most a standard error, on all folds but any
/// one.
fn choice(tried: &[Vec<Tried>], left_out: Option<usize>) -> usize {
    let losses = |folds: &Vec<Tried>| -> Vec<f64> {
        let others = folds.iter().enumerate().filter(|(fold, _)| Some(*fold) != left_out);
        others.flat_map(|(_, it)| it.losses.iter().copied()).collect()
    };
    let losses: Vec<Vec<f64>> = tried.iter().map(losses).collect();
    let best = losses.iter().min_by(|a, b| mean(a).total_cmp(&mean(b)));
    let is_as_good =
        |own: &Vec<f64>| best.map(|best| gain_and_error(own, best)).is_some_and(|(lag, error)| lag <= error);
    losses.iter().position(is_as_good).unwrap_or(0)
}
