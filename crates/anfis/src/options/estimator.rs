//! From named settings to an estimator.

use anfis_cluster::{FuzzyCMeans, MAX_CLUSTERS};
use anfis_core::{Observer, Result, check, ensure};
use anfis_functions::{FuzzyFunctions, Transform};
use anfis_plain::Direction;
use anfis_rules::{RuleBase, ShapeKind};
use anfis_train::{Method, Trainer};

use super::values::{Options, parse};
use crate::fit::{ClassWeights, default_c_means};
use crate::{Chiu, Dataset, Estimator, Model, Partition, Schema, Style};

const PARTITIONS: [&str; 8] = [
    "auto",
    "grid",
    "subtractive",
    "kernel-subtractive",
    "fcm",
    "kernel-fcm",
    "gustafson-kessel",
    "gath-geva",
];
const STYLES: [Style; 3] = [Style::Auto, Style::Plain, Style::Precise];
const TRAINERS: [(&str, Option<Method>); 8] = [
    ("auto", None),
    ("least-squares", Some(Method::LeastSquares)),
    ("hybrid", Some(Method::Hybrid)),
    ("backprop", Some(Method::Backprop)),
    ("online", Some(Method::Online)),
    ("lm", Some(Method::LevenbergMarquardt)),
    ("pso", Some(Method::ParticleSwarm)),
    ("ga", Some(Method::Genetic)),
];

impl Options {
    /// The estimator that these settings describe, for this data. `start` is a rule base to train
    /// further, in place of a partition.
    ///
    /// # Errors
    /// If a setting is unknown, has the wrong type, or does not apply.
    pub fn estimator(&self, data: &Dataset, start: Option<RuleBase>) -> Result<Estimator> {
        let estimator = self.described_estimator(data, start)?;
        let estimator = self.apply("validation_fraction", estimator, Estimator::validation_fraction)?;
        self.require_used()?;
        Ok(estimator)
    }

    /// Fits as these settings say, with `validation` rows in place of held-out ones if there are any.
    ///
    /// # Errors
    /// As [`estimator`](Self::estimator) and [`Estimator::fit_with`].
    pub fn fit(
        &self,
        data: &Dataset,
        validation: Option<&Dataset>,
        start: Option<RuleBase>,
        observer: &dyn Observer,
    ) -> Result<Model> {
        if validation.is_none() || !self.lenient {
            return self.estimator(data, start)?.fit_with(data, validation, observer);
        }
        // Lenient settings pass over a share to hold out, which the fit would refuse.
        let estimator = self.described_estimator(data, start)?;
        self.require_used()?;
        estimator.fit_with(data, validation, observer)
    }

    /// Trains a model further. Online learning on rows that are encoded as the model's goes on from what
    /// it has learned, as [`Model::update`] does. Anything else is a fit that starts from its rules.
    ///
    /// # Errors
    /// As [`fit`](Self::fit), and if the model has no rules.
    pub fn train_further(
        &self,
        model: &Model,
        data: &Dataset,
        validation: Option<&Dataset>,
        observer: &dyn Observer,
    ) -> Result<Model> {
        self.begin();
        let is_restyled = ["lock", "free", "type_2"].iter().any(|name| self.has(name));
        let goes_on = validation.is_none() && !is_restyled && model.schema().encodes_like(data.schema());
        if !goes_on || self.method(false)? != Some(Method::Online) {
            return self.fit(data, validation, Some(model.rules_to_train()?), observer);
        }
        let forgetting = self.get("forgetting")?.unwrap_or(1.0);
        let weights = self.weights()?;
        self.require_used()?;
        Ok(model.update(&weights.apply(data, data)?, forgetting, observer)?.with_notes(weights.notes(data)))
    }

