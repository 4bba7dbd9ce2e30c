//! Rows with a value far beyond all others, such as a slipped decimal point or a code like 999999.
//! One of them would squeeze every other row together when the column is scaled.

use anfis_core::{ColumnSummary, Samples};
use anfis_train::Examples;

use super::thresholds::{
    INPUT_GAP, ROWS_PER_TAIL_ROW, ROWS_PER_VARIED_ROW, ROWS_PER_WILD_ROW, TAME_DEVIATIONS,
    TAME_SHARE_OF_ROOT, TARGET_GAP,
};

/// The rows without a wild value, if some have one and nearly all do not.
pub fn ordinary_rows(examples: &Examples) -> Option<Vec<usize>> {
    let rows = Some(examples.rows()).filter(|&rows| rows >= ROWS_PER_WILD_ROW)?;
    let mut wild = vec![false; rows];
    mark(examples.inputs(), INPUT_GAP, &mut wild);
    if !examples.has_classes() {
        mark(examples.targets(), TARGET_GAP, &mut wild);
    }
    let count = wild.iter().filter(|&&wild| wild).count();
    (1..=rows / ROWS_PER_WILD_ROW).contains(&count).then(|| (0..rows).filter(|&row| !wild[row]).collect())
}

fn mark(data: &Samples, gap: f64, wild: &mut [bool]) {
    let rows = data.rows();
    let tail = rows.div_ceil(ROWS_PER_TAIL_ROW);
    let tame = (TAME_SHARE_OF_ROOT * (rows as f64).sqrt()).min(TAME_DEVIATIONS);
    for (column, summary) in ColumnSummary::of(data).iter().enumerate() {
        if (summary.max - summary.mean).max(summary.mean - summary.min) < tame * summary.deviation {
            continue;
        }
        let mut values: Vec<f64> = data.column(column).collect();
        let (below, &mut low, rest) = values.select_nth_unstable_by(tail, f64::total_cmp);
        let (core, &mut high, above) = rest.select_nth_unstable_by(rows - 2 * tail - 2, f64::total_cmp);

        if core.iter().filter(|&&value| low < value && value < high).count() * ROWS_PER_VARIED_ROW < rows {
            continue;
        }
        below.sort_unstable_by(|a, b| b.total_cmp(a));
        above.sort_unstable_by(f64::total_cmp);
        let reach = |start: f64, outward: &[f64], far: f64| {
            outward.iter().fold(
                start,
                |end, &next| if (next - end).abs() <= gap * (end - far).abs() { next } else { end },
            )
        };
        let ordinary = reach(low, below, high)..=reach(high, above, low);
        wild.iter_mut()
            .zip(data.column(column))
            .for_each(|(wild, value)| *wild |= !ordinary.contains(&value));
    }
}
