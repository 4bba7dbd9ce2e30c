//! Why one row got its prediction.

use anfis_core::{Result, check};
use anfis_rules::{Aggregation, Combine, POINTS};

use crate::intervals::IntervalRules;
use crate::mamdani::{MamdaniRules, WEAKEST};
use crate::reduction::{End, middle_of, reduce, share_of, upper_mean};
use crate::working::{LOWER, UPPER, Working};
use crate::{Coverage, Inference, Network};

/// One rule's part in one output.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contribution {
    /// The rule's index.
    pub rule: usize,
    /// How strongly it fires, from 0 to 1.
    pub strength: f64,
    /// The same by its lower functions, which only in a type-2 system is less.
    pub lower_strength: f64,
    /// Its strength as a share of all. In a Mamdani system, that of its part of the aggregated set.
    pub share: f64,
    /// What it proposes. In a Mamdani system, the mean of that part.
    pub value: f64,
    /// What it adds to the output: its share times its value. Where the strongest rule wins, the
    /// others add 0.
    pub amount: f64,
}

impl Contribution {
    fn new(rule: usize, [lower_strength, strength]: [f64; 2], share: f64, value: f64) -> Self {
        Self { rule, strength, lower_strength, share, value, amount: share * value }
    }
}

/// One output for one row, taken apart.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The output: the sum of the amounts, unless it is the middle of the range.
    pub value: f64,
    /// Each rule that concludes on the output, the largest share first.
    pub contributions: Vec<Contribution>,
    /// Whether the rules cover the row.
    pub coverage: Coverage,
    /// In a type-2 system, the interval whose middle is the output.
    pub interval: Option<(f64, f64)>,
}

impl Explanation {
    fn of_ends(ends: &[End<f64>; 2], mut contributions: Vec<Contribution>, coverage: Coverage) -> Self {
        contributions.sort_by(|a, b| b.share.total_cmp(&a.share).then(a.rule.cmp(&b.rule)));
        Self { value: middle_of(ends), contributions, coverage, interval: Some((ends[0].mean, ends[1].mean)) }
    }

    /// The explanation of a weighted mean, from each part's share and value.
    pub fn of_mean(parts: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let contribution = |(rule, (share, value))| Contribution::new(rule, [share; 2], share, value);
        let mut contributions: Vec<Contribution> = parts.into_iter().enumerate().map(contribution).collect();
        contributions.sort_by(|a, b| b.share.total_cmp(&a.share));
        let value = contributions.iter().map(|part| part.amount).sum();
        Self { value, contributions, coverage: Coverage::Covered, interval: None }
    }
}

impl Inference {
    /// Explains each output for one row.
    ///
    /// # Errors
    /// If the row is not finite or has the wrong length.
    pub fn explain(&self, row: &[f64]) -> Result<Vec<Explanation>> {
        check::row(row, self.rules().inputs().len())?;
        let mut read = row.to_vec();
        self.reading.apply_to_row(&mut read);
        let row = &read[..];
        let outputs = 0..self.rules().outputs().len();
        match &self.interval_rules {
            Some(IntervalRules::Sugeno(network)) => {
                return Ok(outputs.map(|output| of_type_2(network, row, output)).collect());
            }
            Some(IntervalRules::Mamdani(rules)) => {
                return Ok(outputs.map(|output| of_mamdani(rules, row, output)).collect());
            }
            None => {}
        }
        let mut explanations = Vec::new();
        for group in &self.groups {
            let network = &group.network;
            let x = |input: usize| row[input];
            let log_strengths =
                network.premises.rules().iter().map(|rule| network.premises.log_strength(rule, UPPER, &x));
            let strengths: Vec<f64> = log_strengths.map(f64::exp).collect();
            let mut shares = strengths.clone();
            let mut coverage = Coverage::Covered;
            if network.normalizes() {
                coverage =
                    network.premises.exact_shares(x, network.fallback, |rule, share| shares[rule] = share);
            }
            for (output, &place) in group.outputs.iter().enumerate() {
                let contribution = |(at, &share): (usize, &f64)| {
                    let strength = strengths[at];
                    let value = network.consequents.on_row(output, at, row);
                    Contribution::new(group.rules[at], [strength; 2], share, value)
                };
                let mut contributions: Vec<_> = shares.iter().enumerate().map(contribution).collect();
                if self.rules().logic().combine == Combine::Strongest {
                    contributions.sort_by(|a, b| b.amount.total_cmp(&a.amount));
                    contributions.iter_mut().skip(1).for_each(|weaker| weaker.amount = 0.0);
                }
                contributions.sort_by(|a, b| b.share.total_cmp(&a.share));
                let value = match coverage {
                    Coverage::MiddleOfRange => network.middles[output],
                    _ => contributions.iter().map(|contribution| contribution.amount).sum(),
                };
                explanations.push((place, Explanation { value, contributions, coverage, interval: None }));
            }
        }
        explanations.sort_by_key(|&(place, _)| place);
        Ok(explanations.into_iter().map(|(_, explanation)| explanation).collect())
    }
}

