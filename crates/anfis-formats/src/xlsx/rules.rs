//! The columns that turn degrees into strengths, and those into the prediction.

use anfis_core::Result;
use anfis_model::{Inference, Readout};
use anfis_rules::{And, Combine, Condition, Connective, Fallback, Or, Rule, RuleBase, Wording};
use anfis_table::Schema;

use super::inputs::Inputs;
use super::shapes::{NEVER, logarithm};
use super::sheets::{Cell, Sheets, fixed, fixed_range, literal, range};

/// In the sheet of rules, the columns of the weight and of the first coefficient.
const WEIGHT: usize = 2;
const COEFFICIENTS: usize = 3;

/// Adds the sheet of rules and their columns, and returns the formulas of the results.
pub(super) fn add(
    sheets: &mut Sheets,
    schema: &Schema,
    model: &Inference,
    wording: &Wording,
    inputs: &Inputs,
) -> Result<Vec<String>> {
    let base = model.rules();
    sheets.require_room(base.rules().len() * (base.outputs().len() + 3))?;
    let slopes = if base.is_first_order() { base.inputs().len() } else { 0 };
    let names: Vec<String> = (0..base.rules().len())
        .map(|at| if base.start() == Some(at) { "start".to_owned() } else { format!("rule {}", at + 1) })
        .collect();
    list(sheets, base, wording, &names, slopes);
    let is_sum = base.logic().combine == Combine::WeightedSum;
    let heading = if is_sum { "strength" } else { "log strength" };
    let mut factors: Vec<String> = (0..names.len())
        .map(|at| sheets.compute(format!("{}: {heading}", names[at]), strength(base, at, inputs)))
        .collect();
    let mut is_silent = None;
    if !is_sum {
        let (shares, silent) = shares(sheets, base, inputs, &names, &factors);
        factors = shares;
        is_silent = (base.logic().fallback == Fallback::MiddleOfRange).then_some(silent);
    }

    let mut totals = Vec::new();
    for (at, output) in base.outputs().iter().enumerate() {
        let first = COEFFICIENTS + at * (slopes + 1);
        let amount = |(rule, factor): (usize, &String)| {
            let mut value = fixed("Rules", rule + 1, first);
            if slopes > 0 {
                value = format!(
                    "({value}+SUMPRODUCT({},{}))",
                    range(&inputs.values),
                    fixed_range("Rules", rule + 1, first + 1, slopes)
                );
            }
            sheets.compute(format!("{} adds to {}", names[rule], output.name), format!("{factor}*{value}"))
        };
        let amounts: Vec<String> = factors.iter().enumerate().map(amount).collect();
        let total = format!(
            "{}({})",
            if base.logic().combine == Combine::Strongest { "MAX" } else { "SUM" },
            range(&amounts)
        );
        totals.push(
            is_silent
                .as_ref()
                .map_or(total.clone(), |silent| format!("IF({silent},{},{total})", literal(output.middle()))),
        );
    }
    Ok(results(sheets, schema, model.readout(), totals))
}

fn list(sheets: &mut Sheets, base: &RuleBase, wording: &Wording, names: &[String], slopes: usize) {
    let mut headings =
        ["", "as exported; the numbers to the right are what counts", "weight"].map(str::to_owned).to_vec();
    for output in base.outputs() {
        headings.push(output.name.clone());
        headings.extend(
            base.inputs()[..slopes]
                .iter()
                .map(|input| format!("{} per {}", output.name, input.name_in_rules())),
        );
    }
    sheets.rules.push(headings.into_iter().map(Cell::Text).collect());
    for (at, rule) in base.rules().iter().enumerate() {
        let mut cells = vec![
            Cell::Text(names[at].clone()),
            Cell::Text(wording.sentence(at).unwrap_or_default()),
            Cell::Number(rule.weight),
        ];
        for output in 0..base.outputs().len() {
            let (given, constant) =
                base.term(rule, output).map_or((&[][..], 0.0), |term| term.consequent.slopes_and_constant());
            cells.push(Cell::Number(constant));
            cells.extend((0..slopes).map(|input| Cell::Number(given.get(input).copied().unwrap_or(0.0))));
        }
        sheets.rules.push(cells);
    }
}

/// Unless rules are summed, this is the logarithm, so that far from the data the strongest rule still
/// answers.
fn strength(base: &RuleBase, at: usize, inputs: &Inputs) -> String {
    let (rule, logic) = (&base.rules()[at], base.logic());
    let weight = fixed("Rules", at + 1, WEIGHT);
    let in_logs = logic.combine != Combine::WeightedSum;
    let complement = |degree: &String| {
        if in_logs { logarithm(&format!("(1-EXP({degree}))")) } else { format!("(1-{degree})") }
    };
    let product = |degrees: &[String]| degrees.join(if in_logs { "+" } else { "*" });
    let degree = |&Condition { input, set, negated }: &Condition| {
        let cell = &inputs.degrees[input][set];
        if negated { complement(cell) } else { cell.clone() }
    };
    let degrees: Vec<String> = rule.conditions.iter().map(degree).collect();
    let joined = match (rule.connective, logic.and, logic.or) {
        _ if degrees.len() <= 1 => degrees,
        (Connective::And, And::Product, _) => degrees,
        (Connective::And, And::Minimum, _) => vec![format!("MIN({})", degrees.join(","))],
        (Connective::Or, _, Or::Maximum) => vec![format!("MAX({})", degrees.join(","))],
        (Connective::Or, _, Or::Probabilistic) if in_logs => {
            // 1 − Π(1 − μ) = Σ μᵢ Π_{j<i}(1 − μⱼ), which keeps the digits of faint degrees.
            let either = degrees
                .iter()
                .rev()
                .fold("0".to_owned(), |later, log| format!("(EXP({log})+(1-EXP({log}))*{later})"));
            vec![format!("MAX({},{})", degrees.join(","), logarithm(&either))]
        }
        (Connective::Or, _, Or::Probabilistic) => {
            vec![complement(&product(&degrees.iter().map(complement).collect::<Vec<_>>()))]
        }
    };
    product(&[joined, vec![if in_logs { logarithm(&weight) } else { weight }]].concat())
}

