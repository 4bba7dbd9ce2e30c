//! Kernel clustering for ANFIS (Global Journal of Computer Science and Technology XV(I), 2015).

use anfis::{Matrix, Splitter, Subtractive};
use anyhow::Result;

use super::columns;
use super::study::Problem;
use crate::check::Check;
use crate::data::Data;

const TOO_WIDE: &str = "on scaled data, so wide a kernel leaves one cluster";

fn published(figure: &str, check: Check) -> Check {
    Check { published: figure.to_owned(), ..check }
}

pub fn bankruptcy(data: &Data) -> Result<Vec<Check>> {
    let table = &data.columns("papers/bankruptcy.csv", &columns::BANKRUPTCY)?;
    let shuffled = Problem {
        name: "kernel-bankruptcy",
        table,
        splitter: Splitter::Shuffled,
        shares: (0.1, 0.15),
        epochs: (150, 50),
        clusters: 3,
        widths: (&[150.0, 2.0], &[150.0]),
    };
    let study = shuffled.study(data)?;
    let rules = |model: &str| study.rules(model).median();
    let mut checks = study.checks("", |model, check| match model {
        "SC" => {
            published("49 rules", check).requires((45.0..=55.0).contains(&rules(model)), "45 to 55 rules")
        }
        "KSC, σ = 150" => published("24 rules", check).differs(rules(model) == 1.0, TOO_WIDE),
        "KSC, σ = 2" => {
            published("24 rules", check).requires((20.0..=28.0).contains(&rules(model)), "20 to 28 rules")
        }
        "FCM" | "KFCM, σ = 150" => published("3 rules, as set", check),
        _ => check,
    });
    // Only 103 of the 250 rows are distinct, so a shuffled split tests on rows that were trained on.
    let groups: Vec<usize> = table.first_equal_rows().collect();
    let grouped = Problem {
        name: "kernel-bankruptcy-grouped",
        splitter: Splitter::Grouped(&groups),
        widths: (&[2.0], &[]),
        ..shuffled
    };
    checks.extend(grouped.study(data)?.checks("equal rows together: ", |_, check| check));
    Ok(checks)
}

pub fn stock(data: &Data) -> Result<Vec<Check>> {
    let table = &data.columns("papers/sensex.csv", &columns::SENSEX)?;
    let count = Subtractive::new().fit(table)?.centers().rows();
    let shuffled = Problem {
        name: "kernel-stock",
        table,
        splitter: Splitter::Shuffled,
        shares: (0.2, 0.2),
        epochs: (200, 200),
        clusters: 3,
        widths: (&[150.0], &[150.0]),
    };
    let study = shuffled.study(data)?;
    let mut checks = vec![
        Check::new("SC on all rows", "3 rules", format!("{count} rules")).requires(count == 3, "3 rules"),
    ];
    checks.extend(study.checks("", |model, check| {
        let (rules, error) = match model {
            "SC" => (3.0, 0.0037),
            "KSC" | "KSC, σ = 150" => (2.0, 0.0034),
            "FCM" => (3.0, 0.0035),
            "KFCM" | "KFCM, σ = 150" => (3.0, 0.0034),
            _ => return check,
        };
        let check = published(&format!("{rules} rules; {error}"), check);
        let (our_rules, ours) = (study.rules(model).median(), study.error(model).median());
        let beats_a_line = ours < 0.95 * study.error("linear").median();
        match () {
            _ if model == "KSC, σ = 150" => check.differs(our_rules == 1.0, TOO_WIDE),
            _ if beats_a_line && our_rules == rules => check.near(ours, error),
            _ => check.differs(
                !beats_a_line && ours < 0.005,
                "the error is under 0.005, and no lower than a line's",
            ),
        }
    }));
    let by_date = Problem {
        name: "kernel-stock-by-date",
        splitter: Splitter::InTimeOrder,
        widths: (&[], &[]),
        ..shuffled
    };
    checks.extend(by_date.study(data)?.checks("by date: ", |_, check| check));
    Ok(checks)
}

/// The paper's sales are private, so 150 days of bike rentals stand in, with no verdict.
pub fn sales(data: &Data) -> Result<Vec<Check>> {
    let days = data.columns("papers/bike_day.csv", &columns::BIKES)?;
    let rows: Vec<Vec<f64>> = days
        .iter()
        .zip(days.column(0).skip(1))
        .take(150)
        .map(|(today, next)| [today, &[next]].concat())
        .collect();
    let problem = Problem {
        name: "kernel-sales-stand-in",
        table: &Matrix::from_rows(&rows)?,
        splitter: Splitter::Shuffled,
        shares: (0.15, 0.25),
        epochs: (200, 200),
        clusters: 2,
        widths: (&[10.0], &[150.0]),
    };
    Ok(problem.study(data)?.checks("bike rentals: ", |_, check| check))
}
