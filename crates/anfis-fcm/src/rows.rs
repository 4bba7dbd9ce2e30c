//! The rows of one fit: those that count, scaled and tiled, and a sample of them.

use anfis_core::{
    ColumnSummary, Matrix, Observations, Observer, Result, Scale, Scaling, Tiles, UncheckedSamples,
    UncheckedScaling, ensure, random,
};

use crate::spread_rows;

/// Further starts run on so many rows, or on so many for each cluster if that is more.
const SAMPLE_ROWS: usize = 2000;
const ROWS_PER_CLUSTER: usize = 50;

pub(crate) struct Rows {
    pub tiles: Tiles,
    sample: Option<Tiles>,
    /// If cells are missing, the sample with the columns' means in their place.
    filled_sample: Option<Tiles>,
    pub scaling: Scaling,
    /// In scaled units.
    pub columns: Vec<ColumnSummary>,
    /// The root mean squared distance to the mean.
    pub spread: f64,
    /// The mean weight of a row that has any.
    pub row_weight: f64,
}

impl Rows {
    /// Leaves out the rows without a cell, and those in `ignored`, which is in order.
    pub fn new(
        data: &Observations,
        weights: Option<&[f64]>,
        ignored: &[usize],
        scale: Scale,
        clusters: usize,
    ) -> Result<Self> {
        let counts = |&(row, gaps): &(usize, usize)| {
            gaps < data.columns()
                && weights.is_none_or(|it| it[row] > 0.0)
                && ignored.binary_search(&row).is_err()
        };
        if !data.gaps_per_row().enumerate().all(|row| counts(&row)) {
            let kept: Vec<usize> =
                data.gaps_per_row().enumerate().filter(counts).map(|(row, _)| row).collect();
            ensure!(
                !kept.is_empty(),
                TooFewRows,
                "no row has anything to compare: all are empty, constant or zero"
            );
            let weights: Option<Vec<f64>> = weights.map(|all| kept.iter().map(|&row| all[row]).collect());
            return Self::new(&data.select_rows(&kept)?, weights.as_deref(), &[], scale, clusters);
        }
        let columns = data.summaries(weights)?;
        let filled = data.filled(|_, column| columns[column].mean);
        filled.require_distinct_rows(clusters, weights)?;
        let scaling = scale.fit(&columns);
        let mut sample =
            random::sample(data.rows(), SAMPLE_ROWS.max(ROWS_PER_CLUSTER * clusters), &mut random::seeded(0));
        if filled.pick_rows(&sample).require_distinct_rows(clusters, None).is_err() {
            sample = (0..data.rows()).collect();
        }
        let sampled = |cells| Tiles::of_rows(cells, weights, &sample).scaled(&scaling);
        let tiles = Tiles::new(data.cells(), weights).scaled(&scaling);
        let scaled = scaling.apply_to_summaries(&columns);
        let spread = scaled.iter().map(|column| column.deviation.powi(2)).sum::<f64>().sqrt();
        Ok(Self {
            sample: (sample.len() < data.rows()).then(|| sampled(data.cells())),
            filled_sample: data.has_gaps().then(|| sampled(&filled)),
            row_weight: tiles.total_weight() / data.rows() as f64,
            tiles,
            columns: scaled,
            spread: if spread > 0.0 { spread } else { 1.0 },
            scaling,
        })
    }

    pub fn sample(&self) -> &Tiles {
        self.sample.as_ref().unwrap_or(&self.tiles)
    }

    pub fn has_gaps(&self) -> bool {
        self.filled_sample.is_some()
    }

    /// The mean, as one center.
    pub fn mean(&self) -> Vec<f64> {
        self.columns.iter().map(|column| column.mean).collect()
    }

    /// The centers for start number `index`. The first looks at all rows, so that it finds a small, far
    /// group.
    pub fn seeds(&self, clusters: usize, seed: u64, index: usize, observer: &dyn Observer) -> Result<Matrix> {
        let complete = if index == 0 { &self.tiles } else { self.sample() };
        let own_seed = seed.wrapping_add((index as u64) << 32);
        spread_rows(self.filled_sample.as_ref().unwrap_or(complete), clusters, own_seed, observer)
    }
}
