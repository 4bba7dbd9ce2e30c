//! Removing the rules that the others can stand in for.

use super::forward::Forward;
use super::frame::Frame;
use super::loss::Loss;
use super::parameters::{BACKGROUND, Rules};
use super::recipe::{JUDGED_BATCH, JUDGED_ROWS, NEEDED_NATS};
use crate::Examples;

/// What one row says of the rules.
struct Row {
    shares: Vec<f64>,
    /// Output by output, each rule's proposal less the output.
    leads: Vec<f64>,
    /// The weighted loss's second derivative in each output.
    curvatures: Vec<f64>,
}

/// Removes the least needed rule again and again, and says which are left. The background rule always is.
pub(super) fn needed_rules(
    learned: &Rules,
    frame: &Frame,
    loss: &Loss,
    sample: &Examples,
    all_rows: usize,
) -> Vec<bool> {
    let rules = learned.sizes.rules;
    let mut rows = Vec::new();
    let weights = sample.relative_weights();
    Forward::new(learned.sizes, JUDGED_BATCH).visit(
        learned,
        frame,
        sample.inputs(),
        JUDGED_ROWS,
        |forward, place, row| {
            rows.push(Row::of(forward, place, loss, weights.as_ref().map_or(1.0, |weights| weights[row])));
        },
    );
    let mut kept = vec![true; rules];
    loop {
        let mut damages = vec![0.0; rules];
        rows.iter().for_each(|row| row.add_damages(&mut damages));
        let least = (BACKGROUND + 1..rules)
            .filter(|&rule| kept[rule])
            .min_by(|&a, &b| damages[a].total_cmp(&damages[b]));
        match least.filter(|&rule| damages[rule] * all_rows as f64 / (rows.len() as f64) < NEEDED_NATS) {
            Some(rule) => {
                kept[rule] = false;
                rows.iter_mut().for_each(|row| row.remove(rule));
            }
            None => return kept,
        }
    }
}

impl Row {
    fn of(forward: &Forward, place: usize, loss: &Loss, weight: f64) -> Self {
        let sizes = forward.sizes;
        let outputs: Vec<f64> = forward.outputs.row(place).iter().copied().collect();
        let mut leads = Vec::with_capacity(sizes.outputs * sizes.rules);
        for (output, value) in outputs.iter().enumerate() {
            let proposal = |rule: usize| forward.proposals[(place, sizes.proposal_column(output, rule))];
            leads.extend((0..sizes.rules).map(|rule| proposal(rule) - value));
        }
        Self {
            shares: forward.shares.row(place).iter().copied().collect(),
            leads,
            curvatures: loss.curvatures(&outputs).iter().map(|curvature| weight * curvature).collect(),
        }
    }
    /// Without a rule of share w, an output moves by `w / (1 − w)` times that rule's lead.
    fn add_damages(&self, damages: &mut [f64]) {
        for (leads, curvature) in self.leads.chunks_exact(self.shares.len()).zip(&self.curvatures) {
            for ((damage, share), lead) in damages.iter_mut().zip(&self.shares).zip(leads) {
                *damage += 0.5 * curvature * (share / (1.0 - share).max(1e-9) * lead).powi(2);
            }
        }
    }

    fn remove(&mut self, rule: usize) {
        self.shares[rule] = 0.0;
        let total: f64 = self.shares.iter().sum();
        self.shares.iter_mut().for_each(|share| *share /= total);
        for leads in self.leads.chunks_exact_mut(self.shares.len()) {
            let moved: f64 = leads.iter().zip(&self.shares).map(|(lead, share)| lead * share).sum();
            leads.iter_mut().for_each(|lead| *lead -= moved);
        }
    }
}
