//! Models as files: the versioned JSON model file, rule text, MATLAB's `.fis`, C source, ONNX and workbooks.
//!
//! Readers go through the checking constructors, and never allocate by a count that a file states.

pub mod c;
pub mod fis;
pub mod foreign;
pub mod json;
pub mod labels;
mod names;
#[cfg(feature = "onnx")]
pub mod onnx;
pub mod text;
#[cfg(feature = "xlsx")]
pub mod xlsx;
