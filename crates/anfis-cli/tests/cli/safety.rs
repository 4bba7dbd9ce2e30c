//! Mistakes get one message, and nothing is lost.

use std::io::Write;
use std::process::Stdio;

use crate::{Desk, assert_has, edited, shop};

#[test]
fn a_mistake_gets_one_message_that_names_it() {
    let desk = Desk::new();
    desk.run("fit shop.csv --rules 1 -o model.json");
    desk.write("empty.csv", "");
    desk.write("wide.csv", "1,".repeat(30_000));
    let mistakes = [
        ("fit nowhere.csv -o m.json", "nowhere.csv"),
        ("fit empty.csv -o m.json", "the file is empty"),
        ("fit wide.csv -o m.json", "more than 20000 columns"),
        ("fit shop.csv -o nowhere/m.json", "there is no folder nowhere"),
        ("fit shop.csv -o m.json --target cost", "there is no column \"cost\""),
        ("fit shop.csv -o m.json --radius -1", "--radius must be finite and above 0, but is -1"),
        ("fit shop.csv -o m.json --partition fcm --radius 1", "--radius does not apply"),
        ("fit shop.csv -o m.json --mfs 40", "rules"),
        ("fit shop.csv -o m.json --model chiu", "needs a target of classes"),
        ("fit shop.csv -o m.json --lags 500", "need more than 501 rows"),
        ("predict shop.csv shop.csv", "neither an anfis model nor a .fis file"),
        ("explain model.json shop.csv --row 121", "--row must be from 1 to 120"),
        ("forecast model.json shop.csv", "without lags"),
        ("cluster shop.csv --clusters 500", "500 clusters in data with 120 distinct"),
        ("export model.json -o m.c --name 1x", "a letter followed by"),
    ];
    for (line, cause) in mistakes {
        let said = desk.error(&format!("{line} --quiet"));
        assert!(
            said.starts_with("error: ") && said.lines().count() == 1 && said.contains(cause),
            "{line}: {said}"
        );
    }
}

#[test]
fn no_command_writes_over_its_input() {
    let desk = Desk::new();
    desk.run("fit shop.csv --rules 1 -o model.json");
    std::fs::hard_link(desk.0.path().join("shop.csv"), desk.0.path().join("link")).unwrap();
    let lines =
        ["fit shop.csv -o link", "predict model.json shop.csv -o ./shop.csv", "cluster shop.csv --plot link"];
    for line in lines
        .into_iter()
        .chain(["report model.json shop.csv -o model.json", "export model.json -o model.json"])
    {
        assert_has(&desk.error(line), &["will not be overwritten"]);
    }
    assert_eq!(desk.read("shop.csv"), shop(120));
}

#[test]
fn names_and_labels_stay_text_in_csv_and_the_terminal() {
    let desk = Desk::new();
    let label = |size: &str| if size.len() > 6 { "=1+1" } else { "\"a, \"\"b\"\"\"" };
    desk.write(
        "data.csv",
        edited(&shop(120), "\u{1b}[2Jsize,@class\n", |_, cells| format!("{},{}", cells[0], label(cells[0]))),
    );
    desk.run("fit data.csv -o model.json");
    assert_has(&desk.run("predict model.json data.csv"), &["'@class\n", "\n'=1+1\n", "\n\"a, \"\"b\"\"\"\n"]);
    assert!(!desk.run("rules model.json").contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let desk = Desk::new();
    desk.run("fit shop.csv --rules 1 -o model.json");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = desk.command("predict model.json shop.csv --quiet").stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[cfg(unix)]
#[test]
fn ctrl_c_while_writing_leaves_the_old_file_and_no_other() {
    let desk = Desk::new();
    desk.run("fit shop.csv --rules 1 -o model.json");
    desk.write("old.csv", "old");
    let mut child = desk
        .command("predict model.json - -o old.csv")
        .stdin(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    let rows = edited(&shop(120), "", |_, cells| cells.join(",")).repeat(1000);
    // A pipe holds little, so once this much is taken, the output has been opened.
    input.write_all(rows.as_bytes()).unwrap();
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    while input.write_all(rows.as_bytes()).is_ok() {}
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(
        (desk.read("old.csv").as_str(), std::fs::read_dir(desk.0.path()).unwrap().count()),
        ("old", 3)
    );
}
