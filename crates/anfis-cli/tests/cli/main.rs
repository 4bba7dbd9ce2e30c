//! The program, run as its users run it.

mod commands;
mod formats;
mod guesses;
mod proof;
mod reading;
mod safety;

use std::process::{Command, Output};

use anfis_testkit::{noisy, targets, uniform, wavy};
use serde_json::Value;

/// A scratch folder to run the program in.
struct Desk(tempfile::TempDir);

impl Desk {
    /// With `shop.csv` in it.
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("shop.csv", shop(120));
        desk
    }

    fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(file), contents).unwrap();
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_anfis"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command
    }

    /// The standard output and error of a command that must succeed, or must fail with status 1.
    fn outputs(&self, line: &str, succeeds: bool) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        let texts = (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap());
        assert_eq!(status.code(), Some(i32::from(!succeeds)), "{line}: {texts:?}");
        texts
    }

    fn run(&self, line: &str) -> String {
        self.outputs(line, true).0
    }

    fn notes(&self, line: &str) -> String {
        self.outputs(line, true).1
    }

    fn error(&self, line: &str) -> String {
        self.outputs(line, false).1
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }
}

/// A clean table: `size,age,color,price`.
fn shop(rows: usize) -> String {
    let inputs = uniform(rows, 3, 0);
    let prices = noisy(&targets(&inputs, wavy), 0.05, 1);
    let line = |(row, price): (&[f64], f64)| {
        format!(
            "{:.2},{:.4},{},{price:.4}\n",
            3000.0 * row[0],
            row[1] - 0.5,
            ["red", "grün", "blue"][(3.0 * row[2]) as usize]
        )
    };
    "size,age,color,price\n".to_owned() + &inputs.iter().zip(prices).map(line).collect::<String>()
}

/// Changes each line below the header, given its number from 1 and its cells.
fn edited(table: &str, header: &str, edit: impl Fn(usize, Vec<&str>) -> String) -> String {
    let lines =
        table.lines().enumerate().skip(1).map(|(row, line)| edit(row, line.split(',').collect()) + "\n");
    header.to_owned() + &lines.collect::<String>()
}

fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
