//! The model file.

use anfis_core::{Result, error};
use anfis_functions::FittedFunctions;
use anfis_record::Record;
use anfis_rules::RuleBase;
use anfis_table::Schema;
use serde::{Deserialize, Serialize};

use super::envelope::{self, Document};
use super::functions::FunctionsFile;
use super::record::RecordFile;
use super::rules::RulesFile;
use super::schema::SchemaFile;

/// What a model file holds. Each part has passed its own checks.
#[derive(Clone, Debug)]
pub struct Contents {
    /// The columns read and predicted.
    pub schema: Schema,
    /// What predicts.
    pub predictor: Predictor,
    /// The linear model of the training rows, for comparison.
    pub baseline: Option<RuleBase>,
    /// Facts about the fit.
    pub record: Record,
}

/// What predicts.
#[derive(Clone, Debug)]
pub enum Predictor {
    /// A rule base.
    Rules(RuleBase),
    /// Fuzzy functions.
    Functions(FittedFunctions),
}

#[derive(Serialize, Deserialize)]
struct ModelFile {
    schema: SchemaFile,
    predictor: PredictorFile,
    baseline: Option<RulesFile>,
    record: RecordFile,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum PredictorFile {
    Rules(RulesFile),
    Functions(FunctionsFile),
}

impl Document for ModelFile {
    const FORMAT: &str = "anfis-model";
    const VERSION: u64 = 2;
}

/// The text of a model file. Numbers read back exactly.
///
/// # Errors
/// If it cannot be put as JSON.
pub fn to_json(contents: Contents) -> Result<String> {
    envelope::to_string(&ModelFile {
        schema: (&contents.schema).into(),
        predictor: match contents.predictor {
            Predictor::Rules(base) => PredictorFile::Rules(base.into()),
            Predictor::Functions(functions) => PredictorFile::Functions(functions.into()),
        },
        baseline: contents.baseline.map(RulesFile::from),
        record: contents.record.into(),
    })
}

/// Reads the text of a model file, and hands its contents to `assemble`, which checks them against
/// each other.
///
/// # Errors
/// If it is of another format or a newer version, cut short, damaged or inconsistent.
pub fn from_json<T>(text: &str, assemble: impl FnOnce(Contents) -> Result<T>) -> Result<T> {
    let file: ModelFile = envelope::from_str(text)?;
    Contents::of(file)
        .and_then(assemble)
        .map_err(|cause| error!(Malformed, "the file is inconsistent: {cause}"))
}

impl Contents {
    fn of(file: ModelFile) -> Result<Self> {
        Ok(Self {
            schema: file.schema.try_into()?,
            predictor: match file.predictor {
                PredictorFile::Rules(rules) => Predictor::Rules(rules.try_into()?),
                PredictorFile::Functions(functions) => Predictor::Functions(functions.try_into()?),
            },
            baseline: file.baseline.map(RuleBase::try_from).transpose()?,
            record: file.record.try_into()?,
        })
    }
}
