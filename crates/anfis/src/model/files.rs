//! Saving, loading and exporting.

use std::path::Path;

use anfis_core::{Error, Locate, Result, ensure, error};
use anfis_formats::json::clusters;
use anfis_formats::json::model::{self as file, Contents};
use anfis_formats::{c, fis, foreign};
use anfis_model::Inference;
use anfis_rules::RuleBase;
use anfis_table::Encoding;

use super::text::special_kind;
use super::{Model, Predictor};

/// The name of a C function or `.fis` system, and whether C computes in `float`.
pub type ExportSettings = c::Settings;

impl Model {
    /// The text of a model file.
    ///
    /// # Errors
    /// If it cannot be put as JSON.
    pub fn to_json(&self) -> Result<String> {
        let predictor = match &self.predictor {
            Predictor::Rules(inference) => file::Predictor::Rules(inference.rules().clone()),
            Predictor::Functions(functions) => file::Predictor::Functions(functions.clone()),
        };
        file::to_json(Contents {
            schema: self.schema.clone(),
            predictor,
            baseline: self.baseline.clone(),
            record: self.record.clone(),
        })
    }

    /// Reads the text of a model file.
    ///
    /// # Errors
    /// If it is newer than this release, cut short, or inconsistent.
    pub fn from_json(text: &str) -> Result<Self> {
        file::from_json(text, |Contents { schema, predictor, baseline, record }| {
            let predictor = match predictor {
                file::Predictor::Rules(base) => {
                    Predictor::of_rules(base, schema.target().classes().is_some())
                }
                file::Predictor::Functions(functions) => Predictor::Functions(functions),
            };
            Self::new(schema, predictor, baseline, record)
        })
    }

