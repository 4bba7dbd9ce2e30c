//! One sheet of an xlsx, xlsb, xls or ods workbook as CSV text, with a line for each row.

use std::io::{self, Cursor, Read};

use anfis_core::{Result, ensure, error};
use calamine::{Data, DataRef, Dimensions, Reader, SheetType, SheetVisible, Sheets, Xlsx};

use crate::converted::{Converted, Declared, MAX_BYTES, Text, damaged, number_text};

/// A cover sheet has a few words, and perhaps a date or a version, but fewer numbers than this.
const FEWEST_NUMBERS: usize = 6;

type Book<'a> = Sheets<Cursor<&'a [u8]>>;

/// The filled cells with their row and column. One stray cell far away would make a dense copy huge.
#[derive(Default)]
struct Sheet {
    cells: Vec<((u32, u32), String)>,
    numbers: usize,
    bytes: u64,
}

/// Without a name, the sheet is the first visible one that holds a table.
pub fn convert(bytes: &[u8], wanted: Option<&str>) -> Result<Converted> {
    if bytes.starts_with(b"PK") {
        check_archive(bytes)?;
    }
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| {
        let kind = if bytes.starts_with(b"PK") { "a zip archive" } else { "an Office file" };
        error!(Unsupported, "this is {kind} that holds no workbook, or a damaged or protected one")
    })?;
    if matches!(book, Sheets::Ods(_)) {
        refuse_merged_rows(bytes)?;
    }
    let (name, sheet) = match wanted {
        Some(wanted) => named_sheet(&mut book, wanted)?,
        None => first_table(&mut book)?,
    };
    Ok(Converted { origin: format!("sheet {name:?}"), text: sheet.text()?, declared: Declared::default() })
}

/// A checksum is tested at the end of its part, where a reader of cells never gets.
fn check_archive(bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut left = 8 * MAX_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        left -= io::copy(&mut part.take(left), &mut io::sink()).map_err(damaged)?;
        ensure!(left > 0, TooLarge, "the workbook unpacks to more than 8 GiB");
    }
    Ok(())
}

/// calamine does not tell which cells of an ods file are merged, and they would read as empty.
fn refuse_merged_rows(bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let content = io::read_to_string(archive.by_name("content.xml").map_err(damaged)?.take(MAX_BYTES))
        .map_err(damaged)?;
    let is_merged = content.split("number-rows-spanned=\"").skip(1).any(|rest| !rest.starts_with("1\""));
    ensure!(!is_merged, Unsupported, "this ods file has cells that are merged over rows; save it as xlsx");
    Ok(())
}

fn named_sheet(book: &mut Book, wanted: &str) -> Result<(String, Sheet)> {
    let names = book.sheet_names();
    let by_number = wanted.parse::<usize>().ok().and_then(|number| names.get(number.wrapping_sub(1)));
    let name = names.iter().find(|name| name.eq_ignore_ascii_case(wanted)).or(by_number);
    let name =
        name.ok_or_else(|| error!(NotFound, "there is no sheet {wanted:?}; the sheets are {names:?}"))?;
    Ok((name.clone(), Sheet::read(book, name)?))
}

fn first_table(book: &mut Book) -> Result<(String, Sheet)> {
    let mut first = None;
    for listed in book.sheets_metadata().to_vec() {
        if listed.visible != SheetVisible::Visible || listed.typ != SheetType::WorkSheet {
            continue;
        }
        let sheet = Sheet::read(book, &listed.name)?;
        if sheet.numbers >= FEWEST_NUMBERS {
            return Ok((listed.name, sheet));
        }
        first = first.or((!sheet.cells.is_empty()).then_some((listed.name, sheet)));
    }
    first.ok_or_else(|| error!(Malformed, "every sheet of the workbook is empty"))
}

impl Sheet {
    fn read(book: &mut Book, name: &str) -> Result<Self> {
        let mut sheet = Self::default();
        if let Sheets::Xlsx(book) = book {
            sheet.stream(book, name)?;
        } else {
            let range = book.worksheet_range(name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                sheet.add((top + row as u32, left + column as u32), value)?;
            }
        }
        sheet.cells.sort_by_key(|cell| cell.0);
        let merged = match book {
            Sheets::Xlsx(book) => book.merge_cells_by_sheet_name(name).map_err(damaged)?,
            Sheets::Xlsb(book) => book.merge_cells_by_sheet_name(name).map_err(damaged)?,
            Sheets::Xls(book) => book.merge_cells_by_sheet_name(name).map_err(damaged)?,
            Sheets::Ods(_) => Vec::new(),
        };
        sheet.fill_down(&merged)?;
        Ok(sheet)
    }

