//! Clusters that each have their own shape: Gustafson and Kessel's (1979), and Gath and Geva's (1989).
//!
//! Each cluster's scatter gets a few imaginary rows of the usual spread, so that no covariance is singular.
//! That is the exact minimum of an objective with a penalty, so no update raises it.

mod ellipsoid;
mod evidence;
mod factor;
mod moments;
mod shapes;

pub(crate) use self::shapes::{Ellipsoids, Prior, Volume};
