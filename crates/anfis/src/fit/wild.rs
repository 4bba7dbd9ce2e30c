//! Values far beyond all others. They may be slipped decimal points, or the very thing to be learned, as
//! the amounts of frauds are. The other columns tell which: real ones come in rows that stand out there too.
//! The rest have their say in the fit limited. No row is dropped, and all are scored as they are.

use anfis_core::{ColumnSummary, Matrix, Result, Samples, UncheckedSamples};
use anfis_table::Note;
use anfis_train::Examples;

use crate::Dataset;

/// What counts as wild in one kind of column.
#[derive(Clone, Copy)]
struct Bounds {
    /// A value is wild past a gap of so many times the span of the rest: the first where the ordinary values
    /// have no long tail on that side, and else the second.
    gaps: (f64, f64),
    /// At most one row in this many, on each side, can be wild.
    rows_per_wild: usize,
    /// So many wild values past a long tail are more of that tail, as large insurance claims are.
    real_from: usize,
}

/// Rules cope with a far input better than with a far target.
const OF_INPUTS: Bounds = Bounds { gaps: (30.0, 30.0), rows_per_wild: 100, real_from: usize::MAX };
const OF_TARGETS: Bounds = Bounds { gaps: (2.0, 10.0), rows_per_wild: 25, real_from: 3 };
/// A tail is long if it reaches more than this many times as far from the median as the other.
const SHORT_TAIL: f64 = 2.0;
/// A column is not searched if all of it lies within this many deviations of its mean. One value among
/// n can be at most √n away, so a short column's bound is this share of that.
const TAME_DEVIATIONS: f64 = 4.0;
const TAME_SHARE_OF_ROOT: f64 = 0.45;
/// A column with fewer than one row in this many strictly between its tails is mostly one value, and its
/// rare others are its whole point.
const ROWS_PER_VARIED_ROW: usize = 4;
/// The weight of a row with such a value, as a share of its own.
const LITTLE_SAY: f64 = 0.001;
/// In a shorter table, nothing says what is ordinary.
const FEWEST_ROWS: usize = 20;
/// Rows stand out in a column if their median lies this many standard errors from the other rows' mean.
const STANDS_OUT: f64 = 4.0;

/// The rows of one column that lie beyond a gap on one side.
struct Tail {
    column: usize,
    rows: Vec<usize>,
    /// The last ordinary value on that side.
    edge: f64,
}

/// If any wild value is not borne out: the rows with each such value moved to the edge of the ordinary
/// ones. Where the loss is unbounded, such a row also weighs little.
pub(super) fn tamed(data: &Dataset, notes: &mut Vec<Note>) -> Result<Option<Dataset<'static>>> {
    let examples = &data.examples;
    let (inputs, targets) = (examples.inputs(), examples.targets());
    let of_inputs = doubtful_tails(inputs, OF_INPUTS, targets);
    let of_targets =
        if examples.has_classes() { Vec::new() } else { doubtful_tails(targets, OF_TARGETS, inputs) };
    let (column, example) = match (of_targets.first(), of_inputs.first()) {
        (Some(tail), _) => {
            (data.schema.target().columns()[tail.column].clone(), targets[tail.rows[0]][tail.column])
        }
        (_, Some(tail)) => {
            (data.schema.input_names().swap_remove(tail.column), inputs[tail.rows[0]][tail.column])
        }
        (None, None) => return Ok(None),
    };

    let mut says = vec![1.0_f64; examples.rows()];
    let mut reined_in = |values: &Samples, tails: &[Tail]| {
        let mut moved = values.values().to_vec();
        for Tail { column, rows, edge } in tails {
            for &row in rows {
                says[row] = says[row].min(LITTLE_SAY);
                moved[row * values.columns() + column] = *edge;
            }
        }
        Matrix::computed(moved, values.columns())
    };
    let inputs = reined_in(inputs, &of_inputs);
    let targets = reined_in(targets, &of_targets);
    notes.push(Note::WildValues { rows: says.iter().filter(|&&say| say < 1.0).count(), column, example });
    let tamed = if examples.has_classes() {
        examples.with_inputs(inputs)?.into_owned()
    } else {
        let weight = |(row, say): (usize, f64)| say * examples.weights().map_or(1.0, |own| own[row]);
        Examples::from_samples(inputs, targets)?
            .weighted(says.into_iter().enumerate().map(weight).collect::<Vec<_>>())?
    };
    Ok(Some(data.with_examples(tamed)))
}

