//! The settings of training. Each method holds only its own, and refuses any other.

use anfis_core::{Error, Result, check};

use crate::Memory;

/// How parameters are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The consequents by least squares; the premises stay.
    LeastSquares,
    /// Jang's: least squares, then a step of the premises against the gradient.
    Hybrid,
    /// Everything by Adam, in batches.
    Backprop,
    /// The consequents by recursive least squares, row after row.
    Online,
    /// Damped Gauss-Newton steps on the premises, with the consequents projected out.
    LevenbergMarquardt,
    /// A particle swarm over the premises, with least-squares consequents.
    ParticleSwarm,
    /// A genetic algorithm over the premises, likewise.
    Genetic,
}

impl Method {
    /// The name in words.
    pub fn name(self) -> &'static str {
        match self {
            Self::LeastSquares => "least squares",
            Self::Hybrid => "hybrid learning",
            Self::Backprop => "backpropagation",
            Self::Online => "online learning",
            Self::LevenbergMarquardt => "Levenberg-Marquardt",
            Self::ParticleSwarm => "particle swarm optimization",
            Self::Genetic => "a genetic algorithm",
        }
    }
}

/// How long an iterative method runs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    pub epochs: usize,
    pub patience: Option<usize>,
}

/// A method with the settings that are its own.
#[derive(Clone, Debug)]
pub(crate) enum Algorithm {
    LeastSquares,
    Hybrid { schedule: Schedule, step: f64, decrease: f64, increase: f64 },
    Backprop { schedule: Schedule, step: f64, batch: usize, seed: Option<u64> },
    Online { forgetting: f64, memory: Option<Memory> },
    LevenbergMarquardt { schedule: Schedule },
    Population { method: Method, schedule: Schedule, size: usize, seed: Option<u64> },
}

impl Algorithm {
    fn of(method: Method) -> Self {
        let schedule = |epochs, patience| Schedule { epochs, patience: Some(patience) };
        match method {
            Method::LeastSquares => Self::LeastSquares,
            Method::Hybrid => {
                Self::Hybrid { schedule: schedule(100, 25), step: 0.01, decrease: 0.9, increase: 1.1 }
            }
            Method::Backprop => {
                Self::Backprop { schedule: schedule(200, 50), step: 0.01, batch: 128, seed: None }
            }
            Method::Online => Self::Online { forgetting: 1.0, memory: None },
            Method::LevenbergMarquardt => Self::LevenbergMarquardt { schedule: schedule(40, 8) },
            Method::ParticleSwarm | Method::Genetic => {
                Self::Population { method, schedule: schedule(100, 25), size: 30, seed: None }
            }
        }
    }

    fn step_mut(&mut self) -> Option<&mut f64> {
        match self {
            Self::Hybrid { step, .. } | Self::Backprop { step, .. } => Some(step),
            _ => None,
        }
    }

    fn schedule_mut(&mut self) -> Option<&mut Schedule> {
        match self {
            Self::Hybrid { schedule, .. }
            | Self::Backprop { schedule, .. }
            | Self::Population { schedule, .. }
            | Self::LevenbergMarquardt { schedule } => Some(schedule),
            Self::LeastSquares | Self::Online { .. } => None,
        }
    }
}

/// Settings of training. Inputs and targets are standardized inside; results are in the user's units.
///
/// A setting that the method does not have makes training fail with [`Error::Inapplicable`].
#[derive(Clone, Debug)]
pub struct Trainer {
    pub(crate) algorithm: Algorithm,
    pub(crate) ridge: Option<f64>,
    pub(crate) first_order: Option<bool>,
    pub(crate) scaled: bool,
    pub(crate) keeps_meaning: bool,
    pub(crate) locks: Vec<String>,
    /// The first setting that did not apply, and the method that it was given to.
    refused: Option<(&'static str, Method)>,
}

impl Trainer {
    /// A method with its defaults: 200 epochs for backpropagation, 40 for Levenberg-Marquardt, and 100
    /// for the others.
    pub fn new(method: Method) -> Self {
        Self {
            algorithm: Algorithm::of(method),
            ridge: None,
            first_order: None,
            scaled: true,
            keeps_meaning: true,
            locks: Vec::new(),
            refused: None,
        }
    }

    /// [`Method::LeastSquares`].
    pub fn least_squares() -> Self {
        Self::new(Method::LeastSquares)
    }

    /// [`Method::Hybrid`].
    pub fn hybrid() -> Self {
        Self::new(Method::Hybrid)
    }

