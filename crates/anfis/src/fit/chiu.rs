//! Chiu's classifier (1997): each subtractive cluster of a class is a rule, and the strongest wins.

use anfis_cluster::{Kernel, Subtractive};
use anfis_core::{Matrix, Result, UncheckedSamples, check, ensure, error, random};
use anfis_rules::generate;
use anfis_rules::{Combine, Logic, RuleBase, Shape, rounded};
use anfis_train::{Examples, MarginTuning, Trained};

use super::job::{Job, Outcome, simplest_good};
use crate::metrics::ClassMetrics;

/// The radii tried, as multiples of the root of the input count. The widest gives the fewest rules.
const RADIUS_FACTORS: [f64; 5] = [0.55, 0.42, 0.32, 0.24, 0.17];
/// The radius is chosen on a sample of at most this many rows, among those that give at most this
/// many rules for each class.
const SAMPLE_ROWS: usize = 5000;
const RULES_PER_CLASS: usize = 50;

/// A wider radius is preferred within this many standard errors.
/// A whole one gives away points on a small table.
const SLACK: f64 = 0.5;

/// Settings of Chiu's classifier.
#[derive(Clone, Debug, Default)]
pub struct Chiu {
    radii: Vec<f64>,
    kernel: Kernel,
    pub(super) tuning: MarginTuning,
}

impl Chiu {
    /// The defaults: the radius is chosen by validation.
    pub fn new() -> Self {
        Self::default()
    }

    /// A cluster's reach, as a share of each input's range.
    pub fn radius(self, radius: f64) -> Self {
        self.radius_among([radius])
    }

    /// The radii that validation chooses from. It prefers the widest of those that do about as well.
    pub fn radius_among(self, radii: impl Into<Vec<f64>>) -> Self {
        let mut radii = radii.into();
        radii.sort_by(|a, b| b.total_cmp(a));
        Self { radii, ..self }
    }

    /// The kernel of the clustering.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Whether each side of a set has its own width. Default `false`.
    pub fn two_sided(self, two_sided: bool) -> Self {
        Self { tuning: MarginTuning { two_sided, ..self.tuning }, ..self }
    }

    /// The step of tuning. Default 0.01. An estimator's `epochs` sets how long it runs; 0 skips it.
    pub fn step(self, step: f64) -> Self {
        Self { tuning: MarginTuning { step, ..self.tuning }, ..self }
    }

    pub(super) fn fit(&self, job: &Job) -> Result<Outcome> {
        ensure!(job.all.has_classes(), Incompatible, "Chiu's classifier needs a target of classes");
        self.radii.iter().try_for_each(|&radius| check::positive("radius", radius))?;
        let tuning = MarginTuning { seed: job.seed, ..self.tuning };
        let fit = |radius: f64, rows: &Examples, checking| {
            tuning.tune(&self.untuned(job, radius, rows)?, rows, checking, job.observer)
        };
        let by_width = RADIUS_FACTORS.map(|factor| factor * (job.variables.inputs.len() as f64).sqrt());
        let radii = if self.radii.is_empty() { &by_width[..] } else { &self.radii };
        let (radius, trial) = match job.checking.filter(|_| radii.len() > 1) {
            Some(checking) => self.choose_radius(job, radii, &tuning, checking)?,
            None => (radii[radii.len() / 2], None),
        };
        let Trained { rules, history, .. } =
            trial.map_or_else(|| fit(radius, job.training, job.checking), Ok)?;
        let mut fitted = rules.clone();
        if job.holds_out() {
            // Clustering all rows finds other centers, which may be worse than those that were checked.
            let refitted = fit(radius, job.all, None)?.rules;
            if mistakes(job, &refitted, job.all)? <= mistakes(job, &rules, job.all)? {
                fitted = refitted;
            }
        }
        Ok(Outcome {
            judges: Vec::new(),
            rival: None,
            fitted: job.predictor(fitted),
            trial: Some(job.predictor(rules)),
            history: Some(history),
            memory: None,
            method: format!("Chiu's classifier at radius {}", rounded(radius, 3)),
        })
    }

    /// The radius, and its tuned rules if they have seen all the training rows.
    fn choose_radius(
        &self,
        job: &Job,
        radii: &[f64],
        tuning: &MarginTuning,
        checking: &Examples,
    ) -> Result<(f64, Option<Trained>)> {
        let sample = job.training.select(&random::sample(
            job.training.rows(),
            SAMPLE_ROWS,
            &mut random::seeded(job.seed),
        ))?;
        let slack = |error: f64| SLACK * (error * (1.0 - error) / checking.rows() as f64).sqrt();
        let (radius, trial) = simplest_good(radii, slack, |&radius| {
            let untuned = self.untuned(job, radius, &sample)?;
            if radius < radii[0] && untuned.rules().len() > RULES_PER_CLASS * untuned.outputs().len() {
                return Err(error!(TooLarge, "the radius gives too many rules"));
            }
            let trial = tuning.tune(&untuned, &sample, Some(checking), job.observer)?;
            Ok((mistakes(job, &trial.rules, checking)?, trial))
        })?;
        Ok((radius, (sample.rows() == job.training.rows()).then_some(trial)))
    }

    fn untuned(&self, job: &Job, radius: f64, rows: &Examples) -> Result<RuleBase> {
        let inputs = &job.variables.inputs;
        let count = job.variables.outputs.len();
        let bounds: Vec<_> = inputs.iter().map(|input| input.range).collect();
        let settings = Subtractive::new().radius(radius).kernel(self.kernel.clone()).bounds(bounds);
        let mut members = vec![Vec::new(); count];
        for (row, class) in rows.targets().largest_per_row().into_iter().enumerate() {
            members[class].push(row);
        }
        let (mut centers, mut widths) = (Vec::new(), Vec::new());
        for (class, members) in members.iter().enumerate().filter(|(_, members)| !members.is_empty()) {
            let own = rows.select(members)?;
            let clusters = settings.fit_with(own.inputs(), own.weights(), job.observer)?;
            anfis_rules::check_size(widths.len() + clusters.centers().rows(), inputs.len(), count)?;
            for center in clusters.centers().iter() {
                centers.extend(
                    center.iter().copied().chain((0..count).map(|output| f64::from(output == class))),
                );
                widths.push(clusters.widths().to_vec());
            }
        }
        let centers = Matrix::computed(centers, inputs.len() + count);
        let shape = |rule: usize, input: usize, center| Some(Shape::gaussian(widths[rule][input], center));
        let (inputs, outputs, rules, logic) =
            generate::from_centers(job.variables.clone(), &centers, shape)?.into_parts();
        RuleBase::new(inputs, outputs, rules, Logic { combine: Combine::Strongest, ..logic })
    }
}

/// The weighted share of the rows that get another class.
fn mistakes(job: &Job, rules: &RuleBase, rows: &Examples) -> Result<f64> {
    let predicted = job.predictor(rules.clone()).predict(rows.inputs())?;
    Ok(1.0 - ClassMetrics::weighted(&rows.targets().largest_per_row(), &predicted, rows.weights())?.accuracy)
}
