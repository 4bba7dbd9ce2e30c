//! The steps of variational learning, in rounds for the driver.

use anfis_core::random::{self, Generator, RngExt};
use anfis_core::{Observer, Result};

use super::anchors::Tally;
use super::backward::Backward;
use super::forward::{Forward, Jitter};
use super::frame::Frame;
use super::loss::{Batch, Loss};
use super::parameters::{Parameters, Rules};
use super::posterior::Posterior;
use super::{prune, recipe};
use crate::driver::{Errors, Heartbeat, Learner};
use crate::{Epoch, Examples, Measure};

/// The real rows behind those that a teacher made up. They set the number of steps, and how much a rule must
/// matter to be kept.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    /// The rows.
    pub rows: &'a Examples<'a>,
    /// For each numeric target, the variance of the teacher's errors on them, in the target's own units.
    pub noise: &'a [f64],
}

/// What a run is given.
pub(super) struct Task<'a> {
    pub training: &'a Examples<'a>,
    pub origin: Option<Origin<'a>>,
    pub checking: Option<&'a Examples<'a>>,
    /// The rules to start with, the background rule included.
    pub rules: usize,
    pub removes_rules: bool,
    pub epochs: Option<usize>,
    pub seed: u64,
}

pub(super) struct VariationalLearner<'a> {
    task: Task<'a>,
    /// Some of the training rows, for whatever would be slow on all.
    sample: Examples<'static>,
    weights: Option<Vec<f64>>,
    pub frame: Frame,
    loss: Loss,
    posterior: Posterior,
    drawn: Parameters,
    forward: Forward,
    backward: Backward,
    tally: Tally,
    batch_rows: Vec<usize>,
    /// The jitter's deviation, in noise deviations.
    jitter: f64,
    normals: Vec<f64>,
    generator: Generator,
    steps: usize,
}

impl<'a> VariationalLearner<'a> {
    pub fn new(task: Task<'a>, observer: &dyn Observer) -> Result<Self> {
        let training = task.training;
        let rows = training.rows();
        let recipe = match (training.has_classes(), task.origin.is_some()) {
            (false, false) => recipe::FOR_NUMBERS,
            (false, true) => recipe::FOR_TAUGHT_NUMBERS,
            (true, false) => recipe::FOR_CLASSES,
            (true, true) => recipe::FOR_TAUGHT_CLASSES,
        };
        let real_rows = task.origin.map_or(rows, |origin| origin.rows.rows());
        let mut generator = random::seeded(task.seed);
        let sample = training.select(&random::sample(rows, recipe::SAMPLE_ROWS, &mut generator))?;
        let frame = Frame::new(training, &sample);
        let batch = recipe::batch_rows(real_rows);
        let loss = Loss::new(training, &frame.units.targets);
        let centers = frame.starting_centers(&sample, task.rules - 1, task.seed, observer)?;
        let posterior = Posterior::new(&frame, &centers, loss.outputs(), (rows, batch), recipe);

        let sizes = posterior.sizes();
        let forward = Forward::new(sizes, batch);
        let steps = match task.epochs {
            Some(epochs) => epochs.saturating_mul(rows).div_ceil(batch),
            None if task.origin.is_some() => {
                (recipe::LESSON_STEPS * recipe::steps(real_rows, sizes.rules, forward.coefficients()) as f64)
                    as usize
            }
            None => recipe::steps(rows, sizes.rules, forward.coefficients()),
        };
        let drawn = Parameters::zeros(sizes);
        let normals = recipe::NOISE_OFFSETS + drawn.count().max(batch * sizes.inputs);
        let normals = (0..normals).map(|_| random::normal(&mut generator)).collect();
        let scarcity = (recipe::JITTER_ROWS / rows as f64).sqrt().min(recipe::MOST_SCARCITY);
        Ok(Self {
            task,
            sample,
            weights: training.relative_weights(),
            frame,
            loss,
            posterior,
            drawn,
            forward,
            backward: Backward::new(sizes, batch),
            tally: Tally::new(sizes),
            batch_rows: vec![0; batch],
            jitter: recipe.jitter * scarcity,
            normals,
            generator,
            steps,
        })
    }

    pub fn measure(&self) -> Measure {
        self.loss.measure()
    }

    pub fn rounds(&self) -> usize {
        self.steps.min(recipe::RECORDS)
    }

