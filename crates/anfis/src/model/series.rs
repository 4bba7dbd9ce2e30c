//! Continuing a series.

use anfis_core::{Matrix, Result, UncheckedSamples, check, ensure};
use anfis_table::{Note, Table};

use super::Model;

const MAX_STEPS: usize = 100_000;

impl Model {
    /// The next `steps` values after the last row that has its targets, oldest row first. Each
    /// forecast feeds the later ones. Other inputs come from any rows after that one, and then
    /// keep their last value.
    ///
    /// # Errors
    /// If the model was fitted without lags, the series is too short, or the forecast grows without bound.
    pub fn forecast(&self, series: &Table, steps: usize) -> Result<Matrix> {
        Ok(self.forecast_with_cautions(series, steps)?.0)
    }

    /// The same, with [`cautions`](Self::cautions) on the values that it rests on.
    ///
    /// # Errors
    /// As [`forecast`](Self::forecast).
    pub fn forecast_with_cautions(&self, series: &Table, steps: usize) -> Result<(Matrix, Vec<Note>)> {
        ensure!(
            self.schema.horizon() > 0,
            Incompatible,
            "this model was fitted without lags, so it cannot continue a series"
        );
        check::setting("steps", steps, (1..=MAX_STEPS).contains(&steps), "from 1 to 100,000")?;
        let targets = self.schema.target().columns();
        let lead = self.schema.lead();
        let columns: Vec<&[f64]> = targets.iter().map(|name| series.numbers(name)).collect::<Result<_>>()?;
        let complete = |row: &usize| columns.iter().all(|column| !column[*row].is_nan());
        let known = (0..series.rows()).rfind(complete).map_or(0, |last| last + 1);
        ensure!(
            known >= lead,
            TooFewRows,
            "a forecast needs the last {lead} values of the series, and there are {known}"
        );

        let mut table = series.select(&(0..known + steps).collect::<Vec<_>>()).carried_forward();
        let mut forecasts = Vec::new();
        for row in known..known + steps {
            let predicted = self.predict(&self.schema.encode_rows(&table, row..row + 1)?)?;
            targets
                .iter()
                .zip(predicted.values())
                .try_for_each(|(name, &value)| table.set(name, row, value))?;
            forecasts.extend_from_slice(predicted.values());
        }
        let cautions = self.cautions(&self.schema.encode_rows(&table, known..known + steps)?)?;
        Ok((Matrix::computed(forecasts, targets.len()), cautions))
    }
}
