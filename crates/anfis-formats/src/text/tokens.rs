//! Cutting text into statements of words, numbers and marks, and taking those one by one.

use std::fmt::Display;

use anfis_core::{Error, Locate, Result, error};
use anfis_rules::{RESERVED, word_length};

/// A message quotes no more of a token than this many bytes.
const LONGEST_QUOTED: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Word,
    Quoted,
    Number,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    kind: Kind,
    text: &'a str,
    line: usize,
}

/// The tokens of each statement. A line that starts with `and`, `or`, `then` or `with` goes on with the one
/// before.
pub fn statements(text: &str) -> Result<Vec<Vec<Token<'_>>>> {
    let mut statements: Vec<Vec<Token>> = Vec::new();
    for (text, line) in text.lines().zip(1..) {
        let tokens = tokens(text, line)?;
        let goes_on = ["and", "or", "then", "with"].iter().any(|word| Cursor::new(&tokens).take(word));
        match statements.last_mut() {
            Some(last) if goes_on => last.extend(tokens),
            _ if tokens.is_empty() => {}
            _ => statements.push(tokens),
        }
    }
    Ok(statements)
}

fn tokens(mut rest: &str, line: usize) -> Result<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    loop {
        rest = rest.trim_start();
        let (kind, length) = match rest.chars().next() {
            None | Some('#') => return Ok(tokens),
            Some('"') => {
                let mut is_escaped = false;
                let is_end = |letter: char| {
                    let was_escaped = std::mem::replace(&mut is_escaped, false);
                    is_escaped = letter == '\\' && !was_escaped;
                    letter == '"' && !was_escaped
                };
                let end = rest[1..]
                    .find(is_end)
                    .ok_or_else(|| error!(Malformed, "a quote is not closed").on_line(line))?;
                (Kind::Quoted, end + 2)
            }
            Some('0'..='9' | '.') => (Kind::Number, number_length(rest)),
            Some(_) if word_length(rest) > 0 => (Kind::Word, word_length(rest)),
            Some(mark) => (Kind::Mark, mark.len_utf8()),
        };
        let (text, after) = rest.split_at(length);
        // Word processors and web pages have their own minus signs.
        tokens.push(Token { kind, text: if ["−", "–"].contains(&text) { "-" } else { text }, line });
        rest = after;
    }
}

fn number_length(text: &str) -> usize {
    let rest = text.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
    let exponent = rest.strip_prefix(['e', 'E']).map(|it| it.strip_prefix(['+', '-']).unwrap_or(it));
    let exponent = exponent.filter(|it| it.starts_with(|first: char| first.is_ascii_digit()));
    text.len() - exponent.map_or(rest, |it| it.trim_start_matches(|it: char| it.is_ascii_digit())).len()
}