fn doubtful_tails(data: &Samples, bounds: Bounds, witnesses: &Samples) -> Vec<Tail> {
    let mut tails = Vec::new();
    let tame = (TAME_SHARE_OF_ROOT * (data.rows() as f64).sqrt()).min(TAME_DEVIATIONS);
    for (column, summary) in ColumnSummary::of(data).iter().enumerate() {
        let reach = (summary.max - summary.mean).max(summary.mean - summary.min);
        if data.rows() < FEWEST_ROWS || reach < tame * summary.deviation {
            continue;
        }
        let Some(edges) = ordinary_edges(data.column(column).collect(), bounds) else { continue };
        for ((edge, is_long), outward) in edges.into_iter().zip([-1.0, 1.0]) {
            let rows: Vec<usize> =
                (0..data.rows()).filter(|&row| outward * (data[row][column] - edge) > 0.0).collect();
            let is_real = || (is_long && rows.len() >= bounds.real_from) || stand_out(&rows, witnesses);
            if !rows.is_empty() && !is_real() {
                tails.push(Tail { column, rows, edge });
            }
        }
    }
    tails
}

/// On each side, the last value before a wide gap, and whether the tail there is long.
fn ordinary_edges(mut values: Vec<f64>, bounds: Bounds) -> Option<[(f64, bool); 2]> {
    // In a column that is mostly one value, only the others say what is ordinary.
    let middle = values.len() / 2;
    let usual = *values.select_nth_unstable_by(middle, f64::total_cmp).1;
    let is_mostly_one =
        values.iter().filter(|&&value| value != usual).count() * ROWS_PER_VARIED_ROW < values.len();
    values.retain(|&value| !is_mostly_one || value != usual);
    let rows = Some(values.len()).filter(|&rows| rows >= FEWEST_ROWS / 2)?;
    let tail = rows.div_ceil(bounds.rows_per_wild);
    let (below, &mut low, rest) = values.select_nth_unstable_by(tail, f64::total_cmp);
    let (core, &mut high, above) = rest.select_nth_unstable_by(rows - 2 * tail - 2, f64::total_cmp);
    if core.iter().filter(|&&value| low < value && value < high).count() * ROWS_PER_VARIED_ROW < rows {
        return None;
    }
    let (low, high) = (low.min(usual), high.max(usual));
    below.sort_unstable_by(|a, b| b.total_cmp(a));
    above.sort_unstable_by(f64::total_cmp);
    let edge = |start: f64, outward: &[f64], far: f64| {
        let is_long = (start - usual).abs() > SHORT_TAIL * (far - usual).abs();
        let gap = if is_long { bounds.gaps.1 } else { bounds.gaps.0 };
        let step =
            |end: f64, &next: &f64| if (next - end).abs() <= gap * (end - far).abs() { next } else { end };
        let last = outward.iter().fold(start, step);
        (if start < far { last.min(start) } else { last.max(start) }, is_long)
    };
    Some([edge(low, below, high), edge(high, above, low)])
}

/// Whether several `rows`, given in order, differ from the others in some column. One row proves nothing.
fn stand_out(rows: &[usize], data: &Samples) -> bool {
    let mut others = vec![1.0; data.rows()];
    rows.iter().for_each(|&row| others[row] = 0.0);
    let differs = |(column, others): (usize, &ColumnSummary)| {
        let mut gaps: Vec<f64> = rows.iter().map(|&row| data[row][column] - others.mean).collect();
        gaps.sort_unstable_by(f64::total_cmp);
        let (lower, upper) = (gaps[(gaps.len() - 1) / 2], gaps[gaps.len() / 2]);
        // The median of a column of two values is one of them, so the mean must agree.
        let mean = gaps.iter().sum::<f64>() / gaps.len() as f64;
        let gap = lower.min(mean).max(-upper.max(mean));
        gap * (rows.len() as f64).sqrt() > STANDS_OUT * others.deviation + 1e-9 * others.mean.abs()
    };
    rows.len() > 1 && ColumnSummary::weighted(data, Some(&others)).iter().enumerate().any(differs)
}
