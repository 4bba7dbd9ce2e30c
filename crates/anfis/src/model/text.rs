//! A model in words, and as rule text that is itself a model file.

use std::fmt;

use anfis_core::random::{self, RngExt};
use anfis_core::{Matrix, Result, ensure};
use anfis_formats::labels::label;
use anfis_formats::text::{self, Comments};
use anfis_functions::FittedFunctions;
use anfis_record::{Record, RuleWords};
use anfis_rules::{RuleBase, percent, rounded, spoken};
use anfis_table::{Cells, Encoding, Table};

use super::{Model, Predictor};

/// Numbers get the first of these counts of digits that moves no probe's prediction by more than this share
/// of the predictions' deviation.
const DIGITS: [usize; 5] = [4, 5, 7, 10, 17];
const TOLERANCE: f64 = 2e-3;
const PROBES: usize = 512;
/// The closing comment names at most so many inputs, each with at least this share.
const MOST_RANKED: usize = 20;
const LEAST_IMPORTANCE: f64 = 0.0005;

impl Model {
    /// The whole model as text that a person can read and edit, and that [`from_text`](Self::from_text)
    /// reads. Plain rules are exact, and others have the digits that keep their predictions.
    ///
    /// # Errors
    /// If these are fuzzy functions, which have no rules.
    pub fn to_text(&self) -> Result<String> {
        ensure!(
            self.rules().is_some(),
            Unsupported,
            "fuzzy functions have no rules, so rule text cannot hold them; use .json"
        );
        Ok(self.to_string())
    }

    /// Reads rule text. The model has no scores, importance or intervals.
    ///
    /// ```
    /// let model = anfis::Model::from_text(
    ///     "load: light 0, heavy 10
    ///      wear starts at 1
    ///      if load is heavy then wear +4",
    /// )?;
    /// assert_eq!(model.predict(&[2.5])?[0][0], 2.0);
    /// # Ok::<(), anfis::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a statement cannot be read, with its line.
    pub fn from_text(text: &str) -> Result<Self> {
        let (schema, base) = text::read(text)?;
        let predictor = Predictor::of_rules(base, schema.target().classes().is_some());
        Self::new(schema, predictor, None, Record::default())
    }

    /// Each rule or cluster in words, in one line.
    pub fn rule_texts(&self) -> Vec<String> {
        let joined = |words: RuleWords| [vec![words.text], words.details].concat().join("; ");
        self.rules_in_words().into_iter().map(joined).collect()
    }

    /// Each rule or cluster in words, with its share of the training rows.
    pub fn rules_in_words(&self) -> Vec<RuleWords> {
        let mut all = vec![RuleWords::default(); self.rule_count()];
        for (index, (words, text)) in all.iter_mut().zip(self.sentences()).enumerate() {
            words.text = text;
            words.details = self.rule_details(index);
            words.coverage = self.record.summaries.get(index).map(|summary| summary.coverage);
        }
        all
    }

    /// The same for one of them, unless the index is past [`rule_count`](Self::rule_count).
    pub fn rule_words(&self, index: usize) -> Option<RuleWords> {
        self.rules_in_words().into_iter().nth(index)
    }

    /// The sentence of one rule or cluster. After the last of some plain rules comes that of their start.
    pub fn rule_text(&self, index: usize) -> Option<String> {
        self.sentences().into_iter().nth(index)
    }

    /// What the sentence leaves out: a cluster's functions, or the classes of the training rows that a rule
    /// covers.
    pub fn rule_details(&self, index: usize) -> Vec<String> {
        match (&self.predictor, self.classes().zip(self.record.summaries.get(index))) {
            _ if index >= self.rule_count() => Vec::new(),
            (Predictor::Functions(functions), _) => self.function_formulas(functions, index),
            (Predictor::Rules(_), None) => Vec::new(),
            (Predictor::Rules(_), Some((labels, summary))) => {
                let mut shares: Vec<(&String, f64)> =
                    labels.iter().zip(summary.means.iter().copied()).collect();
                shares.sort_by(|a, b| b.1.total_cmp(&a.1));
                shares.truncate(shares.partition_point(|(_, share)| *share >= 0.15).clamp(1, 3));
                let shares: Vec<String> = shares
                    .iter()
                    .map(|(label, share)| format!("{:.0}% {}", 100.0 * share, spoken(label)))
                    .collect();
                vec![format!("its rows are {}", shares.join(", "))]
            }
        }
    }

