//! The way from a rule base in the user's units to a trained one.

use anfis_core::{Observer, Result, Stop, ensure};
use anfis_model::Network;
use anfis_rules::generate::{self, Variables};
use anfis_rules::{Combine, RuleBase};

use crate::backprop::Backprop;
use crate::driver::{Driver, Heartbeat};
use crate::hybrid::Hybrid;
use crate::least_squares::{MAX_SOLVED_COEFFICIENTS, SETTLE, Solver, check_size};
use crate::levenberg::Levenberg;
use crate::online::{faded_rows, mean_weight};
use crate::optimizer::{Course, NetworkLearner, Optimizer};
use crate::parameters::{self, Coordinates};
use crate::rows::Rows;
use crate::trained::with_exact_parts_of;
use crate::trainer::{Algorithm, Schedule};
use crate::units::Units;
use crate::{Examples, History, Measure, Memory, Method, Trained, Trainer, gram, logistic};

const STAGE: &str = "training";
/// Up to this many coefficients, backpropagation starts from their least-squares values.
const CHEAP_TO_SOLVE: usize = 1024;
/// Levenberg-Marquardt's prior on a premise coordinate has a deviation of 1 over the root of this.
const ANCHORING: f64 = 4.0;

impl Trainer {
    /// Trains a rule base. With `checking` rows, the model that does best on them is kept.
    ///
    /// # Errors
    /// If a setting is out of range or does not apply, the examples do not fit the rule base, the system
    /// to solve has more than 8,192 unknowns, or the observer cancels.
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
        let reading = base.reading();
        let training = &training.with_inputs(reading.apply(training.inputs()))?;
        let checking = checking.map(|rows| rows.with_inputs(reading.apply(rows.inputs()))).transpose()?;
        let checking = checking.as_ref();
        let first_order = self.first_order.unwrap_or(true);
        let units = self.units(base, training, first_order)?;
        let scaled_base = base.rescaled(&units.inputs, &units.targets)?;
        let mut network = Network::for_training(&scaled_base, first_order);
        check_size(self.largest_system(&network, training))?;

