//! Files as people save them give the same result as a clean one, or a message.

use serde_json::json;

use crate::{Desk, assert_has, edited, shop};

const HEADER: &str = "size,age,color,price\n";

fn workbook(table: &str) -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "About these data").unwrap();
    let sheet = book.add_worksheet();
    sheet.write(0, 0, "Shop, 2024").unwrap();
    for (line, row) in table.lines().zip(2..) {
        for (cell, column) in line.split(',').zip(1..) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, cell).unwrap(),
            };
        }
    }
    book.save_to_buffer().unwrap()
}

fn grouped(number: &str, mark: &str) -> String {
    let (thousands, rest) = number.split_at(number.len().saturating_sub(6));
    if thousands.is_empty() { rest.to_owned() } else { format!("{thousands}{mark}{rest}") }
}

fn variants(clean: &str) -> Vec<(&'static str, Vec<u8>)> {
    let german = clean.replace(',', ";").replace('.', ",");
    let texts = [
        ("windows", format!("\u{feff}{}", clean.replace('\n', "\r\n"))),
        ("old mac", clean.replace('\n', "\r")),
        ("tabs", clean.replace(',', "\t")),
        ("bars", clean.replace(',', " | ")),
        (
            "aligned",
            edited(clean, "# size age color price\n", |row, cells| {
                format!("  {}", cells.join(["   ", "\t", " "][row % 3]))
            }),
        ),
        ("stray spaces", clean.replace(',', " , ")),
        ("quoted", edited(clean, HEADER, |_, cells| format!("\"{}\"", cells.join("\",\"")))),
        ("decimal commas", format!("sep=;\n{german}")),
        (
            "quoted decimal commas",
            edited(clean, HEADER, |_, cells| format!("\"{}\"", cells.join("\",\"").replace('.', ","))),
        ),
        (
            "currency",
            edited(clean, HEADER, |_, cells| {
                format!("\"${}\",{}", grouped(cells[0], ","), cells[1..].join(",").replace('-', "−"))
            }),
        ),
        (
            "grouped",
            edited(clean, "size;age;color;price\n", |_, it| {
                grouped(&it[0].replace('.', ","), ".") + ";" + &it[1..].join(";").replace('.', ",")
            }),
        ),
        ("title", format!("Shop data, spring\nSource: our own,,,\n\n{clean}")),
        ("units", clean.replacen('\n', "\ncm,years,,EUR\n", 1)),
        ("empty rows", clean.replace('\n', "\n\n") + ",,,\n,,,\n"),
        ("trailing separators", clean.replace('\n', ",,\n")),
        ("totals and notes", format!("{clean}Total,3.5,,99\n\nExported on 2 May 2024\n")),
        ("two files joined", clean.replacen("\n1", &format!("\n{HEADER}1"), 1)),
        (
            "pandas index",
            edited(clean, ",size,age,color,price\n", |row, cells| format!("{},{}", row - 1, cells.join(","))),
        ),
        ("R row names", edited(clean, HEADER, |row, cells| format!("\"{row}\",{}", cells.join(",")))),
        (
            "identifiers and dates",
            edited(clean, "ItemID,Sold,Name,size,age,color,price\n", |row, cells| {
                format!(
                    "{},{} Mar 2024,\"item, no. {row}\",{}",
                    row * 7919 % 1000,
                    row % 5 + 1,
                    cells.join(",")
                )
            }),
        ),
        ("letter case", clean.replacen("red", "RED", 2).replacen("blue", "Blue", 1)),
    ];
    let utf16 =
        format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = encoding_rs::WINDOWS_1252.encode(&german).0.into_owned();
    let texts = texts.into_iter().map(|(name, text)| (name, text.into_bytes()));
    texts.chain([("UTF-16", utf16), ("Windows-1252", latin), ("workbook", workbook(clean))]).collect()
}

#[test]
fn every_way_of_saving_a_table_gives_the_same_results() {
    let desk = Desk::new();
    desk.run("fit shop.csv --rules 1 -o clean.json");
    let results = |file: &str| {
        let fit = desk.json(&format!("fit {file} --rules 1 -o model.json"));
        (
            fit,
            desk.run(&format!("predict clean.json {file}")),
            desk.json(&format!("cluster {file} --clusters 2")),
        )
    };
    let expected = results("shop.csv");
    for (name, bytes) in variants(&shop(120)) {
        desk.write("variant", bytes);
        assert_eq!(results("variant"), expected, "{name}");
    }
}

