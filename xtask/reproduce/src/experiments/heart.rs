//! Chiu's classifier on heart disease (Lafta and Mohammed 2016).

use anfis::{Chiu, Dataset, Estimator, Silent, Split, Subtractive};
use anyhow::Result;

use super::{columns, cross_validated};
use crate::check::Check;
use crate::data::{Data, inputs_and_target};

const TRAINING_ROWS: usize = 170;
/// The paper's radius, rules, and accuracy in percent before and after tuning.
const PUBLISHED: [(f64, usize, f64, f64); 9] = [
    (0.9, 24, 73.5, 79.8),
    (0.8, 19, 72.2, 85.8),
    (0.7, 14, 73.5, 75.8),
    (0.6, 12, 72.0, 77.5),
    (0.5, 8, 63.0, 76.4),
    (0.4, 5, 63.5, 70.8),
    (0.3, 3, 63.0, 64.4),
    (0.2, 2, 44.0, 44.0),
    (0.1, 2, 44.0, 44.0),
];
const PUBLISHED_WIDTHS: [f64; 13] = [
    13.3643, 0.3182, 0.9546, 33.7290, 139.3707, 0.3182, 0.6364, 39.4566, 0.3182, 1.9092, 0.6364, 0.9546,
    1.2728,
];

pub fn run(data: &Data) -> Result<Vec<Check>> {
    let (inputs, classes) = inputs_and_target(&data.columns("papers/heart.csv", &columns::HEART)?);
    let patients = Dataset::classification(&inputs, &classes)?;
    let split =
        [Split { train: (0..TRAINING_ROWS).collect(), test: (TRAINING_ROWS..patients.rows()).collect() }];

    let clusters = Subtractive::new().radius(0.9).fit(&inputs.select_rows(&split[0].train)?)?;
    let equal = clusters
        .widths()
        .iter()
        .zip(PUBLISHED_WIDTHS)
        .filter(|(ours, theirs)| (*ours - theirs).abs() < 1e-4)
        .count();
    let widths = Check::new("widths at radius 0.9", "13 widths", format!("{equal} the same"));
    let mut checks =
        vec![widths.differs(equal == 12, "the tenth comes from a range of 6, where the data has 5.6")];

    let mut wider_rules = 0;
    for (radius, rules, before, after) in PUBLISHED {
        let tuned = Estimator::<()>::new().chiu(Chiu::new().radius(radius)).validation_fraction(0.0);
        let [untuned, tuned] =
            [tuned.clone().epochs(0), tuned].map(|it| it.cross_validate(&patients, &split, &Silent));
        let (untuned, tuned) = (&untuned?[0], &tuned?[0]);
        let ours = format!(
            "{}; {:.0}% → {:.0}%",
            tuned.rules,
            100.0 * untuned.metrics.scores()[0],
            100.0 * tuned.metrics.scores()[0]
        );
        let check = Check::new(
            format!("radius {radius}: rules; accuracy"),
            format!("{rules}; {before}% → {after}%"),
            ours,
        );
        // The commonest class alone gets 56%.
        let holds = tuned.rules >= wider_rules && tuned.rules > rules && tuned.metrics.scores()[0] >= 0.7;
        checks.push(check.differs(holds, "a smaller radius gives more rules, which still get 70%"));
        wider_rules = tuned.rules;
    }

    let chosen = Estimator::new().chiu(Chiu::new().radius_among([1.0, 1.2, 1.5, 2.0]));
    let before = cross_validated(&chosen.clone().epochs(0), &patients)?;
    let after = cross_validated(&chosen, &patients)?;
    let ours = format!("{:.1}; {:.1}% → {:.1}%", after.rules, 100.0 * before.score, 100.0 * after.score);
    let holds = after.score >= 0.8 && after.score >= before.score + 0.03 && after.rules <= 12.0;
    let logistic = cross_validated(&Estimator::new().rules(1), &patients)?;
    checks.extend([
        Check::new("radius chosen from 1 to 2, cross-validated", "24; 73.5% → 79.8%", ours)
            .differs(holds, "tuning gains 3 points, to 80%, with under half the rules"),
        Check::measured("logistic regression, cross-validated", format!("{:.1}%", 100.0 * logistic.score)),
    ]);
    Ok(checks)
}
