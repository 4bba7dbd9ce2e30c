//! From a model's columns and rules to rule text.

use std::ops::Range;

use anfis_rules::{
    Combine, Fallback, Output, RuleBase, ShapeKind, Term, Vocabulary, Wording, rounded, spoken,
};
use anfis_table::{Encoding, Schema, Source};

use super::phrases::{
    AHEAD, ANYTHING_ELSE, AT_LEAST, AT_MOST, BLANK, FILE_COLUMNS, MAMDANI_OPERATORS, MAY_BE_MISSING,
    MISSING_MARKS, NUMBER, ONE_OF, OPERATORS, READ_AS, THRESHOLD, UNUSED, other_level,
};

const EXACT: usize = 17;
/// Comments line up after statements of at most this length.
const WIDEST_ALIGNED: usize = 100;

/// What the text tells its reader besides the model.
#[derive(Clone, Debug, Default)]
pub struct Comments {
    /// Lines at the top.
    pub opening: Vec<String>,
    /// One for each rule.
    pub of_rules: Vec<String>,
    /// Lines at the end.
    pub closing: Vec<String>,
}

/// A statement, and the comment after it.
type Line = (String, String);

/// The wording of a model's rules, whose inputs are [labeled](crate::labels::label) by its schema.
pub fn wording<'a>(schema: &Schema, base: &'a RuleBase) -> Wording<'a> {
    match schema.target().classes() {
        Some(_) => Wording::of(base).of_classes(&schema.target().columns()[0]),
        None => Wording::of(base),
    }
}

/// The text of such rules, with at least so many digits.
pub fn write(schema: &Schema, base: &RuleBase, digits: usize, comments: &Comments) -> String {
    let mut writer = Writer {
        schema,
        base,
        wording: wording(schema, base).with_digits(digits),
        is_used: used_inputs(base),
    };
    let declarations = writer.declarations();
    let remarks =
        |lines: &[String]| lines.iter().map(|line| (String::new(), line.clone())).collect::<Vec<_>>();
    let paragraphs = [
        remarks(&[&comments.opening[..], &writer.key()].concat()),
        writer.settings(digits).into_iter().map(|statement| (statement, String::new())).collect(),
        declarations,
        writer.rules(&comments.of_rules),
        remarks(&comments.closing),
    ];
    paragraphs
        .iter()
        .filter(|lines| !lines.is_empty())
        .map(|lines| aligned(lines))
        .collect::<Vec<_>>()
        .join("\n")
}

struct Writer<'a> {
    schema: &'a Schema,
    base: &'a RuleBase,
    wording: Wording<'a>,
    is_used: Vec<bool>,
}

