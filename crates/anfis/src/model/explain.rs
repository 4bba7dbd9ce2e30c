//! Taking one prediction apart, and laying the parts out like a receipt.

use std::collections::HashMap;

use anfis_core::{Result, Samples, UncheckedSamples, check};
use anfis_formats::text::wording;
use anfis_model::{Contribution, Coverage, Explanation, Readout};
use anfis_rules::{FuzzySet, RuleBase, Vocabulary, percent, rounded, spoken};

use super::{Model, Predictor};

/// In a weighted mean, rules with a smaller share are added up in one line.
const NEGLIGIBLE: f64 = 0.005;
/// A word with a lower degree is not said to hold.
const FAINTEST: f64 = 1e-9;
const DIGITS: usize = 6;

impl Model {
    /// Takes each output for one row apart, into amounts that add up to it before any bounds. The start of
    /// plain rules is among them, with the index after the last rule's.
    ///
    /// An ANFIS classifier's outputs are explained as its rules give them: as scores before the softmax, or
    /// for two classes as log odds.
    ///
    /// # Errors
    /// If the row is not finite or has the wrong length.
    pub fn explain(&self, row: &[f64]) -> Result<Vec<Explanation>> {
        let functions = match &self.predictor {
            Predictor::Rules(inference) if self.gives_log_odds() => {
                return Ok(log_odds(&inference.explain(row)?));
            }
            Predictor::Rules(inference) => return inference.explain(row),
            Predictor::Functions(functions) => functions,
        };
        check::row(row, self.schema.width())?;
        let row = Samples::computed(row, row.len());
        let memberships = functions.memberships(&row)?;
        let values = functions.local_values(&row)?;
        let explanation = |output: usize| {
            let own_values = values[0].iter().skip(output).step_by(functions.outputs());
            Explanation::of_mean(memberships[0].iter().copied().zip(own_values.copied()))
        };
        Ok((0..functions.outputs()).map(explanation).collect())
    }

    /// The outputs that account for a row's prediction: every target, or the predicted class. Of two classes
    /// it is the second, whose log odds the rules give.
    ///
    /// # Errors
    /// As [`explain`](Self::explain).
    pub fn deciding_outputs(&self, row: &[f64]) -> Result<Vec<usize>> {
        check::row(row, self.schema.width())?;
        let predicted = self.predict(&Samples::new(row, self.schema.width())?)?;
        Ok(match self.classes() {
            Some(_) if self.gives_log_odds() => vec![1],
            Some(_) => self.decisions(&predicted),
            None => (0..predicted.columns()).collect(),
        })
    }

    /// The working of some outputs for one row: the degrees of the words, what each rule adds, and the total.
    ///
    /// # Errors
    /// As [`explain`](Self::explain), and if there is no such output.
    pub fn receipt(&self, row: &[f64], outputs: &[usize]) -> Result<String> {
        let (explanations, predicted) =
            (self.explain(row)?, self.predict(&Samples::new(row, self.schema.width())?)?);
        check::indices("output", outputs, explanations.len())?;
        let (names, sentences) = (self.schema.target().outputs(), self.sentences());
        let base = self.labeled_rules();
        let mut paragraphs: Vec<String> = base.iter().map(|base| self.degrees_in_words(base, row)).collect();
        // There a share does not follow from the strengths at a glance.
        let shows_strengths = base.as_ref().is_some_and(|base| base.mamdani().is_some() || base.is_type_2());
        paragraphs
            .extend(base.iter().map(|base| base.key().iter().map(|line| format!("{line}\n")).collect()));
        for &output in outputs {
            let Explanation { value, contributions, coverage, interval, .. } = &explanations[output];
            let name = base
                .as_ref()
                .map_or(spoken(&names[output]), |base| wording(&self.schema, base).output_name(output));
            let mut lines = match base.as_ref().and_then(RuleBase::start) {
                Some(start) => added_points(contributions, start, &sentences),
                None => weighted_values(contributions, &sentences, shows_strengths),
            };
            lines.push([String::new(), String::new(), rounded(*value, DIGITS), format!("total: {name}")]);
            if self.classes().is_none()
                && !(self.schema.bounds().low()..=self.schema.bounds().high()).contains(value)
            {
                lines.push([
                    String::new(),
                    String::new(),
                    rounded(predicted[0][output], DIGITS),
                    "within the bounds".to_owned(),
                ]);
            }
            let remark = match coverage {
                Coverage::Faint => "The row is far from every rule, so the strongest answer.\n",
                Coverage::NearestRule => "No rule fires, so the nearest answers.\n",
                Coverage::MiddleOfRange => {
                    "No rule fires, so the answer is the middle of the output's range.\n"
                }
                _ => "",
            };
            let ends = interval.map(|(left, right)| {
                format!(
                    "That is the middle of the interval from {} to {}.\n",
                    rounded(left, DIGITS),
                    rounded(right, DIGITS)
                )
            });
            paragraphs.push(aligned(&lines) + remark + &ends.unwrap_or_default());
        }
        paragraphs.push(self.verdict(predicted.values(), &explanations, outputs));
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        Ok(paragraphs.join("\n"))
    }

