//! The course of a fit: c-means first, then any shapes, and then any outliers.

use anfis_core::{
    AsObservations, Error, Matrix, Observations, Observer, Result, Scale, Silent, UncheckedSamples,
    UncheckedScaling, check,
};
use anfis_kernel::{Distance, Kernel};

use crate::assignment::Sharing;
use crate::clusters::Parts;
use crate::descent::{Descent, Run};
use crate::ellipsoids::{Ellipsoids, Prior, Volume};
use crate::points::Points;
use crate::prototypes::Prototypes;
use crate::reach::Reach;
use crate::rows::Rows;
use crate::starts::{Search, Starts};
use crate::{ClusterMethod, FuzzyCMeans, FuzzyClusters, can_compare_shapes, far_rows};

const STARTS_OF_POINTS: Starts = Starts { most: 10, patience: 3 };
/// Shapes have many more poor minima.
const STARTS_OF_SHAPES: Starts = Starts { most: 30, patience: 10 };
/// The imaginary rows' correlations are at most this, so that they are never flat themselves.
const MOST_TRUST: f64 = 0.999;
const ROUGH_TOLERANCE: f64 = 1e-3;
/// No imaginary row has less than this share of its column's variance, and no cluster reaches less than this
/// share of the squared spread.
const LEAST_VARIANCE: f64 = 1e-10;

impl FuzzyCMeans {
    /// Finds the clusters. An iteration takes time in rows × columns × clusters, and with shapes that times
    /// the columns. The working memory is one copy of the data.
    ///
    /// # Errors
    /// If the data is empty, not finite, or has fewer distinct rows than clusters, or if a setting is
    /// out of range.
    pub fn fit(&self, data: &(impl AsObservations + ?Sized)) -> Result<FuzzyClusters> {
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
    ) -> Result<FuzzyClusters> {
        self.fit_observations(&data.as_observations()?, weights, observer)
    }

    fn fit_observations(
        &self,
        data: &Observations,
        weights: Option<&[f64]>,
        observer: &dyn Observer,
    ) -> Result<FuzzyClusters> {
        self.check(data)?;
        check::row_weights(weights, data.rows())?;
        let data = self.profile.apply(data);
        let ignores = self.ignores_far_rows.unwrap_or(self.method.has_shapes() || self.finds_outliers());
        let mut far = if ignores { far_rows(&data, weights) } else { Vec::new() };
        let without =
            |far: &[usize]| Rows::new(&data, weights, far, self.scale.unwrap_or(Scale::None), self.clusters);
        let rows = &match without(&far) {
            // Then the far rows are needed to make up the count.
            Err(Error::TooManyClusters { .. }) if !far.is_empty() => {
                far.clear();
                without(&far)?
            }
            rows => rows?,
        };
        let rough_tolerance = self.tolerance.max(ROUGH_TOLERANCE) * rows.spread;
        let fit =
            Fit { settings: self, rows, search: Search { sample: rows.sample(), rough_tolerance, observer } };
        FuzzyClusters::try_from(Parts { far_rows: far, ..fit.run()? })
    }
}

struct Fit<'a> {
    settings: &'a FuzzyCMeans,
    rows: &'a Rows,
    search: Search<'a>,
}

