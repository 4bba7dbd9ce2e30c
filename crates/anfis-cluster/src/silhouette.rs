//! The silhouette (Rousseeuw 1987), and its fuzzy form (Campello and Hruschka 2006), in linear memory.

use anfis_core::simd::{Column, Lanes, Real, Simd, TILE};
use anfis_core::{AsObservations, Observations, Result, Tiles, UncheckedScaling, random, vectorized};
use anfis_fcm::FuzzyClusters;
use anfis_kernel::if_present;

/// The time is in the square of the rows, so more than these are sampled.
const MOST_ROWS: usize = 10_000;

/// How much nearer rows are to their own cluster's rows than to the next one's, from −1 to 1. Distances are
/// Euclidean, in scaled units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Silhouette {
    /// The mean over the rows.
    pub crisp: f64,
    /// The mean in which a row weighs by how far its highest membership passes its second.
    pub fuzzy: f64,
}

impl Silhouette {
    /// Measures both, on a sample if there are over 10,000 rows. Outliers are left out, and there is no
    /// silhouette unless two clusters have rows.
    ///
    /// # Errors
    /// If the data is not finite, or has another width than the fitted data.
    pub fn of(clusters: &FuzzyClusters, data: &(impl AsObservations + ?Sized)) -> Result<Option<Self>> {
        let data = data.as_observations()?;
        let sample = data.select_rows(&random::sample(data.rows(), MOST_ROWS, &mut random::seeded(0)))?;
        Ok(Labeled::of(clusters, &sample, None)?.silhouette())
    }
}

/// The rows that belong to a cluster, as the clusters compare them.
pub(crate) struct Labeled {
    pub rows: Observations<'static>,
    pub labels: Vec<usize>,
    pub weights: Vec<f64>,
    pub clusters: usize,
    /// How far each row's highest membership passes its second.
    leads: Vec<f64>,
}

impl Labeled {
    pub fn of(clusters: &FuzzyClusters, data: &Observations, weights: Option<&[f64]>) -> Result<Self> {
        let assigned = clusters.assign(data)?.into_iter().enumerate();
        let (kept, labels): (Vec<usize>, Vec<usize>) =
            assigned.filter_map(|(row, label)| Some((row, label?))).unzip();
        let data = data.select_rows(&kept)?;
        let lead = |memberships: &[f64]| {
            let top_two = memberships
                .iter()
                .fold([0.0_f64; 2], |[first, second], &it| [first.max(it), second.max(first.min(it))]);
            top_two[0] - top_two[1]
        };
        Ok(Self {
            leads: clusters.memberships(&data)?.iter().map(lead).collect(),
            rows: Observations::of_cells(clusters.scaling().apply(clusters.profile().apply(&data).cells())),
            labels,
            weights: kept.iter().map(|&row| weights.map_or(1.0, |all| all[row])).collect(),
            clusters: clusters.centers().rows(),
        })
    }

    pub fn silhouette(&self) -> Option<Silhouette> {
        let mut members = vec![Vec::new(); self.clusters];
        self.labels.iter().enumerate().for_each(|(row, &label)| members[label].push(row));
        if members.iter().filter(|rows| !rows.is_empty()).count() < 2 {
            return None;
        }
        let tiles = Tiles::new(self.rows.cells(), None);
        let sums = tiles.pass(self.rows.rows() * (2 * tiles.width() + 8)).fold(|indices| {
            let mut sums = vec![0.0; 4];
            let mut to_clusters = vec![[Column::ZERO; 2]; self.clusters];
            for index in indices {
                for (totals, rows) in to_clusters.iter_mut().zip(&members) {
                    *totals = vectorized!(simd => self.total_distances(simd, tiles.tile(index), rows));
                }
                for row in index * TILE..tiles.rows().min((index + 1) * TILE) {
                    let (weight, width) = (self.weights[row], self.width(row, &to_clusters));
                    let terms =
                        [weight * width, weight, weight * self.leads[row] * width, weight * self.leads[row]];
                    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
                }
            }
            sums
        });
        Some(Silhouette { crisp: sums[0] / sums[1], fuzzy: sums[2] / sums[3].max(f64::MIN_POSITIVE) })
    }

    /// For each row of a tile, the weighted sum of its distances to some rows, and the sum of their weights.
    /// Two rows that have no column in common do not count.
    #[inline(always)]
    fn total_distances<S: Simd>(&self, simd: S, tile: &[Column], others: &[usize]) -> [Column; 2] {
        let zero = Lanes::splat(simd, 0.0);
        let (mut total, mut mass) = (zero, zero);
        for &other in others {
            let (mut squared, mut weight) = (zero, zero + self.weights[other]);
            let cells = tile.iter().zip(&self.rows.cells()[other]);
            if self.rows.has_gaps() {
                let mut shared = zero;
                for (column, &value) in cells {
                    let gap = column.load(simd) - value;
                    squared += if_present(gap, gap.squared(), zero);
                    shared += if_present(gap, zero + 1.0, zero);
                }
                squared = squared * tile.len() as f64 / shared.at_least(1.0);
                weight = weight * shared.at_most(1.0);
            } else {
                for (column, &value) in cells {
                    let gap = column.load(simd) - value;
                    squared = gap.times_plus(gap, squared);
                }
            }
            total = squared.sqrt().times_plus(weight, total);
            mass += weight;
        }
        [total.store(), mass.store()]
    }

    /// One row's silhouette, which is 0 if it is alone in its cluster.
    fn width(&self, row: usize, to_clusters: &[[Column; 2]]) -> f64 {
        let mean = |cluster: usize, own_weight: f64| {
            let [total, mass] = [0, 1].map(|part| to_clusters[cluster][part][row % TILE]);
            (mass > own_weight * (1.0 + 1e-9)).then(|| total / (mass - own_weight))
        };
        let others = (0..self.clusters).filter(|&cluster| cluster != self.labels[row]);
        let next = others.filter_map(|cluster| mean(cluster, 0.0)).reduce(f64::min);
        let own = mean(self.labels[row], self.weights[row]);
        own.zip(next).map_or(0.0, |(own, next)| (next - own) / own.max(next).max(f64::MIN_POSITIVE))
    }
}
