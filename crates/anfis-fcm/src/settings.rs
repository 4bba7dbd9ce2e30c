//! The settings, and the fit from raw rows to clusters.

use anfis_core::{
    AsSamples, ColumnSummary, Matrix, Observer, Result, Samples, Scale, Silent, Tiles, UncheckedSamples,
    UncheckedScaling, check,
};
use anfis_kernel::{Distance, Kernel};

use crate::assignment::check_fuzzifier;
use crate::clusters::Parts;
use crate::descent::{Descent, Run};
use crate::points::Points;
use crate::prototypes::Prototypes;
use crate::{FuzzyClusters, spread_rows};

/// The most clusters that c-means will look for.
pub const MAX_CLUSTERS: usize = 10_000;

/// Tried in turn until the centers stay apart. Each makes `1/(m−1)` whole, which is the fast case.
const LOWER_FUZZIFIERS: [f64; 5] = [1.5, 1.25, 1.125, 1.0625, 1.03125];

/// Settings of fuzzy c-means.
#[derive(Clone, Debug)]
pub struct FuzzyCMeans {
    clusters: usize,
    start: Option<Matrix>,
    fuzzifier: f64,
    lower_on_collapse: bool,
    kernel: Kernel,
    scale: Option<Scale>,
    max_iterations: usize,
    tolerance: f64,
    seed: Option<u64>,
}

impl FuzzyCMeans {
    /// Looks for this many clusters, starting from greedy k-means++.
    pub fn new(clusters: usize) -> Self {
        Self {
            clusters,
            start: None,
            fuzzifier: 2.0,
            lower_on_collapse: true,
            kernel: Kernel::Linear,
            scale: None,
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

    /// Finds the clusters. An iteration takes time in rows × columns × clusters, and the working
    /// memory is one copy of the data.
    ///
    /// # Errors
    /// If the data is empty, not finite, or has fewer distinct rows than clusters, or if a setting is
    /// out of range.
    pub fn fit(&self, data: &(impl AsSamples + ?Sized)) -> Result<FuzzyClusters> {
        self.fit_with(&data.as_samples()?, None, &Silent)
    }

    /// [`fit`](Self::fit) with a weight for each row, and an observer.
    ///
    /// # Errors
    /// Also if a weight is negative, or the observer cancels.
    pub fn fit_with(
        &self,
        data: &Samples,
        weights: Option<&[f64]>,
        observer: &dyn Observer,
    ) -> Result<FuzzyClusters> {
        self.check(data)?;
        check::row_weights(weights, data.rows())?;
        data.require_distinct_rows(self.clusters, weights)?;

        let columns = ColumnSummary::weighted(data, weights);
        let scaling = self.scale.unwrap_or(Scale::None).fit(&columns);
        let columns = scaling.apply_to_summaries(&columns);
        let spread = columns.iter().map(|column| column.deviation.powi(2)).sum::<f64>().sqrt();
        let spread = if spread > 0.0 { spread } else { 1.0 };
        let distance = Distance::induced_by(&self.kernel, &columns, spread.clamp(1e-99, 1e99))?;
        let tiles = Tiles::new(data, weights).scaled(&scaling);
        let centers = match &self.start {
            Some(centers) => scaling.apply(centers),
            None => spread_rows(&tiles, self.clusters, self.seed.unwrap_or(0), observer)?,
        };
        let mut descent = Descent {
            tiles: &tiles,
            fuzzifier: self.fuzzifier,
            max_iterations: self.max_iterations,
            tolerance: self.tolerance * spread,
            abandon_on_collapse: self.lower_on_collapse,
        };

        let mut start = Points::new(centers.into_values(), distance);
        let total_scatter: Vec<f64>;
        if matches!(self.kernel, Kernel::Multiple(_)) && start.distance.weights().len() > 1 {
            let mean = columns.iter().map(|column| column.mean).collect();
            let (_, pull) = descent.evaluate(&Points::new(mean, start.distance.clone()));
            total_scatter = pull.scatter().iter().map(|total| total.max(1e-90)).collect();
            start = start.learning_weights(&total_scatter);
        }
        let run = run_until_apart(&mut descent, &start, observer)?;
        FuzzyClusters::try_from(Parts {
            kernel_shares: run.prototypes.kernel_shares(),
            centers: scaling.restore(&Matrix::computed(run.prototypes.centers, data.columns())),
            distance: run.prototypes.distance,
            fuzzifier: descent.fuzzifier,
            objective: run.objective,
            iterations: run.iterations,
            stop: run.stop,
            scaling,
        })
    }

    fn check(&self, data: &Samples) -> Result<()> {
        check::setting(
            "clusters",
            self.clusters,
            (1..=MAX_CLUSTERS).contains(&self.clusters),
            "from 1 to 10,000",
        )?;
        check_fuzzifier(self.fuzzifier)?;
        check::non_negative("tolerance", self.tolerance)?;
        if let Some(start) = &self.start {
            check::count("columns in the starting centers", data.columns(), start.columns())?;
        }
        data.require_rows()
    }
}

/// Starts again with a lower fuzzifier, which it leaves in `descent`, for as long as centers merge.
fn run_until_apart<P: Prototypes + Clone>(
    descent: &mut Descent,
    start: &P,
    observer: &dyn Observer,
) -> Result<Run<P>> {
    let first_lower = LOWER_FUZZIFIERS.partition_point(|&lower| lower >= descent.fuzzifier);
    let mut lower_fuzzifiers = LOWER_FUZZIFIERS[first_lower..].iter();
    loop {
        let run = descent.run(start.clone(), observer)?;
        match lower_fuzzifiers.next() {
            Some(&lower) if run.collapsed => descent.fuzzifier = lower,
            _ => return Ok(run),
        }
        descent.abandon_on_collapse = lower_fuzzifiers.len() > 0;
    }
}
