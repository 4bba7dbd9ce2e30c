//! Limits that keep parameters in order and in range, and the best step within them.

use faer::Mat;

use crate::linalg::Cholesky;

/// A limit may be passed by so much, which is rounding.
const LEEWAY: f64 = 1e-11;

/// One side of a limit: a coordinate, or a number that stays.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub coordinate: Option<usize>,
    /// Where it is before training.
    pub start: f64,
}

impl Place {
    pub fn fixed(start: f64) -> Self {
        Self { coordinate: None, start }
    }
}

/// `x[above] − x[below] ≥ gap`, where an absent side counts as 0.
#[derive(Clone, Copy, Debug)]
struct Limit {
    below: Option<usize>,
    above: Option<usize>,
    gap: f64,
}

impl Limit {
    /// `value(above) − value(below)`.
    fn across(&self, value: impl Fn(usize) -> f64) -> f64 {
        self.above.map_or(0.0, &value) - self.below.map_or(0.0, &value)
    }

    fn slack(&self, position: &[f64], step: &[f64]) -> f64 {
        self.across(|at| position[at] + step[at]) - self.gap
    }
}

/// Each holds at the start, so some step always keeps them all.
#[derive(Clone, Debug, Default)]
pub(crate) struct Limits(Vec<Limit>);

impl Limits {
    /// Keeps `above` past `below` by `gap`, or by as much as it is now if that is less.
    pub fn keep_apart(&mut self, below: Place, above: Place, gap: f64) {
        let fixed = |place: Place| if place.coordinate.is_none() { place.start } else { 0.0 };
        if below.coordinate != above.coordinate {
            let gap = gap.min(above.start - below.start) + fixed(below) - fixed(above);
            self.0.push(Limit { below: below.coordinate, above: above.coordinate, gap });
        }
    }

    /// Keeps it from `low` to `high`, or no farther outside than it is now.
    pub fn keep_within(&mut self, place: Place, (low, high): (f64, f64)) {
        self.keep_apart(Place::fixed(low), place, 0.0);
        self.keep_apart(place, Place::fixed(high), 0.0);
    }

    /// The coordinates that are at some limit.
    pub fn pressed<'a>(&'a self, position: &'a [f64]) -> impl Iterator<Item = usize> + 'a {
        let is_reached = |limit: &&Limit| limit.across(|at| position[at]) - limit.gap < 1e3 * LEEWAY;
        self.0.iter().filter(is_reached).flat_map(|limit| [limit.below, limit.above]).flatten()
    }

    /// The step from `position` that keeps every limit and is nearest to `wanted`: in the metric of the
    /// matrix that `curvature` factors, or without one in a straight line.
    ///
    /// It is the primal active-set method (Nocedal and Wright 2006), so every step on the way keeps them too.
    pub fn step(&self, position: &[f64], wanted: Vec<f64>, curvature: Option<&Cholesky>) -> Vec<f64> {
        if self.0.iter().all(|limit| limit.slack(position, &wanted) >= -LEEWAY) {
            return wanted;
        }
        let inverse = curvature.map(Cholesky::inverse);
        let give = |row: usize, column: usize| {
            inverse.as_ref().map_or(f64::from(row == column), |it| it[(row, column)])
        };
        let mut step = vec![0.0; wanted.len()];
        let mut active: Vec<&Limit> = Vec::new();
        for _ in 0..4 * wanted.len() + 20 {
            let Some(forces) = forces(&active, position, &wanted, give) else { break };
            let pushed = |at: usize| {
                let pushes =
                    active.iter().zip(&forces).map(|(limit, force)| force * limit.across(|it| give(at, it)));
                wanted[at] + pushes.sum::<f64>()
            };
            let target: Vec<f64> = (0..wanted.len()).map(pushed).collect();
            if let Some((share, limit)) = self.first_in_the_way(&active, position, &step, &target) {
                step.iter_mut().zip(&target).for_each(|(step, target)| *step += share * (target - *step));
                active.push(limit);
                continue;
            }
            step = target;
            let weakest = (0..active.len()).min_by(|&a, &b| forces[a].total_cmp(&forces[b]));
            let Some(pulling) = weakest.filter(|&at| forces[at] < 0.0) else { break };
            active.swap_remove(pulling);
        }
        step
    }

