//! The voted start, which `docs/method.md` explains: short runs of two kinds each propose a
//! partition, k-means on their ballots finds what they agree on, and a few passes polish it.
//!
//! Voters share a pass over the documents, each in lanes of its own. Lanes do not meet, so how
//! voters are packed, which depends on the threads, changes no result.

mod consensus;
mod electorate;
mod mixture;
mod single_moves;

use rand::SeedableRng;
use rayon::prelude::*;

use super::center::members;
use super::kernel::{MOST_LANES, lanes_for, with_lanes};
use super::seeding::{shuffled, spread};
use super::space::{NONE, Space};
use super::sparse::SparseRows;
use super::{Params, Random};
use crate::support::progress::{Cancelled, Progress};
use electorate::{Electorate, distinct_sample};
use mixture::{Schedule, mixture};
use single_moves::single_moves;

/// The start sees at most this many documents, or so many for each cluster.
const SAMPLE: usize = 25_000;
const SAMPLE_PER_CLUSTER: usize = 40;

/// With fewer documents for each cluster, one left out leaves too little to judge it by.
const FEWEST_PER_CLUSTER: usize = 8;

/// The voters know this many of the commonest terms, or so many for each cluster. Rarer ones mostly
/// tie a document to its own thread or story, and would push the tables out of the cache.
const TERMS: usize = 16_000;
const TERMS_PER_CLUSTER: usize = 500;

/// Word-distribution voters: as many as this many cells a pass allow, within the range.
/// Half as many voters make single moves.
const CELLS_PER_PASS: usize = 100_000_000;
const VOTERS: std::ops::RangeInclusive<usize> = 6..=12;

const VOTING: Schedule = Schedule { sharpness: &[1.0, 1.2, 1.43, 1.71, 2.05, 2.45, 2.93, 3.5], smoothing: 2.0 };
const POLISHING: Schedule = Schedule { sharpness: &[3.5; 2], smoothing: 3.0 };

/// A k too wide for one pass is reached through at most this many groups.
const MOST_GROUPS: usize = 32;

/// A label for each row; [`NONE`] for those outside the sample.
pub(super) fn start(
    text: &SparseRows,
    params: &Params,
    random: &mut Random,
    progress: &Progress,
) -> Result<Vec<u32>, Cancelled> {
    let k = params.k;
    let rows = distinct_sample(text, SAMPLE.max(SAMPLE_PER_CLUSTER * k), random);
    let method: Method = if params.votes { vote } else { quick };
    let (rows, labels) = match k {
        ..=MOST_LANES => method(text, &rows, k, random, progress)?,
        _ => divide(text, &rows, k, method, random, progress)?,
    };
    Ok(spread(text.len(), &rows, labels))
}

/// Some of the rows given, and a label for each.
type Partition = Result<(Vec<u32>, Vec<u32>), Cancelled>;
type Method = fn(&SparseRows, &[u32], usize, &mut Random, &Progress) -> Partition;

fn vote(text: &SparseRows, rows: &[u32], k: usize, random: &mut Random, progress: &Progress) -> Partition {
    let rows = &rows[..rows.len().min(SAMPLE)];
    let electorate = Electorate::new(text, rows, 2, TERMS.max(TERMS_PER_CLUSTER * k));
    if electorate.rows.len() < FEWEST_PER_CLUSTER * k {
        return best_of_single_moves(text, rows, k, *VOTERS.end(), random, progress);
    }
    let voters = (CELLS_PER_PASS / (electorate.entries * k)).clamp(*VOTERS.start(), *VOTERS.end());
    let mut votes = random_partitions(&electorate, k, voters + voters / 2, random);
    let (soft, hard) = votes.split_at_mut(voters);
    // One queue with the long jobs first, so that the short ones fill the gaps.
    let jobs = packs(soft, k).map(|pack| (pack, true)).chain(packs(hard, k).map(|pack| (pack, false)));
    jobs.par_bridge().try_for_each(|(pack, is_soft)| match is_soft {
        true => soften(&electorate, k, pack, &VOTING, progress),
        false => harden(&electorate, k, pack, progress).map(drop),
    })?;

    let mut agreed = [consensus::consensus(&votes, k, random, progress)?];
    soften(&electorate, k, &mut agreed, &POLISHING, progress)?;
    let [labels] = agreed;
    Ok((electorate.rows, labels))
}

/// A single run, or two where they cost the same.
fn quick(text: &SparseRows, rows: &[u32], k: usize, random: &mut Random, progress: &Progress) -> Partition {
    best_of_single_moves(text, rows, k, (lanes_for(k) / k).min(2), random, progress)
}

