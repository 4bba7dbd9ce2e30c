//! Every constant of the choices around variational learning, with its reason. That method's own are in
//! `variational/recipe.rs` of `anfis-train`. A loss here is the mean squared error on standardized
//! targets, or the cross-entropy.

use std::ops::RangeInclusive;

// The teacher.

/// Below this loss, and from so many rows on, rules may find detail that the teacher misses. They also learn
/// alone.
pub const LITTLE_NOISE: f64 = 0.08;
pub const ROWS_TO_LEARN_ALONE: usize = 300;
/// Taught rules with up to so many coefficients get them by least squares.
pub const MOST_REFITTED: usize = 600;

// Trimming.

/// The slopes that are dropped may together raise the loss on at most so many rows by this share.
pub const TRIM_ROWS: usize = 2000;
pub const TRIM_BUDGET: f64 = 0.002;

// When one linear rule is the answer.

/// Fewer rows than this cannot hold up a second rule.
pub const FEWEST_ROWS: usize = 8;
/// A linear model with a loss below this is exact, but for rounding.
pub const EXACT: f64 = 1e-14;
/// Rules that leave more than this share of the line's loss on all rows must beat it on the held-out
/// rows by a standard error, to be worth reading.
pub const LITTLE_GAIN: f64 = 0.95;
/// Rules that lose to the line there by this many standard errors have overfitted, whatever they gain
/// on the rows that they saw.
pub const CLEAR_LOSS: f64 = 1.5;
/// The final fit has seen every row, so it has gone astray if the trial has less than this share of
/// its loss on them.
pub const ASTRAY: f64 = 0.7;

// The polish.

/// Below this loss, an error of 3% of the targets' deviation, Adam's own noise may be what is left.
pub const NEARLY_EXACT: f64 = 1e-3;
/// A polish has no priors, so it is kept only for a clear gain: at most this share of the loss.
pub const POLISH_GAIN: f64 = 0.8;
/// The operations that a polish may take, about as many as learning did, and the rows it may use.
pub const POLISH_BUDGET: f64 = 1e10;
pub const POLISH_ROWS: usize = 2000;
/// Fewer steps than these gain nothing, and more gain little.
pub const POLISH_EPOCHS: RangeInclusive<usize> = 6..=60;

// The blend with the line.

/// The mean and deviation of the prior on the rules' share, which decides where rows are few or noisy.
pub const SHARE_MEAN: f64 = 0.6;
pub const SHARE_DEVIATION: f64 = 0.4;
/// Rules with a smaller share, which lose to the line on their own, gain too little by the blend to be worth
/// reading.
pub const LEAST_SHARE: f64 = 0.45;
/// Added to a probability, this keeps one mislabeled row from deciding the share.
pub const LEAST_PROBABILITY: f64 = 0.02;
