//! What the sentences of one rule base have in common.

use std::collections::HashSet;
use std::ops::Range;

use super::spelling::{rounded, spoken};
use crate::words::usual_rank;
use crate::{FuzzySet, Input, Role, RuleBase, Shape, Words, indicator_spans};

const USUAL_DIGITS: usize = 4;
const EXACT: usize = 17;

/// How rules refer to the sets of one input.
#[derive(Clone, Debug, PartialEq)]
pub enum Vocabulary {
    /// By words in order, and runs of them.
    Words(Words),
    /// By names, each of which means one set.
    Named,
    /// Each rule spells its set out.
    Spelled,
}

/// A column of categories, or a number's being missing.
pub(super) struct Levels {
    pub column: String,
    pub indicators: Range<usize>,
    /// With a lone indicator, the level for 0 comes first, if there is one.
    pub names: Vec<String>,
    /// A further level, and the values that it gives the indicators.
    pub other: Option<(String, Vec<f64>)>,
}

/// Puts one rule base in words.
pub struct Wording<'a> {
    pub(super) base: &'a RuleBase,
    pub(super) vocabularies: Vec<Vocabulary>,
    pub(super) levels: Vec<Levels>,
    /// For each output, whether it has sets whose names each mean one of them.
    pub(super) names_output_sets: Vec<bool>,
    pub(super) digits: usize,
    /// Set if the outputs are the classes of this column.
    pub(super) class_column: Option<String>,
    pub(super) names_classes: bool,
}

impl<'a> Wording<'a> {
    /// Plain rules and an expert's words get all their digits, and others four.
    pub fn of(base: &'a RuleBase) -> Self {
        let levels = |indicators: Range<usize>| {
            let categories: Vec<_> =
                base.inputs()[indicators.clone()].iter().filter_map(|it| it.category.as_ref()).collect();
            let first = categories.first()?;
            let follows_its_number =
                base.inputs()[..indicators.start].last().is_some_and(|it| it.name == first.column);
            let absent = first.other.clone().or(follows_its_number.then(|| "present".to_owned()));
            let names = absent.into_iter().chain(categories.iter().map(|it| it.level.clone())).collect();
            Some(Levels { column: first.column.clone(), indicators, names, other: None })
        };
        Self {
            base,
            vocabularies: base.inputs().iter().map(Vocabulary::of).collect(),
            levels: indicator_spans(base.inputs()).filter_map(levels).collect(),
            names_output_sets: base.outputs().iter().map(|output| are_distinct(&output.sets())).collect(),
            digits: if base.is_plain() || base.concludes_in_words() { EXACT } else { USUAL_DIGITS },
            class_column: None,
            names_classes: false,
        }
    }

    /// With at least so many significant digits.
    pub fn with_digits(self, digits: usize) -> Self {
        Self { digits: self.digits.max(digits), ..self }
    }

    /// For outputs that are the classes of this column.
    pub fn of_classes(self, column: &str) -> Self {
        let wording = Self { class_column: Some(column.to_owned()), ..self };
        Self { names_classes: wording.each_rule_names_a_class(), ..wording }
    }

    /// Also speaks of a further level of the column whose indicators start at `first`, which gives them these
    /// values.
    pub fn add_level(&mut self, first: usize, name: &str, values: &[f64]) {
        if let Some(levels) = self.levels.iter_mut().find(|levels| levels.indicators.start == first) {
            levels.other = Some((name.to_owned(), values.to_vec()));
        }
    }

    /// How rules refer to an input's sets.
    pub fn vocabulary(&self, input: usize) -> Option<&Vocabulary> {
        self.vocabularies.get(input)
    }

    /// What an input's words or named sets mean, such as `low 150, high 480`, if it has any.
    pub fn definitions(&self, input: usize) -> Option<String> {
        let parts: Vec<String> = match self.vocabularies.get(input)? {
            Vocabulary::Words(Words { names, peaks }) => names
                .iter()
                .zip(peaks)
                .map(|(name, &peak)| format!("{} {}", spoken(name), rounded(peak, EXACT)))
                .collect(),
            Vocabulary::Named => {
                let sets = self.base.inputs()[input].sets.iter();
                sets.map(|set| format!("{} = {}", spoken(&set.name), self.shape(input, &set.shape))).collect()
            }
            Vocabulary::Spelled => return None,
        };
        Some(parts.join(", "))
    }

