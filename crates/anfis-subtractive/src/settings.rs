//! The settings, and the fit from raw rows to clusters.

use std::f64::consts::SQRT_2;

use anfis_core::{
    AsObservations, ColumnSummary, Error, Observations, Observer, Result, Scale, Scaling, Silent,
    UncheckedSamples, UncheckedScaling, check, ensure,
};
use anfis_kernel::{Distance, Kernel};

use crate::SubtractiveClusters;
use crate::clusters::Parts;
use crate::field::Field;
use crate::peaks::{self, Acceptance};
use crate::potentials::Potentials;

/// Settings of subtractive clustering. The defaults are Chiu's, and MATLAB's.
#[derive(Clone, Debug)]
pub struct Subtractive {
    radii: Vec<f64>,
    scale: Scale,
    bounds: Option<Vec<(f64, f64)>>,
    kernel: Kernel,
    squash: f64,
    accept: Option<f64>,
    reject: Option<f64>,
    clusters: Option<usize>,
    all_pairs: bool,
}

impl Default for Subtractive {
    fn default() -> Self {
        Self {
            radii: vec![0.5],
            scale: Scale::Range,
            bounds: None,
            kernel: Kernel::Linear,
            squash: 1.25,
            accept: None,
            reject: None,
            clusters: None,
            all_pairs: false,
        }
    }
}

impl Subtractive {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// A cluster's reach, in scaled units: by default a share of each column's range. Default 0.5.
    pub fn radius(self, radius: f64) -> Self {
        self.radii([radius])
    }

    /// One radius for each column.
    pub fn radii(self, radii: impl Into<Vec<f64>>) -> Self {
        Self { radii: radii.into(), ..self }
    }

