//! Reading and writing whole files.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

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
    // The detector reads letters. Where it has mostly signs to go by, as in `°C`, it is told to expect the
    // West.
    let high = || start.iter().filter(|byte| !byte.is_ascii());
    let signs = high().filter(|byte| b"\x80\xa3\xb0\xb2\xb5".contains(byte)).count();
    detector.guess((3 * signs >= high().count()).then_some(b"fr"), Utf8Detection::Allow)
}

/// Writes a file whole or not at all: after a failure, an old file is as it was.
///
/// # Errors
/// If it cannot be written.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(bytes).map_err(failed(path)))
}

/// Makes a folder and those above it, unless it is there.
///
/// # Errors
/// If it cannot be made.
pub fn make_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).map_err(failed(path))
}

/// [`write()`] for contents that are made bit by bit. A device or pipe is written directly.
///
/// # Errors
/// If the file cannot be written, or `fill` fails.
pub fn write_with<T, E: From<Error>>(
    path: &Path,
    fill: impl FnOnce(&mut (dyn Write + Send)) -> Result<T, E>,
) -> Result<T, E> {
    // `/dev/stdout` may stand for a file that the shell has opened, and that is not ours to replace.
    let is_stream = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|it| path.starts_with(it));
    if is_stream || path.metadata().is_ok_and(|it| !it.is_file()) {
        return fill(&mut File::options().append(true).open(path).map_err(failed(path))?);
    }
    if path.metadata().is_ok_and(|it| it.permissions().readonly()) {
        return Err(
            failed(path)(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only")).into()
        );
    }
    let target = resolved(path).map_err(failed(path))?;
    let mut file = AtomicWriteFile::open(target).map_err(failed(path))?;
    let outcome = fill(&mut file)?;
    file.commit().map_err(failed(path))?;
    Ok(outcome)
}

/// The file that writing to a path makes or replaces: any links are followed, even to nothing.
///
/// # Errors
/// If its folder is not there, or the links form a circle.
pub fn resolved(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let folder = path.parent().unwrap_or(&path).canonicalize()?;
        match path.read_link() {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.join(path.file_name().unwrap_or_default())),
        }
    }
    Err(io::Error::other("the links form a circle"))
}
