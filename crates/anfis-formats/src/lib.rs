//! Models as files: the versioned JSON model file, MATLAB's `.fis`, C source and ONNX.
//!
//! Readers go through the checking constructors, and never allocate by a count that a file states.

pub mod c;
pub mod fis;
pub mod json;
mod names;
#[cfg(feature = "onnx")]
pub mod onnx;