    /// Likewise the named sets of a Mamdani output.
    pub fn output_definitions(&self, output: usize) -> Option<String> {
        let define = |set: &FuzzySet| format!("{} = {}", spoken(&set.name), self.output_shape(&set.shape));
        let sets = || self.base.outputs()[output].sets().iter().map(define).collect::<Vec<_>>().join(", ");
        self.names_output_sets.get(output)?.then(sets)
    }

    /// One rule on one line, unless there is no such rule.
    pub fn sentence(&self, index: usize) -> Option<String> {
        Some(self.lines(index)?.join(if self.base.start() == Some(index) { "; " } else { " " }))
    }

    /// The same with a line for each further formula, or for each output's start.
    pub fn lines(&self, index: usize) -> Option<Vec<String>> {
        let rule = self.base.rules().get(index)?;
        if self.base.start() == Some(index) {
            return Some(self.starts(rule));
        }
        let opening =
            self.conditions(rule).map_or("always".to_owned(), |conditions| format!("if {conditions} then"));
        let conclusions = self.conclusions(rule);
        let joiners = [opening.as_str()].into_iter().chain(std::iter::repeat("and"));
        let mut lines: Vec<String> =
            joiners.zip(conclusions).map(|(joiner, part)| format!("{joiner} {part}")).collect();
        if rule.weight != 1.0 {
            *lines.last_mut()? += &format!(" with weight {}", rounded(rule.weight, self.digits));
        }
        Some(if self.base.is_first_order() { lines } else { vec![lines.join(" ")] })
    }

    /// A place on an input, with enough digits to tell values apart across its range, even one far from zero.
    pub fn position(&self, input: usize, value: f64) -> String {
        rounded(value, self.digits_for(input))
    }

    pub(super) fn digits_for(&self, input: usize) -> usize {
        let (low, high) = self.base.inputs()[input].range;
        let offset = low.abs().max(high.abs()) / (high - low);
        self.digits + if offset.is_finite() { offset.log10().clamp(0.0, 13.0) as usize } else { 0 }
    }

    /// A shape on an input, such as `bell(2, 4, 6)`, with the parameters in the order of `.fis` files.
    pub(super) fn shape(&self, input: usize, shape: &Shape) -> String {
        self.shape_with(shape, self.digits_for(input))
    }

    /// Outputs are sampled, so that a rounded corner could move the answer by a whole step.
    pub(super) fn output_shape(&self, shape: &Shape) -> String {
        self.shape_with(shape, EXACT)
    }

    fn shape_with(&self, shape: &Shape, digits_of_positions: usize) -> String {
        let number = |(&value, role): (&f64, &Role)| {
            rounded(value, if *role == Role::Position { digits_of_positions } else { self.digits })
        };
        let parameters: Vec<String> =
            shape.parameters().iter().zip(shape.kind().roles()).map(number).collect();
        format!("{}({}){}", shape.kind().name(), parameters.join(", "), self.lower(shape))
    }

    /// For a type-2 set, such as ` lower(1, 0.2)`: the scale, and the lag or the two lags.
    pub(super) fn lower(&self, shape: &Shape) -> String {
        let Some(lower) = shape.lower() else { return String::new() };
        let mut lags: Vec<String> = lower.lags().iter().map(|&lag| rounded(lag, self.digits)).collect();
        lags.dedup();
        format!(" lower({}, {})", rounded(lower.scale(), self.digits), lags.join(", "))
    }
}

impl Vocabulary {
    /// A name is used only if it means one set, and `high` only if it lies above `low`.
    fn of(input: &Input) -> Self {
        if let Some(words) = Words::of(input) {
            return Self::Words(words);
        }
        let mut ranked: Vec<_> =
            input.sets.iter().filter_map(|set| Some((usual_rank(&set.name)?, set.shape.center()))).collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        let is_named =
            are_distinct(&input.sets) && ranked.is_sorted_by(|a, b| a.1 < b.1) && input.category.is_none();
        if is_named { Self::Named } else { Self::Spelled }
    }
}

/// Whether there are any sets, and each has a name of its own.
fn are_distinct(sets: &[FuzzySet]) -> bool {
    let mut seen = HashSet::new();
    !sets.is_empty() && sets.iter().all(|set| !set.name.is_empty() && seen.insert(&set.name))
}
