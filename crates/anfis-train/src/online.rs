//! Online learning: recursive least squares on the consequents, with a forgetting factor.
//!
//! Updating after each row gives exactly the least-squares fit in which a row of age k weighs
//! `forgetting^k`. So a run of rows is absorbed in one blocked Gram pass, in information form,
//! which also avoids the covariance blow-up of the textbook recursion.

use anfis_core::{Result, Scaling, check, ensure, error};
use anfis_model::Network;
use anfis_rules::RuleBase;
use faer::{Mat, MatRef};

use crate::by_terms::normal_equations;
use crate::driver::Heartbeat;
use crate::gradient::{Gradient, Wanted};
use crate::least_squares::{SETTLE, Solver, check_size};
use crate::linalg::Cholesky;
use crate::locks::Locks;
use crate::meaning::{Meaning, TermLimits};
use crate::rows::Rows;
use crate::units::Units;
use crate::{Examples, logistic};

/// `p (1 − p)` for a row that is classified with some confidence.
const CURVATURE_PER_ROW: f64 = 0.05;

/// What online learning remembers of past rows, so that it can go on later.
#[derive(Clone, Debug, PartialEq)]
pub struct Memory {
    pub(crate) units: Units,
    /// The lower triangle of the weighted `AᵀA`, column by column. Rules that go by terms have one for each
    /// output.
    information: Vec<f64>,
    /// The weight that counts as one row: the mean of the first rows'. So only ratios of weights matter.
    weight_unit: Option<f64>,
}

impl Memory {
    /// A memory from the scalings of the inputs and targets, and the lower triangle of the weighted
    /// `AᵀA`, column by column. Training checks it against its rule base.
    pub fn from_parts(inputs: Scaling, targets: Scaling, information: Vec<f64>) -> Self {
        Self { units: Units { inputs, targets }, information, weight_unit: None }
    }

    /// The same with the weight that counts as one row, if that is settled.
    ///
    /// # Errors
    /// Unless it is above zero.
    pub fn with_weight_unit(self, weight_unit: Option<f64>) -> Result<Self> {
        weight_unit.map_or(Ok(()), |unit| check::positive("weight_unit", unit))?;
        Ok(Self { weight_unit, ..self })
    }

    /// What [`with_weight_unit`](Self::with_weight_unit) takes.
    pub fn weight_unit(&self) -> Option<f64> {
        self.weight_unit
    }

    fn faded_rows(&mut self, examples: &Examples, forgetting: f64) -> Rows {
        let unit = *self.weight_unit.get_or_insert_with(|| mean_weight(examples));
        faded_rows(examples, forgetting, unit, &self.units)
    }

    /// What [`from_parts`](Self::from_parts) takes.
    pub fn parts(&self) -> (&Scaling, &Scaling, &[f64]) {
        (&self.units.inputs, &self.units.targets, &self.information)
    }

    /// A stand-in for a rule base that was fitted to `rows` rows by another trainer: each rule is
    /// as sure of its coefficients as if it had seen an equal share of them, evenly spread.
    ///
    /// # Errors
    /// If the rule base is too large to train online.
    pub fn assumed(base: &RuleBase, rows: usize) -> Result<Self> {
        let even_spread = |(low, high): (f64, f64)| {
            (low.midpoint(high), if high > low { (high - low) / 12f64.sqrt() } else { 1.0 })
        };
        let inputs = Scaling::try_from(
            base.inputs().iter().map(|input| even_spread(input.range)).collect::<Vec<_>>(),
        )?;
        let units = Units { inputs, targets: Scaling::identity(base.outputs().len()) };
        let meaning = Meaning { is_kept: true, locks: Locks::default(), wants_slopes: false };
        let base = &base.to_sugeno()?;
        let network = meaning.network(base, base.is_first_order() && !meaning.has_only_words(base));
        check_size(network.consequents.per_output())?;
        Ok(Self::diagonal(units, &network, (rows as f64 / network.consequents.rules.max(1) as f64).max(0.01)))
    }

    /// Starts from a solver's prior, held as firmly as its ridge. Terms start from their solution, since
    /// type-2 sets make the design matrix depend on them.
    pub(crate) fn fresh(
        network: &mut Network,
        rows: &Rows,
        units: Units,
        mut solver: Solver,
        heartbeat: Heartbeat,
    ) -> Result<Self> {
        let given_ridge = (!solver.automatic).then_some(solver.ridge);
        solver.solve(network, rows, SETTLE, heartbeat)?;
        if !network.goes_by_terms() {
            solver.store(
                network,
                Mat::zeros(network.consequents.per_output(), network.consequents.outputs).as_ref(),
            );
        }
        // A few first rows may look linear; that must not bind the many that follow.
        Ok(Self::diagonal(units, network, given_ridge.unwrap_or(solver.ridge.min(1.0))))
    }

