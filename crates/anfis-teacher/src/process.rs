//! A Gaussian process whose kernel is the sum of a constant, a line, a quadratic and Matérn's curve, with a
//! relevance for every input.
//!
//! The hyperparameters climb the evidence times a prior (Rasmussen and Williams 2006, chapter 5). All targets
//! share them. Classes are regressed as indicators.

use anfis_core::random::{self, Generator};
use anfis_core::simd::{Lanes, Real, TILE};
use anfis_core::{Matrix, Samples, UncheckedSamples, vectorized};
use anfis_train::linalg::{Cholesky, product};
use faer::{Mat, MatRef};

use crate::recipe;
use crate::standard::Standard;

const CURVE: usize = 0;
const QUADRATIC: usize = 1;
const NOISE: usize = 2;
/// New rows are predicted so many at a time, which keeps their covariances in the cache.
const PREDICTED_ROWS: usize = 128;

/// The logarithms of the hyperparameters, or a derivative in each.
#[derive(Clone)]
struct Hyper {
    /// For each input, the inverse squared length of the curve and the quadratic.
    bends: Vec<f64>,
    /// For each input, the variance of the line's slope.
    slopes: Vec<f64>,
    variances: [f64; 3],
}

impl Hyper {
    fn start(inputs: usize, variances: [f64; 3]) -> Self {
        let each = |total: f64| vec![(total / inputs as f64).ln(); inputs];
        Self {
            bends: each(recipe::FIRST_BENDS),
            slopes: each(recipe::FIRST_SLOPES),
            variances: variances.map(f64::ln),
        }
    }

    fn variance(&self, which: usize) -> f64 {
        self.variances[which].exp()
    }

    fn each(&mut self) -> impl Iterator<Item = &mut f64> {
        self.bends.iter_mut().chain(&mut self.slopes).chain(&mut self.variances)
    }

    /// The gradient of the log prior.
    fn pulled_toward(&self, start: &Self) -> Self {
        let pulls = |logs: &[f64], start: f64, deviation: f64| {
            let count = logs.len() as f64;
            let mean = logs.iter().sum::<f64>() / count;
            let common = (start - mean) / (count * recipe::COMMON_DEVIATION.powi(2));
            logs.iter().map(|log| (mean - log) / deviation.powi(2) + common).collect()
        };
        let pull =
            |at: usize| (start.variances[at] - self.variances[at]) / recipe::VARIANCE_DEVIATIONS[at].powi(2);
        Self {
            bends: pulls(&self.bends, start.bends[0], recipe::BEND_DEVIATION),
            slopes: pulls(&self.slopes, start.slopes[0], recipe::SLOPE_DEVIATION),
            variances: std::array::from_fn(pull),
        }
    }
}

/// Rows stretched by the bends, and by the slopes.
struct Stretched {
    for_curve: Mat<f64>,
    for_line: Mat<f64>,
    /// The squared lengths of the rows of `for_curve`, padded to whole tiles.
    squares: Vec<f64>,
}

/// The parts of the kernel between two sets of rows.
struct Parts {
    /// Of the rows stretched by the bends. The quadratic's kernel is their square.
    products: Mat<f64>,
    curve: Mat<f64>,
    /// The curve's derivative in the squared distance.
    curve_slopes: Mat<f64>,
    /// The whole kernel.
    sum: Mat<f64>,
}

impl Stretched {
    fn new(rows: MatRef<f64>, hyper: &Hyper) -> Self {
        let stretched = |logs: &[f64]| {
            let factors: Vec<f64> = logs.iter().map(|log| (0.5 * log).exp()).collect();
            Mat::from_fn(rows.nrows(), rows.ncols(), |row, input| rows[(row, input)] * factors[input])
        };
        let for_curve = stretched(&hyper.bends);
        let mut squares = vec![0.0; rows.nrows().next_multiple_of(TILE)];
        for input in 0..rows.ncols() {
            squares.iter_mut().zip(for_curve.col_as_slice(input)).for_each(|(sum, x)| *sum += x * x);
        }
        Self { for_curve, for_line: stretched(&hyper.slopes), squares }
    }

