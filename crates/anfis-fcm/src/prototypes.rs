//! What a shape of cluster must supply. The iteration and the memberships know nothing else of it.

use anfis_core::Matrix;
use anfis_core::parallel::Merge;
use anfis_core::simd::Column;

use crate::Assignment;

/// The prototypes of all clusters, in scaled units. They own their distance and their update.
///
/// One value holds every cluster, so that a tile is measured against all of them in one call.
pub trait Prototypes: Sized + Send + Sync {
    /// What one pass learns for the update. It merges across blocks of rows.
    type Summary: Merge;

    /// The number of clusters.
    fn count(&self) -> usize;

    /// The rough number of arithmetic operations in one distance.
    fn cost(&self) -> usize;

    /// Writes the squared distances from the rows of `tile`: a column per cluster.
    fn measure(&self, tile: &[Column], distances: &mut [Column]);

    /// The squared distance from each prototype's center, a row each, to every prototype.
    fn gaps(&self) -> Matrix;

    /// Empty sums for one block of rows.
    fn sums(&self) -> impl Sums<Summary = Self::Summary>;

    /// The prototypes after this `share` of the update, from 0 to 1, and the farthest that any moved.
    fn updated(&self, summary: &Self::Summary, share: f64) -> (Self, f64);

    /// What a regularization adds to the objective.
    fn penalty(&self) -> f64 {
        0.0
    }

    /// Whether a whole update may raise the objective. If so, it is halved until it does not.
    fn may_overshoot(&self) -> bool;
}

/// Adds up a summary tile by tile.
pub trait Sums {
    /// What the sums come to.
    type Summary;

    /// Adds the rows of a tile, given their distances and weights.
    fn add(&mut self, tile: &[Column], assignment: &Assignment);

    /// The summary of the rows added.
    fn finish(self) -> Self::Summary;
}
