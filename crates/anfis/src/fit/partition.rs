//! Where untrained rules come from.

use anfis_cluster::{FuzzyCMeans, Kernel, Subtractive};
use anfis_core::{ColumnSummary, Error, Result, Scale, Scaling, UncheckedSamples, UncheckedScaling, error};
use anfis_rules::generate::{self, Variables};
use anfis_rules::{RuleBase, ShapeKind};
use anfis_train::Examples;

use super::job::Job;

/// The widths tried for a kernel, as multiples of its default. The widest, which is nearest to
/// plain clustering, comes first.
const WIDTH_FACTORS: [f64; 5] = [4.0, 2.0, 1.0, 0.7, 0.5];

/// How the input space is divided among rules. Clustering is on inputs and targets together.
#[derive(Clone, Debug)]
pub enum Partition {
    /// The rules are learned from scratch, with their number.
    Automatic,
    /// Every combination of evenly spaced sets: a count and a shape for each input, or one for all.
    Grid(Vec<(usize, ShapeKind)>),
    /// One rule per subtractive cluster, plain or with a kernel.
    Subtractive(Subtractive),
    /// One rule per c-means cluster, plain or with a kernel. Columns are always scaled by their range.
    CMeans(FuzzyCMeans),
    /// Rules written by hand or read from a file. They keep their order and their sets' names.
    Rules(RuleBase),
}

impl Partition {
    /// A grid with the same sets on every input.
    pub fn grid(sets: usize, shape: ShapeKind) -> Self {
        Self::Grid(vec![(sets, shape)])
    }

    pub(super) fn generate(&self, job: &Job, rows: &Examples, shape: ShapeKind) -> Result<RuleBase> {
        let variables = job.variables.clone();
        let joint = || rows.inputs().beside(rows.targets());
        let clustered = match self {
            Self::Automatic => {
                return Self::CMeans(default_c_means(rows).seed(job.seed)).generate(job, rows, shape);
            }
            Self::Grid(sets) if sets.len() == 1 => {
                return generate::grid(variables, &sets.repeat(rows.inputs().columns()));
            }
            Self::Grid(sets) => return generate::grid(variables, sets),
            Self::Rules(base) => return rows.require_shape_of(base).and_then(|()| renamed(base, variables)),
            Self::Subtractive(settings) => generate::from_subtractive(
                variables,
                &settings.fit_with(&joint()?, rows.weights(), job.observer)?,
            )?,
            Self::CMeans(settings) => {
                let joint = joint()?;
                let clusters =
                    settings.clone().scale(Scale::Range).fit_with(&joint, rows.weights(), job.observer)?;
                generate::from_c_means(variables, &clusters, &joint, rows.weights())?
            }
        };
        if shape == ShapeKind::Gaussian { Ok(clustered) } else { generate::reshaped(clustered, shape) }
    }

    /// This partition at each width that is worth trying.
    pub(super) fn with_kernel_widths(&self, rows: &Examples) -> Result<Vec<Self>> {
        let variant = |factor: f64| match self {
            Self::Subtractive(settings) => {
                let kernel = settings.chosen_kernel().with_width(factor * std::f64::consts::SQRT_2)?;
                Some(Self::Subtractive(settings.clone().kernel(kernel)))
            }
            Self::CMeans(settings) => {
                let columns = [ColumnSummary::of(rows.inputs()), ColumnSummary::of(rows.targets())].concat();
                let scaled = Scaling::range(&columns).apply_to_summaries(&columns);
                let spread =
                    scaled.iter().map(|column| column.deviation.powi(2)).sum::<f64>().sqrt().max(1e-6);
                Some(Self::CMeans(
                    settings.clone().kernel(settings.chosen_kernel().with_width(factor * spread)?),
                ))
            }
            _ => None,
        };
        WIDTH_FACTORS.into_iter().map(variant).collect::<Option<_>>().ok_or_else(|| {
            error!(
                Incompatible,
                "only a clustering partition with a gaussian or cauchy kernel has a width to choose"
            )
        })
    }

    /// In words, for the model's record.
    pub(super) fn description(&self) -> String {
        let with_kernel = |kernel: &Kernel, method: &str| match kernel {
            Kernel::Linear => method.to_owned(),
            Kernel::Gaussian { width: Some(width) } | Kernel::Cauchy { width: Some(width) } => {
                format!("kernel {method} (width {})", anfis_rules::rounded(*width, 3))
            }
            _ => format!("kernel {method}"),
        };
        match self {
            Self::Automatic => "c-means".to_owned(),
            Self::Grid(_) => "a grid".to_owned(),
            Self::Subtractive(settings) => with_kernel(settings.chosen_kernel(), "subtractive clustering"),
            Self::CMeans(settings) => with_kernel(settings.chosen_kernel(), "c-means"),
            Self::Rules(_) => "given rules".to_owned(),
        }
    }
}

/// Up to 8 clusters, with about five rows for each coefficient.
pub(crate) fn default_c_means(rows: &Examples) -> FuzzyCMeans {
    let wanted = (rows.rows() / (5 * (rows.inputs().columns() + 1))).clamp(2, 8);
    // Twice as many leaves enough when rows are held out.
    FuzzyCMeans::new(match rows.inputs().require_distinct_rows(2 * wanted, rows.weights()) {
        Err(Error::TooManyClusters { distinct, .. }) => distinct.div_ceil(2).min(wanted),
        _ => wanted,
    })
}

fn renamed(base: &RuleBase, variables: Variables) -> Result<RuleBase> {
    let (mut inputs, mut outputs, rules, logic) = base.clone().into_parts();
    inputs
        .iter_mut()
        .zip(variables.inputs)
        .for_each(|(input, new)| (input.name, input.category) = (new.name, new.category));
    outputs.iter_mut().zip(variables.outputs).for_each(|(output, new)| output.name = new.name);
    RuleBase::new(inputs, outputs, rules, logic)
}

impl From<Subtractive> for Partition {
    fn from(settings: Subtractive) -> Self {
        Self::Subtractive(settings)
    }
}

impl From<FuzzyCMeans> for Partition {
    fn from(settings: FuzzyCMeans) -> Self {
        Self::CMeans(settings)
    }
}

impl From<RuleBase> for Partition {
    fn from(base: RuleBase) -> Self {
        Self::Rules(base)
    }
}