    /// Reads the bytes of a model file, a `.fis` file or rule text, which their contents tell apart.
    ///
    /// # Errors
    /// As [`from_json`](Self::from_json), [`fis::read`] and [`from_text`](Self::from_text).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (text, ..) = anfis_disk::guess_encoding(bytes).decode(bytes);
        if text.trim_start().starts_with('{') {
            return Self::from_json(&text).map_err(|cause| match clusters::holds_clusters(text.as_bytes()) {
                true => error!(Incompatible, "this holds clusters, which only assign rows, and no model"),
                false => cause,
            });
        }
        Self::from_rules_as_text(&text).or_else(|cause| foreign::check_text(&text).and(Err(cause)))
    }

    fn from_rules_as_text(text: &str) -> Result<Self> {
        let lower = text.to_ascii_lowercase();
        if lower.lines().any(|line| line.trim_start().starts_with("[system]")) {
            return Self::from_rules(fis::read(text)?);
        }
        let is_grammar = |word: &str| ["if", "then", "always", "starts", "predict"].contains(&word);
        ensure!(
            lower.split_whitespace().any(is_grammar),
            Malformed,
            "this is neither an anfis model nor a .fis file, nor has it rules such as \"if x is \
             high then y +3\""
        );
        Self::from_text(text)
    }

    /// Opens a model file, a `.fis` file or rule text.
    ///
    /// # Errors
    /// If it cannot be read, and as [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        Self::from_bytes(&anfis_disk::read(path)?)
            .or_else(|cause| foreign::check_extension(&extension).and(Err(cause)))
            .map_err(|cause| cause.in_file(path.display()))
    }

    /// Writes a model file, whole or not at all.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        anfis_disk::write(path.as_ref(), self.to_json()?.as_bytes())
    }

    /// Writes the format that the extension names: `.rules`, `.xlsx`, `.fis`, `.c`, `.onnx` or `.json`.
    /// Returns notes on what the user of that file must know.
    ///
    /// # Errors
    /// If the format cannot hold this model, or the file cannot be written.
    pub fn export(&self, path: impl AsRef<Path>, settings: &ExportSettings) -> Result<Vec<String>> {
        let path = path.as_ref();
        let format = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        foreign::check_extension(&format).map_err(|cause| cause.in_file(path.display()))?;
        if !["rules", "xlsx", "fis", "c", "onnx", "json"].contains(&format.as_str()) {
            return Err(error!(Unsupported, "the name must end in .rules, .xlsx, .fis, .c, .onnx or .json")
                .in_file(path.display()));
        }
        if settings.float && format != "c" {
            return Err(Error::Inapplicable { name: "float", method: format!("a .{format} file") });
        }
        let mut notes = Vec::new();
        let bytes = match (format.as_str(), &self.predictor) {
            ("json", _) => self.to_json()?.into_bytes(),
            (_, Predictor::Functions(_)) => {
                return Err(error!(
                    Unsupported,
                    "fuzzy functions have no rules, so a .{format} file cannot hold them; use .json"
                ));
            }
            ("xlsx" | "onnx", Predictor::Rules(inference))
                if let Some(kind) = special_kind(inference.rules()) =>
            {
                return Err(error!(
                    Unsupported,
                    "a .{format} file cannot hold {kind} rules; export them as .c or .fis"
                ));
            }
            ("rules", _) => self.to_text()?.into_bytes(),
            ("xlsx", Predictor::Rules(inference)) => {
                notes.push(
                    "type the inputs in row 2 of the sheet Predict, and copy that row down for more"
                        .to_owned(),
                );
                self.workbook(inference)?
            }
            (_, Predictor::Rules(inference)) => {
                self.for_engine(&format, &self.with_raw_inputs(inference, &mut notes)?, settings, &mut notes)?
            }
        };
        anfis_disk::write(path, &bytes).map(|()| notes)
    }

    #[cfg(feature = "xlsx")]
    fn workbook(&self, inference: &Inference) -> Result<Vec<u8>> {
        let labeled = self.labeled_rules().unwrap_or_else(|| inference.rules().clone());
        anfis_formats::xlsx::write(
            &self.schema,
            inference,
            &anfis_formats::text::wording(&self.schema, &labeled),
        )
    }

    #[cfg(not(feature = "xlsx"))]
    fn workbook(&self, _: &Inference) -> Result<Vec<u8>> {
        Err(error!(Unsupported, "writing .xlsx needs the xlsx feature of the anfis crate"))
    }

    /// The rules for an engine that takes only numbers, with the name of each indicator saying what to give
    /// it.
    fn with_raw_inputs(&self, inference: &Inference, notes: &mut Vec<String>) -> Result<Inference> {
        if self.schema.sources().iter().any(|source| matches!(source.encoding, Encoding::Categories { .. })) {
            notes.push(
                "each category is an input of its own, named like column=level, that takes 1 or 0".to_owned(),
            );
        }
        let (mut inputs, outputs, rules, logic) = inference.rules().clone().into_parts();
        for (source, span) in self.schema.spans().filter(|(source, _)| source.has_missing_indicator()) {
            let (Encoding::Number { fill: Some(fill) }, name) = (&source.encoding, &source.name) else {
                continue;
            };
            notes
                .push(format!("where {name:?} is missing, give {fill} for it, and 1 for the input after it"));
            inputs[span.start + 1].name += &format!(":{fill}");
        }
        Ok(Inference::new(RuleBase::new(inputs, outputs, rules, logic)?).with_readout(inference.readout()))
    }

    fn for_engine(
        &self,
        format: &str,
        inference: &Inference,
        settings: &ExportSettings,
        notes: &mut Vec<String>,
    ) -> Result<Vec<u8>> {
        match format {
            "c" => Ok(c::write(inference, &self.schema, &self.to_text()?, settings)?.into_bytes()),
            #[cfg(feature = "onnx")]
            "onnx" => anfis_formats::onnx::write(inference, &self.schema),
            #[cfg(not(feature = "onnx"))]
            "onnx" => Err(error!(Unsupported, "writing .onnx needs the onnx feature of the anfis crate")),
            _ => {
                ensure!(
                    self.schema.bounds().is_open(),
                    Unsupported,
                    "a .fis file cannot keep predictions within bounds; export it as .c, .onnx or .xlsx"
                );
                ensure!(
                    self.schema.threshold().is_none(),
                    Unsupported,
                    "a .fis file cannot hold a threshold; export it as .c, .onnx or .xlsx"
                );
                let written = fis::write(inference.rules(), &settings.prefix)?;
                notes.extend(written.notes);
                if self.classes().is_some() {
                    notes.push(
                        "each class is an output; the highest score wins, and their softmax gives \
                        probabilities"
                            .to_owned(),
                    );
                }
                Ok(written.text.into_bytes())
            }
        }
    }
}
