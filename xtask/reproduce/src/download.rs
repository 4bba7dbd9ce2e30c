//! Fetching data sets from the UCI Machine Learning Repository (CC BY 4.0).

use std::io::{Cursor, Read};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use zip::ZipArchive;

use crate::cell::value;
use crate::experiments::columns;

pub const UCI: &str = "https://archive.ics.uci.edu/static/public";
const MAX_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy)]
pub struct Source {
    /// Its name in a data folder.
    file: &'static str,
    archive: &'static str,
    member: &'static str,
    /// The columns that the experiments use, and the place of each in the member.
    names: &'static [&'static str],
    places: &'static [usize],
    /// The complete rows, and the sum of each value times its column's number, by which the data is known.
    rows: usize,
    checksum: f64,
}

const SOURCES: [Source; 5] = [
    Source {
        file: "papers/heart.csv",
        archive: "145/statlog+heart.zip",
        member: "heart.dat",
        names: &columns::HEART,
        places: &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13],
        rows: 270,
        checksum: 854462.0,
    },
    Source {
        file: "papers/bankruptcy.csv",
        archive: "281/qualitative+bankruptcy.zip",
        member: "Qualitative_Bankruptcy.data.txt",
        names: &columns::BANKRUPTCY,
        places: &[0, 1, 2, 3, 4, 5, 6],
        rows: 250,
        checksum: 3054.5,
    },
    Source {
        file: "papers/auto_mpg.csv",
        archive: "9/auto+mpg.zip",
        member: "auto-mpg.data",
        names: &columns::AUTO_MPG,
        places: &[1, 2, 3, 4, 5, 6, 7, 0],
        rows: 392,
        checksum: 5233289.4,
    },
    Source {
        file: "papers/iris.csv",
        archive: "53/iris.zip",
        member: "iris.data",
        names: &columns::IRIS,
        places: &[0, 1, 2, 3],
        rows: 150,
        checksum: 4203.3,
    },
    Source {
        file: "papers/bike_day.csv",
        archive: "275/bike+sharing+dataset.zip",
        member: "day.csv",
        names: &columns::BIKES,
        places: &[15, 9, 10],
        rows: 731,
        checksum: 3294443.51086,
    },
];

pub fn source_of(file: &str) -> Option<Source> {
    SOURCES.into_iter().find(|source| source.file == file)
}

/// Writes the data set as clean CSV, if its values are the expected ones.
pub fn fetch(source: Source, host: &str, path: &Path) -> Result<()> {
    let address = format!("{host}/{}", source.archive);
    eprintln!("Fetching {address}");
    // curl is on every system, and a TLS library would add minutes to the build.
    let fetched = || {
        let mut curl = Command::new("curl");
        curl.args(["--fail", "--silent", "--show-error", "--location", "--noproxy", "127.0.0.1"]);
        curl.args(["--max-time", "60", "--max-filesize", &MAX_BYTES.to_string(), &address]);
        let output = curl.output().context("downloads need curl")?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        clean(&source, &member(output.stdout, source.member, 1)?)
    };
    let text = fetched().with_context(|| address.clone())?;
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    Ok(anfis::formats::disk::write(path, text.as_bytes())?)
}

/// The member may lie in a folder, or in a zip archive up to `depth` levels inside this one.
fn member(archive: Vec<u8>, name: &str, depth: usize) -> Result<String> {
    let mut archive = ZipArchive::new(Cursor::new(archive))?;
    for index in 0..archive.len() {
        let file = archive.by_index(index)?;
        let path = file.enclosed_name().unwrap_or_default();
        let nested = depth > 0 && path.extension().is_some_and(|it| it == "zip");
        if nested || path.ends_with(name) {
            let mut bytes = Vec::new();
            file.take(MAX_BYTES).read_to_end(&mut bytes)?;
            match if nested { member(bytes, name, depth - 1) } else { Ok(String::from_utf8(bytes)?) } {
                Err(_) if nested => {}
                found => return found,
            }
        }
    }
    bail!("the archive holds no {name}")
}

/// Lines that lack a value, such as a header or a row with `?`, are left out.
fn clean(source: &Source, raw: &str) -> Result<String> {
    let row = |line: &str| -> Option<Vec<f64>> {
        let cells: Vec<&str> =
            if line.contains(',') { line.split(',').collect() } else { line.split_whitespace().collect() };
        source.places.iter().map(|&place| value(cells.get(place)?.trim()).ok()).collect()
    };
    let rows: Vec<Vec<f64>> = raw.lines().filter_map(row).collect();
    let checksum: f64 = rows
        .iter()
        .flat_map(|row| row.iter().zip(1..).map(|(value, column)| value * f64::from(column)))
        .sum();
    ensure!(
        rows.len() == source.rows && (checksum - source.checksum).abs() < 1e-4,
        "{} has {} rows with checksum {checksum}, and should have {} with {}",
        source.member,
        rows.len(),
        source.rows,
        source.checksum
    );
    let lines = rows.iter().map(|row| row.iter().map(f64::to_string).collect::<Vec<_>>().join(",") + "\n");
    Ok(source.names.join(",") + "\n" + &lines.collect::<String>())
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    const TINY: Source = Source {
        file: "",
        archive: "1/tiny.zip",
        member: "tiny.data",
        names: &["b", "a"],
        places: &[1, 0],
        rows: 2,
        checksum: 11.0,
    };

    fn zipped(name: &str, bytes: &[u8]) -> Vec<u8> {
        let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
        writer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
        writer.finish().unwrap().into_inner()
    }

    /// Fetches from a loopback server that answers once, and returns the file or the error.
    fn fetched(status: &'static str, body: Vec<u8>) -> Result<String, String> {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let folder = tempfile::tempdir().unwrap();
        let host = format!("http://{}", listener.local_addr().unwrap());
        let path = folder.path().join("papers/tiny.csv");
        std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            let request: Vec<String> =
                BufReader::new(&stream).lines().map(Result::unwrap).take_while(|it| !it.is_empty()).collect();
            assert!(request[0].starts_with("GET /1/tiny.zip "));
            write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
            stream.write_all(&body).unwrap();
        });
        let outcome = fetch(TINY, &host, &path);
        assert_eq!(path.exists(), outcome.is_ok());
        outcome.map(|()| std::fs::read_to_string(path).unwrap()).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn members_are_found_and_cleaned() {
        let spaced = zipped("folder/tiny.data", b"a b\n1.0  2 \"a name\"\n? 9\n3 P\n\n");
        let nested = zipped("inner.zip", &zipped("tiny.data", b"1,2\r\n3,1\r\n"));
        for archive in [spaced, nested] {
            assert_eq!(fetched("200 OK", archive).unwrap(), "b,a\n2,1\n1,3\n");
        }
    }

    #[test]
    fn a_wrong_answer_leaves_no_file() {
        assert!(fetched("200 OK", zipped("tiny.data", b"1,2\n3,2\n")).unwrap_err().contains("checksum 12"));
        assert!(fetched("200 OK", zipped("other.data", b"")).unwrap_err().contains("holds no tiny.data"));
        assert!(fetched("404 Not Found", Vec::new()).unwrap_err().contains("404"));
        assert!(fetched("200 OK", b"<html>".to_vec()).is_err());
    }
}
