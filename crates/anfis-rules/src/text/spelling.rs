//! Numbers and names as rules spell them.

use std::f64::consts::LN_10;

/// Words of the grammar, which a name may hold only within quotes.
pub const RESERVED: [&str; 14] = [
    "if", "always", "is", "not", "and", "or", "neither", "nor", "to", "then", "with", "starts", "predict",
    "nothing",
];

/// A number to so many significant digits, without trailing zeros. With 17 it reads back exactly.
pub fn rounded(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.0$e}", digits.clamp(1, 17) - 1).parse().unwrap_or(value);
    if rounded == 0.0 || (1e-5..1e12).contains(&rounded.abs()) {
        format!("{}", rounded + 0.0)
    } else {
        format!("{rounded:e}")
    }
}

/// The number with this logarithm, even if it is too small for a double.
pub(super) fn from_logarithm(log: f64, digits: usize) -> String {
    if log > -600.0 {
        return rounded(log.exp(), digits);
    }
    let power = (log / LN_10).floor();
    format!("{}e{power}", rounded((log - power * LN_10).exp().clamp(1.0, 10.0), digits))
}

/// A share from 0 to 1 as a percentage with one decimal.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// The length in bytes of the word that a text starts with, or 0. It may end in a lag, as `x(t-6)` does.
pub fn word_length(text: &str) -> usize {
    if !text.starts_with(|first: char| first.is_alphabetic() || first == '_') {
        return 0;
    }
    let goes_on = |&(at, letter): &(usize, char)| {
        letter.is_alphanumeric()
            || "_./%'".contains(letter)
            || (letter == '-' && text[at + 1..].starts_with(char::is_alphabetic))
    };
    let end = text.char_indices().find(|it| !goes_on(it)).map_or(text.len(), |(at, _)| at);
    let lag = text[end..].strip_prefix("(t").and_then(|rest| {
        let after =
            rest.strip_prefix(['-', '+']).unwrap_or(rest).trim_start_matches(|it: char| it.is_ascii_digit());
        after.strip_prefix(')')
    });
    lag.map_or(end, |rest| text.len() - rest.len())
}

/// A name as it stands in a rule: as it is if it is made of ordinary words, and otherwise as a JSON string.
pub fn spoken(name: &str) -> String {
    let is_ordinary = |word: &str| {
        !word.is_empty()
            && word_length(word) == word.len()
            && !RESERVED.iter().any(|it| it.eq_ignore_ascii_case(word))
    };
    if name.split(' ').all(is_ordinary) {
        return name.to_owned();
    }
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') => {
            format!("\\u{:04x}", u32::from(letter))
        }
        _ => letter.to_string(),
    };
    format!("\"{}\"", name.chars().map(escaped).collect::<String>())
}
