//! Reading and writing whole files.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anfis_core::{Error, Locate, Result, error};
use atomic_write_file::AtomicWriteFile;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The largest model or `.fis` file.
pub const MAX_MODEL_BYTES: u64 = 1 << 30;

fn failed(path: &Path) -> impl Fn(io::Error) -> Error + '_ {
    |cause| Error::Io { path: path.to_owned(), cause }
}

/// The bytes of a model or `.fis` file.
///
/// # Errors
/// If it cannot be read, or is past [`MAX_MODEL_BYTES`].
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(failed(path))?;
    let mut bytes = Vec::new();
    let stated = file.metadata().map_err(failed(path))?.len();
    if stated > MAX_MODEL_BYTES
        || file.take(MAX_MODEL_BYTES).read_to_end(&mut bytes).map_err(failed(path))? as u64 == MAX_MODEL_BYTES
    {
        return Err(error!(TooLarge, "a model file may have at most 1 GiB").in_file(path.display()));
    }
    Ok(bytes)
}

/// The likeliest encoding of a file that starts with these bytes. A byte-order mark overrides it.
pub fn guess_encoding(start: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(start, false);
    detector.guess(None, Utf8Detection::Allow)
}

/// Writes a file whole or not at all: after a failure, an old file is as it was.
///
/// # Errors
/// If it cannot be written.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(bytes).map_err(failed(path)))
}

/// [`write()`] for contents that are made bit by bit. A device or pipe is written directly.
///
/// # Errors
/// If the file cannot be written, or `fill` fails.
pub fn write_with<T, E: From<Error>>(
    path: &Path,
    fill: impl FnOnce(&mut (dyn Write + Send)) -> Result<T, E>,
) -> Result<T, E> {
    if path.metadata().is_ok_and(|it| !it.is_file()) {
        return fill(&mut File::create(path).map_err(failed(path))?);
    }
    // Replacing a link would leave the file that it points to as it was.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut file = AtomicWriteFile::open(target).map_err(failed(path))?;
    let outcome = fill(&mut file)?;
    file.commit().map_err(failed(path))?;
    Ok(outcome)
}
