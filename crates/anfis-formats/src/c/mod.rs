//! A rule base as one C99 file: constant tables, and a small engine that uses no heap and only `math.h`.

mod shapes;

use anfis_core::{Result, Scaling, check, error};
use anfis_model::{Inference, Network, Readout};
use anfis_rules::{Combine, Fallback, Input, RuleBase, ShapeKind};
use anfis_table::Schema;

const MATH_FUNCTIONS: [&str; 6] = ["exp", "fabs", "fmax", "fmin", "hypot", "log"];

/// How the file is written.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The function is named `<prefix>_predict`. Default `anfis`.
    pub prefix: String,
    /// Whether to compute in `float` rather than `double`.
    pub float: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { prefix: "anfis".to_owned(), float: false }
    }
}

/// The C source. `rules` holds the rule text, for the opening comment.
///
/// # Errors
/// If the prefix is not a C identifier, or a number does not fit a `float` that was asked for.
pub fn write(model: &Inference, schema: &Schema, rules: &str, settings: &Settings) -> Result<String> {
    let (base, bounds) = (model.rules(), schema.bounds());
    let prefix = &settings.prefix;
    let identifier = prefix.starts_with(|first: char| first.is_ascii_alphabetic())
        && prefix.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    check::setting("prefix", prefix, identifier, "a letter followed by letters, digits and underscores")?;
    let real = if settings.float { "float" } else { "double" };

    let mut text = "/* A fuzzy rule base, written by anfis.\n *\n * Inputs:\n".to_owned();
    for (at, input) in base.inputs().iter().enumerate() {
        let meaning = input.category.as_ref().map_or(input.name.clone(), |of| {
            match input.name.rsplit_once("=missing:") {
                Some((_, fill)) => {
                    format!("1 if {} is missing, and then give {fill} for that; else 0", of.column)
                }
                None => format!("1 if {} is {}, else 0", of.column, of.level),
            }
        });
        text += &format!(" *   [{at}] {}\n", comment(&meaning));
    }
    text += if model.readout() == Readout::Values {
        " * Outputs:\n"
    } else {
        " * Outputs, the probability of each class:\n"
    };
    for (at, output) in base.outputs().iter().enumerate() {
        text += &format!(" *   [{at}] {}\n", comment(&output.name));
    }
    text += " * Rules:\n";
    for line in rules.lines() {
        text += format!(" *   {}", comment(line)).trim_end();
        text += "\n";
    }
    text += &format!(
        " */\n#include <math.h>\n\nvoid {prefix}_predict(const {real} *inputs, {real} *outputs);\n\n\
         typedef {real} real;\n"
    );
    let kinds: Vec<ShapeKind> = ShapeKind::all()
        .filter(|&kind| {
            base.inputs().iter().flat_map(|input| &input.sets).any(|set| set.shape.kind() == kind)
        })
        .collect();
    text += &tables(base, model.readout(), &kinds, settings.float)?;
    let [low, high] = [bounds.low(), bounds.high()].map(|end| literal(end, settings.float));
    text += &format!("\nstatic const real lowest_output = {}, highest_output = {};\n", low?, high?);
    text += &engine(&kinds, settings);
    if let Some(threshold) = schema.threshold() {
        let threshold = literal(threshold, settings.float)?;
        text += &format!(
            "\n/* 1 for the second class, whose probability must reach the threshold; otherwise 0. */\n\
             int {prefix}_classify(const real *inputs);\n\n\
             int {prefix}_classify(const real *inputs)\n{{\n    \
             real outputs[OUTPUTS];\n    {prefix}_predict(inputs, outputs);\n    \
             return outputs[1] >= {threshold};\n}}\n"
        );
    }
    Ok(text)
}

fn engine(kinds: &[ShapeKind], settings: &Settings) -> String {
    let case = |(at, &kind): (usize, &ShapeKind)| {
        format!("    case {at}: /* {} */\n        {}\n", kind.name(), shapes::log_degree(kind))
    };
    let cases: String = kinds.iter().enumerate().map(case).collect();
    let used = shapes::HELPERS.iter().filter(|(name, _)| cases.contains(&format!("{name}(")));
    let helpers: String = used.map(|(_, code)| format!("\n{code}\n")).collect();
    let mut engine = include_str!("engine.c").replace("@CASES@", &cases).replace("@HELPERS@", &helpers);
    for function in MATH_FUNCTIONS.iter().filter(|_| settings.float) {
        engine = engine.replace(&format!("{function}("), &format!("{function}f("));
    }
    engine.replace("@PREFIX@", &settings.prefix)
}