    fn gives_log_odds(&self) -> bool {
        let is_softmax =
            matches!(&self.predictor, Predictor::Rules(inference) if inference.readout() == Readout::Softmax);
        is_softmax && self.schema.target().outputs().len() == 2
    }

    /// For each input that has words, those that hold, and for a warped or held one what rules read.
    fn degrees_in_words(&self, base: &RuleBase, row: &[f64]) -> String {
        let wording = wording(&self.schema, base);
        let mut read = row.to_vec();
        base.reading().apply_to_row(&mut read);
        let line = |(at, &value): (usize, &f64)| {
            let input = &base.inputs()[at];
            if input.warp.is_some() || read[at] != value {
                let [name, primed] = [input.name.clone(), input.name_in_rules()].map(|it| spoken(&it));
                let verb = if read[at] == input.read(value) { "=" } else { "is held at" };
                return Some(format!(
                    "{name} = {}, so {primed} {verb} {}\n",
                    rounded(value, 15),
                    rounded(read[at], DIGITS)
                ));
            }
            let sets = match wording.vocabulary(at)? {
                Vocabulary::Words(words) => words.sets(),
                Vocabulary::Named => input.sets.clone(),
                Vocabulary::Spelled => return None,
            };
            let holds = |set: &FuzzySet| {
                let degree = set.shape.degree(value);
                let text = format!("{} {}", set.name, between(set.shape.lower_degree(value, degree), degree));
                (degree > FAINTEST).then_some(text)
            };
            let mut holding: Vec<String> = sets.iter().filter_map(holds).collect();
            holding.extend(holding.is_empty().then(|| "in none of its sets".to_owned()));
            Some(format!(
                "{} = {} is {}\n",
                spoken(&base.inputs()[at].name),
                rounded(value, 15),
                holding.join(", ")
            ))
        };
        row.iter().enumerate().filter_map(line).collect()
    }

    fn verdict(&self, predicted: &[f64], explanations: &[Explanation], outputs: &[usize]) -> String {
        let target = self.schema.target();
        let Some(labels) = target.classes() else {
            return outputs
                .iter()
                .map(|&at| format!("{} = {}\n", target.columns()[at], rounded(predicted[at], DIGITS)))
                .collect();
        };
        let mut order: Vec<usize> = (0..labels.len()).collect();
        order.sort_by(|&a, &b| predicted[b].total_cmp(&predicted[a]));
        let named = self.decisions(&Samples::computed(predicted, labels.len()))[0];
        let threshold =
            self.schema.threshold().map(|it| format!("; {} is named from {}", labels[1], percent(it)));
        let (chance, threshold) = (percent(predicted[named]), threshold.unwrap_or_default());
        let mut text = format!("{} is {} ({chance}{threshold})\n", target.columns()[0], labels[named]);
        if labels.len() > 2 {
            let scores: Vec<String> = order
                .iter()
                .take(10)
                .map(|&at| format!("{} {}", labels[at], rounded(explanations[at].value, DIGITS)))
                .collect();
            text = format!("Scores: {}\n{text}", scores.join(", "));
        }
        text
    }
}

