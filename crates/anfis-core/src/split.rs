//! Dividing rows into those to train on and those to hold out.

use crate::{Result, check, ensure, random};

const MAX_ROWS: usize = u32::MAX as usize;

/// Row numbers of one division, each list in increasing order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// The rows to fit.
    pub train: Vec<usize>,
    /// The rows held out.
    pub test: Vec<usize>,
}

impl Split {
    fn by(rows: usize, held_out: impl Fn(usize) -> bool) -> Self {
        let (test, train) = (0..rows).partition(|&row| held_out(row));
        Self { train, test }
    }
}

/// How rows are assigned to the parts of a split.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Splitter<'a> {
    /// At random.
    Shuffled,
    /// At random, keeping the share of each class. Holds each row's class.
    Stratified(&'a [usize]),
    /// At random, keeping rows of one group together. Holds each row's group.
    Grouped(&'a [usize]),
    /// Held-out rows always come after the training rows.
    InTimeOrder,
}

impl Splitter<'_> {
    /// Holds out about `fraction` of the rows. Training keeps at least one row, and one of each
    /// class when stratified.
    ///
    /// # Errors
    /// If `fraction` is not in [0, 1), or the classes or groups are not one per row.
    pub fn hold_out(self, rows: usize, fraction: f64, seed: u64) -> Result<Split> {
        check::setting(
            "validation_fraction",
            fraction,
            (0.0..1.0).contains(&fraction),
            "at least 0 and below 1",
        )?;
        ensure!(rows <= MAX_ROWS, TooLarge, "cannot split more than {MAX_ROWS} rows");
        let share_of =
            |count: usize| ((count as f64 * fraction).round() as usize).min(count.saturating_sub(1));
        let mut held_out = vec![false; rows];
        let bundles = self.bundles(rows, seed)?;
        let mut hold = |rows: &[usize]| rows.iter().for_each(|&row| held_out[row] = true);
        if let Self::Grouped(_) = self {
            let mut taken = 0;
            for group in bundles.iter().skip(1) {
                if taken < share_of(rows) {
                    hold(group);
                    taken += group.len();
                }
            }
        } else {
            bundles.iter().for_each(|bundle| hold(&bundle[bundle.len() - share_of(bundle.len())..]));
        }
        Ok(Split::by(rows, |row| held_out[row]))
    }

    /// The splits of `folds`-fold cross-validation. In time order, the rows are cut into
    /// `folds + 1` stretches, and each but the first is predicted from all before it.
    ///
    /// # Errors
    /// If there are fewer than 2 folds, or too few rows or groups to fill them.
    pub fn folds(self, rows: usize, folds: usize, seed: u64) -> Result<Vec<Split>> {
        check::at_least("folds", folds, 2)?;
        ensure!(rows <= MAX_ROWS, TooLarge, "cannot split more than {MAX_ROWS} rows");
        let in_time_order = matches!(self, Self::InTimeOrder);
        ensure!(
            rows - usize::from(in_time_order && rows > 0) >= folds,
            TooFewRows,
            "cannot make {folds} folds from {rows} row(s)"
        );
        if in_time_order {
            let edge = |stretch: usize| stretch * rows / (folds + 1);
            let split =
                |at| Split { train: (0..edge(at)).collect(), test: (edge(at)..edge(at + 1)).collect() };
            return Ok((1..=folds).map(split).collect());
        }
        let mut bundles = self.bundles(rows, seed)?;
        let mut fold_of = vec![0; rows];
        if let Self::Grouped(_) = self {
            ensure!(
                bundles.len() >= folds,
                TooFewRows,
                "cannot make {folds} folds from {} group(s)",
                bundles.len()
            );
            // Largest first, each into the emptiest fold, keeps the folds even.
            bundles.sort_by_key(|group| std::cmp::Reverse(group.len()));
            let mut sizes = vec![0; folds];
            for group in bundles {
                let emptiest = (0..folds).min_by_key(|&fold| sizes[fold]).unwrap_or(0);
                sizes[emptiest] += group.len();
                group.iter().for_each(|&row| fold_of[row] = emptiest);
            }
        } else {
            bundles.concat().iter().enumerate().for_each(|(turn, &row)| fold_of[row] = turn % folds);
        }
        Ok((0..folds).map(|fold| Split::by(rows, |row| fold_of[row] == fold)).collect())
    }

    /// The rows of each class or group, or else all rows; shuffled unless in time order.
    fn bundles(self, rows: usize, seed: u64) -> Result<Vec<Vec<usize>>> {
        let mut generator = random::seeded(seed);
        match self {
            Self::InTimeOrder => Ok(vec![(0..rows).collect()]),
            Self::Shuffled => Ok(vec![random::permutation(rows, &mut generator)]),
            Self::Stratified(keys) | Self::Grouped(keys) => {
                check::count("classes or groups (one per row)", rows, keys.len())?;
                let mut order = random::permutation(rows, &mut generator);
                order.sort_by_key(|&row| keys[row]);
                let bundles: Vec<_> = order.chunk_by(|&a, &b| keys[a] == keys[b]).collect();
                Ok(random::permutation(bundles.len(), &mut generator)
                    .iter()
                    .map(|&at| bundles[at].to_vec())
                    .collect())
            }
        }
    }
}
