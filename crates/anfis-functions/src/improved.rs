//! Improved fuzzy clustering: c-means in which a cluster's error on a row adds to its distance.
//!
//! It minimizes `Σ uᵐ (d² + E)`, where `E = (y − g(τ(u)))²` and each cluster's interim function g is
//! a regression on the transformed memberships alone.

use anfis_core::simd::{Column, Lanes, Real, TILE};
use anfis_core::{
    ColumnSummary, Matrix, Observer, Result, Scaling, UncheckedSamples, UncheckedScaling, map_rows,
    vectorized,
};
use anfis_fcm::{Assignment, FuzzyClusters};
use anfis_kernel::Distance;
use anfis_train::Examples;

use crate::local::Form;

/// Since τ moves with u the objective may rise, so the iterations are capped and the best is kept.
const ITERATIONS: usize = 15;

/// The outcome of improved fuzzy clustering.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImprovedClusters {
    /// The centers, in the inputs' units.
    pub centers: Matrix,
    /// Each row's membership in each cluster.
    pub memberships: Matrix,
    /// Each row's squared error under each cluster's interim function, on standardized targets.
    pub errors: Matrix,
    /// `Σ uᵐ (d² + E)`.
    pub objective: f64,
}

pub(crate) fn cluster(
    start: &FuzzyClusters,
    form: &Form,
    examples: &Examples,
    observer: &dyn Observer,
) -> Result<ImprovedClusters> {
    let scaling = start.scaling();
    let count = start.centers().rows();
    let (inputs, mut centers) = (scaling.apply(examples.inputs()), scaling.apply(start.centers()));
    let mut memberships = start.memberships(examples.inputs())?;
    let mut best: Option<ImprovedClusters> = None;
    for iteration in 0..ITERATIONS {
        observer.report("improved clustering", iteration, ITERATIONS)?;
        let errors = interim_errors(form, examples, &memberships, observer)?;
        let assigned = assign(&inputs.beside(&errors)?, &centers, form.fuzzifier);
        memberships = assigned.select_columns(&(0..count).collect::<Vec<_>>())?;
        let own_weight = |row: usize| examples.weights().map_or(1.0, |weights| weights[row]);
        let weighted =
            |column: usize| assigned.column(column).enumerate().map(|(row, value)| value * own_weight(row));
        let objective = weighted(2 * count).sum();
        if best.as_ref().is_none_or(|best| objective < best.objective) {
            let centers = scaling.restore(&centers);
            let memberships = memberships.clone();
            best = Some(ImprovedClusters { centers, memberships, errors, objective });
        }
        let mean = |cluster: usize| {
            let weights: Vec<f64> = weighted(count + cluster).map(|weight| weight.max(1e-200)).collect();
            ColumnSummary::weighted(&inputs, Some(&weights)).into_iter().map(|column| column.mean)
        };
        centers = Matrix::computed((0..count).flat_map(mean).collect::<Vec<_>>(), inputs.columns());
    }
    Ok(best.expect("at least one iteration ran"))
}

fn interim_errors(
    form: &Form,
    examples: &Examples,
    memberships: &Matrix,
    observer: &dyn Observer,
) -> Result<Matrix> {
    let (count, targets) = (memberships.columns(), examples.targets());
    let fit = |cluster| {
        let column: Vec<f64> = memberships.column(cluster).collect();
        form.fit(examples, &column, None, |u| u.powf(form.fuzzifier), observer)
    };
    let functions = &(0..count).map(fit).collect::<Result<Vec<_>>>()?;
    let units = &if form.classes {
        Scaling::identity(targets.columns())
    } else {
        Scaling::standard(&ColumnSummary::of(targets))
    };
    Ok(map_rows(&memberships.beside(targets)?, count, 100 * count, || {
        let mut outputs = vec![Column::ZERO; targets.columns()];
        move |tile: &mut [Column], errors: &mut [Column]| {
            let (memberships, targets) = tile.split_at(count);
            let clusters = functions.iter().zip(memberships);
            vectorized!(simd => for (error, (function, membership)) in errors.iter_mut().zip(clusters) {
                form.evaluate(function, membership.load(simd), &[], &mut outputs);
                let mut sum = Lanes::splat(simd, 0.0);
                for ((output, target), &unit) in outputs.iter().zip(targets).zip(units.units()) {
                    sum += ((output.load(simd) - target.load(simd)) / unit).squared();
                }
                *error = sum.store();
            });
        }
    }))
}

/// From rows of scaled inputs followed by errors: the memberships, their m-th powers, and each
/// row's part of the objective.
fn assign(rows: &Matrix, centers: &Matrix, fuzzifier: f64) -> Matrix {
    let (count, width) = (centers.rows(), centers.columns());
    map_rows(rows, 2 * count + 1, count * (2 * width + 60), || {
        let mut assignment = Assignment::new(count, fuzzifier);
        let distance = Distance::euclidean(width);
        move |tile: &mut [Column], results: &mut [Column]| {
            distance.measure(&tile[..width], centers.values(), &mut assignment.distances);
            update_with_errors(&mut assignment, &tile[width..]);
            results[..count].copy_from_slice(&assignment.memberships);
            results[count..2 * count].copy_from_slice(&assignment.weights);
            results[2 * count] = assignment.objective;
        }
    })
}

/// `u ∝ (d² + E)^(−1/(m−1))`.
pub(crate) fn update_with_errors(assignment: &mut Assignment, errors: &[Column]) {
    vectorized!(simd => for (distance, error) in assignment.distances.iter_mut().zip(errors) {
        *distance = (distance.load(simd) + error.load(simd)).store();
    });
    assignment.update(&Column([1.0; TILE]));
}
