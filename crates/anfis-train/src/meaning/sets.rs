//! Where the sets of an input may move.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use anfis_rules::{FuzzySet, Input, Role, RuleBase, Shape, ShapeKind, Words};

use super::kept::{MARGIN, MOST_WORDS, Meaning};
use crate::limits::{Limits, Place};
use crate::parameters::{self, Coordinates, Space};

/// A width, rate or slope grows or shrinks by no more than this factor.
const STRETCH: f64 = 3.0;
/// At the low end of the lags a lower function is all but the upper one, and at the high end a third as wide.
const LOWER_SCALES: (f64, f64) = (0.05, 1.0);
const LOWER_LAGS: (f64, f64) = (0.011, 0.6);

/// A set whose parameters have their coordinates.
struct Placed<'a> {
    shape: &'a Shape,
    places: Vec<Place>,
}

impl Meaning {
    /// The sets of an input that stay in order and in range.
    pub(super) fn named_sets(&self, input: &Input) -> Vec<usize> {
        let named: Vec<usize> =
            (0..input.sets.len()).filter(|&set| !input.sets[set].name.is_empty()).collect();
        if self.is_kept && (named.len() <= MOST_WORDS || words_of(input).is_some()) {
            named
        } else {
            Vec::new()
        }
    }

    /// The space of a rule base, which is in the units of training.
    pub fn space(&self, base: &RuleBase, coordinates: Coordinates) -> Space {
        let mut space = Space { coordinates, owners: Vec::new(), size: 0, limits: Limits::default() };
        let conditions = base.rules().iter().flat_map(|rule| &rule.conditions);
        let used: HashSet<(usize, usize)> = conditions.map(|it| (it.input, it.set)).collect();
        for (at, input) in base.inputs().iter().enumerate() {
            let is_locked = |set: usize| self.locks.sets.contains(&(at, set));
            if let Some(words) = words_of(input).filter(|_| self.is_kept) {
                add_words(&mut space, input, &words, is_locked);
                continue;
            }
            let named = self.named_sets(input);
            let mut ordered = Vec::new();
            for (index, set) in input.sets.iter().enumerate() {
                let is_named = named.contains(&index);
                let is_crisp_category = input.category.is_some() && set.shape.kind().has_corners();
                let is_idle = is_crisp_category || !used.contains(&(at, index));
                let is_held = is_locked(index) || (self.is_kept && is_idle);
                let stays = |place| is_held || (is_named && is_shoulder(&set.shape, place, input.range));
                let placed = add_set(&mut space, &set.shape, stays);
                ordered.extend(is_named.then_some(placed));
            }
            ordered.sort_by(|a, b| a.shape.center().total_cmp(&b.shape.center()));
            let margin = MARGIN * (input.range.1 - input.range.0);
            ordered.iter().for_each(|set| keep_shape(&mut space, set, input.range, margin));
            keep_ends_covered(&mut space.limits, &ordered, input.range, margin);
            for [lower, higher] in ordered.array_windows() {
                keep_order(&mut space.limits, lower, higher, margin);
            }
        }
        space
    }
}

/// The words that an input's sets make, or their upper functions.
pub(super) fn words_of(input: &Input) -> Option<Words> {
    let mut upper = input.clone();
    upper.sets.iter_mut().for_each(|set| set.shape = set.shape.with_lower(None));
    Words::of(&upper)
}

fn new_place(space: &mut Space, start: f64, stays: bool) -> Place {
    space.size += usize::from(!stays);
    Place { coordinate: (!stays).then(|| space.size - 1), start }
}

fn add_set<'a>(space: &mut Space, shape: &'a Shape, stays: impl Fn(usize) -> bool) -> Placed<'a> {
    let mut places = Vec::new();
    for (at, (value, role)) in parameters::of_set(shape).enumerate() {
        places.push(new_place(space, space.coordinates.of(value, role), stays(at)));
    }
    space.owners.extend(places.iter().map(|place| place.coordinate));
    keep_lower(&mut space.limits, &places[shape.parameters().len()..]);
    Placed { shape, places }
}

fn keep_lower(limits: &mut Limits, places: &[Place]) {
    if let &[scale, lag] = places {
        limits.keep_within(scale, LOWER_SCALES);
        limits.keep_within(lag, LOWER_LAGS);
    }
}