        let mut rows = Rows::new(training, &units);
        let mut checking = checking.map(|examples| Rows::new(examples, &units));
        // These two only know squared errors, so they place the sets by fitting the classes' indicators.
        let by_indicators =
            training.has_classes() && matches!(self.method(), Method::Hybrid | Method::LevenbergMarquardt);
        if by_indicators {
            [&mut rows].into_iter().chain(&mut checking).for_each(|rows| rows.measure = Measure::Rmse);
        }
        let course = Course { training: &rows, checking: checking.as_ref(), units: &units };
        let pass = gram::pass(&rows.inputs, network.consequents.per_output());
        let (history, memory) = pass.repeat(|| self.run(&mut network, course, training, observer))?;
        if by_indicators {
            rows.measure = Measure::CrossEntropy;
            logistic::solve(&mut network, &rows, None, &|| observer.report("class scores", 0, 1))?;
        }
        let trained = network.to_rule_base(&scaled_base)?;
        let trained = trained.rescaled(&units.inputs.inverse(), &units.targets.inverse())?;
        let moves_sets = !matches!(self.method(), Method::LeastSquares | Method::Online);
        Ok(Trained { rules: with_exact_parts_of(base, trained, moves_sets)?, history, memory })
    }

    /// Runs the method on the network. Online learning also returns what it remembers.
    fn run(
        &self,
        network: &mut Network,
        course: Course,
        examples: &Examples,
        observer: &dyn Observer,
    ) -> Result<(History, Option<Memory>)> {
        let rows = course.training;
        let heartbeat: Heartbeat = &|| observer.report(STAGE, 0, 1);
        let iterate = |optimizer: &mut dyn Optimizer, schedule: Schedule, network: &mut Network| {
            let patience = schedule.patience.filter(|_| course.checking.is_some());
            let driver =
                Driver { stage: STAGE, measure: rows.measure, rounds: schedule.epochs, patience, observer };
            let (best, history) =
                driver.run(&mut NetworkLearner { network: network.clone(), optimizer, course })?;
            *network = best;
            Ok((history, None))
        };
        let one_pass = |network: &Network| {
            let epoch = course.errors(network, rows.errors(network)).epoch;
            History::new(rows.measure, vec![epoch], 0, Stop::Converged)
        };
        match self.algorithm {
            Algorithm::LeastSquares => {
                self.solve_consequents(network, rows, heartbeat)?;
                Ok((one_pass(network), None))
            }
            Algorithm::Hybrid { schedule, step, decrease, increase } => {
                let coordinates = if self.scaled { Coordinates::Bounded } else { Coordinates::Free };
                let solver = Solver::new(network, rows, self.ridge, heartbeat)?;
                iterate(&mut Hybrid::new(solver, coordinates, step, (decrease, increase)), schedule, network)
            }
            Algorithm::Backprop { schedule, step, batch, seed } => {
                if network.consequents.per_output() <= CHEAP_TO_SOLVE {
                    self.solve_consequents(network, rows, heartbeat)?;
                }
                iterate(
                    &mut Backprop::new(network, step, batch, schedule.epochs, seed.unwrap_or(0)),
                    schedule,
                    network,
                )
            }
            Algorithm::LevenbergMarquardt { schedule } => {
                let anchoring = if self.ridge.is_none() { ANCHORING } else { 0.0 };
                let solver = Solver::new(network, rows, self.ridge, heartbeat)?;
                iterate(&mut Levenberg::new(network, solver, anchoring), schedule, network)
            }
            Algorithm::Online { forgetting, ref memory } if examples.has_classes() => {
                let mut memory = memory.clone();
                match &mut memory {
                    Some(memory) => memory.absorb_classes(network, examples, forgetting, heartbeat)?,
                    None => {
                        let rows = faded_rows(examples, forgetting, mean_weight(examples), course.units);
                        self.solve_consequents(network, &rows, heartbeat)?;
                    }
                }
                Ok((one_pass(network), memory))
            }
            Algorithm::Online { forgetting, ref memory } => {
                let mut memory = match memory {
                    Some(memory) => memory.clone(),
                    None => Memory::fresh(network, rows, course.units.clone(), self.ridge, heartbeat)?,
                };
                memory.absorb(network, examples, forgetting, heartbeat)?;
                Ok((one_pass(network), Some(memory)))
            }
        }
    }

    fn solve_consequents(&self, network: &mut Network, rows: &Rows, heartbeat: Heartbeat) -> Result<()> {
        if rows.measure == Measure::CrossEntropy {
            return logistic::solve(network, rows, self.ridge, heartbeat);
        }
        Solver::new(network, rows, self.ridge, heartbeat)?.solve(network, rows, SETTLE, heartbeat).map(drop)
    }

    /// The unknowns of the largest linear system that the method solves.
    fn largest_system(&self, network: &Network, training: &Examples) -> usize {
        let unknowns = network.consequents.per_output();
        match self.method() {
            Method::Backprop => 0,
            Method::LeastSquares | Method::Online if training.has_classes() => 0,
            Method::LevenbergMarquardt => unknowns + parameters::count(&network.premises),
            Method::Online => unknowns,
            // With an automatic ridge, few rows make for a small dual system.
            _ if self.ridge.is_none() && training.rows() * unknowns < MAX_SOLVED_COEFFICIENTS.pow(2) => {
                unknowns.min(training.rows())
            }
            _ => unknowns,
        }
    }

    fn units(&self, base: &RuleBase, training: &Examples, first_order: bool) -> Result<Units> {
        if let Algorithm::Online { memory: Some(memory), .. } = &self.algorithm {
            memory.check(base, first_order)?;
            return Ok(memory.units.clone());
        }
        match base.logic().combine {
            _ if !self.scaled => Ok(Units::unscaled(training)),
            Combine::WeightedSum => Units::standard(training).without_target_offsets(),
            _ => Ok(Units::standard(training)),
        }
    }
}

/// One rule that always fires: ridge regression, or logistic regression for classes.
///
/// # Errors
/// As [`Trainer::train`].
pub fn linear_model(variables: Variables, examples: &Examples, observer: &dyn Observer) -> Result<Trained> {
    Trainer::least_squares().train(&generate::one_rule(variables)?, examples, None, observer)
}
