//! From named settings to an estimator.

use anfis_cluster::Subtractive;
use anfis_core::{Result, check, ensure};
use anfis_functions::{FuzzyFunctions, Transform};
use anfis_rules::{RuleBase, ShapeKind};
use anfis_train::{Method, Trainer};

use super::Options;
use crate::fit::default_c_means;
use crate::{Chiu, Dataset, Estimator, Partition};

const PARTITIONS: [&str; 6] = ["auto", "grid", "subtractive", "kernel-subtractive", "fcm", "kernel-fcm"];
const TRAINERS: [(&str, Option<Method>); 6] = [
    ("auto", None),
    ("least-squares", Some(Method::LeastSquares)),
    ("hybrid", Some(Method::Hybrid)),
    ("backprop", Some(Method::Backprop)),
    ("online", Some(Method::Online)),
    ("lm", Some(Method::LevenbergMarquardt)),
];

impl Options {
    /// The estimator that these settings describe, for this data. `start` is a rule base to train
    /// further, in place of a partition.
    ///
    /// # Errors
    /// If a setting has an unknown name or the wrong type.
    pub fn estimator(&self, data: &Dataset, start: Option<RuleBase>) -> Result<Estimator> {
        let model = self.choice("model", &["anfis", "chiu", "fuzzy-functions"])?.unwrap_or("anfis");
        ensure!(
            start.is_none() || model == "anfis",
            Incompatible,
            "only an anfis model can start from given rules"
        );
        let estimator = match model {
            "chiu" => self.apply("epochs", Estimator::new().chiu(self.chiu()?), Estimator::epochs)?,
            "fuzzy-functions" => Estimator::new().functions(self.functions()?),
            _ => self.apply("epochs", self.anfis(data, start)?, Estimator::epochs)?,
        };
        let estimator = self.apply("validation_fraction", estimator, Estimator::validation_fraction)?;
        let estimator =
            self.apply("balanced", estimator, |it, balanced| if balanced { it.balanced() } else { it })?;
        let weights: Vec<String> = self.list("class_weight")?;
        let estimator = weights.iter().try_fold(estimator, |estimator, pair| {
            check::setting("class_weight", pair, pair.contains('='), "like LABEL=WEIGHT")?;
            let (label, weight) = pair.rsplit_once('=').unwrap_or_default();
            Ok::<_, crate::Error>(estimator.class_weight(label, super::parse("class_weight", weight)?))
        })?;
        self.apply("seed", estimator, Estimator::seed)
    }

    fn anfis(&self, data: &Dataset, start: Option<RuleBase>) -> Result<Estimator> {
        let preset = self.choice("preset", &["matlab"])?.is_some();
        let mut estimator = if preset { Estimator::matlab() } else { Estimator::new() };
        if let Some(order) = self.choice("order", &["0", "1"])? {
            estimator = estimator.first_order(order == "1");
        }
        let estimator = self.trainer(preset)?.into_iter().fold(estimator, Estimator::trainer);
        match start {
            Some(base) => Ok(estimator.partition(base)),
            None => self.with_partition(estimator, data, preset),
        }
    }

    fn with_partition(&self, mut estimator: Estimator, data: &Dataset, preset: bool) -> Result<Estimator> {
        let implied = match () {
            _ if self.has("mfs") => "grid",
            _ if self.has("radius") => "subtractive",
            _ if ["kernel", "kernel_width", "fuzzifier"].iter().any(|name| self.has(name)) => "fcm",
            _ if preset => "grid",
            _ => "auto",
        };
        let name = self.choice("partition", &PARTITIONS)?.filter(|&name| name != "auto").unwrap_or(implied);
        let shapes: Vec<ShapeKind> = self
            .list("mf_type")?
            .iter()
            .map(|name: &String| ShapeKind::from_name(name))
            .collect::<Result<_>>()?;
        if name == "grid" {
            let usual = if preset { ShapeKind::Bell } else { ShapeKind::Gaussian };
            return Ok(estimator.partition(grid(&self.list("mfs")?, &shapes, usual, data)?));
        }
        ensure!(shapes.len() <= 1, Incompatible, "only a grid can have a shape for each input");
        estimator = shapes.into_iter().fold(estimator, Estimator::shape);
        if name == "auto" {
            return self.apply("rules", estimator, Estimator::rules);
        }
        let partition: Partition = if name.ends_with("subtractive") {
            self.apply("rules", self.subtractive()?.kernel(self.kernel(name)?), Subtractive::clusters)?.into()
        } else {
            self.c_means(
                self.apply("rules", default_c_means(data.examples()), |it, rules| it.clusters(rules))?,
                name,
            )?
            .into()
        };
        let estimator = estimator.partition(partition);
        Ok(if self.text("kernel_width") == Some("auto") {
            estimator.choose_kernel_width()
        } else {
            estimator
        })
    }