    /// The first further limit on the way from one step to another, and the share of the way before it.
    fn first_in_the_way(
        &self,
        active: &[&Limit],
        position: &[f64],
        from: &[f64],
        to: &[f64],
    ) -> Option<(f64, &Limit)> {
        let is_passed = |limit: &&Limit| {
            limit.slack(position, to) < limit.slack(position, from).min(0.0) - LEEWAY
                && !active.iter().any(|other| std::ptr::eq(*other, *limit))
        };
        let share = |limit: &Limit| {
            let before = limit.slack(position, from);
            before.max(0.0) / (before - limit.slack(position, to))
        };
        self.0.iter().filter(is_passed).map(|limit| (share(limit), limit)).min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// The Lagrange multipliers that put the step exactly on these limits.
fn forces(
    active: &[&Limit],
    position: &[f64],
    wanted: &[f64],
    give: impl Fn(usize, usize) -> f64,
) -> Option<Vec<f64>> {
    let count = active.len();
    let coupling = Mat::from_fn(count, count, |a, b| {
        active[a].across(|row| active[b].across(|column| give(row, column)))
    });
    let shortfalls = Mat::from_fn(count, 1, |at, _| -active[at].slack(position, wanted));
    Some(Cholesky::new(coupling.as_ref(), 0.0)?.solve(shortfalls.as_ref()).col_as_slice(0).to_vec())
}

#[cfg(test)]
mod tests {
    use anfis_testkit::{largest_gap, normal};

    use super::*;

    /// Four coordinates from 0 to 1, in order.
    fn chain() -> (Limits, [f64; 4]) {
        let start = [0.0, 0.3, 0.6, 0.9];
        let place = |at: usize| Place { coordinate: Some(at), start: start[at] };
        let mut limits = Limits::default();
        (0..4).for_each(|at| limits.keep_within(place(at), (0.0, 1.0)));
        (1..4).for_each(|at| limits.keep_apart(place(at - 1), place(at), 0.1));
        (limits, start)
    }

    #[test]
    fn neighbors_that_would_cross_meet_halfway() {
        let (limits, start) = chain();
        let step = limits.step(&start, vec![-1.0, 0.3, -0.3, 0.5], None);
        assert!(largest_gap(&step, &[0.0, 0.1, -0.1, 0.1]) < 1e-12, "{step:?}");
    }

    #[test]
    fn no_step_within_the_limits_is_nearer() {
        let (limits, start) = chain();
        for seed in 0..100 {
            let root = normal(6, 4, seed);
            let matrix = Mat::from_fn(4, 4, |a, b| root.iter().map(|row| row[a] * row[b]).sum::<f64>());
            let wanted = normal(1, 4, seed + 1000).into_values();
            let distance = |step: &[f64]| {
                let gap = Mat::from_fn(4, 1, |at, _| step[at] - wanted[at]);
                (gap.transpose() * &matrix * &gap)[(0, 0)]
            };
            let keeps_them = |step: &[f64]| limits.0.iter().all(|limit| limit.slack(&start, step) > -1e-9);
            let step = limits.step(&start, wanted.clone(), Cholesky::new(matrix.as_ref(), 0.0).as_ref());
            assert!(keeps_them(&step));
            // Moving any run of neighbors together reaches every direction along the limits.
            for (first, last) in (0..4).flat_map(|first| (first..4).map(move |last| (first, last))) {
                for nudge in [-1e-4, 1e-4] {
                    let mut other = step.clone();
                    other[first..=last].iter_mut().for_each(|value| *value += nudge);
                    assert!(!keeps_them(&other) || distance(&other) > distance(&step) - 1e-10, "{seed}");
                }
            }
        }
    }
}
