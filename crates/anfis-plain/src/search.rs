//! Growing and shrinking, to find the best draft of each size.

use anfis_core::{Observer, Result};

use crate::draft::Draft;
use crate::grow::{additions, weakest};
use crate::recipe::{
    ADDITIONS_PER_RULE, PATIENCE, SPARE_ROUNDS, SPARE_RULES, STEPS, TAUGHT_PATIENCE, TAUGHT_SPARE_ROUNDS,
    TRIES, negligible,
};
use crate::screen::Bins;
use crate::tune::{Measured, Problem};

struct Search<'a> {
    problem: Problem<'a>,
    bins: &'a Bins,
    /// The best draft with no rule, with one, and so on.
    best: Vec<Measured>,
}

/// The best draft of each size up to `most`. Unless `must_reach`, they end where more rules gain nothing.
pub(crate) fn search(
    problem: Problem,
    bins: &Bins,
    most: usize,
    must_reach: bool,
    is_taught: bool,
    observer: &dyn Observer,
) -> Result<Vec<Measured>> {
    let empty = Draft {
        starts: vec![0.0; problem.rows.scores()],
        rules: Vec::new(),
        peaks: vec![Vec::new(); problem.features.len()],
    };
    let mut present = problem.tune(empty, 20, true);
    let mut search = Search { problem, bins, best: vec![present.clone()] };

    let (mut rounds, patience) =
        if is_taught { (TAUGHT_SPARE_ROUNDS, TAUGHT_PATIENCE) } else { (SPARE_ROUNDS, PATIENCE) };
    let exchanges = ADDITIONS_PER_RULE * most;
    for turn in 0..exchanges + 4 * most {
        observer.report("plain rules", search.best.len().min(most), most)?;
        let size = present.draft.size();
        if size >= most + SPARE_RULES {
            let before = search.best[most].total();
            while present.draft.size() > most {
                let Some((rule, _)) = weakest(problem, &present) else { break };
                present = search.tuned(present.draft.without(rule));
                search.keep(&present);
            }
            rounds -= 1;
            if rounds == 0 || turn >= exchanges || search.best[most].total() > before - search.negligible() {
                break;
            }
            continue;
        }
        let Some(grown) = search.grown(&present) else { break };
        search.keep(&grown);
        present = if turn < exchanges { search.pruned(grown) } else { grown };
        if !must_reach && search.has_stalled(&present, patience) {
            break;
        }
    }
    search.best.truncate(most + 1);
    Ok(search.best)
}

impl Search<'_> {
    fn tuned(&self, draft: Draft) -> Measured {
        self.problem.tune(draft, STEPS, true)
    }

    fn negligible(&self) -> f64 {
        2.0 * negligible(self.problem.rows.inputs.rows())
    }

    /// Whether it is the best of its size, by more than a trifle.
    fn keep(&mut self, measured: &Measured) -> bool {
        let size = measured.draft.size();
        let gain = self.best.get(size).map_or(f64::INFINITY, |best| best.total() - measured.total());
        if size >= self.best.len() {
            self.best.push(measured.clone());
        } else if gain > 0.0 {
            self.best[size] = measured.clone();
        }
        gain > self.negligible()
    }

    /// With one more rule. If the best candidate falls short of its promise, the next are tried too.
    fn grown(&self, present: &Measured) -> Option<Measured> {
        let mut best: Option<Measured> = None;
        for (promise, candidate) in additions(self.problem, self.bins, present).into_iter().take(TRIES) {
            if best.as_ref().is_some_and(|best| present.total() - best.total() >= promise) {
                break;
            }
            let grown = self.tuned(present.draft.with(&candidate));
            if best.as_ref().is_none_or(|best| grown.total() < best.total()) {
                best = Some(grown);
            }
        }
        best
    }

    /// Removes rules for as long as that gives the best draft of its size.
    fn pruned(&mut self, mut present: Measured) -> Measured {
        while let Some((rule, rise)) = weakest(self.problem, &present) {
            let draft = present.draft.without(rule);
            if rule + 1 == present.draft.rules.len()
                || present.total() + rise > self.best[draft.size()].total() - self.negligible()
            {
                break;
            }
            let smaller = self.tuned(draft);
            if !self.keep(&smaller) {
                break;
            }
            present = smaller;
        }
        present
    }

    fn has_stalled(&self, present: &Measured, patience: usize) -> bool {
        let best = (0..self.best.len())
            .min_by(|&a, &b| self.best[a].total().total_cmp(&self.best[b].total()))
            .unwrap_or(0);
        present.draft.size() >= best + patience
    }
}
