//! Limits that predictions never pass.

use anfis_core::{MAX_MAGNITUDE, Result, check};

/// The lowest and the highest prediction. The default has neither.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    low: f64,
    high: f64,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { low: f64::NEG_INFINITY, high: f64::INFINITY }
    }
}

impl Bounds {
    /// An infinite end is open.
    ///
    /// # Errors
    /// Unless `low` is below `high`.
    pub fn new(low: f64, high: f64) -> Result<Self> {
        let is_sound =
            low < high && [low, high].iter().all(|end| end.is_infinite() || end.abs() <= MAX_MAGNITUDE);
        check::setting("bounds", (low, high), is_sound, "two numbers, the lower first")?;
        Ok(Self { low, high })
    }

    /// The lowest.
    pub fn low(self) -> f64 {
        self.low
    }

    /// The highest.
    pub fn high(self) -> f64 {
        self.high
    }

    /// Whether neither end limits anything.
    #[inline]
    pub fn is_open(self) -> bool {
        self == Self::default()
    }

    /// Moves any value outside to the nearer end.
    #[inline]
    pub fn clamp(self, values: &mut [f64]) {
        if !self.is_open() {
            values.iter_mut().for_each(|value| *value = value.clamp(self.low, self.high));
        }
    }
}
