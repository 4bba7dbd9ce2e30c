//! One run of the precise style: warp the inputs, let a teacher stand in for few rows, and learn rules.

use anfis_core::Result;
use anfis_rules::RuleBase;
use anfis_rules::generate::Variables;
use anfis_teacher::Lesson;
use anfis_train::{Examples, Origin, Trained, Trainer, Variational, linear_model};

use super::thresholds::MOST_REFITTED;
use crate::dataset::picked;
use crate::fit::job::Job;
use crate::fit::preparation::Preparation;

pub(super) struct Learner<'a> {
    pub job: &'a Job<'a>,
    pub settings: Variational,
    pub is_taught: bool,
}

pub(super) struct Learned {
    pub trained: Trained,
    /// The linear model on the inputs as those rules read them, unless that is the usual one.
    pub line: Option<RuleBase>,
}

impl Learner<'_> {
    pub fn learn(
        &self,
        rows: &Examples,
        checking: Option<&Examples>,
        prepared: &Preparation,
    ) -> Result<Learned> {
        let (Job { seed, observer, variables, .. }, Preparation { reading, teacher }) = (self.job, prepared);
        let observer = *observer;
        let rows = rows.with_inputs(reading.apply(rows.inputs()))?;
        let teacher = teacher.as_ref().filter(|_| self.is_taught);
        let lesson = teacher.map(|teacher| teacher.lesson(&rows, &variables.inputs, *seed)).transpose()?;
        let all: Vec<usize> = (0..variables.inputs.len()).collect();
        let used = lesson.as_ref().map_or(&all, |lesson| &lesson.inputs);
        let is_narrowed = used.len() < all.len();
        let rows = if is_narrowed { rows.with_only_inputs(used)? } else { rows };
        let checking = checking
            .map(|rows| rows.with_inputs(reading.apply(rows.inputs()))?.with_only_inputs(used))
            .transpose()?;

        // Until the rules are learned, they take the warped values for the given ones.
        let mut inputs = variables.inputs.clone();
        for &(input, warp) in &reading.warps {
            let (low, high) = inputs[input].range;
            inputs[input].range = (warp.of(low), warp.of(high));
        }
        let own = Variables { inputs: picked(&inputs, used), outputs: variables.outputs.clone() };
        let mut trained = match &lesson {
            Some(lesson) => self.imitate(own.clone(), lesson, &rows, checking.as_ref())?,
            None => self.settings.learn(own.clone(), &rows, checking.as_ref(), observer)?,
        };
        let restored = |base: RuleBase| {
            let places: Vec<Option<usize>> = used.iter().copied().map(Some).collect();
            let (mut inputs, outputs, rules, logic) = base.moved_to(inputs.clone(), &places)?.into_parts();
            reading.warps.iter().for_each(|&(input, warp)| inputs[input].warp = Some(warp));
            Ok::<_, anfis_core::Error>(
                RuleBase::new(inputs, outputs, rules, logic)?.holding_inputs(!self.job.is_in_time),
            )
        };
        trained.rules = restored(trained.rules)?;
        let line = (is_narrowed || !reading.warps.is_empty())
            .then(|| restored(linear_model(own, &rows, observer)?.rules));
        Ok(Learned { trained, line: line.transpose()? })
    }

    /// Steps leave the conclusions short of a teacher's answers where inputs go closely together. Least
    /// squares does not.
    fn imitate(
        &self,
        variables: Variables,
        lesson: &Lesson,
        real: &Examples,
        checking: Option<&Examples>,
    ) -> Result<Trained> {
        let (origin, observer) = (Origin { rows: real, noise: &lesson.noise }, self.job.observer);
        let mut trained =
            self.settings.learn_from(variables, &lesson.rows, Some(origin), checking, observer)?;
        let coefficients = trained.rules.rules().len() * (lesson.inputs.len() + 1);
        if !real.has_classes() && coefficients <= MOST_REFITTED {
            trained.rules =
                Trainer::least_squares().train(&trained.rules, &lesson.rows, None, observer)?.rules;
        }
        Ok(trained)
    }
}
