//! Finding a column by its name.

use anfis_core::{Result, error};
use unicode_normalization::UnicodeNormalization;

/// Text with its accents composed, so that the two ways of writing `é` are one.
pub fn composed(text: &str) -> String {
    text.nfc().collect()
}

/// The place of a name: as written, or else the only one that differs just in letter case, spaces
/// and separating marks.
///
/// # Errors
/// If there is none; the message lists the names there are.
pub fn find_name(names: &[String], wanted: &str) -> Result<usize> {
    if let Some(place) = names.iter().position(|name| name == wanted) {
        return Ok(place);
    }
    let kept = |letter: &char| !letter.is_whitespace() && !"_-.'#%".contains(*letter);
    let key = |name: &str| name.nfc().filter(kept).flat_map(char::to_lowercase).collect::<String>();
    let wanted_key = key(wanted);
    let alike: Vec<usize> = (0..names.len()).filter(|&place| key(&names[place]) == wanted_key).collect();
    if let [place] = alike[..] {
        return Ok(place);
    }
    let shown: Vec<String> = names.iter().take(20).map(|name| format!("{name:?}")).collect();
    let more = if names.len() > shown.len() { ", …" } else { "" };
    Err(error!(NotFound, "there is no column {wanted:?}; the columns are {}{more}", shown.join(", ")))
}
