//! Untrained rule bases, from a grid or from clusters.
//!
//! Their consequents are constants, which training replaces, and their sets have no names. An input whose
//! range is a single value gets no condition.

use anfis_cluster::{FuzzyClusters, SubtractiveClusters};
use anfis_core::simd::Real;
use anfis_core::{
    ColumnSummary, Matrix, Result, Samples, UncheckedSamples, UncheckedScaling, check, error, vectorized,
};
use anfis_fcm::ClusterPasses;

use crate::{
    Condition, Connective, Consequent, FuzzySet, Input, Logic, Output, Rule, RuleBase, Shape, ShapeKind,
};

/// The most rules that a grid may have.
pub const MAX_GRID_RULES: usize = 10_000;
/// No set from c-means is narrower than this share of its column's deviation.
const NARROWEST: f64 = 0.1;
/// `√(2 ln 2)`: a Gaussian falls to ½ this many widths from its center.
const HALF_HEIGHT: f64 = 1.177_410_022_515_474_7;

/// The variables that a generated rule base will have.
#[derive(Clone, Debug)]
pub struct Variables {
    /// The inputs, without sets.
    pub inputs: Vec<Input>,
    /// The outputs, without terms.
    pub outputs: Vec<Output>,
}

impl Variables {
    /// Takes the ranges from data that has rows. Inputs are named `x1`, `x2`, … and outputs `y`, or
    /// `y1`, `y2`, ….
    pub fn of(inputs: &Samples, outputs: &Samples) -> Self {
        let ranges = |data| {
            let range = |column: ColumnSummary| {
                (column.min, if column.is_constant() { column.min } else { column.max })
            };
            ColumnSummary::of(data).into_iter().map(range).zip(1..)
        };
        let output_name = |number| if outputs.columns() == 1 { "y".to_owned() } else { format!("y{number}") };
        Self {
            inputs: ranges(inputs).map(|(range, number)| Input::new(format!("x{number}"), range)).collect(),
            outputs: ranges(outputs).map(|(range, number)| Output::new(output_name(number), range)).collect(),
        }
    }

    fn rule(&mut self, conditions: Vec<Condition>, value_of: impl Fn(usize, &Output) -> f64) -> Rule {
        let outputs = self.outputs.iter_mut().enumerate();
        let conclusions = outputs
            .map(|(at, output)| Some(output.add(Consequent::Constant(value_of(at, output)))))
            .collect();
        Rule { conditions, connective: Connective::And, weight: 1.0, conclusions }
    }
}

/// One rule without conditions.
///
/// # Errors
/// If there are no inputs or no outputs.
pub fn one_rule(mut variables: Variables) -> Result<RuleBase> {
    let rule = variables.rule(Vec::new(), |_, output| output.middle());
    RuleBase::new(variables.inputs, variables.outputs, vec![rule], Logic::default())
}

/// The same rules with each Gaussian set replaced by another kind, as wide at half height.
///
/// # Errors
/// If a new shape is invalid.
pub fn reshaped(base: RuleBase, kind: ShapeKind) -> Result<RuleBase> {
    let (mut inputs, outputs, rules, logic) = base.into_parts();
    for set in inputs.iter_mut().flat_map(|input| &mut input.sets) {
        if let (ShapeKind::Gaussian, &[width, center]) = (set.shape.kind(), set.shape.parameters()) {
            let half_width = width * HALF_HEIGHT;
            let sides = Sides { reach: 0.6 * half_width, rate: 4.0 / half_width };
            set.shape = shape_around(kind, center, half_width, sides, (false, false));
        }
    }
    RuleBase::new(inputs, outputs, rules, logic)
}

