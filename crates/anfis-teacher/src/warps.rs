//! Choosing for each input whether rules read it as it is or on a logarithmic scale.
//!
//! An input's own values say which warp would even them out. The evidence of a ridge regression on all inputs
//! then says how much of it to take, if any.

use anfis_core::{Result, random};
use anfis_rules::{Input, Warp, rounded};
use anfis_train::Examples;
use anfis_train::linalg::{Cholesky, product};
use faer::Mat;

use crate::mix::cheapest;
use crate::recipe;
use crate::standard::Standard;

/// One way to read an input.
#[derive(Clone, Copy)]
struct Offer {
    warp: Option<Warp>,
    /// The squared correlation of the values so read with even ones of the same order.
    evenness: f64,
}

/// The warps that suit these rows, each with the place of its input.
///
/// # Errors
/// If all rows of a sample weigh nothing.
pub fn warps(examples: &Examples, inputs: &[Input]) -> Result<Vec<(usize, Warp)>> {
    let sample =
        examples.select(&random::sample(examples.rows(), recipe::WARP_ROWS, &mut random::seeded(0)))?;
    let offers_of = |(at, input): (usize, &Input)| {
        let primed = format!("{}'", input.name);
        // Rules could not tell the warped input from that other one.
        let is_taken = || inputs.iter().any(|other| other.name.eq_ignore_ascii_case(&primed));
        let mut all = offers(sample.inputs().column(at).collect());
        if all.len() > 1 && (input.category.is_some() || is_taken()) {
            all.truncate(1);
        }
        (at, all)
    };
    let mut all: Vec<(usize, Vec<Offer>)> = inputs.iter().enumerate().map(offers_of).collect();
    if all.iter().all(|(_, offers)| offers.len() == 1) {
        return Ok(Vec::new());
    }
    all.sort_by(|a, b| a.1[0].evenness.total_cmp(&b.1[0].evenness).then(a.0.cmp(&b.0)));
    all.sort_by_key(|(_, offers)| offers.len() == 1);
    let beyond = all.split_off(all.len().min(recipe::WARP_INPUTS));
    let chosen = Judge::new(&sample, &all).best();
    let judged = all.iter().zip(chosen).map(|((input, offers), chosen)| (*input, offers[chosen]));
    // Inputs that the line has no room for go by their evenness alone.
    let unjudged = beyond.iter().map(|(input, offers)| {
        let best = (0..offers.len()).min_by(|&a, &b| prior_cost(offers, a).total_cmp(&prior_cost(offers, b)));
        (*input, offers[best.unwrap_or(0)])
    });
    let mut warps: Vec<_> =
        judged.chain(unjudged).filter_map(|(input, it)| Some((input, it.warp?))).collect();
    warps.sort_by_key(|&(input, _)| input);
    Ok(warps)
}

fn prior_cost(offers: &[Offer], chosen: usize) -> f64 {
    let evening = offers[chosen].evenness - offers[0].evenness;
    if chosen == 0 { 0.0 } else { recipe::WARP_COST - recipe::EVENNESS_GAIN * evening }
}

/// The sums that a ridge regression on any choice of offers needs.
struct Judge<'a> {
    inputs: &'a [(usize, Vec<Offer>)],
    /// The column of each input's first offer.
    starts: Vec<usize>,
    gram: Mat<f64>,
    along_targets: Mat<f64>,
    target_squares: f64,
    rows: f64,
    trust: f64,
}

impl<'a> Judge<'a> {
    fn new(sample: &Examples, inputs: &'a [(usize, Vec<Offer>)]) -> Self {
        let data = Standard::of(sample);
        let (mut starts, mut columns) = (Vec::new(), Vec::new());
        for (input, offers) in inputs {
            starts.push(columns.len());
            columns.extend(offers.iter().map(|it| standardized(sample.inputs().column(*input), it.warp)));
        }
        let roots: Vec<f64> = data.weights.iter().map(|weight| weight.sqrt()).collect();
        let design = Mat::from_fn(data.rows(), columns.len(), |row, at| roots[row] * columns[at][row]);
        let targets =
            Mat::from_fn(data.rows(), data.targets.columns(), |row, at| roots[row] * data.targets[row][at]);
        let free = (data.targets.columns() - usize::from(data.has_classes)) as f64;
        let rows = data.rows() as f64;
        Self {
            inputs,
            starts,
            gram: product(design.transpose(), design.as_ref()),
            along_targets: product(design.transpose(), targets.as_ref()),
            target_squares: targets.squared_norm_l2(),
            rows,
            trust: (recipe::TRUSTED_ROWS / rows).min(1.0) * free.sqrt(),
        }
    }

