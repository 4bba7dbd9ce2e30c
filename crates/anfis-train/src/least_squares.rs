//! All consequents at once, by ridge least squares on the rules' shares.
//!
//! With a given ridge, coefficients shrink toward zero. Without one, they shrink toward a single
//! linear model of the data, by the amount that makes the data most probable (MacKay 1992).

use std::sync::Arc;

use anfis_core::parallel::Merge;
use anfis_core::simd::Column;
use anfis_core::{Result, error, vectorized};
use anfis_model::{Consequents, Network};
use faer::{Mat, MatRef};

use crate::driver::Heartbeat;
use crate::gradient::{Gradient, Wanted};
use crate::gram::{Slot, Tall, root_weight};
use crate::linalg::{Cholesky, Triangle, add_gram, inner, product};
use crate::meaning::TermLimits;
use crate::rows::Rows;

/// The most unknowns in one linear system. Its matrix then takes half a gigabyte.
pub const MAX_SOLVED_COEFFICIENTS: usize = 8192;
/// Up to this condition number, the normal equations are solved directly.
pub(crate) const WELL_CONDITIONED: f64 = 1e11;
const MAX_REFINEMENTS: usize = 4;
/// The rounds of the evidence update that settle a ridge from any start.
pub(crate) const SETTLE: usize = 8;
/// If the first sets explain nothing, the evidence makes all consequents equal, and moving the sets
/// then changes nothing. So a search over the sets caps the ridge here, to leave the consequents some
/// freedom.
pub(crate) const HIGHEST_RIDGE: f64 = 1.0;

type Filler<'a> = Box<dyn FnMut(usize, Slot) + 'a>;

#[derive(Clone)]
pub(crate) struct Solver {
    pub ridge: f64,
    pub automatic: bool,
    /// The most that an automatic ridge may become.
    ceiling: f64,
    /// The share of the coefficients that the data determined at the last update of that ridge.
    determined_share: f64,
    /// What each rule's coefficients shrink toward: one consequent for each output.
    pub prior: Consequents,
    /// Set if the network goes by terms.
    pub terms: Option<Arc<TermLimits>>,
}

/// The two parts of the ridge objective, summed over the outputs.
#[derive(Clone, Copy)]
pub(crate) struct Fit {
    pub squared_errors: f64,
    pub squared_departures: f64,
}

impl Fit {
    pub fn objective(self, ridge: f64) -> f64 {
        self.squared_errors + ridge * self.squared_departures
    }
}

/// `(matrix + ridge) · solution = right`. With fewer rows than coefficients it is the smaller, dual
/// system in `A Aᵀ`, and `design` holds A.
struct System {
    matrix: Mat<f64>,
    right: Mat<f64>,
    target_squares: f64,
    design: Option<Mat<f64>>,
}

impl Solver {
    pub fn new(network: &Network, rows: &Rows, ridge: Option<f64>, heartbeat: Heartbeat) -> Result<Self> {
        let Consequents { outputs, rules, slopes, .. } = network.consequents;
        let prior = Consequents { values: vec![0.0; outputs * (slopes + 1)], outputs, rules: 1, slopes };
        let mut solver = Self {
            ridge: ridge.unwrap_or(1.0),
            automatic: ridge.is_none(),
            ceiling: 1e3 * rows.mass,
            determined_share: 1.0,
            prior,
            terms: None,
        };
        if solver.automatic && rules > 1 && slopes > 0 && network.normalizes() {
            let mut linear = Network::linear(slopes, outputs);
            solver.clone().solve(&mut linear, rows, SETTLE, heartbeat)?;
            solver.prior = linear.consequents;
        }
        Ok(solver)
    }

    pub fn with_terms(self, terms: Option<Arc<TermLimits>>) -> Self {
        Self { terms, ..self }
    }

    /// Starts an automatic ridge anew at `loose`, if it lets the data determine less than `share` of the
    /// coefficients.
    pub fn loosen(&mut self, share: f64, loose: f64) {
        if self.automatic && self.determined_share < share {
            self.ridge = loose;
        }
    }

