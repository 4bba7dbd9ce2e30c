//! The settings, and the fit at a given number of clusters.

use anfis_core::{
    Error, Matrix, Observer, Result, Scale, UncheckedSamples, UncheckedScaling, check, parallel, random,
};
use anfis_fcm::{FuzzyCMeans, FuzzyClusters};
use anfis_train::Examples;

use crate::fitted::Parts;
use crate::local::Form;
use crate::neighbors::{FEWEST_AVERAGED, Neighbors};
use crate::{FittedFunctions, ImprovedClusters, Transform, improved};

/// The improved form clusters, and keeps as neighbors, a sample of at most this many rows.
const KEPT_ROWS: usize = 2048;
/// Without a given fuzzifier, this one is used unless the centers collapse under it.
const USUAL_FUZZIFIER: f64 = 1.6;
const USUAL_NEIGHBORS: usize = 10;

/// Settings of fuzzy functions. Clustering is on the standardized inputs.
#[derive(Clone, Debug)]
pub struct FuzzyFunctions {
    clusters: Option<usize>,
    fuzzifier: Option<f64>,
    transforms: Vec<Transform>,
    alpha_cut: f64,
    improved: bool,
    neighbors: Option<usize>,
    seed: Option<u64>,
}

impl Default for FuzzyFunctions {
    fn default() -> Self {
        Self {
            clusters: None,
            fuzzifier: None,
            transforms: vec![Transform::Identity, Transform::Square, Transform::Logit],
            alpha_cut: 0.0,
            improved: false,
            neighbors: None,
            seed: None,
        }
    }
}

impl FuzzyFunctions {
    /// Type-1 fuzzy functions with the default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of clusters. Without one, an `anfis` estimator picks it by validation.
    pub fn clusters(self, clusters: usize) -> Self {
        Self { clusters: Some(clusters), ..self }
    }

    /// The exponent m. The default is 1.6, or lower where c-means needs it to keep centers apart.
    pub fn fuzzifier(self, fuzzifier: f64) -> Self {
        Self { fuzzifier: Some(fuzzifier), ..self }
    }

    /// The transforms of the membership. Default: u, u² and the logit.
    pub fn transforms(self, transforms: impl Into<Vec<Transform>>) -> Self {
        Self { transforms: transforms.into(), ..self }
    }

    /// Fits each function only to rows with at least this membership. Default 0.
    pub fn alpha_cut(self, alpha_cut: f64) -> Self {
        Self { alpha_cut, ..self }
    }

    /// Takes the memberships from improved fuzzy clustering. The model then holds the scaled inputs
    /// of up to 2,048 training rows. Default `false`.
    pub fn improved(self, improved: bool) -> Self {
        Self { improved, ..self }
    }

    /// How many training rows estimate a new row's errors in the improved form. Default 10.
    pub fn neighbors(self, neighbors: usize) -> Self {
        Self { neighbors: Some(neighbors), ..self }
    }

    /// Seeds the clustering. Default: the seed of the estimator that it serves, or else 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The number of clusters that was set.
    pub fn cluster_count(&self) -> Option<usize> {
        self.clusters
    }

    /// The seed that was set, if any.
    pub fn chosen_seed(&self) -> Option<u64> {
        self.seed
    }

    /// Runs improved fuzzy clustering alone, on all rows.
    ///
    /// # Errors
    /// As [`fit`](Self::fit).
    pub fn improved_clusters(
        &self,
        examples: &Examples,
        observer: &dyn Observer,
    ) -> Result<ImprovedClusters> {
        let (start, form) = self.c_means(examples, observer)?;
        improved::cluster(&start, &form, examples, observer)
    }

    /// Clusters the inputs and fits each cluster's function. Memory is linear in the rows.
    ///
    /// # Errors
    /// If no cluster count was set, there are fewer distinct rows, a setting is out of range, or the
    /// observer cancels.
    pub fn fit(&self, examples: &Examples, observer: &dyn Observer) -> Result<FittedFunctions> {
        let (start, form) = self.c_means(examples, observer)?;
        let (scaling, centers) = (start.scaling().clone(), start.centers().clone());
        let mut parts = Parts { form, scaling, centers, neighbors: None, functions: Vec::new() };
        let memberships = if self.improved && examples.rows() >= 2 * FEWEST_AVERAGED {
            let rows =
                random::sample(examples.rows(), KEPT_ROWS, &mut random::seeded(self.seed.unwrap_or(0)));
            let kept = examples.select(&rows)?;
            let ImprovedClusters { centers, errors, .. } =
                improved::cluster(&start, &parts.form, &kept, observer)?;
            let wanted = self.neighbors.unwrap_or(USUAL_NEIGHBORS);
            let (neighbors, groups) =
                Neighbors::of_groups(&parts.scaling.apply(kept.inputs()), &errors, wanted);
            parts.neighbors = Some(neighbors);
            parts.centers = centers;
            // Training rows get their memberships as new rows will, so that the target does not leak.
            let mut places = vec![-1.0; examples.rows()];
            rows.iter().zip(groups).for_each(|(&row, group)| places[row] = group as f64);
            parts.memberships(&examples.inputs().beside(&Matrix::computed(places, 1))?)
        } else {
            parts.memberships(examples.inputs())
        };
        let functions: Result<_> =
            parallel::map(&(0..parts.centers.rows()).collect::<Vec<_>>(), |&cluster| {
                let column: Vec<f64> = memberships.column(cluster).collect();
                let weight_of = |u: f64| if u >= self.alpha_cut { u } else { 0.0 };
                parts.form.fit(examples, &column, Some(examples.inputs()), weight_of, observer)
            });
        Parts { functions: functions?, ..parts }.try_into()
    }

    fn c_means(&self, examples: &Examples, observer: &dyn Observer) -> Result<(FuzzyClusters, Form)> {
        check::setting("clusters", self.clusters, self.clusters.is_some(), "given")?;
        check::setting(
            "transforms",
            &self.transforms,
            (1..=5).contains(&self.transforms.len()),
            "1 to 5 names",
        )?;
        check::setting(
            "alpha_cut",
            self.alpha_cut,
            (0.0..1.0).contains(&self.alpha_cut),
            "at least 0 and below 1",
        )?;
        check::at_least("neighbors", self.neighbors.unwrap_or(USUAL_NEIGHBORS), 1)?;
        if self.neighbors.is_some() && !self.improved {
            return Err(Error::Inapplicable {
                name: "neighbors",
                method: "fuzzy functions that are not improved".to_owned(),
            });
        }
        let settings = FuzzyCMeans::new(self.clusters.unwrap_or(1))
            .scale(Scale::Standard)
            .starts(1)
            .tolerance(1e-3)
            .seed(self.seed.unwrap_or(0));
        let settings = match self.fuzzifier {
            Some(fuzzifier) => settings.fuzzifier(fuzzifier),
            None => settings.fuzzifier_at_most(USUAL_FUZZIFIER),
        };
        let clusters = settings.fit_with(examples.inputs(), examples.weights(), observer)?;
        let form = Form {
            transforms: self.transforms.clone(),
            fuzzifier: clusters.fuzzifier(),
            classes: examples.has_classes(),
        };
        Ok((clusters, form))
    }
}