/// A place in a statement. A copy looks ahead.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    tokens: &'a [Token<'a>],
    at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a [Token<'a>]) -> Self {
        Self { tokens, at: 0 }
    }

    fn next(&self) -> Option<Token<'a>> {
        self.tokens.get(self.at).copied()
    }

    pub fn is_done(&self) -> bool {
        self.at == self.tokens.len()
    }

    /// Whether a word or mark comes anywhere later.
    pub fn has(&self, word: &str) -> bool {
        self.tokens[self.at..].iter().any(|token| token.text.eq_ignore_ascii_case(word))
    }

    /// Passes some words or marks, in any letter case, if they come next.
    pub fn take(&mut self, phrase: &str) -> bool {
        let is_at = |(word, at): (&str, usize)| {
            self.tokens.get(at).is_some_and(|it| it.text.eq_ignore_ascii_case(word))
        };
        let is_next = phrase.split(' ').zip(self.at..).all(is_at);
        self.at += if is_next { phrase.split(' ').count() } else { 0 };
        is_next
    }

    pub fn expect(&mut self, phrase: &str) -> Result<()> {
        if self.take(phrase) { Ok(()) } else { Err(self.expected(format!("{phrase:?}"))) }
    }

    pub fn finish(&self) -> Result<()> {
        if self.is_done() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    pub fn is_at_number(&self) -> bool {
        let mut ahead = *self;
        ahead.sign();
        ahead.next().is_some_and(|token| token.kind == Kind::Number)
    }

    pub fn sign(&mut self) -> Option<f64> {
        [("+", 1.0), ("-", -1.0)].into_iter().find(|(mark, _)| self.take(mark)).map(|(_, sign)| sign)
    }

    pub fn number(&mut self) -> Result<f64> {
        let sign = self.sign().unwrap_or(1.0);
        let token = self.next().filter(|token| token.kind == Kind::Number);
        let value = token.and_then(|token| token.text.parse::<f64>().ok()).filter(|value| value.is_finite());
        let value = value.ok_or_else(|| self.expected("a number"))?;
        self.at += 1;
        Ok(sign * value)
    }

    /// The logarithm of a number from 0 to 1, which may be too small for a double.
    pub fn log_degree(&mut self) -> Result<f64> {
        let text = self.next().map_or("", |token| token.text);
        let degree = self.number()?;
        if !(0.0..=1.0).contains(&degree) {
            return Err(self.invalid(format!("a degree must be from 0 to 1, but is {degree}")));
        }
        let parts = text
            .split_once(['e', 'E'])
            .and_then(|(digits, power)| digits.parse().ok().zip(power.parse().ok()));
        Ok(parts.map_or(degree.ln(), |(digits, power): (f64, f64)| {
            (digits.ln() + power * std::f64::consts::LN_10).min(0.0)
        }))
    }

    /// Text in quotes, or some ordinary words.
    pub fn name(&mut self) -> Result<String> {
        if let Some(token) = self.next().filter(|token| token.kind == Kind::Quoted) {
            self.at += 1;
            return serde_json::from_str(token.text)
                .map_err(|_| self.invalid("write a backslash within quotes as \\\\"));
        }
        let is_ordinary = |it: &&Token| {
            it.kind == Kind::Word && !RESERVED.iter().any(|word| word.eq_ignore_ascii_case(it.text))
        };
        let words: Vec<&str> =
            self.tokens[self.at..].iter().take_while(is_ordinary).map(|token| token.text).collect();
        if words.is_empty() {
            return Err(self.expected("a name (in double quotes, unless it is ordinary words)"));
        }
        self.at += words.len();
        Ok(words.join(" "))
    }

    /// The name of a category or a class, which may be a number.
    pub fn label(&mut self) -> Result<String> {
        match self.next().filter(|token| token.kind == Kind::Number) {
            Some(token) => self.number().map(|_| token.text.to_owned()),
            None => self.name(),
        }
    }

    /// One or more items with commas between.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// The place of a name that was just taken: as written, or else in any letter case.
    pub fn find(&self, what: &str, name: &str, known: &[String]) -> Result<usize> {
        let loosely = || known.iter().position(|it| it.to_lowercase() == name.to_lowercase());
        known.iter().position(|it| it == name).or_else(loosely).ok_or_else(|| {
            let shown: Vec<String> = known.iter().take(20).map(|it| format!("{it:?}")).collect();
            let others = if known.is_empty() {
                "none is declared".to_owned()
            } else {
                format!("there are {}", shown.join(", "))
            };
            self.invalid(format!("{name:?} is no {what}; {others}"))
        })
    }

    /// An error in what was just taken.
    pub fn invalid(&self, problem: impl Display) -> Error {
        error!(Malformed, "{problem}")
            .on_line(self.tokens.get(self.at.saturating_sub(1)).map_or(1, |token| token.line))
    }

    pub fn expected(&self, what: impl Display) -> Error {
        match self.next() {
            Some(Token { text, line, .. }) => {
                let shown = &text[..text.floor_char_boundary(LONGEST_QUOTED)];
                error!(Malformed, "expected {what}, but found {shown:?}").on_line(line)
            }
            None => self.invalid(format!("expected {what}, but the line ends")),
        }
    }
}
