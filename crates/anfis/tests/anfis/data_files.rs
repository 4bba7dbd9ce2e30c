//! From a file to a report, with no command line.

use anfis::table::Objection;
use anfis::typing::{FrameColumn, Typing};
use anfis::{Cells, Columns, DataFile, Error, Note, Regressor, Renames, Trainer};

use crate::{predict, waves};

fn text_file(text: &str) -> DataFile {
    DataFile::from_stream("given.csv", std::io::Cursor::new(text.to_owned()))
}

#[test]
fn a_csv_file_and_a_workbook_give_the_model_of_their_numbers_and_a_report() {
    let (inputs, y) = waves(80, 1);
    let mut text = "id,a,b,c,<y>\n".to_owned();
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["id", "a", "b", "c", "<y>"]).unwrap();
    for (row, y) in (1..).zip(&y) {
        let cells = [&[f64::from(row)], &inputs[row as usize - 1], &[*y]].concat();
        text += &(cells.iter().map(f64::to_string).collect::<Vec<_>>().join(",") + "\n");
        sheet.write_row(row, 0, cells).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("waves.csv"), text).unwrap();
    workbook.save(folder.path().join("waves.xlsx")).unwrap();

    let estimator = Regressor::new().trainer(Trainer::least_squares());
    let expected = predict(&estimator.fit(&inputs, &y).unwrap(), &inputs);
    for name in ["waves.csv", "waves.xlsx"] {
        let mut file = DataFile::new(folder.path().join(name));
        let data = file.dataset(&Columns::target("<y>")).unwrap();
        assert!(file.notes().contains(&Note::LeftOut(vec![("id".to_owned(), Objection::RowNumbers)])));
        let model = estimator.fit_dataset(&data).unwrap();
        assert_eq!(file.predict(&model, &Renames::default()).unwrap().outputs().values(), expected);

        let page = folder.path().join("report.html");
        model.report(&data).unwrap().save(&page).unwrap();
        let page = std::fs::read_to_string(page).unwrap();
        assert!(page.contains("&lt;y&gt;") && !page.contains("<y>") && page.contains("<svg"));
    }
}

#[test]
fn a_fault_in_a_file_has_its_kind_and_its_place() {
    let rows: String = (1..30).map(|step| format!("{step}.5,{}\n", step % 7)).collect();
    let mistyped = text_file(&format!("load,wear\n{rows}1..5,3\n")).dataset(&Columns::target("wear"));
    let Err(Error::Cell(fault)) = mistyped else { panic!("{mistyped:?}") };
    assert_eq!((fault.file(), fault.line(), fault.column()), (Some("given.csv"), Some(31), Some("load")));

    let absent = text_file(&format!("load,wear\n{rows}")).dataset(&Columns::target("soot"));
    assert!(matches!(absent, Err(Error::NotFound(_))), "{absent:?}");
    let ambiguous = text_file("a\tb\n1,234\t1\n2,345\t2\n7,100\t4\n").dataset(&Columns::target("b"));
    assert!(matches!(ambiguous, Err(Error::Ambiguous(_))), "{ambiguous:?}");
}

#[test]
fn text_in_memory_is_typed_as_in_a_file_unless_it_is_declared() {
    let cells = || "1.5, 2,?,4e1,5,6,7,8,9,10,11,12,13,14".split(',').map(Some).collect();
    let columns = vec![
        ("text".to_owned(), FrameColumn::Text(cells())),
        ("declared".to_owned(), FrameColumn::Categories(cells())),
    ];
    let mut notes = Vec::new();
    let table = Typing::default().table(columns, &[], &mut notes).unwrap().table;
    let Cells::Numbers(values) = table.column("text").unwrap() else { panic!("these are numbers") };
    assert_eq!(format!("{:?}", &values[..4]), "[1.5, 2.0, NaN, 40.0]");
    let Cells::Text(labels) = table.column("declared").unwrap() else { panic!("these are labels") };
    assert_eq!(labels.levels()[..4], ["1.5", " 2", "?", "4e1"]);
    assert!(matches!(&notes[..], [Note::MissingMarks { cells: 1, .. }]));
}
