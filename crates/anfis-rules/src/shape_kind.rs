//! The kinds of membership function, and what their parameters do.

use anfis_core::{Result, check};

/// A family of membership functions. Parameters are in the order that `.fis` files use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeKind {
    /// (σ, c): `exp(−(x−c)²/2σ²)`.
    Gaussian,
    /// (σ₁, c₁, σ₂, c₂): one Gaussian below c₁ times another above c₂.
    TwoSidedGaussian,
    /// (a, b, c): `1/(1 + |(x−c)/a|^2b)`.
    Bell,
    /// (a, b, c): 0 at a, 1 at b, 0 at c. A side may be vertical.
    Triangle,
    /// (a, b, c, d): 0 at a, 1 from b to c, 0 at d. A side may be vertical.
    Trapezoid,
    /// (a, c): `1/(1 + exp(−a(x−c)))`.
    Sigmoid,
    /// (a₁, c₁, a₂, c₂): the size of the difference of two sigmoids.
    SigmoidDifference,
    /// (a₁, c₁, a₂, c₂): the product of two sigmoids.
    SigmoidProduct,
    /// (a, b): two parabolas, rising from 0 at a to 1 at b.
    S,
    /// (a, b): two parabolas, falling from 1 at a to 0 at b.
    Z,
    /// (a, b): a line rising from 0 at a to 1 at b.
    LinearS,
    /// (a, b): a line falling from 1 at a to 0 at b, also where those are equal.
    LinearZ,
    /// (a, b, c, d): an S over a to b times a Z over c to d.
    Pi,
}

/// What a parameter measures, which decides how it follows a change of units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A place on the input's axis.
    Position,
    /// A length along it.
    Width,
    /// One over a length.
    Rate,
    /// A pure number.
    Exponent,
}

use Role::{Exponent, Position, Rate, Width};

/// Each kind, in the order of the enum, with its plain name, `.fis` name and parameters.
const KINDS: [(ShapeKind, &str, &str, &[Role]); 13] = [
    (ShapeKind::Gaussian, "gaussian", "gaussmf", &[Width, Position]),
    (ShapeKind::TwoSidedGaussian, "two-sided-gaussian", "gauss2mf", &[Width, Position, Width, Position]),
    (ShapeKind::Bell, "bell", "gbellmf", &[Width, Exponent, Position]),
    (ShapeKind::Triangle, "triangle", "trimf", &[Position; 3]),
    (ShapeKind::Trapezoid, "trapezoid", "trapmf", &[Position; 4]),
    (ShapeKind::Sigmoid, "sigmoid", "sigmf", &[Rate, Position]),
    (ShapeKind::SigmoidDifference, "sigmoid-difference", "dsigmf", &[Rate, Position, Rate, Position]),
    (ShapeKind::SigmoidProduct, "sigmoid-product", "psigmf", &[Rate, Position, Rate, Position]),
    (ShapeKind::S, "s", "smf", &[Position; 2]),
    (ShapeKind::Z, "z", "zmf", &[Position; 2]),
    (ShapeKind::LinearS, "linear-s", "linsmf", &[Position; 2]),
    (ShapeKind::LinearZ, "linear-z", "linzmf", &[Position; 2]),
    (ShapeKind::Pi, "pi", "pimf", &[Position; 4]),
];

impl ShapeKind {
    /// Every kind.
    pub fn all() -> impl Iterator<Item = Self> {
        KINDS.iter().map(|entry| entry.0)
    }

    /// The kind with this plain or `.fis` name, in any letter case.
    ///
    /// # Errors
    /// If there is none.
    pub fn from_name(name: &str) -> Result<Self> {
        let matches =
            |kind: &Self| [kind.name(), kind.fis_name()].iter().any(|known| known.eq_ignore_ascii_case(name));
        Self::all().find(matches).ok_or_else(|| check::unknown("mf_type", name, Self::all().map(Self::name)))
    }

    /// The plain name, such as `bell`.
    pub fn name(self) -> &'static str {
        KINDS[self as usize].1
    }

    /// The name in `.fis` files, such as `gbellmf`.
    pub fn fis_name(self) -> &'static str {
        KINDS[self as usize].2
    }

    /// What each parameter measures.
    #[inline]
    pub fn roles(self) -> &'static [Role] {
        KINDS[self as usize].3
    }

    /// Whether the parameters are corners that must stay in order.
    pub fn has_corners(self) -> bool {
        self.roles().iter().all(|&role| role == Position)
    }
}