    fn described_estimator(&self, data: &Dataset, start: Option<RuleBase>) -> Result<Estimator> {
        self.begin();
        let model = self.choice("model", &["anfis", "chiu", "fuzzy-functions"])?.unwrap_or("anfis");
        ensure!(
            start.is_none() || model == "anfis",
            Incompatible,
            "only an anfis model can start from given rules"
        );
        let mut estimator = match model {
            "chiu" => self.apply("epochs", Estimator::new().chiu(self.chiu()?), Estimator::epochs)?,
            "fuzzy-functions" => Estimator::new().functions(self.functions()?),
            _ => self.anfis(data, start)?,
        };
        estimator.class_weights = self.weights()?;
        if let Some(name) = self.choice("style", &STYLES.map(Style::name))? {
            estimator =
                estimator.style(STYLES.into_iter().find(|style| style.name() == name).unwrap_or_default());
        }
        for (column, direction) in self.directions(data.schema())? {
            estimator = estimator.directed(column, direction);
        }
        if let Some((low, high)) = self.bounds()? {
            estimator = estimator.bounds(low, high);
        }
        if self.get("select_inputs")? == Some(true) {
            estimator = estimator.select_inputs();
        }
        if self.get("no_warps")? == Some(true) {
            estimator = estimator.warps(false);
        }
        estimator = self.apply("threshold", estimator, Estimator::threshold)?;
        self.apply("seed", estimator, Estimator::seed)
    }

    /// A column is given by name, or by its position in the file from 1.
    fn directions(&self, schema: &Schema) -> Result<Vec<(String, Direction)>> {
        let mut all = self.directions.clone();
        for direction in [Direction::Increasing, Direction::Decreasing] {
            let is_column = |name: &&str| schema.columns().contains(name);
            let whole = self.text(direction.name()).filter(is_column).map(|name| vec![name.to_owned()]);
            for name in whole.map_or_else(|| self.list::<String>(direction.name()), Ok)? {
                let place = name.parse::<usize>().ok().filter(|_| !is_column(&name.as_str()));
                let column = place.and_then(|place| schema.file_columns().get(place.checked_sub(1)?));
                all.push((column.cloned().unwrap_or(name), direction));
            }
        }
        Ok(all)
    }

    /// An end that is left empty is open.
    fn bounds(&self) -> Result<Option<(f64, f64)>> {
        let Some(text) = self.text("bounds") else { return Ok(None) };
        let ends: Vec<&str> = text.split(',').map(str::trim).collect();
        check::setting("bounds", text, ends.len() == 2, "like LOW,HIGH, of which one may be empty")?;
        let end = |text: &str, open: f64| if text.is_empty() { Ok(open) } else { parse("bounds", text) };
        Ok(Some((end(ends[0], f64::NEG_INFINITY)?, end(ends[1], f64::INFINITY)?)))
    }

    fn weights(&self) -> Result<ClassWeights> {
        let mut by_label = self.class_weights.clone();
        for pair in self.list::<String>("class_weight")? {
            check::setting("class_weight", &pair, pair.contains('='), "like LABEL=WEIGHT")?;
            let (label, weight) = pair.rsplit_once('=').unwrap_or_default();
            by_label.push((label.to_owned(), parse("class_weight", weight)?));
        }
        Ok(ClassWeights { balanced: self.get("balanced")? == Some(true), by_label })
    }

    fn anfis(&self, data: &Dataset, start: Option<RuleBase>) -> Result<Estimator> {
        let preset = self.choice("preset", &["matlab"])?.is_some();
        let mut estimator = if preset { Estimator::matlab() } else { Estimator::new() };
        if let Some(order) = self.choice("order", &["0", "1"])? {
            estimator = estimator.first_order(order == "1");
        }
        estimator = match self.method(preset)? {
            Some(method) => estimator.trainer(self.trainer(method, preset)?),
            None => self.apply("epochs", estimator, Estimator::epochs)?,
        };
        if self.get("type_2")? == Some(true) {
            estimator = estimator.type_2();
        }
        if self.get("free")? == Some(true) {
            estimator = estimator.keep_meaning(false);
        }
        estimator = self.list::<String>("lock")?.into_iter().fold(estimator, Estimator::lock);
        let Some(base) = start else { return self.with_partition(estimator, data, preset) };
        if self.is("partition", "auto") {
            self.text("partition");
        }
        Ok(estimator.partition(base))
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
        let shapes = self.list::<String>("mf_type")?;
        let shapes: Vec<ShapeKind> =
            shapes.iter().map(|name| ShapeKind::from_name(name)).collect::<Result<_>>()?;
        if name == "grid" {
            let usual = if preset { ShapeKind::Bell } else { ShapeKind::Gaussian };
            return Ok(estimator.partition(grid(&self.list("mfs")?, &shapes, usual, data)?));
        }
        ensure!(shapes.len() <= 1, Incompatible, "only a grid can have a shape for each input");
        if let Some(&shape) = shapes.first() {
            estimator = estimator.shape(shape);
        }
        if name == "auto" {
            return self.apply("rules", estimator, Estimator::rules);
        }
        let count = self.cluster_count()?;
        estimator = if name.ends_with("subtractive") {
            estimator.partition(self.subtractive(count)?.kernel(self.kernel(name)?))
        } else {
            let settings = count.map_or_else(|| default_c_means(data.examples()), FuzzyCMeans::new);
            estimator.partition(self.c_means(settings, name)?)
        };
        Ok(if self.is("kernel_width", "auto") { estimator.choose_kernel_width() } else { estimator })
    }

