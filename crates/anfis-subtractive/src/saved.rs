//! Subtractive clusters as files hold them.

use anfis_core::{Error, Matrix, Result};
use anfis_kernel::SavedDistance;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::clusters::{Parts, SubtractiveClusters};

#[derive(Serialize, Deserialize)]
struct SavedClusters {
    centers: Vec<Vec<f64>>,
    center_rows: Vec<usize>,
    potentials: Vec<f64>,
    widths: Vec<f64>,
    radius: f64,
    /// Each column's offset and unit.
    scaling: Vec<(f64, f64)>,
    distance: SavedDistance,
}

impl TryFrom<&Parts> for SavedClusters {
    type Error = Error;

    fn try_from(parts: &Parts) -> Result<Self> {
        Ok(Self {
            centers: parts.centers.to_rows(),
            center_rows: parts.center_rows.clone(),
            potentials: parts.potentials.clone(),
            widths: parts.widths.clone(),
            radius: parts.radius,
            scaling: parts.scaling.pairs().collect(),
            distance: (&parts.distance).try_into()?,
        })
    }
}

impl TryFrom<SavedClusters> for SubtractiveClusters {
    type Error = Error;

    fn try_from(saved: SavedClusters) -> Result<Self> {
        Self::try_from(Parts {
            centers: Matrix::from_rows(&saved.centers)?,
            center_rows: saved.center_rows,
            potentials: saved.potentials,
            widths: saved.widths,
            radius: saved.radius,
            scaling: saved.scaling.try_into()?,
            distance: saved.distance.try_into()?,
        })
    }
}

impl Serialize for SubtractiveClusters {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedClusters::try_from(&self.0).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SubtractiveClusters {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedClusters::deserialize(deserializer)?.try_into().map_err(de::Error::custom)
    }
}
