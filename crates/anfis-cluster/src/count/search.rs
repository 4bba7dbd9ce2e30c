//! Trying counts, and choosing among them.

use anfis_core::{
    AsObservations, Error, Observations, Observer, Result, Scale, UncheckedSamples, UncheckedScaling, check,
    parallel,
};
use anfis_fcm::{ClusterMethod, ClusterPasses, FuzzyCMeans, FuzzyClusters, can_compare_shapes};

use super::chance::{beats_chance, without_dependence};
use super::choice::{CountChoice, CountScore, Grouping};
use super::sample::Sample;
use super::valleys::separate_groups;
use crate::silhouette::Labeled;

/// Counts of round clusters up to this, or twice the root of the rows if less, are always tried. The search
/// then goes on to twice the best so far.
const ALWAYS_TRIED: usize = 32;
const MOST_TRIED: usize = 64;
/// Counts of shapes are tried up to so many past the best so far.
const SHAPES_PAST_BEST: usize = 4;
/// Counts are fitted side by side in batches of this size, whatever the number of threads.
const BATCH: usize = 4;
/// A silhouette loses this share of itself for each factor of e in the clusters that are not separate.
/// Without it, a long group is best cut into many short ones.
const COST_OF_CUTS: f64 = 0.06;
/// A silhouette this high is a sign of groups by itself (Kaufman and Rousseeuw 1990).
const STRONG: f64 = 0.7;
/// Shapes that are the only sign of groups must gain so many times the evidence of shuffled rows, and this
/// much more.
const TIMES_CHANCE: f64 = 1.5;
const LEAST_GAIN: f64 = 0.05;

/// Finds how many clusters the rows hold, and fits so many with these settings. The count is 1 if there is no
/// sign of groups. [Far rows](crate::far_rows) are ignored, unless the settings say otherwise.
///
/// Round clusters get the count with the best silhouette, or a higher one whose clusters all have valleys
/// between them. Shapes get the one with the best [evidence](CountScore::evidence).
///
/// # Errors
/// As [`FuzzyCMeans::fit_with`].
pub fn choose_count(
    settings: &FuzzyCMeans,
    data: &(impl AsObservations + ?Sized),
    weights: Option<&[f64]>,
    observer: &dyn Observer,
) -> Result<CountChoice> {
    choose(&settings.clone().clusters(1), &data.as_observations()?, weights, observer)
}

fn choose(
    settings: &FuzzyCMeans,
    data: &Observations,
    weights: Option<&[f64]>,
    observer: &dyn Observer,
) -> Result<CountChoice> {
    settings.check(data)?;
    check::row_weights(weights, data.rows())?;
    let sample = &Sample::of(settings, data, weights)?;
    let search = |settings: FuzzyCMeans| Search {
        settings: settings.scale(Scale::None).ignore_far_rows(false).tolerance(1e-3),
        sample,
        observer,
    };
    let round = search(settings.plain()).of_round_clusters()?;
    let mut chosen = settings.clone().ignore_far_rows(settings.chosen_ignoring().unwrap_or(true));
    let found = if settings.chosen_method().has_shapes() {
        Search { sample: &sample.distinct()?, ..search(settings.clone()) }.of_shapes(round)?
    } else {
        round
    };
    chosen = match found.trials.iter().find(|trial| trial.score.count == found.count) {
        // Centers alone would not bring shapes back, and outliers may have taken a center of plain c-means.
        Some(trial) if !(settings.chosen_method().has_shapes() || settings.finds_outliers()) => {
            chosen.starts(1).start(sample.scaling.restore(trial.clusters.centers()))
        }
        _ => chosen.clusters(found.count),
    };
    let details: Vec<CountScore> = found.trials.iter().map(|trial| trial.score).collect();
    Ok(CountChoice {
        clusters: chosen.fit_with(data, weights, observer)?,
        grouping: found.grouping,
        scores: details.iter().map(|it| (it.count, it.evidence.unwrap_or(silhouette(it)))).collect(),
        details,
    })
}

struct Trial {
    clusters: FuzzyClusters,
    score: CountScore,
}

struct Found {
    count: usize,
    grouping: Grouping,
    trials: Vec<Trial>,
}

struct Search<'a> {
    settings: FuzzyCMeans,
    sample: &'a Sample,
    observer: &'a dyn Observer,
}

