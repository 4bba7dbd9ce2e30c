//! Fitted clusters.

use std::collections::HashMap;
use std::path::PathBuf;

use anfis::cluster::Clusters::{CMeans, Subtractive};
use anfis::cluster::Validity;
use anfis::formats::{clusters as file, disk};
use numpy::{PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::data::{Grid, to_array};
use crate::errors::{exception, unused};
use crate::settings::{self, Parameters};
use crate::threads;

#[pyclass(frozen, module = "anfis_rs._native")]
pub struct Clusters(anfis::cluster::Clusters);

#[pymethods]
impl Clusters {
    #[new]
    fn from_json(text: &str) -> PyResult<Self> {
        file::from_json(text).map(Self).map_err(exception)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        Ok((file::to_json(&self.0).map_err(exception)?,))
    }

    /// The clusters, and the text of any warnings.
    #[staticmethod]
    fn fit(
        py: Python,
        rows: PyReadonlyArray2<f64>,
        weights: Option<PyReadonlyArray1<f64>>,
        parameters: Parameters,
        start: Option<PyReadonlyArray2<f64>>,
        n_jobs: Option<isize>,
    ) -> PyResult<(Self, Vec<String>)> {
        let rows = Grid::of(&rows)?;
        let start = start.as_ref().map(Grid::of).transpose()?;
        let weights = weights.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        threads::run_interruptibly(py, n_jobs, |observer| {
            let options = settings::options(parameters);
            let mut clustering = options.clustering()?;
            if let Some(start) = start {
                clustering = clustering.starting_from(start.samples()?.into_owned())?;
            }
            Ok((Self(clustering.fit(&rows.samples()?, weights, observer)?), unused(&options)))
        })
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        file::to_json(&self.0).and_then(|text| disk::write(&path, text.as_bytes())).map_err(exception)
    }

    fn labels<'py>(
        &self,
        py: Python<'py>,
        rows: PyReadonlyArray2<f64>,
        n_jobs: Option<isize>,
    ) -> PyResult<Bound<'py, PyArray1<isize>>> {
        let rows = Grid::of(&rows)?;
        let labels = threads::run(py, n_jobs, || self.0.labels(&rows.samples()?))?;
        Ok(PyArray1::from_vec(py, labels.into_iter().map(usize::cast_signed).collect()))
    }

    fn memberships<'py>(
        &self,
        py: Python<'py>,
        rows: PyReadonlyArray2<f64>,
        n_jobs: Option<isize>,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let rows = Grid::of(&rows)?;
        to_array(py, threads::run(py, n_jobs, || self.0.memberships(&rows.samples()?))?)
    }

    /// The validity indices of c-means clusters, by name.
    fn validity(
        &self,
        py: Python,
        rows: PyReadonlyArray2<f64>,
        n_jobs: Option<isize>,
    ) -> PyResult<HashMap<&str, Option<f64>>> {
        let (CMeans(clusters), rows) = (&self.0, Grid::of(&rows)?) else {
            return Ok(HashMap::new());
        };
        let indices = threads::run(py, n_jobs, || Validity::of(clusters, &rows.samples()?))?;
        Ok(HashMap::from([
            ("partition_coefficient", Some(indices.partition_coefficient)),
            ("partition_entropy", Some(indices.partition_entropy)),
            ("xie_beni", indices.xie_beni),
            ("fukuyama_sugeno", Some(indices.fukuyama_sugeno)),
        ]))
    }

    /// The estimator's fitted attributes, by name.
    fn attributes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let attributes = PyDict::new(py);
        let centers = self.0.centers();
        attributes.set_item("cluster_centers_", to_array(py, centers.clone())?)?;
        attributes.set_item("n_clusters_", centers.rows())?;
        attributes.set_item("n_features_in_", centers.columns())?;
        match &self.0 {
            CMeans(clusters) => {
                attributes.set_item("n_iter_", clusters.iterations())?;
                attributes.set_item("m_", clusters.fuzzifier())?;
                attributes.set_item("objective_", clusters.objective())?;
                attributes.set_item("kernel_shares_", PyArray1::from_slice(py, clusters.kernel_shares()))?;
            }
            Subtractive(clusters) => {
                attributes.set_item(
                    "center_indices_",
                    PyArray1::from_iter(py, clusters.center_rows().iter().map(|row| row.cast_signed())),
                )?;
                attributes.set_item("widths_", PyArray1::from_slice(py, clusters.widths()))?;
            }
        }
        Ok(attributes)
    }
}
