//! The rows as sources of potential, and the vectorized sums over them.

use std::sync::atomic::{AtomicUsize, Ordering};

use anfis_core::parallel::Pass;
use anfis_core::simd::{Column, Lanes, Real, RunningSum, Simd, TILE};
use anfis_core::{
    Matrix, Observer, Result, Samples, Scaling, Tiles, UncheckedSamples, UncheckedScaling, vectorized,
};
use anfis_kernel::Distance;

pub(crate) const STAGE: &str = "subtractive clustering";
/// Each potential holds its own row's 1, so terms below `exp` of this cannot change it.
const NEGLIGIBLE: f64 = -100.0;

/// The distinct, scaled rows. Equal rows are merged into one with their total weight.
pub(crate) struct Field<'a> {
    pub points: Matrix,
    pub weights: Vec<f64>,
    pub tiles: Tiles,
    /// Where each point first stands in the user's data.
    pub source_rows: Vec<usize>,
    pub distance: &'a Distance,
    pub radius: f64,
}

/// Weighted sums of closeness from each of some rows to some sources.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub sum: Column,
    /// The squared differences within successive pairs of sources, summed.
    pub spread: Column,
}

impl<'a> Field<'a> {
    pub fn new(
        data: &Samples,
        weights: Option<&[f64]>,
        scaling: &Scaling,
        distance: &'a Distance,
        radius: f64,
    ) -> Self {
        let mut merged = vec![0.0; data.rows()];
        for (row, first) in data.first_equal_rows().enumerate() {
            merged[first] += weights.map_or(1.0, |weights| weights[row]);
        }
        let (source_rows, weights): (Vec<usize>, Vec<f64>) =
            merged.into_iter().enumerate().filter(|&(_, weight)| weight > 0.0).unzip();
        let points = scaling.apply(&data.pick_rows(&source_rows));
        Self { tiles: Tiles::new(&points, Some(&weights)), points, weights, source_rows, distance, radius }
    }

    pub fn rows(&self) -> usize {
        self.weights.len()
    }

    /// `exp(−4 D²)`, from the kernel's squared distance.
    #[inline(always)]
    fn closeness<S: Simd>(&self, distance: Lanes<S>, roughly: bool) -> Lanes<S> {
        let exponent = distance * (-4.0 / (self.radius * self.radius));
        if roughly { exponent.exp_roughly(NEGLIGIBLE) } else { exponent.exp_floored(NEGLIGIBLE) }
    }

    fn pair_cost(&self) -> usize {
        self.distance.cost() + 20
    }

    /// Every potential, visiting each pair of tiles once. `ROUGHLY` allows a relative error of 1e-4.
    pub fn all_potentials<const ROUGHLY: bool>(&self, observer: &dyn Observer) -> Result<Vec<f64>> {
        let count = self.tiles.count();
        let finished = AtomicUsize::new(0);
        Pass::new(count, self.rows() * TILE * self.pair_cost() / 2).fold(|turns| {
            let mut potentials = vec![Column::ZERO; count];
            for turn in turns {
                // Long and short stripes alternate, so that blocks cost the same.
                let stripe = if turn % 2 == 0 { turn / 2 } else { count - 1 - turn / 2 };
                vectorized!(simd => self.add_stripe::<_, ROUGHLY>(simd, stripe, &mut potentials));
                observer.report(STAGE, finished.fetch_add(1, Ordering::Relaxed) + 1, count)?;
            }
            Ok(potentials.iter().flat_map(|column| column.0).take(self.rows()).collect())
        })
    }

    /// Adds the pairs between the rows of one tile and those of every tile up to it.
    #[inline(always)]
    fn add_stripe<S: Simd, const ROUGHLY: bool>(&self, simd: S, stripe: usize, potentials: &mut [Column]) {
        let rows = stripe * TILE..self.rows().min((stripe + 1) * TILE);
        let width = self.points.columns();
        let points = &self.points.values()[rows.start * width..rows.end * width];
        let weights = &self.weights[rows];
        let mut distances = [Column::ZERO; TILE];
        let mut own = [RunningSum::default(); TILE];
        for (other, potential) in potentials[..=stripe].iter_mut().enumerate() {
            self.distance.measure(self.tiles.tile(other), points, &mut distances);
            // Within one tile, the sums for `other` already hold both directions.
            let other_weights = if other == stripe { &Column::ZERO } else { self.tiles.weights(other) };
            let mut sum = potential.load(simd);
            for ((distance, own), &weight) in distances.iter().zip(&mut own).zip(weights) {
                let closeness = self.closeness(distance.load(simd), ROUGHLY);
                sum = closeness.times_plus(sum.constant(weight), sum);
                own.add_product(closeness, other_weights.load(simd));
            }
            *potential = sum.store();
        }
        potentials[stripe].iter_mut().zip(&own).for_each(|(potential, own)| *potential += own.total());
    }

    /// The reach of each tile of `rows` to the weighted `sources`.
    pub fn reach(&self, rows: &[usize], sources: &Samples, weights: &[f64]) -> Vec<Reach> {
        let tiles = Tiles::of_rows(&self.points, None, rows);
        // With few tiles the sources are cut up as well, to keep every thread busy.
        let piece = sources.rows().div_ceil((32 / tiles.count()).max(1)).next_multiple_of(TILE);
        let pieces: Vec<_> =
            sources.values().chunks(piece * sources.columns()).zip(weights.chunks(piece)).collect();
        let mut parts = vec![Reach { sum: Column::ZERO, spread: Column::ZERO }; tiles.count() * pieces.len()];
        Pass::new(parts.len(), TILE * piece * self.pair_cost()).fill(&mut parts, 1, |items, parts| {
            for (item, part) in items.zip(parts) {
                let (tile, (points, weights)) =
                    (tiles.tile(item / pieces.len()), pieces[item % pieces.len()]);
                *part = vectorized!(simd => self.reach_of_tile(simd, tile, points, weights));
            }
        });
        let add = |a: Column, b: Column| Column(std::array::from_fn(|lane| a[lane] + b[lane]));
        let total = |a: Reach, b: &Reach| Reach { sum: add(a.sum, b.sum), spread: add(a.spread, b.spread) };
        parts.chunks(pieces.len()).map(|parts| parts[1..].iter().fold(parts[0], total)).collect()
    }

    #[inline(always)]
    fn reach_of_tile<S: Simd>(&self, simd: S, tile: &[Column], points: &[f64], weights: &[f64]) -> Reach {
        let mut distances = [Column::ZERO; TILE];
        let mut sum = Lanes::splat(simd, 0.0);
        let mut spread = Column::ZERO;
        for (points, weights) in points.chunks(TILE * tile.len()).zip(weights.chunks(TILE)) {
            self.distance.measure(tile, points, &mut distances);
            // Summing in short runs keeps rounding far below the tolerance for ties.
            let mut run = Lanes::splat(simd, 0.0);
            for (distance, &weight) in distances.iter_mut().zip(weights) {
                let term = self.closeness(distance.load(simd), false) * weight;
                run += term;
                *distance = term.store();
            }
            sum += run;
            let mut squares = spread.load(simd);
            for [first, second] in distances[..weights.len()].as_chunks().0 {
                squares += (first.load(simd) - second.load(simd)).squared();
            }
            spread = squares.store();
        }
        Reach { sum: sum.store(), spread }
    }
}
