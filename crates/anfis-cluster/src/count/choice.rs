//! What a search for the count finds.

use anfis_fcm::FuzzyClusters;

use crate::Silhouette;

/// The outcome of [`choose_count`](crate::choose_count).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CountChoice {
    /// The clusters at the chosen count, fitted on all rows.
    pub clusters: FuzzyClusters,
    /// How distinct they are.
    pub grouping: Grouping,
    /// Each count tried, with its evidence if it has any and otherwise its silhouette. Higher is better.
    pub scores: Vec<(usize, f64)>,
    /// The same counts, with all that was measured.
    pub details: Vec<CountScore>,
}

/// How distinct the groups in some data are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grouping {
    /// There is no sign of groups, and so one cluster.
    None,
    /// There are groups, but the rows do not show a valley between every two.
    Overlapping,
    /// Rows are sparse between every two clusters.
    Separate,
}

impl Grouping {
    /// `none`, `overlapping` or `separate`.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Overlapping => "overlapping",
            Self::Separate => "separate",
        }
    }

    /// What it means, in a sentence.
    pub fn sentence(self) -> &'static str {
        match self {
            Self::None => "The rows show no sign of groups. To divide them anyway, give a count.",
            Self::Overlapping => {
                "The rows show no clear valley between some clusters, so another count may serve as well."
            }
            Self::Separate => "The groups are separate: rows are sparse between every two.",
        }
    }
}

/// How one count did, on the rows of the search.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CountScore {
    /// The number of clusters.
    pub count: usize,
    /// There is none for one cluster.
    pub silhouette: Option<Silhouette>,
    /// How many groups are left once clusters with no valley between them are joined.
    pub separate: usize,
    /// If clusters have shapes, the integrated completed likelihood per row.
    pub evidence: Option<f64>,
}
