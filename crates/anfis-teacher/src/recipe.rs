//! The constants, with their reasons. They were chosen on 76 public tables, and the error changes little near
//! them. Costs are in nats of log likelihood.

// Warps.

/// The choice sees at most so many rows and inputs, and the shape of an input at most so many of its values.
pub const WARP_ROWS: usize = 2000;
pub const WARP_INPUTS: usize = 100;
pub const WARP_QUANTILES: usize = 256;
/// An input with fewer different values is a kind or a grade.
pub const FEWEST_VALUES: usize = 4;
/// A warp's width is tried at these quantiles of the distances from its center.
pub const WIDTH_QUANTILES: [f64; 6] = [0.01, 0.1, 0.3, 0.5, 0.7, 0.9];
/// The warp that evens the values out the most is offered at these multiples of its width.
pub const WIDENINGS: [f64; 3] = [1.0, 3.0, 10.0];
/// Evenness runs from 0 to 1. An input with the first gets no warp. A warp must add the second, and a later
/// one must beat an earlier by the third.
pub const EVEN_ENOUGH: f64 = 0.95;
pub const LEAST_EVENING: f64 = 0.02;
pub const TIE: f64 = 0.003;
/// The power in Tukey's lambda distribution that even values follow. Its tails are a little shorter than
/// normal.
pub const TUKEY_POWER: f64 = 0.3;
/// A warp costs this, since it makes rules harder to read.
pub const WARP_COST: f64 = 2.5;
/// It earns this for each unit of evenness, since rules can then resolve the crowded values, and a far-out
/// cell cannot throw them.
pub const EVENNESS_GAIN: f64 = 20.0;
/// The line that judges warps is not the model, so its evidence counts as that of at most so many rows.
pub const TRUSTED_ROWS: f64 = 500.0;
pub const RIDGES: [f64; 8] = [1e-3, 0.01, 0.1, 1.0, 4.0, 16.0, 64.0, 256.0];

// The Gaussian process, on standardized rows.

/// Where the search starts: the inverse squared lengths and the slopes' variances, each summed over the
/// inputs, and the variances of the curve, the quadratic and the noise.
pub const FIRST_BENDS: f64 = 0.5;
pub const FIRST_SLOPES: f64 = 0.2;
pub const FIRST_VARIANCES: [f64; 3] = [0.6, 0.05, 0.15];
/// Prior deviations of the logarithms: of one input's bend and slope from the mean of all, of those means
/// from their start, and of the three variances from theirs.
pub const BEND_DEVIATION: f64 = 1.1;
pub const SLOPE_DEVIATION: f64 = 2.0;
pub const COMMON_DEVIATION: f64 = 2.0;
pub const VARIANCE_DEVIATIONS: [f64; 3] = [2.0, 3.0, 3.0];
/// The logarithms stay within these, which keeps the covariance well conditioned.
pub const LOG_RANGE: (f64, f64) = (-13.0, 6.0);
/// The evidence is summed over blocks of at most so many rows, since its cost is cubic.
pub const BLOCK_ROWS: usize = 220;
/// More steps than these overfit the hyperparameters.
pub const STEPS: usize = 10;
/// Very few rows are often a designed experiment, whose surface lies far from the start. They get more steps,
/// and a second start at a quadratic.
pub const FEW_ROWS: usize = 60;
pub const STEPS_FOR_FEW: usize = 40;
pub const QUADRATIC_VARIANCES: [f64; 3] = [0.1, 0.6, 0.05];
pub const FIRST_STEP: f64 = 0.6;
pub const LONGEST_STEP: f64 = 1.5;

// The forest.

/// Each tree leaves out one row in `TURNS`.
pub const TREES: usize = 72;
pub const TURNS: usize = 6;
/// Fewer rows are not split.
pub const FEWEST_TO_SPLIT: usize = 4;
/// A split tries this share of the inputs for numbers, this times their root for classes, and at most so
/// many.
pub const TRIED_SHARE: f64 = 0.6;
pub const TRIED_ROOTS: f64 = 1.5;
pub const MOST_TRIED: usize = 32;

// The mix.

/// The prior mean and deviation of the process's share.
pub const SHARE: (f64, f64) = (0.55, 0.25);
/// The prior deviation of the logarithm of a factor on the whole, for numbers and for classes.
pub const GAIN_OF_NUMBERS: f64 = 0.05;
pub const GAIN_OF_CLASSES: f64 = 0.35;
/// What usually turns the process's outputs, and the logarithms of the forest's votes, into log odds.
pub const TO_LOG_ODDS: [f64; 2] = [5.0, 1.8];
/// This share of the votes is dealt evenly, so that no class is impossible.
pub const EVEN_VOTES: f64 = 0.3;
/// Added to a probability, this keeps one mislabeled row from flattening all odds.
pub const LEAST_PROBABILITY: f64 = 0.003;

// Made-up rows.

/// So many, and so many more for each real row.
pub const MADE_UP: usize = 1000;
pub const MADE_UP_PER_ROW: usize = 3;
/// Plain rules get at least so many, and the real rows have this share of the weight. They get none if the
/// teacher leaves less than this share of a target's variance.
pub const SHORT_LESSON: usize = 400;
pub const REAL_SHARE: f64 = 0.35;
pub const LITTLE_NOISE: f64 = 0.05;
/// Nor if it leaves more than this share of every target's.
pub const MOSTLY_NOISE: f64 = 0.9;
pub const NEIGHBORS: usize = 8;
/// The deviation of a step, as a share of the difference of two neighbors.
pub const STEP: f64 = 0.6;
/// That of the noise, and how far a number may pass its range, in its column's deviations.
pub const NOISE: f64 = 0.1;
pub const MARGIN: f64 = 0.3;
/// The chance that a cell comes from a neighbor, and that it comes from any row.
pub const FROM_NEIGHBOR: f64 = 0.2;
pub const FROM_ANY: f64 = 0.03;
/// Of more inputs than the first, rules get those that hold this share of the relevance, and at most so many.
pub const FEW_INPUTS: usize = 24;
pub const KEPT_RELEVANCE: f64 = 0.98;
pub const MOST_INPUTS: usize = 128;
/// Inputs with so many times the median relevance are tried alone, if they hold this share of it.
pub const STANDS_OUT: f64 = 10.0;
pub const SHARE_OF_FEW: f64 = 0.6;
/// Left-out rows helped to set the relevances, so many inputs make their squared error up to so many times
/// too low.
pub const FLATTERY: f64 = 2.0;