/// One rule for every combination of evenly spaced sets, the last input varying fastest.
/// `sets` gives each input's count and shape; a count of 1 means "any".
///
/// # Errors
/// If the grid would have more than [`MAX_GRID_RULES`] rules.
pub fn grid(mut variables: Variables, sets: &[(usize, ShapeKind)]) -> Result<RuleBase> {
    check::count("set counts (one per input)", variables.inputs.len(), sets.len())?;
    sets.iter().try_for_each(|&(count, _)| check::at_least("sets", count, 1))?;
    let count_of = |(input, &(count, _)): (&Input, &(usize, _))| match input.category {
        _ if input.range.0 == input.range.1 => 1,
        Some(_) => count.min(2),
        None => count,
    };
    let counts: Vec<usize> = variables.inputs.iter().zip(sets).map(count_of).collect();
    let total: f64 = counts.iter().map(|&count| count as f64).product();
    if total > MAX_GRID_RULES as f64 {
        let total = if total < 1e15 { format!("{total}") } else { "over 10^15".to_owned() };
        return Err(error!(
            TooLarge,
            "a grid on these {} inputs has {total} rules, and the limit is {MAX_GRID_RULES}; use fewer \
             sets or inputs, or a clustering partition (auto, fcm or subtractive)",
            counts.len()
        ));
    }

    for ((input, &count), &(_, kind)) in
        variables.inputs.iter_mut().zip(&counts).zip(sets).filter(|((_, count), _)| **count > 1)
    {
        let half_step = (input.range.1 - input.range.0) / (2 * (count - 1)) as f64;
        // These are MATLAB's, which has no grid of plain sigmoids.
        let rate = match kind {
            ShapeKind::Sigmoid => 4.0 / half_step,
            _ => 10.0 * count as f64 / (input.range.1 - input.range.0),
        };
        let sides = Sides { reach: 0.4 * half_step, rate };
        let set = |at: usize| {
            let center = input.range.0 + 2.0 * at as f64 * half_step;
            let shape = shape_around(kind, center, half_step, sides, (at == 0, at + 1 == count));
            FuzzySet { name: String::new(), shape }
        };
        input.sets = (0..count).map(set).collect();
    }
    let rules = (0..total as usize)
        .map(|mut number| {
            let mut conditions = Vec::new();
            for (input, &count) in counts.iter().enumerate().rev().filter(|&(_, &count)| count > 1) {
                conditions.push(Condition { input, set: number % count, negated: false });
                number /= count;
            }
            conditions.reverse();
            variables.rule(conditions, |_, output| output.middle())
        })
        .collect();
    RuleBase::new(variables.inputs, variables.outputs, rules, Logic::default())
}

/// How steeply a set with a flat top falls.
#[derive(Clone, Copy)]
struct Sides {
    /// From half height to the top.
    reach: f64,
    /// That of a sigmoid.
    rate: f64,
}

/// A set around `c` that falls to ½ at `c ± h`. A one-sided kind serves as the first and the last of a
/// grid, with its two-sided relative between.
fn shape_around(kind: ShapeKind, c: f64, h: f64, sides: Sides, (first, last): (bool, bool)) -> Shape {
    use ShapeKind::*;
    let Sides { reach, rate } = sides;
    let corners = [c - h - reach, c - h + reach, c + h - reach, c + h + reach];
    let skirt = reach / HALF_HEIGHT;
    match kind {
        Gaussian => Shape::gaussian(h / HALF_HEIGHT, c),
        TwoSidedGaussian => Shape::of(kind, &[skirt, corners[1], skirt, corners[2]]),
        Bell => Shape::bell(h, 2.0, c),
        Trapezoid | Pi => Shape::of(kind, &corners),
        SigmoidDifference => Shape::of(kind, &[rate, c - h, rate, c + h]),
        Sigmoid if first => Shape::of(kind, &[-rate, c + h]),
        Sigmoid if last => Shape::of(kind, &[rate, c - h]),
        Sigmoid | SigmoidProduct => Shape::of(SigmoidProduct, &[rate, c - h, -rate, c + h]),
        S | Z if first => Shape::of(Z, &[c, c + 2.0 * h]),
        S | Z if last => Shape::of(S, &[c - 2.0 * h, c]),
        S | Z => Shape::of(Pi, &[c - 2.0 * h, c, c, c + 2.0 * h]),
        LinearS | LinearZ if first => Shape::of(LinearZ, &[c, c + 2.0 * h]),
        LinearS | LinearZ if last => Shape::of(LinearS, &[c - 2.0 * h, c]),
        Triangle | LinearS | LinearZ => Shape::triangle(c - 2.0 * h, c, c + 2.0 * h),
    }
}

