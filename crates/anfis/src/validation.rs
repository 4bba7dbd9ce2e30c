//! Cross-validation.

use anfis_core::split::Split;
use anfis_core::{Observer, Result, parallel};

use crate::dataset::Arrangement;
use crate::fit::Plan;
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
    /// The folds that suit this data: in time order for a series or dated rows, and otherwise shuffled,
    /// with copies of a row together and classes in proportion. [`Splitter`](crate::Splitter) makes other
    /// kinds.
    ///
    /// # Errors
    /// If there are fewer than 2 folds, or too few rows to fill them.
    pub fn folds(&self, folds: usize, seed: u64) -> Result<Vec<Split>> {
        Arrangement::of(self).folds(folds, seed)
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
        let plan = Plan { is_scored: false, ..self.plan(data)? };
        parallel::map(splits, |split| {
            let [training, test] = data.split(split)?;
            let model = plan.fit(&training, None, observer)?;
            let metrics = Metrics::of(&test.examples, &model.predict(test.examples.inputs())?)?;
            Ok(Fold { metrics, rules: model.rule_count() })
        })
    }
}