    /// [`Method::Backprop`].
    pub fn backprop() -> Self {
        Self::new(Method::Backprop)
    }

    /// [`Method::Online`].
    pub fn online() -> Self {
        Self::new(Method::Online)
    }

    /// [`Method::LevenbergMarquardt`].
    pub fn levenberg_marquardt() -> Self {
        Self::new(Method::LevenbergMarquardt)
    }

    /// [`Method::ParticleSwarm`].
    pub fn particle_swarm() -> Self {
        Self::new(Method::ParticleSwarm)
    }

    /// [`Method::Genetic`].
    pub fn genetic() -> Self {
        Self::new(Method::Genetic)
    }

    /// What MATLAB's `anfis` does by default: 10 hybrid epochs on unscaled data, with a ridge of
    /// 1e-6, no early stop, and every set and term free.
    pub fn matlab() -> Self {
        Self { scaled: false, keeps_meaning: false, ..Self::hybrid() }.ridge(1e-6).epochs(10).patience(None)
    }

    fn refusing(self, name: &'static str) -> Self {
        Self { refused: self.refused.or(Some((name, self.method()))), ..self }
    }

    /// The most passes over the rows. Least squares and online learning make one, and have no such setting.
    pub fn epochs(mut self, epochs: usize) -> Self {
        let Some(schedule) = self.algorithm.schedule_mut() else { return self.refusing("epochs") };
        schedule.epochs = epochs;
        self
    }

    /// With checking rows, stops after so many epochs without a better error on them.
    pub fn patience(mut self, patience: Option<usize>) -> Self {
        let Some(schedule) = self.algorithm.schedule_mut() else { return self.refusing("patience") };
        schedule.patience = patience;
        self
    }

    /// Shrinks every coefficient toward zero with this weight. By default the consequents shrink
    /// toward a single linear model instead, as far as the data suggests.
    pub fn ridge(self, ridge: f64) -> Self {
        Self { ridge: Some(ridge), ..self }
    }

    /// Whether named sets and terms keep their names, their order and their ranges, and shared terms stay
    /// shared, as by default they do.
    pub fn keep_meaning(self, keeps_meaning: bool) -> Self {
        Self { keeps_meaning, ..self }
    }

    /// Holds a set or term (`"hot"` or `"temperature is hot"`), all of a variable (`"temperature"`), or those
    /// of a rule (`"rule 3"`). Letter case does not matter.
    pub fn lock(mut self, name: impl Into<String>) -> Self {
        self.locks.push(name.into());
        self
    }

    /// The candidates in a swarm or a generation. Default 30.
    pub fn population(mut self, candidates: usize) -> Self {
        let Algorithm::Population { size, .. } = &mut self.algorithm else {
            return self.refusing("population");
        };
        *size = candidates;
        self
    }

    /// Whether consequents are linear in the inputs or constants. By default they are linear, but for named
    /// constants whose meaning is kept.
    pub fn first_order(self, first_order: bool) -> Self {
        Self { first_order: Some(first_order), ..self }
    }

    /// The first step length of hybrid learning, or Adam's learning rate. Default 0.01.
    pub fn step(mut self, length: f64) -> Self {
        let (Algorithm::Hybrid { step, .. } | Algorithm::Backprop { step, .. }) = &mut self.algorithm else {
            return self.refusing("step");
        };
        *step = length;
        self
    }

    /// The factors by which hybrid learning shortens and lengthens its step. Default 0.9 and 1.1.
    pub fn step_rates(self, decrease: f64, increase: f64) -> Self {
        self.step_decrease(decrease).step_increase(increase)
    }

    /// The first of the [`step_rates`](Self::step_rates).
    pub fn step_decrease(mut self, factor: f64) -> Self {
        let Algorithm::Hybrid { decrease, .. } = &mut self.algorithm else {
            return self.refusing("step_decrease");
        };
        *decrease = factor;
        self
    }

    /// The second of the [`step_rates`](Self::step_rates).
    pub fn step_increase(mut self, factor: f64) -> Self {
        let Algorithm::Hybrid { increase, .. } = &mut self.algorithm else {
            return self.refusing("step_increase");
        };
        *increase = factor;
        self
    }

    /// Rows in a batch of backpropagation. Default 128.
    pub fn batch(mut self, rows: usize) -> Self {
        let Algorithm::Backprop { batch, .. } = &mut self.algorithm else { return self.refusing("batch") };
        *batch = rows;
        self
    }

