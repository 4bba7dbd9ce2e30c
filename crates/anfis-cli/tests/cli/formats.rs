//! Tables that are not CSV, and where output goes. The files beside these tests hold eight runs with
//! `wear = 2 load + heat`, as SciPy, xlwt and odfpy wrote them.

use std::path::Path;

use serde_json::json;

use crate::{Desk, assert_has};

fn with_file(name: &str) -> Desk {
    let desk = Desk::new();
    desk.write(
        name,
        std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").join(name)).unwrap(),
    );
    desk
}

#[test]
fn old_and_open_workbooks_and_mat_files_are_read() {
    for name in ["runs.xls", "runs.ods", "vectors.mat"] {
        let desk = with_file(name);
        desk.run(&format!("fit {name} -o model.json"));
        assert_has(&desk.run("rules model.json"), &["+ 2 load + 1 heat"]);
    }
    let desk = with_file("vectors.mat");
    let bytes = std::fs::read(desk.0.path().join("vectors.mat")).unwrap();
    desk.write("cut.mat", &bytes[..bytes.len() - 20]);
    assert_has(&desk.error("fit cut.mat -o model.json"), &["damaged"]);

    let desk = with_file("matrix.mat");
    desk.run("fit matrix.mat -o model.json");
    assert_has(&desk.run("rules model.json"), &["\"3\" = ", "+ 2 \"1\" + 1 \"2\""]);
}

#[test]
fn arff_and_keel_files_declare_their_categories_and_target() {
    let desk = Desk::new();
    let rows: String = (0..40).map(|row| format!("{}, {}, {}.5\n", row % 3, row % 7, row % 11)).collect();
    let attributes = "@attribute kind {0, 1, 2}\n@attribute 'the gain' real\n@attribute load real[0, 11]\n";
    desk.write(
        "weka",
        format!("% a comment\n@RELATION r\n{attributes}@data\n{rows}% another\n{{1 2, 2 3}}\n1,?,4\n"),
    );
    let fit = desk.json("fit weka --rules 1 -o model.json");
    assert_eq!((&fit["rows"], &fit["inputs"]), (&json!(42), &json!(["kind", "the gain"])));
    assert_has(&desk.run("rules model.json"), &["[kind is \"2\"]"]);
    desk.write(
        "keel",
        format!("@relation r\n{attributes}@inputs 'the gain', load\n@outputs kind\n@data\n{rows}"),
    );
    assert_eq!(desk.json("fit keel -o model.json")["classes"], json!(["0", "1", "2"]));
}

#[test]
fn other_formats_are_refused_by_name() {
    let desk = Desk::new();
    for (start, name) in
        [("PAR1\x15\x04", "Parquet"), ("MATLAB 7.3 MAT-file", "7.3"), ("[\n {\"a\": 1}]", "JSON")]
    {
        desk.write("table", start);
        assert_has(&desk.error("fit table -o model.json"), &[name]);
    }
}

#[test]
fn an_output_is_what_its_name_says_and_replaces_only_what_it_may() {
    let desk = Desk::new();
    assert_has(&desk.error("cluster shop.csv --plot x.out -o ./x.out"), &["the same file"]);
    assert_has(&desk.error("cluster shop.csv -o x.json"), &["would hold CSV"]);
    desk.write("kept.json", "old");
    let path = desk.0.path().join("kept.json");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    assert_has(&desk.error("fit shop.csv --rules 1 -o kept.json"), &["read-only"]);
    assert_eq!(desk.read("kept.json"), "old");
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_followed_and_a_redirected_stream_is_added_to() {
    let desk = Desk::new();
    let path = |name: &str| desk.0.path().join(name);
    std::os::unix::fs::symlink("real.json", path("link.json")).unwrap();
    desk.run("fit shop.csv --rules 1 -o link.json");
    assert!(path("link.json").is_symlink() && path("real.json").is_file());

    desk.write("log", "earlier\n");
    let log = std::fs::File::options().append(true).open(path("log")).unwrap();
    desk.command("predict real.json shop.csv -o /dev/stdout").stdout(log).output().unwrap();
    assert!(desk.read("log").starts_with("earlier\nprice\n"));
}
