//! The methods' settings as flags, made from the library's table of them.

use std::marker::PhantomData;

use anfis::{Options, Purpose, SettingInfo};
use clap::{Arg, ArgAction, ArgMatches, Command};

/// Marks the command whose settings these are.
pub trait OfPurpose {
    const PURPOSE: Purpose;
}

pub struct Fit;
pub struct Cluster;
pub struct Compare;

impl OfPurpose for Fit {
    const PURPOSE: Purpose = Purpose::Fit;
}

impl OfPurpose for Cluster {
    const PURPOSE: Purpose = Purpose::Cluster;
}

impl OfPurpose for Compare {
    const PURPOSE: Purpose = Purpose::Compare;
}

/// The settings given to one command.
pub struct Settings<Of> {
    pub options: Options,
    command: PhantomData<Of>,
}

fn offered(purpose: Purpose) -> impl Iterator<Item = &'static SettingInfo> {
    Options::SETTINGS.iter().filter(move |setting| setting.purposes.contains(&purpose))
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
        Some(value) if setting.name == "lock" => flag.value_name(value).action(ArgAction::Append),
        Some(value) => {
            flag.value_name(value).allow_negative_numbers(true).allow_hyphen_values(setting.name == "bounds")
        }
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

impl<Of: OfPurpose> clap::Args for Settings<Of> {
    fn augment_args(command: Command) -> Command {
        command.args(offered(Of::PURPOSE).map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<Of: OfPurpose> clap::FromArgMatches for Settings<Of> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |setting: &SettingInfo| {
            let text = match setting.value {
                Some(_) => matches
                    .get_many::<String>(setting.name)
                    .map(|all| all.cloned().collect::<Vec<_>>().join(",")),
                None => matches.get_flag(setting.name).then(|| "true".to_owned()),
            };
            Some((setting.name, text?))
        };
        Ok(Self { options: offered(Of::PURPOSE).filter_map(given).collect(), command: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}
