//! A schema as the model file holds it.

use anfis_core::{Error, Result};
use anfis_table::{Bounds, Encoding, Schema, Source, Target};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct SchemaFile {
    sources: Vec<SourceFile>,
    target: TargetFile,
    horizon: usize,
    file_columns: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    missing_marks: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bounds: Option<(Option<f64>, Option<f64>)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    threshold: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct SourceFile {
    name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lag: Option<usize>,
    encoding: EncodingFile,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    marks_missing: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum EncodingFile {
    Number { fill: Option<f64> },
    Categories { levels: Vec<String>, shares: Vec<f64> },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum TargetFile {
    Numbers(Vec<String>),
    Classes { column: String, labels: Vec<String> },
}

impl From<&Schema> for SchemaFile {
    fn from(schema: &Schema) -> Self {
        let source = |Source { name, lag, encoding, marks_missing }| {
            let encoding = match encoding {
                Encoding::Number { fill } => EncodingFile::Number { fill },
                Encoding::Categories { levels, shares } => EncodingFile::Categories { levels, shares },
            };
            SourceFile { name, lag, encoding, marks_missing }
        };
        let finite = |end: f64| end.is_finite().then_some(end);
        Self {
            sources: schema.sources().iter().cloned().map(source).collect(),
            target: match schema.target().clone() {
                Target::Numbers(columns) => TargetFile::Numbers(columns),
                Target::Classes { column, labels } => TargetFile::Classes { column, labels },
            },
            horizon: schema.horizon(),
            file_columns: schema.file_columns().to_vec(),
            missing_marks: schema.missing_marks().to_vec(),
            threshold: schema.threshold(),
            bounds: Some(schema.bounds())
                .filter(|it| !it.is_open())
                .map(|it| (finite(it.low()), finite(it.high()))),
        }
    }
}

impl TryFrom<SchemaFile> for Schema {
    type Error = Error;

    fn try_from(file: SchemaFile) -> Result<Self> {
        let source = |SourceFile { name, lag, encoding, marks_missing }| {
            let encoding = match encoding {
                EncodingFile::Number { fill } => Encoding::Number { fill },
                EncodingFile::Categories { levels, shares } => Encoding::Categories { levels, shares },
            };
            Source { name, lag, encoding, marks_missing }
        };
        let target = match file.target {
            TargetFile::Numbers(columns) => Target::Numbers(columns),
            TargetFile::Classes { column, labels } => Target::Classes { column, labels },
        };
        let sources = file.sources.into_iter().map(source).collect();
        let (low, high) = file.bounds.unwrap_or_default();
        Self::new(sources, target, file.horizon)?
            .with_file_columns(file.file_columns)
            .with_missing_marks(file.missing_marks)
            .with_threshold(file.threshold)?
            .with_bounds(Bounds::new(low.unwrap_or(f64::NEG_INFINITY), high.unwrap_or(f64::INFINITY))?)
    }
}
