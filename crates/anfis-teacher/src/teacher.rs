//! The teacher, and its lessons for each style of rules.

use anfis_core::{Matrix, Result, Samples, UncheckedSamples, random};
use anfis_rules::{Input, Reading};
use anfis_train::Examples;

use crate::made_up::{made_up, neighbors};
use crate::mix::Mix;
use crate::recipe;

/// A predictor of a small table that is more accurate than rules, and that nobody could read.
pub struct Teacher {
    mix: Mix,
    /// The inputs that it reads, in order.
    reads: Vec<usize>,
    neighbors: Vec<Vec<usize>>,
}

/// What precise rules learn from in place of a small table.
pub struct Lesson {
    /// The inputs that matter, in order. The rows have only these.
    pub inputs: Vec<usize>,
    /// Made-up rows with the teacher's answers, and then the real ones with their own.
    pub rows: Examples<'static>,
    /// For each target, the variance of the teacher's errors on real rows that it has not seen.
    pub noise: Vec<f64>,
}

impl Teacher {
    /// The same rows always give the same teacher, at a cost that is cubic in them. There is none if rounding
    /// defeats it.
    ///
    /// # Errors
    /// If the rows have no inputs.
    pub fn new(real: &Examples) -> Result<Option<Self>> {
        let Some(mix) = Mix::fit(real, &mut random::seeded(0)) else { return Ok(None) };
        if let Some(few) = standing_out(&mix.process.relevances()) {
            let is_as_good = |it: &Self| {
                it.mix.noise.iter().zip(&mix.noise).all(|(own, of_all)| *own <= recipe::FLATTERY * of_all)
            };
            if let Some(teacher) = Self::new(&real.with_only_inputs(&few)?)?.filter(is_as_good) {
                return Ok(Some(Self {
                    reads: teacher.reads.iter().map(|&at| few[at]).collect(),
                    ..teacher
                }));
            }
        }
        Ok(Some(Self { neighbors: neighbors(&mix), reads: (0..real.inputs().columns()).collect(), mix }))
    }

    /// The lesson for precise rules, from the rows that the teacher was fitted to.
    ///
    /// # Errors
    /// If its answers overflow.
    pub fn lesson(&self, real: &Examples, inputs: &[Input], seed: u64) -> Result<Lesson> {
        let real = real.with_only_inputs(&self.reads)?;
        let inputs: Vec<Input> = self.reads.iter().map(|&input| inputs[input].clone()).collect();
        let count = recipe::MADE_UP + recipe::MADE_UP_PER_ROW * real.rows();
        let rows = made_up(
            real.inputs(),
            &inputs,
            &self.neighbors,
            count,
            recipe::MARGIN,
            &mut random::seeded(seed),
        );
        let answers = self.answers(&rows)?;
        let both = [real.alike(rows, answers)?, real.view().weighted(self.mix.data.weights.clone())?];
        let kept = relevant(&self.mix.process.relevances());
        Ok(Lesson {
            rows: stacked(&both)?.with_only_inputs(&kept)?,
            inputs: kept.iter().map(|&at| self.reads[at]).collect(),
            noise: self.mix.noise.clone(),
        })
    }

    /// The lesson for plain rules, which need fewer rows, in the units of the `given` ones. The teacher was
    /// fitted to those under `reading`. There is none where it leaves little noise, since it may blur a step
    /// that the rows show plainly, or nearly all, since rules would then follow its whims.
    ///
    /// # Errors
    /// If its answers overflow.
    pub fn short_lesson(
        &self,
        given: &Examples,
        reading: &Reading,
        inputs: &[Input],
    ) -> Result<Option<Examples<'static>>> {
        let data = &self.mix.data;
        let unexplained = self.mix.unexplained();
        let is_clear = !given.has_classes() && unexplained.iter().any(|&share| share < recipe::LITTLE_NOISE);
        if is_clear || unexplained.iter().all(|&share| share > recipe::MOSTLY_NOISE) {
            return Ok(None);
        }
        let rounds = recipe::SHORT_LESSON.div_ceil(given.rows());
        let real = reading.apply(given.inputs());
        // With no margin, so that words peak at values that a column can have.
        let rows =
            made_up(&real, inputs, &self.neighbors, rounds * given.rows(), 0.0, &mut random::seeded(0));
        let answers = self.answers(&rows.select_columns(&self.reads)?)?;
        let mut values = rows.into_values();
        for row in values.chunks_exact_mut(inputs.len()) {
            reading.warps.iter().for_each(|&(input, warp)| row[input] = warp.inverse(row[input]));
        }
        let times = |factor: f64| data.weights.iter().map(|weight| factor * weight).collect::<Vec<_>>();
        let weights = times((1.0 - recipe::REAL_SHARE) / rounds as f64).repeat(rounds);
        let made_up = given.alike(Matrix::computed(values, inputs.len()), answers)?.weighted(weights)?;
        stacked(&[made_up, given.view().weighted(times(recipe::REAL_SHARE))?]).map(Some)
    }

    fn answers(&self, rows: &Samples) -> Result<Matrix> {
        Samples::new(self.mix.predict(rows).into_values(), self.mix.noise.len())
    }
}

fn stacked(parts: &[Examples]) -> Result<Examples<'static>> {
    Examples::stacked(parts)?.ok_or(anfis_core::Error::NoRows)
}

/// A few of many inputs that hold most of the relevance. The teacher is tried on those alone, since all the
/// others together still add much noise.
fn standing_out(relevances: &[f64]) -> Option<Vec<usize>> {
    let mut sorted = relevances.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let bar = recipe::STANDS_OUT * sorted[sorted.len() / 2];
    let few: Vec<usize> = (0..relevances.len()).filter(|&input| relevances[input] > bar).collect();
    let share = few.iter().map(|&input| relevances[input]).sum::<f64>() / relevances.iter().sum::<f64>();
    (relevances.len() > recipe::FEW_INPUTS && share > recipe::SHARE_OF_FEW).then_some(few)
}

fn relevant(relevances: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..relevances.len()).collect();
    if order.len() > recipe::FEW_INPUTS {
        order.sort_by(|&a, &b| relevances[b].total_cmp(&relevances[a]));
        let mut left = recipe::KEPT_RELEVANCE * relevances.iter().sum::<f64>();
        let is_enough = |&input: &usize| {
            left -= relevances[input];
            left <= 0.0
        };
        order.truncate(
            order.iter().position(is_enough).map_or(order.len(), |last| last + 1).min(recipe::MOST_INPUTS),
        );
        order.sort_unstable();
    }
    order
}
