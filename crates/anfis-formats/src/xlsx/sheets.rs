//! The cells of the three sheets, their addresses, and their looks.

use anfis_core::{Result, ensure};
use rust_xlsxwriter::utility::{column_number_to_name, row_col_to_cell_absolute};
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

/// Excel's limits.
const MOST_COLUMNS: usize = 16_384;
const LONGEST_FORMULA: usize = 8192;
const LONGEST_TEXT: usize = 32_767;

pub(super) enum Cell {
    Text(String),
    Number(f64),
    Formula(String),
}

#[derive(Default)]
pub(super) struct Sheets {
    /// The first sheet's columns, each with its heading.
    pub row: Vec<(String, Cell)>,
    /// How many of them the user fills in, and how many after those are results.
    pub given: usize,
    pub results: usize,
    pub words: Vec<Vec<Cell>>,
    pub rules: Vec<Vec<Cell>>,
}

/// The address of a cell in the row that computes.
pub(super) fn address(column: usize) -> String {
    format!("{}2", column_number_to_name(column as u16))
}

/// The address of a cell in another sheet.
pub(super) fn fixed(sheet: &str, row: usize, column: usize) -> String {
    format!("{sheet}!{}", row_col_to_cell_absolute(row as u32, column as u16))
}

pub(super) fn fixed_range(sheet: &str, row: usize, first: usize, count: usize) -> String {
    format!(
        "{}:{}",
        fixed(sheet, row, first),
        row_col_to_cell_absolute(row as u32, (first + count - 1) as u16)
    )
}

/// From the first of some neighboring cells to the last.
pub(super) fn range(cells: &[String]) -> String {
    format!("{}:{}", cells[0], cells[cells.len() - 1])
}

pub(super) fn literal(value: f64) -> String {
    if value < 0.0 { format!("({value:?})") } else { format!("{value:?}") }.to_uppercase()
}

impl Sheets {
    /// Adds a column to the row that computes, and returns its address.
    pub fn add(&mut self, heading: String, cell: Cell) -> String {
        self.row.push((heading, cell));
        address(self.row.len() - 1)
    }

    pub fn compute(&mut self, heading: String, formula: String) -> String {
        self.add(heading, Cell::Formula(formula))
    }

    /// Adds a line to the words: two cells of text, and then values. Returns its row.
    pub fn add_words(&mut self, input: &str, what: &str, values: impl IntoIterator<Item = Cell>) -> usize {
        self.words
            .push([input, what].map(|text| Cell::Text(text.to_owned())).into_iter().chain(values).collect());
        self.words.len() - 1
    }

    pub fn require_room(&self, further: usize) -> Result<()> {
        let is_short = |(_, cell): &(String, Cell)| match cell {
            Cell::Formula(text) => text.len() < LONGEST_FORMULA,
            _ => true,
        };
        let widest = self.rules.iter().map(Vec::len).fold(self.row.len() + further, usize::max);
        ensure!(
            widest <= MOST_COLUMNS && self.row.iter().all(is_short),
            TooLarge,
            "this model needs more than a sheet's {MOST_COLUMNS} columns, or a formula's \
             {LONGEST_FORMULA} characters"
        );
        Ok(())
    }

    pub fn into_bytes(self) -> Result<Vec<u8>, XlsxError> {
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet().set_name("Predict")?;
        // Without a stored result, every program computes the formulas when it opens the file.
        sheet.set_formula_result_default("").set_freeze_panes(1, 0)?;
        for (column, (heading, cell)) in self.row.iter().enumerate() {
            let look = match column {
                _ if column < self.given => Format::new().set_background_color("#FFF6D5"),
                _ if column < self.given + self.results => {
                    Format::new().set_background_color("#DCEBF5").set_bold()
                }
                _ => Format::new().set_font_color("#566070"),
            };
            sheet.set_column_width(column as u16, 14)?;
            put(sheet, (0, column), &Cell::Text(heading.clone()), &look.clone().set_bold().set_text_wrap())?;
            put(sheet, (1, column), cell, &look)?;
        }
        for (name, lines) in [("Words", &self.words), ("Rules", &self.rules)] {
            let sheet = workbook.add_worksheet().set_name(name)?;
            for (row, cells) in lines.iter().enumerate() {
                cells
                    .iter()
                    .enumerate()
                    .try_for_each(|(column, cell)| put(sheet, (row, column), cell, &Format::new()))?;
            }
            sheet.set_autofit_max_width(700).autofit();
        }
        workbook.save_to_buffer()
    }
}

fn put(
    sheet: &mut Worksheet,
    (row, column): (usize, usize),
    cell: &Cell,
    look: &Format,
) -> Result<(), XlsxError> {
    let (row, column) = (row as u32, column as u16);
    match cell {
        Cell::Text(text) => {
            sheet.write_string_with_format(row, column, &text[..text.floor_char_boundary(LONGEST_TEXT)], look)
        }
        Cell::Number(value) => sheet.write_number_with_format(row, column, *value, look),
        Cell::Formula(formula) => sheet.write_formula_with_format(row, column, formula.as_str(), look),
    }
    .map(drop)
}
