//! One sheet of a workbook as CSV text, with a line for each row.

use std::io::Cursor;

use anfis_core::{Error, Result, ensure, error};
use calamine::{DataRef, Reader, SheetVisible, Xlsx};

/// The largest workbook, and the most text that a sheet may unpack to.
pub const MAX_BYTES: u64 = 1 << 30;

/// The sheet's name and text. Without a name, it is the first visible sheet that holds a table.
pub fn to_csv(bytes: Vec<u8>, wanted: Option<&str>) -> Result<(String, Vec<u8>)> {
    ensure!((bytes.len() as u64) < MAX_BYTES, TooLarge, "a workbook may have at most 1 GiB");
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(|cause| {
        error!(Malformed, "this is not an xlsx workbook ({cause}); save it as xlsx or CSV")
    })?;
    let names = book.sheet_names();
    if let Some(wanted) = wanted {
        let by_number = wanted.parse::<usize>().ok().and_then(|number| names.get(number.wrapping_sub(1)));
        let name = names.iter().find(|name| name.eq_ignore_ascii_case(wanted)).or(by_number);
        let name =
            name.ok_or_else(|| error!(NotFound, "there is no sheet {wanted:?}; the sheets are {names:?}"))?;
        return Ok((name.clone(), sheet_text(&mut book, name)?.0));
    }
    let sheets = book.sheets_metadata().to_vec();
    let mut first = None;
    for sheet in sheets.into_iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        let (text, numbers) = sheet_text(&mut book, &sheet.name)?;
        // A cover sheet has a few words, and perhaps a date or a version.
        if numbers >= 6 {
            return Ok((sheet.name, text));
        }
        first = first.or((!text.is_empty()).then_some((sheet.name, text)));
    }
    first.ok_or_else(|| error!(Malformed, "every sheet of the workbook is empty"))
}

/// The text, and how many cells are numbers. Cells are streamed, since one stray cell far away
/// would make a dense copy huge.
fn sheet_text(book: &mut Xlsx<Cursor<Vec<u8>>>, name: &str) -> Result<(Vec<u8>, usize)> {
    let mut reader = match book.worksheet_cells_reader(name) {
        Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok((Vec::new(), 0)),
        reader => reader.map_err(damaged)?,
    };
    let mut cells = Vec::new();
    let mut size = 0;
    let mut numbers = 0;
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        numbers += usize::from(matches!(cell.get_value(), DataRef::Float(_) | DataRef::Int(_)));
        let text = cell_text(cell.get_value());
        size += text.len() as u64 + 8;
        ensure!(size <= MAX_BYTES, TooLarge, "the sheet holds more than 1 GiB of text; save it as CSV");
        if !text.is_empty() {
            cells.push((cell.get_position(), text));
        }
    }
    cells.sort_by_key(|cell| cell.0);
    let width = cells.iter().map(|((_, column), _)| *column as usize + 1).max().unwrap_or(0);
    let rows = cells.last().map_or(0, |((row, _), _)| *row as usize + 1);
    ensure!(
        rows.saturating_mul(width) as u64 <= MAX_BYTES,
        TooLarge,
        "the sheet spans {rows} rows by {width} columns"
    );
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut cells = &cells[..];
    for row in 0..rows {
        let mut record = vec![""; width];
        let (own, later) = cells.split_at(cells.partition_point(|((at, _), _)| *at as usize == row));
        own.iter().for_each(|((_, column), text)| record[*column as usize] = text);
        writer.write_record(record).map_err(damaged)?;
        cells = later;
    }
    Ok((writer.into_inner().map_err(damaged)?, numbers))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    error!(Malformed, "the workbook is damaged: {cause}")
}

fn cell_text(cell: &DataRef) -> String {
    match cell {
        DataRef::Empty => String::new(),
        DataRef::Int(value) => value.to_string(),
        // A fourth decimal keeps 25.461 from looking like a grouped 25,461.
        DataRef::Float(value) => match value.to_string() {
            text if text.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3) => text + "0",
            text => text,
        },
        DataRef::Bool(value) => value.to_string().to_uppercase(),
        DataRef::DateTime(time) if time.is_duration() => time.as_f64().to_string(),
        DataRef::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, 0) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, milli) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}")
            }
        },
        DataRef::Error(error) => error.to_string(),
        DataRef::SharedString(text) => text.replace(['\r', '\n'], " "),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.replace(['\r', '\n'], " ")
        }
    }
}
