//! A setting takes effect or is refused. None is ignored.

use anfis::{
    Chiu, Classifier, Dataset, Error, FuzzyCMeans, FuzzyFunctions, Options, Partition, Purpose, Regressor,
    Result, ShapeKind, Silent, Subtractive, Trainer,
};

use crate::{grades, predict, waves};

fn refused<T>(outcome: Result<T>) -> &'static str {
    match outcome {
        Err(Error::Inapplicable { name, .. }) => name,
        Err(other) => panic!("refused for another reason: {other}"),
        Ok(_) => panic!("this should be refused"),
    }
}

fn options(text: &str) -> Options {
    text.split_whitespace().map(|pair| pair.split_once('=').unwrap()).collect()
}

#[test]
fn a_method_refuses_the_settings_of_another_in_any_order() {
    let (inputs, y) = waves(60, 1);
    let new = Regressor::new;
    for (estimator, name) in [
        (new().functions(FuzzyFunctions::new()).trainer(Trainer::hybrid()), "trainer"),
        (new().trainer(Trainer::hybrid()).functions(FuzzyFunctions::new()), "trainer"),
        (new().functions(FuzzyFunctions::new()).epochs(5), "epochs"),
        (new().partition(Subtractive::new()).rules(3), "rules"),
        (new().rules(3).partition(FuzzyCMeans::new(2)), "rules"),
        (new().partition(Partition::Grid(vec![(2, ShapeKind::Bell); 3])).shape(ShapeKind::Triangle), "shape"),
        (new().choose_kernel_width(), "choose_kernel_width"),
        (new().trainer(Trainer::least_squares()).epochs(5), "epochs"),
        (new().trainer(Trainer::hybrid().batch(16)), "batch"),
        (new().trainer(Trainer::backprop().forgetting(0.9)), "forgetting"),
        (new().trainer(Trainer::levenberg_marquardt().step(0.1)), "step"),
        (new().trainer(Trainer::online().patience(Some(3))), "patience"),
    ] {
        assert_eq!(refused(estimator.fit(&inputs, &y)), name);
    }
    assert_eq!(refused(Subtractive::new().clusters(2).accept(0.9).fit(&inputs)), "accept");
    assert_eq!(refused(Classifier::new().chiu(Chiu::new()).rules(4).fit(&inputs, &grades(&y))), "rules");
}

#[test]
fn the_seed_of_an_estimator_reaches_its_parts_unless_they_have_their_own() {
    let (inputs, y) = waves(300, 2);
    let fit = |trainer: Trainer, seed: u64| {
        let estimator = Regressor::new().partition(Subtractive::new()).validation_fraction(0.0);
        predict(&estimator.trainer(trainer.epochs(2)).seed(seed).fit(&inputs, &y).unwrap(), &inputs)
    };
    assert_ne!(fit(Trainer::backprop(), 1), fit(Trainer::backprop(), 2));
    assert_eq!(fit(Trainer::backprop().seed(1), 2), fit(Trainer::backprop(), 1));
}

/// Each setting with a value, and the others that it needs.
const EXAMPLES: [(&str, &str); 56] = [
    ("noise=true", "clusters=3"),
    ("noise_distance=0.2", "clusters=3"),
    ("standardize_rows=true", "clusters=3"),
    ("distance=cosine", "clusters=3 scale=none"),
    ("starts=1", "clusters=25"),
    ("regularization=50", "method=gath-geva clusters=3"),
    ("type_2=true", "trainer=least-squares"),
    ("lock=x1", "epochs=5"),
    ("free=true", "epochs=5"),
    ("population=5", "trainer=ga epochs=3"),
    ("threshold=0.2", "rules=1"),
    ("select_inputs=true", "rules=1"),
    ("no_warps=true", "style=precise"),
    ("style=plain", "rules=1"),
    ("increasing=x1", ""),
    ("decreasing=x2", ""),
    ("bounds=0,2", "rules=1"),
    ("model=fuzzy-functions", ""),
    ("partition=subtractive", "trainer=least-squares"),
    ("method=subtractive", "clusters=3"),
    ("trainer=lm", "rules=3 epochs=2"),
    ("rules=3", "epochs=2"),
    ("clusters=7", ""),
    ("radius=0.8", "partition=subtractive trainer=least-squares"),
    ("mfs=3", "partition=grid trainer=least-squares"),
    ("mf_type=triangle", "mfs=2 trainer=least-squares"),
    ("epochs=3", "trainer=hybrid rules=3"),
    ("preset=matlab", "epochs=2"),
    ("kernel=cauchy", "partition=fcm trainer=least-squares"),
    ("kernel_width=0.3", "partition=kernel-fcm trainer=least-squares"),
    ("fuzzifier=1.3", "partition=fcm trainer=least-squares"),
    ("scale=none", "clusters=3"),
    ("seed=5", "rules=3 epochs=2"),
    ("validation_fraction=0.5", "trainer=least-squares"),
    ("balanced=true", "trainer=least-squares"),
    ("class_weight=low=5", "trainer=least-squares"),
    ("order=0", "trainer=least-squares"),
    ("ridge=3", "trainer=least-squares"),
    ("patience=1", "trainer=backprop step=0.5 epochs=40"),
    ("step=0.1", "trainer=hybrid epochs=3"),
    ("step_decrease=0.3", "trainer=hybrid step=2 epochs=30"),
    ("step_increase=2", "trainer=hybrid step=0.0001 epochs=12"),
    ("batch=8", "trainer=backprop epochs=2"),
    ("forgetting=0.9", "trainer=online"),
    ("two_sided=true", "model=chiu radius=0.5 epochs=20"),
    ("improved=true", "model=fuzzy-functions rules=2"),
    ("transforms=exp", "model=fuzzy-functions rules=2"),
    ("alpha_cut=0.3", "model=fuzzy-functions rules=2"),
    ("neighbors=2", "model=fuzzy-functions rules=2 improved=true"),
    ("squash=3", "method=subtractive"),
    ("accept=0.16", "method=subtractive squash=0.7"),
    ("reject=0.45", "method=subtractive"),
    ("all_pairs=true", "method=subtractive"),
    ("max_iterations=1", "clusters=3"),
    ("tolerance=0.1", "clusters=3"),
    ("init=subtractive", "clusters=3 max_iterations=2"),
];

