//! Moving each rule's anchor toward the rows that it covers, without changing what it proposes. A slope
//! can then change without dragging the rule's value along, which speeds learning.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, Par};

use super::forward::Forward;
use super::parameters::{CONSTANT_TERM, Grid, Rules, Sizes, slope_term};
use super::recipe::{ANCHOR_INERTIA, ANCHOR_RATE};

/// By term and rule: recent sums of the rule's share, and of its share times each input.
pub(super) struct Tally(Grid);

impl Tally {
    pub fn new(sizes: Sizes) -> Self {
        Self(Grid::filled(sizes.terms(), sizes.rules, 0.0))
    }

    pub fn add(&mut self, forward: &Forward) {
        let sizes = forward.sizes;
        let sums = MatMut::from_column_major_slice_mut(&mut self.0.values, sizes.rules, sizes.terms());
        matmul(sums, Accum::Add, forward.shares.transpose(), &forward.formula_features, 1.0, Par::Seq);
    }

    /// Moves the anchors, and starts a new tally.
    pub fn move_anchors(&mut self, rules: &mut Rules) {
        let sizes = rules.sizes;
        let departures = &mut rules.parameters.departures;
        for input in 0..sizes.inputs {
            for rule in 0..sizes.rules {
                let mass = self.0[(CONSTANT_TERM, rule)];
                let moment = self.0[(slope_term(input), rule)];
                let anchor = &mut rules.anchors[(input, rule)];
                let shift = ANCHOR_RATE * (moment - mass * *anchor) / (mass + ANCHOR_INERTIA);
                *anchor += shift;
                for output in 0..sizes.outputs {
                    let slope = departures[(sizes.formula_row(slope_term(input), output), rule)];
                    departures[(sizes.formula_row(CONSTANT_TERM, output), rule)] += shift * slope;
                }
            }
        }
        self.0.values.fill(0.0);
    }

    pub fn keep_rules(&mut self, kept: &[bool]) {
        self.0.keep_columns(kept);
    }
}
