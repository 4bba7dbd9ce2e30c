//! C-means clusters as files hold them.

use anfis_core::{Error, Matrix, Result, Stop};
use anfis_kernel::SavedDistance;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::assignment::Sharing;
use crate::clusters::{FuzzyClusters, Parts};
use crate::ellipsoids::{Ellipsoids, Volume};
use crate::method::Profile;

#[derive(Serialize, Deserialize)]
struct SavedClusters {
    centers: Vec<Vec<f64>>,
    fuzzifier: f64,
    objective: f64,
    iterations: usize,
    stop: SavedStop,
    kernel_shares: Vec<f64>,
    /// Each column's offset and unit.
    scaling: Vec<(f64, f64)>,
    distance: SavedDistance,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shapes: Option<SavedShapes>,
    /// The squared distance beyond which a row is an outlier.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    outlier_limit: Option<f64>,
    /// For the possibilistic method, each cluster's γ.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sizes: Option<Vec<f64>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    standardize_rows: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    cosine: bool,
}

#[derive(Serialize, Deserialize)]
struct SavedShapes {
    equal_volumes: bool,
    /// Those that vary.
    columns: Vec<usize>,
    /// For each cluster, the lower triangle of its covariance in those columns, and its share of the rows.
    clusters: Vec<(Vec<f64>, f64)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedStop {
    Converged,
    IterationLimit,
}

impl TryFrom<&Parts> for SavedClusters {
    type Error = Error;

    fn try_from(parts: &Parts) -> Result<Self> {
        Ok(Self {
            centers: parts.centers.to_rows(),
            fuzzifier: parts.fuzzifier,
            objective: parts.objective,
            iterations: parts.iterations,
            stop: if parts.stop == Stop::Converged {
                SavedStop::Converged
            } else {
                SavedStop::IterationLimit
            },
            kernel_shares: parts.kernel_shares.clone(),
            scaling: parts.scaling.pairs().collect(),
            distance: (&parts.distance).try_into()?,
            shapes: parts.shapes.as_ref().map(|shapes| SavedShapes {
                equal_volumes: shapes.volume == Volume::Equal,
                columns: shapes.columns.clone(),
                clusters: shapes.shapes().map(|(covariance, share)| (covariance.to_vec(), share)).collect(),
            }),
            outlier_limit: parts.outlier_limit,
            sizes: if let Sharing::Typical(sizes) = &parts.sharing { Some(sizes.clone()) } else { None },
            standardize_rows: parts.profile.is_standardized,
            cosine: parts.profile.is_cosine,
        })
    }
}

impl TryFrom<SavedClusters> for FuzzyClusters {
    type Error = Error;

    fn try_from(saved: SavedClusters) -> Result<Self> {
        let centers = Matrix::from_rows(&saved.centers)?;
        let shapes = saved.shapes.map(|SavedShapes { equal_volumes, columns, clusters }| {
            Ellipsoids::new(
                &centers,
                columns,
                if equal_volumes { Volume::Equal } else { Volume::Own },
                clusters,
            )
        });
        let shapes = shapes.transpose()?;
        let sharing = match (saved.sizes, saved.outlier_limit) {
            _ if shapes.as_ref().is_some_and(|shapes| shapes.volume == Volume::Own) => Sharing::ByDensity,
            (Some(sizes), _) => Sharing::Typical(sizes),
            (None, limit) => limit.map_or(Sharing::Whole, Sharing::WithNoise),
        };
        Self::try_from(Parts {
            centers,
            shapes,
            sharing,
            outlier_limit: saved.outlier_limit,
            profile: Profile { is_standardized: saved.standardize_rows, is_cosine: saved.cosine },
            far_rows: Vec::new(),
            fuzzifier: saved.fuzzifier,
            objective: saved.objective,
            iterations: saved.iterations,
            stop: match saved.stop {
                SavedStop::Converged => Stop::Converged,
                SavedStop::IterationLimit => Stop::IterationLimit,
            },
            kernel_shares: saved.kernel_shares,
            scaling: saved.scaling.try_into()?,
            distance: saved.distance.try_into()?,
        })
    }
}

impl Serialize for FuzzyClusters {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedClusters::try_from(&self.0).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for FuzzyClusters {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedClusters::deserialize(deserializer)?.try_into().map_err(de::Error::custom)
    }
}