impl<'a> Fit<'a> {
    fn descent(&self, sharing: Sharing) -> Descent<'a> {
        Descent {
            tiles: &self.rows.tiles,
            fuzzifier: self.settings.fuzzifier,
            max_iterations: self.settings.max_iterations,
            tolerance: self.settings.tolerance * self.rows.spread,
            abandon_on_collapse: self.settings.lower_on_collapse && sharing != Sharing::ByDensity,
            sharing,
        }
    }

    fn starts(&self, usual: Starts) -> Starts {
        let has_one = self.settings.start.is_some() || self.settings.clusters == 1;
        let chosen = if has_one { Some(1) } else { self.settings.starts };
        chosen.map_or(usual, |most| Starts { most, patience: most })
    }

    fn seeds(&self, index: usize) -> Result<Vec<f64>> {
        let FuzzyCMeans { clusters, seed, start, profile, .. } = self.settings;
        let centers = match start {
            Some(centers) => {
                let compared = profile.apply(&centers.view().into()).values().to_vec();
                self.rows
                    .scaling
                    .apply(&Matrix::new(compared, centers.columns()).unwrap_or_else(|_| centers.clone()))
            }
            None => self.rows.seeds(*clusters, seed.unwrap_or(0), index, self.search.observer)?,
        };
        Ok(centers.into_values())
    }

    fn run(&self) -> Result<Parts> {
        let (settings, rows) = (self.settings, self.rows);
        let distance = Distance::induced_by(&settings.kernel, &rows.columns, rows.spread.clamp(1e-99, 1e99))?;
        let is_on_sphere = settings.profile.is_cosine;
        let mut mean =
            Points { has_gaps: rows.has_gaps(), is_on_sphere, ..Points::new(rows.mean(), distance) };
        let mut descent = self.descent(Sharing::Whole);
        let total_scatter: Vec<f64>;
        if matches!(settings.kernel, Kernel::Multiple(_)) && mean.distance.weights().len() > 1 {
            total_scatter =
                descent.evaluate(&mean).1.scatter().iter().map(|total| total.max(1e-90)).collect();
            mean = mean.learning_weights(&total_scatter);
        }
        let start = |index: usize| Ok(mean.at(self.seeds(index)?));
        if settings.method.has_shapes() && settings.start.is_some() {
            return self.fit_shapes(self.seeds(0)?, descent.fuzzifier);
        }
        let starts = self.starts(STARTS_OF_POINTS);
        let run = self.search.best(&mut descent, starts, start(0)?, start)?;
        if settings.method.has_shapes() {
            return self.fit_shapes(run.prototypes.centers, descent.fuzzifier);
        }
        let (run, limit) = self.with_outliers(&mut descent, run, starts, start)?;
        Ok(Parts {
            kernel_shares: run.prototypes.kernel_shares(),
            distance: run.prototypes.distance.clone(),
            ..self.parts(&run.prototypes.centers, &run, descent, limit)
        })
    }

    /// Starts from round clusters at these centers, which c-means found with this fuzzifier.
    fn fit_shapes(&self, centers: Vec<f64>, fuzzifier: f64) -> Result<Parts> {
        let (rows, width) = (self.rows, self.rows.columns.len());
        let varying: Vec<usize> = (0..width).filter(|&at| !rows.columns[at].is_constant()).collect();
        let centers = Matrix::computed(centers, width);
        let balls = |centers: &Matrix, variance: f64| {
            Ellipsoids::round(centers, varying.clone(), Volume::Equal, variance)
        };
        let equal_volumes = Descent { fuzzifier, ..self.descent(Sharing::Whole) };

        let unit_balls = balls(&centers, 1.0)?.with(Volume::Equal, Prior::default(), rows.has_gaps());
        // Uncorrelated imaginary rows would favor one huge cluster wherever columns go together.
        let trust = (rows.tiles.rows() as f64 / (rows.tiles.rows() + varying.len()) as f64).min(MOST_TRUST);
        let floor = |column: usize| LEAST_VARIANCE * rows.columns[column].deviation.powi(2);
        let covariance = unit_balls.pooled_covariance(&equal_volumes.evaluate(&unit_balls).1, trust, floor);
        let imaginary_rows = self.settings.regularization.unwrap_or(varying.len().max(1) as f64);
        let prior = Prior { rows: imaginary_rows, row_weight: rows.row_weight, covariance };
        let variance = prior.mean_variance(varying.len()).max(f64::MIN_POSITIVE);

        let round = balls(&centers, variance)?.with(Volume::Equal, prior.clone(), rows.has_gaps());
        let at_mean = round.alike_at(rows.mean());
        let (like_all_rows, _) = at_mean.updated(&equal_volumes.evaluate(&at_mean).1, 1.0);
        let seeded = |index: usize| {
            Ok(if index % 2 == 1 { &like_all_rows } else { &round }.alike_at(self.seeds(index)?))
        };

        let has_rows = can_compare_shapes(rows.tiles.rows(), varying.len(), centers.rows());
        let starts = self.starts(if has_rows { STARTS_OF_SHAPES } else { Starts { most: 1, patience: 1 } });
        let (mut descent, run);
        if self.settings.method == ClusterMethod::GathGeva {
            // From most starts Gath-Geva hardly moves, so the shapes are first found at equal volumes.
            let rough =
                Descent { tiles: rows.sample(), tolerance: self.search.rough_tolerance, ..equal_volumes };
            let by_density = |shapes: Ellipsoids| shapes.with(Volume::Own, prior.clone(), rows.has_gaps());
            let later = |index| Ok(by_density(rough.run(seeded(index)?, self.search.observer)?.prototypes));
            descent = self.descent(Sharing::ByDensity);
            run = (self.search.best(&mut descent, starts, by_density(round.clone()), later)?, None);
        } else {
            descent = equal_volumes;
            let best = self.search.best(&mut descent, starts, round.clone(), seeded)?;
            run = self.with_outliers(&mut descent, best, starts, seeded)?;
        }
        let (run, limit) = run;
        Ok(Parts {
            shapes: Some(run.prototypes.clone()),
            ..self.parts(&run.prototypes.centers, &run, descent, limit)
        })
    }

    /// Goes on with a noise cluster or with typicalities, if either is asked for. Also gives the squared
    /// distance beyond which a row is an outlier.
    fn with_outliers<P: Prototypes + Clone>(
        &self,
        descent: &mut Descent,
        mut run: Run<P>,
        starts: Starts,
        later: impl Fn(usize) -> Result<P>,
    ) -> Result<(Run<P>, Option<f64>)> {
        if !self.settings.finds_outliers() {
            return Ok((run, None));
        }
        let given = self.settings.noise_distance.map(|distance| distance * distance);
        let reach = |run: &Run<P>| {
            Reach::of(&run.prototypes, self.rows.sample(), given, LEAST_VARIANCE * self.rows.spread.powi(2))
        };
        // Outliers have pulled at the centers and so widened the clusters, or have even taken one.
        descent.sharing = Sharing::WithNoise(reach(&run).limit);
        run = self.search.best(descent, starts, run.prototypes, later)?;
        let Reach { limit, sizes } = reach(&run);
        descent.sharing = if self.settings.method == ClusterMethod::Possibilistic {
            Sharing::Typical(sizes)
        } else {
            Sharing::WithNoise(limit)
        };
        Ok((self.search.run_until_apart(descent, &run.prototypes)?, Some(limit)))
    }

    fn parts<P>(&self, centers: &[f64], run: &Run<P>, descent: Descent, outlier_limit: Option<f64>) -> Parts {
        let width = self.rows.columns.len();
        Parts {
            centers: self.rows.scaling.restore(&Matrix::computed(centers.to_vec(), width)),
            fuzzifier: descent.fuzzifier,
            sharing: descent.sharing,
            outlier_limit,
            objective: run.objective,
            iterations: run.iterations,
            stop: run.stop,
            kernel_shares: vec![1.0],
            scaling: self.rows.scaling.clone(),
            profile: self.settings.profile,
            distance: Distance::euclidean(width),
            shapes: None,
            far_rows: Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use anfis_testkit::normal;

    use super::*;

    fn assert_descends(rows: &Rows, start: impl Prototypes + Clone, sharing: Sharing) {
        let objective = |max_iterations| {
            let (tiles, sharing) = (&rows.tiles, sharing.clone());
            let descent = Descent {
                tiles,
                fuzzifier: 1.5,
                max_iterations,
                tolerance: 0.0,
                abandon_on_collapse: false,
                sharing,
            };
            descent.run(start.clone(), &Silent).unwrap().objective
        };
        let objectives: Vec<f64> = (0..25).map(objective).collect();
        assert!(objectives.is_sorted_by(|a, b| *b <= a + 1e-12 * a.abs()), "{sharing:?}: {objectives:?}");
        assert!(objectives[24] < objectives[0]);
    }

    #[test]
    fn no_method_raises_its_objective() {
        for (seed, has_gaps) in (0..6).zip([false, true].into_iter().cycle()) {
            let mut cells = normal(150, 3, seed).into_values();
            cells.iter_mut().step_by(7).filter(|_| has_gaps).for_each(|cell| *cell = f64::NAN);
            let rows = &Rows::new(&Observations::new(cells, 3).unwrap(), None, &[], Scale::None, 4).unwrap();
            let centers = normal(4, 3, seed + 10);
            let points =
                Points { has_gaps, ..Points::new(centers.values().to_vec(), Distance::euclidean(3)) };
            let shapes = |volume| {
                let prior = Prior {
                    rows: 3.0,
                    row_weight: rows.row_weight,
                    covariance: vec![0.5, 0.1, 0.5, 0.0, -0.2, 0.5],
                };
                Ellipsoids::round(&centers, vec![0, 1, 2], volume, 1.0).unwrap().with(volume, prior, has_gaps)
            };
            for sharing in [Sharing::Whole, Sharing::WithNoise(4.0), Sharing::Typical(vec![1.5; 4])] {
                assert_descends(rows, points.clone(), sharing);
            }
            assert_descends(rows, shapes(Volume::Equal), Sharing::Whole);
            assert_descends(rows, shapes(Volume::Equal), Sharing::WithNoise(4.0));
            assert_descends(rows, shapes(Volume::Own), Sharing::ByDensity);
        }
    }
}
