//! A rule base as an ONNX graph in double precision.
//!
//! The graph takes `inputs`, rows × inputs, and gives `outputs`, rows × targets or classes. With a threshold
//! it also gives `class`, 1 for the second and otherwise 0. Like inference itself it works on logarithms of
//! degrees, so nothing underflows.

mod graph;
mod proto;
mod shapes;

use std::collections::BTreeMap;

use anfis_core::{Result, ensure};
use anfis_model::{Inference, Network, Operator, Premises, Readout};
use anfis_rules::{Combine, Fallback, RuleBase};
use anfis_table::Schema;
use prost::Message;

use self::graph::{Builder, Value};
use self::proto::{Entry, OperatorSet, ValueInfo};
use self::shapes::{NEVER, log_complement};

const IR_VERSION: i64 = 8;
const OPSET: i64 = 18;

/// The bytes of an ONNX model. Its metadata has the `inputs` and `outputs` as JSON lists of names.
///
/// # Errors
/// If no rule concludes on some output.
pub fn write(model: &Inference, schema: &Schema) -> Result<Vec<u8>> {
    let (base, bounds) = (model.rules(), schema.bounds());
    let builder = Builder::default();
    let reading = base.reading();
    if !reading.warps.is_empty() {
        builder.read_inputs_as(warped(&builder, base));
    }
    if !reading.holds.is_empty() {
        let (lows, highs): (Vec<f64>, Vec<f64>) = reading.ends(base.inputs().len()).into_iter().unzip();
        let [lows, highs] = [lows, highs].map(|ends| builder.row(ends.into_iter()));
        builder.read_inputs_as(builder.input().with("Max", lows).with("Min", highs));
    }
    let network = Network::for_training(base, base.is_first_order());
    let mut groups: BTreeMap<Vec<usize>, Vec<usize>> = BTreeMap::new();
    for (at, output) in base.outputs().iter().enumerate() {
        let rules: Vec<usize> =
            (0..base.rules().len()).filter(|&rule| base.rules()[rule].conclusions[at].is_some()).collect();
        ensure!(
            !rules.is_empty(),
            Unsupported,
            "an ONNX model needs a rule for every output, and {:?} has none",
            output.name
        );
        groups.entry(rules).or_default().push(at);
    }
    let degrees = shapes::log_degrees(&builder, network.premises.sets());
    let strengths = log_strengths(&builder, &network.premises, degrees);
    let (mut parts, mut places) = (Vec::new(), Vec::new());
    for (rules, outputs) in &groups {
        let (shares, silent) =
            shares(&builder, base, &network.premises, rules, strengths.columns(&[rules.len()], rules));
        for &output in outputs {
            let amounts = shares * proposals(&builder, &network, rules, output);
            let value = amounts.reduce(
                if base.logic().combine == Combine::Strongest { "ReduceMax" } else { "ReduceSum" },
                1,
            );
            parts.push(silent.map_or(value, |silent| value + silent * base.outputs()[output].middle()));
            places.push(output);
        }
    }
    let values = builder.merge(&parts, &places);
    let outputs = match model.readout() {
        Readout::Values if bounds.is_open() => values,
        Readout::Values => values.at_least(bounds.low()).at_most(bounds.high()),
        Readout::Softmax => normalized((values - values.reduce("ReduceMax", 1)).apply("Exp")),
        Readout::Shares => normalized(values),
    };

    let mut results = vec![(outputs.apply("Identity").name(), "outputs", base.outputs().len())];
    if let Some(threshold) = schema.threshold() {
        let is_second = outputs.columns(&[1], &[1]).test("GreaterOrEqual", outputs.scalar(threshold));
        results.push((is_second.name(), "class", 1));
    }

    let mut graph = builder.graph.into_inner();
    for (value, name, columns) in results {
        let node = graph.node.iter_mut().find(|node| node.output == [value.as_str()]);
        node.into_iter().for_each(|node| node.output = vec![name.to_owned()]);
        graph.output.push(ValueInfo::matrix(name, columns));
    }
    graph.name = "anfis".to_owned();
    graph.input = vec![ValueInfo::matrix("inputs", base.inputs().len())];
    let names = |key: &str, names: Vec<&str>| Entry {
        key: key.to_owned(),
        value: serde_json::Value::from(names).to_string(),
    };
    let model = proto::Model {
        ir_version: IR_VERSION,
        producer_name: "anfis".to_owned(),
        graph: Some(graph),
        opset_import: vec![OperatorSet { version: OPSET }],
        metadata_props: vec![
            names("inputs", base.inputs().iter().map(|input| input.name.as_str()).collect()),
            names("outputs", base.outputs().iter().map(|output| output.name.as_str()).collect()),
        ],
    };
    Ok(model.encode_to_vec())
}