/// Each class's score less the other's.
fn log_odds(scores: &[Explanation]) -> Vec<Explanation> {
    let less = |own: &Explanation, other: &Explanation| {
        let mut odds = own.clone();
        odds.value -= other.value;
        odds.interval =
            own.interval.zip(other.interval).map(|(own, other)| (own.0 - other.1, own.1 - other.0));
        let others: HashMap<usize, &Contribution> =
            other.contributions.iter().map(|it| (it.rule, it)).collect();
        for part in &mut odds.contributions {
            let Some(other) = others.get(&part.rule) else { continue };
            part.amount -= other.amount;
            // With type-2 sets, a rule has another share in each class's score.
            if part.share == other.share {
                part.value -= other.value;
            } else {
                part.share = part.share.midpoint(other.share);
                part.value = part.amount / part.share.max(f64::MIN_POSITIVE);
            }
        }
        odds
    };
    vec![less(&scores[0], &scores[1]), less(&scores[1], &scores[0])]
}

type Line = [String; 4];

fn added_points(contributions: &[Contribution], start: usize, sentences: &[String]) -> Vec<Line> {
    let mut parts: Vec<&Contribution> =
        contributions.iter().filter(|it| it.amount != 0.0 || it.rule == start).collect();
    parts.sort_by_key(|part| (part.rule != start, part.rule));
    let line = |part: &Contribution| match rounded(part.amount, DIGITS) {
        amount if part.rule == start => [String::new(), String::new(), amount, "start".to_owned()],
        amount => [
            rounded(part.strength, 4),
            format!("× {} =", rounded(part.value, 15)),
            amount,
            numbered(part, sentences),
        ],
    };
    [["strength", "× points =", "adds", ""].map(str::to_owned)]
        .into_iter()
        .chain(parts.into_iter().map(line))
        .collect()
}

fn weighted_values(contributions: &[Contribution], sentences: &[String], shows_strengths: bool) -> Vec<Line> {
    let (main, rest): (Vec<&Contribution>, Vec<_>) =
        contributions.iter().partition(|it| it.share >= NEGLIGIBLE);
    let line = |part: &Contribution| {
        [
            percent(part.share),
            format!("× {} =", rounded(part.value, DIGITS)),
            rounded(part.amount, DIGITS),
            if shows_strengths {
                format!(
                    "{} (strength {})",
                    numbered(part, sentences),
                    between(part.lower_strength, part.strength)
                )
            } else {
                numbered(part, sentences)
            },
        ]
    };
    let (share, amount) = rest.iter().fold((0.0, 0.0), |sums, it| (sums.0 + it.share, sums.1 + it.amount));
    let others = (share > 0.0).then(|| {
        [percent(share), String::new(), rounded(amount, DIGITS), format!("{} other rule(s)", rest.len())]
    });
    [["share", "× says =", "adds", ""].map(str::to_owned)]
        .into_iter()
        .chain(main.into_iter().map(line))
        .chain(others)
        .collect()
}

/// A degree or strength, which for type-2 sets has two ends.
fn between(lower: f64, upper: f64) -> String {
    if lower == upper { rounded(upper, 4) } else { format!("{} to {}", rounded(lower, 4), rounded(upper, 4)) }
}

fn numbered(part: &Contribution, sentences: &[String]) -> String {
    format!("{}. {}", part.rule + 1, sentences[part.rule])
}

fn aligned(lines: &[Line]) -> String {
    let [first, second, third] =
        [0, 1, 2].map(|at| lines.iter().map(|line| line[at].chars().count()).max().unwrap_or(0));
    lines
        .iter()
        .map(|[a, b, c, text]| {
            format!("{a:>first$} {b:>second$} {c:>third$}  {text}").trim_end().to_owned() + "\n"
        })
        .collect()
}
