//! What both styles share on each run of the automatic fit: the warps, and for few rows a teacher.

use std::ops::RangeInclusive;

use anfis_core::{Result, parallel};
use anfis_rules::Reading;
use anfis_teacher::{Teacher, warps};

use super::job::Job;

/// With so many rows, rules learn from a teacher. With more they do as well alone, and its cost is cubic.
const TAUGHT_ROWS: RangeInclusive<usize> = 8..=640;
/// With more classes, a teacher would take longer than the rules.
const TAUGHT_OUTPUTS: usize = 50;

pub(super) struct Preparation {
    pub reading: Reading,
    /// It has seen the rows so read.
    pub teacher: Option<Teacher>,
}

pub(super) fn wants_a_teacher(job: &Job) -> bool {
    TAUGHT_ROWS.contains(&job.all.rows()) && job.all.targets().columns() <= TAUGHT_OUTPUTS
}

/// One for each of the job's runs.
pub(super) fn prepare(job: &Job, may_warp: bool, may_teach: bool) -> Result<Vec<Preparation>> {
    parallel::map(&job.runs(), |(rows, _)| {
        job.observer.report("learning rules", 0, 1)?;
        let warps = if may_warp { warps(rows, &job.variables.inputs)? } else { Vec::new() };
        let reading = Reading { warps, holds: Vec::new() };
        let teacher = match may_teach && wants_a_teacher(job) {
            true => Teacher::new(&rows.with_inputs(reading.apply(rows.inputs()))?)?,
            false => None,
        };
        Ok(Preparation { reading, teacher })
    })
}
