//! A rule base as one C99 file: constant tables, and a small engine that uses no heap and only `math.h`.

mod shapes;
mod tables;

use anfis_core::{Result, check};
use anfis_model::{Inference, Readout};
use anfis_rules::{RuleBase, ShapeKind};
use anfis_table::Schema;

use self::tables::{literal, tables};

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
    text += &engine(base, &kinds, settings);
    if base.is_type_2() {
        text += &format!(
            "\n/* The interval whose middle is each output, before any bounds or probabilities. */\n\
             void {prefix}_interval(const real *inputs, real *lefts, real *rights);\n\n\
             void {prefix}_interval(const real *inputs, real *lefts, real *rights)\n{{\n    \
             evaluate(inputs, lefts, rights);\n}}\n"
        );
    }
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

/// The functions that turn the rules' strengths into an output. C warns of any that a file does not call.
fn conclusion(base: &RuleBase) -> String {
    let parts: &[&str] = match (base.mamdani().is_some(), base.is_type_2()) {
        (false, false) => &[include_str!("sugeno.c"), include_str!("sugeno_type_1.c")],
        (false, true) => {
            &[include_str!("type_2.c"), include_str!("sugeno.c"), include_str!("sugeno_type_2.c")]
        }
        (true, false) => &[include_str!("mamdani.c"), include_str!("mamdani_type_1.c")],
        (true, true) => {
            &[include_str!("type_2.c"), include_str!("mamdani.c"), include_str!("mamdani_type_2.c")]
        }
    };
    parts.concat()
}

fn engine(base: &RuleBase, kinds: &[ShapeKind], settings: &Settings) -> String {
    let case = |(at, &kind): (usize, &ShapeKind)| {
        format!("    case {at}: /* {} */\n        {}\n", kind.name(), shapes::log_degree(kind))
    };
    let cases: String = kinds.iter().enumerate().map(case).collect();
    let used = shapes::HELPERS.iter().filter(|(name, _)| cases.contains(&format!("{name}(")));
    let helpers: String = used.map(|(_, code)| format!("\n{code}\n")).collect();
    let lower = "        log_degrees[0][set] = log_lower_degree(&lowers[set], x, log_degrees[UPPER][set]);\n";
    let mut engine = include_str!("engine.c")
        .replace("@CASES@", &cases)
        .replace("@HELPERS@", &helpers)
        .replace("@CONCLUDE@", &conclusion(base))
        .replace("@LOWER@", if base.is_type_2() { lower } else { "" });
    for function in MATH_FUNCTIONS.iter().filter(|_| settings.float) {
        engine = engine.replace(&format!("{function}("), &format!("{function}f("));
    }
    engine.replace("@PREFIX@", &settings.prefix)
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
