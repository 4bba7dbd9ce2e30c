//! From a CSV file or workbook to a report: `cargo run --example report -- TABLE TARGET PAGE.html`.

use anfis::{Columns, DataFile, Regressor, Task};

fn main() {
    let [table, target, page] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        eprintln!("Give a table, the name of its numeric target, and the page to write.");
        std::process::exit(2);
    };
    if let Err(error) = report(table, target, page) {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

fn report(table: &str, target: &str, page: &str) -> anfis::Result<()> {
    let mut file = DataFile::new(table);
    let data = file.dataset(&Columns::target(target).task(Task::Regression))?;
    file.notes().iter().for_each(|note| eprintln!("{note}"));
    let model = Regressor::new().fit_dataset(&data)?;
    model.report(&data)?.save(page)
}
