//! A start for as many clusters as one pass holds.
//!
//! Voters share a pass over the documents, each in lanes of its own. Lanes do not meet, so how
//! voters are packed, which depends on the threads, changes no result.

use rayon::prelude::*;

use super::consensus::consensus;
use super::mixture::mixture;
use super::polish::polish;
use super::sample::{Sample, SampleRow};
use super::single_moves::single_moves;
use crate::kmeans::kernel::{MOST_LANES, first_greatest, lanes_for, with_lanes};
use crate::kmeans::random::{Random, shuffled};
use crate::kmeans::sparse::SparseRows;
use crate::support::progress::{Cancelled, Progress};

/// A vote sees at most this many documents.
pub(super) const MOST_DOCUMENTS: usize = 25_000;

/// With fewer documents for each cluster, one left out leaves too little to judge it by.
const FEWEST_PER_CLUSTER: usize = 8;

/// The voters know this many of the commonest terms, or so many for each cluster. Rarer ones mostly
/// tie a document to its own thread or story, and would push the tables out of the cache.
const TERMS: usize = 16_000;
const TERMS_PER_CLUSTER: usize = 500;

/// Word-distribution voters: as many as this many cells a pass allow, within the range.
/// Half as many voters make single moves.
const CELLS_PER_PASS: usize = 100_000_000;
const FEWEST_VOTERS: usize = 6;
const MOST_VOTERS: usize = 12;

/// Their first pass sees as many documents as this many cells allow, and at least one in so many.
const CELLS_IN_FIRST_PASS: usize = 60_000_000;
const FIRST_PASS_ONE_IN: usize = 3;

/// How much work goes into a start.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    /// One run of single moves, or two where they cost the same.
    NoVote,
    FewVoters,
    Full,
}

/// Some of the rows that were given, and a label for each.
pub(super) struct Partition {
    pub rows: Vec<u32>,
    pub labels: Vec<u32>,
    /// What each of the short runs proposed for the rows.
    pub votes: Vec<Vec<u32>>,
}

/// `rows` are distinct and shuffled.
pub(super) fn vote(
    text: &SparseRows,
    rows: &[u32],
    k: usize,
    effort: Effort,
    random: &mut Random,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    if effort == Effort::NoVote {
        return best_of_single_moves(text, rows, k, (lanes_for(k) / k).min(2), random, progress);
    }
    let rows = &rows[..rows.len().min(MOST_DOCUMENTS)];
    let sample = Sample::new(text, rows, 2, TERMS.max(TERMS_PER_CLUSTER * k));
    let (documents, background) = (sample.rows(), &sample.background[..]);
    if documents.len() < FEWEST_PER_CLUSTER * k {
        return best_of_single_moves(text, rows, k, MOST_VOTERS, random, progress);
    }
    let entries: usize = documents.iter().map(|document| document.terms.len()).sum();
    let most = if effort == Effort::Full { MOST_VOTERS } else { FEWEST_VOTERS };
    let voters = (CELLS_PER_PASS / (entries * k)).clamp(FEWEST_VOTERS, most);
    let first = (documents.len() * CELLS_IN_FIRST_PASS / (entries * k * voters))
        .clamp(documents.len() / FIRST_PASS_ONE_IN, documents.len());
    let mut votes = random_partitions(documents.len(), k, voters + voters / 2, random);
    let (soft, hard) = votes.split_at_mut(voters);
    // One queue with the long jobs first, so that the short ones fill the gaps.
    let jobs = packs(soft, k).map(|pack| (pack, true)).chain(packs(hard, k).map(|pack| (pack, false)));
    jobs.par_bridge().try_for_each(|(pack, is_soft)| match is_soft {
        true => {
            with_lanes!(lanes_for(pack.len() * k), simd => mixture::<LANES>(simd, &documents, background, k, first, pack, progress))
        }
        false => move_singly(&documents, background.len(), k, pack, progress).map(drop),
    })?;

    let labels = polish(&documents, background, k, consensus(&votes, k, random, progress)?, progress)?;
    Ok(Partition { rows: sample.numbers, labels, votes })
}

fn best_of_single_moves(
    text: &SparseRows,
    rows: &[u32],
    k: usize,
    runs: usize,
    random: &mut Random,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let sample = Sample::new(text, rows, 1, usize::MAX);
    let documents = sample.rows();
    let mut votes = random_partitions(documents.len(), k, runs, random);
    let jobs = packs(&mut votes, k).collect::<Vec<_>>().into_par_iter();
    let scores: Result<Vec<_>, _> =
        jobs.map(|pack| move_singly(&documents, sample.background.len(), k, pack, progress)).collect();
    let labels = votes.swap_remove(first_greatest(&scores?.concat()));
    Ok(Partition { rows: sample.numbers, labels, votes })
}

fn random_partitions(documents: usize, k: usize, count: usize, random: &mut Random) -> Vec<Vec<u32>> {
    (0..count).map(|_| shuffled(documents, random).into_iter().map(|at| at % k as u32).collect()).collect()
}

/// Groups of voters that fit one pass, and are enough to keep the threads busy.
fn packs(partitions: &mut [Vec<u32>], k: usize) -> std::slice::ChunksMut<'_, Vec<u32>> {
    let count = partitions
        .len()
        .div_ceil(MOST_LANES / k)
        .max(rayon::current_num_threads().min((partitions.len() * k).div_ceil(lanes_for(1))));
    partitions.chunks_mut(partitions.len().div_ceil(count))
}

fn move_singly(
    documents: &[SampleRow],
    width: usize,
    k: usize,
    pack: &mut [Vec<u32>],
    progress: &Progress,
) -> Result<Vec<f32>, Cancelled> {
    with_lanes!(lanes_for(pack.len() * k), simd => single_moves::<LANES>(simd, documents, width, k, pack, progress))
}
