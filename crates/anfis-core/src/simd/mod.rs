//! Safe vector arithmetic, with the instruction set chosen at run time.
//!
//! A hot loop is an `#[inline(always)]` function generic over [`Simd`], entered through
//! [`vectorized!`](crate::vectorized). Everything it calls on [`Lanes`] must inline too, closures
//! included, or that part is compiled for the baseline instruction set.

mod lanes;
mod math;
mod real;

use std::sync::OnceLock;

#[doc(hidden)]
pub use fearless_simd::dispatch;
pub use fearless_simd::{Level, Simd};
pub use lanes::{Column, Lanes, RunningSum, TILE};
pub use math::softmax;
pub use real::{Real, Stored};

/// The best instruction set of this processor, lowered if the environment variable `ANFIS_SIMD` is
/// `avx2` or `baseline`.
#[inline]
pub fn level() -> Level {
    static LEVEL: OnceLock<Level> = OnceLock::new();
    *LEVEL.get_or_init(|| match std::env::var("ANFIS_SIMD").as_deref() {
        Ok("baseline") => Level::baseline(),
        #[cfg(target_arch = "x86_64")]
        Ok("avx2") => Level::new().as_avx2().map_or(Level::new(), Level::Avx2),
        _ => Level::new(),
    })
}

/// Evaluates an expression with `$simd` bound to the token of [`level`].
///
/// SSE4.2 is left out: it adds nothing to SSE2 for doubles and would cost a third more build time.
#[cfg(target_arch = "x86_64")]
#[macro_export]
macro_rules! vectorized {
    ($simd:ident => $body:expr) => {{
        let level = $crate::simd::level();
        if let Some($simd) = level.as_avx512() {
            $crate::simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            )
        } else if let Some($simd) = level.as_avx2() {
            $crate::simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            )
        } else {
            let $simd = level.as_sse2().expect("every x86-64 processor has SSE2");
            $crate::simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            )
        }
    }};
}

/// Evaluates an expression with `$simd` bound to the token of [`level`].
#[cfg(not(target_arch = "x86_64"))]
#[macro_export]
macro_rules! vectorized {
    ($simd:ident => $body:expr) => {
        $crate::simd::dispatch!($crate::simd::level(), $simd => $body)
    };
}
