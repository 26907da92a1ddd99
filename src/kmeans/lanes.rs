//! A number for each of a few clusters, held in vector registers.
//!
//! The compiler's own vectorising of plain arrays is erratic: at 24 lanes it gathers and shuffles, at half the speed.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{f32x8, f32x16, i32x8, i32x16, prelude::*};

/// The most clusters whose sums stay in registers together.
pub(crate) const MOST_LANES: usize = 64;

/// `N` is a multiple of 8. The vectors beyond it are never stored, so they compile to nothing.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S: Simd, const N: usize> {
    sixteens: [f32x16<S>; MOST_LANES / 16],
    last_eight: f32x8<S>,
}

impl<S: Simd, const N: usize> Lanes<S, N> {
    const SIXTEENS: usize = N / 16;

    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        Self { sixteens: [f32x16::splat(simd, value); _], last_eight: f32x8::splat(simd, value) }
    }

    #[inline(always)]
    pub fn load(simd: S, values: &[f32; N]) -> Self {
        let (mut lanes, (sixteens, rest)) = (Self::splat(simd, 0.0), values.as_chunks());
        for at in 0..Self::SIXTEENS {
            lanes.sixteens[at] = f32x16::load_array_ref(simd, &sixteens[at]);
        }
        if let Some(eight) = rest.first_chunk() {
            lanes.last_eight = f32x8::load_array_ref(simd, eight);
        }
        lanes
    }

    #[inline(always)]
    pub fn store(self, values: &mut [f32; N]) {
        let (sixteens, rest) = values.as_chunks_mut();
        for at in 0..Self::SIXTEENS {
            self.sixteens[at].store_array(&mut sixteens[at]);
        }
        if let Some(eight) = rest.first_chunk_mut() {
            self.last_eight.store_array(eight);
        }
    }

    #[inline(always)]
    pub fn to_array(self) -> [f32; N] {
        let mut values = [0.0; N];
        self.store(&mut values);
        values
    }

    /// A float's bits rise with its logarithm: exactly at powers of two, and in a straight line between.
    /// That is near enough to rank clusters, costs one instruction, and is the same on every CPU.
    #[inline(always)]
    pub fn rough_log(mut self) -> Self {
        for sixteen in &mut self.sixteens[..Self::SIXTEENS] {
            *sixteen = sixteen.bitcast::<i32x16<S>>().to_float();
        }
        self.last_eight = self.last_eight.bitcast::<i32x8<S>>().to_float();
        self
    }
}

macro_rules! lane_by_lane {
    ($($trait:ident $method:ident),*) => {$(
        impl<S: Simd, const N: usize> $trait for Lanes<S, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for at in 0..Self::SIXTEENS {
                    self.sixteens[at] = self.sixteens[at].$method(other.sixteens[at]);
                }
                self.last_eight = self.last_eight.$method(other.last_eight);
                self
            }
        }
    )*};
}
lane_by_lane!(Add add, Sub sub, Mul mul);

impl<S: Simd, const N: usize> Mul<f32> for Lanes<S, N> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        self * Self::splat(self.last_eight.simd, factor)
    }
}
