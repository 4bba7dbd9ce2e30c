//! Predicts the Mackey-Glass series six steps ahead, automatically and in Jang's way.

use anfis::metrics::RegressionMetrics;
use anfis::synthetic::{jang_rows, mackey_glass};
use anfis::{FuzzyCMeans, Kernel, Regressor, Trainer};

fn main() -> anfis::Result<()> {
    let series = mackey_glass(1200);
    let (inputs, targets) = jang_rows(&series, 118..618);
    let (new_inputs, new_targets) = jang_rows(&series, 618..1118);

    let automatic = Regressor::new().rules(4).fit(&inputs, &targets)?;
    println!("{automatic}");

    let classic = Regressor::new()
        .partition(FuzzyCMeans::new(4).kernel(Kernel::gaussian()))
        .trainer(Trainer::hybrid().epochs(200))
        .fit(&inputs, &targets)?;

    for (name, model) in [("automatic", automatic), ("kernel c-means and hybrid learning", classic)] {
        let metrics = RegressionMetrics::of(&new_targets, model.predict(&new_inputs)?.values())?;
        println!("{name}: test RMSE {:.5}", metrics.rmse);
    }
    Ok(())
}
