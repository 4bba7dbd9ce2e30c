//! The course of every fit: weigh and split the rows, run one method, and record how it did.

use anfis_core::split::Splitter;
use anfis_core::{Error, Observer, Result, check};
use anfis_train::Examples;

use super::automatic::wild;
use super::job::Job;
use super::method::FitMethod;
use super::start::Start;
use super::summary;
use super::weights::ClassWeights;
use crate::{Dataset, Model};

const USUAL_FRACTION: f64 = 0.2;
const FEWEST_TO_SPLIT: usize = 20;
const MOST_HELD_OUT: usize = 20_000;

/// One method, and the settings that every method has.
pub(crate) struct Plan<'a> {
    pub method: FitMethod,
    pub class_weights: &'a ClassWeights,
    pub validation_fraction: Option<f64>,
    pub seed: u64,
}

impl Plan<'_> {
    pub fn fit(
        &self,
        data: &Dataset,
        validation: Option<&Dataset>,
        observer: &dyn Observer,
    ) -> Result<Model> {
        if let Some(validation) = validation {
            self.check_validation(data, validation)?;
        }
        let usable = self.class_weights.apply(data, &data.examples)?;
        let ordinary = matches!(self.method, FitMethod::Automatic(_)).then(|| wild::ordinary_rows(&usable));
        let all = match ordinary.flatten() {
            Some(rows) => usable.select(&rows)?,
            None => usable.view(),
        };
        let (training, checking) = match validation {
            Some(validation) => (None, Some(self.class_weights.apply(data, &validation.examples)?)),
            None => self.hold_out(&all, data.schema.horizon() > 0)?.unzip(),
        };
        let job =
            Job::new(data.variables(), &all, training.as_ref(), checking.as_ref(), self.seed, observer)?;
        let mut outcome = self.method.fit(&job)?;

        outcome.fitted = match &self.method {
            FitMethod::Partitioned(method) if matches!(method.start, Start::Given(_)) => outcome.fitted,
            FitMethod::Partitioned(method) => {
                summary::made_readable(outcome.fitted, &all, !method.keep_order)?
            }
            _ => summary::made_readable(outcome.fitted, &all, true)?,
        };
        if all.rows() < usable.rows() {
            let wild = usable.rows() - all.rows();
            outcome.method += &format!(", without {wild} row(s) that have a value far beyond all others");
        }
        summary::finish(data, job, outcome)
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

    /// The training rows and the held-out ones, unless none are held out.
    fn hold_out(
        &self,
        all: &Examples,
        in_time_order: bool,
    ) -> Result<Option<(Examples<'static>, Examples<'static>)>> {
        let usual = if all.rows() < FEWEST_TO_SPLIT { 0.0 } else { USUAL_FRACTION };
        let fraction = self.validation_fraction.unwrap_or(usual);
        check::setting(
            "validation_fraction",
            fraction,
            (0.0..1.0).contains(&fraction),
            "at least 0 and below 1",
        )?;
        if fraction == 0.0 {
            return Ok(None);
        }
        let classes = all.has_classes().then(|| all.targets().largest_per_row());
        let splitter = match &classes {
            _ if in_time_order => Splitter::InTimeOrder,
            Some(classes) => Splitter::Stratified(classes),
            None => Splitter::Shuffled,
        };
        let fraction = fraction.min(MOST_HELD_OUT as f64 / all.rows() as f64);
        let split = splitter.hold_out(all.rows(), fraction, self.seed)?;
        if split.test.is_empty() {
            return Ok(None);
        }
        Ok(Some((all.select(&split.train)?, all.select(&split.test)?)))
    }
}