    /// Draws a batch and the parameters, and moves the means against the gradient there.
    fn step(&mut self, step: usize) {
        let training = self.task.training;
        let progress = step as f64 / self.steps as f64;
        for row in &mut self.batch_rows {
            *row = self.generator.random_range(0..training.rows());
        }
        let mut normals = || &self.normals[self.generator.random_range(0..recipe::NOISE_OFFSETS)..];
        let jitter = Jitter { normals: normals(), deviation: self.jitter * self.loss.noise_level() };
        self.forward.load(&self.frame, training.inputs(), &self.batch_rows, Some(jitter));
        self.posterior.draw(normals(), &mut self.drawn);
        self.forward.run(&self.drawn, &self.posterior.means.anchors);

        if step.is_multiple_of(recipe::STEPS_PER_TALLY) && progress <= recipe::ANCHORS_STOP {
            self.tally.add(&self.forward);
            if step.is_multiple_of(recipe::STEPS_PER_ANCHOR_MOVE) {
                self.tally.move_anchors(&mut self.posterior.means);
            }
        }

        let batch = Batch { examples: training, weights: self.weights.as_deref(), rows: &self.batch_rows };
        self.loss.differentiate(batch, &self.forward.outputs, &mut self.backward.by_outputs);
        self.backward.run(&self.forward, &self.drawn, &self.posterior.means.anchors);
        self.posterior.step(&self.backward.gradient, &self.frame, step, progress);
        if step.is_multiple_of(recipe::STEPS_PER_REVIEW) {
            self.loss.allow_for(self.posterior.determined() / training.rows() as f64);
        }
    }

    fn prune(&mut self) {
        self.posterior.drop_weak_conditions(&self.frame);
        if !self.task.removes_rules {
            return;
        }
        let Task { training, origin, .. } = self.task;
        let all_rows = origin.map_or(training.rows(), |origin| recipe::TAUGHT_EVIDENCE * origin.rows.rows());
        let loss = self.loss.with_noise(origin.map_or(&[], |origin| origin.noise));
        let kept = prune::needed_rules(&self.posterior.means, &self.frame, &loss, &self.sample, all_rows);
        self.posterior.keep_rules(&kept);
        self.tally.keep_rules(&kept);
        let sizes = self.posterior.sizes();
        self.drawn = Parameters::zeros(sizes);
        self.forward = Forward::new(sizes, self.batch_rows.len());
        self.backward = Backward::new(sizes, self.batch_rows.len());
    }

    /// The error of the means on the sample and on the checking rows, for the history.
    fn errors(&mut self) -> Epoch {
        let mut error_on = |examples: &Examples| {
            let (mut sum, mut mass) = (0.0, 0.0);
            let add = |forward: &Forward, place: usize, row: usize| {
                let outputs: Vec<f64> = forward.outputs.row(place).iter().copied().collect();
                let weight = examples.weights().map_or(1.0, |weights| weights[row].max(1e-200));
                sum += weight * self.loss.error(&outputs, &examples.targets()[row]);
                mass += weight;
            };
            self.forward.visit(
                &self.posterior.means,
                &self.frame,
                examples.inputs(),
                recipe::RECORDED_ROWS,
                add,
            );
            if self.loss.measure() == Measure::Rmse { (sum / mass).sqrt() } else { sum / mass }
        };
        let real = self.task.origin.map_or(&self.sample, |origin| origin.rows);
        Epoch { training: error_on(real), checking: self.task.checking.map(error_on) }
    }
}

impl Learner for VariationalLearner<'_> {
    type Model = Rules;

    fn round(&mut self, round: usize, heartbeat: Heartbeat) -> Result<Option<Errors>> {
        let start_of = |round: usize| self.steps.saturating_mul(round).div_ceil(self.rounds());
        let pruning_step = (recipe::PRUNE_AT * self.steps as f64) as usize;
        for step in start_of(round)..start_of(round + 1) {
            if step.is_multiple_of(recipe::STEPS_PER_HEARTBEAT) {
                heartbeat()?;
            }
            if step == pruning_step {
                self.prune();
            }
            self.step(step);
        }
        // The rate falls to zero, so the last round is the one to keep.
        Ok(Some(Errors { epoch: self.errors(), score: None }))
    }

    fn model(&self) -> Rules {
        self.posterior.means.clone()
    }
}
