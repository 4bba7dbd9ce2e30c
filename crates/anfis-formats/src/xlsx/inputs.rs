//! The columns that turn a user's cells into numbers, and those into degrees.

use anfis_rules::{Combine, FuzzySet, RuleBase, Vocabulary, Wording};
use anfis_table::{Encoding, Schema, Source};

use super::shapes;
use super::sheets::{Cell, Sheets, address, fixed, fixed_range, literal};

/// The cells of the inputs, and of each one's sets. Unless rules are summed, a set's cell holds a logarithm.
pub(super) struct Inputs {
    pub values: Vec<String>,
    pub degrees: Vec<Vec<String>>,
}

pub(super) fn add(sheets: &mut Sheets, schema: &Schema, base: &RuleBase, wording: &Wording) -> Inputs {
    let mut formulas = Vec::new();
    for (column, (source, span)) in schema.spans().enumerate() {
        let is_used =
            base.is_first_order() || base.inputs()[span.clone()].iter().any(|input| !input.sets.is_empty());
        formulas.extend(if is_used {
            encoded(sheets, source, &address(column)).into_iter().map(Some).collect()
        } else {
            vec![None; span.len()]
        });
    }
    let value = |(formula, name): (Option<String>, String)| {
        formula.map_or(String::new(), |it| sheets.compute(format!("{name} as used"), it))
    };
    let values: Vec<String> = formulas.into_iter().zip(schema.input_names()).map(value).collect();
    let degrees =
        (0..values.len()).map(|input| degrees(sheets, base, wording, input, &values[input])).collect();
    Inputs { values, degrees }
}

/// A formula for each input that a column becomes.
fn encoded(sheets: &mut Sheets, source: &Source, cell: &str) -> Vec<String> {
    let label = source.label();
    match &source.encoding {
        Encoding::Number { fill } => {
            let blank = fill.map_or("NA()".to_owned(), |fill| {
                fixed("Words", sheets.add_words(&label, "a blank counts as", [Cell::Number(fill)]), 2)
            });
            let number = format!("IF(ISNUMBER({cell}),{cell},IF(TRIM({cell})=\"\",{blank},NA()))");
            [number]
                .into_iter()
                .chain(source.marks_missing.then(|| format!("IF(ISNUMBER({cell}),0,1)")))
                .collect()
        }
        Encoding::Categories { levels, shares } => {
            let row = sheets.add_words(&label, "categories", levels.iter().cloned().map(Cell::Text));
            let known = fixed_range("Words", row, 2, levels.len());
            let place_where = |test: String| format!("SUMPRODUCT(MAX(({test})*(COLUMN({known})-2)))");
            let exact = place_where(format!("EXACT(TRIM({cell}),TRIM({known}))"));
            let loose = place_where(format!("LOWER(TRIM({cell}))=LOWER(TRIM({known}))"));
            let formula = format!(
                "IF(TRIM({cell})=\"\",{},IF({exact}>0,{exact},{loose}))",
                u8::from(source.marks_missing)
            );
            let place = sheets.compute(format!("{label}: category number"), formula);
            let indicator = |level: usize| {
                format!("IF({place}=0,{},IF({place}={},1,0))", literal(shares[level]), level + 1)
            };
            (levels.len() - source.width()..levels.len()).map(indicator).collect()
        }
    }
}

/// All sets of a vocabulary read one line of peaks, so that a word keeps one meaning when a peak is changed.
fn degrees(sheets: &mut Sheets, base: &RuleBase, wording: &Wording, input: usize, x: &str) -> Vec<String> {
    let name = &base.inputs()[input].name;
    let peaks = match wording.vocabulary(input) {
        Some(Vocabulary::Words(words)) => {
            sheets.add_words(name, "words", words.names.iter().cloned().map(Cell::Text));
            Some((
                sheets.add_words(name, "peaks", words.peaks.iter().copied().map(Cell::Number)),
                &words.peaks,
            ))
        }
        _ => None,
    };
    let degree = |(FuzzySet { name: word, shape }, number): (&FuzzySet, usize)| {
        let word = if word.is_empty() { format!("set {number}") } else { word.clone() };
        let values = shape.parameters();
        let cells: Vec<String> = match peaks {
            Some((row, peaks)) => values
                .iter()
                .map(|value| fixed("Words", row, 2 + peaks.partition_point(|peak| peak < value)))
                .collect(),
            None => {
                let row = sheets.add_words(
                    name,
                    &format!("{word}: {}", shape.kind().name()),
                    values.iter().copied().map(Cell::Number),
                );
                (0..values.len()).map(|at| fixed("Words", row, 2 + at)).collect()
            }
        };
        let degree = shapes::degree(shape.kind(), x, &cells);
        if base.logic().combine == Combine::WeightedSum {
            return sheets.compute(format!("{name} is {word}"), degree);
        }
        let logarithm =
            shapes::exponent(shape.kind(), x, &cells).unwrap_or_else(|| shapes::logarithm(&degree));
        sheets.compute(format!("log of: {name} is {word}"), logarithm)
    };
    base.inputs()[input].sets.iter().zip(1..).map(degree).collect()
}
