//! C-means clusters as files hold them.

use anfis_core::{Error, Matrix, Result, Stop};
use anfis_kernel::SavedDistance;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::clusters::{FuzzyClusters, Parts};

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
        })
    }
}

impl TryFrom<SavedClusters> for FuzzyClusters {
    type Error = Error;

    fn try_from(saved: SavedClusters) -> Result<Self> {
        Self::try_from(Parts {
            centers: Matrix::from_rows(&saved.centers)?,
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
