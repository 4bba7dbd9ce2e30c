//! Real outside engines against our own predictions.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use anfis::rules::{Combine, Defuzzifier, Logic, RuleBase};
use anfis::{
    Chiu, Classifier, Dataset, ExportSettings, Matrix, Model, Partition, Regressor, ShapeKind, Style,
};
use anfis_testkit::{
    all_mamdani_operators, naive_outputs, random_mamdani, random_rule_base, random_type_2, uniform,
};

use crate::{decades, grades, predict, waves};

/// A strict run fails without the program, and any other skips the test.
fn is_installed(program: &str) -> bool {
    let found = Command::new(program).arg("--help").output().is_ok();
    assert!(found || std::env::var_os("ANFIS_STRICT_TESTS").is_none(), "{program} is not installed");
    if !found {
        eprintln!("skipped: {program} is not installed");
    }
    found
}

fn run(folder: &Path, program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> String {
    let output =
        Command::new(program).args(arguments.split_whitespace()).current_dir(folder).output().unwrap();
    assert!(
        output.status.success(),
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn assert_close(printed: &str, expected: &[f64], tolerance: f64, model: &Model) {
    let found: Vec<f64> = printed.split_whitespace().map(|number| number.parse().expect(printed)).collect();
    assert_eq!(found.len(), expected.len(), "{printed}");
    for (found, expected) in found.iter().zip(expected) {
        assert!(
            (found - expected).abs() <= tolerance * expected.abs().max(1.0),
            "{found} for {expected} from\n{model}"
        );
    }
}

/// Ordinary rows, then some outside the training range, and a few far outside.
fn rows() -> Matrix {
    let stretch = |(at, value): (usize, &f64)| (value - 0.5) * [1.0, 1.0, 1.0, 3.0, 1000.0][at / 60] + 0.5;
    Matrix::new(uniform(85, 3, 9).values().iter().enumerate().map(stretch).collect::<Vec<_>>(), 3).unwrap()
}

/// Both styles of regressor, with awkward names, and of classifier, and a single rule.
fn default_models() -> Vec<Model> {
    let (inputs, y) = waves(300, 1);
    let named = Dataset::regression(&inputs, &y)
        .unwrap()
        .named(&["*/ #error ??/", "it's 5% \\", "größe\n/*"], &["then"])
        .unwrap();
    let models = [
        Regressor::new().style(Style::Plain).fit_dataset(&named),
        Classifier::new().style(Style::Plain).fit(&inputs, &grades(&y)),
        Regressor::new().style(Style::Precise).fit_dataset(&named),
        Classifier::new().style(Style::Precise).fit(&inputs, &grades(&y)),
        Regressor::new().rules(1).fit(&inputs, &y),
    ];
    models.map(Result::unwrap).into()
}

fn random_models() -> impl Iterator<Item = Model> {
    (0..24).map(|seed| Model::from_rules(random_rule_base(seed)).unwrap())
}

#[test]
fn fuzzylite_agrees_on_our_fis_files() {
    if !is_installed("fuzzylite") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let rows = rows();
    let lines: String = rows.iter().map(|row| format!("{} {} {}\n", row[0], row[1], row[2])).collect();
    std::fs::write(folder.path().join("rows.fld"), lines).unwrap();
    // fuzzylite 6 is older than MATLAB's two linear shapes.
    let known = |model: &Model| {
        let mut sets = model.rules().unwrap().inputs().iter().flat_map(|input| &input.sets);
        sets.all(|set| ![ShapeKind::LinearS, ShapeKind::LinearZ].contains(&set.shape.kind()))
    };
    let defaults = default_models().into_iter().map(|model| (model, true));
    for (model, is_default) in defaults.chain(random_models().filter(known).map(|model| (model, false))) {
        model.export(folder.path().join("model.fis"), &ExportSettings::default()).unwrap();
        run(
            folder.path(),
            "fuzzylite",
            "-i model.fis -if fis -o out.fld -of fld -d rows.fld -decimals 15 -dheader false -dinputs false",
        );
        let printed = std::fs::read_to_string(folder.path().join("out.fld")).unwrap();
        let base = model.rules().unwrap();
        for (row, line) in rows.iter().zip(printed.lines().chain(std::iter::repeat(""))) {
            // It drops rules weaker than 1e-6, and gives NaN where none is left, which a
            // default model never allows.
            if is_default || !line.contains("nan") {
                assert_close(line, &naive_outputs(base, row, 1e-6), 1e-9, &model);
            }
        }
        assert!(printed.lines().filter(|line| !line.contains("nan")).count() > 40);
    }
}

#[test]
fn fuzzylite_agrees_on_mamdani_systems_within_the_sampling_error() {
    if !is_installed("fuzzylite") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let rows = uniform(60, 2, 4);
    let lines: String = rows.iter().map(|row| format!("{} {}\n", row[0], row[1])).collect();
    std::fs::write(folder.path().join("rows.fld"), lines).unwrap();
    let text = "predict y: low = trapezoid(0, 10, 25, 45), mid = pi(30, 47, 57, 70), \
        high = trapezoid(60, 75, 90, 100); from 0 to 100
        a: low = triangle(-1, 0, 1), high = triangle(0, 1, 2); from 0 to 1
        b: low = gaussian(0.4, 0), high = gaussian(0.4, 1); from 0 to 1
        if a is low and b is low then y is low
        if a is high or b is high then y is mid with weight 0.4
        if a is low and b is high then y is mid with weight 0.3
        if a is high and b is not low then y is high";
    // Where sets overlap, their sum has narrow peaks, and which is highest depends on the points.
    let apart = text.replace("25, 45)", "25, 30)").replace("(60, 75", "(70, 75");
    for operators in all_mamdani_operators() {
        let is_by_area = [Defuzzifier::Centroid, Defuzzifier::Bisector].contains(&operators.defuzzifier);
        let given = Model::from_text(if is_by_area { text } else { &apart }).unwrap();
        let (inputs, outputs, rules, logic) = given.rules_to_train().unwrap().into_parts();
        let logic = Logic { combine: Combine::Mamdani(operators), ..logic };
        let model = Model::from_rules(RuleBase::new(inputs, outputs, rules, logic).unwrap()).unwrap();
        model.export(folder.path().join("model.fis"), &ExportSettings::default()).unwrap();
        let arguments = "-i model.fis -if fis -of fld -d rows.fld -decimals 9 -dheader false -dinputs false";
        let printed = run(folder.path(), "fuzzylite", arguments);
        let theirs: Vec<f64> = printed.split_whitespace().map(|it| it.parse().expect(&printed)).collect();
        // It samples midway between our points, which are 1 apart, and each of us can miss a place by a step.
        let tolerance = if operators.defuzzifier == Defuzzifier::Centroid { 0.1 } else { 1.5 };
        let gap = anfis_testkit::largest_gap(&theirs, &predict(&model, &rows));
        assert!(gap <= tolerance, "{operators:?}: {gap}");
    }
}

#[test]
fn compiled_c_agrees_on_mamdani_and_type_2_systems() {
    if !is_installed("cc") {
        return;
    }
    let operators = all_mamdani_operators().into_iter().zip(0..);
    let mamdani = operators.map(|(operators, seed)| random_mamdani(seed, operators, seed % 10 == 5));
    let (ordinary, single) = (uniform(20, 3, 3), ExportSettings { float: true, ..ExportSettings::default() });
    for base in mamdani.chain((0..12).map(random_type_2)) {
        let is_smooth = base.mamdani().is_none_or(|it| it.defuzzifier == Defuzzifier::Centroid);
        // Far out, a degree rounds to 1 here and not in C's logarithms. Its negation then fires only there.
        let rows = rows().select_rows(&(0..80).collect::<Vec<_>>()).unwrap();
        let model = Model::from_rules(base).unwrap();
        assert_close(
            &compiled_outputs(&model, &rows, &ExportSettings::default()),
            &predict(&model, &rows),
            1e-9,
            &model,
        );
        if is_smooth {
            assert_close(
                &compiled_outputs(&model, &ordinary, &single),
                &predict(&model, &ordinary),
                1e-3,
                &model,
            );
        }
    }
}

fn compiled_outputs(model: &Model, rows: &Matrix, settings: &ExportSettings) -> String {
    let folder = tempfile::tempdir().unwrap();
    let real = if settings.float { "float" } else { "double" };
    model.export(folder.path().join("model.c"), settings).unwrap();
    let count = model.schema().target().outputs().len();
    let prefix = &settings.prefix;
    let mut main = format!(
        "#include <stdio.h>\nvoid {prefix}_predict(const {real} *, {real} *);\n\
         static void show({real} a, {real} b, {real} c) {{\n"
    );
    main += &format!("{real} in[] = {{a, b, c}}, out[{count}];\n{prefix}_predict(in, out);\n");
    main += &format!(
        "for (int at = 0; at < {count}; at++) printf(\"%.17g \", out[at]);\n}}\nint main(void) {{\n"
    );
    rows.iter().for_each(|row| writeln!(main, "show({:?}, {:?}, {:?});", row[0], row[1], row[2]).unwrap());
    std::fs::write(folder.path().join("main.c"), main + "return 0;\n}\n").unwrap();
    run(folder.path(), "cc", "-std=c99 -Wall -Wextra -Werror -pedantic main.c model.c -o program -lm");
    run(folder.path(), folder.path().join("program"), "")
}

#[test]
fn c_suits_a_small_board_and_hides_no_bad_input() {
    if !is_installed("cc") {
        return;
    }
    let (shares, y) = waves(200, 2);
    // Unix times that a float holds exactly, within a day.
    let times: Vec<[f64; 3]> =
        shares.iter().map(|it| [1.7e9 + 128.0 * (600.0 * it[0]).round(), it[1], it[2]]).collect();
    let model = Regressor::new().fit(&times, &y).unwrap();
    let rows = Matrix::from_rows(&times[..20]).unwrap();
    let single = ExportSettings { float: true, ..ExportSettings::default() };
    assert_close(&compiled_outputs(&model, &rows, &single), &predict(&model, &rows), 1e-4, &model);

    let folder = tempfile::tempdir().unwrap();
    model.export(folder.path().join("model.c"), &single).unwrap();
    let source = std::fs::read_to_string(folder.path().join("model.c")).unwrap();
    assert!(!source.contains("expm1") && !source.contains("log1p"));
    let main = "int main(void) { float in[] = {0, NAN, 0}, y; anfis_predict(in, &y); return y == y; }";
    std::fs::write(folder.path().join("main.c"), source + main).unwrap();
    run(folder.path(), "cc", "main.c -o program -lm");
    run(folder.path(), folder.path().join("program"), "");
}

#[test]
fn compiled_c_agrees() {
    if !is_installed("cc") {
        return;
    }
    let ((inputs, y), rows) = (waves(200, 2), rows());
    let grid = |shape| {
        Regressor::new()
            .partition(Partition::grid(2, shape))
            .epochs(2)
            .first_order(false)
            .fit(&inputs, &y)
            .unwrap()
    };
    let chiu = |two_sided| {
        Classifier::new().chiu(Chiu::new().two_sided(two_sided)).fit(&inputs, &grades(&y)).unwrap()
    };
    for model in default_models()
        .into_iter()
        .chain(ShapeKind::all().map(grid))
        .chain([false, true].map(chiu))
        .chain([Regressor::new().bounds(2.5, 3.0).fit(&inputs, &y).unwrap()])
        .chain(random_models())
    {
        assert_close(
            &compiled_outputs(&model, &rows, &ExportSettings::default()),
            &predict(&model, &rows),
            1e-9,
            &model,
        );
    }
    let ordinary = uniform(20, 3, 3);
    let single = ExportSettings { prefix: "pump".to_owned(), float: true };
    for model in default_models() {
        assert_close(
            &compiled_outputs(&model, &ordinary, &single),
            &predict(&model, &ordinary),
            1e-4,
            &model,
        );
    }
}

#[test]
fn c_warps_its_inputs_and_keeps_the_threshold() {
    if !is_installed("cc") {
        return;
    }
    let (inputs, y) = decades(300, 1);
    let model = Regressor::new().style(Style::Precise).fit(&inputs, &y).unwrap();
    assert!(!model.rules().unwrap().reading().warps.is_empty());
    for rows in [inputs, rows()] {
        let printed = compiled_outputs(&model, &rows, &ExportSettings::default());
        assert_close(&printed, &predict(&model, &rows), 1e-9, &model);
    }

    let text = "predict ill: one of no, yes\nthe threshold is 0.2\nx: number\nalways log odds of yes = x";
    let folder = tempfile::tempdir().unwrap();
    Model::from_text(text)
        .unwrap()
        .export(folder.path().join("model.c"), &ExportSettings::default())
        .unwrap();
    let main = "#include <stdio.h>\n#include \"model.c\"\nint main(void) { double x[] = {-1.4, -1.3};\n\
                printf(\"%d %d\", anfis_classify(x), anfis_classify(x + 1)); return 0; }\n";
    std::fs::write(folder.path().join("main.c"), main).unwrap();
    run(folder.path(), "cc", "-std=c99 -Wall -Werror main.c -o main -lm");
    assert_eq!(run(folder.path(), folder.path().join("main"), ""), "0 1");
}
