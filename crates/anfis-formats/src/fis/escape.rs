//! Names in a format that has no escapes. A letter that cannot stand is written as `_x0027_`, as in
//! spreadsheets, so that a variable still finds its column and its category.

/// Escapes what would end the name or start a comment, or with `all` anything but letters and digits.
pub(super) fn escaped(name: &str, all: bool) -> String {
    let mut text = String::new();
    for (at, letter) in name.char_indices() {
        let rest = &name[at..];
        let is_grammar = letter.is_control() || "'%#".contains(letter) || rest.starts_with("//");
        if is_grammar || code_at(rest).is_some() || (all && !letter.is_ascii_alphanumeric() && letter != '=')
        {
            text += &format!("_x{:04X}_", u32::from(letter));
        } else {
            text.push(letter);
        }
    }
    text
}

pub(super) fn unescaped(mut name: &str) -> String {
    let mut text = String::new();
    while let Some(first) = name.chars().next() {
        let (letter, rest) = code_at(name).unwrap_or((first, &name[first.len_utf8()..]));
        text.push(letter);
        name = rest;
    }
    text
}

/// The escaped letter that a text starts with, and the rest.
fn code_at(text: &str) -> Option<(char, &str)> {
    let (digits, rest) =
        text.strip_prefix("_x")?.split_once('_').filter(|(digits, _)| (4..=6).contains(&digits.len()))?;
    Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest))
}

#[test]
fn every_name_comes_back() {
    for name in ["dept=Men's", "5% #1 //", "a_x0027_b", "色=赤", "pos_x_1"] {
        for all in [false, true] {
            assert_eq!(unescaped(&escaped(name, all)), name);
            assert!(!escaped(name, all).contains(['\'', '%', '#']));
        }
    }
}
