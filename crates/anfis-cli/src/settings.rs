//! The methods' settings as flags, made from the library's table of them.

use std::marker::PhantomData;

use anfis::{Job, Options, SettingInfo};
use clap::{Arg, ArgAction, ArgMatches, Command};

/// Marks the command whose settings these are.
pub trait OfJob {
    const JOB: Job;
}

pub struct Fit;
pub struct Cluster;
pub struct Compare;

impl OfJob for Fit {
    const JOB: Job = Job::Fit;
}

impl OfJob for Cluster {
    const JOB: Job = Job::Cluster;
}

impl OfJob for Compare {
    const JOB: Job = Job::Compare;
}

/// The settings given to one command.
pub struct Settings<Of> {
    pub options: Options,
    command: PhantomData<Of>,
}

fn offered(job: Job) -> impl Iterator<Item = &'static SettingInfo> {
    Options::SETTINGS.iter().filter(move |setting| setting.jobs.contains(&job))
}

fn flag(setting: &SettingInfo) -> Arg {
    let help = match setting.default {
        Some(default) => format!("{} [default: {default}]", setting.help),
        None => setting.help.to_owned(),
    };
    let flag = Arg::new(setting.name)
        .long(setting.name.replace('_', "-"))
        .aliases((setting.name == "neighbors").then_some("neighbours"))
        .help(help)
        .help_heading(if setting.is_fine { "Fine tuning" } else { "Method" })
        .hide_short_help(setting.is_fine);
    match setting.value {
        Some(value) => flag.value_name(value).allow_negative_numbers(true),
        None => flag.action(ArgAction::SetTrue),
    }
}

/// How a setting that the library names is typed, if this command has it.
pub fn spell(command: &Command, name: &str) -> Option<String> {
    let name = match name {
        "level" => "interval",
        "prefix" => "name",
        "targets" => "target",
        _ => Options::setting(name).map_or(name, |setting| setting.name),
    };
    let long = name.replace('_', "-");
    command.get_arguments().any(|flag| flag.get_long() == Some(&long)).then(|| format!("--{long}"))
}

impl<Of: OfJob> clap::Args for Settings<Of> {
    fn augment_args(command: Command) -> Command {
        command.args(offered(Of::JOB).map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<Of: OfJob> clap::FromArgMatches for Settings<Of> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |setting: &SettingInfo| {
            let text = match setting.value {
                Some(_) => matches.get_one::<String>(setting.name).cloned(),
                None => matches.get_flag(setting.name).then(|| "true".to_owned()),
            };
            Some((setting.name, text?))
        };
        Ok(Self { options: offered(Of::JOB).filter_map(given).collect(), command: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}