    /// At the distance d, and with r = √5 d, Matérn's kernel of order 5/2 is `(1 + r + r²/3) exp(−r)`.
    fn against(&self, other: &Self, hyper: &Hyper) -> Parts {
        let products = product(self.for_curve.as_ref(), other.for_curve.transpose());
        let mut sum = product(self.for_line.as_ref(), other.for_line.transpose());
        let (rows, columns) = products.shape();
        let (mut curve, mut curve_slopes) = (Mat::zeros(rows, columns), Mat::zeros(rows, columns));
        let (mut values, mut slopes) = (self.squares.clone(), self.squares.clone());
        let (of_curve, of_quadratic) = (hyper.variance(CURVE), hyper.variance(QUADRATIC));
        vectorized!(simd => for (column, &other_square) in other.squares[..columns].iter().enumerate() {
            values[..rows].copy_from_slice(products.col_as_slice(column));
            for first in (0..rows).step_by(TILE) {
                let squares = Lanes::read(simd, &self.squares[first..]) + other_square;
                let squared = ((squares - Lanes::read(simd, &values[first..]) * 2.0) * 5.0).at_least(0.0);
                let r = squared.sqrt();
                let decay = (-r).exp_floored(-300.0) * of_curve;
                ((r + squared * (1.0 / 3.0) + 1.0) * decay).write(&mut values[first..]);
                ((r + 1.0) * decay * (-5.0 / 6.0)).write(&mut slopes[first..]);
            }
            curve.col_as_slice_mut(column).copy_from_slice(&values[..rows]);
            curve_slopes.col_as_slice_mut(column).copy_from_slice(&slopes[..rows]);
            let parts = values.iter().zip(products.col_as_slice(column));
            for (sum, (curve, product)) in sum.col_as_slice_mut(column).iter_mut().zip(parts) {
                *sum += 1.0 + curve + of_quadratic * product * product;
            }
        });
        Parts { products, curve, curve_slopes, sum }
    }
}

/// The targets count as `free` independent ones of this precision.
#[derive(Clone, Copy)]
struct Targets {
    free: f64,
    precision: f64,
}

/// Some of the training rows.
struct Block {
    inputs: Mat<f64>,
    targets: Mat<f64>,
    weights: Vec<f64>,
}

/// The same under some hyperparameters.
struct Solved {
    rows: Stretched,
    parts: Parts,
    /// Of the covariance K.
    inverse: Mat<f64>,
    /// `a = K⁻¹ y`.
    amounts: Mat<f64>,
}

impl Block {
    fn new(data: &Standard, rows: &[usize]) -> Self {
        let picked = |all: &Matrix| Mat::from_fn(rows.len(), all.columns(), |row, at| all[rows[row]][at]);
        let weights = rows.iter().map(|&row| data.weights[row]).collect();
        Self { inputs: picked(&data.inputs), targets: picked(&data.targets), weights }
    }

    fn solve(&self, hyper: &Hyper) -> Option<Solved> {
        let rows = Stretched::new(self.inputs.as_ref(), hyper);
        let mut parts = rows.against(&rows, hyper);
        for (row, weight) in self.weights.iter().enumerate() {
            parts.sum[(row, row)] += hyper.variance(NOISE) / weight;
        }
        let inverse = Cholesky::new(parts.sum.as_ref(), 0.0)?.inverse();
        let amounts = product(inverse.as_ref(), self.targets.as_ref());
        Some(Solved { rows, parts, inverse, amounts })
    }

    /// `−½ (precision · yᵀ K⁻¹ y + free · ln |K|)`.
    fn log_evidence(&self, hyper: &Hyper, Targets { free, precision }: Targets) -> Option<f64> {
        let factor = Cholesky::new(self.solve(hyper)?.parts.sum.as_ref(), 0.0)?;
        let misfit = factor.half_solve(self.targets.as_ref()).squared_norm_l2();
        Some(-0.5 * (precision * misfit + free * factor.log_determinant()))
    }

