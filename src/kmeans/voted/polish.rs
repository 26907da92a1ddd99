//! Moves each document to the cluster whose word distribution, without it, makes it likeliest.
//!
//! Unlike a voter, a pass judges all its documents before it moves any, so threads can share it.

use fearless_simd::Simd;
use rayon::prelude::*;

use super::mixture::{least_prior, log_likelihoods};
use super::sample::SampleRow;
use crate::kmeans::kernel::{CHUNK, Table, first_greatest, lanes_for, with_lanes};
use crate::kmeans::space::NONE;
use crate::support::progress::{Cancelled, Progress};

const PASSES: usize = 4;

/// The parts of the corpus's own distribution in a cluster's, to one of the cluster's.
const SMOOTHING: f32 = 2.0;

pub(super) fn polish(
    documents: &[SampleRow],
    background: &[f32],
    k: usize,
    mut labels: Vec<u32>,
    progress: &Progress,
) -> Result<Vec<u32>, Cancelled> {
    let lanes = lanes_for(k);
    let mut sums = Table::zeros(background.len() * lanes);
    let (mut sizes, mut priors) = (vec![0.0; lanes], vec![0.0; lanes]);
    let mut counted = vec![NONE; documents.len()];
    for _ in 0..PASSES {
        progress.advance(0)?;
        let cells = sums.cells_mut();
        for ((document, &from), &to) in
            documents.iter().zip(&counted).zip(&labels).filter(|&((_, from), to)| from != to)
        {
            for (cluster, sign) in [(from, -1.0), (to, 1.0)].into_iter().filter(|&(cluster, _)| cluster != NONE) {
                sizes[cluster as usize] += sign;
                for (&term, share) in document.terms.iter().zip(document.shares) {
                    cells[term as usize * lanes + cluster as usize] += sign * share;
                }
            }
        }
        let floor = least_prior(documents.len(), k);
        let added: Vec<f32> = sizes.iter().zip(&priors).map(|(size, prior)| SMOOTHING * size + floor - prior).collect();
        for (line, share) in cells.chunks_exact_mut(lanes).zip(background) {
            line.iter_mut().zip(&added).for_each(|(sum, added)| *sum += added * share);
        }
        priors.iter_mut().zip(added).for_each(|(prior, added)| *prior += added);

        counted.clone_from(&labels);
        let totals: Vec<f32> = sizes.iter().zip(&priors).map(|(size, prior)| size + prior).collect();
        documents.par_chunks(CHUNK).zip(labels.par_chunks_mut(CHUNK)).for_each(|(documents, labels)| {
            with_lanes!(lanes, simd => relabel::<LANES>(simd, sums.cells(), &totals, k, documents, labels));
        });
    }
    Ok(labels)
}

#[inline(always)]
fn relabel<const LANES: usize>(
    simd: impl Simd,
    sums: &[f32],
    totals: &[f32],
    k: usize,
    documents: &[SampleRow],
    labels: &mut [u32],
) {
    let (sums, totals) = (sums.as_chunks::<LANES>().0, totals.as_chunks::<LANES>().0[0]);
    for (&document, label) in documents.iter().zip(labels) {
        let mut own = [0.0; LANES];
        (0..LANES).for_each(|lane| own[lane] = f32::from(lane as u32 == *label));
        *label = first_greatest(&log_likelihoods(simd, sums, totals, document, own)[..k]) as u32;
    }
}
