//! From examples to a rule base: the search, the choice of a size, and the finish.

use anfis_core::simd::RunningSum;
use anfis_core::{ColumnSummary, Observer, Result, Scaling, Stop, check, ensure, vectorized};
use anfis_rules::generate::Variables;
use anfis_train::{Epoch, Examples, History, Measure, Trained};

use crate::Plain;
use crate::draft::{Condition, Draft, Test};
use crate::features::Feature;
use crate::forward::Term;
use crate::prior::Prior;
use crate::recipe::{
    FINAL_STEPS, LESSON_EVIDENCE, MOST_OUTPUTS, ROWS_PER_RULE, TAUGHT_CLASS_COSTS, most_rules,
};
use crate::rows::{Loss, Rows, sample};
use crate::screen::Bins;
use crate::tune::{Measured, Problem};
use crate::{round, search, translate};

impl Plain {
    /// Learns plain rules, the weightiest first. The same rows always give the same rules. The history has
    /// the error with no rule, with one, and so on. A `lesson` holds rows to learn from in place of the few
    /// `examples`.
    ///
    /// # Errors
    /// If there are too many rules or outputs to read, a direction is given for more than two classes, or the
    /// observer cancels.
    pub fn learn(
        &self,
        variables: &Variables,
        examples: &Examples,
        lesson: Option<&Examples>,
        observer: &dyn Observer,
    ) -> Result<Trained> {
        let outputs = examples.targets().columns();
        let classes = if examples.has_classes() { outputs } else { 0 };
        ensure!(
            outputs <= MOST_OUTPUTS,
            TooLarge,
            "plain rules take at most {MOST_OUTPUTS} classes or targets, and there are {outputs}"
        );
        ensure!(
            classes <= 2 || self.directions.is_empty(),
            Incompatible,
            "a prediction among {classes} classes has no direction to keep"
        );
        let borne = if classes == 0 { (examples.rows() / ROWS_PER_RULE).max(1) } else { usize::MAX };
        let most = self.rules.unwrap_or(most_rules(classes).min(borne));
        check::setting(
            "rules",
            most,
            (1..=most_rules(classes)).contains(&most),
            &format!("from 1 to {} for plain rules", most_rules(classes)),
        )?;

        let target_scaling = match classes {
            0 => Scaling::standard(&ColumnSummary::weighted(
                examples.targets(),
                examples.relative_weights().as_deref(),
            )),
            _ => Scaling::identity(outputs),
        };
        let sample = sample(examples)?;
        let searched = sample.as_ref().unwrap_or(examples);
        let features = Feature::all(&variables.inputs, lesson.unwrap_or(searched).inputs(), self);
        let real = Rows::new(searched, &target_scaling);
        let evidence = LESSON_EVIDENCE * examples.rows() as f64;
        let taught = lesson.map(|lesson| Rows::counting_as(evidence, lesson, &target_scaling));
        let rows = taught.as_ref().unwrap_or(&real);
        let bins = Bins::of(lesson.unwrap_or(searched).inputs(), &features);
        let prior = Prior::new(&features, rows.loss);
        let problem = Problem { features: &features, rows, prior };
        let rungs = rows.inputs.pass(2000).repeat(|| {
            search::search(problem, &bins, most, self.rules.is_some(), lesson.is_some(), observer)
        })?;
        // The real rows choose the size, or rules would follow the teacher's chance patterns.
        let on_real_rows = Problem { rows: &real, ..problem };
        let cost_share = if classes > 0 { TAUGHT_CLASS_COSTS } else { 1.0 };
        let total = |rung: &Measured| match lesson {
            Some(_) => {
                on_real_rows.measure(rung.draft.clone(), &[]).objective + cost_share * rung.draft.cost()
            }
            None => rung.total(),
        };
        let totals: Vec<f64> = rungs.iter().map(total).collect();
        let cheapest = (0..rungs.len()).min_by(|&a, &b| totals[a].total_cmp(&totals[b]));
        let size = cheapest.filter(|_| self.rules.is_none()).unwrap_or(rungs.len() - 1);
        let history = history(&rungs, size, on_real_rows, &target_scaling);
        let draft = rungs[size].draft.clone();
        let all = sample.is_some().then(|| Rows::new(examples, &target_scaling));
        let draft = finished(
            Problem {
                features: &features,
                rows: all.as_ref().unwrap_or(rows),
                prior: prior.for_the_finish(),
            },
            draft,
            &target_scaling,
        );
        Ok(Trained::new(translate::rule_base(&draft, &features, variables)?, history))
    }
}