    fn stream(&mut self, book: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<()> {
        let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
        let mut unevaluated = None;
        while let Some(cell) = reader.next_cell_with_formula().map_err(damaged)? {
            // In the last row alone, such formulas are totals.
            if let Some((row, column)) = unevaluated.filter(|&(row, _)| row != cell.pos.0) {
                let (row, column) = (u64::from(row) + 1, u64::from(column) + 1);
                return Err(error!(
                    Cell,
                    "the formula in row {row}, column {column} of sheet {name:?} has no stored value; open \
                     the workbook in a spreadsheet program and save it"
                ));
            }
            if cell.formula.is_some() && cell.value == DataRef::Empty {
                unevaluated = unevaluated.or(Some(cell.pos));
            }
            self.add(cell.pos, &cell.value.into())?;
        }
        Ok(())
    }

    fn add(&mut self, position: (u32, u32), value: &Data) -> Result<()> {
        self.numbers += usize::from(matches!(value, Data::Float(_) | Data::Int(_)));
        self.add_text(position, cell_text(value))
    }

    fn add_text(&mut self, position: (u32, u32), text: String) -> Result<()> {
        self.bytes += text.len() as u64 + 8;
        ensure!(self.bytes <= MAX_BYTES, TooLarge, "the sheet holds more than 1 GiB of text; save it as CSV");
        if !text.is_empty() {
            self.cells.push((position, text));
        }
        Ok(())
    }

    /// A cell that is merged over several rows belongs to each. One merged sideways is a title.
    fn fill_down(&mut self, merged: &[Dimensions]) -> Result<()> {
        let stored = self.cells.len();
        let last_row = self.cells.last().map_or(0, |((row, _), _)| *row);
        for Dimensions { start, end } in merged.iter().filter(|it| it.start.1 == it.end.1) {
            let Ok(top) = self.cells[..stored].binary_search_by_key(start, |cell| cell.0) else { continue };
            for row in (start.0..=end.0.min(last_row)).skip(1) {
                self.add_text((row, start.1), self.cells[top].1.clone())?;
            }
        }
        self.cells.sort_by_key(|cell| cell.0);
        Ok(())
    }

    fn text(&self) -> Result<Vec<u8>> {
        let width = self.cells.iter().map(|((_, column), _)| *column as usize + 1).max().unwrap_or(0);
        let rows = self.cells.last().map_or(0, |((row, _), _)| *row as usize + 1);
        ensure!(
            rows.saturating_mul(width) as u64 <= MAX_BYTES,
            TooLarge,
            "the sheet spans {rows} rows by {width} columns"
        );
        let mut text = Text::new();
        let mut cells = &self.cells[..];
        for row in 0..rows {
            let mut record = vec![""; width];
            let (own, later) = cells.split_at(cells.partition_point(|((at, _), _)| *at as usize == row));
            own.iter().for_each(|((_, column), text)| record[*column as usize] = text);
            text.add_row(record)?;
            cells = later;
        }
        text.finish()
    }
}

fn cell_text(cell: &Data) -> String {
    match cell {
        Data::Empty => String::new(),
        Data::Int(value) => value.to_string(),
        Data::Float(value) => number_text(*value),
        Data::Bool(value) => value.to_string().to_uppercase(),
        // In hours, as a time of day is.
        Data::DateTime(time) if time.is_duration() => number_text(24.0 * time.as_f64()),
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            let date = format!("{year}-{month:02}-{day:02}");
            let clock = format!("{hour:02}:{minute:02}:{second:02}.{milli:03}");
            match time.as_f64() {
                ..1.0 => clock,
                days if days.fract() == 0.0 => date,
                _ => format!("{date} {clock}"),
            }
        }
        // An ods file writes 13:05 as PT13H05M00S.
        Data::DurationIso(text) => {
            text.trim_start_matches("PT").trim_end_matches('S').replace(['H', 'M'], ":")
        }
        Data::Error(error) => error.to_string(),
        Data::String(text) | Data::DateTimeIso(text) => text.replace(['\r', '\n'], " "),
    }
}