    /// `rules` as a count of clusters. It is checked here, since the clusterings would call it `clusters`.
    fn cluster_count(&self) -> Result<Option<usize>> {
        let Some(count) = self.get("rules")? else { return Ok(None) };
        check::setting("rules", count, (1..=MAX_CLUSTERS).contains(&count), "from 1 to 10,000")?;
        Ok(Some(count))
    }

    /// `None` leaves the choice to the fit. A setting of one trainer implies that trainer.
    fn method(&self, preset: bool) -> Result<Option<Method>> {
        let named = self.choice("trainer", &TRAINERS.map(|(name, _)| name))?;
        let named = TRAINERS.iter().find(|(name, _)| Some(*name) == named).and_then(|&(_, method)| method);
        let any = |names: &[&str]| names.iter().any(|name| self.has(name));
        Ok(named.or(match () {
            _ if any(&["batch"]) => Some(Method::Backprop),
            _ if any(&["population"]) => Some(Method::ParticleSwarm),
            _ if any(&["forgetting"]) => Some(Method::Online),
            _ if preset || any(&["step", "step_decrease", "step_increase", "ridge", "patience"]) => {
                Some(Method::Hybrid)
            }
            _ => None,
        }))
    }

    fn trainer(&self, method: Method, preset: bool) -> Result<Trainer> {
        let mut trainer = if preset { Trainer::matlab().with_method(method) } else { Trainer::new(method) };
        trainer = self.apply("ridge", trainer, Trainer::ridge)?;
        match method {
            Method::LeastSquares => return Ok(trainer),
            Method::Online => return self.apply("forgetting", trainer, Trainer::forgetting),
            Method::Hybrid => {
                trainer = self.apply("step", trainer, Trainer::step)?;
                trainer = self.apply("step_decrease", trainer, Trainer::step_decrease)?;
                trainer = self.apply("step_increase", trainer, Trainer::step_increase)?;
            }
            Method::Backprop => {
                trainer = self.apply("step", trainer, Trainer::step)?;
                trainer = self.apply("batch", trainer, Trainer::batch)?;
            }
            Method::ParticleSwarm | Method::Genetic => {
                trainer = self.apply("population", trainer, Trainer::population)?
            }
            // Any other method iterates, and has no further setting.
            _ => {}
        }
        trainer = self.apply("epochs", trainer, Trainer::epochs)?;
        self.apply("patience", trainer, |trainer, epochs: usize| {
            trainer.patience((epochs > 0).then_some(epochs))
        })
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
        if self.is("epochs", "0") {
            // Both of these are settings of the tuning.
            return Ok(chiu);
        }
        self.apply("step", self.apply("two_sided", chiu, Chiu::two_sided)?, Chiu::step)
    }

    fn functions(&self) -> Result<FuzzyFunctions> {
        let mut settings = self.apply("clusters", FuzzyFunctions::new(), FuzzyFunctions::clusters)?;
        if !self.has("clusters")
            && let Some(count) = self.cluster_count()?
        {
            settings = settings.clusters(count);
        }
        if self.has("transforms") {
            let names: Vec<String> = self.list("transforms")?;
            settings = settings
                .transforms(names.iter().map(|name| Transform::from_name(name)).collect::<Result<Vec<_>>>()?);
        }
        settings = self.apply("fuzzifier", settings, FuzzyFunctions::fuzzifier)?;
        settings = self.apply("alpha_cut", settings, FuzzyFunctions::alpha_cut)?;
        if self.get("improved")? == Some(true) {
            settings = self.apply("neighbors", settings.improved(true), FuzzyFunctions::neighbors)?;
        }
        Ok(settings)
    }
}

/// Each list has one entry for every source column, one for all, or none.
fn grid(counts: &[usize], shapes: &[ShapeKind], usual: ShapeKind, data: &Dataset) -> Result<Partition> {
    counts.iter().try_for_each(|&count| check::at_least("mfs", count, 1))?;
    let sources = data.schema().sources();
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