impl Search<'_> {
    fn of_round_clusters(&self) -> Result<Found> {
        let always = ALWAYS_TRIED.min(2 * self.sample.rows.rows().isqrt());
        let trials =
            self.trials(2, |trials| always.max(2 * best_round(trials).map_or(0, |best| best.count)))?;
        let Some(best) = best_round(&trials) else {
            return Ok(Found { count: 1, grouping: Grouping::None, trials });
        };
        let has_groups = best.separate > 1
            || silhouette(&best) >= STRONG
            || beats_chance(&self.settings.clone().clusters(best.count), self.sample, self.observer)?;
        Ok(match has_groups {
            true => Found { count: best.count, grouping: grouping(&best), trials },
            false => Found { count: 1, grouping: Grouping::None, trials },
        })
    }

    /// A shape has many parameters, so few rows or many columns give little evidence. Round clusters then
    /// decide.
    fn of_shapes(&self, round: Found) -> Result<Found> {
        if !can_compare_shapes(self.sample.rows.rows(), self.sample.rows.columns(), round.count.max(2)) {
            return Ok(round);
        }
        let best = |trials: &[Trial]| highest(trials, |score| score.evidence.unwrap_or(f64::MIN));
        let trials = self
            .trials(1, |trials| round.count.max(best(trials).map_or(1, |it| it.count) + SHAPES_PAST_BEST))?;
        // Equal volumes can miss the round groups at their count, and then find them with a cluster to spare.
        let missed_groups = self.settings.chosen_method() == ClusterMethod::GustafsonKessel
            && trials.iter().any(|it| it.score.count == round.count && it.score.separate < round.count);
        let is_better = |best: &CountScore| match round.grouping {
            Grouping::Separate if missed_groups => best.separate > round.count,
            Grouping::Separate => best.count > round.count,
            _ => best.count > 1,
        };
        if let Some(best) = best(&trials).filter(is_better)
            && (round.grouping != Grouping::None
                || best.separate > 1
                || self.beats_shuffled(&trials[0].score, &best)?)
        {
            return Ok(Found { count: best.count, grouping: grouping(&best), trials });
        }
        Ok(Found { trials, ..round })
    }

    /// Several Gaussians also fit skewed or evenly filled columns better than one does.
    fn beats_shuffled(&self, one: &CountScore, several: &CountScore) -> Result<bool> {
        let gain = |one: &CountScore, several: &CountScore| {
            several.evidence.zip(one.evidence).map_or(0.0, |(a, b)| a - b)
        };
        let shuffled =
            Search { settings: self.settings.clone(), sample: &without_dependence(self.sample), ..*self };
        let by_chance = match (shuffled.trial(1), shuffled.trial(several.count)) {
            (Ok(one), Ok(several)) => gain(&one.score, &several.score).max(0.0),
            (Err(Error::Cancelled), _) | (_, Err(Error::Cancelled)) => return Err(Error::Cancelled),
            _ => 0.0,
        };
        Ok(gain(one, several) > TIMES_CHANCE * by_chance + LEAST_GAIN)
    }

    /// Tries each count from `first` to what `last` gives for the trials so far.
    fn trials(&self, first: usize, last: impl Fn(&[Trial]) -> usize) -> Result<Vec<Trial>> {
        let rows = &self.sample.rows;
        let summaries = rows.summaries(None)?;
        let distinct =
            match rows.filled(|_, column| summaries[column].mean).require_distinct_rows(MOST_TRIED, None) {
                Err(Error::TooManyClusters { distinct, .. }) => distinct,
                _ => MOST_TRIED,
            };
        let most = distinct.min(rows.rows() / 2);
        let mut trials = Vec::new();
        loop {
            let counts: Vec<usize> = (first + trials.len()..=last(&trials).min(most)).take(BATCH).collect();
            let batch: Vec<Result<Trial>> = parallel::map(&counts, |&count| self.trial(count));
            for trial in batch {
                match trial {
                    Err(Error::TooManyClusters { .. } | Error::TooLarge(_)) => return Ok(trials),
                    trial => trials.push(trial?),
                }
            }
            if counts.is_empty() {
                return Ok(trials);
            }
        }
    }

    fn trial(&self, count: usize) -> Result<Trial> {
        let (rows, weights) = (&self.sample.rows, Some(&self.sample.weights[..]));
        let clusters = self.settings.clone().clusters(count).fit_with(rows, weights, self.observer)?;
        let labeled = Labeled::of(&clusters, rows, weights)?;
        let evidence = clusters.evidence(rows, weights)?;
        let score = CountScore {
            count,
            silhouette: labeled.silhouette(),
            separate: separate_groups(&labeled),
            evidence,
        };
        Ok(Trial { clusters, score })
    }
}

fn silhouette(score: &CountScore) -> f64 {
    score.silhouette.map_or(0.0, |it| it.crisp)
}

fn grouping(score: &CountScore) -> Grouping {
    if score.separate == score.count { Grouping::Separate } else { Grouping::Overlapping }
}

/// The first with the highest merit.
fn highest(trials: &[Trial], merit: impl Fn(&CountScore) -> f64) -> Option<CountScore> {
    trials.iter().rev().map(|trial| trial.score).max_by(|a, b| merit(a).total_cmp(&merit(b)))
}

/// The silhouette merges groups that lie near each other when others lie far away. So a higher count wins if
/// its separate groups, less its needless clusters, are more.
fn best_round(trials: &[Trial]) -> Option<CountScore> {
    let needless = |score: &CountScore| (score.count - score.separate) as f64;
    let by_silhouette =
        highest(trials, |score| silhouette(score) * (1.0 - COST_OF_CUTS * needless(score).ln_1p()))?;
    let net_groups = |score: &CountScore| score.separate as f64 - needless(score);
    highest(trials, net_groups)
        .filter(|score| net_groups(score) > by_silhouette.count as f64)
        .or(Some(by_silhouette))
}
