//! The settings of every kind of c-means.

use anfis_core::{Error, Matrix, Observations, Result, Scale, check, ensure};
use anfis_kernel::Kernel;

use crate::assignment::check_fuzzifier;
use crate::method::{ClusterMethod, Profile};

/// The most clusters that c-means will look for.
pub const MAX_CLUSTERS: usize = 10_000;
/// The most entries in all covariances together.
const MAX_COVARIANCE_ENTRIES: usize = 2_000_000;

/// Settings of fuzzy c-means and its relatives.
#[derive(Clone, Debug)]
pub struct FuzzyCMeans {
    pub(crate) clusters: usize,
    pub(crate) method: ClusterMethod,
    pub(crate) start: Option<Matrix>,
    pub(crate) starts: Option<usize>,
    pub(crate) fuzzifier: f64,
    pub(crate) lower_on_collapse: bool,
    pub(crate) kernel: Kernel,
    pub(crate) scale: Option<Scale>,
    pub(crate) profile: Profile,
    pub(crate) has_noise: bool,
    pub(crate) noise_distance: Option<f64>,
    pub(crate) regularization: Option<f64>,
    pub(crate) ignores_far_rows: Option<bool>,
    pub(crate) max_iterations: usize,
    pub(crate) tolerance: f64,
    pub(crate) seed: Option<u64>,
}

impl FuzzyCMeans {
    /// Looks for this many clusters, starting from greedy k-means++.
    pub fn new(clusters: usize) -> Self {
        Self {
            clusters,
            method: ClusterMethod::CMeans,
            start: None,
            starts: None,
            fuzzifier: 2.0,
            lower_on_collapse: true,
            kernel: Kernel::Linear,
            scale: None,
            profile: Profile::default(),
            has_noise: false,
            noise_distance: None,
            regularization: None,
            ignores_far_rows: None,
            max_iterations: 300,
            tolerance: 1e-5,
            seed: None,
        }
    }

    /// Looks for another number of clusters, starting from greedy k-means++.
    pub fn clusters(self, clusters: usize) -> Self {
        Self { clusters, start: None, ..self }
    }

    /// Starts from these centers, in the data's units, and looks for as many clusters.
    pub fn start(self, centers: Matrix) -> Self {
        Self { clusters: centers.rows(), start: Some(centers), ..self }
    }

    /// What a cluster is. Default: a point.
    pub fn method(self, method: ClusterMethod) -> Self {
        Self { method, ..self }
    }

    /// Runs from so many starts, and keeps the lowest objective. By default it goes on until several in a row
    /// find nothing better. All but the first run on a sample.
    pub fn starts(self, starts: usize) -> Self {
        Self { starts: Some(starts), ..self }
    }

    /// Adds a noise cluster, which takes the rows that are far from every center. Those are outliers, and a
    /// row's memberships then add up to less than 1.
    pub fn noise(self) -> Self {
        Self { has_noise: true, ..self }
    }

    /// The distance, in scaled units, beyond which a row is an outlier. By default it is found from the
    /// clusters' sizes. For any method but the possibilistic one, this adds a [noise cluster](Self::noise).
    pub fn noise_distance(self, distance: f64) -> Self {
        Self { noise_distance: Some(distance), ..self }
    }

    /// Gives each row mean 0 and deviation 1, so that only its pattern counts.
    pub fn standardize_rows(self) -> Self {
        Self { profile: Profile { is_standardized: true, ..self.profile }, ..self }
    }

    /// Compares rows by the cosine of their angle. Centers then have length 1.
    pub fn cosine(self) -> Self {
        Self { profile: Profile { is_cosine: true, ..self.profile }, ..self }
    }

    /// For methods with shapes: how many imaginary rows of the usual spread each cluster gets, which keep a
    /// flat or tiny one sound. Default: as many as there are columns.
    pub fn regularization(self, rows: f64) -> Self {
        Self { regularization: Some(rows), ..self }
    }

    /// Whether [far rows](crate::far_rows) are kept from moving the centers and the scaling. They still get
    /// memberships. By default they are, except in plain c-means with a given count.
    pub fn ignore_far_rows(self, ignores: bool) -> Self {
        Self { ignores_far_rows: Some(ignores), ..self }
    }

    /// The exponent m, above 1; higher is fuzzier. The default is 2, unless centers then coincide,
    /// as they do in many dimensions: then m − 1 is halved until they stay apart.
    pub fn fuzzifier(self, fuzzifier: f64) -> Self {
        Self { fuzzifier, lower_on_collapse: false, ..self }
    }

    /// Starts with this exponent in place of 2, and lowers it as the default does.
    pub fn fuzzifier_at_most(self, fuzzifier: f64) -> Self {
        Self { fuzzifier, lower_on_collapse: true, ..self }
    }