impl Writer<'_> {
    /// How to compute a prediction from the text.
    fn key(&self) -> Vec<String> {
        let inputs = self.base.inputs().iter().enumerate();
        let vocabularies =
            || inputs.clone().filter_map(|(at, input)| Some((input, self.wording.vocabulary(at)?)));
        let has_words = vocabularies().any(|(_, it)| matches!(it, Vocabulary::Words(_)));
        let has_gaussians = vocabularies().any(|(input, it)| {
            *it == Vocabulary::Spelled
                && input.category.is_none()
                && input.sets.iter().any(|set| set.shape.kind() == ShapeKind::Gaussian)
        });
        let combine = self.base.logic().combine;
        let has_scores = self.schema.target().classes().is_some() && combine != Combine::Strongest;
        let has_conditions = self.base.rules().iter().any(|rule| !rule.conditions.is_empty());
        let lines = [
            (
                has_words,
                "A word is fully true at its number, and fades in a straight line to 0 at its \
                 neighbors' numbers.",
            ),
            (
                has_words,
                "The first and last words stay true beyond theirs. \"medium or more\" is the sum \
                 of those words.",
            ),
            (
                inputs.clone().any(|(_, it)| it.warp.is_some()),
                "A prime marks an input as it is read: asinh(u) = ln(u + √(u² + 1)), which is near ln \
                 2u for large u.",
            ),
            (has_gaussians, "\"about c ± w\" is true to the degree exp(-(x - c)² / 2w²)."),
            (
                self.base.start().is_some(),
                "A rule's strength is the product of its conditions. It adds its points times its strength.",
            ),
            (
                has_conditions && combine == Combine::WeightedAverage && !self.base.is_type_2(),
                "The result is the mean of what the rules say, weighted by their strengths.",
            ),
            (self.wording.names_classes(), "The strongest rule names the class."),
            (self.wording.gives_log_odds(), "Log odds z give the probability 1 / (1 + exp(-z))."),
            (
                self.schema.threshold().is_some(),
                "The second class is named if its probability reaches the threshold.",
            ),
            (
                has_scores && !self.wording.gives_log_odds(),
                "The highest score wins. Each class's probability is in proportion to exp(score).",
            ),
        ];
        let lines = lines.into_iter().filter(|(applies, _)| *applies).map(|(_, line)| line.to_owned());
        lines.chain(self.base.key()).collect()
    }

    fn settings(&self, digits: usize) -> Vec<String> {
        let (schema, logic) = (self.schema, self.base.logic());
        let targets = schema.target().columns();
        let has_words = self.base.outputs().iter().flat_map(|output| &output.terms).any(Term::is_word);
        let has_ranges =
            (has_words || logic.fallback == Fallback::MiddleOfRange) && logic.combine != Combine::WeightedSum;
        let digits = if has_words || self.base.mamdani().is_some() { EXACT } else { digits + 2 };
        let mut lines = match schema.target().classes() {
            Some(labels) => vec![format!("predict {}: {ONE_OF} {}", spoken(&targets[0]), listed(labels))],
            None if has_ranges => {
                let line = |(at, output): (usize, &Output)| {
                    let [low, high] = [output.range.0, output.range.1].map(|end| rounded(end, digits));
                    let sets = self.wording.output_definitions(at).map(|sets| format!(": {sets}"));
                    format!(
                        "predict {}{}; from {low} to {high}",
                        spoken(&output.name),
                        sets.unwrap_or_default()
                    )
                };
                self.base.outputs().iter().enumerate().map(line).collect()
            }
            None => vec![format!("predict {}", listed(targets))],
        };
        for (phrase, bound) in [(AT_LEAST, schema.bounds().low()), (AT_MOST, schema.bounds().high())] {
            lines.extend(bound.is_finite().then(|| format!("{phrase} {}", rounded(bound, EXACT))));
        }
        lines.extend(schema.threshold().map(|it| format!("{THRESHOLD} {}", rounded(it, EXACT))));
        lines.extend((schema.horizon() > 0).then(|| format!("{AHEAD} {}", schema.horizon())));
        let is_implied = self.base.start().is_some() || self.wording.names_classes();
        let mamdani = self.base.mamdani();
        for (phrase, change) in OPERATORS {
            let is_of_fallback = change(Default::default()).fallback == Fallback::MiddleOfRange;
            let is_of_combining = change(Default::default()).combine != Combine::WeightedAverage;
            let goes_without_saying =
                (is_of_combining && is_implied) || (is_of_fallback && mamdani.is_some());
            lines.extend((change(logic) == logic && !goes_without_saying).then(|| phrase.to_owned()));
        }
        for (phrase, change) in MAMDANI_OPERATORS {
            lines.extend(
                mamdani.filter(|&operators| change(operators) == operators).map(|_| phrase.to_owned()),
            );
        }
        // Only a file without a header needs them, and its columns are named 1, 2, 3 and so on.
        let columns = schema.file_columns();
        if columns.first().is_some_and(|first| first == "1") {
            lines.push(format!("{FILE_COLUMNS} {}", listed(columns)));
        }
        if !schema.missing_marks().is_empty() {
            lines.push(format!("{MISSING_MARKS} {}", listed(schema.missing_marks())));
        }
        lines
    }

    /// Every column in order, so that the text reads the same rows. Neighbors that are unused share a line.
    fn declarations(&mut self) -> Vec<Line> {
        let mut lines: Vec<(String, String, String)> = Vec::new();
        for (source, span) in self.schema.spans() {
            let is_used = self.is_used[span.clone()].contains(&true);
            let (mut name, mut comment) = (source.label(), String::new());
            let meaning = match &source.encoding {
                Encoding::Categories { .. } if source.is_lone_indicator() => {
                    name.clone_from(&self.base.inputs()[span.start].name);
                    self.number(span.start, None, false)
                }
                Encoding::Categories { levels, shares } => {
                    comment = if is_used { "" } else { UNUSED }.to_owned();
                    self.categories(source, span, levels, shares)
                }
                Encoding::Number { fill } => self.number(span.start, *fill, source.marks_missing),
            };
            match lines.last_mut() {
                Some((names, last, _)) if meaning == UNUSED && last == UNUSED => {
                    *names += &format!(", {}", spoken(&name))
                }
                _ => lines.push((spoken(&name), meaning, comment)),
            }
        }
        lines.into_iter().map(|(names, meaning, comment)| (format!("{names}: {meaning}"), comment)).collect()
    }

    fn number(&self, input: usize, fill: Option<f64>, marks_missing: bool) -> String {
        let definitions = self.wording.definitions(input);
        let is_unused = !self.is_used[input] && definitions.is_none() && fill.is_some();
        let mut parts =
            vec![definitions.unwrap_or_else(|| if is_unused { UNUSED } else { NUMBER }.to_owned())];
        let warp = self.base.inputs()[input].warp.filter(|_| !is_unused);
        // A warp can hinge on a value's last digits.
        let position = |value: f64| match warp {
            Some(warp) => {
                rounded(value, 6 + (warp.center.abs() / warp.width).log10().clamp(0.0, 11.0) as usize)
            }
            None => self.wording.position(input, value),
        };
        parts.extend(warp.map(|warp| format!("{READ_AS} {}", warp.formula("x"))));
        if !is_unused && !self.base.is_plain() {
            let (low, high) = self.base.inputs()[input].given_range();
            parts.push(format!("from {} to {}", position(low), position(high)));
        }
        parts.extend(marks_missing.then(|| MAY_BE_MISSING.to_owned()));
        parts.extend(fill.filter(|_| !is_unused).map(|fill| format!("{BLANK} {}", position(fill))));
        parts.join("; ")
    }

    /// A cell that is taken as a mix of the levels becomes a level of its own.
    fn categories(
        &mut self,
        source: &Source,
        span: Range<usize>,
        levels: &[String],
        shares: &[f64],
    ) -> String {
        let mut levels = levels.to_vec();
        let mut fallback = (0..levels.len()).max_by(|&a, &b| shares[a].total_cmp(&shares[b])).unwrap_or(0);
        if shares[fallback] < 1.0 && self.is_used[span.clone()].contains(&true) {
            let other = other_level(&levels);
            self.wording.add_level(span.start, &other, &shares[levels.len() - span.len()..]);
            fallback = levels.len();
            levels.push(other);
        }
        let missing = if source.marks_missing { format!("; {MAY_BE_MISSING}") } else { String::new() };
        let named = listed(&levels[usize::from(source.marks_missing)..]);
        format!("{ONE_OF} {named}{missing}; {ANYTHING_ELSE} {}", spoken(&levels[fallback]))
    }

    /// The start comes first.
    fn rules(&self, comments: &[String]) -> Vec<Line> {
        let start = self.base.start();
        let mut lines = Vec::new();
        for index in start.into_iter().chain(0..start.unwrap_or(self.base.rules().len())) {
            for (at, line) in self.wording.lines(index).into_iter().flatten().enumerate() {
                let comment = comments.get(index).filter(|_| at == 0).cloned().unwrap_or_default();
                lines.push((
                    if at > 0 && start != Some(index) { format!("    {line}") } else { line },
                    comment,
                ));
            }
        }
        lines
    }
}

