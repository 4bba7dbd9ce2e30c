//! The way from a rule base in the user's units to a trained one.

use std::sync::Arc;

use anfis_core::{Observer, Result, Stop, ensure};
use anfis_model::Network;
use anfis_rules::generate::{self, Variables};
use anfis_rules::{Combine, RuleBase};

use crate::backprop::Backprop;
use crate::driver::{Driver, Heartbeat};
use crate::hybrid::Hybrid;
use crate::least_squares::{MAX_SOLVED_COEFFICIENTS, SETTLE, Solver, check_size};
use crate::levenberg::Levenberg;
use crate::locks::Locks;
use crate::meaning::{Meaning, TermLimits};
use crate::online::{faded_rows, mean_weight};
use crate::optimizer::{Course, NetworkLearner, Optimizer};
use crate::parameters::{self, Coordinates, Space};
use crate::population::{Genetic, Judge, Swarm};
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
    /// Trains a rule base. With `checking` rows, the model that does best on them is kept. A Mamdani system
    /// first becomes [a Sugeno one](RuleBase::to_sugeno).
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
            "rules of which the strongest wins cannot be trained further; fit a new classifier, or write \
             rules that add points to a class"
        );
        for examples in [training].into_iter().chain(checking) {
            examples.require_shape_of(base)?;
        }
        let reading = base.reading();
        let training = &training.with_inputs(reading.apply(training.inputs()))?;
        let checking = checking.map(|rows| rows.with_inputs(reading.apply(rows.inputs()))).transpose()?;
        let checking = checking.as_ref();
        let (base, meaning) = &self.meaning_of(base)?;
        let first_order = self.first_order.unwrap_or(!meaning.has_only_words(base));
        let units = self.units(base, training)?;
        let scaled_base = base.rescaled(&units.inputs, &units.targets)?;
        let mut network = meaning.network(&scaled_base, first_order);
        check_size(self.largest_system(&network, training))?;
        let space = meaning.space(&scaled_base, self.coordinates());
        let terms_of = |meaning: &Meaning| {
            network.goes_by_terms().then(|| Arc::new(meaning.term_limits(&scaled_base, &network.consequents)))
        };
        let terms = terms_of(meaning);

        let mut rows = Rows::new(training, &units);
        let mut checking = checking.map(|examples| Rows::new(examples, &units));
        // These only know squared errors, so they place the sets by fitting the classes' indicators. Locked
        // scores are on another scale, and return afterwards.
        let by_indicators = training.has_classes() && self.moves_sets() && self.method() != Method::Backprop;
        let mut restraints = (space, terms.clone());
        if by_indicators {
            [&mut rows].into_iter().chain(&mut checking).for_each(|rows| rows.measure = Measure::Rmse);
            restraints.1 =
                terms_of(&Meaning { is_kept: false, locks: Locks::default(), wants_slopes: false });
        }
        let course = Course { training: &rows, checking: checking.as_ref(), units: &units };
        let pass = gram::pass(&rows.inputs, network.consequents.per_output());
        let (history, memory) =
            pass.repeat(|| self.run(&mut network, restraints, course, training, observer))?;
        if by_indicators {
            rows.measure = Measure::CrossEntropy;
            terms.iter().for_each(|terms| terms.restore(&mut network.consequents));
            logistic::solve(&mut network, &rows, None, held(&terms), &|| {
                observer.report("class scores", 0, 1)
            })?;
        }
        let trained = network.to_rule_base(&scaled_base)?;
        let trained = trained.rescaled(&units.inputs.inverse(), &units.targets.inverse())?;
        let rules = meaning.tidy(base, with_exact_parts_of(base, trained, self.moves_sets())?)?;
        // Locks do not outlast this training, and a memory must suit the next.
        Ok(Trained { rules, history, memory: memory.filter(|_| meaning.locks.terms.is_empty()) })
    }

    /// The Sugeno rules to train, and what to keep of them.
    fn meaning_of(&self, given: &RuleBase) -> Result<(RuleBase, Meaning)> {
        let mut base = given.to_sugeno()?;
        let locks = Locks::of(&base, &self.locks)?;
        if !self.keeps_meaning && base.is_type_2() && locks.terms.is_empty() {
            base = Network::for_training(&base, base.is_first_order()).to_rule_base(&base)?;
        }
        Ok((
            base,
            Meaning { is_kept: self.keeps_meaning, locks, wants_slopes: self.first_order == Some(true) },
        ))
    }

    /// The input and the place of each set that the locks hold.
    #[doc(hidden)]
    pub fn locked_sets(&self, base: &RuleBase) -> Result<Vec<(usize, usize)>> {
        Ok(Locks::of(base, &self.locks)?.sets.into_iter().collect())
    }

    fn moves_sets(&self) -> bool {
        !matches!(self.method(), Method::LeastSquares | Method::Online)
    }

    fn coordinates(&self) -> Coordinates {
        match self.method() {
            Method::Hybrid if self.scaled => Coordinates::Bounded,
            Method::Hybrid => Coordinates::Free,
            _ => Coordinates::LogWidths,
        }
    }

    /// Runs the method on the network. Online learning also returns what it remembers.
    fn run(
        &self,
        network: &mut Network,
        (space, terms): (Space, Option<Arc<TermLimits>>),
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
        let solver = |network: &Network| {
            Solver::new(network, rows, self.ridge, heartbeat).map(|solver| solver.with_terms(terms.clone()))
        };
        let solve_consequents = |network: &mut Network, rows: &Rows| match rows.measure {
            Measure::CrossEntropy => logistic::solve(network, rows, self.ridge, held(&terms), heartbeat),
            _ => solver(network)?.solve(network, rows, SETTLE, heartbeat).map(drop),
        };
        match self.algorithm {
            Algorithm::LeastSquares => {
                solve_consequents(network, rows)?;
                Ok((one_pass(network), None))
            }
            Algorithm::Hybrid { schedule, step, decrease, increase } => iterate(
                &mut Hybrid::new(solver(network)?, space, step, (decrease, increase)),
                schedule,
                network,
            ),
            Algorithm::Backprop { schedule, step, batch, seed } => {
                if network.consequents.per_output() <= CHEAP_TO_SOLVE {
                    solve_consequents(network, rows)?;
                }
                iterate(
                    &mut Backprop::new(
                        network,
                        (space, terms.clone()),
                        step,
                        batch,
                        schedule.epochs,
                        seed.unwrap_or(0),
                    ),
                    schedule,
                    network,
                )
            }
            Algorithm::LevenbergMarquardt { schedule } => {
                let anchoring = if self.ridge.is_none() { ANCHORING } else { 0.0 };
                iterate(&mut Levenberg::new(solver(network)?, space, anchoring), schedule, network)
            }
            Algorithm::Population { method, schedule, size, seed } => {
                let (judge, seed) = (Judge::new(network, solver(network)?, space), seed.unwrap_or(0));
                if method == Method::Genetic {
                    iterate(&mut Genetic::new(judge, size, seed), schedule, network)
                } else {
                    iterate(&mut Swarm::new(judge, size, seed), schedule, network)
                }
            }
            Algorithm::Online { forgetting, ref memory } if examples.has_classes() => {
                let mut memory = memory.clone();
                match &mut memory {
                    Some(memory) => {
                        memory.check(network)?;
                        memory.absorb_classes(network, examples, forgetting, held(&terms), heartbeat)?;
                    }
                    None => {
                        let rows = faded_rows(examples, forgetting, mean_weight(examples), course.units);
                        solve_consequents(network, &rows)?;
                    }
                }
                Ok((one_pass(network), memory))
            }
            Algorithm::Online { forgetting, ref memory } => {
                let mut memory = match memory {
                    Some(memory) => memory.clone(),
                    None => Memory::fresh(network, rows, course.units.clone(), solver(network)?, heartbeat)?,
                };
                memory.check(network)?;
                memory.absorb(network, examples, forgetting, terms.as_deref(), heartbeat)?;
                Ok((one_pass(network), Some(memory)))
            }
        }
    }

    /// The unknowns of the largest linear system that the method solves.
    fn largest_system(&self, network: &Network, training: &Examples) -> usize {
        let unknowns = network.consequents.per_output();
        match self.method() {
            Method::Backprop => 0,
            Method::LeastSquares | Method::Online if training.has_classes() => 0,
            Method::LevenbergMarquardt => unknowns + parameters::count(&network.premises),
            Method::Online => unknowns,
            _ if network.goes_by_terms() => unknowns,
            // With an automatic ridge, few rows make for a small dual system.
            _ if self.ridge.is_none() && training.rows() * unknowns < MAX_SOLVED_COEFFICIENTS.pow(2) => {
                unknowns.min(training.rows())
            }
            _ => unknowns,
        }
    }

    fn units(&self, base: &RuleBase, training: &Examples) -> Result<Units> {
        if let Algorithm::Online { memory: Some(memory), .. } = &self.algorithm {
            return Ok(memory.units.clone());
        }
        match base.logic().combine {
            _ if !self.scaled => Ok(Units::unscaled(training)),
            Combine::WeightedSum => Units::standard(training).without_target_offsets(),
            _ => Ok(Units::standard(training)),
        }
    }
}

fn held(terms: &Option<Arc<TermLimits>>) -> &[bool] {
    terms.as_ref().map_or(&[], |terms| &terms.held)
}

/// One rule that always fires: ridge regression, or logistic regression for classes.
///
/// # Errors
/// As [`Trainer::train`].
pub fn linear_model(variables: Variables, examples: &Examples, observer: &dyn Observer) -> Result<Trained> {
    Trainer::least_squares().train(&generate::one_rule(variables)?, examples, None, observer)
}
