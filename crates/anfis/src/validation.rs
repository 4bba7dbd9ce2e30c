//! Cross-validation.

use anfis_core::split::{Split, Splitter};
use anfis_core::{Observer, Result, parallel};

use crate::metrics::Metrics;
use crate::{Dataset, Estimator, Predicts};

/// How one fit did on the rows it did not see.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fold {
    /// The metrics on those rows.
    pub metrics: Metrics,
    /// The number of rules, or of clusters.
    pub rules: usize,
}

impl Dataset<'_> {
    /// The folds that suit this data: in time order for a series, stratified for classes, and
    /// otherwise shuffled. [`Splitter`] makes other kinds.
    ///
    /// # Errors
    /// If there are fewer than 2 folds, or too few rows to fill them.
    pub fn folds(&self, folds: usize, seed: u64) -> Result<Vec<Split>> {
        match self.classes() {
            _ if self.schema.horizon() > 0 => Splitter::InTimeOrder.folds(self.rows(), folds, seed),
            Some(classes) => Splitter::Stratified(&classes).folds(self.rows(), folds, seed),
            None => Splitter::Shuffled.folds(self.rows(), folds, seed),
        }
    }
}

impl<Task: Predicts> Estimator<Task> {
    /// Fits each split's training rows, and measures on its test rows.
    ///
    /// # Errors
    /// As [`fit_with`](Self::fit_with), and if a split has a row that the data lacks.
    pub fn cross_validate(
        &self,
        data: &Dataset,
        splits: &[Split],
        observer: &dyn Observer,
    ) -> Result<Vec<Fold>> {
        let plan = self.plan(data)?;
        parallel::map(splits, |split| {
            let model = plan.fit(&data.select(&split.train)?, None, observer)?;
            let test = data.select(&split.test)?;
            let metrics = Metrics::of(&test.examples, &model.predict(test.examples.inputs())?)?;
            Ok(Fold { metrics, rules: model.rule_count() })
        })
    }
}
