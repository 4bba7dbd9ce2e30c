//! Rules under construction, and the edits that the search makes.

use std::ops::Range;

use crate::features::Feature;
use crate::recipe::{CHOICE_COST, CLASS_COST, CONDITION_COST, PEAK_COST, RULE_COST, TWO_SIDED_COST};

/// Where a word is fully true.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Peak {
    pub at: f64,
    /// Where it started, and the length of the ramp that it was made for. The prior pulls it back there.
    pub anchor: f64,
    pub reach: f64,
}

/// What a condition asks. `Ramp` says where a degree goes from 0 to 1: in a draft it is the index of the
/// lower of two neighboring peaks, and in a candidate it is both their places, since they may be new.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Test<Ramp> {
    /// A run of words. It is open on the side that has no ramp.
    Words { rise: Option<Ramp>, fall: Option<Ramp> },
    /// Whether each level is in.
    Levels(Vec<bool>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Condition<Ramp = usize> {
    pub feature: usize,
    pub test: Test<Ramp>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rule<Ramp = usize> {
    /// In order of their features.
    pub conditions: Vec<Condition<Ramp>>,
    /// The scores that it adds to, and how much to each.
    pub scores: Range<usize>,
    pub points: Vec<f64>,
}

pub(crate) type Ends = (f64, f64);
pub(crate) type Candidate = Rule<Ends>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Draft {
    pub starts: Vec<f64>,
    pub rules: Vec<Rule>,
    /// For each feature, in rising order.
    pub peaks: Vec<Vec<Peak>>,
}

impl<Ramp: Copy> Rule<Ramp> {
    fn with_ramps<Other>(&self, mut convert: impl FnMut(usize, Ramp) -> Other) -> Rule<Other> {
        let condition = |&Condition { feature, ref test }: &Condition<Ramp>| {
            let mut side = |ramp: &Option<Ramp>| ramp.map(|ramp| convert(feature, ramp));
            let test = match test {
                Test::Words { rise, fall } => Test::Words { rise: side(rise), fall: side(fall) },
                Test::Levels(members) => Test::Levels(members.clone()),
            };
            Condition { feature, test }
        };
        Rule {
            conditions: self.conditions.iter().map(condition).collect(),
            scores: self.scores.clone(),
            points: self.points.clone(),
        }
    }

    /// Each ramp with its feature.
    pub fn ramps(&self) -> impl Iterator<Item = (usize, Ramp)> {
        self.conditions.iter().flat_map(|&Condition { feature, ref test }| {
            let sides = match *test {
                Test::Words { rise, fall } => [rise, fall],
                Test::Levels(_) => [None; 2],
            };
            sides.into_iter().flatten().map(move |ramp| (feature, ramp))
        })
    }

    /// The sign that its points must have, 0 if either will do, or `None` if it would break a direction with
    /// both.
    pub fn sign(&self, features: &[Feature]) -> Option<f64> {
        let mut sign = 0.0;
        for Condition { feature, test } in &self.conditions {
            let Some(direction) = features[*feature].number().and_then(|number| number.direction) else {
                continue;
            };
            let own = match test {
                Test::Words { fall: None, .. } => direction.sign(),
                Test::Words { rise: None, .. } => -direction.sign(),
                _ => return None,
            };
            if sign * own < 0.0 {
                return None;
            }
            sign = own;
        }
        Some(sign)
    }

    /// What it costs to have and to have found, besides its peaks.
    pub fn cost(&self) -> f64 {
        let of_condition = |condition: &Condition<Ramp>| match &condition.test {
            Test::Levels(members) => {
                subset_cost(members.len(), members.iter().filter(|&&is_in| is_in).count())
            }
            Test::Words { rise: Some(_), fall: Some(_) } => TWO_SIDED_COST,
            Test::Words { .. } => 0.0,
        };
        RULE_COST
            + CONDITION_COST * (self.conditions.len() - 1) as f64
            + self.conditions.iter().map(of_condition).sum::<f64>()
    }
}

/// The best of many subsets of levels gains by chance, about in step with the logarithm of their number.
pub(crate) fn subset_cost(levels: usize, size: usize) -> f64 {
    CHOICE_COST * (log_choices(levels, size.min(levels - size)) - std::f64::consts::LN_2)
}

/// The logarithm of the number of ways to choose `size` of `all`.
fn log_choices(all: usize, size: usize) -> f64 {
    (0..size).map(|taken| ((all - taken) as f64 / (taken + 1) as f64).ln()).sum()
}

impl Draft {
    /// The parameters are the starts, each rule's points, and then each feature's peaks.
    pub fn parameters_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        let points = self.rules.iter_mut().flat_map(|rule| &mut rule.points);
        self.starts.iter_mut().chain(points).chain(self.peaks.iter_mut().flatten().map(|peak| &mut peak.at))
    }

    /// The parameters of one rule.
    pub fn points_of(&self, rule: usize) -> Range<usize> {
        let first =
            self.starts.len() + self.rules[..rule].iter().map(|rule| rule.points.len()).sum::<usize>();
        first..first + self.rules[rule].points.len()
    }

    pub fn first_peak(&self) -> usize {
        self.starts.len() + self.rules.iter().map(|rule| rule.points.len()).sum::<usize>()
    }

    /// For each feature the parameter of its first peak, and then the number of parameters.
    pub fn first_peaks(&self) -> Vec<usize> {
        let mut firsts = vec![self.first_peak()];
        self.peaks.iter().for_each(|peaks| firsts.push(firsts[firsts.len() - 1] + peaks.len()));
        firsts
    }

    /// Rules with the same conditions speak of different classes, and are read as one. These are the first of
    /// each.
    pub fn leading_rules(&self) -> impl Iterator<Item = &Rule> {
        let is_first =
            |at: usize| self.rules[..at].iter().all(|rule| rule.conditions != self.rules[at].conditions);
        (0..self.rules.len()).filter(move |&at| is_first(at)).map(|at| &self.rules[at])
    }

    /// The number of rules as they are read.
    pub fn size(&self) -> usize {
        self.leading_rules().count()
    }

    /// What its words and rules cost to have and to have found.
    pub fn cost(&self) -> f64 {
        let peaks: usize = self.peaks.iter().map(Vec::len).sum();
        let mut used: Vec<usize> =
            self.rules.iter().flat_map(|rule| &rule.conditions).map(|it| it.feature).collect();
        used.sort_unstable();
        used.dedup();
        CHOICE_COST * log_choices(self.peaks.len(), used.len().min(self.peaks.len() / 2))
            + PEAK_COST * peaks as f64
            + self.leading_rules().map(Rule::cost).sum::<f64>()
            + CLASS_COST * (self.rules.len() - self.size()) as f64
    }

    pub fn ends(&self, feature: usize, lower: usize) -> Ends {
        (self.peaks[feature][lower].at, self.peaks[feature][lower + 1].at)
    }

    /// A rule with the places of its peaks.
    pub fn placed(&self, rule: &Rule) -> Candidate {
        rule.with_ramps(|feature, lower| self.ends(feature, lower))
    }

    fn missing_peaks(&self, candidate: &Candidate) -> Vec<(usize, Peak)> {
        let mut missing: Vec<(usize, Peak)> = Vec::new();
        for (feature, (from, to)) in candidate.ramps() {
            for at in [from, to] {
                let is_listed = missing.iter().any(|(other, peak)| (*other, peak.at) == (feature, at));
                if !is_listed && self.peaks[feature].iter().all(|peak| peak.at != at) {
                    missing.push((feature, Peak { at, anchor: at, reach: to - from }));
                }
            }
        }
        missing
    }

    /// Where a new peak cuts the ramp of another rule, that rule keeps the longer part.
    pub fn with(&self, candidate: &Candidate) -> Self {
        let mut peaks = self.peaks.clone();
        for (feature, peak) in self.missing_peaks(candidate) {
            let place = peaks[feature].partition_point(|other| other.at < peak.at);
            peaks[feature].insert(place, peak);
        }
        let rules: Vec<Candidate> =
            self.rules.iter().map(|rule| self.placed(rule)).chain([candidate.clone()]).collect();
        Self::of(self.starts.clone(), &rules, peaks)
    }

    /// Peaks that no other rule needs go too.
    pub fn without(&self, removed: usize) -> Self {
        let mut rules: Vec<Candidate> = self.rules.iter().map(|rule| self.placed(rule)).collect();
        rules.remove(removed);
        let mut peaks = self.peaks.clone();
        let used: Vec<_> = rules
            .iter()
            .flat_map(Rule::ramps)
            .flat_map(|(feature, (from, to))| [(feature, from), (feature, to)])
            .collect();
        for (feature, peaks) in peaks.iter_mut().enumerate() {
            peaks.retain(|peak| used.contains(&(feature, peak.at)));
        }
        Self::of(self.starts.clone(), &rules, peaks)
    }

    fn of(starts: Vec<f64>, rules: &[Candidate], peaks: Vec<Vec<Peak>>) -> Self {
        let lower_peak = |feature: usize, (from, to): Ends| {
            let middle = from.midpoint(to);
            peaks[feature].partition_point(|peak| peak.at <= middle).clamp(1, peaks[feature].len() - 1) - 1
        };
        Self { starts, rules: rules.iter().map(|rule| rule.with_ramps(lower_peak)).collect(), peaks }
    }
}
