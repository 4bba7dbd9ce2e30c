//! Naming sets by where they lie in the data.

use anfis_core::Samples;

use crate::RuleBase;

/// Each name, with the share of rows up to which it applies.
const FIVE_NAMES: [(&str, f64); 5] =
    [("very low", 0.1), ("low", 0.35), ("medium", 0.65), ("high", 0.9), ("very high", 1.0)];

impl RuleBase {
    /// Names every set from `very low` to `very high`, by the share of the rows of `inputs` that lie
    /// below its center. An input with up to three sets does without "very".
    pub fn name_sets(mut self, inputs: &Samples) -> Self {
        let step = inputs.rows().div_ceil(4096).max(1);
        for (column, input) in self.inputs.iter_mut().enumerate().take(inputs.columns()) {
            let mut values: Vec<f64> = inputs.column(column).step_by(step).collect();
            values.sort_unstable_by(f64::total_cmp);
            let few = input.sets.len() <= 3;
            for set in &mut input.sets {
                let share = share_below(&values, set.shape.center());
                let (name, _) =
                    FIVE_NAMES.iter().find(|&&(_, limit)| share <= limit).unwrap_or(&FIVE_NAMES[2]);
                set.name = if few { name.trim_start_matches("very ") } else { name }.to_owned();
            }
        }
        self
    }
}

/// The mid-rank of the value nearest to `center`, so that a column of few levels is named by the
/// level that the set sits on. The lowest level is always low, and the highest high.
fn share_below(sorted: &[f64], center: f64) -> f64 {
    let above = sorted.partition_point(|&value| value < center);
    let neighbors = sorted[above.saturating_sub(1)..sorted.len().min(above + 1)].iter();
    let Some(&nearest) = neighbors.min_by(|a, b| (*a - center).abs().total_cmp(&(*b - center).abs())) else {
        return 0.5;
    };
    let start = sorted.partition_point(|&value| value < nearest);
    let end = sorted.partition_point(|&value| value <= nearest);
    let share = (start + end) as f64 / (2 * sorted.len()) as f64;
    match (start == 0, end == sorted.len()) {
        (true, false) => share.min(0.3),
        (false, true) => share.max(0.7),
        _ => share,
    }
}
