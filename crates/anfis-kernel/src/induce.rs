//! From the kernel that a user chose to the terms of a distance on some data.

use anfis_core::{ColumnSummary, Result, Scaling, check, ensure};

use crate::term::{Form, Term};
use crate::{Distance, Kernel};

impl Distance {
    /// The distance that a kernel induces on data with these columns.
    ///
    /// # Errors
    /// If a setting is out of range, or the kernel would overflow on the data.
    pub fn induced_by(kernel: &Kernel, columns: &[ColumnSummary], default_width: f64) -> Result<Self> {
        let mut terms = Vec::new();
        add_terms(kernel, 1.0, columns, default_width, &mut terms)?;
        Self::new(terms, columns.len())
    }
}

fn add_terms(
    kernel: &Kernel,
    weight: f64,
    columns: &[ColumnSummary],
    default_width: f64,
    terms: &mut Vec<Term>,
) -> Result<()> {
    let mut add_all = |parts: Vec<(f64, Kernel)>| {
        parts.iter().try_for_each(|(share, kernel)| {
            check::positive("kernel weight", *share)?;
            add_terms(kernel, weight * share, columns, default_width, terms)
        })
    };
    let form = match kernel {
        Kernel::Sum(parts) => return add_all(parts.clone()),
        Kernel::Multiple(kernels) if kernels.is_empty() => {
            let gaussians = [0.5, 1.0, 2.0].map(|times| Kernel::gaussian_with_width(times * default_width));
            let family = gaussians.into_iter().chain([Kernel::Cauchy { width: None }, Kernel::Linear]);
            return add_all(family.map(|kernel| (1.0, kernel)).collect());
        }
        Kernel::Multiple(kernels) => {
            return add_all(kernels.iter().map(|kernel| (1.0, kernel.clone())).collect());
        }
        Kernel::Linear => Form::Linear,
        Kernel::Gaussian { width } => Form::Gaussian { width: width.unwrap_or(default_width) },
        Kernel::Cauchy { width } => Form::Cauchy { width: width.unwrap_or(default_width) },
        &Kernel::Polynomial { degree, offset } => {
            let largest: f64 = columns.iter().map(|column| column.min.powi(2).max(column.max.powi(2))).sum();
            let overflows = (largest + offset).powf(f64::from(degree.min(16))) > 1e200;
            ensure!(
                !overflows,
                Overflow,
                "the polynomial kernel of degree {degree} overflows on this data; scale it first"
            );
            Form::Polynomial { degree, offset }
        }
        Kernel::Fisher => Form::Fisher { standard: Scaling::standard(columns) },
        Kernel::Custom(function) => {
            let steps = Scaling::standard(columns).units().iter().map(|unit| 1e-4 * unit).collect();
            Form::Custom { function: function.clone(), steps }
        }
    };
    terms.push(Term { weight, form });
    Ok(())
}
