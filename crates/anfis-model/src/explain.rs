//! Why one row got its prediction.

use anfis_core::{Result, check};
use anfis_rules::Combine;

use crate::{Coverage, Inference};

/// One rule's part in one output.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contribution {
    /// The rule's index.
    pub rule: usize,
    /// How strongly it fires, from 0 to 1.
    pub strength: f64,
    /// Its strength as a share of all.
    pub share: f64,
    /// What it proposes.
    pub value: f64,
    /// What it adds to the output: its share times its value. Where the strongest rule wins, the
    /// others add 0.
    pub amount: f64,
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
}

impl Explanation {
    /// The explanation of a weighted mean, from each part's share and value.
    pub fn of_mean(parts: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let contribution = |(rule, (share, value))| Contribution {
            rule,
            strength: share,
            share,
            value,
            amount: share * value,
        };
        let mut contributions: Vec<Contribution> = parts.into_iter().enumerate().map(contribution).collect();
        contributions.sort_by(|a, b| b.share.total_cmp(&a.share));
        let value = contributions.iter().map(|part| part.amount).sum();
        Self { value, contributions, coverage: Coverage::Covered }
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
        let mut explanations = Vec::new();
        for group in &self.groups {
            let network = &group.network;
            let x = |input: usize| row[input];
            let log_strengths =
                network.premises.rules().iter().map(|rule| network.premises.log_strength(rule, &x));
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
                    Contribution { rule: group.rules[at], strength, share, value, amount: share * value }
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
                explanations.push((place, Explanation { value, contributions, coverage }));
            }
        }
        explanations.sort_by_key(|&(place, _)| place);
        Ok(explanations.into_iter().map(|(_, explanation)| explanation).collect())
    }
}
