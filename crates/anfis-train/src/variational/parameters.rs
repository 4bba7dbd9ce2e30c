//! The parameters of the rules, in scaled units.
//!
//! Rule r has the log strength `b − Σ s² (x − c)²` and proposes `shared(x) + departure(x − m)`, where
//! the anchor m is the middle of the rows that it covers. Rule 0 is the background rule: it has no
//! conditions, no departure and a low, fixed weight, so it answers with the shared line wherever all
//! the others are faint.

use std::ops::{Index, IndexMut};
use std::slice::{ChunksExact, ChunksExactMut};

pub(super) const BACKGROUND: usize = 0;
/// A formula's first term is its constant, and the others are [`slope_term`]s.
pub(super) const CONSTANT_TERM: usize = 0;

/// The term that holds a formula's slope on an input.
pub(super) fn slope_term(input: usize) -> usize {
    input + 1
}

/// Rows of equal length in one list, indexed by `(row, column)`.
#[derive(Clone)]
pub(super) struct Grid {
    pub values: Vec<f64>,
    width: usize,
}

impl Grid {
    pub fn filled(rows: usize, width: usize, value: f64) -> Self {
        Self { values: vec![value; rows * width], width }
    }

    /// The place of a cell in `values`.
    pub fn place(&self, row: usize, column: usize) -> usize {
        row * self.width + column
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.values[row * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn rows(&self) -> ChunksExact<'_, f64> {
        self.values.chunks_exact(self.width)
    }

    #[inline(always)]
    pub fn rows_mut(&mut self) -> ChunksExactMut<'_, f64> {
        self.values.chunks_exact_mut(self.width)
    }

    pub fn keep_columns(&mut self, kept: &[bool]) {
        keep_columns(&mut self.values, kept);
        self.width = kept.iter().filter(|&&kept| kept).count();
    }
}

/// Keeps some columns of a list that is laid out as a grid's.
pub(super) fn keep_columns(values: &mut Vec<f64>, kept: &[bool]) {
    let mut kept = kept.iter().cycle();
    values.retain(|_| kept.next() == Some(&true));
}

impl Index<(usize, usize)> for Grid {
    type Output = f64;

    #[inline(always)]
    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.row(row)[column]
    }
}

impl IndexMut<(usize, usize)> for Grid {
    #[inline(always)]
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.row_mut(row)[column]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub rules: usize,
    pub inputs: usize,
    /// The targets or classes, or 1 for the log odds of two classes.
    pub outputs: usize,
}

impl Sizes {
    /// The terms of a formula.
    #[inline(always)]
    pub fn terms(self) -> usize {
        self.inputs + 1
    }

    /// The row for one term of one output, in a grid of formulas.
    #[inline(always)]
    pub fn formula_row(self, term: usize, output: usize) -> usize {
        term * self.outputs + output
    }
}

/// One thing for each of the five families of parameters.
#[derive(Clone)]
pub(super) struct Families<T> {
    /// c, by input and rule.
    pub centers: T,
    /// s, by input and rule: `1/(σ√2)` for a Gaussian set of width σ, and 0 for no condition.
    pub sharpness: T,
    /// b: one row, by rule.
    pub log_weights: T,
    /// By [`Sizes::formula_row`] and rule.
    pub departures: T,
    /// By [`Sizes::formula_row`], in one column.
    pub shared: T,
}

impl<T> Families<T> {
    pub fn each(&self) -> [&T; 5] {
        [&self.centers, &self.sharpness, &self.log_weights, &self.departures, &self.shared]
    }

    pub fn each_mut(&mut self) -> [&mut T; 5] {
        [
            &mut self.centers,
            &mut self.sharpness,
            &mut self.log_weights,
            &mut self.departures,
            &mut self.shared,
        ]
    }

    /// The families that have a column for each rule.
    pub fn of_rules_mut(&mut self) -> [&mut T; 4] {
        [&mut self.centers, &mut self.sharpness, &mut self.log_weights, &mut self.departures]
    }
}

/// A number for each parameter: its mean, its draw, or the loss's gradient in it.
pub(super) type Parameters = Families<Grid>;

impl Parameters {
    pub fn zeros(sizes: Sizes) -> Self {
        let formula_rows = sizes.terms() * sizes.outputs;
        Self {
            centers: Grid::filled(sizes.inputs, sizes.rules, 0.0),
            sharpness: Grid::filled(sizes.inputs, sizes.rules, 0.0),
            log_weights: Grid::filled(1, sizes.rules, 0.0),
            departures: Grid::filled(formula_rows, sizes.rules, 0.0),
            shared: Grid::filled(formula_rows, 1, 0.0),
        }
    }

    pub fn count(&self) -> usize {
        self.each().iter().map(|family| family.values.len()).sum()
    }
}

/// Everything that a prediction takes.
#[derive(Clone)]
pub(super) struct Rules {
    pub sizes: Sizes,
    pub parameters: Parameters,
    /// m, by input and rule.
    pub anchors: Grid,
}
