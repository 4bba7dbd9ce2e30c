//! All that is known of a file before its rows are read.

use anfis_core::{Locate, Result};
use anfis_table::find_name;

use crate::Reading;
use crate::converted::Declared;
use crate::rows::Rows;

pub(crate) struct Layout {
    /// The file's name, for messages.
    pub file: String,
    /// Without a header, the positions from 1.
    pub names: Vec<String>,
    pub has_header: bool,
    pub declared: Declared,
    pub bytes: Option<u64>,
    pub reading: Reading,
    pub rows: Rows,
    /// Where the data starts.
    pub first_line: usize,
    /// How it is read, in words.
    pub guesses: Vec<String>,
}

impl Layout {
    /// The place of a column given by name, or else by position from 1.
    fn place(&self, wanted: &str) -> Result<usize> {
        let by_position =
            wanted.trim().parse::<usize>().ok().filter(|it| (1..=self.names.len()).contains(it));
        let place = find_name(&self.names, wanted).or_else(|cause| by_position.map(|it| it - 1).ok_or(cause));
        place.map_err(|cause| cause.in_file(&self.file))
    }

    /// The places of columns that are listed with commas between them. A name may hold commas too.
    pub fn places(&self, lists: &[String]) -> Result<Vec<usize>> {
        let mut places = Vec::new();
        for list in lists {
            match self.place(list) {
                Ok(place) => places.push(place),
                Err(_) => {
                    list.split(',').try_for_each(|name| self.place(name).map(|place| places.push(place)))?
                }
            }
        }
        Ok(places)
    }
}