    /// The kernel that induces the distance. Its default width is the root mean squared distance
    /// from the scaled rows to their mean.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// How columns are scaled. Default: not at all.
    pub fn scale(self, scale: Scale) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// The most times the centers move. Default 300.
    pub fn max_iterations(self, max_iterations: usize) -> Self {
        Self { max_iterations, ..self }
    }

    /// Stops once every center moves less than this share of the data's spread. Default 1e-5; at 0,
    /// every iteration runs.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Seeds the start. Default: the seed of the estimator that it serves, or else 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The number of clusters that was set.
    pub fn cluster_count(&self) -> usize {
        self.clusters
    }

    /// The method that was set.
    pub fn chosen_method(&self) -> ClusterMethod {
        self.method
    }

    /// What was set to be compared of two rows.
    pub fn chosen_profile(&self) -> Profile {
        self.profile
    }

    /// The number of starts that was set, if any.
    pub fn chosen_starts(&self) -> Option<usize> {
        self.starts
    }

    /// Whether far rows were set to be ignored or not.
    pub fn chosen_ignoring(&self) -> Option<bool> {
        self.ignores_far_rows
    }

    /// Plain c-means with these settings, as far as it has them.
    pub fn plain(&self) -> Self {
        Self {
            method: ClusterMethod::CMeans,
            has_noise: false,
            noise_distance: None,
            regularization: None,
            ..self.clone()
        }
    }

    /// Whether some rows may belong to no cluster.
    pub fn finds_outliers(&self) -> bool {
        self.has_noise || self.noise_distance.is_some() || self.method == ClusterMethod::Possibilistic
    }

    /// The scale that was set, if any.
    pub fn chosen_scale(&self) -> Option<Scale> {
        self.scale
    }

    /// The seed that was set, if any.
    pub fn chosen_seed(&self) -> Option<u64> {
        self.seed
    }

    /// The kernel that was set.
    pub fn chosen_kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// Checks the settings against some data, as a fit does first.
    ///
    /// # Errors
    /// If one is out of range or does not go with another, or there are no rows.
    pub fn check(&self, data: &Observations) -> Result<()> {
        check::setting(
            "clusters",
            self.clusters,
            (1..=MAX_CLUSTERS).contains(&self.clusters),
            "from 1 to 10,000",
        )?;
        check_fuzzifier(self.fuzzifier)?;
        check::non_negative("tolerance", self.tolerance)?;
        if let Some(starts) = self.starts {
            check::setting("starts", starts, (1..=10_000).contains(&starts), "from 1 to 10,000")?;
        }
        self.noise_distance.map_or(Ok(()), |distance| check::positive("noise_distance", distance))?;
        self.regularization.map_or(Ok(()), |rows| check::positive("regularization", rows))?;
        if let Some(start) = &self.start {
            check::count("columns in the starting centers", data.columns(), start.columns())?;
        }
        self.check_combination()?;
        let entries = self.clusters.saturating_mul(data.columns().saturating_pow(2));
        ensure!(
            !self.method.has_shapes() || entries <= MAX_COVARIANCE_ENTRIES,
            TooLarge,
            "{} covariances of {} columns are past the limit of 2,000,000 entries; use c-means, or \
             fewer columns",
            self.clusters,
            data.columns()
        );
        data.cells().require_rows()
    }

    fn check_combination(&self) -> Result<()> {
        let (method, has_shapes) = (self.method.name(), self.method.has_shapes());
        let is_scaled = self.scale.is_some_and(|scale| scale != Scale::None);
        let has_profile = self.profile != Profile::default();
        let cannot_have_noise = matches!(self.method, ClusterMethod::GathGeva | ClusterMethod::Possibilistic);
        let refusals = [
            (has_shapes && !matches!(self.kernel, Kernel::Linear), "kernel", method),
            (has_shapes && self.profile.is_cosine, "distance", method),
            (!has_shapes && self.regularization.is_some(), "regularization", method),
            (cannot_have_noise && self.has_noise, "noise", method),
            (
                self.method == ClusterMethod::GathGeva && self.noise_distance.is_some(),
                "noise_distance",
                method,
            ),
            (has_profile && is_scaled, "scale", "standardized rows or the cosine distance"),
            (
                self.start.is_some() && self.starts.is_some_and(|it| it > 1),
                "starts",
                "c-means from given centers",
            ),
        ];
        match refusals.into_iter().find(|(applies, ..)| *applies) {
            Some((_, name, method)) => Err(Error::Inapplicable { name, method: method.to_owned() }),
            None => Ok(()),
        }
    }
}
