//! The course of every fit: weigh and split the rows, run one method, and record how it did.
//!
//! No row that made a choice, such as the epoch to stop at, also gives the score.

use anfis_core::split::Split;
use anfis_core::{ColumnSummary, Error, Observer, Result, check, ensure, parallel};
use anfis_plain::Direction;
use anfis_record::{Record, Scoring};
use anfis_rules::RuleBase;
use anfis_table::{Bounds, Note, Schema};
use anfis_train::Examples;

use super::job::{Job, Judge, Outcome, Trial, dealt};
use super::method::FitMethod;
use super::score::Unseen;
use super::start::Start;
use super::weights::ClassWeights;
use super::{given, summary, wild};
use crate::dataset::{Arrangement, picked};
use crate::model::Predictor;
use crate::{Dataset, Model};

const USUAL_FRACTION: f64 = 0.2;
const MOST_HELD_OUT: usize = 20_000;
/// Counts of rows, in which copies are one. Below the first there is no score, and below the second no
/// single split. From the last on, one split has enough rows both to choose and to score.
const FEWEST_TO_SCORE: usize = 10;
const FEWEST_TO_SPLIT: usize = 20;
const LARGE: usize = 2000;
const FOLDS: usize = 5;
/// From so many rows on, two thirds of them teach nearly what all do, and the automatic fit saves two runs.
const MIDDLING: usize = 200;
const FEWER_FOLDS: usize = 3;
/// Always naming a class with this share of the rows looks like a good score.
const DOMINANT: f64 = 0.75;

/// One method, and the settings that every method has.
#[derive(Clone)]
pub(crate) struct Plan<'a> {
    pub method: FitMethod,
    pub class_weights: &'a ClassWeights,
    pub validation_fraction: Option<f64>,
    /// Those of the data's schema hold if none are given.
    pub bounds: Option<Bounds>,
    pub threshold: Option<f64>,
    pub selects_inputs: bool,
    pub seed: u64,
    /// Whether to estimate the error, which for some methods takes further fits.
    pub is_scored: bool,
}

/// The rows of one fit.
struct Rows<'a> {
    /// As the user gave them, which is how they are scored.
    given: &'a Dataset<'a>,
    /// The same with any wild values reined in, which is how they are learned.
    tamed: &'a Dataset<'a>,
    arrangement: Arrangement,
}

