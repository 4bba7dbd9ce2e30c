//! Learning Gaussian rules from scratch, with their number and regularization.
//!
//! It is tempered variational learning (Khan et al. 2018). Each step draws the parameters from a
//! Gaussian around their means, as wide as the data leaves them uncertain, and moves the means by
//! Adam on one batch. Priors shrink every rule toward no conditions and one shared linear model,
//! and adapt input by input. What the data does not hold up fades, and is then removed.
//!
//! `docs/methods.md` has the equations, and says which file holds each. Start at `learner.rs`, whose
//! `step` is the whole method in a page.

mod anchors;
mod backward;
mod belief;
mod forward;
mod frame;
mod learner;
mod loss;
mod parameters;
mod posterior;
mod prune;
mod recipe;
#[cfg(test)]
mod reference;
mod restore;

use anfis_core::{Observer, Result, check};
use anfis_rules::generate::Variables;

pub use self::learner::Origin;
use self::learner::{Task, VariationalLearner};
use self::recipe::{AUTOMATIC_RULES, MAX_RULES, ROWS_PER_RULE, TAUGHT_RULES};
use crate::driver::Driver;
use crate::{Examples, Trained};

/// Settings of variational learning. Every one may be left alone.
#[derive(Clone, Debug, Default)]
pub struct Variational {
    /// An exact number of rules, in place of as many as the data holds up.
    pub rules: Option<usize>,
    /// Passes over the rows, in place of a budget that follows the size of the data.
    pub epochs: Option<usize>,
    /// Seeds the start, the batches and the draws.
    pub seed: u64,
}

impl Variational {
    /// Checks the settings alone.
    ///
    /// # Errors
    /// If one is out of range.
    pub fn check(&self) -> Result<()> {
        Self::check_rules(self.rules.unwrap_or(1))?;
        check::at_least("epochs", self.epochs.unwrap_or(1), 1)
    }

    /// Checks a count of rules that is asked for.
    ///
    /// # Errors
    /// Unless it is from 1 to 1000.
    pub fn check_rules(rules: usize) -> Result<()> {
        check::setting("rules", rules, (1..=MAX_RULES).contains(&rules), "from 1 to 1000")
    }

    /// Learns a rule base on one thread. `checking` rows are only measured.
    ///
    /// # Errors
    /// If a setting is out of range, the rule base would be too large, or the observer cancels.
    pub fn learn(
        &self,
        variables: Variables,
        training: &Examples,
        checking: Option<&Examples>,
        observer: &dyn Observer,
    ) -> Result<Trained> {
        self.learn_from(variables, training, None, checking, observer)
    }

    /// The same from rows that may be made up.
    ///
    /// # Errors
    /// As [`learn`](Self::learn).
    pub fn learn_from(
        &self,
        variables: Variables,
        training: &Examples,
        origin: Option<Origin>,
        checking: Option<&Examples>,
        observer: &dyn Observer,
    ) -> Result<Trained> {
        self.check()?;
        check::count("input columns", variables.inputs.len(), training.inputs().columns())?;
        check::count("target columns", variables.outputs.len(), training.targets().columns())?;
        let most = if origin.is_some() { TAUGHT_RULES } else { AUTOMATIC_RULES };
        let rules = self.rules.unwrap_or((training.rows() / ROWS_PER_RULE).clamp(2, most));
        anfis_rules::check_size(rules, variables.inputs.len(), variables.outputs.len())?;

        let removes_rules = self.rules.is_none();
        let task =
            Task { training, origin, checking, rules, removes_rules, epochs: self.epochs, seed: self.seed };
        let mut learner = VariationalLearner::new(task, observer)?;
        let driver = Driver {
            stage: "learning rules",
            measure: learner.measure(),
            rounds: learner.rounds(),
            patience: None,
            observer,
        };
        let (learned, history) = driver.run(&mut learner)?;
        let rules = restore::rule_base(&learned, variables, &learner.frame, removes_rules)?;
        Ok(Trained { rules, history, memory: None })
    }
}
