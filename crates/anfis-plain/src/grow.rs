//! Finding the rules that would gain most, and the one that would be missed least.

use faer::Mat;

use crate::draft::{Candidate, Draft};
use crate::features::Feature;
use crate::offers::Offers;
use crate::recipe::{
    CONDITION_COST, DAMPING_OF_GAINS, DAMPING_OF_LOSSES, FIRST_SHARE, LONGEST_LEAP, MOST_CLASSES_OF_RULE,
    MOST_CONDITIONS, PARTNERS, SHORTLIST,
};
use crate::rows::Loss;
use crate::screen::{Bins, Parent, Screen};
use crate::tune::{Measured, Problem};

/// Candidates with the points that they would take and their gains less their costs, the best first.
pub(crate) fn additions(problem: Problem, bins: &Bins, present: &Measured) -> Vec<(f64, Candidate)> {
    let mut candidates = shortlist(problem, bins, present);
    let known = present.descent.len();
    let all = problem.measure(present.draft.clone(), &candidates);
    let free = problem.free(present);
    let Some(factor) = all.factor(&free, DAMPING_OF_GAINS) else { return Vec::new() };
    // The present parameters make up for a candidate as far as they can. The last column is their own
    // descent.
    let added = all.descent.len() - known;
    let entry = |row: usize, column: usize| {
        if column < added { all.curvature[(known + column, free[row])] } else { all.descent[free[row]] }
    };
    let explained = factor.half_solve(Mat::from_fn(free.len(), added + 1, entry).as_ref());
    let product = |a: usize, b: usize| -> f64 {
        explained.col_as_slice(a).iter().zip(explained.col_as_slice(b)).map(|(a, b)| a * b).sum()
    };
    let cost = present.draft.cost();
    let mut columns = 0..added;
    let mut gains = Vec::new();
    for candidate in &mut candidates {
        let sign = candidate.sign(problem.features).unwrap_or(0.0);
        let mut gain = 0.0;
        for (points, column) in candidate.points.iter_mut().zip(columns.by_ref()) {
            let descent = all.descent[known + column] - product(column, added);
            let curvature = all.curvature[(known + column, known + column)] - product(column, column);
            if sign * descent >= 0.0 {
                *points = descent / curvature.max(problem.prior.flat);
                gain += 0.5 * descent * *points;
                *points = FIRST_SHARE * points.clamp(-LONGEST_LEAP, LONGEST_LEAP);
            }
        }

        gains.push(gain - (present.draft.with(candidate).cost() - cost));
    }
    let is_idle = |candidate: &Candidate| candidate.points.iter().all(|&points| points == 0.0);
    let mut ranked: Vec<_> =
        gains.into_iter().zip(candidates).filter(|(_, candidate)| !is_idle(candidate)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked
}

/// The rule whose removal would raise the total least, and by how much.
pub(crate) fn weakest(problem: Problem, present: &Measured) -> Option<(usize, f64)> {
    let draft = &present.draft;
    let free = problem.free(present);
    let points = free.partition_point(|&parameter| parameter < draft.first_peak());
    let inverse =
        present.factor(&free, DAMPING_OF_LOSSES)?.half_solve(Mat::identity(free.len(), points).as_ref());
    let rise = |rule: usize| {
        let loss = |(parameter, points): (usize, &f64)| {
            let variance =
                free.binary_search(&parameter).map_or(1.0, |column| inverse.col(column).squared_norm_l2());
            0.5 * points * points / variance
        };
        let saved = draft.cost() - draft.without(rule).cost();
        (rule, draft.points_of(rule).zip(&draft.rules[rule].points).map(loss).sum::<f64>() - saved)
    };
    (0..draft.rules.len()).map(rise).min_by(|a, b| a.1.total_cmp(&b.1))
}

/// The candidates that the histograms favor, and the shorter forms of the present rules.
fn shortlist(problem: Problem, bins: &Bins, present: &Measured) -> Vec<Candidate> {
    let draft = &present.draft;
    let offers = |(feature, peaks): (&Feature, &Vec<_>)| {
        feature.number().map_or_else(Offers::default, |number| Offers::of(number, peaks))
    };
    let offers: Vec<Offers> = problem.features.iter().zip(&draft.peaks).map(offers).collect();
    let screen = Screen { problem, bins, draft, precision: present.precision, offers: &offers };
    let (roots, parents) = (roots(problem), parents(draft));
    let all: Vec<usize> = (0..problem.features.len()).collect();
    let mut alone = screen.best(&roots, &all);
    alone.sort_by(|a, b| b.0.total_cmp(&a.0));

    let in_use = draft.rules.iter().flat_map(|rule| &rule.conditions).map(|condition| condition.feature);
    let mut partners = Vec::new();
    for feature in in_use.chain(alone.iter().map(|(_, _, condition)| condition.feature)) {
        if partners.len() < PARTNERS && !partners.contains(&feature) {
            partners.push(feature);
        }
    }
    let mut joined = screen.best(&parents, &partners);

    joined.iter_mut().for_each(|(gain, parent, _)| {
        *gain -= CONDITION_COST * parents[*parent].stem.conditions.len() as f64
    });
    joined.sort_by(|a, b| b.0.total_cmp(&a.0));

    let [of_one, of_more, of_fewer, of_classes] = SHORTLIST;
    let mut candidates: Vec<Candidate> = Vec::new();
    for (found, parents, wanted) in [(alone, &roots, of_one), (joined, &parents, of_more)] {
        for (_, parent, condition) in found.into_iter().take(wanted) {
            let mut candidate = parents[parent].stem.clone();
            let place = candidate.conditions.partition_point(|other| other.feature < condition.feature);
            candidate.conditions.insert(place, condition);
            candidates.push(candidate);
        }
    }
    let shorter = parents.into_iter().filter(|parent| !parent.is_rule).map(|parent| parent.stem);
    candidates.extend(shorter.take(of_fewer));
    let rules: Vec<Candidate> = draft.rules.iter().map(|rule| draft.placed(rule)).collect();
    if problem.rows.loss == Loss::Softmax {
        candidates.extend(screen.for_other_classes(&rules).into_iter().take(of_classes));
    }
    let is_full = |candidate: &Candidate| {
        rules.iter().filter(|rule| rule.conditions == candidate.conditions).count() >= MOST_CLASSES_OF_RULE
    };
    candidates.retain(|candidate| !is_full(candidate) && !rules.iter().any(|rule| is_same(rule, candidate)));
    candidates
}

/// The empty rule: for all scores together, or for each class.
fn roots(problem: Problem) -> Vec<Parent> {
    let count = problem.rows.scores();
    let width = if problem.rows.loss == Loss::Softmax { 1 } else { count };
    let root = |first: usize| Candidate {
        conditions: Vec::new(),
        scores: first..first + width,
        points: vec![0.0; width],
    };
    (0..count).step_by(width).map(|first| Parent { stem: root(first), is_rule: true }).collect()
}

/// Each rule that has room for a condition, and each rule less one. The latest come first.
fn parents(draft: &Draft) -> Vec<Parent> {
    let rules: Vec<Candidate> = draft.rules.iter().rev().map(|rule| draft.placed(rule)).collect();
    let mut parents: Vec<Parent> = Vec::new();
    for rule in &rules {
        for left_out in 0..=rule.conditions.len() {
            let mut stem = Candidate { points: vec![0.0; rule.points.len()], ..rule.clone() };
            if left_out < stem.conditions.len() {
                stem.conditions.remove(left_out);
            }
            if (1..MOST_CONDITIONS).contains(&stem.conditions.len())
                && !parents.iter().any(|it| is_same(&it.stem, &stem))
            {
                parents.push(Parent { is_rule: rules.iter().any(|rule| is_same(rule, &stem)), stem });
            }
        }
    }
    parents
}

fn is_same(a: &Candidate, b: &Candidate) -> bool {
    a.conditions == b.conditions && a.scores == b.scores
}
