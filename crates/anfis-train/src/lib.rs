//! Training a Sugeno rule base on examples.
//!
//! A [`Trainer`] takes a rule base and returns a better one, [`Variational`] learns one from nothing,
//! and [`MarginTuning`] tunes Chiu's classifier. One loop drives them all. Each full-batch step is a
//! pass over blocks of rows that gives a small summary, then an update from that summary.

mod adam;
mod backprop;
mod backward;
mod by_terms;
mod driver;
mod examples;
mod gradient;
mod gram;
mod history;
mod hybrid;
mod least_squares;
mod levenberg;
mod limits;
#[doc(hidden)]
pub mod linalg;
mod locks;
mod logistic;
mod margin;
mod meaning;
mod online;
mod optimizer;
mod parameters;
mod population;
mod rows;
mod sensitivity;
mod trained;
mod trainer;
mod training;
mod units;
mod variational;

pub use examples::Examples;
pub use history::{Epoch, History, Measure};
pub use margin::MarginTuning;
pub use online::Memory;
pub use trained::Trained;
pub use trainer::{Method, Trainer};
pub use training::linear_model;
pub use variational::{Origin, Variational};