#[test]
fn columns_are_found_by_name_or_else_by_position() {
    let desk = Desk::new();
    let clean = shop(120);
    desk.run("fit shop.csv -o model.json");
    let expected = desk.run("predict model.json shop.csv");
    let layouts = [
        edited(&clean, "Color,extra, AGE ,Size\n", |_, it| format!("{},x,{},{}", it[2], it[1], it[0])),
        edited(&clean, "", |_, cells| cells.join(" ")),
        edited(&clean, "", |_, cells| cells[..3].join(",")),
    ];
    for text in layouts {
        desk.write("other", text);
        assert_eq!(desk.run("predict model.json other"), expected);
    }
    desk.write("other", clean.replace("age", "years"));
    assert_has(&desk.error("predict model.json other"), &["no column \"age\"", "--inputs"]);
    assert_eq!(desk.run("predict model.json other --inputs size,years,3"), expected);
    let piped = desk
        .command("predict model.json -")
        .stdin(std::fs::File::open(desk.0.path().join("shop.csv")).unwrap())
        .output();
    assert_eq!(piped.unwrap().stdout, expected.as_bytes());
}

#[test]
fn a_fault_is_located_whatever_the_line_ends() {
    let desk = Desk::new();
    for (row, end) in [(1, "\n"), (33, "\r\n"), (120, "\r")] {
        let with = |change: &str| {
            edited(
                &shop(120),
                HEADER,
                |at, cells| if at == row { change.to_owned() } else { cells.join(",") },
            )
        };
        let faults = [
            ("1.5,n/s,red,2.5", ", column \"age\": \"n/s\" is not a number"),
            ("1.5,0.1,red,2..5", ", column \"price\": \"2..5\" is not a number"),
            ("1.5,\"0,1\",red,2.5", ", column \"age\": \"0,1\" has another decimal mark"),
            ("1.5,0.1,2.5", ": there are 3 cell(s)"),
            ("1.5,0.1,\"red,2.5", ": a quote is opened and never closed"),
        ];
        for (line, said) in faults {
            desk.write("bad.csv", with(line).replace('\n', end));
            assert_has(&desk.error("fit bad.csv -o model.json"), &[&format!("line {}{said}", row + 1)]);
        }
    }
}

#[test]
fn an_ambiguous_number_names_the_option_that_settles_it() {
    let desk = Desk::new();
    desk.write("beer.csv", "heat,litres\n\"27,3\",25.461\n\"24,8\",28.972\n");
    assert_has(&desk.error("cluster beer.csv"), &["line 2", "\"25.461\" is ambiguous", "--decimal comma"]);
    for (option, litres) in [("comma", 27216.5), ("both", 27.2165)] {
        let center = &desk.json(&format!("cluster beer.csv --clusters 1 --decimal {option}"))["centers"][0];
        assert!(
            (center[0].as_f64().unwrap() - 26.05).abs() + (center[1].as_f64().unwrap() - litres).abs() < 1e-9
        );
    }
}

#[test]
fn missing_cells_are_filled_or_skipped_and_counted() {
    let desk = Desk::new();
    desk.write("gaps.csv", shop(120) + "?,0.1,red,2.5\n1.5,NA,,2.5\n1.5,0.1,red,\n");
    assert_has(
        &desk.notes("fit gaps.csv -o model.json"),
        &["123 rows", "Filled 3 missing", "Skipped 1 row(s) without a target"],
    );
    assert_eq!(desk.json("fit gaps.csv -o model.json")["rows"], 122);
    assert_eq!(desk.run("predict model.json gaps.csv").lines().count(), 124);
    desk.write("new.csv", "size,age,color\n1.5,,pink\n");
    assert_has(&desk.notes("predict model.json new.csv"), &["Filled 1", "\"pink\" in column \"color\""]);
    assert_has(
        &desk.notes("cluster gaps.csv --clusters 2 -o labels.csv"),
        &["measured by their other cells"],
    );
    let labels = desk.read("labels.csv");
    assert_eq!(labels.lines().filter(|line| line.starts_with(['1', '2'])).count(), 123);
}

