//! Opening a file, and handing out its rows.

use std::sync::Arc;

use anfis_core::{Locate, Result, error};
use anfis_table::Note;
use anfis_typing::number::Decimal;

use crate::batch::{Batch, Survey};
use crate::blocks::{Block, Blocks};
use crate::layout::Layout;
use crate::rows::Rows;
use crate::{Origin, Reading, Separator, header, source};

/// The most text that is read as a whole. Streaming has no limit.
const MAX_BYTES: u64 = 4 << 30;
const SAMPLE_RECORDS: usize = 200;

/// A file whose layout is known, and whose rows are still to be read.
pub struct Reader {
    pub(crate) layout: Arc<Layout>,
    blocks: Blocks,
    first: Option<Block>,
    keeps_doubtful_rows: bool,
}

/// All rows of a file, with what each column holds.
pub struct WholeFile {
    pub(crate) batch: Batch,
    pub(crate) survey: Survey,
}

impl Reader {
    /// Guesses the layout. `hints` are names that the header should hold.
    ///
    /// # Errors
    /// If the file cannot be read, or is no table.
    pub fn open(origin: Origin, reading: &Reading, hints: &[String]) -> Result<Self> {
        let file = origin.name();
        Self::open_as(origin, file.clone(), reading, hints).map_err(|cause| cause.in_file(file))
    }

    fn open_as(origin: Origin, file: String, reading: &Reading, hints: &[String]) -> Result<Self> {
        reading.separator.map(Separator::checked).transpose()?;
        let source = source::open(origin, reading)?;
        let reading = &source.declared.header_in(reading);
        let mut blocks = Blocks::new(source.text, &file);
        let start = blocks.peek()?;
        if start.matches('\0').count() * 200 > start.len() {
            let refusal = error!(Malformed, "this is neither a table in text nor a workbook");
            return Err(refusal.advising("for UTF-16, give `encoding` utf-16le"));
        }
        let line_end = if start.contains('\n') { '\n' } else { '\r' };
        let skipped: usize =
            start.split_inclusive(line_end).take(reading.skip.unwrap_or(0)).map(str::len).sum();
        let separator = source.separator.or(reading.separator).unwrap_or_else(|| {
            Separator::guess(&start[skipped..], reading.typing.decimal == Some(Decimal::Comma))
        });
        let mut first = blocks.next(separator)?.ok_or_else(|| error!(Malformed, "the file is empty"))?;
        first.drop_start(first.text.floor_char_boundary(skipped));

        let (spans, records): (Vec<_>, Vec<_>) =
            separator.first_records(&first.text, SAMPLE_RECORDS).into_iter().unzip();
        let line = |record: usize| first.text[spans[record].clone()].trim_matches(['\r', '\n']).to_owned();
        let heading = header::find(&records, &line, separator, reading, hints)?;
        // Empty rows right under the header keep their place too.
        let header_end = heading
            .first_data
            .checked_sub(1)
            .map(|last| spans.get(last).map_or(first.text.len(), |span| span.end));
        first.drop_start(header_end.unwrap_or(0));
        let has_header = heading.names.is_some();
        let above = heading.first_data.saturating_sub(usize::from(has_header));
        let guesses = [
            source.origin,
            (source.separator.is_none() && heading.numeric.len() > 1).then(|| separator.describe()),
            Some(if has_header { "a header" } else { "no header" }.to_owned()),
            (above > 0).then(|| format!("{above} line(s) of titles or units skipped")),
        ];
        let layout = Layout {
            file,
            names: heading
                .names
                .unwrap_or_else(|| (1..=heading.numeric.len()).map(|it| it.to_string()).collect()),
            has_header,
            declared: source.declared,
            bytes: source.bytes,
            reading: reading.clone(),
            first_line: first.first_line,
            rows: Rows { separator, numeric: heading.numeric, header: heading.written },
            guesses: guesses.into_iter().flatten().collect(),
        };
        Ok(Self { layout: Arc::new(layout), blocks, first: Some(first), keeps_doubtful_rows: false })
    }

    /// Keeps a last row that may be a total, as predicting does: a line too many harms no one.
    pub fn keeping_doubtful_rows(self) -> Self {
        Self { keeps_doubtful_rows: true, ..self }
    }

    /// The next rows: about `bytes` of text, and none at the end of the file.
    pub(crate) fn next(&mut self, bytes: u64) -> Result<Batch> {
        let mut batch = Batch::new(self.layout.clone());
        while batch.bytes() < bytes {
            let block = match self.first.take() {
                Some(first) => Ok(Some(first)),
                None => self.blocks.next(self.layout.rows.separator),
            };
            let Some(block) = block.map_err(|cause| cause.in_file(&self.layout.file))? else { break };
            batch.push(block, self.keeps_doubtful_rows)?;
        }
        Ok(batch)
    }

    /// Reads and surveys all the rows.
    ///
    /// # Errors
    /// If a row has the wrong number of cells, or there are more than 4 GiB.
    pub fn whole(mut self, notes: &mut Vec<Note>) -> Result<WholeFile> {
        let file = self.layout.file.clone();
        let too_large =
            || error!(TooLarge, "a table that is read as a whole may have at most 4 GiB").in_file(&file);
        if self.layout.bytes.is_some_and(|bytes| bytes >= MAX_BYTES) {
            return Err(too_large());
        }
        let batch = self.next(MAX_BYTES)?;
        if batch.bytes() >= MAX_BYTES {
            return Err(too_large());
        }
        let survey = batch.survey()?;
        notes.push(survey.note(&batch.layout, &survey.lines));
        Ok(WholeFile { batch, survey })
    }
}

impl WholeFile {
    pub(crate) fn layout(&self) -> &Layout {
        &self.batch.layout
    }

    pub(crate) fn require_rows(&self) -> Result<()> {
        if self.survey.rows() == 0 {
            return Err(error!(TooFewRows, "there are no rows of data").in_file(&self.layout().file));
        }
        Ok(())
    }
}