    /// That changes by `½ Σ (precision · a aᵀ − free · K⁻¹) ∘ dK`.
    fn add_gradient(
        &self,
        hyper: &Hyper,
        Targets { free, precision }: Targets,
        gradient: &mut Hyper,
    ) -> Option<()> {
        let Solved { rows, parts, inverse, amounts } = self.solve(hyper)?;
        let Parts { products, curve, curve_slopes: mut couplings, .. } = parts;
        let mut pulls = product(amounts.as_ref(), amounts.transpose());
        let count = pulls.nrows();
        let [mut by_distance, mut by_curve, mut by_quadratic] = [(); 3].map(|()| vec![0.0; count]);
        let of_quadratic = hyper.variance(QUADRATIC);
        vectorized!(_simd => for column in 0..count {
            let [inverse, products, curve] =
                [&inverse, &products, &curve].map(|it| &it.col_as_slice(column)[..count]);
            let [pulls, couplings] =
                [&mut pulls, &mut couplings].map(|it| &mut it.col_as_slice_mut(column)[..count]);
            for row in 0..count {
                let pull = 0.5 * (precision * pulls[row] - free * inverse[row]);
                pulls[row] = pull;
                by_distance[row] += pull * couplings[row];
                by_curve[row] += pull * curve[row];
                by_quadratic[row] += pull * of_quadratic * products[row] * products[row];
                couplings[row] = pull * (couplings[row] - of_quadratic * products[row]);
            }
            gradient.variances[NOISE] += pulls[column] * hyper.variance(NOISE) / self.weights[column];
        });
        gradient.variances[CURVE] += by_curve.iter().sum::<f64>();
        gradient.variances[QUADRATIC] += by_quadratic.iter().sum::<f64>();
        let coupled = product(couplings.as_ref(), rows.for_curve.as_ref());
        let pulled = product(pulls.as_ref(), rows.for_line.as_ref());
        for (input, (bend, slope)) in gradient.bends.iter_mut().zip(&mut gradient.slopes).enumerate() {
            let cells = rows.for_curve.col_as_slice(input).iter().zip(coupled.col_as_slice(input));
            *bend +=
                cells.zip(&by_distance).map(|((x, others), own)| 2.0 * x * (x * own - others)).sum::<f64>();
            let cells = rows.for_line.col_as_slice(input).iter().zip(pulled.col_as_slice(input));
            *slope += cells.map(|(x, others)| x * others).sum::<f64>();
        }
        Some(())
    }
}

pub(crate) struct Process {
    hyper: Hyper,
    rows: Stretched,
    amounts: Mat<f64>,
    /// Each training row as the others predict it.
    pub left_out: Matrix,
}

impl Process {
    /// `None` if rounding leaves a covariance indefinite.
    pub fn fit(data: &Standard, generator: &mut Generator) -> Option<Self> {
        let hyper = tuned(data, generator)?;
        let all = Block::new(data, &(0..data.rows()).collect::<Vec<_>>());
        let Solved { rows, inverse, amounts, .. } = all.solve(&hyper)?;
        let left_out = Mat::from_fn(amounts.nrows(), amounts.ncols(), |row, at| {
            all.targets[(row, at)] - amounts[(row, at)] / inverse[(row, row)]
        });
        let left_out = Matrix::computed(by_rows(&left_out), amounts.ncols());
        Some(Self { hyper, rows, amounts, left_out })
    }

    /// How much each input matters.
    pub fn relevances(&self) -> Vec<f64> {
        let pairs = self.hyper.bends.iter().zip(&self.hyper.slopes);
        pairs.map(|(bend, slope)| self.hyper.variance(CURVE) * bend.exp() + slope.exp()).collect()
    }

    pub fn predict(&self, inputs: &Samples) -> Matrix {
        let mut values = Vec::new();
        for part in inputs.values().chunks(PREDICTED_ROWS * inputs.columns()) {
            let part = MatRef::from_row_major_slice(part, part.len() / inputs.columns(), inputs.columns());
            let kernel = Stretched::new(part, &self.hyper).against(&self.rows, &self.hyper).sum;
            values.extend(by_rows(&product(kernel.as_ref(), self.amounts.as_ref())));
        }
        Matrix::computed(values, self.amounts.ncols())
    }
}

fn by_rows(matrix: &Mat<f64>) -> Vec<f64> {
    matrix.row_iter().flat_map(|row| row.iter().copied()).collect()
}

