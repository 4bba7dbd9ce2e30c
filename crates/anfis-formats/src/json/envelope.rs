//! The `format` and `version` fields around every JSON file.

use anfis_core::{Result, ensure, error};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Something that is saved as a JSON file of its own.
pub(super) trait Document: Serialize + DeserializeOwned {
    /// The value of the file's `format` field.
    const FORMAT: &str;
    /// The version that this release writes. Earlier ones lack only fields that have defaults.
    const VERSION: u64;
}

#[derive(Serialize)]
struct Envelope<'a, T> {
    format: &'static str,
    version: u64,
    #[serde(flatten)]
    contents: &'a T,
}

#[derive(Deserialize)]
struct Heading {
    format: Option<String>,
    version: Option<u64>,
}

/// The text of a file. Numbers read back exactly.
pub(super) fn to_string<T: Document>(contents: &T) -> Result<String> {
    serde_json::to_string(&Envelope { format: T::FORMAT, version: T::VERSION, contents })
        .map(|text| text + "\n")
        .map_err(|cause| error!(Unsupported, "this cannot be saved: {cause}"))
}

pub(super) fn has_format<T: Document>(bytes: &[u8]) -> bool {
    serde_json::from_slice(bytes).is_ok_and(|it: Heading| it.format.as_deref() == Some(T::FORMAT))
}

/// Reads the text of a file.
pub(super) fn from_str<T: Document>(text: &str) -> Result<T> {
    let damaged = |cause: serde_json::Error| {
        error!(Malformed, "the file is {}: {cause}", if cause.is_eof() { "cut short" } else { "damaged" })
    };
    let foreign = format!("this is not an {} file", T::FORMAT);
    ensure!(text.trim_start().starts_with('{'), Malformed, "{foreign}");
    let Heading { format, version } = serde_json::from_str(text).map_err(damaged)?;
    ensure!(format.as_deref() == Some(T::FORMAT), Malformed, "{foreign}");
    match version {
        Some(known) if (1..=T::VERSION).contains(&known) => serde_json::from_str(text).map_err(damaged),
        Some(newer) if newer > T::VERSION => Err(error!(
            Unsupported,
            "the file has format version {newer}, and this release reads up to {}; upgrade anfis",
            T::VERSION
        )),
        _ => Err(error!(Malformed, "the file is damaged: it has no valid version")),
    }
}
