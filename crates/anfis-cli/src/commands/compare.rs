//! `anfis compare`

use std::path::PathBuf;
use std::time::Instant;

use anfis::rules::rounded;
use anfis::{Dataset, Error, Options, Split};
use anyhow::Result;
use serde_json::json;

use crate::data::training::ColumnArgs;
use crate::read::ReadArgs;
use crate::report::scores::percent;
use crate::settings::CompareSettings;
use crate::terminal::{self, Bar};

/// Each method, and the settings that it ignores.
const METHODS: [(&str, &[&str]); 7] = [
    (
        "auto",
        &["radius", "mfs", "mf_type", "kernel", "kernel_width", "fuzzifier", "trainer", "epochs", "order"],
    ),
    ("grid", &[]),
    ("subtractive", &["kernel", "kernel_width", "rules"]),
    ("kernel-subtractive", &["rules"]),
    ("fcm", &["kernel", "kernel_width"]),
    ("kernel-fcm", &[]),
    (
        "linear",
        &[
            "radius",
            "mfs",
            "mf_type",
            "kernel",
            "kernel_width",
            "fuzzifier",
            "trainer",
            "epochs",
            "order",
            "rules",
        ],
    ),
];
/// A grid on more inputs has thousands of rules, and would take most of the time.
const MOST_GRID_INPUTS: usize = 9;

#[derive(clap::Args)]
pub struct Args {
    /// A table: CSV, TSV, text or xlsx; - for standard input
    data: PathBuf,
    /// The number of folds
    #[arg(long, value_name = "N", default_value_t = 5)]
    folds: usize,
    #[command(flatten)]
    columns: ColumnArgs,
    #[command(flatten)]
    settings: CompareSettings,
    #[command(flatten)]
    read: ReadArgs,
}

struct Outcome {
    /// For each target, the mean and standard deviation of its score over the folds.
    scores: Vec<(f64, f64)>,
    rules: f64,
    seconds: f64,
}

pub fn run(args: &Args) -> Result<()> {
    let data = args.columns.load(&args.data, &args.read)?;
    let folds = data.folds(args.folds, args.settings.options().get("seed")?.unwrap_or(0))?;
    let mut outcomes = Vec::new();
    for (method, ignored) in METHODS {
        let own = if method == "linear" { ("rules", "1") } else { ("partition", method) };
        let given = args.settings.0.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let options: Options = given.filter(|(name, _)| !ignored.contains(name)).chain([own]).collect();
        let inputs = data.schema().width();
        let outcome = match method {
            "grid" if inputs > MOST_GRID_INPUTS && !options.has("mfs") => {
                Err(Error::TooLarge(format!("{inputs} inputs are too many for a grid").into()))
            }
            _ => measure(&options, &data, &folds),
        };
        outcomes.push(match outcome {
            Err(refusal @ (Error::TooLarge(_) | Error::TooManyClusters { .. })) => {
                (method, Err(refusal.to_string()))
            }
            outcome => (method, Ok(outcome?)),
        });
    }

    let (target, classes) = (&data.schema().target, data.schema().target.classes().is_some());
    let measured = || outcomes.iter().filter_map(|(method, outcome)| Some((*method, outcome.as_ref().ok()?)));
    let loss = |outcome: &Outcome| {
        outcome.scores.iter().map(|it| if classes { -it.0 } else { it.0.max(1e-300).ln() }).sum::<f64>()
    };
    let best = measured()
        .min_by(|a, b| loss(a.1).total_cmp(&loss(b.1)).then(a.1.rules.total_cmp(&b.1.rules)))
        .map(|it| it.0);
    let as_json = |(method, outcome): &(&str, Result<Outcome, String>)| match outcome {
        Ok(it) => {
            let (scores, spreads): (Vec<f64>, Vec<f64>) = it.scores.iter().copied().unzip();
            json!({ "method": method, "scores": scores, "spreads": spreads, "rules": it.rules, "seconds": it.seconds })
        }
        Err(reason) => json!({ "method": method, "skipped": reason }),
    };
    let measure = if classes { "accuracy" } else { "RMSE" };
    terminal::result(
        || json!({ "folds": folds.len(), "measure": measure.to_lowercase(), "targets": target.columns(), "best": best, "methods": outcomes.iter().map(as_json).collect::<Vec<_>>() }),
        || {
            let scores =
                target.columns().iter().flat_map(|name| [format!("{measure} of {name}"), "±".to_owned()]);
            let header: Vec<String> = ["method".to_owned()]
                .into_iter()
                .chain(scores)
                .chain(["rules", "seconds"].map(str::to_owned))
                .collect();
            let shown = |&(mean, spread): &(f64, f64)| {
                if classes {
                    [percent(mean), percent(spread)]
                } else {
                    [rounded(mean, 4), rounded(spread, 2)]
                }
            };
            let row = |(method, it): (&str, &Outcome)| {
                let scores = it.scores.iter().flat_map(shown);
                [method.to_owned()]
                    .into_iter()
                    .chain(scores)
                    .chain([format!("{:.1}", it.rules), format!("{:.2}", it.seconds)])
                    .collect()
            };
            let skipped = outcomes.iter().filter_map(|(method, outcome)| {
                Some(format!("Skipped {method}: {}.\n", outcome.as_ref().err()?))
            });
            let verdict = format!(
                "Best over {} folds: {}. ± is the standard deviation between folds.",
                folds.len(),
                best.unwrap_or("none")
            );
            format!(
                "{}\n\n{}{verdict}",
                terminal::table(&header, measured().map(row)),
                skipped.collect::<String>()
            )
        },
    )
}

fn measure(options: &Options, data: &Dataset, folds: &[Split]) -> anfis::Result<Outcome> {
    let started = Instant::now();
    let folds = options.estimator(data, None)?.cross_validate(data, folds, &Bar::new())?;
    let (count, scores) =
        (folds.len() as f64, folds.iter().map(|fold| fold.metrics.scores()).collect::<Vec<_>>());
    let mean_and_spread = |target: usize| {
        let mean = scores.iter().map(|fold| fold[target]).sum::<f64>() / count;
        (mean, (scores.iter().map(|fold| (fold[target] - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt())
    };
    Ok(Outcome {
        scores: (0..scores[0].len()).map(mean_and_spread).collect(),
        rules: folds.iter().map(|fold| fold.rules as f64).sum::<f64>() / count,
        seconds: started.elapsed().as_secs_f64(),
    })
}