/// Runtimes have `Asinh` only in single precision.
fn warped<'a>(graph: &'a Builder, base: &RuleBase) -> Value<'a> {
    let warps = || base.inputs().iter().map(|input| input.warp);
    let centers = graph.row(warps().map(|warp| warp.map_or(0.0, |it| it.center)));
    let u = (graph.input() - centers) / graph.row(warps().map(|warp| warp.map_or(1.0, |it| it.width)));
    let size = u.apply("Abs").at_most(1e150);
    let warped = u.apply("Sign") * (size + (size * size + 1.0).apply("Sqrt")).apply("Log");
    let is_warped = graph.row(warps().map(|warp| f64::from(warp.is_some())));
    warped * is_warped + graph.input() * is_warped.complement()
}

fn normalized(values: Value<'_>) -> Value<'_> {
    values / values.reduce("ReduceSum", 1)
}

/// For each rule, `join` reduces the columns of its conditions. `table` has a column for each set
/// and a spare one, and then as many for the negated sets. Short lists are padded with the spare,
/// or for "or" with its negation.
fn per_rule<'a>(
    graph: &'a Builder,
    premises: &Premises,
    table: Value<'a>,
    join: impl Fn(Operator, Value<'a>) -> Value<'a>,
) -> Value<'a> {
    let mut parts = Vec::new();
    let mut places = Vec::new();
    let spare = premises.sets().len();
    for operator in [Operator::Product, Operator::Minimum, Operator::Probabilistic, Operator::Maximum] {
        let members = || premises.rules().iter().enumerate().filter(|(_, rule)| rule.operator == operator);
        let Some(longest) = members().map(|(_, rule)| rule.links.len().max(1)).max() else { continue };
        let padding = if operator.identity() == 1.0 { spare } else { 2 * spare + 1 };
        let indices = members().flat_map(|(_, rule)| {
            let columns = premises.links()[rule.links.clone()]
                .iter()
                .map(|link| link.set + usize::from(link.negated) * (spare + 1));
            columns.chain(std::iter::repeat(padding)).take(longest)
        });
        parts
            .push(join(operator, table.columns(&[members().count(), longest], &indices.collect::<Vec<_>>())));
        places.extend(members().map(|(place, _)| place));
    }
    graph.merge(&parts, &places)
}

fn log_strengths<'a>(graph: &'a Builder, premises: &Premises, degrees: Value<'a>) -> Value<'a> {
    let plain = premises.links().iter().all(|link| !link.negated)
        && premises.rules().iter().all(|rule| rule.operator.identity() == 1.0);
    let table = if plain {
        degrees
    } else {
        graph.node("Concat", &[degrees, log_complement(degrees)], &[("axis", 1)])
    };
    let strengths = per_rule(graph, premises, table, |operator, logs| match operator {
        Operator::Product => logs.reduce("ReduceSum", 2),
        Operator::Minimum => logs.reduce("ReduceMin", 2),
        Operator::Maximum => logs.reduce("ReduceMax", 2),
        // 1 − Π(1 − μ) = Σ μᵢ Π_{j<i}(1 − μⱼ), a sum of positive terms that cannot cancel.
        Operator::Probabilistic => {
            let earlier =
                graph.node("CumSum", &[log_complement(logs), graph.indices(&[], &[2])], &[("exclusive", 1)]);
            let highest = logs.reduce("ReduceMax", 2);
            let relative = logs + earlier - highest.with("Unsqueeze", graph.indices(&[1], &[2]));
            highest + relative.apply("Exp").reduce("ReduceSum", 2).apply("Log")
        }
    });
    (strengths + graph.row(premises.rules().iter().map(|rule| rule.weight.ln().max(NEVER)))).at_least(NEVER)
}

