//! The Gauss-Newton equations of a draft: one pass over the rows, in blocks whose sums merge.

use std::ops::Range;

use anfis_core::parallel::Merge;
use anfis_core::simd::{Column, Lanes, Real, Simd, TILE};
use anfis_core::vectorized;
use anfis_train::linalg::{Symmetric, add_gram};
use faer::{Mat, MatRef};

use crate::draft::{Candidate, Draft, Test};
use crate::features::Feature;
use crate::forward::{Factor, Ramp, Term, curvature, predict};
use crate::rows::{Loss, Rows};

/// Tiles whose derivatives go into one matrix product.
const BATCH: usize = 8;
/// The distance between columns of derivatives. It is no power of two, which would crowd the cache's sets.
const STRIDE: usize = BATCH * TILE + 8;

/// Sums over rows. For numbers the loss is the squared error, and the derivatives are those of half of it.
pub(crate) struct Sums {
    pub loss: f64,
    /// Minus the gradient.
    pub descent: Vec<f64>,
    pub curvature: Symmetric,
}

impl Merge for Sums {
    fn merge(&mut self, other: Self) {
        self.loss += other.loss;
        self.descent.merge(other.descent);
        self.curvature.merge(other.curvature);
    }
}

/// The sums for a draft's parameters, followed by the points of some candidates, which are taken as 0.
pub(crate) fn sums(draft: &Draft, candidates: &[Candidate], features: &[Feature], rows: &Rows) -> Sums {
    let layout = Layout::of(draft, candidates, features, rows.loss);
    let cost =
        layout.parts.iter().map(|part| part.parameters.len().pow(2)).sum::<usize>() + 20 * layout.terms.len();
    rows.inputs.pass(cost).with_blocks_of(2 * BATCH).fold(|tiles| layout.sums(rows, tiles))
}

struct Layout<'a> {
    starts: &'a [f64],
    /// The rules, and then the candidates.
    terms: Vec<Term>,
    rules: usize,
    parts: Vec<Part>,
    parameters: usize,
    loss: Loss,
}

/// What one score depends on.
struct Part {
    /// The parameter of each column of derivatives, in rising order: the start, points and peaks.
    parameters: Vec<usize>,
    /// Each term, with the column of its points.
    terms: Vec<(usize, usize)>,
    slopes: Vec<Slope>,
    peak_columns: Range<usize>,
}

/// One ramp of one rule, which moves the score when either of its peaks moves.
struct Slope {
    term: usize,
    factor: usize,
    input: usize,
    ramp: Ramp,
    /// The rule's points, negated on a falling side.
    points: f64,
    /// The column of the lower peak. The higher one's is the next.
    column: usize,
}

impl<'a> Layout<'a> {
    fn of(draft: &'a Draft, candidates: &[Candidate], features: &[Feature], loss: Loss) -> Self {
        let placed = draft.rules.iter().map(|rule| Term::of(&draft.placed(rule), features));
        let terms: Vec<Term> = placed.chain(candidates.iter().map(|it| Term::of(it, features))).collect();
        let first_peaks = draft.first_peaks();
        let mut first_points: Vec<usize> =
            (0..draft.rules.len()).map(|rule| draft.points_of(rule).start).collect();
        let mut parameters = first_peaks[draft.peaks.len()];
        for candidate in candidates {
            first_points.push(parameters);
            parameters += candidate.scores.len();
        }
        let parts = (0..draft.starts.len())
            .map(|score| Part::of(score, draft, &terms, &first_points, &first_peaks))
            .collect();
        Self { starts: &draft.starts, terms, rules: draft.rules.len(), parts, parameters, loss }
    }

    fn sums(&self, rows: &Rows, tiles: Range<usize>) -> Sums {
        // Each part has a further column, for the residuals.
        let widths = || self.parts.iter().map(|part| part.parameters.len() + 1);
        let mut grams: Vec<Mat<f64>> = widths().map(|width| Mat::zeros(width, width)).collect();
        let mut scratch = Scratch {
            strengths: vec![Column::ZERO; self.terms.len()],
            predicted: vec![Column::ZERO; self.parts.len()],
            derivatives: widths().map(|width| vec![0.0; width * STRIDE]).collect(),
            expected: vec![0.0; if self.loss == Loss::Softmax { self.parameters * STRIDE } else { 0 }],
        };
        let mut curvature = Mat::zeros(self.parameters, self.parameters);
        let mut loss = 0.0;
        for first in tiles.clone().step_by(BATCH) {
            let batch = first..tiles.end.min(first + BATCH);
            scratch.expected.fill(0.0);
            vectorized!(simd => for tile in batch.clone() {
                loss += self.differentiate(simd, rows, tile, (tile - first) * TILE, &mut scratch);
            });
            for (gram, derivatives) in grams.iter_mut().zip(&scratch.derivatives) {
                add_gram(gram.as_mut(), matrix(derivatives, batch.len()), 1.0);
            }
            if self.loss == Loss::Softmax {
                add_gram(curvature.as_mut(), matrix(&scratch.expected, batch.len()), -1.0);
            }
        }
        let mut descent = vec![0.0; self.parameters];
        for (Part { parameters, .. }, gram) in self.parts.iter().zip(&grams) {
            for (column, &parameter) in parameters.iter().enumerate() {
                descent[parameter] += gram[(parameters.len(), column)];
                for row in column..parameters.len() {
                    curvature[(parameters[row], parameter)] += gram[(row, column)];
                }
            }
        }
        Sums { loss, descent, curvature: Symmetric(curvature) }
    }

