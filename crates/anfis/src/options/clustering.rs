//! From named settings to a clustering.

use anfis_cluster::{
    ClusterMethod, Clusters, CountScore, FuzzyCMeans, Grouping, Profile, Subtractive, choose_count,
};
use anfis_core::{AsObservations, Error, Matrix, Observer, Result, Scale, ensure};

use super::values::Options;

const METHODS: [&str; 7] = [
    "subtractive",
    "kernel-subtractive",
    "fcm",
    "kernel-fcm",
    "gustafson-kessel",
    "gath-geva",
    "possibilistic",
];

/// What [`Clustering::run`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Clustered {
    /// The clusters.
    pub clusters: Clusters,
    /// How distinct they are, if their count was chosen.
    pub grouping: Option<Grouping>,
    /// The counts that were tried, if any.
    pub scores: Vec<CountScore>,
}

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
    pub fn fit(
        &self,
        data: &(impl AsObservations + ?Sized),
        weights: Option<&[f64]>,
        observer: &dyn Observer,
    ) -> Result<Clusters> {
        Ok(self.run(data, weights, observer)?.clusters)
    }

    /// The same, with the grounds for their count.
    ///
    /// # Errors
    /// As [`fit`](Self::fit).
    pub fn run(
        &self,
        data: &(impl AsObservations + ?Sized),
        weights: Option<&[f64]>,
        observer: &dyn Observer,
    ) -> Result<Clustered> {
        let data = &data.as_observations()?;
        let clusters = match self {
            Self::Subtractive(settings) => settings.fit_with(data, weights, observer)?.into(),
            Self::CMeans(settings) => settings.fit_with(data, weights, observer)?.into(),
            Self::CMeansFromPeaks(settings, peaks) => {
                let compared = settings.chosen_profile().apply(data);
                let start = peaks.fit_with(&compared, weights, observer)?.centers().clone();
                settings.clone().start(start).fit_with(data, weights, observer)?.into()
            }
            Self::CMeansChoosingCount(settings) => {
                let choice = choose_count(settings, data, weights, observer)?;
                return Ok(Clustered {
                    clusters: choice.clusters.into(),
                    grouping: Some(choice.grouping),
                    scores: choice.details,
                });
            }
        };
        Ok(Clustered { clusters, grouping: None, scores: Vec::new() })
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
        let scale = self.choice("scale", &["range", "standard", "none"])?.map(|name| match name {
            "standard" => Scale::Standard,
            "none" => Scale::None,
            _ => Scale::Range,
        });
        ensure!(
            self.text("kernel_width") != Some("auto"),
            Incompatible,
            "a kernel's width can only be chosen against a target; give a number"
        );
        let count = if self.text("clusters") == Some("auto") { None } else { self.get("clusters")? };
        if method.ends_with("subtractive") {
            return Ok(Clustering::Subtractive(
                self.subtractive(count)?.scale(scale.unwrap_or(Scale::Range)).kernel(self.kernel(method)?),
            ));
        }
        let mut settings = self.c_means(FuzzyCMeans::new(count.unwrap_or(1)), method)?;
        settings = self.apply("starts", settings, FuzzyCMeans::starts)?;
        settings = self.apply("noise_distance", settings, FuzzyCMeans::noise_distance)?;
        if self.get("noise")? == Some(true) {
            settings = settings.noise();
        }
        if self.get("standardize_rows")? == Some(true) {
            settings = settings.standardize_rows();
        }
        if self.choice("distance", &["euclidean", "cosine"])? == Some("cosine") {
            settings = settings.cosine();
        }
        // Scaling the columns would bend the rows' patterns.
        let has_profile = settings.chosen_profile() != Profile::default();
        settings = settings.scale(scale.unwrap_or(if has_profile { Scale::None } else { Scale::Range }));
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
        let settings = settings.method(match method {
            "gustafson-kessel" => ClusterMethod::GustafsonKessel,
            "gath-geva" => ClusterMethod::GathGeva,
            "possibilistic" => ClusterMethod::Possibilistic,
            _ => ClusterMethod::default(),
        });
        let settings = self.apply("regularization", settings, FuzzyCMeans::regularization)?;
        let settings =
            self.apply("fuzzifier", settings.kernel(self.kernel(method)?), FuzzyCMeans::fuzzifier)?;
        let settings = self.apply("max_iterations", settings, FuzzyCMeans::max_iterations)?;
        let settings = self.apply("tolerance", settings, FuzzyCMeans::tolerance)?;
        self.apply("seed", settings, FuzzyCMeans::seed)
    }
}
