//! The same methods on real data that the linfa-datasets crate ships. These are not the papers' data.

use anfis::{Chiu, Dataset, Estimator, FuzzyFunctions, Matrix, Splitter};
use anyhow::Result;

use super::study::Problem;
use super::{cross_validated, functions};
use crate::check::Check;
use crate::data::{Data, inputs_and_target};

fn diabetes() -> Result<Matrix> {
    let set = linfa_datasets::diabetes();
    let inputs = Matrix::new(set.records.iter().copied().collect::<Vec<_>>(), set.records.ncols())?;
    Ok(inputs.beside(&Matrix::new(set.targets.to_vec(), 1)?)?)
}

pub fn kernel(data: &Data) -> Result<Vec<Check>> {
    let problem = Problem {
        name: "shipped-kernel",
        // Body mass, blood pressure and triglycerides, then the progression.
        table: &diabetes()?.select_columns(&[2, 3, 8, 10])?,
        splitter: Splitter::Shuffled,
        shares: (0.2, 0.2),
        epochs: (50, 50),
        clusters: 3,
        widths: (&[2.0], &[]),
    };
    Ok(problem.study(data)?.checks("linfa's diabetes: ", |_, check| check))
}

pub fn methods(_: &Data) -> Result<Vec<Check>> {
    let iris = linfa_datasets::iris();
    let flowers = Matrix::new(iris.records.iter().copied().collect::<Vec<_>>(), 4)?;
    let flowers = Dataset::classification(&flowers, &iris.targets.to_vec())?;
    let classifiers = [
        ("Chiu's classifier, untuned", Estimator::new().chiu(Chiu::new()).epochs(0)),
        ("Chiu's classifier", Estimator::new().chiu(Chiu::new())),
        ("fuzzy functions", Estimator::new().functions(FuzzyFunctions::new())),
        ("logistic regression", Estimator::new().rules(1)),
    ];
    let mut checks = Vec::new();
    for (name, estimator) in classifiers {
        let ours = cross_validated(&estimator, &flowers)?;
        checks.push(Check::measured(
            format!("linfa's iris, {name}: rules; accuracy"),
            format!("{:.1}; {:.1}%", ours.rules, 100.0 * ours.score),
        ));
    }
    let (inputs, progression) = inputs_and_target(&diabetes()?);
    let lines = functions::against_linear("linfa's diabetes", &Dataset::regression(&inputs, &progression)?)?;
    Ok(checks.into_iter().chain(lines.into_iter().map(|(check, _)| check)).collect())
}
