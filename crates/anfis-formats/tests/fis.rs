//! Reading and writing `.fis` text.

use anfis_formats::fis;
use anfis_model::Inference;
use anfis_testkit::{largest_gap, naive_outputs, random_rule_base, seeded_cases, uniform};
use proptest::prelude::*;

const TIPPER: &str = "[System]
Name='tipper'
Type='sugeno'
NumInputs=2
NumOutputs=1
NumRules=3
AndMethod='min'
OrMethod='max'
DefuzzMethod='wtaver'

[Input1]
Name='service'
Range=[0 10]
NumMFs=2
MF1='poor':'trimf',[-10 0 10]
MF2='good':'trimf',[0 10 20]

[Input2]
Name='qualité'
Range=[0 10]
NumMFs=1
MF1='fresh':'trapmf',[0 8 10 10]

[Output1]
Name='tip'
Range=[0 30]
NumMFs=2
MF1='low':'constant',[5]
MF2='fair':'linear',[1 0.5 10]

[Rules]
1 -1, 1 (1) : 2
2 1, 2 (0.5) : 1
2 0, 2 (1) : 1
";

fn tip(text: &str) -> f64 {
    Inference::new(fis::read(text).unwrap()).predict(&[[6.0, 2.0]]).unwrap().values()[0]
}

#[test]
fn a_worked_system_gives_its_value() {
    // The strengths are max(0.4, 0.75), 0.5 · min(0.6, 0.25) and 0.6, and the linear rule says 17.
    assert!((tip(TIPPER) - (0.75 * 5.0 + 0.725 * 17.0) / 1.475).abs() < 1e-12);
    assert!((tip(&TIPPER.replace("wtaver", "wtsum")) - (0.75 * 5.0 + 0.725 * 17.0)).abs() < 1e-12);
}

#[test]
fn line_ends_comments_and_padding_change_nothing() {
    let padded = TIPPER.replace('=', " = ").replace('\n', "  \n\t");
    let commented = format!(
        "% made by hand\n{}",
        TIPPER.replace("[Rules]", "# the rules\n[Rules]").replace("(1) : 2", "(1) : 2 % either")
    );
    for text in [
        TIPPER.replace('\n', "\r\n"),
        TIPPER.replace('\n', "\r"),
        padded,
        commented,
        TIPPER.replace("2 0, 2", "2.000 0.000 , 2.000"),
    ] {
        assert_eq!(tip(&text), tip(TIPPER), "{text}");
    }
}

#[test]
fn what_is_unsupported_or_inconsistent_is_named_with_its_line() {
    let cases = [
        ("'sugeno'", "'tsukamoto'", "line 3", "tsukamoto"),
        ("NumInputs", "TypeReductionMethod='nie_tan'\nNumInputs", "line 4", "nie_tan"),
        ("[0 10 20]", "[0 10 20],[1.5],[0.2 0.2]", "line 16", "scale"),
        ("2 0, 2", "2 0, -2", "line 34", "negated"),
        ("'min'", "'einstein_product'", "line 7", "einstein_product"),
        ("'trapmf'", "'custommf'", "line 22", "custommf"),
        ("2 0, 2", "2.2 0, 2", "line 34", "hedge"),
        ("2 0, 2", "3 0, 2", "line 34", "3"),
        ("[1 0.5 10]", "[1 10]", "line 29", "3"),
        ("NumRules=3", "NumRules=999999999999", "line 6", "999999999999"),
    ];
    for (old, new, line, name) in cases {
        let said = fis::read(&TIPPER.replace(old, new)).unwrap_err().to_string();
        assert!(said.contains(line) && said.contains(name), "{new}: {said}");
    }
}

#[test]
fn steps_and_shoulders_have_matlabs_degrees() {
    let cases = [
        ("'linzmf',[5 5]", [1.0, 1.0, 0.0, 0.0]),
        ("'linsmf',[5 5]", [0.0, 0.0, 1.0, 1.0]),
        ("'smf',[7 3]", [0.0, 0.0, 1.0, 1.0]),
        ("'zmf',[7 3]", [1.0, 1.0, 1.0, 0.0]),
        ("'pimf',[4 0 7 3]", [0.0, 1.0, 1.0, 0.0]),
        ("'trapmf',[-Inf -Inf 2 4]", [1.0, 0.5, 0.0, 0.0]),
        ("'trapmf',[-Inf -Inf 5 5]", [1.0, 1.0, 1.0, 0.0]),
        ("'trapmf',[2 4 Inf Inf]", [0.0, 0.5, 1.0, 1.0]),
    ];
    for (set, expected) in cases {
        let base = fis::read(&TIPPER.replace("'trimf',[-10 0 10]", set)).unwrap();
        assert_eq!(
            [-1e9, 3.0, 5.0, 5.1].map(|x| base.inputs()[0].sets[0].shape.degree(x)),
            expected,
            "{set}"
        );
    }
}

proptest! {
    #![proptest_config(seeded_cases(300))]

    #[test]
    fn writing_and_reading_keeps_every_bit(seed in 0..1_000_000_u64) {
        let base = random_rule_base(seed);
        let rows = uniform(20, 3, seed);
        let text = fis::write(&base, "random").unwrap().text;
        let read = fis::read(&text).unwrap();
        prop_assert_eq!(&fis::write(&read, "random").unwrap().text, &text);
        let naive: Vec<f64> = rows.iter().flat_map(|row| naive_outputs(&base, row, 0.0)).collect();
        let [before, after] = [base, read].map(|it| Inference::new(it).predict(&rows).unwrap().into_values());
        prop_assert!(before == after && largest_gap(&after, &naive) < 1e-9);
    }

    #[test]
    fn a_cut_file_is_refused(end in 0..TIPPER.len() - 7) {
        prop_assert!(fis::read(&TIPPER[..TIPPER.floor_char_boundary(end)]).is_err());
    }
}
