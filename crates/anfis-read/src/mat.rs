//! The numeric variables of a MAT file, version 5, as CSV text.

use anfis_core::{Locate, Result, ensure, error};
use matfile::{Array, MatFile, NumericData};

use crate::converted::{Converted, Declared, Text, damaged, number_text};

/// A matrix, stored column after column. A row vector counts as a column.
struct Variable<'a> {
    name: &'a str,
    rows: usize,
    values: Vec<f64>,
}

/// One matrix is a table without a header. Several variables of equal length stand side by side under
/// their names. `wanted` chooses among them, with commas between the names.
pub fn convert(bytes: &[u8], wanted: Option<&str>) -> Result<Converted> {
    let file = MatFile::parse(bytes).map_err(|_| damaged("it is not a whole MAT file of version 5"))?;
    let all: Vec<&str> = file.arrays().iter().map(Array::name).collect();
    if count_variables(bytes)? > all.len() && wanted.is_none() && !all.is_empty() {
        let refusal = error!(Ambiguous, "only {all:?} are numeric, and its other variables cannot be read");
        return Err(refusal.advising("if those are enough, name them in `sheet`"));
    }
    let named = |name: &str| {
        file.find_by_name(name.trim())
            .ok_or_else(|| error!(NotFound, "there is no numeric variable {name:?}; there are {all:?}"))
    };
    let arrays: Vec<&Array> = match wanted {
        Some(names) => names.split(',').map(named).collect::<Result<_>>()?,
        None => file
            .arrays()
            .iter()
            .filter(|array| array.size().iter().any(|&size| size > 1) && !array.size().contains(&0))
            .collect(),
    };
    let mut variables: Vec<Variable> = arrays.into_iter().map(Variable::of).collect::<Result<_>>()?;
    if wanted.is_none() {
        // Their order in the file means nothing, and the last column is the default target.
        variables.sort_by_key(|it| (it.name.eq_ignore_ascii_case("y"), it.values.len() == it.rows));
    }
    let Some(rows) = variables.first().map(|first| first.rows) else {
        return Err(error!(
            Unsupported,
            "this MAT file has no numeric matrix; tables, structs and cells are not read"
        ));
    };
    if variables.iter().any(|variable| variable.rows != rows) {
        let lengths: Vec<String> =
            variables.iter().map(|it| format!("{} has {} rows", it.name, it.rows)).collect();
        let refusal = error!(Ambiguous, "the variables differ in length: {}", lengths.join(", "));
        return Err(refusal.advising("name those to read in `sheet`"));
    }

    let has_header = variables.len() > 1 || variables[0].values.len() == rows;
    let mut text = Text::new();
    if has_header {
        text.add_row(variables.iter().flat_map(Variable::column_names))?;
    }
    for row in 0..rows {
        let columns = variables.iter().flat_map(|variable| variable.values.chunks_exact(rows));
        text.add_row(columns.map(|column| number_text(column[row])))?;
    }
    let names: Vec<&str> = variables.iter().map(|variable| variable.name).collect();
    Ok(Converted {
        origin: format!("the numeric variable(s) {}", names.join(" and ")),
        text: text.finish()?,
        declared: Declared { has_header: Some(has_header), ..Declared::default() },
    })
}

/// matfile passes over what it cannot parse. After a header of 128 bytes, each variable is a type, a
/// length and that many bytes.
fn count_variables(bytes: &[u8]) -> Result<usize> {
    let length_of = if bytes.get(126..128) == Some(b"IM") { u32::from_le_bytes } else { u32::from_be_bytes };
    let mut rest = bytes.get(128..).unwrap_or_default();
    let mut count = 0;
    while let Some((&[_, _, _, _, length @ ..], after)) = rest.split_first_chunk::<8>() {
        rest = after.get(length_of(length) as usize..).ok_or_else(|| damaged("it is cut short"))?;
        count += 1;
    }
    Ok(count)
}

impl<'a> Variable<'a> {
    fn of(array: &'a Array) -> Result<Self> {
        let name = array.name();
        macro_rules! real_parts {
            ($($kind:ident)*) => {
                match array.data() {
                    NumericData::Double { real, imag: None } => real.clone(),
                    // By its shortest digits, so that 0.1 stays 0.1.
                    $(NumericData::$kind { real, imag: None } => {
                        real.iter().map(|it| it.to_string().parse().unwrap_or(f64::NAN)).collect()
                    })*
                    _ => return Err(error!(Unsupported, "the variable {name:?} holds complex numbers")),
                }
            };
        }
        let values: Vec<f64> = real_parts!(Single Int8 UInt8 Int16 UInt16 Int32 UInt32 Int64 UInt64);
        let rows = match array.size()[..] {
            [1, length] | [length, _] => length,
            _ => return Err(error!(Unsupported, "the variable {name:?} has more than two dimensions")),
        };
        ensure!(rows > 0 && !values.is_empty(), TooFewRows, "the variable {name:?} is empty");
        if rows > values.len() || !values.len().is_multiple_of(rows) {
            return Err(damaged("a size does not match its values"));
        }
        Ok(Self { name, rows, values })
    }

    fn column_names(&self) -> Vec<String> {
        match self.values.len() / self.rows {
            1 => vec![self.name.to_owned()],
            count => (1..=count).map(|number| format!("{}_{number}", self.name)).collect(),
        }
    }
}
