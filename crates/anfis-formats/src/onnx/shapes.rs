//! The log degree of every set, as a graph.

use anfis_model::PlacedSet;
use anfis_rules::ShapeKind;

use super::graph::{Builder, Value};

/// Stands in for the logarithm of 0, and stays finite when thousands are added.
pub(super) const NEVER: f64 = -1e290;

/// A matrix with a column for each set, and one of zeros after them.
pub(super) fn log_degrees<'a>(graph: &'a Builder, sets: &[PlacedSet]) -> Value<'a> {
    let mut parts = vec![graph.input().columns(&[1], &[0]) * 0.0];
    let mut places = vec![sets.len()];
    for kind in ShapeKind::all() {
        let members: Vec<usize> = (0..sets.len()).filter(|&set| sets[set].shape.kind() == kind).collect();
        if !members.is_empty() {
            let inputs: Vec<usize> = members.iter().map(|&set| sets[set].input).collect();
            let parameter =
                |at: usize| graph.row(members.iter().map(|&set| sets[set].shape.parameters()[at]));
            parts.push(
                log_degree(kind, graph.input().columns(&[inputs.len()], &inputs), parameter).at_least(NEVER),
            );
            places.extend(members);
        }
    }
    graph.merge(&parts, &places)
}

fn log_degree<'a>(kind: ShapeKind, x: Value<'a>, p: impl Fn(usize) -> Value<'a>) -> Value<'a> {
    let bump = |distance: Value<'a>| distance * distance * -0.5;
    let log_sigmoid = |u: Value<'a>| u.at_most(0.0) - ((-u.apply("Abs")).apply("Exp") + 1.0).apply("Log");
    let line = |at: usize| p(at) * (x - p(at + 1));
    // Measured from the top, so that a vertical side has height 1 at its corner.
    let ramp = |past_top: Value<'a>, at: usize| {
        (past_top.at_least(0.0) / (p(at + 1) - p(at)).at_least(1e-200)).complement().at_least(0.0)
    };
    let rise = |at: usize| ramp(p(at + 1) - x, at);
    let fall = |at: usize| ramp(x - p(at), at);
    let ease = |height: Value<'a>| {
        let lower = height.at_most(0.5);
        let upper = height.complement().at_most(0.5);
        lower * lower * 2.0 + (upper * upper * -2.0 + 0.5)
    };
    match kind {
        ShapeKind::Gaussian => bump((x - p(1)) / p(0)),
        ShapeKind::TwoSidedGaussian => {
            bump((x - p(1)).at_most(0.0) / p(0)) + bump((x - p(3)).at_least(0.0) / p(2))
        }
        ShapeKind::Bell => {
            log_sigmoid(((x - p(2)) / p(0)).apply("Abs").at_least(1e-154).apply("Log") * p(1) * -2.0)
        }
        ShapeKind::Triangle => rise(0).with("Min", fall(1)).apply("Log"),
        ShapeKind::Trapezoid => rise(0).with("Min", fall(2)).apply("Log"),
        ShapeKind::Sigmoid => log_sigmoid(line(0)),
        ShapeKind::SigmoidDifference => {
            let (u, v) = (line(0), line(2));
            let (high, low) = (u.with("Max", v), u.with("Min", v));
            log_sigmoid(high) + log_sigmoid(-low) + log_complement(low - high)
        }
        ShapeKind::SigmoidProduct => log_sigmoid(line(0)) + log_sigmoid(line(2)),
        ShapeKind::S => ease(rise(0)).apply("Log"),
        ShapeKind::Z => ease(fall(0)).apply("Log"),
        ShapeKind::LinearS => rise(0).apply("Log"),
        ShapeKind::LinearZ => (fall(0) * p(1).test("Greater", x)).apply("Log"),
        ShapeKind::Pi => (ease(rise(0)) * ease(fall(2))).apply("Log"),
    }
}

/// `ln(1 − eˣ)` for x ≤ 0. ONNX has no `expm1`, so a short series takes over near 0.
pub(super) fn log_complement(x: Value<'_>) -> Value<'_> {
    let near = x.test("Greater", x.scalar(-1e-5));
    let small = x.at_least(-1e-5);
    let complement = near * -small * (small * 0.5 + 1.0) + near.complement() * x.apply("Exp").complement();
    complement.at_least(0.0).apply("Log").at_least(NEVER)
}
