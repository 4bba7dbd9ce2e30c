//! The file of fitted clusters.

use anfis_cluster::{Clusters, FuzzyClusters, SubtractiveClusters};
use anfis_core::{Result, check};
use anfis_table::Schema;
use serde::{Deserialize, Serialize};

use super::envelope::{self, Document};

#[derive(Serialize, Deserialize)]
struct ClustersFile {
    clusters: MethodFile,
    /// Without names, columns go by position.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    columns: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    file_columns: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    missing_marks: Vec<String>,
}

/// Each method's crate has the saved form of its clusters, since `anfis-cluster` alone can save them.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum MethodFile {
    Subtractive(SubtractiveClusters),
    CMeans(FuzzyClusters),
}

impl Document for ClustersFile {
    const FORMAT: &str = "anfis-clusters";
    const VERSION: u64 = 2;
}

/// The text of a file. Numbers read back exactly.
///
/// # Errors
/// If the clusters have a custom kernel, which cannot be saved.
pub fn to_json(clusters: &Clusters) -> Result<String> {
    write(clusters, None)
}

/// Reads the text of a file.
///
/// # Errors
/// If it is of another format or a newer version, cut short, or damaged.
pub fn from_json(text: &str) -> Result<Clusters> {
    Ok(read(text)?.0)
}

/// Whether a file holds clusters, and not a model.
#[doc(hidden)]
pub fn holds_clusters(bytes: &[u8]) -> bool {
    envelope::has_format::<ClustersFile>(bytes)
}

#[doc(hidden)]
pub fn write(clusters: &Clusters, schema: Option<&Schema>) -> Result<String> {
    let clusters = match clusters.clone() {
        Clusters::Subtractive(clusters) => MethodFile::Subtractive(clusters),
        Clusters::CMeans(clusters) => MethodFile::CMeans(clusters),
    };
    envelope::to_string(&ClustersFile {
        clusters,
        columns: schema.map(Schema::input_names).unwrap_or_default(),
        file_columns: schema.map(Schema::file_columns).unwrap_or_default().to_vec(),
        missing_marks: schema.map(Schema::missing_marks).unwrap_or_default().to_vec(),
    })
}

#[doc(hidden)]
pub fn read(text: &str) -> Result<(Clusters, Option<Schema>)> {
    let ClustersFile { clusters, columns, file_columns, missing_marks } = envelope::from_str(text)?;
    let clusters = match clusters {
        MethodFile::Subtractive(clusters) => Clusters::Subtractive(clusters),
        MethodFile::CMeans(clusters) => Clusters::CMeans(clusters),
    };
    if columns.is_empty() {
        return Ok((clusters, None));
    }
    check::count("column names", clusters.centers().columns(), columns.len())?;
    let schema =
        Schema::of_points(columns)?.with_file_columns(file_columns).with_missing_marks(missing_marks);
    Ok((clusters, Some(schema)))
}
