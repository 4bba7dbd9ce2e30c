//! Readable fuzzy if-then rules that predict well.
//!
//! ```
//! use anfis::Regressor;
//!
//! let inputs: Vec<[f64; 1]> = (0..200).map(|step| [step as f64 / 20.0]).collect();
//! let targets: Vec<f64> = inputs.iter().map(|[x]| x.sin()).collect();
//! let model = Regressor::new().fit(&inputs, &targets)?;
//! assert!((model.predict(&[[2.0]])?[0][0] - 2f64.sin()).abs() < 0.01);
//! println!("{model}");
//! # Ok::<(), anfis::Error>(())
//! ```
//!
//! A [`Regressor`] or [`Classifier`] holds settings, and fitting gives an immutable [`Model`]. For
//! named columns, text, missing cells or a series, make a [`Dataset`] from a [`Table`], or read one
//! from a `DataFile`.
//!
//! | Feature | What it adds | Default |
//! |---|---|---|
//! | `read` | `DataFile`, which reads text, workbook, MAT and ARFF tables as people save them | yes |
//! | `typing` | `typing`, which types text that is in memory as `read` types a file's | yes |
//! | `report` | `Model::report`, one HTML page of rules and charts, and `cluster_plot` | yes |
//! | `onnx` | Export to `.onnx` | yes |
//! | `xlsx` | Export to `.xlsx` | yes |
//! | `ndarray`, `faer` | Those crates' matrices as rows | no |

mod cluster_model;
mod comparison;
#[cfg(feature = "read")]
mod data_file;
mod dataset;
mod estimator;
mod fit;
mod model;
mod options;
#[cfg(feature = "report")]
mod report;
mod style;
pub mod synthetic;
mod validation;

pub use anfis_cluster as cluster;
pub use anfis_cluster::{ClusterMethod, FuzzyCMeans, Kernel, Subtractive};
pub use anfis_core::split::{Split, Splitter};
pub use anfis_core::{
    AsObservations, AsSamples, ColumnSummary, Error, Fault, Matrix, Observations, Observer, Progress, Result,
    Samples, Scale, Scaling, Silent, Spelling, Stop,
};
pub use anfis_functions::{FittedFunctions, FuzzyFunctions, ImprovedClusters, Transform};
pub use anfis_model::{Contribution, Coverage, Explanation};
pub use anfis_plain::Direction;
#[cfg(feature = "read")]
pub use anfis_read::{Columns, FileTable, Points, Reading, Renames, Separator, Task};
pub use anfis_record::{
    Factor, HeldOut, OtherStyle, Record, Refinement, RuleSummary, RuleWords, Scoring, Spread, metrics,
};
#[cfg(feature = "report")]
pub use anfis_report::{Figure, cluster_plot};
pub use anfis_rules as rules;
pub use anfis_rules::{RuleBase, ShapeKind};
pub use anfis_table as table;
pub use anfis_table::{Bounds, Cells, Lags, Note, Schema, Selection, Table, Target};
pub use anfis_train::{Epoch, Examples, History, Measure, Memory, Method, Trained, Trainer};
pub use cluster_model::ClusterModel;
pub use comparison::{Comparison, Contender, Performance};
#[cfg(feature = "read")]
pub use data_file::{DataFile, Predictions};
pub use dataset::Dataset;
pub use estimator::{Classes, Classifier, Estimator, Numbers, Predicts, Regressor, TakesClasses};
pub use fit::{Chiu, Partition};
pub use model::{Evaluation, ExportSettings, Model};
pub use options::{Clustered, Clustering, Options, Purpose, Setting, SettingInfo};
#[cfg(feature = "report")]
pub use report::Report;
pub use style::Style;
pub use validation::{Fold, Folding, OverFolds, Validation};

/// Files other than a whole model's, which [`Model`] saves, loads and exports itself.
pub mod formats {
    pub use anfis_disk as disk;
    pub use anfis_formats::fis;
    pub use anfis_formats::json::clusters;
}

/// How cells of text become numbers, dates, labels or missing cells.
#[cfg(feature = "typing")]
pub mod typing {
    pub use anfis_typing::dates::DateOrder;
    pub use anfis_typing::number::Decimal;
    pub use anfis_typing::{FrameColumn, TypedFrame, Typing};
}