#[test]
fn the_task_follows_the_target_and_labels_stay_as_written() {
    let desk = Desk::new();
    let cases: [(&[&str], _); 4] = [
        (&["no", "yes"], json!(["no", "yes"])),
        (&["-1", "+1"], json!(["-1", "+1"])),
        (&["01", "02", "10"], json!(["01", "02", "10"])),
        (&["0.5", "1.5", "2.5"], json!(null)),
    ];
    for (labels, classes) in cases {
        desk.write(
            "data.csv",
            edited(&shop(120), "size,y\n", |row, cells| {
                format!("{},{}", cells[0], labels[row % labels.len()])
            }),
        );
        assert_eq!(desk.json("fit data.csv -o model.json")["classes"], classes);
    }
}

#[test]
fn awkward_tops_give_the_right_names_and_rows() {
    let desk = Desk::new();
    let cases = [
        ("Temperatur\n20,15\n20,85\n", json!(["Temperatur"]), json!([20.5])),
        ("country,2019,2020\nPeru,1.5,2.5\nChad,2.5,3.5\n", json!(["2019", "2020"]), json!([2.0, 3.0])),
        (
            "Price,Close,Open\nTicker,X,X\nDate,,\n2024-01-02,1.5,2\n2024-01-03,2.5,4\n",
            json!(["Close", "Open"]),
            json!([2.0, 3.0]),
        ),
        ("Time (s)   Force (N)\n0.5 2\n1.5 4\n", json!(["Time (s)", "Force (N)"]), json!([1.0, 3.0])),
        ("a,b,c\nm,1/s,kg\n0.5,2,3\n1.5,4,5\n", json!(["a", "b", "c"]), json!([1.0, 3.0, 4.0])),
        (
            "a,b,c\nTS,RN,Volts\n,Avg,Tot\n0.5,2,3\n1.5,4,5\n1,3,4\n",
            json!(["a", "b", "c"]),
            json!([1.0, 3.0, 4.0]),
        ),
        (",x\n3,1.5\n0,2.5\n4,1.5\n1,2.5\n2,2\n", json!(["x"]), json!([2.0])),
    ];
    for (text, names, means) in cases {
        desk.write("top.txt", text);
        let found = desk.json("cluster top.txt --clusters 1 --scale none");
        assert_eq!((&found["inputs"], &found["centers"][0]), (&names, &means), "{text}");
    }
}

#[test]
fn a_series_keeps_its_gaps_and_its_months() {
    let desk = Desk::new();
    let months = [2022, 2021, 2020]
        .into_iter()
        .flat_map(|year| (1..=3).map(move |month| format!("{year},{month},{}\n", 3 * (year - 2020) + month)));
    desk.write("months.csv", "Year,Month,v\n".to_owned() + &months.collect::<String>());
    desk.run("fit months.csv --lags 0 --inputs v -o model.json");
    assert!(
        (desk.json("forecast model.json months.csv")["forecast"]["v"][0].as_f64().unwrap() - 10.0).abs()
            < 1e-6
    );
    desk.write("gap.csv", "v\n1.5\n2.5\n\"\"\n4.5\n");
    assert_has(&desk.notes("predict model.json gap.csv"), &["4 rows", "taken as the oldest", "Filled 1"]);
}

#[test]
fn a_file_of_many_blocks_streams_in_order() {
    let desk = Desk::new();
    desk.run("fit shop.csv --rules 1 -o model.json");
    let small = desk.run("predict model.json shop.csv");
    let padding = "a \"\"quoted\"\",\nline ".repeat(20);
    let body = edited(&shop(120), "", |_, cells| format!("{},\"{padding}\"", cells.join(",")));
    let long = format!("size,age,color,price,remark\n{}", body.repeat(250));
    desk.write("long.csv", &long);
    assert!(
        desk.run("predict model.json long.csv") == format!("price\n{}", small["price\n".len()..].repeat(250))
    );
    desk.write("long.csv", long + "1,oops,red,1,x\n");
    desk.write("old.csv", "old");
    assert_has(
        &desk.error("predict model.json long.csv -o old.csv"),
        &[&format!("line {}, column \"age\"", 2 + 21 * 120 * 250)],
    );
    assert_eq!(desk.read("old.csv"), "old");
}
