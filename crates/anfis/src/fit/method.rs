//! The methods of fitting. Each holds only its own settings, and refuses any other.

use anfis_core::{Error, Result};
use anfis_functions::FuzzyFunctions;
use anfis_plain::Direction;
use anfis_rules::ShapeKind;
use anfis_train::Trainer;

use super::chiu::Chiu;
use super::functions;
use super::job::{Job, Outcome};
use super::partition::Partition;
use super::partitioned::Partitioned;
use super::start::{JointClustering, Start};
use super::style::Styled;
use crate::Style;

/// One call of an estimator's builder. A method takes its choices in any order.
#[derive(Clone, Debug)]
pub(crate) enum Choice {
    Partition(Partition),
    Rules(usize),
    Trainer(Trainer),
    Epochs(usize),
    FirstOrder(bool),
    Shape(ShapeKind),
    ChooseKernelWidth,
    /// The MATLAB preset leaves rules in the order of their grid.
    KeepOrder,
    Chiu(Chiu),
    Functions(FuzzyFunctions),
    Style(Style),
    Warps(bool),
    Type2,
    KeepMeaning(bool),
    Locks(Vec<String>),
    Directions(Vec<(String, Direction)>),
}

impl Choice {
    fn name(&self) -> &'static str {
        match self {
            Self::Partition(_) => "partition",
            Self::Rules(_) => "rules",
            Self::Trainer(_) => "trainer",
            Self::Epochs(_) => "epochs",
            Self::FirstOrder(_) => "first_order",
            Self::Shape(_) => "shape",
            Self::ChooseKernelWidth => "choose_kernel_width",
            Self::KeepOrder => "matlab",
            Self::Chiu(_) => "chiu",
            Self::Functions(_) => "functions",
            Self::Style(_) => "style",
            Self::Warps(_) => "warps",
            Self::Type2 => "type_2",
            Self::KeepMeaning(_) => "keep_meaning",
            Self::Locks(_) => "lock",
            Self::Directions(all) => all.first().map_or("increasing", |(_, direction)| direction.name()),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum FitMethod {
    Automatic(Styled),
    Partitioned(Box<Partitioned>),
    Chiu(Chiu),
    Functions(FuzzyFunctions),
}

impl FitMethod {
    /// The method that the choices imply, with each of them applied.
    pub fn of(choices: &[Choice]) -> Result<Self> {
        let mut method = Self::implied_by(choices);
        for choice in choices {
            if !method.take(choice) {
                let method = match choice {
                    Choice::Locks(_) | Choice::KeepMeaning(_) => {
                        "a fit that does not start from given rules".to_owned()
                    }
                    _ => method.name(),
                };
                return Err(Error::Inapplicable { name: choice.name(), method });
            }
        }
        match &method {
            Self::Automatic(automatic) => automatic.check()?,
            Self::Partitioned(partitioned) => partitioned.check()?,
            Self::Chiu(_) | Self::Functions(_) => {}
        }
        Ok(method)
    }

    fn implied_by(choices: &[Choice]) -> Self {
        let mut start = None;
        for choice in choices {
            match choice {
                Choice::Chiu(chiu) => return Self::Chiu(chiu.clone()),
                Choice::Functions(functions) => return Self::Functions(functions.clone()),
                Choice::Partition(Partition::Automatic) | Choice::Shape(ShapeKind::Gaussian) => {}
                Choice::Partition(partition) => start = Some(Start::of(partition.clone())),
                // The automatic fit cannot do as these ask, so the rules then come from c-means.
                Choice::Trainer(_) | Choice::FirstOrder(false) | Choice::Shape(_) | Choice::Type2 => {
                    start.get_or_insert(Start::of(Partition::Automatic));
                }
                _ => {}
            }
        }
        match start {
            Some(start) => Self::Partitioned(Box::new(Partitioned::new(start))),
            None => Self::Automatic(Styled::default()),
        }
    }

    /// Applies a choice, unless this method has no such setting.
    fn take(&mut self, choice: &Choice) -> bool {
        match (self, choice) {
            (Self::Automatic(automatic), &Choice::Rules(rules)) => automatic.precise.rules = Some(rules),
            (Self::Automatic(automatic), &Choice::Epochs(epochs)) => automatic.precise.epochs = Some(epochs),
            (Self::Automatic(automatic), &Choice::Style(style)) => automatic.style = style,
            (Self::Automatic(automatic), Choice::Directions(directions)) => {
                automatic.directions.clone_from(directions)
            }
            (Self::Automatic(automatic), &Choice::Warps(may_warp)) => {
                automatic.precise.keeps_scales = !may_warp
            }
            (_, &Choice::Warps(may_warp)) => return !may_warp,
            (_, &Choice::Style(style)) => return style != Style::Plain,
            (Self::Chiu(chiu), &Choice::Epochs(epochs)) => chiu.tuning.epochs = Some(epochs),
            (Self::Partitioned(partitioned), choice) => return take_partitioned(partitioned, choice),
            // These say what the method is anyway.
            (
                Self::Automatic(_),
                Choice::Partition(_) | Choice::FirstOrder(true) | Choice::Shape(ShapeKind::Gaussian),
            )
            | (Self::Chiu(_), Choice::Chiu(_))
            | (Self::Functions(_), Choice::Functions(_)) => {}
            _ => return false,
        }
        true
    }

    fn name(&self) -> String {
        match self {
            Self::Automatic(_) => "the automatic fit".to_owned(),
            Self::Partitioned(partitioned) => partitioned.start.description(),
            Self::Chiu(_) => "Chiu's classifier".to_owned(),
            Self::Functions(_) => "fuzzy functions".to_owned(),
        }
    }

    pub(super) fn fit(&self, job: &Job) -> Result<Outcome> {
        match self {
            Self::Automatic(automatic) => automatic.fit(job),
            Self::Partitioned(partitioned) => partitioned.fit(job),
            Self::Chiu(chiu) => chiu.fit(job),
            Self::Functions(settings) => functions::fit(job, settings),
        }
    }
}

fn take_partitioned(method: &mut Partitioned, choice: &Choice) -> bool {
    match (&mut method.start, choice) {
        (Start::Clusters { clustering: JointClustering::Usual { rules }, .. }, &Choice::Rules(count)) => {
            *rules = Some(count)
        }
        (Start::Clusters { shape, .. }, &Choice::Shape(kind)) => *shape = kind,
        (Start::Clusters { choose_width, .. }, Choice::ChooseKernelWidth) => *choose_width = true,
        (_, Choice::Trainer(trainer)) => method.trainer = Some(trainer.clone()),
        (_, &Choice::Epochs(epochs)) => method.epochs = Some(epochs),
        (_, &Choice::FirstOrder(first_order)) => method.first_order = Some(first_order),
        (Start::Given(_), Choice::Locks(names)) => method.locks.clone_from(names),
        (Start::Given(_), &Choice::KeepMeaning(keeps)) => method.keeps_meaning = Some(keeps),
        (_, Choice::Type2) => method.is_type_2 = true,
        (_, Choice::KeepOrder) => method.keep_order = true,
        (_, Choice::Partition(_)) => {}
        _ => return false,
    }
    true
}
