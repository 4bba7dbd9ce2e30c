//! The two styles of the automatic fit, and the choice between them.

use anfis_core::{Error, Result, ensure, parallel};
use anfis_plain::{Direction, MOST_OUTPUTS, Plain, most_rules};
use anfis_table::{Encoding, Schema, find_name};

use super::automatic::Automatic;
use super::job::{Job, Judge, Outcome, Rival, gain_and_error, mean};
use super::plain;
use super::preparation::{prepare, wants_a_teacher};
use crate::Style;

/// Precise rules are given if their error is below this share of the plain rules', and by so many standard
/// errors.
const WORTH_IT: f64 = 0.95;
const NOISE: f64 = 1.0;
/// For classes they must also gain as much Brier score as this many sure mistakes cost, since a few doubtful
/// rows make most of it.
const MISTAKES: f64 = 3.0;
/// Or below this share, since a few rows with very large errors always look like noise.
const CLEARLY_WORTH_IT: f64 = 0.7;
/// Precise rules whose error is below this share of the target's deviation have found a law. Plain ones would
/// only trace it in ramps, and go flat past the data, so they must be better by the usual margin.
const A_LAW: f64 = 0.05;
/// Added to the Brier score, so that two models that both get every class right count as equal.
const BRIER_FLOOR: f64 = 0.02;

#[derive(Clone, Debug, Default)]
pub(crate) struct Styled {
    pub style: Style,
    /// Its number of rules holds for both styles.
    pub precise: Automatic,
    /// Columns by name.
    pub directions: Vec<(String, Direction)>,
}

impl Styled {
    pub fn check(&self) -> Result<()> {
        let refusal =
            |name, style: &str| Err(Error::Inapplicable { name, method: format!("the {style} style") });
        match (self.style, self.directions.first()) {
            (Style::Precise, Some((_, direction))) => refusal(direction.name(), "precise"),
            (Style::Plain, _) | (_, Some(_)) if self.precise.epochs.is_some() => refusal("epochs", "plain"),
            _ => self.precise.check(),
        }
    }

    /// Each input that a direction holds for. In a series, a column's holds for all its lags.
    pub fn directions_in(&self, schema: &Schema) -> Result<Vec<(usize, Direction)>> {
        let columns: Vec<String> = schema.columns().into_iter().map(str::to_owned).collect();
        let mut found: Vec<(usize, Direction)> = Vec::new();
        for (name, direction) in &self.directions {
            let name = &columns[find_name(&columns, name)?];
            for (source, span) in schema.spans().filter(|(source, _)| source.name == *name) {
                let is_number = matches!(source.encoding, Encoding::Number { .. });
                ensure!(
                    is_number,
                    Incompatible,
                    "column {name:?} holds categories, which neither rise nor fall"
                );
                let is_torn = found.iter().any(|&(input, other)| input == span.start && other != *direction);
                ensure!(
                    !is_torn,
                    Incompatible,
                    "the prediction cannot both increase and decrease with {name:?}"
                );
                found.push((span.start, *direction));
            }
        }
        Ok(found)
    }

    pub(super) fn fit(&self, job: &Job) -> Result<Outcome> {
        let settings = Plain { rules: self.precise.rules, directions: self.directions_in(job.schema)? };
        let outputs = job.all.targets().columns();
        let counts = 2..=most_rules(if job.all.has_classes() { outputs } else { 0 });
        // One precise rule is how a linear model is asked for.
        let may_be_plain =
            outputs <= MOST_OUTPUTS && settings.rules.is_none_or(|rules| counts.contains(&rules));
        match self.style {
            _ if self.style == Style::Plain || !settings.directions.is_empty() => plain::fit(
                job,
                &settings,
                &prepare(job, !self.precise.keeps_scales && wants_a_teacher(job), true)?,
            ),
            Style::Auto if may_be_plain && !job.trials.is_empty() => {
                let prepared = prepare(job, !self.precise.keeps_scales, true)?;
                let fit = |style: &Style| match style {
                    Style::Plain => plain::fit(job, &settings, &prepared),
                    _ => self.precise.fit(job, Some(&prepared)),
                };
                let both: Result<Vec<Outcome>> = parallel::map(&[Style::Precise, Style::Plain], fit);
                let mut both = both?;
                let has_the_count = settings.rules.is_none_or(|rules| rules == both[1].fitted.rule_count());
                if has_the_count { better(job, both) } else { Ok(both.remove(0)) }
            }
            _ => self.precise.fit(job, None),
        }
    }
}

/// Chooses between the precise and the plain outcome. Each part of the checking rows is scored under the
/// choice that the others make.
fn better(job: &Job, mut both: Vec<Outcome>) -> Result<Outcome> {
    let errors = |judge: &Judge| {
        let rows = job.trials[judge.trial].checking.select(&judge.rows)?;
        Ok(job.squared_errors(&judge.predictor.predict(rows.inputs())?, &rows))
    };
    let errors: Vec<Vec<Vec<f64>>> =
        both.iter().map(|it| it.judges.iter().map(errors).collect()).collect::<Result<_>>()?;
    let (floor, least_gain) = if job.all.has_classes() { (BRIER_FLOOR, 2.0 * MISTAKES) } else { (0.0, 0.0) };
    let choice = |left_out: Option<usize>| {
        let [precise, plain] = [0, 1].map(|style| {
            let parts = errors[style].iter().enumerate().filter(|(part, _)| Some(*part) != left_out);
            parts.flat_map(|(_, errors)| errors).copied().collect::<Vec<f64>>()
        });
        let ratio = ((mean(&precise) + floor) / (mean(&plain) + floor)).sqrt();
        let (gain, noise) = gain_and_error(&plain, &precise);
        let is_worth_it = ratio < CLEARLY_WORTH_IT || (ratio < WORTH_IT && gain > NOISE * noise);
        let is_a_law = !job.all.has_classes() && mean(&precise).sqrt() < A_LAW && ratio * WORTH_IT < 1.0;
        usize::from(!(is_a_law || (is_worth_it && gain * plain.len() as f64 > least_gain)))
    };
    let judges = (0..errors[0].len()).map(|part| both[choice(Some(part))].judges[part].clone()).collect();
    let chosen = both.remove(choice(None));
    let Outcome { judges: of_rival, fitted, .. } = both.remove(0);
    Ok(Outcome { judges, rival: Some(Rival { judges: of_rival, rules: fitted.rule_count() }), ..chosen })
}