#[test]
fn every_setting_in_the_table_changes_the_result() {
    let (inputs, y) = waves(120, 3);
    let inputs: Vec<[f64; 3]> = inputs.iter().map(|row| [10.0 * row[0], row[1], row[2]]).collect();
    let numbers = Dataset::regression(&inputs, &y).unwrap();
    let classes = Dataset::classification(&inputs, &grades(&y)).unwrap();
    let two_classes =
        Dataset::classification(&inputs, &y.iter().map(|&y| y > 2.8).collect::<Vec<_>>()).unwrap();
    let sums: Vec<f64> = inputs.iter().zip(0..).map(|(x, row)| x[0] + f64::from(row).sin()).collect();
    let with_an_idle_input = Dataset::regression(&inputs, &sums).unwrap();
    let (doses, effects) = crate::decades(120, 3);
    let skewed = Dataset::regression(&doses, &effects).unwrap();
    let given_rules = "x1: low 0, high 10\nx2, x3: number\n\
                       if x1 is low then y is small (2)\nif x1 is high then y is large (3)";
    let given_rules = anfis::Model::from_text(given_rules).unwrap().rules_to_train().unwrap();
    for setting in Options::SETTINGS {
        let is_of_setting = |example: &&(&str, &str)| example.0.split('=').next() == Some(setting.name);
        let (given, others) = EXAMPLES.iter().find(is_of_setting).expect(setting.name);
        let has_classes = ["balanced", "class_weight", "two_sided"].contains(&setting.name);
        let data = match setting.name {
            "threshold" => &two_classes,
            "no_warps" => &skewed,
            "select_inputs" => &with_an_idle_input,
            _ if has_classes => &classes,
            _ => &numbers,
        };
        let result = |text: &str| {
            if setting.name == "all_pairs" {
                // It changes how the centers are found, and must not change which.
                format!("{:?}", options(text).clustering().unwrap())
            } else if !setting.purposes.contains(&Purpose::Fit)
                || others.contains("method")
                || others.contains("clusters")
            {
                let clusters =
                    options(text).clustering().unwrap().fit(data.examples().inputs(), None, &Silent);
                format!("{:?}", clusters.unwrap().centers())
            } else {
                let start = ["lock", "free"].contains(&setting.name).then(|| given_rules.clone());
                options(text).fit(data, None, start, &Silent).expect(text).to_json().unwrap()
            }
        };
        assert!(result(&format!("{given} {others}")) != result(others), "{given} changes nothing");
    }
}

#[test]
fn named_settings_that_do_not_apply_are_refused_or_listed() {
    let (inputs, y) = waves(60, 4);
    let data = Dataset::regression(&inputs, &y).unwrap();
    let given = options("model=fuzzy-functions epochs=3");
    assert_eq!(refused(given.estimator(&data, None)), "epochs");
    let lenient = given.lenient();
    assert!(lenient.estimator(&data, None).is_ok());
    assert_eq!(lenient.unused(), ["epochs"]);
    assert!(options("epoch=3").lenient().estimator(&data, None).unwrap_err().to_string().contains("epoch"));
    assert_eq!(refused(options("clusters=3 method=subtractive accept=0.4").clustering()), "accept");
}

#[test]
fn a_regressor_refuses_classes_and_a_classifier_numbers() {
    let (inputs, y) = waves(30, 5);
    let classes = Dataset::classification(&inputs, &grades(&y)).unwrap();
    assert!(matches!(Regressor::new().fit_dataset(&classes), Err(Error::Incompatible(_))));
    let numbers = Dataset::regression(&inputs, &y).unwrap();
    assert!(matches!(Classifier::new().fit_dataset(&numbers), Err(Error::Incompatible(_))));
}

#[test]
fn an_update_refuses_columns_in_another_order() {
    let (inputs, y) = waves(30, 6);
    let named = |names| Dataset::regression(&inputs, &y).unwrap().named(names, &["y"]).unwrap();
    let model = Regressor::new().trainer(Trainer::online()).fit_dataset(&named(&["p", "q", "r"])).unwrap();
    assert!(matches!(model.update(&named(&["q", "p", "r"]), 1.0, &Silent), Err(Error::Incompatible(_))));
}