fn tables(base: &RuleBase, readout: Readout, kinds: &[ShapeKind], float: bool) -> Result<String> {
    // A float has too few digits for a formula on values far from zero, such as Unix times.
    let origin =
        |input: &Input| if float { f64::from(input.range.0.midpoint(input.range.1) as f32) } else { 0.0 };
    let origins: Vec<f64> =
        base.inputs().iter().map(origin).map(|it| if it.is_finite() { it } else { 0.0 }).collect();
    let shift = Scaling::try_from(origins.iter().map(|&origin| (origin, 1.0)).collect::<Vec<_>>())?;
    let base = &base.rescaled(&shift, &Scaling::identity(base.outputs().len()))?;
    let premises = Network::for_training(base, false).premises;
    let logic = base.logic();
    let slopes = if base.is_first_order() { base.inputs().len() } else { 0 };
    let list = |values: &[f64]| {
        Ok(values.iter().map(|&value| literal(value, float)).collect::<Result<Vec<_>>>()?.join(", "))
    };
    let mut text = format!(
        "\nenum {{ INPUTS = {}, OUTPUTS = {}, SETS = {}, RULES = {}, SLOPES = {slopes} }};\n\
         enum {{ CLASSES = {}, WEIGHTED_SUM = {}, STRONGEST_WINS = {}, NEAREST_RULE = {} }};\n\
         enum join {{ PRODUCT, MINIMUM, PROBABILISTIC, MAXIMUM }};\n\n\
         /* The degree is above 0 only between low and high. */\n\
         struct set {{ int input, shape; real parameters[4], low, high; }};\n\
         /* An input is warped unless the width is 0, shifted by its origin, and held from low to high. */\n\
         struct reading {{ real center, width, low, high; }};\n\
         struct condition {{ long set; int negated; }};\n\
         struct rule {{ long first, end; enum join join; real log_weight; }};\n",
        base.inputs().len(),
        base.outputs().len(),
        premises.sets().len(),
        base.rules().len(),
        u8::from(readout != Readout::Values),
        u8::from(logic.combine == Combine::WeightedSum),
        u8::from(logic.combine == Combine::Strongest),
        u8::from(logic.fallback == Fallback::NearestRule),
    );
    // C has no empty arrays, so a table without rows gets one that is never read.
    let mut table = |declaration: &str, empty: &str, rows: Result<Vec<String>>| -> Result<()> {
        let rows = Some(rows?).filter(|rows| !rows.is_empty()).unwrap_or_else(|| vec![empty.to_owned()]);
        text += &format!("\nstatic const {declaration} = {{\n    {}\n}};\n", rows.join(",\n    "));
        Ok(())
    };
    let sets = premises.sets().iter().map(|set| {
        let (shape, (low, high)) =
            (kinds.iter().position(|&kind| kind == set.shape.kind()).unwrap_or(0), set.shape.support());
        Ok(format!(
            "{{{}, {shape}, {{{}}}, {}}}",
            set.input,
            list(set.shape.parameters())?,
            list(&[low, high])?
        ))
    });
    table("struct set sets[]", "{0, 0, {0}, 0, 0}", sets.collect())?;
    let links =
        premises.links().iter().map(|link| Ok(format!("{{{}, {}}}", link.set, u8::from(link.negated))));
    table("struct condition conditions[]", "{0, 0}", links.collect())?;
    let rules = premises.rules().iter().map(|rule| {
        let join = format!("{:?}", rule.operator).to_uppercase();
        Ok(format!("{{{}, {}, {join}, {}}}", rule.links.start, rule.links.end, list(&[rule.weight.ln()])?))
    });
    table("struct rule rules[]", "{0, 0, PRODUCT, 0}", rules.collect())?;
    let terms = base.outputs().iter().flat_map(|output| &output.terms).map(|term| {
        let (given, constant) = term.consequent.slopes_and_constant();
        Ok(format!("{{{}}}", list(&[given, &vec![0.0; slopes - given.len()], &[constant]].concat())?))
    });
    table("real terms[][SLOPES + 1]", "{0}", terms.collect())?;
    let conclusions = base.rules().iter().map(|rule| {
        let mut first_term = 0;
        let terms = rule.conclusions.iter().zip(base.outputs()).map(|(term, output)| {
            first_term += output.terms.len();
            term.map_or("-1".to_owned(), |term| (first_term - output.terms.len() + term).to_string())
        });
        Ok(format!("{{{}}}", terms.collect::<Vec<_>>().join(", ")))
    });
    table("long conclusions[][OUTPUTS]", "{0}", conclusions.collect())?;
    let readings =
        base.inputs().iter().zip(base.reading().ends(origins.len())).map(|(input, (low, high))| {
            let (center, width) = input.warp.map_or((0.0, 0.0), |warp| (warp.center, warp.width));
            Ok(format!("{{{}}}", list(&[center, width, low, high])?))
        });
    table("struct reading readings[INPUTS]", "", readings.collect())?;
    table("real origins[INPUTS]", "", list(&origins).map(|row| vec![row]))?;
    table("real spans[INPUTS]", "", list(premises.spans()).map(|row| vec![row]))?;
    let middles: Vec<f64> = base.outputs().iter().map(|output| output.middle()).collect();
    table("real middles[OUTPUTS]", "", list(&middles).map(|row| vec![row]))?;
    Ok(text)
}

fn literal(value: f64, float: bool) -> Result<String> {
    match value {
        f64::INFINITY => Ok("INFINITY".to_owned()),
        f64::NEG_INFINITY => Ok("-INFINITY".to_owned()),
        _ if !float => Ok(format!("{value:?}")),
        _ if (value as f32).is_finite() => Ok(format!("{:?}f", value as f32)),
        _ => {
            Err(error!(Unsupported, "a float cannot hold this model's number {value:e}; export it in double"))
        }
    }
}

/// Text that cannot end a comment, open another, form a trigraph, splice a line or reorder the display.
fn comment(text: &str) -> String {
    let hidden = |letter: char| {
        letter.is_control()
            || matches!(letter, '\\' | '\u{200e}'..='\u{200f}')
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace(hidden, " ").replace("*/", "* /").replace("/*", "/ *").replace("??", "? ? ")
}
