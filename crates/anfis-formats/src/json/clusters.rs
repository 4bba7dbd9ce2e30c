//! The file of fitted clusters.

use anfis_cluster::{Clusters, FuzzyClusters, SubtractiveClusters};
use anfis_core::Result;
use serde::{Deserialize, Serialize};

use super::envelope::{self, Document};

#[derive(Serialize, Deserialize)]
struct ClustersFile {
    clusters: MethodFile,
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
    const VERSION: u64 = 1;
}

/// The text of a file. Numbers read back exactly.
///
/// # Errors
/// If the clusters have a custom kernel, which cannot be saved.
pub fn to_json(clusters: &Clusters) -> Result<String> {
    let clusters = match clusters.clone() {
        Clusters::Subtractive(clusters) => MethodFile::Subtractive(clusters),
        Clusters::CMeans(clusters) => MethodFile::CMeans(clusters),
    };
    envelope::to_string(&ClustersFile { clusters })
}

/// Reads the text of a file.
///
/// # Errors
/// If it is of another format or a newer version, cut short, or damaged.
pub fn from_json(text: &str) -> Result<Clusters> {
    Ok(match envelope::from_str::<ClustersFile>(text)?.clusters {
        MethodFile::Subtractive(clusters) => Clusters::Subtractive(clusters),
        MethodFile::CMeans(clusters) => Clusters::CMeans(clusters),
    })
}