    /// Holds an automatic ridge at or below a ceiling. Returns whether that lowered it.
    pub fn cap(&mut self, ceiling: f64) -> bool {
        let lowered = self.automatic && self.ridge > ceiling;
        self.ceiling = ceiling;
        self.ridge = if lowered { ceiling } else { self.ridge };
        lowered
    }

    /// Sets the network's consequents, after up to `rounds` updates of an automatic ridge. Returns
    /// the fit at the ridge it began with, and at the one it ended with.
    pub fn solve(
        &mut self,
        network: &mut Network,
        rows: &Rows,
        rounds: usize,
        heartbeat: Heartbeat,
    ) -> Result<(Fit, Fit)> {
        if let Some(terms) = self.terms.clone() {
            return self.solve_by_terms(&terms, network, rows, rounds, heartbeat);
        }
        let system = self.system(network, rows, heartbeat)?;
        let trace = system.matrix.diagonal().column_vector().sum();
        let overflow = || error!(Overflow, "the least-squares system overflows; scale the data");
        if !(trace.is_finite() && system.target_squares.is_finite()) {
            return Err(overflow());
        }
        let lowest = trace.max(1.0) / WELL_CONDITIONED;
        if !self.automatic && self.ridge < lowest {
            return self.solve_carefully(network, rows, &system, heartbeat).map(|fit| (fit, fit));
        }
        let mut rounds_left = if self.automatic { rounds } else { 0 };
        let mut first = None;
        loop {
            self.ridge = self.ridge.max(lowest);
            let factor = Cholesky::new(system.matrix.as_ref(), self.ridge).ok_or_else(overflow)?;
            let solution = factor.solve(system.right.as_ref());
            let fit = system.fit(solution.as_ref(), self.ridge);
            let first = *first.get_or_insert(fit);
            if rounds_left == 0 {
                let departures = match &system.design {
                    Some(design) => product(design.transpose(), solution.as_ref()),
                    None => solution,
                };
                self.store(network, departures.as_ref());
                return Ok((first, fit));
            }
            heartbeat()?;
            let size = system.matrix.nrows() as f64;
            let determined = size - self.ridge * factor.trace_of_inverse();
            let is_settled = self.retune(fit, (determined, size), rows.mass, lowest);
            rounds_left = if is_settled { 0 } else { rounds_left - 1 };
        }
    }

    /// One evidence update, given how many of an output's coefficients the data determined, out of how many.
    /// Returns whether the ridge has settled.
    pub fn retune(&mut self, fit: Fit, (determined, size): (f64, f64), mass: f64, lowest: f64) -> bool {
        self.determined_share = determined / size;
        let noise = fit.squared_errors / (mass - determined).max(0.5);
        let tuned = (noise * determined / fit.squared_departures.max(1e-300)).min(self.ceiling).max(lowest);
        (tuned / std::mem::replace(&mut self.ridge, tuned)).ln().abs() < 0.2
    }

