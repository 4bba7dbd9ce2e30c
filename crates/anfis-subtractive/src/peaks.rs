//! Choosing centers: take the highest remaining potential, subtract around it, repeat.

use anfis_core::simd::{Column, Real, TILE};
use anfis_core::{Observer, Result, vectorized};

use crate::field::{Field, STAGE};
use crate::potentials::Potentials;

/// Potentials this close, relatively, are tied, so that rounding never picks the row.
const TIE: f64 = 1e-12;

/// Which peaks become centers.
#[derive(Clone, Copy)]
pub(crate) enum Acceptance {
    /// Chiu's test on the share of the first center's potential.
    Ratios { accept: f64, reject: f64 },
    /// The first so many.
    Count(usize),
}

pub(crate) struct Peak {
    pub row: usize,
    pub potential: f64,
}

/// What the centers so far mean for a tile of rows.
#[derive(Clone, Copy)]
struct Shadow {
    subtracted: Column,
    /// D² to the nearest center.
    nearest: Column,
}

struct Search<'a> {
    potentials: Potentials<'a>,
    acceptance: Acceptance,
    shadows: Vec<Shadow>,
    peaks: Vec<Peak>,
}

pub(crate) fn find(
    field: &Field,
    potentials: Potentials,
    acceptance: Acceptance,
    squash: f64,
    observer: &dyn Observer,
) -> Result<Vec<Peak>> {
    let unshadowed = Shadow { subtracted: Column::ZERO, nearest: Column([f64::MAX; TILE]) };
    let mut search =
        Search { potentials, acceptance, shadows: vec![unshadowed; field.tiles.count()], peaks: Vec::new() };
    while let Some(peak) = search.next_peak(observer)? {
        search.subtract(field, &peak, squash);
        search.peaks.push(peak);
        if matches!(acceptance, Acceptance::Count(count) if search.peaks.len() == count) {
            break;
        }
        observer.report(STAGE, field.rows(), field.rows())?;
    }
    Ok(search.peaks)
}

impl Search<'_> {
    fn nearest(&self, row: usize) -> f64 {
        self.shadows[row / TILE].nearest[row % TILE]
    }

    fn remaining(&self, row: usize, potential: f64) -> f64 {
        potential - self.shadows[row / TILE].subtracted[row % TILE]
    }

    /// Chiu zeroes a peak that fails his test and tries the next. Both the potential and the distance
    /// to the nearest center only fall, so a row that fails once fails for good, and the next center
    /// is simply the highest row that passes.
    fn passes(&self, row: usize, remaining: f64) -> bool {
        let nearest = self.nearest(row);
        let (Acceptance::Ratios { accept, reject }, Some(first)) = (self.acceptance, self.peaks.first())
        else {
            return nearest > 0.0 && remaining > 0.0;
        };
        let share = remaining / first.potential;
        nearest > 0.0 && (share > accept || (share > reject && share + nearest.sqrt() >= 1.0))
    }

    /// The rows that could pass and have at least `bar` left, each with the most it could have.
    fn contenders(&self, bar: f64) -> impl Iterator<Item = (usize, f64)> {
        let known = self.potentials.known().iter().enumerate();
        let highest = known.map(|(row, known)| (row, self.remaining(row, known.value + known.margin)));
        highest.filter(move |&(row, most)| most >= bar && self.passes(row, most))
    }

    fn next_peak(&mut self, observer: &dyn Observer) -> Result<Option<Peak>> {
        let mut leaders_settled = false;
        loop {
            let known = self.potentials.known();
            let is_exact = |row: usize| known[row].margin == 0.0;
            let exact = self.contenders(0.0).filter(|&(row, _)| is_exact(row));
            let bar = exact.fold(0.0, |best, (_, most)| f64::max(best, most)) * (1.0 - TIE);
            let mut unsure: Vec<usize> =
                self.contenders(bar).map(|(row, _)| row).filter(|&row| !is_exact(row)).collect();
            if unsure.is_empty() {
                let best = self.contenders(bar).next().map(|(row, potential)| Peak { row, potential });
                return Ok(best.or_else(|| self.farthest_if_counting()));
            }
            if unsure.len() <= TILE {
                self.potentials.settle(&unsure, observer)?;
            } else if leaders_settled {
                self.potentials.refine(&unsure, observer)?;
            } else {
                // Settling the likeliest rows first raises the bar for the rest.
                let likely = |&row: &usize| self.remaining(row, known[row].value);
                unsure.select_nth_unstable_by(TILE, |a, b| likely(b).total_cmp(&likely(a)));
                self.potentials.settle(&unsure[..TILE], observer)?;
                leaders_settled = true;
            }
        }
    }

    /// With no potential left, a fixed count is filled with the rows farthest from any center.
    fn farthest_if_counting(&self) -> Option<Peak> {
        let Acceptance::Count(_) = self.acceptance else { return None };
        let rows = (0..self.potentials.known().len()).rev().filter(|&row| self.nearest(row) > 0.0);
        rows.max_by(|&a, &b| self.nearest(a).total_cmp(&self.nearest(b)))
            .map(|row| Peak { row, potential: 0.0 })
    }

    fn subtract(&mut self, field: &Field, peak: &Peak, squash: f64) {
        let per_radius = field.radius.powi(-2);
        let decay = -4.0 / (squash * squash);
        field.tiles.pass(field.distance.cost() + 30).fill(&mut self.shadows, 1, |indices, shadows| {
            let mut distance = [Column::ZERO];
            vectorized!(simd => for (index, shadow) in indices.zip(shadows) {
                field.distance.measure(field.tiles.tile(index), &field.points[peak.row], &mut distance);
                let squared = distance[0].load(simd) * per_radius;
                let of_peak = (squared * decay).exp() * peak.potential;
                shadow.subtracted = (shadow.subtracted.load(simd) + of_peak).store();
                shadow.nearest = shadow.nearest.load(simd).min(squared).store();
            });
        });
        // Some kernels leave rounding in a row's distance to itself.
        self.shadows[peak.row / TILE].nearest[peak.row % TILE] = 0.0;
    }
}