/// One rule for each row of `centers`, which holds the inputs and then the outputs. `shape` gets
/// the rule, the input and the center's value there, and gives `None` for no condition.
///
/// # Errors
/// If the centers have the wrong width, or a shape is invalid.
pub fn from_centers(
    mut variables: Variables,
    centers: &Samples,
    shape: impl Fn(usize, usize, f64) -> Option<Shape>,
) -> Result<RuleBase> {
    let inputs = variables.inputs.len();
    centers.require_columns(inputs + variables.outputs.len())?;
    let mut rules = Vec::new();
    for (rule, center) in centers.iter().enumerate() {
        let mut conditions = Vec::new();
        for (at, input) in
            variables.inputs.iter_mut().enumerate().filter(|(_, input)| input.range.0 < input.range.1)
        {
            let Some(shape) = shape(rule, at, center[at]) else { continue };
            conditions.push(Condition { input: at, set: input.sets.len(), negated: false });
            input.sets.push(FuzzySet { name: String::new(), shape });
        }
        rules.push(variables.rule(conditions, |output, _| center[inputs + output]));
    }
    RuleBase::new(variables.inputs, variables.outputs, rules, Logic::default())
}

/// One Gaussian rule for each subtractive cluster of the inputs and outputs together.
///
/// # Errors
/// If the clusters have another width than the variables.
pub fn from_subtractive(variables: Variables, clusters: &SubtractiveClusters) -> Result<RuleBase> {
    from_centers(variables, clusters.centers(), |_, input, center| {
        Some(Shape::gaussian(clusters.widths()[input], center))
    })
}

/// One Gaussian rule for each c-means cluster of `joint`, the inputs and outputs together. Each set
/// has the cluster's membership-weighted mean and deviation on its input.
///
/// # Errors
/// If the clusters or the data have another width than the variables.
pub fn from_c_means(
    variables: Variables,
    clusters: &FuzzyClusters,
    joint: &Samples,
    weights: Option<&[f64]>,
) -> Result<RuleBase> {
    joint.require_rows()?;
    let width = joint.columns();
    let centers = clusters.scaling().apply(clusters.centers());
    let moments = moments_around(&centers, clusters, joint, weights)?;
    let mut means = Vec::new();
    let mut variances = Vec::new();
    for (center, &[mass, first, second]) in centers.values().iter().zip(moments.as_chunks().0) {
        let shift = first / mass.max(1e-300);
        means.push(center + shift);
        variances.push((second / mass.max(1e-300) - shift * shift).max(0.0));
    }
    let means = clusters.scaling().restore(&Matrix::computed(means, width));
    let columns = ColumnSummary::of(joint);
    from_centers(variables, &means, |rule, input, center| {
        let deviation = variances[rule * width + input].sqrt() * clusters.scaling().units()[input];
        // An input may vary only in rows that are held out.
        (!columns[input].is_constant())
            .then(|| Shape::gaussian(deviation.max(NARROWEST * columns[input].deviation), center))
    })
}

/// For each cluster and column: `Σ u`, `Σ u gap` and `Σ u gap²`, with the gap from the scaled center.
fn moments_around(
    centers: &Matrix,
    clusters: &FuzzyClusters,
    data: &Samples,
    weights: Option<&[f64]>,
) -> Result<Vec<f64>> {
    let empty = vec![0.0; 3 * centers.values().len()];
    clusters.summarize(&data.view().into(), weights, empty, |moments, tile, weights, assignment| {
        let of_clusters = moments.as_chunks_mut().0.chunks_mut(tile.len()).zip(centers.iter());
        vectorized!(simd => for ((moments, center), membership) in of_clusters.zip(&assignment.memberships) {
            let weight = membership.load(simd) * weights.load(simd);
            let mass = weight.sum();
            for (([total, first, second], column), &center) in moments.iter_mut().zip(tile).zip(center) {
                let gap = column.load(simd) - center;
                *total += mass;
                *first += (weight * gap).sum();
                *second += (weight * gap.squared()).sum();
            }
        });
    })
}
