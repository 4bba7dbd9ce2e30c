//! The fitted model.

use anfis_core::simd::{Column, Real, TILE};
use anfis_core::{
    AsSamples, Error, Matrix, Result, Samples, Scaling, UncheckedScaling, check, ensure, map_rows, vectorized,
};
use anfis_fcm::Assignment;
use anfis_kernel::Distance;

use crate::Transform;
use crate::improved::update_with_errors;
use crate::local::Form;
use crate::neighbors::Neighbors;

/// Clusters, each with its regression.
#[derive(Clone, Debug)]
pub struct FittedFunctions(Parts);

/// What [`FittedFunctions`] are made of, not yet checked against each other.
#[derive(Clone, Debug)]
pub struct Parts {
    /// What all the functions have in common.
    pub form: Form,
    /// The inputs' scaling, for distances.
    pub scaling: Scaling,
    /// A row per cluster, in the inputs' units.
    pub centers: Matrix,
    /// The rows that the improved form keeps.
    pub neighbors: Option<Neighbors>,
    /// As [`FittedFunctions::functions`].
    pub functions: Vec<Matrix>,
}

impl From<FittedFunctions> for Parts {
    fn from(fitted: FittedFunctions) -> Self {
        fitted.0
    }
}

impl TryFrom<Parts> for FittedFunctions {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self> {
        let Parts { form, scaling, centers, neighbors, functions } = &parts;
        anfis_fcm::check_fuzzifier(form.fuzzifier)?;
        centers.require_columns(scaling.columns())?;
        check::count("functions (one per cluster)", centers.rows(), functions.len())?;
        for function in functions {
            function.require_columns(form.transforms.len() + centers.columns() + 1)?;
            check::count("outputs in every function", functions[0].rows(), function.rows())?;
        }
        if let Some(Neighbors { count, rows, errors }) = neighbors {
            rows.require_columns(centers.columns())?;
            errors.require_columns(centers.rows())?;
            ensure!(
                rows.rows() == errors.rows()
                    && (1..=rows.rows()).contains(count)
                    && errors.values().iter().all(|&error| error >= 0.0),
                Inconsistent,
                "the kept training rows are inconsistent"
            );
        }
        Ok(Self(parts))
    }
}

impl Parts {
    /// Maps each tile and its memberships to `width` columns. A column after the inputs, if there
    /// is one, holds each row's place among the neighbors.
    fn map<F: FnMut(&[Column], &[Column], &mut [Column])>(
        &self,
        rows: &Samples,
        width: usize,
        worker: impl Fn() -> F + Sync,
    ) -> Matrix {
        let count = self.centers.rows();
        let inputs = self.centers.columns();
        let centers = &self.scaling.apply(&self.centers);
        let kept = self.neighbors.as_ref().map_or(0, |neighbors| neighbors.rows.rows());
        map_rows(rows, width, (count + kept) * (2 * inputs + 20) + count * width * (inputs + 40), || {
            let mut assignment = Assignment::new(count, self.form.fuzzifier);
            let distance = Distance::euclidean(inputs);
            let mut scaled = vec![Column::ZERO; inputs];
            let mut errors = vec![Column::ZERO; count];
            let mut finish = worker();
            move |tile: &mut [Column], results: &mut [Column]| {
                scaled.copy_from_slice(&tile[..inputs]);
                self.scaling.apply_to_tiles(&mut scaled);
                distance.measure(&scaled, centers.values(), &mut assignment.distances);
                if let Some(neighbors) = &self.neighbors {
                    neighbors.estimate(
                        &scaled,
                        tile.get(inputs).unwrap_or(&Column([-1.0; TILE])),
                        &mut errors,
                    );
                }
                update_with_errors(&mut assignment, &errors);
                finish(&tile[..inputs], &assignment.memberships, results);
            }
        })
    }

    pub(crate) fn memberships(&self, rows: &Samples) -> Matrix {
        self.map(rows, self.centers.rows(), || {
            |_: &[Column], memberships: &[Column], results: &mut [Column]| {
                results.copy_from_slice(memberships)
            }
        })
    }
}

impl FittedFunctions {
    /// The centers, in the inputs' units.
    pub fn centers(&self) -> &Matrix {
        &self.0.centers
    }

    /// The transforms of the membership that each function uses.
    pub fn transforms(&self) -> &[Transform] {
        &self.0.form.transforms
    }

    /// Each cluster's function, with a row per output: the slopes on the transforms, those on the
    /// inputs, and the constant.
    pub fn functions(&self) -> &[Matrix] {
        &self.0.functions
    }

    /// The number of targets or classes.
    pub fn outputs(&self) -> usize {
        self.0.functions[0].rows()
    }

    /// Whether the outputs are class probabilities.
    pub fn has_classes(&self) -> bool {
        self.0.form.classes
    }

    /// Each row's membership in each cluster.
    ///
    /// # Errors
    /// If the rows are not finite or have the wrong width.
    pub fn memberships(&self, inputs: &(impl AsSamples + ?Sized)) -> Result<Matrix> {
        let inputs = inputs.as_samples()?;
        inputs.require_columns(self.centers().columns())?;
        Ok(self.0.memberships(&inputs))
    }

    /// `Σ u f` for each row: the targets, or the probability of each class.
    ///
    /// # Errors
    /// As [`memberships`](Self::memberships).
    pub fn predict(&self, inputs: &(impl AsSamples + ?Sized)) -> Result<Matrix> {
        self.predict_samples(&inputs.as_samples()?)
    }

    /// What every cluster's function gives for each row: cluster by cluster, each output.
    ///
    /// # Errors
    /// If the rows have the wrong width.
    pub fn local_values(&self, inputs: &Samples) -> Result<Matrix> {
        inputs.require_columns(self.centers().columns())?;
        Ok(self.0.map(inputs, self.outputs() * self.functions().len(), || {
            |tile: &[Column], memberships: &[Column], values: &mut [Column]| {
                let clusters =
                    self.functions().iter().zip(memberships).zip(values.chunks_exact_mut(self.outputs()));
                vectorized!(simd => for ((function, membership), values) in clusters {
                    self.0.form.evaluate(function, membership.load(simd), tile, values);
                });
            }
        }))
    }

    fn predict_samples(&self, inputs: &Samples) -> Result<Matrix> {
        inputs.require_columns(self.centers().columns())?;
        Ok(self.0.map(inputs, self.outputs(), || {
            let mut local = vec![Column::ZERO; self.outputs()];
            move |tile: &[Column], memberships: &[Column], outputs: &mut [Column]| {
                outputs.fill(Column::ZERO);
                vectorized!(simd => for (function, membership) in self.functions().iter().zip(memberships) {
                    self.0.form.evaluate(function, membership.load(simd), tile, &mut local);
                    for (output, local) in outputs.iter_mut().zip(&local) {
                        let sum = membership.load(simd).times_plus(local.load(simd), output.load(simd));
                        *output = sum.store();
                    }
                });
            }
        }))
    }
}
