//! A file or a stream of bytes as a stream of UTF-8 text. Each format of table is told apart here.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::PathBuf;

use anfis_core::{Error, Result, ensure, error};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::converted::{Converted, Declared, MAX_BYTES};
use crate::{Reading, Separator, arff, mat, workbook};

/// The encoding is guessed from this many bytes.
const START_BYTES: u64 = 1 << 18;

/// How other formats start, and what they are called.
const NOT_READ: [(&[u8], &str); 20] = [
    (b"PAR1", "a Parquet file"),
    (b"ARROW1", "an Arrow or Feather file"),
    (b"ORC\x08", "an ORC file"),
    (b"Obj\x01", "an Avro file"),
    (b"MATLAB 7.3", "a MAT file of version 7.3, and only those saved with -v7 or -v6 are read"),
    (b"\x89HDF", "an HDF5 file"),
    (b"CDF\x01", "a NetCDF file"),
    (b"\x93NUMPY", "a NumPy array"),
    (b"\x80\x04\x95", "a Python pickle"),
    (b"\x80\x05\x95", "a Python pickle"),
    (b"SQLite format", "an SQLite database"),
    (b"$FL2", "an SPSS file"),
    (b"<stata_dta>", "a Stata file"),
    (b"\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea", "a SAS file"),
    (b"%PDF", "a PDF file"),
    (b"\x1f\x8b", "compressed with gzip, as R's own files also are"),
    (b"BZh9", "compressed with bzip2"),
    (b"\xfd7zXZ", "compressed with xz"),
    (b"\x28\xb5\x2f\xfd", "compressed with Zstandard"),
    (b"7z\xbc\xaf", "a 7z archive"),
];
/// The same for formats of text, in any letter case and with any spaces.
const NOT_READ_TEXT: [(&str, &str); 6] = [
    ("{\"", "JSON"),
    ("[{\"", "JSON"),
    ("[[", "JSON"),
    ("<?xml", "XML"),
    ("<!doctypehtml", "HTML"),
    ("<html", "HTML"),
];

pub struct Source {
    pub text: Box<dyn Read + Send>,
    /// The sheet or the encoding, if it is worth a mention.
    pub origin: Option<String>,
    /// Set for a converted table, whose text is our own.
    pub separator: Option<Separator>,
    pub bytes: Option<u64>,
    pub declared: Declared,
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
    refuse_other_formats(&start)?;
    let sheet = reading.sheet.as_deref();
    let inapplicable =
        |setting, kind| Error::Inapplicable { name: setting, method: format!("{name}, which is {kind}") };
    let is_mat = start.starts_with(b"MATLAB 5.0");
    if is_mat || start.starts_with(b"PK\x03\x04") || start.starts_with(b"\xd0\xcf\x11\xe0") {
        if let Some(setting) =
            reading.separator.map(|_| "separator").or(reading.encoding.as_ref().map(|_| "encoding"))
        {
            return Err(inapplicable(setting, "no text"));
        }
        rest.take(MAX_BYTES).read_to_end(&mut start).map_err(failed)?;
        ensure!((start.len() as u64) < MAX_BYTES, TooLarge, "a workbook or MAT file may have at most 1 GiB");
        return if is_mat { mat::convert(&start, sheet) } else { workbook::convert(&start, sheet) }
            .map(Source::from);
    }
    if sheet.is_some() {
        return Err(inapplicable("sheet", "no workbook"));
    }
    let is_arff = arff::is_arff(&start);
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
    if is_arff {
        let mut whole = String::new();
        text.take(MAX_BYTES).read_to_string(&mut whole).map_err(failed)?;
        ensure!((whole.len() as u64) < MAX_BYTES, TooLarge, "an ARFF file may have at most 1 GiB");
        return arff::convert(&whole).map(Source::from);
    }
    let origin = (encoding != encoding_rs::UTF_8).then(|| encoding.name().to_owned());
    Ok(Source { text: Box::new(text), origin, separator: None, bytes, declared: Declared::default() })
}

fn refuse_other_formats(start: &[u8]) -> Result<()> {
    let squeezed: Vec<u8> =
        start.iter().filter(|it| !it.is_ascii_whitespace()).take(16).map(u8::to_ascii_lowercase).collect();
    let binary = NOT_READ.iter().find(|(mark, _)| start.starts_with(mark)).map(|format| format.1);
    let text =
        NOT_READ_TEXT.iter().find(|(mark, _)| squeezed.starts_with(mark.as_bytes())).map(|format| format.1);
    binary
        .or(text)
        .map_or(Ok(()), |format| Err(error!(Unsupported, "this is {format}; save the table as CSV")))
}

impl From<Converted> for Source {
    fn from(Converted { origin, text, declared }: Converted) -> Self {
        let bytes = Some(text.len() as u64);
        Self {
            text: Box::new(Cursor::new(text)),
            origin: Some(origin),
            separator: Some(Separator::Mark(b',')),
            bytes,
            declared,
        }
    }
}
