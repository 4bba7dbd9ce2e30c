//! Formats of other fuzzy tools, which are not read, so that a refusal can name them.

use anfis_core::{Result, error};

const TYPE_2_TOOLBOX: &str = ".t2fis, of the Interval Type-2 Fuzzy Logic System Toolbox";
const FUZZYLITE: &str = "FLL, fuzzylite's language";
const CONTROL_LANGUAGE: &str = "FCL, the Fuzzy Control Language";
const MARKUP_LANGUAGE: &str = "FML, the Fuzzy Markup Language";

const EXTENSIONS: [(&str, &str); 4] =
    [("t2fis", TYPE_2_TOOLBOX), ("fll", FUZZYLITE), ("fcl", CONTROL_LANGUAGE), ("fml", MARKUP_LANGUAGE)];
/// How some line of such a file starts, in lower case.
const MARKS: [(&str, &str); 6] = [
    ("typeredmethod", TYPE_2_TOOLBOX),
    ("mf1u=", TYPE_2_TOOLBOX),
    ("inputvariable:", FUZZYLITE),
    ("end_function_block", CONTROL_LANGUAGE),
    ("<fuzzysystem", MARKUP_LANGUAGE),
    ("<fuzzycontroller", MARKUP_LANGUAGE),
];

fn refuse(format: Option<&str>) -> Result<()> {
    let Some(format) = format else { return Ok(()) };
    let way = match format {
        FUZZYLITE | CONTROL_LANGUAGE => "fuzzylite converts it to and from a .fis file",
        _ => "use MATLAB's .fis or rule text",
    };
    Err(error!(Unsupported, "the format {format}, is not supported; {way}"))
}

/// Checks a file name's extension.
///
/// # Errors
/// If it is that of such a format.
pub fn check_extension(extension: &str) -> Result<()> {
    refuse(
        EXTENSIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(extension)).map(|(_, format)| *format),
    )
}

/// Checks the text of a file that could not be read.
///
/// # Errors
/// If it is in such a format.
pub fn check_text(text: &str) -> Result<()> {
    let format_of = |line: &str| {
        let line = line.trim_start().to_ascii_lowercase();
        MARKS.iter().find(|(mark, _)| line.starts_with(mark)).map(|(_, format)| *format)
    };
    refuse(text.lines().find_map(format_of))
}
