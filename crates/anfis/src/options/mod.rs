//! Settings by name, so that the command line and Python share one meaning for each.

mod clustering;
mod estimator;
mod table;
mod values;

pub use self::clustering::{Clustered, Clustering};
pub use self::table::{Purpose, SettingInfo};
pub use self::values::{Options, Setting};
