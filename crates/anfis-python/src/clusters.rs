//! Fitted clusters.

use std::collections::HashMap;
use std::path::PathBuf;

use anfis::cluster::Clusters::{CMeans, Subtractive};
use anfis::cluster::{CountScore, Silhouette, Validity};
use anfis::{ClusterModel, Note, Observations};
use numpy::{PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::data::{Grid, to_array};
use crate::errors::{exception, unused, warnings};
use crate::settings::{self, Parameters};
use crate::threads;

/// An array, and whether its NaNs are missing cells.
#[derive(FromPyObject)]
pub struct Cells<'py>(PyReadonlyArray2<'py, f64>, bool);

impl Cells<'_> {
    /// What checks the values, on whichever thread.
    fn later<'a>(&'a self) -> PyResult<impl Fn() -> anfis::Result<Observations<'a>> + Send + use<'a>> {
        let (grid, may_have_gaps) = (Grid::of(&self.0)?, self.1);
        Ok(move || if may_have_gaps { grid.observations() } else { grid.samples().map(Observations::from) })
    }
}

/// How distinct the groups are, and for each count tried its silhouettes, separate groups and evidence.
type Count = (Option<&'static str>, Vec<(usize, Option<f64>, Option<f64>, usize, Option<f64>)>);

type Described = (String, f64, f64);

#[pyclass(frozen, module = "anfis_rs._native")]
pub struct Clusters(ClusterModel);

#[pymethods]
impl Clusters {
    #[new]
    fn from_json(text: &str) -> PyResult<Self> {
        ClusterModel::from_json(text).map(Self).map_err(exception)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        Ok((self.0.to_json().map_err(exception)?,))
    }

    /// The clusters, the grounds for their count, and the text of any warnings.
    #[staticmethod]
    fn fit(
        py: Python,
        rows: Cells,
        names: Option<Vec<String>>,
        weights: Option<PyReadonlyArray1<f64>>,
        parameters: Parameters,
        start: Option<PyReadonlyArray2<f64>>,
        n_jobs: Option<isize>,
    ) -> PyResult<(Self, Count, Vec<String>)> {
        let rows = rows.later()?;
        let start = start.as_ref().map(Grid::of).transpose()?;
        let weights = weights.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        threads::run_interruptibly(py, n_jobs, move |observer| {
            let options = settings::options(parameters);
            let mut clustering = options.clustering()?;
            if let Some(start) = start {
                clustering = clustering.starting_from(start.samples()?.into_owned())?;
            }
            let found = clustering.run(&rows()?, weights, observer)?;
            let mut notes = unused(&options);
            if let CMeans(fuzzy) = &found.clusters
                && !fuzzy.far_rows().is_empty()
            {
                notes
                    .extend(warnings(&[Note::FarRows(fuzzy.far_rows().iter().map(|row| row + 1).collect())]));
            }
            let score = |it: &CountScore| {
                let (crisp, fuzzy) = it.silhouette.map(|it| (it.crisp, it.fuzzy)).unzip();
                (it.count, crisp, fuzzy, it.separate, it.evidence)
            };
            let count = (found.grouping.map(|it| it.name()), found.scores.iter().map(score).collect());
            let model = ClusterModel::new(found.clusters);
            Ok((Self(if let Some(names) = names { model.named(names)? } else { model }), count, notes))
        })
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.0.save(path).map_err(exception)
    }

    /// The clusters in a file, unless it holds something else.
    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Option<Self>> {
        ClusterModel::is_at(&path).then(|| ClusterModel::load(&path).map(Self).map_err(exception)).transpose()
    }

    fn names(&self) -> Option<Vec<String>> {
        self.0.names()
    }

    /// An outlier's label is -1.
    fn labels<'py>(
        &self,
        py: Python<'py>,
        rows: Cells,
        n_jobs: Option<isize>,
    ) -> PyResult<Bound<'py, PyArray1<isize>>> {
        let rows = rows.later()?;
        let labels = threads::run(py, n_jobs, move || self.0.clusters().assign(&rows()?))?;
        Ok(PyArray1::from_iter(py, labels.into_iter().map(|label| label.map_or(-1, usize::cast_signed))))
    }

    fn memberships<'py>(
        &self,
        py: Python<'py>,
        rows: Cells,
        n_jobs: Option<isize>,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let rows = rows.later()?;
        to_array(py, threads::run(py, n_jobs, move || self.0.clusters().memberships(&rows()?))?)
    }

    /// The whole text, and each cluster's own with its recall and precision.
    fn describe(
        &self,
        py: Python,
        rows: Cells,
        names: Vec<String>,
        n_jobs: Option<isize>,
    ) -> PyResult<(String, Vec<Described>)> {
        let rows = rows.later()?;
        let all = threads::run(py, n_jobs, move || self.0.clusters().describe(&rows()?, &names))?;
        Ok((all.to_string(), all.clusters.into_iter().map(|it| (it.text, it.recall, it.precision)).collect()))
    }

    /// The validity indices of c-means clusters, by name.
    fn validity(
        &self,
        py: Python,
        rows: Cells,
        n_jobs: Option<isize>,
    ) -> PyResult<HashMap<&str, Option<f64>>> {
        let (CMeans(clusters), rows) = (self.0.clusters(), rows.later()?) else {
            return Ok(HashMap::new());
        };
        let (indices, silhouette) = threads::run(py, n_jobs, move || {
            let rows = rows()?;
            Ok((Validity::of(clusters, &rows)?, Silhouette::of(clusters, &rows)?))
        })?;
        Ok(HashMap::from([
            ("partition_coefficient", Some(indices.partition_coefficient)),
            ("partition_entropy", Some(indices.partition_entropy)),
            ("xie_beni", indices.xie_beni),
            ("fukuyama_sugeno", Some(indices.fukuyama_sugeno)),
            ("silhouette", silhouette.map(|it| it.crisp)),
            ("fuzzy_silhouette", silhouette.map(|it| it.fuzzy)),
        ]))
    }

    /// The estimator's fitted attributes, by name.
    fn attributes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let attributes = PyDict::new(py);
        let centers = self.0.clusters().centers();
        attributes.set_item("cluster_centers_", to_array(py, centers.clone())?)?;
        attributes.set_item("n_clusters_", centers.rows())?;
        attributes.set_item("n_features_in_", centers.columns())?;
        match self.0.clusters() {
            CMeans(clusters) => {
                attributes.set_item("n_iter_", clusters.iterations())?;
                let covariances =
                    clusters.covariances().map(|all| all.into_iter().map(|it| to_array(py, it)));
                attributes.set_item(
                    "covariances_",
                    covariances.map(Iterator::collect::<PyResult<Vec<_>>>).transpose()?,
                )?;
                attributes.set_item("noise_distance_", clusters.noise_distance())?;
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