fn used_inputs(base: &RuleBase) -> Vec<bool> {
    let mut is_used = vec![false; base.inputs().len()];
    base.rules()
        .iter()
        .flat_map(|rule| &rule.conditions)
        .for_each(|condition| is_used[condition.input] = true);
    for term in base.outputs().iter().flat_map(|output| &output.terms) {
        is_used
            .iter_mut()
            .zip(term.consequent.slopes_and_constant().0)
            .for_each(|(is_used, &slope)| *is_used |= slope != 0.0);
    }
    is_used
}

fn listed(names: &[String]) -> String {
    names.iter().map(|name| spoken(name)).collect::<Vec<_>>().join(", ")
}

/// A comment may hold a user's names, which must not end it.
fn aligned(lines: &[Line]) -> String {
    let widths = lines
        .iter()
        .filter(|(_, comment)| !comment.is_empty())
        .map(|(statement, _)| statement.chars().count());
    let width = widths.filter(|&width| width <= WIDEST_ALIGNED).max().unwrap_or(0);
    let line = |(statement, comment): &Line| match comment
        .replace(|it: char| it.is_control() || it.is_whitespace(), " ")
    {
        comment if comment.is_empty() => format!("{statement}\n"),
        comment if statement.is_empty() => format!("# {comment}\n"),
        comment => format!("{statement:width$}  # {comment}\n"),
    };
    lines.iter().map(line).collect()
}