/// The cells of the shares, and a test of whether no rule fires.
fn shares(
    sheets: &mut Sheets,
    base: &RuleBase,
    inputs: &Inputs,
    names: &[String],
    logs: &[String],
) -> (Vec<String>, String) {
    let highest = sheets.compute("highest log strength".to_owned(), format!("MAX({})", range(logs)));
    let total = sheets.compute(
        "total of the strengths over it".to_owned(),
        format!("SUMPRODUCT(EXP({}-{highest}))", range(logs)),
    );
    let is_silent = format!("{highest}<={NEVER}/2");
    let mut nearest = "0".to_owned();
    let has_ends =
        base.inputs().iter().flat_map(|input| &input.sets).any(|set| set.shape.kind().has_corners());
    if base.logic().fallback == Fallback::NearestRule && has_ends {
        let of_rule = |(rule, name): (&Rule, &String)| {
            sheets.compute(format!("{name}: squared distance"), distance(base, rule, inputs))
        };
        let distances = range(&base.rules().iter().zip(names).map(of_rule).collect::<Vec<_>>());
        nearest = sheets.compute("nearest rule".to_owned(), format!("MATCH(MIN({distances}),{distances},0)"));
    }
    let share = |(at, log): (usize, &String)| {
        let formula = format!("IF({is_silent},IF({nearest}={},1,0),EXP({log}-{highest})/{total})", at + 1);
        sheets.compute(format!("{}: share", names[at]), formula)
    };
    (logs.iter().enumerate().map(share).collect(), is_silent)
}

/// How far the inputs lie outside the sets of a rule, in units of each input's range.
fn distance(base: &RuleBase, rule: &Rule, inputs: &Inputs) -> String {
    let gap = |&Condition { input, set, negated }: &Condition| {
        let ((low, high), x) = (base.inputs()[input].sets[set].shape.support(), &inputs.values[input]);
        let (start, end) = base.inputs()[input].range;
        let [low, high, span] =
            [low.max(-1e150), high.min(1e150), if end > start { end - start } else { 1.0 }].map(literal);
        if negated { "0".to_owned() } else { format!("(MAX({low}-{x},{x}-{high},0)/{span})^2") }
    };
    let gaps: Vec<String> = rule.conditions.iter().map(gap).collect();
    match rule.connective {
        _ if rule.weight == 0.0 || gaps.is_empty() => "1E+300".to_owned(),
        Connective::And => gaps.join("+"),
        Connective::Or => format!("MIN({})", gaps.join(",")),
    }
}

/// The targets within their bounds, or the class and then each one's probability.
fn results(sheets: &mut Sheets, schema: &Schema, readout: Readout, totals: Vec<String>) -> Vec<String> {
    let Some(labels) = schema.target().classes() else {
        let mut totals = totals;
        for (function, what, bound) in
            [("MAX", "at least", schema.bounds().low()), ("MIN", "at most", schema.bounds().high())]
        {
            if bound.is_finite() {
                let bound = fixed("Words", sheets.add_words("predictions", what, [Cell::Number(bound)]), 2);
                totals.iter_mut().for_each(|total| *total = format!("{function}({bound},{total})"));
            }
        }
        return totals;
    };
    let scores: Vec<String> = labels
        .iter()
        .zip(totals)
        .map(|(label, total)| sheets.compute(format!("score of {label}"), total))
        .collect();
    let all = range(&scores);
    let row =
        sheets.add_words(&schema.target().columns()[0], "classes", labels.iter().cloned().map(Cell::Text));
    let probability = |score: &String| match readout {
        Readout::Shares => format!("{score}/SUM({all})"),
        _ => format!("EXP({score}-MAX({all}))/SUMPRODUCT(EXP({all}-MAX({all})))"),
    };
    let mut place = format!("MATCH(MAX({all}),{all},0)");
    if let Some(threshold) = schema.threshold() {
        let row = sheets.add_words(&labels[1], "is named from the probability", [Cell::Number(threshold)]);
        place = format!("IF({}>={},2,1)", probability(&scores[1]), fixed("Words", row, 2));
    }
    let class = format!("INDEX({},1,{place})", fixed_range("Words", row, 2, labels.len()));
    [class].into_iter().chain(scores.iter().map(probability)).collect()
}