/// The shares of some rules, and where the answer is the middle of the range, if it ever is.
fn shares<'a>(
    graph: &'a Builder,
    base: &RuleBase,
    premises: &Premises,
    rules: &[usize],
    logs: Value<'a>,
) -> (Value<'a>, Option<Value<'a>>) {
    if base.logic().combine == Combine::WeightedSum {
        return (logs.apply("Exp"), None);
    }
    let highest = logs.reduce("ReduceMax", 1);
    let shares = normalized((logs - highest).apply("Exp"));
    let weights = || rules.iter().map(|&rule| premises.rules()[rule].weight);
    let smooth = premises.sets().iter().all(|set| !set.shape.kind().has_corners());
    if smooth && weights().any(|weight| weight > 0.0) && premises.links().iter().all(|link| !link.negated) {
        return (shares, None);
    }
    let silent = highest.test("Less", highest.scalar(0.5 * NEVER));
    if base.logic().fallback == Fallback::MiddleOfRange || weights().all(|weight| weight == 0.0) {
        return (shares * silent.complement(), Some(silent));
    }
    let unusable = graph.row(weights().map(|weight| if weight > 0.0 { 0.0 } else { f64::INFINITY }));
    let distances = squared_distances(graph, premises).columns(&[rules.len()], rules) + unusable;
    let nearest = graph.node("ArgMin", &[distances], &[("axis", 1)]);
    let chosen = nearest.test("Equal", graph.indices(&[rules.len()], &(0..rules.len()).collect::<Vec<_>>()));
    (shares * silent.complement() + chosen * silent, None)
}

/// From each row to the support of each rule.
fn squared_distances<'a>(graph: &'a Builder, premises: &Premises) -> Value<'a> {
    let sets = premises.sets();
    let inputs: Vec<usize> = sets.iter().map(|set| set.input).collect();
    let x = graph.input().columns(&[sets.len()], &inputs);
    let lows = sets.iter().map(|set| set.shape.support().0);
    let highs = sets.iter().map(|set| set.shape.support().1);
    let spans = graph.row(inputs.iter().map(|&input| premises.spans()[input]));
    let gaps = (graph.row(lows) - x).with("Max", x - graph.row(highs)).at_least(0.0) / spans;
    let spare = graph.input().columns(&[1], &[0]) * 0.0;
    let table = graph.node("Concat", &[gaps * gaps, spare, gaps * 0.0, spare + f64::MAX], &[("axis", 1)]);
    per_rule(graph, premises, table, |operator, squares| {
        squares.reduce(if operator.identity() == 1.0 { "ReduceSum" } else { "ReduceMin" }, 2)
    })
}

/// What each of some rules proposes for one output.
fn proposals<'a>(graph: &'a Builder, network: &Network, rules: &[usize], output: usize) -> Value<'a> {
    let consequents = &network.consequents;
    let slopes = network.consequents.slopes;
    let term = |at: usize| rules.iter().map(move |&rule| consequents.of(output, rule)[at]);
    if slopes == 0 {
        return graph.row(term(0));
    }
    graph.input().with("MatMul", graph.doubles(&[slopes, rules.len()], (0..slopes).flat_map(term).collect()))
        + graph.row(term(slopes))
}
