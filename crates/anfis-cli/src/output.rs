//! Writing files and CSV safely.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use anfis::formats::disk;
use anfis::table::{Labels, Table};
use anyhow::{Result, ensure};
use same_file::Handle;

use crate::terminal;

/// Refuses, before any work is done, an output that would replace an input or cannot be made.
pub fn check(output: &Path, inputs: &[&Path]) -> Result<()> {
    let name = output.display();
    let folder = output.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    ensure!(folder.is_dir(), "cannot write {name}: there is no folder {}", folder.display());
    ensure!(!output.is_dir(), "cannot write {name}: it is a folder");
    // Opening a pipe to compare it would block, or use it up.
    let handle = |path: &Path| match path {
        _ if path == Path::new("-") => Handle::stdin().ok(),
        _ => Handle::from_path(Some(path).filter(|it| it.is_file())?).ok(),
    };
    let same =
        |input: &&Path| output.is_file() && handle(input).is_some_and(|input| Some(input) == handle(output));
    ensure!(!inputs.iter().any(same), "{name} is an input of this command, and will not be overwritten");
    Ok(())
}

/// The same for a table, whose name must not promise another format than is written.
pub fn check_table(output: &Path, inputs: &[&Path]) -> Result<()> {
    let extension = output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_other = ["xlsx", "xls", "ods", "mat", "arff", "parquet", "svg", "png", "html", "tsv"]
        .contains(&extension.as_str());
    ensure!(
        !is_other && (extension != "json" || terminal::wants_json()),
        "{} would hold CSV; name a .csv file",
        output.display()
    );
    check(output, inputs)
}

/// Writes a file whole or not at all. Without a path, or for `-`, writes to standard output.
pub fn write(path: Option<&Path>, fill: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>) -> Result<()> {
    match path.filter(|path| *path != Path::new("-")) {
        Some(path) => terminal::while_writing(|| {
            disk::write_with(path, |file| fill(file).and_then(|()| terminal::check_interrupt()))
        }),
        None => fill(&mut io::stdout()),
    }
}

pub fn write_text(path: &Path, text: &str) -> Result<()> {
    write(Some(path), |file| Ok(file.write_all(text.as_bytes())?))
}

/// CSV text under construction. Numbers need no quotes, and skipping that test makes `predict` faster.
#[derive(Default)]
pub struct Csv {
    text: Vec<u8>,
    /// Where the present row starts.
    row_start: usize,
}

impl Csv {
    pub fn new() -> Self {
        Self::default()
    }

    /// A cell that a spreadsheet would run as a formula gets an apostrophe before it.
    pub fn text(&mut self, cell: &str) {
        let is_formula = cell.len() > 1
            && cell.starts_with(['=', '+', '-', '@', '\t', '\r'])
            && cell.parse::<f64>().is_err();
        let guard = if is_formula { "'" } else { "" };
        if cell.contains([',', '"', '\r', '\n']) {
            self.add(&format!("\"{guard}{}\"", cell.replace('"', "\"\"")));
        } else {
            self.text.extend_from_slice(guard.as_bytes());
            self.add(cell);
        }
    }

    fn add(&mut self, cell: &str) {
        self.text.extend_from_slice(cell.as_bytes());
        self.text.push(b',');
    }

    /// One row's cells of the columns that are copied.
    pub fn kept(&mut self, kept: &[Cow<Labels>], row: usize) {
        kept.iter().for_each(|column| self.text(column.get(row).unwrap_or_default()));
    }

    /// The shortest digits that read back exactly.
    pub fn numbers(&mut self, values: &[f64]) {
        values.iter().for_each(|&value| self.add(zmij::Buffer::new().format(value)));
    }

    pub fn end_row(&mut self) {
        self.text.pop_if(|last| *last == b',');
        // Readers skip an empty line.
        if self.text.len() == self.row_start {
            self.text.extend_from_slice(b"\"\"");
        }
        self.text.push(b'\n');
        self.row_start = self.text.len();
    }

    pub fn text_row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        cells.into_iter().for_each(|cell| self.text(cell.as_ref()));
        self.end_row();
    }

    pub fn finish(self) -> Vec<u8> {
        self.text
    }
}

/// A path as it would be typed in a shell.
pub fn typed(path: &Path) -> String {
    let name = path.display().to_string();
    if name.contains([' ', '(', '&', ';']) { format!("\"{name}\"") } else { name }
}

/// The cells of the columns that are copied.
pub fn columns_of(kept: &Table) -> Result<Vec<Cow<'_, Labels>>> {
    kept.names().iter().map(|name| Ok(kept.column(name)?.labels())).collect()
}

/// A kept column that has the name of one of the command's own gives way.
pub fn kept_names(kept: &[String], own: &[String]) -> Vec<String> {
    kept.iter().map(|name| if own.contains(name) { format!("{name}_kept") } else { name.clone() }).collect()
}
