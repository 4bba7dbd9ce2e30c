//! Clusters with the columns that they were found in, to assign new rows later.

use std::path::Path;

use anfis_cluster::Clusters;
use anfis_core::{Locate, Result, check, error};
use anfis_formats::json::clusters as file;
use anfis_table::Schema;

/// What `anfis cluster --save` writes, and Python's `save`.
///
/// ```
/// use anfis::{ClusterModel, FuzzyCMeans};
///
/// let clusters = FuzzyCMeans::new(2).fit(&[1.0, 2.0, 8.0, 9.0])?;
/// let text = ClusterModel::new(clusters).named(["depth"])?.to_json()?;
/// let saved = ClusterModel::from_json(&text)?;
/// assert_eq!(saved.names(), Some(vec!["depth".to_owned()]));
/// assert_eq!(saved.clusters().assign(&[1.5])?, saved.clusters().assign(&[3.0])?);
/// # Ok::<(), anfis::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ClusterModel {
    clusters: Clusters,
    schema: Option<Schema>,
}

impl ClusterModel {
    /// Clusters whose columns go by position.
    pub fn new(clusters: impl Into<Clusters>) -> Self {
        Self { clusters: clusters.into(), schema: None }
    }

    /// Names the columns.
    ///
    /// # Errors
    /// If a name repeats, or there is not one for each column.
    pub fn named(self, names: impl IntoIterator<Item = impl Into<String>>) -> Result<Self> {
        self.with_schema(Schema::of_points(names.into_iter().map(Into::into).collect())?)
    }

    /// Reads later files as the one that gave this schema was read.
    ///
    /// # Errors
    /// If it has another number of columns.
    pub fn with_schema(self, schema: Schema) -> Result<Self> {
        check::count("column names", self.clusters.centers().columns(), schema.width())?;
        Ok(Self { schema: Some(schema), ..self })
    }

    /// The clusters, which assign rows.
    pub fn clusters(&self) -> &Clusters {
        &self.clusters
    }

    /// The columns' names, if they have any.
    pub fn names(&self) -> Option<Vec<String>> {
        self.schema.as_ref().map(Schema::input_names)
    }

    /// How a file's columns are found. Those without names have their places for names.
    #[cfg(feature = "read")]
    pub(crate) fn schema(&self) -> Result<Schema> {
        let places: Vec<String> = (1..=self.clusters.centers().columns()).map(|it| it.to_string()).collect();
        self.schema
            .clone()
            .map_or_else(|| Ok(Schema::of_points(places.clone())?.with_file_columns(places)), Ok)
    }

    /// The text of the file.
    ///
    /// # Errors
    /// If the clusters have a custom kernel, which cannot be saved.
    pub fn to_json(&self) -> Result<String> {
        file::write(&self.clusters, self.schema.as_ref())
    }

    /// Reads the text of a file.
    ///
    /// # Errors
    /// If it is of another format or a newer version, cut short, or damaged.
    pub fn from_json(text: &str) -> Result<Self> {
        file::read(text).map(|(clusters, schema)| Self { clusters, schema })
    }

    /// Writes the file, whole or not at all.
    ///
    /// # Errors
    /// As [`to_json`](Self::to_json), and if it cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        anfis_disk::write(path.as_ref(), self.to_json()?.as_bytes())
    }

    /// Reads the file.
    ///
    /// # Errors
    /// As [`from_json`](Self::from_json), and if it cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let bytes = anfis_disk::read(path.as_ref())?;
        let text =
            str::from_utf8(&bytes).map_err(|_| error!(Malformed, "this is not an anfis-clusters file"));
        text.and_then(Self::from_json).map_err(|cause| cause.in_file(path.as_ref().display()))
    }

    /// Whether there is a file at this path that holds clusters, and not a model.
    pub fn is_at(path: impl AsRef<Path>) -> bool {
        // A pipe can be read only once.
        path.as_ref().is_file() && anfis_disk::read(path.as_ref()).is_ok_and(|it| file::holds_clusters(&it))
    }
}