    /// How columns are scaled. Default: by their range.
    pub fn scale(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    /// The low and high value of each column to scale by, in place of the data's own. Values beyond them
    /// count as those ends, as in MATLAB.
    pub fn bounds(self, bounds: impl Into<Vec<(f64, f64)>>) -> Self {
        Self { bounds: Some(bounds.into()), ..self }
    }

    /// The kernel that induces the distance. Its default width is √2, at which near rows have
    /// their Euclidean distance and the radius keeps its meaning.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// How many radii far a center's potential is subtracted. Default 1.25.
    pub fn squash(self, squash: f64) -> Self {
        Self { squash, ..self }
    }

    /// The share of the first center's potential above which a peak is always a center. Default 0.5.
    pub fn accept(self, accept: f64) -> Self {
        Self { accept: Some(accept), ..self }
    }

    /// The share of the first center's potential at which the search stops. Default 0.15.
    pub fn reject(self, reject: f64) -> Self {
        Self { reject: Some(reject), ..self }
    }

    /// Takes exactly this many peaks, in place of judging them by `accept` and `reject`.
    pub fn clusters(self, clusters: usize) -> Self {
        Self { clusters: Some(clusters), ..self }
    }

    /// Sums over all pairs even on large data, where by default only the rows that could become a
    /// center get an exact potential. The centers are the same.
    pub fn all_pairs(self, all_pairs: bool) -> Self {
        Self { all_pairs, ..self }
    }

    /// The kernel that was set.
    pub fn chosen_kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// Finds the clusters. Memory is linear in the rows, and time at most quadratic. A center is a row, so
    /// only complete rows place the centers. The others are assigned by partial distances.
    ///
    /// # Errors
    /// If the data is empty or not finite, or a setting is out of range.
    pub fn fit(&self, data: &(impl AsObservations + ?Sized)) -> Result<SubtractiveClusters> {
        self.fit_with(data, None, &Silent)
    }

    /// [`fit`](Self::fit) with a weight for each row, and an observer.
    ///
    /// # Errors
    /// Also if a weight is negative, or the observer cancels.
    pub fn fit_with(
        &self,
        data: &(impl AsObservations + ?Sized),
        weights: Option<&[f64]>,
        observer: &dyn Observer,
    ) -> Result<SubtractiveClusters> {
        self.fit_observations(&data.as_observations()?, weights, observer)
    }

    fn fit_observations(
        &self,
        data: &Observations,
        weights: Option<&[f64]>,
        observer: &dyn Observer,
    ) -> Result<SubtractiveClusters> {
        if !data.has_gaps() {
            return self.fit_complete(data.cells(), weights, observer);
        }
        check::row_weights(weights, data.rows())?;
        let complete: Vec<usize> =
            data.gaps_per_row().enumerate().filter_map(|(row, gaps)| (gaps == 0).then_some(row)).collect();
        ensure!(
            4 * complete.len() >= data.rows(),
            TooFewRows,
            "subtractive clustering takes its centers from complete rows, and only {} of {} are; use c-means",
            complete.len(),
            data.rows()
        );
        let weights: Option<Vec<f64>> = weights.map(|all| complete.iter().map(|&row| all[row]).collect());
        Ok(self
            .fit_complete(&data.cells().pick_rows(&complete), weights.as_deref(), observer)?
            .among(&complete))
    }

    fn fit_complete(
        &self,
        data: &anfis_core::Samples,
        weights: Option<&[f64]>,
        observer: &dyn Observer,
    ) -> Result<SubtractiveClusters> {
        self.check(data.columns())?;
        let acceptance = self.acceptance()?;
        data.require_rows()?;
        check::row_weights(weights, data.rows())?;
        let data = &self.within_bounds(data)?;
        if let Some(clusters) = self.clusters {
            data.require_distinct_rows(clusters, weights)?;
        }

        let columns = ColumnSummary::weighted(data, weights);
        let radius = self.radii.iter().sum::<f64>() / self.radii.len() as f64;
        let scaling = self.scaling(&columns, radius)?;
        let columns = scaling.apply_to_summaries(&columns);
        let distance = Distance::induced_by(&self.kernel, &columns, SQRT_2)?;

        let field = Field::new(data, weights, &scaling, &distance, radius);
        let potentials = Potentials::new(&field, self.all_pairs, observer)?;
        let peaks = peaks::find(&field, potentials, acceptance, self.squash, observer)?;

        let center_rows: Vec<usize> = peaks.iter().map(|peak| field.source_rows[peak.row]).collect();
        let middle: Vec<f64> = columns.iter().map(|column| column.mean).collect();
        let widths = (distance.metric(&middle).iter().zip(scaling.units()))
            .map(|(metric, unit)| radius * unit / (8.0 * metric.max(1e-60)).sqrt())
            .collect();
        let centers = data.pick_rows(&center_rows);
        let potentials = peaks.iter().map(|peak| peak.potential).collect();
        Parts { centers, center_rows, potentials, widths, radius, scaling, distance }.try_into()
    }

    fn acceptance(&self) -> Result<Acceptance> {
        if let Some(count) = self.clusters {
            check::at_least("clusters", count, 1)?;
            return match self.accept.map(|_| "accept").or(self.reject.map(|_| "reject")) {
                Some(name) => {
                    Err(Error::Inapplicable { name, method: "a given count of clusters".to_owned() })
                }
                None => Ok(Acceptance::Count(count)),
            };
        }
        let accept = self.accept.unwrap_or(0.5);
        let reject = self.reject.unwrap_or(0.15);
        check::share("accept", accept)?;
        check::setting("reject", reject, (0.0..=accept).contains(&reject), "from 0 to `accept`")?;
        Ok(Acceptance::Ratios { accept, reject })
    }

    fn check(&self, columns: usize) -> Result<()> {
        if self.radii.len() != 1 {
            check::count("radii (one, or one per column)", columns, self.radii.len())?;
        }
        self.radii.iter().try_for_each(|&radius| check::positive("radius", radius))?;
        check::positive("squash", self.squash)?;
        ensure!(
            !matches!(self.kernel, Kernel::Multiple(_)),
            Incompatible,
            "only c-means can learn the weights of multiple kernels; give subtractive clustering one kernel"
        );
        Ok(())
    }

    fn within_bounds<'a>(&self, data: &'a anfis_core::Samples) -> Result<anfis_core::Samples<'a>> {
        let Some(bounds) = &self.bounds else { return Ok(data.view()) };
        check::count("bounds (one pair per column)", data.columns(), bounds.len())?;
        for &(low, high) in bounds {
            let ordered = low.is_finite() && high.is_finite() && low <= high;
            check::setting("bounds", (low, high), ordered, "finite, with the low value first")?;
        }
        let cells = data.values().iter().zip(bounds.iter().cycle());
        let values: Vec<f64> = cells.map(|(value, &(low, high))| value.clamp(low, high)).collect();
        anfis_core::Samples::new(values, data.columns())
    }

    /// Scales the columns, then stretches each so that the mean radius serves them all.
    fn scaling(&self, columns: &[ColumnSummary], mean_radius: f64) -> Result<Scaling> {
        let mut pairs: Vec<(f64, f64)> = self.scale.fit(columns).into();
        if let Some(bounds) = &self.bounds {
            for (pair, &(low, high)) in pairs.iter_mut().zip(bounds) {
                *pair = (low, if high > low { high - low } else { 1.0 });
            }
        }
        pairs
            .iter_mut()
            .zip(self.radii.iter().cycle())
            .for_each(|((_, unit), radius)| *unit *= radius / mean_radius);
        pairs.try_into()
    }
}
