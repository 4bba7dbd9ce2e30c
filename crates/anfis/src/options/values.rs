//! Named settings as text, and which of them have been used.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use anfis_cluster::Kernel;
use anfis_core::{Error, Result, check};
use anfis_plain::Direction;
use anfis_table::Schema;

use super::table::{SETTINGS, SettingInfo};

/// Named settings as text, with lists separated by commas. Rust programs use the typed builders instead.
///
/// A setting that the chosen method does not have is an error, unless these are [`lenient`](Self::lenient).
#[derive(Clone, Debug, Default)]
pub struct Options {
    values: BTreeMap<String, String>,
    pub(super) class_weights: Vec<(String, f64)>,
    pub(super) directions: Vec<(String, Direction)>,
    pub(super) lenient: bool,
    read: RefCell<BTreeSet<&'static str>>,
}

impl<K: Into<String>, V: Into<String>> FromIterator<(K, V)> for Options {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let values = pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        Self { values, ..Self::default() }
    }
}

/// A type that a setting can have.
pub trait Setting: FromStr {
    /// What a valid value is, for an error.
    const KIND: &str;
}

impl Setting for f64 {
    const KIND: &str = "a number";
}

impl Setting for usize {
    const KIND: &str = "a whole number, at least 0";
}

impl Setting for u64 {
    const KIND: &str = usize::KIND;
}

impl Setting for bool {
    const KIND: &str = "true or false";
}

impl Setting for String {
    const KIND: &str = "text";
}

impl Options {
    /// Every setting there is.
    pub const SETTINGS: &[SettingInfo] = SETTINGS;

    /// The setting that an error names, by its own name or by the typed builders'.
    pub fn setting(name: &str) -> Option<&'static SettingInfo> {
        SETTINGS.iter().find(|setting| setting.name == name || setting.rust_name == name)
    }

    /// Lets a method pass over settings that it does not have, so that one search can span methods.
    /// [`unused`](Self::unused) then lists them.
    pub fn lenient(self) -> Self {
        Self { lenient: true, ..self }
    }

    /// Weighs classes by label, which unlike in the text of `class_weight` may hold anything.
    pub fn with_class_weights(self, class_weights: Vec<(String, f64)>) -> Self {
        Self { class_weights, ..self }
    }

    /// Gives inputs their directions, by names that unlike in the text of `increasing` may hold anything.
    pub fn with_directions(self, directions: Vec<(String, Direction)>) -> Self {
        Self { directions, ..self }
    }

    /// Takes the bounds and the threshold of a model that is trained further, unless others are given.
    pub fn inheriting(mut self, schema: &Schema) -> Self {
        let bounds =
            Some(schema.bounds()).filter(|it| !it.is_open()).map(|it| format!("{},{}", it.low(), it.high()));
        for (name, value) in [("bounds", bounds), ("threshold", schema.threshold().map(|it| it.to_string()))]
        {
            if let Some(value) = value {
                self.values.entry(name.to_owned()).or_insert(value);
            }
        }
        self
    }

    /// The settings that nothing has asked for, because they do not apply to the chosen method. A method
    /// that is not random may still be given a seed.
    pub fn unused(&self) -> Vec<&str> {
        let is_unused = |name: &&str| *name != "seed" && !self.read.borrow().contains(name);
        self.values.keys().map(String::as_str).filter(is_unused).collect()
    }

    /// Begins a job, which has used no setting yet.
    pub(crate) fn begin(&self) {
        self.read.borrow_mut().clear();
    }

    /// Refuses a setting that is unknown, or that was not used and must be.
    pub(crate) fn require_used(&self) -> Result<()> {
        for name in self.unused() {
            match SETTINGS.iter().find(|setting| setting.name == name) {
                None => {
                    return Err(check::unknown("setting", name, SETTINGS.iter().map(|setting| setting.name)));
                }
                Some(_) if self.lenient => {}
                Some(setting) => {
                    return Err(Error::Inapplicable {
                        name: setting.name,
                        method: "the method that the other settings choose".to_owned(),
                    });
                }
            }
        }
        Ok(())
    }

    /// Lenient settings for a part of the job: some of these, and `own` in place of any of their names.
    pub(crate) fn part(&self, keep: impl Fn(&str) -> bool, own: &[(&str, &str)]) -> Self {
        let mut values = self.values.clone();
        values.retain(|name, _| keep(name));
        values.extend(own.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())));
        Self { values, class_weights: self.class_weights.clone(), lenient: true, ..Self::default() }
    }

    /// Counts as used the settings that a part took from these and used.
    pub(crate) fn note_use_by(&self, part: &Self) {
        let inherited = |name: &&&str| part.values.get(**name) == self.values.get(**name);
        self.read.borrow_mut().extend(part.read.borrow().iter().filter(inherited));
    }

    /// Whether a setting was given. This does not count as using it.
    pub fn has(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    /// Whether a setting was given as this word. This does not count as using it either.
    pub(super) fn is(&self, name: &str, word: &str) -> bool {
        self.values.get(name).is_some_and(|value| value.trim() == word)
    }

    /// A setting as it was given.
    pub fn text(&self, name: &'static str) -> Option<&str> {
        self.read.borrow_mut().insert(name);
        self.values.get(name).map(|value| value.trim())
    }

    /// A setting's value.
    ///
    /// # Errors
    /// If it is of another type.
    pub fn get<T: Setting>(&self, name: &'static str) -> Result<Option<T>> {
        self.text(name).map(|text| parse(name, text)).transpose()
    }

    /// A setting's list of values, which is empty if it was not given.
    ///
    /// # Errors
    /// If one is of another type.
    pub fn list<T: Setting>(&self, name: &'static str) -> Result<Vec<T>> {
        self.text(name)
            .into_iter()
            .flat_map(|text| text.split(','))
            .map(|text| parse(name, text.trim()))
            .collect()
    }

    /// Applies a builder's method if the setting was given.
    pub(super) fn apply<B, T: Setting>(
        &self,
        name: &'static str,
        builder: B,
        method: impl Fn(B, T) -> B,
    ) -> Result<B> {
        Ok(match self.get(name)? {
            Some(value) => method(builder, value),
            None => builder,
        })
    }

    /// One of some names, in any letter case, with `_` for `-` if need be.
    pub(super) fn choice(&self, name: &'static str, known: &[&'static str]) -> Result<Option<&'static str>> {
        let find = |text: &str| {
            let plain = text.to_lowercase().replace('_', "-");
            known
                .iter()
                .copied()
                .find(|known| *known == plain)
                .ok_or_else(|| check::unknown(name, text, known.iter().copied()))
        };
        self.text(name).map(find).transpose()
    }

    /// The kernel, which is Gaussian if the method's name or a width asks for one and none is named.
    /// A width of `auto` is left to the caller.
    pub(super) fn kernel(&self, method: &str) -> Result<Kernel> {
        let width = if self.text("kernel_width") == Some("auto") { None } else { self.get("kernel_width")? };
        let implied =
            if method.starts_with("kernel-") || self.has("kernel_width") { "gaussian" } else { "linear" };
        Kernel::from_name(self.choice("kernel", &Kernel::NAMES)?.unwrap_or(implied), width)
    }
}

pub(super) fn parse<T: Setting>(name: &'static str, text: &str) -> Result<T> {
    text.parse().map_err(|_| Error::Setting { name, allowed: T::KIND.to_owned(), found: format!("{text:?}") })
}
