//! The kernels a user can choose.

use std::fmt::Debug;
use std::sync::Arc;

use anfis_core::{ColumnSummary, Result, Scaling, check, ensure};

use crate::Distance;
use crate::term::{Form, Term};

/// A kernel of your own. It must be symmetric and positive semi-definite, and smooth if it is used
/// with c-means, which differentiates it numerically.
pub trait KernelFunction: Debug + Send + Sync {
    /// `K(a, b)`.
    fn value(&self, a: &[f64], b: &[f64]) -> f64;
}

/// A measure of similarity between rows.
#[derive(Clone, Debug, Default)]
pub enum Kernel {
    /// `a·b`, which induces the Euclidean distance: plain clustering.
    #[default]
    Linear,
    /// `exp(−‖a−b‖²/σ²)`.
    Gaussian {
        /// σ. Without one, the clustering method picks it.
        width: Option<f64>,
    },
    /// `1/(1 + ‖a−b‖²/σ²)`.
    Cauchy {
        /// σ. Without one, the clustering method picks it.
        width: Option<f64>,
    },
    /// `(a·b + offset)^degree`.
    Polynomial {
        /// From 1 to 16.
        degree: u32,
        /// At least 0.
        offset: f64,
    },
    /// The inner product of normalized score vectors under a diagonal Gaussian fitted to the data:
    /// `Σ z(a) z(b) + (z(a)² − 1)(z(b)² − 1)/2`, with z the standardized value.
    Fisher,
    /// A sum of kernels with fixed, positive weights.
    Sum(Vec<(f64, Kernel)>),
    /// A sum whose weights c-means learns. An empty list stands for three Gaussians (half, once and
    /// twice the default width), a Cauchy and the linear kernel.
    Multiple(Vec<Kernel>),
    /// Your own.
    Custom(Arc<dyn KernelFunction>),
}

impl Kernel {
    /// The names that [`Kernel::from_name`] knows.
    pub const NAMES: [&str; 6] = ["linear", "gaussian", "cauchy", "polynomial", "fisher", "multiple"];

    /// The Gaussian kernel with its default width.
    pub fn gaussian() -> Self {
        Self::Gaussian { width: None }
    }

    /// The Gaussian kernel with σ = `width`.
    pub fn gaussian_with_width(width: f64) -> Self {
        Self::Gaussian { width: Some(width) }
    }

    /// A learned sum of the default family of kernels.
    pub fn multiple() -> Self {
        Self::Multiple(Vec::new())
    }

    /// Wraps your own kernel.
    pub fn custom(function: impl KernelFunction + 'static) -> Self {
        Self::Custom(Arc::new(function))
    }

    /// A built-in kernel by name. The polynomial is `(a·b + 1)²`.
    ///
    /// # Errors
    /// If the name is unknown, or a width is given to a kernel that has none.
    pub fn from_name(name: &str, width: Option<f64>) -> Result<Self> {
        let kernel = match name {
            "gaussian" => return Ok(Self::Gaussian { width }),
            "cauchy" => return Ok(Self::Cauchy { width }),
            "polynomial" => Self::Polynomial { degree: 2, offset: 1.0 },
            "fisher" => Self::Fisher,
            "multiple" => Self::multiple(),
            "linear" => Self::Linear,
            _ => return Err(check::unknown("kernel", name, Self::NAMES)),
        };
        ensure!(
            width.is_none(),
            Incompatible,
            "the {name} kernel has no width; the gaussian and cauchy kernels do"
        );
        Ok(kernel)
    }

    /// The same kernel with σ = `width`, if it is a Gaussian or Cauchy kernel.
    pub fn with_width(&self, width: f64) -> Option<Self> {
        match self {
            Self::Gaussian { .. } => Some(Self::Gaussian { width: Some(width) }),
            Self::Cauchy { .. } => Some(Self::Cauchy { width: Some(width) }),
            _ => None,
        }
    }

    /// The distance that this kernel induces on data with these columns.
    ///
    /// # Errors
    /// If a setting is out of range, or the kernel would overflow on the data.
    pub fn fit(&self, columns: &[ColumnSummary], default_width: f64) -> Result<Distance> {
        let mut terms = Vec::new();
        self.add_terms(1.0, columns, default_width, &mut terms)?;
        Distance::new(terms, columns.len())
    }

    fn add_terms(
        &self,
        weight: f64,
        columns: &[ColumnSummary],
        default_width: f64,
        terms: &mut Vec<Term>,
    ) -> Result<()> {
        let mut add_all = |parts: Vec<(f64, Kernel)>| {
            parts.iter().try_for_each(|(share, kernel)| {
                check::positive("kernel weight", *share)?;
                kernel.add_terms(weight * share, columns, default_width, terms)
            })
        };
        let form = match self {
            Self::Sum(parts) => return add_all(parts.clone()),
            Self::Multiple(kernels) if kernels.is_empty() => {
                let gaussians = [0.5, 1.0, 2.0].map(|times| Self::gaussian_with_width(times * default_width));
                let family = gaussians.into_iter().chain([Self::Cauchy { width: None }, Self::Linear]);
                return add_all(family.map(|kernel| (1.0, kernel)).collect());
            }
            Self::Multiple(kernels) => {
                return add_all(kernels.iter().map(|kernel| (1.0, kernel.clone())).collect());
            }
            Self::Linear => Form::Linear,
            Self::Gaussian { width } => Form::Gaussian { width: width.unwrap_or(default_width) },
            Self::Cauchy { width } => Form::Cauchy { width: width.unwrap_or(default_width) },
            &Self::Polynomial { degree, offset } => {
                let largest: f64 =
                    columns.iter().map(|column| column.min.powi(2).max(column.max.powi(2))).sum();
                let overflows = (largest + offset).powf(f64::from(degree.min(16))) > 1e200;
                ensure!(
                    !overflows,
                    Overflow,
                    "the polynomial kernel of degree {degree} overflows on this data; scale it first"
                );
                Form::Polynomial { degree, offset }
            }
            Self::Fisher => Form::Fisher { standard: Scaling::standard(columns) },
            Self::Custom(function) => {
                let steps = Scaling::standard(columns).units().iter().map(|unit| 1e-4 * unit).collect();
                Form::Custom { function: function.clone(), steps }
            }
        };
        terms.push(Term { weight, form });
        Ok(())
    }
}
