//! Each shape's degree as a formula in the cell `x` and the cells of its parameters.

use anfis_rules::ShapeKind;

/// Stands for the logarithm of 0.
pub(super) const NEVER: &str = "-1E+300";

pub(super) fn logarithm(degree: &str) -> String {
    format!("IF({degree}>0,LN({degree}),{NEVER})")
}

/// The logarithm of a Gaussian shape's degree, which does not underflow.
pub(super) fn exponent(kind: ShapeKind, x: &str, p: &[String]) -> Option<String> {
    match kind {
        ShapeKind::Gaussian => Some(format!("-0.5*(({x}-{})/{})^2", p[1], p[0])),
        ShapeKind::TwoSidedGaussian => {
            Some(format!("-0.5*((MIN({x}-{},0)/{})^2+(MAX({x}-{},0)/{})^2)", p[1], p[0], p[3], p[2]))
        }
        _ => None,
    }
}

pub(super) fn degree(kind: ShapeKind, x: &str, p: &[String]) -> String {
    let rise = |at: usize| format!("IF({x}>={1},1,IF({x}<={0},0,({x}-{0})/({1}-{0})))", p[at], p[at + 1]);
    let fall = |at: usize| format!("IF({x}<={0},1,IF({x}>={1},0,({1}-{x})/({1}-{0})))", p[at], p[at + 1]);
    let sigmoid = |at: usize| format!("(1/(1+EXP(MIN(700,({}-{x})*{}))))", p[at + 1], p[at]);
    let eased = |height: String| format!("IF({height}<0.5,2*{height}^2,1-2*(1-{height})^2)");
    match kind {
        ShapeKind::Gaussian | ShapeKind::TwoSidedGaussian => {
            format!("EXP({})", exponent(kind, x, p).unwrap_or_default())
        }
        ShapeKind::Bell => {
            format!("1/(1+EXP(MIN(700,2*{}*LN(MAX(1E-300,ABS(({x}-{})/{}))))))", p[1], p[2], p[0])
        }
        ShapeKind::Triangle => format!("MIN({},{})", rise(0), fall(1)),
        ShapeKind::Trapezoid => format!("MIN({},{})", rise(0), fall(2)),
        ShapeKind::Sigmoid => sigmoid(0),
        ShapeKind::SigmoidDifference => format!("ABS({}-{})", sigmoid(0), sigmoid(2)),
        ShapeKind::SigmoidProduct => format!("{}*{}", sigmoid(0), sigmoid(2)),
        ShapeKind::S => eased(rise(0)),
        ShapeKind::Z => eased(fall(0)),
        ShapeKind::LinearS => rise(0),
        ShapeKind::LinearZ => format!("IF({x}>={},0,{})", p[1], fall(0)),
        ShapeKind::Pi => format!("{}*{}", eased(rise(0)), eased(fall(2))),
    }
}
