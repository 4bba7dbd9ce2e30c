//! The settings of training, and the way from a rule base in the user's units to a trained one.

use anfis_core::{Observer, Result, Stop, check, ensure, error};
use anfis_model::Network;
use anfis_rules::generate::{self, Variables};
use anfis_rules::{Combine, RuleBase};

use crate::backprop::Backprop;
use crate::driver::{Driver, Learner};
use crate::examples::{Rows, Units};
use crate::gram::{self, Heartbeat};
use crate::hybrid::Hybrid;
use crate::least_squares::{SETTLE, Solver};
use crate::levenberg::Levenberg;
use crate::parameters::{self, Coordinates};
use crate::{Epoch, Examples, History, Measure, Memory, logistic};

/// The most unknowns in one linear system. Its matrix then takes half a gigabyte.
pub const MAX_SOLVED_COEFFICIENTS: usize = 8192;
/// Up to this many coefficients, backpropagation starts from their least-squares values.
const CHEAP_TO_SOLVE: usize = 1024;
/// Levenberg-Marquardt's prior on a premise coordinate has a deviation of 1 over the root of this.
const ANCHORING: f64 = 4.0;

/// How parameters are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

impl Method {
    /// The name in words.
    pub fn name(self) -> &'static str {
        ["least squares", "hybrid learning", "backpropagation", "online learning", "Levenberg-Marquardt"]
            [self as usize]
    }
}

/// Settings of training. Inputs and targets are standardized inside; results are in the user's units.
#[derive(Clone, Debug)]
pub struct Trainer {
    method: Method,
    epochs: usize,
    ridge: Option<f64>,
    first_order: bool,
    patience: Option<usize>,
    scaled: bool,
    step: f64,
    step_rates: (f64, f64),
    batch: usize,
    forgetting: f64,
    memory: Option<Memory>,
    seed: u64,
}

/// A trained rule base.
#[derive(Clone, Debug)]
pub struct Trained {
    /// The best rule base seen.
    pub rules: RuleBase,
    /// The errors along the way.
    pub history: History,
    /// After online learning, what [`Trainer::resume`] needs to go on.
    pub memory: Option<Memory>,
}