    /// The rule base under the names of the model's columns.
    pub(crate) fn labeled_rules(&self) -> Option<RuleBase> {
        let (mut inputs, mut outputs, rules, logic) = self.rules()?.clone().into_parts();
        label(&self.schema, &mut inputs, &mut outputs);
        RuleBase::new(inputs, outputs, rules, logic).ok()
    }

    /// One for each cluster, or for each rule and any start.
    pub(crate) fn sentences(&self) -> Vec<String> {
        if let Some(base) = self.labeled_rules() {
            let wording = text::wording(&self.schema, &base);
            return (0..).map_while(|index| wording.sentence(index)).collect();
        }
        let names = self.schema.input_names();
        let of_center = |center: &[f64]| {
            let place: Vec<_> = names
                .iter()
                .zip(center)
                .map(|(name, value)| format!("{} = {}", spoken(name), rounded(*value, 4)))
                .collect();
            format!("with u the membership in the cluster around {}", place.join(", "))
        };
        self.functions().iter().flat_map(|functions| functions.centers().iter()).map(of_center).collect()
    }

    fn function_formulas(&self, functions: &FittedFunctions, index: usize) -> Vec<String> {
        let names: Vec<String> = functions
            .transforms()
            .iter()
            .map(|it| it.symbol().to_owned())
            .chain(self.schema.input_names().iter().map(|name| spoken(name)))
            .collect();
        let formula = |(coefficients, output): (&[f64], &String)| {
            let term = |(slope, name): (&f64, &String)| {
                format!(" {} {} {name}", if *slope < 0.0 { '-' } else { '+' }, rounded(slope.abs(), 4))
            };
            let terms: String = coefficients.iter().zip(&names).map(term).collect();
            let kind = if functions.has_classes() { "score of " } else { "" };
            let output = if functions.has_classes() { output.clone() } else { spoken(output) };
            format!("{kind}{output} = {}{terms}", rounded(coefficients[names.len()], 4))
        };
        functions.functions()[index].iter().zip(self.schema.target().outputs()).map(formula).collect()
    }

    fn rule_file(&self, base: &RuleBase) -> String {
        let comments = self.comments();
        let probes =
            self.probes(base).and_then(|table| Ok((self.predict(&self.schema.encode(&table)?)?, table)));
        let keeps_predictions = |text: &String| {
            let Ok((own, table)) = &probes else { return false };
            Self::from_text(text)
                .and_then(|read| read.predict_table(table))
                .is_ok_and(|read| are_close(own, &read))
        };
        // Its author chose the numbers of such a system.
        let fewest = if self.record.rows == 0 && special_kind(base).is_some() { DIGITS.len() - 1 } else { 0 };
        let mut texts = DIGITS[fewest..]
            .iter()
            .map(|&digits| (digits, text::write(&self.schema, base, digits, &comments)));
        let is_exact = |digits: usize| base.is_plain() || digits == DIGITS[DIGITS.len() - 1];
        texts.find(|(digits, text)| is_exact(*digits) || keeps_predictions(text)).unwrap_or_default().1
    }

    /// Random rows within the ranges that the rules know.
    fn probes(&self, base: &RuleBase) -> Result<Table> {
        let mut generator = random::seeded(0);
        let rows = 0..PROBES + self.schema.lead();
        let mut table = Table::new();
        for (source, span) in self.schema.spans() {
            let (low, high) = base.inputs()[span.start].range;
            let given = |read: f64| base.inputs()[span.start].warp.map_or(read, |warp| warp.inverse(read));
            let cells = match &source.encoding {
                _ if table.names().contains(&source.name) => continue,
                Encoding::Number { .. } => Cells::Numbers(
                    rows.clone().map(|_| given(low + (high - low) * generator.random::<f64>())).collect(),
                ),
                Encoding::Categories { levels, .. } => {
                    Cells::text(rows.clone().map(|_| &levels[generator.random_range(0..levels.len())]))
                }
            };
            table = table.with(&source.name, cells)?;
        }
        Ok(table)
    }

