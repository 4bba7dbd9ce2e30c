//! A mix of the Gaussian process and the forest, in the shares that best predict left-out rows.

use anfis_core::random::Generator;
use anfis_core::{Matrix, Samples, UncheckedSamples};
use anfis_train::Examples;

use crate::forest::Forest;
use crate::process::Process;
use crate::recipe;
use crate::standard::Standard;

pub(crate) struct Mix {
    pub data: Standard,
    pub process: Process,
    forest: Forest,
    /// What multiplies the outputs of each. Their sum departs from the mean, or for classes gives the log
    /// odds.
    factors: [f64; 2],
    /// For each target, the mean squared error on left-out rows, in its own units.
    pub noise: Vec<f64>,
}

impl Mix {
    pub fn fit(examples: &Examples, generator: &mut Generator) -> Option<Self> {
        let data = Standard::of(examples);
        let process = Process::fit(&data, generator)?;
        let forest = Forest::fit(&data, generator);
        let parts = [process.left_out.clone(), votes_as_logarithms(&data, &forest.left_out)];
        let factors = factors(&data, examples.targets(), &parts);
        let noise = squared_errors(&data, &mixed(&data, &parts, factors), examples.targets());
        Some(Self { data, process, forest, factors, noise })
    }

    /// For each target that varies, the share of its variance that is left on left-out rows.
    pub fn unexplained(&self) -> Vec<f64> {
        let variance = |&(mean, unit): &(f64, f64)| {
            if self.data.has_classes { mean * (1.0 - mean) } else { unit * unit }
        };
        self.noise
            .iter()
            .zip(&self.data.target_maps)
            .filter(|(noise, _)| **noise > 0.0)
            .map(|(noise, map)| noise / variance(map).max(f64::MIN_POSITIVE))
            .collect()
    }

    /// The targets in the user's units, or each class's probability.
    pub fn predict(&self, inputs: &Samples) -> Matrix {
        let inputs = self.data.scaled(inputs);
        let votes = votes_as_logarithms(&self.data, &self.forest.predict(&inputs));
        mixed(&self.data, &[self.process.predict(&inputs), votes], self.factors)
    }
}

/// Numbers stay as they are.
fn votes_as_logarithms(data: &Standard, outputs: &Matrix) -> Matrix {
    if !data.has_classes {
        return outputs.clone();
    }
    let floor = recipe::EVEN_VOTES / outputs.columns() as f64;
    let cells = outputs.values().iter().zip(data.target_maps.iter().cycle());
    let logarithms = cells.map(|(departure, (share, _))| ((share + departure).max(0.0) + floor).ln());
    Matrix::computed(logarithms.collect::<Vec<_>>(), outputs.columns())
}

fn mixed(data: &Standard, [first, second]: &[Matrix; 2], factors: [f64; 2]) -> Matrix {
    let pairs = first.values().iter().zip(second.values());
    let mut values: Vec<f64> =
        pairs.map(|(first, second)| factors[0] * first + factors[1] * second).collect();
    for row in values.chunks_exact_mut(first.columns()) {
        if data.has_classes {
            let highest = row.iter().copied().fold(f64::MIN, f64::max);
            row.iter_mut().for_each(|score| *score = (*score - highest).exp());
            let total: f64 = row.iter().sum();
            row.iter_mut().for_each(|odds| *odds /= total);
        } else {
            row.iter_mut()
                .zip(&data.target_maps)
                .for_each(|(value, (offset, unit))| *value = offset + unit * *value);
        }
    }
    Matrix::computed(values, first.columns())
}

fn squared_errors(data: &Standard, predicted: &Matrix, actual: &Samples) -> Vec<f64> {
    let of_target = |target: usize| {
        let pairs = predicted.column(target).zip(actual.column(target)).zip(&data.weights);
        pairs.map(|((predicted, actual), weight)| weight * (predicted - actual).powi(2)).sum::<f64>()
            / data.rows() as f64
    };
    (0..actual.columns()).map(of_target).collect()
}

/// Minus the log likelihood of some predictions.
fn misfit(data: &Standard, predicted: &Matrix, actual: &Samples) -> f64 {
    if !data.has_classes {
        let errors = squared_errors(data, predicted, actual).into_iter().zip(&data.target_maps);
        return errors
            .map(|(error, (_, unit))| 0.5 * data.rows() as f64 * (error / (unit * unit) + 1e-12).ln())
            .sum();
    }
    let rows = predicted.iter().zip(actual.largest_per_row()).zip(&data.weights);
    rows.map(|((chances, class), weight)| -weight * (chances[class] + recipe::LEAST_PROBABILITY).ln()).sum()
}

/// The likeliest share of the process and gain on the whole, each found in turn on a grid.
fn factors(data: &Standard, actual: &Samples, parts: &[Matrix; 2]) -> [f64; 2] {
    let (units, deviation) = match data.has_classes {
        true => (recipe::TO_LOG_ODDS, recipe::GAIN_OF_CLASSES),
        false => ([1.0; 2], recipe::GAIN_OF_NUMBERS),
    };
    // The gain is in prior deviations.
    let factors = |share: f64, gain: f64| {
        [share * units[0], (1.0 - share) * units[1]].map(|it| it * (gain * deviation).exp())
    };
    let cost = |share: f64, gain: f64| {
        let prior = ((share - recipe::SHARE.0) / recipe::SHARE.1).powi(2) + gain * gain;
        misfit(data, &mixed(data, parts, factors(share, gain)), actual) + 0.5 * prior
    };
    let (mut share, mut gain) = (recipe::SHARE.0, 0.0);
    for _ in 0..2 {
        gain = cheapest((-6..=6).map(|halves| f64::from(halves) / 2.0), |gain| cost(share, gain));
        share = cheapest((0..=10).map(|tenths| f64::from(tenths) / 10.0), |share| cost(share, gain));
    }
    factors(share, gain)
}

pub(crate) fn cheapest(candidates: impl IntoIterator<Item = f64>, cost: impl Fn(f64) -> f64) -> f64 {
    let costs = candidates.into_iter().map(|candidate| (candidate, cost(candidate)));
    costs.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |(candidate, _)| candidate)
}
