//! The methods' settings as flags. The library gives them their meaning, through [`Options`].

use anfis::Options;
use anyhow::{Result, bail};
use clap::{Arg, ArgAction, ArgMatches, Command};

const FIT: u8 = 1;
const CLUSTER: u8 = 2;
const COMPARE: u8 = 4;
const ALL: u8 = FIT | CLUSTER | COMPARE;

pub type FitSettings = Settings<FIT>;
pub type ClusterSettings = Settings<CLUSTER>;
pub type CompareSettings = Settings<COMPARE>;

/// The commands that take it, its name, its value (none for a switch), and its help.
type Flag = (u8, &'static str, &'static str, &'static str);

#[rustfmt::skip]
const USUAL: &[Flag] = &[
    (FIT, "model", "KIND", "anfis, chiu or fuzzy-functions [default: anfis]"),
    (FIT, "partition", "NAME", "auto, grid, subtractive, kernel-subtractive, fcm or kernel-fcm [default: auto]"),
    (CLUSTER, "method", "NAME", "subtractive, kernel-subtractive, fcm or kernel-fcm [default: fcm]"),
    (FIT | COMPARE, "trainer", "NAME", "auto, least-squares, hybrid, backprop, online or lm [default: auto]"),
    (FIT | COMPARE, "rules", "N", "The number of rules [default: chosen]"),
    (CLUSTER, "clusters", "N|auto", "The number of clusters [default: auto]"),
    (ALL, "radius", "R", "A subtractive cluster's reach as a share of the range, or one per column [default: 0.5]"),
    (FIT | COMPARE, "mfs", "N", "Sets per input of a grid, or one count per input [default: 2]"),
    (FIT | COMPARE, "mf-type", "SHAPE", "gaussian, bell, triangle, trapezoid and more, or one per input of a grid"),
    (FIT | COMPARE, "epochs", "N", "The most passes over the rows"),
    (FIT, "preset", "NAME", "matlab: what MATLAB's anfis does by default"),
    (ALL, "kernel", "NAME", "gaussian, cauchy, polynomial, fisher, multiple or linear"),
    (ALL, "kernel-width", "S", "The kernel's width; in a fit, auto chooses it on held-out rows"),
    (ALL, "fuzzifier", "M", "How much c-means clusters overlap [default: 2, or less where that would merge them]"),
    (CLUSTER, "scale", "HOW", "range, standard or none [default: range]"),
    (ALL, "seed", "N", "Seeds all that is random [default: 0]"),
];

#[rustfmt::skip]
const FINE: &[Flag] = &[
    (FIT, "validation-fraction", "SHARE", "The share of rows held out to check the fit [default: 0.2]"),
    (FIT | COMPARE, "balanced", "", "Weigh each class equally"),
    (FIT, "class-weight", "LABEL=W", "Weights of classes, separated by commas"),
    (FIT | COMPARE, "order", "0|1", "Constant or linear consequents [default: 1]"),
    (FIT, "ridge", "L", "The penalty of least squares [default: chosen]"),
    (FIT, "patience", "N", "Stop after this many epochs without gain on held-out rows; 0 never does"),
    (FIT, "step", "S", "The first step of hybrid learning, or the rate of backpropagation or Chiu's tuning"),
    (FIT, "step-decrease", "F", "Hybrid learning's factor after a wavering error [default: 0.9]"),
    (FIT, "step-increase", "F", "Hybrid learning's factor after a falling error [default: 1.1]"),
    (FIT, "batch", "N", "Rows per step of backpropagation"),
    (FIT, "forgetting", "F", "Online learning's discount of the past [default: 1]"),
    (FIT, "two-sided", "", "Give each side of a set of Chiu's classifier its own width"),
    (FIT, "improved", "", "Use improved fuzzy functions"),
    (FIT, "transforms", "A,B", "The transforms of the membership in fuzzy functions"),
    (FIT, "alpha-cut", "A", "Fuzzy functions ignore memberships below this"),
    (FIT, "neighbors", "N", "Training rows that judge a new row in improved fuzzy functions"),
    (FIT | CLUSTER, "squash", "F", "Subtractive clustering's squash factor [default: 1.25]"),
    (FIT | CLUSTER, "accept", "F", "Its accept ratio [default: 0.5]"),
    (FIT | CLUSTER, "reject", "F", "Its reject ratio [default: 0.15]"),
    (FIT | CLUSTER, "all-pairs", "", "Compute every potential, and rule out no row by estimates"),
    (FIT | CLUSTER, "max-iterations", "N", "The most iterations of c-means"),
    (FIT | CLUSTER, "tolerance", "T", "C-means stops at a smaller change"),
    (CLUSTER, "init", "HOW", "Where c-means starts: k-means++ or subtractive [default: k-means++]"),
];

/// The settings given to one command, by their names in the library.
#[derive(Clone)]
pub struct Settings<const COMMAND: u8>(pub Vec<(String, String)>);

impl<const COMMAND: u8> Settings<COMMAND> {
    pub fn options(&self) -> Options {
        self.0.iter().cloned().collect()
    }

    fn flags(group: &'static [Flag]) -> impl Iterator<Item = &'static Flag> {
        group.iter().filter(|flag| flag.0 & COMMAND != 0)
    }
}

/// A setting that the chosen method would ignore is a mistake.
pub fn require_used(options: &Options) -> Result<()> {
    match options.unused().into_iter().find(|&name| name != "seed") {
        Some(name) => {
            bail!("{} does not apply to the chosen method; leave it out, or see --help", flag(name))
        }
        None => Ok(()),
    }
}

/// How a setting of the library is typed.
pub fn flag(name: &str) -> String {
    let long = name.replace('_', "-");
    let known = USUAL.iter().chain(FINE).any(|flag| flag.1 == long)
        || ["horizon", "lags", "steps", "folds"].contains(&name);
    if known { format!("--{long}") } else { format!("`{name}`") }
}

impl<const COMMAND: u8> clap::Args for Settings<COMMAND> {
    fn augment_args(command: Command) -> Command {
        let group = |flags, heading: &'static str| {
            Self::flags(flags).map(move |&(_, name, value, help)| {
                let arg = Arg::new(name)
                    .long(name)
                    .help(help)
                    .help_heading(heading)
                    .hide_short_help(heading != "Method");
                if value.is_empty() {
                    arg.action(ArgAction::SetTrue)
                } else {
                    arg.value_name(value).allow_negative_numbers(true)
                }
            })
        };
        command.args(group(USUAL, "Method")).args(group(FINE, "Fine tuning"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const COMMAND: u8> clap::FromArgMatches for Settings<COMMAND> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |&(_, name, value, _): &Flag| {
            let text = match value {
                "" => matches.get_flag(name).then(|| "true".to_owned()),
                _ => matches.get_one::<String>(name).cloned(),
            };
            Some((name.replace('-', "_"), text?))
        };
        Ok(Self(Self::flags(USUAL).chain(Self::flags(FINE)).filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}