    /// Minus the log evidence, plus the offers' prior costs.
    fn cost(&self, chosen: &[usize], ridge: f64) -> f64 {
        let column = |input: usize| self.starts[input] + chosen[input];
        let gram = Mat::from_fn(chosen.len(), chosen.len(), |a, b| self.gram[(column(a), column(b))]);
        let along =
            Mat::from_fn(chosen.len(), self.along_targets.ncols(), |a, b| self.along_targets[(column(a), b)]);
        let Some(factor) = Cholesky::new(gram.as_ref(), ridge) else { return f64::INFINITY };
        let explained = factor.half_solve(along.as_ref()).squared_norm_l2();
        let left = (self.target_squares - explained).max(1e-12 * self.target_squares).max(f64::MIN_POSITIVE);
        let complexity = factor.log_determinant() - chosen.len() as f64 * ridge.ln();
        let priors: f64 =
            self.inputs.iter().zip(chosen).map(|((_, offers), &it)| prior_cost(offers, it)).sum();
        0.5 * self.trust * (self.rows * left.ln() + complexity) + priors
    }

    /// Inputs that go together gain only if all are warped, so the search starts from none and from all.
    fn best(&self) -> Vec<usize> {
        let [plain, warped] = [0, 1].map(|start| {
            let mut chosen: Vec<usize> = self.inputs.iter().map(|it| start.min(it.1.len() - 1)).collect();
            let ridge = cheapest(recipe::RIDGES, |ridge| self.cost(&chosen, ridge));
            let mut lowest = self.cost(&chosen, ridge);
            for (input, (_, offers)) in self.inputs.iter().enumerate().filter(|(_, it)| it.1.len() > 1) {
                for offer in 0..offers.len() {
                    let before = std::mem::replace(&mut chosen[input], offer);
                    match self.cost(&chosen, ridge) {
                        cost if cost < lowest => lowest = cost,
                        _ => chosen[input] = before,
                    }
                }
            }
            (lowest, chosen)
        });
        if warped.0 < plain.0 { warped.1 } else { plain.1 }
    }
}

fn standardized(values: impl Iterator<Item = f64>, warp: Option<Warp>) -> Vec<f64> {
    let values: Vec<f64> = values.map(|value| warp.map_or(value, |warp| warp.of(value))).collect();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let deviation = (values.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / values.len() as f64).sqrt();
    let factor = Some(deviation.recip()).filter(|it| it.is_finite()).unwrap_or(0.0);
    values.iter().map(|value| (value - mean) * factor).collect()
}

/// The input as it is, and then any warps that even its values out.
fn offers(mut sorted: Vec<f64>) -> Vec<Offer> {
    sorted.sort_unstable_by(f64::total_cmp);
    let count = sorted.len().min(recipe::WARP_QUANTILES);
    let values: Vec<f64> =
        (0..count).map(|at| sorted[at * (sorted.len() - 1) / (count - 1).max(1)]).collect();
    let mut even = Vec::new();
    for equal in values.chunk_by(|a, b| a == b) {
        let share = (even.len() as f64 + 0.5 * equal.len() as f64) / count as f64;
        let quantile = share.powf(recipe::TUKEY_POWER) - (1.0 - share).powf(recipe::TUKEY_POWER);
        even.resize(even.len() + equal.len(), quantile);
    }
    let even = standardized(even.into_iter(), None);
    let offer = |warp: Option<Warp>| {
        let products = standardized(values.iter().copied(), warp).into_iter().zip(&even).map(|(a, b)| a * b);
        Offer { warp, evenness: (products.sum::<f64>() / count as f64).powi(2) }
    };
    let plain = offer(None);
    let mut best = plain;
    if values.chunk_by(|a, b| a == b).count() >= recipe::FEWEST_VALUES && plain.evenness < recipe::EVEN_ENOUGH
    {
        for candidate in candidates(&values).map(|warp| offer(Some(warp))) {
            best = if candidate.evenness > best.evenness + recipe::TIE { candidate } else { best };
        }
    }
    let warp = best.warp.filter(|_| best.evenness > plain.evenness + recipe::LEAST_EVENING);
    let widened = recipe::WIDENINGS
        .into_iter()
        .filter_map(|factor| Some(with_round_width(warp?.center, warp?.width * factor)));
    [plain].into_iter().chain(widened.filter(|warp| warp.is_sound()).map(|warp| offer(Some(warp)))).collect()
}

/// Warps around zero, either end and the median, the simplest first.
fn candidates(sorted: &[f64]) -> impl Iterator<Item = Warp> {
    let (lowest, median, highest) = (sorted[0], sorted[sorted.len() / 2], sorted[sorted.len() - 1]);
    let zero = (lowest > 0.0 && lowest < 0.5 * median).then_some(0.0);
    let around = move |center: f64| {
        let mut gaps: Vec<f64> =
            sorted.iter().map(|value| (value - center).abs()).filter(|&gap| gap > 0.0).collect();
        gaps.sort_unstable_by(f64::total_cmp);
        recipe::WIDTH_QUANTILES
            .map(|share| with_round_width(center, gaps[(share * gaps.len() as f64) as usize]))
    };
    zero.into_iter().chain([lowest, highest, median]).flat_map(around).filter(|warp| warp.is_sound())
}

/// The width gets one digit, and the center no more than matter beside it.
fn with_round_width(center: f64, width: f64) -> Warp {
    let round = |value: f64, digits: usize| rounded(value, digits).parse().unwrap_or(value);
    let digits = (center.abs() / width).log10().clamp(0.0, 15.0) as usize + 2;
    Warp { center: round(center, digits), width: round(width, 1) }
}
