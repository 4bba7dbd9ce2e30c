//! Charts as SVG, and one HTML page about a model that needs no network.
//!
//! It draws what it is given, and neither fits nor reads or writes files.

mod chart;
mod clusters;
mod fit_charts;
mod input_charts;
mod page;
mod subject;

pub use chart::Figure;
pub use clusters::cluster_plot;
pub use page::page;
pub use subject::{Measured, Subject};
