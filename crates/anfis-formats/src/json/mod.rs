//! The versioned JSON files. `docs/formats.md` describes every field.
//!
//! Each part of a file has a type of its own here, so that changing a type that code works with
//! cannot change the format. Reading goes through the checking constructors.

pub mod clusters;
mod envelope;
mod functions;
pub mod model;
mod record;
mod rules;
mod schema;
