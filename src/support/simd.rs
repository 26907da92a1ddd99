//! Vector instructions, chosen at run time.

/// Compiles `$body` for each instruction set and runs the best one that this CPU has.
/// The functions that it calls must be `#[inline(always)]`.
#[cfg(not(target_arch = "x86_64"))]
macro_rules! vectorized {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $body)
    };
}

/// As above, less SSE4.2. That would be a quarter of the kernels' build, and only old CPUs stop at it.
#[cfg(target_arch = "x86_64")]
macro_rules! vectorized {
    ($simd:pat => $body:expr) => {{
        let level = fearless_simd::Level::new();
        if let Some(avx512) = level.as_avx512() {
            $crate::support::simd::vectorized!(@with avx512, $simd => $body)
        } else if let Some(avx2) = level.as_avx2() {
            $crate::support::simd::vectorized!(@with avx2, $simd => $body)
        } else {
            let sse2 = level.as_sse2().expect("x86-64 has SSE2");
            $crate::support::simd::vectorized!(@with sse2, $simd => $body)
        }
    }};
    (@with $token:ident, $simd:pat => $body:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize(
            $token,
            #[inline(always)]
            || $body,
        )
    }};
}

pub(crate) use vectorized;
