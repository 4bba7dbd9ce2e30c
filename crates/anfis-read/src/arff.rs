//! Weka's ARFF files, and KEEL's variant of them, as CSV text.

use anfis_core::{Locate, Result, ensure, error};

use crate::converted::{Converted, Declared, Text};

struct Attribute {
    name: String,
    /// The first of its declared labels, if it is nominal.
    first_label: Option<String>,
}

/// Whether a text starts, after any comments, as such a file does.
pub fn is_arff(start: &[u8]) -> bool {
    let mut lines = start
        .strip_prefix(b"\xef\xbb\xbf")
        .unwrap_or(start)
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(b"%")).unwrap_or_default();
    first.get(..9).is_some_and(|word| word.eq_ignore_ascii_case(b"@relation"))
}

/// Every line keeps its number, so that errors point into the file.
pub fn convert(source: &str) -> Result<Converted> {
    let mut attributes: Vec<Attribute> = Vec::new();
    let mut inputs = Vec::new();
    let mut outputs = Vec::new();
    let mut lines = source.lines().map(str::trim).zip(1..);
    let header_lines = loop {
        let Some((line, number)) = lines.next() else {
            return Err(error!(Malformed, "this ARFF file has no @data line"));
        };
        let (keyword, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        match keyword.to_lowercase().as_str() {
            "@attribute" => {
                attributes.push(Attribute::of(rest.trim()).map_err(|cause| cause.on_line(number))?)
            }
            "@input" | "@inputs" => inputs = cells(rest),
            "@output" | "@outputs" => outputs = cells(rest),
            "@data" => break number,
            _ => {}
        }
    };
    ensure!(!attributes.is_empty(), Malformed, "this ARFF file declares no attributes");

    let mut header = Text::new();
    header.add_row(attributes.iter().map(|attribute| &attribute.name))?;
    let mut text = [b"\n".repeat(header_lines - 1), header.finish()?].concat();
    let mut rows = Text::new();
    for (line, number) in lines {
        match line.strip_prefix('{') {
            _ if line.is_empty() || line.starts_with('%') => rows.add_row([" "])?,
            _ if line.ends_with('}') && line.rfind('{') > Some(0) => {
                return Err(error!(Unsupported, "weights of instances are not read").on_line(number));
            }
            Some(pairs) => {
                rows.add_row(sparse_row(pairs, &attributes).map_err(|cause| cause.on_line(number))?)?
            }
            None if line.contains(['\'', '"']) => rows.add_row(cells(line))?,
            None => rows.add_row(cells(line.split(" %").next().unwrap_or(line)))?,
        }
    }
    text.extend(rows.finish()?);
    let places = |holds: &dyn Fn(&Attribute) -> bool| {
        (0..attributes.len()).filter(|&place| holds(&attributes[place])).collect()
    };
    let declared = Declared {
        has_header: Some(true),
        categorical: places(&|attribute| attribute.first_label.is_some()),
        inputs: places(&|attribute| inputs.contains(&attribute.name)),
        targets: places(&|attribute| outputs.contains(&attribute.name)),
    };
    Ok(Converted { origin: "ARFF".to_owned(), text, declared })
}

impl Attribute {
    fn of(declaration: &str) -> Result<Self> {
        let (name, kind) = token(declaration, &[' ', '\t', '{']);
        let kind = kind.trim_start();
        ensure!(
            !kind.to_lowercase().starts_with("relational"),
            Unsupported,
            "relational attributes are not read"
        );
        let first_label = kind.strip_prefix('{').map(|labels| token(labels, &[',', '}']).0);
        Ok(Self { name, first_label })
    }
}

/// A value, which may be quoted, and the text from the first of `ends` after it.
fn token<'a>(text: &'a str, ends: &[char]) -> (String, &'a str) {
    let text = text.trim_start();
    let Some(quote) = text.chars().next().filter(|first| ['\'', '"'].contains(first)) else {
        let (value, rest) = text.split_at(text.find(ends).unwrap_or(text.len()));
        return (value.trim_end().to_owned(), rest);
    };
    let mut value = String::new();
    let mut letters = text[1..].chars();
    while let Some(letter) = letters.next().filter(|&letter| letter != quote) {
        value.extend(if letter == '\\' { letters.next() } else { Some(letter) });
    }
    (value, letters.as_str().trim_start())
}

/// Weka also takes tabs between values.
fn cells(mut line: &str) -> Vec<String> {
    let mut cells = Vec::new();
    let separator = if line.contains(',') { ',' } else { '\t' };
    loop {
        let (cell, rest) = token(line, &[separator]);
        cells.push(cell);
        match rest.strip_prefix(separator) {
            Some(rest) => line = rest,
            None => return cells,
        }
    }
}

/// `{1 a, 4 2.5}` lists the cells that are neither zero nor their attribute's first label.
fn sparse_row(mut pairs: &str, attributes: &[Attribute]) -> Result<Vec<String>> {
    let mut row: Vec<String> =
        attributes.iter().map(|it| it.first_label.clone().unwrap_or("0".to_owned())).collect();
    while !pairs.trim_start().starts_with('}') {
        let (index, rest) = token(pairs, &[' ', '\t']);
        let (value, rest) = token(rest, &[',', '}']);
        let cell = index.parse::<usize>().ok().and_then(|index| row.get_mut(index));
        *cell.ok_or_else(|| error!(Malformed, "{index:?} is not the index of an attribute"))? = value;
        pairs = rest.strip_prefix(',').unwrap_or(rest);
    }
    Ok(row)
}