    /// `None` leaves the choice to the fit. A setting of one trainer implies that trainer.
    fn trainer(&self, preset: bool) -> Result<Option<Trainer>> {
        let named = self.choice("trainer", &TRAINERS.map(|(name, _)| name))?;
        let any = |names: &[&str]| names.iter().any(|name| self.has(name));
        let method =
            TRAINERS.iter().find(|(name, _)| Some(*name) == named).and_then(|&(_, method)| method).or(
                match () {
                    _ if any(&["batch"]) => Some(Method::Backprop),
                    _ if any(&["forgetting"]) => Some(Method::Online),
                    _ if preset || any(&["step", "step_decrease", "step_increase", "ridge", "patience"]) => {
                        Some(Method::Hybrid)
                    }
                    _ => None,
                },
            );
        let Some(method) = method else { return Ok(None) };
        let mut trainer = if preset { Trainer::matlab().with_method(method) } else { Trainer::new(method) };
        trainer = self.apply("ridge", trainer, Trainer::ridge)?;
        trainer = self.apply("patience", trainer, |it, epochs: usize| {
            it.patience(Some(epochs).filter(|&epochs| epochs > 0))
        })?;
        Ok(Some(match method {
            Method::Hybrid => {
                let (decrease, increase) =
                    (self.get("step_decrease")?.unwrap_or(0.9), self.get("step_increase")?.unwrap_or(1.1));
                self.apply("step", trainer.step_rates(decrease, increase), Trainer::step)?
            }
            Method::Backprop => {
                let trainer =
                    self.apply("batch", self.apply("step", trainer, Trainer::step)?, Trainer::batch)?;
                self.apply("seed", trainer, Trainer::seed)?
            }
            Method::Online => self.apply("forgetting", trainer, Trainer::forgetting)?,
            Method::LeastSquares | Method::LevenbergMarquardt => trainer,
        }))
    }

    fn chiu(&self) -> Result<Chiu> {
        let partition =
            self.choice("partition", &["auto", "subtractive", "kernel-subtractive"])?.unwrap_or("auto");
        ensure!(
            self.text("kernel_width") != Some("auto"),
            Incompatible,
            "Chiu's classifier chooses its radius, not a kernel's width"
        );
        let chiu = Chiu::new().radius_among(self.list("radius")?).kernel(self.kernel(partition)?);
        self.apply("step", self.apply("two_sided", chiu, Chiu::two_sided)?, Chiu::rate)
    }

    fn functions(&self) -> Result<FuzzyFunctions> {
        let mut settings = self.apply("rules", FuzzyFunctions::new(), FuzzyFunctions::clusters)?;
        if self.has("transforms") {
            let names: Vec<String> = self.list("transforms")?;
            settings = settings
                .transforms(names.iter().map(|name| Transform::from_name(name)).collect::<Result<Vec<_>>>()?);
        }
        settings = self.apply("fuzzifier", settings, FuzzyFunctions::fuzzifier)?;
        settings = self.apply("alpha_cut", settings, FuzzyFunctions::alpha_cut)?;
        settings = self.apply("improved", settings, FuzzyFunctions::improved)?;
        self.apply("neighbors", settings, FuzzyFunctions::neighbors)
    }
}

/// Each list has one entry for every source column, one for all, or none.
fn grid(counts: &[usize], shapes: &[ShapeKind], usual: ShapeKind, data: &Dataset) -> Result<Partition> {
    let sources = &data.schema().sources;
    for (what, given) in [
        ("set counts (one, or one per input)", counts.len()),
        ("shapes (one, or one per input)", shapes.len()),
    ] {
        check::count(what, if given > 1 { sources.len() } else { given }, given)?;
    }
    let of_source = |at: usize| {
        (
            *counts.get(at).or(counts.first()).unwrap_or(&2),
            *shapes.get(at).or(shapes.first()).unwrap_or(&usual),
        )
    };
    Ok(Partition::Grid(
        sources.iter().enumerate().flat_map(|(at, source)| vec![of_source(at); source.width()]).collect(),
    ))
}
