//! Weighing rows by their class.

use anfis_core::{Result, check, error};
use anfis_table::Note;

use crate::Dataset;

#[derive(Clone, Debug, Default)]
pub(crate) struct ClassWeights {
    pub balanced: bool,
    pub by_label: Vec<(String, f64)>,
}

impl ClassWeights {
    /// The rows with the weights that `training`'s classes get, and without those that weigh nothing.
    pub fn apply<'a>(&self, training: &Dataset, data: &'a Dataset) -> Result<Dataset<'a>> {
        let examples = &data.examples;
        let mut weighted = examples.view();
        if self.balanced || !self.by_label.is_empty() {
            let factors = self.factors(training)?;
            let classes = examples.targets().largest_per_row();
            let weight = |row: usize| factors[classes[row]] * examples.weights().map_or(1.0, |own| own[row]);
            weighted = weighted.weighted((0..classes.len()).map(weight).collect::<Vec<_>>())?;
        }
        let weighted = data.with_examples(weighted);
        match weighted.examples.weights() {
            Some(weights) if weights.contains(&0.0) => {
                weighted.select(&(0..weights.len()).filter(|&row| weights[row] > 0.0).collect::<Vec<_>>())
            }
            _ => Ok(weighted),
        }
    }

    /// A class may be absent from one fold or batch, so its weight is no error.
    pub fn notes(&self, data: &Dataset) -> Vec<Note> {
        let labels = data.schema.target().classes().unwrap_or_default();
        self.by_label
            .iter()
            .filter(|(label, _)| !labels.contains(label))
            .map(|(label, _)| Note::AbsentClass(label.clone()))
            .collect()
    }

    fn factors(&self, data: &Dataset) -> Result<Vec<f64>> {
        let (Some(labels), Some(classes)) = (data.schema.target().classes(), data.classes()) else {
            return Err(error!(Incompatible, "class weights need a target of classes"));
        };
        let mut sizes = vec![0.0; labels.len()];
        for (row, &class) in classes.iter().enumerate() {
            sizes[class] += data.examples.weights().map_or(1.0, |own| own[row]);
        }
        let total: f64 = sizes.iter().sum();
        let mut factors: Vec<f64> =
            sizes.iter().map(|&size| if self.balanced && size > 0.0 { total / size } else { 1.0 }).collect();
        for (label, weight) in &self.by_label {
            check::non_negative("class_weight", *weight)?;
            if let Some(class) = labels.iter().position(|known| known == label) {
                factors[class] *= weight;
            }
        }
        Ok(factors)
    }
}