fn of_type_2(network: &Network, row: &[f64], output: usize) -> Explanation {
    let (premises, x) = (&network.premises, |input: usize| row[input]);
    let (mut rules, mut values, mut weights) = (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
    let coverage = network.exact_strengths(output, &x, |rule, term, strengths| {
        rules.push(rule);
        values.push(network.consequents.on_row(output, term, row));
        weights.iter_mut().zip(strengths).for_each(|(side, strength)| side.push(strength));
    });
    let start = upper_mean(&values, &weights[UPPER], network.middles[output]);
    let ends = reduce(&values, [&weights[LOWER], &weights[UPPER]], start);
    let contribution = |(at, &rule): (usize, &usize)| {
        let strengths =
            [LOWER, UPPER].map(|side| premises.log_strength(&premises.rules()[rule], side, &x).exp());
        let share = share_of(&ends, values[at], weights.each_ref().map(|side| side[at]));
        Contribution::new(rule, strengths, share, values[at])
    };
    Explanation::of_ends(&ends, rules.iter().enumerate().map(contribution).collect(), coverage)
}

/// The output is a weighted mean of the points. Each point belongs to the rules that make the aggregated set
/// there: under the maximum to the highest, and otherwise to each by its height.
fn of_mamdani(rules: &MamdaniRules, row: &[f64], output: usize) -> Explanation {
    let mut working = Working::new();
    rules.fire(0.0, row, &mut working);
    let ends = rules.conclude(0.0, output, &mut working);
    let shares = rules.shares_of_points(output, &ends, &working);
    let sampled = &rules.outputs[output];
    let concluding = || sampled.sets.iter().flat_map(|set| set.rules.iter().map(move |&rule| (rule, set)));
    let claim = |rule: usize, degrees: &[f64; POINTS], at: usize| {
        let strength = working.strengths[UPPER][rule];
        let height = rules.imply(strength, degrees[at]);
        let is_hidden =
            rules.operators.aggregation == Aggregation::Maximum && height < working.weights[UPPER][at];
        if is_hidden || strength < WEAKEST { 0.0 } else { height }
    };
    let claims: [f64; POINTS] =
        std::array::from_fn(|at| concluding().map(|(rule, set)| claim(rule, &set.degrees[UPPER], at)).sum());
    let mut contributions = Vec::new();
    for (rule, set) in concluding() {
        let (mut share, mut amount) = (0.0, 0.0);
        for at in (0..POINTS).filter(|&at| claims[at] > 0.0) {
            let part = shares[at] * (claim(rule, &set.degrees[UPPER], at) / claims[at]);
            share += part;
            amount += part * sampled.points[at];
        }
        let strengths = [rules.premises.sides().start, UPPER].map(|side| working.strengths[side][rule]);
        let own_mean = || upper_mean(&sampled.points, &set.degrees[UPPER], sampled.middle).mean;
        contributions.push(Contribution::new(
            rule,
            strengths,
            share,
            if share > 0.0 { amount / share } else { own_mean() },
        ));
    }
    let fires = contributions.iter().any(|part| part.share > 0.0);
    let explanation = Explanation::of_ends(
        &ends,
        contributions,
        if fires { Coverage::Covered } else { Coverage::MiddleOfRange },
    );
    Explanation { interval: explanation.interval.filter(|_| rules.is_type_2), ..explanation }
}
