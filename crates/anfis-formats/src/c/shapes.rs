//! Each shape's log degree in C, in terms of `x` and the parameters `p`.

use anfis_rules::ShapeKind;

/// Helper functions by name. A file gets only those it calls, since C warns of unused ones.
pub(super) const HELPERS: [(&str, &str); 5] = [
    ("bump", "static real bump(real gap, real width) { return -(gap / width) * (gap / width) / 2; }"),
    ("log_sigmoid", "static real log_sigmoid(real u) { return fmin(u, 0) - log_1p(exp(-fabs(u))); }"),
    (
        "rise",
        "static real rise(real x, real foot, real top) \
         { return x >= top ? 1 : x <= foot ? 0 : (x - foot) / (top - foot); }",
    ),
    (
        "fall",
        "static real fall(real x, real top, real foot) \
         { return x <= top ? 1 : x >= foot ? 0 : (foot - x) / (foot - top); }",
    ),
    ("ease", "static real ease(real h) { return 2 * h < 1 ? 2 * h * h : 1 - 2 * (1 - h) * (1 - h); }"),
];

/// The statements of a `case`.
pub(super) fn log_degree(kind: ShapeKind) -> &'static str {
    match kind {
        ShapeKind::Gaussian => "return bump(x - p[1], p[0]);",
        ShapeKind::TwoSidedGaussian => {
            "return bump(fmin(x - p[1], 0), p[0]) + bump(fmax(x - p[3], 0), p[2]);"
        }
        ShapeKind::Bell => "return log_sigmoid(p[1] == 0 ? 0 : -2 * p[1] * log(fabs((x - p[2]) / p[0])));",
        ShapeKind::Triangle => "return log(fmin(rise(x, p[0], p[1]), fall(x, p[1], p[2])));",
        ShapeKind::Trapezoid => "return log(fmin(rise(x, p[0], p[1]), fall(x, p[2], p[3])));",
        ShapeKind::Sigmoid => "return log_sigmoid(p[0] * (x - p[1]));",
        ShapeKind::SigmoidDifference => {
            "{\n        const real u = p[0] * (x - p[1]), v = p[2] * (x - p[3]);\n        \
             return log_sigmoid(fmax(u, v)) + log_sigmoid(-fmin(u, v)) + \
             log(-exp_m1(-fabs(u - v)));\n    }"
        }
        ShapeKind::SigmoidProduct => {
            "return log_sigmoid(p[0] * (x - p[1])) + log_sigmoid(p[2] * (x - p[3]));"
        }
        ShapeKind::S => "return log(ease(rise(x, p[0], p[1])));",
        ShapeKind::Z => "return log(ease(fall(x, p[0], p[1])));",
        ShapeKind::LinearS => "return log(rise(x, p[0], p[1]));",
        ShapeKind::LinearZ => "return x >= p[1] ? NEVER : log(fall(x, p[0], p[1]));",
        ShapeKind::Pi => "return log(ease(rise(x, p[0], p[1])) * ease(fall(x, p[2], p[3])));",
    }
}