    fn comments(&self) -> Comments {
        let record = &self.record;
        let mut opening = vec![match record.rows {
            0 => format!("{}.", self.description()),
            rows => format!("{}, learned from {rows} rows.", self.description()),
        }];
        if let Some(held_out) = &record.held_out {
            let scores: Vec<String> =
                held_out.texts(self.classes().is_some()).into_iter().map(|[own, _]| own).collect();
            let measure = if self.classes().is_some() { "accuracy" } else { "RMSE" };
            opening[0] += &format!(
                " Unedited, its {measure} on {} rows is {}.",
                held_out.scoring.adjective(),
                scores.join(", ")
            );
        }
        for (columns, verb) in [(&record.increasing, "falls"), (&record.decreasing, "rises")] {
            opening.extend((!columns.is_empty()).then(|| {
                format!("Unedited, the prediction never {verb} with more {}.", columns.join(" or "))
            }));
        }
        let of_rule = |index: usize| {
            let coverage = record.summaries.get(index).map(|it| format!("{} of rows", percent(it.coverage)));
            let facts: Vec<String> = coverage.into_iter().chain(self.rule_details(index)).collect();
            format!("{}{}{}", index + 1, if facts.is_empty() { "" } else { ": " }, facts.join("; "))
        };
        let importance =
            self.importance().into_iter().filter(|(_, share)| *share >= LEAST_IMPORTANCE).take(MOST_RANKED);
        let ranked: Vec<String> =
            importance.map(|(name, share)| format!("{} {}", spoken(&name), percent(share))).collect();
        let closing =
            (ranked.len() > 1).then(|| format!("The importance of the inputs: {}", ranked.join(", ")));
        Comments {
            opening,
            of_rules: (0..self.rule_count()).map(of_rule).collect(),
            closing: closing.into_iter().collect(),
        }
    }

    /// What it is, such as `12 plain rules`, or `1 rule, which is linear regression`.
    pub fn description(&self) -> String {
        let count = self.rule_count();
        let plural = if count == 1 { "" } else { "s" };
        match self.rules() {
            None => format!("{count} cluster{plural}"),
            Some(base) if base.is_plain() => format!("{count} plain rule{plural}"),
            Some(base) if count == 1 && base.is_first_order() && base.rules()[0].conditions.is_empty() => {
                format!(
                    "1 rule, which is {} regression{}",
                    if self.classes().is_some() { "logistic" } else { "linear" },
                    if base.reading().warps.is_empty() { "" } else { " on warped inputs" }
                )
            }
            Some(base) if let Some(kind) = special_kind(base) => format!("{count} {kind} rule{plural}"),
            Some(_) => format!("{count} rule{plural}"),
        }
    }
}

/// What rules are called that are not type-1 Sugeno rules.
pub(super) fn special_kind(base: &RuleBase) -> Option<&'static str> {
    match (base.is_type_2(), base.mamdani().is_some()) {
        (false, false) => None,
        (false, true) => Some("Mamdani"),
        (true, false) => Some("type-2"),
        (true, true) => Some("type-2 Mamdani"),
    }
}

/// Random rows lie where real ones do not, and a few of them get wild predictions. So quartiles stand for the
/// deviation.
fn are_close(own: &Matrix, read: &Matrix) -> bool {
    (0..own.columns()).all(|output| {
        let mut values: Vec<f64> = own.column(output).collect();
        values.sort_unstable_by(f64::total_cmp);
        let between =
            |share: usize| values[values.len() - 1 - values.len() / share] - values[values.len() / share];
        let deviation = between(4).max(between(50) / 4.0).max(1e-12 * values[0].abs());
        own.column(output).zip(read.column(output)).all(|(a, b)| (a - b).abs() <= TOLERANCE * deviation)
    })
}

impl fmt::Display for Model {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(base) = self.labeled_rules() {
            return out.write_str(&self.rule_file(&base));
        }
        for (words, number) in self.rules_in_words().iter().zip(1..) {
            let covered = words.coverage.map(|share| format!("  # {} of rows", percent(share)));
            writeln!(out, "{number}. {}{}", words.text, covered.unwrap_or_default())?;
            words.details.iter().try_for_each(|line| writeln!(out, "   {line}"))?;
        }
        self.comments().closing.iter().try_for_each(|line| writeln!(out, "\n# {line}"))
    }
}