impl Trainer {
    /// A method with its defaults: 100 epochs for hybrid learning, 200 for backpropagation and 40
    /// for Levenberg-Marquardt.
    pub fn new(method: Method) -> Self {
        let (epochs, patience) = match method {
            Method::LeastSquares | Method::Online => (1, None),
            Method::Hybrid => (100, Some(25)),
            Method::Backprop => (200, Some(50)),
            Method::LevenbergMarquardt => (40, Some(8)),
        };
        Self {
            method,
            epochs,
            patience,
            ridge: None,
            first_order: true,
            scaled: true,
            step: 0.01,
            step_rates: (0.9, 1.1),
            batch: 128,
            forgetting: 1.0,
            memory: None,
            seed: 0,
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

    /// What MATLAB's `anfis` does by default: 10 hybrid epochs on unscaled data, with a ridge of
    /// 1e-6 and no early stop.
    pub fn matlab() -> Self {
        Self { epochs: 10, ridge: Some(1e-6), patience: None, scaled: false, ..Self::hybrid() }
    }

    /// The most passes over the rows. Least squares and online learning always make one.
    pub fn epochs(self, epochs: usize) -> Self {
        Self { epochs, ..self }
    }

    /// Shrinks every coefficient toward zero with this weight. By default the consequents shrink
    /// toward a single linear model instead, as far as the data suggests.
    pub fn ridge(self, ridge: f64) -> Self {
        Self { ridge: Some(ridge), ..self }
    }

    /// Whether consequents are linear in the inputs, the default, or constants.
    pub fn first_order(self, first_order: bool) -> Self {
        Self { first_order, ..self }
    }

    /// With checking rows, stops after so many epochs without a better error on them.
    pub fn patience(self, patience: Option<usize>) -> Self {
        Self { patience, ..self }
    }

    /// The first step length of hybrid learning, or Adam's learning rate. Default 0.01.
    pub fn step(self, step: f64) -> Self {
        Self { step, ..self }
    }

    /// The factors by which hybrid learning shortens and lengthens its step. Default 0.9 and 1.1.
    pub fn step_rates(self, decrease: f64, increase: f64) -> Self {
        Self { step_rates: (decrease, increase), ..self }
    }

    /// Rows in a batch of backpropagation. Default 128.
    pub fn batch(self, batch: usize) -> Self {
        Self { batch, ..self }
    }

    /// The factor by which online learning discounts the past at each row. Default 1: none.
    pub fn forgetting(self, forgetting: f64) -> Self {
        Self { forgetting, ..self }
    }

    /// Makes online learning go on from the rule base's consequents and this memory.
    pub fn resume(self, memory: Memory) -> Self {
        Self { memory: Some(memory), ..self }
    }

    /// Seeds the order of backpropagation's batches. Default 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The method.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The same settings for another method.
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// The trainer that fits only the consequents, with this one's order, ridge and scaling.
    pub fn for_consequents(&self) -> Self {
        self.clone().with_method(if self.method == Method::Online {
            Method::Online
        } else {
            Method::LeastSquares
        })
    }

    /// Trains a rule base. With `checking` rows, the model that does best on them is kept.
    ///
    /// # Errors
    /// If a setting is out of range, the examples do not fit the rule base, the system to solve has
    /// more than [`MAX_SOLVED_COEFFICIENTS`] unknowns, or the observer cancels.
    pub fn train(
        &self,
        base: &RuleBase,
        training: &Examples,
        checking: Option<&Examples>,
        observer: &dyn Observer,
    ) -> Result<Trained> {
        self.check()?;
        ensure!(!base.rules().is_empty(), Incompatible, "the rule base has no rules to train");
        ensure!(
            base.logic().combine != Combine::Strongest,
            Incompatible,
            "rules of which the strongest wins are tuned as a classifier, not trained"
        );
        for examples in [training].into_iter().chain(checking) {
            examples.require_shape_of(base)?;
        }
        let units = self.units(base, training)?;
        let scaled_base = base.rescaled(&units.inputs, &units.targets)?;
        let mut network = Network::for_training(&scaled_base, self.first_order);
        let (unknowns, moving) = (network.consequents.per_output(), parameters::count(&network.premises));
        check_size(match self.method {
            Method::Backprop => 0,
            Method::LeastSquares | Method::Online if training.has_classes() => 0,
            Method::LevenbergMarquardt => unknowns + moving,
            Method::Online => unknowns,
            // With an automatic ridge, few rows make for a small dual system.
            _ if self.ridge.is_none() && training.rows() * unknowns < MAX_SOLVED_COEFFICIENTS.pow(2) => {
                unknowns.min(training.rows())
            }
            _ => unknowns,
        })?;

        let (mut rows, mut checking) =
            (Rows::new(training, &units), checking.map(|examples| Rows::new(examples, &units)));
        // These two only know squared errors, so they place the sets by fitting the classes' indicators.
        let by_indicators =
            training.has_classes() && matches!(self.method, Method::Hybrid | Method::LevenbergMarquardt);
        if by_indicators {
            [&mut rows].into_iter().chain(&mut checking).for_each(|rows| rows.measure = Measure::Rmse);
        }
        let driver = Driver {
            training: &rows,
            checking: checking.as_ref(),
            units: &units,
            epochs: self.epochs,
            patience: self.patience,
            observer,
        };
        let (history, memory) =
            gram::pass(&rows.inputs, unknowns).repeat(|| self.run(&driver, &mut network, training))?;
        if by_indicators {
            rows.measure = Measure::CrossEntropy;
            logistic::solve(&mut network, &rows, None, &|| observer.report("class scores", 0, 1))?;
        }
        let trained = network
            .to_rule_base(&scaled_base)?
            .rescaled(&units.inputs.inverse(), &units.targets.inverse())?;
        Ok(Trained { rules: with_ranges_of(base, trained)?, history, memory })
    }

    fn run(
        &self,
        driver: &Driver,
        network: &mut Network,
        examples: &Examples,
    ) -> Result<(History, Option<Memory>)> {
        let (rows, units) = (driver.training, driver.units);
        let heartbeat: Heartbeat = &|| driver.observer.report("training", 0, self.epochs);
        let solver = |network: &Network| Solver::new(network, rows, self.ridge, heartbeat);
        let classes = rows.measure == Measure::CrossEntropy;
        let solve_consequents = |network: &mut Network| {
            if classes {
                return logistic::solve(network, rows, self.ridge, heartbeat);
            }
            solver(network)?.solve(network, rows, SETTLE, heartbeat).map(drop)
        };
        let iterate =
            |learner: &mut dyn Learner, network: &mut Network| Ok((driver.run(learner, network)?, None));
        let mut memory = None;
        match self.method {
            Method::Hybrid => {
                let coordinates = if self.scaled { Coordinates::Bounded } else { Coordinates::Free };
                return iterate(
                    &mut Hybrid::new(solver(network)?, coordinates, self.step, self.step_rates),
                    network,
                );
            }
            Method::Backprop => {
                if network.consequents.per_output() <= CHEAP_TO_SOLVE {
                    solve_consequents(network)?;
                }
                return iterate(
                    &mut Backprop::new(network, self.step, self.batch, self.epochs, self.seed),
                    network,
                );
            }
            Method::LevenbergMarquardt => {
                let anchoring = if self.ridge.is_none() { ANCHORING } else { 0.0 };
                return iterate(&mut Levenberg::new(network, solver(network)?, anchoring), network);
            }
            Method::LeastSquares => solve_consequents(network)?,
            Method::Online if classes => match &self.memory {
                Some(memory) => memory.absorb_classes(network, examples, self.forgetting, heartbeat)?,
                None => solve_consequents(network)?,
            },
            Method::Online => {
                let remembered = match &self.memory {
                    Some(memory) => memory.clone(),
                    None => Memory::fresh(network, rows, units.clone(), self.ridge, heartbeat)?,
                };
                memory.insert(remembered).absorb(network, examples, self.forgetting, heartbeat)?;
            }
        }
        let error = |rows: &Rows| units.overall(rows.measure, &rows.errors(network));
        let epochs = vec![Epoch { training: error(rows), checking: driver.checking.map(error) }];
        Ok((History { measure: rows.measure, epochs, best: 0, stop: Stop::Converged }, memory))
    }

    fn units(&self, base: &RuleBase, training: &Examples) -> Result<Units> {
        match &self.memory {
            Some(memory) => memory.check(base, self.first_order).map(|()| memory.units.clone()),
            None if !self.scaled => Ok(Units::unscaled(training)),
            None if base.logic().combine == Combine::WeightedSum => {
                Units::standard(training).without_target_offsets()
            }
            None => Ok(Units::standard(training)),
        }
    }

    /// Checks the settings alone, so that a caller can fail before any long work.
    ///
    /// # Errors
    /// If one is out of range.
    pub fn check(&self) -> Result<()> {
        let (decrease, increase) = self.step_rates;
        check::at_least("epochs", self.epochs, 1)?;
        self.ridge.map_or(Ok(()), |ridge| check::positive("ridge", ridge))?;
        check::at_least("patience", self.patience.unwrap_or(1), 1)?;
        check::positive("step", self.step)?;
        check::setting(
            "step_decrease",
            decrease,
            decrease > 0.0 && decrease <= 1.0,
            "above 0 and at most 1",
        )?;
        check::setting("step_increase", increase, (1.0..=100.0).contains(&increase), "from 1 to 100")?;
        check::at_least("batch", self.batch, 1)?;
        check::setting(
            "forgetting",
            self.forgetting,
            self.forgetting > 0.0 && self.forgetting <= 1.0,
            "above 0 and at most 1",
        )
    }
}

/// One rule that always fires: ridge regression, or logistic regression for classes.
///
/// # Errors
/// As [`Trainer::train`].
pub fn linear_model(variables: Variables, examples: &Examples, observer: &dyn Observer) -> Result<Trained> {
    Trainer::least_squares().train(&generate::one_rule(variables)?, examples, None, observer)
}

pub(crate) fn check_size(unknowns: usize) -> Result<()> {
    if unknowns <= MAX_SOLVED_COEFFICIENTS {
        return Ok(());
    }
    Err(error!(
        TooLarge,
        "these rules have {unknowns} coefficients to solve for, and the limit is {MAX_SOLVED_COEFFICIENTS}; use \
         fewer rules or inputs, constant consequents, or the backprop trainer"
    ))
}

/// Puts back the exact ranges, which a round trip through other units has rounded.
pub(crate) fn with_ranges_of(original: &RuleBase, trained: RuleBase) -> Result<RuleBase> {
    let (mut inputs, mut outputs, rules, logic) = trained.into_parts();
    inputs.iter_mut().zip(original.inputs()).for_each(|(input, original)| input.range = original.range);
    outputs.iter_mut().zip(original.outputs()).for_each(|(output, original)| output.range = original.range);
    RuleBase::new(inputs, outputs, rules, logic)
}