fn tuned(data: &Standard, generator: &mut Generator) -> Option<Hyper> {
    let order = random::permutation(data.rows(), generator);
    let size = order.len().div_ceil(order.len().div_ceil(recipe::BLOCK_ROWS));
    let blocks: Vec<Block> = order.chunks(size).map(|rows| Block::new(data, rows)).collect();
    let free = (data.targets.columns() - usize::from(data.has_classes)) as f64;
    let variance = data.targets.values().iter().map(|it| it * it).sum::<f64>() / data.rows() as f64;
    let targets = Targets { free, precision: free / variance.max(1e-12) };
    let start = |variances| Hyper::start(data.inputs.columns(), variances);
    if data.rows() > recipe::FEW_ROWS {
        return climbed(&blocks, targets, start(recipe::FIRST_VARIANCES), recipe::STEPS);
    }
    let peak = |variances| {
        let hyper = climbed(&blocks, targets, start(variances), recipe::STEPS_FOR_FEW)?;
        Some((blocks[0].log_evidence(&hyper, targets)?, hyper))
    };
    let peaks = [recipe::FIRST_VARIANCES, recipe::QUADRATIC_VARIANCES].into_iter().filter_map(peak);
    peaks.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, hyper)| hyper)
}

/// Climbs by resilient propagation (Riedmiller and Braun 1993), which needs only the signs of the slopes.
fn climbed(blocks: &[Block], targets: Targets, start: Hyper, steps: usize) -> Option<Hyper> {
    let mut hyper = start.clone();
    // For each hyperparameter, its step and its last slope.
    let mut paces = vec![(recipe::FIRST_STEP, 0.0); hyper.each().count()];
    for _ in 0..steps {
        let mut gradient = hyper.pulled_toward(&start);
        for block in blocks {
            block.add_gradient(&hyper, targets, &mut gradient)?;
        }
        for ((log, &mut slope), (step, earlier)) in hyper.each().zip(gradient.each()).zip(&mut paces) {
            let has_turned = slope * *earlier < 0.0;
            *step = match () {
                _ if has_turned => 0.5 * *step,
                _ if *earlier == 0.0 => *step,
                _ => (1.2 * *step).min(recipe::LONGEST_STEP),
            };
            *log = (*log + step.copysign(slope)).clamp(recipe::LOG_RANGE.0, recipe::LOG_RANGE.1);
            *earlier = if has_turned { 0.0 } else { slope };
        }
    }
    Some(hyper)
}

#[cfg(test)]
mod tests {
    use anfis_testkit::{normal, uniform};
    use anfis_train::Examples;

    use super::*;

    fn rows() -> Standard {
        let examples = Examples::from_samples(normal(37, 3, 1), normal(37, 2, 2)).unwrap();
        Standard::of(&examples.weighted(uniform(37, 1, 3).into_values()).unwrap())
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let block = Block::new(&rows(), &(0..37).collect::<Vec<_>>());
        let targets = Targets { free: 2.0, precision: 0.7 };
        let hyper = Hyper {
            bends: vec![-1.0, 0.3, -2.0],
            slopes: vec![0.2, -1.0, -3.0],
            variances: [-0.4, -1.0, -2.0],
        };
        let mut gradient = Hyper { bends: vec![0.0; 3], slopes: vec![0.0; 3], variances: [0.0; 3] };
        block.add_gradient(&hyper, targets, &mut gradient).unwrap();
        for (at, slope) in gradient.each().enumerate() {
            let [above, below] = [1e-5, -1e-5].map(|step| {
                let mut moved = hyper.clone();
                *moved.each().nth(at).unwrap() += step;
                block.log_evidence(&moved, targets).unwrap()
            });
            assert!((*slope - (above - below) / 2e-5).abs() < 1e-5 * slope.abs().max(1.0), "{at}");
        }
    }

    #[test]
    fn a_left_out_row_is_what_the_others_predict() {
        let data = rows();
        let process = Process::fit(&data, &mut random::seeded(0)).unwrap();
        let Solved { rows, amounts, .. } =
            Block::new(&data, &(1..37).collect::<Vec<_>>()).solve(&process.hyper).unwrap();
        let expected = process.left_out[0][1];
        let predicted = Process { rows, amounts, ..process }.predict(&data.inputs)[0][1];
        assert!((predicted - expected).abs() < 1e-9);
    }
}
