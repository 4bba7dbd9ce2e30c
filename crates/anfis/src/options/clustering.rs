//! From named settings to a clustering.

use anfis_cluster::{Clusters, FuzzyCMeans, Subtractive, choose_count};
use anfis_core::{Error, Matrix, Observer, Result, Samples, Scale, ensure};

use super::values::Options;

const METHODS: [&str; 4] = ["subtractive", "kernel-subtractive", "fcm", "kernel-fcm"];

/// Either clustering method, ready to run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Clustering {
    /// Subtractive clustering.
    Subtractive(Subtractive),
    /// C-means with its own count and start.
    CMeans(FuzzyCMeans),
    /// C-means from the centers that subtractive clustering finds.
    CMeansFromPeaks(FuzzyCMeans, Subtractive),
    /// C-means at the count that [`choose_count`] picks.
    CMeansChoosingCount(FuzzyCMeans),
}

impl Clustering {
    /// C-means from these centers, and with their count.
    ///
    /// # Errors
    /// If this is subtractive clustering, c-means that starts from it, or c-means with another count.
    pub fn starting_from(self, centers: Matrix) -> Result<Self> {
        match self {
            Self::CMeans(settings) if settings.cluster_count() != centers.rows() => Err(Error::Setting {
                name: "clusters",
                allowed: format!("{}, the number of centers in `init`", centers.rows()),
                found: settings.cluster_count().to_string(),
            }),
            Self::CMeans(settings) | Self::CMeansChoosingCount(settings) => {
                Ok(Self::CMeans(settings.start(centers)))
            }
            _ => Err(Error::Inapplicable { name: "init", method: "subtractive clustering".to_owned() }),
        }
    }

    /// Finds the clusters.
    ///
    /// # Errors
    /// As the method's own `fit_with`.
    pub fn fit(&self, data: &Samples, weights: Option<&[f64]>, observer: &dyn Observer) -> Result<Clusters> {
        Ok(Clusters::CMeans(match self {
            Self::Subtractive(settings) => {
                return settings.fit_with(data, weights, observer).map(Clusters::Subtractive);
            }
            Self::CMeans(settings) => settings.fit_with(data, weights, observer)?,
            Self::CMeansFromPeaks(settings, peaks) => {
                let start = peaks.fit_with(data, weights, observer)?.centers().clone();
                settings.clone().start(start).fit_with(data, weights, observer)?
            }
            Self::CMeansChoosingCount(settings) => choose_count(settings, data, weights, observer)?.clusters,
        }))
    }
}

impl Options {
    /// The clustering that `method` and its settings describe. Without a method, a radius means
    /// subtractive clustering, and anything else c-means.
    ///
    /// # Errors
    /// If a setting is unknown, has the wrong type, or does not apply.
    pub fn clustering(&self) -> Result<Clustering> {
        self.begin();
        let clustering = self.described_clustering()?;
        self.require_used()?;
        Ok(clustering)
    }

    fn described_clustering(&self) -> Result<Clustering> {
        let implied = if self.has("radius") && !self.has("init") { "subtractive" } else { "fcm" };
        let method = self.choice("method", &METHODS)?.unwrap_or(implied);
        let scale = match self.choice("scale", &["range", "standard", "none"])? {
            Some("standard") => Scale::Standard,
            Some("none") => Scale::None,
            _ => Scale::Range,
        };
        ensure!(
            self.text("kernel_width") != Some("auto"),
            Incompatible,
            "a kernel's width can only be chosen against a target; give a number"
        );
        let count = if self.text("clusters") == Some("auto") { None } else { self.get("clusters")? };
        if method.ends_with("subtractive") {
            return Ok(Clustering::Subtractive(
                self.subtractive(count)?.scale(scale).kernel(self.kernel(method)?),
            ));
        }
        let settings = self.c_means(FuzzyCMeans::new(count.unwrap_or(1)), method)?.scale(scale);
        Ok(match (self.choice("init", &["k-means++", "subtractive"])?, count) {
            (Some("subtractive"), _) => Clustering::CMeansFromPeaks(settings, self.subtractive(count)?),
            (_, Some(_)) => Clustering::CMeans(settings),
            (_, None) => Clustering::CMeansChoosingCount(settings),
        })
    }

    pub(super) fn subtractive(&self, count: Option<usize>) -> Result<Subtractive> {
        let mut settings = self.apply("squash", Subtractive::new(), Subtractive::squash)?;
        if self.has("radius") {
            settings = settings.radii(self.list("radius")?);
        }
        if let Some(count) = count {
            settings = settings.clusters(count);
        } else {
            settings = self.apply("accept", settings, Subtractive::accept)?;
            settings = self.apply("reject", settings, Subtractive::reject)?;
        }
        self.apply("all_pairs", settings, Subtractive::all_pairs)
    }

    pub(super) fn c_means(&self, settings: FuzzyCMeans, method: &str) -> Result<FuzzyCMeans> {
        let settings =
            self.apply("fuzzifier", settings.kernel(self.kernel(method)?), FuzzyCMeans::fuzzifier)?;
        let settings = self.apply("max_iterations", settings, FuzzyCMeans::max_iterations)?;
        let settings = self.apply("tolerance", settings, FuzzyCMeans::tolerance)?;
        self.apply("seed", settings, FuzzyCMeans::seed)
    }
}
