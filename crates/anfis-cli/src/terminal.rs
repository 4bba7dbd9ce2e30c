//! Results on standard output; notes, progress and errors on standard error; and Ctrl-C.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use anfis::{Cells, Error, Note, Observer, Progress};
use anyhow::Result;
use clap::Command;
use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;

use crate::settings;

/// The command that was called, whose flags messages name.
static COMMAND: OnceLock<Command> = OnceLock::new();
static QUIET: AtomicBool = AtomicBool::new(false);
static JSON: AtomicBool = AtomicBool::new(false);
static WRITING: AtomicBool = AtomicBool::new(false);
static INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// What shells expect of a program that Ctrl-C stopped.
const INTERRUPTED_CODE: u8 = 130;

/// Ctrl-C ends the program at once, unless a half-written file has to be cleared away first.
pub fn start(quiet: bool, json: bool, command: Command) -> Result<()> {
    COMMAND.get_or_init(|| command);
    QUIET.store(quiet, SeqCst);
    JSON.store(json, SeqCst);
    Ok(ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, SeqCst) || !WRITING.load(SeqCst) {
            to_stderr("\nStopped.");
            std::process::exit(INTERRUPTED_CODE.into());
        }
    })?)
}

/// Runs a job that writes a file. It should call [`check_interrupt`] now and then.
pub fn while_writing<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    WRITING.store(true, SeqCst);
    let outcome = check_interrupt().and_then(|()| job());
    WRITING.store(false, SeqCst);
    outcome
}

pub fn check_interrupt() -> Result<()> {
    if INTERRUPTED.load(SeqCst) { Err(Error::Cancelled.into()) } else { Ok(()) }
}

pub fn wants_json() -> bool {
    JSON.load(SeqCst)
}

/// Prints a command's result in the form that was asked for.
pub fn result(json: impl FnOnce() -> Value, text: impl FnOnce() -> String) -> Result<()> {
    let printed = if wants_json() { json().to_string() } else { printable(text().trim_end()) };
    Ok(writeln!(io::stdout().lock(), "{printed}")?)
}

pub fn note(text: impl Display) {
    if !QUIET.load(SeqCst) {
        to_stderr(text);
    }
}

pub fn notes(notes: &[Note]) {
    notes.iter().for_each(|it| note(it.spelled(&flag)));
}

fn flag(setting: &str) -> Option<String> {
    settings::spell(COMMAND.get()?, setting)
}

fn to_stderr(text: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{}", printable(&text.to_string()));
}

/// Text from a file must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() && it != '\n', " ")
}

pub fn fail(error: &anyhow::Error) -> ExitCode {
    let pipe_closed = |cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe;
    let message = match error.downcast_ref::<Error>() {
        _ if error.downcast_ref().is_some_and(pipe_closed) => return ExitCode::SUCCESS,
        Some(Error::Cancelled) => {
            to_stderr("\nStopped.");
            return ExitCode::from(INTERRUPTED_CODE);
        }
        Some(error) => error.spelled(&flag),
        None => format!("{error:#}"),
    };
    to_stderr(format!("error: {message}"));
    ExitCode::FAILURE
}

/// An object for each row.
pub fn records(table: &anfis::Table) -> Vec<Value> {
    let cell = |name: &String, row: usize| match table.column(name) {
        Ok(Cells::Numbers(values)) => Value::from(values[row]),
        Ok(Cells::Text(labels)) => Value::from(labels.get(row)),
        Err(_) => Value::Null,
    };
    (0..table.rows())
        .map(|row| table.names().iter().map(|name| (name.clone(), cell(name, row))).collect())
        .collect()
}

/// Aligned columns under a header. Those that hold numbers are set to the right.
pub fn table(header: &[impl ToString], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: Vec<Vec<String>> = rows.into_iter().collect();
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header.iter().map(ToString::to_string)).add_rows(&rows);
    let numeric = |cell: &String| cell.is_empty() || cell.trim_end_matches('%').parse::<f64>().is_ok();
    for (place, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if rows.iter().all(|row| row.get(place).is_none_or(numeric)) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// A progress bar that appears once the work has taken a while, and only on a terminal.
pub struct Bar {
    bar: ProgressBar,
    started: Instant,
}

impl Bar {
    pub fn new() -> Self {
        let bar = if QUIET.load(SeqCst) { ProgressBar::hidden() } else { ProgressBar::new(1) };
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {elapsed}");
        Self {
            bar: bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
            started: Instant::now(),
        }
    }
}

impl Observer for Bar {
    fn observe(&self, Progress { stage, done, total, .. }: Progress) -> ControlFlow<()> {
        if total > 0 && !self.bar.is_hidden() && self.started.elapsed() > Duration::from_millis(400) {
            self.bar.set_length(total as u64);
            self.bar.set_position(done as u64);
            self.bar.set_message(stage);
        }
        if INTERRUPTED.load(SeqCst) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