    /// Writes one tile's derivatives of each score, times the root of their weight, and returns its loss.
    ///
    /// A softmax's curvature is the mean outer product of the classes' derivatives, less that of their mean.
    #[inline(always)]
    fn differentiate<S: Simd>(
        &self,
        simd: S,
        rows: &Rows,
        tile: usize,
        offset: usize,
        scratch: &mut Scratch,
    ) -> f64 {
        let Scratch { strengths, predicted, derivatives, expected } = scratch;
        let (inputs, targets) = (rows.inputs.tile(tile), rows.targets.tile(tile));
        let weight = rows.inputs.weights(tile).load(simd);
        let (rules, candidates) = self.terms.split_at(self.rules);
        let losses = predict(simd, (self.starts, rules, self.loss), (inputs, targets), strengths, predicted);
        for (candidate, strength) in candidates.iter().zip(&mut strengths[self.rules..]) {
            *strength = candidate.strength(simd, inputs).store();
        }
        for (score, (part, out)) in self.parts.iter().zip(derivatives).enumerate() {
            let predicted = predicted[score].load(simd);
            let own = if self.loss == Loss::Softmax { predicted } else { curvature(self.loss, predicted) };
            let root = (weight * own).sqrt();
            let out = &mut out[offset..];
            root.write(cell(out, 0));
            for &(term, column) in &part.terms {
                (strengths[term].load(simd) * root).write(cell(out, column));
            }
            part.peak_columns.clone().for_each(|column| cell(out, column).fill(0.0));
            for slope in &part.slopes {
                let [lower, higher] = slope.derivatives(simd, &rules[slope.term].factors, inputs);
                add(out, slope.column, lower * root);
                add(out, slope.column + 1, higher * root);
            }
            ((targets[score].load(simd) - predicted) * root / own).write(cell(out, part.parameters.len()));
            if self.loss == Loss::Softmax {
                let share = predicted.sqrt();
                for (column, &parameter) in part.parameters.iter().enumerate() {
                    add(&mut expected[offset..], parameter, Lanes::read(simd, cell(out, column)) * share);
                }
            }
        }
        (losses * weight).sum()
    }
}

impl Part {
    fn of(
        score: usize,
        draft: &Draft,
        terms: &[Term],
        first_points: &[usize],
        first_peaks: &[usize],
    ) -> Self {
        let own = || terms.iter().enumerate().filter(|(_, term)| term.scores.contains(&score));
        let parameter = |term: usize| first_points[term] + score - terms[term].scores.start;
        let mut parameters: Vec<usize> = own().map(|(term, _)| parameter(term)).chain([score]).collect();
        let mut slopes = Vec::new();
        for (term, Term { factors, scores, points }) in own().filter(|(term, _)| *term < draft.rules.len()) {
            for (factor, (condition, placed)) in draft.rules[term].conditions.iter().zip(factors).enumerate()
            {
                let (Test::Words { rise: first, fall: last }, &Factor::Words { input, rise, fall }) =
                    (&condition.test, placed)
                else {
                    continue;
                };
                for (side, sign) in [(first.zip(rise), 1.0), (last.zip(fall), -1.0)] {
                    let Some((lower, ramp)) = side else { continue };
                    let peak = first_peaks[condition.feature] + lower;
                    parameters.extend([peak, peak + 1]);
                    slopes.push(Slope {
                        term,
                        factor,
                        input,
                        ramp,
                        points: sign * points[score - scores.start],
                        column: peak,
                    });
                }
            }
        }
        parameters.sort_unstable();
        parameters.dedup();
        let column = |parameter: usize| parameters.partition_point(|&other| other < parameter);
        slopes.iter_mut().for_each(|slope| slope.column = column(slope.column));
        let terms = own().map(|(term, _)| (term, column(parameter(term)))).collect();
        let peak_columns = column(first_peaks[0])..column(first_peaks[draft.peaks.len()]);
        Self { parameters, terms, slopes, peak_columns }
    }
}

impl Slope {
    /// The score's derivatives in the lower and the higher peak.
    #[inline(always)]
    fn derivatives<S: Simd>(&self, simd: S, factors: &[Factor], tile: &[Column]) -> [Lanes<S>; 2] {
        let height = self.ramp.height(tile[self.input].load(simd));
        let zero = height.constant(0.0);
        let mut steepness = zero.if_below(
            height * height.complement(),
            zero.constant(-self.points * self.ramp.per_length),
            zero,
        );
        for (at, other) in factors.iter().enumerate() {
            if at != self.factor {
                steepness = steepness * other.degree(simd, tile);
            }
        }
        [steepness * height.complement(), steepness * height]
    }
}

struct Scratch {
    strengths: Vec<Column>,
    predicted: Vec<Column>,
    /// For each part, a batch of rows, column by column.
    derivatives: Vec<Vec<f64>>,
    /// Likewise the mean derivative over the classes, for every parameter.
    expected: Vec<f64>,
}

#[inline(always)]
fn cell(columns: &mut [f64], column: usize) -> &mut [f64] {
    &mut columns[column * STRIDE..][..TILE]
}

#[inline(always)]
fn add<S: Simd>(columns: &mut [f64], column: usize, values: Lanes<S>) {
    let cell = cell(columns, column);
    (Lanes::read(values.simd(), cell) + values).write(cell);
}

fn matrix(columns: &[f64], tiles: usize) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice_with_stride(columns, tiles * TILE, columns.len() / STRIDE, STRIDE)
}
