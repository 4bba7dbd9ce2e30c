//! A new row has no target, so its errors are estimated from its nearest training rows.
//!
//! The rows kept are few enough that a vectorized scan serves any number of inputs, where a k-d
//! tree would only help with a handful.

use anfis_core::simd::{Column, Real, TILE};
use anfis_core::{ColumnSummary, Matrix, UncheckedSamples, vectorized};
use anfis_kernel::Distance;

/// Kept rows that are measured at once.
const STRETCH: usize = 64;

/// A model file may be shared, so it holds no row as it is, but means of at least this many.
pub(crate) const FEWEST_AVERAGED: usize = 3;

/// What the improved form keeps of the training rows: the means of small groups of near ones.
#[derive(Clone, Debug)]
pub struct Neighbors {
    /// How many are averaged.
    pub count: usize,
    /// Scaled training inputs.
    pub rows: Matrix,
    /// Their errors under each cluster.
    pub errors: Matrix,
}

impl Neighbors {
    /// The means of groups of these scaled rows and their errors, and each row's group. About `wanted`
    /// rows then judge a new one. There must be enough rows for two groups.
    pub(crate) fn of_groups(rows: &Matrix, errors: &Matrix, wanted: usize) -> (Self, Vec<usize>) {
        let mut groups = Vec::new();
        halve(rows, (0..rows.rows()).collect(), &mut groups);
        let means = |data: &Matrix| {
            let of_group = |group: &Vec<usize>| {
                ColumnSummary::of(&data.pick_rows(group)).into_iter().map(|column| column.mean)
            };
            Matrix::computed(groups.iter().flat_map(of_group).collect::<Vec<_>>(), data.columns())
        };
        let mut group_of = vec![0; rows.rows()];
        for (place, group) in groups.iter().enumerate() {
            group.iter().for_each(|&row| group_of[row] = place);
        }
        let count = wanted.saturating_mul(groups.len()).div_ceil(rows.rows()).min(groups.len() - 1);
        (Self { count, rows: means(rows), errors: means(errors) }, group_of)
    }
    /// Writes each cluster's mean error over the neighbors of each row of a scaled tile. `own`
    /// holds each row's place among the kept rows, or −1; a row is never its own neighbor.
    pub(crate) fn estimate(&self, tile: &[Column], own: &Column, errors: &mut [Column]) {
        let distance = Distance::euclidean(tile.len());
        let mut distances = vec![Column::ZERO; STRETCH];
        // Rank by rank, the distance and the place of each row's nearest so far.
        let mut nearest = vec![(Column([f64::INFINITY; TILE]), Column([-1.0; TILE])); self.count];
        for (stretch, points) in self.rows.values().chunks(STRETCH * tile.len()).enumerate() {
            distance.measure(tile, points, &mut distances);
            let measured = &distances[..points.len() / tile.len()];
            vectorized!(simd => for (at, squared) in measured.iter().enumerate() {
                let mut place = squared.load(simd).constant((stretch * STRETCH + at) as f64);
                let gap = (own.load(simd) - place).abs();
                let mut squared = gap.if_below(gap.constant(0.5), gap.constant(f64::MAX), squared.load(simd));
                if (squared - nearest[self.count - 1].0.load(simd)).smallest() >= 0.0 {
                    continue;
                }
                // Insertion: each rank keeps the nearer of the two, and passes the other on.
                for (ranked, ranked_place) in &mut nearest {
                    let (old, old_place) = (ranked.load(simd), ranked_place.load(simd));
                    *ranked = old.min(squared).store();
                    *ranked_place = squared.if_below(old, place, old_place).store();
                    place = squared.if_below(old, old_place, place);
                    squared = old.max(squared);
                }
            });
        }
        errors.fill(Column::ZERO);
        for (lane, (_, places)) in (0..TILE).flat_map(|lane| nearest.iter().map(move |rank| (lane, rank))) {
            for (error, known) in errors.iter_mut().zip(&self.errors[places[lane] as usize]) {
                error[lane] += known / self.count as f64;
            }
        }
    }
}

/// Cuts the `members` at the middle of their widest column, for as long as both halves are large enough.
fn halve(rows: &Matrix, mut members: Vec<usize>, groups: &mut Vec<Vec<usize>>) {
    if members.len() < 2 * FEWEST_AVERAGED {
        return groups.push(members);
    }
    let columns = ColumnSummary::of(&rows.pick_rows(&members));
    let widest = (0..columns.len())
        .max_by(|&a, &b| columns[a].deviation.total_cmp(&columns[b].deviation))
        .unwrap_or(0);
    members.sort_by(|&a, &b| rows[a][widest].total_cmp(&rows[b][widest]));
    let upper = members.split_off(members.len() / 2);
    halve(rows, members, groups);
    halve(rows, upper, groups);
}

#[cfg(test)]
mod tests {
    use anfis_core::Tiles;
    use anfis_testkit::{squared_distance, uniform};

    use super::*;

    #[test]
    fn estimates_match_a_sort_that_leaves_each_row_out() {
        let kept = Neighbors { count: 5, rows: uniform(150, 3, 1), errors: uniform(150, 2, 2) };
        let mut errors = [Column::ZERO; 2];
        kept.estimate(
            Tiles::new(&kept.rows, None).tile(0),
            &Column(std::array::from_fn(|at| at as f64)),
            &mut errors,
        );
        for (lane, found) in errors[1].iter().enumerate() {
            let mut others: Vec<usize> = (0..150).filter(|&row| row != lane).collect();
            let distance = |row: usize| squared_distance(&kept.rows[row], &kept.rows[lane]);
            others.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            let mean = others[..5].iter().map(|&row| kept.errors[row][1]).sum::<f64>() / 5.0;
            assert!((found - mean).abs() < 1e-14);
        }
    }
}
