//! The term-major kernel. Lanes run across clusters, and nothing is fused, so neither the vector
//! width nor the CPU can change a sum.

use fearless_simd::{f32x8, prelude::*};

use super::lanes::Lanes;
pub(crate) use super::lanes::MOST_LANES;

/// Rows per task. It is fixed, so sums over tasks have one order on any number of threads.
pub(crate) const CHUNK: usize = 256;

/// The narrowest kernel that holds `clusters`, or the widest.
pub(crate) fn lanes_for(clusters: usize) -> usize {
    [8, 16, 24, 32, 48].into_iter().find(|&lanes| clusters <= lanes).unwrap_or(MOST_LANES)
}

/// Runs `$body` vectorized, with the constant `LANES` set to a value of [`lanes_for`].
macro_rules! with_lanes {
    ($lanes:expr, $simd:pat => $body:expr) => {
        $crate::kmeans::kernel::with_lanes!($lanes, $simd => $body; 8 16 24 32 48)
    };
    ($lanes:expr, $simd:pat => $body:expr; $($width:literal)*) => {
        match $lanes {
            $($width => {
                const LANES: usize = $width;
                $crate::support::simd::vectorized!($simd => $body)
            })*
            _ => {
                const LANES: usize = $crate::kmeans::kernel::MOST_LANES;
                $crate::support::simd::vectorized!($simd => $body)
            }
        }
    };
}
pub(crate) use with_lanes;

/// Zeroed cells that start on a cache line, so that no row straddles one more than it must.
#[derive(Default)]
pub(crate) struct Table {
    cells: Vec<f32>,
    first: usize,
    len: usize,
}

impl Table {
    pub fn zeros(len: usize) -> Self {
        let cells = vec![0.0; len + 16];
        Self { first: cells.as_ptr().align_offset(64).min(16), cells, len }
    }

    /// Sets the length, and leaves anything in the cells.
    pub fn make_room(&mut self, len: usize) {
        if self.cells.len() < self.first + len {
            self.cells = Vec::new();
            *self = Self::zeros(len + len / 16);
        }
        self.len = len;
    }

    #[inline(always)]
    pub fn cells(&self) -> &[f32] {
        &self.cells[self.first..][..self.len]
    }

    #[inline(always)]
    pub fn cells_mut(&mut self) -> &mut [f32] {
        &mut self.cells[self.first..][..self.len]
    }
}

/// The sum of `addend` over the rising terms that the table has. It is given a term's line of the table and its weight.
#[inline(always)]
pub(super) fn sum_over_terms<S: Simd, const LANES: usize>(
    simd: S,
    table: &[[f32; LANES]],
    (terms, weights): (&[u32], &[f32]),
    addend: impl Fn(Lanes<S, LANES>, f32) -> Lanes<S, LANES>,
) -> Lanes<S, LANES> {
    let mut sums = Lanes::splat(simd, 0.0);
    let mut done = 0;
    // Two terms at a time, which halves the chain of additions that each must wait for.
    for (terms, weights) in terms.as_chunks::<2>().0.iter().zip(weights.as_chunks::<2>().0) {
        let (Some(first), Some(second)) = (table.get(terms[0] as usize), table.get(terms[1] as usize)) else { break };
        sums = sums + (addend(Lanes::load(simd, first), weights[0]) + addend(Lanes::load(simd, second), weights[1]));
        done += 2;
    }
    if let (Some(line), Some(&weight)) = (terms.get(done).and_then(|&term| table.get(term as usize)), weights.get(done))
    {
        sums = sums + addend(Lanes::load(simd, line), weight);
    }
    sums
}

/// A sparse row's dot product with every lane of the table.
#[inline(always)]
pub(super) fn dots<const LANES: usize>(simd: impl Simd, table: &[[f32; LANES]], row: (&[u32], &[f32])) -> [f32; LANES] {
    sum_over_terms(
        simd,
        table,
        row,
        #[inline(always)]
        |line, weight| line * weight,
    )
    .to_array()
}

/// A bit for each of the values that is at most `limit`. The length is a multiple of 8, up to 64.
#[inline(always)]
pub(crate) fn places_up_to(simd: impl Simd, values: &[f32], limit: f32) -> u64 {
    let mut places = 0;
    for (number, chunk) in values.as_chunks::<8>().0.iter().enumerate() {
        places |= f32x8::load_array_ref(simd, chunk).simd_le(limit).to_bitmask() << (8 * number);
    }
    places
}

/// The first place of the least value, that value, and the next least. The length is a multiple of 8.
#[inline(always)]
pub(crate) fn two_least<S: Simd>(simd: S, values: &[f32]) -> (usize, f32, f32) {
    let (chunks, _) = values.as_chunks::<8>();
    let mut least = f32x8::splat(simd, f32::INFINITY);
    let mut next = least;
    for chunk in chunks {
        let chunk = f32x8::load_array_ref(simd, chunk);
        next = next.min(least.max(chunk));
        least = least.min(chunk);
    }
    let lowest = least.reduce_min();
    let mut place = 0;
    for (first, chunk) in chunks.iter().enumerate().rev() {
        let equal = f32x8::load_array_ref(simd, chunk).simd_eq(lowest).to_bitmask();
        place = if equal == 0 { place } else { first * 8 + equal.trailing_zeros() as usize };
    }
    let lanes = f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
    let others = lanes.simd_eq((place % 8) as f32).select(next, least);
    (place, lowest, others.reduce_min())
}

/// The first place of the greatest value.
#[inline(always)]
pub(super) fn first_greatest(values: &[f32]) -> usize {
    let greater = |best: (usize, f32), (at, &value): (usize, &f32)| if value > best.1 { (at, value) } else { best };
    values.iter().enumerate().fold((0, f32::NEG_INFINITY), greater).0
}
