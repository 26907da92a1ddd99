//! The sums of a few clusters of sparse rows, term-major and updated in place.

use std::ops::Range;

use rayon::prelude::*;

use super::engine::Move;
use crate::kmeans::center::Vector;
use crate::kmeans::kernel::{MOST_LANES, with_lanes};
use crate::kmeans::prefetch::{AHEAD, fetching, prefetch, rare};
use crate::kmeans::space::{NONE, Space};
use crate::kmeans::sparse::SparseRows;

/// Bands of terms double in length from this one. Later ones hold fewer of a text's entries, but miss the cache more.
const FIRST_BAND: usize = 2048;

pub(super) struct SumTable {
    lanes: usize,
    sums: Vec<f64>,
    /// 1 for each term that a move has reached since the last rounding.
    touched: Vec<u8>,
}

/// What an update did to one cluster's rounded sums.
#[derive(Clone, Copy, Default)]
pub(super) struct Shift {
    /// The change in ‖S‖².
    pub growth: f64,
    /// The squared changes of the sums that grew in size, and of those that shrank.
    pub rise: f64,
    pub fall: f64,
}

type Shifts = [Shift; MOST_LANES];

/// One task's terms.
struct Part<'a> {
    bands: &'a [Range<usize>],
    sums: &'a mut [f64],
    rounded: &'a mut [f32],
    touched: &'a mut [u8],
}

impl SumTable {
    pub fn zeros(width: usize, lanes: usize) -> Self {
        Self { lanes, sums: vec![0.0; width * lanes], touched: vec![0; width] }
    }

    /// Makes the moves, and brings `rounded`, a copy of the table in single precision, up to date.
    pub fn apply(&mut self, text: &SparseRows, moves: &[Move], mut rounded: &mut [f32]) -> Shifts {
        let (lanes, bands) = (self.lanes, bands(self.touched.len()));
        let (mut sums, mut touched) = (&mut self.sums[..], &mut self.touched[..]);
        // Each band is summed by itself, so how the bands are shared among threads changes no result.
        let parts = bands.chunks(bands.len().div_ceil(rayon::current_num_threads()).max(1)).filter_map(|bands| {
            let terms = bands.iter().map(Range::len).sum::<usize>();
            let (sums, rounded) = (sums.split_off_mut(..terms * lanes)?, rounded.split_off_mut(..terms * lanes)?);
            Some(Part { bands, sums, rounded, touched: touched.split_off_mut(..terms)? })
        });
        let update = |part| with_lanes!(lanes, _ => update::<LANES>(part, text, moves));
        let by_band: Vec<Vec<Shifts>> = parts.collect::<Vec<_>>().into_par_iter().map(update).collect();

        let mut totals = [Shift::default(); MOST_LANES];
        for (lane, shift) in by_band.iter().flatten().flat_map(|shifts| shifts[..lanes].iter().enumerate()) {
            totals[lane].growth += shift.growth;
            totals[lane].rise += shift.rise;
            totals[lane].fall += shift.fall;
        }
        totals
    }

    /// The sums of the first `k` clusters.
    pub fn vectors(&self, k: usize) -> Vec<Vector> {
        const BLOCK: usize = 256;
        let mut vectors = vec![Vector::default(); k];
        // Eight lanes are a cache line.
        vectors.par_chunks_mut(8).enumerate().for_each(|(group, vectors)| {
            let (mut columns, mut values) = ([0; BLOCK], [0.0; BLOCK]);
            for (block, sums) in self.sums.chunks(BLOCK * self.lanes).enumerate() {
                for (lane, vector) in (group * 8..).zip(vectors.iter_mut()) {
                    let mut kept = 0;
                    for (term, sums) in ((block * BLOCK) as u32..).zip(sums.chunks_exact(self.lanes)) {
                        // Every sum is written, and a zero is overwritten by the next: no branch to mispredict.
                        (columns[kept % BLOCK], values[kept % BLOCK]) = (term, sums[lane]);
                        kept += usize::from(sums[lane] != 0.0);
                    }
                    vector.columns.extend_from_slice(&columns[..kept]);
                    vector.values.extend_from_slice(&values[..kept]);
                }
            }
        });
        vectors
    }
}

