//! The columns that turn a user's cells into numbers, and those into degrees.

use anfis_rules::{Combine, FuzzySet, Input, RuleBase, Vocabulary, Wording};
use anfis_table::{Encoding, Schema, Source, USUAL_MISSING_MARKS};

use super::shapes;
use super::sheets::{Cell, Sheets, address, fixed, fixed_range, literal};

/// The cells of the inputs, and of each one's sets. Unless rules are summed, a set's cell holds a logarithm.
pub(super) struct Inputs {
    pub values: Vec<String>,
    pub degrees: Vec<Vec<String>>,
}

pub(super) fn add(sheets: &mut Sheets, schema: &Schema, base: &RuleBase, wording: &Wording) -> Inputs {
    let marks = match schema.missing_marks() {
        [] => USUAL_MISSING_MARKS.map(str::to_owned).to_vec(),
        named => named.to_vec(),
    };
    let row = sheets.add_words("any input", "is blank if it is", marks.iter().cloned().map(Cell::Text));
    let marks = fixed_range("Words", row, 2, marks.len());
    let mut formulas = Vec::new();
    for (column, (source, span)) in schema.spans().enumerate() {
        let is_used =
            base.is_first_order() || base.inputs()[span.clone()].iter().any(|input| !input.sets.is_empty());
        formulas.extend(if is_used {
            encoded(sheets, source, &address(column), &marks).into_iter().map(Some).collect()
        } else {
            vec![None; span.len()]
        });
    }
    let value = |((formula, input), (low, high)): ((Option<String>, &Input), (f64, f64))| {
        let Some(mut formula) = formula else { return String::new() };
        if let Some(warp) = input.warp {
            let what = "is read as asinh((x - first) / second)";
            let row = sheets.add_words(&input.name, what, [warp.center, warp.width].map(Cell::Number));
            formula = format!("ASINH(({formula}-{})/{})", fixed("Words", row, 2), fixed("Words", row, 3));
        }
        if low.is_finite() {
            let row =
                sheets.add_words(&input.name_in_rules(), "is held between", [low, high].map(Cell::Number));
            formula = format!("MIN(MAX({formula},{}),{})", fixed("Words", row, 2), fixed("Words", row, 3));
        }
        sheets.compute(format!("{} as used", input.name_in_rules()), formula)
    };
    let ends = base.reading().ends(base.inputs().len());
    let values: Vec<String> = formulas.into_iter().zip(base.inputs()).zip(ends).map(value).collect();
    let degrees =
        (0..values.len()).map(|input| degrees(sheets, base, wording, input, &values[input])).collect();
    Inputs { values, degrees }
}

/// A formula for each input that a column becomes.
fn encoded(sheets: &mut Sheets, source: &Source, cell: &str, marks: &str) -> Vec<String> {
    let label = source.label();
    let is_blank = format!("OR(TRIM({cell})=\"\",SUMPRODUCT(1*(LOWER(TRIM({cell}))=LOWER({marks})))>0)");
    match &source.encoding {
        Encoding::Number { fill } => {
            let blank = fill.map_or("NA()".to_owned(), |fill| {
                fixed("Words", sheets.add_words(&label, "a blank counts as", [Cell::Number(fill)]), 2)
            });
            let number = format!("IF({is_blank},{blank},IF(ISNUMBER({cell}),{cell},NA()))");
            [number].into_iter().chain(source.marks_missing.then(|| format!("IF({is_blank},1,0)"))).collect()
        }
        Encoding::Categories { levels, shares } => {
            let row = sheets.add_words(&label, "categories", levels.iter().cloned().map(Cell::Text));
            let known = fixed_range("Words", row, 2, levels.len());
            let place_where = |test: String| format!("SUMPRODUCT(MAX(({test})*(COLUMN({known})-2)))");
            let exact = place_where(format!("EXACT(TRIM({cell}),TRIM({known}))"));
            let mut loose = place_where(format!("LOWER(TRIM({cell}))=LOWER(TRIM({known}))"));
            // A spreadsheet turns such a label into a number as it is typed.
            if levels.iter().any(|level| as_number(level).is_some()) {
                let number =
                    |level: &String| as_number(level).map_or(Cell::Text("-".to_owned()), Cell::Number);
                let row = sheets.add_words(&label, "as numbers", levels.iter().map(number));
                let equal = place_where(format!("{}=N({cell})", fixed_range("Words", row, 2, levels.len())));
                loose = format!("IF(OR(ISNUMBER({cell}),ISLOGICAL({cell})),{equal},{loose})");
            }
            let formula =
                format!("IF({exact}>0,{exact},IF({is_blank},{},{loose}))", u8::from(source.marks_missing));
            let place = sheets.compute(format!("{label}: category number"), formula);
            let indicator = |level: usize| {
                format!("IF({place}=0,{},IF({place}={},1,0))", literal(shares[level]), level + 1)
            };
            (levels.len() - source.width()..levels.len()).map(indicator).collect()
        }
    }
}

fn as_number(level: &str) -> Option<f64> {
    let truth = level.to_lowercase().parse::<bool>().ok().map(f64::from);
    truth.or(level.parse().ok()).filter(|value| value.is_finite())
}

/// All sets of a vocabulary read one line of peaks, so that a word keeps one meaning when a peak is changed.
fn degrees(sheets: &mut Sheets, base: &RuleBase, wording: &Wording, input: usize, x: &str) -> Vec<String> {
    let name = &base.inputs()[input].name_in_rules();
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