    fn diagonal(units: Units, network: &Network, value: f64) -> Self {
        let cells = lower_triangle(network.consequents.per_output());
        let one: Vec<f64> = cells.map(|(row, column)| if row == column { value } else { 0.0 }).collect();
        Self { units, information: one.repeat(designs(network)), weight_unit: None }
    }

    /// Refuses a memory that belongs to a network of another size.
    pub(crate) fn check(&self, network: &Network) -> Result<()> {
        let unknowns = network.consequents.per_output();
        let expected = designs(network) * unknowns * (unknowns + 1) / 2;
        check::count("values in the online memory", expected, self.information.len())
    }

    /// Class scores have no exact recursion. They move to fit the new rows, held near their present
    /// values as firmly as a typical row's curvature times the rows remembered.
    pub(crate) fn absorb_classes(
        &mut self,
        network: &mut Network,
        examples: &Examples,
        forgetting: f64,
        held: &[bool],
        heartbeat: Heartbeat,
    ) -> Result<()> {
        let remembered = self.information[0] * faded(forgetting, examples.rows());
        let rows = self.faded_rows(examples, forgetting);
        self.information[0] = remembered + rows.mass / network.consequents.rules as f64;
        logistic::improve(network, &rows, (CURVATURE_PER_ROW * remembered).max(0.1), held, heartbeat)
    }

    /// Updates the consequents for these rows, in order, and remembers them.
    pub(crate) fn absorb(
        &mut self,
        network: &mut Network,
        examples: &Examples,
        forgetting: f64,
        terms: Option<&TermLimits>,
        heartbeat: Heartbeat,
    ) -> Result<()> {
        let unknowns = network.consequents.per_output();
        let rows = self.faded_rows(examples, forgetting);
        let kept = faded(forgetting, examples.rows());
        let damaged = || error!(Overflow, "the online memory is damaged, or the rows overflow");
        if let Some(terms) = terms {
            for (output, remembered) in self.information.chunks_mut(unknowns * (unknowns + 1) / 2).enumerate()
            {
                let (mut information, pull) = normal_equations(network, &rows, output, heartbeat)?;
                let stillness = remember(&mut information, remembered, kept);
                let equations = (information, pull);
                terms
                    .take_newton_step(&mut network.consequents, output, equations, stillness)
                    .ok_or_else(damaged)?;
            }
            return Ok(());
        }

        let mut information =
            Solver::new(network, &rows, Some(1.0), heartbeat)?.tall(network, &rows, heartbeat).gram()?;
        information.truncate(unknowns, unknowns);
        let stillness = remember(&mut information, &mut self.information, kept);
        let factor = Cholesky::new(information.as_ref(), stillness).ok_or_else(damaged)?;
        let slopes = Gradient::of(network, &rows, Wanted::Consequents).consequents;
        let steps =
            factor.solve(MatRef::from_column_major_slice(&slopes, unknowns, network.consequents.outputs));
        ensure!(steps.is_all_finite(), Overflow, "the online update overflows");
        network
            .consequents
            .values
            .iter_mut()
            .zip(steps.col_iter().flat_map(|column| column.iter()))
            .for_each(|(value, step)| *value -= step);
        Ok(())
    }
}

/// The number of different design matrices.
fn designs(network: &Network) -> usize {
    if network.goes_by_terms() { network.consequents.outputs } else { 1 }
}

/// Adds the share `kept` of what is remembered to the new information, and remembers the sum. Returns a ridge
/// with which directions that recent rows say nothing about keep their coefficients.
fn remember(information: &mut Mat<f64>, remembered: &mut [f64], kept: f64) -> f64 {
    for (place, remembered) in lower_triangle(information.nrows()).zip(remembered) {
        information[place] += kept * *remembered;
        *remembered = information[place];
    }
    (1e-12 * information.diagonal().column_vector().sum()).max(1e-200)
}

pub(crate) fn mean_weight(examples: &Examples) -> f64 {
    examples.weights().map_or(1.0, |weights| {
        weights.iter().sum::<f64>() / weights.iter().filter(|&&weight| weight > 0.0).count() as f64
    })
}

/// The weight that is left to a row after `age` later ones.
fn faded(forgetting: f64, age: usize) -> f64 {
    Some(forgetting.powf(age as f64)).filter(|&weight| weight > 1e-60).unwrap_or(0.0)
}

/// The rows, each with the weight that it has once the last is learned.
pub(crate) fn faded_rows(examples: &Examples, forgetting: f64, unit: f64, units: &Units) -> Rows {
    let count = examples.rows();
    let weight_of = |row: usize| {
        faded(forgetting, count - 1 - row) * examples.weights().map_or(1.0, |weights| weights[row]) / unit
    };
    Rows::with_weights(examples, Some(&(0..count).map(weight_of).collect::<Vec<_>>()), units)
}

fn lower_triangle(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size).flat_map(move |column| (column..size).map(move |row| (row, column)))
}