fn bands(width: usize) -> Vec<Range<usize>> {
    let all = std::iter::successors(Some(0..FIRST_BAND), |band| Some(band.end..2 * band.end));
    all.take_while(|band| band.start < width).map(|band| band.start..band.end.min(width)).collect()
}

#[inline(always)]
fn update<const LANES: usize>(part: Part, text: &SparseRows, moves: &[Move]) -> Vec<Shifts> {
    let (sums, rounded) = (part.sums.as_chunks_mut::<LANES>().0, part.rounded.as_chunks_mut::<LANES>().0);
    let first = part.bands[0].start;
    add_moves(text, moves, first, sums, part.touched);

    let mut by_band = Vec::new();
    for band in part.bands {
        let band = band.start - first..band.end - first;
        let mut shifts = [Shift::default(); MOST_LANES];
        let terms: Vec<usize> = memchr::memchr_iter(1, &part.touched[band.clone()]).collect();
        let (mut growth, mut rise, mut fall) = ([0.0; LANES], [0.0; LANES], [0.0; LANES]);
        let (exact_lines, rounded_lines) = (sums.as_ptr(), rounded.as_ptr());
        let fetch = |later: &usize| {
            prefetch(exact_lines, band.start + later, LANES / 8);
            prefetch(rounded_lines, band.start + later, LANES.div_ceil(16));
        };
        for &term in fetching(&terms, 4 * AHEAD, fetch, |_| ()) {
            let (sums, old) = (sums[band.start + term], rounded[band.start + term]);
            let mut new = [0.0; LANES];
            for lane in 0..LANES {
                new[lane] = sums[lane] as f32;
            }
            rounded[band.start + term] = new;
            for lane in 0..LANES {
                let (was, now) = (f64::from(old[lane].abs()), f64::from(new[lane].abs()));
                let change = now - was;
                growth[lane] += change * (now + was);
                // |c| + c is 2c for a rise and 0 for a fall, without a branch.
                rise[lane] += change * (change.abs() + change);
                fall[lane] += change * (change - change.abs());
            }
        }
        for lane in 0..LANES {
            shifts[lane] = Shift { growth: growth[lane], rise: rise[lane] / 2.0, fall: fall[lane] / 2.0 };
        }
        by_band.push(shifts);
    }
    part.touched.fill(0);
    by_band
}

/// Adds the entries whose terms are among those of `sums`, which begin at `first`.
#[inline(always)]
fn add_moves<const LANES: usize>(
    text: &SparseRows,
    moves: &[Move],
    first: usize,
    sums: &mut [[f64; LANES]],
    touched: &mut [u8],
) {
    let touched = &mut touched[..sums.len()];
    let cells = sums.as_ptr().cast::<f64>();
    // The first band stays in the cache.
    let fetch_sums = |soon: &Move| {
        for &term in rare(if first > 0 { text.row(soon.row as usize).0 } else { &[] }) {
            let line = (term as usize).saturating_sub(first) * LANES;
            prefetch(cells, line + soon.to as usize, 1);
            prefetch(cells, line + soon.from as usize % LANES, usize::from(LANES > 8));
        }
    };
    for step in fetching(moves, 2 * AHEAD, |later| text.fetch(later.row as usize), fetch_sums) {
        let (terms, weights) = text.row(step.row as usize);
        let skipped = if first == 0 { 0 } else { terms.partition_point(|&term| (term as usize) < first) };
        let (from, to) = (step.from as usize % LANES, step.to as usize % LANES);
        for (&term, &weight) in terms[skipped..].iter().zip(&weights[skipped..]) {
            let Some(sums) = sums.get_mut(term as usize - first) else { break };
            sums[to] += f64::from(weight);
            if step.from != NONE {
                sums[from] -= f64::from(weight);
            }
            touched[term as usize - first] = 1;
        }
    }
}