    /// The design matrix, then for each output what the prior leaves of the target.
    pub fn tall<'a>(
        &'a self,
        network: &'a Network,
        rows: &'a Rows,
        heartbeat: Heartbeat<'a>,
    ) -> Tall<'a, impl Fn() -> Filler<'a> + Sync> {
        let worker = move || -> Filler<'a> {
            let mut firing = network.premises.firing();
            Box::new(move |index, mut slot| {
                let tile: &[Column] = rows.inputs.tile(index);
                network.fire(tile, &mut firing);
                vectorized!(simd => {
                    let root_weight = root_weight(simd, &rows.inputs, index);
                    slot.push_design(&firing.shares, &tile[..self.prior.slopes], root_weight);
                    for (output, target) in rows.targets.tile(index).iter().enumerate() {
                        let left = target.load(simd) - self.prior.on_tile(simd, output, 0, tile);
                        slot.push(left * root_weight);
                    }
                });
            })
        };
        Tall {
            tiles: &rows.inputs,
            columns: network.consequents.per_output() + self.prior.outputs,
            worker,
            heartbeat,
        }
    }

    fn system(&self, network: &Network, rows: &Rows, heartbeat: Heartbeat) -> Result<System> {
        let tall = self.tall(network, rows, heartbeat);
        let unknowns = network.consequents.per_output();
        if self.automatic && rows.inputs.rows() < unknowns {
            let mut design = tall.whole();
            let right = design.subcols(unknowns, self.prior.outputs).to_owned();
            design.truncate(design.nrows(), unknowns);
            let mut matrix = Mat::zeros(design.nrows(), design.nrows());
            add_gram(matrix.as_mut(), design.transpose(), 1.0);
            return Ok(System {
                matrix,
                target_squares: right.squared_norm_l2(),
                right,
                design: Some(design),
            });
        }
        let mut matrix = tall.gram()?;
        let (_, _, right, targets) = matrix.split_at(unknowns, unknowns);
        let right = right.transpose().to_owned();
        let target_squares = targets.diagonal().column_vector().sum();
        matrix.truncate(unknowns, unknowns);
        Ok(System { matrix, right, target_squares, design: None })
    }

    /// For a small ridge on unscaled data: refines against the true residuals, and if that does not
    /// converge, factors the rows themselves.
    fn solve_carefully(
        &self,
        network: &mut Network,
        rows: &Rows,
        system: &System,
        heartbeat: Heartbeat,
    ) -> Result<Fit> {
        let (unknowns, outputs) = system.right.shape();
        if let Some(factor) = Cholesky::new(system.matrix.as_ref(), self.ridge) {
            let mut solution = factor.solve(system.right.as_ref());
            for _ in 0..MAX_REFINEMENTS {
                self.store(network, solution.as_ref());
                let gradient = Gradient::of(network, rows, Wanted::Consequents);
                let slope = MatRef::from_column_major_slice(&gradient.consequents, unknowns, outputs)
                    + &solution * self.ridge;
                let correction = factor.solve(slope.as_ref());
                // This is the squared change in the fitted values that the correction makes.
                let settled = inner(correction.as_ref(), slope.as_ref()) <= 1e-20 * system.target_squares;
                solution -= correction;
                if settled {
                    self.store(network, solution.as_ref());
                    return Ok(Fit {
                        squared_errors: gradient.losses.iter().sum(),
                        squared_departures: solution.squared_norm_l2(),
                    });
                }
            }
        }
        let mut triangle = self.tall(network, rows, heartbeat).triangle()?;
        triangle.merge(Triangle::of_ridge(unknowns + outputs, unknowns, self.ridge));
        let (solution, objective) = triangle.regress(unknowns);
        self.store(network, solution.as_ref());
        let squared_departures = solution.squared_norm_l2();
        Ok(Fit { squared_errors: (objective - self.ridge * squared_departures).max(0.0), squared_departures })
    }

    /// Sets the consequents to the prior plus `departures`, which has a column per output.
    pub fn store(&self, network: &mut Network, departures: MatRef<f64>) {
        for (output, values) in network.consequents.values.chunks_exact_mut(departures.nrows()).enumerate() {
            let sums = departures.col(output).iter().zip(self.prior.of(output, 0).iter().cycle());
            values.iter_mut().zip(sums).for_each(|(value, (departure, prior))| *value = departure + prior);
        }
    }
}

impl System {
    fn fit(&self, solution: MatRef<f64>, ridge: f64) -> Fit {
        let along = inner(solution, self.right.as_ref());
        let squares = solution.squared_norm_l2();
        let (errors, departures) = match self.design {
            Some(_) => (ridge * ridge * squares, along - ridge * squares),
            None => (self.target_squares - along - ridge * squares, squares),
        };
        Fit { squared_errors: errors.max(0.0), squared_departures: departures.max(0.0) }
    }
}

pub(crate) fn check_size(unknowns: usize) -> Result<()> {
    if unknowns <= MAX_SOLVED_COEFFICIENTS {
        return Ok(());
    }
    Err(error!(
        TooLarge,
        "these rules have {unknowns} coefficients to solve for, and the limit is \
         {MAX_SOLVED_COEFFICIENTS}; use fewer rules or inputs, constant consequents, or the backprop trainer"
    ))
}
