//! A table in another format, as CSV text and what that format says of its columns.

use std::fmt::Display;

use anfis_core::{Error, Result, ensure, error};

use crate::Reading;

/// The largest file that is converted, and the most text that it may unpack to.
pub const MAX_BYTES: u64 = 1 << 30;

pub struct Converted {
    /// The format or the part that was read, in words.
    pub origin: String,
    pub text: Vec<u8>,
    pub declared: Declared,
}

/// What need not be guessed.
#[derive(Clone, Debug, Default)]
pub struct Declared {
    pub has_header: Option<bool>,
    /// The places of the columns of categories, of the inputs and of the targets.
    pub categorical: Vec<usize>,
    pub inputs: Vec<usize>,
    pub targets: Vec<usize>,
}

impl Declared {
    pub fn header_in(&self, reading: &Reading) -> Reading {
        match self.has_header {
            Some(has_header) => {
                Reading { skip: Some(0), header_rows: Some(usize::from(has_header)), ..reading.clone() }
            }
            None => reading.clone(),
        }
    }
}

/// CSV text under construction.
pub struct Text(csv::Writer<Vec<u8>>);

impl Text {
    pub fn new() -> Self {
        Self(csv::WriterBuilder::new().flexible(true).from_writer(Vec::new()))
    }

    pub fn add_row(&mut self, cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<()> {
        ensure!(
            self.0.get_ref().len() as u64 <= MAX_BYTES,
            TooLarge,
            "the table holds more than 1 GiB of text; save it as CSV"
        );
        self.0.write_record(cells).map_err(damaged)
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        self.0.into_inner().map_err(damaged)
    }
}

pub fn damaged(cause: impl Display) -> Error {
    error!(Malformed, "the file is damaged: {cause}")
}

/// A number as a cell. A fourth decimal keeps 25.461 from looking like a grouped 25,461.
pub fn number_text(value: f64) -> String {
    match value.to_string() {
        _ if value.is_nan() => String::new(),
        text if text.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3) => text + "0",
        text => text,
    }
}
