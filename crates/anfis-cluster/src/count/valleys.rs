//! Whether rows are sparse between two clusters.
//!
//! Both clusters' rows are projected on the line through their means, with one mean at 0 and the other at 1.

use crate::silhouette::Labeled;

/// Each window's half-width, and where it is laid between the means.
const WINDOWS: [(f64, &[f64]); 2] = [(0.25, &[0.5]), (0.15, &[0.3, 0.5, 0.7])];
/// A window must hold fewer rows than those at both means, by so many standard errors.
const DEPTH: f64 = 2.5;
/// Or the two clusters' rows must leave a gap that evenly spread ones would with no more than this chance.
const CHANCE_OF_GAP: f64 = 0.002;
const FEWEST_BESIDE_GAP: usize = 4;
/// A cluster is too small to count if it has fewer rows than that, and under one in so many.
const ROWS_PER_STRAY: usize = 100;
/// A row with missing cells is placed if those that it has make up this share of the squared line.
const SEEN: f64 = 0.5;

struct Cluster<'a> {
    rows: Vec<(&'a [f64], f64)>,
    /// For each column, the weighted sum of its cells, and their weight.
    totals: Vec<(f64, f64)>,
}

impl Cluster<'_> {
    /// Each row's place from this mean toward the other, with its weight. A row is left out of its own mean,
    /// or in many columns any two sets of rows would seem apart.
    fn places(&self, other: &Self) -> Vec<(f64, f64)> {
        let place = |&(row, weight): &(&[f64], f64)| {
            let (mut along, mut seen, mut whole) = (0.0, 0.0, 0.0);
            for ((&value, &(sum, mass)), &(other_sum, other_mass)) in
                row.iter().zip(&self.totals).zip(&other.totals)
            {
                let is_left_out = !value.is_nan() && mass > weight * (1.0 + 1e-9);
                let mean = if is_left_out { (sum - weight * value) / (mass - weight) } else { sum / mass };
                let line = other_sum / other_mass - mean;
                whole += if line.is_nan() { 0.0 } else { line * line };
                if !(line.is_nan() || value.is_nan()) {
                    along += (value - mean) * line;
                    seen += line * line;
                }
            }
            (seen > SEEN * whole).then(|| (along / seen, weight))
        };
        self.rows.iter().filter_map(place).collect()
    }
}

/// The number of groups that are left once clusters with no valley between them are joined.
pub(super) fn separate_groups(labeled: &Labeled) -> usize {
    let empty = |_| Cluster { rows: Vec::new(), totals: vec![(0.0, 0.0); labeled.rows.columns()] };
    let mut clusters: Vec<Cluster> = (0..labeled.clusters).map(empty).collect();
    for ((row, &label), &weight) in labeled.rows.cells().iter().zip(&labeled.labels).zip(&labeled.weights) {
        clusters[label].rows.push((row, weight));
        for ((sum, mass), value) in clusters[label].totals.iter_mut().zip(row).filter(|(_, it)| !it.is_nan())
        {
            *sum += weight * value;
            *mass += weight;
        }
    }
    // A few stray rows can show no valley, and so would join all other clusters.
    let fewest = FEWEST_BESIDE_GAP.min(labeled.labels.len() / ROWS_PER_STRAY).max(1);
    clusters.retain(|cluster| cluster.rows.len() >= fewest);
    let mut groups: Vec<usize> = (0..clusters.len()).collect();
    for (a, b) in (0..clusters.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let (kept, joined) = (groups[a].min(groups[b]), groups[a].max(groups[b]));
        if kept != joined && !are_apart(&clusters[a], &clusters[b]) {
            groups.iter_mut().filter(|group| **group == joined).for_each(|group| *group = kept);
        }
    }
    groups.iter().enumerate().filter(|(cluster, group)| cluster == *group).count()
}

fn are_apart(first: &Cluster, second: &Cluster) -> bool {
    let left = first.places(second);
    let right: Vec<(f64, f64)> =
        second.places(first).into_iter().map(|(place, weight)| (1.0 - place, weight)).collect();
    let has_valley = |&(reach, middles): &(f64, &[f64])| {
        let around = |middle: f64| -> f64 {
            left.iter().chain(&right).filter(|(place, _)| (place - middle).abs() < reach).map(|it| it.1).sum()
        };
        let peak = around(0.0).min(around(1.0));
        middles
            .iter()
            .map(|&middle| around(middle))
            .any(|valley| peak - valley > DEPTH * (peak + valley).sqrt())
    };
    WINDOWS.iter().any(has_valley) || has_gap(&left, &right)
}

/// Windows cannot tell on a handful of rows, and an empty stretch can.
fn has_gap(left: &[(f64, f64)], right: &[(f64, f64)]) -> bool {
    let ends = |places: &[(f64, f64)]| {
        places
            .iter()
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &(it, _)| (low.min(it), high.max(it)))
    };
    let ((first, left_end), (right_start, last)) = (ends(left), ends(right));
    let share = (right_start - left_end) / (last - first);
    let spacings = (left.len() + right.len()) as f64 - 1.0;
    // The long tail of one group has wide spacings too, so only the smaller cluster's rows are trusted.
    let trusted = spacings.min(3.0 * left.len().min(right.len()) as f64);
    left.len().min(right.len()) >= FEWEST_BESIDE_GAP
        && share > 0.0
        && trusted * (1.0 - share).powf(trusted - 1.0) < CHANCE_OF_GAP
}
