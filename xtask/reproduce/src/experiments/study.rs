//! The kernel paper's comparison of partitions, on any problem.

use anfis::metrics::RegressionMetrics;
use anfis::{
    Dataset, Estimator, FuzzyCMeans, History, Kernel, Matrix, Partition, Scale, ShapeKind, Silent, Splitter,
    Subtractive, Trainer,
};
use anyhow::Result;
use rayon::prelude::*;

use crate::check::{Check, Spread};
use crate::curves;
use crate::data::{Data, inputs_and_target};

pub const SPLITS: u64 = 20;
/// The four models of the paper, with each kernel's width chosen on the checking rows.
pub const FOUR: [&str; 4] = ["SC", "KSC", "FCM", "KFCM"];

pub struct Problem<'a> {
    pub name: &'a str,
    /// Inputs, then the target.
    pub table: &'a Matrix,
    pub splitter: Splitter<'a>,
    /// The shares of checking and test rows.
    pub shares: (f64, f64),
    /// The epochs after subtractive clustering, and after c-means.
    pub epochs: (usize, usize),
    pub clusters: usize,
    /// Fixed widths to try for KSC and for KFCM.
    pub widths: (&'a [f64], &'a [f64]),
}

/// One model on one split. Errors are on the target scaled to 0…1.
struct Run {
    rules: f64,
    error: f64,
    history: Option<History>,
}

pub struct Study(Vec<(String, Vec<Run>)>);

impl Problem<'_> {
    fn models(&self, seed: u64) -> Vec<(String, Estimator)> {
        // The paper's trainer is MATLAB's, which neither shrinks the rules toward a line nor stops early.
        let hybrid = |epochs: usize| Estimator::new().trainer(Trainer::matlab().step(0.01).epochs(epochs));
        let shrunk = |epochs: usize| Trainer::hybrid().epochs(epochs);
        let subtractive = |kernel: Kernel| hybrid(self.epochs.0).partition(Subtractive::new().kernel(kernel));
        let c_means = |kernel: Kernel| {
            hybrid(self.epochs.1).partition(FuzzyCMeans::new(self.clusters).kernel(kernel).seed(seed))
        };
        let fixed = |name: &str, widths: &[f64], model: &dyn Fn(Kernel) -> Estimator| -> Vec<_> {
            widths
                .iter()
                .map(|&width| (format!("{name}, σ = {width}"), model(Kernel::gaussian_with_width(width))))
                .collect()
        };
        let named = |name: &str, model: Estimator| vec![(name.to_owned(), model)];
        let grid = (self.table.columns() <= 7)
            .then(|| named("grid", hybrid(self.epochs.1).partition(Partition::grid(2, ShapeKind::Gaussian))));
        [
            named("SC", subtractive(Kernel::Linear)),
            named("SC, our ridge", subtractive(Kernel::Linear).trainer(shrunk(self.epochs.0))),
            named("SC, online", subtractive(Kernel::Linear).trainer(Trainer::online())),
            fixed("KSC", self.widths.0, &subtractive),
            named("KSC", subtractive(Kernel::gaussian()).choose_kernel_width()),
            named("FCM", c_means(Kernel::Linear)),
            named("FCM, our ridge", c_means(Kernel::Linear).trainer(shrunk(self.epochs.1))),
            fixed("KFCM", self.widths.1, &c_means),
            named("KFCM", c_means(Kernel::gaussian()).choose_kernel_width()),
            grid.unwrap_or_default(),
            named("our automatic fit", Estimator::new()),
            named("linear", Estimator::new().rules(1)),
        ]
        .concat()
    }

    pub fn study(&self, data: &Data) -> Result<Study> {
        let (inputs, target) = inputs_and_target(
            &Scale::Range.fit(&anfis::ColumnSummary::of(self.table)).transform(self.table)?,
        );
        let all = Dataset::regression(&inputs, &target)?;
        let on_split = |seed: u64| -> Result<Vec<Run>> {
            let outer = self.splitter.hold_out(all.rows(), self.shares.1, seed)?;
            let groups: Vec<usize>;
            let splitter = match self.splitter {
                Splitter::Grouped(all_groups) => {
                    groups = outer.train.iter().map(|&row| all_groups[row]).collect();
                    Splitter::Grouped(&groups)
                }
                other => other,
            };
            let inner = splitter.hold_out(outer.train.len(), self.shares.0 / (1.0 - self.shares.1), seed)?;
            let (known, test) = (all.select(&outer.train)?, all.select(&outer.test)?);
            let training = known.select(&inner.train)?;
            let checking = known.select(&inner.test)?;
            let test = test.examples();
            let run = |(_, settings): (String, Estimator)| {
                let model = settings.without_score().fit_with(&training, Some(&checking), &Silent)?;
                let error =
                    RegressionMetrics::of(test.targets().values(), model.predict(test.inputs())?.values())?
                        .rmse;
                Ok(Run { rules: model.rule_count() as f64, error, history: model.record().history.clone() })
            };
            self.models(seed).into_iter().map(run).collect()
        };
        let splits = if matches!(self.splitter, Splitter::InTimeOrder) { 1 } else { SPLITS };
        let mut study = Study(self.models(0).into_iter().map(|(name, _)| (name, Vec::new())).collect());
        for runs in (0..splits).into_par_iter().map(on_split).collect::<Result<Vec<_>>>()? {
            study.0.iter_mut().zip(runs).for_each(|((_, all), run)| all.push(run));
        }
        let histories: Vec<_> = FOUR
            .into_iter()
            .filter_map(|name| Some((name, study.runs(name).next()?.history.as_ref()?)))
            .collect();
        curves::write(data, self.name, &histories)?;
        Ok(study)
    }
}

impl Study {
    fn runs<'a>(&'a self, model: &'a str) -> impl Iterator<Item = &'a Run> {
        self.0.iter().filter(move |(name, _)| name == model).flat_map(|(_, runs)| runs)
    }

    pub fn rules(&self, model: &str) -> Spread {
        self.runs(model).map(|run| run.rules).collect()
    }

    pub fn error(&self, model: &str) -> Spread {
        self.runs(model).map(|run| run.error).collect()
    }

    /// A line for each model, which `judge` may give a published figure and a verdict, and one for
    /// each kernel form against its plain form.
    pub fn checks(&self, label: &str, judge: impl Fn(&str, Check) -> Check) -> Vec<Check> {
        let line = |(name, _): &(String, _)| {
            let chosen =
                if FOUR.contains(&name.as_str()) && name.starts_with('K') { ", σ chosen" } else { "" };
            judge(
                name,
                Check::measured(
                    format!("{label}{name}{chosen}"),
                    format!("{} rules; {}", self.rules(name), self.error(name)),
                ),
            )
        };
        let duel = |(kernel, plain): (&str, &str)| {
            let wins = |of: fn(&Run) -> f64| {
                self.runs(kernel).zip(self.runs(plain)).filter(|(a, b)| of(a) < of(b)).count()
            };
            let fewer = wins(|run| run.rules);
            let lower = wins(|run| run.error);
            let splits = self.runs(plain).count();
            let ours = format!("fewer rules in {fewer}, lower test RMSE in {lower} of {splits} split(s)");
            Check::measured(format!("{label}{kernel} against {plain}"), ours)
        };
        self.0.iter().map(line).chain([("KSC", "SC"), ("KFCM", "FCM")].map(duel)).collect()
    }
}