/// Every corner of these sets is the peak of some word, and moves with it.
fn add_words(space: &mut Space, input: &Input, words: &Words, is_locked: impl Fn(usize) -> bool) {
    let locked = input.sets.iter().enumerate().filter(|(set, _)| is_locked(*set));
    let held: Vec<f64> =
        locked.flat_map(|(_, set)| &set.shape.parameters()[top(set.shape.kind())]).copied().collect();
    let peaks: Vec<Place> =
        words.peaks.iter().map(|peak| new_place(space, *peak, held.contains(peak))).collect();
    for (at, FuzzySet { shape, .. }) in input.sets.iter().enumerate() {
        for &corner in shape.parameters() {
            space
                .owners
                .push(peaks.iter().find(|peak| peak.start == corner).and_then(|peak| peak.coordinate));
        }
        let lower = parameters::of_set(shape).skip(shape.parameters().len());
        let lower: Vec<Place> = lower
            .map(|(value, role)| new_place(space, space.coordinates.of(value, role), is_locked(at)))
            .collect();
        space.owners.extend(lower.iter().map(|place| place.coordinate));
        keep_lower(&mut space.limits, &lower);
    }
    peaks.iter().for_each(|&peak| space.limits.keep_within(peak, input.range));
    for &[below, above] in peaks.array_windows() {
        space.limits.keep_apart(below, above, MARGIN * (input.range.1 - input.range.0));
    }
}

/// The first and the last of the parameters that place the top of a shape.
fn top(kind: ShapeKind) -> RangeInclusive<usize> {
    use ShapeKind::*;
    match kind {
        Z | LinearZ => 0..=0,
        Gaussian | Triangle | Sigmoid | S | LinearS => 1..=1,
        Bell => 2..=2,
        Trapezoid | Pi => 1..=2,
        TwoSidedGaussian | SigmoidDifference | SigmoidProduct => 1..=3,
    }
}

/// Whether a corner makes its set fully true at an end of the range, as it then must remain.
fn is_shoulder(shape: &Shape, place: usize, (low, high): (f64, f64)) -> bool {
    let (corners, top) = (shape.parameters(), top(shape.kind()));
    let is_left = place <= *top.start() && corners[*top.start()] <= low;
    let is_right = place >= *top.end() && corners[*top.end()] >= high;
    shape.kind().has_corners() && corners.len() > 2 && place < corners.len() && (is_left || is_right)
}

fn keep_shape(space: &mut Space, set: &Placed, range: (f64, f64), margin: f64) {
    let parameters = || set.places.iter().zip(set.shape.parameters()).zip(set.shape.kind().roles());
    let mut positions = Vec::new();
    for ((&place, &value), &role) in parameters() {
        if role == Role::Position {
            positions.push(place);
            continue;
        }
        let [a, b] = [value / STRETCH, value * STRETCH].map(|end| space.coordinates.of(end, Some(role)));
        space.limits.keep_within(place, (a.min(b), a.max(b)));
    }
    positions.iter().filter(|_| range.0 < range.1).for_each(|&place| space.limits.keep_within(place, range));
    for &[below, above] in positions.array_windows() {
        space.limits.keep_apart(below, above, margin);
    }
}

/// An outer foot that reaches an end of the range stays out there, or no rule would fire near that end.
fn keep_ends_covered(limits: &mut Limits, ordered: &[Placed], (low, high): (f64, f64), margin: f64) {
    let reaches = |foot: f64, end: f64| foot.is_finite() && foot <= end;
    if let Some(set) = ordered.first().filter(|set| reaches(set.shape.support().0, low)) {
        limits.keep_apart(set.places[0], Place::fixed(low), margin);
    }
    if let Some(set) = ordered.last().filter(|set| reaches(-set.shape.support().1, -high)) {
        limits.keep_apart(Place::fixed(high), set.places[set.shape.parameters().len() - 1], margin);
    }
}

/// Tops and feet stay in order, and sets that overlap leave no gap between them.
fn keep_order(limits: &mut Limits, lower: &Placed, higher: &Placed, margin: f64) {
    let tops = |set: &Placed| {
        let top = top(set.shape.kind());
        [set.places[*top.start()], set.places[*top.end()]]
    };
    let feet = |set: &Placed| {
        let (left, right) = set.shape.support();
        let last = set.shape.parameters().len() - 1;
        [left.is_finite().then(|| set.places[0]), right.is_finite().then(|| set.places[last])]
    };
    let ([first, last], [next_first, next_last]) = (tops(lower), tops(higher));
    let mut pairs = vec![(last, next_first)];
    if last.start >= next_first.start {
        pairs.extend([(first, next_first), (last, next_last)]);
    }
    pairs.into_iter().for_each(|(below, above)| limits.keep_apart(below, above, margin));
    let ([left, right], [next_left, next_right]) = (feet(lower), feet(higher));
    for (pair, gap) in
        [(left.zip(next_left), 0.0), (right.zip(next_right), 0.0), (next_left.zip(right), margin)]
    {
        pair.into_iter().for_each(|(below, above)| limits.keep_apart(below, above, gap));
    }
}
