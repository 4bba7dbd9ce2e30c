//! How well a Gaussian for each cluster explains the rows.

use anfis_core::Tiles;

use super::shapes::{Ellipsoids, Volume};
use crate::assignment::Sharing;
use crate::descent::Descent;
use crate::prototypes::Prototypes;

/// With this fuzzifier, each row belongs to its nearest cluster alone.
const CRISP: f64 = 1.001;
/// Equal volumes cut a small cluster's rows from a large neighbor's wrongly, which a few updates mend.
const UPDATES: usize = 3;

impl Ellipsoids {
    /// The integrated completed likelihood, per row.
    pub fn evidence(mut self, tiles: &Tiles) -> f64 {
        let crisp = |volume: Volume| Descent {
            tiles,
            fuzzifier: CRISP,
            sharing: if volume == Volume::Own { Sharing::ByDensity } else { Sharing::Whole },
            max_iterations: 0,
            tolerance: 0.0,
            abandon_on_collapse: false,
        };
        for _ in 0..UPDATES {
            self = self.updated(&crisp(self.volume).evaluate(&self).1, 1.0).0;
            self.volume = Volume::Own;
        }
        let log_likelihood = (self.penalty() - crisp(Volume::Own).evaluate(&self).0) / tiles.total_weight();
        let (size, rows) = (self.columns.len() as f64, tiles.rows() as f64);
        let parameters = self.count() as f64 * (1.0 + size * (size + 3.0) / 2.0);
        log_likelihood - 0.5 * parameters * rows.ln() / rows
    }
}
