//! Cutting a stream of text into blocks of whole records, which can be parsed side by side.

use std::io::Read;
use std::path::PathBuf;

use anfis_core::{Error, Locate, Result, error};

use crate::Separator;

const BLOCK_BYTES: usize = 1 << 20;
/// This much is kept back from each block, so that the last one holds all closing lines.
const TAIL_BYTES: usize = 1 << 13;
const MAX_RECORD_BYTES: usize = 1 << 24;

pub struct Block {
    pub text: String,
    pub first_line: usize,
    pub is_last: bool,
}

impl Block {
    /// The line of the record that starts at or just after an offset.
    pub fn line_at(&self, offset: usize) -> usize {
        self.first_line + count_lines(&self.text.as_bytes()[..self.record_start(offset)])
    }

    /// How many empty lines lie between the end of one record and the start of the next.
    pub fn empty_lines_at(&self, offset: usize) -> usize {
        count_lines(&self.text.as_bytes()[self.line_start(offset)..self.record_start(offset)])
    }

    pub fn drop_start(&mut self, offset: usize) {
        let start = self.line_start(offset);
        self.first_line += count_lines(&self.text.as_bytes()[..start]);
        self.text.drain(..start);
    }

    /// A record's end may be given between the two bytes of a Windows line end.
    fn line_start(&self, offset: usize) -> usize {
        offset + usize::from(self.text[..offset].ends_with('\r') && self.text[offset..].starts_with('\n'))
    }

    pub fn record_start(&self, offset: usize) -> usize {
        self.text.len() - self.text[offset..].trim_start_matches(['\r', '\n']).len()
    }
}

fn count_lines(text: &[u8]) -> usize {
    let lone_returns = memchr::memchr_iter(b'\r', text).filter(|&at| text.get(at + 1) != Some(&b'\n'));
    memchr::memchr_iter(b'\n', text).count() + lone_returns.count()
}

pub struct Blocks {
    source: Box<dyn Read + Send>,
    /// For messages.
    file: PathBuf,
    pending: Vec<u8>,
    line: usize,
    exhausted: bool,
}

impl Blocks {
    pub fn new(source: Box<dyn Read + Send>, file: &str) -> Self {
        Self { source, file: file.into(), pending: Vec::new(), line: 1, exhausted: false }
    }

    /// The start of what is left, for guesses.
    pub fn peek(&mut self) -> Result<String> {
        self.fill(BLOCK_BYTES)?;
        Ok(String::from_utf8_lossy(&self.pending).into_owned())
    }

    fn fill(&mut self, bytes: usize) -> Result<()> {
        let wanted = bytes.saturating_sub(self.pending.len());
        self.pending.reserve(wanted);
        if !self.exhausted {
            let read = self.source.by_ref().take(wanted as u64).read_to_end(&mut self.pending);
            self.exhausted = read.map_err(|cause| Error::Io { path: self.file.clone(), cause })? < wanted;
        }
        Ok(())
    }

    pub fn next(&mut self, separator: Separator) -> Result<Option<Block>> {
        let mut size = BLOCK_BYTES;
        let end = loop {
            self.fill(size)?;
            if self.exhausted {
                let (end, open) = last_boundary(&self.pending, separator);
                if open {
                    let line = self.line + count_lines(&self.pending[..end]);
                    return Err(error!(Malformed, "a quote is opened and never closed").on_line(line));
                }
                break self.pending.len();
            }
            match last_boundary(&self.pending[..self.pending.len() - TAIL_BYTES], separator) {
                (0, _) => size *= 2,
                (end, _) => break end + usize::from(self.pending[end - 1..].starts_with(b"\r\n")),
            }
            if size > MAX_RECORD_BYTES {
                return Err(error!(TooLarge, "a row may have at most 16 MiB; is a quote left open?")
                    .on_line(self.line));
            }
        };
        let rest = self.pending.split_off(end);
        let text = String::from_utf8(std::mem::replace(&mut self.pending, rest))
            .map_err(|cause| error!(Malformed, "{cause}"))?;
        let first_line = self.line;
        self.line += count_lines(text.as_bytes());
        Ok((!text.is_empty()).then_some(Block { text, first_line, is_last: self.exhausted }))
    }
}

/// The offset after the last line end outside quotes, and whether the text ends inside quotes.
fn last_boundary(text: &[u8], separator: Separator) -> (usize, bool) {
    let after_line_end =
        |from: usize, to: usize| memchr::memrchr2(b'\r', b'\n', &text[from..to]).map(|at| from + at + 1);
    let (mut boundary, mut outside_since, mut inside) = (0, 0, false);
    for quote in memchr::memchr_iter(b'"', text).filter(|_| separator != Separator::Whitespace) {
        if inside {
            (inside, outside_since) = (false, quote + 1);
        } else if quote == outside_since || separator.precedes_cell(text[quote - 1]) {
            (inside, boundary) = (true, after_line_end(outside_since, quote).unwrap_or(boundary));
        }
    }
    (after_line_end(outside_since, text.len()).filter(|_| !inside).unwrap_or(boundary), inside)
}