fn best_of_single_moves(
    text: &SparseRows,
    rows: &[u32],
    k: usize,
    runs: usize,
    random: &mut Random,
    progress: &Progress,
) -> Partition {
    let electorate = Electorate::new(text, rows, 1, usize::MAX);
    let mut partitions = random_partitions(&electorate, k, runs, random);
    let jobs: Vec<_> = packs(&mut partitions, k).collect();
    let scores: Result<Vec<_>, _> = jobs.into_par_iter().map(|pack| harden(&electorate, k, pack, progress)).collect();
    Ok((electorate.rows, partitions.swap_remove(first_greatest(&scores?.concat()))))
}

/// Splits the rows into about √k groups, then each group into its share of the k.
fn divide(
    text: &SparseRows,
    rows: &[u32],
    k: usize,
    method: Method,
    random: &mut Random,
    progress: &Progress,
) -> Partition {
    let count = k.isqrt().min(MOST_GROUPS);
    let (grouped, labels) = method(text, rows, count, random, progress)?;
    // The method may have seen only some rows; the others join the nearest group.
    let mut labels = spread(text.len(), &grouped, labels);
    let rest: Vec<u32> = rows.iter().copied().filter(|&row| labels[row as usize] == NONE).collect();
    if !rest.is_empty() {
        let index = text.index_all(&super::centers_of(text, &labels, count, super::Metric::Cosine));
        let nearest: Vec<_> =
            rest.par_chunks(1024).flat_map_iter(|rows| text.nearest(&index, rows, &mut Vec::new())).collect();
        rest.iter().zip(nearest).for_each(|(&row, nearest)| labels[row as usize] = nearest.center);
    }
    let groups = members(&rows.iter().map(|&row| labels[row as usize]).collect::<Vec<_>>(), count);

    let (mut seen, mut jobs) = (0, Vec::new());
    for group in groups {
        let clusters = seen * k / rows.len()..(seen + group.len()) * k / rows.len();
        seen += group.len();
        let rows: Vec<u32> = group.iter().map(|&at| rows[at as usize]).collect();
        jobs.extend((!clusters.is_empty()).then(|| (rows, clusters, Random::from_rng(random))));
    }
    let parts = jobs.into_par_iter().with_max_len(1).map(|(rows, clusters, mut random)| {
        let (rows, labels) = match clusters.len() {
            ..=MOST_LANES => quick(text, &rows, clusters.len(), &mut random, progress)?,
            // Nothing was split off, so dividing again would not end. Lloyd fills the empty clusters.
            wide if wide == k => quick(text, &rows, MOST_LANES, &mut random, progress)?,
            wide => divide(text, &rows, wide, quick, &mut random, progress)?,
        };
        Ok(rows.into_iter().zip(labels.into_iter().map(move |label| clusters.start as u32 + label)))
    });
    Ok(parts.collect::<Result<Vec<_>, Cancelled>>()?.into_iter().flatten().unzip())
}

fn random_partitions(electorate: &Electorate, k: usize, count: usize, random: &mut Random) -> Vec<Vec<u32>> {
    (0..count).map(|_| shuffled(electorate.rows.len(), random).into_iter().map(|at| at % k as u32).collect()).collect()
}

/// Groups of voters that fit one pass, and are enough to keep the threads busy.
fn packs(partitions: &mut [Vec<u32>], k: usize) -> std::slice::ChunksMut<'_, Vec<u32>> {
    let count = partitions
        .len()
        .div_ceil(MOST_LANES / k)
        .max(rayon::current_num_threads().min((partitions.len() * k).div_ceil(lanes_for(1))));
    partitions.chunks_mut(partitions.len().div_ceil(count))
}

fn soften(
    electorate: &Electorate,
    k: usize,
    pack: &mut [Vec<u32>],
    schedule: &Schedule,
    progress: &Progress,
) -> Result<(), Cancelled> {
    with_lanes!(lanes_for(pack.len() * k), _ => mixture::<LANES>(electorate, k, pack, schedule, progress))
}

fn harden(
    electorate: &Electorate,
    k: usize,
    pack: &mut [Vec<u32>],
    progress: &Progress,
) -> Result<Vec<f32>, Cancelled> {
    with_lanes!(lanes_for(pack.len() * k), _ => single_moves::<LANES>(electorate, k, pack, progress))
}

#[inline(always)]
fn first_greatest(values: &[f32]) -> usize {
    let greater = |best: (usize, f32), (at, &value): (usize, &f32)| if value > best.1 { (at, value) } else { best };
    values.iter().enumerate().fold((0, f32::NEG_INFINITY), greater).0
}
