//! The voted start, which `docs/method.md` explains: short runs of two kinds each propose a
//! partition, k-means on their ballots finds what they agree on, and a few passes polish it.

mod consensus;
mod mixture;
mod polish;
mod sample;
mod single_moves;
mod vote;
mod wide;

use rand::SeedableRng;

use super::kernel::MOST_LANES;
use super::lloyd::{Run, lloyd};
use super::params::Params;
use super::random::Random;
use super::scores::stability;
use super::seeding::spread;
use super::space::Space;
use super::sparse::SparseRows;
use crate::support::progress::{Cancelled, Progress};
use sample::distinct_sample;
use vote::{Effort, MOST_DOCUMENTS, Partition, vote};

/// For a large k, the start sees this many documents for each cluster.
const SAMPLE_PER_CLUSTER: usize = 40;

/// A label for each row; [`NONE`](super::space::NONE) for those outside the sample.
pub(crate) fn start(
    text: &SparseRows,
    params: &Params,
    random: &mut Random,
    progress: &Progress,
) -> Result<Vec<u32>, Cancelled> {
    let effort = if params.votes { Effort::Full } else { Effort::NoVote };
    let Partition { rows, labels, .. } = partition(text, params.k, effort, random, progress)?;
    Ok(spread(text.len(), &rows, labels))
}

/// Improves `labels`, which are below k, as a vote's are. Rows outside the sample keep theirs.
pub(crate) fn polished(
    text: &SparseRows,
    mut labels: Vec<u32>,
    k: usize,
    seed: u64,
    progress: &Progress,
) -> Result<Vec<u32>, Cancelled> {
    if k <= MOST_LANES {
        let rows = distinct_sample(text, MOST_DOCUMENTS, &mut Random::seed_from_u64(seed));
        let sample = sample::Sample::new(text, &rows, 2, usize::MAX);
        let given = sample.numbers.iter().map(|&row| labels[row as usize]).collect();
        let polished = polish::polish(&sample.rows(), &sample.background, k, given, progress)?;
        sample.numbers.iter().zip(polished).for_each(|(&row, label)| labels[row as usize] = label);
    }
    Ok(labels)
}

/// A fit from a small vote, and its stability among the voters.
pub(super) fn trial(text: &SparseRows, params: &Params, progress: &Progress) -> Result<(Run, f64), Cancelled> {
    let mut random = Random::seed_from_u64(params.seed);
    let mut fit = || {
        let start = partition(text, params.k, Effort::FewVoters, &mut random, progress)?;
        Ok((lloyd(text, spread(text.len(), &start.rows, start.labels.iter().copied()), params, progress)?, start))
    };
    let (run, start) = fit()?;
    let stability = match start.votes.is_empty() {
        // No voter has proposed this many clusters, so a second fit stands in.
        true => stability(&run.labels, &[fit()?.0.labels]),
        false => {
            let labels: Vec<u32> = start.rows.iter().map(|&row| run.labels[row as usize]).collect();
            stability(&labels, &start.votes)
        }
    };
    Ok((run, stability))
}

fn partition(
    text: &SparseRows,
    k: usize,
    effort: Effort,
    random: &mut Random,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let rows = distinct_sample(text, MOST_DOCUMENTS.max(SAMPLE_PER_CLUSTER * k), random);
    match k {
        ..=MOST_LANES => vote(text, &rows, k, effort, random, progress),
        _ => wide::wide(text, &rows, k, effort, random, progress),
    }
}
