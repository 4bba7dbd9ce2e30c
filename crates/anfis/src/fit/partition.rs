//! The partitions that a user can choose.

use anfis_cluster::{FuzzyCMeans, Subtractive};
use anfis_rules::{RuleBase, ShapeKind};

/// How the input space is divided among rules. JointClustering is on inputs and targets together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Partition {
    /// The rules are learned from scratch, with their number.
    Automatic,
    /// Every combination of evenly spaced sets: a count and a shape for each input, or one for all.
    Grid(Vec<(usize, ShapeKind)>),
    /// One rule per subtractive cluster, plain or with a kernel.
    Subtractive(Subtractive),
    /// One rule per c-means cluster, plain or with a kernel. Columns are always scaled by their range.
    CMeans(FuzzyCMeans),
    /// Rules written by hand or read from a file. They keep their order, and by default
    /// [their meaning](crate::Estimator::keep_meaning). A Mamdani system becomes a Sugeno one.
    Rules(RuleBase),
}

impl Partition {
    /// A grid with the same sets on every input.
    pub fn grid(sets: usize, shape: ShapeKind) -> Self {
        Self::Grid(vec![(sets, shape)])
    }
}

impl From<Subtractive> for Partition {
    fn from(settings: Subtractive) -> Self {
        Self::Subtractive(settings)
    }
}

impl From<FuzzyCMeans> for Partition {
    fn from(settings: FuzzyCMeans) -> Self {
        Self::CMeans(settings)
    }
}

impl From<RuleBase> for Partition {
    fn from(base: RuleBase) -> Self {
        Self::Rules(base)
    }
}
