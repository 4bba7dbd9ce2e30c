//! The precise style on skewed, small and wide tables.

use anfis::metrics::RegressionMetrics;
use anfis::{
    Dataset, ExportSettings, Matrix, Model, Partition, Regressor, ShapeKind, Silent, Style, Trainer,
};
use anfis_testkit::{largest_gap, noisy, normal, targets, uniform};

use crate::{decades, message, predict, waves};

fn precise() -> Regressor {
    Regressor::new().style(Style::Precise)
}

fn rmse(model: &Model, inputs: &Matrix, truth: &[f64]) -> f64 {
    RegressionMetrics::of(truth, &predict(model, inputs)).unwrap().rmse
}

fn warped(model: &Model) -> Vec<usize> {
    model.rules().unwrap().reading().warps.iter().map(|&(input, _)| input).collect()
}

#[test]
fn an_input_over_decades_is_warped_and_others_are_not() {
    for rows in [200, 1000] {
        let ((inputs, y), (new, truth)) = (decades(rows, 1), decades(500, 7));
        let [with, without] = [true, false].map(|warps| precise().warps(warps).fit(&inputs, &y).unwrap());
        assert_eq!([warped(&with), warped(&without)], [vec![0], vec![]]);
        assert!(rmse(&with, &new, &truth) < 0.7 * rmse(&without, &new, &truth));
        assert!(with.to_string().contains("read as asinh(") && with.rule_texts()[0].contains("x1'"));
    }
    let (skewed, _) = decades(400, 1);
    let y = noisy(&targets(&skewed, |x| 0.1 * x[0] + (6.0 * x[1]).sin()), 0.05, 2);
    assert_eq!(warped(&precise().fit(&skewed, &y).unwrap()), [0; 0]);
}

#[test]
fn a_warped_model_is_one_model_in_every_form() {
    let ((inputs, y), (new, new_y)) = (decades(300, 1), decades(100, 7));
    let model = precise().fit(&inputs, &y).unwrap();
    let expected = predict(&model, &new);
    let folder = tempfile::tempdir().unwrap();
    for (name, tolerance) in [("m.json", 0.0), ("m.fis", 1e-12), ("m.rules", 0.005)] {
        let notes = model.export(folder.path().join(name), &ExportSettings::default()).unwrap();
        assert_eq!(notes.iter().any(|note| note.starts_with("input 4 takes asinh(")), name == "m.fis");
        let read = Model::load(folder.path().join(name)).unwrap();
        assert!(largest_gap(&predict(&read, &new), &expected) <= tolerance, "{name}");
    }
    for (row, expected) in new.iter().zip(&expected) {
        let mut alone = [0.0];
        model.predict_row(row, &mut alone).unwrap();
        assert!(largest_gap(&[alone[0], model.explain(row).unwrap()[0].value], &[*expected; 2]) < 1e-9);
    }
    let updated = model.update(&Dataset::regression(&new, &new_y).unwrap(), 1.0, &Silent).unwrap();
    let further = Regressor::new().partition(model.rules_to_train().unwrap()).fit(&inputs, &y).unwrap();
    for later in [updated, further] {
        assert!(warped(&later) == [0] && rmse(&later, &new, &new_y) < 2.0 * rmse(&model, &new, &new_y));
    }
}

#[test]
fn a_warp_and_a_hold_can_be_written_by_hand() {
    let text = "hold inputs within half their range beyond it\nload: number; from 0 to 10\n\
                dose: number; read as asinh((x - 1) / 2)\nalways y = 1 + 3 dose' + load";
    let model = Model::from_text(text).unwrap();
    let expected = [1.0 + 3.0 * 2_f64.asinh() + 4.0, 1.0 + 15.0];
    assert!(largest_gap(&predict(&model, &[[4.0, 5.0], [99.0, 1.0]]), &expected) < 1e-12);
    assert!(message(Model::from_text(&text.replace("dose'", "dose"))).contains("rules call it \"dose'\""));
    assert!(message(Model::from_text(&text.replace("/ 2", "/ 0"))).contains("above 0"));
}

#[test]
fn one_far_out_cell_cannot_carry_a_prediction_away() {
    let (inputs, y) = waves(300, 1);
    let model = precise().fit(&inputs, &y).unwrap();
    let far = [[1e6, 0.5, 0.5], [0.5, -1e6, 0.5], [0.5, 0.5, 999.0]];
    assert!(predict(&model, &far).iter().all(|value| value.abs() < 15.0));
    assert_eq!(model.cautions(&far).unwrap().len(), 3);
}

#[test]
fn a_few_inputs_among_hundreds_are_found_and_the_rest_get_no_slope() {
    let truth = |x: &[f64]| 3.0 * x[5] - 2.0 * x[77];
    let (inputs, new) = (normal(80, 300, 1), normal(500, 300, 2));
    let model = precise().fit(&inputs, &noisy(&targets(&inputs, truth), 0.5, 3)).unwrap();
    assert!(rmse(&model, &new, &targets(&new, truth)) < 0.7);
    assert!(model.importance().iter().filter(|(_, share)| *share > 0.0).count() <= 10);
}

#[test]
fn twenty_runs_of_a_central_composite_design_give_their_quadratic() {
    let corners = (0..8).map(|bits| [0, 1, 2].map(|at| f64::from(bits >> at & 1) * 2.0 - 1.0));
    let axial = (0..6).map(|run| [0, 1, 2].map(|at| f64::from(at == run / 2) * [1.68, -1.68][run % 2]));
    let design = Matrix::from_rows(&corners.chain(axial).chain([[0.0; 3]; 6]).collect::<Vec<_>>()).unwrap();
    let surface =
        |x: &[f64]| 80.0 + 3.0 * x[0] - x[2] - 4.0 * x[0] * x[0] - 6.0 * x[1] * x[1] + 2.0 * x[0] * x[1];
    let model = Regressor::new().fit(&design, &noisy(&targets(&design, surface), 0.5, 1)).unwrap();
    let new = uniform(300, 3, 2);
    assert!(rmse(&model, &new, &targets(&new, surface)) < 0.7);
}

#[test]
fn jangs_sinc_surface_is_learned_from_its_grid() {
    let sinc = |x: &[f64]| x.iter().map(|&x| if x == 0.0 { 1.0 } else { x.sin() / x }).product();
    let grid: Vec<[f64; 2]> =
        (0..121).map(|at| [at / 11, at % 11].map(|step| f64::from(2 * step - 10))).collect();
    let grid = Matrix::from_rows(&grid).unwrap();
    let new: Vec<f64> = uniform(1000, 2, 1).values().iter().map(|x| 20.0 * x - 10.0).collect();
    let new = Matrix::new(new, 2).unwrap();
    let hybrid = |shape| Regressor::new().partition(Partition::grid(4, shape)).trainer(Trainer::hybrid());
    for estimator in [Regressor::new(), hybrid(ShapeKind::Gaussian), hybrid(ShapeKind::Bell)] {
        let model = estimator.fit(&grid, &targets(&grid, sinc)).unwrap();
        // A constant has 0.14.
        assert!(rmse(&model, &new, &targets(&new, sinc)) < 0.07, "{}", model.record().method);
    }
}
