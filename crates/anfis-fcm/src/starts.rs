//! Running from several starts, and with a lower fuzzifier where centers merge.

use anfis_core::{Observer, Result, Tiles};

use crate::assignment::Sharing;
use crate::descent::{Descent, Run};
use crate::prototypes::Prototypes;

/// Tried in turn until the centers stay apart. Each makes `1/(m−1)` whole, which is the fast case.
const LOWER_FUZZIFIERS: [f64; 5] = [1.5, 1.25, 1.125, 1.0625, 1.03125];
/// A start that gains less than this share of the objective has found nothing new.
const SMALL_GAIN: f64 = 1e-3;

/// How many starts are tried.
#[derive(Clone, Copy)]
pub(crate) struct Starts {
    pub most: usize,
    /// They end once so many in a row have found nothing new.
    pub patience: usize,
}

pub(crate) struct Search<'a> {
    /// The rows that all starts but the first run on.
    pub sample: &'a Tiles,
    /// The tolerance while starts are compared.
    pub rough_tolerance: f64,
    pub observer: &'a dyn Observer,
}

impl Search<'_> {
    /// The best of `first` and of what `later` gives for 1, 2 and so on. It leaves the fuzzifier in
    /// `descent`.
    pub fn best<P: Prototypes + Clone>(
        &self,
        descent: &mut Descent,
        starts: Starts,
        first: P,
        later: impl Fn(usize) -> Result<P>,
    ) -> Result<Run<P>> {
        if starts.most == 1 {
            return self.run_until_apart(descent, &first);
        }
        let tolerance = std::mem::replace(&mut descent.tolerance, self.rough_tolerance);
        let mut best = self.run_until_apart(descent, &first)?;
        let on_sample = Descent { tiles: self.sample, ..descent.clone() };
        let mut fruitless = 0;
        for index in 1..starts.most {
            if fruitless == starts.patience {
                break;
            }
            let mut run = on_sample.run(later(index)?, self.observer)?;
            if self.sample.rows() < descent.tiles.rows() {
                run.objective = descent.evaluate(&run.prototypes).0;
            }
            // A log density has no natural zero.
            let size = if descent.sharing == Sharing::ByDensity {
                descent.tiles.total_weight()
            } else {
                best.objective
            };
            let gain = if run.collapsed { 0.0 } else { best.objective - run.objective };
            fruitless = if gain > SMALL_GAIN * size { 0 } else { fruitless + 1 };
            if gain > 0.0 {
                best = run;
            }
        }
        descent.tolerance = tolerance;
        let last = self.run_until_apart(descent, &best.prototypes)?;
        Ok(Run { iterations: (best.iterations + last.iterations).min(descent.max_iterations), ..last })
    }

    /// Starts again with a lower fuzzifier, which it leaves in `descent`, for as long as centers merge.
    pub fn run_until_apart<P: Prototypes + Clone>(&self, descent: &mut Descent, start: &P) -> Result<Run<P>> {
        let first_lower = LOWER_FUZZIFIERS.partition_point(|&lower| lower >= descent.fuzzifier);
        let mut lower_fuzzifiers = LOWER_FUZZIFIERS[first_lower..].iter();
        loop {
            descent.abandon_on_collapse &= lower_fuzzifiers.len() > 0;
            let run = descent.run(start.clone(), self.observer)?;
            match lower_fuzzifiers.next() {
                Some(&lower) if run.collapsed => descent.fuzzifier = lower,
                _ => return Ok(run),
            }
        }
    }
}
