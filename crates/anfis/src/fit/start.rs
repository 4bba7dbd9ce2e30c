//! Where untrained rules come from.

use std::f64::consts::SQRT_2;

use anfis_cluster::{FuzzyCMeans, Kernel, Subtractive};
use anfis_core::{ColumnSummary, Error, Result, Scale, Scaling, UncheckedSamples, UncheckedScaling};
use anfis_rules::generate::{self, Variables};
use anfis_rules::{RuleBase, ShapeKind, rounded};
use anfis_train::{Examples, Variational};

use super::job::Job;
use super::partition::Partition;

/// The widths tried for a kernel, as multiples of its default. The widest, which is nearest to
/// plain clustering, comes first.
const WIDTH_FACTORS: [f64; 5] = [4.0, 2.0, 1.0, 0.7, 0.5];

/// A search passes over a grid on more inputs, which has thousands of rules and would take most of the time.
pub(crate) const MOST_GRID_INPUTS: usize = 9;

#[derive(Clone, Debug)]
pub(crate) enum Start {
    /// A count and a shape for each input, or one for all.
    Grid(Vec<(usize, ShapeKind)>),
    Given(RuleBase),
    Clusters {
        clustering: JointClustering,
        shape: ShapeKind,
        choose_width: bool,
    },
}

/// A clustering of inputs and targets together.
#[derive(Clone, Debug)]
pub(crate) enum JointClustering {
    /// C-means, with a count that suits the rows unless one is given.
    Usual {
        rules: Option<usize>,
    },
    CMeans(FuzzyCMeans),
    Subtractive(Subtractive),
}

impl Start {
    pub fn of(partition: Partition) -> Self {
        let clustering = match partition {
            Partition::Grid(sets) => return Self::Grid(sets),
            Partition::Rules(base) => return Self::Given(base),
            Partition::Automatic => JointClustering::Usual { rules: None },
            Partition::CMeans(settings) => JointClustering::CMeans(settings),
            Partition::Subtractive(settings) => JointClustering::Subtractive(settings),
        };
        Self::Clusters { clustering, shape: ShapeKind::Gaussian, choose_width: false }
    }

    pub fn check(&self) -> Result<()> {
        let Self::Clusters { clustering, .. } = self else { return Ok(()) };
        match clustering {
            &JointClustering::Usual { rules: Some(rules) } => Variational::check_rules(rules),
            JointClustering::CMeans(settings)
                if settings.chosen_scale().is_some_and(|it| it != Scale::Range) =>
            {
                let method = "a c-means partition, which always scales by the range".to_owned();
                Err(Error::Inapplicable { name: "scale", method })
            }
            _ => Ok(()),
        }
    }

    pub(super) fn generate(&self, job: &Job, rows: &Examples) -> Result<RuleBase> {
        let variables = job.variables.clone();
        match self {
            Self::Grid(sets) if sets.len() == 1 => {
                generate::grid(variables, &sets.repeat(rows.inputs().columns()))
            }
            Self::Grid(sets) => generate::grid(variables, sets),
            Self::Given(base) => rows.require_shape_of(base).and_then(|()| with_categories(base, variables)),
            Self::Clusters { clustering, shape: ShapeKind::Gaussian, .. } => clustering.generate(job, rows),
            Self::Clusters { clustering, shape, .. } => {
                generate::reshaped(clustering.generate(job, rows)?, *shape)
            }
        }
    }

    /// If the kernel's width is to be chosen, this start at each width that is worth trying.
    pub(super) fn candidates(&self, rows: &Examples) -> Result<Option<Vec<Self>>> {
        let &Self::Clusters { ref clustering, shape, choose_width: true } = self else { return Ok(None) };
        let candidate = |factor: f64| {
            Some(Self::Clusters {
                clustering: clustering.with_width(factor, rows)?,
                shape,
                choose_width: false,
            })
        };
        match WIDTH_FACTORS.into_iter().map(candidate).collect() {
            Some(candidates) => Ok(Some(candidates)),
            None => Err(Error::Inapplicable {
                name: "choose_kernel_width",
                method: "a clustering without a gaussian or cauchy kernel".to_owned(),
            }),
        }
    }

    /// In words, for the model's record.
    pub fn description(&self) -> String {
        let (kernel, method) = match self {
            Self::Grid(_) => return "a grid".to_owned(),
            Self::Given(_) => return "given rules".to_owned(),
            Self::Clusters { clustering, .. } => match clustering {
                JointClustering::Usual { .. } => (&Kernel::Linear, "c-means"),
                JointClustering::CMeans(settings) => {
                    (settings.chosen_kernel(), settings.chosen_method().name())
                }
                JointClustering::Subtractive(settings) => {
                    (settings.chosen_kernel(), "subtractive clustering")
                }
            },
        };
        match kernel {
            Kernel::Linear => method.to_owned(),
            Kernel::Gaussian { width: Some(width) } | Kernel::Cauchy { width: Some(width) } => {
                format!("kernel {method} (width {})", rounded(*width, 3))
            }
            _ => format!("kernel {method}"),
        }
    }
}

impl JointClustering {
    /// One Gaussian rule for each cluster.
    pub(super) fn generate(&self, job: &Job, rows: &Examples) -> Result<RuleBase> {
        let variables = job.variables.clone();
        let joint = rows.inputs().beside(rows.targets())?;
        let c_means = match self {
            Self::Subtractive(settings) => {
                let clusters = settings.fit_with(&joint, rows.weights(), job.observer)?;
                return generate::from_subtractive(variables, &clusters);
            }
            Self::Usual { rules } => rules.map_or_else(|| default_c_means(rows), FuzzyCMeans::new),
            Self::CMeans(settings) => settings.clone(),
        };
        let seed = c_means.chosen_seed().unwrap_or(job.seed);
        // Training moves the sets anyway, so a better start is seldom worth its time.
        let starts = c_means.chosen_starts().unwrap_or(1);
        let clusters = c_means.seed(seed).starts(starts).scale(Scale::Range).fit_with(
            &joint,
            rows.weights(),
            job.observer,
        )?;
        generate::from_c_means(variables, &clusters, &joint, rows.weights())
    }

    /// The same at a multiple of its kernel's default width, if the kernel has a width.
    fn with_width(&self, factor: f64, rows: &Examples) -> Option<Self> {
        match self {
            Self::Usual { .. } => None,
            Self::Subtractive(settings) => {
                let kernel = settings.chosen_kernel().with_width(factor * SQRT_2)?;
                Some(Self::Subtractive(settings.clone().kernel(kernel)))
            }
            Self::CMeans(settings) => {
                let columns = [ColumnSummary::of(rows.inputs()), ColumnSummary::of(rows.targets())].concat();
                let scaled = Scaling::range(&columns).apply_to_summaries(&columns);
                let spread =
                    scaled.iter().map(|column| column.deviation.powi(2)).sum::<f64>().sqrt().max(1e-6);
                let kernel = settings.chosen_kernel().with_width(factor * spread)?;
                Some(Self::CMeans(settings.clone().kernel(kernel)))
            }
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

fn with_categories(base: &RuleBase, variables: Variables) -> Result<RuleBase> {
    let (mut inputs, outputs, rules, logic) = base.clone().into_parts();
    for (input, new) in inputs.iter_mut().zip(variables.inputs) {
        input.category = new.category.filter(|_| input.warp.is_none());
    }
    RuleBase::new(inputs, outputs, rules, logic)
}
