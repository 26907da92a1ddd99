//! Voters that move one document at a time to raise Σ‖cluster's sum‖, which lowers cosine WCSS.
//!
//! Unlike Lloyd, a move weighs the document's own cluster with the document taken out.

use fearless_simd::Simd;

use super::sample::SampleRow;
use crate::kmeans::kernel::{Table, dots, first_greatest};
use crate::support::progress::{Cancelled, Progress};

const PASSES: usize = 5;

/// Improves each partition in place, and returns the Σ‖sum‖ of each. Voter v has lanes v·k onward.
#[inline(always)]
pub(super) fn single_moves<const LANES: usize>(
    simd: impl Simd,
    documents: &[SampleRow],
    width: usize,
    k: usize,
    partitions: &mut [Vec<u32>],
    progress: &Progress,
) -> Result<Vec<f32>, Cancelled> {
    let mut table = Table::zeros(width * LANES);
    let (sums, _) = table.cells_mut().as_chunks_mut::<LANES>();
    for (at, document) in documents.iter().enumerate() {
        for (voter, labels) in partitions.iter().enumerate() {
            // `%` changes nothing, and spares a bounds check.
            let lane = (voter * k + labels[at] as usize) % LANES;
            document.terms.iter().zip(document.units).for_each(|(&term, unit)| sums[term as usize][lane] += unit);
        }
    }
    let mut squares = [0.0f32; LANES];
    for row in sums.iter() {
        (0..LANES).for_each(|lane| squares[lane] += row[lane] * row[lane]);
    }

    for _ in 0..PASSES {
        progress.advance(0)?;
        let mut moved = false;
        for (at, document) in documents.iter().enumerate() {
            let dots = dots(simd, sums, (document.terms, document.units));
            // ‖S + x‖ − ‖S‖, as a quotient so that nothing cancels.
            let mut gains = [0.0; LANES];
            for lane in 0..LANES {
                let rise = 2.0 * dots[lane] + 1.0;
                gains[lane] = rise / ((squares[lane] + rise).sqrt() + squares[lane].sqrt());
            }
            for (voter, labels) in partitions.iter_mut().enumerate() {
                let home = (voter * k + labels[at] as usize) % LANES;
                let fall = 2.0 * dots[home] - 1.0;
                let without = (squares[home] - fall).max(0.0);
                gains[home] = fall / (squares[home].sqrt() + without.sqrt());
                let best = (voter * k + first_greatest(&gains[voter * k..][..k])) % LANES;
                if gains[best] > gains[home] {
                    (squares[home], squares[best]) = (without, squares[best] + 2.0 * dots[best] + 1.0);
                    (labels[at], moved) = ((best - voter * k) as u32, true);
                    for (&term, unit) in document.terms.iter().zip(document.units) {
                        let row = &mut sums[term as usize];
                        row[home] -= unit;
                        row[best] += unit;
                    }
                }
            }
        }
        if !moved {
            break;
        }
    }
    Ok(squares
        .chunks(k)
        .take(partitions.len())
        .map(|squares| squares.iter().map(|square| square.sqrt()).sum())
        .collect())
}
