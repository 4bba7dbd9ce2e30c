//! From probabilities to classes, at one threshold and at all.

use anfis_core::Samples;

/// The place of each row's class: the second where its probability reaches a threshold and otherwise the
/// first, or without one the likeliest.
pub fn decisions(probabilities: &Samples, threshold: Option<f64>) -> Vec<usize> {
    let Some(threshold) = threshold else { return probabilities.largest_per_row() };
    probabilities.iter().map(|row| usize::from(row.get(1).is_some_and(|&it| it >= threshold))).collect()
}

/// The shares of false and of true positives as the threshold on one class falls, from (0, 0) to (1, 1). Rows
/// of equal probability make one step. It is empty unless that class and another occur.
pub fn roc_curve(
    actual: &[usize],
    probabilities: &Samples,
    weights: Option<&[f64]>,
    class: usize,
) -> Vec<(f64, f64)> {
    let chance = |row: &[f64]| row.get(class).copied().unwrap_or(0.0);
    let mut rows: Vec<(f64, usize)> = probabilities.iter().map(chance).zip(0..actual.len()).collect();
    rows.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let (mut negatives, mut positives) = (0.0, 0.0);
    let mut points = vec![(0.0, 0.0)];
    for equal in rows.chunk_by(|a, b| a.0 == b.0) {
        for &(_, row) in equal {
            let weight = weights.and_then(|weights| weights.get(row)).unwrap_or(&1.0);
            *(if actual[row] == class { &mut positives } else { &mut negatives }) += weight;
        }
        points.push((negatives, positives));
    }
    points.retain(|_| negatives > 0.0 && positives > 0.0);
    points.into_iter().map(|(across, up)| (across / negatives, up / positives)).collect()
}

pub(crate) fn area(curve: &[(f64, f64)]) -> f64 {
    curve.array_windows().map(|[left, right]| (right.0 - left.0) * left.1.midpoint(right.1)).sum()
}

#[test]
fn the_area_is_the_share_of_pairs_in_order_with_ties_as_halves() {
    let chances = [0.1, 0.4, 0.4, 0.8, 0.35].map(|it| [1.0 - it, it]);
    let curve = roc_curve(&[0, 0, 1, 1, 1], &Samples::from_rows(&chances).unwrap(), None, 1);
    assert!((area(&curve) - 4.5 / 6.0).abs() < 1e-15);
    assert!(roc_curve(&[1, 1], &Samples::from_rows(&chances[..2]).unwrap(), None, 1).is_empty());
}
