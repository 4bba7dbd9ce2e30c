//! A file or a stream of bytes as a stream of UTF-8 text. Each format of table is told apart here.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::PathBuf;

use anfis_core::{Error, Result, error};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Reading, Separator, workbook};

/// The encoding is guessed from this many bytes.
const START_BYTES: u64 = 1 << 18;

pub struct Source {
    pub text: Box<dyn Read + Send>,
    /// The sheet or the encoding, if it is worth a mention.
    pub origin: Option<String>,
    /// Set for a workbook, whose text is our own.
    pub separator: Option<Separator>,
    pub bytes: Option<u64>,
}

/// Where a table's bytes come from.
pub enum Origin {
    /// A file.
    Path(PathBuf),
    /// A stream, with its name for messages.
    Stream(String, Box<dyn Read + Send>),
}

impl Origin {
    /// The name that messages give it.
    pub fn name(&self) -> String {
        match self {
            Self::Path(path) => path.display().to_string(),
            Self::Stream(name, _) => name.clone(),
        }
    }
}

pub fn open(origin: Origin, reading: &Reading) -> Result<Source> {
    let name = origin.name();
    let failed = |cause| Error::Io { path: PathBuf::from(&name), cause };
    let (mut rest, bytes): (Box<dyn Read + Send>, _) = match origin {
        Origin::Stream(_, stream) => (stream, None),
        Origin::Path(path) => {
            let file = File::open(path).map_err(failed)?;
            let size = file.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
            (Box::new(file), size)
        }
    };
    let mut start = Vec::new();
    rest.by_ref().take(START_BYTES).read_to_end(&mut start).map_err(failed)?;
    match start[..] {
        [b'P', b'K', 3, 4, ..] => {
            rest.take(workbook::MAX_BYTES).read_to_end(&mut start).map_err(failed)?;
            let (sheet, text) = workbook::to_csv(start, reading.sheet.as_deref())?;
            return Ok(Source {
                bytes: Some(text.len() as u64),
                text: Box::new(Cursor::new(text)),
                origin: Some(format!("sheet {sheet:?}")),
                separator: Some(Separator::Mark(b',')),
            });
        }
        [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            return Err(error!(Unsupported, "this is an old or protected workbook; save it as xlsx or CSV"));
        }
        [0x1F, 0x8B, ..] => {
            return Err(error!(Unsupported, "this is compressed with gzip; unpack it first"));
        }
        _ if reading.sheet.is_some() => {
            return Err(Error::Inapplicable {
                name: "sheet",
                method: format!("{name}, which is no workbook"),
            });
        }
        _ => {}
    }
    let encoding = match &reading.encoding {
        Some(label) => Encoding::for_label(label.as_bytes()).ok_or_else(|| Error::Setting {
            name: "encoding",
            allowed: "a known one, such as utf-8, utf-16le or windows-1252".to_owned(),
            found: format!("{label:?}"),
        })?,
        None => anfis_disk::guess_encoding(&start),
    };
    let encoding = Encoding::for_bom(&start).map_or(encoding, |(marked, _)| marked);
    let text = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding))
        .build_with_buffer(Cursor::new(start).chain(rest), vec![0; 1 << 16])
        .map_err(failed)?;
    let origin = (encoding != encoding_rs::UTF_8).then(|| encoding.name().to_owned());
    Ok(Source { text: Box::new(text), origin, separator: None, bytes })
}
