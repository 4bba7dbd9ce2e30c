//! Examples in the form that the passes read.

use anfis_core::{Matrix, Result, Scaling, Tiles, UncheckedSamples, random};
use anfis_train::Examples;

use crate::recipe::SEARCH_ROWS;

/// How scores are compared with targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Loss {
    /// A score for each standardized target.
    Squared,
    /// One score: the log odds of the second class.
    Logistic,
    /// A score for each class.
    Softmax,
}

pub(crate) struct Rows {
    /// With the weights, whose sum is the number of rows that they count as.
    pub inputs: Tiles,
    /// A column for each score.
    pub targets: Tiles,
    pub loss: Loss,
}

impl Rows {
    pub fn new(examples: &Examples, target_scaling: &Scaling) -> Self {
        let targets = examples.targets();
        let (loss, targets) = match targets.columns() {
            _ if !examples.has_classes() => (Loss::Squared, Tiles::new(targets, None).scaled(target_scaling)),
            2 => (
                Loss::Logistic,
                Tiles::new(&Matrix::computed(targets.column(1).collect::<Vec<_>>(), 1), None),
            ),
            _ => (Loss::Softmax, Tiles::new(targets, None)),
        };
        Self { inputs: Tiles::new(examples.inputs(), examples.relative_weights().as_deref()), targets, loss }
    }

    /// The same, counting as so many rows.
    pub fn counting_as(rows: f64, examples: &Examples, target_scaling: &Scaling) -> Self {
        let mut weights = examples.relative_weights().unwrap_or_else(|| vec![1.0; examples.rows()]);
        weights.iter_mut().for_each(|weight| *weight *= rows / examples.rows() as f64);
        Self { inputs: Tiles::new(examples.inputs(), Some(&weights)), ..Self::new(examples, target_scaling) }
    }

    pub fn scores(&self) -> usize {
        self.targets.width()
    }
}

/// The rows for the search, if there are too many. A rare class keeps all of its own, and weights make up for
/// that.
pub(crate) fn sample(examples: &Examples) -> Result<Option<Examples<'static>>> {
    if examples.rows() <= SEARCH_ROWS {
        return Ok(None);
    }
    let mut strata = vec![(0..examples.rows()).collect::<Vec<usize>>()];
    if examples.has_classes() {
        strata = vec![Vec::new(); examples.targets().columns()];
        examples
            .targets()
            .largest_per_row()
            .into_iter()
            .enumerate()
            .for_each(|(row, class)| strata[class].push(row));
        strata.sort_by_key(Vec::len);
    }
    let (mut rows, mut weights) = (Vec::new(), Vec::new());
    for (done, stratum) in strata.iter().enumerate() {
        let due = (SEARCH_ROWS - rows.len()) / (strata.len() - done);
        let drawn = random::sample(stratum.len(), due, &mut random::seeded(0));
        for row in drawn.iter().map(|&place| stratum[place]) {
            rows.push(row);
            weights.push(
                examples.weights().map_or(1.0, |own| own[row]) * stratum.len() as f64 / drawn.len() as f64,
            );
        }
    }
    examples.select(&rows)?.weighted(weights).map(Some)
}