impl Plan<'_> {
    pub(super) fn fit_all_inputs(
        &self,
        data: &Dataset,
        validation: Option<&Dataset>,
        observer: &dyn Observer,
    ) -> Result<Model> {
        let fraction = self.validation_fraction.unwrap_or(0.0);
        check::setting(
            "validation_fraction",
            fraction,
            (0.0..1.0).contains(&fraction),
            "at least 0 and below 1",
        )?;
        let mut schema = data
            .schema
            .clone()
            .with_threshold(self.threshold.or(data.schema.threshold()))?
            .with_bounds(self.bounds.unwrap_or(data.schema.bounds()))?;
        require_within(schema.bounds(), data)?;
        let directions = match &self.method {
            FitMethod::Automatic(method) => method.directions_in(&schema)?,
            _ => Vec::new(),
        };
        validation.map_or(Ok(()), |validation| self.check_validation(data, validation))?;
        let validation = validation.map(|rows| self.class_weights.apply(data, rows)).transpose()?;
        let mut notes = self.class_weights.notes(data);
        let given = &self.class_weights.apply(data, data)?;
        let tamed = if self.is_automatic() { wild::tamed(given, &mut notes)? } else { None };
        let rows =
            Rows { given, tamed: tamed.as_ref().unwrap_or(given), arrangement: Arrangement::of(given) };

        let mut unseen = Unseen::default();
        let (outcome, linear, scoring) = match &validation {
            Some(validation) => self.fit_validated(&rows, validation, &mut unseen, observer)?,
            None => self.fit_split(&rows, &mut unseen, observer)?,
        };
        let all = &rows.tamed.examples;
        let fitted = match &self.method {
            _ if let Some(trained) = self.given_rules().and(outcome.fitted.rules()) => {
                Predictor::of_rules(given::renamed(trained, data.variables())?, all.has_classes())
            }
            // What online learning remembers is in the order of the rules.
            FitMethod::Partitioned(method) => {
                summary::made_readable(outcome.fitted, all, !method.keep_order && outcome.memory.is_none())?
            }
            FitMethod::Automatic(_) if outcome.fitted.rules().is_some_and(RuleBase::is_plain) => {
                schema = schema.with_stand_ins(|indicators, shares| {
                    summary::typical_level(&outcome.fitted, all, indicators, shares)
                })?;
                outcome.fitted
            }
            _ => summary::made_readable(outcome.fitted, all, true)?,
        };
        let mut record = summary::record(rows.tamed, &fitted, observer)?;
        record.method = outcome.method;
        record.history = outcome.history;
        record.memory = outcome.memory;
        if let Some((before, after)) = self.given_rules().zip(fitted.rules()) {
            record.refinement = Some(given::refinement(before, after, &schema, given)?);
            notes.extend(given::notes(before, after, given)?);
        }
        record.checksum = Some(given.checksum());
        for (source, span) in schema.spans() {
            match directions.iter().find(|(input, _)| *input == span.start) {
                Some((_, Direction::Increasing)) => record.increasing.push(source.label()),
                Some((_, Direction::Decreasing)) => record.decreasing.push(source.label()),
                None => {}
            }
        }
        // The rows of a bundle err alike, which would pass for evidence of where errors are large.
        let independent = rows.arrangement.representatives().map(|rows| all.select(&rows)).transpose()?;
        let learned = independent.as_ref().unwrap_or(all);
        notes.extend(self.score(unseen, scoring, (given, learned), (&schema, &fitted), &mut record)?);
        if self.is_scored && validation.is_none() && !rows.arrangement.shared.is_empty() {
            let names = data.schema.input_names();
            let columns = rows.arrangement.shared.iter().map(|&input| names[input].clone()).collect();
            notes.push(Note::Groups { columns, groups: rows.arrangement.bundles() });
        }
        Ok(Model::new(schema, fitted, Some(linear), record)?.with_notes(notes))
    }

    /// Records the scores and what intervals need, and returns notes on them. The rows come as they were
    /// given and as they were learned.
    pub(super) fn score(
        &self,
        mut unseen: Unseen,
        scoring: Scoring,
        (given, learned): (&Dataset, &Examples),
        (schema, fitted): (&Schema, &Predictor),
        record: &mut Record,
    ) -> Result<Vec<Note>> {
        unseen.clamp(schema.bounds());
        let mut notes = Vec::new();
        if scoring == Scoring::Later {
            notes.extend(unseen.allow_for_drift(schema.target().columns()));
        }
        unseen.record(scoring, fitted, learned, schema.threshold(), record)?;
        notes.extend(self.caveats(given, record));
        Ok(notes)
    }

    /// What could make the score mislead.
    fn caveats(&self, data: &Dataset, record: &Record) -> Vec<Note> {
        let Some(held_out) = &record.held_out else { return Vec::new() };
        let is_given = self.given_rules().is_some();
        let mut notes =
            Vec::from_iter((is_given && held_out.scoring != Scoring::Validation).then_some(Note::GivenRules));
        let classes = ColumnSummary::weighted(data.examples.targets(), data.examples.weights());
        for (label, class) in data.schema.target().classes().into_iter().flatten().zip(classes) {
            if self.threshold.is_none()
                && class.mean > DOMINANT
                && held_out.scores[0] < class.mean + held_out.errors[0]
            {
                notes.push(Note::CommonestClass { label: label.clone(), share: class.mean });
            }
        }
        notes
    }

    pub(super) fn folds(&self, arrangement: &Arrangement) -> Result<Vec<Split>> {
        arrangement.full_folds(if arrangement.bundles() < MIDDLING { FOLDS } else { FEWER_FOLDS }, self.seed)
    }

    pub fn given_rules(&self) -> Option<&RuleBase> {
        match &self.method {
            FitMethod::Partitioned(method) if let Start::Given(base) = &method.start => Some(base),
            _ => None,
        }
    }

    fn is_automatic(&self) -> bool {
        matches!(self.method, FitMethod::Automatic(_))
    }

    /// Whether the checking rows choose something that the same rows could not then score.
    fn spoils_checking_rows(&self) -> bool {
        self.is_scored
            && match &self.method {
                FitMethod::Automatic(_) => false,
                FitMethod::Partitioned(method) => method.makes_choices(),
                FitMethod::Chiu(_) => true,
                FitMethod::Functions(settings) => settings.cluster_count().is_none(),
            }
    }

    /// Runs the method. `scored` holds rows for each trial, which the method's judges predict. Without
    /// judges, the last trial's model does.
    fn run(
        &self,
        data: &Dataset,
        trials: &[Trial],
        scored: &[(Dataset, Vec<usize>)],
        unseen: &mut Unseen,
        observer: &dyn Observer,
    ) -> Result<(Outcome, RuleBase)> {
        let job = Job::new(data, trials, self.seed, observer)?;
        let mut outcome = self.method.fit(&job)?;
        if outcome.judges.is_empty() {
            let predictor = outcome.trial.as_ref().unwrap_or(&outcome.fitted);
            let judge = |(trial, (rows, _)): (usize, &(Dataset, _))| Judge {
                trial,
                rows: (0..rows.rows()).collect(),
                predictor: predictor.clone(),
            };
            outcome.judges = scored.iter().enumerate().map(judge).collect();
        }
        for Judge { trial, rows, predictor } in &outcome.judges {
            if let Some((data, units)) = scored.get(*trial) {
                unseen.add(
                    &data.examples.select(rows)?,
                    picked(units, rows),
                    predictor,
                    &job.lines[*trial],
                )?;
            }
        }
        if let Some(rival) = &outcome.rival {
            for Judge { trial, rows, predictor } in &rival.judges {
                if let Some((data, _)) = scored.get(*trial) {
                    unseen.add_rival(&data.examples.select(rows)?, predictor, rival.rules)?;
                }
            }
        }
        Ok((outcome, job.linear.rules))
    }

    fn fit_split(
        &self,
        rows: &Rows,
        unseen: &mut Unseen,
        observer: &dyn Observer,
    ) -> Result<(Outcome, RuleBase, Scoring)> {
        let arrangement = &rows.arrangement;
        let fewest = if rows.given.groups.is_some() && rows.given.rows() >= FEWEST_TO_SCORE {
            2
        } else {
            FEWEST_TO_SCORE
        };
        let is_small =
            (fewest..LARGE).contains(&arrangement.bundles()) && self.validation_fraction != Some(0.0);
        let crosswise = is_small && self.is_automatic() && self.validation_fraction.is_none();
        let nested = is_small && !self.is_automatic();
        let splits =
            if crosswise { self.folds(arrangement)? } else { self.hold_out(rows)?.into_iter().collect() };
        let mut trials = Vec::new();
        let mut scored = Vec::new();
        for split in splits {
            let [choosing, scoring] = if self.spoils_checking_rows() && !nested {
                halves(&split, arrangement)
            } else {
                [split.clone(), split]
            };
            let [training, checking] = rows.tamed.split(&choosing)?;
            trials.push(Trial {
                training: training.examples,
                checking: checking.examples,
                units: arrangement.units(&choosing.test),
            });
            if self.is_scored && !nested {
                let [_, test] = rows.given.split(&scoring)?;
                scored.push((test, arrangement.units(&scoring.test)));
            }
        }
        let (outcome, linear) = self.run(rows.tamed, &trials, &scored, unseen, observer)?;
        if nested && self.is_scored {
            *unseen = self.cross_validate(rows, observer)?;
        }
        let scoring = match () {
            _ if arrangement.in_time_order => Scoring::Later,
            _ if crosswise || nested => Scoring::CrossValidated,
            _ => Scoring::HeldOut,
        };
        Ok((outcome, linear, scoring))
    }

    /// Repeats the whole fit, with its own choices, on each fold. A fold may have too few rows for the
    /// settings, and there is then no score.
    fn cross_validate(&self, rows: &Rows, observer: &dyn Observer) -> Result<Unseen> {
        let folds = rows.arrangement.full_folds(FOLDS, self.seed)?;
        let inner = Plan { method: self.method.clone(), is_scored: false, ..*self };
        let parts: Result<Vec<Unseen>> = parallel::map(&folds, |split| {
            let [training, test] = rows.given.split(split)?;
            let rows_of_fold =
                Rows { given: &training, tamed: &training, arrangement: Arrangement::of(&training) };
            let mut unseen = Unseen::default();
            let (outcome, linear, _) = inner.fit_split(&rows_of_fold, &mut unseen, observer)?;
            let linear = Predictor::of_rules(linear, training.examples.has_classes());
            unseen.add(&test.examples, rows.arrangement.units(&split.test), &outcome.fitted, &linear)?;
            Ok(unseen)
        });
        match parts {
            Err(Error::TooManyClusters { .. } | Error::TooFewRows(_)) => Ok(Unseen::default()),
            parts => Ok(Unseen::joined(parts?)),
        }
    }

    /// All the validation rows make the choices. For the score, each half makes them for the other.
    fn fit_validated(
        &self,
        rows: &Rows,
        validation: &Dataset,
        unseen: &mut Unseen,
        observer: &dyn Observer,
    ) -> Result<(Outcome, RuleBase, Scoring)> {
        let arrangement = Arrangement::of(validation);
        let whole = Split { train: Vec::new(), test: (0..validation.rows()).collect() };
        let mut run = |choosing: &Split, scoring: Option<&Split>| {
            let checking = validation.examples.select(&choosing.test)?;
            let trial = Trial {
                training: rows.tamed.examples.view(),
                checking,
                units: arrangement.units(&choosing.test),
            };
            let scored = scoring
                .map(|it| validation.select(&it.test).map(|data| (data, arrangement.units(&it.test))))
                .transpose()?;
            self.run(rows.tamed, &[trial], scored.as_slice(), unseen, observer)
        };
        let spoils = self.spoils_checking_rows();
        if spoils && arrangement.bundles() > 1 {
            let [first, second] = halves(&whole, &arrangement);
            run(&first, Some(&second))?;
            run(&second, Some(&first))?;
        }
        let (outcome, linear) = run(&whole, (self.is_scored && !spoils).then_some(&whole))?;
        Ok((outcome, linear, Scoring::Validation))
    }

    fn check_validation(&self, data: &Dataset, validation: &Dataset) -> Result<()> {
        if self.validation_fraction.is_some_and(|fraction| fraction != 0.0) {
            let method = "a fit that is given its validation rows".to_owned();
            return Err(Error::Inapplicable { name: "validation_fraction", method });
        }
        validation.require_columns_of(&data.schema)?;
        let outputs = |data: &Dataset| data.examples.targets().columns();
        check::count("classes in the validation rows", outputs(data), outputs(validation))
    }

    /// One split, unless no rows are held out.
    fn hold_out(&self, rows: &Rows) -> Result<Option<Split>> {
        let usual = if rows.arrangement.bundles() < FEWEST_TO_SPLIT { 0.0 } else { USUAL_FRACTION };
        let fraction =
            self.validation_fraction.unwrap_or(usual).min(MOST_HELD_OUT as f64 / rows.given.rows() as f64);
        if fraction == 0.0 {
            return Ok(None);
        }
        Ok(Some(rows.arrangement.hold_out(fraction, self.seed)?).filter(|split| !split.test.is_empty()))
    }
}

/// Some targets may pass the bounds. If nine in ten do, the bounds are in other units.
fn require_within(bounds: Bounds, data: &Dataset) -> Result<()> {
    let targets = data.examples.targets().values();
    let outside = targets.iter().filter(|value| !(bounds.low()..=bounds.high()).contains(value)).count();
    ensure!(
        10 * outside <= 9 * targets.len(),
        Incompatible,
        "{outside} of the {} targets lie outside the bounds",
        targets.len()
    );
    Ok(())
}

/// The same training rows with each half of the held-out ones. A lone unit cannot be parted.
fn halves(split: &Split, arrangement: &Arrangement) -> [Split; 2] {
    let units = arrangement.units(&split.test);
    let turns = dealt(&units, 2);
    [0, 1].map(|half| {
        let test: Vec<usize> =
            split.test.iter().zip(&turns).filter(|(_, turn)| **turn == half).map(|(&row, _)| row).collect();
        Split { train: split.train.clone(), test: if test.is_empty() { split.test.clone() } else { test } }
    })
}
