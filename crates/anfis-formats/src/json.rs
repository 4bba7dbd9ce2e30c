//! The versioned JSON files. `docs/formats.md` describes every field.

use anfis_cluster::Clusters;
use anfis_core::{Result, ensure, error};
use anfis_functions::FittedFunctions;
use anfis_table::Schema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Record, RulesFile};

/// The version that this release writes, and the newest that it reads.
pub const VERSION: u64 = 1;

/// Something that is saved as a JSON file of its own.
pub trait Document: Serialize + DeserializeOwned {
    /// The value of the file's `format` field.
    const FORMAT: &str;
}

/// The contents of a model file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModelFile {
    /// The columns read and predicted.
    pub schema: Schema,
    /// What predicts.
    pub predictor: PredictorFile,
    /// The linear model of the training rows, for comparison.
    pub baseline: Option<RulesFile>,
    /// Facts about the fit.
    pub record: Record,
}

/// What predicts, in a model file.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PredictorFile {
    /// A rule base.
    Rules(RulesFile),
    /// Fuzzy functions.
    Functions(FittedFunctions),
}

/// The contents of a file of fitted clusters.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClustersFile {
    /// The clusters.
    pub clusters: Clusters,
}

impl Document for ModelFile {
    const FORMAT: &str = "anfis-model";
}

impl Document for ClustersFile {
    const FORMAT: &str = "anfis-clusters";
}

#[derive(Serialize)]
struct Envelope<'a, T> {
    format: &'static str,
    version: u64,
    #[serde(flatten)]
    contents: &'a T,
}

#[derive(Deserialize)]
struct Heading {
    format: Option<String>,
    version: Option<u64>,
}

/// The text of a file. Numbers read back exactly.
///
/// # Errors
/// If it holds a custom kernel, which cannot be saved.
pub fn to_string<T: Document>(contents: &T) -> Result<String> {
    serde_json::to_string(&Envelope { format: T::FORMAT, version: VERSION, contents })
        .map(|text| text + "\n")
        .map_err(|cause| error!(Unsupported, "this cannot be saved: {cause}"))
}

/// Reads the text of a file.
///
/// # Errors
/// If it is of another format or a newer version, cut short, or damaged.
pub fn from_str<T: Document>(text: &str) -> Result<T> {
    let damaged = |cause: serde_json::Error| {
        error!(Malformed, "the file is {}: {cause}", if cause.is_eof() { "cut short" } else { "damaged" })
    };
    let foreign = format!("this is not an {} file", T::FORMAT);
    ensure!(text.trim_start().starts_with('{'), Malformed, "{foreign}");
    let Heading { format, version } = serde_json::from_str(text).map_err(damaged)?;
    ensure!(format.as_deref() == Some(T::FORMAT), Malformed, "{foreign}");
    match version {
        Some(VERSION) => serde_json::from_str(text).map_err(damaged),
        Some(newer) if newer > VERSION => Err(error!(
            Unsupported,
            "the file has format version {newer}, and this release reads up to {VERSION}; upgrade anfis"
        )),
        _ => Err(error!(Malformed, "the file is damaged: it has no valid version")),
    }
}
