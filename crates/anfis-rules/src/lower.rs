//! The lower membership function of an interval type-2 set, which follows from the upper one.

use anfis_core::{Result, ensure};

use crate::ShapeKind;

/// A shape that never reaches 0 has this lower degree, before the scale, where its upper degree is the lag.
pub(crate) const NEARLY_ZERO: f64 = 0.01;

/// How a type-2 set's lower degree lies beneath its upper degree u.
///
/// For a shape with corners it is `scale · max(0, (u − lag)/(1 − lag))`. For any other it is
/// `scale · u^(ln 0.01 / ln lag)`, with a power of at least 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lower {
    scale: f64,
    lags: [f64; 2],
    powers: [f64; 2],
}

impl Lower {
    /// `scale` is the height of the lower function. It leaves 0 where the upper degree passes a lag: the
    /// first on the left side, and the second on the right. A one-sided shape has only the first.
    pub fn new(scale: f64, lags: [f64; 2]) -> Self {
        Self { scale, lags, powers: lags.map(|lag| (NEARLY_ZERO.ln() / lag.ln()).max(1.0)) }
    }

    /// The lower function of this kind that equals the upper one.
    pub fn certain(kind: ShapeKind) -> Self {
        Self::new(1.0, [if kind.has_corners() { 0.0 } else { NEARLY_ZERO }; 2])
    }

    /// Above 0 and at most 1.
    #[inline]
    pub fn scale(self) -> f64 {
        self.scale
    }

    /// On the left and on the right, from 0 to 1.
    #[inline]
    pub fn lags(self) -> [f64; 2] {
        self.lags
    }

    /// The power on each side, for a shape without corners.
    #[inline]
    pub fn powers(self) -> [f64; 2] {
        self.powers
    }

    pub(crate) fn check(self, kind: ShapeKind) -> Result<()> {
        let Self { scale, lags, .. } = self;
        ensure!(
            scale > 0.0 && scale <= 1.0,
            Inconsistent,
            "the lower scale must be above 0 and at most 1, but is {scale}"
        );
        let is_sound = |lag: &f64| (0.0..1.0).contains(lag) || (*lag == 1.0 && kind.has_corners());
        ensure!(
            lags.iter().all(is_sound),
            Inconsistent,
            "the lower lags of {} must be from 0 to {}1, but are {lags:?}",
            kind.fis_name(),
            if kind.has_corners() { "" } else { "below " }
        );
        Ok(())
    }
}
