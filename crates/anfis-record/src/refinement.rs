//! What training did to rules that a user gave.

use std::fmt;

use anfis_rules::{Change, percent, rounded, spoken};

/// The summary names at most so many changes, and so many that did not move.
const MOST_SHOWN: usize = 40;

/// Given rules before and after training. It prints as a summary.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Refinement {
    /// Each named set and term, whether or not it has moved.
    pub changes: Vec<Change>,
    /// On the training rows, each target's RMSE or the one accuracy, with the rules as they were given.
    pub scores_before: Vec<f64>,
    /// The same with the trained rules.
    pub scores_after: Vec<f64>,
    /// Whether those are accuracies.
    pub has_classes: bool,
    /// Whether a Mamdani system became a Sugeno one.
    pub was_mamdani: bool,
}

impl Refinement {
    /// These changes, and the scores before and after them.
    pub fn new(changes: Vec<Change>, [scores_before, scores_after]: [Vec<f64>; 2]) -> Self {
        Self { changes, scores_before, scores_after, has_classes: false, was_mamdani: false }
    }
}

impl fmt::Display for Refinement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.was_mamdani {
            writeln!(
                out,
                "The Mamdani system became a Sugeno one, with each output set a constant at its centroid."
            )?;
        }
        let text = |&score: &f64| if self.has_classes { percent(score) } else { rounded(score, 4) };
        let [before, after] = [&self.scores_before, &self.scores_after]
            .map(|all| all.iter().map(text).collect::<Vec<_>>().join(", "));
        let measure = if self.has_classes { "accuracy" } else { "RMSE" };
        writeln!(out, "On the training rows, the {measure} went from {before} to {after}.")?;
        let (moved, unmoved): (Vec<&Change>, Vec<&Change>) =
            self.changes.iter().partition(|it| it.before != it.after);
        let label = |change: &Change| format!("{} is {}", spoken(&change.variable), spoken(&change.name));
        let shown = &moved[..moved.len().min(MOST_SHOWN)];
        let width = shown.iter().map(|it| label(it).chars().count()).max().unwrap_or(0);
        for change in shown {
            writeln!(out, "  {:width$}  {} -> {}", label(change), change.before, change.after)?;
        }
        if moved.len() > shown.len() {
            writeln!(out, "  and {} more", moved.len() - shown.len())?;
        }
        match unmoved.len() {
            0 => Ok(()),
            1..=MOST_SHOWN => {
                writeln!(out, "Unchanged: {}.", unmoved.into_iter().map(label).collect::<Vec<_>>().join(", "))
            }
            count => writeln!(out, "{count} sets and terms are unchanged."),
        }
    }
}