    /// The factor by which online learning discounts the past at each row. Default 1: none.
    pub fn forgetting(mut self, factor: f64) -> Self {
        let Algorithm::Online { forgetting, .. } = &mut self.algorithm else {
            return self.refusing("forgetting");
        };
        *forgetting = factor;
        self
    }

    /// Makes online learning go on from the rule base's consequents and this memory.
    pub fn resume(mut self, remembered: Memory) -> Self {
        let Algorithm::Online { memory, .. } = &mut self.algorithm else { return self.refusing("resume") };
        *memory = Some(remembered);
        self
    }

    /// Seeds backpropagation's batches, or a population; no other method is random. Default: the seed of
    /// the estimator that it serves, or else 0.
    pub fn seed(mut self, given: u64) -> Self {
        if let Algorithm::Backprop { seed, .. } | Algorithm::Population { seed, .. } = &mut self.algorithm {
            *seed = Some(given);
        }
        self
    }

    /// The method.
    pub fn method(&self) -> Method {
        match self.algorithm {
            Algorithm::LeastSquares => Method::LeastSquares,
            Algorithm::Hybrid { .. } => Method::Hybrid,
            Algorithm::Backprop { .. } => Method::Backprop,
            Algorithm::Online { .. } => Method::Online,
            Algorithm::LevenbergMarquardt { .. } => Method::LevenbergMarquardt,
            Algorithm::Population { method, .. } => method,
        }
    }

    /// The order of the consequents that was set, if any.
    pub fn chosen_first_order(&self) -> Option<bool> {
        self.first_order
    }

    /// The seed that was set, if any.
    pub fn chosen_seed(&self) -> Option<u64> {
        match self.algorithm {
            Algorithm::Backprop { seed, .. } | Algorithm::Population { seed, .. } => seed,
            _ => None,
        }
    }

    /// Another method with this one's ridge, order, scaling and locks, and its epochs, patience and step if
    /// both methods have those. Call it before any setting that only the new method has.
    pub fn with_method(mut self, method: Method) -> Self {
        if method == self.method() {
            return self;
        }
        let mut algorithm = Algorithm::of(method);
        if let (Some(new), Some(old)) = (algorithm.schedule_mut(), self.algorithm.schedule_mut()) {
            *new = *old;
        }
        if let (Some(new), Some(old)) = (algorithm.step_mut(), self.algorithm.step_mut()) {
            *new = *old;
        }
        Self { algorithm, ..self }
    }

    /// The trainer that fits only the consequents, with this one's order, ridge and scaling.
    pub fn for_consequents(&self) -> Self {
        match self.method() {
            Method::Online => self.clone(),
            _ => self.clone().with_method(Method::LeastSquares),
        }
    }

    /// Checks the settings alone, so that a caller can fail before any long work.
    ///
    /// # Errors
    /// If one is out of range, or does not apply to the method.
    pub fn check(&self) -> Result<()> {
        if let Some((name, method)) = self.refused {
            return Err(Error::Inapplicable { name, method: method.name().to_owned() });
        }
        self.ridge.map_or(Ok(()), |ridge| check::positive("ridge", ridge))?;
        let factor = |name, value: f64| {
            check::setting(name, value, value > 0.0 && value <= 1.0, "above 0 and at most 1")
        };
        match self.algorithm {
            Algorithm::LeastSquares => Ok(()),
            Algorithm::Hybrid { schedule, step, decrease, increase } => {
                schedule.check()?;
                check::positive("step", step)?;
                factor("step_decrease", decrease)?;
                check::setting("step_increase", increase, (1.0..=100.0).contains(&increase), "from 1 to 100")
            }
            Algorithm::Backprop { schedule, step, batch, .. } => {
                schedule.check()?;
                check::positive("step", step)?;
                check::at_least("batch", batch, 1)
            }
            Algorithm::Online { memory: Some(_), .. } if self.ridge.is_some() => {
                Err(Error::Inapplicable { name: "ridge", method: "online learning that goes on".to_owned() })
            }
            Algorithm::Online { forgetting, .. } => factor("forgetting", forgetting),
            Algorithm::LevenbergMarquardt { schedule } => schedule.check(),
            Algorithm::Population { schedule, size, .. } => {
                schedule.check()?;
                check::setting("population", size, (2..=10_000).contains(&size), "from 2 to 10,000")
            }
        }
    }
}

impl Schedule {
    fn check(self) -> Result<()> {
        check::at_least("epochs", self.epochs, 1)?;
        check::at_least("patience", self.patience.unwrap_or(1), 1)
    }
}
