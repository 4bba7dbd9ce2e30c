//! Greedy k-means++ (Arthur and Vassilvitskii 2007).

use anfis_core::random::{self, Generator, RngExt};
use anfis_core::simd::{Column, Real, RunningSum, TILE};
use anfis_core::{Error, Matrix, Observer, Result, Tiles, UncheckedSamples, vectorized};
use anfis_kernel::Distance;

/// Picks `count` rows that are spread over the data. Each is the best of a few candidates drawn in
/// proportion to their squared Euclidean distance from the rows picked before.
///
/// # Errors
/// If the data has fewer distinct rows, or the observer cancels.
pub fn spread_rows(tiles: &Tiles, count: usize, seed: u64, observer: &dyn Observer) -> Result<Matrix> {
    let mut generator = random::seeded(seed);
    let distance = Distance::euclidean(tiles.width());
    let trials = 2 + (count as f64).ln() as usize;
    // Each row's weight, times its squared distance to the nearest pick once there is one.
    let mut costs: Vec<Column> = (0..tiles.count()).map(|index| *tiles.weights(index)).collect();
    let mut picks: Vec<f64> = Vec::new();
    for picked in 0..count {
        observer.report("choosing starts", picked, count)?;
        let trials = if picked == 0 { 1 } else { trials };
        let rows = draw(&costs, trials, &mut generator)
            .ok_or(Error::TooManyClusters { clusters: count, distinct: picked })?;
        if picked == 0 {
            costs.fill(Column([f64::MAX; TILE]));
        }
        let candidates: Vec<f64> = rows.iter().flat_map(|&row| tiles.row(row)).collect();
        let totals = total_costs(tiles, &distance, &costs, &candidates);
        let best = (0..trials).min_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0);
        let pick = &candidates[best * tiles.width()..][..tiles.width()];
        tiles.pass(4 * distance.cost()).fill(&mut costs, 1, |indices, costs| {
            let mut squared = [Column::ZERO];
            vectorized!(simd => for (index, cost) in indices.zip(costs) {
                distance.measure(tiles.tile(index), pick, &mut squared);
                *cost = cost.load(simd).min(squared[0].load(simd) * tiles.weights(index).load(simd)).store();
            });
        });
        picks.extend_from_slice(pick);
    }
    Ok(Matrix::computed(picks, tiles.width()))
}

/// The total cost that would be left after picking each candidate.
fn total_costs(tiles: &Tiles, distance: &Distance, costs: &[Column], candidates: &[f64]) -> Vec<f64> {
    let trials = candidates.len() / tiles.width();
    tiles.pass((trials + 2) * distance.cost()).fold(|indices| {
        let mut squared = vec![Column::ZERO; trials];
        let mut totals = vec![RunningSum::default(); trials];
        vectorized!(simd => for index in indices {
            distance.measure(tiles.tile(index), candidates, &mut squared);
            for (total, squared) in totals.iter_mut().zip(&squared) {
                total.add(costs[index].load(simd).min(squared.load(simd) * tiles.weights(index).load(simd)));
            }
        });
        RunningSum::totals(&totals)
    })
}

/// Draws rows in proportion to their chances, unless all are zero.
fn draw(chances: &[Column], count: usize, generator: &mut Generator) -> Option<Vec<usize>> {
    let mut per_tile = vec![0.0; chances.len()];
    vectorized!(simd => for (total, tile) in per_tile.iter_mut().zip(chances) {
        *total = tile.load(simd).sum();
    });
    let mut pick = |chances: &[f64]| {
        let mut left = generator.random::<f64>() * chances.iter().sum::<f64>();
        let passed = chances.iter().position(|chance| {
            left -= chance;
            left < 0.0
        });
        passed.or_else(|| chances.iter().rposition(|&chance| chance > 0.0))
    };
    (0..count).map(|_| pick(&per_tile).and_then(|tile| Some(tile * TILE + pick(&chances[tile].0)?))).collect()
}
