//! How far clusters reach, which decides what is an outlier.

use anfis_core::Tiles;
use anfis_core::simd::Column;
use anfis_kernel::least;

use crate::prototypes::Prototypes;

/// A cluster reaches so many robust deviations past its rows' median distance. For a Gaussian cluster in any
/// number of columns, that leaves out fewer than 1 row in 1,000.
const DEVIATIONS: f64 = 4.0;
/// Turns a median absolute deviation into a Gaussian's deviation.
const PER_MEDIAN_DEVIATION: f64 = 1.4826;
/// A cluster with less than this share of the mean size may consist of outliers itself.
const SMALL: f64 = 0.3;
/// On few rows a median is unsure, and the reach grows by the factor `1 + this / rows`.
const CAUTION: f64 = 6.0;

/// Squared distances.
pub(crate) struct Reach {
    /// A row farther than this from every cluster is an outlier.
    pub limit: f64,
    /// For each cluster, the mean over its other rows.
    pub sizes: Vec<f64>,
}

impl Reach {
    /// Neither is below `floor`. The limit may be given.
    pub fn of(prototypes: &impl Prototypes, tiles: &Tiles, limit: Option<f64>, floor: f64) -> Self {
        let mut members = vec![Vec::new(); prototypes.count()];
        let mut distances = vec![Column::ZERO; prototypes.count()];
        for index in 0..tiles.count() {
            prototypes.measure(tiles.tile(index), &mut distances);
            let [labels, nearest] = least(&distances);
            for (lane, _) in tiles.weights(index).iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
                members[labels[lane] as usize].push(nearest[lane].max(0.0).sqrt());
            }
        }
        let usual = members.iter().map(Vec::len).sum::<usize>() as f64 / members.len() as f64;
        let large = members.iter().filter(|rows| rows.len() as f64 >= SMALL * usual);
        let limit = limit.unwrap_or_else(|| large.map(|rows| farthest(rows).powi(2)).fold(floor, f64::max));
        let size = |rows: &Vec<f64>| {
            let squares =
                || rows.iter().map(|distance| distance * distance).filter(|&square| square <= limit);
            (squares().sum::<f64>() / squares().count().max(1) as f64).max(1e-4 * limit)
        };
        Self { limit, sizes: members.iter().map(size).collect() }
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f64::total_cmp).1
}

fn farthest(distances: &[f64]) -> f64 {
    let middle = median(distances.to_vec());
    let deviation = PER_MEDIAN_DEVIATION * median(distances.iter().map(|it| (it - middle).abs()).collect());
    // Rows on a coarse grid have many equal distances, and so no deviation.
    (middle + DEVIATIONS * deviation.max(0.1 * middle)) * (1.0 + CAUTION / distances.len() as f64)
}
