//! Whether a division of texts is better than chance would allow. In a few dozen texts, k-means always finds something.

use rand::SeedableRng;
use rayon::prelude::*;

use crate::kmeans::{self, KMeansError, Metric, Params, Random, Space, SparseRows, centers_of};
use crate::support::progress::Progress;

const LEAST_ADVANTAGE: f64 = 1.05;

/// Shuffles of few rows differ widely, so they get as many as make up this many rows.
const SHUFFLED_ROWS: usize = 500;
const MOST_SHUFFLES: usize = 10;

/// Compares `labels` with fits of the same terms dealt out at random, so that none go together.
pub(super) fn beats_chance(
    text: &SparseRows,
    labels: &[u32],
    params: &Params,
    progress: &Progress,
) -> Result<bool, KMeansError> {
    // Among a handful of terms, more of one means less of the others, which is a pattern but no subject.
    let advantage = LEAST_ADVANTAGE + 3.0 / text.width() as f64;
    let (found, mut random) = (gain(&text.directions(), labels, params.k), Random::seed_from_u64(params.seed));
    for _ in 0..(SHUFFLED_ROWS / text.len()).clamp(1, MOST_SHUFFLES) {
        let shuffled = shuffled(text, &mut random);
        let by_chance = match kmeans::fit(&shuffled, &Params { metric: Metric::Cosine, ..*params }, None, progress) {
            Err(KMeansError::TooFewRows { .. }) => return Ok(false),
            fit => fit?.run.labels,
        };
        if found < advantage * gain(&shuffled, &by_chance, params.k) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// How much a row's mean cosine with its centroid rises when the rows are divided.
fn gain(rows: &SparseRows, labels: &[u32], k: usize) -> f64 {
    let cosines = |labels: &[u32], k| {
        centers_of(rows, labels, k, Metric::Cosine).iter().map(|center| center.square.sqrt()).sum::<f64>()
    };
    (cosines(labels, k) - cosines(&vec![0; rows.len()], 1)) / rows.len() as f64
}

/// Each term keeps its counts and weights, in other rows.
fn shuffled(text: &SparseRows, random: &mut Random) -> SparseRows {
    let mut entries: Vec<(u32, u32, usize)> =
        text.terms().iter().enumerate().map(|(at, &term)| (0, term, at)).collect();
    entries.par_sort_unstable();
    for column in entries.chunk_by_mut(|a, b| a.1 == b.1) {
        let rows = rand::seq::index::sample(random, text.len(), column.len());
        column.iter_mut().zip(rows).for_each(|(entry, row)| entry.0 = row as u32);
    }
    entries.par_sort_unstable();
    let starts = (0..=text.len() as u32).map(|row| entries.partition_point(|entry| entry.0 < row)).collect();
    let places: Vec<usize> = entries.iter().map(|&(.., at)| at).collect();
    text.rearranged(starts, &places).without_zero_rows().directions()
}
