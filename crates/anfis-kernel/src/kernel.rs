//! The kernels a user can choose.

use std::fmt::Debug;
use std::sync::Arc;

use anfis_core::{Error, Result, check};

/// A kernel of your own. It must be symmetric and positive semi-definite, and smooth if it is used
/// with c-means, which differentiates it numerically.
pub trait KernelFunction: Debug + Send + Sync {
    /// `K(a, b)`.
    fn value(&self, a: &[f64], b: &[f64]) -> f64;
}

/// A measure of similarity between rows.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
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
        if width.is_some() {
            return Err(Error::Inapplicable { name: "kernel_width", method: format!("the {name} kernel") });
        }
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
}
