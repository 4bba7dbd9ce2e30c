//! From a CSV file or workbook to a report: `cargo run --example report -- TABLE TARGET PAGE.html`.

use anfis::{Columns, DataFile, Regressor};

fn main() -> anfis::Result<()> {
    let [table, target, page] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        eprintln!("Give a table, the name of its numeric target, and the page to write.");
        std::process::exit(2);
    };
    let mut file = DataFile::new(table);
    let data = file.dataset(&Columns::target(target))?;
    file.notes().iter().for_each(|note| eprintln!("{note}"));
    let model = Regressor::new().fit_dataset(&data)?;
    model.report(&data)?.save(page)
}