fn history(rungs: &[Measured], best: usize, real: Problem, target_scaling: &Scaling) -> History {
    let rows = real.rows;
    let mean_variance =
        target_scaling.units().iter().map(|unit| unit * unit).sum::<f64>() / rows.scores() as f64;
    let epoch = |rung: &Measured| {
        let loss = real.measure(rung.draft.clone(), &[]).loss / rows.inputs.total_weight();
        let training = if rows.loss == Loss::Squared {
            (mean_variance * loss / rows.scores() as f64).sqrt()
        } else {
            loss
        };
        Epoch { training, checking: None }
    };
    let measure = if rows.loss == Loss::Squared { Measure::Rmse } else { Measure::CrossEntropy };
    History::new(measure, rungs.iter().map(epoch).collect(), best, Stop::Converged)
}

/// Tuned on all rows, rounded, and put in order.
fn finished(problem: Problem, draft: Draft, target_scaling: &Scaling) -> Draft {
    let mut tuned = problem.tune(without_twins(with_exceptions(problem, draft)), FINAL_STEPS, true);
    // A direction can press a rule's points to zero.
    while let Some(idle) =
        tuned.draft.rules.iter().position(|rule| rule.points.iter().all(|&points| points == 0.0))
    {
        tuned = problem.measure(tuned.draft.without(idle), &[]);
    }
    let effects: Vec<f64> = (0..tuned.draft.rules.len()).map(|rule| effect(&tuned, rule)).collect();
    let mut draft = round::rounded(problem, tuned, target_scaling);
    let mut ranked: Vec<_> = effects.into_iter().zip(draft.rules).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    draft.rules = ranked.into_iter().map(|(_, rule)| rule).collect();
    draft
}

/// Two rules that differ only in their points become one, which is then rounded once.
fn without_twins(mut draft: Draft) -> Draft {
    for later in (1..draft.rules.len()).rev() {
        let (earlier, twin) = draft.rules.split_at_mut(later);
        let twin = &twin[0];
        let first =
            earlier.iter_mut().find(|it| it.conditions == twin.conditions && it.scores == twin.scores);
        if let Some(first) = first {
            first.points.iter_mut().zip(&twin.points).for_each(|(sum, points)| *sum += points);
            draft.rules.remove(later);
        }
    }
    draft
}

/// A rule with one condition says the same as its opposite does with the opposite points and another start.
/// Of the two, the one that covers fewer rows is kept, so that the start is the usual case and rules are the
/// exceptions.
fn with_exceptions(problem: Problem, mut draft: Draft) -> Draft {
    let inputs = &problem.rows.inputs;
    for at in 0..draft.rules.len() {
        let term = Term::of(&draft.placed(&draft.rules[at]), problem.features);
        let covered: f64 = inputs.pass(8).fold(|tiles| {
            let mut sum = RunningSum::default();
            vectorized!(simd => for tile in tiles.clone() {
                sum.add_product(term.strength(simd, inputs.tile(tile)), inputs.weights(tile).load(simd));
            });
            sum.total()
        });
        let rule = &mut draft.rules[at];
        match &mut rule.conditions[..] {
            _ if 2.0 * covered <= inputs.total_weight() => continue,
            [Condition { test: Test::Levels(members), .. }] => {
                members.iter_mut().for_each(|is_in| *is_in = !*is_in)
            }
            [Condition { test: Test::Words { rise, fall }, .. }] if rise.is_none() || fall.is_none() => {
                std::mem::swap(rise, fall)
            }
            _ => continue,
        }
        for (start, points) in draft.starts[rule.scores.clone()].iter_mut().zip(&mut rule.points) {
            *start += *points;
            *points = -*points;
        }
    }
    draft
}

/// How much a rule's contribution varies over the rows.
fn effect(Measured { draft, curvature, .. }: &Measured, rule: usize) -> f64 {
    let own = &draft.rules[rule];
    let of_score = |((parameter, score), points): ((usize, usize), &f64)| {
        points
            * points
            * (curvature[(parameter, parameter)]
                - curvature[(parameter, score)].powi(2) / curvature[(score, score)])
    };
    draft.points_of(rule).zip(own.scores.clone()).zip(&own.points).map(of_score).sum()
}
