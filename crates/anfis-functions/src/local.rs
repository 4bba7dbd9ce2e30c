//! One cluster's regression on transforms of its memberships.

use anfis_core::simd::{Column, Lanes, Real, Simd, softmax};
use anfis_core::{Matrix, Observer, Result, Samples, UncheckedSamples, check, map_rows, vectorized};
use anfis_model::Network;
use anfis_rules::generate::Variables;
use anfis_train::{Examples, linear_model};

/// Keeps the logit of a membership finite.
const LOGIT_MARGIN: f64 = 1e-3;

/// A function of a membership u that serves as a regressor. A constant is always included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transform {
    /// u.
    Identity,
    /// u².
    Square,
    /// uᵐ, with m the fuzzifier.
    Power,
    /// eᵘ.
    Exp,
    /// `ln(u / (1 − u))`, with u kept 0.001 away from 0 and 1.
    Logit,
}

impl Transform {
    /// In the order of the enum.
    const NAMED: [(&str, Self); 5] = [
        ("identity", Self::Identity),
        ("square", Self::Square),
        ("power", Self::Power),
        ("exp", Self::Exp),
        ("logit", Self::Logit),
    ];

    /// The transform with this name in lower case.
    ///
    /// # Errors
    /// If there is none.
    pub fn from_name(name: &str) -> Result<Self> {
        let found = Self::NAMED.iter().find(|(known, _)| *known == name);
        found
            .map(|&(_, it)| it)
            .ok_or_else(|| check::unknown("transforms", name, Self::NAMED.map(|(known, _)| known)))
    }

    /// The name that [`from_name`](Self::from_name) takes.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    /// How it reads in a formula.
    pub fn symbol(self) -> &'static str {
        ["u", "u^2", "u^m", "exp(u)", "logit(u)"][self as usize]
    }

    #[inline(always)]
    fn apply<R: Real>(self, u: R, fuzzifier: f64) -> R {
        match self {
            Self::Identity => u,
            Self::Square => u.squared(),
            Self::Power => (u.ln() * fuzzifier).at_least(-100.0).exp(),
            Self::Exp => u.exp(),
            Self::Logit => ((u + LOGIT_MARGIN) / (u.complement() + LOGIT_MARGIN)).ln(),
        }
    }
}

/// What all the local regressions of a model have in common.
#[derive(Clone, Debug)]
pub struct Form {
    /// The regressors made of a membership.
    pub transforms: Vec<Transform>,
    /// The exponent m.
    pub fuzzifier: f64,
    /// Whether the outputs pass through a softmax.
    pub classes: bool,
}

impl Form {
    /// Regresses the targets on the transformed memberships, and on `inputs` if there are any. The
    /// result has a row per output: the transforms' slopes, the inputs', and the constant.
    pub(crate) fn fit(
        &self,
        examples: &Examples,
        memberships: &[f64],
        inputs: Option<&Samples>,
        weight_of: impl Fn(f64) -> f64,
        observer: &dyn Observer,
    ) -> Result<Matrix> {
        let transformed = map_rows(&Samples::computed(memberships, 1), self.transforms.len(), 60, || {
            |membership: &mut [Column], columns: &mut [Column]| {
                vectorized!(simd => for (column, transform) in columns.iter_mut().zip(&self.transforms) {
                    *column = transform.apply(membership[0].load(simd), self.fuzzifier).store();
                });
            }
        });
        let regressors = match inputs {
            Some(inputs) => transformed.beside(inputs)?,
            None => transformed,
        };
        let own_weight = |row: usize| examples.weights().map_or(1.0, |weights| weights[row]);
        let weights: Vec<f64> = memberships
            .iter()
            .enumerate()
            .map(|(row, &u)| own_weight(row) * weight_of(u).max(1e-12))
            .collect();
        let local = examples.with_inputs(regressors)?.weighted(weights)?;
        let linear = linear_model(Variables::of(local.inputs(), local.targets()), &local, observer)?.rules;
        Matrix::new(Network::for_training(&linear, true).consequents.values, local.inputs().columns() + 1)
    }

    /// Writes one cluster's outputs for a tile.
    #[inline(always)]
    pub(crate) fn evaluate<S: Simd>(
        &self,
        function: &Matrix,
        membership: Lanes<S>,
        inputs: &[Column],
        outputs: &mut [Column],
    ) {
        let simd = membership.simd();
        for (output, coefficients) in outputs.iter_mut().zip(function.iter()) {
            let mut value = Lanes::splat(simd, coefficients[coefficients.len() - 1]);
            for (column, &slope) in inputs.iter().zip(&coefficients[self.transforms.len()..]) {
                value = column.load(simd).times_plus(value.constant(slope), value);
            }
            *output = value.store();
        }
        for (at, transform) in self.transforms.iter().enumerate() {
            let regressor = transform.apply(membership, self.fuzzifier);
            for (output, coefficients) in outputs.iter_mut().zip(function.iter()) {
                *output = (output.load(simd) + regressor * coefficients[at]).store();
            }
        }
        if self.classes {
            softmax(simd, outputs);
        }
    }
}
