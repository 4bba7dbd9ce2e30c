//! The course of every fit: weigh and split the rows, run one method, and record how it did.

mod automatic;
mod blend;
mod chiu;
mod functions;
mod job;
mod partition;
mod partitioned;
pub(crate) mod summary;
mod wild;

use anfis_core::split::Splitter;
use anfis_core::{Observer, Result, check, ensure, error};
use anfis_functions::FuzzyFunctions;
use anfis_rules::ShapeKind;
use anfis_train::{Examples, Trainer, Variational};

pub use self::chiu::Chiu;
use self::job::Job;
pub use self::partition::Partition;
pub(crate) use self::partition::default_c_means;
use crate::{Dataset, Model};

const USUAL_FRACTION: f64 = 0.2;
const FEWEST_TO_SPLIT: usize = 20;
const MOST_HELD_OUT: usize = 20_000;

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Anfis,
    Chiu(Chiu),
    Functions(FuzzyFunctions),
}

/// The settings of an estimator, whatever its task.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub kind: Kind,
    pub partition: Partition,
    pub rules: Option<usize>,
    pub trainer: Option<Trainer>,
    pub epochs: Option<usize>,
    pub first_order: Option<bool>,
    pub shape: ShapeKind,
    pub choose_kernel_width: bool,
    pub keep_order: bool,
    pub balanced: bool,
    pub class_weights: Vec<(String, f64)>,
    pub validation_fraction: Option<f64>,
    pub seed: u64,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            kind: Kind::Anfis,
            partition: Partition::Automatic,
            rules: None,
            trainer: None,
            epochs: None,
            first_order: None,
            shape: ShapeKind::Gaussian,
            choose_kernel_width: false,
            keep_order: false,
            balanced: false,
            class_weights: Vec::new(),
            validation_fraction: None,
            seed: 0,
        }
    }
}

impl Plan {
    pub fn fit(
        &self,
        data: &Dataset,
        validation: Option<&Dataset>,
        observer: &dyn Observer,
    ) -> Result<Model> {
        let variational = Variational { rules: self.rules, epochs: self.epochs, seed: self.seed };
        if !matches!(self.kind, Kind::Chiu(_)) {
            variational.check()?;
        }
        self.trainer.as_ref().map_or(Ok(()), Trainer::check)?;
        let automatic = matches!(self.partition, Partition::Automatic);
        ensure!(
            automatic || self.rules.is_none(),
            Incompatible,
            "`rules` fixes the count of the automatic partition; this one has its own"
        );
        if let Some(validation) = validation {
            let alike = validation.schema.sources.len() == data.schema.sources.len()
                && validation.schema.width() == data.schema.width()
                && validation.schema.target.outputs().len() == data.schema.target.outputs().len()
                && validation.schema.target.classes() == data.schema.target.classes();
            ensure!(
                alike,
                Incompatible,
                "the validation data must have the training data's columns and classes"
            );
        }

        let all = self.weighted(data, &data.examples)?;
        let (usable, ordinary) =
            (all.rows(), self.is_automatic().then(|| wild::ordinary_rows(&all)).flatten());
        let all = ordinary.map_or(Ok(all.view()), |rows| all.select(&rows))?;
        let (training, checking) = match validation {
            Some(validation) => (None, Some(self.weighted(data, &validation.examples)?)),
            None => self.hold_out(&all, data.schema.horizon > 0)?.unzip(),
        };
        let job =
            Job::new(data.variables(), &all, training.as_ref(), checking.as_ref(), self.seed, observer)?;
        let mut outcome = match &self.kind {
            Kind::Chiu(chiu) => chiu.fit(&job, self.epochs)?,
            Kind::Functions(settings) => functions::fit(&job, settings)?,
            Kind::Anfis if self.is_automatic() => automatic::fit(&job, &variational)?,
            Kind::Anfis => partitioned::fit(&job, self)?,
        };
        if !matches!(self.partition, Partition::Rules(_)) {
            outcome.fitted = summary::made_readable(outcome.fitted, &all, !self.keep_order)?;
        }
        if all.rows() < usable {
            outcome.method +=
                &format!(", without {} row(s) that have a value far beyond all others", usable - all.rows());
        }
        summary::finish(data, job, outcome)
    }

    fn is_automatic(&self) -> bool {
        matches!((&self.kind, &self.partition), (Kind::Anfis, Partition::Automatic))
            && self.trainer.is_none()
            && self.first_order != Some(false)
            && self.shape == ShapeKind::Gaussian
    }

    /// The examples with class weights applied, and without the rows that weigh nothing.
    fn weighted<'a>(&self, data: &Dataset, examples: &'a Examples) -> Result<Examples<'a>> {
        let mut weighted = examples.view();
        if self.balanced || !self.class_weights.is_empty() {
            let (factors, own) = (self.class_factors(data)?, examples.weights());
            let classes = examples.targets().largest_per_row();
            let weight = |(row, &class): (usize, &usize)| factors[class] * own.map_or(1.0, |own| own[row]);
            weighted = weighted.weighted(classes.iter().enumerate().map(weight).collect::<Vec<_>>())?;
        }
        match weighted.weights() {
            Some(weights) if weights.contains(&0.0) => {
                weighted.select(&(0..weights.len()).filter(|&row| weights[row] > 0.0).collect::<Vec<_>>())
            }
            _ => Ok(weighted),
        }
    }

    fn class_factors(&self, data: &Dataset) -> Result<Vec<f64>> {
        let (Some(labels), Some(classes)) = (data.schema.target.classes(), data.classes()) else {
            return Err(error!(Incompatible, "class weights need a target of classes"));
        };
        let mut sizes = vec![0.0; labels.len()];
        classes
            .iter()
            .enumerate()
            .for_each(|(row, &class)| sizes[class] += data.examples.weights().map_or(1.0, |own| own[row]));
        let total: f64 = sizes.iter().sum();
        let mut factors: Vec<f64> =
            sizes.iter().map(|&size| if self.balanced && size > 0.0 { total / size } else { 1.0 }).collect();
        for (label, weight) in &self.class_weights {
            check::non_negative("class_weight", *weight)?;
            let class = labels.iter().position(|known| known == label);
            factors[class.ok_or_else(|| {
                check::unknown("class_weight", label, labels.iter().map(String::as_str))
            })?] *= weight;
        }
        Ok(factors)
    }

    fn hold_out(
        &self,
        all: &Examples,
        in_time_order: bool,
    ) -> Result<Option<(Examples<'static>, Examples<'static>)>> {
        let fraction = self.validation_fraction.unwrap_or(if all.rows() < FEWEST_TO_SPLIT {
            0.0
        } else {
            USUAL_FRACTION
        });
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
        let split = splitter.hold_out(
            all.rows(),
            fraction.min(MOST_HELD_OUT as f64 / all.rows() as f64),
            self.seed,
        )?;
        if split.test.is_empty() {
            Ok(None)
        } else {
            Ok(Some((all.select(&split.train)?, all.select(&split.test)?)))
        }
    }
}
