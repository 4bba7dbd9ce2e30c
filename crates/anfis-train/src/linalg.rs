//! The few faer routines that training needs. All run on one thread, so that their bits do not
//! depend on the pool; parallelism comes from the blocks of a pass.

use anfis_core::parallel::Merge;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::qr::no_pivoting::factor::{qr_in_place, qr_in_place_scratch, recommended_block_size};
use faer::linalg::{matmul, triangular_inverse, triangular_solve};
use faer::{Accum, Mat, MatMut, MatRef, Par};

/// Adds `factor · columnsᵀ columns` to the lower triangle of `sum`.
pub fn add_gram(sum: MatMut<f64>, columns: MatRef<f64>, factor: f64) {
    let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
    triangular::matmul(sum, lower, Accum::Add, columns.transpose(), full, columns, full, factor, Par::Seq);
}

pub fn product(left: MatRef<f64>, right: MatRef<f64>) -> Mat<f64> {
    let mut product = Mat::zeros(left.nrows(), right.ncols());
    multiply(product.as_mut(), left, right, 1.0);
    product
}

/// Writes `factor · left · right`.
pub(crate) fn multiply(product: MatMut<f64>, left: MatRef<f64>, right: MatRef<f64>, factor: f64) {
    matmul::matmul(product, Accum::Replace, left, right, factor, Par::Seq);
}

/// The sum of the elementwise products.
pub(crate) fn inner(left: MatRef<f64>, right: MatRef<f64>) -> f64 {
    left.col_iter()
        .zip(right.col_iter())
        .map(|(a, b)| a.iter().zip(b.iter()).map(|(a, b)| a * b).sum::<f64>())
        .sum()
}

/// Zeroes one row and its column.
pub(crate) fn leave_out(matrix: &mut Mat<f64>, at: usize) {
    matrix.row_mut(at).fill(0.0);
    matrix.col_mut(at).fill(0.0);
}

/// A symmetric matrix, of which only the lower triangle is kept.
pub struct Symmetric(pub Mat<f64>);

impl Merge for Symmetric {
    fn merge(&mut self, other: Self) {
        for at in 0..self.0.ncols() {
            let pairs = self.0.col_as_slice_mut(at)[at..].iter_mut().zip(&other.0.col_as_slice(at)[at..]);
            pairs.for_each(|(mine, theirs)| *mine += theirs);
        }
    }
}

/// The lower-triangular L with `L Lᵀ = matrix + ridge · I`.
pub struct Cholesky(Mat<f64>);

impl Cholesky {
    /// Reads the lower triangle. Fails if rounding leaves the matrix indefinite.
    pub fn new(matrix: MatRef<f64>, ridge: f64) -> Option<Self> {
        let mut factor = matrix.to_owned();
        (0..factor.nrows()).for_each(|at| factor[(at, at)] += ridge);
        let mut scratch =
            MemBuffer::new(cholesky_in_place_scratch::<f64>(factor.nrows(), Par::Seq, Default::default()));
        cholesky_in_place(
            factor.as_mut(),
            Default::default(),
            Par::Seq,
            MemStack::new(&mut scratch),
            Default::default(),
        )
        .ok()?;
        Some(Self(factor))
    }

    /// `L⁻¹ right`.
    pub fn half_solve(&self, right: MatRef<f64>) -> Mat<f64> {
        let mut solution = right.to_owned();
        triangular_solve::solve_lower_triangular_in_place(self.0.as_ref(), solution.as_mut(), Par::Seq);
        solution
    }

    /// `(L Lᵀ)⁻¹ right`.
    pub fn solve(&self, right: MatRef<f64>) -> Mat<f64> {
        let mut solution = self.half_solve(right);
        triangular_solve::solve_upper_triangular_in_place(self.0.transpose(), solution.as_mut(), Par::Seq);
        solution
    }

    pub fn trace_of_inverse(&self) -> f64 {
        self.inverse_factor().squared_norm_l2()
    }

    /// The whole of `(L Lᵀ)⁻¹`.
    pub fn inverse(&self) -> Mat<f64> {
        let factor = self.inverse_factor();
        let (lower, upper) = (BlockStructure::TriangularLower, BlockStructure::TriangularUpper);
        let mut inverse = Mat::zeros(factor.nrows(), factor.nrows());
        let (left, right) = (factor.transpose(), factor.as_ref());
        triangular::matmul(&mut inverse, lower, Accum::Replace, left, upper, right, lower, 1.0, Par::Seq);
        for column in 1..inverse.ncols() {
            (0..column).for_each(|row| inverse[(row, column)] = inverse[(column, row)]);
        }
        inverse
    }

    pub fn log_determinant(&self) -> f64 {
        (0..self.0.nrows()).map(|at| 2.0 * self.0[(at, at)].ln()).sum()
    }

    fn inverse_factor(&self) -> Mat<f64> {
        let mut inverse = Mat::zeros(self.0.nrows(), self.0.nrows());
        triangular_inverse::invert_lower_triangular(inverse.as_mut(), self.0.as_ref(), Par::Seq);
        inverse
    }
}

/// The R of a QR factorization of some rows. Merging gives that of both sets of rows.
pub(crate) struct Triangle(Mat<f64>);

impl Triangle {
    /// That of `√ridge · I` on the first `unknowns` of `size` columns.
    pub fn of_ridge(size: usize, unknowns: usize, ridge: f64) -> Self {
        Self(Mat::from_fn(
            size,
            size,
            |row, column| if row == column && row < unknowns { ridge.sqrt() } else { 0.0 },
        ))
    }

    /// faer passes over a column that is within rounding of those before it, and leaves no triangle to
    /// solve with. Each column then gets a ridge just above that rounding.
    pub fn absorb(&mut self, rows: MatRef<f64>) {
        if !self.factor_with(rows) {
            let size = self.0.ncols();
            let leeway = 128.0 * size as f64 * f64::EPSILON;
            let ridge = |row, column| if row == column { leeway * self.0.col(column).norm_l2() } else { 0.0 };
            let ridge = Mat::from_fn(size, size, ridge);
            self.factor_with(ridge.as_ref());
        }
    }

    /// Returns whether every column got its own row.
    fn factor_with(&mut self, rows: MatRef<f64>) -> bool {
        let size = self.0.ncols();
        let height = self.0.ncols() + rows.nrows();
        let mut stack = Mat::from_fn(height, size, |row, column| {
            if row < size { self.0[(row, column)] } else { rows[(row - size, column)] }
        });
        let block = recommended_block_size::<f64>(height, size);
        let mut scratch =
            MemBuffer::new(qr_in_place_scratch::<f64>(height, size, block, Par::Seq, Default::default()));
        let outcome = qr_in_place(
            stack.as_mut(),
            Mat::zeros(block, size).as_mut(),
            Par::Seq,
            MemStack::new(&mut scratch),
            Default::default(),
        );
        self.0 =
            Mat::from_fn(size, size, |row, column| if row <= column { stack[(row, column)] } else { 0.0 });
        outcome.rank == size
    }

    /// Regresses the later columns on the first `unknowns`, and gives the residual sum of squares.
    pub fn regress(&self, unknowns: usize) -> (Mat<f64>, f64) {
        let (left, right, _, residual) = self.0.split_at(unknowns, unknowns);
        let mut solution = right.to_owned();
        triangular_solve::solve_upper_triangular_in_place(left, solution.as_mut(), Par::Seq);
        (solution, residual.squared_norm_l2())
    }
}

impl Merge for Triangle {
    fn merge(&mut self, other: Self) {
        self.absorb(other.0.as_ref());
    }
}
